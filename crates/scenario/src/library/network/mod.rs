//! The state network, read and checked: the added states, and the arcs between all states.

#[cfg(test)]
mod diagram;
mod dormancy;

use std::sync::Arc;

use super::{
    percepts::{Percept, SenseSet},
    scope::Scope,
    step_id::StepId,
};
use crate::{
    format::{Diagnostic, Diagnostics, Field, Named, Node, choose, is_same_name, shortened},
    settings::{ArcSettings, ParentState, State},
};

/// A set of states has a bit for each built-in one, and then for each added one.
type StateSet = u64;

const MOST_STATES: usize = 32;
const MOST_ARCS: usize = 200;
const BUILT_IN: StateSet = (1 << State::ALL.len()) - 1;

const GROUPS: [&str; 3] = ["Any", "Foraging", "Conflict"];
const TARGETS: [(&str, ArcTarget); 3] =
    [("Duty", ArcTarget::Duty), ("Mdp", ArcTarget::Mdp), ("Same", ArcTarget::Same)];

#[derive(Debug)]
pub struct AddedState {
    pub name: Arc<str>,
    pub like: State,
    pub plan: StepId,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ArcTarget {
    State(State),
    Added(u8),
    /// The state that the unit's last order put it in.
    Duty,
    /// Whichever the MDP picks.
    Mdp,
    Same,
}

#[derive(Debug)]
pub struct StateArc {
    from: StateSet,
    duty: StateSet,
    pub to: ArcTarget,
    pub score: f32,
    pub when: Percept,
    /// The sense that `when` begins by requiring, if any.
    needs: SenseSet,
}

#[derive(Debug, Default)]
pub struct Network {
    pub states: Vec<AddedState>,
    /// Highest score first, and of equals, in the order of their names.
    pub arcs: Vec<StateArc>,
}

fn bit(state: State, added: Option<u8>) -> StateSet {
    1 << added.map_or(state.index(), |index| State::ALL.len() + usize::from(index))
}

impl ArcTarget {
    fn bit(self) -> StateSet {
        match self {
            Self::State(state) => bit(state, None),
            Self::Added(index) => bit(State::SetUp, Some(index)),
            Self::Duty | Self::Mdp | Self::Same => 0,
        }
    }
}

impl Network {
    /// Those that apply to a unit, less any that begin by requiring a sense that it `lacks`.
    pub fn arcs_from(
        &self,
        state: State,
        added: Option<u8>,
        duty: State,
        lacks: SenseSet,
    ) -> impl Iterator<Item = &StateArc> {
        let (state, duty) = (bit(state, added), bit(duty, None));
        self.arcs.iter().filter(move |arc| {
            (arc.from & state != 0) & (arc.duty & duty != 0) & (arc.needs & lacks == 0)
        })
    }

    /// `plans` are those of the added states.
    pub(super) fn read(scope: &Scope, plans: Vec<StepId>, diagnostics: &mut Diagnostics) -> Self {
        let settings = scope.settings;
        let [states, arcs] = ["states", "arcs"].map(|key| scope.tree.nearest(&[key]));
        if settings.states.len() > MOST_STATES || settings.arcs.len() > MOST_ARCS {
            let blamed = if settings.states.len() > MOST_STATES { states } else { arcs };
            diagnostics.0.push(blamed.error(format!(
                "there may be at most {MOST_STATES} added states and {MOST_ARCS} arcs"
            )));
            return Self::default();
        }
        let is_taken = |name: &str| {
            let words = State::NAMES.iter().copied().chain(GROUPS).chain(TARGETS.map(|it| it.0));
            name.contains(char::is_control)
                || words.into_iter().any(|word| is_same_name(word, name))
        };
        for Field { key, key_origin, .. } in states.fields().iter().filter(|it| is_taken(&it.key)) {
            let message = "this name is taken, or cannot be shown. To change a built-in state's plan, use `behaviours`";
            diagnostics
                .0
                .push(Diagnostic::new(key_origin, format!("`{}`: {message}", shortened(key))));
        }
        let added = settings.states.iter().zip(plans);
        let added = added.map(|((name, it), plan)| AddedState {
            name: name.as_str().into(),
            like: it.like,
            plan,
        });
        let mut network = Self { states: added.collect(), arcs: Vec::new() };

        let found_before = diagnostics.0.len();
        for settings in settings.arcs.values() {
            let arc = network.arc(settings, scope, diagnostics);
            network.arcs.extend(arc.filter(|it| settings.enabled != Some(false) && it.score > 0.0));
        }
        network.arcs.sort_by(|a, b| b.score.total_cmp(&a.score));
        if diagnostics.0.len() == found_before {
            network.check(states, arcs, diagnostics);
        }
        network
    }

