//! What each mechanism from the sources does in one battle. `validate --only mechanisms` measures how much.

use std::collections::BTreeSet;

use warhive::{Battle, EventKind, Phase, Refusal, Scenario, Vec2};

use crate::support::{
    assert_mentions, built_in, defenders, error, events_of, parse, run_for, stage,
};

#[test]
fn a_raid_goes_through_all_five_phases() {
    let events = (1..=3).flat_map(|seed| events_of(&built_in("raid", &[]), seed));
    let phases = events.filter_map(|event| match event.kind {
        EventKind::Phase { phase } => Some(phase),
        _ => None,
    });
    use Phase::*;
    assert_eq!(
        phases.collect::<BTreeSet<_>>(),
        [Alerting, Activating, Attracting, Culminating, Absconding].into()
    );
}

#[test]
fn gatherers_turn_guard_only_when_a_site_is_threatened_and_scout_when_none_is_left() {
    let tasks = |what_if: &str| -> BTreeSet<_> {
        let meadow = include_str!("../../assets/validation/meadow.ron");
        let scenario = Scenario::parse(
            "meadow",
            meadow,
            &[format!("what_if={what_if}"), "economy.independence=0".into()],
        )
        .unwrap();
        let late = events_of(&scenario, 1).into_iter().filter(|event| event.tick > 2_000);
        late.filter_map(|event| match event.kind {
            EventKind::TaskChanged { task } => Some(task),
            _ => None,
        })
        .collect()
    };
    assert!(tasks("near_and_far").is_subset(&["Gather"].into()));
    assert!(tasks("raided").contains("Guard"));
    assert!(tasks("scraps").contains("Scout"));
}

/// Where a lone General has been, each second, and the events.
fn walk(actions: &str, plan: &str) -> (Vec<Vec2>, Vec<EventKind>) {
    let general =
        format!("units: [(role: Militia)], general: (at: (60, 60), plan: [{plan}, KeepPlace])");
    let mut battle =
        Battle::new(&parse(&stage("", &general, &format!("actions: {{ {actions} }},"))), 1);
    let (mut track, mut events) = (Vec::new(), Vec::new());
    for _ in 0..90 {
        events.extend(run_for(&mut battle, 1.0).into_iter().map(|event| event.kind));
        track.push(defenders(&battle).next().unwrap().position);
    }
    (track, events)
}

fn passes(track: &[Vec2], point: [f32; 2]) -> Option<usize> {
    track.iter().position(|it| it.distance(point.into()) < 5.0)
}

#[test]
fn a_partial_plan_takes_the_way_that_is_open_and_turns_to_another_when_that_closes() {
    let ways = |road_is_open: &str| {
        format!(
            "ByRoad: (complete: Near((120, 60), 3), possible: {road_is_open}, steps: [GoTo((120, 60), Walk)]),
             ByRidge: (complete: Near((120, 60), 3), possible: Near((120, 90), 34), steps: [GoTo((120, 90), Run), GoTo((120, 60), Run)]),
             Climb: (complete: Near((120, 90), 34), steps: [GoTo((70, 100), Run), GoTo((120, 90), Run)])"
        )
    };
    let goal = "Achieve(Near((120, 60), 3))";
    let (open, _) = walk(&ways("Not(After(99))"), goal);
    assert!(passes(&open, [120.0, 60.0]).is_some() && passes(&open, [70.0, 100.0]).is_none());

    let (closed, _) = walk(&ways("Not(After(9))"), goal);
    let order = [[78.0, 60.0], [70.0, 100.0], [120.0, 90.0], [120.0, 60.0]]
        .map(|it| passes(&closed, it).unwrap());
    assert!(order.is_sorted(), "{order:?}");

    let (_, events) =
        walk("Never: (complete: Alarmed, possible: After(99), steps: [])", "Achieve(Alarmed)");
    assert!(events.iter().any(|it| matches!(it, EventKind::PlanFailed { .. })));
    let plan = "(defenders: (general: (plan: Achieve(After(5)))))";
    assert_mentions(&error(plan, &[]), &["test.ron:1:", "nothing can achieve it"]);
}

