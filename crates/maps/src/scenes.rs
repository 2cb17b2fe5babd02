//! What pictures each chapter of a story: a recorded moment, and the ground to show.

use bevy_math::{Rect, Vec2};
use warhive_sim::{Battle, BodyAim};
use warhive_story::{BodyId, Chapter, History, RecordedBody, RecordedFrame};
use warhive_tactics::KnownBody;
use warhive_terrain::Footprint;

/// A chapter is pictured this many seconds after it, so that what it tells can be seen: in blows, and in bouts.
const AFTER: [u32; 2] = [3, 40];

/// The thick of a fight has this share of the men.
const THICK: f32 = 0.8;

pub struct Scene<'a> {
    pub chapter: Chapter,
    /// From the last scene's to its own.
    pub frames: &'a [RecordedFrame],
    map: Rect,
}

pub fn id_of(body: &RecordedBody) -> BodyId {
    (body.troops.side, body.troops.shape.group)
}

pub fn is_formed(body: &RecordedBody) -> bool {
    body.troops.is_compact && body.activity.aim != BodyAim::Routs
}

/// The ground that a formed body covers, from one end of its line to the other.
pub fn stretches(body: &RecordedBody) -> Vec<Footprint> {
    let block = body.troops.block();
    match &body.troops.stretches[..] {
        _ if !is_formed(body) => Vec::new(),
        [] => vec![Footprint { centre: block.centre, facing: block.facing, half: block.half }],
        stretches => stretches.into(),
    }
}

impl Scene<'_> {
    pub fn now(&self) -> &RecordedFrame {
        &self.frames[self.frames.len() - 1]
    }

    /// At first, the ground of everyone. Later, that of the thick of the fight and of the subjects of
    /// the caption. Fugitives may run out of it.
    pub fn extent(&self) -> Rect {
        let room = |body: &RecordedBody| {
            let strays =
                body.troops.strays.iter().filter(|it| !it.is_running && !body.troops.is_compact);
            let strays = strays.map(|it| Rect::from_center_size(it.at, Vec2::ONE));
            stretches(body).iter().map(Footprint::bounds).chain(strays).reduce(|a, b| a.union(b))
        };
        let mut bodies: Vec<_> = self.now().bodies.iter().map(|it| (it, it.troops.shape)).collect();
        let men = |it: &KnownBody| it.count * if it.is_engaged { 3.0 } else { 1.0 };
        let whole: f32 = bodies.iter().map(|it| men(&it.1)).sum();
        let middle =
            bodies.iter().map(|it| it.1.centre * men(&it.1)).sum::<Vec2>() / whole.max(1.0);
        bodies.sort_by(|a, b| a.1.centre.distance(middle).total_cmp(&b.1.centre.distance(middle)));
        let mut nearer = 0.0;
        let shown = bodies.iter().filter_map(|(body, shape)| {
            let is_in_the_thick = nearer < THICK * whole;
            nearer += men(shape);
            let stood = || {
                self.frames
                    .iter()
                    .rev()
                    .find_map(|it| room(it.body(body.troops.side, shape.group)?))
            };
            match self.chapter.chief_bodies(1).contains(&id_of(body)) {
                true => stood(),
                false => room(body).filter(|_| is_in_the_thick || self.chapter.tick == 0),
            }
        });
        shown.reduce(|a, b| a.union(b)).unwrap_or(self.map)
    }
}

pub fn scenes<'a>(battle: &Battle, history: &'a History, chapters: Vec<Chapter>) -> Vec<Scene<'a>> {
    let after = AFTER[usize::from(battle.scenario().settings.has_bouts())] * battle.tick_rate();
    let limits: Vec<_> = chapters.iter().skip(1).map(|it| it.tick).chain([battle.tick()]).collect();
    let mut from = 0;
    let scene = |(index, (chapter, limit)): (usize, (Chapter, u32))| {
        let frames =
            history.staff().up_to(if index == 0 { 0 } else { (chapter.tick + after).min(limit) });
        Scene {
            chapter,
            map: Rect::from_corners(Vec2::ZERO, battle.terrain().size()),
            frames: &frames[std::mem::replace(&mut from, frames.len() - 1)..],
        }
    };
    chapters.into_iter().zip(limits).enumerate().map(scene).collect()
}
