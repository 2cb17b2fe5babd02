//! A battle at a moment, as a link gives it.

use serde::Deserialize;
use serde_json::{Value, json};
use warhive_scenario::{PlayedBattle, Scenario, ScenarioSource, elevation_paths};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct BattleLink {
    /// A built-in, or a file.
    pub name: String,
    /// What to fight in place of the file's text.
    pub text: Option<String>,
    pub what_if: Option<String>,
    /// As text, since JavaScript's numbers have too few bits.
    pub seed: Option<String>,
    pub tick: u32,
    pub speed: Option<f32>,
    pub paused: bool,
    pub editing: bool,
    pub greets: bool,
    pub embedded: bool,
}

impl BattleLink {
    pub fn source(&self) -> ScenarioSource {
        let source = self.text.as_ref().map_or_else(
            || ScenarioSource::new(&self.name),
            |it| ScenarioSource::from_text(&self.name, it),
        );
        self.what_if.iter().fold(source, |source, it| source.with_what_if(it))
    }

    pub fn battle(&self) -> Result<(Scenario, u64), String> {
        let scenario = self.source().load().map_err(|error| error.to_string())?;
        let seed = self.seed.as_ref().map(|it| it.trim().parse()).transpose();
        let seed =
            seed.map_err(|_| format!("error: a seed is a whole number from 0 to {}", u64::MAX))?;
        Ok((scenario.clone(), seed.unwrap_or(scenario.seed())))
    }
}

/// The names of the elevation files and the tracing that a scenario's text needs.
pub fn files_needed(text: &str) -> Vec<String> {
    let mut names = Vec::new();
    elevation_paths::in_text(text.into(), |path| {
        names.push(elevation_paths::file_name_only(path).to_string_lossy().into_owned());
        path.into()
    });
    names.sort();
    names.dedup();
    names
}

/// What the page makes a link of. A built-in as it is written needs only its name.
pub fn to_share(
    source: &ScenarioSource,
    title: &str,
    seed: u64,
    played: &PlayedBattle,
    reached: Option<(u32, String)>,
) -> Value {
    // The seed is always among the overrides.
    let text = match played.set.len() > 1 || !played.inputs.is_empty() {
        true => Some(played.to_file(reached, Vec::new(), None)),
        false => (!source.is_built_in()).then(|| played.scenario.clone()),
    };
    json!({
        "name": source.location(),
        "title": title,
        "text": text,
        "seed": seed.to_string(),
        "tick": played.tick,
        "needs": files_needed(&played.scenario),
    })
}
