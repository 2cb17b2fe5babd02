//! One scenario and seed give one battle. `window.rs` checks the same of the window.

use warhive::{Battle, Scenario};

use crate::support::{built_in, events_of, fight, pitched, result_of, warhive};

#[test]
fn the_same_seed_gives_the_same_battle_and_another_seed_does_not() {
    let scenario = built_in("raid", &[]);
    let hash = |seed| fight(&scenario, seed, |_| {}).state_hash();
    assert_eq!(hash(3), hash(3));
    assert_ne!(hash(3), hash(4));
}

#[test]
fn a_snapshot_from_any_point_plays_on_to_the_same_end() {
    for name in ["raid", "ambush", "field-hospital"] {
        snapshots_play_on(&built_in(name, &[]));
    }
    let archers = ["defenders.units.0.role=Archer", "morale.enabled=true", "map.line_gap=140"];
    snapshots_play_on(&built_in("pitched", &archers));
    snapshots_play_on(&built_in("pitched", &["command.doctrine=Balanced", "morale.enabled=true"]));
}

fn snapshots_play_on(scenario: &Scenario) {
    let mut snapshots = Vec::new();
    let whole = fight(scenario, 2, |battle| {
        if battle.tick() % 301 == 0 {
            snapshots.push((battle.snapshot(), battle.state_hash()));
        }
    });
    assert!(snapshots.len() >= 5);

    let all_events = events_of(scenario, 2);
    let mut battle = Battle::new(&pitched(5, 5), 9);
    for (snapshot, hash) in &snapshots {
        battle.restore(snapshot);
        assert_eq!(battle.state_hash(), *hash);
        let expected: Vec<_> =
            all_events.iter().filter(|event| event.tick > battle.tick()).collect();
        let mut events = Vec::new();
        while battle.outcome().is_none() {
            battle.step();
            events.extend_from_slice(battle.events());
        }
        assert!(events.iter().eq(expected));
        assert_eq!(battle.state_hash(), whole.state_hash());
    }
}

#[test]
fn the_number_of_threads_changes_nothing() {
    // Small armies stay on one thread whatever is asked, so most of these are large.
    let large = ["--set", "defenders.units.0.count=1400", "--set", "aggressors.units.0.count=1400"];
    let battles = [
        vec!["raid"],
        vec!["hastings", "--ticks", "1500"],
        vec![
            "bridge",
            "--ticks",
            "900",
            "--set",
            "aggressors.groups.1.units.0.count=500",
            "--set",
            "aggressors.groups.1.at=(200, 45)",
        ],
        [&["pitched", "--ticks", "900"], &large[..]].concat(),
        [&["raid", "--ticks", "1500", "--set", "map.size=(300, 200)"], &large[..]].concat(),
    ];
    let folder = tempfile::tempdir().unwrap();
    for arguments in battles {
        let runs = ["1", "2", "5"].map(|threads| {
            let events = folder.path().join(threads);
            let mut command = warhive(&["run", "--json", "--threads", threads]);
            command.args(&arguments).arg("--events").arg(&events);
            let result = result_of(command);
            let events = std::fs::read_to_string(events).unwrap();
            assert!(events.contains("\"sighting\""), "in {arguments:?} the sides never met");
            (result["state_hash"].clone(), events)
        });
        assert!(runs.iter().all(|run| *run == runs[0]), "{arguments:?}");
    }
}
