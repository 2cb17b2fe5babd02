//! What the tests share.

use std::ops::RangeInclusive;

use assert_cmd::{Command, assert::Assert};
use bevy::tasks::{ComputeTaskPool, TaskPool};
use proptest::prelude::ProptestConfig;
use warhive::{Battle, Event, Scenario, ScenarioSource, Side, Unit};

pub const EVERYTHING: &str = include_str!("../fixtures/everything.ron");

/// It has the fields that only a battle of bouts may.
pub const BOUTS: &str = include_str!("../fixtures/bouts.ron");

/// For a property whose cases are too slow to shrink for long.
pub fn slow_cases(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, max_shrink_iters: 64, ..ProptestConfig::default() }
}

pub fn parse(text: &str) -> Scenario {
    with(text, &[])
}

pub fn with(text: &str, overrides: &[&str]) -> Scenario {
    let overrides: Vec<_> = overrides.iter().map(|&it| it.to_owned()).collect();
    Scenario::parse("test.ron", text, &overrides).unwrap_or_else(|error| panic!("{error}"))
}

/// Two Generals with small mixed armies, who fight blow by blow.
pub fn miniature(overrides: &[&str]) -> Scenario {
    with(include_str!("../fixtures/miniature.ron"), overrides)
}

/// A miniature in which every body has a plan.
pub fn scripted_hastings(overrides: &[&str]) -> Scenario {
    with(include_str!("../fixtures/scripted-hastings.ron"), overrides)
}

pub fn built_in(name: &str, overrides: &[&str]) -> Scenario {
    let source = ScenarioSource::built_in(name).with(overrides.iter().copied());
    source.load().unwrap_or_else(|error| panic!("{error}"))
}

/// Militia against Attackers, under the paper's officers.
pub fn pitched(defenders: u32, aggressors: u32) -> Scenario {
    parse(&format!(
        "(opening: Pitched, command: (doctrine: Paper), morale: (enabled: false),
          defenders: (units: [(role: Militia, count: {defenders})]),
          aggressors: (units: [(role: Attacker, count: {aggressors})]))"
    ))
}

/// A map of 300 by 200 metres on which the defenders are left in peace.
pub fn stage(map: &str, defenders: &str, more: &str) -> String {
    let morale = if more.contains("morale") { "" } else { "morale: (enabled: false)," };
    format!(
        "(opening: Pitched, {morale} {more} map: (size: (300, 200), {map}),
          defenders: (assaults: false, {defenders}),
          aggressors: (units: [(role: Attacker)], general: (at: (295, 195), plan: KeepPlace)))"
    )
}

pub fn defenders(battle: &Battle) -> impl Iterator<Item = Unit<'_>> {
    battle.units().filter(|unit| unit.side == Side::Defenders)
}

/// Runs for this long, or to the end, and returns what happened.
pub fn run_for(battle: &mut Battle, seconds: f64) -> Vec<Event> {
    let (end, mut events) = (battle.seconds() + seconds, Vec::new());
    while battle.seconds() < end && battle.outcome().is_none() {
        battle.step();
        events.extend_from_slice(battle.events());
    }
    events
}

/// Fights a battle to its end, calling `watch` after each tick.
pub fn fight(scenario: &Scenario, seed: u64, mut watch: impl FnMut(&Battle)) -> Battle {
    let mut battle = Battle::new(scenario, seed);
    while battle.outcome().is_none() {
        battle.step();
        watch(&battle);
    }
    battle
}

pub fn events_of(scenario: &Scenario, seed: u64) -> Vec<Event> {
    let mut events = Vec::new();
    fight(scenario, seed, |battle| events.extend_from_slice(battle.events()));
    events
}

/// Works through the seeds on all cores.
pub fn each_seed<T: Send + 'static>(
    seeds: RangeInclusive<u64>,
    work: impl Fn(u64) -> T + Sync,
) -> Vec<T> {
    let work = &work;
    let pool = ComputeTaskPool::get_or_init(TaskPool::new);
    pool.scope(|scope| seeds.for_each(|seed| scope.spawn(async move { work(seed) })))
}

/// The command, with no display to find.
pub fn warhive(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_warhive"));
    command.args(arguments).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command
}

/// The result that a command prints as JSON.
pub fn result_of(mut command: Command) -> serde_json::Value {
    serde_json::from_slice(&command.assert().success().get_output().stdout).unwrap()
}

pub fn error(text: &str, overrides: &[&str]) -> String {
    let overrides: Vec<_> = overrides.iter().map(|&text| text.to_owned()).collect();
    Scenario::parse("test.ron", text, &overrides).expect_err(text).to_string()
}

#[track_caller]
pub fn assert_mentions(message: &str, parts: &[&str]) {
    for part in parts {
        assert!(message.contains(part), "no `{part}` in:\n{message}");
    }
}

pub fn stdout(assert: &Assert) -> String {
    String::from_utf8_lossy(&assert.get_output().stdout).into_owned()
}

pub fn stderr(assert: &Assert) -> String {
    String::from_utf8_lossy(&assert.get_output().stderr).into_owned()
}

/// Those of a group who are still on the field.
pub fn group<'a>(battle: &'a Battle, name: &str) -> Vec<Unit<'a>> {
    battle.units().filter(|unit| unit.group == Some(name) && unit.is_on_field()).collect()
}
