//! What is going on inside units, for the window to show. All of it only reads.

mod deliberation;
mod mind_view;
mod retreat_judgement;

use std::f64::consts::GOLDEN_RATIO;

use bevy::prelude::*;
use warhive_scenario::{Side, UnitId};
use warhive_tactics::seen_from;

use super::battle_state::Unit;
use crate::{
    agent::{Intent, Morale, courage},
    core::{FactorsInForce, Identity, Rules},
    knowledge::SharedBlackboards,
    omniscient::{
        combat::{Missile, Missiles},
        messaging::MessageQueue,
        runtime::Battle,
        world::{Appearance, TrueState},
    },
};

pub use deliberation::{Deliberation, RehearsedPlan};
pub use mind_view::{MindView, PlanRow};
pub use retreat_judgement::RetreatJudgement;

/// Where a unit is heading.
#[derive(Clone, Copy, Debug)]
pub enum Aim {
    Waypoint(Vec2),
    Place(Vec2),
}

impl Battle {
    /// How each unit looks from outside, by id. This is far quicker to go through than `units`.
    #[doc(hidden)]
    pub fn appearances(&self) -> &[Appearance] {
        self.world.resource::<TrueState>().appearances()
    }

    /// The units on some ground. If there are more than `most`, they are thinned out evenly.
    #[doc(hidden)]
    pub fn units_in(&self, ground: Rect, most: usize) -> impl Iterator<Item = Unit<'_>> {
        let there = self
            .appearances()
            .iter()
            .zip(0..)
            .filter(|it| ground.contains(it.0.position) && !it.0.fled && !it.0.is_awaited);
        let ids: Vec<_> = there.map(|(_, id)| UnitId(id)).collect();
        // An even step could fall in with the officers' places in the ranks.
        let share = most as f64 / ids.len() as f64;
        let is_kept = move |id: &UnitId| (f64::from(id.0) * GOLDEN_RATIO).fract() < share;
        ids.into_iter().filter(is_kept).map(|id| self.unit(id))
    }

    /// The missiles in the air, oldest first. In a battle of bouts they are a sample of each volley.
    pub fn missiles(&self) -> &[Missile] {
        &self.world.resource::<Missiles>().0
    }

    /// A unit's morale, or in a battle of bouts its body's. He wavers as it nears 0, and runs there. It is `None` on a
    /// side with no morale. Panics if the id is not from this battle.
    pub fn morale(&self, id: UnitId) -> Option<f32> {
        let (courage, morale) = self.morale_of(id)?;
        Some(self.massed_body_of(self.own(id)).map_or(morale.level(courage), |it| it.0.nerve()))
    }

    /// A unit's own courage and what bears on it, if its side has morale.
    #[doc(hidden)]
    pub fn morale_of(&self, id: UnitId) -> Option<(f32, &Morale)> {
        let (rules, unit) = (self.world.resource::<Rules>(), self.own::<Identity>(id));
        let own = match self.massed_body_of(unit) {
            Some((body, roll)) => (body.courage(), self.own(roll.leader.unwrap_or(id))),
            None => (courage(rules, self.world.resource(), unit), self.own(id)),
        };
        rules.army(unit.side).morale.enabled.then_some(own)
    }

    /// How far a unit sees from where it stands.
    #[doc(hidden)]
    pub fn sight_of(&self, id: UnitId) -> f32 {
        let rules = self.world.resource::<Rules>();
        let sight =
            rules.kind(self.own(id)).sight * self.world.resource::<FactorsInForce>().of(id).sight;
        // In a battle of bouts, what matters is how far he sees a body like his own.
        let body = self
            .massed_body_of(self.own(id))
            .map(|(it, _)| seen_from(&rules.settings.fight, sight, &it.troops, it.men()));
        rules.terrain.land.sight_from(self.body_of(id).position, body.unwrap_or(sight))
    }

    #[doc(hidden)]
    pub fn aim_of(&self, id: UnitId) -> Option<Aim> {
        if self.dormant().contains(id) {
            return self.place_of(id).map(|(_, place)| Aim::Place(place));
        }
        match *self.agent_part(id, |it| &it.intent) {
            Intent::Walk { to, .. } => Some(Aim::Waypoint(to)),
            Intent::KeepPlace { place, .. } => Some(Aim::Place(place)),
            _ => None,
        }
    }

    /// Each message's sender and receiver, how far along it is, and whether it is an order.
    #[doc(hidden)]
    pub fn messages(&self) -> impl Iterator<Item = (UnitId, UnitId, f32, bool)> {
        self.world.resource::<MessageQueue>().in_flight(self.clock())
    }

    /// Where each of a side's bulletins set out from, and how many metres it has spread.
    #[doc(hidden)]
    pub fn bulletins(&self, side: Side) -> impl Iterator<Item = (Vec2, f32)> {
        let (board, rates) = (
            &self.world.resource::<SharedBlackboards>()[side],
            &self.scenario().settings.army(side).messages,
        );
        let (_, bulletins) = board.bulletins();
        let spreading = bulletins.filter(|_| rates.delay > 0.0);
        spreading.map(|bulletin| {
            (bulletin.origin, 100.0 * self.clock().since(bulletin.sent) / rates.delay)
        })
    }
}
