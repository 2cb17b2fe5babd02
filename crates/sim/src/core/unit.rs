//! A unit's plain components: who it is, and its body.

use arrayvec::ArrayVec;
use bevy::prelude::*;
use serde::Serialize;
use warhive_scenario::{Rank, Side, State, UnitId, UnitKind, WOUNDS_REMEMBERED};
use warhive_tactics::Tick;

/// Who a unit is. It never changes.
#[derive(Component, Clone, Copy, Debug, Serialize)]
#[component(immutable)]
pub struct Identity {
    /// Its id in events.
    pub id: UnitId,
    /// Its side.
    pub side: Side,
    /// Its rank.
    pub rank: Rank,
    /// Its place in its side's deployment, counted from 1.
    pub number: u32,
    /// Which entry of its army's `units` lists it comes from. That gives its role and its stats.
    pub(crate) kind: u8,
    pub(crate) group: Option<u8>,
    /// Its own spot in the yard, so that a crowd at home spreads out.
    pub(crate) home_spot: Vec2,
}

impl Identity {
    /// Its group's place in [`Scenario::groups`](warhive_scenario::Scenario::groups), if it is in one.
    pub fn group(&self) -> Option<u8> {
        self.group
    }
}

/// Flags the aggressors' units, so that each side is stored together.
#[derive(Component, Clone, Copy, Serialize)]
pub struct Aggressor;

/// What physics knows of a unit. A unit may read its own.
#[derive(Component, Clone, Debug, Serialize)]
pub struct Body {
    #[doc(hidden)]
    pub position: Vec2,
    pub(crate) last_position: Vec2,
    #[doc(hidden)]
    pub velocity: Vec2,
    #[doc(hidden)]
    pub facing: Vec2,
    pub(crate) last_facing: Vec2,
    #[doc(hidden)]
    pub health: f32,
    #[doc(hidden)]
    pub stamina: f32,
    #[doc(hidden)]
    pub load: f32,
    #[doc(hidden)]
    pub ammunition: u32,
    /// What its speed is multiplied by in the next movement, after which this is `mount` again.
    pub(crate) speed_factor: f32,
    /// Whether an added system changed its speed in the last movement.
    #[serde(skip)]
    pub(crate) was_scaled: bool,
    /// What a borrowed horse multiplies its speed by.
    pub(crate) mount: f32,
    /// How much of a full charge it carries into its next blow, from 0 to 1.
    pub(crate) impetus: f32,
    /// Whether others see it turn its shoulders, as its controller had it do in the last movement.
    #[serde(skip)]
    pub(crate) slips: bool,
    #[doc(hidden)]
    pub strike_ready: Tick,
    pub(crate) parry_ready: Tick,
    pub(crate) last_strike: Option<Tick>,
    /// Who parried its last blow, if anyone did.
    pub(crate) parried_by: Option<UnitId>,
    /// When its latest wounds came, oldest first.
    pub(crate) wounds: ArrayVec<Tick, WOUNDS_REMEMBERED>,
    /// When it was killed, was taken prisoner or ran off the map.
    pub(crate) fell: Option<Tick>,
    /// The men that it stands for, or did when it fell. Before then, so many were killed, were taken and fled.
    pub(crate) men: u16,
    pub(crate) lost: [u16; 3],
}

/// Added systems may speed a unit up by at most this factor, so that it cannot leap obstacles.
const GREATEST_SPEED_FACTOR: f32 = 4.0;

impl Body {
    /// Metres from the map's south-west corner.
    pub fn position(&self) -> Vec2 {
        self.position
    }

    /// In metres a second.
    pub fn velocity(&self) -> Vec2 {
        self.velocity
    }

    /// The unit vector that it faces along.
    pub fn facing(&self) -> Vec2 {
        self.facing
    }

    /// The health that it has left, in the points of its role's `health`.
    pub fn health(&self) -> f32 {
        self.health
    }

    /// The stamina that it has left, in the points of its role's `stamina`.
    pub fn stamina(&self) -> f32 {
        self.stamina
    }

    /// Whether it has been killed, has been taken prisoner or has run off the map.
    pub fn has_fallen(&self) -> bool {
        self.fell.is_some()
    }

    /// Multiplies its speed in the next movement. Call it on every tick that the effect lasts.
    /// Several calls multiply together, and their product is kept between 0 and 4.
    pub fn scale_speed(&mut self, factor: f32) {
        let scaled = self.speed_factor * factor;
        self.speed_factor = if scaled > 0.0 { scaled.min(GREATEST_SPEED_FACTOR) } else { 0.0 };
    }

    /// Takes stamina away, down to none.
    pub fn spend_stamina(&mut self, amount: f32) {
        self.stamina = (self.stamina - amount.max(0.0)).max(0.0);
    }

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
            speed_factor: 1.0,
            was_scaled: false,
            mount: 1.0,
            impetus: 0.0,
            slips: false,
            strike_ready: 0,
            parry_ready: 0,
            last_strike: None,
            parried_by: None,
            wounds: default(),
            fell: None,
            men: 1,
            lost: [0; 3],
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
    /// Its body has yet to come on to the field.
    pub is_awaited: bool,
}

impl Posture {
    pub const AT_THE_START: Self =
        Self { state: State::SetUp, withdrawn: false, detached: false, is_awaited: false };
}

/// A unit about to be put on the field.
#[derive(Clone, Copy, Debug)]
pub struct NewUnit {
    pub identity: Identity,
    pub position: Vec2,
    pub facing: Vec2,
    pub men: u16,
    /// It starts with none of the components that only a full agent has.
    pub is_dormant: bool,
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

/// Turns `facing` towards `aim` by at most the rotation `widest`.
pub fn turned(facing: Vec2, aim: Vec2, widest: Vec2) -> Vec2 {
    if facing.dot(aim) >= widest.x {
        return aim;
    }
    let turn = vec2(widest.x, ops::copysign(widest.y, facing.perp_dot(aim)));
    turn.rotate(facing).normalize()
}
