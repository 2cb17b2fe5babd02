//! Reads `map.terrain`: each entry is a kind of ground with a shape, as in `Forest(Circle(Wood, 20))`.

use bevy::math::{Rect, Vec2};

use super::{
    LARGEST_MAP,
    format::{Flaws, Node, Setting, Value, choose, name_in},
    places::Places,
};
use crate::geometry::{Area, Feature, Ground};

const KINDS: [(&str, Ground); 8] = [
    ("Rock", Ground::Rock),
    ("Wall", Ground::Wall),
    ("Water", Ground::Water),
    ("Bridge", Ground::Bridge),
    ("Ford", Ground::Ford),
    ("Marsh", Ground::Marsh),
    ("Forest", Ground::Forest),
    ("Hill", Ground::Hill),
];

const SHAPES: [&str; 5] = [
    "Circle(centre, radius)",
    "Oval(centre, (width, height))",
    "Rectangle(corner, corner)",
    "Strip([points], width)",
    "Polygon([corners])",
];

const MOST_FEATURES: usize = 500;
const MOST_POINTS: usize = 100;

/// Every edge may cross every other, so the cost of a map grows with the square of this.
const MOST_POINTS_IN_ALL: usize = 3_000;

/// Terrain is kept this far beyond the map's edge, in metres, so that it is not drawn cut off.
const OVERHANG: f32 = 24.0;

pub fn read_terrain(entries: &[Node], places: Places, flaws: &mut Flaws) -> Option<Vec<Feature>> {
    if let Some(extra) = entries.get(MOST_FEATURES) {
        return flaws.add(extra.flaw(format!("a map may have at most {MOST_FEATURES} shapes")));
    }
    let mut points = 0;
    let is_one_too_many = |entry: &&Node| {
        points += count_points(entry);
        points > MOST_POINTS_IN_ALL
    };
    if let Some(extra) = entries.iter().find(is_one_too_many) {
        let message = format!(
            "a map's strips and polygons may have at most {MOST_POINTS_IN_ALL} points in all"
        );
        return flaws.add(extra.flaw(message));
    }
    let features: Vec<_> = entries.iter().map(|entry| feature(entry, places, flaws)).collect();
    features.into_iter().collect()
}

fn count_points(entry: &Node) -> usize {
    let shape = entry.call().and_then(|(_, shapes)| shapes.first()?.call()?.1.first());
    match shape.map(|first| &first.value) {
        Some(Value::List(points)) if points.iter().all(|it| !it.is_number()) => points.len(),
        _ => 0,
    }
}

fn feature(node: &Node, places: Places, flaws: &mut Flaws) -> Option<Feature> {
    let Some((name, [shape])) = node.call() else {
        return flaws
            .expected(node, "a kind of ground with one shape, as in Forest(Circle((80, 60), 20))");
    };
    let ground = match choose(name, &KINDS.map(|(name, _)| name), "kind of ground") {
        Ok(index) => KINDS[index].1,
        Err(message) => return flaws.add(node.flaw(message)),
    };
    let (area, strip) = outline(shape, places, flaws)?;
    if area.is_empty() {
        return flaws.add(
            shape.flaw("this shape has no width; for a thin wall, use Strip([points], width)"),
        );
    }
    let map = Rect::from_corners(Vec2::ZERO, places.size);
    if area.within(&Area::rectangle(map)).is_empty() {
        let Vec2 { x, y } = places.size;
        let message =
            format!("this covers no ground on the map, which runs from (0, 0) to ({x}, {y})");
        return flaws.add(shape.flaw(message));
    }
    Some(Feature { ground, area: area.within(&Area::rectangle(map.inflate(OVERHANG))), strip })
}

fn outline(
    node: &Node,
    places: Places,
    flaws: &mut Flaws,
) -> Option<(Area, Option<(Vec<Vec2>, f32)>)> {
    let Some((name, arguments)) = node.call() else {
        return flaws.expected(node, &format!("one of {}", SHAPES.join(", ")));
    };
    let names = SHAPES.map(name_in);
    let index = match choose(name, &names, "shape") {
        Ok(index) => index,
        Err(message) => return flaws.add(node.flaw(message)),
    };
    let lengths = 0.2..=LARGEST_MAP;
    let area = match (names[index], arguments) {
        ("Circle", [centre, radius]) => Area::oval(
            places.anywhere(centre, flaws)?,
            Vec2::splat(f32::read(radius, &lengths, flaws)?),
        ),
        ("Oval", [centre, size]) => {
            Area::oval(places.anywhere(centre, flaws)?, Vec2::read(size, &lengths, flaws)? / 2.0)
        }
        ("Rectangle", [a, b]) => Area::rectangle(Rect::from_corners(
            places.anywhere(a, flaws)?,
            places.anywhere(b, flaws)?,
        )),
        ("Polygon", [corners]) => Area::polygon(&points(corners, 3, places, flaws)?),
        ("Strip", [path, width]) => {
            let (path, width) =
                (points(path, 2, places, flaws)?, f32::read(width, &lengths, flaws)?);
            return Some((Area::strip(&path, width), Some((path, width))));
        }
        _ => return flaws.expected(node, &format!("`{}`", SHAPES[index])),
    };
    Some((area, None))
}

fn points(node: &Node, fewest: usize, places: Places, flaws: &mut Flaws) -> Option<Vec<Vec2>> {
    match &node.value {
        Value::List(points) if (fewest..=MOST_POINTS).contains(&points.len()) => {
            points.iter().map(|point| places.anywhere(point, flaws)).collect()
        }
        _ => flaws.expected(node, &format!("a list of {fewest} to {MOST_POINTS} points")),
    }
}
