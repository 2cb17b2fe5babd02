//! The places and registers that a plan can refer to.

use bevy_math::Vec2;
use serde::Serialize;

use crate::{
    format::{Node, Value},
    ranks::UnitId,
};

/// One of the registers that compound actions declare.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Register(pub(super) u32);

impl Register {
    pub(super) fn of(node: &Node) -> Option<Self> {
        let Value::Name(name, _) = &node.value else { return None };
        name.split_once(Node::TAG)?.1.parse().ok().map(Self)
    }
}

/// Somewhere that a unit can name from its blackboards. `docs/reference/plans.md` says what each means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    Home,
    Site,
    Remains,
    Patient,
    Spot,
    Ordered,
    Objective,
    Here,
    Post,
    Enemy,
    EnemyBase,
    Captain,
    Point(Vec2),
    /// Far off in this direction.
    Bearing(Vec2),
    Register(Register),
    Officer(UnitId),
}
