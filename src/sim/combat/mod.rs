//! Blows and missiles. A blow lands only through a pair that the `SyncManager` has formed, and a
//! missile needs none.

mod blows;
mod harm;
mod missiles;
mod sync_manager;

pub(super) use blows::Exchanges;
use blows::{land_blows, pair_up};
use harm::BloodIsDrawn;
pub(super) use harm::{Harm, Victim};
pub use harm::{Shock, Shocks};
#[cfg(feature = "window")]
pub(super) use missiles::Missile;
pub(super) use missiles::Missiles;
pub use missiles::aim_ahead;
use missiles::{land_missiles, loose_missiles};
pub use sync_manager::{Pair, Request, SyncManager};

use crate::sim::core::{Registry, Stage};

pub fn register(registry: &mut Registry) {
    registry.shared_state(|start| Exchanges::new(start.rules.settings.pairs.iter().copied()));
    registry.shared_state(|_| Missiles::default());
    registry.shared_state(|_| BloodIsDrawn::default());
    registry.scratch::<Shocks>();

    registry.system(Stage::Sync, pair_up);
    registry.system(Stage::Act, land_blows);
    registry.system(Stage::Act, land_missiles);
    registry.system(Stage::Act, loose_missiles);
}
