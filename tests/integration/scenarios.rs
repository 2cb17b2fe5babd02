//! The scenario format: defaults, layers, and errors that name the place and the cause.

use warhive::{Battle, EventKind, Rank, Scenario, ScenarioSource, Side};

use crate::support::{assert_mentions, built_in, each_seed, error, fight, parse, run_for};

#[test]
fn empty_brackets_are_the_papers_battle() {
    let hash_after_a_second = |scenario| {
        let mut battle = Battle::new(&scenario, 1);
        (0..20).for_each(|_| battle.step());
        battle.state_hash()
    };
    assert_eq!(
        hash_after_a_second(parse("(map: (size: (260, 160)))")),
        hash_after_a_second(built_in("raid", &[]))
    );
    assert_eq!(Side::BOTH.map(|side| parse("()").army_size(side)), [40, 40]);
}

#[test]
fn spelling_that_means_the_same_has_the_same_hash() {
    let plain =
        parse("(time_limit: 300, map: (size: (400, 300)), defenders: (units: [(role: Militia)]))");
    for same in [
        "// A comment\r\n(map: (size: (400.0, 300)),\ttime_limit: 3e2, defenders: (units: [(role: militia)])) // end",
        "\u{feff}Scenario(time_limit: 300, map: (size: Some((400, 300))), defenders: (units: [(role: \"Militia\")]))",
        "#![enable(implicit_some)]\n(time_limit: 300, map: (size: (400, 300)), defenders: (units: [(role: Militia)]))",
    ] {
        assert_eq!(parse(same).hash(), plain.hash(), "{same}");
    }
    assert_ne!(parse("(time_limit: 301)").hash(), parse("(time_limit: 300)").hash());
}

#[test]
fn layers_run_from_the_defaults_through_role_and_entry_to_set() {
    let text = "(unit: (radius: 0.5), roles: { Scout: (radius: 0.4), Pikeman: (reach: 3) },
        aggressors: (units: [(role: Attacker), (role: Scout), (role: Scout, radius: 0.3), (role: Scout), (role: Pikeman)]))";
    let scenario =
        Scenario::parse("test.ron", text, &["aggressors.units.3.radius=0.2".into()]).unwrap();
    let battle = Battle::new(&scenario, 1);
    let units = battle.units().filter(|unit| unit.side == Side::Aggressors);
    let stats: Vec<_> = units.map(|unit| (unit.role, unit.radius, unit.reach)).collect();
    let expected = [
        ("Attacker", 0.5, 1.3),
        ("Scout", 0.4, 1.3),
        ("Scout", 0.3, 1.3),
        ("Scout", 0.2, 1.3),
        ("Pikeman", 0.5, 3.0),
    ];
    assert_eq!(stats, expected);
}

#[test]
fn set_reaches_into_default_lists_and_takes_text_without_quotes() {
    let overrides = [
        "aggressors.units.0.count=50".into(),
        "name=A small raid".into(),
        "seed=18446744073709551615".into(),
    ];
    let scenario = Scenario::parse("test.ron", "()", &overrides).unwrap();
    assert_eq!(
        (scenario.army_size(Side::Aggressors), scenario.name(), scenario.seed()),
        (57, "A small raid", u64::MAX)
    );
}

#[test]
fn the_first_unit_is_the_general_every_fifth_a_captain_and_all_of_them_fighters() {
    let scenario =
        parse("(defenders: (units: [(role: Harvester, count: 24), (role: Militia, count: 7)]))");
    let battle = Battle::new(&scenario, 1);
    let officers =
        battle.units().filter(|unit| unit.side == Side::Defenders && unit.rank != Rank::Private);
    let officers: Vec<_> = officers.map(|unit| (unit.number, unit.rank, unit.fights)).collect();
    let captains = (5..=30).step_by(5).map(|number| (number, Rank::Captain, true));
    assert_eq!(
        officers,
        [(1, Rank::General, true)].into_iter().chain(captains).collect::<Vec<_>>()
    );
}

