//! `batch` and `report`, as a researcher uses them.

use std::{
    collections::BTreeMap,
    fs,
    path::Path,
    process::{Child, Command, Stdio},
    time::Duration,
};

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{result_of, warhive};

const SKIRMISH: &str = "(opening: Pitched,
    defenders: (units: [(role: Militia, count: 10)]), aggressors: (units: [(role: Attacker, count: 10)]))";

const SWEEP: &str = "batch s.ron --sweep messages.delay=0,8";

struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        desk.write("s.ron", SKIRMISH);
        desk
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap_or_default()
    }

    fn command(&self, line: &str) -> assert_cmd::Command {
        let words = shlex::split(line).unwrap();
        let mut command = warhive(&words.iter().map(String::as_str).collect::<Vec<_>>());
        command.current_dir(&self.0);
        command
    }

    fn run(&self, line: &str) -> String {
        String::from_utf8(self.command(line).assert().success().get_output().stdout.clone())
            .unwrap()
    }

    fn report(&self, folders: &str) -> Value {
        result_of(self.command(&format!("report --json {folders}")))
    }

    /// Every file and what it holds.
    fn contents(&self) -> BTreeMap<String, Vec<u8>> {
        fn walk(path: &Path, found: &mut BTreeMap<String, Vec<u8>>) {
            found.insert(path.display().to_string(), fs::read(path).unwrap_or_default());
            path.read_dir()
                .into_iter()
                .flatten()
                .for_each(|entry| walk(&entry.unwrap().path(), found));
        }
        let mut found = BTreeMap::new();
        walk(self.0.path(), &mut found);
        found
    }

    fn refuses(&self, line: &str, because: &str) {
        let before = self.contents();
        let output = self.command(line).assert().code(2).get_output().clone();
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(message.contains(because), "{line}: {message}");
        assert!(self.contents() == before, "{line} changed something");
    }

    /// Returns once the batch has finished this many runs.
    fn start(&self, line: &str, folder: &str, runs: usize) -> Child {
        let mut batch = Command::new(env!("CARGO_BIN_EXE_warhive"));
        let batch = batch.args(line.split(' ')).args(["--out", folder]).current_dir(&self.0);
        let mut batch = batch.stdout(Stdio::null()).spawn().unwrap();
        while self.read(&format!("{folder}/runs.jsonl")).lines().count() < runs {
            assert!(batch.try_wait().unwrap().is_none());
            std::thread::sleep(Duration::from_millis(2));
        }
        batch
    }

    /// The lines of a folder's record, in order, without their real time.
    fn rows(&self, folder: &str) -> Vec<String> {
        let timeless = |line: &str| {
            let mut row: Value = serde_json::from_str(line).unwrap();
            row["wall_seconds"].take();
            row.to_string()
        };
        let mut rows: Vec<_> =
            self.read(&format!("{folder}/runs.jsonl")).lines().map(timeless).collect();
        rows.sort();
        rows
    }
}

#[test]
fn the_rows_are_the_same_on_any_threads_after_a_kill_and_from_shards() {
    let desk = Desk::new();
    desk.run(&format!("{SWEEP} --seeds 1..30 --threads 1 --out one"));
    let (table, rows) = (desk.read("one/runs.csv"), desk.rows("one"));
    assert_eq!((table.lines().count(), rows.len()), (61, 60));

    desk.run(&format!("{SWEEP} --seeds 1..30 --threads 5 --out five"));
    assert!(desk.read("five/runs.csv") == table && desk.rows("five") == rows);

    let mut batch = desk.start(&format!("{SWEEP} --seeds 1..30 --threads 1"), "killed", 4);
    batch.kill().and_then(|()| batch.wait()).unwrap();
    for file in ["killed/runs.jsonl", "killed/runs.csv"] {
        let whole = desk.read(file);
        desk.write(file, &whole[..whole.len() - 40]);
    }
    let left = desk.read("killed/runs.jsonl").lines().count() - 1;
    assert!(
        desk.run(&format!("{SWEEP} --seeds 1..30 --out killed"))
            .contains(&format!("killed: {left}."))
    );
    assert!(desk.read("killed/runs.csv") == table && desk.rows("killed") == rows);

    desk.run("batch s.ron --sweep messages.delay=8.0 --seeds 5..9 --out grown");
    assert!(desk.run(&format!("{SWEEP} --seeds 1..30 --out grown")).contains("Runs fought: 55,"));
    assert!(desk.read("grown/runs.csv") == table);

    desk.run(&format!("{SWEEP} --seeds 1..20 --out a"));
    desk.run(&format!("{SWEEP} --seeds 18..30 --out b"));
    desk.run("report b a --csv merged.csv");
    assert!(desk.read("merged.csv") == table);
    let (merged, whole) = (desk.report("b a"), desk.report("one"));
    assert_eq!(merged["studies"][0]["duplicates"], 6);
    assert_eq!(
        merged["studies"][0]["cells"][1]["outcomes"],
        whole["studies"][0]["cells"][1]["outcomes"]
    );
}

