//! The effectors that close on an enemy and strike him.

use warhive_scenario::Pace;
use warhive_tactics::Tick;

use super::Actor;
use crate::{
    agent::{plan_state::Progress, planning::intent::Intent},
    omniscient::messaging::Contact,
};

/// In each of these, `None` means that the axiom is not possible.
impl Actor<'_> {
    fn selected_enemy(&self) -> Option<Contact> {
        self.blackboard.in_sight().find(|enemy| Some(enemy.id) == self.registers.enemy).copied()
    }

    pub(super) fn close_on(&mut self, is_over: bool) -> Option<Progress> {
        if is_over {
            return Some(Progress::Done);
        }
        let enemy = self.selected_enemy()?;
        self.engage(enemy, None)
    }

    /// Closes on an enemy, by a way round if something lies between them.
    fn engage(&mut self, enemy: Contact, strike: Option<u8>) -> Option<Progress> {
        let kind = self.rules.kind(self.unit);
        let is_in_reach = enemy.gap(self.body.position, kind.radius) <= kind.reach;
        match if is_in_reach { enemy.position } else { self.next_point(enemy.position, false)? } {
            to if to != enemy.position => self.walk(to, Pace::Run, false),
            _ => self.intend(Intent::Engage { enemy, strike }),
        }
    }

    pub(super) fn strike(&mut self, began: Tick) -> Option<Progress> {
        if self.body.last_strike.is_some_and(|struck| struck >= began) {
            return Some(Progress::Done);
        }
        let kind = self.rules.kind(self.unit);
        let is_within =
            |enemy: &Contact, reach| enemy.gap(self.body.position, kind.radius) <= reach;
        // If the chosen enemy has stepped back, whoever is nearest will do.
        let enemy = self.selected_enemy().filter(|enemy| is_within(enemy, kind.reach));
        let enemy = enemy.or(self.blackboard.nearest_in_sight().copied());
        let enemy = enemy.filter(|enemy| kind.fights && is_within(enemy, kind.reach + LUNGE))?;

        // Outside the MDP a unit has chosen no strike, and makes do with a free one.
        let strikes = self.rules.reactions.iter().map(|(action, _)| action).zip(0..);
        let mut strikes = strikes.filter(|(action, _)| action.enabled && action.strike.is_some());
        let chosen = strikes.clone().find(|&(_, index)| Some(index) == self.mind.reaction);
        let (_, strike) = chosen.or_else(|| strikes.find(|(action, _)| action.cost == 0.0))?;
        self.engage(enemy, Some(strike))
    }
}

/// An enemy this far beyond reach, in metres, is one step from it, and counts as in contact.
pub const LUNGE: f32 = 0.6;
