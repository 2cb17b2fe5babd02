//! The state hash at the end of each built-in scenario, on seed 1.
//!
//! A change to any rule or default changes these. If that was meant, paste in the table that the
//! failure prints. If not, the battle now depends on the platform or the build.

use warhive::{Battle, Scenario, ScenarioSource, Side};

use crate::support::built_in;

const BUILT_INS: &[(&str, &str)] = &[
    ("raid", "9eea72eefebe98df"),
    ("pitched", "16051119279f7020"),
    ("generals", "00b57748406bae2b"),
    ("last-stand", "1e8266524f191573"),
    ("ambush", "baef90a94f4a9f1d"),
    ("bridge", "cef6b462342265b9"),
    ("ridge", "4fb1384cac7a54dc"),
    ("fog-of-war", "7141f537eb75e901"),
    ("field-hospital", "872d5af40a8d718e"),
    ("trasimene", "90f9b3ab7a85c2ef"),
    ("stirling-bridge", "b20289bfe40c4c77"),
    ("hastings", "2325892dabea83c6"),
    ("horde", "2f41c7027b7a84ac"),
];

/// Each is a scenario, and the aggressors' `command.mode`.
const CONTROLS: &[(&str, &str)] = &[
    ("pitched Leaderless", "72dbe15012750eb3"),
    ("raid Leaderless", "9188d7791dd29071"),
    ("raid Random", "84b064d48bbabfa1"),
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
