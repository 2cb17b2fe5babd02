//! The library's open doors: the builder's refusals, the plugin, `observe`, and `sync`.
//! `examples/thirst` tests a whole mechanism.

use std::time::Duration;

use bevy::{prelude::*, time::TimeUpdateStrategy};
use serde::Serialize;
use warhive::{
    Battle, BattleClock, BattleEvent, Deed, EventKind, Input, ScenarioSource, Side, StepBattle,
    UnitId, WarhivePlugin,
    extend::{AxiomResult, BattleBuilder, Body, Stage},
    sync::{Request, SyncManager},
};

use crate::support::{assert_mentions, built_in, events_of, pitched, run_for, stage};

#[derive(Component, Clone, Default, Serialize)]
struct Mud(u32);

fn soil(mut units: Query<&mut Mud>) {
    units.iter_mut().for_each(|mut mud| mud.0 += 1);
}

fn wash(mut units: Query<&mut Mud>) {
    units.iter_mut().for_each(|mut mud| mud.0 /= 2);
}

fn builder() -> BattleBuilder {
    Battle::builder(&pitched(5, 5), 1)
}

fn muddy() -> BattleBuilder {
    builder().unit_state(|_| Mud::default())
}

fn with_plan(plan: &str) -> BattleBuilder {
    let general = format!("units: [(role: Militia)], general: (at: (50, 50), plan: {plan})");
    Battle::builder(&ScenarioSource::from_text("mine.ron", stage("", &general, "")), 1)
        .axiom("Drink(litres)", |_| AxiomResult::Failed)
        .axiom("Visit(place)", |agent| agent.run_to(agent.place(0)))
        .condition("IsThirsty", |_| true)
}

#[track_caller]
fn refusal(builder: BattleBuilder) -> String {
    builder.build().err().expect("it was built").to_string()
}

#[test]
fn a_builder_with_nothing_added_gives_the_plain_battle() {
    let source = ScenarioSource::built_in("hastings").with(["time_limit=20"]);
    let what_if = source.load().unwrap().what_ifs().next().unwrap().0.to_owned();
    let scenario = source.with_what_if(&what_if).load().unwrap();
    let (mut plain, mut built) =
        (Battle::new(&scenario, 3), Battle::builder(&scenario, 3).build().unwrap());
    assert_eq!(plain.finish(), built.finish());
    assert_eq!(
        (plain.state_hash(), scenario.hash()),
        (built.state_hash(), built.scenario().hash())
    );
}

#[test]
fn a_system_that_moves_units_in_storage_does_not_change_the_battle() {
    #[derive(Component)]
    struct Marked;

    fn mark_another(world: &mut World) {
        let mut unmarked = world.query_filtered::<Entity, (With<Body>, Without<Marked>)>();
        if let Some(unit) = unmarked.iter(world).next() {
            world.entity_mut(unit).insert(Marked);
        }
    }

    let marking = builder().add_systems(Stage::Act, || mark_another);
    let [plain, marked] = [builder().add_systems(Stage::Act, || || {}), marking].map(|builder| {
        let mut battle = builder.build().unwrap();
        (battle.finish(), battle.state_hash())
    });
    assert_eq!(plain, marked);
}

#[test]
fn a_name_that_is_taken_is_refused_and_named() {
    for (name, holder) in [
        ("Strike", "a built-in axiom"),
        ("goto(place)", "`GoTo`"),
        ("Repeat", "a built-in axiom"),
        ("Laden", "a built-in condition"),
        ("Assault(place)", "a built-in action"),
        ("Sip", "an added axiom"),
    ] {
        let sipping = || builder().axiom("Sip(litres)", |_| AxiomResult::Done);
        let bare = name.split('(').next().unwrap();
        assert_mentions(&refusal(sipping().axiom(name, |_| AxiomResult::Done)), &[bare, holder]);
        assert_mentions(&refusal(sipping().condition(name, |_| true)), &[bare, holder]);
    }
}

#[test]
fn a_usage_that_no_plan_could_spell_is_refused() {
    for usage in
        ["", "Two words", "Drink(", "Drink()", "Drink(a,,b)", "7up", "true", "A(a,b,c,d,e,f,g,h,i)"]
    {
        let message = refusal(builder().axiom(usage, |_| AxiomResult::Done));
        assert_mentions(&message, &[&format!("`{usage}`"), "Drink(litres)"]);
    }
}

