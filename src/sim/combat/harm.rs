//! What a blow, a missile or an intervention does to the unit that it falls on.

use bevy::{
    ecs::{query::QueryData, system::SystemParam},
    prelude::*,
};
use serde::Serialize;

use crate::{
    scenario::{State, UnitId},
    sim::core::{
        Body, Clock, Controller, EventKind, Events, Identity, Posture, ThinkSchedule, remember,
    },
};

/// What a unit's mind must take in.
pub enum Hurt {
    /// With the cosine of the angle between the unit's facing and where the blow came from.
    Struck(f32),
    Fell(State),
}

/// Those that minds have yet to take in. It is empty between ticks.
#[derive(Resource, Default)]
pub struct Hurts(pub Vec<(UnitId, Hurt)>);

#[derive(Resource, Clone, Default, Serialize)]
pub struct BloodIsDrawn(bool);

#[derive(QueryData)]
#[query_data(mutable)]
pub struct Victim {
    pub unit: &'static Identity,
    pub body: &'static mut Body,
    posture: &'static mut Posture,
    schedule: &'static mut ThinkSchedule,
    controller: &'static mut Controller,
}

#[derive(SystemParam)]
pub struct Harm<'w> {
    clock: Res<'w, Clock>,
    pub events: ResMut<'w, Events>,
    hurts: ResMut<'w, Hurts>,
    blood_is_drawn: ResMut<'w, BloodIsDrawn>,
}

impl Harm<'_> {
    /// A blow is felt whether or not it wounds.
    pub fn strike(&mut self, victim: &Identity, bearing: f32) {
        self.hurts.0.push((victim.id, Hurt::Struck(bearing)));
    }

    /// An intervention has no `striker`.
    pub fn wound(&mut self, victim: &mut VictimItem, damage: f32, striker: Option<&Identity>) {
        victim.body.health -= damage;
        remember(&mut victim.body.wounds, self.clock.now);
        if let Some(striker) = striker.filter(|_| !self.blood_is_drawn.0) {
            self.blood_is_drawn.0 = true;
            self.events.record(striker, EventKind::FirstBlood);
        }
    }

    pub fn kill(&mut self, victim: &mut VictimItem, killer: Option<UnitId>) {
        victim.body.health = 0.0;
        self.fell(victim, State::Dead);
        self.events.record(victim.unit, EventKind::Death { killer });
    }

    pub fn capture(&mut self, victim: &mut VictimItem, captor: UnitId) {
        self.fell(victim, State::Captured);
        self.events.record(victim.unit, EventKind::Capture { captor });
    }

    fn fell(&mut self, victim: &mut VictimItem, state: State) {
        (victim.body.fell, victim.body.velocity) = (Some(self.clock.now), Vec2::ZERO);
        victim.posture.state = state;
        victim.schedule.die();
        *victim.controller = default();
        self.hurts.0.push((victim.unit.id, Hurt::Fell(state)));
    }
}
