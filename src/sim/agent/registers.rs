//! What a plan's axioms hand to one another.

use bevy::prelude::*;
use serde::Serialize;

use super::{route::Route, search::Trail};
use crate::{
    scenario::Register,
    sim::{UnitId, command::station::FormationSlot},
};

#[derive(Component, Clone, Debug, Default, Serialize)]
pub struct Registers {
    /// The `Spot`, with the way to it if a search chose one.
    pub spot: Trail,
    pub enemy: Option<UnitId>,
    pub route: Route,
    /// Boxed, since most units never have any.
    pub details: Option<Box<OrderDetails>>,
}

/// What an order gives a plan to start from.
#[derive(Clone, Debug, Default, Serialize)]
pub struct OrderDetails {
    pub slot: Option<FormationSlot>,
    /// The error in every place that the order names.
    pub blur: Vec2,
    /// The registers that compound actions declare.
    pub held: Vec<(Register, RegisterValue)>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub enum RegisterValue {
    Place(Vec2),
    Number(f32),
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

impl OrderDetails {
    /// The brief as it arrives, with this error in its places.
    pub fn blurred(mut self, blur: Vec2) -> Self {
        for (_, held) in &mut self.held {
            if let RegisterValue::Place(place) = held {
                *place += blur;
            }
        }
        Self { blur, ..self }
    }
}
