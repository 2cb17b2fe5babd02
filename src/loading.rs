//! Loads a scenario for a command, and prints its warnings.

use warhive_scenario::{Scenario, ScenarioError, ScenarioSource};
use warhive_story::{Recording, fought_anew_warning, goes_as_it_was_saved};

use crate::{
    failure::Failure,
    output::{print_warnings, warn},
};

/// Loads a scenario, and says what in it can have no effect. `seeds_from` names whatever will
/// choose the seeds instead of the scenario.
pub fn load(source: &ScenarioSource, seeds_from: Option<&str>) -> Result<Scenario, ScenarioError> {
    let open = source.open()?;
    let scenario = open.load()?;
    print_warnings(&open.warnings());
    fought_anew_warning(&scenario).into_iter().for_each(warn);
    warn_if_seed_is_set(source, seeds_from);
    Ok(scenario)
}

pub fn warn_if_seed_is_set(source: &ScenarioSource, seeds_from: Option<&str>) {
    if let Some(chooser) = seeds_from.filter(|_| source.sets_the_seed()) {
        warn(format!("`--set seed` has no effect, because {chooser} chooses the seed"));
    }
}

/// The recording of a saved battle that this build would fight differently.
pub fn superseded_recording(scenario: &Scenario, seed: u64) -> Result<Option<Recording>, Failure> {
    let recording = Recording::under_other_rules(scenario, seed)
        .filter(|_| !goes_as_it_was_saved(scenario, seed));
    recording
        .transpose()
        .map_err(|why| Failure::BadInput(format!("error: {why}. Pass --anew to fight it anew")))
}

pub fn only_recorded(recording: &Recording) -> Failure {
    Failure::BadInput(format!(
        "error: release {} saved this battle, and this build's rules would fight it differently. The window and a plain \
         `warhive run` show it as it was. Pass --anew to fight it anew from its scenario and inputs",
        recording.release.escape_debug()
    ))
}
