//! How long it takes to go to a moment of the raid: `cargo bench --no-default-features --bench seek`.

use std::time::{Duration, Instant};

use warhive::{Battle, ScenarioError, ScenarioSource};
use warhive_story::History;

fn seek(battle: &mut Battle, history: &mut History, tick: u32) -> Duration {
    let started = Instant::now();
    history.jump_towards(battle, tick);
    while battle.tick() < tick && battle.outcome().is_none() {
        history.step(battle);
    }
    started.elapsed()
}

fn main() -> Result<(), ScenarioError> {
    let scenario = ScenarioSource::built_in("raid").load()?;
    let (mut unplayed, mut played) = (Duration::ZERO, Duration::ZERO);
    for seed in 1..=10 {
        let mut battle = Battle::new(&scenario, seed);
        let mut history = History::new(&battle);
        unplayed = unplayed.max(seek(&mut battle, &mut history, u32::MAX));
        for tick in (0..battle.tick()).rev().step_by(37) {
            played = played.max(seek(&mut battle, &mut history, tick));
        }
    }
    println!("The longest seek to a moment already played: {played:.1?}");
    println!("The longest from the opening to an end not yet played: {unplayed:.0?}");
    Ok(())
}
