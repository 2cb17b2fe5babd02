//! Where each body has been, and what it was doing, second by second.

use bevy_math::Vec2;
use warhive_scenario::{Scenario, Side, UnitId};
use warhive_sim::{Battle, BodyAim, BodyOfTroops, Event, EventKind};
use warhive_tactics::KnownBody;

use crate::{
    body_activity::{Activity, aim_in_words, body_name, importance, infer_activity},
    log_entry::LogEntry,
    narrator::{Line, side_title},
};

/// A new aim must last this many seconds to count.
const SETTLING_SECONDS: u8 = 4;

/// One that is news, as a rout is, must last this many.
const NEWS_SETTLING_SECONDS: u8 = 2;

/// A new foe, with the same aim, must last this many.
const FOE_SETTLING_SECONDS: u8 = 15;

/// With this many bodies in all its frames, every other frame is dropped.
const MOST_RECORDED: usize = 40_000;

/// What the commanders believe is noted every so many seconds.
const BELIEF_SECONDS: u32 = 4;

/// A body that has broken stays so until this share of it stands again.
const RALLIED: f32 = 0.45;

/// Where a commander or a courier is.
#[derive(Clone, Copy, Debug)]
pub struct UnitMarker {
    pub side: Side,
    pub id: UnitId,
    pub at: Vec2,
}

/// Another aim that a body seems to have.
#[derive(Clone, Copy, Debug, Default)]
struct PendingAim {
    aim: BodyAim,
    /// It counts only if the aim is the one that the body has.
    foe: Option<Option<u8>>,
    /// For how long it has.
    seconds: u8,
}

#[derive(Clone, Debug)]
pub struct RecordedBody {
    pub troops: BodyOfTroops,
    pub activity: Activity,
    next: PendingAim,
}

#[derive(Clone, Debug)]
pub struct RecordedFrame {
    pub tick: u32,
    pub bodies: Vec<RecordedBody>,
    /// Each side's, while he is on the field.
    pub commanders: Vec<UnitMarker>,
    pub couriers: Vec<UnitMarker>,
    /// The enemy as each side's commander believes it to be.
    pub believed: [Vec<KnownBody>; 2],
}

impl RecordedFrame {
    /// Each body keeps the aim that it had in `last`.
    pub fn of(battle: &Battle, last: Option<&Self>) -> Self {
        let (bodies, couriers) = battle.bodies();
        let plot = |troops: &BodyOfTroops| {
            let known = last.and_then(|it| it.body(troops.side, troops.shape.group));
            let (activity, next) = known.map_or_else(
                || (infer_activity(troops, &bodies), Default::default()),
                |it| (it.activity, it.next),
            );
            RecordedBody { troops: troops.clone(), activity, next }
        };
        let placed = |ids: Vec<UnitId>| {
            let units = ids.into_iter().map(|id| battle.unit(id)).filter(|it| it.is_on_field());
            units.map(|it| UnitMarker { side: it.side, id: it.id, at: it.position }).collect()
        };
        Self {
            tick: battle.tick(),
            bodies: bodies.iter().map(plot).collect(),
            commanders: placed(Side::BOTH.map(|side| battle.commander(side)).into()),
            couriers: placed(couriers),
            believed: Side::BOTH.map(|side| match last {
                // His picture costs more to draw up than the truth does.
                Some(last)
                    if !battle.tick().is_multiple_of(BELIEF_SECONDS * battle.tick_rate()) =>
                {
                    last.believed[side as usize].clone()
                }
                _ => battle
                    .field_known_to(battle.commander(side))
                    .map_or(Vec::new(), |it| it.enemies),
            }),
        }
    }

    pub fn body(&self, side: Side, group: Option<u8>) -> Option<&RecordedBody> {
        self.bodies.iter().find(|it| (it.troops.side, it.troops.shape.group) == (side, group))
    }
}

