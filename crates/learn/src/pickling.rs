//! What a program in another language needs beyond the public API: the command line's warnings, its
//! batches, and a battle as text.

use std::path::PathBuf;

use warhive_scenario::{Scenario, ScenarioError, ScenarioSource};
use warhive_sim::Battle;

/// A scenario, and what in it can have no effect.
pub fn load(source: &ScenarioSource) -> Result<(Scenario, Vec<String>), ScenarioError> {
    let source = source.open()?;
    let scenario = source.load()?;
    let cautions = scenario.saved.iter().filter_map(|it| it.caution());
    let warnings = source.warnings().iter().map(ToString::to_string).chain(cautions).collect();
    Ok((scenario, warnings))
}

/// A battle that has had no inputs but its scenario's, as a saved battle's path and text. That
/// keeps the scenario's own seed, and so its hash.
pub fn as_saved_battle(battle: &Battle) -> (PathBuf, String) {
    let scenario = battle.scenario();
    let path = std::path::absolute(scenario.folder.join("pickled.ron")).unwrap_or_default();
    let inputs = scenario.saved.as_ref().map_or(Vec::new(), |it| it.inputs.clone());
    let reached = (battle.tick(), format!("{:016x}", battle.state_hash()));
    let text = scenario.to_saved_battle(&path, scenario.seed(), Some(reached), inputs);
    (path, text)
}

/// The tick at which a saved battle was saved, and the hash that it had there.
pub fn reached(scenario: &Scenario) -> Option<(u32, String)> {
    scenario.saved.as_ref()?.reached.clone()
}
