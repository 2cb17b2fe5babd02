//! Points on the map, written as coordinates or by name, and points of the compass.

use std::collections::BTreeMap;

use bevy_math::{Vec2, vec2};

use crate::{
    format::{Diagnostics, Node, Setting, Value, choose, is_same_name},
    settings::LARGEST_MAP,
};

pub const COMPASS: [&str; 8] =
    ["North", "NorthEast", "East", "SouthEast", "South", "SouthWest", "West", "NorthWest"];

/// The direction of a bearing, in degrees clockwise from north.
pub fn bearing(degrees: f32) -> Vec2 {
    let turned = Vec2::from_angle(degrees.to_radians());
    // Rounded, so that due east is exactly along the map.
    (vec2(turned.y, turned.x) * 1e6).round() / 1e6
}

pub fn compass_point(index: usize) -> Vec2 {
    bearing(45.0 * index as f32)
}

#[derive(Clone, Copy)]
pub struct Places<'a> {
    pub named: &'a BTreeMap<String, Vec2>,
    pub size: Vec2,
}

impl Places<'_> {
    /// A point that may lie off the map, as a corner of a river does.
    pub fn anywhere(&self, node: &Node, diagnostics: &mut Diagnostics) -> Option<Vec2> {
        let Some(word) = node.word() else {
            return match node.value {
                Value::List(_) => {
                    Vec2::read(node, &(-LARGEST_MAP..=2.0 * LARGEST_MAP), diagnostics)
                }
                _ => diagnostics
                    .expected(node, "a point, as in (40, 25), or a name from `map.places`"),
            };
        };
        let names: Vec<_> = self.named.keys().map(String::as_str).collect();
        match choose(word, &names, "place") {
            Ok(index) => Some(self.named[names[index]]),
            Err(message) => diagnostics.add(node.error(message)),
        }
    }

    pub fn point(&self, node: &Node, diagnostics: &mut Diagnostics) -> Option<Vec2> {
        let point = self.anywhere(node, diagnostics)?;
        if point.cmpge(Vec2::ZERO).all() && point.cmple(self.size).all() {
            return Some(point);
        }
        let Vec2 { x, y } = self.size;
        diagnostics
            .add(node.error(format!("this is off the map, which runs from (0, 0) to ({x}, {y})")))
    }

    /// A point of the compass, a bearing in degrees, or a place to face from `from`.
    pub fn direction(
        &self,
        node: &Node,
        from: Vec2,
        diagnostics: &mut Diagnostics,
    ) -> Option<Vec2> {
        if node.is_number() {
            return f32::read(node, &(-360.0..=360.0), diagnostics).map(bearing);
        }
        let is_a_place = |word: &str| self.named.keys().any(|name| is_same_name(name, word));
        if let Some(word) = node.word().filter(|word| !is_a_place(word)) {
            let names: Vec<_> = self.named.keys().map(String::as_str).chain(COMPASS).collect();
            match choose(word, &names, "direction or place") {
                Ok(index) if index >= self.named.len() => {
                    return Some(compass_point(index - self.named.len()));
                }
                Ok(_) => {}
                Err(message) => return diagnostics.add(node.error(message)),
            }
        }
        let towards = (self.anywhere(node, diagnostics)? - from).try_normalize();
        towards
            .or_else(|| diagnostics.expected(node, "somewhere other than where the group stands"))
    }
}
