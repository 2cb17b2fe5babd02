use warhive::{Battle, EventKind, Narrator, ScenarioSource, Side, saved_battle};

use super::*;

fn bows() -> ScenarioSource {
    ScenarioSource::from_text("bows.ron", include_str!("../bows.ron"))
}

fn battle(source: &ScenarioSource, seed: u64, rain: f32) -> Battle {
    add_weather(Battle::builder(source, seed), Rain(rain))
        .build()
        .unwrap_or_else(|it| panic!("{it}"))
}

fn run_to(battle: &mut Battle, tick: u32) {
    while battle.tick() < tick && battle.outcome().is_none() {
        battle.step();
    }
}

#[test]
fn with_no_rain_it_is_the_plain_battle() {
    let (mut dry, mut plain) = (battle(&bows(), 1, 0.0), Battle::new(&bows().load().unwrap(), 1));
    assert_eq!((dry.finish(), dry.tick()), (plain.finish(), plain.tick()));
    assert_eq!(dry.side(Side::Aggressors).tally, plain.side(Side::Aggressors).tally);
}

#[test]
fn wet_bows_kill_fewer_before_the_lines_meet() {
    let dead_at_contact = |rain| {
        let mut battle = battle(&bows(), 1, rain);
        while battle.contact_seconds().is_none() && battle.outcome().is_none() {
            battle.step();
        }
        battle.side(Side::Aggressors).tally.dead
    };
    let (dry, wet) = (dead_at_contact(0.0), dead_at_contact(1.0));
    assert!(dry > 2 * wet, "{dry} against {wet}");
}

#[test]
fn in_the_rain_the_enemy_is_first_seen_later() {
    let far = bows().with(["map.line_gap=1500", "map.size=(2500, 1500)"]);
    let [dry, wet] = [0.0, 1.0].map(|rain| {
        let mut battle = battle(&far, 1, rain);
        run_to(&mut battle, 100);
        battle
            .observe(warhive::UnitId(0))
            .unwrap()
            .enemies
            .iter()
            .filter(|it| it.age < 30.0)
            .count()
    });
    assert!(dry > 0 && wet == 0, "{dry} against {wet}");
}

#[test]
fn a_change_of_weather_is_told_and_survives_a_rewind_and_a_save() {
    let (mut battle, mut narrator) = (battle(&bows(), 3, 0.0), Narrator::default());
    run_to(&mut battle, 50);
    battle.set_shared_state(Rain(0.7)).unwrap();
    battle.step();
    let told = battle.events().iter().filter(|it| matches!(it.kind, EventKind::Custom { .. }));
    let lines = Vec::from_iter(told.filter_map(|it| Some(narrator.narrate(&battle, it)?.text)));
    assert_eq!(lines, ["It begins to rain"]);
    assert_eq!(battle.check_determinism(30), Ok(()));

    run_to(&mut battle, 200);
    battle.set_shared_state(Rain(0.1)).unwrap();
    let (snapshot, saved) = (battle.snapshot(), saved_battle(&battle, "saved.ron").unwrap());
    battle.finish();
    let saved = ScenarioSource::from_text("saved.ron", saved);
    let resumed = add_weather(Battle::resume(&saved), Rain(0.0)).build().unwrap();
    for mut other in [Battle::from(&snapshot), resumed] {
        assert_eq!((other.tick(), other.shared_state()), (200, Some(&Rain(0.1))));
        other.finish();
        assert_eq!(other.state_hash(), battle.state_hash());
    }
}

#[test]
fn the_number_of_threads_changes_nothing() {
    // Small armies stay on one thread whatever is asked.
    let large = ScenarioSource::built_in("pitched").with([
        "defenders.units=[(role: Militia, count: 700), (role: Archer, count: 400)]",
        "aggressors.units.0.count=1100",
    ]);
    let hashes = [1, 2, 5].map(|threads| {
        let mut battle = battle(&large, 1, 0.5);
        battle.insist_on_threads(threads);
        run_to(&mut battle, 400);
        battle.state_hash()
    });
    assert_eq!(hashes, [hashes[0]; 3]);
}
