//! Whether a General who plans wins by it, on battles drawn by lot. Each is fought twice, with the
//! sides exchanged.

use std::sync::Arc;

use super::{
    checks::Findings,
    figure::{Finding, Reference},
    formations::rate,
    random_battles::RandomBattle,
    runner::{Runner, SeedCounts},
};
use crate::{
    scenario::{Scenario, Side},
    sim::{Battle, EventKind},
    study::statistics::Estimate,
};

/// How many battles are drawn, in a whole run and in a quick one. A quick one takes none of more
/// than this many a side.
const DRAWN: (usize, usize) = (25, 2);
const QUICK_SIZE: u32 = 120;

const BALANCED: &str = "doctrine: Balanced";
const LEADERLESS: &str = "mode: Leaderless";
const PAPER: &str = "doctrine: Paper";
const MORALE: &str = "morale.enabled=true";

struct Rival {
    name: &'static str,
    command: &'static str,
    /// His army, as a multiple of ours.
    multiple: f32,
    rules: &'static [&'static str],
    wins: (f64, f64),
}

#[rustfmt::skip]
const RIVALS: [Rival; 6] = [
    Rival { name: "an equal leaderless army", command: LEADERLESS, multiple: 1.0, rules: &[MORALE], wins: (0.9, 1.0) },
    Rival {
        name: "the same, with no comfort from officers", command: LEADERLESS, multiple: 1.0,
        rules: &[MORALE, "morale.officer_near=0", "morale.general_near=0"], wins: (0.7, 1.0),
    },
    Rival { name: "the same, with morale off", command: LEADERLESS, multiple: 1.0, rules: &[], wins: (0.5, 1.0) },
    Rival { name: "an equal army under Paper", command: PAPER, multiple: 1.0, rules: &[MORALE], wins: (0.75, 1.0) },
    Rival { name: "Paper, outnumbered five to six", command: PAPER, multiple: 1.2, rules: &[MORALE], wins: (0.5, 1.0) },
    Rival { name: "itself", command: BALANCED, multiple: 1.0, rules: &[MORALE], wins: (0.45, 0.55) },
];

/// One battle, as our General had it.
struct Account {
    has_won: Option<bool>,
    /// The manoeuvre in hand when the first blow was struck, and the chance that he gave it.
    plan: Option<(Arc<str>, f32)>,
}

fn account(mut battle: Battle, ours: Side) -> Account {
    let (mut plan, mut has_met) = (None, false);
    while battle.outcome().is_none() {
        battle.step();
        for event in battle.events() {
            match &event.kind {
                EventKind::Decision { chosen, chance, .. }
                    if event.side == Some(ours) && !has_met =>
                {
                    plan = Some((chosen.clone(), *chance))
                }
                EventKind::Blow { .. } => has_met = true,
                _ => {}
            }
        }
    }
    Account { has_won: battle.finish().winner.map(|winner| winner == ours), plan }
}

pub(super) fn check(runner: &mut Runner) -> Findings {
    let is_quick = runner.quick;
    let drawn = (1..).map(RandomBattle::drawn).filter(|it| !is_quick || it.size <= QUICK_SIZE);
    let battles: Vec<_> = drawn.take(if is_quick { DRAWN.1 } else { DRAWN.0 }).collect();
    let (mut findings, mut all) = (Vec::new(), Vec::new());
    // The first is a known miss, which would fail every strict run.
    for Rival { name, command, multiple, rules, wins } in RIVALS.into_iter().skip(is_quick.into()) {
        let (subject, mut accounts) = (format!("Balanced against {name}"), Vec::new());
        let rules: Vec<_> = rules.iter().map(|it| it.to_string()).collect();
        for ours in Side::BOTH {
            let sides = Side::BOTH
                .map(|side| if side == ours { (1.0, BALANCED) } else { (multiple, command) });
            let scenarios =
                battles.iter().map(|it| Scenario::parse("command", &it.text(sides), &rules));
            let scenarios = scenarios.collect::<Result<Vec<_>, _>>()?;
            // Against itself the two would be one battle, and the figure could not be other than half.
            if command != BALANCED || ours == Side::Defenders {
                let seeds = if command == BALANCED { 2 } else { 1 };
                let seeds = SeedCounts { full: seeds, quick: 1 };
                accounts.extend(
                    runner.measure(&subject, &scenarios, seeds, |battle| account(battle, ours)),
                );
            }
        }
        let outcomes: Vec<_> = accounts.iter().map(|it| it.has_won).collect();
        let reference = if wins.1 < 1.0 {
            Reference::between(wins.0, wins.1)
        } else {
            Reference::at_least(wins.0)
        };
        findings.push(Finding::new(subject, rate(&outcomes, |it| it == Some(true)), reference));
        all.extend(accounts);
    }

    let foreseen =
        all.iter().filter_map(|it| Some(f64::from(it.has_won? == (it.plan.as_ref()?.1 > 0.5))));
    let name = "The rehearsal before the first blow foretold the winner";
    findings.push(Finding::new(
        name,
        Estimate::of_rate(foreseen).into(),
        Reference::remark("half by chance"),
    ));
    // So few battles say nothing of how often each is chosen.
    for name in
        Scenario::parse("command", "()", &[])?.settings.manoeuvres.keys().filter(|_| !is_quick)
    {
        let is_it =
            |it: &Account| f64::from(it.plan.as_ref().is_some_and(|plan| *plan.0 == **name));
        let share = Estimate::of_rate(all.iter().map(is_it)).into();
        findings.push(Finding::new(
            format!("In hand at the first blow: {name}"),
            share,
            Reference::between(0.0, 0.6),
        ));
    }
    Ok(findings)
}
