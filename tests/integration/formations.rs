//! Bodies of troops: their shapes, their drill, and what their order is worth.

use bevy::math::{Rect, Vec2, vec2};
use warhive::{Battle, EventKind, RunResult, Scenario, Side, State, Unit};

use crate::support::{
    assert_mentions, each_seed, error, events_of, fight, group, parse, run_for, stage,
};

const OUT_OF_THE_WAY: &str = "base: (40, 30), general: (at: (50, 20), plan: KeepPlace)";

/// A hundred men in five ranks at (100, 100), facing east, with no enemy near.
fn parade(terrain: &str, plan: &str, others: &str) -> Battle {
    let ours = format!(
        "{OUT_OF_THE_WAY}, groups: [(name: Body, units: [(role: Infantry, count: 101)],
           at: (100, 100), facing: East, files: 20, plan: {plan}), {others}]"
    );
    Battle::new(&parse(&stage(&format!("terrain: [{terrain}]"), &ours, "")), 1)
}

fn bounds(units: &[Unit]) -> Rect {
    units.iter().fold(Rect::EMPTY, |bounds, unit| bounds.union_point(unit.position))
}

fn facing(units: &[Unit]) -> Vec2 {
    units.iter().map(|unit| unit.facing).sum::<Vec2>() / units.len() as f32
}

fn share_in_place(units: &[Unit]) -> f32 {
    let is_in_place = |unit: &&Unit| unit.place.is_some_and(|it| it.distance(unit.position) <= 1.5);
    units.iter().filter(is_in_place).count() as f32 / units.len() as f32
}

/// Runs for this long, and checks all the while that nobody stands in these obstacles.
fn march(battle: &mut Battle, seconds: u32, obstacles: &[Rect]) {
    for _ in 0..seconds {
        run_for(battle, 1.0);
        for unit in group(battle, "Body") {
            assert!(!obstacles.iter().any(|it| it.contains(unit.position)), "{unit:?}");
        }
    }
}

fn wall(rect: &Rect) -> String {
    let (x, width) = (rect.center().x, rect.width());
    format!("Wall(Strip([({x}, {}), ({x}, {})], {width})),", rect.min.y, rect.max.y)
}

#[test]
fn a_body_takes_each_shape() {
    let formed = |shape| {
        let mut battle = parade("", &format!("[Form({shape}), KeepPlace]"), "");
        run_for(&mut battle, 45.0);
        assert!(share_in_place(&group(&battle, "Body")) >= 0.95, "{shape}");
        battle
    };
    let size = |shape| bounds(&group(&formed(shape), "Body")).size();
    let [line, column, open] = ["Line", "Column", "Open"].map(size);
    assert!(line.y > 3.0 * line.x && column.x > 2.0 * column.y, "{line} {column}");
    assert!(open.element_product() > 2.5 * line.element_product(), "{open} {line}");

    let wedge = formed("Wedge");
    let (wedge, whole) = (group(&wedge, "Body"), bounds(&group(&wedge, "Body")));
    let point: Vec<_> = wedge.into_iter().filter(|it| it.position.x > whole.max.x - 3.0).collect();
    assert!(bounds(&point).height() < whole.height() / 3.0);

    let square = formed("Square");
    let square = group(&square, "Body");
    let middle = bounds(&square).center();
    assert!(square.iter().all(|unit| unit.facing.dot(unit.position - middle) > 0.0));
}

#[test]
fn an_army_with_no_groups_is_a_formation_unless_it_is_told_not_to_be() {
    let in_ranks = |settings| {
        let ours = format!("units: [(role: Militia, count: 50)], command: (guard: 0), {settings}");
        let mut battle = Battle::new(&parse(&stage("", &ours, "")), 1);
        run_for(&mut battle, 5.0);
        battle.units().filter(|unit| unit.place.is_some()).count()
    };
    assert_eq!([in_ranks(""), in_ranks("formation: (drilled: false)")], [49, 0]);
}

#[test]
fn a_body_turns_about_where_it_stands_and_much_sooner_than_it_wheels() {
    let seconds_to_face = |way: Vec2| {
        let to = vec2(100.0, 100.0) + 80.0 * way;
        let mut battle = parade("", &format!("[Face(({}, {})), KeepPlace]", to.x, to.y), "");
        while facing(&group(&battle, "Body")).dot(way) < 0.99 {
            assert!(battle.seconds() < 60.0, "it never faced {way}");
            battle.step();
        }
        battle.seconds()
    };
    let (about, wheel) = (seconds_to_face(Vec2::NEG_X), seconds_to_face(Vec2::Y));
    assert!(4.0 * about < wheel, "{about} s against {wheel}");
}