#[test]
fn each_mistake_is_named_with_its_line_its_field_and_what_is_allowed() {
    let cases: &[(&str, &[&str])] = &[
        (
            "(\n time_limt: 5)",
            &["test.ron:2:2", "unknown field `time_limt`", "did you mean `time_limit`?"],
        ),
        ("(\n\n map: (sizes: 1))", &["test.ron:3", "map.sizes", "Allowed: size, rocks"]),
        ("(\n time_limit: -5)", &["test.ron:2:14", "time_limit", "from 0.1 to 86400", "`-5`"]),
        (
            "(retreat: (\n outnumbered_share: 45))",
            &["test.ron:2", "retreat.outnumbered_share", "from 0 to 1"],
        ),
        ("(\n time_limit: NaN)", &["test.ron:2", "time_limit", "`NaN`"]),
        ("(map: (size: (100,\n inf)))", &["test.ron:2", "map.size.1", "`inf`"]),
        ("(\n time_limit: 1e300)", &["test.ron:2", "`1e300`"]),
        (
            "(defenders: (units: [\n(role: Militia, count: 2.5)]))",
            &["test.ron:2", "defenders.units.0.count", "whole number"],
        ),
        (
            "(defenders: (units: [\n(role: Milita)]))",
            &["test.ron:2", "units.0.role", "did you mean `Militia`?"],
        ),
        ("(defenders: (units: [\n(count: 3)]))", &["test.ron:2", "`role` is missing"]),
        ("(defenders: (\n units: []))", &["test.ron:2", "defenders.units", "from 1 to 500000"]),
        ("(roles: { Unused: (\n health: 0) })", &["test.ron:2", "roles.Unused.health"]),
        ("(\n opening: Siege)", &["test.ron:2", "Forage, Pitched"]),
        ("(seed: 1,\n seed: 2)", &["test.ron:2", "given twice"]),
        ("(map: (\n size: (50, 50)))", &["test.ron:2", "map.size", "at least (88, 40)"]),
        ("(messages: (\n interval: 20))", &["test.ron:2", "messages.interval", "twice"]),
        ("(\n pairs: [(Hit, Death)])", &["test.ron:2", "must join Attack"]),
        ("(actions: {\n A: [Wiat(1)] })", &["test.ron:2", "actions.A.0", "did you mean `Wait`?"]),
        ("(actions: {\n A: [GoTo(Home)] })", &["test.ron:2", "`GoTo(place, pace)`"]),
        ("(actions: { A: [B],\n B: [A] })", &["test.ron:2", "A > B > A"]),
        ("(behaviours: (\n Search: Explor))", &["test.ron:2", "did you mean `Explore`?"]),
        ("(unit: (temperament: (\n Fle: 1)))", &["test.ron:2", "did you mean `Flee`?"]),
        (
            "(mdp: (actions: {\n Watch: (cost: 1) }))",
            &["test.ron", "Activating needs an enabled action"],
        ),
        ("[1]", &["test.ron:1", "set of fields"]),
        ("", &["test.ron", "empty"]),
    ];
    for (text, parts) in cases {
        assert_mentions(&error(text, &[]), parts);
    }
}

