//! What a user writes either counts or is warned of.

use warhive::{Battle, ScenarioSource};

use crate::{
    sandbox::Sandbox,
    scenario_reference::rows,
    support::{assert_mentions, each_seed, run_for},
};

fn warnings(text: &str, overrides: &[&str]) -> Vec<String> {
    let source = ScenarioSource::from_text("test.ron", text).with(overrides.iter().copied());
    source.load().unwrap_or_else(|error| panic!("{error}"));
    source.warnings().iter().map(ToString::to_string).collect()
}

#[test]
fn each_kind_of_idle_name_and_value_gets_one_warning_with_its_place_and_cause() {
    let plan = |plan: &str| format!("defenders: (general: (plan: {plan}))");
    let deed = |fields: &str| format!("interventions: [(side: aggressors, {fields})]");
    let cases = [
        (
            "roles: { Milita: (strength: 9) }",
            "no unit has the role `Milita`; did you mean `Militia`?",
        ),
        ("roles: { Pikeman: () }", "no unit has the role `Pikeman`"),
        ("unit: (count: 2)", "every unit has its own value"),
        ("roles: { Archer: (sight: 9, health: 9) }", "the role `Archer` (this value and 1 more)"),
        ("roles: { Scout: (count: 9) }", "every unit of this role has its own value"),
        (
            "actions: { Gathr: [Wait(1)] }",
            "no plan uses the action `Gathr`; did you mean `Gather`?",
        ),
        ("actions: { Patrol: [Wait(1)] }", "no plan uses the action `Patrol`"),
        (
            &format!("actions: {{ A: (takes: [x], steps: [Wait(1)]) }}, {}", plan("A(1)")),
            "never uses `x`",
        ),
        (&plan("[KeepPlace, Become(Charge)]"), "the `KeepPlace` before it never ends"),
        ("map: (places: { Mill: (90, 90) })", "nothing uses this place"),
        (&format!("signals: [Horn], {}", plan("Signal(Side, Horn)")), "asks for `Received(Horn)`"),
        (&format!("signals: [Horn], {}", plan("WaitUntil(Received(Horn))")), "none sends it"),
        ("mdp: (actions: { Smsh: (cost: 1) })", "did you mean `Smash`?"),
        ("mdp: (actions: { Cut: (enabled: false, cost: 1) })", "not enabled"),
        ("mdp: (actions: { Cut: (reward: (Sight: 1)) })", "never the answer to Sight"),
        ("morale: (broken_share: 0.9)", "morale is off"),
        ("ground: (hill_edge: 0.5)", "the map has no `Hill`"),
        ("command: (mode: Leaderless), retreat: (c1: false)", "no officers"),
        ("retreat: (c1: false, outnumbered_share: 0.9)", "`retreat.c1` is off"),
        ("opening: Pitched, economy: (recruit_cost: 1)", "no economy"),
        ("behaviours: (Shoot: Wait(1))", "nobody shoots"),
        ("unit: (missile: (damage: 99))", "no ammunition"),
        (
            "messages: (delay: 9), defenders: (messages: (delay: 2)), aggressors: (messages: (delay: 3))",
            "each side has its own value",
        ),
        (&deed("at: 5000, unit: 1, deed: Kill"), "after the `time_limit`"),
        (&deed("at: 5, unit: 41, deed: Kill"), "the aggressors have only 40 units"),
        (&deed("at: 5, unit: 2, deed: Command(Charge)"), "unit 2 is not an officer"),
    ];
    for (fields, cause) in cases {
        let found = warnings(&format!("({fields})"), &[]);
        assert_eq!(found.len(), 1, "{fields}: {found:#?}");
        assert_mentions(&found[0], &["warning: ", "test.ron:1:", cause]);
    }
}

#[test]
fn what_counts_in_any_battle_that_the_file_offers_is_not_warned_of() {
    for (text, overrides) in [
        ("(morale: (enabled: true, death: 1))", &["morale.enabled=false"][..]),
        ("(morale: (death: 1))", &["morale.enabled=true"]),
        ("(morale: (death: 1), defenders: (morale: (enabled: true)))", &[]),
        (
            "(morale: (death: 1), what_ifs: { a: (title: A, set: { \"morale.enabled\": true }) })",
            &[],
        ),
        ("(morale: (enabled: false, death: 0.14))", &[]),
        ("(roles: { A: (reach: 2), B: (role: A) }, defenders: (units: [(role: B)]))", &[]),
        ("(map: (labels: { Mill: (90, 90) }))", &[]),
        ("(mdp: (actions: { Slash: (phase: Culminating) }))", &[]),
    ] {
        assert_eq!(warnings(text, overrides), [""; 0], "{text}");
    }
}

