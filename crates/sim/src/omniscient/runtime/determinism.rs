//! Tries whether what another program has added would survive a rewind.

use bevy::prelude::*;

use super::{battle::Battle, shared_registry::SharedRegistry};
use crate::core::Roster;

/// The name of some state that differs. That of added state is preferred, since it is nearest to the cause.
fn difference(worlds: [&World; 2]) -> Option<&'static str> {
    let registry = worlds[0].resource::<SharedRegistry>();
    let differ = |[a, b]: [_; 2]| a != b;
    let shared = registry
        .shared
        .iter()
        .filter(|state| differ(worlds.map(|it| vec![(state.encode)(it, Vec::new())])));
    let units = registry.units.iter().filter(|state| {
        differ(worlds.map(|world| {
            let entities = world.resource::<Roster>().0.iter();
            Vec::from_iter(entities.map(|&it| (state.encode)(world.entity(it), Vec::new())))
        }))
    });
    shared
        .map(|it| it.name)
        .chain(units.map(|it| it.name))
        .min_by_key(|it| it.starts_with("warhive_sim"))
}

impl Battle {
    /// Fights two copies of the battle on for so many ticks. One is restored from a snapshot before each tick,
    /// with its units stored in another order. An error names the first state in which they differ.
    ///
    /// It finds what [`build`](crate::BattleBuilder::build) cannot know of: a `Local`, a `static`, change
    /// detection, other random numbers, and a result that depends on the order of a query.
    pub fn check_determinism(&self, ticks: u32) -> Result<(), String> {
        let [mut steady, mut restored] = [(); 2].map(|()| Self::from(&self.snapshot()));
        for _ in 0..ticks {
            restored = Self::of(restored.snapshot().stored(true));
            steady.step();
            restored.step();
            if steady.state_hash() != restored.state_hash() {
                return Err(format!(
                    "`{}` differs at tick {} once a snapshot is restored",
                    difference([&steady.world, &restored.world]).unwrap_or("the state"),
                    steady.world.resource::<crate::core::Clock>().now,
                ));
            }
        }
        Ok(())
    }
}
