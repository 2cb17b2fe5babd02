//! The controls that experiments compare the chain of command with.

mod leaderless;
mod random_control;

use warhive_scenario::Mode;

use leaderless::call_the_swarm;
use random_control::{draw_retreats, draw_states};

use crate::core::{Registry, Stage};

pub fn register(registry: &mut Registry) {
    registry.system_if(
        |rules| rules.settings.has_mode(Mode::Random),
        Stage::Communicate,
        draw_retreats,
    );
    registry.system_if(
        |rules| rules.settings.has_mode(Mode::Leaderless),
        Stage::Assess,
        call_the_swarm,
    );
    registry.system_if(|rules| rules.settings.has_mode(Mode::Random), Stage::Direct, draw_states);
}
