//! The command line.

mod arguments;
mod batch;
mod report;
mod run;
mod validate;
mod watch;

use std::{
    io::{self, Write},
    path::Path,
    process::ExitCode,
};

use clap::Parser;

use arguments::{Arguments, Command};

use crate::{
    scenario::{Scenario, ScenarioError, ScenarioSource, Side},
    study::StudyError,
};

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
    let arguments = Arguments::parse();
    let out = &mut io::stdout();
    let result = match arguments.command {
        None => watch::window(&arguments.watch, out),
        Some(Command::Run(run)) => run::run(&run, out),
        Some(Command::Shot(shot)) => watch::shot(&shot),
        Some(Command::Record(record)) => watch::record(&record),
        Some(Command::Batch(batch)) => batch::batch(&batch, out),
        Some(Command::Report(report)) => report::report(&report, out),
        Some(Command::Survey(survey)) => watch::survey(&survey),
        Some(Command::Validate(validate)) => validate::validate(&validate, out),
        Some(Command::Check { scenario, overrides }) => check(&overrides.of(&scenario), out),
        Some(Command::List) => list(out),
    };
    let (message, status) = match result {
        Ok(()) | Err(Failure::ClosedPipe) => return ExitCode::SUCCESS,
        Err(Failure::BadInput(message)) => (message, 2),
        Err(Failure::Other(message)) => (format!("error: {message}"), 1),
    };
    tell(&message);
    ExitCode::from(status)
}

/// As many as were asked for, or else one for each core.
fn threads(asked: Option<u16>) -> usize {
    asked.map_or_else(|| std::thread::available_parallelism().map_or(1, usize::from), usize::from)
}

/// Writes to standard error, and does not panic if that is closed.
fn tell(message: &str) {
    let _ = writeln!(io::stderr(), "{message}");
}

fn refuse_to_overwrite_scenario(output: &Path, source: &ScenarioSource) -> Result<(), Failure> {
    match (output.canonicalize(), source.location().canonicalize()) {
        (Ok(a), Ok(b)) if a == b => Err(Failure::BadInput(format!(
            "error: {} is the scenario itself; name another file for the output",
            output.display()
        ))),
        _ => Ok(()),
    }
}

fn check(source: &ScenarioSource, out: &mut impl Write) -> Result<(), Failure> {
    let scenario = source.load()?;
    let [defenders, aggressors] = Side::BOTH.map(|side| scenario.army_size(side));
    for (name, _) in scenario.what_ifs() {
        source.clone().with_what_if(name).load()?;
    }
    let (location, name) = (source.location().display(), scenario.name());
    writeln!(out, "{location} is valid: \"{name}\", {defenders} against {aggressors}.")?;
    Ok(list_what_ifs(&scenario, "", out)?)
}

fn list_what_ifs(scenario: &Scenario, indent: &str, out: &mut impl Write) -> io::Result<()> {
    let mut what_ifs = scenario.what_ifs();
    what_ifs.try_for_each(|(name, title)| writeln!(out, "{indent}  --what-if {name}: {title}"))
}

fn list(out: &mut impl Write) -> Result<(), Failure> {
    for name in ScenarioSource::built_in_names() {
        let scenario = ScenarioSource::built_in(name).load()?;
        let [defenders, aggressors] = Side::BOTH.map(|side| scenario.army_size(side));
        writeln!(out, "{name:<17}{}: {defenders} against {aggressors}", scenario.name())?;
        list_what_ifs(&scenario, &" ".repeat(17), out)?;
    }
    Ok(())
}
