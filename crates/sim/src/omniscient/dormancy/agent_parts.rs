//! The components that a unit has only while it is a full agent.

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::Serialize;
use warhive_scenario::UnitId;

use crate::{
    agent::{Intent, Mind, Proposals, Registers},
    core::{Controller, ThinkSchedule},
    formation::Member,
    knowledge::{Blackboard, Orders},
};

/// With a [`ThinkSchedule`], these are all that `Registry::agent_state` has been given.
#[derive(Bundle, Clone, Default, Serialize)]
pub struct AgentParts {
    pub controller: Controller,
    pub blackboard: Blackboard,
    pub orders: Orders,
    pub member: Member,
    pub mind: Mind,
    pub registers: Registers,
    pub intent: Intent,
    pub proposals: Proposals,
}

pub type WholeAgent = (ThinkSchedule, AgentParts);

/// The minds of those who retreat or pursue. A routed man has no orders to remember, and needs none.
#[derive(Resource, Clone, Default, Serialize, Deref, DerefMut)]
pub struct MindsSetAside(BTreeMap<UnitId, Box<AgentParts>>);
