//! Battles at their true size and pace: their defaults, their resolutions, their endings and their mistakes.

use bevy::math::{Vec2, vec2};
use proptest::prelude::*;
use warhive::{Battle, Deed, Ending, EventKind, Input, Post, Side, UnitId};
use warhive_story::Pace;

use crate::support::{
    BOUTS, assert_mentions, built_in, each_seed, error, fight, group, parse, run_for, slow_cases,
    stdout, warhive, with,
};

fn equal(role: &str, count: u32) -> String {
    let army = format!("(units: [(role: {role}, count: {count})])");
    format!("(opening: Pitched, defenders: {army}, aggressors: {army})")
}

/// One body a side, 200 m apart, with the fields and the plan of each.
fn duel(terrain: &str, west: &str, east: &str) -> String {
    format!(
        "(opening: Pitched, combat: Bouts, resolution: 8, map: (size: (1000, 700), terrain: [{terrain}]),
          defenders: (groups: [(name: Blue, at: (400, 350), facing: East, {west})]),
          aggressors: (groups: [(name: Red, at: (600, 350), facing: West, {east})]))"
    )
}

const CHARGING: &str = "units: [(role: Hoplite, count: 800)], plan: Become(Charge)";

#[test]
fn the_simplest_pitched_file_ends_with_most_men_alive() {
    let mut losses = each_seed(1..=5, |seed| {
        let battle = fight(&parse(&equal("Infantry", 300)), seed, |_| ());
        let winner = battle.outcome().unwrap().winner.unwrap();
        let [won, lost] = [winner, winner.enemy()].map(|it| battle.side(it).tally);
        assert!(
            won.loss() < 0.15 && won.loss() < lost.loss() && lost.loss() < 0.5,
            "{won:?} {lost:?}"
        );
        assert!(lost.dead_when_decided.unwrap() < lost.dead);
        let (contact, decided) =
            (battle.contact_seconds().unwrap(), battle.decided_seconds().unwrap());
        assert!(contact + 300.0 < decided && decided < battle.seconds(), "{contact} {decided}");
        lost.loss()
    });
    losses.sort_by(f64::total_cmp);
    assert!(losses[2] < 0.4, "{losses:?}");
}

#[test]
fn the_kind_of_combat_follows_from_the_file() {
    let has_bouts = |text: &str, overrides| with(text, overrides).settings.has_bouts();
    let short = equal("Infantry", 90).replace("opening:", "time_limit: 600, opening:");
    assert!(has_bouts(&equal("Infantry", 90), &[]));
    assert!(has_bouts(&equal("Infantry", 90), &["time_limit=60"]));
    assert!(!has_bouts(&equal("Infantry", 90), &["combat=Blows"]));
    assert!(!has_bouts(&equal("Militia", 90), &[]));
    assert!(!has_bouts(&short, &["time_limit=9000"]));
    assert!(has_bouts(&short.replace("Infantry", "Hoplite"), &[]));
    assert!(
        parse(&equal("Militia", 90)).settings.has_morale()
            && !built_in("raid", &[]).settings.has_morale()
    );
}

#[test]
fn one_rank_that_charges_loses_to_the_default_general_and_never_leaves_unfought() {
    let text = "(opening: Pitched, map: (size: (420, 300)), defenders: (units: [(role: Infantry, count: 120)]),
        aggressors: (groups: [(name: Line, units: [(role: Infantry, count: 120)], files: 120, at: (235, 150),
                               facing: West, plan: Become(Charge))]))";
    for overrides in [&[][..], &["aggressors.retreat=(c1: true, c2: true)"]] {
        let scenario = with(text, overrides);
        let losses = each_seed(1..=10, |seed| {
            let battle = fight(&scenario, seed, |_| ());
            assert!(battle.contact_seconds().is_some());
            u32::from(battle.outcome().unwrap().winner == Some(Side::Defenders))
        });
        assert!(losses.iter().sum::<u32>() >= 8, "{losses:?}");
    }
}

#[test]
fn a_body_covers_the_same_ground_at_any_resolution() {
    for resolution in [1, 16, 64] {
        let text = duel("", "units: [(role: Hoplite, count: 4000)], ranks: 8", CHARGING);
        let battle = Battle::new(&with(&text, &[&format!("resolution={resolution}")]), 1);
        let units = group(&battle, "Blue");
        let north = units.iter().map(|it| it.position.y).fold(0.0, f32::max);
        assert!((north - 350.0 - 225.0).abs() < 6.0, "{resolution}: {north}");
        assert_eq!(battle.side(Side::Defenders).tally.deployed, 4000);
        assert!(units.len().abs_diff(4000 / resolution) <= 8, "{resolution}: {}", units.len());
    }
}

