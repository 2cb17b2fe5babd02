//! Bodies among their friends, and troops who are told to go: each on twenty seeds, and then at other
//! sizes and places.

use std::{collections::BTreeMap, fmt::Debug};

use warhive::{Battle, EventKind, HaltCause, Scenario, Unit, Vec2};

use crate::support::{defenders, each_seed, group, parse, run_for};

#[track_caller]
fn holds<T: Debug + Send + 'static>(
    scenarios: &[Scenario],
    measure: impl Fn(Battle) -> T + Sync,
    is_right: impl Fn(&T) -> bool,
) {
    for (index, scenario) in scenarios.iter().enumerate() {
        let seeds = if index == 0 { 1..=20 } else { 21..=24 };
        let figures = each_seed(seeds, |seed| measure(Battle::new(scenario, seed)));
        assert!(figures.iter().all(&is_right), "scenario {index}: {figures:?}");
    }
}

/// A field of 300 by 200 m, with the enemy out of the way.
fn at_peace(seconds: u32, map: &str, groups: &str) -> Scenario {
    parse(&format!(
        "(opening: Pitched, time_limit: {seconds}, map: (size: (300, 200), {map}), retreat: (c1: false, c4: false),
          defenders: (base: (40, 35), general: (at: (60, 35), plan: KeepPlace), groups: [{groups}]),
          aggressors: (base: (260, 165), general: (at: (290, 190), plan: KeepPlace),
              groups: [(name: Onlookers, units: [(role: Infantry, count: 4)], at: (285, 185), plan: KeepPlace)]))"
    ))
}

/// The first of a side's groups gives up a man to be its General.
fn body(name: &str, role: &str, count: u32, stands: &str, plan: &str) -> String {
    let count = count + u32::from(name == "First");
    format!("(name: {name}, units: [(role: {role}, count: {count})], {stands}, plan: {plan}),")
}

fn both(battle: &Battle) -> Vec<Unit<'_>> {
    [group(battle, "First"), group(battle, "Second")].concat()
}

fn middle(units: &[Unit]) -> Vec2 {
    units.iter().map(|it| it.position).sum::<Vec2>() / units.len() as f32
}

fn place(battle: &Battle, name: &str) -> Vec2 {
    battle.scenario().places().find(|it| it.0 == name).unwrap().1
}

/// Each man, with the one who stands nearest to him.
fn with_nearest<'a>(units: &'a [Unit<'a>]) -> impl Iterator<Item = (&'a Unit<'a>, &'a Unit<'a>)> {
    units.iter().map(|unit| {
        let distance = |other: &&Unit| other.position.distance_squared(unit.position);
        let others = units.iter().filter(|other| other.id != unit.id);
        (unit, others.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap())
    })
}

/// The share of the men of two bodies whose nearest neighbour is of the other.
fn share_mingled(battle: &Battle) -> f32 {
    let units = both(battle);
    with_nearest(&units).filter(|(a, b)| a.group != b.group).count() as f32 / units.len() as f32
}

fn has_halted(events: &[warhive::Event], cause: HaltCause) -> bool {
    events.iter().any(|it| it.kind == EventKind::Halted { why: cause })
}

#[test]
fn the_later_of_two_bodies_forms_beside_a_place_that_is_held_and_says_so() {
    let sent = |station: &str, facing: &str, first: (u32, &str), second: (&str, u32, &str)| {
        let plan = format!("Hold(Station, {facing})");
        let groups = body("First", "Infantry", first.0, first.1, &plan)
            + &body("Second", second.0, second.1, second.2, &plan);
        at_peace(200, &format!("places: {{ Station: {station} }}"), &groups)
    };
    let scenarios = [
        sent(
            "(130, 100)",
            "East",
            (40, "at: (110, 100), facing: East"),
            ("Spearman", 40, "at: (70, 140), facing: East"),
        ),
        sent(
            "(160, 110)",
            "North",
            (150, "at: (160, 80), facing: North"),
            ("Militia", 90, "at: (80, 110), facing: East"),
        ),
        sent(
            "(150, 90)",
            "West",
            (24, "at: (110, 90), facing: East"),
            ("Infantry", 60, "at: (192, 90), facing: West"),
        ),
        sent(
            "(130, 120)",
            "South",
            (60, "at: (130, 130), facing: South"),
            ("Archer", 30, "at: (200, 80), facing: West"),
        ),
    ];
    let outcome = |mut battle: Battle| {
        let events = run_for(&mut battle, 150.0);
        let before = middle(&both(&battle));
        run_for(&mut battle, 20.0);
        let from_station = |name| middle(&group(&battle, name)).distance(place(&battle, "Station"));
        let farthest = from_station("First").max(from_station("Second"));
        (
            share_mingled(&battle),
            farthest,
            middle(&both(&battle)).distance(before),
            has_halted(&events, HaltCause::GoalTaken),
        )
    };
    holds(&scenarios, outcome, |&(mingled, farthest, shuffle, says_why)| {
        mingled <= 0.25 && farthest <= 40.0 && shuffle < 0.5 && says_why
    });
}

