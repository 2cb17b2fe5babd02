//! A battle as entities of another program's app, and what else that program needs to draw it.

use std::time::Duration;

use bevy::{prelude::*, time::TimeUpdateStrategy};
use warhive::{
    Battle, Deed, Ground, Input, ScenarioSource, Side, UnitId, WarhivePlugin,
    mirror::{
        Defender, Fallen, MirrorPlugin, MirroredBody, MirroredMissile, MirroredUnit, Officer, Plane,
    },
};

fn battle(combat: &str) -> Battle {
    let army = "(units: [(role: Infantry, count: 40), (role: Archer, count: 12)])";
    let text = format!(
        "(opening: Pitched, combat: {combat}, doctrines: {{ Balanced: (manoeuvres: [FrontalAttack], searches: false) }},
          map: (size: (400, 300), line_gap: 90, terrain: [
              Hill(Oval((200, 150), (380, 280)), 9), Water(Oval((200, 20), (60, 30))), Ford(Oval((200, 20), (20, 60)))]),
          defenders: {army}, aggressors: {army})"
    );
    Battle::new(&ScenarioSource::from_text("a test", text).load().unwrap(), 1)
}

/// There are four frames to a tick.
fn app(battle: Battle, plane: Plane) -> App {
    let mut app = App::new();
    let frame = Duration::from_secs_f64(0.25 / f64::from(battle.tick_rate()));
    app.add_plugins((bevy::time::TimePlugin, WarhivePlugin, MirrorPlugin { plane, ..default() }))
        .insert_resource(TimeUpdateStrategy::ManualDuration(frame));
    app.update();
    app.insert_resource(battle).update();
    app
}

fn all<C: Component + Clone>(app: &mut App) -> Vec<(C, Transform)> {
    let world = app.world_mut();
    world
        .query::<(&C, &Transform)>()
        .iter(world)
        .map(|(it, transform)| (it.clone(), *transform))
        .collect()
}

fn count<A: Component, B: Component>(app: &mut App) -> usize {
    app.world_mut().query_filtered::<(), (With<A>, With<B>)>().iter(app.world()).count()
}

fn jump(app: &mut App, seconds: f64) {
    let mut battle = app.world_mut().resource_mut::<Battle>();
    while battle.seconds() < seconds {
        battle.step();
    }
    app.update();
}

#[test]
fn units_and_bodies_move_in_every_frame_and_keep_to_the_battle() {
    for combat in ["Blows", "Bouts"] {
        let mut app = app(battle(combat), Plane::Xy);
        assert_eq!(count::<MirroredUnit, Defender>(&mut app), 52);
        assert!((1..26).contains(&count::<Officer, Defender>(&mut app)));
        jump(&mut app, if combat == "Blows" { 8.0 } else { 22.0 });
        (0..330).for_each(|_| app.update());
        let places = |app: &mut App| {
            let units = all::<MirroredUnit>(app)
                .into_iter()
                .filter(|it| it.0.side == Side::Defenders)
                .map(|it| it.1.translation.x);
            let bodies = all::<MirroredBody>(app)
                .into_iter()
                .filter(|it| it.0.side == Side::Defenders)
                .map(|it| it.1.translation.x);
            [units.sum::<f32>() / 52.0, bodies.sum()]
        };
        for _ in 0..170 {
            let before = places(&mut app);
            app.update();
            let moved = [0, 1].map(|it| places(&mut app)[it] - before[it]);
            assert!(moved.iter().all(|it| (1e-4..0.15).contains(it)), "{moved:?} in {combat}");
        }
        for (unit, transform) in all::<MirroredUnit>(&mut app) {
            let battle = app.world().resource::<Battle>();
            let own = battle.unit(unit.id);
            assert!(transform.translation.truncate().distance(own.position) < 0.5);
            assert!((transform.rotation * Vec3::X).truncate().dot(own.facing) > 0.9);
            assert_eq!((unit.morale, unit.morale.is_some()), (battle.morale(unit.id), true));
        }
    }
}

