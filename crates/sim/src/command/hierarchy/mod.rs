//! The chain of command: who follows whom, reports up and down it, and succession.

mod command_holders;
mod opening_orders;
mod reporting;
mod succession;

pub use command_holders::current_holders;
pub use opening_orders::give_opening_orders;
pub use reporting::{IN_PLACE, LATELY, report, status_of};
pub use succession::succeed_dead_commander;
