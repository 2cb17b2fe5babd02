//! What a person does to a battle. It enters at the start of a tick, and goes through the same
//! controller and the same couriers as everything that the agents do.

use std::path::Path;

use bevy::prelude::*;
use serde::Serialize;
use warhive_scenario::{Input, Instruction, Pad, Rank, State, UnitId};

use super::battle::Battle;
use crate::{
    agent::{Mind, Sender},
    command::may_place,
    core::{Body, Clock, Identity, Roster, Rules, ThinkSchedule},
    knowledge::{Directive, Officer, Orders},
    omniscient::messaging::Outbox,
};

/// Those that wait for the next tick.
#[derive(Resource, Clone, Default, Serialize)]
pub struct Inputs(pub Vec<Input>);

impl Battle {
    /// Why an input could not be carried out now.
    #[doc(hidden)]
    pub fn may_input(&self, input: Input) -> Result<(), &'static str> {
        let id = input.unit();
        let entity = self.world.resource::<Roster>().0.get(id.index());
        let entity = self.world.entity(*entity.ok_or("there is no such unit")?);
        let (unit, body, orders) = entity.components::<(&Identity, &Body, &Orders)>();
        let (rules, officer) = (self.world.resource::<Rules>(), entity.get::<Officer>());
        if body.fell.is_some() {
            return Err("that unit has fallen");
        }
        let is_for_anyone =
            matches!(input, Input::Drive(..) | Input::Release(_) | Input::Intervene(..));
        if unit.rank == Rank::Private && !is_for_anyone {
            return Err("only an officer can give orders");
        }
        input.check(&rules.scenario, unit.side)?;
        if let (Input::Place { group, post, .. }, Some(officer)) = (input, officer) {
            may_place(rules, unit, officer, orders, group, post)?;
        }
        Ok(())
    }

    /// Queues an input for the next tick. An error says why it cannot be carried out.
    pub fn input(&mut self, input: Input) -> Result<(), &'static str> {
        self.may_input(input)?;
        let id = input.unit();
        let entity = self.world.entity(self.world.resource::<Roster>().entity(id));
        let (mind, officer) = entity.components::<(&Mind, Option<&Officer>)>();
        let is_driven = mind.pad.is_some();
        let is_taken = is_driven || officer.is_some_and(|it| it.is_played);
        let waiting = &mut self.world.resource_mut::<Inputs>().into_inner().0;
        // To take a unit over and hand it back within one tick is to do nothing, and so is the reverse.
        match input {
            Input::Release(_) if !is_taken => {
                waiting.retain(|it| {
                    it.unit() != id || !matches!(it, Input::Drive(..) | Input::TakeCommand(_))
                });
                if waiting.iter().all(|it| it.unit() != id || matches!(it, Input::Intervene(..))) {
                    return Ok(());
                }
            }
            Input::Drive(..) if is_driven => waiting.retain(|it| *it != Input::Release(id)),
            Input::TakeCommand(_) if is_taken && !is_driven => {
                waiting.retain(|it| *it != Input::Release(id))
            }
            _ => {}
        }
        waiting.push(input);
        Ok(())
    }

    /// Gives it the inputs that it replays at this tick, ahead of anything new.
    pub(super) fn replay_inputs(&mut self) {
        let (rules, now) = (self.world.resource::<Rules>(), self.world.resource::<Clock>().now);
        let saved = || rules.scenario.saved_on(rules.rng.seed).map(|it| &it.inputs);
        let Some(inputs) = self.replayed.as_ref().or_else(saved) else { return };
        let later = &inputs[inputs.partition_point(|it| it.0 < now)..];
        let due: Vec<_> = later.iter().take_while(|it| it.0 == now).map(|it| it.1).collect();
        let new = std::mem::take(&mut self.world.resource_mut::<Inputs>().0);
        // One is refused only if the battle has gone differently, which its hash will show.
        due.into_iter().for_each(|input| _ = self.input(input));
        self.world.resource_mut::<Inputs>().0.extend(new);
    }

    /// Queues the controls of a whole army, which the caller has checked and will not release.
    #[doc(hidden)]
    pub fn drive(&mut self, pads: impl Iterator<Item = (UnitId, Pad)>) {
        self.world.resource_mut::<Inputs>().0.extend(pads.map(|(id, pad)| Input::Drive(id, pad)));
    }

    /// The text of a file at `path` that fights this battle again, if these are its inputs.
    #[doc(hidden)]
    pub fn as_saved_battle(&self, path: &Path, inputs: &[(u32, Input)]) -> String {
        let (rules, now) = (self.world.resource::<Rules>(), self.world.resource::<Clock>().now);
        // Inputs that wait for the next tick are part of the hash, but not yet of a replay's.
        let is_settled = self.world.resource::<Inputs>().0.is_empty();
        let reached = is_settled.then(|| (now, format!("{:016x}", self.state_hash())));
        rules.scenario.to_saved_battle(path, rules.rng.seed, reached, inputs.into())
    }

    /// Has it replay these inputs, which are in the order of their ticks, and not its scenario's.
    #[doc(hidden)]
    pub fn replay(&mut self, inputs: Vec<(u32, Input)>) {
        self.replayed = Some(inputs);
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
        if let (Input::Drive(_, pad), Some(held)) = (input, &mut mind.pad) {
            (*held, schedule.steers) = (pad, true);
            continue;
        }
        schedule.thinks = true;
        match (input, officer) {
            (Input::Drive(_, pad), _) => {
                mind.end(State::Manoeuvre);
                mind.pad = Some(pad);
                orders.held = None;
            }
            (Input::Release(_), officer) => {
                officer.into_iter().for_each(|mut it| it.is_played = false);
                if mind.pad.is_some() {
                    mind.end(State::Search);
                    orders.resume();
                }
            }
            (Input::TakeCommand(_), Some(mut officer)) => officer.take_command(None),
            (Input::Place { group, post, .. }, Some(mut officer)) => {
                officer.take_command(Some(Directive::Place(group, post)))
            }
            (Input::Manoeuvre { manoeuvre, .. }, Some(mut officer)) => {
                officer.take_command(Some(Directive::Manoeuvre(manoeuvre)))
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
