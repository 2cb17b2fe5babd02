//! An output takes the place only of an earlier one of its kind, whatever the path is called.

use std::fs;

use crate::sandbox::Sandbox;

const ANSWERS: &str = include_str!("../fixtures/v1/answers.csv");

/// Each command that writes to a path of the user's choosing, and the extension that it expects.
const WRITERS: [(&str, &str); 6] = [
    ("run s.ron --events", "jsonl"),
    ("shot s.ron --at 0 --out", "png"),
    ("record s.ron --out", "gif"),
    ("report a --csv", "csv"),
    ("report a --html", "html"),
    ("report a --plot surrender --svg", "svg"),
];

fn with_a_batch() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run("batch s.ron --seeds 1 --sweep messages.delay=0,8 --out a");
    sandbox
}

#[test]
fn a_users_work_is_known_by_what_it_holds() {
    let sandbox = with_a_batch();
    let utf_16 =
        |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let resaved = format!("Class 4b\r\n{}", ANSWERS.replace(',', ";").to_uppercase());
    let works: [(Vec<u8>, _); 7] = [
        (sandbox.read("s.ron").into(), "a scenario"),
        ("// Not finished\nScenario(seed: ".into(), "a scenario"),
        (utf_16("(seed: 7)"), "a scenario"),
        (sandbox.read("a/runs.jsonl").into(), "a batch"),
        (sandbox.read("a/batch.json").into(), "a batch"),
        (ANSWERS.into(), "a survey"),
        ([resaved.as_bytes(), b"Ren\xe9"].concat(), "a survey"),
    ];
    for (command, extension) in WRITERS {
        for (content, kind) in &works {
            fs::write(sandbox.0.path().join(format!("work.{extension}")), content).unwrap();
            sandbox.refuses(&format!("{command} work.{extension}"), kind);
        }
        fs::remove_file(sandbox.0.path().join(format!("work.{extension}"))).unwrap();
    }
}

#[test]
fn a_batchs_files_are_kept_by_every_command() {
    let sandbox = with_a_batch();
    for file in fs::read_dir(sandbox.0.path().join("a")).unwrap() {
        let name = file.unwrap().file_name().into_string().unwrap();
        sandbox.refuses(&format!("run s.ron --events a/../a/{name}"), "a batch");
    }
    sandbox.refuses("survey s.ron --out a/batch.lock", "a batch");
    sandbox.refuses("survey s.ron --out s.ron", "not a survey's columns");
    fs::remove_file(sandbox.0.path().join("a/scenario.ron")).unwrap();
    sandbox.refuses("new a/scenario.ron", "a batch");

    sandbox.write("a/runs.csv", ANSWERS);
    sandbox.refuses("batch s.ron --seeds 2 --sweep messages.delay=0,8 --out a", "a survey");
}

#[test]
#[cfg(unix)]
fn a_link_does_not_hide_what_it_leads_to() {
    let sandbox = with_a_batch();
    let link =
        |target, name| std::os::unix::fs::symlink(target, sandbox.0.path().join(name)).unwrap();
    link("a/runs.csv", "table.csv");
    sandbox.refuses("report a --csv table.csv", "a batch");
    link("../s.ron", "a/report.html");
    assert!(sandbox.warnings("report a").contains("cannot write"));
    sandbox.run("check s.ron");
}

#[test]
fn a_scenario_too_broken_to_know_is_kept_for_its_name_but_earlier_output_is_replaced() {
    let sandbox = with_a_batch();
    sandbox.write("broken.RON", "seed: 7)");
    sandbox.refuses("run s.ron --events broken.RON", "a scenario");
    for line in ["run s.ron --events e.ron", "report a --csv all.csv --html a/p.html"] {
        sandbox.run(line);
        sandbox.run(line);
    }
}

/// Commands that need no graphics, each with a file that it writes.
const OUTPUTS: [(&str, &str); 9] = [
    ("run s.ron --ticks 9 --events", "out.jsonl"),
    ("run s.ron --ticks 9 --track", "out.csv"),
    ("run s.ron --ticks 9 --map", "out.svg"),
    ("plate s.ron --set time_limit=2 --out", "out.svg"),
    ("plate s.ron --set time_limit=2 --out", "out.png"),
    ("story s.ron --set time_limit=2 --out", "out.html"),
    ("report a --csv", "out.csv"),
    ("report a --html", "out.html"),
    ("report a --plot surrender --svg", "plot.svg"),
];

#[test]
fn an_output_replaces_only_its_own_kind_unless_it_is_forced() {
    let sandbox = with_a_batch();
    for (command, file) in OUTPUTS {
        // A design, or whatever the command before left there.
        if !sandbox.0.path().join(file).exists() {
            sandbox.write(file, "messages.delay\n4\n");
        }
        sandbox.refuses(&format!("{command} {file}"), "--force");
        sandbox.run(&format!("{command} {file} --force"));
        sandbox.run(&format!("{command} {file}"));
    }
    image::open(sandbox.0.path().join("out.png")).unwrap();
    roxmltree::Document::parse(&sandbox.read("out.svg")).unwrap();
}

#[test]
fn an_output_that_was_edited_is_the_users_own() {
    let sandbox = with_a_batch();
    for (command, file, written, edited) in [
        ("run s.ron --ticks 9 --map", "map.svg", "white", "ivory"),
        ("report a --csv", "all.csv", ",command", ",command,notes"),
    ] {
        sandbox.run(&format!("{command} {file}"));
        sandbox.write(file, &sandbox.read(file).replace(written, edited));
        sandbox.refuses(&format!("{command} {file}"), "--force");
    }
}

#[test]
#[cfg(unix)]
fn a_replaced_file_keeps_its_permissions_and_a_link_stays_a_link() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let sandbox = with_a_batch();
    sandbox.run("report a --csv all.csv");
    let (table, link) = (sandbox.0.path().join("all.csv"), sandbox.0.path().join("link.csv"));
    fs::set_permissions(&table, fs::Permissions::from_mode(0o600)).unwrap();
    symlink("all.csv", &link).unwrap();
    for name in ["all.csv", "link.csv"] {
        sandbox.run(&format!("report a --csv {name}"));
        assert_eq!(table.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
    assert!(link.is_symlink());
}

#[test]
fn a_name_that_xml_cannot_hold_still_gives_svg_that_is_xml() {
    let sandbox = Sandbox::new();
    let named = "s.ron --set 'name=\"a\u{ffff}\u{fffe}\"' --set time_limit=2";
    sandbox
        .run(&format!("batch {named} --seeds 1 --sweep 'defenders.name=\"b\u{ffff}\",c' --out a"));
    for line in [
        format!("run {named} --map"),
        format!("plate {named} --out"),
        "report a --plot surrender --svg".into(),
    ] {
        sandbox.run(&format!("{line} out.svg --force"));
        roxmltree::Document::parse(&sandbox.read("out.svg"))
            .unwrap_or_else(|it| panic!("{line}: {it}"));
    }
}
