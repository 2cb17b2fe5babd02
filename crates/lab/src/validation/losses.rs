//! Whether winners and losers lose as many as they did in real battles.

use super::{
    armies::{DataSplit, LossBattle},
    figure::{Finding, Findings, Reference},
    outcomes::median_losses,
    runner::{Runner, SeedCounts},
};
use crate::statistics::Estimate;

/// A quick run leaves out the battles of the loss set that have more units than this.
const QUICK_UNITS: u32 = 500;

pub fn losses(runner: &mut Runner) -> Findings {
    let mut findings = Vec::new();
    for (half, name) in [(DataSplit::HeldOut, "Held-out half"), (DataSplit::Tuning, "Tuning half")]
    {
        let is_fought = |it: &LossBattle| {
            it.half == half && !(runner.quick && it.defenders + it.aggressors > QUICK_UNITS)
        };
        let scenarios = LossBattle::all().filter(is_fought).map(|it| it.scenario());
        let scenarios = scenarios.collect::<Result<Vec<_>, _>>()?;
        let runs = runner.fight(name, &scenarios, SeedCounts { full: 6, quick: 3 });
        let [winner, loser] = median_losses(runs.iter());
        let is_worse_for_loser = runs.iter().filter_map(|run| {
            let winner = run.winner?;
            Some(f64::from(run.tally(winner.enemy()).loss() > run.tally(winner).loss()))
        });
        let finding = |what, measurement, reference| {
            Finding::new(format!("{name}, {what}"), measurement, reference)
        };
        let is_tuned = half == DataSplit::Tuning;
        findings.extend([
            finding("the winner's median", winner, Reference::between(0.04, 0.18)).tuned(is_tuned),
            finding("the loser's median", loser, Reference::between(0.13, 0.38)).tuned(is_tuned),
            finding(
                "the loser lost the greater share",
                Estimate::of_rate(is_worse_for_loser).into(),
                Reference::remark("all periods: 79.5"),
            ),
        ]);
    }
    Ok(findings)
}
