//! The true state: what each unit looks like from outside, as the last tick left it.
//!
//! Senses and physics read this and write a unit's own components, so neither side moves first.

use bevy::{ecs::query::QueryFilter, prelude::*};

use super::grid::{Flags, Grid, Point};
use crate::{
    scenario::{PerSide, Rank, Side, State, UnitId},
    sim::core::{
        Body, Clock, Controller, Identity, Posture, Push, Roster, Rules, Sides, Tick, TickThreads,
    },
};

/// What can be seen of a unit.
#[derive(Clone, Copy, Debug)]
pub struct Appearance {
    pub position: Vec2,
    pub velocity: Vec2,
    pub facing: Vec2,
    pub push: Option<Push>,
    pub off_place: Option<Vec2>,
    pub slips: bool,
    pub radius: f32,
    pub fell: Option<Tick>,
    pub side: Side,
    pub rank: Rank,
    /// Its entry in its army's `units`, which its equipment shows.
    pub kind: u8,
    pub fights: bool,
    pub injured: bool,
    pub is_fighting: bool,
    pub fleeing: bool,
    /// Its flight is by plan. Only its own side can tell.
    pub feigning: bool,
    pub routed: bool,
    /// It has run off the map, and so left no body.
    pub fled: bool,
    /// A nurse has it in hand.
    pub tended: bool,
    /// These two cannot be seen. They are for counting the side's strength.
    withdrawn: bool,
    detached: bool,
}

/// A side's living units.
#[derive(Clone, Copy, Debug, Default)]
pub struct Strength {
    pub living: u32,
    pub officers: u32,
    pub fighters: u32,
    pub injured: u32,
    /// Fighters that have been ordered out of the battle, and those that have run from it.
    pub withdrawn: u32,
    pub routed: u32,
    /// Fighters under a scenario's plan.
    pub detached: u32,
}

/// The true state of everyone. It is for senses and physics only: nothing may decide from it.
#[derive(Resource, Default)]
pub struct TrueState {
    appearances: Vec<Appearance>,
    pub living: PerSide<Grid>,
    /// Those of both sides that fell too lately for everyone near to have noticed.
    pub fallen: Grid,
    pub strength: PerSide<Strength>,
}

impl Strength {
    fn add(&mut self, appearance: &Appearance) {
        self.living += 1;
        self.officers += u32::from(appearance.rank != Rank::Private);
        self.fighters += u32::from(appearance.fights);
        self.injured += u32::from(appearance.injured);
        self.withdrawn += u32::from(appearance.fights & appearance.withdrawn & !appearance.routed);
        self.routed += u32::from(appearance.fights & appearance.routed);
        self.detached += u32::from(appearance.fights & appearance.detached);
    }
}

impl Appearance {
    const UNKNOWN: Self = Self {
        position: Vec2::ZERO,
        velocity: Vec2::ZERO,
        facing: Vec2::ZERO,
        push: None,
        off_place: None,
        slips: false,
        radius: 0.0,
        fell: None,
        side: Side::Defenders,
        rank: Rank::Private,
        kind: 0,
        fights: false,
        injured: false,
        is_fighting: false,
        fleeing: false,
        feigning: false,
        routed: false,
        fled: false,
        tended: false,
        withdrawn: false,
        detached: false,
    };

    fn point(&self, id: UnitId) -> Point {
        let stands = u8::from(self.fights & (!self.fleeing | self.feigning)) * Flags::TO_FRIENDS
            + u8::from(self.fights & !self.fleeing) * Flags::TO_ENEMIES
            + u8::from(self.routed) * Flags::ROUTED
            + u8::from((self.rank != Rank::Private) & !self.routed) * Flags::LEADS;
        let facing = (self.facing * Flags::FULL).to_array().map(|part| part as i8);
        Point {
            position: self.position,
            id,
            flags: Flags { facing, stands, injured: self.injured },
        }
    }
}

impl TrueState {
    #[cfg(feature = "window")]
    pub fn appearances(&self) -> &[Appearance] {
        &self.appearances
    }

    pub fn appearance(&self, id: UnitId) -> &Appearance {
        &self.appearances[id.index()]
    }
}

type Seen = (&'static Identity, &'static Body, Ref<'static, Posture>, &'static Controller);

