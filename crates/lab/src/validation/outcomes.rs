//! Wins and losses over a set of battles.

use warhive_scenario::Side;
use warhive_story::RunResult;

use super::figure::Measurement;
use crate::statistics::Estimate;

pub fn wins(runs: &[RunResult], side: Side) -> Measurement {
    Estimate::of_rate(runs.iter().map(|run| f64::from(run.winner == Some(side)))).into()
}

pub fn mean_loss(runs: &[RunResult], side: Side) -> Measurement {
    Estimate::of(runs.iter().map(|run| run.tally(side).loss())).into()
}

/// The winner's and the loser's, in the battles that had a winner.
pub fn median_losses<'a>(runs: impl Iterator<Item = &'a RunResult> + Clone) -> [Measurement; 2] {
    [|winner| winner, Side::enemy].map(|whose: fn(Side) -> Side| {
        Measurement::median(
            runs.clone().filter_map(|run| Some(run.tally(whose(run.winner?)).loss())),
        )
    })
}
