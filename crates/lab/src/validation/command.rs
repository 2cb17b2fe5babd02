//! Whether a General who plans wins by it, on battles drawn by lot. Each is fought twice, with the
//! sides exchanged.

use std::{collections::BTreeSet, sync::Arc};

use warhive_scenario::{Scenario, ScenarioError, Side};
use warhive_sim::{Battle, EventKind};

use super::{
    figure::{Finding, Findings, Measurement, Reference},
    random_battles::{Contender, RandomBattle},
    runner::{Runner, SeedCounts},
};
use crate::{measures::SideMeasures, statistics::Estimate};

/// How many battles are drawn, and which of them a quick run takes.
const DRAWN: u64 = 100;
const QUICK: [usize; 2] = [10, 30];

/// The controls and the paper's measures take only the battles of up to this many a side.
const SMALL: u32 = 100;

const fn equal(settings: &'static str) -> Contender {
    Contender { multiple: 1.0, settings, flanks: false }
}

const BALANCED: Contender = equal("command: (doctrine: Balanced)");
const PAPER: Contender = equal("command: (doctrine: Paper)");
const LEADERLESS: Contender = equal("command: (mode: Leaderless)");
const CUT_OFF: Contender = equal("command: (doctrine: Balanced), messages: (courier_loss: 1)");
const FLANKING: Contender = Contender { flanks: true, ..PAPER };

const MORALE: &[&str] = &["morale.enabled=true"];
const NO_COMFORT: &[&str] = &[MORALE[0], "morale.officer_near=0", "morale.general_near=0"];

/// Each with the rules of its battles, and the least share of them that Balanced should win.
const RIVALS: [(&str, Contender, &[&str], f64); 6] = [
    ("an equal leaderless army", LEADERLESS, MORALE, 0.9),
    ("the same, with no comfort from officers", LEADERLESS, NO_COMFORT, 0.7),
    ("the same, with morale off", LEADERLESS, &[], 0.5),
    ("an equal army under Paper", PAPER, MORALE, 0.75),
    ("Paper, outnumbered five to six", Contender { multiple: 1.2, ..PAPER }, MORALE, 0.5),
    ("a scripted flank attack", FLANKING, MORALE, 0.45),
];

/// One battle, as our General had it.
#[derive(Clone, Default)]
struct BattleSummary {
    has_won: bool,
    /// The manoeuvre in hand when the first blow was struck, and the chance that he gave it.
    plan: Option<(Arc<str>, f32)>,
    /// All that he chose, at any time.
    chosen: BTreeSet<Arc<str>>,
}

/// The first side to retreat loses, and a crowd with no officers never rallies. So nobody need
/// wait for either to leave the field.
fn is_beaten(battle: &Battle, side: Side, has_officers: bool) -> bool {
    let status = battle.side(side);
    status.retreating || (!has_officers && status.routed == status.fighters)
}

fn account(mut battle: Battle, ours: Side, is_led: bool) -> BattleSummary {
    let (mut account, mut has_met) = (BattleSummary::default(), false);
    while battle.outcome().is_none() && !is_beaten(&battle, ours, true) {
        if is_beaten(&battle, ours.enemy(), is_led) && battle.tick() > 0 {
            return BattleSummary { has_won: true, ..account };
        }
        battle.step();
        for event in battle.events() {
            match &event.kind {
                EventKind::Decision { level: 0, chosen, chance, .. }
                    if event.side == Some(ours) =>
                {
                    account.chosen.insert(chosen.clone());
                    account.plan =
                        if has_met { account.plan } else { Some((chosen.clone(), *chance)) };
                }
                EventKind::Blow { .. } => has_met = true,
                _ => {}
            }
        }
    }
    BattleSummary { has_won: battle.outcome().is_some_and(|it| it.winner == Some(ours)), ..account }
}

/// Each battle with `ours` on each side of the field. `measure` is told which.
fn fight_on_both_sides<T: Clone + Send + 'static>(
    runner: &mut Runner,
    subject: &str,
    battles: &[RandomBattle],
    (ours, theirs, rules): (Contender, Contender, &[&str]),
    measure: impl Fn(Battle, Side) -> T + Sync,
) -> Result<Vec<T>, ScenarioError> {
    let mut results = Vec::new();
    for side in Side::BOTH {
        let sides = Side::BOTH.map(|it| if it == side { ours } else { theirs });
        let scenario = |battle: &RandomBattle| {
            // With one seed, a General against himself would fight one battle twice, and win just half.
            let seed = format!("seed={}", 2 * battle.number + side as u64);
            let rules: Vec<_> = rules.iter().map(|it| it.to_string()).chain([seed]).collect();
            Scenario::parse("command", &battle.text(sides), &rules)
        };
        // The largest first, so that the threads end together.
        let scenarios = battles.iter().rev().map(scenario).collect::<Result<Vec<_>, _>>()?;
        let again = |battle: Battle| Battle::new(battle.scenario(), battle.scenario().seed());
        let once = SeedCounts { full: 1, quick: 1 };
        results.extend(
            runner.measure(subject, &scenarios, once, |battle| measure(again(battle), side)),
        );
    }
    Ok(results)
}

