//! The chain of command: who follows whom, reports up and down it, and succession.

mod holders;
mod opening;
mod reporting;
mod succession;

pub use holders::holders;
pub use opening::give_opening_orders;
pub use reporting::{report, status_of};
pub use succession::succeed;
