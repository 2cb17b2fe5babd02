//! Battles as episodes for learning agents, who act only through a person's inputs.

mod agents;
mod arena;
mod bodies;
mod episode;
mod features;
mod game;
mod officers;
mod state;
mod tasks;
mod units;

pub use agents::{Control, PlayedUnit};
pub use arena::{Actions, Arena, ArenaSnapshot};
pub use bodies::PolicyGeneral;
pub use episode::Episode;
pub use game::{Battles, Game, Setup, played_sides};
pub use tasks::{Dials, TASKS, TaskBattles};
