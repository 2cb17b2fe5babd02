//! The senses: the only way from the true state of the world to a blackboard.

mod eyes;
mod head_count;
mod hearing;
mod sight;
mod surroundings;
mod work_targets;

pub(super) use eyes::Eyes;
use head_count::count_heads;
use hearing::{deliver, hear_bulletins};
use sight::look;

use crate::core::{Registry, Stage};

pub fn register(registry: &mut Registry) {
    registry.system(Stage::Sense, look);
    registry.system(Stage::Sense, count_heads);
    registry.system(Stage::Communicate, deliver);
    registry.system(Stage::Communicate, hear_bulletins);
}
