//! The command line.

mod arguments;
mod batch;
mod elevation_starter;
mod estimate;
mod failure;
mod ffmpeg;
mod fighting;
mod league;
mod loading;
#[cfg(not(feature = "window"))]
mod no_window;
mod output;
mod plate;
mod progress;
mod report;
mod run;
mod run_files;
mod scenarios;
mod story;
mod typed_point;
mod validate;
mod watch;

use std::{
    io::{self, Write},
    process::ExitCode,
};

use clap::{CommandFactory, Parser, error::ContextKind};
use clap_complete::Shell;
use warhive_scenario::{ScenarioSource, choose};

use arguments::{Arguments, Command};
use failure::Failure;
use output::print_to_stderr;

/// Runs the `warhive` command with the process's arguments.
pub fn main() -> ExitCode {
    let (message, status) = match read_arguments().and_then(|it| run_command(it, &mut io::stdout()))
    {
        Ok(()) | Err(Failure::ClosedPipe) => return ExitCode::SUCCESS,
        Err(Failure::BadInput(message)) => (message, 2),
        Err(Failure::Other(message)) => (format!("error: {message}"), 1),
    };
    print_to_stderr(&message);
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

fn run_command(arguments: Arguments, out: &mut impl Write) -> Result<(), Failure> {
    match arguments.command {
        None => watch::window(&arguments.watch, out),
        Some(Command::Run(run)) => run::run(&run, out),
        Some(Command::Shot(shot)) => watch::shot(&shot),
        Some(Command::Record(record)) => watch::record(&record),
        Some(Command::Plate(plate)) => plate::plate(&plate),
        Some(Command::Story(story)) => story::story(&story),
        Some(Command::Batch(batch)) => batch::batch(&batch, out),
        Some(Command::Report(report)) => report::report(&report, out),
        Some(Command::Survey(survey)) => watch::survey(&survey),
        Some(Command::Validate(validate)) => validate::validate(&validate, out),
        Some(Command::League(arguments)) => league::league(&arguments, out),
        Some(Command::Refit(arguments)) => league::refit(&arguments, out),
        Some(Command::Check { scenario, overrides, strict }) => {
            scenarios::check(&overrides.of(&scenario), strict, out)
        }
        Some(Command::List) => scenarios::list(out),
        Some(Command::New(new)) => scenarios::new(&new, out),
        Some(Command::Edit { file }) => watch::edit(&ScenarioSource::new(file)),
        Some(Command::Completions { shell }) => completions(shell, out),
    }
}

fn completions(shell: Shell, out: &mut impl Write) -> Result<(), Failure> {
    // Written to memory first, because the generator panics if a write fails.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "warhive", &mut script);
    Ok(out.write_all(&script)?)
}