pub fn check(runner: &mut Runner) -> Findings {
    let is_quick = runner.quick;
    let drawn =
        RandomBattle::all(DRAWN).enumerate().filter(|it| !is_quick || QUICK.contains(&it.0));
    let battles: Vec<_> = drawn.map(|(_, battle)| battle).collect();
    let small = &battles[..battles.partition_point(|it| it.size <= SMALL)];
    let mut fight = |subject: &str, battles, sides @ (_, theirs, _): (_, Contender, _)| {
        let is_led = theirs.settings != LEADERLESS.settings;
        fight_on_both_sides(runner, subject, battles, sides, |battle, side| {
            account(battle, side, is_led)
        })
    };
    let wins = |accounts: &[BattleSummary]| Measurement::share(accounts, |it| it.has_won);

    let (mut findings, mut all) = (Vec::new(), Vec::new());
    for (name, rival, rules, least) in RIVALS {
        let subject = format!("Balanced against {name}");
        let accounts = fight(&subject, &battles, (BALANCED, rival, rules))?;
        findings.push(Finding::new(subject, wins(&accounts), Reference::at_least(least)));
        all.extend(accounts);
    }
    let subject = "Balanced against itself";
    let even = fight(subject, &battles, (BALANCED, BALANCED, MORALE))?;
    findings.push(Finding::new(subject, wins(&even), Reference::between(0.45, 0.55)));
    // A quick run has too few battles to tell this from nothing.
    if !is_quick {
        let subject = "The same, with its couriers lost: fewer wins";
        let cut_off = fight(subject, &battles, (CUT_OFF, BALANCED, MORALE))?;
        let fewer =
            Finding::new(subject, wins(&even).less(wins(&cut_off)), Reference::an_effect_of(0.15));
        let cause =
            Some("in a small army most officers are within a shout, and the horn reaches the rest");
        findings.push(Finding { cause, ..fewer });
    }
    let subject = "Control: the scripted flank attack against Paper";
    let control = fight(subject, small, (FLANKING, PAPER, MORALE))?;
    findings.push(Finding::new(
        subject,
        wins(&control),
        Reference::remark("half if it were no good"),
    ));

    findings.push(prediction_accuracy("against itself", &even));
    all.extend(even);
    findings.push(prediction_accuracy("in all", &all));
    // So few battles say nothing of how often each is chosen.
    if !is_quick {
        findings.extend(choices(&all)?);
    }
    findings.extend(papers_measures(runner, small)?);
    Ok(findings)
}

/// How often a battle that he won had seemed more hopeful than one that he lost.
fn prediction_accuracy(battles: &str, accounts: &[BattleSummary]) -> Finding {
    let chances = |has_won| {
        accounts
            .iter()
            .filter(move |it| it.has_won == has_won)
            .filter_map(|it| Some(it.plan.as_ref()?.1))
    };
    let lost: Vec<_> = chances(false).collect();
    let beaten = |won: f32| lost.iter().filter(|&&it| it < won).count() as f64 / lost.len() as f64;
    let ranked = Estimate::of(chances(true).filter(|_| !lost.is_empty()).map(beaten));
    let given =
        Estimate::of(chances(true).chain(chances(false)).map(f64::from)).map_or(0.0, |it| it.mean);
    let words = format!("half by chance; on average he gave himself {:.0}", 100.0 * given);
    // Its spread would leave out that of the lost battles.
    let measurement = Measurement { interval: None, battles: accounts.len(), ..ranked.into() };
    Finding::new(
        format!("The rehearsal rates a win above a loss, {battles}"),
        measurement,
        Reference::remark(&words),
    )
}

fn choices(accounts: &[BattleSummary]) -> Findings {
    let finding = |name: &String| {
        let at_first_blow =
            accounts.iter().filter(|it| it.plan.as_ref().is_some_and(|it| *it.0 == **name));
        let words =
            format!("some, and at most 60; in hand at the first blow in {}", at_first_blow.count());
        let reference = Reference::between(0.5 / accounts.len() as f64, 0.6).in_words(words);
        Finding::new(
            format!("Chosen: {name}"),
            Measurement::share(accounts, |it| it.chosen.contains(name.as_str())),
            reference,
        )
    };
    let settings = Scenario::parse("command", "(opening: Pitched)", &[])?.settings;
    let weighed =
        settings.doctrine(Side::Defenders).map_or(Vec::new(), |it| settings.repertoire(it));
    Ok(weighed
        .into_iter()
        .filter_map(|it| settings.manoeuvres.keys().nth(it))
        .map(finding)
        .collect())
}

fn papers_measures(runner: &mut Runner, battles: &[RandomBattle]) -> Findings {
    let measure = |mut battle: Battle, ours: Side| {
        let measures = super::papers_measures::measured(&mut battle);
        [ours, ours.enemy()].map(|side| measures.side(side).clone())
    };
    let sides = fight_on_both_sides(
        runner,
        "The paper's measures",
        battles,
        (BALANCED, PAPER, MORALE),
        measure,
    )?;
    let figures: [(&str, fn(&SideMeasures) -> Option<f64>); 2] = [
        ("Intelligence", |it| it.intelligence),
        ("Conformance to the General", |it| it.general.conformance.share()),
    ];
    let finding = |(name, of): (&str, fn(&SideMeasures) -> Option<f64>)| {
        let [ours, theirs] =
            [0, 1].map(|side| Estimate::of(sides.iter().filter_map(|it| of(&it[side]))));
        let words = format!(
            "{:.0} for Paper, in the same battles",
            100.0 * theirs.map_or(0.0, |it| it.mean)
        );
        Finding::new(format!("{name}, under Balanced"), ours.into(), Reference::remark(&words))
    };
    Ok(figures.map(finding).into())
}
