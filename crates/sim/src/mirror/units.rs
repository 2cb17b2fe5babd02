//! An entity for each unit on the field.

use bevy::prelude::*;
use warhive_scenario::{Rank, Side, State, UnitId};

use super::{
    entities::Mirrored,
    pose::{Frame, Pose},
};
use crate::omniscient::{inspect::Unit, runtime::Battle};

/// A unit that is on the field, or has fallen there. [`Battle::unit`] has more of it.
#[derive(Component, Clone, Debug)]
#[non_exhaustive]
pub struct MirroredUnit {
    /// Its id in events and inputs.
    pub id: UnitId,
    /// Its side.
    pub side: Side,
    /// The name of its role.
    pub role: String,
    /// That of one man's body, in metres.
    pub radius: f32,
    /// How many men it stands for.
    pub men: u32,
    /// What it is doing.
    pub state: State,
    /// Its share of full health.
    pub health: f32,
    /// As [`Battle::morale`] gives it.
    pub morale: Option<f32>,
    /// At the last tick but one, and at the last.
    poses: [Pose; 2],
}

/// Marks a General or a captain.
#[derive(Component, Clone, Copy, Debug)]
pub struct Officer;

/// Marks a unit that is dead or a prisoner. A rewind takes it off again.
#[derive(Component, Clone, Copy, Debug)]
pub struct Fallen;

impl MirroredUnit {
    fn of(battle: &Battle, unit: &Unit, role: String) -> Self {
        let now = Pose { position: unit.position, facing: unit.facing };
        let before = Pose { position: unit.last_position, facing: unit.last_facing };
        let Unit { id, side, radius, men, state, health, .. } = *unit;
        let poses = [if state.has_fallen() { now } else { before }, now];
        Self { id, side, role, radius, men, state, health, morale: battle.morale(id), poses }
    }

    fn pose(&self, frame: &Frame) -> Pose {
        self.poses[0].towards(self.poses[1], frame.share())
    }
}

pub fn mirror_units(
    frame: Frame,
    mut commands: Commands,
    mut mirrored: Local<Mirrored<UnitId>>,
    mut units: Query<(&mut MirroredUnit, &mut Transform, Has<Fallen>)>,
) {
    if frame.battle.as_ref().is_none_or(Res::is_changed) {
        let battle = frame.battle.as_deref();
        mirrored.begin(battle, &mut commands);
        for (battle, unit) in
            battle.into_iter().flat_map(|it| it.units().map(move |unit| (it, unit)))
        {
            if unit.is_awaited || unit.state == State::Fled {
                continue;
            }
            let kept = mirrored.keep(&unit.id).and_then(|it| Some((it, units.get_mut(it).ok()?)));
            // After a rewind, a recruit's id may be another's.
            let (entity, was_fallen) =
                match kept.filter(|(_, it)| (it.0.side, &*it.0.role) == (unit.side, unit.role)) {
                    Some((entity, (mut own, _, was_fallen))) => {
                        *own = MirroredUnit::of(battle, &unit, std::mem::take(&mut own.role));
                        (entity, was_fallen)
                    }
                    None => {
                        let own = MirroredUnit::of(battle, &unit, unit.role.into());
                        let bundle = (frame.transform(own.pose(&frame), 0.0), own);
                        let entity = mirrored.spawn(unit.id, unit.side, &mut commands, bundle);
                        commands.entity(entity).insert_if(Officer, || unit.rank != Rank::Private);
                        (entity, false)
                    }
                };
            match (was_fallen, unit.state.has_fallen()) {
                (false, true) => _ = commands.entity(entity).try_insert(Fallen),
                (true, false) => _ = commands.entity(entity).try_remove::<Fallen>(),
                _ => {}
            }
        }
        mirrored.end(&mut commands);
    }
    for (unit, mut transform, _) in &mut units {
        frame.place(&mut transform, unit.pose(&frame), 0.0);
    }
}
