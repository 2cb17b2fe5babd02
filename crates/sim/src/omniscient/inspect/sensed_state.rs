//! What one unit feels of its own body, and has on its blackboard.

use bevy::prelude::*;
use warhive_scenario::{UnitId, UnitKind};

use crate::{
    core::{Body, Identity, Roster},
    knowledge::{Blackboard, Orders},
    omniscient::runtime::Battle,
};

pub struct SensedState<'a> {
    pub kind: &'a UnitKind,
    pub body: &'a Body,
    pub blackboard: &'a Blackboard,
    /// Where its commander has lately said that the enemy is.
    pub told_of_enemy: Option<Vec2>,
    pub is_home: bool,
}

/// Reads the senses of the one battle that it was made for.
pub struct SenseReader(
    QueryState<(&'static Identity, &'static Body, &'static Blackboard, &'static Orders)>,
);

impl SenseReader {
    pub fn new(battle: &Battle) -> Self {
        Self(battle.world.try_query().expect("every battle has units"))
    }

    /// It knows only those who were on the field when it was made.
    pub fn of<'a>(&'a self, battle: &'a Battle) -> impl Fn(UnitId) -> SensedState<'a> {
        let (rules, clock, roster) =
            (battle.rules(), battle.clock(), battle.world.resource::<Roster>());
        move |id| {
            let (unit, body, blackboard, orders) = self
                .0
                .get_manual(&battle.world, roster.entity(id))
                .expect("a unit has all of its components");
            SensedState {
                kind: rules.kind(unit),
                body,
                blackboard,
                told_of_enemy: orders.told_of_enemy(rules, clock, unit),
                is_home: rules.terrain.base(unit.side).contains(body.position),
            }
        }
    }
}
