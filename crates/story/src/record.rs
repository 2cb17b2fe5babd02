//! Where each body has been, and what it was doing, second by second.

use bevy_math::Vec2;
use warhive_scenario::{Scenario, Side, UnitId};
use warhive_sim::{Battle, BodyAim, BodyOfTroops, Event, EventKind};

use crate::{
    aims::{Doing, aim_in_words, body_name, judge, weight},
    log_entry::Entry,
    narrator::{Line, side_title},
};

/// A new aim must last this many seconds to count. One that is news, as a rout is, must last this many.
const SETTLES: (u8, u8) = (4, 2);

/// With this many bodies in all its frames, every other frame is dropped.
const MOST_PLOTTED: usize = 40_000;

/// A body that has broken stays so until this share of it stands again.
const RALLIED: f32 = 0.45;

#[derive(Clone, Debug)]
pub struct Plotted {
    pub troops: BodyOfTroops,
    pub doing: Doing,
    /// Another aim that it seems to have, and for how many seconds.
    next: (BodyAim, u8),
}

#[derive(Clone, Debug)]
pub struct Frame {
    pub tick: u32,
    pub bodies: Vec<Plotted>,
    /// Each side's, while he is on the field.
    pub commanders: Vec<(Side, UnitId, Vec2)>,
    pub couriers: Vec<(Side, UnitId, Vec2)>,
}

impl Frame {
    /// Each body keeps the aim that it had in `last`.
    pub fn of(battle: &Battle, last: Option<&Self>) -> Self {
        let (bodies, couriers) = battle.bodies();
        let plot = |troops: &BodyOfTroops| {
            let known = last.and_then(|it| it.body(troops.side, troops.shape.group));
            let (doing, next) = known.map_or_else(
                || (judge(troops, &bodies), Default::default()),
                |it| (it.doing, it.next),
            );
            Plotted { troops: troops.clone(), doing, next }
        };
        let placed = |ids: Vec<UnitId>| {
            let units = ids.into_iter().map(|id| battle.unit(id)).filter(|it| it.is_on_field());
            units.map(|it| (it.side, it.id, it.position)).collect()
        };
        Self {
            tick: battle.tick(),
            bodies: bodies.iter().map(plot).collect(),
            commanders: placed(Side::BOTH.map(|side| battle.commander(side)).into()),
            couriers: placed(couriers),
        }
    }

    pub fn body(&self, side: Side, group: Option<u8>) -> Option<&Plotted> {
        self.bodies.iter().find(|it| (it.troops.side, it.troops.shape.group) == (side, group))
    }
}

impl Plotted {
    /// Returns whether its aim has changed.
    fn follow(&mut self, seen: Doing) -> bool {
        let BodyOfTroops { shape, mustered, .. } = self.troops;
        let is_still_broken =
            self.doing.0 == BodyAim::Routs && shape.count < RALLIED * mustered as f32;
        if is_still_broken || seen.0 == self.doing.0 {
            self.doing = if is_still_broken { self.doing } else { seen };
            self.next.1 = 0;
            return false;
        }
        self.next = (seen.0, if self.next.0 == seen.0 { self.next.1 + 1 } else { 1 });
        let is_settled = seen.0 == BodyAim::Surrendered
            || self.next.1 >= if weight(seen.0) >= 2 { SETTLES.1 } else { SETTLES.0 };
        if is_settled {
            (self.doing, self.next.1) = (seen, 0);
        }
        is_settled
    }

    fn entry(&self, battle: &Battle) -> Entry {
        let (scenario, BodyOfTroops { side, shape, officer, .. }) =
            (battle.scenario(), &self.troops);
        let (side, (aim, foe)) = (*side, self.doing);
        let name =
            shape.group.map_or("The main body".into(), |_| body_name(scenario, side, shape.group));
        let text = format!("{name}: {}", aim_in_words(scenario, side, self.doing));
        let mut event = Event::by_side(
            battle.tick(),
            Some(side),
            EventKind::Aim { body: shape.group, foe, aim },
        );
        (event.unit, event.position) = (Some(*officer), Some(shape.centre));
        Entry {
            line: Line {
                seconds: battle.seconds(),
                side: Some(side),
                side_title: side_title(scenario, side),
                text,
                is_key: weight(aim) >= 3,
            },
            event,
        }
    }
}

pub struct StaffRecord {
    /// The first is the opening.
    frames: Vec<Frame>,
    /// The ticks between those that are kept. The last is kept whatever its tick.
    interval: u32,
}

impl StaffRecord {
    pub fn new(battle: &Battle) -> Self {
        Self { frames: vec![Frame::of(battle, None)], interval: battle.tick_rate() }
    }

    /// Call it after each tick. It returns the changes of aim.
    pub fn follow(&mut self, battle: &Battle) -> Vec<Entry> {
        if !battle.tick().is_multiple_of(battle.tick_rate()) && battle.outcome().is_none() {
            return Vec::new();
        }
        let mut frame = Frame::of(battle, self.frames.last());
        let all: Vec<_> = frame.bodies.iter().map(|it| it.troops.clone()).collect();
        let changed = frame
            .bodies
            .iter_mut()
            .filter_map(|it| it.follow(judge(&it.troops, &all)).then_some(&*it));
        // Foragers are no body, and the log has the retreat of a whole side already.
        let changed = changed.filter(|it| {
            it.troops.is_compact || it.troops.shape.group.is_some() || it.doing.0 == BodyAim::Routs
        });
        let entries = changed
            .filter(|it| !battle.side(it.troops.side).retreating || it.doing.0 == BodyAim::Routs);
        let entries = entries.map(|it| it.entry(battle)).collect();
        if self.frames.len() * frame.bodies.len() > MOST_PLOTTED {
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
    pub fn up_to(&self, tick: u32) -> &[Frame] {
        &self.frames[..self.frames.partition_point(|it| it.tick <= tick).max(1)]
    }
}

impl Plotted {
    pub fn aim_in_words(&self, scenario: &Scenario) -> String {
        aim_in_words(scenario, self.troops.side, self.doing)
    }
}
