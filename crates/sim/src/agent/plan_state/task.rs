//! The plan that an order has given a unit, under way.

use bevy::prelude::*;
use serde::Serialize;
use warhive_scenario::StepId;

use super::{plan::Plan, registers::Registers};
use crate::{core::Clock, omniscient::messaging::OrderDetails};

/// The action of the order in hand, under way.
#[derive(Clone, Debug, Serialize)]
pub struct Task {
    pub plan: Plan,
    /// Its own, so that a reaction does not overwrite them.
    pub registers: Registers,
    /// Whether this is what follows a plan that has run out.
    pub is_sequel: bool,
}

impl Task {
    pub fn new(action: StepId, clock: Clock, details: Option<Box<OrderDetails>>) -> Box<Self> {
        let registers = Registers { details, ..default() };
        Box::new(Self { plan: Plan::new(action, clock), registers, is_sequel: false })
    }
}
