//! Blows and missiles. A blow lands only through a pair that the `SyncManager` has formed, and a
//! missile needs none.

mod blows;
mod damage;
mod missiles;
mod pairing;
mod sync_manager;

use blows::land_blows;
use damage::remove_escaped_units;
pub(super) use damage::{DamageDealer, FirstBloodDrawn, Victim};
pub use damage::{Hit, PendingHits};
pub(super) use missiles::Missiles;
pub use missiles::{Missile, aim_ahead};
use missiles::{land_missiles, launch_missiles};
pub(super) use pairing::Exchanges;
use pairing::pair_up;
pub use sync_manager::{Pair, Request, SyncManager};

use crate::core::{Registry, Stage};

pub fn register(registry: &mut Registry) {
    registry.shared_state(|start| {
        Exchanges::new(start.rules.settings.pairs.iter().map(|(a, b)| (a.action, b.action)))
    });
    registry.shared_state(|_| Missiles::default());
    registry.shared_state(|_| FirstBloodDrawn::default());
    registry.scratch::<PendingHits>();

    registry.system(Stage::Sync, pair_up);
    registry.system(Stage::Act, land_blows);
    registry.system_if(|rules| rules.settings.has_missiles(), Stage::Act, land_missiles);
    registry.system_if(|rules| rules.settings.has_missiles(), Stage::Act, launch_missiles);
    registry.system_if(|rules| rules.settings.has_morale(), Stage::Act, remove_escaped_units);
}
