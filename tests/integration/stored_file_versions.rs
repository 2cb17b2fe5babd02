//! What users stored with an earlier release still opens whole. These fixtures are never remade.

use std::path::{Path, PathBuf};

use warhive::{Battle, EventKind, ScenarioSource, Side};

use crate::support::{parse, result_of, run_for, warhive};

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/v1").join(name)
}

#[test]
fn a_version_1_scenario_opens_with_all_that_it_says() {
    let source = ScenarioSource::new(fixture("everything.ron"));
    let scenario = source.load().unwrap();
    assert_eq!((scenario.name(), scenario.seed(), scenario.men_per_unit()), ("Everything", 5, 10));
    assert_eq!(Side::BOTH.map(|side| scenario.side_name(side)), ["Angles", "Danes"]);
    assert_eq!(Side::BOTH.map(|side| scenario.army_size(side)), [21, 17]);
    assert_eq!(source.with_what_if("late").load().unwrap().what_if().unwrap().1, "Word is slow");

    let mut battle = Battle::new(&scenario, scenario.seed());
    assert_eq!(battle.units().next().unwrap().name(), "Æthelred");
    assert_eq!(battle.units().filter(|it| it.role == "Pikeman" && it.reach == 3.0).count(), 8);
    let events = run_for(&mut battle, 150.0);
    let has = |is_it: fn(&EventKind) -> bool| events.iter().any(|event| is_it(&event.kind));
    assert!(has(|it| matches!(it, EventKind::Intervention { .. })));
    assert!(has(|it| matches!(it, EventKind::SignalHeard { .. })));
    assert!(has(|it| matches!(it, EventKind::Shot { .. })));
    assert!(battle.outcome().is_some());
}

#[test]
fn a_version_1_batch_folder_opens_with_every_run() {
    let (folder, copy) = (fixture("batch"), tempfile::tempdir().unwrap());
    let table = copy.path().join("runs.csv");
    let mut command = warhive(&["report", "--json", "--csv"]);
    command.args([&table, &folder]);
    let study = &result_of(command)["studies"][0];
    assert_eq!(study["swept"][0], "aggressors.units.0.count");
    let cells = study["cells"].as_array().unwrap();
    assert_eq!(cells.iter().map(|cell| &cell["fought"]).collect::<Vec<_>>(), [2, 2]);
    assert_eq!(cells[1]["outcomes"]["aggressors_win"]["mean"], 1.0);

    // Later releases may add columns, but must keep every cell.
    let read = |path: &Path| -> Vec<std::collections::HashMap<String, String>> {
        csv::Reader::from_path(path).unwrap().deserialize().map(Result::unwrap).collect()
    };
    let (kept, remade) = (read(&folder.join("runs.csv")), read(&table));
    assert_eq!((kept.len(), remade.len()), (4, 4));
    for (kept, remade) in kept.iter().zip(&remade) {
        kept.iter().for_each(|(column, cell)| assert_eq!(&remade[column], cell, "{column}"));
    }
    warhive(&["check"]).arg(folder.join("scenario.ron")).assert().success();
}

#[test]
fn version_1_survey_answers_open() {
    let mut command = warhive(&["report", "--json"]);
    command.arg(fixture("answers.csv"));
    let survey = &result_of(command)["surveys"][0];
    assert_eq!([&survey["participants"], &survey["battles_rated"]], [1, 1]);
    assert_eq!(survey["aggressors"]["social"]["mean"], 5.0);
}

#[test]
fn every_spelling_that_version_1_took_means_what_it_did() {
    for (odd, plain) in [
        ("(time_limit: .5)", "(time_limit: 0.5)"),
        ("(time_limit: 5.)", "(time_limit: 5)"),
        ("(time_limit: +1_0e-1, seed: 0x10)", "(time_limit: 1, seed: 16)"),
        ("(seed: 18446744073709551615u64)", "(seed: 18446744073709551615)"),
        ("(name: \"a\\\n  b\")", "(name: ab)"),
        (r##"#![enable(implicit_some)] (r#name: /* a /* b */ */ r#"é"#)"##, "(name: é)"),
        ("(map: {\"rocks\": Some(2)})", "(map: (rocks: 2))"),
    ] {
        assert_eq!(parse(odd).hash(), parse(plain).hash(), "{odd}");
    }
}
