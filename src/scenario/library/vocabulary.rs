//! The words that plans are written in: axioms, conditions and places.

use crate::scenario::{
    State,
    format::{Flaws, Node, Setting, Value, choose, names},
};

/// An action that cannot be resolved into smaller ones by the library.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Axiom {
    // Effectors
    GoTo(Place, Pace),
    KeepPlace,
    CloseOn(f32),
    Strike,
    Guard(f32),
    Collect,
    Unload,
    Recover,
    Wait(f32),
    // Register operators
    SelectSite,
    SelectUnvisited,
    SelectEnemy,
    SelectNearThreat(f32),
    SelectAwayFromThreat(f32),
    // Communicators
    WaggleDance(f32),
    RaiseAlarm,
    // State changers
    Become(State),
    Resume,
}

names! {
    /// Somewhere that a unit can name from its blackboards.
    pub enum Place as "place" {
        /// Its own spot in its base's yard.
        Home,
        /// The resource site that it knows.
        Site,
        /// The point that a `Select…` axiom last chose.
        Spot,
        /// The point named in its order.
        Ordered,
        /// The nearest enemy that it remembers, else where its General says the enemy is, else
        /// the enemy's base.
        Objective,
    }
}

names! {
    pub enum Pace as "pace" {
        Walk,
        Run,
    }
}

/// A question that a unit can answer from its blackboards.
#[derive(Clone, Debug, PartialEq)]
pub enum Condition {
    Not(Box<Condition>),
    AtHome,
    Laden,
    KnowsSite,
    EnemyInSight,
    LineArrived,
    Regrouping,
}

/// How to spell one word, and how to build it from its arguments.
struct Word<T> {
    usage: &'static str,
    build: fn(&mut Arguments) -> Option<T>,
}

const fn word<T>(usage: &'static str, build: fn(&mut Arguments) -> Option<T>) -> Word<T> {
    Word { usage, build }
}

const AXIOMS: &[Word<Axiom>] = &[
    word("GoTo(place, pace)", |it| Some(Axiom::GoTo(it.name()?, it.name()?))),
    word("KeepPlace", |_| Some(Axiom::KeepPlace)),
    word("CloseOn(seconds)", |it| it.amount().map(Axiom::CloseOn)),
    word("Strike", |_| Some(Axiom::Strike)),
    word("Guard(seconds)", |it| it.amount().map(Axiom::Guard)),
    word("Collect", |_| Some(Axiom::Collect)),
    word("Unload", |_| Some(Axiom::Unload)),
    word("Recover", |_| Some(Axiom::Recover)),
    word("Wait(seconds)", |it| it.amount().map(Axiom::Wait)),
    word("SelectSite", |_| Some(Axiom::SelectSite)),
    word("SelectUnvisited", |_| Some(Axiom::SelectUnvisited)),
    word("SelectEnemy", |_| Some(Axiom::SelectEnemy)),
    word("SelectNearThreat(metres)", |it| it.amount().map(Axiom::SelectNearThreat)),
    word("SelectAwayFromThreat(metres)", |it| it.amount().map(Axiom::SelectAwayFromThreat)),
    word("WaggleDance(seconds)", |it| it.amount().map(Axiom::WaggleDance)),
    word("RaiseAlarm", |_| Some(Axiom::RaiseAlarm)),
    word("Become(state)", |it| it.active_state().map(Axiom::Become)),
    word("Resume", |_| Some(Axiom::Resume)),
];

const CONDITIONS: &[Word<Condition>] = &[
    word("Not(condition)", |it| Some(Condition::Not(Box::new(it.name()?)))),
    word("AtHome", |_| Some(Condition::AtHome)),
    word("Laden", |_| Some(Condition::Laden)),
    word("KnowsSite", |_| Some(Condition::KnowsSite)),
    word("EnemyInSight", |_| Some(Condition::EnemyInSight)),
    word("LineArrived", |_| Some(Condition::LineArrived)),
    word("Regrouping", |_| Some(Condition::Regrouping)),
];

impl<T> Word<T> {
    fn name(&self) -> &'static str {
        self.usage.split('(').next().unwrap_or(self.usage)
    }

    fn read(&self, node: &Node, flaws: &mut Flaws) -> Option<T> {
        let given = call(node).map_or(&[][..], |(_, arguments)| arguments);
        if given.len() != self.usage.matches(['(', ',']).count() {
            return flaws.expected(node, &format!("`{}`", self.usage));
        }
        let nodes = given.iter();
        (self.build)(&mut Arguments { nodes, flaws })
    }
}

struct Arguments<'a> {
    nodes: std::slice::Iter<'a, Node>,
    flaws: &'a mut Flaws,
}

impl Arguments<'_> {
    fn name<T: Setting<Allowed = ()>>(&mut self) -> Option<T> {
        T::read(self.nodes.next()?, &(), self.flaws)
    }

    fn amount(&mut self) -> Option<f32> {
        f32::read(self.nodes.next()?, &(0.0..=86_400.0), self.flaws)
    }

    fn active_state(&mut self) -> Option<State> {
        let node = self.nodes.next()?;
        let state = State::read(node, &(), self.flaws)?;
        if state.runs_a_plan() {
            return Some(state);
        }
        self.flaws.expected(node, "any state but SetUp, Surrendered or Dead")
    }
}

/// The name and arguments of `GoTo(Home, Run)`, or of a bare `Strike`.
pub(super) fn call(node: &Node) -> Option<(&str, &[Node])> {
    match &node.value {
        Value::Name(name, arguments) => Some((name, arguments)),
        Value::Text(name) => Some((name, &[])),
        _ => None,
    }
}

impl Axiom {
    pub(super) fn names<'a>() -> impl Iterator<Item = &'a str> {
        AXIOMS.iter().map(|word| word.name())
    }

    /// Reads the axiom at `index` of [`Self::names`].
    pub(super) fn read(index: usize, node: &Node, flaws: &mut Flaws) -> Option<Self> {
        AXIOMS[index].read(node, flaws)
    }
}

impl Setting for Condition {
    type Allowed = ();

    fn read(node: &Node, (): &(), flaws: &mut Flaws) -> Option<Self> {
        let Some((name, _)) = call(node) else {
            return flaws.expected(node, "a condition, such as AtHome");
        };
        let names: Vec<_> = CONDITIONS.iter().map(Word::name).collect();
        match choose(name, &names, "condition") {
            Ok(index) => CONDITIONS[index].read(node, flaws),
            Err(message) => flaws.add(node.flaw(message)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_lists_every_axiom_and_condition() {
        let manual = include_str!("../../../docs/actions.md");
        let axioms = AXIOMS.iter().map(|word| word.usage);
        for usage in axioms.chain(CONDITIONS.iter().map(|word| word.usage)) {
            assert!(manual.contains(&format!("| `{usage}` |")), "{usage} is missing");
        }
    }
}
