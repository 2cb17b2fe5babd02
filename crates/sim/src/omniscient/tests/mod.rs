//! Tests of whole mechanisms, and ways for them to set a scene that no scenario can.

mod backlog;
mod chain_of_command;

use bevy::{ecs::system::RunSystemOnce, prelude::*};
use warhive_scenario::{Scenario, Side, State, UnitId};

use crate::{
    agent::Mind,
    core::{Body, Event, EventKind, Posture, Roster, ThinkSchedule},
    omniscient::{inspect::Unit, runtime::Battle, world::publish},
};

pub fn scenario(text: &str) -> Scenario {
    Scenario::parse("test", text, &[]).unwrap_or_else(|error| panic!("{error}"))
}

pub fn battle(text: &str) -> Battle {
    Battle::new(&scenario(text), 1)
}

impl Battle {
    /// A side's unit by its number, counted from 1.
    pub(crate) fn id(&self, side: Side, number: u32) -> UnitId {
        self.units().find(|unit| unit.side == side && unit.number == number).unwrap().id
    }

    pub(crate) fn ids(&self, belongs: impl Fn(&Unit) -> bool) -> Vec<UnitId> {
        self.units().filter(belongs).map(|unit| unit.id).collect()
    }

    pub(crate) fn resource<T: Resource>(&self) -> &T {
        self.world.resource()
    }

    pub(crate) fn part<T: Component>(&self, id: UnitId) -> &T {
        self.world.get(self.world.resource::<Roster>().entity(id)).unwrap()
    }

    pub(crate) fn edit<T: Component<Mutability = bevy::ecs::component::Mutable>>(
        &mut self,
        id: UnitId,
        change: impl FnOnce(&mut T),
    ) {
        super::dormancy::wake(&mut self.world, [id]);
        let entity = self.world.resource::<Roster>().entity(id);
        change(&mut self.world.get_mut(entity).unwrap());
        self.world.run_system_once(publish).unwrap();
    }

    pub(crate) fn put(&mut self, id: UnitId, position: Vec2) {
        self.edit(id, |body: &mut Body| body.position = position);
    }

    pub(crate) fn kill(&mut self, id: UnitId) {
        let now = self.tick();
        self.edit(id, |body: &mut Body| (body.health, body.fell) = (0.0, Some(now)));
        self.edit(id, |mind: &mut Mind| mind.end(State::Dead));
        self.edit(id, |posture: &mut Posture| posture.state = State::Dead);
        self.edit(id, ThinkSchedule::die);
    }

    /// Runs for this long, or to the end, and returns what happened.
    pub(crate) fn run_for(&mut self, seconds: f64) -> Vec<Event> {
        self.run_until(seconds, |_| false)
    }

    /// Runs for at most this long, stopping after the first tick with a wanted event.
    pub(crate) fn run_until(
        &mut self,
        seconds: f64,
        is_wanted: impl Fn(&EventKind) -> bool,
    ) -> Vec<Event> {
        let end = self.seconds() + seconds;
        let mut events = Vec::new();
        while self.seconds() < end && self.outcome().is_none() {
            self.step();
            events.extend_from_slice(self.events());
            if self.events().iter().any(|event| is_wanted(&event.kind)) {
                break;
            }
        }
        events
    }
}
