//! What an added system can do to units and messages, the mechanisms that it can replace, and added experts.
//! `examples/weather` and `examples/standard` test whole mechanisms.

use bevy::prelude::*;
use serde::Serialize;
use warhive::{
    Battle, BattleEvent, Deed, EventKind, Input, Post, ScenarioSource, Side, Strain, UnitId,
    extend::{
        BattleBuilder, BattleInfo, Effects, EventLog, Identity, Mechanism, MessageKind,
        MessagesInFlight, Proposal, Stage, UnitQuery, UnitStatus,
    },
    saved_battle,
};

use crate::support::{assert_mentions, run_for};

const COMBATS: [&str; 2] = ["Blows", "Bouts"];

fn armies(combat: &str, more: &[&str]) -> ScenarioSource {
    let army = "(units: [(role: Infantry, count: 40), (role: Archer, count: 12)])";
    let text = format!(
        "(opening: Pitched, combat: {combat}, doctrines: {{ Balanced: (manoeuvres: [FrontalAttack], searches: false) }},
          map: (line_gap: 80), defenders: {army}, aggressors: {army})"
    );
    let coarse = (combat == "Bouts").then_some("resolution=4");
    ScenarioSource::from_text("a test", text).with(coarse).with(more.iter().copied())
}

fn builder(combat: &str) -> BattleBuilder {
    Battle::builder(&armies(combat, &[]), 1)
}

/// Does something to each defender, on every tick or on the first alone.
fn affecting(
    builder: BattleBuilder,
    always: bool,
    effect: impl Fn(&mut Effects) + Clone + Send + Sync + 'static,
) -> Battle {
    let system = move |battle: BattleInfo, mut units: Query<(&Identity, &mut Effects)>| {
        let due = units
            .iter_mut()
            .filter(|it| it.0.side == Side::Defenders && (always || battle.tick() == 1));
        due.for_each(|(_, mut effects)| effect(&mut effects));
    };
    builder.add_systems(Stage::Act, move || system.clone()).build().unwrap()
}

fn dead(battle: &Battle) -> [u32; 2] {
    Side::BOTH.map(|side| battle.side(side).tally.dead)
}

fn status(battle: &Battle, side: Side) -> UnitStatus {
    let man = battle.units().filter(|it| it.side == side && it.is_on_field()).last().unwrap();
    *battle.unit_state(man.id).unwrap()
}

#[test]
fn effects_that_change_nothing_or_are_not_numbers_leave_the_plain_battle() {
    for combat in COMBATS {
        let mut plain = builder(combat).build().unwrap();
        let mut touched = affecting(builder(combat), true, |it| {
            for (factor, amount) in
                [(1.0, 0.0), (f32::NAN, f32::NAN), (f32::INFINITY, f32::NEG_INFINITY)]
            {
                let scales = [
                    Effects::scale_sight,
                    Effects::scale_blows,
                    Effects::scale_missiles,
                    Effects::scale_damage_taken,
                    Effects::scale_courage,
                ];
                scales.iter().for_each(|scale| scale(it, factor));
                [Effects::shake, Effects::tire, Effects::wound]
                    .iter()
                    .for_each(|add| add(it, amount));
            }
        });
        assert_eq!(
            (plain.finish(), plain.tick(), dead(&plain)),
            (touched.finish(), touched.tick(), dead(&touched)),
            "{combat}"
        );
    }
}

#[test]
fn each_factor_decides_an_even_battle_either_way() {
    let scales: [(_, fn(&mut Effects, f32)); 3] = [
        ("blows", Effects::scale_blows),
        ("damage taken", |it, factor| it.scale_damage_taken(factor.recip())),
        ("courage", Effects::scale_courage),
    ];
    for (combat, (name, scale)) in
        COMBATS.into_iter().flat_map(|it| scales.map(|scale| (it, scale)))
    {
        for (factor, winner) in [(20.0, Side::Defenders), (0.05, Side::Aggressors)] {
            let mut battle = affecting(builder(combat), true, move |it| scale(it, factor));
            assert_eq!(battle.finish().winner, Some(winner), "{name} by {factor} in {combat}");
        }
    }
}

