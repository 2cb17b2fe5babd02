//! The built-in mechanisms that another program can switch off.

/// A part of the battle that [`BattleBuilder::without`](crate::BattleBuilder::without) switches off, so that
/// your own can take its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mechanism {
    /// All that wears morale down or holds it up. Men still waver, run and rally, by your
    /// [`Effects`](crate::Effects) alone.
    Morale,
    /// The harm of blows and missiles. In a battle of blows, their events still give the damage that they would do.
    Wounds,
    /// The pathfinder, the attacker and the flocker. Only your experts then steer.
    Steering,
    /// Gathering, scavenging, unloading and healing.
    Work,
}

/// How another program has changed the rules.
#[derive(Clone, Debug, Default)]
pub struct RuleChanges {
    pub switched_off: Vec<Mechanism>,
    pub has_experts: bool,
}

impl RuleChanges {
    /// A dormant man is steered by his body, and consults no expert.
    pub fn allow_dormancy(&self) -> bool {
        !self.has_experts && !self.switched_off.contains(&Mechanism::Steering)
    }
}
