//! The armies that the checks field.

use serde::Deserialize;
use warhive_scenario::{Scenario, ScenarioError, ScenarioSource};

const BATTLES: &str = include_str!("../../../../assets/validation/battles.csv");

/// For checks of the soldiers, which a General's choices would only blur.
pub const PAPER: &str = "command.doctrine=Paper";

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ArmyPreset {
    Militia,
    Infantry,
    /// Half infantry, a quarter spearmen, 15% archers and 10% cavalry.
    Mixed,
}

impl ArmyPreset {
    fn units(self, count: u32, militia: &str) -> String {
        let entry = |role: &str, count| format!("(role: {role}, count: {count})");
        let [spears, bows, horse] = [25, 15, 10].map(|percent| count * percent / 100);
        let entries = match self {
            Self::Militia => vec![entry(militia, count)],
            Self::Infantry => vec![entry("Infantry", count)],
            Self::Mixed => vec![
                entry("Infantry", count - spears - bows - horse),
                entry("Spearman", spears),
                entry("Cavalry", horse),
                entry("Archer", bows),
            ],
        };
        format!("[{}]", entries.join(", "))
    }

    /// Overrides that give the sides so many of these.
    pub fn field(self, defenders: u32, aggressors: u32, has_morale: bool) -> Vec<String> {
        vec![
            format!("defenders.units={}", self.units(defenders, "Militia")),
            format!("aggressors.units={}", self.units(aggressors, "Attacker")),
            PAPER.into(),
            format!("morale.enabled={has_morale}"),
        ]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DataSplit {
    Tuning,
    HeldOut,
}

/// One of the battles that morale is judged on.
#[derive(Debug, Deserialize)]
pub struct LossBattle {
    pub half: DataSplit,
    pub defenders: u32,
    pub aggressors: u32,
    troops: ArmyPreset,
}

impl LossBattle {
    pub fn all() -> impl Iterator<Item = Self> {
        let rows = csv::Reader::from_reader(BATTLES.as_bytes()).into_deserialize();
        rows.map(|row| row.expect("the built-in table is valid"))
    }

    pub fn scenario(&self) -> Result<Scenario, ScenarioError> {
        let armies = self.troops.field(self.defenders, self.aggressors, true);
        ScenarioSource::built_in("pitched").with(armies).load()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use warhive_scenario::Side;

    #[test]
    fn the_set_is_two_equal_halves_within_the_stated_sizes_and_odds() {
        let count = |half| LossBattle::all().filter(|it| it.half == half).count();
        assert_eq!([DataSplit::Tuning, DataSplit::HeldOut].map(count), [12, 12]);
        for battle in LossBattle::all() {
            let scenario = battle.scenario().unwrap();
            let [a, b] = Side::BOTH.map(|side| scenario.army_size(side));
            assert_eq!([a, b], [battle.defenders, battle.aggressors]);
            assert!(a.min(b) >= 100 && a.max(b) <= 2000 && a.max(b) <= 2 * a.min(b), "{battle:?}");
        }
    }
}