#[test]
fn a_failed_step_is_repaired_and_tried_again_until_the_remedy_fails() {
    let actions = "Late: (possible: After(20), steps: [GoTo((90, 60), Run)])";
    let has_failed =
        |events: &[EventKind]| events.iter().any(|it| matches!(it, EventKind::PlanFailed { .. }));
    let (track, events) = walk(actions, "Repair(Late, Wait(3))");
    assert!(passes(&track, [90.0, 60.0]) > Some(20) && !has_failed(&events));
    assert!(has_failed(&walk(actions, "Repair(Late, Strike)").1));
    assert!(
        passes(&walk(actions, "Either([Late, Strike, GoTo((60, 90), Run)])").0, [60.0, 90.0])
            .is_some()
    );
    assert!(has_failed(&walk(actions, "Either([Late, Strike])").1));
}

#[test]
fn a_privates_order_reaches_those_in_earshot_and_is_weighed_like_any_other() {
    let answers = |priority| {
        let men = format!(
            "general: (at: (40, 40), plan: [Order(Unit(2), [Order(Earshot, Wait(9), {priority}), KeepPlace], 5), KeepPlace]),
             groups: [(name: Near, units: [(role: Militia, count: 5)], at: (80, 80)),
                      (name: Far, units: [(role: Militia, count: 5)], at: (80, 140))]"
        );
        let mut battle = Battle::new(&parse(&stage("", &men, "messages: (loss: 0),")), 1);
        let private = defenders(&battle).nth(1).unwrap().id;
        let answer = |kind| match kind {
            EventKind::OrderObeyed { order, .. } if order.sender == private => Some(None),
            EventKind::OrderRefused { order, why, .. } if order.sender == private => {
                Some(Some(why))
            }
            _ => None,
        };
        run_for(&mut battle, 3.0)
            .into_iter()
            .filter_map(|event| answer(event.kind))
            .collect::<Vec<_>>()
    };
    // The General's order to form a line weighs 4.5, and a private's is 0.6 of its priority.
    assert_eq!(answers(8), [None; 3]);
    assert_eq!(answers(7), [Some(Refusal::HoldsWeightierOrder); 3]);
}

#[test]
fn a_pair_forms_only_in_the_states_that_it_requires() {
    let deaths = |pair: &str| {
        let scenario = built_in("last-stand", &[&format!("pairs.2={pair}"), "time_limit=40"]);
        events_of(&scenario, 1)
            .iter()
            .filter(|it| matches!(it.kind, EventKind::Death { .. }))
            .count()
    };
    assert!(deaths("(Attack(Attack), Death(Attack, Defend))") > 0);
    assert_eq!([deaths("(Attack(Rest), Death)"), deaths("(Attack, Death(Rest))")], [0, 0]);
    assert_mentions(&error("(pairs: [(Attack, Hit(Atack))])", &[]), &["did you mean `Attack`?"]);
}

#[test]
fn an_archer_holds_his_fire_only_for_a_friend_whom_he_can_see() {
    let shots = |terrain: &str| {
        let text = format!(
            "(opening: Pitched, map: (size: (240, 140), terrain: [{terrain}]), flocking: (hold_range: 0),
              defenders: (groups: [(name: Bow, units: [(role: Archer)], at: (80, 70), plan: KeepPlace),
                                   (name: Friend, units: [(role: Militia)], at: (120, 74.5), plan: KeepPlace)]),
              aggressors: (units: [(role: Attacker)], general: (at: (120, 70), plan: KeepPlace)))"
        );
        let events = run_for(&mut Battle::new(&parse(&text), 1), 3.0);
        events.iter().filter(|it| matches!(it.kind, EventKind::Shot { .. })).count()
    };
    assert_eq!([shots(""), shots("Forest(Circle((120, 76), 3))")], [0, 1]);
}
