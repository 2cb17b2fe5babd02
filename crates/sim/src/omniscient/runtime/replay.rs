//! Gives a battle inputs and changes of state from outside, keeps them, and gives a saved battle's again.

use std::any::{TypeId, type_name};

use bevy::prelude::*;
use serde::Serialize;
use warhive_scenario::{Input, Pad, Rank, StateChange, UnitId};

use super::{
    battle::Battle,
    given::{Given, MOST_INPUTS},
    input::Inputs,
    shared_registry::SharedRegistry,
};
use crate::{
    agent::Mind,
    command::may_direct,
    core::{Body, Clock, Identity, Roster, Rules},
    knowledge::{Officer, Orders},
    omniscient::dormancy::stand_in_parts,
};

impl Battle {
    /// Why an input could not be carried out now.
    #[doc(hidden)]
    pub fn may_input(&self, input: Input) -> Result<(), &'static str> {
        let id = input.unit();
        let entity = self.world.resource::<Roster>().0.get(id.index());
        let entity = self.world.entity(*entity.ok_or("there is no such unit")?);
        let (unit, body) = entity.components::<(&Identity, &Body)>();
        let orders =
            entity.get::<Orders>().unwrap_or_else(|| &stand_in_parts(&self.world, id).orders);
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
        officer.map_or(Ok(()), |it| may_direct(rules, unit, it, orders, input))
    }

    /// Queues an input for the next tick. An error says why it cannot be carried out.
    pub fn input(&mut self, input: Input) -> Result<(), &'static str> {
        self.may_input(input)?;
        let now = self.now();
        self.world.resource_mut::<Given>().inputs.push((now, input));
        let id = input.unit();
        let entity = self.world.entity(self.world.resource::<Roster>().entity(id));
        let (mind, officer) = entity.components::<(Option<&Mind>, Option<&Officer>)>();
        let is_driven = mind.is_some_and(|it| it.pad.is_some());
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

    fn now(&self) -> u32 {
        self.world.resource::<Clock>().now
    }

    /// Gives a new value to state that was added with [`settable_state`](crate::BattleBuilder::settable_state).
    /// Systems have it from the next tick, and snapshots and saved battles hold the change.
    pub fn set_shared_state<R: Resource + Serialize>(&mut self, value: R) -> Result<(), String> {
        let settable = &self.world.resource::<SharedRegistry>().settable;
        let Some(state) = settable.iter().find(|it| it.type_id == TypeId::of::<R>()) else {
            return Err(format!("`{}` was not added with `settable_state`", type_name::<R>()));
        };
        let value = ron::to_string(&value)
            .map_err(|why| format!("`{}` cannot be saved: {why}", state.name))?;
        self.change(StateChange { tick: self.now(), name: state.name.clone(), value })
    }

    /// By way of its text, so that it goes as its replay will.
    fn change(&mut self, change: StateChange) -> Result<(), String> {
        let settable = &self.world.resource::<SharedRegistry>().settable;
        let state = settable.iter().find(|it| it.name == change.name);
        let set = state
            .ok_or_else(|| format!("`{}` was not added with `settable_state`", change.name))?
            .set;
        set(&mut self.world, &change.value)
            .map_err(|why| format!("`{}` cannot be set: {why}", change.name))?;
        self.world.resource_mut::<Given>().changes.push(change);
        Ok(())
    }

    /// Gives it what it replays at this tick, ahead of any new input. An error is of a change that it could not make.
    pub(super) fn replay_inputs(&mut self) -> Result<(), String> {
        let (rules, now) = (self.world.resource::<Rules>(), self.now());
        let is_due = !self.world.resource::<Given>().has_caught_up;
        let saved = || {
            let saved = rules.scenario.saved_on(rules.rng.seed).filter(|_| is_due);
            saved.map(|it| (&it.inputs, &it.changes))
        };
        let replayed = self.replayed.as_ref().map(|it| (&it.inputs, &it.changes));
        let Some((inputs, changes)) = replayed.or_else(saved) else { return Ok(()) };
        let later = &inputs[inputs.partition_point(|it| it.0 < now)..];
        let due = Vec::from_iter(later.iter().take_while(|it| it.0 == now).map(|it| it.1));
        let later = &changes[changes.partition_point(|it| it.tick < now)..];
        let changes = Vec::from_iter(later.iter().take_while(|it| it.tick == now).cloned());
        if !due.is_empty() {
            let new = std::mem::take(&mut self.world.resource_mut::<Inputs>().0);
            let given = &mut self.world.resource_mut::<Given>().into_inner().inputs;
            let given_anew = given.split_off(given.partition_point(|it| it.0 < now));
            // One is refused only if the battle has gone differently, which its hash will show.
            due.into_iter().for_each(|input| _ = self.input(input));
            self.world.resource_mut::<Inputs>().0.extend(new);
            self.world.resource_mut::<Given>().inputs.extend(given_anew);
        }
        changes.into_iter().try_for_each(|it| self.change(it))
    }

    /// Fights a saved battle as far as it had gone, and leaves the rest to whoever plays it now.
    pub(super) fn catch_up(&mut self) -> Result<(), String> {
        let rules = self.world.resource::<Rules>();
        let saved = rules.scenario.saved_on(rules.rng.seed);
        let reached = saved.and_then(|it| it.reached.clone());
        // One that was saved while an input waited has no hash, and had gone as far as that input.
        let last_input = saved.and_then(|it| Some(it.inputs.last()?.0));
        let until =
            reached.as_ref().map(|it| it.0).or(last_input).ok_or("this is no saved battle")?;
        while self.now() < until && self.outcome().is_none() {
            self.replay_inputs()?;
            self.run_tick();
        }
        if reached.is_some() && self.reached() != reached {
            return Err("the battle no longer goes as it did: another release saved it, or it had other additions".into());
        }
        self.replay_inputs()?;
        self.world.resource_mut::<Given>().has_caught_up = true;
        Ok(())
    }

    /// Queues the controls of a whole army, which the caller has checked and will not release.
    #[doc(hidden)]
    pub fn drive(&mut self, pads: impl Iterator<Item = (UnitId, Pad)>) {
        let now = self.now();
        self.world.resource_scope(|world, mut waiting: Mut<Inputs>| {
            let (first, mut given) = (waiting.0.len(), world.resource_mut::<Given>());
            waiting.0.extend(pads.map(|(id, pad)| Input::Drive(id, pad)));
            let new = &waiting.0[first..];
            if given.is_incomplete || given.inputs.len() + new.len() > MOST_INPUTS {
                (given.inputs, given.is_incomplete) = (Vec::new(), true);
            } else {
                given.inputs.extend(new.iter().map(|&it| (now, it)));
            }
        });
    }

    /// Its inputs, each with the tick that it was given after, and its changes of state.
    #[doc(hidden)]
    pub fn given_so_far(&self) -> Result<(&[(u32, Input)], &[StateChange]), String> {
        match self.world.resource::<Given>() {
            Given { is_incomplete: true, .. } => Err(format!(
                "a saved episode may have {MOST_INPUTS} actions; use longer steps, or fewer agents"
            )),
            Given { inputs, changes, .. } => Ok((inputs, changes)),
        }
    }

    /// The tick and the state hash that a replay of its inputs should come to.
    #[doc(hidden)]
    pub fn reached(&self) -> Option<(u32, String)> {
        // Inputs that wait for the next tick are part of the hash, but not yet of a replay's.
        let is_settled = self.world.resource::<Inputs>().0.is_empty();
        is_settled
            .then(|| (self.world.resource::<Clock>().now, format!("{:016x}", self.state_hash())))
    }

    /// Has it replay these inputs, which are in the order of their ticks, and not its scenario's.
    #[doc(hidden)]
    pub fn replay(&mut self, inputs: Vec<(u32, Input)>) {
        self.replayed = Some(Given { inputs, ..default() });
    }
}
