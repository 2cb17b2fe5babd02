//! The private blackboard: what a unit has seen or been told, and when. Every part is bounded.
//!
//! What it knows of its superiors is in `command::superiors`, and its orders in `command::orders`.

use arrayvec::ArrayVec;
use bevy::prelude::*;
use serde::Serialize;

use super::{prospects::WorkTargets, right_of_way::Push};
use crate::sim::{
    UnitId,
    clock::{Clock, Tick},
    unit::remember,
    world::crowd::Appearance,
};

/// How many enemies, and how many friends, a unit keeps in mind at once.
pub const ATTENDED: usize = 6;

/// For how many seconds a shout counts as just heard.
const ALARM_RINGS: f32 = 2.0;

/// An enemy as it was when last seen.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Contact {
    pub id: UnitId,
    pub position: Vec2,
    pub velocity: Vec2,
    pub radius: f32,
    pub seen: Tick,
    pub fights: bool,
    pub injured: bool,
    pub fleeing: bool,
}

impl Contact {
    pub fn of(id: UnitId, appearance: &Appearance, seen: Tick) -> Self {
        Self {
            id,
            position: appearance.position,
            velocity: appearance.velocity,
            radius: appearance.radius,
            seen,
            fights: appearance.fights,
            injured: appearance.injured,
            fleeing: appearance.fleeing,
        }
    }

    /// The gap between its body and one of this radius at `position`.
    pub fn gap(&self, position: Vec2, radius: f32) -> f32 {
        self.position.distance(position) - self.radius - radius
    }
}

/// A friend close by, at the last look.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Neighbour {
    pub push: Option<Push>,
    pub position: Vec2,
    pub velocity: Vec2,
    pub radius: f32,
}

/// An officer whom its plan has it look out for.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct WatchedOfficer {
    pub id: UnitId,
    pub position: Vec2,
    pub known: Tick,
    pub is_dead: bool,
}

/// A resource site as it was when last seen.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct SiteNote {
    pub site: u32,
    pub position: Vec2,
    pub amount: f32,
    pub seen: Tick,
}

#[derive(Component, Clone, Debug, Default, Serialize)]
pub struct Blackboard {
    pub looked: Tick,
    /// Those in sight, nearest first, and then those only remembered.
    pub enemies: ArrayVec<Contact, ATTENDED>,
    pub neighbours: ArrayVec<Neighbour, ATTENDED>,
    /// Where danger was last shouted of, or slipped from sight, and when.
    pub alarm: Option<(Vec2, Tick)>,
    /// When it last heard a friend shout.
    pub shouted_to: Option<Tick>,
    pub enemy_base: Option<Vec2>,
    /// It has been to the enemy's base and found nobody there.
    pub found_base_empty: bool,
    pub watched: Option<WatchedOfficer>,
    /// The site that it is working, or has found empty and must strike off.
    pub site: Option<SiteNote>,
    /// When it last read the dances at the base.
    pub read_dances: Option<Tick>,
    /// Where it has lately searched.
    pub visited: ArrayVec<Vec2, 12>,
    /// Deaths that it has not yet reported.
    pub fallen: ArrayVec<UnitId, 4>,
    /// Only a unit that shoots, scavenges or nurses has any.
    pub work_targets: Option<Box<WorkTargets>>,
    /// When a nurse last spoke to it.
    pub cared_for: Option<Tick>,
    /// It knows something that should not wait for its next regular report.
    pub has_news: bool,
}

impl Blackboard {
    pub fn in_sight(&self) -> impl Iterator<Item = &Contact> + Clone {
        self.enemies.iter().take_while(|enemy| enemy.seen == self.looked)
    }

    pub fn nearest_in_sight(&self) -> Option<&Contact> {
        self.in_sight().next()
    }

    /// Whether it sees a fighter this near who is not running.
    pub fn is_pressed(&self, position: Vec2, range: f32) -> bool {
        self.in_sight()
            .any(|it| it.fights && !it.fleeing && it.position.distance(position) <= range)
    }

    /// The enemy that it could shoot at.
    pub fn mark(&self) -> Option<Contact> {
        self.work_targets.as_ref()?.mark
    }

    pub fn remains(&self) -> Option<SiteNote> {
        self.work_targets.as_ref()?.remains
    }

    pub fn patient(&self) -> Option<Contact> {
        self.work_targets.as_ref()?.patient
    }

    /// Where the danger is, as far as it knows.
    pub fn threat(&self) -> Option<Vec2> {
        let seen = self.nearest_in_sight().map(|enemy| enemy.position);
        seen.or(self.alarm.map(|(position, _)| position))
    }

    pub fn heard_alarm(&self, clock: Clock) -> bool {
        self.shouted_to.is_some_and(|heard| clock.since(heard) <= ALARM_RINGS)
    }

    /// The site that it believes still has something in it.
    pub fn working_site(&self) -> Option<SiteNote> {
        self.site.filter(|note| note.amount > 0.0)
    }

    pub fn note_death(&mut self, id: UnitId) {
        if !self.fallen.contains(&id) {
            remember(&mut self.fallen, id);
        }
    }

    /// Returns whether this is the first that it has learnt of the base.
    pub fn note_enemy_base(&mut self, position: Vec2) -> bool {
        let is_news = self.enemy_base.is_none();
        self.enemy_base.get_or_insert(position);
        self.has_news |= is_news;
        is_news
    }
}
