use warhive::{Battle, Event, EventKind, Narrator, ScenarioSource, Snapshot};

use super::*;

fn line() -> ScenarioSource {
    ScenarioSource::from_text("line.ron", include_str!("../line.ron"))
}

fn battle(source: &ScenarioSource, seed: u64) -> Battle {
    add_standards(Battle::builder(source, seed), Side::Defenders)
        .build()
        .unwrap_or_else(|it| panic!("{it}"))
}

/// A battle just as its first standard is lost, that event, and the battle a little before.
fn first_loss(source: &ScenarioSource) -> (Battle, Event, Snapshot) {
    for seed in 1..=10 {
        let mut battle = battle(source, seed);
        let mut before = battle.snapshot();
        while battle.outcome().is_none() {
            if battle.tick().is_multiple_of(200) {
                before = battle.snapshot();
            }
            battle.step();
            if let Some(loss) = battle
                .events()
                .iter()
                .find(|it| matches!(it.kind, EventKind::Custom { .. }))
                .cloned()
            {
                return (battle, loss, before);
            }
        }
    }
    panic!("no standard was lost in ten battles");
}

#[test]
fn a_loss_is_told_and_shakes_that_body_alone_in_blows_and_in_bouts() {
    for source in [line(), line().with(["combat=Bouts"])] {
        let (mut battle, loss, _) = first_loss(&source);
        let (name, line) =
            (loss.group.as_deref(), Narrator::default().narrate(&battle, &loss).unwrap());
        assert_eq!(line.text, format!("The standard of the {} is taken", name.unwrap()));
        let men = battle.units().filter(|it| it.is_on_field() && it.side == Side::Defenders);
        let before =
            Vec::from_iter(men.map(|it| (it.id, it.group == name, battle.morale(it.id).unwrap())));
        battle.step();
        for (id, is_of_the_body, morale) in before {
            assert_eq!(morale - battle.morale(id).unwrap() > SHOCK / 2.0, is_of_the_body);
        }
    }
}

#[test]
fn a_rewind_brings_a_standard_back_and_plays_on_to_the_same_end() {
    let (mut battle, _, before) = first_loss(&line());
    let mut again = Battle::from(&before);
    assert!(again.shared_state::<Standards>().unwrap().bearers.values().all(Option::is_some));
    assert_eq!(again.check_determinism(220), Ok(()));
    assert_eq!((again.finish(), again.state_hash()), (battle.finish(), battle.state_hash()));
}

#[test]
fn the_number_of_threads_changes_nothing() {
    // Small armies stay on one thread whatever is asked.
    let large = line().with([
        "defenders.units.0.count=1100",
        "aggressors.units.0.count=1100",
        "map.line_gap=10",
        "unit.health=30",
    ]);
    let hashes = [1, 2, 5].map(|threads| {
        let mut battle = battle(&large, 1);
        battle.insist_on_threads(threads);
        while battle.shared_state::<Standards>().unwrap().bearers.values().all(Option::is_some) {
            assert!(battle.seconds() < 120.0 && battle.outcome().is_none(), "no standard was lost");
            battle.step();
        }
        (0..100).for_each(|_| battle.step());
        battle.state_hash()
    });
    assert_eq!(hashes, [hashes[0]; 3]);
}
