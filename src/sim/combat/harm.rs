//! What a blow, a missile or an intervention does to the unit that it falls on.

use bevy::{ecs::query::QueryData, prelude::*};

use crate::{
    scenario::State,
    sim::{
        EventKind, UnitId,
        agent::{attention::ThinkSchedule, controller::Controller, director::Mind, nerve::Morale},
        clock::Clock,
        outbox::Outputs,
        unit::{Body, Identity, remember},
    },
};

#[derive(QueryData)]
#[query_data(mutable)]
pub struct Victim {
    pub unit: &'static Identity,
    pub body: &'static mut Body,
    pub morale: &'static mut Morale,
    mind: &'static mut Mind,
    schedule: &'static mut ThinkSchedule,
    controller: &'static mut Controller,
}

impl VictimItem<'_, '_> {
    pub fn wound(&mut self, clock: Clock, damage: f32) {
        self.body.health -= damage;
        remember(&mut self.body.wounds, clock.now);
    }

    pub fn die(&mut self, clock: Clock, killer: Option<UnitId>, outputs: &mut Outputs) {
        self.body.health = 0.0;
        self.fall(clock, State::Dead);
        outputs.record(self.unit, EventKind::Death { killer });
    }

    pub fn give_up(&mut self, clock: Clock, captor: UnitId, outputs: &mut Outputs) {
        self.fall(clock, State::Captured);
        outputs.record(self.unit, EventKind::Capture { captor });
    }

    fn fall(&mut self, clock: Clock, state: State) {
        (self.body.fell, self.body.velocity) = (Some(clock.now), Vec2::ZERO);
        self.mind.end(state);
        self.schedule.die();
        *self.controller = default();
    }
}
