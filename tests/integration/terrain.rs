//! What the ground does to movement, sight and blows, and how crowds get over it.

use bevy::math::{Vec2, vec2};
use warhive::{Battle, BlowResult, EventKind, Side};

use crate::support::{defenders, each_seed, parse, run_for, stage};

/// 300 in line, told to run to a place beyond this terrain.
fn crowd(terrain: &str, plan: &str, seed: u64) -> Battle {
    let group = format!(
        "(name: Crowd, units: [(role: Militia, count: 300)], at: (100, 100), plan: [{plan}, KeepPlace])"
    );
    Battle::new(
        &parse(&stage(&format!("terrain: [{terrain}]"), &format!("groups: [{group}]"), "")),
        seed,
    )
}

/// Seconds until the whole group is east of `x`, and the longest walk that any of them took.
fn all_pass(battle: &mut Battle, x: f32, mut watch: impl FnMut(&Battle)) -> (f64, f32) {
    let mut walked = vec![0f32; 300];
    while defenders(battle).any(|unit| unit.group.is_some() && unit.position.x < x) {
        battle.step();
        assert!(battle.seconds() < 240.0, "someone is stuck");
        for unit in defenders(battle) {
            walked[unit.id.index()] += unit.position.distance(unit.last_position);
        }
        watch(battle);
    }
    (battle.seconds(), walked.into_iter().fold(0.0, f32::max))
}

#[test]
fn three_hundred_cross_a_bridge_four_abreast() {
    // Five bodies are 6 m wide.
    let terrain =
        "Water(Rectangle((130, -5), (150, 205))), Bridge(Strip([(128, 120), (152, 120)], 5.6))";
    for plan in ["MoveTo((200, 100), Run)", "GoTo((200, 100), Run)"] {
        let crossings = each_seed(1..=3, |seed| {
            let mut lanes = [0; 4];
            let (seconds, walked) = all_pass(&mut crowd(terrain, plan, seed), 151.0, |battle| {
                for unit in defenders(battle)
                    .filter(|it| it.last_position.x < 140.0 && it.position.x >= 140.0)
                {
                    lanes[((unit.position.y - 117.2) / 1.4) as usize] += 1;
                }
            });
            (seconds, walked, lanes)
        });
        println!("bridge, {plan}: (seconds, longest walk, units in each lane) {crossings:.0?}");
        for (seconds, walked, lanes) in crossings {
            assert!(seconds < 120.0 && walked < 220.0);
            assert!(lanes.iter().all(|&count| count >= 40), "{lanes:?}");
        }
    }
}

#[test]
fn two_crowds_that_meet_on_a_bridge_both_get_over() {
    let map = "terrain: [Water(Rectangle((130, -5), (150, 205))), Bridge(Strip([(128, 100), (152, 100)], 5.6))]";
    for (east, west) in [(100, 100), (150, 10), (10, 150)] {
        let group = |name, count, from, to| {
            format!(
                "(name: {name}, units: [(role: Militia, count: {count})], at: ({from}, 100), plan: [MoveTo(({to}, 100), Run), KeepPlace])"
            )
        };
        let groups =
            format!("groups: [{}, {}]", group("Out", east, 110, 220), group("Back", west, 170, 70));
        let scenario = parse(&stage(map, &groups, ""));
        let seconds = each_seed(1..=4, |seed| {
            let mut battle = Battle::new(&scenario, seed);
            let is_over = |unit: warhive::Unit| match unit.group {
                Some("Out") => unit.position.x > 155.0,
                Some(_) => unit.position.x < 125.0,
                None => true,
            };
            while !defenders(&battle).all(is_over) && battle.seconds() < 300.0 {
                battle.step();
            }
            battle.seconds()
        });
        println!("{east} against {west} on a bridge: {seconds:.0?} s");
        assert!(seconds.iter().all(|&seconds| seconds < 150.0));
    }
}

#[test]
fn three_hundred_leave_a_u_shaped_wall() {
    let terrain = "Wall(Strip([(75, 55), (115, 55), (115, 145), (75, 145)], 2))";
    // The shortest way from the middle of the line to its place is 180 m. A body goes round one end,
    // so its far wing has the line's width to cross as well.
    for (plan, most) in [("MoveTo((200, 100), Run)", 280.0), ("GoTo((200, 100), Run)", 240.0)] {
        let marches =
            each_seed(1..=3, |seed| all_pass(&mut crowd(terrain, plan, seed), 117.0, |_| {}));
        println!("U-shaped wall, {plan}: (seconds, longest walk) {marches:.0?}");
        assert!(marches.iter().all(|&(seconds, walked)| seconds < 120.0 && walked < most));
    }
}

#[test]
fn a_general_with_no_plan_gets_his_army_over_a_river_and_fights() {
    for opening in ["Pitched", "Forage"] {
        let scenario = parse(&format!(
            "(opening: {opening}, defenders: (assaults: false), map: (size: (260, 160), line_gap: 90,
              terrain: [Water(Rectangle((124, -5), (138, 165))), Bridge(Strip([(122, 130), (140, 130)], 6))]))"
        ));
        // The defenders stay on their own bank, so a death means that the others have crossed.
        let dead = each_seed(1..=6, |seed| {
            let mut battle = Battle::new(&scenario, seed);
            while battle.outcome().is_none() && battle.side(Side::Defenders).tally.dead < 3 {
                battle.step();
            }
            (battle.side(Side::Defenders).tally.dead, battle.outcome().and_then(|it| it.winner))
        });
        assert!(
            dead.iter().all(|&(dead, winner)| dead >= 3 || winner.is_some()),
            "{opening}: {dead:?}"
        );
    }
}

