//! `warhive story`: a battle as an animated lesson. It needs no graphics adapter.

use warhive_lab::{
    Wins,
    files::{FileKind, Picture},
    machine,
};
use warhive_maps::{LessonVersion, SeedsWon, lesson};
use warhive_scenario::{Scenario, Side};

use crate::{
    arguments::StoryArguments, failure::Failure, fighting::fought, output::print_to_stderr,
    progress::ProgressDisplay,
};

const SEEDS_FOR_A_WHAT_IF: u32 = 20;

fn odds(scenario: &Scenario, seeds: u32) -> SeedsWon {
    let units = Side::BOTH.iter().map(|&it| scenario.orders_of_battle[it].units.len() as u64).sum();
    let (mut progress, mut done) = (ProgressDisplay::start(), 0);
    let threads = machine::battles_at_once(None, units, print_to_stderr);
    let Wins { battles, by_side } = Wins::of_seeds(scenario, seeds, threads, || {
        done += 1;
        progress
            .show(Some((done, seeds.into())), || format!("{done} of {seeds} seeds for the odds"));
    });
    SeedsWon { wins: by_side, battles }
}

pub fn story(arguments: &StoryArguments) -> Result<(), Failure> {
    let out = &arguments.out;
    if !out
        .extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("html") || it.eq_ignore_ascii_case("htm"))
    {
        let why =
            format!("error: a lesson's name must end in .html, and {} does not", out.display());
        return Err(Failure::BadInput(why));
    }
    let (scenario, seed) = arguments.choice.load()?;
    let as_written = scenario
        .what_if()
        .map(|_| arguments.choice.source().with_what_if("None").load())
        .transpose()?;
    let file = arguments.force.open(out, FileKind::Picture(Picture::Lesson))?;
    let seeds =
        arguments.odds.unwrap_or(if as_written.is_some() { SEEDS_FOR_A_WHAT_IF } else { 0 });
    let version = |it: &Scenario| (fought(it, seed), (seeds > 0).then(|| odds(it, seeds)));
    let versions: Vec<_> = as_written.iter().chain([&scenario]).map(version).collect();
    let versions =
        versions.iter().map(|((battle, history), odds)| LessonVersion::new(battle, history, *odds));
    Ok(file.finish_with(lesson(&Vec::from_iter(versions)).as_bytes())?)
}
