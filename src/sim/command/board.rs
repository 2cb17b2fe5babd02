//! The shared blackboard of each side: resource sites, and the commander's bulletins.
//!
//! Sites are read only at the base. A bulletin carries the call to arms, the standing order and
//! the enemy's base to the field, where each unit hears it late, or not at all, like any message.

use std::collections::VecDeque;

use arrayvec::ArrayVec;
use bevy::prelude::*;
use serde::Serialize;

use super::{line::BattleLine, post::Channel};
use crate::{
    scenario::{OrderKind, PerSide, Side},
    sim::{
        Rank, UnitId,
        agent::blackboard::SiteNote,
        clock::{Clock, Tick},
        rules::Rules,
        unit::Identity,
    },
};

/// How many captains a bulletin names as next in command.
pub const HEIRS: usize = 3;

#[derive(Resource, Clone, Serialize, Deref, DerefMut)]
pub struct SharedBlackboards(pub PerSide<SharedBlackboard>);

/// The commander's order to the whole side.
#[derive(Clone, Debug, Serialize)]
pub struct StandingOrder {
    pub kind: OrderKind,
    pub issued: Tick,
    /// Its place among its sender's orders. The one that a side starts with has 0.
    pub number: u32,
    pub line: Option<BattleLine>,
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
}

#[derive(Clone, Debug, Serialize)]
pub struct SharedBlackboard {
    sites: Vec<SiteNote>,
    /// Those that may still be on their way to someone, and always the latest.
    bulletins: VecDeque<Bulletin>,
    /// The serial number of the first of them.
    first_serial: u32,
    /// The General, or the captain who has taken his place.
    pub commander: UnitId,
    pub surrender_called: bool,
}

impl SharedBlackboard {
    pub fn new(
        general: &Identity,
        origin: Vec2,
        order: StandingOrder,
        enemy_base: Option<Vec2>,
        heirs: impl Iterator<Item = UnitId>,
    ) -> Self {
        let first = Bulletin {
            sender: general.id,
            sender_rank: general.rank,
            origin,
            sent: 0,
            order,
            objective: None,
            enemy_base,
            heirs: heirs.take(HEIRS).collect(),
        };
        Self {
            sites: Vec::new(),
            bulletins: [first].into(),
            first_serial: 0,
            commander: general.id,
            surrender_called: false,
        }
    }

    /// Every site that has been danced. One that was struck off has an amount of 0.
    pub fn sites(&self) -> &[SiteNote] {
        &self.sites
    }

    /// Returns whether the dance added a site or struck one off.
    pub fn note_site(&mut self, note: SiteNote) -> bool {
        let Some(known) = self.sites.iter_mut().find(|known| known.site == note.site) else {
            self.sites.push(note);
            return true;
        };
        let strikes_off = note.amount <= 0.0 && known.amount > 0.0;
        // Someone back late with old news must not bring a struck-off site back.
        if note.seen > known.seen {
            *known = note;
        }
        strikes_off
    }

    pub fn latest(&self) -> &Bulletin {
        self.bulletins.back().expect("the latest bulletin is always kept")
    }

    pub fn standing_order(&self) -> &StandingOrder {
        &self.latest().order
    }

    /// When the whole side was ordered to retreat, if that order stands.
    pub fn retreat_ordered(&self) -> Option<Tick> {
        let order = self.standing_order();
        (order.kind == OrderKind::Retreat).then_some(order.issued)
    }

    /// The serial number that the next bulletin will have.
    pub fn next_serial(&self) -> u32 {
        self.first_serial + self.bulletins.len() as u32
    }

    /// The first bulletin with this serial number or a later one.
    pub fn bulletin_from(&self, serial: u32) -> Option<(u32, &Bulletin)> {
        let serial = serial.max(self.first_serial);
        Some((serial, self.bulletins.get((serial - self.first_serial) as usize)?))
    }

    /// Posts a bulletin, and drops those that have had time to cross the whole map.
    pub fn post(&mut self, bulletin: Bulletin, rules: &Rules, side: Side, clock: Clock) {
        let across = Channel::new(&rules.army(side).messages, Vec2::ZERO, rules.terrain.size());
        let arrived_everywhere = clock.now.saturating_sub(clock.ticks(across.delay()));
        while self.bulletins.pop_front_if(|old| old.sent < arrived_everywhere).is_some() {
            self.first_serial += 1;
        }
        self.bulletins.push_back(bulletin);
    }
}
