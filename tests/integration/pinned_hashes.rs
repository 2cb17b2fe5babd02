//! The state hash at the end of each built-in scenario, on seed 1.
//!
//! A change to any rule or default changes these. If that was meant, paste in the table that the
//! failure prints. If not, the battle now depends on the platform or the build.

use warhive::{Battle, Scenario, ScenarioSource, Side};

use crate::support::built_in;

const BUILT_INS: &[(&str, &str)] = &[
    ("raid", "33c3537d9048ee09"),
    ("pitched", "55cd5ed8e0a58bec"),
    ("generals", "dc7d800dc8e7bb52"),
    ("last-stand", "3d1a8c30fc0b14e5"),
    ("ambush", "4fcf8acae7086d66"),
    ("bridge", "3dbde67558b0767d"),
    ("ridge", "ec3dd3b50329f2c5"),
    ("fog-of-war", "941c84a39b40bffc"),
    ("field-hospital", "13fc9a87b0e54e9e"),
    ("trasimene", "0babacb9b6cde121"),
    ("stirling-bridge", "246f6c2ee6079ef6"),
    ("hastings", "f061a0713312de07"),
    ("horde", "d77ad556110a7752"),
];

/// Each is a scenario, and the aggressors' `command.mode`.
const CONTROLS: &[(&str, &str)] = &[
    ("pitched Leaderless", "2547d5f52bfa5ef0"),
    ("raid Leaderless", "5488091289837d54"),
    ("raid Random", "61834f14a5e3097a"),
];

/// A battle of more than this many a side is slow, and is hashed after `OPENING_TICKS`.
const LARGE: u32 = 10_000;
const OPENING_TICKS: u32 = 200;

fn hash_of(scenario: &Scenario) -> String {
    let mut battle = Battle::new(scenario, 1);
    match scenario.army_size(Side::Defenders) > LARGE {
        true => (0..OPENING_TICKS).for_each(|_| battle.step()),
        false => _ = battle.finish(),
    }
    format!("{:016x}", battle.state_hash())
}

#[track_caller]
fn assert_pinned(pinned: &[(&str, &str)], found: &[(&str, String)]) {
    let table: String = found.iter().map(|row| format!("    {row:?},\n")).collect();
    let is_same = |(name, hash): &(&str, String)| pinned.contains(&(name, hash));
    let changed: Vec<_> = found.iter().filter(|row| !is_same(row)).map(|(name, _)| name).collect();
    assert!(changed.is_empty(), "{changed:?} went differently. The table is now:\n{table}");
}

#[test]
fn every_built_in_scenario_keeps_its_hash() {
    let names = ScenarioSource::built_in_names().into_iter();
    let found: Vec<_> = names.map(|name| (name, hash_of(&built_in(name, &[])))).collect();
    assert_pinned(BUILT_INS, &found);
}

#[test]
fn the_controls_keep_their_hashes() {
    let fight = |&(control, _): &(&'static str, &str)| {
        let (name, mode) = control.split_once(' ').unwrap();
        (control, hash_of(&built_in(name, &[&format!("aggressors.command.mode={mode}")])))
    };
    assert_pinned(CONTROLS, &CONTROLS.iter().map(fight).collect::<Vec<_>>());
}
