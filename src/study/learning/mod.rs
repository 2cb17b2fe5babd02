//! Battles as episodes for learning agents, who act only through a person's inputs.

mod arena;
mod episode;
mod features;
mod game;
mod officers;
mod picture;
mod state;
mod units;

pub use arena::{Actions, Arena};
pub use episode::Episode;
pub use game::{Agent, Control, Game, Setup};
pub use picture::picture;
