//! Whether the General who plans is good, and knows how good, on the league's drawn battles.

use std::convert::Infallible;

use warhive_scenario::{Scenario, Side};
use warhive_sim::Battle;

use super::{
    figure::{FigureUnit, Finding, Findings, Measurement, Reference},
    runner::{Runner, SeedCounts},
};
use crate::{
    league::{Armies, CRUDE, Entrant, Game, Played, calibration_error, exploiter_of},
    measures::SideMeasures,
    random_miniatures::{Contender, RandomMiniature},
    statistics::Estimate,
};

const ROW: SeedCounts = SeedCounts { full: 200, quick: 6 };
const UNEVEN: SeedCounts = SeedCounts { full: 400, quick: 24 };
const ODD: SeedCounts = SeedCounts { full: 1_000, quick: 12 };
const MINIATURES: SeedCounts = SeedCounts { full: 100, quick: 4 };
/// The battles of the search for an exploiter.
const SEARCH: u64 = 2_000;
/// Those of one manoeuvre whom a quick run fights.
const QUICK_RIVALS: [&str; 2] = ["ExtendLine", "Stand"];

/// Rivals whom he does not beat as often as he should.
struct KnownMiss {
    rivals: &'static [&'static str],
    cause: &'static str,
    /// Whether a few battles could show it, so that a quick run must leave them out.
    is_wide: bool,
}

const KNOWN_MISSES: [KnownMiss; 4] = [
    KnownMiss {
        rivals: &["Leaderless"],
        cause: "the day's luck outweighs a longer line in about a third of battles, and this rival never gives up",
        is_wide: true,
    },
    KnownMiss {
        rivals: &["TenthBudget"],
        cause: "most of what he gains is in how he deploys, and a few rehearsals find that",
        is_wide: true,
    },
    KnownMiss {
        rivals: &["SlowOrders"],
        cause: "the deployment needs no orders, and a body that has none still joins the fight",
        is_wide: true,
    },
    KnownMiss {
        rivals: &[
            "Ambush",
            "CommitReserve",
            "Counterstroke",
            "FeignedFlight",
            "FightingWithdrawal",
            "HoldDefile",
            "HoldGoodGround",
            "RefusedWing",
            "Skirmish",
            "DeepColumn",
            "HorseFirst",
            "StandStill",
        ],
        cause: "with over 10,000 men his wings have too far to wheel, and he wins only about half",
        is_wide: false,
    },
];

fn built_in(name: &str) -> Entrant {
    Entrant::built_in(name).expect("it is built in")
}

fn play(
    runner: &mut Runner,
    subject: &str,
    entrants: [&Entrant; 2],
    armies: Armies,
    seeds: SeedCounts,
) -> Vec<Played> {
    runner.for_each_seed(subject, 1, seeds, |_, seed| {
        Game { entrants, number: seed - 1, armies }.play()
    })
}

/// A draw is no win.
fn wins(battles: &[Played]) -> Measurement {
    Measurement::share(battles, |it| it.winner == Some(0))
}

fn exploiter(runner: &mut Runner, champion: &Entrant) -> Entrant {
    let Ok(best) = exploiter_of::<Infallible>(champion, SEARCH, |games| {
        let once = SeedCounts { full: 1, quick: 1 };
        Ok(runner.for_each_seed("The search for an exploiter", games.len(), once, |it, _| {
            games[it].play().points()
        }))
    });
    best
}

/// Each with the multiple of his men that the rival has, and what he should win.
fn rivals(runner: &mut Runner, balanced: &Entrant) -> Vec<(Entrant, f64, Reference)> {
    let is_quick = runner.quick;
    let one_manoeuvre =
        Entrant::of_one_manoeuvre().filter(|it| !is_quick || QUICK_RIVALS.contains(&it.name()));
    let mut rivals: Vec<_> = one_manoeuvre.map(|it| (it, 1.0, 0.62)).collect();
    rivals.extend(CRUDE.map(|(name, _)| (built_in(name), 1.0, 0.7)));
    rivals.extend((!is_quick).then(|| (exploiter(runner, balanced), 1.0, 0.5)));
    let others = [
        ("Leaderless", 1.0, 0.85),
        ("Paper", 1.25, 0.55),
        ("NoSearch", 1.0, 0.6),
        ("TenthBudget", 1.0, 0.6),
        ("SlowOrders", 1.0, 0.6),
    ];
    rivals.extend(others.map(|(name, multiple, least)| (built_in(name), multiple, least)));
    rivals
        .into_iter()
        .map(|(rival, multiple, least)| (rival, multiple, Reference::at_least(least)))
        .collect()
}

