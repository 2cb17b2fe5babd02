//! Adds a system and an axiom to a battle: `cargo run --example builder`.
//! `examples/thirst` is a whole mechanism in a crate of its own.

use bevy::prelude::*;
use serde::Serialize;
use warhive::{
    Battle, ScenarioSource, Side,
    extend::{Agent, AxiomResult, Body, Identity, Stage},
};

#[derive(Component, Clone, Serialize)]
struct Armour {
    is_worn: bool,
}

fn weigh_down(mut units: Query<(&Armour, &mut Body)>) {
    for (armour, mut body) in &mut units {
        body.scale_speed(if armour.is_worn { 0.5 } else { 1.0 });
    }
}

fn shed_armour(agent: &mut Agent) -> AxiomResult {
    if agent.elapsed_secs() < agent.number(0) {
        return AxiomResult::Running;
    }
    agent.state_mut::<Armour>().into_iter().for_each(|armour| armour.is_worn = false);
    AxiomResult::Done
}

fn main() -> Result {
    for plan in ["GoTo((280, 50), Run)", "[ShedArmour(5), GoTo((280, 50), Run)]"] {
        let text = format!(
            "(opening: Pitched, map: (size: (400, 300)),
              defenders: (units: [(role: Militia)], general: (at: (20, 50), plan: {plan})),
              aggressors: (units: [(role: Attacker)], general: (at: (380, 280), plan: KeepPlace)))"
        );
        let mut battle = Battle::builder(&ScenarioSource::from_text("race", text), 1)
            .unit_state(|unit: &Identity| Armour { is_worn: unit.side == Side::Defenders })
            .add_systems(Stage::Act, || weigh_down)
            .axiom("ShedArmour(seconds)", shed_armour)
            .build()?;
        while battle.seconds() < 20.0 {
            battle.step();
        }
        let runner = battle.units().next().ok_or("nobody is on the field")?;
        println!("{plan} goes {:.0} m in 20 s", runner.position.x - 20.0);
    }
    Ok(())
}
