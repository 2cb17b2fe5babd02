//! The state hash at the end of each built-in scenario, on seed 1.
//!
//! A change to any rule or default changes these. If that was meant, paste in the table that the
//! failure prints. If not, the battle now depends on the platform or the build.

use warhive::{Battle, Scenario, ScenarioSource, Side};

use crate::support::built_in;

const BUILT_INS: &[(&str, &str)] = &[
    ("raid", "9f4f845ab51ea2aa"),
    ("pitched", "d4ed2d7db1bc293f"),
    ("generals", "7aff4e292a7782a8"),
    ("last-stand", "155629e48ad3c83b"),
    ("ambush", "1de2de7e30db5281"),
    ("bridge", "dbed5e6961ac5bf2"),
    ("ridge", "3db93fa39ea88727"),
    ("fog-of-war", "835a55e8e2a437d4"),
    ("field-hospital", "9a8786db8ac7f7a3"),
    ("trasimene", "8087382a01c20a24"),
    ("stirling-bridge", "28d1ad3a08fbb494"),
    ("hastings", "b0d9339805163fdb"),
    ("horde", "64e04bff413931c8"),
];

/// Each is a scenario, and the aggressors' `command.mode`.
const CONTROLS: &[(&str, &str)] = &[
    ("pitched Leaderless", "0f9afa94530b103c"),
    ("raid Leaderless", "c141099c436070b6"),
    ("raid Random", "2c2e3472a270a50b"),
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
