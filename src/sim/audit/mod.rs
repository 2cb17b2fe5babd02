//! An all-seeing observer's view of a battle, for the paper's measures. It only reads.

mod reading;
mod truth;

pub use reading::{Probe, UnitSample};
#[cfg(feature = "window")]
pub(super) use truth::Headcount;
pub use truth::RetreatCheck;
