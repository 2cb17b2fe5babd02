//! One order: what it says, who gave it, and what it weighs.

use std::sync::Arc;

use bevy::prelude::*;
use serde::Serialize;
use warhive_scenario::{CommandSettings, OrderKind, Rank, Register, StepId, UnitId};
use warhive_tactics::Tick;

use super::{destination::Destination, formation_slot::FormationSlot, report::Status};
use crate::core::{Identity, OrderNote, Rules};

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Order {
    pub kind: OrderKind,
    pub action: StepId,
    pub priority: f32,
    pub sender: UnitId,
    /// A captain who commands the side speaks with a General's rank.
    pub rank: Rank,
    pub issued: Tick,
    /// Its place among its sender's orders, from 1. One given before the battle has 0.
    pub number: u32,
    /// Whether it is the commander's order to everyone, which his bulletins repeat.
    pub is_standing: bool,
    /// Whether it is a movement that the officer of a body calls, or a courier's ride.
    pub is_call: bool,
    pub destination: Option<Destination>,
    /// How far it came, and how far out its places are. For the record; no unit knows them.
    pub range: f32,
    pub error: f32,
}

/// An order that has arrived, with what its plan starts from.
#[derive(Clone, Debug, Serialize)]
pub struct IncomingOrder {
    pub order: Order,
    pub details: Option<Box<OrderDetails>>,
}

impl From<Order> for IncomingOrder {
    fn from(order: Order) -> Self {
        Self { order, details: None }
    }
}

impl Order {
    pub fn new(
        rules: &Rules,
        sender: &Identity,
        kind: OrderKind,
        issued: Tick,
        number: u32,
    ) -> Self {
        let (action, priority) = rules.order(sender.side, kind);
        Self {
            kind,
            action,
            priority,
            sender: sender.id,
            rank: sender.rank,
            issued,
            number,
            is_standing: false,
            is_call: false,
            destination: None,
            range: 0.0,
            error: 0.0,
        }
    }

    pub fn as_heard(&self, range: f32, blur: Vec2) -> Self {
        Self {
            destination: self.destination.map(|it| it.shifted(blur)),
            range,
            error: blur.length(),
            ..*self
        }
    }

    pub fn label<'a>(&self, rules: &'a Rules) -> &'a Arc<str> {
        rules.order_label(self.kind, self.action)
    }

    pub fn note(&self, rules: &Rules) -> OrderNote {
        OrderNote {
            sender: self.sender,
            number: self.number,
            action: self.label(rules).clone(),
            scripted: self.kind == OrderKind::Plan && !self.is_call,
        }
    }

    /// A captain does not send a harvester, or the injured, into a fight.
    pub fn is_for(&self, status: &Status) -> bool {
        !self.is_to_engage() || (status.fights && !status.injured)
    }

    pub fn is_to_engage(&self) -> bool {
        matches!(self.kind, OrderKind::Engage | OrderKind::Gather)
    }

    pub fn identity(&self) -> (UnitId, u32) {
        (self.sender, self.number)
    }

    pub fn weight(&self, settings: &CommandSettings) -> f32 {
        self.priority
            * match self.rank {
                Rank::General => settings.general_weight,
                Rank::Captain => settings.captain_weight,
                Rank::Private => settings.private_weight,
            }
    }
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

impl OrderDetails {
    /// The details as they arrive, with this error in their places.
    pub fn blurred(mut self, blur: Vec2) -> Self {
        for (_, held) in &mut self.held {
            if let RegisterValue::Place(place) = held {
                *place += blur;
            }
        }
        Self { blur, ..self }
    }
}
