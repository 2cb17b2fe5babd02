//! One unit's mind, from its senses to its virtual controller.

mod actor;
pub mod attention;
pub mod blackboard;
pub mod controller;
pub mod director;
pub mod execution;
pub mod experts;
pub mod intent;
mod interlude;
pub mod mdp;
pub mod nerve;
mod pad;
pub mod plan;
pub mod prospects;
pub mod registers;
pub mod right_of_way;
pub mod route;
pub mod search;
pub mod sensing;
mod steering;
mod stimulus;
