//! Whether settings change what units do. `validate --only behaviour` measures how well they do it.

use warhive::{Battle, BlowResult, Event, EventKind, Rank, Response, Scenario, Side, Unit};

use crate::support::{built_in, events_of, fight, parse, pitched};

fn living(battle: &Battle) -> Vec<Unit<'_>> {
    battle.units().filter(|unit| unit.fell.is_none()).collect()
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
            if matches!(event.kind, EventKind::Retreat { scope, .. } if scope != warhive::RetreatScope::Side)
            {
                retreats.extend(line.map(|line| (event.side, line.is_key)));
            }
        }
    }
    assert!(retreats.len() > 2, "some side must have had two");
    for (index, (side, is_key)) in retreats.iter().enumerate() {
        assert_eq!(*is_key, retreats[..index].iter().all(|(earlier, _)| earlier != side));
    }
}
