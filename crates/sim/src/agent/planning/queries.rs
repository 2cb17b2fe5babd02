//! The components of a unit that its plans read and change.

use bevy::{
    ecs::{resource::IsResource, world::EntityMutExcept},
    prelude::*,
};

use super::intent::Intent;
use crate::{
    agent::{mind::Mind, plan_state::Registers},
    core::{Body, Columns, Controller, Identity, Posture, ThinkSchedule},
    formation::Member,
    knowledge::{Blackboard, Officer, Orders, Superiors},
};

pub type Planner = (
    &'static mut ThinkSchedule,
    &'static Identity,
    &'static Body,
    &'static Superiors,
    &'static mut Blackboard,
    &'static mut Orders,
    &'static mut Mind,
    &'static mut Member,
    &'static mut Registers,
    &'static mut Intent,
    &'static mut Posture,
    &'static mut Controller,
    Option<&'static mut Officer>,
);

pub type PlannerRow<'a> = <Planner as Columns>::Row<'a>;

/// Every unit, with what other programs have added. Resources are entities too, and would be claimed.
pub type WithAddedComponents<'w, 's, 'a, 'b> =
    Query<'w, 's, (Planner, AddedComponents<'a, 'b>), Without<IsResource>>;

/// All of a unit that is not in [`Planner`], and so whatever other programs have added to it.
pub type AddedComponents<'w, 's> = EntityMutExcept<
    'w,
    's,
    (
        ThinkSchedule,
        Identity,
        Body,
        Superiors,
        Blackboard,
        Orders,
        Mind,
        Member,
        Registers,
        Intent,
        Posture,
        Controller,
        Officer,
    ),
>;