#[test]
fn a_body_files_through_a_gap_of_any_width_and_forms_again() {
    for gap in [3.0, 8.0, 20.0] {
        let walls =
            [Rect::new(148.0, 0.0, 152.0, 120.0), Rect::new(148.0, 120.0 + gap, 152.0, 200.0)];
        let terrain: String = walls.iter().map(wall).collect();
        let mut battle = parade(&terrain, "[MoveTo((200, 100), Walk), KeepPlace]", "");
        march(&mut battle, 240, &walls);
        let body = group(&battle, "Body");
        assert!(bounds(&body).center().distance(vec2(200.0, 100.0)) < 3.0, "{gap} m");
        assert!(share_in_place(&body) >= 0.95 && bounds(&body).height() > 25.0, "{gap} m");
    }
}

#[test]
fn a_body_that_halts_in_a_lane_narrows_to_fit_it() {
    let walls = [Rect::new(140.0, 76.0, 220.0, 94.0), Rect::new(140.0, 106.0, 220.0, 124.0)];
    let terrain: String = walls.iter().map(wall).collect();
    let mut battle = parade(&terrain, "[MoveTo((180, 100), Walk), KeepPlace]", "");
    march(&mut battle, 150, &walls);
    let body = group(&battle, "Body");
    assert!(share_in_place(&body) >= 0.95);
    assert!(body.iter().all(|it| Rect::new(150.0, 94.0, 210.0, 106.0).contains(it.position)));
}

#[test]
fn a_body_gets_past_friends_and_both_keep_their_ranks() {
    let friends = "(name: Friends, units: [(role: Militia, count: 80)], at: (125, 100), facing: East, plan: KeepPlace)";
    let mut battle = parade("", "[MoveTo((160, 100), Walk), KeepPlace]", friends);
    run_for(&mut battle, 90.0);
    for (name, x) in [("Body", 160.0), ("Friends", 125.0)] {
        let units = group(&battle, name);
        assert!(bounds(&units).center().distance(vec2(x, 100.0)) < 3.0, "{name}");
        assert!(share_in_place(&units) >= 0.95, "{name}");
    }
}

#[test]
fn cohesion_falls_with_running_and_rough_ground_and_returns_at_a_halt() {
    let least_and_last = |terrain, pace| {
        let mut battle = parade(terrain, &format!("[MoveTo((180, 100), {pace}), KeepPlace]"), "");
        let each_second = (0..200).map(|_| {
            run_for(&mut battle, 1.0);
            group(&battle, "Body")[0].cohesion.unwrap()
        });
        each_second.fold((1.0, 1.0), |(least, _): (f32, f32), now| (least.min(now), now))
    };
    assert_eq!(least_and_last("", "Walk"), (1.0, 1.0));
    for (terrain, pace) in [("", "Run"), ("Marsh(Circle((145, 100), 25))", "Walk")] {
        let (least, last) = least_and_last(terrain, pace);
        assert!(least < 0.85 && last == 1.0, "{terrain} {pace}: {least}, then {last}");
    }
}

/// Our groups against theirs on an open field, with both Generals well away.
fn meeting(settings: &str, ours: &str, theirs: &str) -> Scenario {
    parse(&format!(
        "(opening: Pitched, time_limit: 240, retreat: (c1: false, c2: false, c3: false, c4: false),
          map: (size: (300, 200)), {settings}
          defenders: (base: (35, 100), general: (at: (50, 140), plan: KeepPlace), groups: [{ours}]),
          aggressors: (base: (265, 100), general: (at: (250, 140), plan: KeepPlace), groups: [{theirs}]))"
    ))
}

fn body(name: &str, role: &str, count: u32, x: u32, more: &str) -> String {
    let facing = if x < 150 { "East" } else { "West" };
    format!(
        "(name: {name}, units: [(role: {role}, count: {count})], at: ({x}, 100), facing: {facing}, {more}),"
    )
}

#[test]
fn a_line_that_overlaps_its_enemy_folds_in_on_both_flanks() {
    let ours = body("Wide", "Militia, health: 999", 91, 130, "files: 30, plan: Become(Charge)");
    let theirs = body("Deep", "Attacker, health: 999", 65, 160, "files: 8, plan: KeepPlace");
    let mut battle = Battle::new(&meeting("", &ours, &theirs), 1);
    run_for(&mut battle, 40.0);
    let deep = bounds(&group(&battle, "Deep"));
    for inwards in [Vec2::Y, Vec2::NEG_Y] {
        let is_on_the_flank = |unit: &&Unit| {
            unit.place.is_some() && unit.position.x > deep.min.x && unit.facing.dot(inwards) > 0.7
        };
        assert!(group(&battle, "Wide").iter().filter(is_on_the_flank).count() >= 8, "{inwards}");
    }
}

