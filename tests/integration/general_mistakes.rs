//! What players complain of in other games' Generals, and what ours once did.

use bevy::math::Vec2;
use warhive::{Battle, Ending, Event, EventKind, Scenario, Side, State, Unit};

use crate::support::{
    built_in, defenders, each_seed, events_of, fight, group, miniature, parse, run_for,
};

fn is_blow(event: &Event) -> bool {
    matches!(event.kind, EventKind::Blow { .. })
}

fn middle<'a>(units: impl IntoIterator<Item = Unit<'a>>) -> Vec2 {
    let points: Vec<_> = units.into_iter().map(|it| it.position).collect();
    points.iter().sum::<Vec2>() / points.len() as f32
}

fn until_the_first_blow(scenario: &Scenario, seed: u64, mut watch: impl FnMut(&Battle)) -> Battle {
    let mut battle = Battle::new(scenario, seed);
    while !battle.events().iter().any(is_blow) {
        assert!(battle.outcome().is_none(), "no blow was struck on seed {seed}");
        battle.step();
        watch(&battle);
    }
    battle
}

#[test]
fn two_generals_do_not_shuffle_their_lines_for_ever() {
    for scenario in [built_in("pitched", &[]), miniature(&[])] {
        let openings = each_seed(1..=4, |seed| {
            let mut plans = 0;
            let battle = until_the_first_blow(&scenario, seed, |battle| {
                let is_new =
                    |it: &&Event| matches!(it.kind, EventKind::Decision { is_new: true, .. });
                plans += battle.events().iter().filter(is_new).count();
            });
            (battle.seconds(), plans)
        });
        // Every seed comes to blows, or it has failed above. Now and then one takes long over it.
        let is_prompt = |&&(seconds, plans): &&(f64, usize)| seconds < 240.0 && plans <= 14;
        assert!(2 * openings.iter().filter(is_prompt).count() > openings.len(), "{openings:?}");
    }
}

#[test]
fn a_body_does_not_form_again_just_before_it_is_struck() {
    let widening = |gap| {
        let scenario = parse(&format!(
            "(opening: Pitched, combat: Blows, morale: (enabled: false), map: (line_gap: {gap}), unit: (sight: 150), doctrines: {{ Balanced: (manoeuvres: [ExtendLine], searches: false) }},
              defenders: (units: [(role: Infantry, count: 100)]), aggressors: (units: [(role: Infantry, count: 100)], command: (mode: Leaderless)))"
        ));
        let width = |battle: &Battle| {
            let ys: Vec<_> =
                group(battle, "Centre").iter().filter_map(|it| Some(it.place?.y)).collect();
            ys.iter().copied().fold(0.0, f32::max) - ys.iter().copied().fold(f32::MAX, f32::min)
        };
        width(&until_the_first_blow(&scenario, 1, |_| {})) / width(&Battle::new(&scenario, 1))
    };
    assert!(widening(120) > 1.6 && widening(24) < 1.15, "{} {}", widening(120), widening(24));
}

#[test]
fn a_lone_body_does_not_charge_an_army() {
    let scenario = parse(
        "(opening: Pitched, unit: (sight: 150), map: (size: (420, 240)), doctrines: { Balanced: (manoeuvres: [FrontalAttack]) },
          defenders: (groups: [(name: Foot, units: [(role: Infantry, count: 80)], at: (130, 120)), (name: Horse, units: [(role: Cavalry, count: 15)], at: (130, 148))]),
          aggressors: (general: (plan: KeepPlace), groups: [(name: Foe, units: [(role: Infantry, count: 120)], at: (260, 128), plan: KeepPlace)]))",
    );
    let leads = each_seed(1..=4, |seed| {
        let battle = until_the_first_blow(&scenario, seed, |_| {});
        middle(group(&battle, "Horse")).x - middle(group(&battle, "Foot")).x
    });
    assert!(leads.iter().all(|&it| it < 25.0), "{leads:?}");
}

