//! The unit of simulated time.

pub type Tick = u32;