impl RecordedBody {
    /// Returns whether its aim or its foe has changed.
    fn follow(&mut self, seen: Activity) -> bool {
        let BodyOfTroops { shape, mustered, .. } = self.troops;
        let is_still_broken =
            self.activity.aim == BodyAim::Routs && shape.count < RALLIED * mustered as f32;
        if is_still_broken || seen == self.activity {
            self.next.seconds = 0;
            return false;
        }
        let is_new_aim = seen.aim != self.activity.aim;
        let lasts = self.next.aim == seen.aim && (is_new_aim || self.next.foe == seen.foe);
        let seconds = if lasts { self.next.seconds + 1 } else { 1 };
        self.next = PendingAim { aim: seen.aim, foe: seen.foe, seconds };

        let is_settled = seen.aim == BodyAim::Surrendered
            || seconds
                >= match (is_new_aim, importance(seen.aim) >= 2) {
                    (true, true) => NEWS_SETTLING_SECONDS,
                    (true, false) => SETTLING_SECONDS,
                    (false, _) => FOE_SETTLING_SECONDS,
                };
        if is_settled {
            (self.activity, self.next.seconds) = (seen, 0);
        }
        is_settled
    }

    fn entry(&self, battle: &Battle) -> LogEntry {
        let (scenario, BodyOfTroops { side, shape, officer, .. }) =
            (battle.scenario(), &self.troops);
        let (side, Activity { aim, foe }) = (*side, self.activity);
        let name =
            shape.group.map_or("The main body".into(), |_| body_name(scenario, side, shape.group));
        let text = format!("{name}: {}", aim_in_words(scenario, side, self.activity));
        let mut event = Event::by_side(
            battle.tick(),
            Some(side),
            EventKind::Aim { body: shape.group, foe, aim },
        );
        (event.unit, event.position) = (Some(*officer), Some(shape.centre));
        LogEntry {
            line: Line {
                seconds: battle.seconds(),
                side: Some(side),
                side_title: side_title(scenario, side),
                text,
                is_key: importance(aim) >= 3,
            },
            event,
        }
    }
}

pub struct StaffRecord {
    /// The first is the opening.
    frames: Vec<RecordedFrame>,
    /// The ticks between those that are kept. The last is kept whatever its tick.
    interval: u32,
}

impl StaffRecord {
    pub fn new(battle: &Battle) -> Self {
        Self { frames: vec![RecordedFrame::of(battle, None)], interval: battle.tick_rate() }
    }

    /// Call it after each tick. It returns the changes of aim.
    pub fn follow(&mut self, battle: &Battle) -> Vec<LogEntry> {
        if !battle.tick().is_multiple_of(battle.tick_rate()) && battle.outcome().is_none() {
            return Vec::new();
        }
        let mut frame = RecordedFrame::of(battle, self.frames.last());
        let all: Vec<_> = frame.bodies.iter().map(|it| it.troops.clone()).collect();
        let changed = frame
            .bodies
            .iter_mut()
            .filter_map(|it| it.follow(infer_activity(&it.troops, &all)).then_some(&*it));
        // Foragers are no body, and the log has the retreat of a whole side already.
        let changed = changed.filter(|it| {
            it.troops.is_compact
                || it.troops.shape.group.is_some()
                || it.activity.aim == BodyAim::Routs
        });
        let entries = changed.filter(|it| {
            !battle.side(it.troops.side).retreating || it.activity.aim == BodyAim::Routs
        });
        let entries = entries.map(|it| it.entry(battle)).collect();
        if self.frames.len() * frame.bodies.len() > MOST_RECORDED {
            self.interval = self.interval.saturating_mul(2);
            let opening = self.frames[0].tick;
            self.frames.retain(|it| it.tick == opening || it.tick.is_multiple_of(self.interval));
        }
        if self.frames.len() > 1 {
            self.frames.pop_if(|it| !it.tick.is_multiple_of(self.interval));
        }
        self.frames.push(frame);
        entries
    }

    pub fn forget_after(&mut self, tick: u32) {
        self.frames.truncate(self.up_to(tick).len());
    }

    /// There is always at least one.
    pub fn up_to(&self, tick: u32) -> &[RecordedFrame] {
        &self.frames[..self.frames.partition_point(|it| it.tick <= tick).max(1)]
    }
}

impl RecordedBody {
    pub fn aim_in_words(&self, scenario: &Scenario) -> String {
        aim_in_words(scenario, self.troops.side, self.activity)
    }
}