/// The greatest share of the men who overlap another at any moment, the same of those who stand among
/// the other body, and how far from its goal either body ends.
fn passing(mut battle: Battle) -> (f32, f32, f32) {
    let (mut overlapping, mut mingled, mut short) = (0f32, 0f32, f32::MAX);
    while battle.outcome().is_none() && short > 1.0 {
        run_for(&mut battle, 0.5);
        let units = both(&battle);
        let overlaps = with_nearest(&units).filter(|(a, b)| a.position.distance(b.position) < 0.8);
        overlapping = overlapping.max(overlaps.count() as f32 / units.len() as f32);
        mingled = mingled.max(share_mingled(&battle));
        let from_goal =
            |name| middle(&group(&battle, name)).distance(place(&battle, &format!("{name}Goal")));
        short = from_goal("First").max(from_goal("Second"));
    }
    (overlapping, mingled, short)
}

fn travellers(first: (u32, &str, &str), second: (u32, &str, &str), terrain: &str) -> Scenario {
    let groups = body("First", "Infantry", first.0, first.1, "[March(FirstGoal), KeepPlace]")
        + &body("Second", "Infantry", second.0, second.1, "[March(SecondGoal), KeepPlace]");
    let map = format!(
        "places: {{ FirstGoal: {}, SecondGoal: {} }}, terrain: [{terrain}]",
        first.2, second.2
    );
    at_peace(500, &map, &groups)
}

fn river(width: u32, y: u32, bridge: u32) -> String {
    let (west, east) = (146 - width / 2, 154 + width / 2);
    format!(
        "Water(Strip([(150, -10), (150, 210)], {width})), Bridge(Strip([({west}, {y}), ({east}, {y})], {bridge}))"
    )
}

#[test]
fn two_bodies_take_turns_at_a_bridge() {
    let scenarios = [
        travellers(
            (60, "at: (100, 80), facing: East", "(210, 80)"),
            (60, "at: (200, 80), facing: West", "(90, 80)"),
            &river(30, 80, 5),
        ),
        // They are both on it before either can see the other.
        travellers(
            (40, "at: (90, 110), facing: East", "(225, 110)"),
            (90, "at: (214, 110), facing: West", "(75, 110)"),
            &river(70, 110, 3),
        ),
        travellers(
            (120, "at: (110, 100), facing: East", "(230, 70)"),
            (50, "at: (230, 130), facing: West", "(80, 140)"),
            &river(20, 100, 8),
        ),
        // Both from the same bank.
        travellers(
            (60, "at: (105, 75), facing: East", "(230, 70)"),
            (60, "at: (105, 125), facing: East", "(230, 130)"),
            &river(30, 100, 5),
        ),
    ];
    holds(&scenarios, passing, |&(overlapping, _, short)| overlapping <= 0.1 && short <= 3.0);
}

#[test]
fn bodies_in_the_open_go_round_each_other() {
    let first = (100, "at: (90, 100), facing: East", "(210, 100)");
    let scenarios = [
        travellers(first, (80, "at: (140, 100), facing: East", "(140, 100)"), ""),
        travellers(first, (100, "at: (210, 100), facing: West", "(90, 100)"), ""),
        travellers(first, (60, "at: (150, 40), facing: North", "(150, 165)"), ""),
    ];
    holds(&scenarios, passing, |&(_, mingled, short)| mingled <= 0.1 && short <= 3.0);
}

#[test]
fn light_troops_pass_through_their_friends() {
    let groups = body(
        "First",
        "Skirmisher",
        60,
        "at: (110, 100), facing: East",
        "[March(FirstGoal), KeepPlace]",
    ) + &body("Second", "Infantry", 80, "at: (140, 100), facing: East", "KeepPlace");
    let scenario =
        at_peace(100, "places: { FirstGoal: (180, 100), SecondGoal: (140, 100) }", &groups);
    let (_, mingled, short) = passing(Battle::new(&scenario, 1));
    assert!(mingled > 0.3 && short <= 3.0, "{mingled} {short}");
}

