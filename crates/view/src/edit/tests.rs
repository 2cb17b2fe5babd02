use bevy::math::{Vec2, vec2};
use warhive_scenario::{Scenario, ScenarioSource, Side};

use super::*;

fn sketch_of(text: &str) -> EditedScenario {
    let known = Scenario::parse("", text, &[]).or_else(|_| Scenario::parse("", "()", &[]));
    EditedScenario::read(text, &known.unwrap()).unwrap()
}

fn check(document: &EditedScenario) -> CheckResult {
    CheckResult::of("mine.ron".as_ref(), document.text(), Some(document))
}

fn with_bodies(count: u8) -> EditedScenario {
    let mut document = sketch_of(EMPTY_FIELD);
    for it in 0..count {
        document.add_body(
            Side::Defenders,
            "Militia",
            10,
            [vec2(100.0, 60.0 + 30.0 * f32::from(it)); 2],
        );
    }
    document.add_body(Side::Aggressors, "Attacker", 10, [vec2(300.0, 130.0); 2]);
    document
}

#[test]
fn a_body_is_drawn_where_the_battle_deploys_it() {
    for name in ["hastings", "stirling-bridge", "ambush", "trasimene"] {
        let document = sketch_of(&ScenarioSource::built_in(name).text().unwrap());
        for side in Side::BOTH {
            for (item, deployed) in
                document.bodies(side).zip(&document.known.orders_of_battle[side].groups)
            {
                let body = document.body(&item).unwrap();
                assert!(
                    body.centre == deployed.centre && body.facing.dot(deployed.facing) > 0.999,
                    "{name}"
                );
            }
        }
    }
    let mut document = with_bodies(1);
    let body =
        document.add_body(Side::Aggressors, "Archer", 40, [vec2(250.0, 50.0), vec2(250.0, 86.0)]);
    assert!(document.text().contains("at: (250, 68), facing: West, files: 20)"));
    assert!((document.body(&body).unwrap().half - vec2(1.8, 18.0)).length() < 0.1);
}

#[test]
fn a_mistake_is_laid_at_its_thing_in_the_words_of_check() {
    let shape = |kind, a, b| Outline::drawn(kind, &[a, b], 10.0, 1.0).unwrap();
    let blames = |document: &EditedScenario, item: MapItem, words: &str| {
        let mistakes = check(document).mistakes;
        assert!(
            mistakes.iter().any(|it| item.is_subject_of(&it.path) && it.message.contains(words)),
            "{mistakes:?}"
        );
    };
    // The other side has no troops yet.
    let mut document = sketch_of(EMPTY_FIELD);
    document.add_shape("Water", &shape(ShapeKind::Oval, vec2(80.0, 30.0), vec2(140.0, 90.0)), None);
    let body = document.add_body(Side::Defenders, "Militia", 10, [vec2(110.0, 60.0); 2]);
    blames(&document, body, "would stand in an obstacle");

    let mut document = with_bodies(2);
    document.set_name(&keys!(["defenders", "groups", 1, "name"]), "militia 1");
    blames(&document, MapItem::Body(Side::Defenders, 1), "name");

    let mut document = with_bodies(1);
    document.add_shape(
        "Water",
        &shape(ShapeKind::Strip, vec2(200.0, -9.0), vec2(200.0, 270.0)),
        None,
    );
    blames(&document, MapItem::Base(Side::Defenders), "cannot reach");
    assert!(!document.land("".as_ref()).unwrap().is_open(vec2(200.0, 99.0), 0.5));
}

#[test]
fn every_drawn_plan_loads_and_a_richer_one_is_kept() {
    let (mut document, body) = (with_bodies(1), MapItem::Body(Side::Defenders, 0));
    let mut plan = DrawnPlan::default();
    [vec2(150.0, 30.0), vec2(200.0, 40.0), vec2(280.0, 120.0)]
        .into_iter()
        .for_each(|it| plan.add(it));
    plan.cue = Some((Cue::After, 30.0));
    for &tactic in <Tactic as warhive_scenario::Named>::ALL {
        plan.tactic = tactic;
        document.set_plan(&body, &plan);
        assert_eq!(
            (document.drawn_plan(&body).as_ref(), check(&document).mistakes),
            (Some(&plan), Vec::new())
        );
    }
    for rich in [
        "[March((150, 30)), Repeat(KeepPlace)]",
        "[March((150, 30)) /* why */]",
        "Hold((150, 30), North)",
    ] {
        document.set(&keys!(body.path(); ["plan"]), rich);
        document.set_plan(&body, &plan);
        assert_eq!(
            (document.written_plan(&body), document.route(&body)),
            (Some(rich), vec![vec2(150.0, 30.0)])
        );
    }
}

#[test]
fn a_new_name_or_a_removal_reaches_all_that_refer_to_it() {
    let mut document = sketch_of(&ScenarioSource::built_in("ambush").text().unwrap());
    let first = document.clone();
    for (item, index) in first.map_items().into_iter().zip(0..) {
        match item {
            MapItem::Place { .. } if index % 2 == 0 => document.remove(&item),
            MapItem::Place { .. } => {
                _ = document.rename_place(&item, &format!("Spot {index}")).unwrap()
            }
            MapItem::Body(..) => {
                document.set_name(&keys!(item.path(); ["name"]), &format!("Band {index}"))
            }
            _ => {}
        }
        assert_eq!(check(&document).mistakes, []);
    }
    assert!(document.text().contains("Order(\"Band"));
}