#[test]
fn check_warns_and_strict_refuses() {
    let sandbox = Sandbox::new();
    sandbox.write("m.ron", "(roles: { Milita: (strength: 9) })");
    for command in ["check m.ron", "run m.ron --ticks 1", "m.ron --set time_limit=1"] {
        assert_eq!(
            sandbox.warnings(command).matches("warning: roles.Milita").count(),
            1,
            "{command}"
        );
    }
    sandbox.refuses("check m.ron --strict", "error: roles.Milita.strength");
    sandbox.refuses("check s.ron --strict --set morale.death=0.14", "morale is off");
    sandbox.refuses("check s.ron --strict --set tick_rate=9 --set TICK_RATE=10", "a later value");
    sandbox.write("w.ron", "(what_ifs: { a: (title: A, set: { \"morale.death\": 1 }) })");
    sandbox.refuses("check w.ron --strict", "what_ifs.a.set.morale.death");
    assert_mentions(&sandbox.warnings("run s.ron --set seed=2 --seed 3"), &["`--seed` chooses"]);

    sandbox.run("new starter.ron");
    sandbox.run("batch trasimene --set time_limit=1 --seeds 1 --out a");
    for name in
        ScenarioSource::built_in_names().into_iter().chain(["starter.ron", "a/scenario.ron"])
    {
        sandbox.run(&format!("check {name} --strict"));
    }
}

#[test]
fn a_sweep_that_changes_nothing_is_warned_of_before_and_after() {
    let sandbox = Sandbox::new();
    let batch =
        |out, sweeps| sandbox.warnings(&format!("batch s.ron --seeds 1..2 --out {out} {sweeps}"));
    let same = |path| format!("sweeping `{path}` had no effect");
    assert_mentions(
        &batch("a", "--sweep morale.broken_share=0.2,0.8"),
        &["morale is off", "--> --sweep:", &same("morale.broken_share")],
    );
    assert_mentions(&batch("b", "--sweep roles.Archer.sight=20,90"), &["the role `Archer`"]);
    assert_eq!(batch("c", "--sweep morale.death=0,1 --sweep morale.enabled=false,true"), "");

    // Only the runs can show that no battle lasts so long.
    let said = batch("d", "--sweep time_limit=5000,6000 --sweep messages.delay=0,8");
    assert!(said.contains(&same("time_limit")) && !said.contains("messages.delay"), "{said}");
    assert_mentions(&sandbox.report("d")["warnings"].to_string(), &[&same("time_limit")]);
}

/// Tries another value for every field of the manual, and fights those that are warned of.
#[test]
fn a_setting_that_is_said_to_have_no_effect_has_none() {
    let armies = "defenders: (units: [(role: Militia, count: 12)]), aggressors: (units: [(role: Attacker, count: 14)])";
    let scenarios = [
        format!("(opening: Pitched, retreat: (c1: false), {armies})"),
        format!(
            "(map: (size: (130, 80), rocks: 0), retreat: (c2: false), command: (group_battles: false), {armies})"
        ),
        format!(
            "(opening: Pitched, command: (mode: Leaderless), morale: (enabled: true), {armies})"
        ),
        format!(
            "(map: (size: (130, 80), sites: 0), command: (mode: Leaderless), mdp: (absconding: (enabled: false)), {armies})"
        ),
    ];
    let tried = each_seed(0..=3, |index| {
        let plain = ScenarioSource::from_text("test.ron", &scenarios[index as usize]);
        let fight = |source: &ScenarioSource| {
            let mut battle = Battle::new(&source.load().unwrap(), 1);
            (run_for(&mut battle, 100.0), battle.units().map(|it| it.position).collect::<Vec<_>>())
        };
        let (expected, mut tried) = (fight(&plain), 0);
        for row in rows() {
            let values: [&str; 2] = row.range.map_or(["true", "false"], Into::into);
            let value = values[usize::from(
                values[0] == row.default || (index % 2 == 1 && values[1] != row.default),
            )];
            let source = plain.clone().with([format!("{}={value}", row.path)]);
            let warnings = source.warnings().iter().map(ToString::to_string).collect::<String>();
            if warnings.contains("--> --set") {
                assert!(
                    fight(&source) == expected,
                    "{source} in {}:\n{warnings}",
                    scenarios[index as usize]
                );
                tried += 1;
            }
        }
        tried
    });
    assert!(tried.iter().all(|&count| count > 30), "{tried:?}");
}
