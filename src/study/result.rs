//! The result of one run, as `run --json` prints it.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{
    scenario::Side,
    sim::{Battle, Ending, Tally},
};

/// The version of this record's keys.
pub const FORMAT: u32 = 1;

pub const RELEASE: &str = env!("CARGO_PKG_VERSION");

/// What produced a battle, and how it stands.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RunResult {
    /// The version of this record's keys.
    pub format: u32,
    /// The release that fought it. Another may fight the same seed differently.
    pub release: String,
    /// The scenario's name.
    pub scenario: String,
    /// A hash of the scenario's settings, in hexadecimal.
    pub scenario_hash: String,
    /// The seed.
    pub seed: u64,
    /// The what-if that was chosen, if one was.
    #[serde(default)]
    pub what_if: Option<String>,
    /// The side that won, if one did.
    pub winner: Option<Side>,
    /// What ended it.
    pub ending: Ending,
    /// Its length in ticks.
    pub ticks: u32,
    /// Its length in simulated seconds.
    pub seconds: f64,
    /// A hash of the final state, in hexadecimal.
    pub state_hash: String,
    /// Living units, summed over ticks.
    pub agent_steps: u64,
    /// Real time spent stepping.
    pub wall_seconds: f64,
    /// The defenders' head count.
    pub defenders: Tally,
    /// The aggressors' head count.
    pub aggressors: Tally,
}

impl RunResult {
    /// One side's head count.
    pub fn tally(&self, side: Side) -> Tally {
        match side {
            Side::Defenders => self.defenders,
            Side::Aggressors => self.aggressors,
        }
    }

    /// The result of a battle that took `stepping` of real time. One that is not over is `Stopped`.
    pub fn of(battle: &Battle, stepping: Duration) -> Self {
        let outcome = battle.outcome();
        Self {
            format: FORMAT,
            release: RELEASE.into(),
            scenario: battle.scenario().name().into(),
            scenario_hash: battle.scenario().hash_text(),
            seed: battle.seed(),
            what_if: battle.scenario().what_if().map(|(name, _)| name.into()),
            winner: outcome.and_then(|outcome| outcome.winner),
            ending: outcome.map_or(Ending::Stopped, |outcome| outcome.ending),
            ticks: battle.tick(),
            seconds: battle.seconds(),
            state_hash: format!("{:016x}", battle.state_hash()),
            agent_steps: battle.agent_steps(),
            wall_seconds: stepping.as_secs_f64(),
            defenders: battle.side(Side::Defenders).tally,
            aggressors: battle.side(Side::Aggressors).tally,
        }
    }
}
