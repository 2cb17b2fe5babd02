//! A small game that draws a battle its own way: `cargo run --example game`. You command the blue army.
//!
//! Click one of your bodies, and right-click to send it there. A has it attack. Space starts and pauses the
//! battle, R makes it rain, S saves the battle as `game.ron` and L loads that.

mod drawing;
mod playing;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use warhive::{
    Battle, BattleClock, Input, ScenarioSource, Side, StepBattle, UnitId, WarhivePlugin,
    extend::{BattleBuilder, Effects, Stage},
    mirror::{MirrorBattle, MirrorPlugin},
};

const PLAYER: Side = Side::Defenders;

#[derive(Resource, Clone, Copy, Serialize, Deserialize)]
struct IsRaining(bool);

fn with_weather(battle: BattleBuilder) -> BattleBuilder {
    fn rain(is_raining: Res<IsRaining>, mut units: Query<&mut Effects>) {
        units.iter_mut().filter(|_| is_raining.0).for_each(|mut it| it.scale_missiles(0.2));
    }
    battle.settable_state("is_raining", IsRaining(false)).add_systems(Stage::Sense, || rain)
}

fn main() -> Result {
    let scenario = ScenarioSource::from_text("field.ron", include_str!("field.ron"));
    let mut battle = with_weather(Battle::builder(&scenario, 1)).build()?;
    battle.input(Input::TakeCommand(UnitId(0)))?;
    App::new()
        .add_plugins((DefaultPlugins, WarhivePlugin, MirrorPlugin::default()))
        .insert_resource(battle)
        .init_resource::<playing::Selected>()
        .add_systems(Startup, (drawing::ground, |mut clock: ResMut<BattleClock>| clock.speed = 0.0))
        .add_systems(Update, (playing::click, playing::press_keys).before(StepBattle))
        .add_systems(
            Update,
            (drawing::units, drawing::bodies, drawing::missiles, drawing::title)
                .after(MirrorBattle),
        )
        .run();
    Ok(())
}