#[test]
fn each_mistake_in_the_ground_the_troops_or_their_plans_is_named_with_its_place() {
    let with = |map: &str, defenders: &str, more: &str| {
        format!(
            "(opening: Pitched, map: (size: (300, 200), line_gap: 120, places: {{ Wood: (100, 160) }}, {map}),
              defenders: (captains: [Wat], command: (doctrine: Paper), {defenders}), {more}
              aggressors: (groups: [(name: Foe, units: [(role: Attacker)], at: (200, 100))]))"
        )
    };
    let group = |fields: &str| {
        format!(
            "units: [(role: Militia, count: 5)], groups: [(name: Left, units: [(role: Militia, count: 9)],\n\n\n{fields})]"
        )
    };
    let plan = |plan: &str| with("", &group(&format!("at: Wood, plan: {plan}")), "");
    let ground = |terrain: &str, at: &str| with(&format!("terrain: [{terrain}]"), &group(at), "");
    let (at_plan, at_map) = ("defenders.groups.0.plan", "test.ron:1:");
    let cases: &[(String, &[&str])] = &[
        (plan("Asault(Wood)"), &["test.ron:5:17", at_plan, "did you mean `Assault`?"]),
        (plan("Assault(Wod)"), &["test.ron:5:25", "unknown place", "did you mean `Wood`?"]),
        (
            plan("Order(Lefft, Wait(1), 5)"),
            &["test.ron:5", "unknown group or officer", "did you mean `Left`?"],
        ),
        (plan("Order(Foe, Wait(1), 5)"), &["test.ron:5", "`Foe` is with the aggressors"]),
        (plan("Order(Unit(99), Wait(1), 5)"), &["test.ron:5", "from 1 to 14"]),
        (plan("Order(TroopsOf(2), Wait(1), 5)"), &["test.ron:5", "expected a captain"]),
        (plan("Order(Left, Wait(1))"), &["test.ron:5", "`Order(to, action, priority)`"]),
        (plan("Hold(Wood)"), &["test.ron:5", "`Hold(place, facing)`"]),
        (plan("Feint(Wood, Wood, Wood)"), &["test.ron:5:29", "expected a number"]),
        (plan("WaitUntil(HealthBelow(50))"), &["test.ron:5", "from 0 to 1"]),
        (plan("WaitUntil(Received(Horn))"), &["test.ron:5", "declared in `signals`"]),
        (plan("Mark(start, Here)"), &["test.ron:5", "`registers`"]),
        (plan("Become(Death)"), &["test.ron:5", "unknown state", "Allowed: Search"]),
        (
            with("", "", "actions: { A: (registers: [r], steps: [Wait(r)]) },"),
            &["actions.A.steps.0.0", "the register `r`,"],
        ),
        (ground("Wall(Rectangle((9, 0), (9, 50)))", "at: Wood"), &[at_map, "no width"]),
        (plan("March((400, 20))"), &["test.ron:5", "off the map", "(300, 200)"]),
        (plan("For(1, For(1, For(1, For(1, For(1, KeepPlace)))))"), &["test.ron:5", "at most 4"]),
        (
            with(
                "",
                "",
                "actions: { A: (takes: [it], steps: [B(it), Wiat(1)]), B: (takes: [it], steps: [it]) },",
            ),
            &["actions.A.steps.1", "`Wait`?"],
        ),
        (
            with("", "", "actions: { A: If(Laden, B), B: Repeat(Order(Side, C, 5)), C: [A] },"),
            &["test.ron:2", "A > B > C > A"],
        ),
        (
            with("", "", "actions: { March: (takes: [to], steps: [Hold(to, to)]) },"),
            &["test.ron:2", "March > Hold > March"],
        ),
        (with("", "base: Wod", ""), &["defenders.base", "did you mean `Wood`?"]),
        (with("", "general: Wood", ""), &["defenders.general", "already names"]),
        (
            with("", "units: [(role: Militia, count: 4)]", ""),
            &["defenders.captains.0", "only enough troops here for 0"],
        ),
        (
            ground("Forrest(Circle(Wood, 9))", "at: Wood"),
            &[at_map, "map.terrain.0", "did you mean `Forest`?"],
        ),
        (ground("Forest(Circle(Wood))", "at: Wood"), &[at_map, "`Circle(centre, radius)`"]),
        (ground("Forest(Circle((900, 0), 9))", "at: Wood"), &[at_map, "covers no ground"]),
        (
            ground("Water(Circle(Wood, 3))", "at: Wood"),
            &["test.ron:5:5", "groups.0.at", "of these 9 troops", "obstacle"],
        ),
        (ground("Rock(Circle((90, 100), 9))", "at: Wood"), &["defenders.units", "obstacle"]),
        (
            ground("Wall(Strip([(80, 210), (80, 140), (120, 140), (120, 210)], 1))", "at: Wood"),
            &["groups.0.at", "no way to their base"],
        ),
        (
            ground("Water(Circle((32, 100), 3))", "at: Wood"),
            &[at_map, "defenders' base at (30, 100) is in an obstacle"],
        ),
        (
            ground("Water(Rectangle((140, 0), (150, 200)))", "at: Wood"),
            &[at_map, "aggressors cannot reach the defenders' base"],
        ),
        (
            ground(
                "Water(Rectangle((140, 0), (150, 200))), Bridge(Strip([(135, 50), (155, 50)], 1))",
                "at: Wood",
            ),
            &["cannot reach"],
        ),
        (
            "(map: (sites: [(at: (100, 50))],\n terrain: [Rock(Circle((100, 50), 2))]))".into(),
            &[at_map, "map.sites.0.at"],
        ),
    ];
    for (text, parts) in cases {
        let message = error(text, &[]);
        assert_mentions(&message, parts);
        assert_eq!(message.matches("error:").count(), 1, "{message}");
    }
}