#[test]
fn stronger_missiles_kill_more() {
    for combat in COMBATS {
        let [weak, strong] = [0.01, 5.0].map(|factor| {
            let bows = armies(combat, &["defenders.units=[(role: Archer, count: 150)]"]);
            let mut battle =
                affecting(Battle::builder(&bows, 1), true, move |it| it.scale_missiles(factor));
            run_for(&mut battle, if combat == "Bouts" { 70.0 } else { 45.0 });
            dead(&battle)[1]
        });
        assert!(strong > weak + 3, "{strong} against {weak} in {combat}");
    }
}

#[test]
fn those_who_cannot_see_know_of_no_enemy() {
    for combat in COMBATS {
        let knows = [1.0, 0.01].map(|factor| {
            let near = armies(
                combat,
                &["map.line_gap=40", "doctrines.Balanced.manoeuvres=[Stand]", "unit.sight=100"],
            );
            let mut battle =
                affecting(Battle::builder(&near, 1), true, move |it| it.scale_sight(factor));
            // What was seen in the first tick must have aged, and nobody may yet have gone to look.
            let seconds = if combat == "Bouts" { 30.0 } else { 5.0 };
            run_for(&mut battle, seconds);
            assert_eq!(
                status(&battle, Side::Defenders).sight,
                factor * status(&battle, Side::Aggressors).sight
            );
            battle
                .observe(UnitId(0))
                .unwrap()
                .enemies
                .iter()
                .any(|it| it.age < 0.5 * seconds as f32)
        });
        assert_eq!(knows, [true, false], "{combat}");
    }
}

#[test]
fn a_shock_fatigue_and_wounds_are_done_once_and_show_in_the_status() {
    for combat in COMBATS {
        let after = |effect: fn(&mut Effects)| {
            let mut battle = affecting(builder(combat), false, effect);
            run_for(&mut battle, 2.2);
            battle
        };
        let [plain, shaken, tired] =
            [|_: &mut _| {}, |it: &mut Effects| it.shake(0.4), |it: &mut Effects| it.tire(0.5)]
                .map(|it: fn(&mut Effects)| status(&after(it), Side::Defenders));
        assert!(
            (plain.morale.unwrap() - shaken.morale.unwrap() - 0.4).abs() < 0.1,
            "{plain:?} {shaken:?}"
        );
        assert!((tired.fatigue - plain.fatigue - 0.5).abs() < 0.1, "{plain:?} {tired:?}");

        let half = after(|it| it.wound(45.0));
        let health: f32 = half
            .units()
            .filter(|it| it.side == Side::Defenders && it.is_on_field())
            .map(|it| it.health * it.men as f32)
            .sum();
        assert!((24.0..33.0).contains(&health), "{health} in {combat}");
        assert_eq!(dead(&after(Effects::kill)), [52, 0], "{combat}");
    }
}

#[test]
fn with_its_own_morale_off_a_side_runs_only_when_it_is_shaken() {
    for combat in COMBATS {
        let mut fearless = builder(combat).without(Mechanism::Morale).build().unwrap();
        fearless.finish();
        assert!(dead(&fearless).iter().sum::<u32>() > 20, "{combat}");
        assert_eq!(Side::BOTH.map(|it| fearless.causes_of_routs(it)), [[], []], "{combat}");

        let mut shaken =
            affecting(builder(combat).without(Mechanism::Morale), true, |it| it.shake(0.01));
        assert_eq!(shaken.finish().winner, Some(Side::Aggressors), "{combat}");
        assert!(
            matches!(shaken.causes_of_routs(Side::Defenders)[..], [(Strain::Shock, _)]),
            "{combat}"
        );
    }
}

#[test]
fn with_wounds_off_blows_are_struck_and_nobody_dies() {
    for combat in COMBATS {
        let mut battle = builder(combat).without(Mechanism::Wounds).build().unwrap();
        run_for(&mut battle, 600.0);
        assert!(battle.contact_seconds().is_some());
        assert_eq!(dead(&battle), [0, 0], "{combat}");
    }
}

#[test]
fn with_wounds_off_a_system_can_deal_the_damage_that_the_events_give() {
    fn deal(mut events: MessageReader<BattleEvent>, mut units: UnitQuery<&mut Effects>) {
        for event in events.read() {
            if let EventKind::Blow { target, damage, .. }
            | EventKind::MissileHit { target, damage, .. } = event.kind
            {
                units.get_mut(target).unwrap().1.wound(damage);
            }
        }
    }
    let harmless = builder("Blows").without(Mechanism::Wounds);
    let mut battle = harmless.add_systems(Stage::Act, || deal).build().unwrap();
    run_for(&mut battle, 600.0);
    assert!(dead(&battle).iter().sum::<u32>() > 5, "{:?}", dead(&battle));
}

