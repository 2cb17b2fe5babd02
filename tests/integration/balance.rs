//! The built-in battles over many seeds. Add `--nocapture` to see the figures.

use std::{ops::RangeInclusive, time::Duration};

use warhive::{Battle, Ending, EventKind, RetreatScope, RunResult, Scenario, Side};

use crate::support::{built_in, each_seed, events_of, fight, pitched};

fn results(scenario: &Scenario, seeds: RangeInclusive<u64>) -> Vec<RunResult> {
    each_seed(seeds, |seed| RunResult::of(&fight(scenario, seed, |_| {}), Duration::ZERO))
}

fn percent(results: &[RunResult], counts: impl Fn(&RunResult) -> bool) -> f64 {
    100.0 * results.iter().filter(|result| counts(result)).count() as f64 / results.len() as f64
}

fn wins(results: &[RunResult]) -> [f64; 2] {
    Side::BOTH.map(|side| percent(results, |result| result.winner == Some(side)))
}

#[test]
fn the_raid_is_open_and_mostly_ends_in_surrender() {
    let results = results(&built_in("raid", &[]), 1..=200);
    let wins = wins(&results);
    let surrenders = percent(&results, |result| result.ending == Ending::Surrender);
    let time_limits = percent(&results, |result| result.ending == Ending::TimeLimit);
    let recruiting = percent(&results, |result| result.defenders.recruited > 0);
    let mut lengths: Vec<_> = results.iter().map(|result| result.seconds).collect();
    lengths.sort_by(f64::total_cmp);
    let median = f64::midpoint(lengths[99], lengths[100]);
    println!(
        "raid: wins {wins:?}%, surrenders {surrenders}%, time limits {time_limits}%, \
         median {median:.0} s, defenders recruit in {recruiting}%"
    );
    assert!(wins.iter().all(|share| (30.0..=70.0).contains(share)));
    assert!(surrenders >= 50.0 && time_limits <= 2.0 && recruiting >= 90.0);
    assert!((120.0..=480.0).contains(&median));
}

#[test]
fn raiders_who_lose_their_scouts_still_find_the_castle() {
    let no_scouts = built_in("raid", &["aggressors.units.1.count=0", "map.size=(320, 180)"]);
    assert_eq!(percent(&results(&no_scouts, 1..=10), |it| it.ending == Ending::TimeLimit), 0.0);
}

#[test]
fn an_even_pitched_battle_is_decided_and_fair() {
    let [defenders, aggressors] = wins(&results(&pitched(50, 50), 1..=1_000));
    let decided = defenders + aggressors;
    let defenders_share = 100.0 * defenders / decided;
    println!(
        "50 against 50: {decided:.1}% decided, the defenders win {defenders_share:.1}% of those"
    );
    assert!(decided >= 95.0 && (45.0..=55.0).contains(&defenders_share));
}

#[test]
fn the_larger_side_wins_at_three_to_two() {
    let as_defenders = wins(&results(&pitched(75, 50), 1..=200))[0];
    let as_aggressors = wins(&results(&pitched(50, 75), 1..=200))[1];
    println!("75 against 50: wins {as_defenders}% as defenders, {as_aggressors}% as aggressors");
    assert!(as_defenders >= 85.0 && as_aggressors >= 85.0);
}

#[test]
fn the_ambush_wins_far_more_often_than_the_same_army_without_it_and_only_if_it_is_hidden() {
    let wins = |overrides| wins(&results(&built_in("ambush", overrides), 1..=200))[0];
    let (planned, unplanned) = (wins(&[]), wins(&["defenders.general.plan=None"]));
    let unhidden = wins(&["ground.forest_cover=1000", "ground.forest_depth=1000"]);
    println!(
        "ambush: wins {planned}%; {unplanned}% without the plan; {unhidden}% if the wood hides nobody"
    );
    assert!(planned >= unplanned + 25.0 && unhidden <= unplanned);
}

#[test]
fn in_the_fog_of_war_the_battle_turns_on_whether_one_order_arrives() {
    let scenario = built_in("fog-of-war", &[]);
    let battles = each_seed(1..=100, |seed| {
        let events = events_of(&scenario, seed);
        let arrived = events
            .iter()
            .any(|it| matches!(&it.kind, EventKind::OrderObeyed { order, .. } if order.scripted));
        (
            arrived,
            matches!(
                events[events.len() - 1].kind,
                EventKind::End { winner: Some(Side::Defenders), .. }
            ),
        )
    });
    let [(lost, won_without), (arrived, won_with)] = [false, true].map(|arrives| {
        let these = battles.iter().filter(|battle| battle.0 == arrives);
        (these.clone().count(), these.filter(|battle| battle.1).count())
    });
    println!(
        "fog-of-war: the defenders win {won_with} of {arrived} when the order arrives, and {won_without} of {lost} when it is lost"
    );
    assert!(lost >= 20 && arrived >= 20 && 4 * won_without < lost && 4 * won_with > 3 * arrived);
}

#[test]
fn the_bridge_is_worth_holding() {
    let results = |overrides| results(&built_in("bridge", overrides), 1..=60);
    let (narrow, wide) = (results(&[]), results(&["map.terrain.1.0.1=60"]));
    println!("bridge: wins {:.0?}%; {:.0?}% if it is 60 m wide", wins(&narrow), wins(&wide));
    assert!(narrow.iter().all(|result| result.winner.is_some()));
    assert!(wins(&narrow)[0] >= wins(&wide)[0] + 20.0);
}

/// The side that retreats before blood is drawn, if one does.
fn flinches(scenario: &Scenario, seed: u64) -> Option<Side> {
    let mut battle = Battle::new(scenario, seed);
    while battle.outcome().is_none() {
        battle.step();
        for event in battle.events() {
            match event.kind {
                EventKind::Retreat { .. } | EventKind::Withdrawal => return event.side,
                EventKind::FirstBlood => return None,
                _ => {}
            }
        }
    }
    panic!("seed {seed} ended with no blood and no retreat");
}

#[test]
fn equal_armies_of_any_size_do_not_retreat_before_blood_is_drawn() {
    for (size, seeds) in [(30, 100), (300, 30), (3_000, 5)] {
        let scenario = pitched(size, size);
        let flinched = each_seed(1..=seeds, |seed| flinches(&scenario, seed));
        assert!(flinched.iter().all(Option::is_none), "{size} a side: {flinched:?}");
    }
}

#[test]
fn thirty_facing_ninety_retreat_before_blood_is_drawn() {
    for (scenario, weaker) in
        [(pitched(30, 90), Side::Defenders), (pitched(90, 30), Side::Aggressors)]
    {
        let flinched = each_seed(1..=100, |seed| flinches(&scenario, seed));
        assert_eq!(flinched, vec![Some(weaker); 100]);
    }
}

#[test]
fn the_last_stand_shows_a_retreat_and_a_surrender_within_a_minute() {
    let scenario = built_in("last-stand", &[]);
    each_seed(1..=50, |seed| {
        let events = events_of(&scenario, seed);
        let is_retreat = |kind: &EventKind| {
            matches!(
                kind,
                EventKind::Retreat { scope: RetreatScope::Side, .. } | EventKind::Withdrawal
            )
        };
        assert!(events.iter().any(|event| is_retreat(&event.kind)), "seed {seed}");
        let surrender = events.iter().find(|event| event.kind == EventKind::Surrender);
        assert!(surrender.is_some_and(|event| event.tick <= 60 * 20), "seed {seed}");
    });
}
