//! The all-seeing assessor. It starts a timer when an officer truly has cause to retreat, and
//! stops it at his order.

use std::collections::BTreeMap;

use warhive_scenario::{PerSide, Rank, Side, UnitId};
use warhive_sim::RetreatCheck;

use super::figures::{Assessment, SideMeasures, rounded};

/// The paper's assessor gives up after this many seconds.
const PATIENCE: u32 = 10;

struct Timer {
    side: Side,
    rank: Rank,
    started: u32,
    /// The last tick at which its cause held.
    held: u32,
    has_run_out: bool,
}

pub struct Assessor {
    tick_rate: u32,
    timers: BTreeMap<UnitId, Timer>,
}

impl Assessor {
    pub fn new(tick_rate: u32) -> Self {
        Self { tick_rate, timers: BTreeMap::new() }
    }

    /// An order in this tick, which the officer gave on the state that the last one left.
    pub fn note_order(&mut self, tick: u32, id: UnitId, is_believed: bool, tally: &mut Assessment) {
        let timer = self.timers.remove(&id);
        tally.orders += 1;
        tally.against_beliefs += u32::from(!is_believed);
        tally.against_truth += u32::from(timer.as_ref().is_none_or(|timer| timer.held + 1 < tick));
        match timer {
            Some(timer) if timer.has_run_out => tally.late += 1,
            Some(timer) => {
                tally.answered += 1;
                tally.delay_ticks += u64::from(tick - timer.started);
                tally.delay_seconds = rounded(tally.delay_ticks as f64 / f64::from(self.tick_rate));
            }
            None => tally.unprompted += 1,
        }
    }

    pub fn watch(
        &mut self,
        tick: u32,
        retreat_checks: impl Iterator<Item = RetreatCheck>,
        sides: &mut PerSide<SideMeasures>,
    ) {
        for RetreatCheck { id, side, rank, .. } in
            retreat_checks.filter(|it| it.may_retreat && it.has_true_cause)
        {
            let fresh = Timer { side, rank, started: tick, held: tick, has_run_out: false };
            self.timers.entry(id).or_insert(fresh).held = tick;
        }
        self.timers.retain(|_, timer| {
            if tick - timer.started == PATIENCE * self.tick_rate {
                let tally = &mut sides[timer.side].rank_mut(timer.rank).assessment;
                tally.missed += 1;
                tally.passed += u32::from(timer.held < tick);
                timer.has_run_out = true;
            }
            !timer.has_run_out || timer.held == tick
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A General over 30 s at 20 Hz, who truly has cause in these ticks, and orders in this one.
    fn assess(cause: std::ops::Range<u32>, order: Option<u32>) -> Assessment {
        let (mut assessor, mut sides) = (Assessor::new(20), PerSide::<SideMeasures>::default());
        let (id, side, rank) = (UnitId(0), Side::Defenders, Rank::General);
        for tick in 1..=600 {
            if order == Some(tick) {
                assessor.note_order(tick, id, true, &mut sides[side].general.assessment);
            }
            let may_retreat = order.is_none_or(|order| tick < order);
            let check =
                RetreatCheck { id, side, rank, may_retreat, has_true_cause: cause.contains(&tick) };
            assessor.watch(tick, [check].into_iter(), &mut sides);
        }
        sides[side].general.assessment
    }

    #[test]
    fn each_way_of_meeting_a_cause_is_counted_as_itself() {
        let none = Assessment::default();
        let answered =
            Assessment { orders: 1, answered: 1, delay_ticks: 30, delay_seconds: 1.5, ..none };
        assert_eq!(assess(100..600, Some(130)), answered);
        assert_eq!(assess(100..110, Some(130)), Assessment { against_truth: 1, ..answered });
        assert_eq!(assess(100..600, None), Assessment { missed: 1, ..none });
        assert_eq!(assess(100..110, None), Assessment { missed: 1, passed: 1, ..none });
        assert_eq!(
            assess(100..600, Some(301)),
            Assessment { orders: 1, missed: 1, late: 1, ..none }
        );
        assert_eq!(
            assess(0..0, Some(130)),
            Assessment { orders: 1, unprompted: 1, against_truth: 1, ..none }
        );
    }
}
