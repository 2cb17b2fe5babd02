//! Tests through the public API and the `warhive` command.

mod balance;
mod behaviour;
mod cli;
mod determinism;
mod properties;
mod scenarios;
mod support;
#[cfg(feature = "window")]
mod window;
