//! What a person does to a battle. It enters at the start of a tick, and goes through the same
//! controller and the same couriers as everything that the agents do.

use bevy::prelude::*;
use serde::Serialize;
use warhive_scenario::{Input, Instruction, State};

use warhive_tactics::Directive;

use crate::{
    agent::{Mind, Sender},
    core::{Body, Clock, Identity, Roster, Rules, ThinkSchedule},
    knowledge::{Officer, Orders},
    omniscient::messaging::Outbox,
};

/// Those that wait for the next tick.
#[derive(Resource, Clone, Default, Serialize)]
pub struct Inputs(pub Vec<Input>);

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
            (Input::Task { group, task, .. }, Some(mut officer)) => {
                officer.take_command(Some(Directive::Task(group, task)))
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