#[test]
fn an_army_that_plans_is_not_led_away_by_one_rider() {
    let scenario = parse(
        "(opening: Pitched, time_limit: 400, map: (size: (420, 300)),
          actions: { Lure: (takes: [to], steps: [Until(Near(to, 5), Repeat([
              Until(EnemyWithin(20), Repeat(Wait(1))), Until(Not(EnemyWithin(28)), GoTo(to, Run))]))]) },
          defenders: (base: (35, 150), retreat: (c1: false), general: (at: (45, 150), plan: KeepPlace), groups: [
            (name: Garrison, units: [(role: Militia, count: 20)], at: (60, 150), plan: KeepPlace),
            (name: Rider, units: [(role: Cavalry, stamina: 10000)], at: (300, 150),
             plan: Repeat([Lure((300, 260)), Lure((390, 260)), Lure((390, 40)), Lure((300, 40))]))]),
          aggressors: (base: (385, 150), groups: [(name: Host, units: [(role: Attacker, count: 60)], at: (330, 150))]))",
    );
    let strikes = |seed| {
        events_of(&scenario, seed)
            .iter()
            .any(|it| is_blow(it) && it.group.as_deref() == Some("Garrison"))
    };
    assert_eq!(each_seed(1..=4, strikes), [true; 4]);
}

/// A host must cross a narrow bridge, which forty hold who cannot be beaten there.
fn narrows(doctrine: &str, host: u32) -> Scenario {
    parse(&format!(
        "(opening: Pitched, time_limit: 900, morale: (enabled: true),
          map: (size: (420, 220), terrain: [Water(Strip([(170, -10), (170, 230)], 30)), Bridge(Strip([(150, 110), (190, 110)], 4))]),
          defenders: (base: (55, 110), retreat: (c1: false), general: (at: (125, 110), plan: KeepPlace), groups: [
              (name: Guard, units: [(role: Spearman, count: 40, courage: 3, armour: 0.6, strength: 2)], at: (148, 110), files: 8, facing: East, plan: KeepPlace)]),
          aggressors: (base: (360, 110), command: (doctrine: {doctrine}), groups: [(name: Host, units: [(role: Attacker, count: {host})], at: (220, 110))]))"
    ))
}

#[test]
fn an_attacker_who_cannot_force_a_narrow_place_draws_off_and_does_not_surrender() {
    for doctrine in ["Paper", "Balanced"] {
        let mut battle = Battle::new(&narrows(doctrine, 250), 1);
        let events = run_for(&mut battle, f64::INFINITY);
        let outcome = battle.outcome().unwrap();
        assert_eq!(
            (outcome.winner, outcome.ending, outcome.repulse),
            (Some(Side::Defenders), Ending::Repulse, true)
        );
        assert!(
            events
                .iter()
                .any(|it| it.kind == EventKind::Repulse && it.side == Some(Side::Aggressors))
        );
        assert!(battle.units().all(|it| it.state != State::Surrendered));
        assert!(
            battle.side(Side::Aggressors).tally.loss() < 0.5,
            "{doctrine}: most did not get away"
        );
    }
    let outcome = Battle::new(&narrows("Paper", 45), 1).finish();
    assert_eq!((outcome.winner, outcome.repulse), (Some(Side::Defenders), false));
}

#[test]
fn an_army_leaves_in_time_however_often_its_command_passes() {
    // It takes a stronger enemy to beat the General who plans.
    for (doctrine, strength) in [("Paper", 1), ("Balanced", 2)] {
        let kill = |it: u32| {
            format!(
                "(at: {}, side: defenders, unit: {}, deed: Kill),",
                14 + 9 * it,
                (5 * it).max(1)
            )
        };
        let scenario = parse(&format!(
            "(opening: Pitched, morale: (enabled: true, general_death: 0), retreat: (c1: false, c2: false, c3: false, c4: false),
              interventions: [{}], aggressors: (units: [(role: Infantry, count: 160, strength: {strength})], command: (doctrine: Paper)),
              defenders: (units: [(role: Militia, count: 100, courage: 4)], command: (doctrine: {doctrine})))",
            (0..4).map(kill).collect::<String>()
        ));
        let (mut left, mut successions) = (None, 0);
        fight(&scenario, 1, |battle| {
            successions +=
                battle.events().iter().filter(|it| it.kind == EventKind::Succession).count();
            left = left.or(battle
                .side(Side::Defenders)
                .retreating
                .then(|| battle.side(Side::Defenders).fighters));
        });
        // They cannot win, and must not fight to the last quarter.
        assert!(successions >= 2 && left > Some(100 / 4), "{doctrine}: {successions} {left:?}");
    }
}

