//! What one unit feels of its own body, and has on its blackboard.

use bevy::prelude::*;

use crate::{
    scenario::{Side, UnitId, UnitKind},
    sim::{
        core::{Body, Identity, Roster},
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
    /// Reads any unit's senses. Making it costs more than using it.
    pub(crate) fn senses<'a>(&'a self) -> impl Fn(UnitId) -> Senses<'a> {
        let units = self
            .world
            .try_query::<(&Identity, &Body, &Blackboard, &Orders)>()
            .expect("every battle has units");
        let (rules, clock, roster) = (self.rules(), self.clock(), self.world.resource::<Roster>());
        move |id| {
            let (unit, body, blackboard, orders) = units
                .get_manual(&self.world, roster.entity(id))
                .expect("a unit has all of its components");
            Senses {
                side: unit.side,
                kind: rules.kind(unit),
                body,
                blackboard,
                told_of_enemy: orders.told_of_enemy(rules, clock, unit),
                is_home: rules.terrain.base(unit.side).contains(body.position),
            }
        }
    }
}
