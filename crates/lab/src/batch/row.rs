//! One run of a batch: a line of `runs.jsonl`, and a row of `runs.csv`.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    path::Path,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    time::{Duration, Instant},
};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use warhive_scenario::{Named, Scenario, Side, State};
use warhive_sim::{Battle, RetreatCondition};
use warhive_story::{FORMAT, RELEASE, RULES, RunResult};

use super::{
    cell::{Cell, assignments},
    spec::BatchSpec,
};
use crate::{
    measures::{Measurer, Measures, RankMeasures},
    spreadsheet::csv_line,
};

/// The keys that every line has, whether or not its run failed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RowHeader {
    pub format: u32,
    pub release: String,
    #[serde(default)]
    pub rules: Option<String>,
    pub scenario: String,
    pub scenario_hash: String,
    pub seed: u64,
    /// The scenario's hash before any swept value is set.
    pub experiment: String,
    pub sweep: Cell,
    pub error: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RunOutput {
    #[serde(flatten)]
    pub result: RunResult,
    pub measures: Measures,
}

#[derive(Clone, Debug)]
pub struct Row {
    pub head: RowHeader,
    pub fought: Option<RunOutput>,
}

pub fn fight(scenario: &Scenario, seed: u64, is_stopped: &AtomicBool) -> RunOutput {
    let mut battle = Battle::new(scenario, seed);
    let (mut measurer, mut stepping) = (Measurer::new(&battle), Duration::ZERO);
    while battle.outcome().is_none() && !is_stopped.load(Relaxed) {
        let started = Instant::now();
        battle.step();
        stepping += started.elapsed();
        measurer.watch(&battle);
    }
    RunOutput { result: RunResult::of(&battle, stepping), measures: measurer.finish(&battle) }
}

/// As it is spelt in JSON, without quotes. Nothing is an empty cell.
fn cell(value: Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text,
        other => other.to_string(),
    }
}

/// A column's name, and how to read it.
type CsvColumn = (String, Box<dyn Fn(&RunOutput) -> Value>);

fn column<T: Serialize>(
    name: impl Into<String>,
    read: impl Fn(&RunOutput) -> T + 'static,
) -> CsvColumn {
    (name.into(), Box::new(move |fought| serde_json::to_value(read(fought)).unwrap_or_default()))
}

fn side_columns(side: Side) -> Vec<CsvColumn> {
    let name = |key: &str| format!("{}_{key}", side.key());
    let mut columns = vec![
        column(name("deployed"), move |it| it.result.tally(side).deployed),
        column(name("recruited"), move |it| it.result.tally(side).recruited),
        column(name("dead"), move |it| it.result.tally(side).dead),
        column(name("captured"), move |it| it.result.tally(side).captured),
        column(name("standing"), move |it| it.result.tally(side).standing),
        column(name("retreats"), move |it| it.result.tally(side).retreats),
        column(name("routs"), move |it| it.result.tally(side).routs),
        column(name("rallies"), move |it| it.result.tally(side).rallies),
    ];
    columns.extend(RetreatCondition::ALL.map(|cause| {
        let key = format!("retreats_{cause:?}").to_lowercase();
        column(name(&key), move |it| it.measures.side(side).retreat_causes[cause as usize])
    }));
    columns.push(column(name("broke_by"), move |it| it.measures.side(side).broke_by.clone()));
    columns.push(column(name("intelligence"), move |it| it.measures.side(side).intelligence));
    let counts: [(&str, fn(&RankMeasures) -> u64); 11] = [
        ("orders", |it| it.assessment.orders.into()),
        ("answered", |it| it.assessment.answered.into()),
        ("missed", |it| it.assessment.missed.into()),
        ("passed", |it| it.assessment.passed.into()),
        ("late", |it| it.assessment.late.into()),
        ("unprompted", |it| it.assessment.unprompted.into()),
        ("against_beliefs", |it| it.assessment.against_beliefs.into()),
        ("against_truth", |it| it.assessment.against_truth.into()),
        ("total_delay_ticks", |it| it.assessment.delay_ticks),
        ("entries", |it| it.conformance.entries),
        ("agreeing", |it| it.conformance.agreeing),
    ];
    for (index, rank) in RankMeasures::KEYS.into_iter().enumerate() {
        columns.extend(counts.map(|(key, read)| {
            column(name(&format!("{rank}_{key}")), move |it| {
                read(&it.measures.side(side).ranks()[index])
            })
        }));
        columns.push(column(name(&format!("{rank}_total_delay_seconds")), move |it| {
            it.measures.side(side).ranks()[index].assessment.delay_seconds
        }));
    }
    columns
}

/// The columns of `runs.csv`. Real time is left out, so that the file is the same on any machine.
pub struct RunsCsv {
    swept: Vec<String>,
    columns: Vec<CsvColumn>,
}

