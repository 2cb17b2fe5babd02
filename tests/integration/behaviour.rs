//! Whether battles make sense to watch, and whether settings change what units do.

use bevy::math::Vec2;
use warhive::{Battle, BlowResult, Event, EventKind, Rank, Response, Scenario, Side, State, Unit};

use crate::support::{built_in, each_seed, events_of, fight, parse, pitched};

/// The tick rate of every scenario here.
const SECOND: u32 = 20;

fn living(battle: &Battle) -> Vec<Unit<'_>> {
    battle.units().filter(|unit| unit.fell.is_none()).collect()
}

fn gap(a: &Unit, b: &Unit) -> f32 {
    a.position.distance(b.position) - a.radius - b.radius
}

/// The worst of a measure over twenty raids and twenty pitched battles, with where it was found.
fn worst(measure: impl Fn(&Scenario, u64) -> f32 + Sync) -> (f32, String) {
    let each = ["raid", "pitched"].map(|name| {
        let scenario = built_in(name, &[]);
        each_seed(1..=20, |seed| (measure(&scenario, seed), format!("{name} --seed {seed}")))
    });
    let worst = each.into_iter().flatten().max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
    println!("{worst:?}");
    worst
}

/// The longest that any one unit is in some plight without a break, in seconds.
fn longest_spell(
    scenario: &Scenario,
    seed: u64,
    is_in_plight: impl Fn(&Battle, &Unit, &[Unit]) -> bool,
) -> f32 {
    let (mut spells, mut longest) = (Vec::new(), 0);
    fight(scenario, seed, |battle| {
        spells.resize(battle.units().len(), 0);
        let units = living(battle);
        for unit in &units {
            let spell = &mut spells[unit.id.index()];
            *spell = if is_in_plight(battle, unit, &units) { *spell + 1 } else { 0 };
            longest = longest.max(*spell);
        }
    });
    longest as f32 / SECOND as f32
}

#[test]
fn no_rested_fighter_ignores_an_enemy_within_reach() {
    let (seconds, battle) = worst(|scenario, seed| {
        longest_spell(scenario, seed, |battle, unit, others| {
            let is_leaving =
                matches!(unit.state, State::Retreating | State::Flee | State::Surrendered);
            unit.fights
                && unit.stamina > 0.5
                && !is_leaving
                && unit.last_strike != Some(battle.tick())
                && others
                    .iter()
                    .any(|other| other.side != unit.side && gap(unit, other) <= unit.reach)
        })
    });
    // The slowest strike takes 1.6 s, and a battered unit may brace for a moment or two.
    assert!(seconds < 5.0, "{seconds} s in {battle}");
}

#[test]
fn nobody_is_stuck_on_a_rock() {
    let (seconds, battle) = worst(|scenario, seed| {
        longest_spell(scenario, seed, |battle, unit, _| {
            let is_travelling = matches!(
                unit.state,
                State::Search | State::Collect | State::Return | State::Retreating
            );
            is_travelling
                && unit.position.distance(unit.last_position) < 0.5 / SECOND as f32
                && !battle.terrain().base(unit.side).contains(unit.position)
                && battle.terrain().clearance(unit.position) < unit.radius + 0.5
        })
    });
    assert!(seconds < 3.0, "{seconds} s in {battle}");
}

#[test]
fn bodies_overlap_only_slightly() {
    let (metres, battle) = worst(|scenario, seed| {
        let mut deepest = 0f32;
        fight(scenario, seed, |battle| {
            // A recruit may step out of the gate onto someone's toes.
            let deployed = battle.scenario().army_size(Side::Defenders);
            let units: Vec<_> =
                living(battle).into_iter().filter(|unit| unit.number <= deployed).collect();
            for (index, a) in units.iter().enumerate() {
                // Drilled troops turn sideways to let their friends through.
                let is_solid = |b: &&Unit| b.side != a.side || scenario.name() == "The raid";
                let others = units[..index].iter().filter(is_solid);
                deepest = others.fold(deepest, |deepest, b| deepest.max(-gap(a, b)));
            }
        });
        deepest
    });
    assert!(metres < 0.4, "{metres} m in {battle}");
}

