//! Axioms and conditions that another program adds to the words of plans.

use arrayvec::ArrayVec;

use super::{
    expand::action_words,
    scope::{Place, Scope},
    vocabulary::{Arguments, condition_words},
};
use crate::{
    format::{Diagnostics, Node, is_same_name, name_in},
    scenario::Scenario,
};

pub const MOST_ARGUMENTS: usize = 8;

/// How each is written, such as `Drink(litres)`, in the order in which they were added.
#[derive(Clone, Debug, Default)]
pub struct AddedWords {
    pub axioms: Vec<String>,
    pub conditions: Vec<String>,
}

/// One use of an added word.
#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    /// Its place among the added axioms, or among the added conditions.
    pub word: usize,
    pub arguments: ArrayVec<Argument, MOST_ARGUMENTS>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Argument {
    Number(f32),
    Place(Place),
}

fn parameters(usage: &str) -> impl Iterator<Item = &str> {
    usage.split(['(', ',', ')']).skip(1).map(str::trim).filter(|it| !it.is_empty())
}

impl AddedWords {
    pub fn is_empty(&self) -> bool {
        self.axioms.is_empty() && self.conditions.is_empty()
    }

    /// Refuses a word that a plan could not spell, or whose name is taken.
    pub fn check(&self) -> Result<(), String> {
        let defaults = Scenario::parse("defaults", "()", &[]).map_err(|it| it.to_string())?;
        let built_in = |noun, name| (name, format!("a built-in {noun}"));
        let mut taken: Vec<(&str, String)> = (action_words().map(|it| built_in("axiom", it)))
            .chain(condition_words().map(|it| built_in("condition", it)))
            .chain(defaults.settings.actions.keys().map(|it| built_in("action", it)))
            .collect();
        for (noun, usages) in [("axiom", &self.axioms), ("condition", &self.conditions)] {
            for usage in usages {
                let name = name_in(usage);
                if !is_well_formed(usage) {
                    return Err(format!(
                        "the {noun} `{usage}` must be a name, or a name with 1 to {MOST_ARGUMENTS} \
                         parameters in brackets, such as `Drink(litres)`"
                    ));
                }
                if let Some((other, holder)) = taken.iter().find(|it| is_same_name(it.0, name)) {
                    return Err(format!(
                        "the {noun} `{name}` needs another name: `{other}` is already {holder}"
                    ));
                }
                taken.push((name, format!("an added {noun}")));
            }
        }
        Ok(())
    }
}

fn is_well_formed(usage: &str) -> bool {
    let is_name = |name: &str| {
        name.starts_with(unicode_ident::is_xid_start)
            && name.chars().all(unicode_ident::is_xid_continue)
    };
    // RON reads these as values.
    let is_reserved = |name| ["true", "false", "inf", "NaN", "Some", "None"].contains(&name);
    match usage.strip_suffix(')').and_then(|it| it.split_once('(')) {
        None => is_name(usage) && !is_reserved(usage),
        Some((name, inside)) => {
            is_well_formed(name)
                && inside.split(',').count() <= MOST_ARGUMENTS
                && inside.split(',').all(|parameter| is_name(parameter.trim()))
        }
    }
}

impl Call {
    /// A parameter called `place` takes a place, and any other a number.
    pub(super) fn read(
        usages: &[String],
        word: usize,
        node: &Node,
        scope: &Scope,
        diagnostics: &mut Diagnostics,
    ) -> Option<Self> {
        let mut given = Arguments::of(&usages[word], node, scope, diagnostics)?;
        let arguments = parameters(&usages[word]).map(|parameter| match parameter {
            "place" => given.place().map(Argument::Place),
            _ => given.number().map(Argument::Number),
        });
        Some(Self { word, arguments: arguments.collect::<Option<_>>()? })
    }
}
