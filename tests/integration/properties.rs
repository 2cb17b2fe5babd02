//! What must hold on every tick of any battle.

use std::collections::HashSet;

use proptest::{prelude::*, test_runner::RngSeed};
use warhive::{Battle, EventKind, Side, State};

use crate::support::{fight, parse};

fn army() -> impl Strategy<Value = String> {
    let role = prop::sample::select(vec!["Militia", "Harvester", "Scout", "Attacker"]);
    let entry = (role, 1u32..25, 10u32..150, 0.2f32..1.5, 1f32..12.0).prop_map(|(role, count, health, radius, speed)| {
        format!("(role: {role}, count: {count}, health: {health}, radius: {radius}, run_speed: {speed})")
    });
    let settings = (any::<[bool; 5]>(), 0f32..8.0, 0f32..0.9, 0f32..30.0);
    (prop::collection::vec(entry, 1..4), settings).prop_map(
        |(entries, ([assaults, leads, rally, c1, c3], delay, loss, blur))| {
            format!(
                "(units: [{}], assaults: {assaults}, command: (general_leads: {leads}),
              retreat: (rally: {rally}, c1: {c1}, c3: {c3}),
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
        let near = terrain
            .obstacles()
            .iter()
            .filter(|it| it.centre.distance(unit.position) < it.radius + unit.radius);
        assert!(
            { near }.all(|obstacle| obstacle.distance(unit.position) > 0.9 * unit.radius),
            "{unit:?}"
        );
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
    #![proptest_config(ProptestConfig {
        cases: std::env::var("PROPTEST_CASES").map_or(64, |cases| cases.parse().unwrap()),
        rng_seed: RngSeed::Fixed(1),
        max_shrink_iters: 64,
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_battle_keeps_its_invariants(text in scenario(), seed in any::<u64>()) {
        fight(&parse(&text), seed, |battle| {
            the_head_count_balances(battle);
            bodies_are_finite_and_out_of_obstacles(battle);
            no_unit_is_in_two_pairs(battle);
        });
    }
}
