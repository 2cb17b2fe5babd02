//! Tests through the public API and the `warhive` command.

mod balance;
mod batches;
mod behaviour;
mod cli;
mod determinism;
mod history;
mod morale;
mod orders;
mod plans;
mod properties;
mod scenarios;
mod support;
mod terrain;
mod troops;
mod what_ifs;
#[cfg(feature = "window")]
mod window;
