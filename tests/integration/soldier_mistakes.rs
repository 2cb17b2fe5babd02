//! Things that no soldier or officer would do, each on twenty seeds and then at another size.

use std::{collections::BTreeMap, fmt::Debug};

use bevy::math::Vec2;
use warhive::{Battle, Event, EventKind, Scenario, Side};

use crate::support::{each_seed, parse, run_for};

/// `measure` is given the battle at its end, with all its events.
#[track_caller]
fn holds<T: Debug + Send + 'static>(
    [first, other]: [Scenario; 2],
    measure: impl Fn(&Battle, &[Event]) -> T + Sync,
    is_right: impl Fn(&T) -> bool,
) {
    for (scenario, seeds) in [(first, 1..=20), (other, 21..=24)] {
        let figures = each_seed(seeds.clone(), |seed| {
            let mut battle = Battle::new(&scenario, seed);
            let events = run_for(&mut battle, f64::INFINITY);
            measure(&battle, &events)
        });
        assert!(figures.iter().all(&is_right), "seeds {seeds:?}: {figures:?}");
    }
}

/// The seconds at which a side did something.
fn times(battle: &Battle, events: &[Event], side: Side, is_it: fn(&EventKind) -> bool) -> Vec<f32> {
    let events = events.iter().filter(|event| event.side == Some(side) && is_it(&event.kind));
    events.map(|event| event.tick as f32 / battle.tick_rate() as f32).collect()
}

fn is_blow(kind: &EventKind) -> bool {
    matches!(kind, EventKind::Blow { .. })
}

fn winner(battle: &Battle, _: &[Event]) -> Option<Side> {
    battle.outcome().unwrap().winner
}

#[test]
fn raiders_on_a_big_map_bring_on_a_battle() {
    let raid = |size, fighters, others| {
        parse(&format!(
            "(time_limit: 1200, map: (size: {size}),
              defenders: (units: [(role: Militia, count: {fighters}), (role: Harvester, count: {others})]),
              aggressors: (units: [(role: Attacker, count: {fighters}), (role: Scout, count: {others})]))"
        ))
    };
    holds([raid("(800, 800)", 33, 7), raid("(1000, 500)", 50, 4)], winner, Option::is_some);
}

#[test]
fn a_retreat_goes_round_an_enemy_who_bars_the_way_home() {
    let barred = |party, block| {
        parse(&format!(
            "(opening: Pitched, time_limit: 240, map: (size: (300, 200)),
              defenders: (base: (35, 100), groups: [(name: Party, units: [{party}], at: (190, 100), facing: West)]),
              aggressors: (base: (265, 170), general: (at: (150, 100), plan: KeepPlace),
                groups: [(name: Block, units: [{block}], at: (160, 100), facing: East, plan: KeepPlace)]))"
        ))
    };
    let scenarios = [
        barred("(role: Militia, count: 31)", "(role: Infantry, count: 100)"),
        barred("(role: Attacker, count: 45)", "(role: Spearman, count: 170)"),
    ];
    let lost = |battle: &Battle, _: &[Event]| {
        let tally = battle.side(Side::Defenders).tally;
        tally.dead + tally.captured
    };
    holds(scenarios, lost, |&lost| lost <= 7);
}

#[test]
fn horse_and_foot_who_are_sent_together_arrive_together() {
    let march = |foot, horse| {
        parse(&format!(
            "(opening: Pitched, time_limit: 200, map: (size: (360, 140), line_gap: 220),
              defenders: (messages: (loss: 0), units: [{foot}, (role: Cavalry, count: {horse}, sight: 45)],
                general: (plan: [Order(Troops, [March((260, 70)), KeepPlace], 5), KeepPlace])),
              aggressors: (units: [(role: Attacker, count: 5)], general: (plan: KeepPlace), retreat: (c1: false)))"
        ))
    };
    let scenarios =
        [march("(role: Infantry, count: 21)", 20), march("(role: Spearman, count: 50)", 9)];
    let spread = |battle: &Battle, events: &[Event]| {
        let mut firsts = BTreeMap::new();
        for event in events.iter().filter(|event| event.side == Some(Side::Defenders)) {
            if matches!(event.kind, EventKind::Sighting { .. }) {
                firsts.entry(event.unit).or_insert(event.tick);
            }
        }
        let mut ticks: Vec<_> = firsts.into_values().collect();
        assert!(ticks.len() >= 36, "only {} saw the enemy", ticks.len());
        ticks.sort();
        let tenth = ticks.len() / 10;
        (ticks[ticks.len() - 1 - tenth] - ticks[tenth]) as f32 / battle.tick_rate() as f32
    };
    holds(scenarios, spread, |&seconds| seconds <= 12.0);
}

