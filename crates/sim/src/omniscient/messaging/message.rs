//! Everything that one unit can say to another.

use bevy::prelude::*;
use serde::Serialize;
use warhive_scenario::UnitId;
use warhive_tactics::{Errand, Mission};

use super::{
    order::{IncomingOrder, Order},
    report::{Report, SquadReport},
};
use crate::core::{EventKind, Loss, OrderNote, Rules};

#[derive(Clone, Debug, Serialize)]
pub enum Message {
    /// From a unit to its captain, or to the commander if it has none.
    /// It is boxed so that the smaller messages do not take up its room.
    Report(Box<Report>),
    /// From a captain to the commander.
    SquadReport(Box<SquadReport>),
    /// From a captain to each of the troops: he lives, he is here, this share of them are left,
    /// and this order of his still stands.
    RollCall {
        position: Vec2,
        troops_left: f32,
        order: Option<Box<Order>>,
    },
    Order(Box<IncomingOrder>),
    /// From a captain to the officer between him and the commander, who answers `Heard`.
    ReportToPassOn(Box<SquadReport>),
    Heard,
    /// To the officer of a body or a wing.
    Mission(Box<Mission>),
    /// To a man who is to be a courier.
    Errand(Box<Errand>),
    /// One of the scenario's signals, and how far it came.
    Signal {
        note: Box<OrderNote>,
        signal: u8,
        range: f32,
    },
    /// The sender has joined another captain.
    Leaving,
    /// There is an enemy here.
    Alarm(Vec2),
    /// From a nurse: come away with me.
    Care,
}

impl Message {
    /// What to record if it never arrives.
    pub fn lost(self, rules: &Rules, why: Loss) -> Option<EventKind> {
        let (order, range) = match self {
            Self::Order(offer) => (offer.order.note(rules), offer.order.range),
            Self::Signal { note, range, .. } => (*note, range),
            _ => return None,
        };
        Some(EventKind::OrderLost { order, why, range })
    }

    /// The deaths that it reports.
    pub(super) fn fallen(&self) -> &[UnitId] {
        match self {
            Self::Report(report) => &report.fallen,
            Self::SquadReport(report) | Self::ReportToPassOn(report) => &report.fallen,
            _ => &[],
        }
    }
}

pub enum Hearers {
    Unit(UnitId),
    Earshot,
}
