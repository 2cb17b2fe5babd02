//! The turning point that the window is telling of.

use bevy::math::Rect;
use warhive_sim::{Battle, BodyAim, Event, EventKind};
use warhive_story::{Armies, Chapter, LogEntry, RecordedFrame, Story};
use warhive_terrain::Footprint;

/// The real seconds for which a caption is left to be read, and the camera stays on what it tells.
const READING: f32 = 4.0;
const LOOKING: f32 = 7.0;
/// The camera does not go to what is this many simulated seconds old.
const STALE: u32 = 90;

#[derive(Default)]
pub struct Caption {
    pub chapter: Option<Chapter>,
    /// The real seconds until another may take its place, and until the camera leaves it.
    stays: f32,
    looks: f32,
    /// That of the last entry of the log that it was made from.
    tick: Option<u32>,
}

impl Caption {
    pub fn age(&mut self, seconds: f32) {
        (self.stays, self.looks) = (self.stays - seconds, self.looks - seconds);
    }

    pub fn refresh(&mut self, battle: &Battle, log: &[LogEntry]) {
        let past = &log[..log.partition_point(|it| it.event.tick <= battle.tick())];
        let (tick, mut new) = (
            past.last().map(|it| it.event.tick),
            past.iter().rev().take_while(|it| Some(it.event.tick) > self.tick),
        );
        let is_urgent = battle.outcome().is_some() || new.any(|it| it.event.kind.takes_the_side());
        if tick == self.tick || (self.stays > 0.0 && !is_urgent) {
            return;
        }
        let latest = Story::of(battle, &Armies::of(battle.scenario()), log).latest();
        if let Some(new) =
            latest.as_ref().filter(|new| self.chapter.as_ref().is_none_or(|it| it.tick != new.tick))
        {
            // A plan is about the whole field.
            let is_a_plan = |it: &Event| {
                matches!(it.kind, EventKind::Decision { .. } | EventKind::NewOrders { .. })
            };
            let is_fresh = battle.tick() - new.tick <= STALE * battle.tick_rate()
                && !new.sentences[0].events.first().is_some_and(is_a_plan);
            (self.stays, self.looks) = (READING, if is_fresh { LOOKING } else { 0.0 });
        }
        (self.chapter, self.tick) = (latest, tick);
    }

    /// The ground of the bodies that it tells of, while it is news. Fugitives would lead the camera from the fight.
    pub fn scene(&self, now: &RecordedFrame) -> Option<Rect> {
        let chief = self.chapter.as_ref().filter(|_| self.looks > 0.0)?.chief_bodies(2);
        let bodies = chief.into_iter().filter_map(|(side, group)| now.body(side, group));
        let shapes =
            bodies.filter(|it| it.activity.aim != BodyAim::Routs).map(|it| it.troops.shape);
        shapes
            .map(|it| Footprint::new(it.centre, it.facing, it.half).bounds())
            .reduce(|a, b| a.union(b))
    }
}

#[cfg(test)]
mod tests {
    use warhive_scenario::ScenarioSource;
    use warhive_story::History;

    use super::*;

    #[test]
    fn the_camera_leaves_bodies_that_have_fled() {
        let mut battle = Battle::new(&ScenarioSource::built_in("generals").load().unwrap(), 3);
        let (mut history, mut caption) = (History::new(&battle), Caption::default());
        let mut now = loop {
            assert!(battle.outcome().is_none(), "no caption had a scene");
            history.step(&mut battle);
            caption.age(1.0);
            caption.refresh(&battle, history.log());
            let now = history.staff().up_to(battle.tick()).last();
            if let Some(now) = now.filter(|it| caption.scene(it).is_some()) {
                break now.clone();
            }
        };
        now.bodies.iter_mut().for_each(|it| it.activity.aim = BodyAim::Routs);
        assert_eq!(caption.scene(&now), None);
    }

    #[test]
    fn a_caption_waits_to_be_read_but_a_retreat_is_told_at_once_with_who_ordered_it_and_why() {
        let mut battle = Battle::new(&ScenarioSource::built_in("generals").load().unwrap(), 3);
        let (mut history, mut caption, mut told) =
            (History::new(&battle), Caption::default(), Vec::new());
        while !history.log().iter().any(|it| it.event.kind.takes_the_side()) {
            history.step(&mut battle);
            caption.refresh(&battle, history.log());
            told.extend(caption.chapter.as_ref().map(Chapter::text));
        }
        told.dedup();
        assert_eq!(told.len(), 2, "no time has passed for the reader: {told:?}");
        assert!(told[1].starts_with("Aldith ") || told[1].starts_with("Corvin "), "{told:?}");
        assert!(told[1].contains("a full retreat, because he believed"), "{told:?}");
    }
}
