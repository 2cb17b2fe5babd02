//! A scenario on an elevation file: its settings, its hash, `new --elevation`, and batches.

use std::{fs, path::Path};

use bevy::math::vec2;
use tempfile::TempDir;
use warhive::{Battle, ScenarioSource};

use crate::{
    elevation_files::{ascii_grid, height, hgt, load},
    support::{assert_mentions, result_of, stderr, warhive},
};

const SCENARIO: &str = r#"(time_limit: 8, opening: Pitched, map: (size: (400, 300), elevation: (file: "../tiles/ground.asc")))"#;

/// With `battles/a.ron`, `tiles/ground.asc` and a steeper `tiles/other.asc`.
fn project() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let other = ascii_grid().replace("cellsize 10", "cellsize 7");
    for (name, text) in [
        ("battles/a.ron", SCENARIO),
        ("tiles/ground.asc", &ascii_grid()),
        ("tiles/other.asc", &other),
    ] {
        fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
        fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

fn in_folder(folder: impl AsRef<Path>, line: &str) -> assert_cmd::Command {
    let mut command = warhive(&line.split(' ').collect::<Vec<_>>());
    command.current_dir(folder);
    command
}

#[test]
fn the_settings_choose_the_window_the_scales_and_the_water() {
    let folder = project();
    let on = |settings: &str| {
        Battle::new(&load(&folder.path().join("tiles/ground.asc"), settings).unwrap(), 1)
    };
    let middle = vec2(200.0, 150.0);
    assert_eq!(on("centre: (5505, 8355)").terrain().height(middle), height(vec2(505.0, 355.0)));
    assert_eq!(
        on("vertical_scale: 0.5").terrain().height(middle),
        height(vec2(415.0, 305.0)) / 2.0
    );
    assert_eq!(on("shrink: 2").terrain().height(middle + 50.0), height(vec2(515.0, 405.0)) / 2.0);

    // The ground falls to the south-west, where it is at 126 m.
    let (dry, flooded) = (on(""), on("water_level: 132, vertical_scale: 2"));
    assert!(
        dry.terrain().clearance(vec2(20.0, 20.0)) > 0.0
            && flooded.terrain().clearance(vec2(20.0, 20.0)) < 0.0
    );
    assert!(flooded.terrain().clearance(vec2(20.0, 70.0)) > 0.0);
    assert_eq!(flooded.terrain().height(vec2(20.0, 20.0)), 264.0);

    fs::write(folder.path().join("tiles/all.ron"), include_str!("../fixtures/elevation.ron"))
        .unwrap();
    in_folder(&folder, "check tiles/all.ron --strict").assert().success();
}

#[test]
fn a_hill_stands_on_top_of_the_files_ground() {
    let folder = project();
    let source = ScenarioSource::new(folder.path().join("battles/a.ron"));
    let [bare, heaped] = ["[]", "[Hill(Circle((100, 60), 30), 7)]"].map(|terrain| {
        let scenario = source.clone().with([format!("map.terrain={terrain}")]).load().unwrap();
        Battle::builder(&scenario, 1).build().unwrap().terrain().height(vec2(100.0, 60.0))
    });
    assert!((heaped - bare - 7.0).abs() < 0.01);
}

#[test]
fn the_hash_covers_what_the_file_holds_and_not_where_it_is() {
    let folder = project();
    let (first, second) = (folder.path().join("tiles/ground.asc"), folder.path().join("moved.txt"));
    let before = load(&first, "").unwrap();
    fs::copy(&first, &second).unwrap();
    assert_eq!(load(&second, "").unwrap().hash(), before.hash());
    fs::write(&first, ascii_grid().replacen("\n159 ", "\n158 ", 1)).unwrap();
    assert_ne!(load(&first, "").unwrap().hash(), before.hash());
}

#[test]
fn a_batch_fights_a_row_again_after_the_files_have_gone() {
    let folder = project();
    let sweep = "--sweep map.elevation.file=../tiles/ground.asc,../tiles/other.asc";
    in_folder(&folder, &format!("batch battles/a.ron --seeds 1..2 --out out {sweep}"))
        .assert()
        .success();
    fs::write(folder.path().join("tiles/other.asc"), ascii_grid()).unwrap();
    let changed =
        in_folder(&folder, &format!("batch battles/a.ron --seeds 1..3 --out out {sweep}"))
            .assert()
            .failure();
    assert_mentions(&stderr(&changed), &["other.asc holds other ground"]);

    fs::remove_dir_all(folder.path().join("tiles")).unwrap();
    fs::rename(folder.path().join("out"), folder.path().join("kept")).unwrap();
    let kept = folder.path().join("kept");
    let mut table = csv::Reader::from_path(kept.join("runs.csv")).unwrap();
    let rows: Vec<std::collections::BTreeMap<String, String>> =
        table.deserialize().map(Result::unwrap).collect();
    assert!(rows.len() == 4 && rows[0]["state_hash"] != rows[2]["state_hash"]);
    for row in rows {
        let words =
            shlex::split(row.values().find(|it| it.starts_with("warhive ")).unwrap()).unwrap();
        let mut again = warhive(&["run"]);
        again.args(&words[1..]).arg("--json").current_dir(&kept);
        assert_eq!(result_of(again)["state_hash"], *row["state_hash"]);
    }
    let more = "batch kept/scenario.ron --seeds 1..3 --out kept --sweep map.elevation.file=ground.asc,other.asc";
    in_folder(&folder, more).assert().success();
    assert!(!stderr(&in_folder(&folder, "report kept").assert().success()).contains("edited"));
}

#[test]
fn a_copy_finds_its_ground_and_no_output_replaces_the_ground() {
    let folder = project();
    in_folder(&folder, "new b.ron --from battles/a.ron").assert().success();
    assert_eq!(
        fs::read_to_string(folder.path().join("b.ron")).unwrap().trim(),
        SCENARIO.replace("../", "")
    );
    let refusal = in_folder(&folder, "run b.ron --track tiles/ground.asc").assert().failure();
    assert_mentions(&stderr(&refusal), &["heights of the ground"]);
}

#[test]
fn new_writes_a_battle_that_runs_on_any_ground() {
    let folder = project();
    let wave = |steps: i32, period: i32| (steps % period - period / 2).abs();
    // The sea, with hills only in the east. Then mountains that are all too steep.
    let coast =
        hgt(|x, y| if x < 1_000 { 0 } else { (20 + 8 * wave(x, 6) + 5 * wave(y, 8)) as i16 });
    fs::write(folder.path().join("N50E000.hgt"), coast).unwrap();
    fs::write(
        folder.path().join("N27E086.hgt"),
        hgt(|x, y| (3_000 + 150 * wave(x, 30) + 90 * wave(y, 20)) as i16),
    )
    .unwrap();
    let picture = image::GrayImage::from_fn(256, 256, |x, y| {
        [(wave(x as i32, 90) * 3 + wave(y as i32, 70) * 3) as u8].into()
    });
    picture.save(folder.path().join("island.png")).unwrap();
    for (index, file) in
        ["tiles/ground.asc", "N50E000.hgt", "N27E086.hgt", "island.png"].into_iter().enumerate()
    {
        let scenario = format!("battles/{index}.ron");
        in_folder(&folder, &format!("new {scenario} --elevation {file}")).assert().success();
        in_folder(&folder, &format!("check {scenario} --strict")).assert().success();
        let battle =
            Battle::new(&ScenarioSource::new(folder.path().join(scenario)).load().unwrap(), 1);
        let heights: Vec<_> =
            battle.units().map(|unit| battle.terrain().height(unit.position)).collect();
        assert!(heights.iter().any(|it| (it - heights[0]).abs() > 0.5), "{file} gave level ground");
    }
    assert_eq!(result_of(in_folder(&folder, "run battles/0.ron --json"))["ending"], "surrender");

    in_folder(&folder, "new here.ron --elevation N50E000.hgt --centre 0.9,50.25")
        .assert()
        .success();
    assert!(
        fs::read_to_string(folder.path().join("here.ron"))
            .unwrap()
            .contains("centre: (0.9, 50.25)")
    );
    let refusal =
        in_folder(&folder, "new not.ron --elevation N50E000.hgt --centre -3,50").assert().failure();
    assert_mentions(&stderr(&refusal), &["runs off it"]);
    assert!(!folder.path().join("not.ron").exists());
}