impl RunsCsv {
    pub fn new(swept: &[String]) -> Self {
        let mut columns = vec![
            column("winner", |it| it.result.winner),
            column("ending", |it| it.result.ending),
            column("ticks", |it| it.result.ticks),
            column("seconds", |it| it.result.seconds),
            column("agent_steps", |it| it.result.agent_steps),
            column("state_hash", |it| it.result.state_hash.clone()),
        ];
        columns.extend(Side::BOTH.into_iter().flat_map(side_columns));
        columns.extend(State::ALL.iter().filter(|state| !state.has_fallen()).flat_map(|state| {
            let name = state.name();
            let key = |what| format!("{what}_{}", name.to_lowercase());
            [
                column(key("visits"), move |it| {
                    it.measures.states.get(name).map_or(0, |state| state.visits)
                }),
                column(key("reward"), move |it| {
                    it.measures.states.get(name).map(|state| state.reward)
                }),
            ]
        }));
        Self { swept: swept.into(), columns }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        let first = ["release", "scenario", "scenario_hash", "seed"].into_iter();
        let swept = self.swept.iter().map(String::as_str);
        let columns = self.columns.iter().map(|(name, _)| name.as_str());
        first.chain(swept).chain(columns).chain(["error", "command"])
    }

    pub fn header(&self) -> Vec<u8> {
        csv_line(self.names())
    }

    /// `swept` gives the value of a swept field from its RON.
    fn values_with(&self, row: &Row, swept: fn(String) -> Value) -> Vec<Value> {
        let RowHeader { release, scenario, scenario_hash, seed, sweep, error, .. } =
            row.head.clone();
        let first =
            [release.into(), scenario.into(), scenario_hash.into(), seed.into()].into_iter();
        let columns =
            self.columns.iter().map(|(_, read)| row.fought.as_ref().map(read).unwrap_or_default());
        let last = [error.into(), row.command(Path::new("")).into()];
        first.chain(sweep.into_values().map(swept)).chain(columns).chain(last).collect()
    }

    /// A swept value is a number, a truth or text wherever it reads as one.
    pub fn values(&self, row: &Row) -> Vec<Value> {
        self.values_with(row, |ron| serde_json::from_str(&ron).unwrap_or(ron.into()))
    }

    pub fn line(&self, row: &Row) -> Vec<u8> {
        // A spreadsheet has no use for RON's quotes.
        let values = self.values_with(row, |value| ron::from_str(&value).unwrap_or(value).into());
        csv_line(values.into_iter().map(cell))
    }
}

impl Row {
    /// A panic in the battle becomes the row's error.
    pub fn of(
        spec: &BatchSpec,
        scenario: &Scenario,
        seed: u64,
        sweep: &Cell,
        fight: impl Fn(&Scenario, u64) -> RunOutput,
    ) -> Self {
        let fought = catch_unwind(AssertUnwindSafe(|| fight(scenario, seed)));
        let error = fought.as_ref().err().map(|panic| {
            let message = panic.downcast_ref::<String>().map(String::as_str);
            message.or(panic.downcast_ref::<&str>().copied()).unwrap_or("it panicked").into()
        });
        let head = RowHeader {
            format: FORMAT,
            release: RELEASE.into(),
            rules: Some(RULES.into()),
            scenario: scenario.name().into(),
            scenario_hash: scenario.hash_in_results(),
            seed,
            experiment: spec.scenario.hash_text(),
            sweep: sweep.clone(),
            error,
        };
        Self { head, fought: fought.ok() }
    }

    /// Unless it failed.
    pub fn state_hash(&self) -> Option<u64> {
        u64::from_str_radix(&self.fought.as_ref()?.result.state_hash, 16).ok()
    }

    pub fn parse(line: &[u8]) -> serde_json::Result<Self> {
        let head: RowHeader = serde_json::from_slice(line)?;
        let fought = head.error.is_none().then(|| serde_json::from_slice(line)).transpose()?;
        Ok(Self { head, fought })
    }

    /// With its line ending.
    pub fn to_json(&self) -> Vec<u8> {
        #[derive(Serialize)]
        struct SuccessfulRow<'a> {
            experiment: &'a str,
            sweep: &'a Cell,
            #[serde(flatten)]
            fought: &'a RunOutput,
        }
        let RowHeader { experiment, sweep, .. } = &self.head;
        let line = match &self.fought {
            Some(fought) => serde_json::to_vec(&SuccessfulRow { experiment, sweep, fought }),
            None => serde_json::to_vec(&self.head),
        };
        [line.expect("a row is plain data"), b"\n".into()].concat()
    }

    /// What opens this run in the window, given the batch's folder.
    pub fn command(&self, folder: &Path) -> String {
        let quote =
            |word: &str| -> String { shlex::try_quote(word).map_or(word.into(), Into::into) };
        let file = quote(&folder.join(crate::batch_files::SCENARIO).to_string_lossy());
        let plain = |c: char| c.is_ascii_alphanumeric() || "._=-".contains(c);
        let sets = assignments(&self.head.sweep).into_iter().map(|set| {
            format!(" --set {}", if set.chars().all(plain) { set.clone() } else { quote(&set) })
        });
        format!("warhive {file} --seed {}{}", self.head.seed, sets.collect::<String>())
    }
}
