//! Battles as episodes for learning agents, who act only through a person's inputs.

mod arena;
mod episode;
mod features;
mod game;
mod officers;
mod pickling;
mod state;
mod units;

pub use arena::{Actions, Arena};
pub use episode::Episode;
pub use game::{Control, Game, Setup};
pub use pickling::{as_saved_battle, load, reached};