#[test]
fn a_body_with_no_way_round_says_why_it_waits_and_is_let_through_in_the_end() {
    let lane = "Wall(Strip([(120, 82), (200, 82)], 2)), Wall(Strip([(120, 118), (200, 118)], 2))";
    let scenario = travellers(
        (40, "at: (130, 100), facing: East", "(190, 100)"),
        (40, "at: (160, 100), facing: East", "(160, 100)"),
        lane,
    );
    let mut battle = Battle::new(&scenario, 1);
    assert!(has_halted(&run_for(&mut battle, 30.0), HaltCause::FriendsInTheWay));
    assert!(share_mingled(&battle) <= 0.2 && middle(&group(&battle, "First")).x < 157.0);
    assert!(passing(battle).2 <= 3.0);
}

#[test]
fn a_body_that_is_halted_on_a_bridge_gets_off_it_first() {
    let plan = "[For(35, March((220, 80))), KeepPlace]";
    let first = body("First", "Infantry", 60, "at: (110, 80), facing: East", plan);
    let mut battle =
        Battle::new(&at_peace(200, &format!("terrain: [{}]", river(30, 80, 5)), &first), 1);
    let on_the_bridge = |battle: &Battle| {
        group(battle, "First").iter().filter(|it| (it.position.x - 150.0).abs() < 15.0).count()
    };
    run_for(&mut battle, 35.0);
    assert!(on_the_bridge(&battle) > 20);
    run_for(&mut battle, 90.0);
    assert!(on_the_bridge(&battle) == 0 && middle(&group(&battle, "First")).x > 165.0);
}

#[test]
fn a_body_that_is_sent_against_an_enemy_whom_friends_are_fighting_comes_up_beside_them() {
    let fight = |count: u32, reserve: u32| {
        parse(&format!(
            "(opening: Pitched, time_limit: 90, map: (size: (300, 200)), retreat: (c1: false, c2: false), unit: (health: 999),
              defenders: (base: (40, 100), general: (at: (50, 140), plan: KeepPlace), groups: [{}{}]),
              aggressors: (base: (260, 100), general: (at: (250, 140), plan: KeepPlace), groups: [{}]))",
            body("First", "Militia", count, "at: (140, 100), facing: East", "Become(Charge)"),
            body("Second", "Militia", reserve, "at: (105, 100), facing: East", "Become(Charge)"),
            body("Foe", "Attacker", count, "at: (165, 100), facing: West", "KeepPlace"),
        ))
    };
    let joining = |mut battle: Battle| {
        battle.finish();
        (
            group(&battle, "Second").iter().filter(|it| it.last_strike.is_some()).count(),
            share_mingled(&battle),
        )
    };
    holds(&[fight(60, 60), fight(200, 40)], joining, |&(strikers, mingled)| {
        strikers >= 4 && mingled <= 0.25
    });
}

#[test]
fn shooters_go_when_they_are_told() {
    let recalled = |role: &str, count: u32, refuge: &str, plan: &str, more: &str| {
        parse(&format!(
            "(opening: Pitched, time_limit: 120, map: (size: (300, 200), places: {{ Refuge: {refuge} }}),
              messages: (loss: 0), retreat: (c1: false, c2: false),
              defenders: (base: (30, 100), {more}
                  general: (at: (80, 100), plan: [WaitUntil(After(10)), Order(Bows, [{plan}, KeepPlace], 9), KeepPlace]),
                  groups: [(name: Bows, units: [(role: {role}, count: {count})], at: (140, 100), facing: East, plan: KeepPlace)]),
              aggressors: (base: (270, 100), general: (at: (250, 100), plan: KeepPlace),
                  groups: [(name: Foot, units: [(role: Infantry, count: 41)], at: (195, 100), facing: West, plan: KeepPlace)]))"
        ))
    };
    let scenarios = [
        recalled("Archer", 31, "(60, 140)", "MoveTo(Refuge, Run)", ""),
        recalled("Archer", 90, "(130, 160)", "March(Refuge)", ""),
        recalled(
            "HorseArcher, missile: (range: 70), sight: 70",
            24,
            "(110, 30)",
            "MoveTo(Refuge, Run)",
            "formation: (drilled: false),",
        ),
    ];
    let shots_and_end = |mut battle: Battle| {
        let is_shot = |it: &warhive::Event| matches!(it.kind, EventKind::Shot { .. });
        assert!(run_for(&mut battle, 10.0).iter().any(is_shot));
        let mut men: BTreeMap<_, _> =
            group(&battle, "Bows").iter().map(|it| (it.id, (it.position, 0))).collect();
        while battle.outcome().is_none() {
            battle.step();
            for id in battle.events().iter().filter(|it| is_shot(it)).filter_map(|it| it.unit) {
                men.entry(id).and_modify(|(from, shots)| {
                    *shots += u32::from(battle.unit(id).position.distance(*from) < 10.0)
                });
            }
        }
        let mut shots: Vec<_> = men.into_values().map(|(_, shots)| shots).collect();
        shots.sort();
        (shots[shots.len() / 2], middle(&group(&battle, "Bows")).distance(place(&battle, "Refuge")))
    };
    holds(&scenarios, shots_and_end, |&(shots, from_refuge)| shots <= 2 && from_refuge <= 5.0);
}

