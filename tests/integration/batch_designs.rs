//! `batch --design`.

use crate::sandbox::Sandbox;
use std::{fs, path::Path};

use assert_cmd::cargo::cargo_bin_cmd;

const CLEAN: &str = "defenders.units.0.count,messages.delay,morale.enabled\n30,0.5,true\n10,2.25,false\n30,0.5,true\n";

/// `by_design.csv`, or the error.
fn batch(folder: &Path, design: impl AsRef<[u8]>, flags: &[&str]) -> Result<String, String> {
    fs::write(folder.join("design.csv"), design).unwrap();
    let output = cargo_bin_cmd!("warhive")
        .current_dir(folder)
        .args([
            "batch",
            "pitched",
            "--set",
            "time_limit=1",
            "--design",
            "design.csv",
            "--out",
            "out",
        ])
        .args(flags)
        .output()
        .unwrap();
    match output.status.code() {
        Some(0) => Ok(fs::read_to_string(folder.join("out/by_design.csv")).unwrap()),
        Some(2) => Err(String::from_utf8(output.stderr).unwrap()),
        _ => panic!("{output:?}"),
    }
}

fn fresh(design: impl AsRef<[u8]>) -> Result<String, String> {
    let folder = tempfile::tempdir().unwrap();
    let table = batch(folder.path(), design, &["--seeds", "1"]);
    assert_eq!(folder.path().join("out").exists(), table.is_ok());
    table
}

fn column(table: &str, name: &str) -> String {
    let mut reader = csv::Reader::from_reader(table.as_bytes());
    let place = reader.headers().unwrap().iter().position(|it| it == name).unwrap();
    reader.records().map(|row| row.unwrap()[place].to_owned()).collect::<Vec<_>>().join(" ")
}

#[test]
fn each_row_is_a_cell_and_a_repeated_one_is_fought_once() {
    let folder = tempfile::tempdir().unwrap();
    let runs = || fs::read_to_string(folder.path().join("out/runs.jsonl")).unwrap();
    let table = batch(folder.path(), CLEAN, &["--seeds", "1..2"]).unwrap();
    assert_eq!(column(&table, "design_row"), "1 1 2 2 3 3");
    assert_eq!(column(&table, "seed"), "1 2 1 2 1 2");
    assert_eq!(column(&table, "defenders_deployed"), "30 30 10 10 30 30");
    let before = runs();
    assert_eq!(before.lines().count(), 4);

    let table = batch(folder.path(), format!("{CLEAN}20,1,true\n"), &["--seeds", "1..2"]).unwrap();
    assert_eq!(column(&table, "defenders_deployed"), "30 30 10 10 30 30 20 20");
    assert!(runs().starts_with(&before));
    assert_eq!(runs().lines().count(), 6);
}

#[test]
fn shards_of_a_design_merge_into_the_whole() {
    let folders = [(); 3].map(|()| tempfile::tempdir().unwrap());
    let lines: Vec<_> = CLEAN.lines().collect();
    let designs = [CLEAN.into(), lines[..2].join("\n"), [lines[0], lines[2]].join("\n")];
    for (folder, design) in folders.iter().zip(designs) {
        batch(folder.path(), design, &["--seeds", "1..2"]).unwrap();
    }
    let [whole, first, second] = folders.each_ref().map(|it| it.path().join("out"));
    let merged = folders[0].path().join("merged.csv");
    cargo_bin_cmd!("warhive")
        .arg("report")
        .args([first, second])
        .arg("--csv")
        .arg(&merged)
        .assert()
        .success();
    assert_eq!(
        fs::read_to_string(merged).unwrap(),
        fs::read_to_string(whole.join("runs.csv")).unwrap()
    );
}

#[test]
fn a_sweep_is_crossed_with_each_row() {
    let folder = tempfile::tempdir().unwrap();
    let flags = ["--seeds", "1", "--sweep", "aggressors.units.0.count=5,6"];
    let table = batch(folder.path(), CLEAN, &flags).unwrap();
    assert_eq!(column(&table, "design_row"), "1 1 2 2 3 3");
    assert_eq!(column(&table, "aggressors_deployed"), "5 6 5 6 5 6");
}

#[test]
fn a_design_as_people_save_it_reads_like_a_clean_one() {
    let clean = fresh(CLEAN).unwrap();
    let numbered: String = CLEAN
        .lines()
        .zip(["", "0", "1", "2"])
        .map(|(row, name)| format!("\"{name}\",{row}\n"))
        .collect();
    let variants = [
        format!(
            "\u{feff}sep=;\r\n{}",
            CLEAN
                .replace(',', ";")
                .replace("0.5", "0,5")
                .replace("2.25", "2,25")
                .replace('\n', "\r\n")
        ),
        format!("Morale,,\nMade on Monday,,\n,,\n{}", CLEAN.replace('\n', ",,\n\n")),
        CLEAN.to_uppercase().replace(',', " \t "),
        CLEAN.replace("30", "3.000000000000000000e+01").replace("0.5", "50%"),
        numbered,
    ];
    for variant in variants {
        assert_eq!(fresh(&variant).as_ref(), Ok(&clean), "{variant}");
    }
    let one_column = fresh("messages.delay\n0,5\n2\n").unwrap();
    assert_eq!(column(&one_column, "messages.delay"), "0.5 2");
}