#[test]
fn a_volley_is_not_spent_on_the_nearest_man() {
    let volley = |shooters, line| {
        parse(&format!(
            "(opening: Pitched, time_limit: 10, map: (size: (240, 160)),
              defenders: (general: (at: (60, 80), plan: KeepPlace),
                groups: [(name: Bows, units: [{shooters}], at: (100, 80), facing: East, plan: KeepPlace)]),
              aggressors: (general: (at: (200, 80), plan: KeepPlace), groups: [
                (name: Line, {line}, facing: West, plan: KeepPlace),
                (name: Picket, units: [(role: Attacker)], at: (136, 80), facing: West, plan: KeepPlace)]))"
        ))
    };
    let scenarios = [
        volley(
            "(role: Archer, count: 101)",
            "units: [(role: Attacker, count: 61)], at: (150, 80), files: 30",
        ),
        volley(
            "(role: HorseArcher, count: 41)",
            "units: [(role: Infantry, count: 40)], at: (144, 80), files: 20",
        ),
    ];
    let share_on_one_spot = |_: &Battle, events: &[Event]| {
        let mut firsts = BTreeMap::new();
        for event in events {
            if let EventKind::Shot { position } = event.kind {
                firsts.entry(event.unit).or_insert(position);
            }
        }
        assert!(firsts.len() >= 30, "only {} shot", firsts.len());
        let near = |spot: &Vec2| firsts.values().filter(|it| it.distance(*spot) <= 3.0).count();
        firsts.values().map(near).max().unwrap() as f32 / firsts.len() as f32
    };
    holds(scenarios, share_on_one_spot, |&share| share <= 0.5);
}

#[test]
fn a_patrol_that_has_rallied_takes_up_its_beat_again() {
    let patrol = |watch: u32, hurt: u32| {
        let wound = |unit| format!("(at: 24, side: defenders, unit: {unit}, deed: Wound),");
        let wounds: String = (21..21 + hurt).map(wound).collect();
        parse(&format!(
            "(time_limit: 600, command: (troops_per_captain: 20), interventions: [{wounds}],
              map: (size: (320, 200), sites: 0, terrain: [Forest(Circle(Copse, 6))],
                places: {{ Mill: (70, 100), Oak: (170, 100), Copse: (170, 125) }}),
              defenders: (base: (30, 100), stock: 300, retreat: (rally: true), groups: [
                (name: Garrison, units: [(role: Militia, count: 20)], at: (50, 70), plan: KeepPlace),
                (name: Watch, units: [(role: Militia, count: {watch}, range: 30)], at: Mill, facing: East,
                 plan: Patrol(Oak, Mill))]),
              aggressors: (base: (290, 30), general: (at: (270, 30), plan: KeepPlace),
                retreat: (c1: false, c2: false, c4: false), groups: [
                (name: Raiders, units: [(role: Attacker, count: 4)], at: (110, 100), facing: West,
                 plan: [For(26, KeepPlace), Become(Withdraw), GoTo(Home, Run), KeepPlace]),
                (name: Lookout, units: [(role: Attacker, sight: 30)], at: Copse, plan: KeepPlace)]))"
        ))
    };
    let rounds = |battle: &Battle, events: &[Event]| {
        let is_retreat = |kind: &EventKind| matches!(kind, EventKind::Retreat { .. });
        assert!(!times(battle, events, Side::Defenders, is_retreat).is_empty());
        let lookout = battle.units().find(|unit| unit.group == Some("Lookout")).map(|it| it.id);
        let his: Vec<_> = events.iter().filter(|event| event.unit == lookout).cloned().collect();
        let is_sighting = |kind: &EventKind| matches!(kind, EventKind::Sighting { .. });
        times(battle, &his, Side::Aggressors, is_sighting).iter().filter(|&&it| it > 100.0).count()
    };
    holds([patrol(10, 6), patrol(14, 10)], rounds, |&rounds| rounds >= 2);
}

