//! Whether a state network lets a man in the ranks be dormant, and so take none of its arcs.

use super::{ArcTarget, Network};
use crate::{
    format::Named,
    library::{Condition, Percept, Sense},
    settings::{State, Stimulus},
};

/// Whether a percept holds for every dormant man, or for none. Whatever would change that wakes him.
fn is_always(percept: &Percept) -> Option<bool> {
    use Sense::*;
    match percept {
        Percept::Sense(Fights) | Percept::Holds(Condition::InRanks) => Some(true),
        Percept::Sense(
            Panicked | Wavering | CaredFor | TooClose | HasMark | Nurses | Scavenges | Scouts
            | Reacting | KeepsBack | Leaving,
        )
        | Percept::Holds(Condition::KnowsPatient) => Some(false),
        Percept::Feels(least) => Some(*least == Stimulus::Quiet),
        Percept::Not(inner) => is_always(inner).map(|it| !it),
        Percept::All(parts) => parts.iter().any(|it| is_always(it) == Some(false)).then_some(false),
        Percept::Any(parts) => parts.iter().all(|it| is_always(it) == Some(false)).then_some(false),
        _ => None,
    }
}

impl Network {
    /// Whether no arc could take a dormant man from his duty.
    pub fn allows_dormancy(&self) -> bool {
        let duties = State::ALL.iter().copied().filter(|it| it.keeps_ranks());
        duties.flat_map(|duty| self.arcs_from(duty, None, duty, 0)).all(|arc| {
            matches!(arc.to, ArcTarget::Duty | ArcTarget::Same)
                || is_always(&arc.when) == Some(false)
        })
    }
}
