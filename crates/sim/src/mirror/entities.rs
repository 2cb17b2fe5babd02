//! Which entity stands for which thing of a battle.

use std::collections::BTreeMap;

use bevy::prelude::*;
use warhive_scenario::Side;

use crate::omniscient::runtime::Battle;

/// Marks the units, bodies and missiles of the defenders.
#[derive(Component, Clone, Copy, Debug)]
pub struct Defender;

/// Marks those of the aggressors.
#[derive(Component, Clone, Copy, Debug)]
pub struct Aggressor;

/// The entities of one kind, each with whether the battle still had it at this update.
pub struct Mirrored<K> {
    /// The scenario's hash and the seed. Another battle's things are others, whatever their keys.
    battle: Option<(u64, u64)>,
    entities: BTreeMap<K, (Entity, bool)>,
}

impl<K> Default for Mirrored<K> {
    fn default() -> Self {
        Self { battle: None, entities: BTreeMap::new() }
    }
}

impl<K: Ord> Mirrored<K> {
    pub fn is_of_another(&self, battle: &Battle) -> bool {
        self.battle != Some((battle.scenario().hash(), battle.seed()))
    }

    /// Begins an update.
    pub fn begin(&mut self, battle: Option<&Battle>, commands: &mut Commands) {
        self.entities.values_mut().for_each(|(_, is_kept)| *is_kept = false);
        if battle.is_none_or(|it| self.is_of_another(it)) {
            self.battle = battle.map(|it| (it.scenario().hash(), it.seed()));
            self.end(commands);
        }
    }

    /// The entity that something had at the last update. It is kept.
    pub fn keep(&mut self, key: &K) -> Option<Entity> {
        let (entity, is_kept) = self.entities.get_mut(key)?;
        *is_kept = true;
        Some(*entity)
    }

    /// It takes the place of any that the key had.
    pub fn spawn(
        &mut self,
        key: K,
        side: Side,
        commands: &mut Commands,
        bundle: impl Bundle,
    ) -> Entity {
        let entity = match side {
            Side::Defenders => commands.spawn((Defender, bundle)).id(),
            Side::Aggressors => commands.spawn((Aggressor, bundle)).id(),
        };
        if let Some((former, _)) = self.entities.insert(key, (entity, true)) {
            commands.entity(former).try_despawn();
        }
        entity
    }

    /// Despawns those that were not kept.
    pub fn end(&mut self, commands: &mut Commands) {
        for (_, (entity, _)) in self.entities.extract_if(.., |_, (_, is_kept)| !*is_kept) {
            commands.entity(entity).try_despawn();
        }
    }
}
