//! The other ways that a person has played a battle. Going back and acting, or starting over, leaves one here.

use std::path::Path;

use serde::{Deserialize, Serialize};
use warhive_scenario::{PlayedBattle, Scenario, ScenarioError, ScenarioSource, UnitId};

/// Of those in which nothing was done, only so many are kept.
const MOST_UNTOUCHED: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Commanded {
    pub officer: UnitId,
    pub is_fog_lifted: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Branch {
    /// What Rerun reads.
    pub source: ScenarioSource,
    pub title: String,
    pub seconds: f64,
    pub played: PlayedBattle,
    pub commanded: Option<Commanded>,
}

/// The latest is last.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Branches(Vec<Branch>);

impl Branch {
    /// With its inputs, as it was when it was played.
    pub fn scenario(&self) -> Result<Scenario, ScenarioError> {
        Scenario::parse(
            &self.source.location().to_string_lossy(),
            &self.played.to_file(None, Vec::new(), None),
            &[],
        )
    }

    /// As in "The last stand, to 1:40: 2 things done, seed=3".
    pub fn in_words(&self) -> String {
        let done = match self.played.inputs.len() {
            0 => "nothing done".into(),
            1 => "1 thing done".into(),
            count => format!("{count} things done"),
        };
        format!(
            "{}, to {}: {done}, {}",
            self.title,
            warhive_story::clock_time(self.seconds),
            self.played.set.join(", ")
        )
    }
}

impl Branches {
    pub fn all(&self) -> &[Branch] {
        &self.0
    }

    pub fn keep(&mut self, branch: Branch) {
        self.forget(&branch);
        self.0.push(branch);
        let is_untouched = |it: &Branch| it.played.inputs.is_empty();
        if self.0.iter().filter(|it| is_untouched(it)).count() > MOST_UNTOUCHED {
            self.0.remove(self.0.iter().position(is_untouched).unwrap_or_default());
        }
    }

    /// For the one that is on the field again.
    pub fn forget(&mut self, branch: &Branch) {
        self.0.retain(|it| {
            it.source.location() != branch.source.location()
                || !it.played.is_the_same(&branch.played)
        });
    }

    /// Takes in those of a saved battle.
    pub fn add_saved(&mut self, source: &ScenarioSource, scenario: &Scenario) {
        for played in scenario.saved.iter().flat_map(|it| it.branches.clone()) {
            let seconds = f64::from(played.tick) / f64::from(scenario.settings.tick_rate);
            self.keep(Branch {
                source: source.clone(),
                title: scenario.name().into(),
                seconds,
                played,
                commanded: None,
            });
        }
    }

    /// Those of one scenario's file, as they should be written in a saved battle at `path`.
    pub fn to_save(&self, source: &ScenarioSource, path: &Path) -> Vec<PlayedBattle> {
        let moved = |branch: &Branch| match branch.scenario() {
            Ok(it) => {
                it.as_played(path, it.seed(), branch.played.inputs.clone(), branch.played.tick)
            }
            // Its ground may only have been moved for now.
            Err(_) => branch.played.clone(),
        };
        self.0.iter().filter(|it| it.source.location() == source.location()).map(moved).collect()
    }
}
