//! The commands that need graphics: the window, `edit`, `shot`, `record` and `survey`.

use std::io::Write;

use warhive_lab::{
    files::{AtomicFile, FileKind},
    survey::SurveySession,
};
use warhive_scenario::{Scenario, ScenarioSource, UnitId};

use crate::{
    Failure,
    arguments::{Record, Run, Shot, Survey, Watch},
    run, tell, warn,
};

#[cfg(not(feature = "window"))]
const NO_WINDOW: &str = "this build has no window; build it again with the default features";

fn officer(scenario: &Scenario, name: &Option<String>) -> Result<Option<UnitId>, Failure> {
    let id = name.as_deref().map(|name| scenario.officer(name)).transpose();
    id.map_err(|why| Failure::BadInput(format!("error: {why}")))
}

/// Opens the window, or says why it cannot and fights the battle headless.
pub fn window(arguments: &Watch, out: &mut impl Write) -> Result<(), Failure> {
    if let Some(seconds) = arguments.time_frames {
        return time_frames(arguments, seconds, out);
    }
    let (scenario, seed) = arguments.choice.load()?;

    let officer = officer(&scenario, &arguments.officer)?;

    #[cfg(feature = "window")]
    let reason = {
        let playback = warhive_view::Playback::new(arguments.speed, arguments.paused);
        let source = arguments.choice.source();
        let greets = std::env::args_os().len() == 1;
        let opening =
            warhive_view::WindowOptions { officer, greets, exits_at_end: arguments.exit_at_end };
        match warhive_view::open_window(source, &scenario, seed, playback, opening) {
            Ok(None) => return Ok(()),
            Ok(Some(result)) => return crate::print_json(&result, out),
            Err(reason) => reason,
        }
    };
    #[cfg(not(feature = "window"))]
    let reason = NO_WINDOW;

    if officer.is_some() {
        return Err(Failure::Other(format!("no window to command from: {reason}")));
    }

    tell(&format!(
        "No window: {reason}.\nRunning the battle headless instead, as `warhive run` does.\n"
    ));
    let headless = Run {
        track: None,
        every: None,
        map: None,
        choice: arguments.choice.clone(),
        json: arguments.exit_at_end,
        measures: false,
        events: None,
        ticks: None,
        threads: None,
    };
    run::fight(&headless, &scenario, seed, out)
}

fn time_frames(arguments: &Watch, seconds: f64, out: &mut impl Write) -> Result<(), Failure> {
    let (scenario, seed) = arguments.choice.load()?;

    #[cfg(feature = "window")]
    let times = warhive_view::time_frames(arguments.choice.source(), &scenario, seed, seconds);
    #[cfg(not(feature = "window"))]
    let (times, ..) = (Err::<Option<()>, _>(NO_WINDOW), scenario, seed, seconds);

    let times = times.map_err(|reason| Failure::Other(format!("no window: {reason}")))?;
    times.map_or(Ok(()), |times| crate::print_json(&times, out))
}

pub fn edit(source: &ScenarioSource) -> Result<(), Failure> {
    #[cfg(feature = "window")]
    let edited = warhive_view::open_editor(warhive_view::Editor::open(source)?);
    #[cfg(not(feature = "window"))]
    let (edited, _) = (Err(NO_WINDOW), source);

    edited.map_err(|reason| Failure::Other(format!("no window to edit in: {reason}")))
}

pub fn shot(arguments: &Shot) -> Result<(), Failure> {
    let (scenario, seed) = arguments.choice.load()?;
    let (fog, pick) = (officer(&scenario, &arguments.fog)?, officer(&scenario, &arguments.pick)?);
    let mut file = AtomicFile::of(&arguments.out, FileKind::Output)?;

    #[cfg(feature = "window")]
    let picture = warhive_view::take_picture(
        arguments.choice.source(),
        &scenario,
        seed,
        arguments.at,
        warhive_view::ShotOptions {
            shows_grid: arguments.grid,
            shows_map: arguments.map,
            fog,
            pick,
        },
    );
    #[cfg(not(feature = "window"))]
    let (picture, ..) = (Err::<Vec<u8>, _>(NO_WINDOW), scenario, seed, fog, pick);

    let png = picture.map_err(|reason| Failure::Other(format!("no picture: {reason}")))?;
    file.add(|file| file.write_all(&png))?;
    Ok(file.finish()?)
}

pub fn record(arguments: &Record) -> Result<(), Failure> {
    let (scenario, seed) = arguments.choice.load()?;
    let mut file = AtomicFile::of(&arguments.out, FileKind::Output)?;

    #[cfg(feature = "window")]
    let film = {
        let mut progress = crate::progress::Progress::start();
        warhive_view::record(
            arguments.choice.source(),
            &scenario,
            seed,
            arguments.speed,
            |seconds| {
                progress.show(None, || format!("{} recorded", warhive_story::clock_time(seconds)))
            },
        )
    };
    #[cfg(not(feature = "window"))]
    let (film, ..) = (Err::<(Vec<u8>, bool), _>(NO_WINDOW), scenario, seed);

    let (gif, is_whole) =
        film.map_err(|reason| Failure::Other(format!("no recording: {reason}")))?;
    if !is_whole {
        warn("the recording stops at four minutes; a higher --speed fits more in");
    }
    file.add(|file| file.write_all(&gif))?;
    Ok(file.finish()?)
}

pub fn survey(arguments: &Survey) -> Result<(), Failure> {
    let source = arguments.subject.source();
    let scenario = crate::load(&source, Some("the survey"))?;
    tell("Choosing ten battles…");
    let sitting = SurveySession::new(&scenario, &arguments.out, arguments.participant.clone())?;
    sitting.warning.iter().for_each(warn);

    #[cfg(feature = "window")]
    let held = warhive_view::hold_survey(source, &scenario, sitting);
    #[cfg(not(feature = "window"))]
    let (held, _) = (Err(NO_WINDOW), sitting);

    held.map_err(|reason| Failure::Other(format!("no survey: {reason}")))
}
