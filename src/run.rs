//! `warhive run`: a battle with no window.

use std::{
    collections::BTreeSet,
    io::{self, Write},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

use warhive_lab::{batch::RunOutput, machine, measures::Measurer};
use warhive_scenario::{Scenario, Side};
use warhive_sim::{Battle, EventKind, RetreatScope, Tally};
use warhive_story::{
    Armies, GroupTally, LogEntry, Narrator, Recording, RunResult, StaffRecord, Story, clock_time,
    closing_notes, plan_cut_off_in_words, replay_mismatch_warning, result_in_words, side_title,
};

use crate::{
    arguments::RunArguments,
    failure::Failure,
    loading::only_recorded,
    output::{print_json, warn},
    progress::ProgressDisplay,
    run_files::RunFiles,
};

/// A large battle has hundreds of captains' retreats; the account gives this many for each side.
const MOST_RETREATS_PRINTED: u32 = 6;
const CHAPTERS: usize = 5;

pub fn run(arguments: &RunArguments, out: &mut impl Write) -> Result<(), Failure> {
    let (scenario, seed) = arguments.choice.load_or_recording()?;
    fight(arguments, &scenario, seed, out)
}

pub fn fight(
    arguments: &RunArguments,
    scenario: &Scenario,
    seed: u64,
    out: &mut impl Write,
) -> Result<(), Failure> {
    if let Some(recording) = arguments.choice.recording(scenario, seed)? {
        return print_recording(arguments, &recording, out);
    }
    let mut battle = Battle::new(scenario, seed);
    // They are opened first, so that a battle is not lost to a bad name.
    let mut files = RunFiles::open(arguments, &battle)?;
    let is_interrupted = interruption();
    battle.use_threads(machine::threads(arguments.threads));

    let mut measurer = arguments.measures.then(|| Measurer::new(&battle));
    let mut account = (!arguments.json).then(|| LiveLog::of(&battle));
    let (mut progress, mut stepping) = (ProgressDisplay::start(), Duration::ZERO);
    let mut plans_cut_off = BTreeSet::new();
    let has_ticks_left = |battle: &Battle| {
        battle.outcome().is_none() && arguments.ticks.is_none_or(|last| battle.tick() < last)
    };
    while has_ticks_left(&battle) && !is_interrupted.load(Ordering::Relaxed) {
        let started = Instant::now();
        battle.step();
        stepping += started.elapsed();
        measurer.iter_mut().for_each(|measurer| measurer.watch(&battle));
        files.follow(&battle)?;
        warn_of_plans_cut_off(&battle, &mut plans_cut_off, &progress);
        replay_mismatch_warning(&battle)
            .into_iter()
            .for_each(|words| progress.suspend(|| warn(words)));
        if let Some(account) = &mut account {
            account.follow(&battle);
            let told = account.print(&progress, out);
            // The files are still wanted, even if nobody reads the account.
            told.or_else(|error| if files.has_any() { Ok(()) } else { Err(error) })?;
        }
        progress.show(None, || standing(&battle));
    }
    files.finish(&battle)?;
    account.iter_mut().for_each(|account| account.conclude(&battle));
    account.iter_mut().try_for_each(|account| account.print(&progress, out))?;
    drop(progress);

    let result = RunResult::of(&battle, stepping);
    match measurer {
        Some(measurer) => {
            print_json(&RunOutput { result, measures: measurer.finish(&battle) }, out)?
        }
        None if arguments.json => print_json(&result, out)?,
        None => print_summary(&battle, &result, out)?,
    }
    match has_ticks_left(&battle) {
        true => Err(Failure::Other("interrupted; the result is of the battle so far".into())),
        false => Ok(()),
    }
}

fn print_recording(
    arguments: &RunArguments,
    recording: &Recording,
    out: &mut impl Write,
) -> Result<(), Failure> {
    let RunArguments { json, measures, events, track, map, ticks, .. } = arguments;
    if *measures || ticks.is_some() || [events, track, map].iter().any(|it| it.is_some()) {
        return Err(only_recorded(recording));
    }
    let release = recording.release.escape_debug();
    warn(format!(
        "this is the battle as release {release} recorded it. Pass --anew to fight it by this build's rules"
    ));
    if *json {
        return print_json(&recording.result, out);
    }
    let plain = |text: &str| text.replace(char::is_control, " ");
    for line in recording.log.iter().filter(|it| it.is_key) {
        writeln!(
            out,
            "{:>5}  {}  {}",
            clock_time(line.seconds),
            plain(&line.side_title),
            plain(&line.text)
        )?;
    }
    Ok(writeln!(out, "\n{}.", plain(&recording.verdict))?)
}

fn standing(battle: &Battle) -> String {
    let [defenders, aggressors] = Side::BOTH.map(|side| battle.side(side).tally.standing);
    let fought = clock_time(battle.seconds());
    format!("{fought} fought, {defenders} against {aggressors}. Ctrl-C gives the result so far")
}

fn warn_of_plans_cut_off(
    battle: &Battle,
    told: &mut BTreeSet<Arc<str>>,
    progress: &ProgressDisplay,
) {
    for event in battle.events() {
        if let EventKind::PlanCutOff { action } = &event.kind
            && told.insert(action.clone())
        {
            progress.suspend(|| warn(plan_cut_off_in_words(action)));
        }
    }
}

fn print_summary(battle: &Battle, result: &RunResult, out: &mut impl Write) -> io::Result<()> {
    let scenario = battle.scenario();
    writeln!(
        out,
        "\n{}, after {}.\n",
        result_in_words(scenario, result.winner, result.ending),
        clock_time(result.seconds)
    )?;
    let titles = Side::BOTH.map(|side| side_title(scenario, side));
    let names =
        titles.iter().cloned().chain(result.groups.iter().map(|it| format!("  {}", it.name)));
    let width = names.map(|name| name.chars().count()).max().unwrap_or(0);
    writeln!(
        out,
        "{:width$}  deployed  recruited    dead  captured     alive  retreats    fled",
        ""
    )?;
    for (side, title) in Side::BOTH.into_iter().zip(&titles) {
        let Tally { deployed, recruited, dead, captured, standing, retreats, fled, .. } =
            result.tally(side);
        writeln!(
            out,
            "{title:width$}{deployed:>10}{recruited:>11}{dead:>8}{captured:>10}{standing:>10}{retreats:>10}{fled:>8}"
        )?;
        for group in result.groups.iter().filter(|group| group.side == side) {
            let GroupTally { name, deployed, dead, captured, standing, fled, .. } = group;
            let name = format!("  {name}");
            writeln!(
                out,
                "{name:width$}{deployed:>10}{dead:>19}{captured:>10}{standing:>10}{fled:>18}"
            )?;
        }
    }
    let notes = closing_notes(battle);
    if !notes.is_empty() {
        writeln!(out, "\n{}", notes.join("\n"))?;
    }
    writeln!(out, "\nState hash {}", result.state_hash)
}

/// The key events of the battle, printed as they come, and at last its story.
struct LiveLog {
    narrator: Narrator,
    staff: StaffRecord,
    log: Vec<LogEntry>,
    retreats: [u32; 2],
    unprinted: String,
}

impl LiveLog {
    fn of(battle: &Battle) -> Self {
        let scenario = battle.scenario();
        let what_if =
            scenario.what_if().map_or(String::new(), |(_, title)| format!("What if: {title}\n"));
        let unprinted = format!("{}, seed {}\n{what_if}\n", scenario.name(), battle.seed());
        Self {
            narrator: Narrator::default(),
            staff: StaffRecord::new(battle),
            log: Vec::new(),
            retreats: [0; 2],
            unprinted,
        }
    }

    fn print(&mut self, progress: &ProgressDisplay, out: &mut impl Write) -> io::Result<()> {
        match std::mem::take(&mut self.unprinted) {
            text if text.is_empty() => Ok(()),
            text => progress.suspend(|| out.write_all(text.as_bytes())),
        }
    }

    fn conclude(&mut self, battle: &Battle) {
        let armies = Armies::of(battle.scenario());
        for chapter in Story::of(battle, &armies, &self.log).chapters(CHAPTERS) {
            let time = clock_time(f64::from(chapter.tick / battle.tick_rate()));
            self.unprinted += &format!("\n{} ({time}). {}\n", chapter.title, chapter.text());
        }
    }

    fn follow(&mut self, battle: &Battle) {
        self.log.extend(self.staff.follow(battle));
        for event in battle.events() {
            let Some(mut line) = self.narrator.narrate(battle, event) else { continue };
            self.log.push(LogEntry::new(line.clone(), event.clone()));
            if !line.is_key {
                continue;
            }
            match (&event.kind, event.side) {
                (EventKind::End { .. } | EventKind::PlanCutOff { .. }, _) => continue,
                (EventKind::Retreat { scope, .. }, Some(side)) if *scope != RetreatScope::Side => {
                    let retreats = &mut self.retreats[side as usize];
                    *retreats += 1;
                    match retreats.saturating_sub(MOST_RETREATS_PRINTED) {
                        0 => {}
                        1 => line.text = "More captains retreat".into(),
                        _ => continue,
                    }
                }
                _ => {}
            }
            self.unprinted += &format!("{line}\n");
        }
    }
}

/// Set by Ctrl-C. A second one ends the process at once.
fn interruption() -> &'static AtomicBool {
    static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);
    // If it cannot be caught, Ctrl-C ends the process as usual.
    let _ = ctrlc::set_handler(|| {
        if IS_INTERRUPTED.swap(true, Ordering::Relaxed) {
            std::process::exit(1);
        }
    });
    &IS_INTERRUPTED
}
