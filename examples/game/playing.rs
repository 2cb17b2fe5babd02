//! Turns the mouse and the keys into the battle's inputs.

use bevy::{input::keyboard::KeyboardInput, prelude::*};
use warhive::{
    Battle, BattleClock, Input, Post, ScenarioSource, TaskKind, TaskOrder,
    mirror::{Defender, MirroredBody},
    saved_battle,
};

use crate::{IsRaining, PLAYER, with_weather};

/// Simulated seconds in each real one.
const SPEED: f32 = 12.0;
const SAVED: &str = "game.ron";

/// The group that orders go to.
#[derive(Resource, Default)]
pub struct Selected(pub Option<u8>);

/// The order goes by voice or by courier, and may be refused.
fn order(battle: &mut Battle, input: impl FnOnce(warhive::UnitId) -> Input) {
    let commander = battle.units().find(|it| it.side == PLAYER && it.commands_side).map(|it| it.id);
    if let Some(Err(why)) = commander.map(|it| battle.input(input(it))) {
        warn!("{why}");
    }
}

pub fn click(
    buttons: Res<ButtonInput<MouseButton>>,
    window: Single<&Window>,
    camera: Single<(&Camera, &GlobalTransform)>,
    bodies: Query<(&MirroredBody, &Transform), With<Defender>>,
    mut selected: ResMut<Selected>,
    mut battle: ResMut<Battle>,
) {
    let Some(Ok(point)) =
        window.cursor_position().map(|it| camera.0.viewport_to_world_2d(camera.1, it))
    else {
        return;
    };
    if buttons.just_pressed(MouseButton::Left) {
        let distance = |it: &Transform| it.translation.truncate().distance(point);
        selected.0 = bodies
            .iter()
            .min_by(|a, b| distance(a.1).total_cmp(&distance(b.1)))
            .and_then(|it| it.0.group);
    }
    if buttons.just_pressed(MouseButton::Right) && selected.0.is_some() {
        order(&mut battle, |officer| Input::Place {
            officer,
            group: selected.0,
            post: Post::new(point, Vec2::X),
        });
    }
}

fn save(battle: &Battle) -> Result {
    Ok(std::fs::write(SAVED, saved_battle(battle, SAVED)?)?)
}

pub fn press_keys(
    mut keys: MessageReader<KeyboardInput>,
    selected: Res<Selected>,
    mut battle: ResMut<Battle>,
    mut clock: ResMut<BattleClock>,
) -> Result {
    // `ButtonInput` would lose the order of keys that fall in one frame.
    for key in keys.read().filter(|it| it.state.is_pressed() && !it.repeat) {
        match (key.key_code, selected.0) {
            (KeyCode::KeyA, Some(group)) => order(&mut battle, |officer| Input::Task {
                officer,
                group,
                task: TaskOrder::new(TaskKind::Attack, Vec2::X),
            }),
            (KeyCode::KeyR, _) => {
                let was_raining = battle.shared_state::<IsRaining>().is_some_and(|it| it.0);
                battle.set_shared_state(IsRaining(!was_raining))?
            }
            (KeyCode::Space, _) => clock.speed = SPEED - clock.speed,
            (KeyCode::KeyS, _) => {
                save(&battle).unwrap_or_else(|why| warn!("{SAVED} was not saved: {why}"))
            }
            (KeyCode::KeyL, _) => {
                match with_weather(Battle::resume(&ScenarioSource::new(SAVED))).build() {
                    Ok(saved) => *battle = saved,
                    Err(why) => warn!("{why}"),
                }
            }
            _ => {}
        }
    }
    Ok(())
}
