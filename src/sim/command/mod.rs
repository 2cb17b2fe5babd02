//! The chain of command: reports go up, orders come down, and officers assess what they believe.

pub mod assess;
pub mod board;
pub mod captain;
pub mod census;
pub mod chain;
pub mod conduct;
pub mod dispatch;
pub mod line;
pub mod officer;
pub mod order;
pub mod orders;
pub mod post;
pub mod reports;
pub mod roll;
pub mod station;
pub mod succession;
pub mod swarm;
mod tactics;
#[cfg(test)]
mod tests;
