//! Runs a battle: deployment, the tick, snapshots, a person's inputs, and the ending.

mod battle;
mod builder;
mod deferred;
mod deployment;
mod determinism;
mod effects;
mod ending;
mod given;
mod input;
mod intervention;
mod mechanisms;
mod plugin;
mod recruitment;
mod referee;
mod replay;
mod shared_registry;
mod snapshot;
mod stations;
mod tally;
mod tick;

pub use battle::Battle;
pub use builder::{BattleBuilder, BuildError, ScenarioInput};
use deferred::carry_out_deferred;
use input::{Inputs, apply_inputs};
use intervention::intervene;
use intervention::wake_for_inputs;
pub use plugin::{BattleClock, BattleEvent, StepBattle, WarhivePlugin};
use recruitment::{Recruitment, recruit};
pub use referee::Outcome;
pub(super) use referee::Referee;
use referee::conclude;
pub use snapshot::Snapshot;
pub use tally::Tally;

use crate::core::{Registry, Stage, count_men};

fn register(registry: &mut Registry) {
    registry.shared_state(|start| Recruitment::new(&start.rules));
    registry.shared_state(|start| Referee::new(&start.rules));
    registry.shared_state(|_| Inputs::default());
    registry.unhashed(|_| given::Given::default());

    registry.system_if(|rules| rules.has_dormant_men(), Stage::Input, wake_for_inputs);
    registry.system(Stage::Input, intervene);
    registry.system(Stage::Input, apply_inputs);
    registry.system(Stage::Supply, recruit);
    registry.system(Stage::Conclude, carry_out_deferred);
    registry.system_if(|rules| rules.settings.resolution > 1, Stage::Conclude, count_men);
    registry.system(Stage::Conclude, conclude);
}
