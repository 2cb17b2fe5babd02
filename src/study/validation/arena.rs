//! Fights the battles that a check asks for, on several threads.

use std::{
    sync::{
        atomic::{AtomicUsize, Ordering},
        mpsc,
    },
    time::Duration,
};

use crate::{scenario::Scenario, sim::Battle, study::RunResult};

/// How far one set of battles has got.
#[derive(Clone, Copy)]
pub struct Heat<'a> {
    pub subject: &'a str,
    pub fought: u64,
    pub due: u64,
}

/// How many seeds to fight, counted from 1.
#[derive(Clone, Copy)]
pub struct Seeds {
    pub full: u64,
    pub quick: u64,
}

pub struct Arena<'a> {
    pub threads: usize,
    pub quick: bool,
    pub battles: &'a mut u64,
    pub tell: &'a mut dyn FnMut(Heat),
}

impl Arena<'_> {
    /// Each scenario on each seed, in that order whatever the number of threads.
    pub fn fight(&mut self, subject: &str, scenarios: &[Scenario], seeds: Seeds) -> Vec<RunResult> {
        let last = if self.quick { seeds.quick } else { seeds.full };
        let jobs: Vec<_> =
            scenarios.iter().flat_map(|it| (1..=last).map(move |seed| (it, seed))).collect();
        let (next, due) = (AtomicUsize::new(0), jobs.len() as u64);
        let take = || {
            let index = next.fetch_add(1, Ordering::Relaxed);
            Some((index, *jobs.get(index)?))
        };
        let mut results = Vec::new();
        (self.tell)(Heat { subject, fought: 0, due });
        std::thread::scope(|scope| {
            let (sender, receiver) = mpsc::channel();
            for sender in vec![sender; self.threads.min(jobs.len())] {
                scope.spawn(move || {
                    std::iter::from_fn(take).try_for_each(|(index, (scenario, seed))| {
                        sender.send((index, fight(scenario, seed))).ok()
                    })
                });
            }
            for result in receiver {
                results.push(result);
                (self.tell)(Heat { subject, fought: results.len() as u64, due });
            }
        });
        *self.battles += due;
        results.sort_by_key(|&(index, _)| index);
        results.into_iter().map(|(_, result)| result).collect()
    }
}

fn fight(scenario: &Scenario, seed: u64) -> RunResult {
    let mut battle = Battle::new(scenario, seed);
    battle.finish();
    RunResult::of(&battle, Duration::ZERO)
}