#[test]
fn a_general_whom_nobody_hears_does_not_advance_alone() {
    let unheard = |count| {
        parse(&format!(
            "(opening: Pitched, time_limit: 130, map: (size: (400, 200)), defenders: (units: [(role: Militia, count: {count})], messages: (loss: 1)),
              aggressors: (assaults: false, units: [(role: Attacker, count: 10)], retreat: (c1: false)))"
        ))
    };
    for (scenario, seeds) in [(unheard(200), 1..=20), (unheard(70), 21..=24)] {
        each_seed(seeds, |seed| {
            let mut battle = Battle::new(&scenario, seed);
            assert_ne!(battle.finish().winner, Some(Side::Aggressors));
            let general = battle.units().next().unwrap();
            assert!(
                general.is_on_field()
                    && general.position.distance(middle(defenders(&battle))) < 40.0
            );
        });
    }
}

#[test]
fn two_generals_who_assault_bring_on_a_battle_however_few_they_lead() {
    for count in [1, 2, 3, 4, 6, 7, 9, 12, 20] {
        let scenario = parse(&format!(
            "(opening: Pitched, time_limit: 600, defenders: (units: [(role: Militia, count: {count})]),
              aggressors: (units: [(role: Attacker, count: {count})]))"
        ));
        let endings = each_seed(1..=6, |seed| Battle::new(&scenario, seed).finish().ending);
        assert!(!endings.contains(&Ending::TimeLimit), "{count}: {endings:?}");
    }
}

#[test]
fn horse_do_not_follow_bows_on_to_spears() {
    let scenario = parse(
        "(opening: Pitched, time_limit: 60, morale: (enabled: true), unit: (sight: 150), map: (size: (420, 240)),
          doctrines: { Balanced: (manoeuvres: [FrontalAttack]) }, retreat: (c1: false),
          defenders: (groups: [(name: Horse, units: [(role: Cavalry, count: 30)], at: (150, 120))]),
          aggressors: (general: (at: (300, 120), plan: KeepPlace), groups: [
            (name: Bows, units: [(role: Archer, count: 20)], at: (205, 120), plan: [Until(EnemyWithin(14), KeepPlace), Become(Withdraw), MoveTo((270, 120), Run), KeepPlace]),
            (name: Spears, units: [(role: Spearman, count: 80)], at: (240, 120), files: 26, facing: West, plan: KeepPlace)]))",
    );
    let before_the_points = each_seed(1..=4, |seed| {
        let (mut most, mut met) = (0, f64::INFINITY);
        fight(&scenario, seed, |battle| {
            // Once they have struck a flank, some come round to the front.
            if group(battle, "Spears").iter().any(|it| it.last_strike.is_some()) {
                met = met.min(battle.seconds());
            }
            if battle.seconds() > met + 4.0 {
                return;
            }
            let is_there = |it: &&Unit| {
                (it.position - Vec2::new(236.0, 120.0)).abs().cmplt(Vec2::new(3.0, 14.0)).all()
            };
            most = most.max(group(battle, "Horse").iter().filter(is_there).count());
        });
        most
    });
    // The front rank of the thirty may run on before it is called back. The body must not follow.
    assert!(before_the_points.iter().all(|&it| it < 30 / 4), "{before_the_points:?}");
}

