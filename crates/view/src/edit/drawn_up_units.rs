//! Turns a side's `units`, which its General draws up, into groups that stand where he would have begun.

use std::collections::BTreeMap;

use bevy::math::Vec2;
use warhive_scenario::{Opening, Side};

use super::{
    edited_scenario::{EditedScenario, MapItem},
    ron_text::{RonText, keys, point_to_ron, quoted},
};

impl EditedScenario {
    /// The men of each of the side's `units` in each body that he draws up. His guard go back to the first that has their kind.
    fn shares(&self, side: Side) -> BTreeMap<Option<u8>, BTreeMap<usize, u32>> {
        let (army, order) = (self.known.settings.army(side), &self.known.orders_of_battle[side]);
        let is_drawn_up = |group| {
            order.body(group).is_some()
                && group.is_none_or(|it| usize::from(it) >= army.groups.len())
        };
        let mut bodies = BTreeMap::<_, BTreeMap<_, u32>>::new();
        let is_main = order.groups.len() == army.groups.len();
        for unit in
            order.units.iter().filter(|it| is_drawn_up(it.group) && it.group.is_none() == is_main)
        {
            *bodies.entry(unit.group).or_default().entry(unit.kind.into()).or_default() += unit.men;
        }
        bodies.values_mut().for_each(|kinds| kinds.retain(|&kind, _| kind < army.units.len()));
        for (index, kind) in army.units.iter().enumerate() {
            let placed: u32 = bodies.values().filter_map(|it| it.get(&index)).sum();
            let home =
                bodies.iter().find(|it| it.1.contains_key(&index)).or(bodies.first_key_value());
            if let Some(&home) = home.map(|it| it.0).filter(|_| placed < kind.count) {
                *bodies.entry(home).or_default().entry(index).or_default() += kind.count - placed;
            }
        }
        bodies
    }

    /// One of the side's `units` as it was written, with another count.
    fn part_of(&self, side: Side, index: usize, count: u32) -> Option<String> {
        let role = format!(
            "(role: {})",
            Self::word_to_ron(&self.known.settings.army(side).units[index].role)
        );
        let mut entry =
            RonText::parse(self.written(&keys!([side.key(), "units", index])).unwrap_or(&role))?;
        entry.set(&keys!(["count"]), &count.to_string());
        Some(entry.text().into())
    }

    /// The side whose General draws up a body at a point.
    fn drawn_up_at(&self, point: Vec2, reach: f32) -> Option<Side> {
        let is_there = |side: &Side| {
            self.drawn_up_by_the_general(*side).iter().any(|it| it.is_within(point, reach))
        };
        Side::BOTH
            .into_iter()
            .find(is_there)
            .filter(|_| self.known.settings.opening == Opening::Pitched)
    }

    /// Why the body at a point must stay among its side's `units`: the file could not be loaded without them.
    pub fn why_left_to_the_general(&self, point: Vec2, reach: f32) -> Option<&'static str> {
        let side = self.drawn_up_at(point, reach)?.key();
        let what_ifs = self.written(&keys!(["what_ifs"])).unwrap_or_default().to_lowercase();
        if self.count(&keys!([side, "captains"])) > 0 {
            return Some(
                "The side's `captains` lead these `units`. To move them, take those out of the file",
            );
        }
        what_ifs
            .contains(&format!("{side}.units"))
            .then_some("A what-if changes these `units`. To move them, take it out of the file")
    }

    /// If a body that a General draws up is at a point, all of his become groups, and that one is returned.
    pub fn take_from_the_general(&mut self, point: Vec2, reach: f32) -> Option<MapItem> {
        let side = self
            .drawn_up_at(point, reach)
            .filter(|_| self.why_left_to_the_general(point, reach).is_none())?;
        let (known, mut groups) = (self.known.clone(), Vec::new());
        for (group, kinds) in self.shares(side) {
            let body = known.orders_of_battle[side].body(group)?;
            let units: Option<Vec<_>> =
                kinds.into_iter().map(|(kind, count)| self.part_of(side, kind, count)).collect();
            let name =
                if group.is_some() { body.name.clone() } else { self.free_name("Main body") };
            let files = body.layout.map_or(body.block.files, |it| it.files.round() as u32);
            let text = format!(
                "(name: {}, units: [{}], at: {}, facing: {}, files: {files})",
                quoted(&name),
                units?.join(", "),
                point_to_ron(body.centre.round()),
                self.facing_to_ron(body.facing),
            );
            groups.push((body.centre.distance(point), text));
        }
        self.fix_the_size();
        self.unset(&keys!([side.key(), "units"]));
        let path = keys!([side.key(), "groups"]);
        let added =
            groups.into_iter().map(|(metres, text)| (metres, self.ron.push(&path, &text, true)));
        let (_, nearest) = added.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let within =
            self.bodies(side).find(|it| self.body(it).is_some_and(|it| it.is_within(point, 0.0)));
        within.or(Some(MapItem::Body(side, nearest)))
    }
}
