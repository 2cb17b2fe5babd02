//! Who has a button pressed. Few do, so one look at every controller serves all that act on them.

use bevy::prelude::*;
use warhive_scenario::UnitId;

use super::{columns::Units, controller::Controller, parallel::TickThreads, unit::Identity};

/// Those who strike, shoot or work in this tick, in the order of their ids.
#[derive(Resource, Default)]
pub struct ActingUnits(pub Vec<UnitId>);

pub fn list_acting_units(
    threads: Res<TickThreads>,
    mut acting: ResMut<ActingUnits>,
    mut units: Units<(&Identity, &Controller)>,
) {
    let mut found = vec![Vec::new(); threads.size()];
    threads.each_unit(
        &mut units,
        &mut found,
        |(_, it)| it.strike.is_some() | it.shoot.is_some() | it.work.is_some(),
        |(unit, _), found| found.push(unit.id),
    );
    acting.0 = found.concat();
    acting.0.sort_unstable();
}
