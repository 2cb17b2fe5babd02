//! What the pointer does on the editor's map.

use bevy::math::Vec2;
use bevy_egui::egui::{self, Event, PointerButton, Pos2, Response};
use warhive_maps::{Label, Rgba, Sheet};

use super::{
    map_drawing::{EditorMap, outline_area, side_rgba},
    tools::{REACH, Tool, Tools},
    tracing,
};
use crate::{
    camera::Viewport,
    edit::{EditedScenario, Handle, MapItem, Outline},
};

/// egui's own limit, in logical pixels: a press that moves no farther is a click.
const CLICK: f32 = 6.0;

/// A line that is drawn by hand is straightened by this many logical pixels.
const SLACK: f32 = 3.0;

/// A new hill or hollow has this slope, at which troops still march well.
const SLOPE: f32 = 0.15;

pub struct GestureContext<'a> {
    pub document: &'a mut EditedScenario,
    pub picked: &'a mut Option<MapItem>,
    pub tools: &'a mut Tools,
    pub viewport: &'a Viewport,
    pub canvas: &'a EditorMap,
    pub notice: &'a mut Option<String>,
}

enum DragTarget {
    Handle(Handle),
    Thing(MapItem),
    Tool,
}

struct Drag {
    hold: DragTarget,
    /// Each frame's edit is made to this afresh.
    before: EditedScenario,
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

impl GestureContext<'_> {
    fn reach(&self) -> f32 {
        REACH / self.viewport.zoom
    }

    fn snapped(&self, point: Vec2, document: &EditedScenario) -> Vec2 {
        self.tools.snapped(point, document, self.viewport)
    }

    /// A label lies over everything.
    fn item_at(&self, point: Vec2) -> Option<MapItem> {
        let labelled = self.canvas.labelled(self.document, self.viewport.to_screen(point));
        labelled.or_else(|| self.document.item_at(point, self.reach()))
    }

    fn handle_at(&self, point: Vec2) -> Option<Handle> {
        let picked = self
            .picked
            .as_ref()
            .filter(|_| matches!(self.tools.tool, Tool::Select | Tool::Plan))?;
        let near = self
            .document
            .handles(picked)
            .into_iter()
            .filter(|it| it.at.distance(point) <= self.reach());
        let nearest = near.min_by(|a, b| a.at.distance(point).total_cmp(&b.at.distance(point)))?;
        // A body that is small on the screen would be all handles.
        let middle = self.document.body(picked).map_or(f32::MAX, |it| it.centre.distance(point));
        (nearest.at.distance(point) < middle).then_some(nearest)
    }

    fn drag_target_at(&self, point: Vec2) -> Option<DragTarget> {
        if !matches!(self.tools.tool, Tool::Select | Tool::Plan) {
            return Some(DragTarget::Tool);
        }
        // Ground moves only once it is picked, so that a map that is covered with it can be panned.
        let is_loose =
            |it: &MapItem| !matches!(it, MapItem::Shape(_)) || self.picked.as_ref() == Some(it);
        let item = || self.item_at(point).filter(is_loose).map(DragTarget::Thing);
        self.handle_at(point).map(DragTarget::Handle).or_else(item)
    }

    fn begin_drag(&mut self, point: Vec2) -> Option<Drag> {
        let mut before = self.document.clone();
        let hold = self
            .drag_target_at(point)
            .or_else(|| before.take_from_the_general(point, self.reach()).map(DragTarget::Thing));
        let Some(hold) = hold else {
            let why = before.why_left_to_the_general(point, self.reach());
            *self.notice = why.map(Into::into).or(self.notice.take());
            return None;
        };
        let snaps = matches!(hold, DragTarget::Tool) && self.tools.tool != Tool::Scale;
        let first = if snaps { self.snapped(point, self.document) } else { point };
        Some(Drag { hold, before, pressed: point, trail: vec![first], now: None })
    }

    fn add(&mut self, add: impl FnOnce(&mut EditedScenario) -> MapItem) {
        self.document.fix_the_size();
        *self.picked = Some(add(self.document));
    }

