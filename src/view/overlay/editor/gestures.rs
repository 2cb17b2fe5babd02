//! What the pointer does on the editor's map.

use bevy::math::Vec2;
use bevy_egui::egui::{self, PointerButton, Pos2, Response};

use super::{
    canvas::{outline_area, side_ink},
    tools::{REACH, Tool, Tools},
    tracing,
};
use crate::{
    scenario::edit::{Handle, Outline, Sketch, Thing},
    study::staff_map::{Ink, Label, Sheet},
    view::camera::Viewport,
};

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
    trail: Vec<Vec2>,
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
        let ground = |pointer: Option<Pos2>| pointer.map(|it| ground_at(bench.viewport, it));
        let (origin, now, is_pressed, is_down) = response.ctx.input(|input| {
            let pointer = &input.pointer;
            (
                ground(pointer.press_origin()),
                ground(pointer.latest_pos()),
                pointer.primary_pressed(),
                pointer.primary_down(),
            )
        });
        if let Some(origin) = origin.filter(|_| is_pressed && response.is_pointer_button_down_on())
        {
            let start = |hold| {
                let first = if matches!(hold, Hold::Tool) && bench.tools.tool != Tool::Scale {
                    bench.snapped(origin, bench.sketch)
                } else {
                    origin
                };
                Drag { hold, before: bench.sketch.clone(), trail: vec![first] }
            };
            self.drag = bench.hold_at(origin).map(start);
        }
        let Some(now) = now else { return self.drag = None };
        let has_stopped = response.drag_stopped_by(PointerButton::Primary);
        if response.dragged_by(PointerButton::Primary) || has_stopped {
            self.go_on(now, bench);
        }
        if let Some(Drag { hold: Hold::Tool, trail, .. }) =
            self.drag.take_if(|_| !is_down).filter(|_| has_stopped)
        {
            bench.finish(&trail);
        }
        let handle = bench.handle_at(now).filter(|_| response.hovered() && !is_down);
        if response.clicked() && handle.is_none() {
            bench.click(now);
        } else if let Some((handle, thing)) = handle.zip(bench.picked.as_ref()) {
            response.ctx.set_cursor_icon(egui::CursorIcon::Grab);
            response.clone().on_hover_text_at_pointer(handle.hint());
            response.secondary_clicked().then(|| bench.sketch.remove_point(thing, &handle));
        }
    }

    fn go_on(&mut self, now: Vec2, bench: &mut Bench) {
        let Some(Drag { hold, before, trail }) = &mut self.drag else { return };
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
            _ => trail.extend((trail.last() != Some(&to)).then_some(to)),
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
