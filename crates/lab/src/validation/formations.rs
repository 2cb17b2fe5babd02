//! Whether position and order pay, and whether a body keeps to its drill.
//!
//! Each file is written for the defenders, in the west. It is fought as written, and again with the
//! sides exchanged and the map mirrored.

use std::f32::consts::FRAC_PI_2;

use warhive_scenario::{Scenario, ScenarioError, Side};
use warhive_sim::{Battle, Unit};

use super::{
    figure::{Finding, Findings, Measurement, Reference},
    runner::{Runner, SeedCounts},
};
use crate::statistics::Estimate;

pub const RESERVE: &str = include_str!("../../../../assets/validation/reserve.ron");
pub const SPEARS: &str = include_str!("../../../../assets/validation/spears.ron");
pub const CROWD: &str = include_str!("../../../../assets/validation/crowd.ron");
const ARCHERS: &str = include_str!("../../../../assets/validation/archers.ron");
const DRILL: &str = include_str!("../../../../assets/validation/drill.ron");

pub const RULES: [(&str, &[&str]); 2] = [
    ("Morale", &["morale.enabled=true", "retreat.c1=false", "retreat.c2=false"]),
    ("Paper's rules", &[]),
];

const WHY_THE_REAR_IS_NO_BETTER: &str =
    "Both mostly win. The way to the rear is longer, so now and then the line breaks first.";

/// The drill books' seconds for a right angle, for each file: 18 for 16.
const WHEEL: f64 = 18.0 / 16.0;

/// The files of the block in `drill.ron`.
const FILES: f64 = 20.0;

/// In metres.
const TWO_PACES: f32 = 1.5;

/// A file, with the side that it was written for in the part of `ours`.
fn staged(text: &str, ours: Side, overrides: &[&str]) -> Result<Scenario, ScenarioError> {
    let mut overrides: Vec<_> = overrides.iter().map(|it| it.to_string()).collect();
    let as_written = Scenario::parse("formations", text, &overrides)?;
    if ours == Side::Defenders {
        return Ok(as_written);
    }
    let width = as_written.field.land.size.x;
    let mirrored = as_written
        .places()
        .map(|(name, at)| format!("map.places.{name}=({}, {})", width - at.x, at.y));
    overrides.extend(mirrored);
    let parts: Vec<_> =
        text.split("defenders").map(|part| part.replace("aggressors", "defenders")).collect();
    Scenario::parse("formations", &parts.join("aggressors"), &overrides)
}

/// What `measure` gives for each battle, where it is told which side is ours.
pub fn on_both_sides<T: Clone + Send + 'static>(
    runner: &mut Runner,
    subject: &str,
    (text, overrides): (&str, &[&str]),
    seeds: SeedCounts,
    measure: impl Fn(Battle, Side) -> T + Sync,
) -> Result<Vec<T>, ScenarioError> {
    let mut results = Vec::new();
    for ours in Side::BOTH {
        let scenario = staged(text, ours, overrides)?;
        results.extend(runner.measure(subject, &[scenario], seeds, |battle| measure(battle, ours)));
    }
    Ok(results)
}

/// Whether we won each battle, if anyone did.
fn fight(
    runner: &mut Runner,
    (rules_name, rules): (&str, &[&str]),
    subject: &str,
    text: &str,
    what_if: Option<&str>,
) -> Result<Vec<Option<bool>>, ScenarioError> {
    let what_if = what_if.map(|it| format!("what_if={it}"));
    let overrides: Vec<_> = rules.iter().copied().chain(what_if.as_deref()).collect();
    let (subject, seeds) = (format!("{rules_name}, {subject}"), SeedCounts { full: 100, quick: 3 });
    on_both_sides(runner, &subject, (text, &overrides), seeds, |mut battle, ours| {
        battle.finish().winner.map(|winner| winner == ours)
    })
}

pub fn our_wins(outcomes: &[Option<bool>]) -> Measurement {
    Measurement::share(outcomes, |it| *it == Some(true))
}

fn reserves(runner: &mut Runner, rules: (&str, &[&str])) -> Findings {
    let mut wins = |place: &str, what_if| {
        let subject = format!("the reserve to the {place}");
        fight(runner, rules, &subject, RESERVE, what_if).map(|it| our_wins(&it))
    };
    let (front, flank) = (wins("front", None)?, wins("flank", Some("flank"))?);
    let rear = wins("rear", Some("rear"))?;
    let above =
        Finding::new("the rear, above the flank", rear.less(flank), Reference::at_least(0.0));
    Ok(vec![
        Finding::new("a line with no reserve wins", front, Reference::remark("half")),
        Finding::new("striking the flank adds", flank.less(front), Reference::an_effect_of(0.25)),
        Finding::new("striking the rear adds", rear.less(front), Reference::an_effect_of(0.25)),
        Finding { cause: Some(WHY_THE_REAR_IS_NO_BETTER), ..above },
    ])
}

