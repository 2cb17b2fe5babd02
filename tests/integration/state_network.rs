//! A scenario changes the state network with no Rust, and `check` finds the mistakes in one.

use std::collections::BTreeMap;

use warhive::{Battle, EventKind, State};

use crate::support::{assert_mentions, defenders, error, parse, run_for, stage};

#[test]
fn units_enter_and_leave_the_state_that_the_manuals_scenario_adds() {
    let page = include_str!("../../docs/reference/states.md");
    let scenario = parse(page.split("```ron").nth(1).unwrap().split("```").next().unwrap());
    let (mut battle, mut visits) = (Battle::new(&scenario, 1), BTreeMap::<_, Vec<_>>::new());
    let mut hid_in_the_wood = false;
    while battle.outcome().is_none() {
        battle.step();
        for event in battle.events() {
            let (state, is_entering) = match &event.kind {
                EventKind::StateEntered { state } => (state, true),
                EventKind::StateLeft { state } => (state, false),
                _ => continue,
            };
            if &**state == "Hide" {
                visits.entry(event.unit.unwrap()).or_default().push(is_entering);
            }
        }
        for unit in battle.units().filter(|unit| unit.added_state == Some("Hide")) {
            assert_eq!((unit.role, unit.state), ("Harvester", State::Flee));
            hid_in_the_wood |= unit.position.distance([70.0, 130.0].into()) < 5.0;
        }
    }
    assert!(hid_in_the_wood && visits.values().any(|it| it.len() >= 2), "{visits:?}");
    assert!(
        visits.values().all(|it| it.iter().zip([true, false].iter().cycle()).all(|(a, b)| a == b))
    );
}

/// The added state that the second of five idle men is in, once some of them have been wounded.
fn state_after_wounds(arcs: &str, wounded: &[u32]) -> Option<String> {
    let wound = |unit| format!("(at: 1, side: defenders, unit: {unit}, deed: Wound),");
    let more = format!(
        "states: {{ A: (like: Alert, plan: Wait(9)), B: (like: Alert, plan: Wait(9)) }},
         arcs: {{ {arcs}, Back: (from: [A, B], to: Duty, score: 5, when: Not(Busy)) }},
         interventions: [{}], retreat: (c2: false),",
        wounded.iter().map(wound).collect::<String>()
    );
    let men = "general: (at: (40, 40)), groups: [(name: G, units: [(role: Militia, count: 5)], at: (80, 80))]";
    let mut battle = Battle::new(&parse(&stage("", men, &more)), 1);
    run_for(&mut battle, 3.0);
    defenders(&battle).nth(1).unwrap().added_state.map(String::from)
}

#[test]
fn the_strongest_arc_wins_by_its_score_times_its_percept() {
    // A wound takes two thirds of a unit's health.
    let against = |score| {
        format!("X: (to: A, score: 30, when: Hurt), Y: (to: B, score: {score}, when: Injured)")
    };
    assert_eq!(state_after_wounds(&against(19), &[2]).as_deref(), Some("A"));
    assert_eq!(state_after_wounds(&against(21), &[2]).as_deref(), Some("B"));
    assert_eq!(state_after_wounds(&against(21), &[]), None);

    // He has three friends, and the arc to his duty has a strength of 1.
    let team = "X: (to: A, score: 2, when: FriendsInjured), Y: (to: B, score: 2, when: Panicked)";
    assert_eq!(state_after_wounds(team, &[3]), None);
    assert_eq!(state_after_wounds(team, &[3, 4]).as_deref(), Some("A"));
}

#[test]
fn a_mistake_in_the_network_is_reported_with_its_place() {
    let nap = "Nap: (like: Rest, plan: Wait(5))";
    let doze = "Doze: (like: Rest, plan: Wait(5))";
    let (into, out) =
        ("In: (to: Nap, score: 9, when: Tired)", "Out: (from: [Nap], to: Duty, score: 9)");
    let circle = "A: (from: [Nap], to: Doze, score: 9), B: (from: [Doze], to: Nap, score: 9)";
    for (states, arcs, line, words) in [
        (nap, out, 2, "states.Nap: the state `Nap` cannot be reached"),
        (nap, into, 2, "states.Nap: the state `Nap` has no way out"),
        (&format!("{nap}, {doze}"), circle, 2, "the state `Doze` cannot be reached"),
        (
            &format!("{nap}, {doze}"),
            &format!("{into}, {circle}"),
            2,
            "the state `Doze` has no way out",
        ),
        ("", "EndGuard: (enabled: false)", 3, "the state `Picket` has no way out"),
        (
            "",
            "Mend: (when: All([Gathers, Tierd]))",
            3,
            "unknown percept `Tierd`; did you mean `Tired`?",
        ),
        ("", "Mend: (to: Rset)", 3, "unknown state `Rset`; did you mean `Rest`?"),
        ("", "Mend: (to: Dead)", 3, "a state that runs a plan"),
        ("Rest: (like: Rest, plan: Wait(1))", "", 2, "use `behaviours`"),
    ] {
        let message = error(&format!("(\nstates: {{ {states} }},\narcs: {{ {arcs} }})"), &[]);
        assert_mentions(&message, &[words, &format!("test.ron:{line}:")]);
    }
    parse("(arcs: { MountGuard: (enabled: false) })");
}
