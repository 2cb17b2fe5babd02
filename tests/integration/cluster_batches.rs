//! Batches as a scheduler runs them: in shards, cut short, among logs, and with no file locks.

use std::{fs, path::Path, process::Command};

use crate::{sandbox::Sandbox, support::assert_mentions};

#[test]
fn a_report_on_an_interrupted_batch_says_how_many_runs_are_missing() {
    let sandbox = Sandbox::new();
    let line = "batch s.ron --sweep messages.delay=0,8 --seeds 1..5000 --threads 1";
    let mut batch = sandbox.start(line, "a", 3);
    batch.kill().and_then(|()| batch.wait()).unwrap();

    let study = &sandbox.report("a")["studies"][0];
    let missing = 10_000 - study["cells"][0]["fought"].as_u64().unwrap();
    assert_eq!(study["missing"], missing);
    let words = format!("incomplete: {missing} runs are missing");
    assert_mentions(&sandbox.warnings("report a"), &[&words]);
    assert_mentions(&sandbox.read("a/report.html"), &[&words]);
    assert_mentions(&sandbox.run("report a"), &[&format!("{missing} more are missing")]);
}

#[test]
fn a_run_is_not_missing_once_any_shard_has_fought_it() {
    let sandbox = Sandbox::new();
    let missing = |folders| sandbox.report(folders)["studies"][0]["missing"].clone();
    sandbox.run("batch s.ron --seeds 1..4 --threads 1 --out a");
    assert_eq!(missing("a"), 0);
    let record = sandbox.read("a/runs.jsonl");
    sandbox.write("a/runs.jsonl", &record[..=record.find('\n').unwrap()]);
    assert_eq!(missing("a"), 3);

    // A later command for other seeds does not make the first one whole.
    sandbox.run("batch s.ron --seeds 9 --out a");
    sandbox.run("batch s.ron --seeds 2..3 --out b");
    assert_eq!([missing("a"), missing("a b")], [3, 1]);
    sandbox.run("batch s.ron --seeds 1..4 --out a");
    assert_eq!(sandbox.report("a")["warnings"], serde_json::json!([]));
}

#[test]
fn strays_among_shards_are_skipped_but_a_damaged_shard_is_not() {
    let sandbox = Sandbox::new();
    sandbox.run("batch s.ron --seeds 1..2 --out shard-0");
    sandbox.write("shard-0.out", "Runs fought: 2");
    sandbox.write("shard-0.err", "");
    fs::write(sandbox.0.path().join("shard-0.gz"), b"\x1f\x8b\0\xff").unwrap();
    fs::create_dir(sandbox.0.path().join("shard-logs")).unwrap();
    let strays = ["shard-logs", "shard-0.out", "shard-0.err", "shard-0.gz"];
    let paths = format!("{} shard-0", strays.join(" "));

    let said = sandbox.warnings(&format!("report {paths}"));
    strays
        .iter()
        .for_each(|stray| assert_mentions(&said, &[&format!("warning: skipped {stray},")]));
    assert_mentions(&said, &["Wrote shard-0"]);
    assert_eq!(sandbox.report(&paths)["studies"], sandbox.report("shard-0")["studies"]);

    sandbox.refuses("report shard-0.out shard-logs", "not a survey's columns");
    sandbox.refuses("report shard-0 shard-1", "shard-1");
    sandbox.run("batch s.ron --seeds 3 --out shard-1");
    fs::remove_file(sandbox.0.path().join("shard-1/batch.json")).unwrap();
    sandbox.refuses("report shard-0 shard-1", "no batch.json");
}

/// A library that is loaded first stands for the file system, and fails every `flock`.
#[test]
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn a_batch_goes_on_where_there_are_no_locks() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "no_locks.rs",
        r#"extern "C" { fn __errno_location() -> *mut i32; }
           #[no_mangle] unsafe extern "C" fn flock(_: i32, _: i32) -> i32 {
               *__errno_location() = std::env::var("ERRNO").unwrap().parse().unwrap();
               -1
           }"#,
    );
    let mut build = Command::new("rustc");
    assert!(
        build
            .args(["--crate-type=cdylib", "no_locks.rs"])
            .current_dir(&sandbox.0)
            .status()
            .unwrap()
            .success()
    );
    sandbox.write("answers.csv", include_str!("../fixtures/v1/answers.csv"));
    // ENOLCK, ENOSYS and EOPNOTSUPP.
    for (errno, seed) in ["37", "38", "95"].into_iter().zip(1..) {
        let run = |line: &str| {
            let mut command = sandbox.command(line);
            command.env("LD_PRELOAD", sandbox.0.path().join("libno_locks.so")).env("ERRNO", errno);
            crate::support::stderr(&command.assert().success())
        };
        assert_mentions(
            &run(&format!("batch s.ron --seeds {seed} --out a")),
            &["warning: cannot lock a"],
        );
        assert_eq!(sandbox.rows("a").len(), seed);
        run("report a answers.csv");
    }
}

