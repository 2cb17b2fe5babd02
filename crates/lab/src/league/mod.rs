//! Generals set against each other on armies and ground drawn by lot, with the sides swapped.

mod drawn_battle;
mod entrant;
mod exploiters;
mod folder;
mod game;
mod page;
mod ratings;
mod refit;
mod scripts;
mod tournament;

pub use drawn_battle::{Armies, Arms, DrawnBattle, Recipe, coarsest};
pub use entrant::Entrant;
pub(crate) use exploiters::exploiter_of;
pub use game::{Game, Played};
pub use ratings::{Rating, Standings};
pub use refit::{Refit, calibration_error, refit};
pub(crate) use scripts::CRUDE;
pub use tournament::{League, Progress};