#[test]
fn dragging_in_the_tree_makes_and_unmakes_wings_and_never_a_circle() {
    let (mut document, side) = (with_bodies(3), Side::Defenders);
    let tree = |document: &EditedScenario| {
        assert_eq!(check(document).mistakes, []);
        document
            .wings(side)
            .into_iter()
            .map(|it| format!("{}: {}", it.name, it.over.join(", ")))
            .collect::<Vec<_>>()
    };
    document.join(side, "Militia 2", "Militia 1");
    document.join(side, "Militia 3", "Militia 2");
    let nested = ["Wing 1: Militia 1, Wing 2", "Wing 2: Militia 2, Militia 3"];
    assert_eq!(tree(&document), nested);
    document.join(side, "Wing 1", "Militia 3");
    assert_eq!(tree(&document), nested);
    document.join(side, "Militia 2", "Wing 1");
    document.remove(&MapItem::Body(side, 2));
    assert_eq!(tree(&document), ["Wing 1: Militia 1, Militia 2"]);
}

#[test]
fn a_hollow_lowers_the_ground() {
    let mut document = with_bodies(1);
    let outline =
        Outline::drawn(ShapeKind::Circle, &[Vec2::splat(200.0), vec2(240.0, 200.0)], 0.0, 1.0);
    document.add_shape("Hollow", &outline.unwrap(), Some(3.0));
    document.set_height(0, 6.0);
    assert!(
        (check(&document).scenario.unwrap().field.land.height(Vec2::splat(200.0)) + 6.0).abs()
            < 0.3
    );
}

#[test]
fn an_ambush_moves_with_its_body_and_is_known_to_be_blind_deep_in_a_wood() {
    let (mut document, body) = (with_bodies(1), MapItem::Body(Side::Defenders, 0));
    let wood =
        Outline::drawn(ShapeKind::Rectangle, &[vec2(60.0, 20.0), vec2(135.0, 100.0)], 0.0, 1.0);
    document.add_shape("Forest", &wood.unwrap(), None);
    let mut plan = DrawnPlan { tactic: Tactic::Ambush, ..Default::default() };
    plan.add(vec2(140.0, 60.0));
    document.set_plan(&body, &plan);
    document.known = check(&document).scenario.unwrap();
    assert_eq!(document.sees_its_mark(&body), Some(false));
    document.shift(&body, vec2(28.0, 0.0));
    assert_eq!(
        (document.sees_its_mark(&body), document.route(&body)[0]),
        (Some(true), vec2(128.0, 60.0))
    );
}

#[test]
fn a_new_name_reaches_the_what_ifs_and_the_turning_points() {
    let mut document = sketch_of(&ScenarioSource::built_in("cannae").text().unwrap());
    document.set_name(&["defenders", "groups", "0", "name"].map(String::from), "Equites");
    assert!(
        document.text().contains("\"defenders.groups.Equites\"")
            && document.text().contains("Breaks(\"Equites\")")
    );
    let scenario = Scenario::parse("", document.text(), &["what_if=equal_horse".into()]);
    assert_eq!(scenario.unwrap().groups(Side::Defenders).next(), Some("Equites"));
    document.set_name(&["defenders", "groups", "0", "name"].map(String::from), "L. Paullus");
    let scenario = Scenario::parse("", document.text(), &["what_if=equal_horse".into()]);
    assert_eq!(scenario.unwrap().groups(Side::Defenders).next(), Some("L. Paullus"));

    let mut document = sketch_of(&ScenarioSource::built_in("adrianople").text().unwrap());
    let mut bodies =
        Side::BOTH.into_iter().flat_map(|side| document.bodies(side).collect::<Vec<_>>());
    let alans = bodies.find(|it| document.name(it).as_deref() == Some("Alans")).unwrap();
    document.set_name(&[alans.path(), vec!["name".into()]].concat(), "Riders");
    assert!(Scenario::parse("", document.text(), &["what_if=no_horse".into()]).is_ok());
}

#[test]
fn a_sides_units_become_groups_of_the_same_men_when_one_is_dragged() {
    let own = "(opening: Pitched, defenders: (units: [(role: Hoplite, count: 900, quality: Elite), (role: Cavalry, count: 90)]))";
    let paper = "(opening: Pitched, command: (doctrine: Paper))";
    for text in [
        &ScenarioSource::built_in("generals").text().unwrap(),
        &ScenarioSource::built_in("pitched").text().unwrap(),
        own,
        paper,
    ] {
        let mut document = sketch_of(text);
        let from = document.drawn_up_by_the_general(Side::Defenders)[0].centre;
        let body = document.take_from_the_general(from, 1.0).expect(text);
        document.shift(&body, vec2(-30.0, 0.0));
        assert!(document.position(&body).unwrap().distance(from - vec2(30.0, 0.0)) < 1.0, "{text}");
        let men = |scenario: &Scenario| {
            let mut men = std::collections::BTreeMap::<_, u32>::new();
            for kind in scenario.settings.defenders.kinds() {
                *men.entry(format!("{} {:?}", kind.role, kind.quality)).or_default() += kind.count;
            }
            men
        };
        let after =
            Scenario::parse("", document.text(), &[]).unwrap_or_else(|error| panic!("{error}"));
        assert!(after.settings.defenders.units.is_empty());
        assert_eq!(men(&after), men(&document.known), "{text}");
    }
}

#[test]
fn units_that_a_captain_or_a_what_if_depends_on_stay_as_they_are() {
    for rest in [
        r#"defenders: (units: [(role: Militia, count: 40)], captains: ["Ann"])"#,
        r#"what_ifs: { more: (title: "More", set: { "defenders.units.0.count": 90 }) }"#,
    ] {
        let mut document = sketch_of(&format!("(opening: Pitched, {rest})"));
        let from = document.drawn_up_by_the_general(Side::Defenders)[0].centre;
        assert_eq!(document.take_from_the_general(from, 1.0), None);
        assert!(document.why_left_to_the_general(from, 1.0).is_some());
    }
}