#[test]
fn men_who_are_shot_at_from_out_of_sight_close_or_get_away() {
    let shot_at = |foot, bows| {
        parse(&format!(
            "(opening: Pitched, time_limit: 120, map: (size: (260, 160)),
              defenders: (assaults: false, groups: [(name: Foot, units: [{foot}], at: (100, 80), facing: East)]),
              aggressors: (retreat: (c1: false), groups: [(name: Bows, units: [(role: Archer, count: 20)], {bows}, plan: KeepPlace)]))"
        ))
    };
    let scenarios = [
        shot_at("(role: Militia, count: 41)", "at: (160, 80), facing: West"),
        shot_at("(role: Spearman, count: 70)", "at: (100, 145), facing: South"),
    ];
    let answer = |battle: &Battle, events: &[Event]| {
        let is_hit = |kind: &EventKind| matches!(kind, EventKind::MissileHit { .. });
        let first_hit = times(battle, events, Side::Aggressors, is_hit)[0];
        let first_blow = times(battle, events, Side::Defenders, is_blow).first().copied();
        (first_blow.map(|it| it - first_hit), battle.side(Side::Defenders).tally.dead)
    };
    holds(scenarios, answer, |&(delay, dead)| delay.is_some_and(|it| it <= 45.0) || dead <= 4);
}

#[test]
fn silence_alone_is_no_cause_to_surrender() {
    let far_apart = |delay, count| {
        parse(&format!(
            "(opening: Pitched, time_limit: 200, map: (size: (600, 200)),
              defenders: (base: (30, 100), general: (at: (45, 100)), messages: (delay: {delay}, loss: 0.05),
                groups: [(name: Host, units: [(role: Militia, count: {count})], at: (330, 100), plan: KeepPlace)]),
              aggressors: (base: (570, 100), assaults: false,
                groups: [(name: Few, units: [(role: Attacker, count: 20)], at: (530, 100))]))"
        ))
    };
    let gives_up_unfought = |_: &Battle, events: &[Event]| {
        let mut unfought = events.iter().take_while(|event| !is_blow(&event.kind));
        unfought.any(|event| event.kind == EventKind::Surrender)
    };
    holds([far_apart(10, 60), far_apart(25, 25)], gives_up_unfought, |gives_up| !gives_up);
}

#[test]
fn a_wide_line_is_not_beaten_by_a_tenth_of_its_number() {
    let wide = |many: u32, role| {
        parse(&format!(
            "(opening: Pitched, time_limit: 400, map: (size: (300, 800)),
              defenders: (units: [(role: Militia, count: {many})], formation: (aspect: {many})),
              aggressors: (units: [(role: {role}, count: {})]))",
            many / 10
        ))
    };
    let scenarios = [wide(400, "Attacker"), wide(250, "Infantry")];
    holds(scenarios, winner, |&winner| winner == Some(Side::Defenders));
}

#[test]
fn an_army_is_not_led_away_by_one_rider() {
    let teased = |host: u32, circuit| {
        parse(&format!(
            "(opening: Pitched, time_limit: 400, map: (size: (420, 300)),
              actions: {{ Lure: (takes: [to], steps: [Until(Near(to, 5), Repeat([
                  Until(EnemyWithin(20), Repeat(Wait(1))), Until(Not(EnemyWithin(28)), GoTo(to, Run))]))]) }},
              defenders: (base: (35, 150), retreat: (c1: false), general: (at: (45, 150), plan: KeepPlace), groups: [
                (name: Garrison, units: [(role: Militia, count: 20)], at: (60, 150), plan: KeepPlace),
                (name: Rider, units: [(role: Cavalry, stamina: 10000)], at: (300, 150),
                 plan: [Become(Withdraw), Repeat([{circuit}])])]),
              aggressors: (base: (385, 150), general: (plan: Command(Charge)),
                groups: [(name: Host, units: [(role: Attacker, count: {host})], at: (330, 150))]))"
        ))
    };
    let scenarios = [
        teased(60, "Lure((230, 150)), Lure((230, 260)), Lure((340, 260)), Lure((340, 150))"),
        teased(140, "Lure((260, 40)), Lure((390, 40)), Lure((390, 260)), Lure((260, 260))"),
    ];
    let strikes_the_garrison = |_: &Battle, events: &[Event]| {
        events.iter().any(|it| is_blow(&it.kind) && it.group.as_deref() == Some("Garrison"))
    };
    holds(scenarios, strikes_the_garrison, |&it| it);
}