#[test]
fn a_runs_command_fights_that_run_and_measuring_did_not_change_it() {
    let desk = Desk::new();
    desk.run("batch s.ron --set retreat.c2=false --sweep 'map.size=(200,100),(220, 120)' --seeds 4 --out 'my runs'");
    let run = desk.report("'my runs'")["studies"][0]["cells"][1]["runs"][0].clone();
    let command = run["command"].as_str().unwrap().replace("warhive", "run --json");
    assert_eq!(result_of(desk.command(&command))["state_hash"], run["state_hash"]);

    let alone = result_of(desk.command(&format!("{command} --measures")));
    let rows =
        desk.rows("my runs").into_iter().map(|row| serde_json::from_str::<Value>(&row).unwrap());
    assert_eq!(rows.filter(|row| row["measures"] == alone["measures"]).count(), 1);
}

#[test]
fn a_mistake_in_any_cell_or_a_folder_that_holds_something_else_is_refused_untouched() {
    let desk = Desk::new();
    desk.refuses("batch s.ron --seeds 1 --out a --sweep messages.loss=0,45", "messages.loss=45");
    desk.refuses("batch s.ron --seeds 1 --out a --sweep messages.dely=1", "did you mean `delay`");
    desk.refuses(
        "batch s.ron --seeds 1 --out a --sweep messages.interval=1,9 --sweep messages.silence=5,24",
        "twice `interval`",
    );
    desk.refuses(
        "batch s.ron --seeds 1 --out a --sweep tick_rate=10 --sweep tick_rate=20",
        "swept twice",
    );
    desk.refuses("batch s.ron --seeds 9..1 --out a", "backwards");
    desk.refuses("batch s.ron --seeds 1 --out .", "not a batch's folder");
    desk.refuses("batch s.ron --seeds 1 --out s.ron", "s.ron");

    desk.run(&format!("{SWEEP} --seeds 1..3 --out a"));
    desk.refuses(&format!("{SWEEP} --seeds 4 --out a --set time_limit=9"), "other settings");
    desk.refuses("batch s.ron --seeds 4 --out a", "it sweeps messages.delay");
    desk.refuses("report a --plot surender --svg x.svg", "did you mean `surrender`");
    desk.refuses("report a --plot surrender --svg a/runs.svg", "holds others");
    desk.refuses("report a --csv a/runs.csv", "holds results");
    desk.refuses("report a --plot surrender --svg x.svg --csv a/../x.csv", "written twice");
    desk.refuses("report a --html s.ron", "does not end in .html");
    desk.refuses("report a missing", "missing");

    desk.write("a/runs.jsonl", &desk.read("a/runs.jsonl").replacen('\n', "\n{oops\n", 1));
    desk.refuses(&format!("{SWEEP} --seeds 4 --out a"), "runs.jsonl:2");
    desk.refuses("report a", "runs.jsonl:2");
}

#[test]
fn a_folder_whose_files_were_mixed_edited_or_lost_is_noticed() {
    let desk = Desk::new();
    desk.run(&format!("{SWEEP} --seeds 1 --out a"));
    desk.run(&format!("{SWEEP} --seeds 2 --out b --set time_limit=9"));
    desk.write("a/scenario.ron", &desk.read("b/scenario.ron"));
    assert!(desk.report("a")["warnings"][0].as_str().unwrap().contains("has been edited"));
    assert!(desk.report("b")["warnings"][0].is_null());

    desk.write("a/runs.jsonl", &(desk.read("a/runs.jsonl") + &desk.read("b/runs.jsonl")));
    desk.refuses("report a", "runs.jsonl:3: this run is from another");

    fs::remove_file(desk.0.path().join("b/runs.jsonl")).unwrap();
    desk.refuses(&format!("{SWEEP} --seeds 3 --out b --set time_limit=9"), "runs.jsonl is missing");
}

#[test]
fn a_folder_that_another_batch_is_writing_is_refused_but_can_be_reported() {
    let desk = Desk::new();
    let mut first = desk.start("batch s.ron --seeds 1..1000000 --threads 1", "a", 2);
    let second = desk.command("batch s.ron --seeds 2000000 --out a").output().unwrap();
    let report = desk.command("report --json a").output().unwrap();
    first.kill().and_then(|()| first.wait()).unwrap();
    assert!(String::from_utf8_lossy(&second.stderr).contains("another batch is writing a"));
    assert!(second.status.code() == Some(2) && report.status.success());
    assert!(!desk.read("a/runs.jsonl").contains("\"seed\":2000000"));
}