#[test]
fn a_group_of_no_given_depth_stands_deeper_to_fit_its_ground() {
    let text = duel("", "units: [(role: LightHorse, count: 600)]", CHARGING);
    let battle = Battle::new(&with(&text, &["defenders.groups.Blue.at=(400, 100)"]), 1);
    let north = group(&battle, "Blue").iter().map(|it| it.position.y).fold(0.0, f32::max);
    assert!((180.0..=200.0).contains(&north), "{north}");
}

#[test]
fn a_group_is_off_the_field_until_it_arrives() {
    let mut battle = Battle::new(&parse(BOUTS), 1);
    run_for(&mut battle, 236.0);
    assert!(group(&battle, "Riders").is_empty());
    assert!(run_for(&mut battle, 8.0).iter().any(|it| it.kind == EventKind::Arrived));
    assert_eq!(group(&battle, "Riders").iter().map(|it| it.men).sum::<u32>(), 100);
}

#[test]
fn nobody_can_strike_a_group_that_has_yet_to_arrive() {
    let late = "units: [(role: Hoplite, count: 800)], arrives: 900";
    let text = duel("", late, "units: [(role: Warrior, count: 800)]");
    let mut battle = Battle::new(&parse(&text), 1);
    while battle.seconds() < 890.0 && battle.outcome().is_none() {
        battle.step();
        let of_the_group = battle.units().filter(|it| it.group == Some("Blue"));
        assert!(
            of_the_group
                .map(|it| battle.appearances()[it.id.index()])
                .all(|it| it.is_awaited && it.fell.is_none())
        );
    }
}

#[test]
fn a_column_of_thousands_wheels_and_crosses_a_ford() {
    let river =
        "Water(Strip([(470, -10), (470, 710)], 20)), Ford(Strip([(450, 550), (490, 550)], 40))";
    let column = "units: [(role: Billman, count: 3000)], formation: Column, plan: [March((750, 550)), KeepPlace]";
    let text = duel(river, column, "units: [(role: Hoplite, count: 80)], plan: KeepPlace");
    let mut battle = Battle::new(
        &with(
            &text,
            &["defenders.groups.Blue.at=(250, 200)", "aggressors.groups.Red.at=(900, 100)"],
        ),
        1,
    );
    run_for(&mut battle, 1_200.0);
    assert!(
        group(&battle, "Blue").iter().all(|it| it.position.distance(vec2(750.0, 550.0)) < 90.0)
    );
}

#[test]
fn a_body_files_over_a_bridge_and_forms_again() {
    let river =
        "Water(Strip([(470, -10), (470, 710)], 20)), Bridge(Strip([(450, 420), (490, 420)], 8))";
    let marching = "units: [(role: Hoplite, count: 800)], ranks: 8, plan: [MoveTo((560, 550), Walk), KeepPlace]";
    let text = duel(river, marching, "units: [(role: Hoplite, count: 80)], plan: KeepPlace");
    let mut battle = Battle::new(&with(&text, &["aggressors.groups.Red.at=(900, 100)"]), 1);
    while battle.seconds() < 700.0 {
        battle.step();
        let is_swimming = |it: &warhive::Unit| {
            (it.position.x - 470.0).abs() < 8.0 && (it.position.y - 420.0).abs() > 6.0
        };
        assert!(!group(&battle, "Blue").iter().any(is_swimming), "at {}", battle.seconds());
    }
    let units = group(&battle, "Blue");
    assert!(
        units
            .iter()
            .all(|it| (it.position.x - 560.0).abs() < 8.0 && (it.position.y - 550.0).abs() < 50.0)
    );
}

