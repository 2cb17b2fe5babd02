//! Officers: reports go up, they assess what they believe, and orders come down.

mod assessment;
mod body_officer;
mod captain;
mod command_post;
mod commander;
mod couriers;
mod hierarchy;
mod own_groups;
mod picture;
mod planning;
mod played;
mod sending;
mod side_command;
mod staff;

use warhive_scenario::Rank;

pub use assessment::{beliefs_on_duty, retreat_condition, retreat_order};
use body_officer::lead_bodies;
use captain::lead_troops;
use couriers::carry_orders;
use hierarchy::{give_opening_orders, report, succeed};
pub use picture::as_known_to;
pub use planning::Planning;
use played::obey_directives;
pub use played::{commands, may_place};
use side_command::command_side;
pub use staff::Staff;
use staff::plan_the_battle;

use crate::core::{Registry, Stage};

pub fn register(registry: &mut Registry) {
    registry
        .unit_state(|unit, _| (unit.identity.rank != Rank::Private).then(|| (Staff::default(),)));
    registry.before_first_tick(give_opening_orders);

    registry.system(Stage::Communicate, report);
    // An heir takes command first, so that his retreat is the whole side's.
    registry.system(Stage::Assess, succeed);
    registry.system(Stage::Assess, lead_troops);
    registry.system_if(|rules| rules.settings.anyone_plans(), Stage::Assess, plan_the_battle);
    registry.system(Stage::Assess, obey_directives);
    registry.system(Stage::Assess, command_side);
    registry.system_if(|rules| rules.settings.anyone_plans(), Stage::Assess, lead_bodies);
    registry.system_if(|rules| rules.settings.anyone_plans(), Stage::Assess, carry_orders);
}