#[test]
fn a_bad_cell_is_named_by_row_and_column_before_any_battle() {
    let cases = [
        ("2.25", "-1", "row 3, column 2 (`messages.delay`): "),
        ("2.25", "", "row 3, column 2 (`messages.delay`): this is empty"),
        ("2.25", "#DIV/0!", "row 3, column 2 (`messages.delay`): expected"),
        ("10,", "10.5,", "row 3, column 1 (`defenders.units.0.count`): expected a whole number"),
        ("false", "(", "row 3, column 3 (`morale.enabled`): "),
        ("2.25", "2,25", "row 3: column 4 has a value, but no path"),
        ("false", "\"false", "row 3: a quotation mark is never closed"),
        (
            "messages.delay",
            "messages.dealy",
            "row 1, column 2 (`messages.dealy`): unknown field `dealy`; did you mean `delay`?",
        ),
        ("messages.delay", "Seed", "row 1, column 2 (`seed`): seeds are given with --seeds"),
        (
            "messages.delay",
            "Morale.Enabled",
            "row 1, column 3 (`morale.enabled`): an earlier column",
        ),
    ];
    for (good, bad, wanted) in cases {
        let error = fresh(CLEAN.replace(good, bad)).unwrap_err();
        assert!(error.contains(&format!("design.csv: {wanted}")), "{bad}: {error}");
    }
    let others = [
        ("0.1 0.2\n".into(), "it has no header"),
        ("messages.delay\n".into(), "it has no rows"),
        (
            "time_limit\n1,500\n".into(),
            "row 2, column 1 (`time_limit`): `1,500` could be 1500 or 1.5",
        ),
        (format!("time_limit\n{}", "1\n".repeat(100_001)), "a design may have 100000 rows"),
    ];
    for (design, wanted) in others {
        let error = fresh(design).unwrap_err();
        assert!(error.contains(wanted), "{error}");
    }
}

/// The values that a design's rows gave, as its folder has them.
fn values_read(text: &str) -> Vec<String> {
    let sandbox = Sandbox::new();
    sandbox.write("d.csv", text);
    sandbox.run("batch s.ron --set time_limit=1 --seeds 1 --design d.csv --out a");
    let row = |line: &str| line.split(',').skip(5).take(2).collect::<Vec<_>>().join(" ");
    sandbox.read("a/by_design.csv").lines().skip(1).map(row).collect()
}

#[test]
fn between_semicolons_a_comma_is_decimal_and_a_point_before_three_digits_is_in_doubt() {
    let header = "defenders.units.0.count;defenders.units.0.health\n";
    assert_eq!(values_read(&format!("{header}44;2,125")), ["44 2.125"]);
    assert_eq!(values_read(&format!("{header}44;1.200\n45;2.5")), ["44 1.2", "45 2.5"]);
    let sandbox = Sandbox::new();
    for separator in [";", "\t"] {
        sandbox.write("d.csv", &format!("{header}44;1.200").replace(';', separator));
        sandbox.refuses(
            "batch s.ron --seeds 1 --design d.csv --out a",
            "`1.200` could be 1200 or 1.2",
        );
    }
}

#[test]
fn a_design_is_read_as_numpy_writes_it_with_truths_as_ones_and_zeroes() {
    for (in_header, in_rows) in [(" ", " "), (",", " "), (", ", ","), (" ", ","), ("\t", "   ")] {
        let text = format!(
            "# messages.delay{in_header}morale.enabled\n1.000e+00{in_rows}1.000e+00\n0.0{in_rows}0\n# the end\n"
        );
        assert_eq!(values_read(&text), ["1 true", "0 false"], "{text}");
    }
}

#[test]
fn the_table_by_design_keeps_every_run_when_a_batch_is_extended() {
    let sandbox = Sandbox::new();
    let extend = |rows: &str, seeds: &str| {
        sandbox.write("d.csv", &format!("messages.delay\n{rows}"));
        sandbox
            .run(&format!("batch s.ron --set time_limit=1 --seeds {seeds} --design d.csv --out a"));
        let run = |line: &str| {
            let cells: Vec<_> = line.split(',').collect();
            format!("{}:{}/{}", cells[0], cells[5], cells[4])
        };
        sandbox.read("a/by_design.csv").lines().skip(1).map(run).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(extend("7\n3", "1"), "1:7/1 2:3/1");
    assert_eq!(extend("7\n3", "2"), "1:7/1 1:7/2 2:3/1 2:3/2");
    for _ in 0..2 {
        assert_eq!(extend("5", "1"), "1:7/1 1:7/2 2:3/1 2:3/2 3:5/1");
    }
    assert_eq!(extend("5\n7", "1"), "1:5/1 2:7/1 2:7/2 3:3/1 3:3/2");
}
