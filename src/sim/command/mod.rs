//! Officers: reports go up, they assess what they believe, and orders come down.

mod assessment;
mod captain;
mod commander;
mod hierarchy;
mod manoeuvres;

pub use assessment::{beliefs_on_duty, retreat_condition, retreat_order};
use captain::lead_troops;
use commander::command_side;
use hierarchy::{give_opening_orders, report, succeed};

use crate::sim::core::{Registry, Stage};

pub fn register(registry: &mut Registry) {
    registry.opening(give_opening_orders);

    registry.system(Stage::Communicate, report);
    // An heir takes command first, so that his retreat is the whole side's.
    registry.system(Stage::Assess, succeed);
    registry.system(Stage::Assess, lead_troops);
    registry.system(Stage::Assess, command_side);
}
