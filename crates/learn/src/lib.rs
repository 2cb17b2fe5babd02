//! Battles as episodes for learning agents, who act only through a person's inputs.

mod agents;
mod arena;
mod episode;
mod features;
mod game;
mod officers;
mod state;
mod units;

pub use agents::Control;
pub use arena::{Actions, Arena, ArenaSnapshot};
pub use episode::Episode;
pub use game::{Game, Setup};
