//! A unit as an agent. It sees its own blackboard, and holds its virtual controller.

use std::f32::consts::FRAC_1_SQRT_2 as HALF;

use bevy_math::{Vec2, vec2};
use warhive_scenario::{Pad, Settings, Side};
use warhive_sim::{ATTENDED, Battle, SenseReader, SensedState};

use crate::{
    agents::PlayedUnit,
    features::{Features, SideFrame},
};

/// Offsets of those near are in this many metres, velocities in this many metres a second, and ages
/// in this many seconds.
const NEAR: f32 = 20.0;
const SPEED: f32 = 5.0;
const AGE: f32 = 5.0;

const STICKS: [(&str, Vec2); 9] = [
    ("stand", Vec2::ZERO),
    ("forward", Vec2::X),
    ("forward_left", vec2(HALF, HALF)),
    ("left", Vec2::Y),
    ("back_left", vec2(-HALF, HALF)),
    ("back", Vec2::NEG_X),
    ("back_right", vec2(-HALF, -HALF)),
    ("right", Vec2::NEG_Y),
    ("forward_right", vec2(HALF, -HALF)),
];
const STRIKES: [&str; 3] = ["", ".strike", ".strike_hard"];
/// Each stick with each strike. `guard` and `work` follow, since a unit stands still for them.
const MOVING: usize = STICKS.len() * STRIKES.len();
const CONTROLS: [&str; 6] = ["stick_x", "stick_y", "strike", "strike_hard", "guard", "work"];

pub fn action_names(is_continuous: bool) -> Vec<String> {
    if is_continuous {
        return CONTROLS.map(String::from).into();
    }
    let moving = STRIKES.iter().flat_map(|strike| STICKS.map(|it| format!("{}{strike}", it.0)));
    moving.chain(["guard".into(), "work".into()]).collect()
}

pub fn pad_of_choice(bearings: SideFrame, action: usize) -> Pad {
    let is_moving = action < MOVING;
    let (_, stick) = STICKS[if is_moving { action % STICKS.len() } else { 0 }];
    let mut pad = Pad::steering(bearings.on_map(stick));
    pad.strike = action / STICKS.len() == 1;
    pad.strike_hard = action / STICKS.len() == 2;
    pad.guard = action == MOVING;
    pad.work = action == MOVING + 1;
    pad
}

/// A button is pressed above 0.
pub fn pad_of_controls(bearings: SideFrame, controls: &[f32]) -> Pad {
    let mut pad = Pad::steering(
        bearings.on_map(vec2(controls[0], controls[1]).clamp(Vec2::NEG_ONE, Vec2::ONE)),
    );
    pad.strike = controls[2] > 0.0;
    pad.strike_hard = controls[3] > 0.0;
    pad.guard = controls[4] > 0.0;
    pad.work = controls[5] > 0.0;
    pad
}

/// Adds each agent's observation to `features`, and whether each action is open to it to `masks`.
pub fn observe(
    battle: &Battle,
    senses: &SenseReader,
    agents: &[PlayedUnit],
    is_continuous: bool,
    features: &mut Features,
    masks: &mut Vec<i8>,
) {
    let (senses, bearings) =
        (senses.of(battle), Side::BOTH.map(|side| SideFrame::of(battle, side)));
    let (now, settings) = (battle.tick(), &*battle.scenario().settings);
    for agent in agents {
        let senses = senses(agent.id);
        write_mask(&senses, is_continuous, masks);
        write_observation(&senses, bearings[agent.side as usize], now, settings, features);
    }
}

fn write_mask(senses: &SensedState, is_continuous: bool, mask: &mut Vec<i8>) {
    let SensedState { kind, ref body, blackboard, .. } = *senses;
    let is_alive = !body.has_fallen();
    let may_strike = is_alive && kind.fights && blackboard.nearest_in_sight().is_some();
    let may_work = is_alive && (senses.is_home || kind.gathers || kind.scavenges || kind.nurses);
    if is_continuous {
        mask.extend([is_alive, is_alive, may_strike, may_strike, is_alive, may_work].map(i8::from));
    } else {
        mask.push(1);
        mask.extend([i8::from(is_alive); STICKS.len() - 1]);
        mask.extend([i8::from(may_strike); MOVING - STICKS.len()]);
        mask.extend([is_alive, may_work].map(i8::from));
    }
}

fn write_observation(
    senses: &SensedState,
    bearings: SideFrame,
    now: u32,
    settings: &Settings,
    features: &mut Features,
) {
    let SensedState { kind, ref body, blackboard, .. } = *senses;
    let is_alive = !body.has_fallen();
    let near = |point: Vec2| bearings.way(point - body.position) * NEAR.recip();
    let pace = |velocity: Vec2| bearings.way(velocity) * SPEED.recip();
    let (place, facing, velocity) =
        (bearings.place(body.position), bearings.way(body.facing), pace(body.velocity));
    let own = [
        ("place_x", place.x),
        ("place_y", place.y),
        ("facing_x", facing.x),
        ("facing_y", facing.y),
        ("velocity_x", velocity.x),
        ("velocity_y", velocity.y),
        ("health", body.health / kind.health),
        ("stamina", body.stamina / kind.stamina),
        ("strike_ready", (body.strike_ready <= now).into()),
        ("missiles", body.ammunition as f32 / kind.missile.ammunition.max(1) as f32),
        ("load", body.load / settings.economy.load),
        ("reach", kind.reach),
        ("run_speed", kind.run_speed / SPEED),
    ];
    features.row(
        ("self", 0),
        own.map(|(name, _)| name),
        is_alive.then_some(own.map(|(_, value)| value)),
    );
    let far = [
        ("threat", blackboard.threat().or(senses.told_of_enemy)),
        ("enemy_base", blackboard.enemy_base),
        ("site", blackboard.working_site().map(|it| it.position)),
    ];
    for (name, point) in far {
        let offset =
            point.filter(|_| is_alive).map(|it| bearings.way(it - body.position) / bearings.scale);
        features.row((name, 0), ["offset_x", "offset_y"], offset.map(Into::into));
    }
    let ticks_to_age = (settings.tick_rate as f32 * AGE).recip();
    for slot in 0..ATTENDED {
        let names = [
            "offset_x",
            "offset_y",
            "velocity_x",
            "velocity_y",
            "age",
            "turned_away",
            "injured",
            "fleeing",
        ];
        let enemy = blackboard.enemies.get(slot).filter(|_| is_alive).map(|it| {
            let (offset, velocity, age) =
                (near(it.position), pace(it.velocity), (now - it.seen) as f32 * ticks_to_age);
            [
                offset.x,
                offset.y,
                velocity.x,
                velocity.y,
                age,
                it.is_turned.into(),
                it.injured.into(),
                it.fleeing.into(),
            ]
        });
        features.row(("enemy", slot), names, enemy);
    }
    for slot in 0..ATTENDED {
        let names = ["offset_x", "offset_y", "velocity_x", "velocity_y", "injured"];
        let friend = blackboard.neighbours.get(slot).filter(|_| is_alive).map(|it| {
            let (offset, velocity) = (near(it.position), pace(it.velocity));
            [offset.x, offset.y, velocity.x, velocity.y, it.is_injured.into()]
        });
        features.row(("friend", slot), names, friend);
    }
}
