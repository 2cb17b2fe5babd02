//! What release bf6b555 stored opens whole. That release wrote these fixtures: never make them again.

use std::path::PathBuf;

use warhive::{Battle, ScenarioSource, Side};

use crate::support::{assert_mentions, result_of, stderr, warhive};

fn fixture(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests/fixtures/bf6b555", name].iter().collect()
}

#[test]
fn its_saved_battle_has_its_ground_and_inputs_and_says_that_it_is_fought_anew() {
    let scenario = ScenarioSource::new(fixture("saved-battle.ron")).load().unwrap();
    let battle = Battle::new(&scenario, scenario.seed());
    assert_eq!(
        (battle.seed(), battle.terrain().height(warhive::Vec2::new(150.0, 100.0)).round()),
        (4, 115.0)
    );
    let general = battle.commander(Side::Defenders);
    assert_eq!(
        scenario.saved.as_ref().unwrap().inputs,
        [(0, warhive::Input::TakeCommand(general))]
    );
    let run = warhive(&["run", "--ticks", "1"]).arg(fixture("saved-battle.ron")).assert().success();
    assert_mentions(&stderr(&run), &["being fought anew"]);
}

#[test]
fn its_batch_is_reported_and_its_rows_can_be_fought_on_the_ground_that_it_kept() {
    let mut report = warhive(&["report", "--json"]);
    report.arg(fixture("batch"));
    let report = result_of(report);
    let study = &report["studies"][0];
    assert_eq!((study["cells"].as_array().unwrap().len(), study["missing"].as_u64()), (2, Some(0)));
    assert!(study["rules"].is_null() && report["warnings"].as_array().unwrap().is_empty());
    warhive(&["run", "--ticks", "1"]).arg(fixture("batch/scenario.ron")).assert().success();
}
