//! Whether high ground pays, against the same battles on the level.

use warhive_scenario::{ScenarioSource, Side};

use super::{
    figure::{Finding, Findings, Reference},
    formations::{RULES, on_both_sides, our_wins},
    outcomes::wins,
    runner::{Runner, SeedCounts},
};

pub const SLOPE: &str = include_str!("../../../../assets/validation/slope.ron");

const LEVEL: &str = "ground.hill_slope=0";
const STAND: &str = "what_if=stand";

pub fn check(runner: &mut Runner) -> Findings {
    Ok([runner.until_clear(slope)?, runner.until_clear(ridge)?].concat())
}

fn slope(runner: &mut Runner) -> Findings {
    let mut findings = Vec::new();
    for (name, rules) in RULES {
        let battles = [
            ("those above, on 1 in 6", &[][..], Reference::an_advantage_of(0.7)),
            ("the same army on the level", &[LEVEL], Reference::between(0.45, 0.55)),
            ("standing still above, on 1 in 6", &[STAND], Reference::an_advantage_of(0.7)),
            (
                "standing still on the level",
                &[STAND, LEVEL],
                Reference::remark("fresh against winded"),
            ),
        ];
        for (what, changes, reference) in battles {
            let (subject, overrides) = (format!("{name}, {what}"), [rules, changes].concat());
            let seeds = SeedCounts { full: 100, quick: 2 };
            let outcomes =
                on_both_sides(runner, &subject, (SLOPE, &overrides), seeds, |mut battle, ours| {
                    battle.finish().winner.map(|winner| winner == ours)
                })?;
            findings.push(Finding::new(subject, our_wins(&outcomes), reference));
        }
    }
    Ok(findings)
}

fn ridge(runner: &mut Runner) -> Findings {
    let mut findings = Vec::new();
    let ridge = ScenarioSource::built_in("ridge");
    for (what, source, reference) in [
        (
            "The reverse slope: the smaller army wins",
            ridge.clone(),
            Reference::an_advantage_of(0.7),
        ),
        ("The same with no ridge", ridge.with_what_if("flat"), Reference::between(0.0, 0.3)),
    ] {
        let runs = runner.fight(what, &[source.load()?], SeedCounts { full: 100, quick: 2 });
        findings.push(Finding::new(what, wins(&runs, Side::Defenders), reference).tuned(true));
    }
    Ok(findings)
}