#[test]
fn the_ending_says_how_the_loser_left() {
    let ending =
        |text: &str, overrides| fight(&with(text, overrides), 1, |_| ()).outcome().unwrap();
    let strong = "units: [(role: Hoplite, count: 2400, quality: Elite)], plan: Become(Charge)";
    assert_eq!(ending(&duel("", strong, CHARGING), &[]).ending, Ending::Rout);

    let waiting = strong.replace("Become(Charge)", "KeepPlace");
    let drawn_off = ending(
        &duel("", &waiting, CHARGING),
        &["aggressors.general.plan=[Wait(20), Command(Retreat)]"],
    );
    assert_eq!((drawn_off.ending, drawn_off.winner), (Ending::Repulse, Some(Side::Defenders)));

    let ring = [
        ("North", "(500, 420)", "South"),
        ("South", "(500, 280)", "North"),
        ("East", "(570, 350)", "West"),
        ("West", "(430, 350)", "East"),
    ];
    let ring = ring.map(|(name, at, facing)| {
        format!("(name: From{name}, at: {at}, facing: {facing}, {CHARGING})")
    });
    let surrounded = [
        &format!("defenders.groups=[{}]", ring.join(", ")),
        "aggressors.groups.Red=(at: (500, 350), formation: Square, plan: KeepPlace)",
    ];
    let scenario = with(&duel("", CHARGING, CHARGING), &surrounded);
    let surrenders = each_seed(1..=6, |seed| {
        let battle = fight(&scenario, seed, |_| ());
        let (tally, ending) =
            (battle.side(Side::Aggressors).tally, battle.outcome().unwrap().ending);
        assert_eq!(ending == Ending::Surrender, tally.captured > tally.standing, "{tally:?}");
        ending == Ending::Surrender
    });
    assert!(surrenders.contains(&true));
}

#[test]
fn threads_and_a_rewind_leave_the_battle_the_same() {
    let scenario = with(BOUTS, &["resolution=1"]);
    let [mut one, mut three] = [1, 3].map(|threads| {
        let mut battle = Battle::new(&scenario, 2);
        battle.use_threads(threads);
        run_for(&mut battle, 200.0);
        battle
    });
    let snapshot = three.snapshot();
    run_for(&mut three, 50.0);
    three.restore(&snapshot);
    [&mut one, &mut three].into_iter().for_each(|it| _ = run_for(it, 200.0));
    assert!(one.contact_seconds().is_some());
    assert_eq!(one.state_hash(), three.state_hash());
}

#[test]
fn a_unit_that_is_taken_over_leaves_its_body_and_falls_in_again() {
    let mut battle = Battle::new(&parse(&duel("", CHARGING, CHARGING)), 1);
    let id = group(&battle, "Blue").iter().find(|it| it.is_dormant).unwrap().id;
    battle.input(Input::Drive(id, Default::default())).unwrap();
    run_for(&mut battle, 12.0);
    assert!(battle.unit(id).place.is_none() && battle.unit(id).position.x < 405.0);
    battle.input(Input::Release(id)).unwrap();
    run_for(&mut battle, 50.0);
    assert!(battle.unit(id).place.is_some() && battle.unit(id).position.x > 450.0);
}

#[test]
fn a_played_general_sends_a_body_to_its_post_and_reinforcements_join_their_body() {
    let mut battle =
        Battle::new(&built_in("generals", &["aggressors.general=(plan: KeepPlace)"]), 1);
    let (general, mut post) = (UnitId(0), Post::new(vec2(450.0, 300.0), Vec2::Y));
    post.frontage = Some(90.0);
    let right = battle.scenario().groups(Side::Defenders).position(|it| it == "Right");
    for input in [
        Input::TakeCommand(general),
        Input::Place { officer: general, group: right.map(|it| it as u8), post },
        Input::Intervene(general, Deed::Reinforce(5)),
    ] {
        battle.input(input).unwrap();
    }
    let before = battle.units().len();
    let events = run_for(&mut battle, 700.0);
    assert!(events.iter().any(|it| matches!(it.kind, EventKind::CourierArrived { .. })));
    let units: Vec<_> =
        group(&battle, "Right").into_iter().filter(|it| it.side == Side::Defenders).collect();
    for unit in &units {
        assert!(
            (unit.position - post.at).abs().cmplt(vec2(52.0, 10.0)).all() && unit.facing.y > 0.9,
            "{unit:?}"
        );
    }
    assert!(units.iter().any(|it| it.position.x > post.at.x + 37.0));
    assert_eq!(battle.units().skip(before).filter(|it| it.place.is_some()).count(), 5);
}

#[test]
fn nobody_jumps_as_his_body_forms_breaks_or_rallies() {
    let mut before: Vec<Vec2> = Vec::new();
    fight(&built_in("generals", &[]), 1, |battle| {
        // A courier is the fastest.
        let most = 12.0 / battle.tick_rate() as f32;
        for (unit, position) in battle.units().zip(&before) {
            assert!(unit.position.distance(*position) < most, "{unit:?} was at {position}");
        }
        before = battle.units().map(|it| it.position).collect();
    });
}

