//! Each side's chance in a scenario, from battles fought on a thread of their own, or in a browser,
//! a slice at a time.

#[cfg(not(target_family = "wasm"))]
use std::sync::{Arc, Mutex, PoisonError};

use warhive_scenario::{Scenario, Side};
use warhive_sim::Battle;

use crate::statistics::wilson;

/// Battles go on until each side's 95% interval is within this share either way.
pub const PRECISION: f64 = 0.05;

#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
pub struct Wins {
    pub battles: u32,
    pub by_side: [u32; 2],
}

impl Wins {
    /// Of the seeds from 1 to `seeds`. `progress` is told of each.
    #[cfg(not(target_family = "wasm"))]
    pub fn of_seeds(
        scenario: &Scenario,
        seeds: u32,
        threads: usize,
        mut progress: impl FnMut(),
    ) -> Self {
        let fight = |seed| {
            let mut battle = Battle::new(scenario, seed);
            while battle.outcome().is_none() {
                battle.step();
            }
            battle.outcome().and_then(|it| it.winner)
        };
        let mut wins = Self::default();
        let Ok(()) =
            crate::workers::run_in_parallel(1..=u64::from(seeds), threads, fight, |winner| {
                wins.count(winner);
                progress();
                Ok::<_, std::convert::Infallible>(())
            });
        wins
    }

    fn count(&mut self, winner: Option<Side>) {
        self.battles += 1;
        winner.into_iter().for_each(|side| self.by_side[side as usize] += 1);
    }

    /// A side's share of the wins, and the two ends of its 95% Wilson interval.
    pub fn chance(&self, side: Side) -> [f64; 3] {
        if self.battles == 0 {
            return [0.5, 0.0, 1.0];
        }
        let battles = f64::from(self.battles);
        let share = f64::from(self.by_side[side as usize]) / battles;
        let [low, high] = wilson(share, battles);
        [share, low, high]
    }

    pub fn is_precise(&self) -> bool {
        Side::BOTH
            .into_iter()
            .map(|side| self.chance(side))
            .all(|[_, low, high]| high - low <= 2.0 * PRECISION)
    }
}

/// One battle after another.
struct BattleSeries {
    battle: Battle,
    wins: Wins,
}

impl BattleSeries {
    fn of(scenario: &Scenario) -> Self {
        Self { battle: Battle::new(scenario, 1), wins: Wins::default() }
    }

    fn step(&mut self) {
        self.battle.step();
        if let Some(outcome) = self.battle.outcome() {
            self.wins.count(outcome.winner);
            self.battle = Battle::new(self.battle.scenario(), self.battle.seed() + 1);
        }
    }
}

/// Dropping it stops its battles, within a tick.
#[cfg(not(target_family = "wasm"))]
pub struct Odds(Arc<Mutex<Wins>>);

#[cfg(not(target_family = "wasm"))]
impl Odds {
    pub fn start(scenario: &Scenario) -> Self {
        let wins = Arc::new(Mutex::new(Wins::default()));
        let (scenario, shared) = (scenario.clone(), Arc::downgrade(&wins));
        std::thread::spawn(move || {
            let mut series = BattleSeries::of(&scenario);
            while !series.wins.is_precise() {
                series.step();
                let Some(shared) = shared.upgrade() else { return };
                *shared.lock().unwrap_or_else(PoisonError::into_inner) = series.wins;
            }
        });
        Self(wins)
    }

    pub fn wins(&self) -> Wins {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(target_family = "wasm")]
pub struct Odds(BattleSeries);

#[cfg(target_family = "wasm")]
impl Odds {
    /// The milliseconds of each frame that go on it.
    const SLICE: u128 = 12;

    pub fn start(scenario: &Scenario) -> Self {
        Self(BattleSeries::of(scenario))
    }

    pub fn wins(&self) -> Wins {
        self.0.wins
    }

    /// Returns whether there is more to do.
    pub fn work(&mut self) -> bool {
        let started = bevy_platform::time::Instant::now();
        while !self.wins().is_precise() && started.elapsed().as_millis() < Self::SLICE {
            self.0.step();
        }
        !self.wins().is_precise()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_battles_stop_at_the_stated_precision() {
        let text = "(opening: Pitched, defenders: (units: [(role: Militia, count: 2)]))";
        let odds = Odds::start(&Scenario::parse("test", text, &[]).unwrap());
        while Arc::weak_count(&odds.0) > 0 {
            std::thread::yield_now();
        }
        // With no wins in n battles, the interval ends at 3.84 / (n + 3.84).
        assert_eq!(odds.wins(), Wins { battles: 35, by_side: [0, 35] });
    }
}
