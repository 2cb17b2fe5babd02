//! The state hash at the end of each built-in scenario, on seed 1.
//!
//! A change to any rule or default changes these. If that was meant, paste in the table that the
//! failure prints. If not, the battle now depends on the platform or the build.

use warhive::{Battle, Scenario, ScenarioSource, Side};

use crate::support::built_in;

const BUILT_INS: &[(&str, &str)] = &[
    ("raid", "7458656926c5cb3c"),
    ("pitched", "8ade3c4ff1891215"),
    ("generals", "7bc3beaf55c06089"),
    ("last-stand", "f029d9e256f07536"),
    ("ambush", "0ea580b04742853e"),
    ("bridge", "d05e63cd4ebfdc32"),
    ("ridge", "d25e8a867d8ee2f5"),
    ("fog-of-war", "3dd592c2f841288d"),
    ("field-hospital", "f4420a56d1606bdb"),
    ("trasimene", "ec326cf896d762a9"),
    ("stirling-bridge", "3b7621b365c58663"),
    ("hastings", "912560e8c87f3b73"),
    ("marathon", "6e09df23dc157583"),
    ("thermopylae", "ee32659027050520"),
    ("delium", "e0c8e9e4d7089111"),
    ("issus", "5c82065f56903029"),
    ("gaugamela", "8b4495b421ba96e6"),
    ("trebia", "96c866554a69e4bd"),
    ("cannae", "ae9384fe784e3c6a"),
    ("zama", "4999b599c59f8a73"),
    ("cynoscephalae", "81a8b97b234b02aa"),
    ("carrhae", "aa79ac676c817e38"),
    ("pharsalus", "ab437f089e762825"),
    ("adrianople", "edc11ced705732cb"),
    ("bannockburn", "af63db783b931862"),
    ("crecy", "37d4217a7ad899ba"),
    ("agincourt", "8664aa03654825e8"),
    ("horde", "a8d4762e81be7091"),
];

/// Each is a scenario, and the aggressors' `command.mode`.
const CONTROLS: &[(&str, &str)] = &[
    ("pitched Leaderless", "63cded038156dbf9"),
    ("raid Leaderless", "17a5392c1ef69eac"),
    ("raid Random", "224401628aa08cd0"),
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