    fn click(&mut self, point: Vec2) {
        let (at, item) =
            (self.snapped(point, self.document), self.document.item_at(point, self.reach()));
        match (self.tools.tool, self.picked.clone()) {
            (Tool::Select, _) => *self.picked = self.item_at(point),
            (Tool::Place, _) => self.add(|it| it.add_place(None, true, at)),
            (Tool::Site, _) => self.add(|it| it.add_site(at)),
            (Tool::Troops(_), _) => self.finish(&[at]),
            // A click on the enemy aims at him.
            (Tool::Plan, Some(body @ MapItem::Body(side, _))) if !matches!(item, Some(MapItem::Body(own, _)) if own == side) =>
            {
                let Some(mut plan) = self.document.drawn_plan(&body) else { return };
                plan.add(at);
                self.document.set_plan(&body, &plan);
            }
            (Tool::Plan, _) => *self.picked = item.filter(|it| matches!(it, MapItem::Body(..))),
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

    pub fn follow(&mut self, response: &Response, context: &mut GestureContext) {
        let viewport = context.viewport;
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
                    self.drag = is_on_the_map
                        .then(|| context.begin_drag(ground_at(viewport, pos)))
                        .flatten();
                }
                Event::PointerButton { pos, button: PointerButton::Primary, .. } => {
                    self.note(ground_at(viewport, pos), context);
                    self.continue_drag(context);
                    if let Some(Drag { hold: DragTarget::Tool, trail, now: Some(_), .. }) =
                        self.drag.take()
                    {
                        context.finish(&trail);
                    }
                }
                Event::PointerMoved(pos) => self.note(ground_at(viewport, pos), context),
                _ => {}
            }
        }
        // A second finger makes it a pinch.
        let is_down =
            response.ctx.input(|it| it.pointer.primary_down() && it.multi_touch().is_none());
        self.drag.take_if(|_| !is_down);
        self.continue_drag(context);
        let Some(now) = now.map(|it| ground_at(viewport, it)) else { return };
        let handle = context.handle_at(now).filter(|_| response.hovered() && !is_down);
        if response.clicked() && handle.is_none() {
            context.click(now);
        } else if let Some((handle, item)) = handle.zip(context.picked.as_ref()) {
            response.ctx.set_cursor_icon(egui::CursorIcon::Grab);
            response.clone().on_hover_text_at_pointer(handle.hint());
            response.secondary_clicked().then(|| context.document.remove_point(item, &handle));
        }
    }

    fn note(&mut self, point: Vec2, context: &GestureContext) {
        let has_moved = |it: &&mut Drag| {
            it.now.is_some() || it.pressed.distance(point) * context.viewport.zoom > CLICK
        };
        if let Some(drag) = self.drag.as_mut().filter(has_moved) {
            drag.now = Some(point);
            drag.trail.push(context.snapped(point, &drag.before));
            drag.trail.dedup();
        }
    }

    fn continue_drag(&mut self, context: &mut GestureContext) {
        let Some(Drag { hold, before, trail, now: Some(now), .. }) = &self.drag else { return };
        let now = *now;
        let (mut document, first, to) = (before.clone(), trail[0], context.snapped(now, before));
        match (hold, context.tools.tool) {
            (DragTarget::Handle(handle), _) => document.drag(handle, to),
            (DragTarget::Thing(item), _) => {
                let from = document.position(item).unwrap_or_default();
                let by = context.snapped(from + now - first, before)
                    - if matches!(item, MapItem::Shape(_)) { from.round() } else { from };
                document.fix_the_size();
                document.shift(item, by);
                *context.picked = Some(item.clone());
            }
            (_, Tool::Ruler) => self.ruler = Some([first, to]),
            (_, Tool::Scale) => self.ruler = Some([first, now]),
            (_, Tool::Slide) => tracing::slide(&mut document, to - first),
            _ => return,
        }
        *context.document = document;
    }

    /// What is not yet in the text.
    pub fn draw(&self, sheet: &mut Sheet, tools: &Tools, document: &EditedScenario) {
        let trail = self.drag.as_ref().map_or(&[][..], |it| &it.trail);
        let (ends, rgba) = match (tools.tool, trail) {
            (Tool::Ground(_), _) => {
                sheet.line(trail.iter().map(|&it| sheet.at(it)).collect(), 1.0, Rgba::GREY, false);
                return shape_of(tools, trail, sheet.scale)
                    .iter()
                    .for_each(|it| outline_area(sheet, &it.area(), 2.0, Rgba::BLACK));
            }
            (Tool::Troops(side), &[first, .., last]) => ([first, last], side_rgba(document, side)),
            (Tool::Ruler | Tool::Scale, _) if let Some(ends) = self.ruler => (ends, Rgba::BLACK),
            _ => return,
        };
        let (metres, [from, to]) = (ends[0].distance(ends[1]), ends.map(|it| sheet.at(it)));
        sheet.line(vec![from, to], 3.0, rgba, false);
        [from, to].into_iter().for_each(|it| sheet.dot(it, 4.0, Rgba::WHITE, Rgba::BLACK));
        let words = match tools.tool {
            Tool::Ruler => format!(
                "{metres:.0} m, a march of {:.0} s",
                metres / document.known.settings.defenders.formation.march_speed
            ),
            _ => format!("{metres:.0} m"),
        };
        sheet.label(Label::at_point(
            (9, 0),
            from.midpoint(to),
            6.0,
            (words, 14.0, Rgba::BLACK),
            (Rgba::WHITE, Rgba::BLACK),
        ));
    }
}
