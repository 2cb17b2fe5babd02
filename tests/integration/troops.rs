//! Armour, reach, charges and missiles, and the work of Nurses and Scavengers.

use warhive::{Battle, BlowResult, Event, EventKind, Scenario, Side, State};

use crate::support::{built_in, each_seed, events_of, fight, parse, run_for};

/// So many of each, who fight to the last.
fn duel(count: u32, defenders: &str, aggressors: &str) -> Scenario {
    parse(&format!(
        "(opening: Pitched, command: (doctrine: Paper, general_leads: true),
          retreat: (c1: false, c2: false, c3: false, c4: false),
          defenders: (units: [(count: {count}, role: {defenders})]),
          aggressors: (units: [(count: {count}, role: {aggressors})]))"
    ))
}

fn defenders_wins(scenario: &Scenario) -> usize {
    let winners = each_seed(1..=12, |seed| fight(scenario, seed, |_| {}).outcome().unwrap().winner);
    winners.into_iter().filter(|&winner| winner == Some(Side::Defenders)).count()
}

fn hardest_blow(events: &[Event], side: Side) -> f32 {
    let damage = |event: &Event| match event.kind {
        EventKind::Blow { damage, .. } if event.side == Some(side) => Some(damage),
        _ => None,
    };
    events.iter().filter_map(damage).fold(0.0, f32::max)
}

#[test]
fn armour_stops_its_share_of_each_blow() {
    let events = events_of(&duel(20, "Militia, armour: 0.5", "Attacker"), 1);
    let [on_bare, on_armour] = Side::BOTH.map(|side| hardest_blow(&events, side));
    assert!(on_bare > 0.0 && on_armour == on_bare / 2.0, "{on_bare} {on_armour}");
}

#[test]
fn reach_wins_between_equals() {
    assert!(defenders_wins(&duel(30, "Militia, reach: 2.6", "Attacker")) >= 11);
}

#[test]
fn mass_tells_in_a_charge_and_spears_turn_it_back() {
    let blows = |defenders, mass| {
        let horse = format!("Cavalry, health: 999, mass: {mass}");
        let scenario = duel(20, defenders, &horse);
        let charge = |seed| run_for(&mut Battle::new(&scenario, seed), 40.0);
        let events = each_seed(1..=6, charge).concat();
        Side::BOTH.map(|side| hardest_blow(&events, side))
    };
    let foot = "Militia, health: 999";
    let ([_, light], [by_foot, heavy]) = (blows(foot, 1), blows(foot, 4));
    assert!(heavy > 1.5 * light, "{heavy} against {light}");
    let [by_spears, _] = blows("Militia, health: 999, reach: 2.6", 4);
    assert!(by_spears > 1.5 * by_foot, "{by_spears} against {by_foot}");
}

#[test]
fn archers_keep_to_their_range_and_their_ammunition() {
    let scenario = duel(20, "Archer, missile: (ammunition: 2, range: 30, reload: 1)", "Attacker");
    let (mut shots, mut hits) = ([0; 20], 0u32);
    let battle = fight(&scenario, 1, |battle| {
        for event in battle.events() {
            match event.kind {
                EventKind::Shot { position } => {
                    let archer = battle.unit(event.unit.unwrap());
                    assert!(archer.position.distance(position) <= 30.0 * 1.05 + 0.3);
                    shots[archer.number as usize - 1] += 1;
                }
                EventKind::MissileHit { .. } => hits += 1,
                _ => {}
            }
        }
    });
    assert_eq!(shots.iter().max(), Some(&2));
    assert!(hits > 0 && hits < shots.iter().sum());
    let archers = battle.units().filter(|unit| unit.side == Side::Defenders);
    assert!(archers.zip(shots).all(|(archer, shots)| archer.ammunition == 2 - shots));
}

#[test]
fn a_shield_stops_missiles_from_the_front() {
    let results = |shield| {
        let scenario = duel(20, "Archer", &format!("Attacker, shield: {shield}"));
        let events = run_for(&mut Battle::new(&scenario, 1), 9.0);
        let is_stopped = |event: Event| match event.kind {
            EventKind::MissileHit { result, .. } => Some(result == BlowResult::Parried),
            _ => None,
        };
        let mut results: Vec<_> = events.into_iter().filter_map(is_stopped).collect();
        results.dedup();
        results
    };
    assert_eq!([results(0), results(1)], [[false], [true]]);
}

fn count(events: &[Event], is_wanted: fn(&EventKind) -> bool) -> usize {
    events.iter().filter(|event| is_wanted(&event.kind)).count()
}

#[test]
fn nurses_heal_the_injured_and_nobody_else_does() {
    let mut patients = Vec::new();
    let mut healed = 0;
    fight(&built_in("field-hospital", &[]), 2, |battle| {
        patients.extend(battle.units().filter(|it| it.state == State::Convalesce).map(|it| it.id));
        for event in battle.events() {
            let EventKind::Healed { nurse } = event.kind else { continue };
            let (nurse, patient) = (battle.unit(nurse), battle.unit(event.unit.unwrap()));
            assert_eq!((nurse.role, nurse.side), ("Nurse", patient.side));
            assert!((patient.health - 0.85).abs() < 0.001);
            healed += usize::from(patients.contains(&patient.id));
        }
    });
    assert!(healed >= 10, "{healed}");
    let without = events_of(&built_in("field-hospital", &["what_if=no_nurses"]), 2);
    assert_eq!(count(&without, |it| matches!(it, EventKind::Healed { .. })), 0);
}

#[test]
fn scavengers_fight_and_pay_for_recruits_with_no_more_than_the_dead_left() {
    let (mut salvaged, mut blows) = (0.0, 0);
    let battle = fight(&built_in("field-hospital", &[]), 2, |battle| {
        for event in battle.events() {
            match event.kind {
                EventKind::Salvage { amount } => salvaged += amount,
                EventKind::Blow { .. } => {
                    blows += u32::from(battle.unit(event.unit.unwrap()).role == "Scavenger")
                }
                _ => {}
            }
        }
    });
    let [ours, theirs] = Side::BOTH.map(|side| battle.side(side).tally);
    let left: f32 = battle.remains().iter().map(|heap| heap.initial).sum();
    assert_eq!(left, 8.0 * (ours.dead + theirs.dead) as f32);
    let taken = left - battle.remains().iter().map(|heap| heap.amount).sum::<f32>();
    assert!(blows > 0 && salvaged > 0.0 && ours.recruited > 0);
    assert!(20.0 * ours.recruited as f32 <= taken + 0.1);
    let without = events_of(&built_in("field-hospital", &["what_if=no_scavengers"]), 2);
    assert_eq!(count(&without, |it| matches!(it, EventKind::Recruit)), 0);
}
