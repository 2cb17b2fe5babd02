//! Tests through the public API and the `warhive` command.

mod answers;
mod balance;
mod batches;
mod behaviour;
mod chain_of_command;
mod cli;
mod clusters;
mod command;
mod common_sense;
mod determinism;
mod elevation;
mod elevation_files;
mod extending;
mod fog;
mod follies;
mod formations;
mod fuzz;
mod history;
mod limits;
mod mechanisms;
#[cfg(unix)]
mod mishaps;
mod morale;
mod no_effect;
mod orders;
mod overwriting;
mod plans;
mod promises;
mod properties;
mod reference;
mod release_9566022;
mod sandbox;
mod saved_battles;
mod scenarios;
mod slopes;
mod staff_map;
mod state_network;
mod structure;
mod support;
mod terrain;
mod tracks;
mod troops;
mod typing;
mod what_ifs;
#[cfg(feature = "window")]
mod window;
