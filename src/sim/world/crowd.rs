//! What each unit looks like from outside, as the last tick left it.
//!
//! Units read this and write their own components, so neither side moves first.

use bevy::prelude::*;

use super::grid::{Grid, Point};
use crate::{
    scenario::{PerSide, Side, State},
    sim::{
        Rank, UnitId,
        agent::{controller::Controller, director::Mind, right_of_way::Press},
        clock::{Clock, Tick},
        command::orders::Orders,
        rules::Rules,
        unit::{Body, Identity, Roster},
    },
};

/// What can be seen of a unit.
#[derive(Clone, Copy, Debug)]
pub struct Figure {
    pub position: Vec2,
    pub velocity: Vec2,
    pub facing: Vec2,
    pub press: Option<Press>,
    pub radius: f32,
    pub died: Option<Tick>,
    pub side: Side,
    pub rank: Rank,
    pub fights: bool,
    pub injured: bool,
    pub fleeing: bool,
    /// Its flight is by plan. Only its own side can tell.
    pub feigning: bool,
}

/// A side's living units.
#[derive(Clone, Copy, Debug, Default)]
pub struct Strength {
    pub living: u32,
    pub officers: u32,
    pub fighters: u32,
    pub injured: u32,
    /// Fighters that have been ordered out of the battle.
    pub withdrawn: u32,
    /// Fighters under a scenario's plan.
    pub detached: u32,
}

/// The true state of everyone. It is for senses and physics only: nothing may decide from it.
#[derive(Resource, Default)]
pub struct Crowd {
    figures: Vec<Figure>,
    pub living: PerSide<Grid>,
    /// Those of both sides that died too lately for everyone near to have noticed.
    pub fallen: Grid,
    pub strength: PerSide<Strength>,
    scratch: Vec<Point>,
}

impl Crowd {
    pub fn figure(&self, id: UnitId) -> &Figure {
        &self.figures[id.index()]
    }
}

pub fn publish(
    rules: Res<Rules>,
    clock: Res<Clock>,
    roster: Res<Roster>,
    crowd: ResMut<Crowd>,
    units: Query<(&Identity, &Body, &Mind, &Orders, &Controller)>,
) {
    let crowd = crowd.into_inner();
    crowd.strength = default();
    crowd.figures.clear();
    for (unit, body, mind, orders, controller) in units.iter_many(&roster.0) {
        let kind = rules.kind(unit);
        let figure = Figure {
            position: body.position,
            velocity: body.velocity,
            facing: body.facing,
            press: controller.press,
            radius: kind.radius,
            died: body.died,
            side: unit.side,
            rank: unit.rank,
            fights: kind.fights,
            injured: rules.is_injured(unit, body.health),
            fleeing: mind.state.is_flight(),
            feigning: mind.state == State::Withdraw,
        };
        crowd.figures.push(figure);
        if body.died.is_none() {
            let strength = &mut crowd.strength[unit.side];
            strength.living += 1;
            strength.officers += u32::from(unit.rank != Rank::Private);
            strength.fighters += u32::from(kind.fights);
            strength.injured += u32::from(figure.injured);
            strength.withdrawn += u32::from(kind.fights && orders.is_withdrawn());
            strength.detached += u32::from(kind.fights && orders.is_detached());
        }
    }

    let mut index = |grid: &mut Grid, belongs: &dyn Fn(&Figure) -> bool| {
        let figures = crowd.figures.iter().zip(0..).filter(|(figure, _)| belongs(figure));
        crowd.scratch.clear();
        crowd.scratch.extend(
            figures.map(|(figure, id)| Point { position: figure.position, id: UnitId(id) }),
        );
        grid.rebuild(&crowd.scratch);
    };
    for side in Side::BOTH {
        index(&mut crowd.living[side], &|figure| figure.side == side && figure.died.is_none());
    }
    let is_fresh = |died: Tick| clock.now - died <= rules.think_period;
    index(&mut crowd.fallen, &|figure| figure.died.is_some_and(is_fresh));
}
