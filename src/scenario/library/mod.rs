//! The action library: compound actions, expanded at load into one flat list of steps.
//!
//! The steps lie in depth-first, left-to-right order, so a running plan is only an index into
//! the list, and a unit needs no stack.

mod vocabulary;

use std::collections::BTreeMap;

use serde::Serialize;

pub use vocabulary::{Axiom, Condition, Pace, Place};

use super::format::{Flaws, Node, Setting, Value, choose, settings};

/// An index into the library's steps. A named action is its first step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct StepId(u32);

impl StepId {
    pub fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

#[derive(Clone, Debug)]
pub struct Step {
    /// The compound that this step is part of.
    pub parent: Option<StepId>,
    /// The first step after this one and all its parts.
    pub end: StepId,
    pub action: Action,
}

#[derive(Clone, Debug)]
pub enum Action {
    Axiom(Axiom),
    Compound { possible: Option<Condition>, complete: Option<Condition> },
}

#[derive(Clone, Debug, Default)]
pub struct Library {
    steps: Vec<Step>,
    names: Vec<String>,
    roots: Vec<StepId>,
}

impl Library {
    pub fn step(&self, id: StepId) -> &Step {
        &self.steps[id.0 as usize]
    }

    /// The action with this name, or a message that lists the names.
    pub fn find(&self, name: &str) -> Result<StepId, String> {
        let names: Vec<_> = self.names.iter().map(String::as_str).collect();
        choose(name, &names, "action").map(|index| self.roots[index])
    }
}

settings! {
    struct LongForm {
        possible: Option<Condition>,
        complete: Option<Condition>,
        steps: Vec<Node>,
    }
}

/// A compound as written: `(possible: …, complete: …, steps: […])`, or only the list of steps.
struct Definition(LongForm);

impl Setting for Definition {
    type Allowed = ();

    fn read(node: &Node, (): &(), flaws: &mut Flaws) -> Option<Self> {
        match &node.value {
            Value::List(steps) => {
                Some(Self(LongForm { possible: None, complete: None, steps: steps.clone() }))
            }
            _ => LongForm::read(node, &(), flaws).map(Self),
        }
    }
}

impl Setting for Library {
    type Allowed = ();

    fn read(node: &Node, (): &(), flaws: &mut Flaws) -> Option<Self> {
        let definitions = BTreeMap::<String, Definition>::read(node, &(), flaws)?;
        for name in Axiom::names().filter(|&name| definitions.contains_key(name)) {
            let message = format!("`{name}` is an axiom; give this action another name");
            flaws.0.push(node.nearest(&[name]).flaw(message));
        }
        let mut expander = Expander {
            names: definitions.keys().map(String::as_str).chain(Axiom::names()).collect(),
            definitions: definitions.values().map(|definition| &definition.0).collect(),
            steps: Vec::new(),
            within: Vec::new(),
            flaws,
        };
        let roots = definitions.keys().enumerate();
        let roots =
            roots.map(|(index, name)| expander.compound(index, None, node.nearest(&[name])));
        let roots = roots.collect::<Option<_>>()?;
        Some(Self { steps: expander.steps, names: definitions.keys().cloned().collect(), roots })
    }
}

struct Expander<'a> {
    /// The compounds' names, then the axioms'.
    names: Vec<&'a str>,
    definitions: Vec<&'a LongForm>,
    steps: Vec<Step>,
    /// The compounds now being expanded, outermost first.
    within: Vec<usize>,
    flaws: &'a mut Flaws,
}

impl Expander<'_> {
    const MOST_STEPS: usize = 100_000;
    const DEEPEST_NESTING: usize = 32;

    fn compound(&mut self, index: usize, parent: Option<StepId>, used: &Node) -> Option<StepId> {
        if let Some(start) = self.within.iter().position(|&outer| outer == index) {
            let cycle = self.within[start..].iter().chain([&index]);
            let cycle: Vec<_> = cycle.map(|&outer| self.names[outer]).collect();
            let message = format!("these actions contain each other: {}", cycle.join(" > "));
            return self.flaws.add(used.flaw(message));
        }
        if self.within.len() == Self::DEEPEST_NESTING || self.steps.len() > Self::MOST_STEPS {
            return self.flaws.add(used.flaw(format!(
                "actions may nest {} deep and expand to {} steps in all",
                Self::DEEPEST_NESTING,
                Self::MOST_STEPS
            )));
        }
        let definition = self.definitions[index];
        let id = self.push(
            parent,
            Action::Compound {
                possible: definition.possible.clone(),
                complete: definition.complete.clone(),
            },
        );
        self.within.push(index);
        for step in &definition.steps {
            self.step(step, id)?;
        }
        self.within.pop();
        self.steps[id.0 as usize].end = StepId(self.steps.len() as u32);
        Some(id)
    }

    fn step(&mut self, node: &Node, parent: StepId) -> Option<StepId> {
        let Some((name, arguments)) = vocabulary::call(node) else {
            return self.flaws.expected(node, "an action, such as Wait(2)");
        };
        let index = match choose(name, &self.names, "action") {
            Ok(index) => index,
            Err(message) => return self.flaws.add(node.flaw(message)),
        };
        match index.checked_sub(self.definitions.len()) {
            Some(axiom) => {
                let axiom = Axiom::read(axiom, node, self.flaws)?;
                Some(self.push(Some(parent), Action::Axiom(axiom)))
            }
            None if arguments.is_empty() => self.compound(index, Some(parent), node),
            None => self.flaws.expected(node, &format!("`{name}` with no arguments")),
        }
    }

    fn push(&mut self, parent: Option<StepId>, action: Action) -> StepId {
        let id = StepId(self.steps.len() as u32);
        self.steps.push(Step { parent, end: id.next(), action });
        id
    }
}
