//! The figures that are measured in one battle, as they are written to a file.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use warhive_scenario::{Rank, Side};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Measures {
    /// By the name of the state.
    pub states: BTreeMap<String, StateReward>,
    pub defenders: SideMeasures,
    pub aggressors: SideMeasures,
    /// Each unit's intelligence, by id.
    pub agents: Vec<Option<f64>>,
}

impl Measures {
    pub fn side(&self, side: Side) -> &SideMeasures {
        match side {
            Side::Defenders => &self.defenders,
            Side::Aggressors => &self.aggressors,
        }
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct StateReward {
    pub visits: u64,
    pub reward: f64,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SideMeasures {
    pub intelligence: Option<f64>,
    /// Each role's intelligence.
    pub roles: BTreeMap<String, f64>,
    pub general: RankMeasures,
    pub captains: RankMeasures,
    /// Retreats ordered for each of C1 to C5.
    pub retreat_causes: [u32; 5],
    /// What first sent the whole side home: a condition, `withdrawal`, `recall` or `collapse`.
    pub broke_by: Option<String>,
}

impl SideMeasures {
    /// In the order of [`RankMeasures::KEYS`].
    pub fn ranks(&self) -> [RankMeasures; 2] {
        [self.general, self.captains]
    }

    pub(super) fn rank_mut(&mut self, rank: Rank) -> &mut RankMeasures {
        if rank == Rank::General { &mut self.general } else { &mut self.captains }
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct RankMeasures {
    pub assessment: Assessment,
    pub conformance: Conformance,
}

impl RankMeasures {
    pub const KEYS: [&str; 2] = ["general", "captains"];
}

/// Six decimals, so that a figure reads back from a file exactly as it was written.
pub fn rounded(value: f64) -> f64 {
    (value * 1e6).round() / 1e6
}

/// Counts of retreats. `orders = answered + late + unprompted`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Assessment {
    pub orders: u32,
    /// Timers that an order stopped.
    pub answered: u32,
    /// Timers that ran out,
    pub missed: u32,
    /// and those of them whose cause had passed by then, or whose officer had died or left.
    pub passed: u32,
    /// Orders given after the timer ran out, while its cause still held.
    pub late: u32,
    /// Orders given with no timer started.
    pub unprompted: u32,
    /// Orders for which the officer's own blackboard shows no cause.
    pub against_beliefs: u32,
    /// Orders for which the true state at that moment shows none.
    pub against_truth: u32,
    /// Summed over the answered.
    pub delay_ticks: u64,
    pub delay_seconds: f64,
}

impl Assessment {
    pub fn accuracy(&self) -> Option<f64> {
        let decisions = self.answered + self.missed + self.unprompted;
        (decisions > 0).then(|| f64::from(self.answered) / f64::from(decisions))
    }

    /// The mean, in ticks and in seconds.
    pub fn delay(&self) -> Option<[f64; 2]> {
        let sums = [self.delay_ticks as f64, self.delay_seconds];
        (self.answered > 0).then(|| sums.map(|sum| sum / f64::from(self.answered)))
    }

    pub fn absorb(&mut self, other: &Self) {
        self.orders += other.orders;
        self.answered += other.answered;
        self.missed += other.missed;
        self.passed += other.passed;
        self.late += other.late;
        self.unprompted += other.unprompted;
        self.against_beliefs += other.against_beliefs;
        self.against_truth += other.against_truth;
        self.delay_ticks += other.delay_ticks;
        self.delay_seconds = rounded(self.delay_seconds + other.delay_seconds);
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Conformance {
    pub entries: u64,
    pub agreeing: u64,
}

impl Conformance {
    pub fn share(&self) -> Option<f64> {
        (self.entries > 0).then(|| self.agreeing as f64 / self.entries as f64)
    }
}