#[test]
fn units_do_not_jitter() {
    // Jitter is walking back and forth: a second in which a unit covers ground and gets nowhere.
    let (share, battle) = worst(|scenario, seed| {
        let mut trails: Vec<(Vec2, f32)> = Vec::new();
        let (mut jittery, mut all) = (0, 0);
        fight(scenario, seed, |battle| {
            for unit in battle.units() {
                trails.resize(trails.len().max(unit.id.index() + 1), (unit.position, 0.0));
                let (start, walked) = &mut trails[unit.id.index()];
                *walked += unit.position.distance(unit.last_position);
                if battle.tick() % SECOND == 0 && unit.fell.is_none() {
                    all += 1;
                    jittery +=
                        u32::from(*walked > 0.3 && start.distance(unit.position) < *walked / 3.0);
                    (*start, *walked) = (unit.position, 0.0);
                }
            }
        });
        jittery as f32 / all as f32
    });
    assert!(share < 0.02, "{share} in {battle}");
}

#[test]
fn the_aggressors_march_in_a_line_and_both_sides_then_charge() {
    let scenario = built_in("raid", &[]);
    let in_line = each_seed(1..=40, |seed| {
        let mut in_line = [false; 2];
        fight(&scenario, seed, |battle| {
            for event in battle.events().iter().filter(|event| event.kind == EventKind::Charge) {
                let units = living(battle);
                let fighters =
                    units.iter().filter(|unit| Some(unit.side) == event.side && unit.fights);
                let facing = fighters.clone().map(|unit| unit.facing).sum::<Vec2>().normalize();
                let mut depths: Vec<_> = fighters.map(|unit| unit.position.dot(facing)).collect();
                depths.sort_by(f32::total_cmp);
                let most = depths.len() * 2 / 3;
                in_line[event.side.unwrap() as usize] =
                    depths.windows(most).any(|run| run[most - 1] - run[0] < 6.0);
            }
        });
        in_line
    });
    let counts = [0, 1].map(|side| in_line.iter().filter(|both| both[side]).count());
    println!("two thirds within 6 m of one line at the charge: {counts:?} of 40");
    assert!(counts.iter().all(|&count| count >= 34), "{counts:?}");
}

fn count(events: &[Event], is_wanted: impl Fn(&EventKind) -> bool) -> usize {
    events.iter().filter(|event| is_wanted(&event.kind)).count()
}

/// The defenders forage in peace for ten minutes.
fn peacetime(more: &str) -> Scenario {
    parse(&format!(
        "(time_limit: 600, map: (size: (600, 200), sites: 3, site_amount: 100), {more}
          aggressors: (units: [(role: Attacker, count: 1)]))"
    ))
}

#[test]
fn sites_are_danced_emptied_and_struck_off_and_each_rho_buys_a_recruit() {
    let scenario = peacetime("economy: (recruit_cost: 40), defenders: (stock: 0),");
    let mut events = Vec::new();
    let battle = fight(&scenario, 1, |battle| events.extend_from_slice(battle.events()));
    assert!(battle.sites().len() == 3 && battle.sites().iter().all(|site| site.amount == 0.0));
    assert_eq!(
        count(&events, |kind| matches!(
            kind,
            EventKind::WaggleDance { news: true, amount: 0.0, .. }
        )),
        3
    );
    let defenders = battle.side(Side::Defenders);
    assert_eq!(defenders.tally.recruited, 300 / 40);
    assert!((defenders.stock - 20.0).abs() < 0.1, "{}", defenders.stock);
    assert!(
        battle.units().any(|unit| unit.number == 45 && unit.rank == Rank::Captain && unit.fights)
    );
}

#[test]
fn the_wounded_heal_at_a_base_with_stock_and_not_at_one_without() {
    let heals = |stock: &str| {
        let (mut health, mut healed) = (Vec::new(), false);
        let overrides = [stock, "retreat.stand=30", "defenders.units.0.count=48"];
        fight(&built_in("raid", &overrides), 1, |battle| {
            health.resize(battle.units().len(), 1.0);
            for unit in battle.units().filter(|unit| unit.side == Side::Aggressors) {
                if unit.health > std::mem::replace(&mut health[unit.id.index()], unit.health) {
                    assert!(battle.terrain().base(unit.side).contains(unit.position));
                    healed = true;
                }
            }
        });
        healed
    };
    assert!(heals("aggressors.stock=100") && !heals("aggressors.stock=0"));
}

#[test]
fn captains_engage_pass_on_and_track_sightings() {
    let events: Vec<_> = (1..=5).flat_map(|seed| events_of(&built_in("raid", &[]), seed)).collect();
    for wanted in [Response::Engage, Response::Pass, Response::Track] {
        assert!(
            count(
                &events,
                |kind| matches!(kind, EventKind::Response { response, .. } if *response == wanted)
            ) > 0
        );
    }
}

fn blows(overrides: &[&str], wanted: BlowResult) -> usize {
    let events = events_of(
        &built_in("pitched", &[overrides, &["time_limit=60", "command.doctrine=Paper"]].concat()),
        1,
    );
    count(&events, |kind| matches!(kind, EventKind::Blow { result, .. } if *result == wanted))
}

