//! The commander's bulletin. It carries his standing order and the enemy's base to the whole side,
//! and each unit hears it late, or not at all, like any message.

use std::sync::Arc;

use arrayvec::ArrayVec;
use bevy::prelude::*;
use serde::Serialize;
use warhive_scenario::{OrderKind, Rank, UnitId};
use warhive_tactics::{TacticalPicture, Tick};

use super::{battle_line::BattleLine, destination::Destination, order::Order};
use crate::core::{Identity, Rules};

/// How many captains a bulletin names as next in command.
pub const HEIRS: usize = 3;

/// The commander's order to the whole side.
#[derive(Clone, Debug, Serialize)]
pub struct StandingOrder {
    pub kind: OrderKind,
    pub issued: Tick,
    /// Its place among its sender's orders. The one that a side starts with has 0.
    pub number: u32,
    pub line: Option<BattleLine>,
}

/// How the commander believes that one group stands.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct GroupNews {
    pub is_engaged: bool,
    pub is_broken: bool,
    pub has_arrived: bool,
}

/// The commander sends one at every report interval, which also shows that he lives.
#[derive(Clone, Debug, Serialize)]
pub struct Bulletin {
    pub sender: UnitId,
    pub sender_rank: Rank,
    pub origin: Vec2,
    pub sent: Tick,
    pub order: StandingOrder,
    /// Where he believes the enemy to be.
    pub objective: Option<Vec2>,
    pub enemy_base: Option<Vec2>,
    /// The senior captains that he believes alive.
    pub heirs: ArrayVec<UnitId, HEIRS>,
    /// In the order of the army's `groups`.
    pub groups: Arc<[GroupNews]>,
    /// That of a commander who plans.
    pub picture: Option<Arc<TacticalPicture>>,
}

impl Bulletin {
    /// Its standing order, as one unit takes it.
    pub fn order_for(&self, rules: &Rules, unit: &Identity) -> Order {
        // A line is dressed by eye, so a place in it is not blurred.
        let slot = self.order.line.as_ref().map(|line| line.slot_of(unit.id, unit.group));
        Order {
            sender: self.sender,
            rank: Rank::General,
            is_standing: true,
            destination: slot.map(Destination::Slot),
            ..Order::new(rules, unit, self.order.kind, self.order.issued, self.order.number)
        }
    }
}
