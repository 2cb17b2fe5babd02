//! The controls that experiments compare the chain of command with.

mod leaderless;
mod random_control;

use warhive_scenario::Mode;

use leaderless::call_the_swarm;
use random_control::{pick_random_retreats, pick_random_states};

use crate::core::{Registry, Stage};

pub fn register(registry: &mut Registry) {
    registry.system_if(
        |rules| rules.settings.has_mode(Mode::Random),
        Stage::Communicate,
        pick_random_retreats,
    );
    registry.system_if(
        |rules| rules.settings.has_mode(Mode::Leaderless),
        Stage::Assess,
        call_the_swarm,
    );
    registry.system_if(
        |rules| rules.settings.has_mode(Mode::Random),
        Stage::Direct,
        pick_random_states,
    );
}
