//! What one unit feels of its own body, and has on its blackboard.

use bevy::prelude::*;

use crate::{
    scenario::{Side, UnitId, UnitKind},
    sim::{
        core::{Body, Identity},
        knowledge::{Blackboard, Orders},
        runtime::Battle,
    },
};

pub struct Senses<'a> {
    pub side: Side,
    pub kind: &'a UnitKind,
    pub body: &'a Body,
    pub blackboard: &'a Blackboard,
    /// Where its commander has lately said that the enemy is.
    pub told_of_enemy: Option<Vec2>,
    pub is_home: bool,
}

impl Battle {
    pub(crate) fn senses(&self, id: UnitId) -> Senses<'_> {
        let (unit, body, blackboard, orders) =
            self.entity(id).components::<(&Identity, &Body, &Blackboard, &Orders)>();
        let rules = self.rules();
        Senses {
            side: unit.side,
            kind: rules.kind(unit),
            body,
            blackboard,
            told_of_enemy: orders.told_of_enemy(rules, self.clock(), unit),
            is_home: rules.terrain.base(unit.side).contains(body.position),
        }
    }
}
