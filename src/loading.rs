//! Loads a scenario for a command, and prints its warnings.

use warhive_scenario::{Scenario, ScenarioError, ScenarioSource};

use crate::output::{print_warnings, warn};

/// Loads a scenario, and says what in it can have no effect. `seeds_from` names whatever will
/// choose the seeds instead of the scenario.
pub fn load(source: &ScenarioSource, seeds_from: Option<&str>) -> Result<Scenario, ScenarioError> {
    let open = source.open()?;
    let scenario = open.load()?;
    print_warnings(&open.warnings());
    scenario.saved.iter().filter_map(|it| it.release_warning()).for_each(warn);
    warn_if_seed_is_set(source, seeds_from);
    Ok(scenario)
}

pub fn warn_if_seed_is_set(source: &ScenarioSource, seeds_from: Option<&str>) {
    if let Some(chooser) = seeds_from.filter(|_| source.sets_the_seed()) {
        warn(format!("`--set seed` has no effect, because {chooser} chooses the seed"));
    }
}