fn arms(runner: &mut Runner, rules: (&str, &[&str])) -> Findings {
    let spears = our_wins(&fight(runner, rules, "spears and horse", SPEARS, None)?);
    let from_behind = fight(runner, rules, "horse from behind", SPEARS, Some("behind"))?;
    let horse = Measurement::share(&from_behind, |it| *it == Some(false));
    let line = our_wins(&fight(runner, rules, "a line and a crowd", CROWD, None)?);
    let archers = fight(runner, rules, "foot and archers", ARCHERS, None)?;
    let decided = Measurement::share(&archers, Option::is_some);
    Ok(vec![
        Finding::new("spears beat horse from the front", spears, Reference::an_advantage_of(0.8)),
        Finding::new("horse beat spears from behind", horse, Reference::an_advantage_of(0.7)),
        Finding::new("a line beats a crowd", line, Reference::an_advantage_of(0.7)),
        Finding::new("foot against archers is decided", decided, Reference::at_least(0.95)),
    ])
}

fn block(battle: &Battle) -> impl Iterator<Item = Unit<'_>> {
    battle.units().filter(|unit| unit.group.is_some())
}

fn share_in_place(battle: &Battle) -> f64 {
    let is_in_place =
        |unit: &Unit| unit.place.is_some_and(|it| it.distance(unit.position) <= TWO_PACES);
    block(battle).filter(is_in_place).count() as f64 / block(battle).count() as f64
}

/// Runs until the block is as `is_so` wants it, and returns whether it came to that.
fn run_until(battle: &mut Battle, is_so: impl Fn(&Battle) -> bool) -> bool {
    while battle.outcome().is_none() && !(battle.tick().is_multiple_of(5) && is_so(battle)) {
        battle.step();
    }
    battle.outcome().is_none()
}

fn drill(runner: &mut Runner) -> Findings {
    let seeds = SeedCounts { full: 100, quick: 1 };
    let wheels =
        on_both_sides(runner, "The wheel", (DRILL, &["what_if=wheel"]), seeds, |mut battle, _| {
            let facing =
                |battle: &Battle| block(battle).map(|unit| unit.facing).sum::<bevy_math::Vec2>();
            let first = facing(&battle);
            run_until(&mut battle, |it| {
                first.angle_to(facing(it)).abs() >= 0.99 * FRAC_PI_2 && share_in_place(it) >= 0.95
            });
            battle.seconds() / (WHEEL * FILES) - 1.0
        })?;
    let passages = on_both_sides(runner, "The gap", (DRILL, &[]), seeds, |mut battle, _| {
        let beyond =
            battle.scenario().places().find(|(name, _)| *name == "Beyond").map(|(_, at)| at);
        let has_arrived = run_until(&mut battle, |it| {
            let middle = warhive_terrain::centre_of(block(it).filter_map(|unit| unit.place));
            middle.zip(beyond).is_some_and(|(middle, beyond)| middle.distance(beyond) < 0.1)
        });
        // It has this many seconds to dress.
        (0..5 * battle.tick_rate()).for_each(|_| battle.step());
        if has_arrived { share_in_place(&battle) } else { 0.0 }
    })?;
    Ok(vec![
        Finding::new(
            "400 wheel a right angle: time above the drill's",
            Estimate::of(wheels).into(),
            Reference::between(-0.2, 0.2),
        ),
        Finding::new(
            "400 pass a gap: men within two paces of their places",
            Estimate::of(passages).into(),
            Reference::at_least(0.95),
        ),
    ])
}

pub fn check(runner: &mut Runner) -> Findings {
    let mut findings = Vec::new();
    for rules @ (name, _) in RULES {
        let found = [
            runner.until_clear(|runner| reserves(runner, rules))?,
            runner.until_clear(|runner| arms(runner, rules))?,
        ];
        let named =
            |it: Finding| Finding { name: format!("{name}, {}", it.name), ..it.tuned(true) };
        findings.extend(found.into_iter().flatten().map(named));
    }
    findings.extend(drill(runner)?);
    Ok(findings)
}
