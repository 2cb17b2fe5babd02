//! `Achieve(goal)`: a plan that names its goal, and leaves the way to it open.
//!
//! Every action in the library that ends in the goal is laid out as a way. Which is taken, and what
//! must first be done to make it possible, is settled only as the plan runs.

use super::{Expander, label};
use crate::{
    format::{Node, is_same_name},
    library::{Action, step_id::StepId},
    settings::Definition,
};

/// How many preconditions deep it looks.
const DEEPEST: usize = 4;

impl<'a> Expander<'a> {
    /// The actions with no parameters that are complete when `goal` holds, the scenario's own first.
    fn ways_to(&self, goal: &Node) -> Vec<(&'a str, &'a Definition)> {
        let meaning = |it: &Node| self.library.shadowed.meaning_of(it);
        let ends_in_it = |it: &Node| is_same_name(&meaning(it), &meaning(goal));
        let actions = self.scope.settings.actions.iter().map(|(name, it)| (name.as_str(), it));
        let mut ways: Vec<_> = actions
            .filter(|(_, it)| it.takes.is_empty() && it.complete.as_ref().is_some_and(ends_in_it))
            .collect();
        ways.sort_by_key(|(_, it)| (it.written.is_built_in(), it.written.origin.bytes.start));
        ways
    }

    /// `wanted` holds the goals that this one serves, which it must not go round to again.
    pub(super) fn achieve(
        &mut self,
        goal: &Node,
        call: &Node,
        parent: Option<StepId>,
        wanted: &mut Vec<String>,
    ) -> Option<()> {
        // Each search of the library counts against the limit on plans.
        match self.budget.checked_sub(self.scope.settings.actions.len()) {
            Some(left) => self.budget = left,
            None => {
                self.give_up();
                return None;
            }
        }
        let (complete, ways) = (self.condition(goal)?, self.ways_to(goal));
        if ways.is_empty() {
            let message = format!(
                "no action without parameters has `complete: {}`, so nothing can achieve it",
                label(goal)
            );
            return self.diagnostics.add(goal.error(message));
        }
        wanted.push(goal.to_string());
        let whole = self.around(
            parent,
            Action::Compound { possible: None, complete: Some(complete) },
            |this, whole| {
                this.around(Some(whole), Action::Repeat(None), |this, again| {
                    let either = this.around(Some(again), Action::Either, |this, either| {
                        ways.into_iter().for_each(|way| this.way(way, call, either, wanted));
                    });
                    this.library.labels.insert(either, "Either".into());
                });
            },
        );
        wanted.pop();
        self.library.labels.insert(whole, format!("Achieve({})", label(goal)).into());
        Some(())
    }

    /// An action, and if it is not possible, the achieving of what it needs.
    fn way(
        &mut self,
        (name, way): (&'a str, &'a Definition),
        call: &Node,
        parent: StepId,
        wanted: &mut Vec<String>,
    ) {
        if self.has_given_up || self.diagnostics.is_full() {
            return;
        }
        let call =
            Node { value: crate::format::Value::Name(name.into(), Vec::new()), ..call.clone() };
        let can_be_met = |need: &&Node| {
            wanted.len() < DEEPEST
                && !wanted.contains(&need.to_string())
                && !self.ways_to(need).is_empty()
        };
        let need = way.possible.as_ref().filter(can_be_met);
        let Some((need, is_met)) = need.and_then(|it| Some((it, self.condition(it)?))) else {
            self.compound(name, way, &call, &[], Some(parent));
            return;
        };
        self.around(Some(parent), Action::Repair, |this, repair| {
            this.compound(name, way, &call, &[], Some(repair));
            this.around(Some(repair), Action::If(is_met), |this, remedy| {
                // It failed though it had what it needs, so there is nothing to mend.
                let fails = this.holding(Some(remedy), Action::Either, &[]);
                this.library.labels.insert(fails, name.into());
                this.achieve(need, &call, Some(remedy), wanted);
            });
        });
    }

    fn around(
        &mut self,
        parent: Option<StepId>,
        action: Action,
        parts: impl FnOnce(&mut Self, StepId),
    ) -> StepId {
        let id = self.holding(parent, action, &[]);
        parts(self, id);
        self.library.steps[id.0 as usize].end = self.next_id();
        id
    }
}