#[test]
fn blows_land_only_through_the_listed_pairs() {
    use BlowResult::{Hit, Killed, Missed, Parried};
    assert!([Parried, Missed, Hit, Killed].iter().all(|&result| blows(&[], result) > 0));
    assert_eq!(blows(&["pairs=[(Attack, Hit), (Attack, Death)]"], Parried), 0);
    assert_eq!(blows(&["pairs=[(Attack, Hit), (Attack, Defend)]"], Killed), 0);
    assert_eq!(blows(&["pairs=[]"], Hit), 0);
}

#[test]
fn a_reward_in_the_scenario_changes_which_strike_is_used() {
    let share_of_smashes = |overrides: &[&str]| {
        let events = events_of(
            &built_in(
                "pitched",
                &[overrides, &["time_limit=20", "command.doctrine=Paper"]].concat(),
            ),
            1,
        );
        let hits = |least: f32| {
            count(&events, |kind| matches!(kind, EventKind::Blow { damage, .. } if *damage > least))
        };
        hits(15.0) as f32 / hits(0.0) as f32
    };
    assert!(share_of_smashes(&["mdp.actions.Smash.reward.Contact=9"]) > 0.9);
    assert!(share_of_smashes(&["mdp.actions.Smash.reward.Contact=-9"]) < 0.1);
}

#[test]
fn absconding_happens_and_can_be_turned_off() {
    let flights = |overrides| {
        count(&events_of(&built_in("pitched", overrides), 1), |kind| *kind == EventKind::Abscond)
    };
    assert!(flights(&[]) > 0);
    assert_eq!(flights(&["mdp.absconding.enabled=false"]), 0);
}

#[test]
fn a_scenario_can_replace_a_built_in_behaviour() {
    let scenario = parse("(time_limit: 20, actions: { Explore: [Wait(5)] })");
    let start = Battle::new(&scenario, 1);
    let end = fight(&scenario, 1, |_| {});
    assert!(
        start
            .units()
            .zip(end.units())
            .all(|(before, after)| before.position.distance(after.position) < 2.0)
    );
}

#[test]
fn with_every_condition_off_a_battle_is_fought_to_annihilation() {
    let off = [
        "retreat.c1=false",
        "retreat.c2=false",
        "retreat.c3=false",
        "retreat.c4=false",
        "command.doctrine=Paper",
    ];
    for seed in 1..=5 {
        let battle = fight(&built_in("pitched", &off), seed, |_| {});
        assert_eq!(battle.outcome().unwrap().ending, warhive::Ending::Annihilation, "seed {seed}");
    }
    assert_eq!(
        fight(&pitched(1, 1), 1, |_| {}).outcome().unwrap().ending,
        warhive::Ending::Annihilation
    );
}

#[test]
fn an_army_whose_yard_is_wider_than_its_range_still_searches_beyond_the_yard() {
    let scenario = parse(
        "(time_limit: 40, map: (sites: 0), defenders: (units: [(role: Militia, count: 500, range: 25)]))",
    );
    let battle = fight(&scenario, 1, |_| {});
    let base = battle.terrain().base(Side::Defenders);
    let outside = |metres: f32| {
        let defenders = living(&battle).into_iter().filter(|unit| unit.side == Side::Defenders);
        defenders.filter(|unit| unit.position.distance(base.yard) > base.radius + metres).count()
    };
    assert!(base.radius > 25.0 && outside(3.0) > 100, "{} of 500", outside(3.0));
    assert_eq!(outside(25.0), 0);
}

#[test]
fn in_a_large_battle_only_each_sides_first_squad_to_retreat_is_a_key_event() {
    let shallow = [
        "defenders.units.0.count=600",
        "aggressors.units.0.count=600",
        "formation.aspect=100",
        "command.doctrine=Paper",
    ];
    let (mut battle, mut narrator) =
        (Battle::new(&built_in("pitched", &shallow), 1), warhive::Narrator::default());
    let mut retreats = Vec::new();
    while battle.seconds() < 150.0 && battle.outcome().is_none() {
        battle.step();
        for event in battle.events() {
            let line = narrator.narrate(&battle, event);
            if matches!(event.kind, EventKind::Retreat { .. }) {
                retreats.extend(line.map(|line| line.is_key));
            }
        }
    }
    assert!(retreats.len() > 10 && retreats[0]);
    assert_eq!(retreats.iter().filter(|&&is_key| is_key).count(), 2);
}
