//! A group as a block on the map.

use bevy::math::{Vec2, vec2};
use warhive_scenario::{COMPASS, Named, Side, bearing, choose, compass_point};
use warhive_terrain::{Block, Shape};

use super::{
    edited_scenario::{EditedScenario, MapItem, number_in},
    ron_text::{keys, point_to_ron, quoted},
};

/// A larger block is measured by a sample of this many places.
const MEASURED: u32 = 2_000;

#[derive(Clone, Copy, Debug)]
pub struct BodyOutline {
    pub centre: Vec2,
    pub facing: Vec2,
    /// Half its depth and half its width.
    pub half: Vec2,
    pub count: u32,
}

impl BodyOutline {
    fn of(block: Block, centre: Vec2, facing: Vec2, spacing: f32) -> Self {
        let places = (0..block.count).step_by(block.count.div_ceil(MEASURED).max(1) as usize);
        let reach = places.fold(Vec2::ZERO, |most, it| most.max(block.place(it).0.abs()));
        Self { centre, facing, half: (reach + 0.5) * spacing, count: block.count }
    }

    /// A point by its shares of the way to the front and to the left.
    pub fn point(&self, ahead: f32, left: f32) -> Vec2 {
        self.centre + self.facing.rotate(self.half * vec2(ahead, left))
    }

    pub fn is_within(&self, point: Vec2, reach: f32) -> bool {
        let way = point - self.centre;
        vec2(self.facing.dot(way), self.facing.perp_dot(way)).abs().cmple(self.half + reach).all()
    }
}

impl EditedScenario {
    /// A point of the compass if it is one, and no place has its name. Otherwise whole degrees.
    pub(super) fn facing_to_ron(&self, facing: Vec2) -> String {
        let degrees = (facing.angle_to(Vec2::Y).to_degrees().round() as i32).rem_euclid(360);
        let word = COMPASS[degrees as usize / 45];
        if degrees % 45 == 0 && !self.has_place(word) { word.into() } else { degrees.to_string() }
    }

    fn has_place(&self, name: &str) -> bool {
        self.ron.get(&keys!(["map", "places", name])).is_some()
    }

    fn towards_the_enemy(&self, side: Side) -> Vec2 {
        let [home, enemy] = [side, side.enemy()].map(|it| self.position(&MapItem::Base(it)));
        (enemy.unwrap_or_default() - home.unwrap_or_default()).normalize_or(Vec2::X)
    }

    pub fn body(&self, item: &MapItem) -> Option<BodyOutline> {
        let &MapItem::Body(side, _) = item else { return None };
        let (group, army) = (self.ron.get(&item.path())?, self.known.settings.army(side));
        let centre = self.position(item)?;
        let facing = group.get("facing").and_then(|node| {
            let named = node
                .word()
                .filter(|it| !self.has_place(it))
                .and_then(|it| choose(it, &COMPASS, "").ok())
                .map(compass_point);
            let towards = || (self.point_in(node)? - centre).try_normalize();
            named.or(number_in(node).map(|it| bearing(it as f32))).or_else(towards)
        });
        let counts = group
            .get("units")?
            .items()
            .iter()
            .map(|it| it.get("count").map_or(Some(1.0), number_in));
        let count = counts.flatten().sum::<f64>().clamp(1.0, 1e6) as u32;
        let shape = group.get("formation").and_then(|it| choose(it.word()?, Shape::NAMES, "").ok());
        let files = group.get("files").and_then(number_in).map(|it| it.clamp(1.0, 1e4) as u32);
        let block = army.block(Shape::ALL[shape.unwrap_or(0)], count, files);
        Some(BodyOutline::of(
            block,
            centre,
            facing.unwrap_or(self.towards_the_enemy(side)),
            army.spacing(),
        ))
    }

    /// The bodies that a side's `units` start in. They have no place in the text.
    pub fn drawn_up_by_the_general(&self, side: Side) -> Vec<BodyOutline> {
        let (army, order) = (self.known.settings.army(side), &self.known.orders_of_battle[side]);
        let units = keys!([side.key(), "units"]);
        let has_units = self.count(&units) > 0
            || (self.written(&units).is_none() && self.bodies(side).next().is_none());
        let bodies = order
            .groups
            .iter()
            .skip(army.groups.len())
            .chain(order.body(None))
            .filter(|_| has_units);
        bodies.map(|it| BodyOutline::of(it.block, it.centre, it.facing, army.spacing())).collect()
    }

    fn files_between(&self, side: Side, ends: [Vec2; 2], count: u32) -> u32 {
        let spacing = self.known.settings.army(side).spacing();
        ((ends[0].distance(ends[1]) / spacing).round() as u32).clamp(1, count.clamp(1, 10_000))
    }

    /// A body whose front runs between two points and faces the enemy. If they are the same, it
    /// has the usual front.
    pub fn add_body(&mut self, side: Side, role: &str, count: u32, ends: [Vec2; 2]) -> MapItem {
        let (name, enemy) = (quoted(&self.free_name(role)), self.towards_the_enemy(side));
        let (role, at) = (Self::word_to_ron(role), point_to_ron(ends[0].midpoint(ends[1]).round()));
        let front = (ends[1] - ends[0]).perp().try_normalize().map_or(String::new(), |ahead| {
            let facing = self.facing_to_ron(if ahead.dot(enemy) < 0.0 { -ahead } else { ahead });
            format!(", facing: {facing}, files: {}", self.files_between(side, ends, count))
        });
        let item =
            format!("(name: {name}, units: [(role: {role}, count: {count})], at: {at}{front})");
        MapItem::Body(side, self.ron.push(&keys!([side.key(), "groups"]), &item, true))
    }

    /// Stands a body between its left and right ends.
    pub(super) fn set_front(&mut self, item: &MapItem, [left, right]: [Vec2; 2]) {
        let (&MapItem::Body(side, _), Some(body)) = (item, self.body(item)) else { return };
        let Some(facing) = (right - left).perp().try_normalize() else { return };
        self.set(&item.point_path(), &point_to_ron(left.midpoint(right).round()));
        self.set(&keys!(item.path(); ["facing"]), &self.facing_to_ron(facing));
        let formation = self.word(&keys!(item.path(); ["formation"])).unwrap_or("Line");
        if choose(formation, &["Line", "Column", "Open"], "").is_ok() {
            let files = self.files_between(side, [left, right], body.count);
            self.set(&keys!(item.path(); ["files"]), &files.to_string());
        }
    }
}
