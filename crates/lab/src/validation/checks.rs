//! What each check fights, and what it holds the results against. docs/explanation/validation.md has the reasons.

use serde::Serialize;
use warhive_scenario::{Scenario, ScenarioError, ScenarioSource, Side};
use warhive_story::RunResult;

use super::{
    armies::{Half, LossBattle, Troops},
    figure::{Finding, Measurement, Reference},
    runner::{Runner, SeedCounts},
};
use crate::statistics::Estimate;

const CORRIDOR: &str = include_str!("../../../../assets/validation/corridor.ron");
const EVEN: &str = include_str!("../../../../assets/validation/even.ron");

/// The two ways of fighting that must each be fair, and each indifferent to the tick.
const RULES: [(&str, Troops, bool); 2] =
    [("Paper's rules", Troops::Militia, false), ("Morale, mixed troops", Troops::Mixed, true)];

/// A quick run leaves out the battles of the loss set that have more units than this.
const QUICK_UNITS: u32 = 500;

struct ReEnactment {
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Check {
    Lanchester,
    Fairness,
    Tick,
    Losses,
    History,
    Mechanisms,
    Formations,
    Ground,
    Command,
}

pub(super) type Findings = Result<Vec<Finding>, ScenarioError>;

impl Check {
    pub const ALL: [Self; 9] = [
        Self::Lanchester,
        Self::Fairness,
        Self::Tick,
        Self::Losses,
        Self::History,
        Self::Mechanisms,
        Self::Formations,
        Self::Ground,
        Self::Command,
    ];

    /// As `--only` takes it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Lanchester => "lanchester",
            Self::Fairness => "fairness",
            Self::Tick => "tick",
            Self::Losses => "losses",
            Self::History => "history",
            Self::Mechanisms => "mechanisms",
            Self::Formations => "formations",
            Self::Ground => "ground",
            Self::Command => "command",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Lanchester => "Lanchester's linear law: 1,000 against 600 in a corridor",
            Self::Fairness => "Fairness: the defenders' wins in an even fight",
            Self::Tick => "Halving the tick: the change in a fight of 50 against 55",
            Self::Losses => "Losses with morale on, beside the quartiles of battles before 1800",
            Self::History => "Re-enactments",
            Self::Formations => "Formations: each battle from both sides of the map",
            Self::Command => "Command: battles drawn by lot, each from both sides of the map",
            Self::Ground => "High ground: the share of battles won",
            Self::Mechanisms => {
                "Mechanisms: each battle with one, against the same seed without it"
            }
        }
    }

    pub(super) fn run(self, runner: &mut Runner) -> Findings {
        match self {
            Self::Lanchester => lanchester(runner),
            Self::Fairness => fairness(runner),
            Self::Tick => tick(runner),
            Self::Losses => losses(runner),
            Self::History => history(runner),
            Self::Mechanisms => super::mechanisms::check(runner),
            Self::Formations => super::formations::check(runner),
            Self::Command => super::command::check(runner),
            Self::Ground => super::ground::check(runner),
        }
    }
}

pub(super) fn wins(runs: &[RunResult], side: Side) -> Measurement {
    Estimate::of_rate(runs.iter().map(|run| f64::from(run.winner == Some(side)))).into()
}

fn mean_loss(runs: &[RunResult], side: Side) -> Measurement {
    Estimate::of(runs.iter().map(|run| run.tally(side).loss())).into()
}

/// The winner's and the loser's, in the battles that had a winner.
fn median_losses<'a>(runs: impl Iterator<Item = &'a RunResult> + Clone) -> [Measurement; 2] {
    [|winner| winner, Side::enemy].map(|whose: fn(Side) -> Side| {
        Measurement::median(
            runs.clone().filter_map(|run| Some(run.tally(whose(run.winner?)).loss())),
        )
    })
}

fn lanchester(runner: &mut Runner) -> Findings {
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

fn fairness(runner: &mut Runner) -> Findings {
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

fn tick(runner: &mut Runner) -> Findings {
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

fn losses(runner: &mut Runner) -> Findings {
    let mut findings = Vec::new();
    for (half, name) in [(Half::HeldOut, "Held-out half"), (Half::Tuning, "Tuning half")] {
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
        let is_tuned = half == Half::Tuning;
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

fn history(runner: &mut Runner) -> Findings {
    let mut findings = Vec::new();
    for ReEnactment { scenario: name, what_if, winner, losses } in RE_ENACTMENTS {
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
        findings.extend([
            finding(&format!("the {victors} win"), won, Reference::at_least(0.7)),
            finding(&format!("--what-if {what_if} takes off"), taken, Reference::at_least(0.2)),
            finding("the winner's median loss", winners_loss, Reference::remark(losses[0])),
            finding("the loser's median loss", losers_loss, Reference::remark(losses[1])),
        ]);
    }
    Ok(findings)
}
