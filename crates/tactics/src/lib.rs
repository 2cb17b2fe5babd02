//! What can be worked out with no ECS and no true state: an officer's picture, his manoeuvres, their
//! rehearsal and his choice among them, and the model of a melee.

mod body_estimate;
mod manoeuvre_choice;
mod manoeuvres;
mod mdp;
mod picture;
mod rehearsal;
mod rng;
mod task;
mod tick;

pub use body_estimate::KnownMan;
pub use manoeuvre_choice::{Candidate, Circumstances, is_under_attack};
pub use manoeuvres::{Surroundings, in_reserve, next_call};
pub use mdp::{Choice, EnemyGuard, MdpState, STATES, choices, phase_odds};
pub use picture::{Holder, KnownBody, Picture, Quality};
pub use rng::{Purpose, RandomStreams, in_disc, pick};
pub use task::{BodyTask, Call, Errand, Goal, Mission, TaskStep};
pub use tick::Tick;
