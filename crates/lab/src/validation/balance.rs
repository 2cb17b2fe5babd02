//! Whether each built-in scenario shows what it is meant to, and whether numbers tell.

use warhive_scenario::{Scenario, ScenarioError, ScenarioSource, Side};
use warhive_sim::{Battle, Ending, EventKind, RetreatScope};

use super::{
    armies::ArmyPreset,
    figure::{FigureUnit, Finding, Findings, Measurement, Reference},
    outcomes::wins,
    runner::{Runner, SeedCounts},
};

pub fn check(runner: &mut Runner) -> Findings {
    let trials: [fn(&mut Runner) -> Findings; 7] =
        [odds, early_retreats, raid, last_stand, ambush, bridge, fog_of_war];
    let findings = trials.map(|trial| runner.until_clear(trial));
    Ok(findings.into_iter().collect::<Result<Vec<_>, _>>()?.concat())
}

fn built_in(name: &str, overrides: &[&str]) -> Result<[Scenario; 1], ScenarioError> {
    Ok([ScenarioSource::built_in(name).with(overrides.iter().copied()).load()?])
}

/// Militia against Attackers, under the paper's rules.
fn pitched(defenders: u32, aggressors: u32) -> Result<[Scenario; 1], ScenarioError> {
    let armies = ArmyPreset::Militia.field(defenders, aggressors, false);
    let text = "(opening: Pitched)";
    Ok([Scenario::parse("pitched", text, &armies)?])
}

fn always() -> Reference {
    Reference::at_least(1.0).in_words("100".into())
}

fn odds(runner: &mut Runner) -> Findings {
    let even =
        runner.fight("50 against 50", &pitched(50, 50)?, SeedCounts { full: 1000, quick: 60 });
    let decided = Measurement::share(&even, |run| run.winner.is_some());
    let mut findings = vec![
        Finding::new("50 against 50: decided", decided, Reference::at_least(0.95)),
        Finding::new(
            "50 against 50: the defenders win",
            wins(&even, Side::Defenders),
            Reference::between(0.45, 0.55),
        ),
    ];
    for (side, armies) in
        [(Side::Defenders, pitched(75, 50)?), (Side::Aggressors, pitched(50, 75)?)]
    {
        let name = format!("75 {} beat 50", side.key());
        let runs = runner.fight(&name, &armies, SeedCounts { full: 200, quick: 10 });
        findings.push(Finding::new(name, wins(&runs, side), Reference::an_advantage_of(0.85)));
    }
    Ok(findings)
}

/// How a battle opens.
#[derive(Clone, PartialEq)]
enum FirstEvent {
    Blood,
    Retreat(Side),
    Neither,
}

fn first_event(mut battle: Battle) -> FirstEvent {
    while battle.outcome().is_none() {
        battle.step();
        for event in battle.events() {
            match (&event.kind, event.side) {
                (EventKind::Retreat { .. } | EventKind::Withdrawal, Some(side)) => {
                    return FirstEvent::Retreat(side);
                }
                (EventKind::FirstBlood, _) => return FirstEvent::Blood,
                _ => {}
            }
        }
    }
    FirstEvent::Neither
}

fn early_retreats(runner: &mut Runner) -> Findings {
    let mut findings = Vec::new();
    let mut trial = |name: String, armies: [Scenario; 1], full, quick, wanted| {
        let firsts = runner.measure(&name, &armies, SeedCounts { full, quick }, first_event);
        findings.push(Finding::new(
            name,
            Measurement::share(&firsts, |it| *it == wanted),
            always(),
        ));
    };
    for (size, full, quick) in [(30, 100, 20), (300, 30, 4), (3_000, 5, 1)] {
        let name = format!("{size} a side: blood is drawn before any retreat");
        trial(name, pitched(size, size)?, full, quick, FirstEvent::Blood);
    }
    for (side, armies) in
        [(Side::Defenders, pitched(30, 90)?), (Side::Aggressors, pitched(90, 30)?)]
    {
        let name = format!("30 {} retreat from 90 before blood is drawn", side.key());
        trial(name, armies, 100, 10, FirstEvent::Retreat(side));
    }
    Ok(findings)
}

fn raid(runner: &mut Runner) -> Findings {
    let runs = runner.fight("raid", &built_in("raid", &[])?, SeedCounts { full: 200, quick: 30 });
    let no_scouts = built_in("raid", &["aggressors.units.1.count=0", "map.size=(320, 180)"])?;
    let blind = runner.fight("raid, with no scouts", &no_scouts, SeedCounts { full: 10, quick: 4 });
    let ending = |ending| Measurement::share(&runs, |run| run.ending == ending);
    let finding = |what: &str, measurement, reference| {
        Finding::new(format!("raid: {what}"), measurement, reference).tuned(true)
    };
    Ok(vec![
        finding("the defenders win", wins(&runs, Side::Defenders), Reference::between(0.3, 0.7)),
        finding("the aggressors win", wins(&runs, Side::Aggressors), Reference::between(0.3, 0.7)),
        finding("ends in surrender", ending(Ending::Surrender), Reference::at_least(0.5)),
        finding("time runs out", ending(Ending::TimeLimit), Reference::between(0.0, 0.02)),
        finding(
            "the defenders recruit",
            Measurement::share(&runs, |run| run.defenders.recruited > 0),
            Reference::at_least(0.9),
        ),
        finding(
            "its median length",
            Measurement::median(runs.iter().map(|run| run.seconds)),
            Reference::amounts(120.0, 480.0),
        )
        .in_unit(FigureUnit::Seconds),
        finding(
            "ends in time with no scouts",
            Measurement::share(&blind, |run| run.ending != Ending::TimeLimit),
            always(),
        ),
    ])
}

