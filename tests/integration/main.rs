//! Tests through the public API and the `warhive` command.

mod balance;
mod batches;
mod behaviour;
mod cli;
mod determinism;
mod orders;
mod plans;
mod properties;
mod scenarios;
mod support;
mod terrain;
#[cfg(feature = "window")]
mod window;