#[test]
fn riders_go_round_foot_into_the_open_and_keep_shooting() {
    let chased = |size: &str, riders: (u32, &str), foot: (u32, &str)| {
        parse(&format!(
            "(opening: Pitched, time_limit: 200, map: (size: {size}), retreat: (c1: false, c2: false, c3: false, c4: false),
              roles: {{ Rider: (role: HorseArcher, stamina: 10000, missile: (ammunition: 200, damage: 1)) }},
              defenders: (base: (40, 260), general: (at: (200, 270), plan: KeepPlace),
                  groups: [(name: Riders, units: [(role: Rider, count: {})], {}, plan: KeepPlace)]),
              aggressors: (base: (265, 100), general: (at: (250, 100), plan: KeepPlace),
                  groups: [(name: Foot, units: [(role: Infantry, count: {})], {}, plan: Assault(Enemy))]))",
            riders.0 + 1, riders.1, foot.0 + 1, foot.1
        ))
    };
    let scenarios = [
        chased(
            "(300, 300)",
            (20, "at: (70, 100), facing: East"),
            (30, "at: (115, 100), facing: West"),
        ),
        chased(
            "(400, 300)",
            (40, "at: (130, 50), facing: North"),
            (50, "at: (130, 92), facing: South"),
        ),
        chased(
            "(300, 400)",
            (12, "at: (50, 50), facing: East"),
            (20, "at: (80, 75), facing: West"),
        ),
    ];
    let struck_and_shots = |mut battle: Battle| {
        let riders: Vec<_> = group(&battle, "Riders").iter().map(|it| it.id).collect();
        let events = run_for(&mut battle, f64::INFINITY);
        let is_struck = |id| {
            events
                .iter()
                .any(|it| matches!(it.kind, EventKind::Blow { target, .. } if target == id))
        };
        let late_shots =
            events.iter().filter(|it| it.tick > 2_000 && matches!(it.kind, EventKind::Shot { .. }));
        let each = |count: usize| count as f32 / riders.len() as f32;
        (each(riders.iter().filter(|&&id| is_struck(id)).count()), each(late_shots.count()))
    };
    holds(&scenarios, struck_and_shots, |&(struck, shots)| struck <= 0.25 && shots >= 3.0);
}

#[test]
fn a_body_narrows_its_front_to_pass_between_two_others() {
    let groups =
        body(
            "First",
            "Infantry",
            120,
            "at: (110, 100), files: 20, facing: East",
            "[March(FirstGoal), KeepPlace]",
        ) + &body(
            "Second",
            "Infantry",
            120,
            "at: (150, 133), files: 20, facing: East",
            "KeepPlace",
        ) + &body("Third", "Infantry", 120, "at: (150, 67), files: 20, facing: East", "KeepPlace");
    let map = "places: { FirstGoal: (190, 100), SecondGoal: (150, 133) },
        terrain: [Wall(Strip([(100, 155), (200, 155)], 2)), Wall(Strip([(100, 46), (200, 46)], 2))]";
    let scenario = at_peace(200, map, &groups);
    holds(&[scenario], passing, |&(overlapping, _, short)| overlapping <= 0.02 && short <= 3.0);
}

#[test]
fn a_general_who_extends_his_line_does_not_put_one_body_in_another() {
    let scenario = parse(
        "(opening: Pitched, defenders: (units: [(role: Militia, count: 1500)]), aggressors: (units: [(role: Attacker, count: 1500)]))",
    );
    let most_mingled = each_seed(1..=4, |seed| {
        let (mut battle, mut most) = (Battle::new(&scenario, seed), 0f32);
        while !run_for(&mut battle, 4.0).iter().any(|it| it.kind == EventKind::FirstBlood) {
            let units: Vec<_> = defenders(&battle).filter(|it| it.place.is_some()).collect();
            let mingled = with_nearest(&units).filter(|(a, b)| a.group != b.group).count();
            most = most.max(mingled as f32 / units.len() as f32);
        }
        most
    });
    assert!(most_mingled.iter().all(|&it| it < 0.1), "{most_mingled:?}");
}
