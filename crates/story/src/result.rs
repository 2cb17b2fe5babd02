//! The result of one run, as `run --json` prints it.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use warhive_scenario::{Side, State};
use warhive_sim::{Battle, Ending, Tally, Unit};

/// The version of this record's keys.
pub const FORMAT: u32 = 1;

pub const RELEASE: &str = env!("CARGO_PKG_VERSION");

/// A fingerprint of this build's rules. Two builds of one release differ in it if someone has changed them.
pub const RULES: &str = env!("WARHIVE_RULES");

/// What produced a battle, and how it stands.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RunResult {
    /// The version of this record's keys.
    pub format: u32,
    /// The release that fought it. Another may fight the same seed differently.
    pub release: String,
    /// A fingerprint of the rules that it was fought by, in hexadecimal. An early record has none.
    #[serde(default)]
    pub rules: Option<String>,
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
    /// Whether the loser only gave up the fight, and drew off. An early record has this with the
    /// ending `Surrender`.
    #[serde(default)]
    pub repulse: bool,
    /// Its length in ticks.
    pub ticks: u32,
    /// Its length in simulated seconds.
    pub seconds: f64,
    /// When the two sides first came to blows, if they did.
    #[serde(default)]
    pub contact_seconds: Option<f64>,
    /// When the loser broke or turned to leave, if there is one.
    #[serde(default)]
    pub decided_seconds: Option<f64>,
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
    /// Each named group's head count, the defenders' first.
    #[serde(default)]
    pub groups: Vec<GroupTally>,
}

/// A named group's head count: `deployed = dead + captured + standing`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GroupTally {
    /// Its side.
    pub side: Side,
    /// Its name.
    pub name: String,
    /// Men at the start.
    pub deployed: u32,
    /// Men killed.
    pub dead: u32,
    /// Men taken prisoner in a pursuit.
    pub captured: u32,
    /// Men alive.
    pub standing: u32,
    /// Those of the `standing` that have run off the map.
    pub fled: u32,
}

impl GroupTally {
    fn all(battle: &Battle) -> Vec<Self> {
        let empty = |side, name: &str| Self {
            side,
            name: name.into(),
            deployed: 0,
            dead: 0,
            captured: 0,
            standing: 0,
            fled: 0,
        };
        let mut groups: Vec<_> = (Side::BOTH.into_iter())
            .flat_map(|side| battle.scenario().groups(side).map(move |name| empty(side, name)))
            .collect();
        let is_deployed = |unit: &Unit| {
            unit.number as usize <= battle.scenario().orders_of_battle[unit.side].units.len()
        };
        for unit in battle.units().filter(|unit| unit.group.is_some() && is_deployed(unit)) {
            let is_his =
                |group: &&mut Self| group.side == unit.side && unit.group == Some(&group.name);
            let Some(group) = groups.iter_mut().find(is_his) else { continue };
            let [dead, captured, fled] = unit.men_lost;
            group.deployed += unit.men + dead + captured + fled;
            (group.dead, group.captured, group.standing) =
                (group.dead + dead, group.captured + captured, group.standing + fled);
            group.fled += fled + u32::from(unit.state == State::Fled) * unit.men;
            *match unit.state {
                State::Dead => &mut group.dead,
                State::Captured => &mut group.captured,
                _ => &mut group.standing,
            } += unit.men;
        }
        groups
    }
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
            rules: Some(RULES.into()),
            scenario: battle.scenario().name().into(),
            scenario_hash: battle.scenario().hash_in_results(),
            seed: battle.seed(),
            what_if: battle.scenario().what_if().map(|(name, _)| name.into()),
            winner: outcome.and_then(|outcome| outcome.winner),
            ending: outcome.map_or(Ending::Stopped, |outcome| outcome.ending),
            repulse: outcome.is_some_and(|outcome| outcome.repulse),
            ticks: battle.tick(),
            seconds: battle.seconds(),
            contact_seconds: battle.contact_seconds(),
            decided_seconds: battle.decided_seconds(),
            state_hash: format!("{:016x}", battle.state_hash()),
            agent_steps: battle.agent_steps(),
            wall_seconds: stepping.as_secs_f64(),
            defenders: battle.side(Side::Defenders).tally,
            aggressors: battle.side(Side::Aggressors).tally,
            groups: GroupTally::all(battle),
        }
    }
}
