//! The world as it truly is: the map, the bodies on it, and the resources.

mod economy;
mod grid;
mod map_generation;
mod movement;
mod true_state;

pub(super) use economy::Economy;
pub use economy::{BaseStocks, NURSING_RANGE, Site};
use economy::{do_work, heap_remains};
pub(super) use grid::{Flags, FourFlags, Point};
pub(super) use map_generation::generate_map;
use movement::move_bodies;
pub use true_state::Appearance;
pub(super) use true_state::{Strength, TrueState, publish};

use crate::core::{Registry, Stage};

pub fn register(registry: &mut Registry) {
    registry.shared_state(|start| Economy::new(&start.rules.settings, &start.sites));
    registry.scratch::<TrueState>();

    registry.system(Stage::Move, move_bodies);
    registry.system(Stage::Supply, do_work);
    registry.system(Stage::Conclude, publish);
    registry.system_if(|rules| rules.settings.has_scavengers(), Stage::Conclude, heap_remains);
}
