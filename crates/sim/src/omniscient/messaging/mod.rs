//! What can be said, and how it travels. Message loss, delay and blur are in `channel`.

mod backlog;
mod battle_line;
mod bulletin;
mod channel;
mod course;
mod destination;
mod dispatch;
mod envelope;
mod formation_slot;
mod in_flight;
mod message;
mod message_queue;
mod order;
mod outbox;
mod outgoing_message;
mod posting;
mod report;

pub use battle_line::{BattleLine, BlockInLine, ManInLine};
pub use bulletin::{Bulletin, GroupNews, HEIRS, StandingOrder};
pub use channel::Channel;
pub use course::Course;
pub use destination::Destination;
pub use dispatch::{Addressee, Dispatch, DispatchContent};
pub(super) use envelope::Envelope;
pub use formation_slot::FormationSlot;
pub use in_flight::{MessageInFlight, MessageKind, MessagesInFlight};
pub use message::Message;
pub(super) use message_queue::MessageQueue;
pub use order::{IncomingOrder, Order, OrderDetails, RegisterValue};
pub(super) use outbox::{Deferred, PendingOutputs};
pub use outbox::{Outbox, Outputs};
use posting::post_messages;
pub use report::{
    ATTENDED, BodyNews, BodyRoll, Contact, Report, ReportContents, RollEntry, SiteNote,
    SquadReport, Status,
};

use crate::core::{Registry, Stage};

pub fn register(registry: &mut Registry) {
    registry.shared_state(|_| MessageQueue::default());
    registry.scratch::<PendingOutputs>();

    // After `world` has published the distances that the messages must go.
    registry.system(Stage::Conclude, post_messages);
}
