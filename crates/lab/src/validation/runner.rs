//! Fights the battles that a check asks for, on several threads.

use std::{convert::Infallible, time::Duration};

use warhive_scenario::Scenario;
use warhive_sim::Battle;
use warhive_story::RunResult;

use crate::workers::share_out;

/// How far one set of battles has got.
#[derive(Clone, Copy)]
pub struct RunProgress<'a> {
    pub subject: &'a str,
    pub fought: u64,
    pub due: u64,
}

/// How many seeds to fight, counted from 1.
#[derive(Clone, Copy)]
pub struct SeedCounts {
    pub full: u64,
    pub quick: u64,
}

pub struct Runner<'a> {
    pub threads: usize,
    pub quick: bool,
    pub battles: &'a mut u64,
    pub tell: &'a mut dyn FnMut(RunProgress),
}

impl Runner<'_> {
    /// Each scenario on each seed, in that order whatever the number of threads.
    pub fn fight(
        &mut self,
        subject: &str,
        scenarios: &[Scenario],
        seeds: SeedCounts,
    ) -> Vec<RunResult> {
        self.measure(subject, scenarios, seeds, |mut battle| {
            battle.finish();
            RunResult::of(&battle, Duration::ZERO)
        })
    }

    /// The same, where `measure` is given each battle at its start.
    pub fn measure<T: Send>(
        &mut self,
        subject: &str,
        scenarios: &[Scenario],
        seeds: SeedCounts,
        measure: impl Fn(Battle) -> T + Sync,
    ) -> Vec<T> {
        let last = if self.quick { seeds.quick } else { seeds.full };
        let jobs = scenarios.iter().flat_map(|it| (1..=last).map(move |seed| (it, seed)));
        let (mut results, due) = (Vec::new(), scenarios.len() as u64 * last);
        (self.tell)(RunProgress { subject, fought: 0, due });
        let work = |(index, (scenario, seed))| (index, measure(Battle::new(scenario, seed)));
        let Ok(()) = share_out(jobs.enumerate(), self.threads.min(due as usize), work, |result| {
            results.push(result);
            (self.tell)(RunProgress { subject, fought: results.len() as u64, due });
            Ok::<_, Infallible>(())
        });
        *self.battles += due;
        results.sort_by_key(|&(index, _)| index);
        results.into_iter().map(|(_, result)| result).collect()
    }
}
