//! What is done to a battle from outside, at a set time.

use serde::Serialize;

use super::{army::Side, command::OrderKind};
use crate::format::{Diagnostics, Node, Setting, choose, settings};

pub const MOST_REINFORCEMENTS: u32 = 1_000;

settings! {
    pub struct Intervention {
        at: f32 = 0.0..=86_400.0,
        side: Side,
        /// By its number within the side.
        unit: u32 = 1..=u32::MAX,
        deed: Deed,
    }
}

/// What can be done to a unit from outside the battle.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Deed {
    /// Kills it where it stands. Others learn of that as of any death.
    Kill,
    /// Takes two thirds of its health.
    Wound,
    /// From now on, no message reaches it or comes from it.
    CutMessages,
    /// Ends that.
    RestoreMessages,
    /// So many more of its role join its side, at the base.
    Reinforce(u32),
    /// Has an officer give a built-in order.
    Command(OrderKind),
}

impl Setting for Deed {
    type Allowed = ();

    fn read(node: &Node, (): &(), diagnostics: &mut Diagnostics) -> Option<Self> {
        const NAMES: [&str; 6] =
            ["Kill", "Wound", "CutMessages", "RestoreMessages", "Reinforce", "Command"];
        let usage = "Kill, Wound, CutMessages, RestoreMessages, Reinforce(count) or Command(order)";
        let Some((name, arguments)) = node.call() else { return diagnostics.expected(node, usage) };
        match (choose(name, &NAMES, "deed").map(|index| NAMES[index]), arguments) {
            (Err(message), _) => diagnostics.add(node.error(message)),
            (Ok("Kill"), []) => Some(Self::Kill),
            (Ok("Wound"), []) => Some(Self::Wound),
            (Ok("CutMessages"), []) => Some(Self::CutMessages),
            (Ok("RestoreMessages"), []) => Some(Self::RestoreMessages),
            (Ok("Reinforce"), [count]) => {
                u32::read(count, &(1..=MOST_REINFORCEMENTS), diagnostics).map(Self::Reinforce)
            }
            (Ok("Command"), [order]) => OrderKind::read(order, &(), diagnostics).map(Self::Command),
            _ => diagnostics.expected(node, usage),
        }
    }
}

impl Setting for Side {
    type Allowed = ();

    fn read(node: &Node, (): &(), diagnostics: &mut Diagnostics) -> Option<Self> {
        match choose(&String::read(node, &(), diagnostics)?, &Self::BOTH.map(Self::key), "side") {
            Ok(index) => Some(Self::BOTH[index]),
            Err(message) => diagnostics.add(node.error(message)),
        }
    }
}