#[test]
#[ignore = "needs GNU parallel"]
fn the_manuals_recipe_for_gnu_parallel_gives_the_rows_of_one_batch() {
    let sandbox = Sandbox::new();
    let mut blocks = include_str!("../../docs/how-to/run-on-a-cluster.md").split("```sh");
    let recipe = blocks.find(|block| block.trim_start().starts_with("seq")).unwrap();
    let recipe = recipe.split("```").next().unwrap().replace("raid", "s.ron");
    let programs = Path::new(env!("CARGO_BIN_EXE_warhive")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
    let shell = Command::new("sh")
        .args(["-ec", &recipe])
        .env("PATH", path)
        .current_dir(&sandbox.0)
        .output();
    assert!(shell.as_ref().unwrap().status.success(), "{shell:?}");
    sandbox.run("batch s.ron --seeds 1..200 --out whole");
    assert!(sandbox.read("all.csv") == sandbox.read("whole/runs.csv"));
}

#[test]
fn a_report_says_that_a_shard_is_missing() {
    let sandbox = Sandbox::new();
    let batch = "batch s.ron --set time_limit=1";
    for number in 1..=3 {
        sandbox.run(&format!("{batch} --seeds 1..6 --shard {number}/3 --out s{number}"));
        sandbox.run(&format!("{batch} --seeds {}..{} --out h{number}", 2 * number - 1, 2 * number));
    }
    for (folders, warning) in [
        ("s1 s2", "2 runs are missing"),
        ("s2 s3", "2 runs are missing"),
        ("h1 h3", "has the seeds 3..4"),
        ("h2 h3", "has the seeds 1..2"),
    ] {
        assert_mentions(&sandbox.warnings(&format!("report {folders}")), &[warning]);
    }
    for folders in ["s1 s2 s3", "h1 h2 h3", "h2"] {
        assert!(!sandbox.warnings(&format!("report {folders}")).contains("warning"), "{folders}");
    }
    assert_eq!(sandbox.report("s1 s2 s3")["studies"][0]["seeds"], "1..6");
}

#[test]
fn runs_of_one_release_with_different_rules_are_never_pooled() {
    let sandbox = Sandbox::new();
    let batch = "batch s.ron --set time_limit=1 --seeds";
    sandbox.run(&format!("{batch} 1 --out a"));
    sandbox.run(&format!("{batch} 2 --out b"));
    let rules = sandbox.report("a")["studies"][0]["rules"].as_str().unwrap().to_owned();
    for file in ["b/batch.json", "b/runs.jsonl"] {
        sandbox.write(file, &sandbox.read(file).replace(&rules, "0123456789abcdef"));
    }
    assert_eq!(sandbox.report("a b")["studies"].as_array().unwrap().len(), 2);
    assert_mentions(&sandbox.warnings("report a b"), &["different rules"]);
    sandbox.refuses(&format!("{batch} 3 --out b"), "another build");
}

#[test]
fn what_the_manual_sends_to_another_machine_is_enough_to_fight_there() {
    let (here, there) = (Sandbox::new(), Sandbox::new());
    here.write("ground.asc", &crate::elevation_files::ascii_grid());
    here.write("ground.prj", "Projection UTM\nZone 32\nZunits FEET");
    here.write(
        "field.ron",
        "(time_limit: 1, opening: Pitched, map: (elevation: (file: \"ground.asc\")))",
    );
    let page = include_str!("../../docs/how-to/run-on-a-cluster.md");
    let recipe = page.split("```sh").find(|it| it.contains("--basefile")).unwrap();
    here.run(recipe.lines().find_map(|it| it.strip_prefix("warhive ")).unwrap());
    let sent = recipe.split_whitespace().skip_while(|it| *it != "--basefile").nth(1).unwrap();
    std::fs::rename(here.0.path().join(sent), there.0.path().join(sent)).unwrap();
    drop(here);
    let job = recipe.split('\'').nth(1).unwrap().strip_prefix("warhive ").unwrap();
    there.run(&job.replace("{}", "1"));
    assert_eq!(there.report(&format!("{sent} shard-1"))["studies"].as_array().unwrap().len(), 1);
}