#[test]
fn with_work_off_nothing_is_gathered() {
    let loads = [None, Some(Mechanism::Work)].map(|off| {
        let builder = Battle::builder(&ScenarioSource::built_in("raid"), 1);
        let mut battle = off.into_iter().fold(builder, BattleBuilder::without).build().unwrap();
        (0..60).any(|_| {
            run_for(&mut battle, 1.0);
            battle.units().any(|it| it.load > 0.0)
        })
    });
    assert_eq!(loads, [true, false]);
}

#[test]
fn an_expert_bends_a_march_and_alone_steers_once_the_others_are_off() {
    let moved = |builder: BattleBuilder| {
        let mut battle = builder.build().unwrap();
        let middle = |battle: &Battle| {
            battle
                .units()
                .filter(|it| it.side == Side::Defenders)
                .map(|it| it.position)
                .sum::<Vec2>()
                / 52.0
        };
        let before = middle(&battle);
        run_for(&mut battle, 12.0);
        assert_eq!(battle.check_determinism(5), Ok(()));
        middle(&battle) - before
    };
    let drifting = |velocity, confidence| {
        builder("Blows").expert(move |_| Some(Proposal { velocity, confidence }))
    };
    let (plain, bent) = (moved(builder("Blows")), moved(drifting(Vec2::Y, 3.0)));
    assert!(plain.x > 3.0 && plain.y.abs() < 1.5 && bent.y > 2.0, "{plain} {bent}");
    let alone = moved(drifting(Vec2::Y, 0.1).without(Mechanism::Steering));
    assert!(alone.y > 6.0 && alone.x.abs() < 1.0, "{alone}");
    for (velocity, confidence) in
        [(Vec2::NAN, 1.0), (Vec2::Y, f32::NAN), (Vec2::Y, -1.0), (Vec2::MAX, f32::MAX)]
    {
        assert!(moved(drifting(velocity, confidence).without(Mechanism::Steering)).length() < 1.0);
    }
}

#[test]
fn an_order_that_is_delayed_comes_so_much_later_and_one_that_is_lost_never() {
    let seconds_to_set_off = |delay: Option<f32>| {
        let interfere = move |mut messages: MessagesInFlight| {
            let orders =
                messages.iter_mut().filter(|it| it.is_new() && it.kind() == MessageKind::Order);
            for mut order in orders.filter(|it| it.sender() == UnitId(0)) {
                let usual = order.seconds_to_go();
                let Some(seconds) = delay else {
                    order.lose();
                    continue;
                };
                order.delay(seconds);
                assert!((order.seconds_to_go() - usual - seconds).abs() < 0.01);
            }
        };
        let still = armies(
            "Bouts",
            &[
                "doctrines.Balanced.manoeuvres=[Stand]",
                "map.line_gap=600",
                "map.size=(1000, 400)",
                "messages.couriers=false",
            ],
        );
        let mut battle = Battle::builder(&still, 1)
            .add_systems(Stage::Conclude, move || interfere)
            .build()
            .unwrap();
        battle.input(Input::TakeCommand(UnitId(0))).unwrap();
        run_for(&mut battle, 30.0);
        let name = battle.scenario().groups(Side::Defenders).next();
        let man = battle
            .units()
            .filter(|it| it.side == Side::Defenders && it.group == name)
            .last()
            .unwrap();
        let (id, from) = (man.id, man.position);
        battle
            .input(Input::Place {
                officer: UnitId(0),
                group: Some(0),
                post: Post::new(from + 90.0 * Vec2::X, Vec2::X),
            })
            .unwrap();
        (0..150).find(|_| {
            run_for(&mut battle, 1.0);
            battle.unit(id).position.x > from.x + 10.0
        })
    };
    let [prompt, late, never] = [Some(0.0), Some(40.0), None].map(seconds_to_set_off);
    assert!((36..=44).contains(&(late.unwrap() - prompt.unwrap())), "{prompt:?} {late:?}");
    assert_eq!(never, None);
}

