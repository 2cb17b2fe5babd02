//! `run --map`: the track of each body of troops, on the staff map. Maud escapes every name.

use std::collections::BTreeMap;

use bevy_math::{Rect, Vec2, vec2};
use maud::{Markup, html};
use warhive_scenario::{Side, State};
use warhive_sim::Battle;
use warhive_story::{body_name, clock_time, result_in_words};
use warhive_tactics::KnownBody;

use crate::{
    drawing::side_rgba,
    ground_image::ground_svg,
    labels::LabelPositions,
    sheet::{Label, Mark, Rgba, Sheet},
    svg::{document, markup, width_of},
};

/// The map's longer side, and the room above and below it, in pixels.
const SIZE: f32 = 1_000.0;
const MARGIN: f32 = 48.0;

/// Narrower than this, in pixels, the picture could not hold its title.
const LEAST_WIDTH: f32 = 720.0;

/// A track has a point for each of these seconds.
const EVERY: u32 = 2;

/// The seconds between the fronts that are drawn: the first that gives at most `MOST_FRONTS`.
const FRONTS_EVERY: [u32; 8] = [10, 20, 30, 60, 120, 300, 1_200, 7_200];
const MOST_FRONTS: u32 = 6;

/// A body that has moved fewer pixels than this is not drawn again.
const LEAST_MOVE: f32 = 24.0;

/// Where a body stood at one time.
struct TrackPoint {
    second: u32,
    shape: KnownBody,
    keeps_ranks: bool,
}

#[derive(Default)]
pub struct TrackMap {
    /// By side and by group. Those in no group are one body.
    tracks: BTreeMap<(Side, Option<u8>), Vec<TrackPoint>>,
}

impl TrackMap {
    pub fn follow(&mut self, battle: &Battle) {
        if !battle.tick().is_multiple_of(EVERY * battle.tick_rate()) {
            return;
        }
        let (bodies, _) = battle.bodies();
        for body in bodies {
            self.tracks.entry((body.side, body.shape.group)).or_default().push(TrackPoint {
                second: battle.seconds() as u32,
                shape: body.shape,
                keeps_ranks: body.cohesion.is_some() && body.is_compact,
            });
        }
    }

    pub fn to_svg(&self, battle: &Battle) -> String {
        let (scenario, ground) = (battle.scenario(), battle.terrain().size());
        let scale = SIZE / ground.max_element();
        let map = (ground * scale).round();
        let fits = |every: &u32| battle.seconds() as u32 / every <= MOST_FRONTS;
        let every = FRONTS_EVERY.into_iter().find(fits).unwrap_or(86_400);

        let mut sheet = Sheet::new(Rect::from_corners(Vec2::ZERO, map), ground / 2.0, scale)
            .of_ground(battle.scenario());
        Side::BOTH.into_iter().for_each(|side| sheet.base(battle, side));
        let fallen = battle.units().filter(|it| matches!(it.state, State::Dead | State::Captured));
        for unit in fallen {
            let rgba = side_rgba(battle, unit.side).towards(Rgba::BLACK, 0.25).faded(0.6);
            sheet.marks.push(Mark::Dot {
                at: sheet.at(unit.position),
                radius: 2.0,
                fill: rgba,
                outline: Rgba::NONE,
            });
        }
        sheet.scale_bar();
        let beneath = markup(&std::mem::take(&mut sheet.marks));
        let tracks = self.draw_tracks(&mut sheet, battle, every);
        let labels = sheet.place_labels(&mut LabelPositions::default(), &width_of);

        let result = battle
            .outcome()
            .map_or("Stopped".into(), |it| result_in_words(scenario, it.winner, it.ending));
        let line = |y, size, words| Mark::Text { at: vec2(8.0, y), words, size, rgba: Rgba::BLACK };
        let key = format!(
            "North is up. A line follows the middle of a body. A bar is its front, every {every} s \
             while it keeps its ranks."
        );
        let captions = [
            line(4.0, 18.0, format!("{}, seed {}", scenario.name(), battle.seed())),
            line(28.0, 13.0, format!("{result}, after {}.", clock_time(battle.seconds()))),
            line(MARGIN + map.y + 6.0, 13.0, key),
            line(MARGIN + map.y + 24.0, 13.0, "Dots are the fallen.".into()),
        ];
        let page = html! {
            svg y=(MARGIN) width=(map.x) height=(map.y) {
                (ground_svg(&battle.terrain().land, scale)) (beneath) (tracks) (markup(&labels))
            }
            (markup(&captions))
        };
        document(scenario.name(), vec2(map.x.max(LEAST_WIDTH), map.y + 2.0 * MARGIN), page)
    }

    /// Bodies' names have the first choice of room, then places, then times.
    fn draw_tracks(&self, sheet: &mut Sheet, battle: &Battle, every: u32) -> Markup {
        let label = |at, words: String, size, rgba| {
            Label::at_point(
                (0, 0),
                at,
                2.0,
                (words, size, rgba),
                (Rgba::WHITE.faded(0.7), Rgba::NONE),
            )
        };
        let (mut tracks, mut times) = (Vec::new(), Vec::new());
        for (&(side, group), points) in &self.tracks {
            let name = body_name(battle.scenario(), side, group);
            let rgba = side_rgba(battle, side).towards(Rgba::BLACK, 0.25);
            let path: Vec<_> = points.iter().map(|it| sheet.at(it.shape.centre)).collect();
            let (first, last) = (path[0], path[path.len() - 1]);
            sheet.label(label(first, name.clone(), 13.0, rgba.towards(Rgba::BLACK, 0.5)));
            sheet.line(path, 2.0, rgba, false);
            let mut fronts: Vec<_> = points.iter().filter(|it| it.second % every == 0).collect();
            fronts.dedup_by(|next, kept| {
                next.shape.centre.distance(kept.shape.centre) * sheet.scale < LEAST_MOVE
            });
            for &TrackPoint { second, shape, keeps_ranks } in fronts {
                let wing = shape.facing.perp() * shape.half.y * f32::from(keeps_ranks);
                let ends = [shape.centre - wing, shape.centre + wing].map(|it| sheet.at(it));
                sheet.line(ends.into(), 5.0, rgba, false);
                sheet.keep_labels_off(
                    sheet.footprint(&KnownBody { half: Vec2::Y * wing.length(), ..shape }),
                );
                let time =
                    || label(sheet.at(shape.centre), clock_time(second.into()), 10.0, Rgba::BLACK);
                times.extend((second > 0).then(time));
            }
            sheet.dot(last, 4.0, Rgba::WHITE, rgba);
            let marks = markup(&std::mem::take(&mut sheet.marks));
            tracks.push(html! { g.track { title { (name) } (marks) } });
        }
        for (name, point) in battle.scenario().places() {
            sheet.label(label(sheet.at(point), name.into(), 13.0, Rgba::GREY));
        }
        times.into_iter().for_each(|time| sheet.label(time));
        html! { @for track in tracks { (track) } }
    }
}
