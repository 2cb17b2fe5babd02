//! Units' ids and ranks.

use serde::Serialize;

/// A unit's number within its battle, counted from 0 across both sides and never reused.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, serde::Deserialize,
)]
#[serde(transparent)]
pub struct UnitId(pub u32);

impl UnitId {
    /// The unit's place in `Battle::units`.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A unit's rank, which is separate from its role.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Rank {
    /// No officer.
    Private,
    /// Every fifth unit, unless the scenario sets `troops_per_captain`.
    Captain,
    /// A side's first unit.
    General,
}
