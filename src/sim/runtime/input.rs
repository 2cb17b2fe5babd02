//! What a person does to a battle. It enters at the start of a tick, and goes through the same
//! controller and the same couriers as everything that the agents do.

use bevy::prelude::*;
use serde::Serialize;

use super::battle::Battle;
use crate::{
    scenario::{Address, Deed, Instruction, MOST_REINFORCEMENTS, Rank, State, UnitId},
    sim::{
        agent::{Mind, Pad, Sender},
        core::{Body, Clock, Identity, Roster, Rules, ThinkSchedule},
        knowledge::{Officer, Orders},
        messaging::Outbox,
    },
};

/// Something for [`Battle::input`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub enum Input {
    /// Takes a unit over, if that is not yet done, and holds its controls so until told otherwise.
    /// It then obeys no orders and, as an officer, gives none of its own.
    Drive(UnitId, Pad),
    /// Hands a unit back to its own mind.
    Release(UnitId),
    /// Does something to a unit from outside the battle.
    Intervene(UnitId, Deed),
    /// Has an officer send something.
    Order {
        /// Who sends it.
        officer: UnitId,
        /// Its place in [`Scenario::orders`](crate::Scenario::orders).
        order: usize,
        /// Whom a plan or a signal goes to. The built-in orders go to the officer's own troops.
        to: Address,
        /// A plan's priority. The built-in orders have their own.
        priority: f32,
        /// The place that the order means by `Ordered`.
        place: Option<Vec2>,
    },
}

/// Those that wait for the next tick.
#[derive(Resource, Clone, Default, Serialize)]
pub struct Inputs(pub Vec<Input>);

impl Input {
    fn unit(&self) -> UnitId {
        let (Self::Drive(id, _)
        | Self::Release(id)
        | Self::Intervene(id, _)
        | Self::Order { officer: id, .. }) = *self;
        id
    }
}

impl Battle {
    /// Queues an input for the next tick. An error says why it cannot be carried out.
    pub fn input(&mut self, input: Input) -> Result<(), &'static str> {
        let require = |holds: bool, otherwise| if holds { Ok(()) } else { Err(otherwise) };
        let entity = self.world.resource::<Roster>().0.get(input.unit().index());
        let (unit, body) = self
            .world
            .entity(*entity.ok_or("there is no such unit")?)
            .components::<(&Identity, &Body)>();
        let rules = self.world.resource::<Rules>();
        require(body.fell.is_none(), "that unit has fallen")?;
        match input {
            Input::Drive(_, pad) => require(pad.stick.is_finite(), "the stick is not a number")?,
            Input::Intervene(_, Deed::Reinforce(count)) => require(
                (1..=MOST_REINFORCEMENTS).contains(&count),
                "reinforcements number from 1 to 1000",
            )?,
            Input::Release(_) | Input::Intervene(..) => {}
            Input::Order { order, priority, place, .. } => {
                require(unit.rank != Rank::Private, "only an officer can give orders")?;
                require(order < rules.scenario.orders(unit.side).len(), "there is no such order")?;
                require((0.0..=1_000.0).contains(&priority), "a priority runs from 0 to 1000")?;
                let map = Rect::from_corners(Vec2::ZERO, rules.terrain.size());
                require(
                    place.is_none_or(|place| map.contains(place)),
                    "that place is off the map",
                )?;
            }
        }
        self.world.resource_mut::<Inputs>().0.push(input);
        Ok(())
    }
}

pub fn apply_inputs(
    rules: Res<Rules>,
    clock: Res<Clock>,
    roster: Res<Roster>,
    mut inputs: ResMut<Inputs>,
    mut outbox: Outbox,
    mut units: Query<(
        &mut ThinkSchedule,
        &Identity,
        &Body,
        &mut Mind,
        &mut Orders,
        Option<&mut Officer>,
    )>,
) {
    for input in inputs.0.drain(..) {
        let Ok((mut schedule, unit, body, mut mind, mut orders, officer)) =
            units.get_mut(roster.entity(input.unit()))
        else {
            continue;
        };
        if !schedule.is_alive() || matches!(input, Input::Intervene(..)) {
            continue;
        }
        schedule.thinks = true;
        match (input, officer) {
            (Input::Drive(_, pad), _) => {
                mind.end(State::Manoeuvre);
                mind.pad = Some(pad);
                orders.held = None;
            }
            (Input::Release(_), _) if mind.pad.is_some() => {
                mind.end(State::Search);
                orders.resume();
            }
            (Input::Order { order, to, priority, place, .. }, Some(officer)) => {
                outbox.one_unit(|outputs| {
                    let (officer, orders) = (officer.into_inner(), orders.into_inner());
                    let mut sender = Sender {
                        rules: &rules,
                        clock: *clock,
                        unit,
                        body,
                        officer,
                        orders,
                        outputs,
                    };
                    match rules.scenario.library.menus[unit.side][order].instruction {
                        Instruction::Command(kind) => {
                            sender.officer.requested_order = Some((kind, place))
                        }
                        Instruction::Action(action) => {
                            sender.send_plan(to, action, priority, place, &[])
                        }
                        Instruction::Signal(signal) => sender.send_signal(to, signal),
                    }
                })
            }
            _ => {}
        }
    }
}
