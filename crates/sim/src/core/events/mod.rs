//! What happened in a tick. The log, the scene and `--events` are all made from these.

mod custom;
mod details;
mod kind;
mod list;

pub use custom::{CustomEvents, EventLog, list_custom_events};
pub use details::{
    Beliefs, BlowResult, BodyAim, Ending, Loss, Mishap, OrderNote, Refusal, Response,
    RetreatCondition, RetreatScope, WeighedOption,
};
pub use kind::EventKind;
pub use list::{Event, Events, KEPT_ROOM, count_men, forget_events, place_events};
pub use warhive_tactics::{HaltCause, Strain, Trigger};
