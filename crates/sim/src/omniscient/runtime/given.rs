//! All that a battle has been given from outside, which is what a saved battle holds.

use bevy::prelude::*;
use warhive_scenario::{Input, StateChange};

/// More changes of an army's controls than this could not fit in a saved battle, and are not kept.
pub const MOST_INPUTS: usize = 1 << 16;

/// Each list is in the order of its ticks, and an input has the tick that it was given after.
#[derive(Resource, Clone, Default)]
pub struct Given {
    pub inputs: Vec<(u32, Input)>,
    pub changes: Vec<StateChange>,
    pub is_incomplete: bool,
    /// It was resumed, and has had all that its file holds.
    pub has_caught_up: bool,
}