/// How often a battle that he won had seemed more hopeful at contact than one that he lost.
fn ranking(battles: &[Played]) -> Measurement {
    let chances = |has_won: bool| {
        let decided =
            battles.iter().filter_map(move |it| Some((it, it.winner? ^ usize::from(!has_won))));
        decided.filter_map(|(it, place)| it.conduct[place].at_contact)
    };
    let lost: Vec<_> = chances(false).collect();
    let beaten = |won: f32| {
        lost.iter().map(|&it| f64::from(it < won).midpoint((it <= won).into())).sum::<f64>()
            / lost.len() as f64
    };
    let ranked = Estimate::of(chances(true).filter(|_| !lost.is_empty()).map(beaten));
    // The lost battles add about as much doubt as the won.
    let widened = |it: Estimate| Estimate {
        interval: it.interval.map(|ends| ends.map(|end| it.mean + (end - it.mean) * 2f64.sqrt())),
        ..it
    };
    ranked.map(|it| widened(it).within(0.0, 1.0)).into()
}

fn self_knowledge(is_quick: bool, even: &[Played], uneven: &[Played]) -> Vec<Finding> {
    let all = [even, uneven].concat();
    let forecasts: Vec<_> = all.iter().flat_map(Played::forecasts).collect();
    let error = Measurement {
        value: Some(calibration_error(&forecasts)),
        interval: None,
        battles: all.len(),
    };
    let sums = even
        .iter()
        .filter_map(|it| Some(f64::from(it.conduct[0].at_opening? + it.conduct[1].at_opening?)));
    let changes = all.iter().map(|it| it.conduct[0].plans.len().saturating_sub(1) as f64);
    let mut findings = vec![
        Finding::new(
            "At contact he rates a win above a loss, in uneven battles",
            ranking(uneven),
            Reference::at_least(0.8),
        ),
        Finding::new(
            "The same, in even battles",
            ranking(even),
            Reference::remark("half by chance"),
        ),
        Finding::new(
            "The two Generals' chances add up to, in even battles",
            Measurement::median(sums),
            Reference::between(0.8, 1.2),
        )
        .tuned(true),
        Finding::new(
            "The times that he changes his plan",
            Measurement::median(changes),
            Reference::amounts(0.0, 4.0),
        )
        .in_unit(FigureUnit::Times),
    ];
    // With a few forecasts to each tenth, even a perfect forecaster would seem to err.
    findings.extend((!is_quick).then(|| {
        Finding::new("The calibration error of his chances", error, Reference::between(0.0, 0.08))
            .tuned(true)
    }));
    findings
}

fn choices(battles: &[Played]) -> Findings {
    let settings = Scenario::parse("command", "(opening: Pitched)", &[])?.settings;
    let weighed =
        settings.doctrine(Side::Defenders).map_or(Vec::new(), |it| settings.repertoire(it));
    let finding = |name: &String| {
        let chosen =
            Measurement::share(battles, |it| it.conduct[0].plans.iter().any(|it| **it == **name));
        let reference = Reference::between(0.5 / battles.len() as f64, 0.5)
            .in_words("some, and at most 50".into());
        Finding::new(format!("Chosen at some time: {name}"), chosen, reference)
    };
    Ok(weighed
        .into_iter()
        .filter_map(|it| settings.manoeuvres.keys().nth(it))
        .map(finding)
        .collect())
}

