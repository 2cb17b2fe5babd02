//! Files as people save and type them: the same battle, or a message that names the slip.

use warhive::{Battle, Scenario, ScenarioSource, Side};

use crate::support::{assert_mentions, error, parse, run_for, stderr, warhive};

const CLEAN: &str = r#"// Zürich
(
    name: "Бой у Æthelnæy, 戦",
    briefing: "Two
lines",
    opening: Pitched,
    roles: { Militia: (health: 150), Lärm: (role: Militia) },
    map: (size: (200, 120), places: { Höhe: (70, 60), क्षेत्र: (90, 60) }),
    retreat: (c2: false),
    defenders: (groups: [(name: Van, units: [(role: Lärm, count: 9)], at: Höhe, plan: March(क्षेत्र))]),
    aggressors: (units: [(role: Militia, count: 9)], general: (plan: None)),
)
"#;

fn outcome_of(scenario: &Scenario) -> (u64, u64) {
    let mut battle = Battle::new(scenario, 1);
    run_for(&mut battle, 20.0);
    (scenario.hash(), battle.state_hash())
}

fn load(bytes: &[u8]) -> Result<Scenario, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("ma bataille à 東京.ron");
    std::fs::write(&path, bytes).unwrap();
    ScenarioSource::new(path).load().map_err(|error| error.to_string())
}

#[test]
fn however_it_is_saved_or_spelt_it_is_the_same_battle() {
    let windows = format!("\u{feff}{}", CLEAN.replace('\n', "\r\n"));
    let utf_16 = |bytes: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(bytes).collect();
    let texts = [
        windows.clone(),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace("    ", "\t"),
        CLEAN.trim_end().into(),
        CLEAN.replace("\n(", "\nScenario ("),
        CLEAN.replace("Militia", "militia").replace("Pitched", "PITCHED"),
        CLEAN.replace("role: Lärm", "role: LÄRM").replace("at: Höhe", "At: \"hÖhe\""),
        CLEAN.replace("false", "False").replace("None", "none").replace("retreat", "Retreat"),
    ];
    let saved = texts.map(String::into_bytes).into_iter();
    let clean = outcome_of(&parse(CLEAN));
    for bytes in saved.chain([utf_16(u16::to_le_bytes), utf_16(u16::to_be_bytes)]) {
        let scenario = load(&bytes).unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(outcome_of(&scenario), clean, "{}", String::from_utf8_lossy(&bytes));
        assert_eq!((scenario.name(), scenario.briefing()), ("Бой у Æthelnæy, 戦", "Two\nlines"));
    }
}

#[test]
fn text_in_an_unmarked_encoding_is_refused_at_its_line() {
    assert_mentions(&load(b"(\nname: \"Ren\xe9\")").unwrap_err(), &["line 2 is not UTF-8"]);
    assert_mentions(&load(b"(\0)\0").unwrap_err(), &["line 1", "save the file as UTF-8"]);
}

#[test]
fn each_slip_is_named_and_pointed_at() {
    let cases: &[(&str, &str, &str)] = &[
        ("(\n name: “A raid”)", "2:8", "curly quote"),
        ("(\n name: \"A raid”,\n briefing: \"b\")", "2:15", "curly quote"),
        ("(\n name: 'A raid')", "2:8", "double quotes"),
        ("(\n name: A raid)", "2:9", "a name with a space goes in double quotes"),
        ("(\n name: \"A raid,\n seed: 1)", "2:8", "no closing quote"),
        ("(retreat: (\n injured_share: 0,45, c1: true))", "2:17", "decimal comma; write 0.45"),
        ("(\n time_limit: 1,200)", "2:14", "write 1200"),
        ("(map: (\n rock_size: (2,5, 7)))", "2:13", "decimal comma"),
        ("(retreat: (\n injured_share: 45))", "2:17", "for 45%, write 0.45"),
        ("(retreat: (\n injured_share: 45%))", "2:17", "write 0.45"),
        ("(retreat: (\n injured_share: 4,5 %))", "2:17", "write 0.045"),
        ("(\n time_limit: 60s)", "2:14", "no unit"),
        ("(\n time_limit: \"60\")", "2:14", "no quotes"),
        ("# mine\n(seed: 1)", "1:1", "a comment starts with //"),
        ("(seed: 1, # it's mine\n)", "1:11", "a comment starts with //"),
        ("(defenders: (\n colour: #ff0000))", "2:10", "goes in quotes"),
        ("(\n seed = 1)", "2:7", "colon"),
        ("(\n seed 1)", "2:6", "colon"),
        ("(\n seed: 1;\n)", "2:9", "semicolons"),
        ("(\n seed:\u{a0}1)", "2:7", "unusual space"),
        ("(\n map.sites: 1)", "2:2", "a field within another goes in brackets"),
        ("seed: 1", "1:1", "inside round brackets"),
        ("(\n seed: 1\n time_limit: 5)", "2:9", "a comma is missing here, before `time_limit`"),
        (
            "(defenders: (units: [\n (role: Militia)\n (role: Scout)]))",
            "2:17",
            "a comma is missing",
        ),
        ("(\n  map: (sites: 3,\n  seed: 1,\n)", "2:8", "never closed; a `)` is missing"),
        ("(\n  seed: 1,\n", "1:1", "never closed"),
        ("(defenders: (\n units: [(role: Militia)\n))", "3:1", "does not match the `[` on line 2"),
        ("(\n map: (sites: 3)),\n seed: 1,\n)", "2:17", "one too many"),
        (
            "(\n  map: (\n    size: (90, 90)),\n    sites: 3,\n  ),\n  seed: 1,\n)",
            "3:19",
            "a bracket too many",
        ),
        ("(map: (\n size (90, 90),\n sites: 3))", "2:2", "a name, a colon and a value"),
        ("(\n map: sites: 3))", "2:7", "missing before this field"),
        ("(\n time_limit: 10 min)", "2:16", "no space and no unit"),
        ("()\n()", "1:2", "more follows"),
        ("```ron\n()\n```", "1:1", "backtick"),
        ("(\n morale: true)", "2:10", "fields in brackets"),
        ("(\n unit: Militia)", "2:8", "fields in brackets"),
        ("{\n \"seed\": 1\n}", "1:1", "JSON"),
        ("// nothing yet", "1:1", "only comments"),
        ("(seed: 1,\n Seed: 2)", "2:2", "given twice"),
        ("(wings: 2,\n version: 2)", "2:11", "needs a newer Warhive"),
    ];
    for (text, place, cause) in cases {
        let message = error(text, &[]);
        assert_mentions(&message, &[&format!("test.ron:{place}\n"), cause]);
        assert_eq!(message.matches("error:").count() - message.matches("syntax error:").count(), 1);
    }
}

