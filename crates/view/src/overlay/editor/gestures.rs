//! What the pointer does on the editor's map.

use bevy::math::Vec2;
use bevy_egui::egui::{self, Event, PointerButton, Pos2, Response};
use warhive_maps::{Ink, Label, Sheet};

use super::{
    canvas::{outline_area, side_ink},
    tools::{REACH, Tool, Tools},
    tracing,
};
use crate::{
    camera::Viewport,
    edit::{Handle, Outline, Sketch, Thing},
};

/// egui's own limit, in logical pixels: a press that moves no farther is a click.
const CLICK: f32 = 6.0;

/// A line that is drawn by hand is straightened by this many logical pixels.
const SLACK: f32 = 3.0;

/// A new hill or hollow has this slope, at which troops still march well.
const SLOPE: f32 = 0.15;

pub struct Bench<'a> {
    pub sketch: &'a mut Sketch,
    pub picked: &'a mut Option<Thing>,
    pub tools: &'a mut Tools,
    pub viewport: &'a Viewport,
}

enum Hold {
    Handle(Handle),
    Thing(Thing),
    Tool,
}

struct Drag {
    hold: Hold,
    /// Each frame's edit is made to this afresh.
    before: Sketch,
    pressed: Vec2,
    trail: Vec<Vec2>,
    /// Where the pointer is, once it has gone too far for a click.
    now: Option<Vec2>,
}

#[derive(Default)]
pub struct Gestures {
    drag: Option<Drag>,
    /// The last line that was measured.
    pub ruler: Option<[Vec2; 2]>,
}

pub fn ground_at(viewport: &Viewport, pointer: Pos2) -> Vec2 {
    viewport.to_ground(Vec2::new(pointer.x, pointer.y))
}

impl Bench<'_> {
    fn reach(&self) -> f32 {
        REACH / self.viewport.zoom
    }

    fn snapped(&self, point: Vec2, sketch: &Sketch) -> Vec2 {
        self.tools.snapped(point, sketch, self.viewport)
    }

    fn handle_at(&self, point: Vec2) -> Option<Handle> {
        let picked = self
            .picked
            .as_ref()
            .filter(|_| matches!(self.tools.tool, Tool::Select | Tool::Plan))?;
        let near = self
            .sketch
            .handles(picked)
            .into_iter()
            .filter(|it| it.at.distance(point) <= self.reach());
        let nearest = near.min_by(|a, b| a.at.distance(point).total_cmp(&b.at.distance(point)))?;
        // A body that is small on the screen would be all handles.
        let middle = self.sketch.body(picked).map_or(f32::MAX, |it| it.centre.distance(point));
        (nearest.at.distance(point) < middle).then_some(nearest)
    }

    fn hold_at(&self, point: Vec2) -> Option<Hold> {
        if !matches!(self.tools.tool, Tool::Select | Tool::Plan) {
            return Some(Hold::Tool);
        }
        // Ground moves only once it is picked, so that a map that is covered with it can be panned.
        let is_loose =
            |it: &Thing| !matches!(it, Thing::Shape(_)) || self.picked.as_ref() == Some(it);
        let thing = || self.sketch.thing_at(point, self.reach()).filter(is_loose).map(Hold::Thing);
        self.handle_at(point).map(Hold::Handle).or_else(thing)
    }

    fn take_hold(&self, point: Vec2) -> Option<Drag> {
        let hold = self.hold_at(point)?;
        let snaps = matches!(hold, Hold::Tool) && self.tools.tool != Tool::Scale;
        let first = if snaps { self.snapped(point, self.sketch) } else { point };
        Some(Drag {
            hold,
            before: self.sketch.clone(),
            pressed: point,
            trail: vec![first],
            now: None,
        })
    }

    fn add(&mut self, add: impl FnOnce(&mut Sketch) -> Thing) {
        self.sketch.fix_the_size();
        *self.picked = Some(add(self.sketch));
    }

    fn click(&mut self, point: Vec2) {
        let (at, thing) =
            (self.snapped(point, self.sketch), self.sketch.thing_at(point, self.reach()));
        match (self.tools.tool, self.picked.clone()) {
            (Tool::Select, _) => *self.picked = thing,
            (Tool::Place, _) => self.add(|it| it.add_place(None, true, at)),
            (Tool::Site, _) => self.add(|it| it.add_site(at)),
            (Tool::Troops(_), _) => self.finish(&[at]),
            // A click on the enemy aims at him.
            (Tool::Plan, Some(body @ Thing::Body(side, _))) if !matches!(thing, Some(Thing::Body(own, _)) if own == side) =>
            {
                let Some(mut plan) = self.sketch.drawn_plan(&body) else { return };
                plan.add(at);
                self.sketch.set_plan(&body, &plan);
            }
            (Tool::Plan, _) => *self.picked = thing.filter(|it| matches!(it, Thing::Body(..))),
            _ => {}
        }
    }

    fn finish(&mut self, trail: &[Vec2]) {
        match (self.tools.tool, trail.first().zip(trail.last())) {
            (Tool::Ground(brush), _)
                if let Some(outline) = shape_of(self.tools, trail, self.viewport.zoom) =>
            {
                let rise = SLOPE
                    * outline
                        .area()
                        .bounds()
                        .size()
                        .min(outline.size.max(Vec2::splat(brush.width)))
                        .min_element()
                    / 2.0;
                let height =
                    matches!(brush.ground, "Hill" | "Hollow").then(|| rise.round().max(1.0));
                self.add(|it| it.add_shape(brush.ground, &outline, height));
            }
            (Tool::Troops(side), Some((&first, &last))) => {
                let (role, count) = (self.tools.role.clone(), self.tools.count);
                self.add(|it| it.add_body(side, &role, count, [first, last]));
            }
            _ => {}
        }
    }
}