#[test]
fn custom_events_are_of_their_own_tick_and_in_an_order_that_no_query_changes() {
    fn call_the_roll(battle: BattleInfo, log: EventLog, units: Query<&Identity>) {
        units.iter().for_each(|unit| log.record_for(unit, "here", battle.role(unit)));
    }
    let mut battle =
        builder("Blows").add_systems(Stage::Conclude, || call_the_roll).build().unwrap();
    battle.step();
    let custom = Vec::from_iter(
        battle.events().iter().filter(|it| matches!(it.kind, EventKind::Custom { .. })),
    );
    assert!(
        custom.iter().map(|it| (it.tick, it.unit)).eq((0..104).map(|id| (1, Some(UnitId(id)))))
    );
    let json = serde_json::to_value(custom[0]).unwrap();
    assert_eq!([&json["kind"], &json["name"], &json["text"]], ["custom", "here", "Infantry"]);
}

#[test]
fn the_check_of_determinism_names_what_a_local_or_the_order_of_a_query_spoils() {
    #[derive(Resource, Clone, Serialize)]
    struct Last(u32);
    fn by_a_local(mut count: Local<u32>, mut last: ResMut<Last>) {
        *count += 1;
        last.0 = *count;
    }
    fn by_a_query(units: Query<&Identity>, mut last: ResMut<Last>) {
        last.0 = units.iter().last().unwrap().id.0;
    }
    fn in_order(units: UnitQuery<()>, mut last: ResMut<Last>) {
        last.0 = units.iter().last().unwrap().0.id.0;
    }
    let counting = || builder("Blows").shared_state(Last(0));
    for spoilt in [
        counting().add_systems(Stage::Act, || by_a_local),
        counting().add_systems(Stage::Act, || by_a_query),
    ] {
        assert_mentions(
            &spoilt.build().unwrap().check_determinism(3).unwrap_err(),
            &["Last`", "tick"],
        );
    }
    assert_eq!(
        counting().add_systems(Stage::Act, || in_order).build().unwrap().check_determinism(3),
        Ok(())
    );
}

#[test]
fn a_saved_battle_resumes_only_with_what_was_added_to_it() {
    #[derive(Resource, Clone, Serialize, serde::Deserialize)]
    struct Wind(f32);
    let mut battle = builder("Blows").settable_state("wind", Wind(0.0)).build().unwrap();
    assert_mentions(
        &builder("Blows").build().unwrap().set_shared_state(Wind(1.0)).unwrap_err(),
        &["Wind`", "settable_state"],
    );
    battle.set_shared_state(Wind(1.0)).unwrap();
    battle.input(Input::TakeCommand(UnitId(0))).unwrap();
    run_for(&mut battle, 5.0);
    let saved = ScenarioSource::from_text("saved.ron", saved_battle(&battle, "saved.ron").unwrap());

    let resumed = Battle::resume(&saved).settable_state("wind", Wind(0.0)).build().unwrap();
    assert_eq!(resumed.state_hash(), battle.state_hash());
    let again = saved_battle(&resumed, "saved.ron").unwrap();
    assert_eq!([again.matches("TakeCommand").count(), again.matches("\"wind\"").count()], [1, 1]);
    for (builder, words) in [
        (Battle::resume(&saved), "`wind` was not added"),
        (
            Battle::resume(&saved).settable_state("wind", Wind(0.0)).without(Mechanism::Steering),
            "no longer goes as it did",
        ),
        (Battle::resume(&armies("Blows", &[])), "no saved battle"),
    ] {
        assert_mentions(&builder.build().err().unwrap().to_string(), &[words]);
    }
}

#[test]
fn an_input_that_waited_is_given_once_to_a_resumed_battle_and_to_its_copy() {
    let mut battle = builder("Blows").build().unwrap();
    let mut history = warhive_story::History::new(&battle);
    (0..50).for_each(|_| drop(history.step(&mut battle)));
    history.input(&mut battle, Input::Intervene(UnitId(5), Deed::Reinforce(5))).unwrap();
    // As the window saves it, and as a program does.
    let texts = [
        history.as_saved_battle(&battle, "saved.ron".as_ref(), Vec::new()),
        saved_battle(&battle, "saved.ron"),
    ];
    battle.step();
    for text in texts {
        let saved = ScenarioSource::from_text("saved.ron", text.unwrap());
        let resumed = Battle::resume(&saved).build().unwrap();
        for mut other in [Battle::from(&resumed.snapshot()), resumed] {
            other.step();
            assert_eq!(other.state_hash(), battle.state_hash());
        }
    }
}
