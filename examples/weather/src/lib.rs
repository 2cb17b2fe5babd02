//! Rain, added to Warhive through its public API. While it falls nobody sees far, and bowstrings grow wet and
//! weak. Afterwards they dry.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use warhive::extend::{BattleBuilder, BattleInfo, Effects, EventLog, Stage, UnitQuery};

/// The share of his sight that a man keeps in a downpour.
const SIGHT_IN_RAIN: f32 = 0.25;
/// The share of its force that a soaked bow keeps.
const SOAKED_BOW: f32 = 0.2;
/// The seconds in which a downpour soaks a string, and in which a soaked one dries.
const SOAKS: f32 = 60.0;
const DRIES: f32 = 1_800.0;

/// How hard it rains, from 0 to 1. Change it with `Battle::set_shared_state`.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rain(pub f32);

/// How wet a unit's bowstring is, from 0 to 1.
#[derive(Component, Clone, Default, Serialize)]
pub struct Wetness(pub f32);

/// Whether the log last said that it was raining.
#[derive(Resource, Clone, Default, Serialize)]
struct WasRaining(bool);

pub fn add_weather(battle: BattleBuilder, rain: Rain) -> BattleBuilder {
    battle
        .settable_state("rain", rain)
        .shared_state(WasRaining::default())
        .unit_state(|_| Wetness::default())
        .add_systems(Stage::Sense, || (tell_of_the_weather, rain_on_everyone))
}

fn tell_of_the_weather(rain: Res<Rain>, mut was_raining: ResMut<WasRaining>, log: EventLog) {
    match (std::mem::replace(&mut was_raining.0, rain.0 > 0.0), rain.0 > 0.0) {
        (false, true) => log.record("rain", "It begins to rain"),
        (true, false) => log.record("rain_stops", "The rain stops"),
        _ => {}
    }
}

fn rain_on_everyone(
    battle: BattleInfo,
    rain: Res<Rain>,
    mut units: UnitQuery<(&mut Wetness, &mut Effects)>,
) {
    let wetting = (rain.0 / SOAKS - 1.0 / DRIES) * battle.delta_secs();
    for (_, (mut wetness, mut effects)) in units.iter_mut() {
        wetness.0 = (wetness.0 + wetting).clamp(0.0, 1.0);
        effects.scale_sight(1f32.lerp(SIGHT_IN_RAIN, rain.0));
        effects.scale_missiles(1f32.lerp(SOAKED_BOW, wetness.0));
    }
}

#[cfg(test)]
mod tests;