fn shape_of(tools: &Tools, trail: &[Vec2], zoom: f32) -> Option<Outline> {
    let Tool::Ground(brush) = tools.tool else { return None };
    Outline::drawn(
        brush.shape,
        trail,
        brush.width,
        (SLACK / zoom).max(if tools.snaps { 4.0 } else { 1.0 }),
    )
}

impl Gestures {
    pub fn has_the_pointer(&self) -> bool {
        self.drag.is_some()
    }

    pub fn follow(&mut self, response: &Response, bench: &mut Bench) {
        let viewport = bench.viewport;
        let (events, now) = response.ctx.input(|it| (it.events.clone(), it.pointer.interact_pos()));
        // One by one, since a slow frame may hold the end of one drag and the start of the next.
        for event in events {
            match event {
                Event::PointerButton {
                    pos, button: PointerButton::Primary, pressed: true, ..
                } => {
                    let is_on_the_map = response.rect.contains(pos)
                        && response.ctx.layer_id_at(pos).is_none_or(|it| it == response.layer_id)
                        && response.ctx.memory(|it| it.top_modal_layer().is_none());
                    self.drag =
                        is_on_the_map.then(|| bench.take_hold(ground_at(viewport, pos))).flatten();
                }
                Event::PointerButton { pos, button: PointerButton::Primary, .. } => {
                    self.note(ground_at(viewport, pos), bench);
                    self.go_on(bench);
                    if let Some(Drag { hold: Hold::Tool, trail, now: Some(_), .. }) =
                        self.drag.take()
                    {
                        bench.finish(&trail);
                    }
                }
                Event::PointerMoved(pos) => self.note(ground_at(viewport, pos), bench),
                _ => {}
            }
        }
        // A second finger makes it a pinch.
        let is_down =
            response.ctx.input(|it| it.pointer.primary_down() && it.multi_touch().is_none());
        self.drag.take_if(|_| !is_down);
        self.go_on(bench);
        let Some(now) = now.map(|it| ground_at(viewport, it)) else { return };
        let handle = bench.handle_at(now).filter(|_| response.hovered() && !is_down);
        if response.clicked() && handle.is_none() {
            bench.click(now);
        } else if let Some((handle, thing)) = handle.zip(bench.picked.as_ref()) {
            response.ctx.set_cursor_icon(egui::CursorIcon::Grab);
            response.clone().on_hover_text_at_pointer(handle.hint());
            response.secondary_clicked().then(|| bench.sketch.remove_point(thing, &handle));
        }
    }

    fn note(&mut self, point: Vec2, bench: &Bench) {
        let has_moved = |it: &&mut Drag| {
            it.now.is_some() || it.pressed.distance(point) * bench.viewport.zoom > CLICK
        };
        if let Some(drag) = self.drag.as_mut().filter(has_moved) {
            drag.now = Some(point);
            drag.trail.push(bench.snapped(point, &drag.before));
            drag.trail.dedup();
        }
    }

    fn go_on(&mut self, bench: &mut Bench) {
        let Some(Drag { hold, before, trail, now: Some(now), .. }) = &self.drag else { return };
        let now = *now;
        let (mut sketch, first, to) = (before.clone(), trail[0], bench.snapped(now, before));
        match (hold, bench.tools.tool) {
            (Hold::Handle(handle), _) => sketch.drag(handle, to),
            (Hold::Thing(thing), _) => {
                let from = sketch.position(thing).unwrap_or_default();
                let by = bench.snapped(from + now - first, before)
                    - if matches!(thing, Thing::Shape(_)) { from.round() } else { from };
                sketch.fix_the_size();
                sketch.shift(thing, by);
                *bench.picked = Some(thing.clone());
            }
            (_, Tool::Ruler) => self.ruler = Some([first, to]),
            (_, Tool::Scale) => self.ruler = Some([first, now]),
            (_, Tool::Slide) => tracing::slide(&mut sketch, to - first),
            _ => return,
        }
        *bench.sketch = sketch;
    }

    /// What is not yet in the text.
    pub fn draw(&self, sheet: &mut Sheet, tools: &Tools, sketch: &Sketch) {
        let trail = self.drag.as_ref().map_or(&[][..], |it| &it.trail);
        let (ends, ink) = match (tools.tool, trail) {
            (Tool::Ground(_), _) => {
                sheet.line(trail.iter().map(|&it| sheet.at(it)).collect(), 1.0, Ink::GREY, false);
                return shape_of(tools, trail, sheet.scale)
                    .iter()
                    .for_each(|it| outline_area(sheet, &it.area(), 2.0, Ink::BLACK));
            }
            (Tool::Troops(side), &[first, .., last]) => ([first, last], side_ink(sketch, side)),
            (Tool::Ruler | Tool::Scale, _) if let Some(ends) = self.ruler => (ends, Ink::BLACK),
            _ => return,
        };
        let (metres, [from, to]) = (ends[0].distance(ends[1]), ends.map(|it| sheet.at(it)));
        sheet.line(vec![from, to], 3.0, ink, false);
        [from, to].into_iter().for_each(|it| sheet.dot(it, 4.0, Ink::WHITE, Ink::BLACK));
        let words = match tools.tool {
            Tool::Ruler => format!(
                "{metres:.0} m, a march of {:.0} s",
                metres / sketch.known.settings.defenders.formation.march_speed
            ),
            _ => format!("{metres:.0} m"),
        };
        sheet.label(Label::at_point(
            (9, 0),
            from.midpoint(to),
            6.0,
            (words, 14.0, Ink::BLACK),
            (Ink::WHITE, Ink::BLACK),
        ));
    }
}
