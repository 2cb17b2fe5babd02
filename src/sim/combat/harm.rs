//! What a blow, a missile or an intervention does to the unit that it falls on.

use bevy::{ecs::query::QueryData, prelude::*};

use crate::{
    scenario::State,
    sim::{
        EventKind, UnitId,
        agent::{attention::Attention, controller::Controller, director::Mind, nerve::Nerve},
        clock::Clock,
        outbox::Tray,
        unit::{Body, Identity, remember},
    },
};

#[derive(QueryData)]
#[query_data(mutable)]
pub struct Mortal {
    pub unit: &'static Identity,
    pub body: &'static mut Body,
    pub nerve: &'static mut Nerve,
    mind: &'static mut Mind,
    attention: &'static mut Attention,
    controller: &'static mut Controller,
}

impl MortalItem<'_, '_> {
    pub fn wound(&mut self, clock: Clock, damage: f32) {
        self.body.health -= damage;
        remember(&mut self.body.wounds, clock.now);
    }

    pub fn die(&mut self, clock: Clock, killer: Option<UnitId>, tray: &mut Tray) {
        self.body.health = 0.0;
        self.fall(clock, State::Dead);
        tray.record(self.unit, EventKind::Death { killer });
    }

    pub fn give_up(&mut self, clock: Clock, captor: UnitId, tray: &mut Tray) {
        self.fall(clock, State::Captured);
        tray.record(self.unit, EventKind::Capture { captor });
    }

    fn fall(&mut self, clock: Clock, state: State) {
        (self.body.fell, self.body.velocity) = (Some(clock.now), Vec2::ZERO);
        self.mind.end(state);
        self.attention.die();
        *self.controller = default();
    }
}
