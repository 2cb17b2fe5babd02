//! A unit's plain components: who it is, and its body.

use arrayvec::ArrayVec;
use bevy::prelude::*;
use serde::Serialize;

use super::clock::Tick;
use crate::scenario::{Rank, Side, State, UnitId, UnitKind, WOUNDS_REMEMBERED};

#[derive(Component, Clone, Copy, Debug, Serialize)]
pub struct Identity {
    pub id: UnitId,
    pub side: Side,
    pub rank: Rank,
    /// Its place among its army's kinds.
    pub kind: u8,
    pub group: Option<u8>,
    /// Its place in its side's deployment, counted from 1.
    pub number: u32,
    /// Its own spot in the yard, so that a crowd at home spreads out.
    pub home_spot: Vec2,
}

/// Marks that side's units, so that two threads can each hold one side.
#[derive(Component, Clone, Copy, Serialize)]
pub struct Aggressor;

/// The defenders' units, and the aggressors'.
pub type Sides<'w, 's, D> =
    (Query<'w, 's, D, Without<Aggressor>>, Query<'w, 's, D, With<Aggressor>>);

/// What physics knows of a unit. A unit may read its own.
#[derive(Component, Clone, Debug, Serialize)]
pub struct Body {
    pub position: Vec2,
    pub last_position: Vec2,
    pub velocity: Vec2,
    pub facing: Vec2,
    pub last_facing: Vec2,
    pub health: f32,
    pub stamina: f32,
    pub load: f32,
    pub ammunition: u32,
    /// How much of a full charge it carries into its next blow, from 0 to 1.
    pub impetus: f32,
    pub strike_ready: Tick,
    pub parry_ready: Tick,
    pub last_strike: Option<Tick>,
    /// When its latest wounds came, oldest first.
    pub wounds: ArrayVec<Tick, WOUNDS_REMEMBERED>,
    /// When it was killed or taken prisoner.
    pub fell: Option<Tick>,
}

impl Body {
    pub(crate) fn new(kind: &UnitKind, position: Vec2, facing: Vec2) -> Self {
        Self {
            position,
            last_position: position,
            velocity: Vec2::ZERO,
            facing,
            last_facing: facing,
            health: kind.health,
            stamina: kind.stamina,
            load: 0.0,
            ammunition: kind.missile.ammunition,
            impetus: 0.0,
            strike_ready: 0,
            parry_ready: 0,
            last_strike: None,
            wounds: default(),
            fell: None,
        }
    }
}

/// What the world may know of a unit's mind. It is set after each thought.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Posture {
    pub state: State,
    /// It has been ordered out of the battle.
    pub withdrawn: bool,
    /// It is under a scenario's plan.
    pub detached: bool,
}

/// A unit about to be put on the field.
#[derive(Clone, Copy, Debug)]
pub struct NewUnit {
    pub identity: Identity,
    pub position: Vec2,
    pub facing: Vec2,
}

/// Each unit's entity, by id. The dead stay, so that an id is always a valid index.
#[derive(Resource, Default)]
pub struct Roster(pub Vec<Entity>);

impl Roster {
    pub fn entity(&self, id: UnitId) -> Entity {
        self.0[id.index()]
    }
}

/// Appends to a bounded memory, forgetting the oldest item if it is full.
pub fn remember<T, const N: usize>(memory: &mut ArrayVec<T, N>, item: T) {
    if memory.is_full() {
        memory.remove(0);
    }
    memory.push(item);
}
