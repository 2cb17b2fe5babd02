//! The built-in states and their parents, and the states and arcs that a scenario writes.

use crate::{
    format::{Diagnostics, Node, settings},
    names,
};

settings! {
    /// A state that is only data.
    pub struct StateSettings checked by check {
        like: State,
        plan: Node,
    }
}

impl StateSettings {
    fn check(&self, node: &Node, diagnostics: &mut Diagnostics) {
        let message = "expected a state that `Become` could enter, such as Rest, Alert or Flee";
        diagnostics.require(
            self.like.runs_a_plan() && !self.like.is_interrupt(),
            node.nearest(&["like"]),
            message,
        );
    }
}

settings! {
    /// Its names and its percept are read with the plans.
    pub struct ArcSettings {
        enabled: Option<bool>,
        from: Option<Vec<Node>>,
        duty: Option<Vec<Node>>,
        to: Node,
        score: f32 = 0.0..=1_000.0,
        when: Option<Node>,
    }
}

names! {
    /// What a unit is doing.
    #[non_exhaustive]
    pub enum State as "state" {
        /// Just deployed or recruited.
        SetUp,
        /// Walking to places that it has not lately visited.
        Search,
        /// On its way to a resource site, or working there.
        Collect,
        /// On its way home.
        Return,
        /// At the base, unloading and dancing.
        Report,
        /// Staying at the base, to heal or to command from there.
        Rest,
        /// Standing on guard.
        Alert,
        /// Raising the alarm.
        CallToArms,
        /// Taking or keeping its place in the line.
        Flock,
        /// Running at the enemy.
        Charge,
        /// Striking.
        Attack,
        /// Guarding without striking.
        Defend,
        /// Looking for, or closing on, a stray enemy.
        Hunt,
        /// Running from danger of its own accord.
        Flee,
        /// Carrying out a plan, and fighting whoever comes close.
        Manoeuvre,
        /// Lying in wait, and fighting only when touched.
        Ambush,
        /// Moving off under a plan, without stopping to fight. To the enemy it looks like flight.
        Withdraw,
        /// Standing to shoot.
        Shoot,
        /// Recovering resources from the dead, or carrying them home.
        Scavenge,
        /// Fetching and healing the injured, or following the army until there are some.
        Tend,
        /// In a nurse's care.
        Convalesce,
        /// Too shaken to go forward. It fights only when it must.
        Waver,
        /// Running for its life, and deaf to orders.
        Routed,
        /// Going home, or staying there, on an officer's order.
        Retreating,
        /// Its side has given up.
        Surrendered,
        /// Taken prisoner in a pursuit.
        Captured,
        /// Killed.
        Dead,
        /// Run off the map in a rout.
        Fled,
    }
}

/// The upper level of the state machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParentState {
    SetUp,
    Foraging,
    Conflict,
    Retreating,
    Ended,
}

impl State {
    #[doc(hidden)]
    pub fn parent(self) -> ParentState {
        use State::*;
        match self {
            SetUp => ParentState::SetUp,
            Search | Collect | Return | Report | Rest => ParentState::Foraging,
            Alert | CallToArms | Flock | Charge | Attack | Defend | Hunt | Flee | Manoeuvre
            | Ambush | Withdraw | Shoot | Scavenge | Tend | Convalesce | Waver => {
                ParentState::Conflict
            }
            Routed | Retreating => ParentState::Retreating,
            Surrendered | Captured | Dead | Fled => ParentState::Ended,
        }
    }

    /// Whether a unit in this state is seen to be running away.
    #[doc(hidden)]
    pub fn is_flight(self) -> bool {
        matches!(
            self,
            Self::Flee | Self::Withdraw | Self::Retreating | Self::Convalesce | Self::Routed
        )
    }

    /// Whether a unit is in this state only while it has cause, and then goes back to its duty.
    #[doc(hidden)]
    pub fn is_interrupt(self) -> bool {
        use State::*;
        matches!(self, Shoot | Scavenge | Tend | Convalesce | Waver | Routed)
    }

    /// Whether a unit in this state is no longer on the field.
    #[doc(hidden)]
    pub fn has_fallen(self) -> bool {
        matches!(self, Self::Captured | Self::Dead | Self::Fled)
    }

    /// Whether a man with this duty stands in the ranks of his body.
    #[doc(hidden)]
    pub fn keeps_ranks(self) -> bool {
        matches!(self, Self::Flock | Self::Charge | Self::Manoeuvre | Self::Ambush)
    }

    /// Whether a unit can be in this state and still run a plan.
    #[doc(hidden)]
    pub fn runs_a_plan(self) -> bool {
        !matches!(self.parent(), ParentState::SetUp | ParentState::Ended)
    }
}
