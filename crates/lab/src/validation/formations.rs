//! Whether position and order pay, and whether a body keeps to its drill.
//!
//! Each file is written for the defenders, in the west. It is fought as written, and again with the
//! sides exchanged and the map mirrored.

use std::f32::consts::FRAC_PI_2;

use warhive_scenario::{Scenario, ScenarioError, Side};
use warhive_sim::{Battle, Unit};

use super::{
    checks::Findings,
    figure::{Finding, Measurement, Reference},
    runner::{Runner, SeedCounts},
};
use crate::statistics::Estimate;

pub(super) const RESERVE: &str = include_str!("../../../../assets/validation/reserve.ron");
pub(super) const SPEARS: &str = include_str!("../../../../assets/validation/spears.ron");
pub(super) const CROWD: &str = include_str!("../../../../assets/validation/crowd.ron");
const ARCHERS: &str = include_str!("../../../../assets/validation/archers.ron");
const DRILL: &str = include_str!("../../../../assets/validation/drill.ron");

pub(super) const RULES: [(&str, &[&str]); 2] = [
    ("Morale", &["morale.enabled=true", "retreat.c1=false", "retreat.c2=false"]),
    ("Paper's rules", &[]),
];

/// A figure that misses with morale on, and why.
const REAR_AND_FLANK: (&str, &str) = (
    "the rear, above the flank",
    "Both nearly always win. The way to the rear is longer, so now and then the line breaks first.",
);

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
pub(super) fn on_both_sides<T: Send>(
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

pub(super) fn rate(outcomes: &[Option<bool>], is_counted: fn(Option<bool>) -> bool) -> Measurement {
    Estimate::of_rate(outcomes.iter().map(|&it| f64::from(is_counted(it)))).into()
}

fn fights(runner: &mut Runner, name: &str, rules: &[&str]) -> Findings {
    // Whether we won, if anyone did.
    let mut fight = |subject: &str, text, what_if: Option<&str>| {
        let what_if = what_if.map(|it| format!("what_if={it}"));
        let overrides: Vec<_> = rules.iter().copied().chain(what_if.as_deref()).collect();
        let (subject, seeds) = (format!("{name}, {subject}"), SeedCounts { full: 100, quick: 3 });
        on_both_sides(runner, &subject, (text, &overrides), seeds, |mut battle, ours| {
            battle.finish().winner.map(|winner| winner == ours)
        })
    };
    let wins = |outcomes: Vec<_>| rate(&outcomes, |it| it == Some(true));
    let front = wins(fight("the reserve to the front", RESERVE, None)?);
    let flank = wins(fight("the reserve to the flank", RESERVE, Some("flank"))?);
    let rear = wins(fight("the reserve to the rear", RESERVE, Some("rear"))?);
    let spears = wins(fight("spears and horse", SPEARS, None)?);
    let horse = rate(&fight("horse from behind", SPEARS, Some("behind"))?, |it| it == Some(false));
    let line = wins(fight("a line and a crowd", CROWD, None)?);
    let decided = rate(&fight("foot and archers", ARCHERS, None)?, |it| it.is_some());
    let findings = [
        ("a reserve that joins the front wins", front, Reference::remark("half")),
        ("striking the flank adds", flank.less(front), Reference::at_least(0.25)),
        ("striking the rear adds", rear.less(front), Reference::at_least(0.25)),
        (REAR_AND_FLANK.0, rear.less(flank), Reference::at_least(0.0)),
        ("spears beat horse from the front", spears, Reference::at_least(0.8)),
        ("horse beat spears from behind", horse, Reference::at_least(0.7)),
        ("a line beats a crowd", line, Reference::at_least(0.7)),
        ("foot against archers is decided", decided, Reference::at_least(0.95)),
    ];
    let finding = |(what, measurement, reference)| {
        let cause = (what == REAR_AND_FLANK.0).then_some(REAR_AND_FLANK.1);
        Finding {
            cause,
            ..Finding::new(format!("{name}, {what}"), measurement, reference).tuned(true)
        }
    };
    Ok(findings.map(finding).into())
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
        let beyond = battle.scenario().places().find(|it| it.0 == "Beyond").map(|it| it.1);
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

pub(super) fn check(runner: &mut Runner) -> Findings {
    let mut findings = Vec::new();
    for (name, rules) in RULES {
        findings.extend(fights(runner, name, rules)?);
    }
    findings.extend(drill(runner)?);
    Ok(findings)
}
