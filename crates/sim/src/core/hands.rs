//! Who has a button pressed. Few do, so one look at every controller serves all that act on them.

use bevy::prelude::*;
use warhive_scenario::UnitId;

use super::{columns::Units, controller::Controller, parallel::TickThreads, unit::Identity};

/// Those who strike, shoot or work in this tick, in the order of their ids.
#[derive(Resource, Default)]
pub struct Hands(pub Vec<UnitId>);

pub fn list_hands(
    threads: Res<TickThreads>,
    mut hands: ResMut<Hands>,
    mut units: Units<(&Identity, &Controller)>,
) {
    let mut found = vec![Vec::new(); threads.size()];
    threads.each_unit(
        &mut units,
        &mut found,
        |(_, it)| it.strike.is_some() | it.shoot.is_some() | it.work.is_some(),
        |(unit, _), found| found.push(unit.id),
    );
    hands.0 = found.concat();
    hands.0.sort_unstable();
}
