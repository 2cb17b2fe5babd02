//! Each side's chance in a scenario, from battles fought on a thread of their own.

use std::sync::{Arc, Mutex, PoisonError};

use super::statistics::wilson;
use crate::{
    scenario::{Scenario, Side},
    sim::Battle,
};

/// Battles go on until each side's 95% interval is within this share either way.
pub const PRECISION: f64 = 0.05;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Wins {
    pub battles: u32,
    by_side: [u32; 2],
}

impl Wins {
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

/// Dropping it stops its battles, within a tick.
pub struct Odds(Arc<Mutex<Wins>>);

impl Odds {
    pub fn start(scenario: &Scenario) -> Self {
        let wins = Arc::new(Mutex::new(Wins::default()));
        let (scenario, shared) = (scenario.clone(), Arc::downgrade(&wins));
        std::thread::spawn(move || {
            for seed in 1.. {
                let mut battle = Battle::new(&scenario, seed);
                while battle.outcome().is_none() && shared.strong_count() > 0 {
                    battle.step();
                }
                let (Some(shared), Some(outcome)) = (shared.upgrade(), battle.outcome()) else {
                    return;
                };
                let mut wins = shared.lock().unwrap_or_else(PoisonError::into_inner);
                wins.battles += 1;
                outcome.winner.into_iter().for_each(|side| wins.by_side[side as usize] += 1);
                if wins.is_precise() {
                    return;
                }
            }
        });
        Self(wins)
    }

    pub fn wins(&self) -> Wins {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner)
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
