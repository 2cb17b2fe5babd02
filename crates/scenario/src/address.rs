//! Whom an order goes to.

use serde::Serialize;

use crate::ranks::UnitId;

/// Whom an order goes to. It never goes to its sender.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum Address {
    /// The whole side.
    Side,
    /// The sender's own troops. A General's are the whole side.
    Troops,
    /// Those of them that he believes to be within so many metres.
    Nearby(f32),
    /// A captain and his troops.
    TroopsOf(UnitId),
    /// A group, by its place in the side's `groups`.
    Group(u8),
    /// One unit.
    Unit(UnitId),
    /// The friends who can hear the sender shout.
    Earshot,
}

impl Address {
    #[doc(hidden)]
    pub fn is_own_troops(self) -> bool {
        matches!(self, Self::Troops | Self::Nearby(_))
    }

    #[doc(hidden)]
    pub fn means(self, id: UnitId, group: Option<u8>, captain: Option<UnitId>) -> bool {
        match self {
            Self::Side | Self::Troops | Self::Nearby(_) | Self::Earshot => true,
            Self::TroopsOf(officer) => id == officer || captain == Some(officer),
            Self::Group(index) => group == Some(index),
            Self::Unit(unit) => id == unit,
        }
    }
}
