//! Officers: reports go up, they assess what they believe, and orders come down.

mod assessment;
mod body_officer;
mod captain;
mod command_post;
mod commander;
mod couriers;
mod hierarchy;
mod order_delivery;
mod own_groups;
mod planning;
mod player_commands;
mod reconnaissance;
mod side_command;
mod staff;
mod tactical_picture;

use warhive_scenario::Rank;

pub use assessment::{beliefs_on_duty, retreat_condition, retreat_order};
use body_officer::lead_bodies;
use captain::lead_troops;
use couriers::carry_orders;
pub use hierarchy::{IN_PLACE, LATELY, status_of};
use hierarchy::{give_opening_orders, report, succeed_dead_commander};
pub use own_groups::may_move_group;
pub use planning::Planning;
use player_commands::send_player_directives;
pub use player_commands::{commands, may_direct};
use side_command::command_side;
pub use staff::Staff;
use staff::plan_the_battle;
pub use tactical_picture::as_known_to;

use crate::core::{Registry, Stage};

pub fn register(registry: &mut Registry) {
    registry
        .unit_state(|unit, _| (unit.identity.rank != Rank::Private).then(|| (Staff::default(),)));
    registry.unhashed(|start| start.generals.clone());
    registry.before_first_tick(give_opening_orders);

    registry.system(Stage::Communicate, report);
    // An heir takes command first, so that his retreat is the whole side's.
    registry.system(Stage::Assess, succeed_dead_commander);
    registry.system(Stage::Assess, lead_troops);
    registry.system_if(|rules| rules.settings.anyone_plans(), Stage::Assess, plan_the_battle);
    registry.system(Stage::Assess, send_player_directives);
    registry.system(Stage::Assess, command_side);
    registry.system_if(|rules| rules.settings.anyone_plans(), Stage::Assess, lead_bodies);
    registry.system_if(|rules| rules.settings.anyone_plans(), Stage::Assess, carry_orders);
}
