//! The components that a unit has only while it is a full agent.

use bevy::prelude::*;
use serde::Serialize;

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
