//! Whether equal troops on an equal front lose men at the same rate, as Lanchester's linear law says.

use warhive_scenario::{Scenario, Side};

use super::{
    figure::{Finding, Findings, Reference},
    outcomes::mean_loss,
    runner::{Runner, SeedCounts},
};
use crate::statistics::Estimate;

const CORRIDOR: &str = include_str!("../../../../assets/validation/corridor.ron");

pub fn lanchester(runner: &mut Runner) -> Findings {
    let corridor = Scenario::parse("corridor.ron", CORRIDOR, &[])?;
    let runs = runner.fight("The corridor", &[corridor], SeedCounts { full: 30, quick: 2 });
    let gap = runs
        .iter()
        .map(|run| f64::from(run.defenders.dead) / f64::from(run.aggressors.dead.max(1)) - 1.0);
    Ok(vec![
        Finding::new(
            "The larger side's dead, above the smaller's",
            Estimate::of(gap).into(),
            Reference::between(-0.1, 0.1),
        ),
        Finding::new(
            "The larger side's loss",
            mean_loss(&runs, Side::Defenders),
            Reference::remark("linear 60, square 20"),
        ),
    ])
}