#[test]
fn other_releases_and_runs_that_hit_the_time_limit_are_kept_apart() {
    let desk = Desk::new();
    desk.run("batch s.ron --seeds 1..20 --out new --set time_limit=65");
    desk.run("batch s.ron --seeds 21..22 --out old --set time_limit=65");
    for file in ["old/batch.json", "old/runs.jsonl"] {
        desk.write(
            file,
            &desk.read(file).replace(&format!("\"{}\"", env!("CARGO_PKG_VERSION")), "\"0.0.1\""),
        );
    }
    desk.refuses("batch s.ron --seeds 23 --out old --set time_limit=65", "release 0.0.1");
    desk.refuses("report new old --csv all.csv", "one release");
    let report = desk.report("new old");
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
    let desk = Desk::new();
    desk.run("batch s.ron --sweep aggressors.units.0.count=2,40 --seeds 1..10 --out a");
    desk.run("report a --plot aggressors_win --svg wins.svg");
    desk.run("report a --plot defenders_win --svg wins.svg");
    assert_eq!(
        desk.read("wins.csv"),
        "aggressors.units.0.count,series,n,mean,low,high,unit\n\
         2,defenders_win,10,100.0000,72.2467,100.0000,% of runs\n\
         40,defenders_win,10,0.0000,0.0000,27.7533,% of runs\n"
    );
    for words in ["xmlns=", "aggressors.units.0.count (units)", "% of runs", "n=10", "95% Wilson"] {
        assert!(desk.read("wins.svg").contains(words), "{words}");
    }
}

#[test]
fn names_stay_text_in_the_page_the_plot_and_the_table() {
    let desk = Desk::new();
    let name = "=1+<b>\\\"x\\\"</b>,\\n&";
    let text = format!(
        "(time_limit: 1, name: \"{name}\", roles: {{ \"<b>\": () }}, defenders: (units: [(role: \"<b>\")]))"
    );
    desk.write("s.ron", &text);
    desk.run("batch s.ron --sweep 'briefing=\"<b>\",\"@b\"' --seeds 1 --out '<b>'");
    desk.run("report '<b>' --plot time_limit --svg plot.svg");
    for file in ["<b>/report.html", "plot.svg"] {
        assert!(
            desk.read(file).contains("&lt;b&gt;") && !desk.read(file).contains("<b>"),
            "{file}"
        );
    }
    let table = desk.read("<b>/runs.csv");
    let row = csv::Reader::from_reader(table.as_bytes()).records().last().unwrap().unwrap();
    assert_eq!((&row[1], &row[4]), ("'=1+<b>\"x\"</b>,\n&", "'@b"));
}

#[test]
fn the_papers_measures_tell_the_model_from_its_controls() {
    let desk = Desk::new();
    desk.run("batch raid --seeds 1..200 --sweep command.mode=Chain,Random --out a");
    desk.run("batch raid --seeds 1..20 --sweep command.mode=Leaderless --out a");
    let report = desk.report("a");
    let [chain, swarm, random] = [0, 1, 2].map(|index| &report["studies"][0]["cells"][index]);
    let mean = |cell: &Value, key: &str| cell["outcomes"][key]["mean"].as_f64().unwrap();
    for side in ["defenders", "aggressors"] {
        let of = |cell, key: &str| mean(cell, &format!("{side}_{key}"));
        assert!(of(chain, "intelligence") - of(random, "intelligence") >= 0.4);
        assert!(of(chain, "general_conformance") > of(chain, "captains_conformance"));
        assert!(
            of(chain, "captains_conformance") > 0.72 && of(random, "general_conformance") < 0.72
        );
        for rank in ["general", "captains"] {
            assert!(chain[side][rank]["orders"] != 0 && chain[side][rank]["against_beliefs"] == 0);
            assert!(random[side][rank]["against_beliefs"] != 0 && swarm[side][rank]["orders"] == 0);
        }
    }
    assert!(mean(swarm, "surrender") == 0.0 && mean(swarm, "annihilation") > 0.5);
}

#[test]
#[ignore = "needs GNU parallel"]
fn the_manuals_recipe_for_gnu_parallel_gives_the_rows_of_one_batch() {
    let desk = Desk::new();
    let mut blocks = include_str!("../../docs/how-to/run-on-a-cluster.md").split("```sh");
    let recipe = blocks.find(|block| block.trim_start().starts_with("seq")).unwrap();
    let recipe = recipe.split("```").next().unwrap().replace("raid", "s.ron");
    let programs = Path::new(env!("CARGO_BIN_EXE_warhive")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
    let shell =
        Command::new("sh").args(["-ec", &recipe]).env("PATH", path).current_dir(&desk.0).output();
    assert!(shell.as_ref().unwrap().status.success(), "{shell:?}");
    desk.run("batch s.ron --seeds 1..200 --out whole");
    assert!(desk.read("all.csv") == desk.read("whole/runs.csv"));
}
