//! Officers: reports go up, they assess what they believe, and orders come down.

mod assessment;
mod captain;
mod commander;
mod hierarchy;
mod side_command;

pub use assessment::{beliefs_on_duty, retreat_condition, retreat_order};
use captain::lead_troops;
use hierarchy::{give_opening_orders, report, succeed};
use side_command::command_side;

use crate::sim::core::{Registry, Stage};

pub fn register(registry: &mut Registry) {
    registry.before_first_tick(give_opening_orders);

    registry.system(Stage::Communicate, report);
    // An heir takes command first, so that his retreat is the whole side's.
    registry.system(Stage::Assess, succeed);
    registry.system(Stage::Assess, lead_troops);
    registry.system(Stage::Assess, command_side);
}
