//! The controls that experiments compare the chain of command with.

mod leaderless;
mod random_control;

use leaderless::call_the_swarm;
use random_control::{draw_retreats, draw_states};

use crate::sim::core::{Registry, Stage};

pub fn register(registry: &mut Registry) {
    registry.system(Stage::Communicate, draw_retreats);
    registry.system(Stage::Assess, call_the_swarm);
    registry.system(Stage::Direct, draw_states);
}