#[test]
fn the_ranks_behind_step_up_and_the_front_keeps_its_width() {
    let side = |name, x| body(name, "Militia", 121, x, "files: 15, plan: Become(Charge)");
    let mut battle = Battle::new(&meeting("", &side("Ours", 130), &side("Theirs", 170)), 1);
    while battle.side(Side::Defenders).tally.dead < 30 {
        assert!(battle.outcome().is_none());
        battle.step();
    }
    let (ours, theirs) = (group(&battle, "Ours"), group(&battle, "Theirs"));
    let is_in_front =
        |unit: &&Unit| theirs.iter().any(|foe| foe.position.distance(unit.position) < 3.0);
    assert!((12..=32).contains(&ours.iter().filter(is_in_front).count()));
    assert!(bounds(&ours).max.x < bounds(&theirs).center().x, "they have mingled");
}

#[test]
fn a_routed_man_runs_off_the_map_and_is_counted_as_fled() {
    let ours = body("Levy", "Militia, courage: 0.4", 41, 90, "plan: KeepPlace");
    let guard =
        "(name: Guard, units: [(role: Infantry, count: 60)], at: (90, 180), plan: KeepPlace)";
    let theirs = body("Host", "Infantry", 81, 160, "plan: Assault((90, 100))");
    let scenario = meeting("morale: (enabled: true),", &(ours + guard), &theirs);
    let mut fled = 0;
    let battle = fight(&scenario, 1, |battle| {
        for event in battle.events().iter().filter(|event| event.kind == EventKind::Fled) {
            let at = event.position.unwrap();
            assert!(at.min(battle.terrain().size() - at).min_element() < 3.0 && at.x < 90.0);
            assert_eq!(battle.unit(event.unit.unwrap()).state, State::Fled);
            fled += 1;
        }
    });
    let (result, tally) =
        (RunResult::of(&battle, std::time::Duration::ZERO), battle.side(Side::Defenders).tally);
    assert!(fled > 0);
    assert_eq!((tally.fled, result.groups.iter().map(|it| it.fled).sum()), (fled, fled));
    assert_eq!(tally.deployed + tally.recruited, tally.dead + tally.captured + tally.standing);
}

#[test]
fn a_centre_that_is_ordered_back_does_not_break_its_army() {
    let wing = |name, y| {
        format!(
            "(name: {name}, units: [(role: Infantry, count: 40)], at: (130, {y}), facing: East, plan: KeepPlace),"
        )
    };
    let plan = "plan: [WaitUntil(EnemyWithin(10)), FightingWithdrawal((100, 100)), KeepPlace]";
    let ours = body("Centre", "Infantry", 61, 130, plan) + &wing("Left", 126) + &wing("Right", 74);
    let theirs = body("Host", "Attacker", 61, 170, "plan: Become(Charge)");
    let scenario = meeting("morale: (enabled: true),", &ours, &theirs);
    let outcomes = each_seed(1..=6, |seed| {
        let (mut routs, mut farthest_back) = (0, f32::MAX);
        let battle = fight(&scenario, seed, |battle| {
            let ours = battle.events().iter().filter(|it| it.side == Some(Side::Defenders));
            routs += ours.filter(|it| matches!(it.kind, EventKind::Rout { .. })).count();
            farthest_back = farthest_back.min(bounds(&group(battle, "Centre")).center().x);
        });
        (routs, farthest_back, battle.outcome().unwrap().winner)
    });
    for &(routs, x, winner) in &outcomes {
        assert!(routs <= 14 && x < 120.0 && winner == Some(Side::Defenders), "{outcomes:?}");
    }
}

#[test]
fn light_troops_keep_off_foot_until_they_have_shot_their_all() {
    for (role, shots) in [("Skirmisher", 6), ("HorseArcher", 20)] {
        let shots_before_a_blow = |more| {
            let ours = body("Light", &format!("{role}{more}"), 21, 140, "plan: Become(Charge)");
            let theirs = body("Foot", "Infantry, health: 999", 21, 200, "plan: Become(Charge)");
            let events = events_of(&meeting("", &ours, &theirs), 1);
            let unstruck =
                events.iter().take_while(|it| !matches!(it.kind, EventKind::Blow { .. }));
            unstruck.filter(|it| matches!(it.kind, EventKind::Shot { .. })).count()
        };
        let (keeping_off, standing) =
            (shots_before_a_blow(""), shots_before_a_blow(", missile: (keeps_off: 0)"));
        assert!(
            keeping_off > standing * 3 / 2 && keeping_off <= 21 * shots,
            "{role}: {keeping_off}, {standing}"
        );
    }
}

