//! A scenario's own name shadows a built-in one, in all that the scenario says and nowhere else.

use warhive::{Battle, Scenario, ScenarioSource, Side, Vec2};

use crate::{
    sandbox::Sandbox,
    support::{assert_mentions, defenders, error, parse, result_of, run_for, stage},
};

fn hash_after(scenario: &Scenario, seconds: f64) -> u64 {
    let mut battle = Battle::new(scenario, 1);
    run_for(&mut battle, seconds);
    battle.state_hash()
}

/// Where the General ends up, who starts at (50, 50).
fn end_of(map: &str, army: &str, plan: &str, more: &str) -> Vec2 {
    let army = format!(
        "units: [(role: Militia)], general: (at: (50, 50), plan: [{plan}, Repeat(KeepPlace)]), {army}"
    );
    let mut battle = Battle::new(&parse(&stage(map, &army, more)), 1);
    run_for(&mut battle, 30.0);
    defenders(&battle).next().unwrap().position
}

#[test]
fn an_action_shadows_an_axiom_or_a_control() {
    for word in ["Wait", "RunAway", "Either", "If", "selectsparesite"] {
        let actions = format!("actions: {{ {word}: [GoTo((90, 60), Run)] }},");
        assert!(end_of("", "", word, &actions).distance(Vec2::new(90.0, 60.0)) < 3.0, "{word}");
    }
}

#[test]
fn a_place_shadows_a_built_in_place_or_a_point_of_the_compass() {
    for word in ["Home", "Enemy", "North", "Earshot"] {
        let map = format!("places: {{ {word}: (90, 90) }}");
        let end = end_of(&map, "", &format!("GoTo({word}, Run)"), "");
        assert!(end.distance(Vec2::splat(90.0)) < 3.0, "{word}: {end}");
        let group = format!(
            "groups: [(name: Watch, units: [(role: Militia)], at: (40, 90), facing: {word})]"
        );
        let battle = Battle::new(&parse(&stage(&map, &group, "")), 1);
        let watch = battle.units().find(|unit| unit.group.is_some()).unwrap();
        assert!(watch.facing.x > 0.99, "{word}");
    }
}

#[test]
fn a_group_shadows_an_address() {
    for word in ["Side", "Troops", "Earshot"] {
        let army = format!(
            "units: [(role: Militia)], general: (at: (50, 50), plan: [Order({word}, [MoveTo((150, 150), Run), KeepPlace], 9), KeepPlace]),
             groups: [(name: {word}, units: [(role: Militia)], at: (90, 50), plan: KeepPlace),
                      (name: Other, units: [(role: Militia)], at: (52, 50), plan: KeepPlace)]"
        );
        let mut battle = Battle::new(&parse(&stage("", &army, "messages: (loss: 0),")), 1);
        run_for(&mut battle, 20.0);
        let moved: Vec<_> =
            defenders(&battle).filter(|it| it.position.y > 60.0).map(|it| it.group).collect();
        assert_eq!(moved, [Some(word)]);
    }
}

#[test]
fn a_role_shadows_a_further_role_whole_and_changes_a_basic_one_field_by_field() {
    let reach = |roles: &str, role: &str| {
        let text = format!("(roles: {{ {roles} }}, defenders: (units: [(role: {role})]))");
        let battle = Battle::new(&parse(&text), 1);
        let unit = battle.units().find(|unit| unit.side == Side::Defenders).unwrap();
        (unit.reach, unit.radius)
    };
    assert_ne!(reach("", "HorseArcher"), reach("", "Militia"));
    assert_eq!(reach("HorseArcher: (health: 50)", "HorseArcher"), reach("", "Militia"));
    assert_eq!(reach("Cavalry: (health: 50)", "Cavalry"), reach("", "Cavalry"));
}

/// A raid with names of its own that it never uses.
fn raid_with(action: &str, places: [&str; 3]) -> String {
    let places = places.map(|name| format!("{name}: (100, 60)")).join(", ");
    format!(
        "(time_limit: 100, actions: {{ {action}: [] }}, map: (size: (240, 140), places: {{ {places} }}))"
    )
}

#[test]
fn built_in_plans_keep_their_own_meaning() {
    let plain = parse(&raid_with("Idle", ["A", "B", "C"]));
    let shadowing = parse(&raid_with("GoTo", ["Home", "Site", "Enemy"]));
    assert_eq!(hash_after(&plain, 100.0), hash_after(&shadowing, 100.0));
}

#[test]
fn a_plan_that_is_spelt_as_a_built_in_one_is_still_the_scenarios_own() {
    let general = |plan| format!("units: [(role: Militia)], general: (at: (50, 50), plan: {plan})");
    for (plan, map, more) in [
        ("Resume", "", "actions: { Resume: [GoTo((90, 90), Run), KeepPlace] },"),
        ("Assault(Ordered)", "places: { Ordered: (90, 90) }", ""),
    ] {
        let mut battle = Battle::new(&parse(&stage(map, &general(plan), more)), 1);
        let mut nearest = f32::MAX;
        for _ in 0..60 {
            run_for(&mut battle, 0.5);
            let position = defenders(&battle).next().unwrap().position;
            nearest = nearest.min(position.distance(Vec2::splat(90.0)));
        }
        assert!(nearest < 8.0, "{plan}: {nearest} m");
    }
}

#[test]
fn letter_case_makes_no_difference() {
    let by_action = end_of("", "", "Wait", "actions: { wait: [GoTo((90, 90), Run)] },");
    let by_place = end_of("places: { home: (90, 90) }", "", "GoTo(Home, Run)", "");
    assert!([by_action, by_place].iter().all(|end| end.distance(Vec2::splat(90.0)) < 3.0));
}

#[test]
fn a_name_that_only_built_in_plans_say_is_unused() {
    let source = ScenarioSource::from_text("own.ron", raid_with("Wait", ["Home", "B", "C"]));
    let warnings: String = source.warnings().iter().map(ToString::to_string).collect();
    assert_mentions(&warnings, &["actions.Wait", "map.places.Home"]);
}

#[test]
fn a_change_within_a_built_in_plan_that_uses_the_word_is_refused() {
    let message = error(&raid_with("Idle", ["Home", "B", "C"]), &["actions.GoHome.0.1=Run"]);
    assert_mentions(&message, &["--set", "uses `Home`", "Give the whole plan"]);
}

#[test]
fn a_further_role_that_is_changed_by_an_override_is_written_out_whole() {
    let text = "(opening: Pitched, defenders: (units: [(role: Skirmisher, count: 20)]))";
    let given = Scenario::parse("own.ron", text, &["roles.Skirmisher.health=50".into()]).unwrap();
    assert_eq!(parse(given.to_ron()).hash(), given.hash());
    assert_eq!(hash_after(&parse(given.to_ron()), 20.0), hash_after(&given, 20.0));
}

#[test]
fn a_batch_folders_scenario_fights_the_same_battle() {
    let sandbox = Sandbox::new();
    for action in ["Wait", "Repeat", "Try"] {
        sandbox.write("own.ron", &raid_with(action, ["Home", "Objective", "Ordered"]));
        sandbox.run(&format!("batch own.ron --seeds 1 --out {action}"));
        let [given, kept] = ["own.ron".into(), format!("{action}/scenario.ron")]
            .map(|file: String| result_of(sandbox.command(&format!("run {file} --json"))));
        assert_eq!(given["state_hash"], kept["state_hash"], "{action}");
        assert_eq!(given["scenario_hash"], kept["scenario_hash"], "{action}");
    }
}
