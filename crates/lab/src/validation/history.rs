//! Whether each re-enactment goes as its battle did, and otherwise under its what-if.

use warhive_scenario::{ScenarioSource, Side};

use super::{
    figure::{Finding, Findings, Reference},
    outcomes::{median_losses, wins},
    runner::{Runner, SeedCounts},
};

pub struct ReEnactment {
    scenario: &'static str,
    what_if: &'static str,
    winner: Side,
    /// The winner's and the loser's, from the scenario's sources.
    losses: [&'static str; 2],
}

const RE_ENACTMENTS: [ReEnactment; 3] = [
    ReEnactment {
        scenario: "trasimene",
        what_if: "scouts",
        winner: Side::Aggressors,
        losses: ["history: 3 to 5", "history: 84 or more"],
    },
    ReEnactment {
        scenario: "stirling-bridge",
        what_if: "ford",
        winner: Side::Defenders,
        losses: ["history: unknown", "history: about 55"],
    },
    ReEnactment {
        scenario: "hastings",
        what_if: "hold",
        winner: Side::Aggressors,
        losses: ["history: unknown", "history: unknown"],
    },
];

pub fn history(runner: &mut Runner) -> Findings {
    let mut findings = Vec::new();
    for re_enactment in &RE_ENACTMENTS {
        findings.extend(runner.until_clear(|runner| re_enact(re_enactment, runner))?);
    }
    Ok(findings)
}

fn re_enact(re_enactment: &ReEnactment, runner: &mut Runner) -> Findings {
    let ReEnactment { scenario: name, what_if, winner, losses } = *re_enactment;
    let (source, seeds) = (ScenarioSource::built_in(name), SeedCounts { full: 40, quick: 2 });
    let scenario = source.load()?;
    let victors = scenario.side_name(winner).to_owned();
    let runs = runner.fight(name, &[scenario], seeds);
    let other = source.with_what_if(what_if).load()?;
    let others = runner.fight(&format!("{name} --what-if {what_if}"), &[other], seeds);

    let won = wins(&runs, winner);
    let [winners_loss, losers_loss] =
        median_losses(runs.iter().filter(|run| run.winner == Some(winner)));
    let finding = |what: &str, measurement, reference| {
        Finding::new(format!("{name}: {what}"), measurement, reference).tuned(true)
    };
    let taken = won.less(wins(&others, winner));
    Ok(vec![
        finding(&format!("the {victors} win"), won, Reference::at_least(0.7)),
        finding(&format!("--what-if {what_if} takes off"), taken, Reference::an_effect_of(0.2)),
        finding("the winner's median loss", winners_loss, Reference::remark(losses[0])),
        finding("the loser's median loss", losers_loss, Reference::remark(losses[1])),
    ])
}