#[test]
fn plans_that_would_expand_without_bound_are_refused() {
    let doubling = (0..40).map(|level| format!("A{level}: [A{0}, A{0}],", level + 1));
    let growing =
        (0..40).map(|level| format!("A{level}: (takes: [it], steps: [A{}([it, it])]),", level + 1));
    for actions in [
        doubling.collect::<String>() + "A40: []",
        growing.collect::<String>() + "A40: (takes: [it], steps: [it])",
    ] {
        assert_mentions(
            &error(&format!("(actions: {{ {actions} }})"), &[]),
            &["test.ron:1", "words in all"],
        );
    }
}

#[test]
fn a_scenario_may_reuse_a_built_in_actions_name() {
    let scenario = parse(
        "(actions: { March: [Wait(1)], Ambush: [March] }, defenders: (general: (plan: [Ambush, Hold(Home, East)])))",
    );
    assert!(scenario.orders(Side::Defenders).any(|order| order.starts_with("Ambush(Ordered")));
}

#[test]
fn all_the_bad_values_are_reported_once_each() {
    let message = error("(tick_rate: 0, unit: (health: -1), flocking: (cohesion: true))", &[]);
    assert_mentions(&message, &["tick_rate", "unit.health", "flocking.cohesion"]);
    assert_eq!(message.matches("error:").count(), 3, "{message}");
}

#[test]
fn a_bad_override_is_blamed_on_the_flag() {
    assert_mentions(&error("()", &["time_limit=-1"]), &["--set", "time_limit", "from 0.1"]);
    assert_mentions(&error("()", &["retreat.rallly=true"]), &["--set", "did you mean `rally`?"]);
    assert_mentions(&error("()", &["defenders.units.2.count=1"]), &["--set", "has 2 items"]);
    assert_mentions(&error("()", &["seed.x=1"]), &["--set", "single value"]);
    assert_mentions(&error("()", &["seed"]), &["PATH=VALUE"]);
}

#[test]
fn every_ron_example_in_the_manual_loads_and_runs() {
    let mut examples = 0;
    for page in crate::manual_links::pages() {
        for block in std::fs::read_to_string(page).unwrap().split("```ron").skip(1) {
            let events =
                run_for(&mut Battle::new(&parse(block.split("```").next().unwrap()), 1), 60.0);
            let is_fault = |kind: &EventKind| {
                matches!(kind, EventKind::PlanCutOff { .. } | EventKind::PlanFailed { .. })
            };
            assert!(!events.iter().any(|event| is_fault(&event.kind)), "{block}");
            examples += 1;
        }
    }
    assert!(examples >= 10);
}

#[test]
fn the_tutorial_ends_in_an_ambush_that_works() {
    let last =
        include_str!("../../docs/tutorials/first-scenario.md").split("```ron").last().unwrap();
    let scenario = parse(last.split("```").next().unwrap());
    let winners =
        each_seed(1..=20, |seed| fight(&scenario, seed, |_| {}).outcome().unwrap().winner);
    assert!(
        winners.iter().filter(|&&winner| winner == Some(Side::Defenders)).count() > 10,
        "{winners:?}"
    );
}

#[test]
fn every_built_in_can_be_written_out_and_read_back_unchanged() {
    for name in ScenarioSource::built_in_names() {
        let scenario = built_in(
            name,
            &["name=Ætheling's \"last\" day", "map.places={ \"Old mill\": (50, 50) }"],
        );
        assert_eq!(parse(scenario.to_ron()).hash(), scenario.hash(), "{}", scenario.to_ron());
    }
}

#[test]
fn a_missing_file_is_told_from_a_misspelt_built_in() {
    let message = |name| ScenarioSource::new(name).load().unwrap_err().to_string();
    assert_mentions(&message("laststand"), &["no file `laststand`", "did you mean `last-stand`?"]);
    assert_mentions(&message("."), &["folder"]);
}