#[test]
fn a_general_crosses_a_bridge_before_he_forms_his_line() {
    let scenario = parse(
        "(opening: Pitched, time_limit: 420, morale: (enabled: true), unit: (sight: 150),
          map: (size: (420, 220), terrain: [Water(Strip([(230, -10), (230, 230)], 16)), Bridge(Strip([(215, 90), (245, 90)], 5))]),
          defenders: (base: (55, 110), general: (at: (125, 110), plan: KeepPlace), groups: [
              (name: Guard, units: [(role: Spearman, count: 70)], at: (148, 110), facing: East, plan: KeepPlace)]),
          aggressors: (base: (360, 110), groups: [
              (name: Right, units: [(role: Infantry, count: 50)], at: (270, 125)), (name: Left, units: [(role: Infantry, count: 50)], at: (270, 95)),
              (name: Horse, units: [(role: Cavalry, count: 20)], at: (270, 65))]))",
    );
    let first_blows =
        each_seed(1..=4, |seed| until_the_first_blow(&scenario, seed, |_| {}).seconds());
    // Every seed comes to blows, or it has failed above. He may first wait for the enemy, for his 90 s of patience.
    assert!(
        2 * first_blows.iter().filter(|&&it| it < 300.0).count() > first_blows.len(),
        "{first_blows:?}"
    );
}

#[test]
fn an_outnumbered_general_behind_a_bridge_holds_it() {
    let scenario = parse(
        "(opening: Pitched, time_limit: 5, morale: (enabled: true), unit: (sight: 150),
          map: (size: (420, 220), terrain: [Water(Strip([(200, -10), (200, 230)], 16)), Bridge(Strip([(185, 110), (215, 110)], 5))]),
          defenders: (assaults: false, groups: [(name: Guard, units: [(role: Spearman, count: 50)], at: (160, 110))]),
          aggressors: (groups: [(name: Host, units: [(role: Infantry, count: 120)], at: (280, 110))], command: (doctrine: Paper)))",
    );
    let holds_it = |it: &Event| matches!(&it.kind, EventKind::Decision { chosen, .. } if &**chosen == "HoldDefile");
    assert_eq!(each_seed(1..=3, |seed| events_of(&scenario, seed).iter().any(holds_it)), [true; 3]);
}

/// A small vanguard breaks on the line. The army behind it, which a wood hides, comes up at 2,400 s.
fn after_a_vanguard(assaults: bool) -> Battle {
    let text = format!(
        "(opening: Pitched, resolution: 32, map: (size: (4000, 900), terrain: [Forest(Rectangle((2400, 450), (300, 900)))]),
          defenders: (assaults: {assaults}, command: (doctrine: Strict, opens_with: Stand), groups: [
              (name: Line, units: [(role: Hoplite, count: 1000)], ranks: 8, at: (500, 380), facing: East),
              (name: Wing, units: [(role: Hoplite, count: 1000)], ranks: 8, at: (500, 520), facing: East)]),
          aggressors: (general: (at: (3950, 850), plan: KeepPlace), groups: [
              (name: Van, units: [(role: Warrior, count: 200, quality: Levy)], at: (700, 450), facing: West, plan: Become(Charge)),
              (name: Host, units: [(role: Warrior, count: 2000)], at: (3800, 450), facing: West, arrives: 2400, plan: Become(Charge))]))"
    );
    let mut battle = Battle::new(&parse(&text), 1);
    let events = run_for(&mut battle, 2390.0);
    assert!(events.iter().any(|it| matches!(it.kind, EventKind::Rout { .. })));
    battle
}

#[test]
fn a_general_who_guards_his_ground_does_not_leave_it_for_a_beaten_vanguard() {
    let [guarding, assaulting] =
        [false, true].map(|it| middle(group(&after_a_vanguard(it), "Line")).x);
    assert!(guarding < 700.0 && assaulting > 1_500.0, "{guarding} {assaulting}");
}

#[test]
fn an_army_that_was_let_loose_takes_a_new_plan_when_another_enemy_comes() {
    let mut battle = after_a_vanguard(true);
    let [soon, later] = [200.0, 400.0].map(|seconds| {
        run_for(&mut battle, seconds);
        middle(group(&battle, "Line"))
    });
    assert!(soon.distance(later) < 20.0, "it was told to stand, and went from {soon} to {later}");
}
