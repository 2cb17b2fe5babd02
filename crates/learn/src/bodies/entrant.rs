//! The same General in a league.

use warhive_tactics::{Decision, General, Order, Situation};

use super::{
    actions::{Command, choices},
    memory::Memory,
};
use crate::features::Features;

/// A General who asks a policy of arrays, as often as it was asked in training.
#[derive(Clone)]
pub struct PolicyGeneral<P> {
    policy: P,
    seconds: f32,
    next: f32,
    memory: Memory,
}

impl<P: Fn(&[f32], &[i8]) -> Result<Vec<i64>, String>> PolicyGeneral<P> {
    /// The policy takes an observation and a mask. If it fails, he resigns.
    pub fn new(policy: P, seconds: f32) -> Self {
        Self { policy, seconds, next: 0.0, memory: Memory::default() }
    }

    fn ask(&mut self, situation: &Situation) -> Result<Vec<i64>, String> {
        let (mut observation, mut mask, counts) = (Vec::new(), Vec::new(), choices());
        self.memory.write_observation(Some(situation), &mut Features::new(&mut observation));
        self.memory.write_mask(Some(situation), &mut mask);
        let action = (self.policy)(&observation, &mask)?;
        let fits = action.len() == counts.len()
            && action.iter().zip(counts).all(|(it, count)| (0..count as i64).contains(it));
        if fits { Ok(action) } else { Err(format!("{action:?} is not in the space of actions")) }
    }
}

impl<P: Fn(&[f32], &[i8]) -> Result<Vec<i64>, String>> General for PolicyGeneral<P> {
    fn command(&mut self, situation: &Situation) -> Decision {
        if situation.seconds < self.next {
            return Decision::default();
        }
        self.next = self.seconds * ((situation.seconds / self.seconds).floor() + 1.0);
        let commands = match self.ask(situation) {
            Ok(action) => self.memory.commands(situation, &action),
            Err(why) => return Decision::new([Order::Resign(why)], ""),
        };
        let order = |command| match command {
            Command::Retreat => Some(Order::Retreat),
            Command::Manoeuvre(index) => {
                situation.notes.settings.manoeuvres.keys().nth(index).cloned().map(Order::Manoeuvre)
            }
            Command::Task(group, task) => Some(Order::Body(group, task.into())),
            Command::Place(group, post) => Some(Order::Body(group, post.into())),
        };
        Decision::new(commands.into_iter().filter_map(order), "")
    }
}
