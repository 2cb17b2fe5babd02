//! What must hold on every tick of any battle.

use std::collections::HashSet;

use proptest::prelude::*;
use warhive::{Battle, EventKind, Scenario, Side, State};

use crate::support::{fight, parse, slow_cases};

fn army() -> impl Strategy<Value = String> {
    let role = prop::sample::select(
        "Militia Harvester Scout Attacker Infantry Spearman Cavalry Archer Scavenger Nurse"
            .split(' ')
            .collect::<Vec<_>>(),
    );
    let entry = (role, 1u32..25, 10u32..150, 0.2f32..1.5, 1f32..12.0).prop_map(|(role, count, health, radius, speed)| {
        format!("(role: {role}, count: {count}, health: {health}, radius: {radius}, run_speed: {speed})")
    });
    let settings = (any::<[bool; 6]>(), 0f32..8.0, 0f32..0.9, 0f32..30.0);
    (prop::collection::vec(entry, 1..4), settings).prop_map(
        |(entries, ([assaults, leads, rally, c1, c3, morale], delay, loss, blur))| {
            format!(
                "(units: [{}], assaults: {assaults}, command: (general_leads: {leads}),
              retreat: (rally: {rally}, c1: {c1}, c3: {c3}), morale: (enabled: {morale}),
              messages: (delay: {delay}, loss: {loss}, blur: {blur}))",
                entries.join(", ")
            )
        },
    )
}

fn scenario() -> impl Strategy<Value = String> {
    let opening = prop::sample::select(vec!["Forage", "Pitched"]);
    let ground = (0u32..80, 1f32..14.0, 0u32..10, 4f32..60.0);
    (opening, army(), army(), ground, 5u32..40, 3f32..60.0).prop_map(
        |(opening, defenders, aggressors, (rocks, rock_size, sites, gap), tick_rate, recruit_cost)| {
            format!(
                "(opening: {opening}, time_limit: 200, tick_rate: {tick_rate},
                  map: (rocks: {rocks}, rock_size: (1, {rock_size}), sites: {sites}, line_gap: {gap}),
                  economy: (recruit_cost: {recruit_cost}),
                  defenders: {defenders}, aggressors: {aggressors})"
            )
        },
    )
}

/// Ground of any kind between the armies, and a group on each side with one of the tactics.
fn scripted_scenario() -> impl Strategy<Value = String> {
    let point = || (95u32..165, 0u32..120).prop_map(|(x, y)| format!("({x}, {y})"));
    let kind = prop::sample::select(vec![
        "Rock", "Wall", "Water", "Bridge", "Ford", "Marsh", "Forest", "Hill",
    ]);
    let shape = prop_oneof![
        (point(), 1u32..18).prop_map(|(centre, radius)| format!("Circle({centre}, {radius})")),
        (point(), point(), point(), 0.2f32..9.0)
            .prop_map(|(a, b, c, width)| format!("Strip([{a}, {b}, {c}], {width})")),
        prop::collection::vec(point(), 3..7)
            .prop_map(|corners| format!("Polygon([{}])", corners.join(", "))),
    ];
    let terrain = prop::collection::vec(
        (kind, shape).prop_map(|(kind, shape)| format!("{kind}({shape})")),
        1..8,
    );
    let side = |name: &'static str, x: u32| {
        let tactics = [
            "Hold(A, B)",
            "Patrol(A, B)",
            "Flank(A, B)",
            "Ambush(A, B, EnemyWithin(20))",
            "Feint(A, 15, B)",
            "[March(A), FightingWithdrawal(B)]",
            "[Form(Wedge), Assault(A)]",
            "None",
        ];
        let formation = prop::sample::select(vec!["Line", "Column", "Wedge", "Ring"]);
        (prop::sample::select(tactics.to_vec()), point(), point(), formation, 1u32..30, 0.2f32..1.2).prop_map(
            move |(tactic, a, b, formation, count, radius)| {
                let plan = tactic.replace("(A", &format!("({a}")).replace("B)", &format!("{b})")).replace("B,", &format!("{b},"));
                format!(
                    "(units: [(role: Militia, count: 8)], groups: [(name: {name}, at: ({x}, 25), formation: {formation},
                      units: [(role: Militia, count: {count}, radius: {radius})], plan: {plan})])"
                )
            },
        )
    };
    (terrain, side("Ours", 55), side("Theirs", 205), prop::sample::select(vec!["Forage", "Pitched"])).prop_map(
        |(terrain, defenders, aggressors, opening)| {
            format!(
                "(opening: {opening}, time_limit: 150, defenders: {defenders}, aggressors: {aggressors},
                  map: (size: (260, 120), line_gap: 120, rocks: 4, terrain: [{}]))",
                terrain.join(", ")
            )
        },
    )
}

fn keeps_its_invariants(scenario: &Scenario, seed: u64) {
    fight(scenario, seed, |battle| {
        the_head_count_balances(battle);
        bodies_are_finite_and_out_of_obstacles(battle);
        no_unit_is_in_two_pairs(battle);
        assert!(!battle.events().iter().any(|it| matches!(it.kind, EventKind::PlanCutOff { .. })));
    });
}

fn the_head_count_balances(battle: &Battle) {
    for side in Side::BOTH {
        let tally = battle.side(side).tally;
        assert_eq!(tally.deployed + tally.recruited, tally.dead + tally.captured + tally.standing);
        let bodies = battle.units().filter(|unit| unit.side == side && unit.state == State::Dead);
        assert_eq!(bodies.count(), tally.dead as usize);
        assert!(battle.side(side).stock >= 0.0);
    }
}

fn bodies_are_finite_and_out_of_obstacles(battle: &Battle) {
    let terrain = battle.terrain();
    for unit in battle.units() {
        assert!(unit.position.is_finite() && unit.facing.is_normalized(), "{unit:?}");
        assert!(
            unit.position.min(terrain.size() - unit.position).min_element() > 0.9 * unit.radius,
            "{unit:?}"
        );
        assert!(
            (0.0..=1.0001).contains(&unit.health) && (0.0..=1.0001).contains(&unit.stamina),
            "{unit:?}"
        );
        assert!(terrain.clearance(unit.position) > 0.9 * unit.radius, "{unit:?}");
    }
}

/// Each pair is one blow.
fn no_unit_is_in_two_pairs(battle: &Battle) {
    let mut paired = HashSet::new();
    for event in battle.events() {
        if let EventKind::Blow { target, .. } = event.kind {
            let striker = battle.unit(event.unit.unwrap());
            assert!(paired.insert(striker.id) && paired.insert(target), "{event:?}");
            assert!(striker.fights && striker.side != battle.unit(target).side, "{event:?}");
        }
    }
}

proptest! {
    #![proptest_config(slow_cases(64))]

    #[test]
    fn any_battle_keeps_its_invariants(text in scenario(), seed in any::<u64>()) {
        keeps_its_invariants(&parse(&text), seed);
    }

    #[test]
    fn so_does_any_battle_with_terrain_and_plans(text in scripted_scenario(), seed in any::<u64>()) {
        match Scenario::parse("test.ron", &text, &[]).map_err(|error| error.to_string()) {
            Ok(scenario) => keeps_its_invariants(&scenario, seed),
            Err(error) => {
                prop_assert!(error.contains("cannot reach") || error.contains("covers no ground") || error.contains("no width"), "{error}");
                prop_assume!(false);
            }
        }
    }
}
