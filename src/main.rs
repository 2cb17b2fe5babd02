//! The command line.

mod arguments;
mod batch;
mod elevation_starter;
mod plate;
mod progress;
mod report;
mod run;
mod run_files;
mod scenarios;
mod validate;
mod watch;

use std::{
    io::{self, Write},
    path::Path,
    process::ExitCode,
};

use clap::{CommandFactory, Parser, error::ContextKind};
use clap_complete::Shell;
use warhive_lab::StudyError;
use warhive_scenario::{Scenario, ScenarioError, ScenarioSource, ScenarioWarning, choose};

use arguments::{Arguments, Command};

/// Why a command did not finish.
enum Failure {
    /// Exit status 2.
    BadInput(String),
    /// Exit status 1.
    Other(String),
    /// Whoever was reading has gone, as `head` does. That is no error.
    ClosedPipe,
}

impl Failure {
    fn cannot_write(path: &Path, error: &io::Error) -> Self {
        Self::Other(format!("cannot write {}: {error}", path.display()))
    }
}

impl From<ScenarioError> for Failure {
    fn from(error: ScenarioError) -> Self {
        Self::BadInput(error.to_string())
    }
}

impl From<StudyError> for Failure {
    fn from(error: StudyError) -> Self {
        match error {
            StudyError::Refused(why) => Self::BadInput(format!("error: {why}")),
            StudyError::Scenario(error) => error.into(),
            StudyError::Io(why) => Self::Other(why),
        }
    }
}

/// An error in writing to standard output.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::Other(format!("cannot write the output: {error}")),
        }
    }
}

/// Runs the `warhive` command with the process's arguments.
pub fn main() -> ExitCode {
    let (message, status) = match read_arguments().and_then(|it| obey(it, &mut io::stdout())) {
        Ok(()) | Err(Failure::ClosedPipe) => return ExitCode::SUCCESS,
        Err(Failure::BadInput(message)) => (message, 2),
        Err(Failure::Other(message)) => (format!("error: {message}"), 1),
    };
    tell(&message);
    ExitCode::from(status)
}

/// Clap takes a mistyped or misplaced command for a scenario, and then blames the word after it.
fn read_arguments() -> Result<Arguments, Failure> {
    Arguments::try_parse().map_err(|error| {
        let definition = Arguments::command();
        let commands: Vec<_> = definition.get_subcommands().map(|it| it.get_name()).collect();
        let first = std::env::args_os().nth(1).unwrap_or_default().to_string_lossy().into_owned();
        let why = match choose(&first, &commands, "command") {
            _ if error.get(ContextKind::InvalidSubcommand).is_none() => error.exit(),
            Err(unknown) if !first.starts_with('-') => unknown,
            _ => "a command goes first, in lower case, as in `warhive run raid --seed 3`".into(),
        };
        Failure::BadInput(format!("error: {why}"))
    })
}

fn obey(arguments: Arguments, out: &mut impl Write) -> Result<(), Failure> {
    match arguments.command {
        None => watch::window(&arguments.watch, out),
        Some(Command::Run(run)) => run::run(&run, out),
        Some(Command::Shot(shot)) => watch::shot(&shot),
        Some(Command::Record(record)) => watch::record(&record),
        Some(Command::Plate(plate)) => plate::plate(&plate),
        Some(Command::Batch(batch)) => batch::batch(&batch, out),
        Some(Command::Report(report)) => report::report(&report, out),
        Some(Command::Survey(survey)) => watch::survey(&survey),
        Some(Command::Validate(validate)) => validate::validate(&validate, out),
        Some(Command::Check { scenario, overrides, strict }) => {
            scenarios::check(&overrides.of(&scenario), strict, out)
        }
        Some(Command::List) => scenarios::list(out),
        Some(Command::New(new)) => scenarios::new(&new, out),
        Some(Command::Edit { file }) => watch::edit(&ScenarioSource::new(file)),
        Some(Command::Completions { shell }) => completions(shell, out),
    }
}

/// Writes to standard error, and does not panic if that is closed.
fn tell(message: &str) {
    let _ = writeln!(io::stderr(), "{message}");
}

fn warn(warning: impl std::fmt::Display) {
    tell(&format!("warning: {warning}"));
}

fn tell_warnings(warnings: &[ScenarioWarning]) {
    warnings.iter().for_each(|warning| tell(&format!("{warning}\n")));
}

/// Loads a scenario, and says what in it can have no effect. `seeds_from` names whatever will
/// choose the seeds instead of the scenario.
fn load(source: &ScenarioSource, seeds_from: Option<&str>) -> Result<Scenario, ScenarioError> {
    let open = source.open()?;
    let scenario = open.load()?;
    tell_warnings(&open.warnings());
    scenario.saved.iter().filter_map(|it| it.caution()).for_each(warn);
    warn_if_seed_is_set(source, seeds_from);
    Ok(scenario)
}

fn warn_if_seed_is_set(source: &ScenarioSource, seeds_from: Option<&str>) {
    if let Some(chooser) = seeds_from.filter(|_| source.sets_the_seed()) {
        warn(format!("`--set seed` has no effect, because {chooser} chooses the seed"));
    }
}

fn completions(shell: Shell, out: &mut impl Write) -> Result<(), Failure> {
    // Written to memory first, because the generator panics if a write fails.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "warhive", &mut script);
    Ok(out.write_all(&script)?)
}

fn print_json(result: &impl serde::Serialize, out: &mut impl Write) -> Result<(), Failure> {
    serde_json::to_writer(&mut *out, result).map_err(io::Error::from)?;
    Ok(writeln!(out)?)
}