#[test]
fn a_body_stays_with_its_men_through_a_fight() {
    let field = ScenarioSource::from_text("a test", include_str!("../../examples/game/field.ron"));
    let mut battle = Battle::new(&field.load().unwrap(), 1);
    battle.input(Input::TakeCommand(UnitId(0))).unwrap();
    let mut app = app(battle, Plane::Xy);
    for minute in 1..15 {
        jump(&mut app, 60.0 * f64::from(minute));
        for (body, transform) in all::<MirroredBody>(&mut app).iter().filter(|it| it.0.is_engaged) {
            let men = app.world().resource::<Battle>().units().filter(|it| {
                (it.side, it.group) == (body.side, body.name.as_deref()) && !it.state.has_fallen()
            });
            let gaps = men.map(|it| it.position.distance(transform.translation.truncate()));
            let nearest = gaps.fold(f32::MAX, f32::min);
            assert!(nearest < 20.0, "{:?} is {nearest} m off in minute {minute}", body.name);
        }
    }
}

#[test]
fn in_three_dimensions_men_stand_on_the_ground_and_missiles_fly_over_it() {
    let mut app = app(battle("Blows"), Plane::Xz);
    while all::<MirroredMissile>(&mut app).is_empty() {
        let seconds = app.world().resource::<Battle>().seconds();
        assert!(seconds < 60.0);
        jump(&mut app, seconds + 0.2);
    }
    (0..8).for_each(|_| app.update());
    let (units, missiles) = (all::<MirroredUnit>(&mut app), all::<MirroredMissile>(&mut app));
    let battle = app.world().resource::<Battle>();
    let lift = |it: &Transform| {
        it.translation.y - battle.terrain().height(vec2(it.translation.x, -it.translation.z))
    };
    assert!(
        units.iter().all(|it| lift(&it.1).abs() < 1e-4)
            && units.iter().any(|it| it.1.translation.y > 1.0)
    );
    assert_eq!(missiles.len(), battle.missiles().len());
    assert!(missiles.iter().any(|it| lift(&it.1) > 0.3));
}

#[test]
fn the_entities_follow_a_rewind_and_go_with_the_battle() {
    let mut app = app(battle("Blows"), Plane::Xy);
    let mut battle = app.world_mut().resource_mut::<Battle>();
    let start = battle.snapshot();
    for deed in [Deed::Reinforce(2), Deed::Kill] {
        battle.input(Input::Intervene(UnitId(9), deed)).unwrap();
    }
    jump(&mut app, 1.0);
    assert_eq!(
        [count::<MirroredUnit, Defender>(&mut app), count::<Fallen, Defender>(&mut app)],
        [54, 1]
    );
    app.world_mut().resource_mut::<Battle>().restore(&start);
    app.update();
    assert_eq!(
        [count::<MirroredUnit, Defender>(&mut app), count::<Fallen, Defender>(&mut app)],
        [52, 0]
    );
    assert!(count::<MirroredBody, Defender>(&mut app) > 0);
    app.world_mut().remove_resource::<Battle>();
    app.update();
    assert_eq!(all::<Transform>(&mut app).len(), 0);
}

#[test]
fn the_ground_is_given_by_point_and_as_triangles() {
    let battle = battle("Blows");
    let at = |x, y| battle.terrain().ground(vec2(x, y));
    assert_eq!(
        [at(200.0, 20.0), at(220.0, 20.0), at(200.0, 150.0)],
        [Some(Ground::Ford), Some(Ground::Water), None]
    );
    let area: f32 = battle
        .terrain()
        .triangles(Ground::Water)
        .iter()
        .map(|[a, b, c]| (b - a).perp_dot(c - a).abs() / 2.0)
        .sum();
    assert!((area / (std::f32::consts::PI * 30.0 * 15.0) - 1.0).abs() < 0.05, "{area}");
    assert_eq!(battle.scenario().colour(Side::Defenders), [0x3D, 0x96, 0xF5]);
}
