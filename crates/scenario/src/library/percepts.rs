//! The percepts that the state network's arcs carry. Each scores from 0 to 1.

use super::{
    scope::Scope,
    vocabulary::{Condition, condition_words},
};
use crate::{
    format::{Diagnostics, Named, Node, Setting, Value, choose, name_in},
    names,
    settings::{ForagingTask, Stimulus},
};

names! {
    /// A percept with no arguments. `docs/reference/states.md` says what each means.
    pub enum Sense as "percept" {
        // What it is
        Fights,
        Gathers,
        Scouts,
        Nurses,
        Scavenges,
        KeepsBack,
        // How it feels
        Injured,
        Hurt,
        Tired,
        Wavering,
        Panicked,
        CaredFor,
        // What it is doing
        Busy,
        Reacting,
        UnderPlan,
        Leaving,
        Free,
        HasErrand,
        HasSpoils,
        // What it knows of the enemy
        KnowsEnemy,
        LostEnemy,
        Pressed,
        Wary,
        HasMark,
        TooClose,
        SiteThreatened,
        // Team percepts
        FriendsFighting,
        FriendsFleeing,
        FriendsInjured,
        TroopsLost,
    }
}

/// A set of senses, with a bit for each.
pub type SenseSet = u64;

impl Sense {
    pub const fn bit(self) -> SenseSet {
        1 << self as u32
    }
}

#[derive(Clone, Debug)]
pub enum Percept {
    Sense(Sense),
    Feels(Stimulus),
    Task(ForagingTask),
    Nearness(f32),
    /// Any condition that a plan can use scores 0 or 1.
    Holds(Condition),
    Not(Box<Percept>),
    /// The weakest of them.
    All(Vec<Percept>),
    /// The strongest.
    Any(Vec<Percept>),
}

const USAGES: [&str; 6] = [
    "Feels(stimulus)",
    "Task(task)",
    "Nearness(metres)",
    "Not(percept)",
    "All([percepts])",
    "Any([percepts])",
];

impl Percept {
    /// The sense that it asks for first, if it scores 0 without it.
    pub(super) fn first_need(&self) -> SenseSet {
        match self {
            Self::Sense(sense) => sense.bit(),
            Self::All(parts) => parts.first().map_or(0, Self::first_need),
            _ => 0,
        }
    }

    pub(super) fn read(node: &Node, scope: &Scope, diagnostics: &mut Diagnostics) -> Option<Self> {
        let Some((word, arguments)) = node.call() else {
            return diagnostics.expected(node, "a percept, such as Tired or EnemyWithin(20)");
        };
        let own = USAGES.map(name_in).into_iter().chain(Sense::NAMES.iter().copied());
        let added = scope.added_words.conditions.iter().map(|it| name_in(it));
        let names: Vec<_> = own.chain(condition_words()).chain(added).collect();
        let index = match choose(word, &names, "percept") {
            Ok(index) => index,
            Err(message) => return diagnostics.add(node.error(message)),
        };
        let mut each = |parts: &[Node]| -> Option<Vec<Self>> {
            parts
                .iter()
                .map(|part| Self::read(part, scope, diagnostics))
                .collect::<Vec<_>>()
                .into_iter()
                .collect()
        };
        match (names[index], arguments) {
            _ if index >= USAGES.len() + Sense::ALL.len() => {
                Condition::read(node, scope, diagnostics).map(Self::Holds)
            }
            (_, []) if index >= USAGES.len() => Some(Self::Sense(Sense::ALL[index - USAGES.len()])),
            ("Not", [_]) => each(arguments)?.pop().map(|inner| Self::Not(inner.into())),
            ("All", [Node { value: Value::List(parts), .. }]) => each(parts).map(Self::All),
            ("Any", [Node { value: Value::List(parts), .. }]) => each(parts).map(Self::Any),
            ("Feels", [stimulus]) => Stimulus::read_name(stimulus, diagnostics).map(Self::Feels),
            ("Task", [task]) => ForagingTask::read_name(task, diagnostics).map(Self::Task),
            ("Nearness", [metres]) => {
                f32::read(metres, &(0.1..=1_000.0), diagnostics).map(Self::Nearness)
            }
            (name, _) => {
                diagnostics.expected(node, &format!("`{}`", USAGES.get(index).unwrap_or(&name)))
            }
        }
    }

    pub(super) fn has_condition(&self, is_it: &impl Fn(&Condition) -> bool) -> bool {
        match self {
            Self::Holds(condition) => is_it(condition),
            Self::Not(inner) => inner.has_condition(is_it),
            Self::All(parts) | Self::Any(parts) => parts.iter().any(|it| it.has_condition(is_it)),
            _ => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_lists_every_percept() {
        let manual = include_str!("../../../../docs/reference/states.md");
        for usage in USAGES.iter().chain(Sense::NAMES) {
            assert!(manual.contains(&format!("`{usage}`")), "{usage} is missing");
        }
    }
}