#[test]
fn bad_settings_and_bad_plans_are_reported_together_and_nothing_that_only_follows_from_them() {
    let text =
        "(tick_rate: 0, seed: -1, tim_limit: 5, map: (size: (9, 200), places: { Wood: (99, 50) }),
        defenders: (units: [(role: Milita, count: 9, parry: 55)], general: (plan: Asault(Wood))))";
    let message = error(text, &[]);
    let paths =
        ["tick_rate", "seed", "tim_limit", "map.size.0", "0.role", "0.parry", "general.plan"];
    assert_mentions(&message, &paths);
    assert_eq!(message.matches("error:").count(), paths.len(), "{message}");
}

#[test]
fn set_is_as_forgiving_and_as_clear() {
    let set = |overrides: &[&str]| {
        let overrides: Vec<_> = overrides.iter().map(|&it| it.into()).collect();
        Scenario::parse("test", "()", &overrides).unwrap()
    };
    let clean = set(&["aggressors.units.0.role=Militia", "retreat.c2=false"]);
    assert_eq!(
        set(&["Aggressors.units[0].role = militia", "retreat.C2=FALSE"]).hash(),
        clean.hash()
    );
    assert_eq!(
        set(&["defenders.name=Français d'abord"]).side_name(Side::Defenders),
        "Français d'abord"
    );
    for (assignment, cause) in [
        ("messages.loss=0,45", "write 0.45"),
        ("messages.loss=45%", "write 0.45"),
        ("messages.loss=45", "write 0.45"),
        ("name=“A raid”", "curly quote"),
        ("map.size=300,200", "write (300,200)"),
        ("roles.Milita.health=5", "did you mean `Militia`?"),
        ("mdp.actions.Smsh.cost=5", "did you mean `Smash`?"),
        ("map.size=(300, 200", "never closed"),
    ] {
        assert_mentions(&error("()", &[assignment]), &["--set", cause]);
    }
}

#[test]
fn set_never_changes_an_army_that_groups_have_replaced() {
    assert_mentions(
        &error(CLEAN, &["defenders.units.0.count=5"]),
        &["defenders.groups.NAME.units"],
    );
}

#[test]
fn a_mistyped_command_or_file_is_answered_with_the_right_one() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("mine.ron"), "()").unwrap();
    for (arguments, answer) in [
        ("chek mine.ron", "did you mean `check`?"),
        ("--seed 3 run raid", "a command goes first"),
        ("run mine", "did you mean `mine.ron`?"),
    ] {
        let assert = warhive(&[]).args(arguments.split(' ')).current_dir(&folder).assert().code(2);
        assert_mentions(&stderr(&assert), &[answer]);
    }
}

#[test]
fn so_is_sweep() {
    let folder = tempfile::tempdir().unwrap();
    let batch = |sweep| {
        let arguments =
            ["batch", "--set", "time_limit=1", "--seeds", "1", "--out", "out", "--sweep", sweep];
        warhive(&arguments).current_dir(&folder).assert()
    };
    for (sweep, cause) in [
        ("messages.loss=10%,20%", "write 0.1"),
        ("messages.loss=0,45", "write 0.45"),
        ("messages.delay=0,5,1,5", "write a half as 0.5"),
        ("mesages.loss=0.1", "did you mean `messages`?"),
        ("name=“a”,“b”", "curly quote"),
    ] {
        assert_mentions(&stderr(&batch(sweep).code(2)), &["--sweep", cause]);
        assert!(!folder.path().join("out").exists());
    }
    batch("Opening = pitched, forage,").success();
}
