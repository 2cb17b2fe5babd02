//! Whether arbitrary choices decide who wins: the side of the map, and the length of a tick.

use warhive_scenario::{Scenario, ScenarioError, ScenarioSource, Side};
use warhive_story::RunResult;

use super::{
    armies::ArmyPreset,
    figure::{Finding, Findings, Measurement, Reference},
    outcomes::{mean_loss, wins},
    runner::{Runner, SeedCounts},
};

const EVEN: &str = include_str!("../../../../assets/validation/even.ron");

/// The two ways of fighting that must each be fair, and each indifferent to the tick.
pub const RULES: [(&str, ArmyPreset, bool); 2] = [
    ("Paper's rules", ArmyPreset::Militia, false),
    ("Morale, mixed troops", ArmyPreset::Mixed, true),
];

pub fn fairness(runner: &mut Runner) -> Findings {
    let mut findings = Vec::new();
    for (rules, troops, has_morale) in RULES {
        for field in ["as drawn", "swapped", "mirrored", "turned"] {
            let mut overrides = troops.field(50, 50, has_morale);
            overrides.extend((field != "as drawn").then(|| format!("what_if={field}")));
            let (name, even) =
                (format!("{rules}, {field}"), Scenario::parse("even.ron", EVEN, &overrides)?);
            let runs = runner.fight(&name, &[even], SeedCounts { full: 1000, quick: 100 });
            let reference = Reference::between(0.45, 0.55);
            findings.push(Finding::new(name, wins(&runs, Side::Defenders), reference));
        }
    }
    Ok(findings)
}

pub fn tick(runner: &mut Runner) -> Findings {
    let mut findings = Vec::new();
    for (rules, troops, has_morale) in RULES {
        let source = ScenarioSource::built_in("pitched").with(troops.field(50, 55, has_morale));
        let mut fight = |rate: u32| {
            let scenario = source.clone().with([format!("tick_rate={rate}")]).load()?;
            let subject = format!("{rules}, {rate} ticks a second");
            Ok::<_, ScenarioError>(runner.fight(
                &subject,
                &[scenario],
                SeedCounts { full: 1000, quick: 40 },
            ))
        };
        let (usual, halved) = (fight(20)?, fight(40)?);
        let measures: [(_, fn(&[RunResult], Side) -> Measurement, _); 3] = [
            ("the larger side's wins", wins, Side::Aggressors),
            ("the larger side's loss", mean_loss, Side::Aggressors),
            ("the smaller side's loss", mean_loss, Side::Defenders),
        ];
        findings.extend(measures.map(|(name, measure, side)| {
            let before = measure(&usual, side);
            let from = 100.0 * before.value.unwrap_or_default();
            let mut reference = Reference::between(-0.07, 0.07);
            reference.words += &format!(", from {from:.1}");
            Finding::new(format!("{rules}, {name}"), measure(&halved, side).less(before), reference)
        }));
    }
    Ok(findings)
}
