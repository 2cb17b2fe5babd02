//! Whether the paper's measures tell the model from its controls, in `raid`.

use warhive_scenario::{ScenarioError, ScenarioSource, Side};
use warhive_sim::{Battle, Ending};

use super::{
    figure::{Finding, Findings, Measurement, Reference},
    runner::{Runner, SeedCounts},
};
use crate::{
    measures::{Measurer, Measures, SideMeasures},
    statistics::Estimate,
};

/// The paper's least share of orders that are followed.
const CONFORMANCE: f64 = 0.72;

pub fn measured(battle: &mut Battle) -> Measures {
    let mut measurer = Measurer::new(battle);
    while battle.outcome().is_none() {
        battle.step();
        measurer.watch(battle);
    }
    measurer.finish(battle)
}

pub fn check(runner: &mut Runner) -> Findings {
    let raid =
        |mode| ScenarioSource::built_in("raid").with([format!("command.mode={mode}")]).load();
    let mut measure = |mode| {
        let seeds = SeedCounts { full: 200, quick: 12 };
        Ok::<_, ScenarioError>(
            runner.measure(mode, &[raid(mode)?], seeds, |mut it| measured(&mut it)),
        )
    };
    let (model, random) = (measure("Chain")?, measure("Random")?);
    let mut findings = Vec::new();
    for side in Side::BOTH {
        let mean = |battles: &[Measures], of: fn(&SideMeasures) -> Option<f64>| {
            Measurement::from(Estimate::of(battles.iter().filter_map(|it| of(it.side(side)))))
        };
        let [intelligence, by_lot] = [&model, &random].map(|it| mean(it, |it| it.intelligence));
        let [general, random_general] =
            [&model, &random].map(|it| mean(it, |it| it.general.conformance.share()));
        let captains = mean(&model, |it| it.captains.conformance.share());
        let figures = [
            (
                "intelligence, above the random control's",
                intelligence.less(by_lot),
                Reference::an_effect_of(0.4),
            ),
            ("conformance to captains", captains, Reference::at_least(CONFORMANCE)),
            (
                "conformance to the General, above that",
                general.less(captains),
                Reference::at_least(0.0),
            ),
            (
                "the random control's, to the General",
                random_general,
                Reference::between(0.0, CONFORMANCE),
            ),
        ];
        findings.extend(figures.map(|(what, measurement, reference)| {
            Finding::new(format!("The {}: {what}", side.key()), measurement, reference)
        }));
    }
    let swarms =
        runner.fight("Leaderless", &[raid("Leaderless")?], SeedCounts { full: 200, quick: 8 });
    findings.push(Finding::new(
        "The leaderless control fights to the last",
        Measurement::share(&swarms, |run| run.ending == Ending::Annihilation),
        Reference::at_least(0.5),
    ));
    Ok(findings)
}
