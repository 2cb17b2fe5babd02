//! The state hash at the end of each built-in scenario, on seed 1.
//!
//! A change to any rule or default changes these. If that was meant, paste in the table that the
//! failure prints. If not, the battle now depends on the platform or the build.

use warhive::{Battle, Scenario, ScenarioSource, Side};

use crate::support::built_in;

const BUILT_INS: &[(&str, &str)] = &[
    ("raid", "f421972948bc92c5"),
    ("pitched", "70bfc282c3181499"),
    ("generals", "d822a1bd42d33f9f"),
    ("last-stand", "2b85d68c333e43d8"),
    ("ambush", "4665564bc06803d1"),
    ("bridge", "e1eb928cf6a7bbc2"),
    ("ridge", "865d8a3e49f98641"),
    ("fog-of-war", "b56892e6255495f3"),
    ("field-hospital", "a76a71449b592226"),
    ("trasimene", "7b1fa0dd4b97353a"),
    ("stirling-bridge", "9052017a5ec4d7b9"),
    ("hastings", "856baa9d983f7de1"),
    ("marathon", "e10c60c96fa1904e"),
    ("thermopylae", "e650db63993e3d5a"),
    ("delium", "8005e8943105dc6e"),
    ("issus", "957f986075bec0a8"),
    ("gaugamela", "ac890ec1ba736749"),
    ("trebia", "0345980afd6ac912"),
    ("cannae", "f57f66b16ba549a1"),
    ("zama", "6306b487c6ddc346"),
    ("cynoscephalae", "9423d2521893c0e4"),
    ("carrhae", "8702e5b571beaaf4"),
    ("pharsalus", "d0df5c94ce0c4997"),
    ("adrianople", "7a73ae1ac4ce5bff"),
    ("bannockburn", "adc6b7f3c4d930ae"),
    ("crecy", "954eaeb9122b0fc8"),
    ("agincourt", "82afcb083433bc82"),
    ("horde", "2d3fbedf4448b148"),
];

/// Each is a scenario, and the aggressors' `command.mode`.
const CONTROLS: &[(&str, &str)] = &[
    ("pitched Leaderless", "775b8dc76e266958"),
    ("raid Leaderless", "45a44ad221b6d649"),
    ("raid Random", "08d523f94df23266"),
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
