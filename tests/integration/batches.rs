//! `batch` and `report`, as a researcher uses them.

use std::fs;

use serde_json::Value;

use crate::{sandbox::Sandbox, support::result_of};

const SWEEP: &str = "batch s.ron --sweep messages.delay=0,8";

#[test]
fn the_rows_are_the_same_on_any_threads_after_a_kill_and_from_shards() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("{SWEEP} --seeds 1..30 --threads 1 --out one"));
    let (table, rows) = (sandbox.read("one/runs.csv"), sandbox.rows("one"));
    assert_eq!((table.lines().count(), rows.len()), (61, 60));

    sandbox.run(&format!("{SWEEP} --seeds 1..30 --threads 5 --out five"));
    assert!(sandbox.read("five/runs.csv") == table && sandbox.rows("five") == rows);

    let mut batch = sandbox.start(&format!("{SWEEP} --seeds 1..30 --threads 1"), "killed", 4);
    batch.kill().and_then(|()| batch.wait()).unwrap();
    for file in ["killed/runs.jsonl", "killed/runs.csv"] {
        let whole = sandbox.read(file);
        sandbox.write(file, &whole[..whole.len() - 40]);
    }
    let left = sandbox.read("killed/runs.jsonl").lines().count() - 1;
    assert!(
        sandbox
            .run(&format!("{SWEEP} --seeds 1..30 --out killed"))
            .contains(&format!("killed: {left}."))
    );
    assert!(sandbox.read("killed/runs.csv") == table && sandbox.rows("killed") == rows);

    sandbox.run("batch s.ron --sweep messages.delay=8.0 --seeds 5..9 --out grown");
    assert!(
        sandbox.run(&format!("{SWEEP} --seeds 1..30 --out grown")).contains("Runs fought: 55,")
    );
    assert!(sandbox.read("grown/runs.csv") == table);

    sandbox.run(&format!("{SWEEP} --seeds 1..20 --out a"));
    sandbox.run(&format!("{SWEEP} --seeds 18..30 --out b"));
    sandbox.run("report b a --csv merged.csv");
    assert!(sandbox.read("merged.csv") == table);
    let (merged, whole) = (sandbox.report("b a"), sandbox.report("one"));
    assert_eq!(merged["studies"][0]["duplicates"], 6);
    assert_eq!(
        merged["studies"][0]["cells"][1]["outcomes"],
        whole["studies"][0]["cells"][1]["outcomes"]
    );
}

#[test]
fn a_runs_command_fights_that_run_and_measuring_did_not_change_it() {
    let sandbox = Sandbox::new();
    sandbox.run("batch s.ron --set retreat.c2=false --sweep 'map.size=(200,100),(220, 120)' --seeds 4 --out 'my runs'");
    let run = sandbox.report("'my runs'")["studies"][0]["cells"][1]["runs"][0].clone();
    let command = run["command"].as_str().unwrap().replace("warhive", "run --json");
    assert_eq!(result_of(sandbox.command(&command))["state_hash"], run["state_hash"]);

    let alone = result_of(sandbox.command(&format!("{command} --measures")));
    let rows =
        sandbox.rows("my runs").into_iter().map(|row| serde_json::from_str::<Value>(&row).unwrap());
    assert_eq!(rows.filter(|row| row["measures"] == alone["measures"]).count(), 1);
}