    fn names<'a>(&'a self, others: &[&'a str]) -> Vec<&'a str> {
        let added = self.states.iter().map(|it| &*it.name);
        State::NAMES.iter().copied().chain(added).chain(others.iter().copied()).collect()
    }

    /// A state's bit number, or after those, a place among `others`.
    fn look_up(
        &self,
        node: &Node,
        others: &[&str],
        diagnostics: &mut Diagnostics,
    ) -> Option<usize> {
        let Some(word) = node.word() else {
            return diagnostics.expected(node, "the name of a state");
        };
        choose(word, &self.names(others), "state")
            .map_err(|it| diagnostics.0.push(node.error(it)))
            .ok()
    }

    fn set(&self, nodes: &[Node], diagnostics: &mut Diagnostics) -> Option<StateSet> {
        let under = |parent| {
            State::ALL.iter().filter(|it| it.parent() == parent).map(|&it| bit(it, None)).sum()
        };
        let groups = [StateSet::MAX, under(ParentState::Foraging), under(ParentState::Conflict)];
        nodes.iter().try_fold(0, |set, node| {
            let index = self.look_up(node, &GROUPS, diagnostics)?;
            Some(
                set | index
                    .checked_sub(State::ALL.len() + self.states.len())
                    .map_or(1 << index, |group| groups[group]),
            )
        })
    }

    fn target(&self, node: &Node, diagnostics: &mut Diagnostics) -> Option<ArcTarget> {
        let index = self.look_up(node, &TARGETS.map(|it| it.0), diagnostics)?;
        match index.checked_sub(State::ALL.len()) {
            None if State::ALL[index].runs_a_plan() => Some(ArcTarget::State(State::ALL[index])),
            None => diagnostics.expected(node, "a state that runs a plan"),
            Some(added) if added < self.states.len() => Some(ArcTarget::Added(added as u8)),
            Some(other) => Some(TARGETS[other - self.states.len()].1),
        }
    }

    fn arc(
        &self,
        settings: &ArcSettings,
        scope: &Scope,
        diagnostics: &mut Diagnostics,
    ) -> Option<StateArc> {
        let [from, duty] = [&settings.from, &settings.duty]
            .map(|nodes| nodes.as_ref().map_or(Some(BUILT_IN), |it| self.set(it, diagnostics)));
        let to = self.target(&settings.to, diagnostics);
        let always = Some(Percept::All(Vec::new()));
        let when =
            settings.when.as_ref().map_or(always, |it| Percept::read(it, scope, diagnostics));
        if let Some(written) = settings
            .duty
            .iter()
            .flatten()
            .next()
            .filter(|_| duty.is_some_and(|it| it & BUILT_IN == 0))
        {
            return diagnostics
                .expected(written, "a built-in state, since only those can be a duty");
        }
        let (score, needs) = (settings.score, when.as_ref()?.first_need());
        Some(StateArc { from: from?, duty: duty?, to: to?, score, when: when?, needs })
    }

    /// An order or the MDP can put a unit in a built-in state, so only an added one can be out of reach.
    fn check(&self, states: &Node, arcs: &Node, diagnostics: &mut Diagnostics) {
        let mut reached = BUILT_IN;
        for _ in &self.states {
            reached |= self
                .arcs
                .iter()
                .filter(|it| it.from & reached != 0)
                .fold(0, |set, it| set | it.to.bit());
        }
        // An arc from `Any` is for an emergency, and may never be taken.
        let ways_out =
            self.arcs.iter().filter(|it| it.from != StateSet::MAX && it.to != ArcTarget::Same);
        let mut can_leave = ways_out
            .clone()
            .filter(|it| matches!(it.to, ArcTarget::Duty | ArcTarget::Mdp))
            .fold(0, |set, it| set | it.from);
        for _ in 0..StateSet::BITS {
            can_leave |= ways_out
                .clone()
                .filter(|it| it.to.bit() & can_leave != 0)
                .fold(0, |set, it| set | it.from);
        }
        let entered = self.arcs.iter().fold(0, |set, arc| set | arc.to.bit());
        let mut dead_ends = Vec::new();
        for (index, name) in self.names(&[]).into_iter().enumerate() {
            let written = states.get(name).filter(|_| index >= State::ALL.len());
            let has = |set: StateSet| set >> index & 1 == 1;
            match written {
                // A built-in arc may be switched off, and its state left unused.
                Some(state) if !has(reached) && state.is_changed() => diagnostics.0.push(state.error(format!(
                    "the state `{name}` cannot be reached: no arc leads to it from a state that can be. Add one with `to: {name}`"
                ))),
                _ if has(reached) && has(entered) && !has(can_leave) => dead_ends.push((name, written)),
                _ => {}
            }
        }
        // One change to the built-in arcs can close many states at once.
        dead_ends.dedup_by_key(|(name, written)| written.map(|_| *name));
        for (name, written) in dead_ends {
            let changed =
                arcs.fields().iter().find_map(|arc| arc.node.find(|it| !it.is_built_in()));
            let blamed = written.filter(|it| it.is_changed()).or(changed).unwrap_or(arcs);
            diagnostics.0.push(blamed.error(format!(
                "the state `{name}` has no way out: no arcs lead from it back to the unit's duty. Add one with `from: [{name}], to: Duty`"
            )));
        }
    }
}
