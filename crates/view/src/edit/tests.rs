use bevy::math::{Vec2, vec2};
use warhive_scenario::{Scenario, ScenarioSource, Side};

use super::*;

fn sketch_of(text: &str) -> Sketch {
    let known = Scenario::parse("", text, &[]).or_else(|_| Scenario::parse("", "()", &[]));
    Sketch::read(text, &known.unwrap()).unwrap()
}

fn check(sketch: &Sketch) -> Checked {
    Checked::of("mine.ron".as_ref(), sketch.text(), Some(sketch))
}

fn with_bodies(count: u8) -> Sketch {
    let mut sketch = sketch_of(EMPTY_FIELD);
    for it in 0..count {
        sketch.add_body(
            Side::Defenders,
            "Militia",
            10,
            [vec2(100.0, 60.0 + 30.0 * f32::from(it)); 2],
        );
    }
    sketch.add_body(Side::Aggressors, "Attacker", 10, [vec2(300.0, 130.0); 2]);
    sketch
}

#[test]
fn a_body_is_drawn_where_the_battle_deploys_it() {
    for name in ["hastings", "stirling-bridge", "ambush", "trasimene"] {
        let sketch = sketch_of(&ScenarioSource::built_in(name).text().unwrap());
        for side in Side::BOTH {
            for (thing, deployed) in
                sketch.bodies(side).zip(&sketch.known.orders_of_battle[side].groups)
            {
                let body = sketch.body(&thing).unwrap();
                assert!(
                    body.centre == deployed.centre && body.facing.dot(deployed.facing) > 0.999,
                    "{name}"
                );
            }
        }
    }
    let mut sketch = with_bodies(1);
    let body =
        sketch.add_body(Side::Aggressors, "Archer", 40, [vec2(250.0, 50.0), vec2(250.0, 86.0)]);
    assert!(sketch.text().contains("at: (250, 68), facing: West, files: 20)"));
    assert!((sketch.body(&body).unwrap().half - vec2(1.8, 18.0)).length() < 0.1);
}

#[test]
fn a_mistake_is_laid_at_its_thing_in_the_words_of_check() {
    let shape = |kind, a, b| Outline::drawn(kind, &[a, b], 10.0, 1.0).unwrap();
    let blames = |sketch: &Sketch, thing: Thing, words: &str| {
        let mistakes = check(sketch).mistakes;
        assert!(
            mistakes.iter().any(|it| thing.is_blamed_by(&it.path) && it.message.contains(words)),
            "{mistakes:?}"
        );
    };
    // The other side has no troops yet.
    let mut sketch = sketch_of(EMPTY_FIELD);
    sketch.add_shape("Water", &shape(ShapeKind::Oval, vec2(80.0, 30.0), vec2(140.0, 90.0)), None);
    let body = sketch.add_body(Side::Defenders, "Militia", 10, [vec2(110.0, 60.0); 2]);
    blames(&sketch, body, "would stand in an obstacle");

    let mut sketch = with_bodies(2);
    sketch.set_name(&keys!(["defenders", "groups", 1, "name"]), "militia 1");
    blames(&sketch, Thing::Body(Side::Defenders, 1), "name");

    let mut sketch = with_bodies(1);
    sketch.add_shape(
        "Water",
        &shape(ShapeKind::Strip, vec2(200.0, -9.0), vec2(200.0, 270.0)),
        None,
    );
    blames(&sketch, Thing::Base(Side::Defenders), "cannot reach");
    assert!(!sketch.land("".as_ref()).unwrap().is_open(vec2(200.0, 99.0), 0.5));
}