#[test]
fn a_mistake_in_any_cell_or_a_folder_that_holds_something_else_is_refused_untouched() {
    let sandbox = Sandbox::new();
    sandbox.refuses("batch s.ron --seeds 1 --out a --sweep messages.loss=0,45", "messages.loss=45");
    sandbox
        .refuses("batch s.ron --seeds 1 --out a --sweep messages.dely=1", "did you mean `delay`");
    sandbox.refuses(
        "batch s.ron --seeds 1 --out a --sweep messages.interval=1,9 --sweep messages.silence=5,24",
        "twice `interval`",
    );
    sandbox.refuses(
        "batch s.ron --seeds 1 --out a --sweep tick_rate=10 --sweep tick_rate=20",
        "swept twice",
    );
    sandbox.refuses("batch s.ron --seeds 9..1 --out a", "backwards");
    sandbox.refuses("batch s.ron --seeds 1 --out .", "not a batch's folder");
    sandbox.refuses("batch s.ron --seeds 1 --out s.ron", "s.ron");

    sandbox.run(&format!("{SWEEP} --seeds 1..3 --out a"));
    sandbox.refuses(&format!("{SWEEP} --seeds 4 --out a --set time_limit=9"), "other settings");
    sandbox.refuses("batch s.ron --seeds 4 --out a", "it sweeps messages.delay");
    sandbox.refuses("report a --plot surender --svg x.svg", "did you mean `surrender`");
    sandbox.refuses("report a --plot surrender --svg a/runs.svg", "results of a batch");
    sandbox.refuses("report a --csv a/runs.csv", "holds results");
    sandbox.refuses("report a --plot surrender --svg x.svg --csv a/../x.csv", "written twice");
    sandbox.refuses("report a --html s.ron", "does not end in .html");
    sandbox.refuses("report a missing", "missing");

    sandbox.write("a/runs.jsonl", &sandbox.read("a/runs.jsonl").replacen('\n', "\n{oops\n", 1));
    sandbox.refuses(&format!("{SWEEP} --seeds 4 --out a"), "runs.jsonl:2");
    sandbox.refuses("report a", "runs.jsonl:2");
}

#[test]
fn a_folder_whose_files_were_mixed_edited_or_lost_is_noticed() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("{SWEEP} --seeds 1 --out a"));
    sandbox.run(&format!("{SWEEP} --seeds 2 --out b --set time_limit=9"));
    sandbox.write("a/scenario.ron", &sandbox.read("b/scenario.ron"));
    assert!(sandbox.report("a")["warnings"][0].as_str().unwrap().contains("has been edited"));
    assert!(sandbox.report("b")["warnings"][0].is_null());

    sandbox.write("a/runs.jsonl", &(sandbox.read("a/runs.jsonl") + &sandbox.read("b/runs.jsonl")));
    sandbox.refuses("report a", "runs.jsonl:3: this run is from another");

    fs::remove_file(sandbox.0.path().join("b/runs.jsonl")).unwrap();
    sandbox
        .refuses(&format!("{SWEEP} --seeds 3 --out b --set time_limit=9"), "runs.jsonl is missing");
}

#[test]
fn a_folder_that_another_batch_is_writing_is_refused_but_can_be_reported() {
    let sandbox = Sandbox::new();
    let mut first = sandbox.start("batch s.ron --seeds 1..1000000 --threads 1", "a", 2);
    let second = sandbox.command("batch s.ron --seeds 2000000 --out a").output().unwrap();
    let report = sandbox.command("report --json a").output().unwrap();
    first.kill().and_then(|()| first.wait()).unwrap();
    assert!(String::from_utf8_lossy(&second.stderr).contains("another batch is writing a"));
    assert!(second.status.code() == Some(2) && report.status.success());
    assert!(!sandbox.read("a/runs.jsonl").contains("\"seed\":2000000"));
}

#[test]
fn other_releases_and_runs_that_hit_the_time_limit_are_kept_apart() {
    let sandbox = Sandbox::new();
    sandbox.run("batch s.ron --seeds 1..20 --out new --set time_limit=65");
    sandbox.run("batch s.ron --seeds 21..22 --out old --set time_limit=65");
    for file in ["old/batch.json", "old/runs.jsonl"] {
        sandbox.write(
            file,
            &sandbox.read(file).replace(&format!("\"{}\"", env!("CARGO_PKG_VERSION")), "\"0.0.1\""),
        );
    }
    sandbox.refuses("batch s.ron --seeds 23 --out old --set time_limit=65", "release 0.0.1");
    sandbox.refuses("report new old --csv all.csv", "one release");
    let report = sandbox.report("new old");
    let [new, old] = [0, 1].map(|index| &report["studies"][index]["cells"][0]);
    assert!(new["fought"] == 20 && old["fought"] == 2);

    let runs = new["runs"].as_array().unwrap().iter().filter(|run| run["ending"] != "time_limit");
    let ended: Vec<_> = runs.map(|run| run["seconds"].as_f64().unwrap()).collect();
    let duration = &new["outcomes"]["seconds"];
    assert!((1..20).contains(&ended.len()) && new["at_time_limit"] == 20 - ended.len());
    assert!(
        (duration["mean"].as_f64().unwrap() - ended.iter().sum::<f64>() / ended.len() as f64).abs()
            < 1e-9
    );
}

