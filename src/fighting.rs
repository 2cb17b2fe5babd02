//! Fights a battle to its end, with the history that a plate or a lesson is made from.

use warhive_lab::machine;
use warhive_scenario::Scenario;
use warhive_sim::Battle;
use warhive_story::{History, clock_time, replay_mismatch_warning};

use crate::{output::warn, progress::ProgressDisplay};

pub fn fought(scenario: &Scenario, seed: u64) -> (Battle, History) {
    let mut battle = Battle::new(scenario, seed);
    battle.use_threads(machine::threads(None));
    let (mut history, mut progress) = (History::new(&battle), ProgressDisplay::start());
    while battle.outcome().is_none() {
        history.step(&mut battle);
        replay_mismatch_warning(&battle)
            .into_iter()
            .for_each(|words| progress.suspend(|| warn(words)));
        progress.show(None, || format!("{} fought", clock_time(battle.seconds())));
    }
    (battle, history)
}
