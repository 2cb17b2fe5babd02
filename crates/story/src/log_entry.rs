//! One line of a battle's log, with its event.

use warhive_sim::Event;

use crate::narrator::Line;

/// A line of the log, with the event that it tells of.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LogEntry {
    /// The words.
    pub line: Line,
    /// The event.
    pub event: Event,
}

impl LogEntry {
    #[doc(hidden)]
    pub fn new(line: Line, event: Event) -> Self {
        Self { line, event }
    }
}
