//! The private blackboard: what a unit has seen or been told, and when. Every part is bounded.
//!
//! What it knows of its superiors is in `superiors`, and the orders that it holds in `orders`.

use arrayvec::ArrayVec;
use bevy::prelude::*;
use serde::Serialize;
use warhive_scenario::{ForagingTask, UnitId, UnitKind};
use warhive_tactics::Tick;

use crate::{
    core::{Clock, LazyList, Push, remember},
    omniscient::messaging::{ATTENDED, Contact, SiteNote},
};

/// For how many seconds a shout counts as just heard.
const ALARM_RINGS: f32 = 2.0;

/// A friend close by, at the last look.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Neighbour {
    pub push: Option<Push>,
    pub position: Vec2,
    pub velocity: Vec2,
    pub radius: f32,
    pub off_place: Option<Vec2>,
    pub is_injured: bool,
    pub is_fighting: bool,
    pub is_fleeing: bool,
}

/// An officer whom its plan has it look out for.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct WatchedOfficer {
    pub id: UnitId,
    pub position: Vec2,
    pub known: Tick,
    pub is_dead: bool,
}

impl WatchedOfficer {
    /// One whom it has yet to see, and expects to find there.
    pub fn sought_at(id: UnitId, position: Vec2) -> Box<Self> {
        Box::new(Self { id, position, known: 0, is_dead: false })
    }
}

/// A nurse can call a patient out of the line from this near, in metres.
pub const WITHIN_CALL: f32 = 5.0;

/// What a unit that shoots, scavenges or nurses looks out for.
#[derive(Clone, Debug, Default, Serialize)]
pub struct WorkTargets {
    pub mark: Option<Contact>,
    pub remains: Option<SiteNote>,
    pub patient: Option<Contact>,
}

impl WorkTargets {
    pub fn of(kind: &UnitKind) -> Option<Box<Self>> {
        (kind.shoots() || kind.scavenges || kind.nurses).then(default)
    }
}

/// What few units ever hold is boxed, so that a million fit in memory.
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
    pub watched: Option<Box<WatchedOfficer>>,
    /// The site that it is working, or has found empty and must strike off.
    pub site: Option<Box<SiteNote>>,
    /// Where to turn if its site is empty: another in sight, or its second choice among the dances.
    pub spare_site: Option<Box<SiteNote>>,
    /// A site that it found empty and has left for another, and has yet to strike off.
    pub emptied_site: Option<Box<SiteNote>>,
    pub task: ForagingTask,
    /// When it last read the dances at the base.
    pub read_dances: Option<Tick>,
    /// Where it has lately searched.
    pub visited: LazyList<Vec2, 12>,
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

    #[inline]
    pub fn nearest_in_sight(&self) -> Option<&Contact> {
        self.in_sight().next()
    }

    /// Whether it sees a fighter this near who is not running.
    pub fn is_pressed(&self, position: Vec2, range: f32) -> bool {
        self.in_sight()
            .any(|it| it.fights && !it.fleeing && it.position.distance(position) <= range)
    }

    /// The enemy that it could shoot at.
    pub fn missile_target(&self) -> Option<Contact> {
        self.work_targets.as_ref()?.mark
    }

    pub fn remains(&self) -> Option<SiteNote> {
        self.work_targets.as_ref()?.remains
    }

    pub fn patient(&self) -> Option<Contact> {
        self.work_targets.as_ref()?.patient
    }

    /// Where the danger is, as far as it knows.
    #[inline]
    pub fn threat(&self) -> Option<Vec2> {
        let seen = self.nearest_in_sight().map(|enemy| enemy.position);
        seen.or(self.alarm.map(|(position, _)| position))
    }

    pub fn heard_alarm(&self, clock: Clock) -> bool {
        self.shouted_to.is_some_and(|heard| clock.since(heard) <= ALARM_RINGS)
    }

    /// The site that it believes still has something in it.
    #[inline]
    pub fn working_site(&self) -> Option<SiteNote> {
        self.site.as_deref().copied().filter(|note| note.amount > 0.0)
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
