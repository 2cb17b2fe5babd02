//! Sets each battle of the atlas beside what happened.

mod fought;
mod trial;

use trial::{SEEDS, Trial, UNSCRIPTED, is_most};
use warhive_scenario::{ATLAS, ScenarioSource};

use super::{
    figure::{FigureUnit, Finding, Findings, Measurement, Reference},
    runner::Runner,
};

/// The battles that the laws and roles were first fitted on. The others have been in view since.
const FITTED: [&str; 9] = [
    "marathon",
    "thermopylae",
    "gaugamela",
    "trasimene",
    "cannae",
    "carrhae",
    "hastings",
    "stirling-bridge",
    "agincourt",
];
/// A what-if moves the odds if it changes the wins by this much.
const MOVED: f64 = 0.25 - 1e-9;

fn count(
    name: &str,
    trials: &[&Trial],
    is_counted: impl Fn(&Trial) -> bool,
    reference: Reference,
) -> Finding {
    let value = Some(trials.iter().filter(|it| is_counted(it)).count() as f64);
    let measurement =
        Measurement { value, interval: None, battles: trials.len() * SEEDS.full as usize };
    Finding::new(format!("{name}, of {}", trials.len()), measurement, reference)
        .in_unit(FigureUnit::Count)
}

fn at_least(least: u32) -> Reference {
    Reference::at_least(least.into()).in_words(format!("{least} or more"))
}

/// With what two rules that fight no battle would score.
fn winners(set: &str, trials: &[&Trial], least: u32) -> Finding {
    let right = |rule: fn(&Trial) -> bool| trials.iter().filter(|it| rule(it)).count();
    let words = format!(
        "{least} or more. The larger side: {}. The attacker: {}",
        right(Trial::was_won_by_the_larger),
        right(|it| it.history.attacker == Some(it.history.winner))
    );
    let name = format!("History's winner wins most seeds, in battles {set}");
    count(&name, trials, |it| is_most(it.wins()), at_least(least).in_words(words))
}

fn over_battles(trials: &[Trial]) -> Vec<Finding> {
    let all: Vec<_> = trials.iter().collect();
    let (fitted, tested): (Vec<_>, Vec<_>) =
        trials.iter().partition(|it| FITTED.contains(&it.name));
    let points: Vec<_> = trials.iter().flat_map(Trial::turning_points).collect();
    let usual = Measurement {
        interval: None,
        battles: all.len() * SEEDS.full as usize,
        ..Measurement::share(&points, |it| is_most(*it))
    };
    let moves =
        |it: &Trial| it.what_ifs.iter().any(|it| it.1.value.is_some_and(|it| it.abs() >= MOVED));
    let clear: Vec<_> = trials.iter().filter(|it| it.keeps_its_favourite.is_some()).collect();
    let changes = |it: &Trial| it.keeps_its_favourite == Some(false);
    let changed: String =
        trials.iter().filter(|it| changes(it)).flat_map(|it| [". It does in ", it.name]).collect();
    vec![
        winners("fitted on", &fitted, 8),
        winners("added later", &tested, 7),
        Finding::new(
            "Turning points that come about in most seeds",
            usual,
            Reference::at_least(2.0 / 3.0),
        ),
        count(
            "The loser's losses and the length are within twice the sources'",
            &all,
            Trial::is_true_to_size,
            at_least(12),
        ),
        count(
            "History's winner loses on some seed",
            &all,
            |it| it.fought.iter().any(|run| run.winner == Some(it.history.winner.enemy())),
            at_least(9),
        ),
        count("A what-if moves the odds by 25 points", &all, moves, at_least(12)),
        count(
            "Half or twice the resolution changes a clear favourite",
            &clear,
            changes,
            Reference::amounts(0.0, 0.0).in_words(format!("None{changed}")),
        ),
    ]
}

pub fn history(runner: &mut Runner) -> Findings {
    let trials = ATLAS.iter().map(|it| Trial::run(runner, it.0)).collect::<Result<Vec<_>, _>>()?;
    let mut findings = Vec::new();
    // Two seeds say nothing of one battle, but all of them together can show a gross fault.
    if !runner.quick {
        findings.extend(trials.iter().flat_map(Trial::findings));
        findings.extend(over_battles(&trials));
    }
    let won: Vec<_> = trials
        .iter()
        .flat_map(|it| it.fought.iter().map(|run| run.winner == Some(it.history.winner)))
        .collect();
    let points: Vec<_> =
        trials.iter().flat_map(|it| &it.fought).flat_map(|it| &it.turning_points).collect();
    let freed = trial::fight(runner, &ScenarioSource::built_in("cannae").with_what_if(UNSCRIPTED))?;
    findings.extend([
        Finding::new(
            "History's winner wins, over all battles and seeds",
            Measurement::share(&won, |it| *it),
            Reference::at_least(0.7),
        ),
        Finding::new(
            "A turning point comes about, over all battles and seeds",
            Measurement { battles: won.len(), ..Measurement::share(&points, |it| **it) },
            Reference::at_least(0.5),
        ),
        Finding::new(
            "With no opening plan, Hannibal envelops the Romans at Cannae",
            Measurement::share(&freed, |it| it.has_enveloped),
            Reference::at_least(0.5),
        ),
    ]);
    Ok(findings.into_iter().map(|it| it.tuned(true)).collect())
}
