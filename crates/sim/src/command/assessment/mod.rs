//! An officer's assessment of whether to retreat. C1 to C5 are in `retreat_conditions`.

mod retreat;
mod retreat_conditions;

pub use retreat::{beliefs_on_duty, cause_to_retreat, retreat_order, stand_is_over};
pub use retreat_conditions::retreat_condition;
