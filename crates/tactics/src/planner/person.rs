//! A General whose decisions are a person's, or a learned policy's. His staff weigh the manoeuvres
//! for him, and choose none.

use serde::Serialize;
use warhive_scenario::{Post, TaskOrder};

use super::thinking::Planner;
use crate::general::{Decision, General, Order, Situation};

/// What a person who plays an officer has decided.
#[derive(Clone, Copy, Debug, Serialize)]
pub enum Directive {
    Place(Option<u8>, Post),
    Task(u8, TaskOrder),
    Manoeuvre(usize),
}

pub struct Person<'a> {
    pub staff: &'a mut Planner,
    /// Those that have yet to be acted on.
    pub directives: &'a [Directive],
}

impl General for Person<'_> {
    fn command(&mut self, situation: &Situation) -> Decision {
        let manoeuvres = &situation.notes.settings.manoeuvres;
        let asked = self.directives.iter().rev().find_map(|it| match *it {
            Directive::Manoeuvre(index) => Some(index),
            Directive::Place(..) | Directive::Task(..) => None,
        });
        let mut decision = match asked {
            // One that does not apply is left for the staff to refuse, as any General's would be.
            Some(index) => self.staff.carry_out(situation, index).unwrap_or_else(|| {
                Decision::new(manoeuvres.keys().nth(index).cloned().map(Order::Manoeuvre), "")
            }),
            None => self.staff.advise(situation),
        };
        decision.orders.extend(self.directives.iter().filter_map(|it| match *it {
            Directive::Place(group, post) => Some(Order::Body(group?, post.into())),
            Directive::Task(group, task) => Some(Order::Body(group, task.into())),
            Directive::Manoeuvre(_) => None,
        }));
        decision
    }
}
