//! Thirst, added to Warhive through its public API. A unit that moves grows thirsty, and a thirsty
//! one slows down. Plans gain the axiom `Drink(place, seconds)` and the condition
//! `ThirstAbove(litres)`.

use bevy::prelude::*;
use serde::Serialize;
use warhive::extend::{Agent, AxiomResult, BattleBuilder, BattleInfo, Body, Stage, UnitQuery};

/// What a unit loses for each metre that it goes, on average.
const LITRES_A_METRE: f32 = 0.005;

/// A unit that lacks this many litres moves at half speed, and gets no slower.
const PARCHED: f32 = 2.0;

/// The water that a unit lacks.
#[derive(Component, Clone, Default, Serialize)]
pub struct Thirst {
    pub litres: f32,
    /// When it reached the water, in seconds since its `Drink` began.
    drinking_since: Option<f32>,
}

/// The litres that both armies have lost so far.
#[derive(Resource, Clone, Default, Serialize)]
pub struct Sweat(pub f64);

pub fn add_thirst(battle: BattleBuilder) -> BattleBuilder {
    battle
        .unit_state(|_| Thirst::default())
        .shared_state(Sweat::default())
        .add_systems(Stage::Act, || slow_the_thirsty)
        .add_systems(Stage::Move, || sweat)
        .axiom("Drink(place, seconds)", drink)
        .condition("ThirstAbove(litres)", |agent| {
            agent.state::<Thirst>().is_some_and(|thirst| thirst.litres > agent.number(0))
        })
}

fn slow_the_thirsty(mut units: Query<(&Thirst, &mut Body)>) {
    for (thirst, mut body) in &mut units {
        body.scale_speed(1.0 - 0.5 * (thirst.litres / PARCHED).min(1.0));
    }
}

fn sweat(battle: BattleInfo, mut total: ResMut<Sweat>, mut units: UnitQuery<(&Body, &mut Thirst)>) {
    // A sum of floats depends on its order, and that of a plain `Query` changes when a battle is restored.
    for (unit, (body, mut thirst)) in units.iter_mut() {
        let metres = body.velocity().length() * battle.delta_secs();
        let lost = metres * LITRES_A_METRE * (0.5 + battle.random(unit.id, 0));
        thirst.litres += lost;
        total.0 += f64::from(lost);
    }
}

/// Walks to the water, and stays there for some seconds.
fn drink(agent: &mut Agent) -> AxiomResult {
    let (water, seconds, now) = (agent.place(0), agent.number(1), agent.elapsed_secs());
    let way = agent.walk_to(water);
    let Some(thirst) = agent.state_mut::<Thirst>() else { return AxiomResult::Failed };
    if way != AxiomResult::Done {
        thirst.drinking_since = None;
        return way;
    }
    if now < *thirst.drinking_since.get_or_insert(now) + seconds {
        return AxiomResult::Running;
    }
    *thirst = Thirst::default();
    AxiomResult::Done
}

#[cfg(test)]
mod tests;
