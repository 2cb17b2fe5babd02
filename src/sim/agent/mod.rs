//! One unit's mind, from its senses to its virtual controller.

pub mod attention;
mod axioms;
pub mod blackboard;
pub mod controller;
pub mod director;
pub mod experts;
pub mod intent;
pub mod mdp;
pub mod plan;
mod route;
mod search;
pub mod sensing;
mod steering;
mod stimulus;