fn last_stand(runner: &mut Runner) -> Findings {
    let shows_both = |mut battle: Battle| {
        let (mut has_retreated, mut has_surrendered) = (false, false);
        while battle.outcome().is_none() && battle.seconds() < 60.0 {
            battle.step();
            for event in battle.events() {
                has_surrendered |= event.kind == EventKind::Surrender;
                has_retreated |= matches!(
                    event.kind,
                    EventKind::Retreat { scope: RetreatScope::Side, .. } | EventKind::Withdrawal
                );
            }
        }
        has_retreated && has_surrendered
    };
    let (name, seeds) =
        ("last-stand: a retreat and a surrender in a minute", SeedCounts { full: 50, quick: 10 });
    let shown = runner.measure(name, &built_in("last-stand", &[])?, seeds, shows_both);
    Ok(vec![Finding::new(name, Measurement::share(&shown, |it| *it), always()).tuned(true)])
}

fn ambush(runner: &mut Runner) -> Findings {
    let mut wins = |overrides| {
        let seeds = SeedCounts { full: 200, quick: 10 };
        built_in("ambush", overrides)
            .map(|it| wins(&runner.fight("ambush", &it, seeds), Side::Defenders))
    };
    let (planned, unplanned) = (wins(&[])?, wins(&["defenders.general.plan=None"])?);
    let unhidden = wins(&["ground.forest_cover=1000", "ground.forest_depth=1000"])?;
    let finding = |what: &str, measurement, reference| {
        Finding::new(format!("ambush: {what}"), measurement, reference).tuned(true)
    };
    Ok(vec![
        finding("the ambushers win", planned, Reference::remark("")),
        finding("their plan adds", planned.less(unplanned), Reference::an_effect_of(0.25)),
        finding("the wood's cover adds", planned.less(unhidden), Reference::an_effect()),
        finding(
            "with no cover, no plan is better by",
            unplanned.less(unhidden),
            Reference::at_least(0.0),
        ),
    ])
}

fn bridge(runner: &mut Runner) -> Findings {
    let seeds = SeedCounts { full: 60, quick: 4 };
    let narrow = runner.fight("bridge", &built_in("bridge", &[])?, seeds);
    let wide =
        runner.fight("bridge, 60 m wide", &built_in("bridge", &["map.terrain.1.0.1=60"])?, seeds);
    let [held, open] = [&narrow, &wide].map(|runs| wins(runs, Side::Defenders));
    let finding = |what: &str, measurement, reference| {
        Finding::new(format!("bridge: {what}"), measurement, reference).tuned(true)
    };
    Ok(vec![
        finding("decided", Measurement::share(&narrow, |run| run.winner.is_some()), always()),
        finding("the defenders win", held, Reference::remark("")),
        finding("a width of 60 m takes off", held.less(open), Reference::an_effect_of(0.2)),
    ])
}

#[derive(Clone)]
struct FoggyBattle {
    order_arrived: bool,
    defenders_won: bool,
}

fn fog_of_war(runner: &mut Runner) -> Findings {
    let fight = |mut battle: Battle| {
        let mut order_arrived = false;
        while battle.outcome().is_none() {
            battle.step();
            order_arrived |= battle.events().iter().any(
                |event| matches!(&event.kind, EventKind::OrderObeyed { order, .. } if order.scripted),
            );
        }
        FoggyBattle {
            order_arrived,
            defenders_won: battle.finish().winner == Some(Side::Defenders),
        }
    };
    let seeds = SeedCounts { full: 100, quick: 12 };
    let battles = runner.measure("fog-of-war", &built_in("fog-of-war", &[])?, seeds, fight);
    let arrived = Measurement::share(&battles, |it| it.order_arrived);
    let [won_without, won_with] = [false, true].map(|arrives| {
        let these: Vec<_> = battles.iter().filter(|it| it.order_arrived == arrives).collect();
        Measurement::share(&these, |it| it.defenders_won)
    });
    let finding = |what: &str, measurement, reference| {
        Finding::new(format!("fog-of-war: {what}"), measurement, reference).tuned(true)
    };
    Ok(vec![
        finding("the order to the reserve arrives", arrived, Reference::between(0.2, 0.8)),
        finding("the defenders win if it does", won_with, Reference::at_least(0.75)),
        finding("they win if it does not", won_without, Reference::between(0.0, 0.25)),
        finding("its arrival adds", won_with.less(won_without), Reference::an_effect()),
    ])
}
