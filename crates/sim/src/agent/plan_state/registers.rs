//! What a plan's axioms hand to one another.

use bevy::prelude::*;
use serde::Serialize;
use warhive_scenario::{Register, UnitId};

use super::{route::Route, search::SearchTrail};
use crate::omniscient::messaging::{FormationSlot, OrderDetails, RegisterValue};

#[derive(Component, Clone, Debug, Default, Serialize)]
pub struct Registers {
    /// The `Spot`, with the way to it if a search chose one.
    pub spot: SearchTrail,
    pub enemy: Option<UnitId>,
    pub route: Route,
    /// Boxed, since most units never have any.
    pub details: Option<Box<OrderDetails>>,
}

impl Registers {
    pub fn slot(&self) -> Option<&FormationSlot> {
        self.details.as_ref()?.slot.as_ref()
    }

    pub fn blur(&self) -> Vec2 {
        self.details.as_ref().map_or(Vec2::ZERO, |details| details.blur)
    }

    pub fn all_held(&self) -> &[(Register, RegisterValue)] {
        self.details.as_ref().map_or(&[], |details| &details.held)
    }

    fn get(&self, register: Register) -> Option<RegisterValue> {
        self.all_held().iter().find(|(own, _)| *own == register).map(|(_, held)| *held)
    }

    pub fn place(&self, register: Register) -> Option<Vec2> {
        match self.get(register)? {
            RegisterValue::Place(place) => Some(place),
            RegisterValue::Number(_) => None,
        }
    }

    /// A register that holds no number counts as 0.
    pub fn number(&self, register: Register) -> f32 {
        match self.get(register) {
            Some(RegisterValue::Number(number)) => number,
            _ => 0.0,
        }
    }

    pub fn set(&mut self, register: Register, value: RegisterValue) {
        let held = &mut self.details.get_or_insert_default().held;
        held.retain(|(own, _)| *own != register);
        held.push((register, value));
    }
}