#[test]
fn a_plan_that_misuses_an_added_word_gets_the_usual_message() {
    assert_mentions(&refusal(with_plan("Drnk(1)")), &["mine.ron:", "did you mean `Drink`?"]);
    assert_mentions(&refusal(with_plan("If(IsThirsy, Drink(1))")), &["did you mean `IsThirsty`?"]);
    assert_mentions(&refusal(with_plan("Drink")), &["expected `Drink(litres)`"]);
    assert_mentions(&refusal(with_plan("Drink(Home)")), &["expected a number"]);
    assert_mentions(&refusal(with_plan("Visit(Hom)")), &["did you mean `Home`?"]);
}

#[test]
fn an_added_axiom_moves_a_unit_and_its_failure_is_an_event() {
    let mut battle = with_plan("[Visit((90, 60)), If(IsThirsty, drink(2))]").build().unwrap();
    let is_failure = |kind: &EventKind| matches!(kind, EventKind::PlanFailed { step, .. } if &**step == "drink(2)");
    while !battle.events().iter().any(|event| is_failure(&event.kind)) {
        assert!(battle.seconds() < 30.0);
        battle.step();
    }
    assert!(battle.unit(UnitId(0)).position.distance(vec2(90.0, 60.0)) < 2.0);

    // The same scenario, in a battle that was never given the words.
    let events = run_for(&mut Battle::new(battle.scenario(), 1), 1.0);
    let says_why = |kind: &EventKind| matches!(kind, EventKind::PlanFailed { why, .. } if why.contains("not added"));
    assert!(events.iter().any(|event| says_why(&event.kind)));
}

#[test]
fn systems_in_an_ambiguous_order_are_refused_and_named() {
    for builder in [
        muddy().add_systems(Stage::Act, || (soil, wash)),
        muddy().add_systems(Stage::Act, || soil).add_systems(Stage::Act, || wash),
    ] {
        assert_mentions(&refusal(builder), &["`soil`", "`wash`", "`Mud`", ".chain()"]);
    }
    let against_the_stages =
        muddy().add_systems(Stage::Sense, || soil.after(wash)).add_systems(Stage::Act, || wash);
    assert_mentions(&refusal(against_the_stages), &["soil", "wash", "cycle"]);
}

#[test]
fn systems_run_in_the_order_of_their_stages_and_recruits_get_their_state() {
    let mud_after_a_tick = |builder: BattleBuilder| {
        let mut battle = builder.build().unwrap();
        battle.input(Input::Intervene(UnitId(1), Deed::Reinforce(1))).unwrap();
        battle.step();
        [0, 10].map(|id| battle.unit_state::<Mud>(UnitId(id)).unwrap().0)
    };
    assert_eq!(mud_after_a_tick(muddy().add_systems(Stage::Act, || (wash, soil).chain())), [1, 0]);
    let staged = muddy().add_systems(Stage::Conclude, || wash).add_systems(Stage::Input, || soil);
    assert_eq!(mud_after_a_tick(staged), [0, 0]);
}

#[test]
fn what_a_snapshot_could_not_hold_is_refused_and_named() {
    fn litter(mut commands: Commands) {
        commands.spawn_empty();
    }
    #[derive(Resource, Clone, Serialize)]
    struct Flat(Flattened);
    #[derive(Clone, Serialize)]
    struct Flattened {
        #[serde(flatten)]
        all: std::collections::BTreeMap<String, u32>,
    }
    assert_mentions(
        &refusal(builder().add_systems(Stage::Act, || soil)),
        &["`Mud`", "not registered"],
    );
    assert_mentions(&refusal(builder().add_systems(Stage::Act, || |_: Res<Flat>| {})), &["`Flat`"]);
    assert_mentions(
        &refusal(builder().add_systems(Stage::Act, || litter)),
        &["`litter`", "Commands"],
    );
    assert_mentions(&refusal(muddy().unit_state(|_| Mud(1))), &["Mud`", "twice"]);
    let flat = Flat(Flattened { all: default() });
    assert_mentions(&refusal(builder().shared_state(flat)), &["Flat`", "hashed"]);
}

#[test]
fn an_added_system_reads_each_event_once_in_the_next_tick_even_after_a_rewind() {
    #[derive(Resource, Clone, Serialize)]
    struct Heard(usize);
    fn listen(mut events: MessageReader<BattleEvent>, mut heard: ResMut<Heard>) {
        heard.0 += events.read().count();
    }
    let listening = builder().shared_state(Heard(0)).add_systems(Stage::Act, || listen);
    let (mut battle, mut events) = (listening.build().unwrap(), 0);
    while events < 100 {
        events += battle.events().len();
        if battle.tick() % 3 == 0 {
            battle.restore(&battle.snapshot());
        }
        battle.step();
        assert_eq!(battle.shared_state::<Heard>().unwrap().0, events);
    }
}