/// `Balanced` against a rival in a small battle of blows with morale, and the side that he has.
fn miniature(seed: u64, rival: Contender) -> (Battle, Side) {
    let (ours, balanced) = (
        Side::BOTH[seed as usize % 2],
        Contender { multiple: 1.0, settings: "command: (doctrine: Balanced)" },
    );
    let drawn = RandomMiniature::drawn((seed - 1) / 2, ((seed - 1) / 2 % 10) as f32 / 12.0);
    let text = drawn.text(Side::BOTH.map(|it| if it == ours { balanced } else { rival }));
    let scenario = Scenario::parse("command", &text, &["morale.enabled=true".into()])
        .expect("a drawn battle is valid");
    (Battle::new(&scenario, seed), ours)
}

fn in_blows(runner: &mut Runner) -> Vec<Finding> {
    let rival = |multiple, settings| Contender { multiple, settings };
    let paper = rival(1.0, "command: (doctrine: Paper)");
    let rivals = [
        ("Paper", paper, 0.75),
        ("Paper, outnumbered five to six", Contender { multiple: 1.2, ..paper }, 0.5),
        ("Leaderless", rival(1.0, "command: (mode: Leaderless)"), 0.85),
    ];
    let mut findings = Vec::from(rivals.map(|(name, rival, least)| {
        let subject = format!("In blows: Balanced against {name}");
        let battles = runner.for_each_seed(&subject, 1, MINIATURES, |_, seed| {
            let (battle, ours) = miniature(seed, rival);
            Played::of(battle, ours)
        });
        Finding::new(subject, wins(&battles), Reference::at_least(least))
    }));
    let sides = runner.for_each_seed(
        "The paper's measures",
        1,
        SeedCounts { full: 40, quick: 2 },
        |_, seed| {
            let (mut battle, ours) = miniature(seed, paper);
            let measures = super::papers_measures::measured(&mut battle);
            [ours, ours.enemy()].map(|side| measures.side(side).clone())
        },
    );
    let figures: [(&str, fn(&SideMeasures) -> Option<f64>); 2] = [
        ("Intelligence", |it| it.intelligence),
        ("Conformance to the General", |it| it.general.conformance.share()),
    ];
    findings.extend(figures.map(|(name, of)| {
        let [ours, theirs] =
            [0, 1].map(|side| Estimate::of(sides.iter().filter_map(|it| of(&it[side]))));
        let words = format!(
            "{:.0} for Paper, in the same battles",
            100.0 * theirs.map_or(0.0, |it| it.mean)
        );
        Finding::new(
            format!("In blows: {name}, under Balanced"),
            ours.into(),
            Reference::remark(&words),
        )
    }));
    findings
}

pub fn check(runner: &mut Runner) -> Findings {
    let (balanced, mut findings, mut all) = (built_in("Balanced"), Vec::new(), Vec::new());
    for (rival, multiple, reference) in rivals(runner, &balanced) {
        let miss = KNOWN_MISSES.iter().find(|it| it.rivals.contains(&rival.name()));
        if runner.quick && miss.is_some_and(|it| it.is_wide) {
            continue;
        }
        let cause = miss.map(|it| it.cause);
        let odds = if multiple == 1.0 { "" } else { ", outnumbered four to five" };
        let subject = format!("Balanced against {}{odds}", rival.name());
        let battles = play(runner, &subject, [&balanced, &rival], Armies::Alike(multiple), ROW);
        findings.push(Finding { cause, ..Finding::new(subject, wins(&battles), reference) });
        all.extend(battles);
    }
    let [even, uneven, odd] = [
        ("Even battles", Armies::Alike(1.0), ROW),
        ("Uneven battles", Armies::Unlike, UNEVEN),
        ("Odd battles", Armies::Odd, ODD),
    ]
    .map(|(subject, armies, seeds)| play(runner, subject, [&balanced; 2], armies, seeds));
    findings.extend(self_knowledge(runner.quick, &even, &uneven));
    let stalls =
        Measurement { interval: None, ..Measurement::share(&odd, |it| it.reached_the_limit) };
    findings.push(Finding::new(
        "Battles of odd armies and ground that reach the time limit",
        stalls,
        Reference::between(0.0, 0.0),
    ));
    // So few battles say nothing of how often each is chosen.
    if !runner.quick {
        findings.extend(choices(&[all, even, uneven, odd].concat())?);
    }
    findings.extend(in_blows(runner));
    Ok(findings)
}