#[test]
fn a_plot_has_its_units_sample_sizes_and_numbers() {
    let sandbox = Sandbox::new();
    sandbox.run("batch s.ron --sweep aggressors.units.0.count=2,40 --seeds 1..10 --out a");
    sandbox.run("report a --plot aggressors_win --svg wins.svg");
    sandbox.run("report a --plot defenders_win --svg wins.svg");
    assert_eq!(
        sandbox.read("wins.csv"),
        "aggressors.units.0.count,series,n,mean,low,high,unit\n\
         2,defenders_win,10,100.0000,72.2467,100.0000,% of runs\n\
         40,defenders_win,10,0.0000,0.0000,27.7533,% of runs\n"
    );
    for words in ["xmlns=", "aggressors.units.0.count (units)", "% of runs", "n=10", "95% Wilson"] {
        assert!(sandbox.read("wins.svg").contains(words), "{words}");
    }
}

#[test]
fn names_stay_text_in_the_page_the_plot_and_the_table() {
    let sandbox = Sandbox::new();
    let name = "=1+<b>\\\"x\\\"</b>,\\n&";
    let text = format!(
        "(time_limit: 1, name: \"{name}\", roles: {{ \"<b>\": () }}, defenders: (units: [(role: \"<b>\")]))"
    );
    sandbox.write("s.ron", &text);
    sandbox.run("batch s.ron --sweep 'briefing=\"<b>\",\"@b\"' --seeds 1 --out '<b>'");
    sandbox.run("report '<b>' --plot time_limit --svg plot.svg");
    for file in ["<b>/report.html", "plot.svg"] {
        assert!(
            sandbox.read(file).contains("&lt;b&gt;") && !sandbox.read(file).contains("<b>"),
            "{file}"
        );
    }
    let table = sandbox.read("<b>/runs.csv");
    let row = csv::Reader::from_reader(table.as_bytes()).records().last().unwrap().unwrap();
    assert_eq!((&row[1], &row[4]), ("'=1+<b>\"x\"</b>,\n&", "'@b"));
}

/// `validate --only measures` has the scores that tell them apart.
#[test]
fn only_random_officers_order_against_their_beliefs_and_a_swarm_has_none() {
    let sandbox = Sandbox::new();
    sandbox.run("batch raid --seeds 1..8 --sweep command.mode=Chain,Random,Leaderless --out a");
    let report = sandbox.report("a");
    let [chain, swarm, random] = [0, 1, 2].map(|index| &report["studies"][0]["cells"][index]);
    let total = |cell: &Value, rank: &str, key: &str| -> u64 {
        ["defenders", "aggressors"].map(|side| cell[side][rank][key].as_u64().unwrap()).iter().sum()
    };
    for rank in ["general", "captains"] {
        assert!(total(chain, rank, "orders") > 0 && total(chain, rank, "against_beliefs") == 0);
        assert!(total(random, rank, "against_beliefs") > 0 && total(swarm, rank, "orders") == 0);
    }
    let mean = |cell: &Value, key: &str| cell["outcomes"][key]["mean"].as_f64().unwrap();
    assert!(mean(chain, "defenders_intelligence") > mean(random, "defenders_intelligence"));
    assert_eq!(mean(swarm, "surrender"), 0.0);
}
