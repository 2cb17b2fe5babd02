//! The points of a picked thing that can be dragged.

use bevy::math::Vec2;
use warhive_scenario::MOST_POINTS;

use super::{
    edited_scenario::{EditedScenario, MapItem},
    outline::{ShapeKind, THINNEST},
    ron_text::{Path, keys, number, point_to_ron},
};

/// A body's facing is taken hold of this many metres before its front.
const FACING_AHEAD: f32 = 9.0;

#[derive(Clone, Debug, PartialEq)]
enum HandleKind {
    Point(Path),
    /// The middle of a side. Dragging it makes a point before this one.
    Side(Path),
    /// Each with the shape's middle.
    Radius(Path, Vec2),
    Size(Path, Vec2),
    /// With a point on the strip, and the way across it.
    Width {
        path: Path,
        on: Vec2,
        across: Vec2,
    },
    /// The left end or the right, with the other.
    End {
        item: MapItem,
        is_left: bool,
        other: Vec2,
    },
    Facing(MapItem, Vec2),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Handle {
    pub at: Vec2,
    kind: HandleKind,
}

impl Handle {
    pub fn adds_a_point(&self) -> bool {
        matches!(self.kind, HandleKind::Side(_))
    }

    pub fn hint(&self) -> &'static str {
        match self.kind {
            HandleKind::Point(_) => "Drag to move this point. A right click removes a corner",
            HandleKind::Side(_) => "Drag to add a corner",
            HandleKind::Radius(..) | HandleKind::Size(..) => "Drag to change the size",
            HandleKind::Width { .. } => "Drag to change the width",
            HandleKind::End { .. } => "Drag to widen or wheel the line",
            HandleKind::Facing(..) => "Drag to turn it",
        }
    }
}

impl EditedScenario {
    pub fn handles(&self, item: &MapItem) -> Vec<Handle> {
        let handles = match (item, self.body(item)) {
            (&MapItem::Shape(index), _) => self.shape_handles(index).unwrap_or_default(),
            (_, Some(body)) => {
                let end = |left: f32| {
                    (
                        body.point(0.0, left),
                        HandleKind::End {
                            item: item.clone(),
                            is_left: left > 0.0,
                            other: body.point(0.0, -left),
                        },
                    )
                };
                let ahead = body.point(1.0, 0.0) + body.facing * FACING_AHEAD;
                let waypoints = self
                    .waypoints(item)
                    .into_iter()
                    .map(|(at, path)| (at, HandleKind::Point(path)));
                let own =
                    [end(1.0), end(-1.0), (ahead, HandleKind::Facing(item.clone(), body.centre))];
                own.into_iter().chain(waypoints).collect()
            }
            _ => Vec::new(),
        };
        handles.into_iter().map(|(at, kind)| Handle { at, kind }).collect()
    }

    fn shape_handles(&self, index: usize) -> Option<Vec<(Vec2, HandleKind)>> {
        let outline = self.outline(index)?;
        let (paths, points) = (self.corner_paths(index, outline.kind), &outline.points);
        let (first, size) = (*points.first()?, keys!(MapItem::Shape(index).path(); [0, 1]));
        let mut handles: Vec<_> =
            points.iter().copied().zip(paths.iter().cloned().map(HandleKind::Point)).collect();
        match outline.kind {
            ShapeKind::Circle => handles
                .push((first + Vec2::X * outline.size / 2.0, HandleKind::Radius(size, first))),
            ShapeKind::Oval => {
                handles.push((first + outline.size / 2.0, HandleKind::Size(size, first)))
            }
            ShapeKind::Strip => {
                let (on, across) = (
                    first.lerp(*points.get(1)?, 0.25),
                    (points[1] - first).normalize_or(Vec2::X).perp(),
                );
                handles.push((
                    on + across * outline.size.x / 2.0,
                    HandleKind::Width { path: size, on, across },
                ));
            }
            _ => {}
        }
        if matches!(outline.kind, ShapeKind::Strip | ShapeKind::Polygon)
            && points.len() < MOST_POINTS
        {
            let sides = usize::from(outline.kind == ShapeKind::Strip)..points.len();
            let before = |it: usize| points[(it + points.len() - 1) % points.len()];
            handles.extend(
                sides.map(|it| {
                    (points[it].midpoint(before(it)), HandleKind::Side(paths[it].clone()))
                }),
            );
        }
        Some(handles)
    }

    pub fn drag(&mut self, handle: &Handle, to: Vec2) {
        let length = |metres: f32| number(metres.round().max(THINNEST));
        match &handle.kind {
            HandleKind::Point(path) => self.set(path, &point_to_ron(to)),
            HandleKind::Side(path) => self.ron.insert_before(path, &point_to_ron(to)),
            HandleKind::Radius(path, centre) => self.set(path, &length(centre.distance(to))),
            HandleKind::Size(path, centre) => self
                .set(path, &point_to_ron((2.0 * (to - centre).abs()).max(Vec2::splat(THINNEST)))),
            HandleKind::Width { path, on, across } => {
                self.set(path, &length(2.0 * (to - on).dot(*across).abs()))
            }
            HandleKind::End { item, is_left: true, other } => self.set_front(item, [to, *other]),
            HandleKind::End { item, is_left: false, other } => self.set_front(item, [*other, to]),
            HandleKind::Facing(item, centre) => {
                let facing = (to - centre).normalize_or(Vec2::X);
                self.set(&keys!(item.path(); ["facing"]), &self.facing_to_ron(facing));
            }
        }
    }

    /// Takes a corner out of a strip or a polygon that has one to spare, or a waypoint out of a plan.
    pub fn remove_point(&mut self, item: &MapItem, handle: &Handle) {
        let HandleKind::Point(path) = &handle.kind else { return };
        if let MapItem::Shape(index) = *item {
            let has_spare = self
                .outline(index)
                .is_some_and(|it| it.points.len() > 2 + usize::from(it.kind == ShapeKind::Polygon));
            if has_spare {
                self.unset(path);
            }
            return;
        }
        if let Some(mut plan) = self.drawn_plan(item) {
            plan.points.retain(|it| it.at != handle.at);
            self.set_plan(item, &plan);
        }
    }
}
