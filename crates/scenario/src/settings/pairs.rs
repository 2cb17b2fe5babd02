//! The pairs that the `SyncManager` may form, and the states that each half may require.

use super::states::State;
use crate::{
    format::{Diagnostics, Named, Node, Setting, Value},
    names,
};

names! {
    /// One unit's half of a blow.
    pub enum Exchange as "pair action" {
        /// Strikes.
        Attack,
        /// Parries.
        Defend,
        /// Is struck at.
        Hit,
        /// Is killed.
        Death,
    }
}

/// `Defend`, or `Defend(Attack, Flock)` for a unit that must be in one of those states.
#[derive(Clone, Debug)]
pub struct PairHalf {
    pub action: Exchange,
    states: Vec<State>,
}

impl PairHalf {
    pub fn allows(&self, action: Exchange, state: State) -> bool {
        self.action == action && (self.states.is_empty() || self.states.contains(&state))
    }
}

impl Setting for PairHalf {
    type Allowed = ();

    fn read(node: &Node, (): &(), diagnostics: &mut Diagnostics) -> Option<Self> {
        let Some((name, states)) = node.call() else {
            return Exchange::read_name(node, diagnostics).and(None);
        };
        let bare = Node { value: Value::Text(name.into()), origin: node.origin.clone() };
        let states: Vec<_> = states.iter().map(|it| State::read_name(it, diagnostics)).collect();
        let action = Exchange::read_name(&bare, diagnostics)?;
        Some(Self { action, states: states.into_iter().collect::<Option<_>>()? })
    }
}
