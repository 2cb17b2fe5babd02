//! Everyone who is dormant: alive, and moved by his body and not by a mind of his own.

use bevy::prelude::*;
use serde::Serialize;
use warhive_scenario::{PerSide, Side, UnitId};

use super::{
    clock::Clock,
    dormant_men::{DormantMan, DormantMen},
    rules::Rules,
    unit::{Body, Identity},
};

/// Where a dormant man is kept.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DormantRow {
    pub list: u32,
    pub row: u32,
}

#[derive(Resource, Clone, Serialize)]
pub struct DormantTroops {
    /// For each body in turn, its ranks and then its loose men.
    pub lists: Vec<DormantMen>,
    #[serde(skip)]
    pub rows: DormantRows,
    /// Those who are to be full agents from the next tick, in the order of their ids.
    to_wake: Vec<UnitId>,
    first_list: PerSide<usize>,
}

/// By id.
#[derive(Clone, Default)]
pub struct DormantRows(Vec<DormantRow>);

impl DormantRows {
    const NONE: DormantRow = DormantRow { list: u32::MAX, row: 0 };

    #[inline]
    pub fn get(&self, id: UnitId) -> Option<DormantRow> {
        self.0.get(id.index()).copied().filter(|it| it.list != Self::NONE.list)
    }

    fn set(&mut self, id: UnitId, row: DormantRow) {
        self.0.resize(self.0.len().max(id.index() + 1), Self::NONE);
        self.0[id.index()] = row;
    }
}

impl DormantTroops {
    pub fn new(rules: &Rules) -> Self {
        let (mut lists, mut first_list) = (Vec::new(), PerSide::default());
        for side in
            Side::BOTH.into_iter().filter(|&side| rules.has_dormancy[side] || rules.has_bouts)
        {
            first_list[side] = lists.len();
            let groups = (0..rules.group_names[side].len()).map(|it| Some(it as u8));
            for group in [None].into_iter().chain(groups) {
                lists.extend([false, true].map(|it| DormantMen::new(rules, side, group, it)));
            }
        }
        Self { lists, rows: default(), to_wake: Vec::new(), first_list }
    }

    /// The place among `lists` of a body's ranks. Its side must have dormancy.
    pub fn ranks_of(&self, side: Side, group: Option<u8>) -> usize {
        self.first_list[side] + 2 * group.map_or(0, |it| usize::from(it) + 1)
    }

    pub fn is_empty(&self) -> bool {
        self.lists.iter().all(|it| it.men.is_empty())
    }

    #[inline]
    pub fn contains(&self, id: UnitId) -> bool {
        self.rows.get(id).is_some()
    }

    /// A man's list, and his row in it.
    #[inline]
    pub fn find(&self, id: UnitId) -> Option<(&DormantMen, usize)> {
        self.rows.get(id).map(|it| (&self.lists[it.list as usize], it.row as usize))
    }

    pub fn find_mut(&mut self, id: UnitId) -> Option<(&mut DormantMen, usize)> {
        self.rows.get(id).map(|it| (&mut self.lists[it.list as usize], it.row as usize))
    }

    /// `body` is as the clock's tick left it. Returns the man's list and row.
    pub fn add(
        &mut self,
        rules: &Rules,
        clock: Clock,
        unit: &Identity,
        body: &Body,
        is_loose: bool,
    ) -> (&mut DormantMen, usize) {
        let list = self.ranks_of(unit.side, unit.group) + usize::from(is_loose);
        let row = self.lists[list].push(DormantMan::new(rules, unit, body), body, rules, clock);
        self.rows.set(unit.id, DormantRow { list: list as u32, row: row as u32 });
        (&mut self.lists[list], row)
    }

    pub fn remove(&mut self, id: UnitId) {
        let Some(found) = self.rows.get(id) else { return };
        let list = &mut self.lists[found.list as usize];
        list.swap_remove(found.row as usize);
        self.rows.set(id, DormantRows::NONE);
        if let Some(moved) = list.men.get(found.row as usize) {
            self.rows.set(moved.id, found);
        }
    }

    /// They may come in any order, and any who are not dormant are passed over.
    pub fn wake_soon(&mut self, ids: impl IntoIterator<Item = UnitId>) {
        let before = self.to_wake.len();
        self.to_wake.extend(ids.into_iter().filter(|&id| self.rows.get(id).is_some()));
        if self.to_wake.len() > before {
            self.to_wake.sort_unstable();
            self.to_wake.dedup();
        }
    }

    pub fn take_those_to_wake(&mut self) -> Vec<UnitId> {
        std::mem::take(&mut self.to_wake)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{core::Roster, omniscient::tests::battle};

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(16))]

        #[test]
        fn a_man_keeps_his_own_motion_whoever_else_comes_and_goes(
            toggled in prop::collection::vec(1u32..30, 0..120),
        ) {
            let battle = battle("(opening: Pitched)");
            let (rules, world) = (battle.resource::<Rules>(), battle.resource::<Roster>());
            let (mut troops, mut expected) = (DormantTroops::new(rules), [None; 30]);
            prop_assert!(world.0.len() >= expected.len());
            for (id, now) in toggled.into_iter().map(UnitId).zip(0..) {
                if expected[id.index()].take().is_some() {
                    troops.remove(id);
                    continue;
                }
                let mut body = battle.part::<Body>(id).clone();
                (body.velocity, body.stamina) = (vec2(id.0 as f32, 1.0) / 10.0, now as f32);
                let clock = Clock { now, rate: 20 };
                troops.add(rules, clock, battle.part(id), &body, id.0 % 3 == 0);
                let at_the_end = body.position + body.velocity * (200 - now) as f32 / 20.0;
                expected[id.index()] = Some((at_the_end, body.stamina));
            }
            for (expected, id) in expected.into_iter().zip((0..).map(UnitId)) {
                prop_assert_eq!(troops.contains(id), expected.is_some());
                if let Some(((men, row), (position, stamina))) = troops.find(id).zip(expected) {
                    prop_assert_eq!((men.men[row].id, men.stamina(row)), (id, stamina));
                    let end = Clock { now: 200, rate: 20 };
                    prop_assert!(men.position(row, end).distance(position) < 1e-3);
                }
            }
        }
    }
}
