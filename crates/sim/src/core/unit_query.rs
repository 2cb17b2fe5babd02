//! A query of units whose order a snapshot cannot change.

use bevy::{
    ecs::{
        query::{IterQueryData, ROQueryItem},
        system::SystemParam,
    },
    prelude::*,
};
use warhive_scenario::UnitId;

use super::unit::{Identity, Roster};

/// Like a `Query`, but always in the order of the units' ids, and with each one's [`Identity`]. A plain
/// `Query` has another order once a snapshot is restored.
#[derive(SystemParam)]
pub struct UnitQuery<'w, 's, D: IterQueryData + 'static> {
    roster: Res<'w, Roster>,
    units: Query<'w, 's, (&'static Identity, D)>,
}

impl<'s, D: IterQueryData + 'static> UnitQuery<'_, 's, D> {
    /// Every unit, the fallen included.
    pub fn iter(&self) -> impl Iterator<Item = (&Identity, ROQueryItem<'_, 's, D>)> {
        self.roster.0.iter().filter_map(|&entity| self.units.get(entity).ok())
    }

    /// The same, to change.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&Identity, D::Item<'_, 's>)> {
        let mut all = Vec::from_iter(self.units.iter_mut());
        all.sort_unstable_by_key(|(unit, _)| unit.id);
        all.into_iter()
    }

    /// One unit. It is `None` if the id is not from this battle.
    pub fn get(&self, id: UnitId) -> Option<(&Identity, ROQueryItem<'_, 's, D>)> {
        self.units.get(*self.roster.0.get(id.index())?).ok()
    }

    /// The same, to change.
    pub fn get_mut(&mut self, id: UnitId) -> Option<(&Identity, D::Item<'_, 's>)> {
        self.units.get_mut(*self.roster.0.get(id.index())?).ok()
    }
}