#[test]
fn every_drawn_plan_loads_and_a_richer_one_is_kept() {
    let (mut sketch, body) = (with_bodies(1), Thing::Body(Side::Defenders, 0));
    let mut plan = DrawnPlan::default();
    [vec2(150.0, 30.0), vec2(200.0, 40.0), vec2(280.0, 120.0)]
        .into_iter()
        .for_each(|it| plan.add(it));
    plan.cue = Some((Cue::After, 30.0));
    for &tactic in <Tactic as warhive_scenario::Named>::ALL {
        plan.tactic = tactic;
        sketch.set_plan(&body, &plan);
        assert_eq!(
            (sketch.drawn_plan(&body).as_ref(), check(&sketch).mistakes),
            (Some(&plan), Vec::new())
        );
    }
    for rich in [
        "[March((150, 30)), Repeat(KeepPlace)]",
        "[March((150, 30)) /* why */]",
        "Hold((150, 30), North)",
    ] {
        sketch.set(&keys!(body.path(); ["plan"]), rich);
        sketch.set_plan(&body, &plan);
        assert_eq!(
            (sketch.written_plan(&body), sketch.route(&body)),
            (Some(rich), vec![vec2(150.0, 30.0)])
        );
    }
}

#[test]
fn a_new_name_or_a_removal_reaches_all_that_refer_to_it() {
    let mut sketch = sketch_of(&ScenarioSource::built_in("ambush").text().unwrap());
    let first = sketch.clone();
    for (thing, index) in first.things().into_iter().zip(0..) {
        match thing {
            Thing::Place { .. } if index % 2 == 0 => sketch.remove(&thing),
            Thing::Place { .. } => {
                _ = sketch.rename_place(&thing, &format!("Spot {index}")).unwrap()
            }
            Thing::Body(..) => {
                sketch.set_name(&keys!(thing.path(); ["name"]), &format!("Band {index}"))
            }
            _ => {}
        }
        assert_eq!(check(&sketch).mistakes, []);
    }
    assert!(sketch.text().contains("Order(\"Band"));
}

#[test]
fn dragging_in_the_tree_makes_and_unmakes_wings_and_never_a_circle() {
    let (mut sketch, side) = (with_bodies(3), Side::Defenders);
    let tree = |sketch: &Sketch| {
        assert_eq!(check(sketch).mistakes, []);
        sketch
            .wings(side)
            .into_iter()
            .map(|it| format!("{}: {}", it.name, it.over.join(", ")))
            .collect::<Vec<_>>()
    };
    sketch.join(side, "Militia 2", "Militia 1");
    sketch.join(side, "Militia 3", "Militia 2");
    let nested = ["Wing 1: Militia 1, Wing 2", "Wing 2: Militia 2, Militia 3"];
    assert_eq!(tree(&sketch), nested);
    sketch.join(side, "Wing 1", "Militia 3");
    assert_eq!(tree(&sketch), nested);
    sketch.join(side, "Militia 2", "Wing 1");
    sketch.remove(&Thing::Body(side, 2));
    assert_eq!(tree(&sketch), ["Wing 1: Militia 1, Militia 2"]);
}

#[test]
fn a_hollow_lowers_the_ground() {
    let mut sketch = with_bodies(1);
    let outline =
        Outline::drawn(ShapeKind::Circle, &[Vec2::splat(200.0), vec2(240.0, 200.0)], 0.0, 1.0);
    sketch.add_shape("Hollow", &outline.unwrap(), Some(3.0));
    sketch.set_height(0, 6.0);
    assert!(
        (check(&sketch).scenario.unwrap().field.land.height(Vec2::splat(200.0)) + 6.0).abs() < 0.3
    );
}

#[test]
fn an_ambush_moves_with_its_body_and_is_known_to_be_blind_deep_in_a_wood() {
    let (mut sketch, body) = (with_bodies(1), Thing::Body(Side::Defenders, 0));
    let wood =
        Outline::drawn(ShapeKind::Rectangle, &[vec2(60.0, 20.0), vec2(135.0, 100.0)], 0.0, 1.0);
    sketch.add_shape("Forest", &wood.unwrap(), None);
    let mut plan = DrawnPlan { tactic: Tactic::Ambush, ..Default::default() };
    plan.add(vec2(140.0, 60.0));
    sketch.set_plan(&body, &plan);
    sketch.known = check(&sketch).scenario.unwrap();
    assert_eq!(sketch.sees_its_mark(&body), Some(false));
    sketch.shift(&body, vec2(28.0, 0.0));
    assert_eq!(
        (sketch.sees_its_mark(&body), sketch.route(&body)[0]),
        (Some(true), vec2(128.0, 60.0))
    );
}
