//! A shape of `map.terrain`, as it is drawn with the pointer and as it is written.

use bevy::math::{Rect, Vec2};
use warhive_scenario::{MOST_POINTS, Named, is_same_name, names};
use warhive_terrain::{Area, nearest_on_segment};

use super::{
    edited_scenario::{EditedScenario, MapItem, number_in},
    ron_text::{keys, number, point_to_ron},
};

names! {
    pub enum ShapeKind as "shape" {
        Strip,
        Oval,
        Circle,
        Rectangle,
        Polygon,
    }
}

/// In metres. No shape is made thinner.
pub(super) const THINNEST: f32 = 1.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Outline {
    pub kind: ShapeKind,
    /// A centre, two corners, or a path.
    pub points: Vec<Vec2>,
    /// The width of a strip, or the whole size of a circle or an oval.
    pub size: Vec2,
}

/// Keeps only the points that lie more than `slack` from the line between those that are kept.
pub fn straightened(points: &[Vec2], slack: f32) -> Vec<Vec2> {
    let [first, inner @ .., last] = points else { return points.into() };
    let stray = |it: Vec2| nearest_on_segment(*first, *last, it).distance(it);
    match inner.iter().map(|&it| stray(it)).zip(1..).max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((metres, index)) if metres > slack => {
            let rest = straightened(&points[index..], slack);
            [&straightened(&points[..=index], slack), &rest[1..]].concat()
        }
        _ => vec![*first, *last],
    }
}

impl Outline {
    /// The shape that a drag along `trail` makes, if it is enough for one.
    pub fn drawn(kind: ShapeKind, trail: &[Vec2], width: f32, slack: f32) -> Option<Self> {
        let (&first, &last) = trail.first().zip(trail.last())?;
        let span = (last - first).abs();
        let (points, size) = match kind {
            ShapeKind::Circle => (vec![first], Vec2::splat(2.0 * span.length().round())),
            ShapeKind::Oval => (vec![first.midpoint(last).round()], span),
            ShapeKind::Rectangle => (vec![first, last], span),
            ShapeKind::Strip | ShapeKind::Polygon => {
                let mut tries = (0..20).map(|it| straightened(trail, slack * (1 << it) as f32));
                (tries.find(|it| it.len() <= MOST_POINTS)?, Vec2::splat(width))
            }
        };
        let outline = Self { kind, points, size };
        let is_a_point = kind == ShapeKind::Strip && trail.iter().all(|&it| it == first);
        (size.min_element() >= THINNEST && !is_a_point && !outline.area().is_empty())
            .then_some(outline)
    }

    pub fn area(&self) -> Area {
        match (self.kind, &self.points[..]) {
            (ShapeKind::Circle | ShapeKind::Oval, &[centre]) => Area::oval(centre, self.size / 2.0),
            (ShapeKind::Rectangle, &[a, b]) => Area::rectangle(Rect::from_corners(a, b)),
            (ShapeKind::Strip, path @ [_, _, ..]) => Area::strip(path, self.size.x),
            (ShapeKind::Polygon, corners @ [_, _, _, ..]) => Area::polygon(corners),
            _ => Area::default(),
        }
    }

    pub fn middle(&self) -> Vec2 {
        self.points.iter().sum::<Vec2>() / self.points.len().max(1) as f32
    }

    pub(super) fn to_ron(&self) -> String {
        let points = self.points.iter().map(|&it| point_to_ron(it)).collect::<Vec<_>>().join(", ");
        let arguments = match self.kind {
            ShapeKind::Circle => format!("{points}, {}", number(self.size.x / 2.0)),
            ShapeKind::Oval => format!("{points}, {}", point_to_ron(self.size)),
            ShapeKind::Rectangle => points,
            ShapeKind::Strip => format!("[{points}], {}", number(self.size.x)),
            ShapeKind::Polygon => format!("[{points}]"),
        };
        format!("{}({arguments})", self.kind.name())
    }
}

impl EditedScenario {
    /// Its kind of ground, as written.
    pub fn ground_of(&self, shape: usize) -> Option<&str> {
        Some(self.ron.get(&MapItem::Shape(shape).path())?.call()?.0)
    }

    /// The path of each of a shape's points.
    pub(super) fn corner_paths(&self, shape: usize, kind: ShapeKind) -> Vec<super::ron_text::Path> {
        let shape = keys!(MapItem::Shape(shape).path(); [0]);
        let (list, count) = match kind {
            ShapeKind::Circle | ShapeKind::Oval => (shape, 1),
            ShapeKind::Rectangle => (shape, 2),
            _ => (keys!(shape; [0]), self.count(&keys!(shape; [0])).min(MOST_POINTS)),
        };
        (0..count).map(|it| keys!(list; [it])).collect()
    }

    pub fn outline(&self, shape: usize) -> Option<Outline> {
        let (name, arguments) = self.ron.get(&keys!(MapItem::Shape(shape).path(); [0]))?.call()?;
        let kind = *ShapeKind::ALL.iter().find(|it| is_same_name(it.name(), name))?;
        let points = self.corner_paths(shape, kind).into_iter().map(|it| self.point(&it));
        let size = match kind {
            ShapeKind::Oval => self.point_in(arguments.get(1)?)?,
            ShapeKind::Circle => Vec2::splat(2.0 * number_in(arguments.get(1)?)? as f32),
            ShapeKind::Strip => Vec2::splat(number_in(arguments.get(1)?)? as f32),
            _ => Vec2::ONE,
        };
        let size = size.clamp(Vec2::splat(0.2), Vec2::splat(1e5));
        Some(Outline { kind, points: points.collect::<Option<_>>()?, size })
    }

    /// Only a hill or a hollow has a `height`.
    pub fn add_shape(&mut self, ground: &str, outline: &Outline, height: Option<f32>) -> MapItem {
        let height = height.map_or(String::new(), |it| format!(", {}", number(it)));
        let item = format!("{ground}({}{height})", outline.to_ron());
        MapItem::Shape(self.ron.push(&keys!(["map", "terrain"]), &item, true))
    }

    pub fn set_height(&mut self, shape: usize, metres: f32) {
        let shape = MapItem::Shape(shape).path();
        let Some(outline) = self.ron.get(&keys!(shape; [0])).map(|it| it.origin.bytes.end) else {
            return;
        };
        match self.count(&shape) {
            1 => self.ron.splice(&[(outline..outline, format!(", {}", number(metres)))]),
            _ => self.set(&keys!(shape; [1]), &number(metres)),
        }
    }
}
