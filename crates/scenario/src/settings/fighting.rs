//! How units move and fight: bodies, flocking, exchanges and the defensive MDP's tables.

use std::collections::BTreeMap;

use super::states::State;
use crate::{
    format::{Diagnostics, EnumMap, Named, Node, settings},
    names,
};

/// How many of its latest wounds a unit can count.
pub const WOUNDS_REMEMBERED: usize = 8;

settings! {
    pub struct BodySettings {
        acceleration: f32 = 1.0..=100.0,
        turn_rate: f32 = 45.0..=3_600.0,
        stamina_recovery: f32 = 0.0..=1_000.0,
        run_cost: f32 = 0.0..=1_000.0,
        parry_cost: f32 = 0.0..=1_000.0,
        braced_parry: f32 = 0.0..=1.0,
        front_arc: f32 = 20.0..=360.0,
        spent_speed: f32 = 0.1..=1.0,
        impact: f32 = 0.0..=100.0,
    }
}

settings! {
    pub struct Flocking {
        separation: f32 = 0.0..=10.0,
        alignment: f32 = 0.0..=10.0,
        cohesion: f32 = 0.0..=10.0,
        place: f32 = 0.05..=3.0,
        gait: f32 = 0.0..=1.0,
        blend: bool,
        personal_space: f32 = 0.0..=10.0,
        hold_range: f32 = 0.0..=100.0,
        break_range: f32 = 0.0..=100.0,
    }
}

names! {
    /// The phases of a honey bee's defence.
    pub enum Phase as "phase" {
        /// It has noticed a threat, and watches, calls for help or backs away.
        Alerting,
        /// It searches for the threat.
        Activating,
        /// It closes on the threat.
        Attracting,
        /// It strikes, threatens or runs.
        Culminating,
        /// It flees from repeated blows.
        Absconding,
    }
}

impl Phase {
    /// Whether a unit can be in this phase under this stimulus.
    #[doc(hidden)]
    pub fn answers(self, stimulus: Stimulus) -> bool {
        match stimulus {
            Stimulus::Quiet => false,
            Stimulus::Alarm => self <= Self::Activating,
            Stimulus::Sight => self <= Self::Attracting,
            Stimulus::Contact => self == Self::Culminating,
            Stimulus::Battered => self >= Self::Culminating,
        }
    }
}

names! {
    /// What disturbs a unit, from nothing to repeated blows.
    pub enum Stimulus as "stimulus" {
        Quiet,
        /// It heard an alarm, or has just lost sight of an enemy.
        Alarm,
        /// It sees an enemy near enough to matter.
        Sight,
        /// An enemy is within reach.
        Contact,
        /// In contact, and wounded again and again.
        Battered,
    }
}

settings! {
    pub struct Mdp checked by check {
        discount: f32 = 0.0..=0.99,
        temperature: f32 = 0.01..=100.0,
        weariness: f32 = 0.0..=100.0,
        wounds_dealt: f32 = 0.0..=100.0,
        wounds_taken: f32 = 0.0..=100.0,
        absconding: Absconding,
        /// How the stimulus changes over one second, unless that action says otherwise.
        stimuli: EnumMap<Stimulus, EnumMap<Stimulus, f32>> = 0.0..=1.0,
        actions: BTreeMap<String, MdpAction>,
    }
}

settings! {
    pub struct Absconding {
        enabled: bool,
        blows: u32 = 1..=WOUNDS_REMEMBERED as u32,
        within: f32 = 0.1..=600.0,
        chance: f32 = 0.0..=1.0,
    }
}

settings! {
    pub struct MdpAction checked by check {
        enabled: bool,
        phase: Phase,
        state: State,
        plan: Node,
        for_fighters: bool,
        cost: f32 = 0.0..=100_000.0,
        reward: EnumMap<Stimulus, f32> = -100.0..=100.0,
        next: EnumMap<Phase, f32> = 0.0..=1.0,
        stimuli: EnumMap<Stimulus, EnumMap<Stimulus, f32>> = 0.0..=1.0,
        strike: Option<Strike>,
    }
}

settings! {
    pub struct Strike {
        damage: f32 = 0.0..=100_000.0,
        chance: f32 = 0.0..=1.0,
        recovery: f32 = 0.3..=60.0,
    }
}

impl Mdp {
    const MOST_ACTIONS: usize = 64;

    fn check(&self, node: &Node, diagnostics: &mut Diagnostics) {
        let actions = node.nearest(&["actions"]);
        diagnostics.require(
            self.actions.len() <= Self::MOST_ACTIONS,
            actions,
            &format!("the MDP may have at most {} actions", Self::MOST_ACTIONS),
        );
        for &phase in Phase::ALL {
            let is_always_open = |action: &MdpAction| {
                action.enabled
                    && action.phase == phase
                    && action.cost == 0.0
                    && !action.for_fighters
            };
            diagnostics.require(
                self.actions.values().any(is_always_open),
                actions,
                &format!("{phase:?} needs an enabled action with no cost that any unit can take"),
            );
        }
        check_odds(&self.stimuli, node.nearest(&["stimuli"]), diagnostics);
    }
}

impl MdpAction {
    fn check(&self, node: &Node, diagnostics: &mut Diagnostics) {
        diagnostics.require(
            self.state.parent() == super::states::ParentState::Conflict
                && !self.state.is_interrupt()
                && !matches!(
                    self.state,
                    State::Flock | State::Manoeuvre | State::Ambush | State::Withdraw
                ),
            node.nearest(&["state"]),
            "expected one of Alert, CallToArms, Charge, Attack, Defend, Hunt, Flee",
        );
        check_odds(&self.stimuli, node.nearest(&["stimuli"]), diagnostics);
    }
}

fn check_odds(
    rows: &EnumMap<Stimulus, EnumMap<Stimulus, f32>>,
    node: &Node,
    diagnostics: &mut Diagnostics,
) {
    for (stimulus, row) in rows.iter() {
        let name = stimulus.name();
        diagnostics.require(
            row.total() > 0.0,
            node.nearest(&[name]),
            "at least one of these odds must be above 0",
        );
    }
}
