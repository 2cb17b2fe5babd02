//! What one unit feels of its own body, and has on its blackboard.

use std::borrow::Cow;

use bevy::prelude::*;
use warhive_scenario::{UnitId, UnitKind};

use crate::{
    core::{Body, Identity, Roster},
    knowledge::{Blackboard, Orders},
    omniscient::runtime::Battle,
};

pub struct SensedState<'a> {
    pub kind: &'a UnitKind,
    pub body: Cow<'a, Body>,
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

    pub fn of<'a>(&'a self, battle: &'a Battle) -> impl Fn(UnitId) -> SensedState<'a> {
        let (rules, clock, roster) =
            (battle.rules(), battle.clock(), battle.world.resource::<Roster>());
        move |id| {
            let (unit, body, blackboard, orders) =
                match self.0.get_manual(&battle.world, roster.entity(id)) {
                    Ok((unit, body, blackboard, orders)) => {
                        (unit, Cow::Borrowed(body), blackboard, orders)
                    }
                    // He is not a full agent, or is stored where none was when this was made.
                    Err(_) => (
                        battle.own(id),
                        battle.body_of(id),
                        battle.agent_part(id, |it| &it.blackboard),
                        battle.agent_part(id, |it| &it.orders),
                    ),
                };
            SensedState {
                kind: rules.kind(unit),
                blackboard,
                told_of_enemy: orders.told_of_enemy(rules, clock, unit),
                is_home: rules.terrain.base(unit.side).contains(body.position),
                body,
            }
        }
    }
}
