//! The world as it truly is: the map, the bodies on it, and the resources.

mod dormant_movement;
mod economy;
mod grid;
mod map_generation;
mod movement;
mod true_state;

use dormant_movement::move_dormant_men;
pub(super) use economy::Economy;
pub use economy::{BaseStocks, NURSING_RANGE, Site};
use economy::{do_work, heap_remains};
pub(super) use grid::{Flags, FourFlags, Point};
pub(super) use map_generation::generate_map;
use movement::move_bodies;
pub(super) use movement::{gather_impetus, top_speed};
pub use true_state::Appearance;
pub(super) use true_state::{Strength, TrueState, publish};

use crate::core::{Mechanism, Registry, Stage};

pub fn register(registry: &mut Registry) {
    registry.shared_state(|start| Economy::new(&start.rules.settings, &start.sites));
    // It follows from the units, but partly from where they were some ticks ago.
    registry.unhashed(|_| TrueState::default());

    registry.system(Stage::Move, move_bodies);
    registry.system_if(|rules| rules.any_dormancy(), Stage::Move, move_dormant_men);
    registry.system_if(|rules| rules.has(Mechanism::Work), Stage::Supply, do_work);
    registry.system(Stage::Conclude, publish);
    registry.system_if(|rules| rules.settings.has_scavengers(), Stage::Conclude, heap_remains);
}
