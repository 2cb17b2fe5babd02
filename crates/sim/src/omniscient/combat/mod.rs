//! Blows and missiles. A blow lands only through a pair that the `SyncManager` has formed, and a
//! missile needs none.

mod blows;
mod harm;
mod missiles;
mod pairing;
mod sync_manager;

use blows::land_blows;
use harm::{BloodIsDrawn, let_fugitives_go};
pub(super) use harm::{Harm, Victim};
pub use harm::{Hurt, Hurts};
pub use missiles::aim_ahead;
pub(super) use missiles::{Missile, Missiles};
use missiles::{land_missiles, loose_missiles};
pub(super) use pairing::Exchanges;
use pairing::pair_up;
pub use sync_manager::{Pair, Request, SyncManager};

use crate::core::{Registry, Stage};

pub fn register(registry: &mut Registry) {
    registry.shared_state(|start| {
        Exchanges::new(start.rules.settings.pairs.iter().map(|(a, b)| (a.action, b.action)))
    });
    registry.shared_state(|_| Missiles::default());
    registry.shared_state(|_| BloodIsDrawn::default());
    registry.scratch::<Hurts>();

    registry.system(Stage::Sync, pair_up);
    registry.system(Stage::Act, land_blows);
    registry.system_if(|rules| rules.settings.has_missiles(), Stage::Act, land_missiles);
    registry.system_if(|rules| rules.settings.has_missiles(), Stage::Act, loose_missiles);
    registry.system_if(|rules| rules.settings.has_morale(), Stage::Act, let_fugitives_go);
}