/// The second at which a lookout's cue comes.
fn cued(cue: &str, ours: &str, theirs: &str) -> Option<f64> {
    let lookout = format!(
        "(name: Lookout, units: [(role: Cavalry, count: 4)], at: (140, 140), facing: East,
          plan: [Until({cue}, KeepPlace), Become(Withdraw), KeepPlace])"
    );
    let mut battle = Battle::new(&meeting("", &format!("{ours}{lookout}"), theirs), 1);
    while battle.outcome().is_none() && battle.seconds() < 120.0 {
        battle.step();
        if group(&battle, "Lookout").iter().any(|unit| unit.state == State::Withdraw) {
            return Some(battle.seconds());
        }
    }
    None
}

#[test]
fn a_plan_can_wait_on_what_becomes_of_another_group() {
    let van = body("Van", "Militia", 21, 100, "plan: [MoveTo((120, 100), Walk), KeepPlace]");
    let host = |plan| body("Host", "Infantry", 61, 200, plan);
    let attack = host("plan: [For(20, KeepPlace), Assault((120, 100))]");
    let [arrived, engaged, broken] = ["HasArrived(Van)", "Engaged(Van)", "Broken(Van)"]
        .map(|cue| cued(cue, &van, &attack).expect(cue));
    assert!((12.0..30.0).contains(&arrived), "{arrived}");
    assert!(arrived + 10.0 < engaged && engaged + 3.0 < broken, "{arrived} {engaged} {broken}");
    for cue in ["Engaged(Van)", "Broken(Van)"] {
        assert_eq!(cued(cue, &van, &host("plan: KeepPlace")), None, "{cue}");
    }
}

#[test]
fn a_flank_is_open_to_those_beside_it_and_not_to_those_before_it() {
    let host = |facing| {
        format!(
            "(name: Host, units: [(role: Infantry, count: 41)], at: (140, 105), facing: {facing}, plan: KeepPlace)"
        )
    };
    assert!(cued("FlankOpen(45)", "", &host("West")).is_some());
    assert_eq!(cued("FlankOpen(45)", "", &host("North")), None);
    assert_eq!(cued("FlankOpen(10)", "", &host("West")), None);
}

#[test]
fn a_file_with_its_own_skirmisher_role_keeps_it_as_written() {
    let roles = "roles: { Skirmisher: (role: Militia, health: 70) },";
    let battle = Battle::new(&parse(&stage("", "units: [(role: Skirmisher, count: 3)]", roles)), 1);
    assert!(battle.units().all(|unit| unit.ammunition == 0));
}

#[test]
fn troops_may_stand_in_the_yard_and_are_told_where_the_building_is() {
    let at = |x| {
        let group = format!("(name: Body, units: [(role: Militia, count: 20)], at: ({x}, 100))");
        stage("", &format!("base: (60, 100), groups: [{group}]"), "")
    };
    parse(&at(60));
    parse(&at(30));
    assert_mentions(&error(&at(45), &[]), &["defenders' building covers (35, 92) to (51, 108)"]);
}

#[test]
fn a_body_that_is_fought_only_in_flank_or_rear_comes_to_face_its_enemy() {
    for way in ["North", "West"] {
        let ours = format!(
            "(name: Ours, units: [(role: Militia, health: 999, count: 65)], at: (130, 100), files: 8, facing: {way}, plan: KeepPlace)"
        );
        let theirs =
            body("Theirs", "Attacker, health: 999", 13, 160, "files: 4, plan: Become(Charge)");
        let mut battle = Battle::new(&meeting("", &ours, &theirs), 1);
        run_for(&mut battle, 12.0);
        assert!(facing(&group(&battle, "Ours")).x < 0.4, "{way}");
        let comes_round = (0..60).any(|_| {
            run_for(&mut battle, 1.0);
            facing(&group(&battle, "Ours")).x > 0.9
        });
        assert!(comes_round, "{way}");
    }
}

#[test]
fn a_plan_fails_with_its_reason_where_there_is_no_way() {
    let island = "Water(Strip([(180, 130), (220, 130), (220, 170), (180, 170), (180, 130)], 6))";
    let mut battle = parade(island, "[MoveTo((200, 150), Walk), KeepPlace]", "");
    let is_failure = |event: &warhive::Event| {
        matches!(event.kind, EventKind::PlanFailed { why: "there is no way there", .. })
    };
    assert!(run_for(&mut battle, 10.0).iter().any(is_failure));
}

#[test]
fn a_leaderless_side_keeps_the_ranks_of_a_led_one() {
    let in_ranks = |settings: &[&str]| {
        let mut battle = Battle::new(&crate::support::built_in("pitched", settings), 1);
        run_for(&mut battle, 6.0);
        battle.units().filter(|unit| unit.side == Side::Aggressors && unit.place.is_some()).count()
    };
    let leaderless = "aggressors.command.mode=Leaderless";
    assert!(in_ranks(&[leaderless]) >= in_ranks(&["aggressors.command.doctrine=Paper"]).max(1));
    assert_eq!(in_ranks(&[leaderless, "aggressors.formation.drilled=false"]), 0);
}
