//! The commands that need graphics: the window, `edit`, `shot`, `record` and `survey`.

use std::io::Write;

use warhive_lab::{
    files::{FileKind, Picture},
    survey::SurveySession,
};
use warhive_scenario::{Scenario, ScenarioSource, UnitId};
#[cfg(feature = "window")]
use warhive_view as view;

#[cfg(not(feature = "window"))]
use crate::no_window as view;
use crate::{
    arguments::{RecordArguments, RunArguments, ShotArguments, SurveyArguments, WatchArguments},
    failure::Failure,
    ffmpeg::Ffmpeg,
    loading::load,
    output::{print_json, print_to_stderr, warn},
    progress::ProgressDisplay,
    run,
};

fn officer(scenario: &Scenario, name: &Option<String>) -> Result<Option<UnitId>, Failure> {
    let id = name.as_deref().map(|name| scenario.officer(name)).transpose();
    id.map_err(|why| Failure::BadInput(format!("error: {why}")))
}

/// Opens the window, or says why it cannot and fights the battle headless.
pub fn window(arguments: &WatchArguments, out: &mut impl Write) -> Result<(), Failure> {
    if let Some(seconds) = arguments.time_frames {
        return time_frames(arguments, seconds, out);
    }
    let must_fight = arguments.exit_at_end || arguments.officer.is_some();
    let (scenario, seed) =
        if must_fight { arguments.choice.load()? } else { arguments.choice.load_or_recording()? };

    let officer = officer(&scenario, &arguments.officer)?;

    let reason = {
        let playback = view::Playback::new(arguments.speed, arguments.paused);
        let source = arguments.choice.source();
        let greets = std::env::args_os().len() == 1;
        let opening = view::WindowOptions {
            officer,
            greets,
            exits_at_end: arguments.exit_at_end,
            fights_anew: must_fight || arguments.choice.anew,
        };
        match view::open_window(source, &scenario, seed, playback, opening) {
            Ok(None) => return Ok(()),
            Ok(Some(result)) => return print_json(&result, out),
            Err(reason) => reason,
        }
    };

    if officer.is_some() {
        return Err(Failure::Other(format!("no window to command from: {reason}")));
    }

    print_to_stderr(&format!(
        "No window: {reason}.\nRunning the battle headless instead, as `warhive run` does.\n"
    ));
    let headless = RunArguments {
        track: None,
        every: None,
        map: None,
        choice: arguments.choice.clone(),
        json: arguments.exit_at_end,
        measures: false,
        events: None,
        ticks: None,
        threads: None,
        force: Default::default(),
    };
    run::fight(&headless, &scenario, seed, out)
}

fn time_frames(
    arguments: &WatchArguments,
    seconds: f64,
    out: &mut impl Write,
) -> Result<(), Failure> {
    let (scenario, seed) = arguments.choice.load()?;

    let times = view::time_frames(arguments.choice.source(), &scenario, seed, seconds);

    let times = times.map_err(|reason| Failure::Other(format!("no window: {reason}")))?;
    times.map_or(Ok(()), |times| print_json(&times, out))
}

pub fn edit(source: &ScenarioSource) -> Result<(), Failure> {
    let edited = view::open_editor(view::Editor::open(source)?);

    edited.map_err(|reason| Failure::Other(format!("no window to edit in: {reason}")))
}

pub fn shot(arguments: &ShotArguments) -> Result<(), Failure> {
    let (scenario, seed) = arguments.choice.load()?;
    let (fog, pick) = (officer(&scenario, &arguments.fog)?, officer(&scenario, &arguments.pick)?);
    let file = arguments.force.open(&arguments.out, FileKind::Picture(Picture::Shot))?;

    let picture = view::take_picture(
        arguments.choice.source(),
        &scenario,
        seed,
        arguments.at,
        view::ShotOptions { shows_grid: arguments.grid, shows_map: arguments.map, fog, pick },
    );

    let png = picture.map_err(|reason| Failure::Other(format!("no picture: {reason}")))?;
    Ok(file.finish_with(&png)?)
}

/// The film, and whether it reaches the battle's end.
fn film(
    arguments: &RecordArguments,
    scenario: &Scenario,
    seed: u64,
) -> Result<(Vec<u8>, bool), String> {
    let (source, speed, mut progress) =
        (arguments.choice.source(), arguments.speed, ProgressDisplay::start());
    let progress = |seconds| {
        progress.show(None, || format!("{} recorded", warhive_story::clock_time(seconds)))
    };
    if !arguments.out.extension().is_some_and(|it| it.eq_ignore_ascii_case("mp4")) {
        return view::record_gif(source, scenario, seed, speed, progress);
    }
    let mut ffmpeg = Ffmpeg::start(view::VIDEO_SIZE, view::VIDEO_RATE)?;
    let is_whole =
        view::record_video(source, scenario, seed, speed, progress, |it| ffmpeg.add(it))?;
    Ok((ffmpeg.finish()?, is_whole))
}

pub fn record(arguments: &RecordArguments) -> Result<(), Failure> {
    let (scenario, seed) = arguments.choice.load()?;
    let file = arguments.force.open(&arguments.out, FileKind::Picture(Picture::Recording))?;
    let (film, is_whole) = film(arguments, &scenario, seed)
        .map_err(|reason| Failure::Other(format!("no recording: {reason}")))?;
    if !is_whole {
        warn("the recording stops at four minutes; a higher --speed fits more in");
    }
    Ok(file.finish_with(&film)?)
}

pub fn survey(arguments: &SurveyArguments) -> Result<(), Failure> {
    let source = arguments.subject.source();
    let scenario = load(&source, Some("the survey"))?;
    print_to_stderr("Choosing ten battles…");
    let sitting = SurveySession::new(&scenario, &arguments.out, arguments.participant.clone())?;
    sitting.warning.iter().for_each(warn);

    let held = view::hold_survey(source, &scenario, sitting);

    held.map_err(|reason| Failure::Other(format!("no survey: {reason}")))
}
