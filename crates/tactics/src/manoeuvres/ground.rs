//! The ground that a General might use: a height, a narrow place, and cover on either wing.

use bevy_math::prelude::*;
use warhive_scenario::Arm;
use warhive_terrain::{Land, narrowest_on_the_way};

use super::layout::{GoodGround, Layout};

/// He looks for high ground within this many metres, at this many points each way.
const SEARCH: (f32, i32) = (90.0, 6);

/// It must fall towards the enemy by at least this slope, over this many metres.
const FALL: (f32, f32) = (0.05, 8.0);

/// Each metre of the march there counts against this much slope.
const MARCH: f32 = 0.0006;

/// A place is narrow if it is less than this share of his line's width.
const NARROW: f32 = 0.5;

/// Cover is sought this many metres beyond a wing, and this many ahead of the line.
const COVER: ([f32; 3], [f32; 4]) = ([14.0, 28.0, 44.0], [10.0, -5.0, 25.0, 40.0]);

impl GoodGround {
    pub fn survey(land: &Land, layout: &Layout) -> Self {
        let narrows =
            |from| narrowest_on_the_way(land, from, layout.enemy_middle, NARROW * layout.width);
        let way = narrows(layout.line);
        let in_line = layout.friends.iter().filter(|it| it.arm() != Arm::Bows);
        let is_cut_off =
            |from| !land.is_clear(from, layout.enemy_middle, 0.0) && narrows(from).is_some();
        Self {
            height: land.relief.as_ref().and_then(|_| height(land, layout)),
            defile: way,
            is_barred: in_line.map(|it| it.centre).any(is_cut_off),
            cover: [1.0, -1.0].map(|wing| cover(land, layout, wing)),
        }
    }
}

/// Where his line would stand best above the enemy's approach, of the places that he can reach first.
fn height(land: &Land, layout: &Layout) -> Option<Vec2> {
    let steps = || (-SEARCH.1..=SEARCH.1).map(|it| it as f32 / SEARCH.1 as f32 * SEARCH.0);
    let points = steps().flat_map(|ahead| {
        steps().map(move |left| layout.line + layout.axis.rotate(vec2(ahead, left / 2.0)))
    });
    let merit = |point: Vec2| {
        let ends = [-0.4, 0.0, 0.4].map(|it| point + layout.axis.perp() * it * layout.width);
        let fall =
            |end: &Vec2| (land.height(*end) - land.height(end + layout.axis * FALL.1)) / FALL.1;
        let (fall, march) = (ends.iter().map(fall).sum::<f32>() / 3.0, point.distance(layout.line));
        let is_usable = fall >= FALL.0
            && march < point.distance(layout.enemy_front()) - 10.0
            && ends.iter().all(|&end| land.is_open(end, 1.5))
            && land.is_clear(layout.line, point, 0.0);
        is_usable.then_some((fall.min(0.25) - MARCH * march, point))
    };
    points.filter_map(merit).max_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1)
}

/// A place beside the line that is hidden from the enemy's way to it.
fn cover(land: &Land, layout: &Layout, wing: f32) -> Option<Vec2> {
    let offsets = COVER
        .0
        .iter()
        .flat_map(|out| COVER.1.map(|ahead| vec2(ahead, wing * (layout.width / 2.0 + out))));
    let eyes = [0.0, 0.6].map(|share| layout.enemy_front().lerp(layout.line, share));
    offsets.map(|offset| layout.line + layout.axis.rotate(offset)).find(|&point| {
        land.is_open(point, 2.0)
            && eyes.iter().all(|&eye| !land.is_visible(eye, f32::INFINITY, point))
    })
}
