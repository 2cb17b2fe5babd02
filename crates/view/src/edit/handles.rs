//! The points of a picked thing that can be dragged.

use bevy::math::Vec2;
use warhive_scenario::MOST_POINTS;

use super::{
    outline::{ShapeKind, THINNEST},
    ron_text::{Path, keys, number, spell},
    sketch::{Sketch, Thing},
};

/// A body's facing is taken hold of this many metres before its front.
const FACING_AHEAD: f32 = 9.0;

#[derive(Clone, Debug, PartialEq)]
enum Grip {
    Point(Path),
    /// The middle of a side. Dragging it makes a point before this one.
    Side(Path),
    /// Each with the shape's middle.
    Radius(Path, Vec2),
    Size(Path, Vec2),
    /// With a point on the strip, and the way across it.
    Width(Path, Vec2, Vec2),
    /// The left end or the right, with the other.
    End(Thing, bool, Vec2),
    Facing(Thing, Vec2),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Handle {
    pub at: Vec2,
    grip: Grip,
}

impl Handle {
    pub fn adds_a_point(&self) -> bool {
        matches!(self.grip, Grip::Side(_))
    }

    pub fn hint(&self) -> &'static str {
        match self.grip {
            Grip::Point(_) => "Drag to move this point. A right click removes a corner",
            Grip::Side(_) => "Drag to add a corner",
            Grip::Radius(..) | Grip::Size(..) => "Drag to change the size",
            Grip::Width(..) => "Drag to change the width",
            Grip::End(..) => "Drag to widen or wheel the line",
            Grip::Facing(..) => "Drag to turn it",
        }
    }
}

impl Sketch {
    pub fn handles(&self, thing: &Thing) -> Vec<Handle> {
        let handles = match (thing, self.body(thing)) {
            (&Thing::Shape(index), _) => self.shape_handles(index).unwrap_or_default(),
            (_, Some(body)) => {
                let end = |left: f32| {
                    (
                        body.point(0.0, left),
                        Grip::End(thing.clone(), left > 0.0, body.point(0.0, -left)),
                    )
                };
                let ahead = body.point(1.0, 0.0) + body.facing * FACING_AHEAD;
                let waypoints =
                    self.waypoints(thing).into_iter().map(|(at, path)| (at, Grip::Point(path)));
                let own = [end(1.0), end(-1.0), (ahead, Grip::Facing(thing.clone(), body.centre))];
                own.into_iter().chain(waypoints).collect()
            }
            _ => Vec::new(),
        };
        handles.into_iter().map(|(at, grip)| Handle { at, grip }).collect()
    }

    fn shape_handles(&self, index: usize) -> Option<Vec<(Vec2, Grip)>> {
        let outline = self.outline(index)?;
        let (paths, points) = (self.corner_paths(index, outline.kind), &outline.points);
        let (first, size) = (*points.first()?, keys!(Thing::Shape(index).path(); [0, 1]));
        let mut handles: Vec<_> =
            points.iter().copied().zip(paths.iter().cloned().map(Grip::Point)).collect();
        match outline.kind {
            ShapeKind::Circle => {
                handles.push((first + Vec2::X * outline.size / 2.0, Grip::Radius(size, first)))
            }
            ShapeKind::Oval => handles.push((first + outline.size / 2.0, Grip::Size(size, first))),
            ShapeKind::Strip => {
                let (on, across) = (
                    first.lerp(*points.get(1)?, 0.25),
                    (points[1] - first).normalize_or(Vec2::X).perp(),
                );
                handles.push((on + across * outline.size.x / 2.0, Grip::Width(size, on, across)));
            }
            _ => {}
        }
        if matches!(outline.kind, ShapeKind::Strip | ShapeKind::Polygon)
            && points.len() < MOST_POINTS
        {
            let sides = usize::from(outline.kind == ShapeKind::Strip)..points.len();
            let before = |it: usize| points[(it + points.len() - 1) % points.len()];
            handles.extend(
                sides.map(|it| (points[it].midpoint(before(it)), Grip::Side(paths[it].clone()))),
            );
        }
        Some(handles)
    }

    pub fn drag(&mut self, handle: &Handle, to: Vec2) {
        let length = |metres: f32| number(metres.round().max(THINNEST));
        match &handle.grip {
            Grip::Point(path) => self.set(path, &spell(to)),
            Grip::Side(path) => self.ron.insert_before(path, &spell(to)),
            Grip::Radius(path, centre) => self.set(path, &length(centre.distance(to))),
            Grip::Size(path, centre) => {
                self.set(path, &spell((2.0 * (to - centre).abs()).max(Vec2::splat(THINNEST))))
            }
            Grip::Width(path, on, across) => {
                self.set(path, &length(2.0 * (to - on).dot(*across).abs()))
            }
            Grip::End(thing, true, other) => self.set_front(thing, [to, *other]),
            Grip::End(thing, false, other) => self.set_front(thing, [*other, to]),
            Grip::Facing(thing, centre) => {
                let facing = (to - centre).normalize_or(Vec2::X);
                self.set(&keys!(thing.path(); ["facing"]), &self.spell_facing(facing));
            }
        }
    }

    /// Takes a corner out of a strip or a polygon that has one to spare, or a waypoint out of a plan.
    pub fn remove_point(&mut self, thing: &Thing, handle: &Handle) {
        let Grip::Point(path) = &handle.grip else { return };
        if let Thing::Shape(index) = *thing {
            let has_spare = self
                .outline(index)
                .is_some_and(|it| it.points.len() > 2 + usize::from(it.kind == ShapeKind::Polygon));
            if has_spare {
                self.unset(path);
            }
            return;
        }
        if let Some(mut plan) = self.drawn_plan(thing) {
            plan.points.retain(|it| it.0 != handle.at);
            self.set_plan(thing, &plan);
        }
    }
}