#[test]
fn added_state_is_in_the_hash() {
    let hash = |mud| builder().unit_state(move |_| Mud(mud)).build().unwrap().state_hash();
    assert_ne!(hash(0), hash(1));
}

#[test]
fn no_speed_factor_can_break_a_battle() {
    for factor in [f32::NAN, f32::INFINITY, -1.0] {
        let scale = move |mut bodies: Query<&mut Body>| {
            bodies.iter_mut().for_each(|mut body| body.scale_speed(factor));
        };
        let mut battle = builder().add_systems(Stage::Act, move || scale).build().unwrap();
        run_for(&mut battle, 30.0);
        assert!(battle.units().all(|unit| battle.terrain().clearance(unit.position) > 0.0));
    }
}

#[derive(Resource, Default)]
struct Heard(Vec<warhive::Event>);

fn app(seconds_a_frame: f64, speed: f32) -> App {
    let mut app = App::new();
    let listen = |mut events: MessageReader<BattleEvent>, mut heard: ResMut<Heard>| {
        heard.0.extend(events.read().map(|event| event.0.clone()));
    };
    app.add_plugins((bevy::time::TimePlugin, WarhivePlugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(
            seconds_a_frame,
        )))
        .init_resource::<Heard>()
        .add_systems(Update, listen.after(StepBattle));
    // With no battle yet, it waits.
    app.update();
    app.insert_resource(Battle::new(&pitched(10, 10), 4));
    app.world_mut().resource_mut::<BattleClock>().speed = speed;
    app
}

#[test]
fn the_plugin_fights_the_same_battle_at_any_frame_rate_and_sends_each_event_once() {
    let expected = events_of(&pitched(10, 10), 4);
    for (frame, speed) in [(0.013, 3.0), (0.2, 50.0)] {
        let mut app = app(frame, speed);
        while app.world().resource::<Battle>().outcome().is_none() {
            app.update();
        }
        app.update();
        assert!(app.world().resource::<Heard>().0 == expected);
    }
}

#[test]
fn the_plugin_keeps_time_pauses_and_bounds_its_work() {
    let ticks = |speed| {
        let mut app = app(0.125, speed);
        (0..8).for_each(|_| app.update());
        app.world().resource::<Battle>().tick()
    };
    assert_eq!([1.0, 2.0, 0.0, -1.0, f32::NAN, 1e9].map(ticks), [20, 40, 0, 0, 0, 8 * 16]);
}

#[test]
fn an_observation_holds_beliefs_and_not_the_truth() {
    let mut battle = Battle::new(&built_in("fog-of-war", &[]), 1);
    let general = UnitId(0);
    assert!(battle.observe(general).unwrap().enemies.is_empty());
    assert_eq!(battle.observe(UnitId(u32::MAX)), None);

    let mut worst_error = 0.0f32;
    while battle.outcome().is_none() {
        run_for(&mut battle, 2.0);
        let view = battle.observe(general).unwrap();
        assert!(view.enemies.iter().all(|it| battle.unit(it.id).side == Side::Aggressors));
        assert!(view.subordinates.iter().all(|it| battle.unit(it.id).side == Side::Defenders));
        let errors =
            view.enemies.iter().map(|it| battle.unit(it.id).position.distance(it.position));
        worst_error = errors.fold(worst_error, f32::max);
    }
    assert!(worst_error > 10.0, "{worst_error}");
    let json = serde_json::to_value(battle.observe(UnitId(1))).unwrap();
    assert!(json["counts"].is_null() && json["enemies"].is_array());
}

#[test]
fn the_sync_manager_takes_any_types_and_scores_above_one() {
    let mut manager = SyncManager::new([("give".to_owned(), "take".to_owned())]);
    let wishes = [
        ('a', "give", 'b', 0.9),
        ('b', "take", 'a', 0.9),
        ('c', "give", 'b', 30.0),
        ('b', "take", 'c', 0.1),
    ];
    for (unit, action, partner, score) in wishes {
        assert!(manager.submit(Request {
            unit,
            action: action.into(),
            partner,
            score,
            state: vec![unit]
        }));
    }
    let pairs: Vec<_> =
        manager.resolve(1).iter().map(|it| (it.first.state.clone(), it.score)).collect();
    assert_eq!(pairs, [(vec!['c'], 3.0)]);
    assert!(manager.resolve(1).is_empty());
}
