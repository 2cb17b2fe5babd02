//! `warhive run`: a battle with no window.

use std::{
    fs::File,
    io::{self, BufWriter, Write},
    path::Path,
    time::{Duration, Instant},
};

use super::{Failure, arguments::Run};
use crate::{
    scenario::Side,
    sim::{Battle, Event, EventKind, RetreatScope, Tally},
    study::{
        Narrator, RunResult, afterword, batch::Fought, clock_time, cut_off, measures::Observer,
        side_title, verdict,
    },
};

/// A large battle has hundreds of captains' retreats; the account gives this many for each side.
const MOST_RETREATS_TOLD: u32 = 6;

pub fn run(arguments: &Run, out: &mut impl Write) -> Result<(), Failure> {
    let (scenario, seed) = arguments.choice.load()?;
    let mut log =
        arguments.events.as_deref().map(|path| EventLog::create(path, arguments)).transpose()?;
    let mut battle = Battle::new(&scenario, seed);
    battle.use_threads(super::threads(arguments.threads));

    let mut observer = arguments.measures.then(|| Observer::new(&battle));
    let mut account = Account::default();
    if !arguments.json {
        writeln!(out, "{}, seed {seed}", scenario.name())?;
        if let Some((_, title)) = scenario.what_if() {
            writeln!(out, "What if: {title}")?;
        }
        writeln!(out)?;
    }
    let mut stepping = Duration::ZERO;
    let mut plans_cut_off = std::collections::BTreeSet::new();
    while battle.outcome().is_none() && arguments.ticks.is_none_or(|last| battle.tick() < last) {
        let started = Instant::now();
        battle.step();
        stepping += started.elapsed();
        observer.iter_mut().for_each(|observer| observer.watch(&battle));
        if let Some(log) = &mut log {
            log.write(battle.events())?;
        }
        for event in battle.events() {
            if let EventKind::PlanCutOff { action } = &event.kind
                && plans_cut_off.insert(action.clone())
            {
                super::tell(&format!("warning: {}", cut_off(action)));
            }
        }
        if !arguments.json {
            account.tell(&battle, out)?;
        }
    }
    log.map(EventLog::finish).transpose()?;

    let result = RunResult::of(&battle, stepping);
    match observer {
        Some(observer) => print_json(&Fought { result, measures: observer.finish(&battle) }, out),
        None if arguments.json => print_json(&result, out),
        None => Ok(print_summary(&battle, &result, out)?),
    }
}

pub fn print_json(result: &impl serde::Serialize, out: &mut impl Write) -> Result<(), Failure> {
    serde_json::to_writer(&mut *out, result).map_err(io::Error::from)?;
    Ok(writeln!(out)?)
}

fn print_summary(battle: &Battle, result: &RunResult, out: &mut impl Write) -> io::Result<()> {
    let scenario = battle.scenario();
    writeln!(
        out,
        "\n{}, after {}.\n",
        verdict(scenario, result.winner, result.ending),
        clock_time(result.seconds)
    )?;
    let titles = Side::BOTH.map(|side| side_title(scenario, side));
    let width = titles.iter().map(|title| title.chars().count()).max().unwrap_or(0);
    writeln!(out, "{:width$}  deployed  recruited    dead  captured  standing  retreats", "")?;
    for (side, title) in Side::BOTH.into_iter().zip(&titles) {
        let Tally { deployed, recruited, dead, captured, standing, retreats, .. } =
            result.tally(side);
        writeln!(
            out,
            "{title:width$}{deployed:>10}{recruited:>11}{dead:>8}{captured:>10}{standing:>10}{retreats:>10}"
        )?;
    }
    let notes = afterword(battle);
    if !notes.is_empty() {
        writeln!(out, "\n{}", notes.join("\n"))?;
    }
    writeln!(out, "\nState hash {}", result.state_hash)
}

/// The turning points of the battle, printed as they come.
#[derive(Default)]
struct Account {
    narrator: Narrator,
    retreats: [u32; 2],
}

impl Account {
    fn tell(&mut self, battle: &Battle, out: &mut impl Write) -> io::Result<()> {
        for event in battle.events() {
            let Some(mut line) = self.narrator.narrate(battle, event).filter(|line| line.is_key)
            else {
                continue;
            };
            match (&event.kind, event.side) {
                (EventKind::End { .. } | EventKind::PlanCutOff { .. }, _) => continue,
                (EventKind::Retreat { scope, .. }, Some(side)) if *scope != RetreatScope::Side => {
                    let retreats = &mut self.retreats[side as usize];
                    *retreats += 1;
                    match retreats.saturating_sub(MOST_RETREATS_TOLD) {
                        0 => {}
                        1 => line.text = "More captains retreat".into(),
                        _ => continue,
                    }
                }
                _ => {}
            }
            writeln!(out, "{line}")?;
        }
        Ok(())
    }
}

struct EventLog<'a> {
    path: &'a Path,
    file: BufWriter<File>,
}

impl<'a> EventLog<'a> {
    fn create(path: &'a Path, arguments: &Run) -> Result<Self, Failure> {
        super::refuse_to_overwrite_scenario(path, &arguments.choice.source())?;
        let file = File::create(path).map_err(|error| Failure::cannot_write(path, &error))?;
        Ok(Self { path, file: BufWriter::new(file) })
    }

    fn write(&mut self, events: &[Event]) -> Result<(), Failure> {
        let written = events.iter().try_for_each(|event| {
            serde_json::to_writer(&mut self.file, event)?;
            writeln!(self.file)
        });
        written.map_err(|error| Failure::cannot_write(self.path, &error))
    }

    fn finish(mut self) -> Result<(), Failure> {
        self.file.flush().map_err(|error| Failure::cannot_write(self.path, &error))
    }
}
