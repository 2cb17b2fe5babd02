//! The stages of a tick.

/// The stages of a tick, in order. They follow the paper's agent architecture. An added system runs
/// at the end of its stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stage {
    /// The clock advances, and a person's inputs and the scenario's interventions enter.
    Input,
    /// Units look at the world as the last tick left it, and write what they see on their private
    /// blackboards. It moves their morale.
    Sense,
    /// Messages arrive, and reports set out.
    Communicate,
    /// Formations move, and give their men places.
    Drill,
    /// Officers weigh what they believe, and give orders.
    Assess,
    /// The director weighs orders and percepts, and picks a state and a plan.
    Direct,
    /// The plan resolves to one axiom, which states an intent.
    Plan,
    /// The experts propose how to steer.
    Advise,
    /// The unifier merges the proposals into the virtual controller.
    Unify,
    /// The `SyncManager` pairs attackers with their targets.
    Sync,
    /// Blows and missiles land. They were aimed at the positions that `Move` is about to change.
    Act,
    /// Bodies move.
    Move,
    /// Gathering, scavenging, healing and recruiting.
    Supply,
    /// The new state is published, outputs are carried out, and the battle may end.
    Conclude,
}

impl Stage {
    /// Every stage, in order.
    pub const ALL: &[Self] = {
        use Stage::*;
        &[
            Input,
            Sense,
            Communicate,
            Drill,
            Assess,
            Direct,
            Plan,
            Advise,
            Unify,
            Sync,
            Act,
            Move,
            Supply,
            Conclude,
        ]
    };
}