#[test]
fn a_battle_is_watched_in_about_three_minutes_and_slowly_where_it_turns() {
    const FRAME: f32 = 0.05;
    for scenario in [built_in("generals", &[]), with(&equal("Hoplite", 20_000), &["resolution=64"])]
    {
        let (mut battle, mut pace) = (Battle::new(&scenario, 1), Pace::default());
        let (mut watched, mut due, mut fastest, mut has_turned) = (0.0, 0.0, 0f32, false);
        while battle.outcome().is_none() {
            let speed = pace.speed(&battle, FRAME);
            assert!(!std::mem::take(&mut has_turned) || speed <= 4.0);
            (watched, due, fastest) =
                (watched + FRAME, due + f64::from(speed * FRAME), fastest.max(speed));
            while battle.seconds() < due && battle.outcome().is_none() && !has_turned {
                battle.step();
                has_turned = pace.follow(&battle);
            }
        }
        assert!((100.0..240.0).contains(&watched) && fastest > 20.0, "{watched} {fastest}");
    }
    assert_eq!(Pace::default().speed(&Battle::new(&built_in("last-stand", &[]), 1), FRAME), 1.0);
}

#[test]
fn each_mistake_has_its_place_and_a_remedy() {
    let both = duel("", "units: [(role: Hoplite, count: 800)], files: 100, ranks: 8", CHARGING);
    assert_mentions(&error(&both, &[]), &["test.ron:2:", "`files`", "`ranks`"]);
    let wide = duel("", "units: [(role: Hoplite, count: 2000)], ranks: 2", CHARGING);
    assert_mentions(&error(&wide, &[]), &["test.ron:2:", "m wide", "off the map", "more `ranks`"]);
    let wet = duel("Water(Circle((400, 360), 20))", CHARGING, CHARGING);
    assert_mentions(&error(&wet, &[]), &["test.ron:2:", "do not fit their ground", "Move them"]);
    let plain = duel("", CHARGING, CHARGING);
    assert_mentions(&error(&plain, &["men_per_unit=10"]), &["leave out `men_per_unit`"]);
    assert_mentions(
        &error(&plain, &["resolution=128"]),
        &["coarsest resolution that will do is 100"],
    );
    assert_mentions(&error("(resolution: 2)", &[]), &["test.ron:1:", "`opening: Pitched`"]);
}

#[test]
fn check_estimates_the_length_and_suggests_a_resolution() {
    let said =
        |arguments: &[&str]| stdout(&warhive(&[&["check"], arguments].concat()).assert().success());
    let large =
        said(&["generals", "--set", "resolution=1", "--set", "defenders.units.0.count=9000"]);
    assert_mentions(&large, &["it is decided in about", " min", "`resolution: 4` is suggested"]);
    assert!(!said(&["generals"]).contains("suggested"));
    assert_mentions(&said(&["raid"]), &["blow by blow"]);
}

const ROLES: [&str; 12] = [
    "Hoplite",
    "Phalangite",
    "Legionary",
    "Warrior",
    "Peltast",
    "Slinger",
    "Longbowman",
    "ManAtArms",
    "Knight",
    "LightHorse",
    "Infantry",
    "HorseArcher",
];

proptest! {
    #![proptest_config(slow_cases(8))]

    #[test]
    fn every_man_is_accounted_for(
        roles in prop::array::uniform4(prop::sample::select(&ROLES[..])),
        counts in prop::array::uniform4(150..1_500u32),
        resolution in 4..32u32,
        seed: u64,
    ) {
        let [a, b, c, d] = [0, 1, 2, 3].map(|it| format!("(role: {}, count: {})", roles[it], counts[it]));
        let text = format!("(opening: Pitched, resolution: {resolution}, defenders: (units: [{a}, {b}]), aggressors: (units: [{c}, {d}]))");
        let mut deaths = [0; 2];
        let battle = fight(&parse(&text), seed, |battle| {
            for event in battle.events().iter().filter(|it| matches!(it.kind, EventKind::Death { .. })) {
                deaths[event.side.unwrap() as usize] += event.men.unwrap();
            }
        });
        for side in Side::BOTH {
            let (tally, index) = (battle.side(side).tally, side as usize);
            let on_field: u32 = battle.units().filter(|it| it.side == side && it.is_on_field()).map(|it| it.men).sum();
            prop_assert_eq!(tally.deployed, counts[2 * index] + counts[2 * index + 1]);
            prop_assert_eq!(tally.deployed, deaths[index] + tally.captured + tally.fled + on_field);
            prop_assert_eq!(tally.dead, deaths[index]);
        }
        prop_assert!(battle.units().all(|it| it.position.is_finite()));
    }
}
