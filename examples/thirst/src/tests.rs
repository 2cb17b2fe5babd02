use warhive::{Battle, ScenarioSource, UnitId};

use super::*;

const PATROLMAN: UnitId = UnitId(1);

fn well() -> ScenarioSource {
    ScenarioSource::from_text("well.ron", include_str!("../well.ron"))
}

fn thirsty(source: &ScenarioSource) -> Battle {
    add_thirst(Battle::builder(source, 1)).build().unwrap_or_else(|error| panic!("{error}"))
}

fn run_to(battle: &mut Battle, seconds: f64, mut watch: impl FnMut(&Battle)) {
    while battle.seconds() < seconds && battle.outcome().is_none() {
        battle.step();
        watch(battle);
    }
}

fn litres(battle: &Battle) -> f32 {
    battle.unit_state::<Thirst>(PATROLMAN).unwrap().litres
}

#[test]
fn thirst_slows_a_unit() {
    let dry = ScenarioSource::from_text(
        "dry.ron",
        include_str!("../well.ron").replace("If(ThirstAbove(1), Drink(Well, 3)),", ""),
    );
    let metres = |mut battle: Battle| {
        let mut metres = 0.0;
        run_to(&mut battle, 300.0, |battle| {
            let unit = battle.unit(PATROLMAN);
            metres += unit.position.distance(unit.last_position);
        });
        metres
    };
    let (with, without) = (metres(thirsty(&dry)), metres(Battle::new(&dry.load().unwrap(), 1)));
    assert!(with > 0.5 * without && with < 0.85 * without, "{with} m against {without} m");
}

#[test]
fn a_plan_sends_a_unit_to_drink_only_once_it_is_thirsty() {
    let (mut battle, mut last, mut drinks) = (thirsty(&well()), 0.0, Vec::new());
    run_to(&mut battle, 400.0, |battle| {
        if litres(battle) < last {
            drinks.push((last, battle.unit(PATROLMAN).position.distance(vec2(110.0, 60.0))));
        }
        last = litres(battle);
    });
    assert!(drinks.len() >= 2, "{drinks:?}");
    assert!(
        drinks.iter().all(|&(litres, from_well)| litres > 1.0 && from_well < 5.0),
        "{drinks:?}"
    );
}

#[test]
fn a_snapshot_brings_thirst_back_and_plays_on_to_the_same_end() {
    let (mut battle, mut snapshots) = (thirsty(&well()), Vec::new());
    let sweat = |battle: &Battle| battle.shared_state::<Sweat>().unwrap().0;
    run_to(&mut battle, 200.0, |battle| {
        if battle.tick() % 701 == 0 {
            snapshots.push((battle.snapshot(), litres(battle), sweat(battle)));
        }
    });
    assert!(snapshots.len() >= 4);
    // A battle that knows nothing of thirst takes the mechanism from the snapshot.
    let mut other = Battle::new(&ScenarioSource::built_in("pitched").load().unwrap(), 9);
    for (snapshot, own, total) in snapshots {
        other.restore(&snapshot);
        assert_eq!((litres(&other), sweat(&other)), (own, total));
        run_to(&mut other, 200.0, |_| {});
        assert_eq!(other.state_hash(), battle.state_hash());
    }
}

#[test]
fn the_number_of_threads_changes_nothing() {
    // Small armies stay on one thread whatever is asked.
    let large = well().with([
        "defenders.groups.0.units.0.count=2100",
        "defenders.groups.0.at=(110, 120)",
        "actions.Rounds=Repeat([If(ThirstAbove(0.02), Drink(Here, 1)), For(3, GoTo((390, 120), Run))])",
    ]);
    let hashes = [1, 2, 5].map(|threads| {
        let mut battle = thirsty(&large);
        battle.insist_on_threads(threads);
        run_to(&mut battle, 15.0, |_| {});
        let lacking = battle.units().map(|it| battle.unit_state::<Thirst>(it.id).unwrap().litres);
        let lost = battle.shared_state::<Sweat>().unwrap().0 as f32;
        assert!(lacking.sum::<f32>() < 0.8 * lost, "nobody drank");
        battle.state_hash()
    });
    assert_eq!(hashes, [hashes[0]; 3]);
}
