//! The re-enactments go by their historical mechanisms. `warhive validate` measures their odds.

use bevy::math::Vec2;
use warhive::{Battle, EventKind, Side, State, Unit};

use crate::support::{built_in, fight};

fn place(battle: &Battle, name: &str) -> Vec2 {
    battle.scenario().places().find(|place| place.0 == name).unwrap().1
}

/// The winner, and the units of one side as they lie at the end.
fn aftermath(battle: &Battle, side: Side) -> (Option<Side>, Vec<Unit<'_>>) {
    (battle.outcome().unwrap().winner, battle.units().filter(|it| it.side == side).collect())
}

#[test]
fn each_is_small_briefed_sourced_and_free_of_interventions() {
    for name in ["trasimene", "stirling-bridge", "hastings"] {
        let scenario = built_in(name, &[]);
        assert!(Side::BOTH.map(|side| scenario.army_size(side)).iter().sum::<u32>() <= 3000);
        assert!(!scenario.briefing().is_empty() && !scenario.sources().is_empty());
        assert_eq!(scenario.what_ifs().len(), 2);
        assert!(!scenario.to_ron().contains("interventions"));
    }
}

#[test]
fn at_trasimene_the_column_is_caught_in_the_plain_and_the_consul_falls() {
    let mut rearmost = None;
    let battle = fight(&built_in("trasimene", &[]), 1, |battle| {
        if battle.events().iter().any(|event| event.kind == EventKind::FirstBlood) {
            let romans = battle.units().filter(|unit| unit.side == Side::Defenders);
            rearmost = romans.map(|unit| unit.position.x).reduce(f32::min);
        }
    });
    let (winner, romans) = aftermath(&battle, Side::Defenders);
    assert!(rearmost.unwrap() > place(&battle, "The pass").x);
    assert_eq!((winner, romans[0].state), (Some(Side::Aggressors), State::Dead));
}

#[test]
fn at_stirling_those_who_have_crossed_are_destroyed_and_the_rest_look_on() {
    let battle = fight(&built_in("stirling-bridge", &[]), 1, |_| {});
    let (_, english) = aftermath(&battle, Side::Aggressors);
    let share_gone = |group| {
        let members = english.iter().filter(|unit| unit.group == Some(group));
        members.clone().filter(|unit| !unit.is_on_field()).count() as f32 / members.count() as f32
    };
    assert!(share_gone("Vanguard") > 0.5 && share_gone("Knights") < 0.5);
    let bridge = place(&battle, "Bridge");
    let dead = english.iter().filter(|unit| unit.state == State::Dead);
    let on_their_own_bank = dead.clone().filter(|unit| unit.position.y < bridge.y - 15.0).count();
    assert!(20 * on_their_own_bank < dead.count(), "{on_their_own_bank}");
}

#[test]
fn at_hastings_the_fyrd_are_drawn_into_the_valley_before_the_king_falls() {
    let most_in_valley = |overrides| {
        let (mut most, mut tick) = (0, 0);
        let battle = fight(&built_in("hastings", overrides), 2, |battle| {
            if battle.tick() % 20 == 0 {
                let foot_of_hill = place(battle, "Valley").y + 25.0;
                let english = battle.units().filter(|it| it.side == Side::Defenders);
                let count = english.filter(|it| it.position.y < foot_of_hill).count();
                (most, tick) = if count > most { (count, battle.tick()) } else { (most, tick) };
            }
        });
        let (_, english) = aftermath(&battle, Side::Defenders);
        (most, english[0].fell.is_none_or(|fell| fell > tick))
    };
    let (lured, king_still_lives) = most_in_valley(&[]);
    let (held, _) = most_in_valley(&["what_if=hold"]);
    assert!(king_still_lives && lured > 10 * held.max(1), "{lured} and {held}");
}