/// One side's part of the true state, for one thread to write.
struct Part<'a> {
    /// Those deployed, whose ids run on from this one.
    deployed: (u32, &'a mut [Appearance]),
    recruits: Vec<(u32, &'a mut Appearance)>,
    living: &'a mut Grid,
    fallen: Vec<Point>,
    strength: Strength,
}

impl Part<'_> {
    fn publish(&mut self, rules: &Rules, clock: Clock, units: &Query<Seen, impl QueryFilter>) {
        let (first_id, deployed) = &mut self.deployed;
        units.iter().for_each(|(unit, body, posture, controller)| {
            let (place, kind) = (unit.number as usize - 1, rules.kind(unit));
            let appearance = match place.checked_sub(deployed.len()) {
                None => &mut deployed[place],
                Some(recruit) => &mut *self.recruits[recruit].1,
            };
            (appearance.position, appearance.velocity, appearance.facing) =
                (body.position, body.velocity, body.facing);
            (appearance.fell, appearance.injured) =
                (body.fell, rules.is_injured(unit, body.health));
            // The rest changes only when a unit thinks, and is slow to fetch.
            if posture.is_changed() {
                *appearance = Appearance {
                    push: controller.push,
                    off_place: controller.off_place,
                    slips: controller.slips,
                    is_fighting: matches!(posture.state, State::Attack | State::Defend),
                    radius: kind.radius,
                    side: unit.side,
                    rank: unit.rank,
                    kind: unit.kind,
                    fights: kind.fights,
                    fleeing: posture.state.is_flight(),
                    feigning: posture.state == State::Withdraw,
                    routed: posture.state == State::Routed,
                    fled: posture.state == State::Fled,
                    tended: posture.state == State::Convalesce,
                    withdrawn: posture.withdrawn,
                    detached: posture.detached,
                    ..*appearance
                };
            }
        });

        // In the order of ids, so that the grids do not depend on how units are stored.
        let recruits = self.recruits.iter().map(|(id, appearance)| (*id, &**appearance));
        (*first_id..).zip(&**deployed).chain(recruits).for_each(
            |(id, appearance)| match appearance.fell {
                None => {
                    self.strength.add(appearance);
                    self.living.incoming.push(appearance.point(UnitId(id)));
                }
                Some(fell) if clock.now - fell <= rules.think_period && !appearance.fled => {
                    self.fallen.push(appearance.point(UnitId(id)));
                }
                Some(_) => {}
            },
        );
        self.living.rebuild();
    }
}

pub fn publish(
    rules: Res<Rules>,
    clock: Res<Clock>,
    roster: Res<Roster>,
    threads: Res<TickThreads>,
    truth: ResMut<TrueState>,
    (defenders, aggressors): Sides<Seen>,
) {
    let truth = truth.into_inner();
    let newcomers = roster.0[truth.appearances.len()..].iter().map(|&entity| {
        let side = if defenders.contains(entity) { Side::Defenders } else { Side::Aggressors };
        Appearance { side, ..Appearance::UNKNOWN }
    });
    truth.appearances.extend(newcomers);

    let mut appearances = &mut truth.appearances[..];
    let mut sizes = Side::BOTH.into_iter().map(|side| &rules.scenario.orders_of_battle[side]);
    let mut parts = truth.living.each_mut().map(|living| {
        let order = sizes.next().expect("there are two sides");
        let deployed =
            appearances.split_off_mut(..order.units.len()).expect("all are on the roster");
        Part {
            deployed: (order.first_id, deployed),
            recruits: Vec::new(),
            living,
            fallen: Vec::new(),
            strength: default(),
        }
    });
    for (id, appearance) in ((roster.0.len() - appearances.len()) as u32..).zip(appearances) {
        parts[appearance.side as usize].recruits.push((id, appearance));
    }
    let ([first, second], rules, clock) = (&mut parts, &*rules, *clock);
    threads.both(
        || first.publish(rules, clock, &defenders),
        || second.publish(rules, clock, &aggressors),
    );

    truth.strength = parts.each_ref().map(|part| part.strength).into();
    truth.fallen.incoming.extend(parts.into_iter().flat_map(|part| part.fallen));
    truth.fallen.rebuild();
}
