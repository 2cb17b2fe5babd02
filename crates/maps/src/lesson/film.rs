//! What the lesson's player is given of one battle. `web/lesson/map.js` describes the same fields.

use bevy_math::{Rect, Vec2};
use serde::Serialize;
use warhive_scenario::Side;
use warhive_sim::Battle;
use warhive_story::{Armies, BodyId, History, RecordedBody, RecordedFrame};
use warhive_terrain::Footprint;

use crate::{
    inks::Inks,
    scenes::{Scene, id_of, stretches},
    sheet::shrink_of,
    svg::paint,
};

/// The bodies in all of a film's frames, and the fewest and the most frames between two chapters.
const MOST_BODIES: usize = 4_000;
const FRAMES: (usize, usize) = (4, 40);
/// A crowd is shown by at most so many men.
const MOST_STRAYS: usize = 16;
/// Two battles have parted once a body stands this many metres from its twin.
const PARTED: f32 = 1.0;

/// Places are in tenths of a metre, which keeps them whole numbers.
fn tenths(point: Vec2) -> [i32; 2] {
    (10.0 * point).round().as_ivec2().into()
}

/// Its centre, its facing in degrees, and half its depth and width.
fn block(it: Footprint) -> [i32; 5] {
    let ([x, y], [depth, width]) = (tenths(it.centre), tenths(it.half));
    [x, y, it.facing.to_angle().to_degrees().round() as i32, depth, width]
}

#[derive(Serialize)]
struct Body {
    side: usize,
    tag: String,
    name: String,
    rides: bool,
    shoots: bool,
}

/// Its place among the bodies,  its blocks, and its strays, each with 1 if he is running.
#[derive(Serialize)]
struct Standing(usize, Vec<[i32; 5]>, Vec<[i32; 3]>);

#[derive(Serialize)]
struct Frame {
    seconds: f32,
    bodies: Vec<Standing>,
    /// Each with his side first.
    generals: Vec<[i32; 3]>,
    /// What each General takes the enemy to be: a block, its men, and the seconds since he had word of it.
    believed: [Vec<([i32; 5], u64, u32)>; 2],
}

#[derive(Serialize)]
struct Chapter {
    seconds: f32,
    title: String,
    text: String,
    named: Vec<usize>,
    /// The corners of the ground to show.
    shown: [[i32; 2]; 2],
}

#[derive(Serialize)]
pub struct Film {
    shrink: f32,
    /// Each side's fill, what goes on it, and its line.
    inks: [[String; 3]; 2],
    places: Vec<(String, [i32; 2])>,
    bodies: Vec<Body>,
    chapters: Vec<Chapter>,
    frames: Vec<Frame>,
}

fn place_of(armies: &Armies, id: BodyId) -> Option<usize> {
    armies.bodies.iter().position(|it| it.id == id)
}

fn standing(armies: &Armies, body: &RecordedBody) -> Option<Standing> {
    let strays = &body.troops.strays;
    let strays = strays.iter().step_by(strays.len().div_ceil(MOST_STRAYS).max(1)).map(|it| {
        let [x, y] = tenths(it.at);
        [x, y, it.is_running.into()]
    });

    Some(Standing(
        place_of(armies, id_of(body))?,
        stretches(body).into_iter().map(block).collect(),
        strays.collect(),
    ))
}

fn frame(battle: &Battle, armies: &Armies, frame: &RecordedFrame) -> Frame {
    let believed = |enemies: &Vec<warhive_tactics::KnownBody>| {
        let seen = enemies.iter().filter(|it| !it.is_guess).map(|it| {
            let ground = Footprint { centre: it.centre, facing: it.facing, half: it.half };
            (block(ground), armies.in_men(it.count.round() as u32), it.age as u32)
        });
        seen.collect()
    };
    let general =
        |it: &warhive_story::UnitMarker| [it.side as i32, tenths(it.at)[0], tenths(it.at)[1]];
    Frame {
        seconds: frame.tick as f32 / battle.tick_rate() as f32,
        bodies: frame.bodies.iter().filter_map(|it| standing(armies, it)).collect(),
        generals: frame.commanders.iter().map(general).collect(),
        believed: frame.believed.each_ref().map(believed),
    }
}

impl Film {
    pub fn of(battle: &Battle, armies: &Armies, scenes: &[Scene]) -> Self {
        let scenario = battle.scenario();
        let each =
            (MOST_BODIES / armies.bodies.len().max(1) / scenes.len()).clamp(FRAMES.0, FRAMES.1);
        let mut frames: Vec<&RecordedFrame> = Vec::new();
        for scene in scenes {
            frames.extend(
                scene.frames.iter().step_by(scene.frames.len().div_ceil(each)).chain([scene.now()]),
            );
        }
        frames.dedup_by_key(|it| it.tick);
        let chapter = |scene: &Scene| {
            let (Rect { min, max }, named) = (scene.extent(), armies.bodies.iter().enumerate());
            Chapter {
                seconds: scene.now().tick as f32 / battle.tick_rate() as f32,
                title: scene.chapter.title.clone(),
                text: scene.chapter.text(),
                named: named.filter(|it| scene.chapter.names(it.1.id)).map(|it| it.0).collect(),
                shown: [min, max].map(tenths),
            }
        };
        let body = |it: &warhive_story::ListedBody| Body {
            side: it.id.0 as usize,
            tag: it.tag.clone(),
            name: it.name.clone(),
            rides: it.rides,
            shoots: it.shoots,
        };
        let inks = |side| {
            let Inks { fill, on_fill, line } = Inks::of(scenario, side);
            [fill, on_fill, line].map(paint)
        };
        Self {
            shrink: shrink_of(scenario),
            inks: Side::BOTH.map(inks),
            places: scenario
                .settings
                .map
                .labels
                .iter()
                .flatten()
                .map(|(name, &at)| (name.clone(), tenths(at)))
                .collect(),
            bodies: armies.bodies.iter().map(body).collect(),
            chapters: scenes.iter().map(chapter).collect(),
            frames: frames.into_iter().map(|it| frame(battle, armies, it)).collect(),
        }
    }
}

/// The last tick at which two battles were recorded alike, if they ever were.
pub fn last_alike(histories: [&History; 2]) -> Option<u32> {
    let [first, second] = histories.map(|it| it.staff().up_to(u32::MAX));
    let is_twin = |(a, b): (&RecordedBody, &RecordedBody)| {
        let (a, b) = (a.troops.shape, b.troops.shape);
        a.count == b.count && a.centre.distance(b.centre) < PARTED
    };
    let pairs = first.iter().filter_map(|it| {
        Some((it, &second[second.binary_search_by_key(&it.tick, |it| it.tick).ok()?]))
    });
    let alike = pairs.take_while(|(a, b)| {
        a.bodies.len() == b.bodies.len() && a.bodies.iter().zip(&b.bodies).all(is_twin)
    });
    alike.last().map(|it| it.0.tick)
}