#[test]
fn marsh_ford_and_forest_slow_a_unit_by_the_share_set_and_a_bridge_does_not() {
    let metres = |terrain: &str| {
        let terrain = terrain.replace("ALL", "Rectangle((90, -5), (200, 205))");
        let general =
            "units: [(role: Militia)], general: (at: (100, 100), plan: GoTo((190, 100), Walk))";
        let mut battle =
            Battle::new(&parse(&stage(&format!("terrain: [{terrain}]"), general, "")), 1);
        run_for(&mut battle, 20.0);
        defenders(&battle).next().unwrap().position.x - 100.0
    };
    let open = metres("");
    for (terrain, share) in [
        ("Marsh(ALL)", 0.4),
        ("Water(ALL), Ford(ALL)", 0.45),
        ("Forest(ALL)", 0.75),
        ("Forest(ALL), Marsh(ALL)", 0.4),
        ("Water(ALL), Marsh(ALL), Bridge(ALL)", 1.0),
    ] {
        assert!(
            (metres(terrain) / open - share).abs() < 0.02,
            "{terrain}: {}",
            metres(terrain) / open
        );
    }
}

/// Two lone Generals who stand and wait, this far apart, with the defender at (100, 100).
fn duel(terrain: &str, metres: f32, plan: &str) -> Battle {
    let alone = |x: f32| {
        format!("(units: [(role: Militia, health: 9000)], general: (at: ({x}, 100), plan: {plan}))")
    };
    let text = format!(
        "(opening: Pitched, map: (size: (300, 200), terrain: [{terrain}]), defenders: {}, aggressors: {})",
        alone(100.0),
        alone(100.0 + metres)
    );
    Battle::new(&parse(&text), 1)
}

#[test]
fn rock_and_wall_block_sight_a_forest_hides_and_a_hill_sees_farther() {
    let sees = |terrain, metres| {
        let events = run_for(&mut duel(terrain, metres, "Wait(9)"), 1.0);
        Side::BOTH.map(|side| {
            events
                .iter()
                .any(|it| matches!(it.kind, EventKind::Sighting { .. }) && it.side == Some(side))
        })
    };
    assert_eq!(sees("", 40.0), [true, true]);
    assert_eq!(sees("Water(Circle((120, 100), 9))", 40.0), [true, true]);
    assert_eq!(sees("Rock(Circle((120, 100), 2))", 40.0), [false, false]);
    assert_eq!(sees("Wall(Strip([(120, 95), (120, 105)], 0.4))", 40.0), [false, false]);
    assert_eq!(sees("Forest(Circle((100, 100), 5))", 40.0), [true, false]);
    assert_eq!(sees("Forest(Circle((100, 100), 5))", 6.5), [true, true]);
    assert_eq!(sees("Forest(Circle((120, 100), 15))", 40.0), [false, false]);
    assert_eq!(sees("", 60.0), [false, false]);
    assert_eq!(sees("Hill(Circle((100, 100), 10))", 60.0), [true, false]);
}

#[test]
fn a_blow_does_more_downhill_and_less_uphill() {
    let jab = |terrain| {
        let events = run_for(&mut duel(terrain, 2.3, "KeepPlace"), 60.0);
        Side::BOTH.map(|side| {
            let damages =
                events.iter().filter(|it| it.side == Some(side)).filter_map(|it| match it.kind {
                    EventKind::Blow { result: BlowResult::Hit, damage, .. } => Some(damage),
                    _ => None,
                });
            damages.fold(f32::MAX, f32::min)
        })
    };
    assert_eq!(jab(""), [6.0, 6.0]);
    let [above, below] = jab("Hill(Rectangle((60, 20), (110, 180)))");
    assert!((above - 6.0 * 1.2).abs() < 0.1 && (below - 6.0 * 0.8).abs() < 0.1, "{above} {below}");
}

#[test]
fn bases_and_sites_stand_where_they_are_put_and_the_sites_are_worked() {
    let scenario = parse(
        "(map: (size: (120, 400), places: { Field: (30, 80) }, sites: [(at: Field, amount: 20), (at: (90, 60))]),
          defenders: (base: (60, 40)), aggressors: (base: (60, 360), units: [(role: Attacker)]))",
    );
    let mut battle = Battle::new(&scenario, 5);
    let base = *battle.terrain().base(Side::Defenders);
    assert_eq!((base.yard, base.forward, base.building().x), (vec2(60.0, 40.0), Vec2::Y, 60.0));
    let sites = |battle: &Battle| {
        battle.sites().iter().map(|it| (it.position, it.amount)).collect::<Vec<_>>()
    };
    assert_eq!(sites(&battle), [(vec2(30.0, 80.0), 20.0), (vec2(90.0, 60.0), 150.0)]);
    run_for(&mut battle, 200.0);
    assert!(sites(&battle).iter().all(|site| site.1 == 0.0));
}
