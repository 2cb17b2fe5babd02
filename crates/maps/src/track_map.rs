//! `run --map`: the ground, and the track of each body of troops, as SVG. Maud escapes every name.

use std::collections::BTreeMap;

use bevy_math::{Rect, Vec2, vec2};
use maud::{Markup, html};
use warhive_scenario::{Rank, Side, State};
use warhive_sim::Battle;
use warhive_story::{clock_time, result_in_words, side_title};
use warhive_terrain::quantile;

use crate::ground::paper;

/// The picture's longer side, and the room above and below the map, in pixels.
const SIZE: f32 = 1_000.0;
const MARGIN: f32 = 44.0;

/// Narrower than this, in pixels, the picture could not hold its title.
const LEAST_WIDTH: f32 = 720.0;

/// A track has a point for each of these seconds.
const EVERY: u32 = 2;

/// The seconds between the fronts that are drawn: the first that gives at most `MOST_FRONTS`.
const FRONTS_EVERY: [u32; 8] = [10, 20, 30, 60, 120, 300, 1_200, 7_200];
const MOST_FRONTS: u32 = 6;

/// Where a body stood at one time.
struct Stand {
    second: u32,
    middle: Vec2,
    /// Half of its width, from its middle.
    wing: Vec2,
}

#[derive(Default)]
pub struct TrackMap {
    /// By side and by group. Those in no group are one body.
    tracks: BTreeMap<(Side, Option<String>), Vec<Stand>>,
}

impl TrackMap {
    pub fn follow(&mut self, battle: &Battle) {
        if !battle.tick().is_multiple_of(EVERY * battle.tick_rate()) {
            return;
        }
        let mut bodies = BTreeMap::<_, Vec<_>>::new();
        for unit in battle.units().filter(|unit| unit.is_on_field()) {
            if unit.group.is_some() || (unit.fights && unit.rank != Rank::General) {
                bodies.entry((unit.side, unit.group)).or_default().push(unit);
            }
        }
        for ((side, group), units) in bodies {
            let left =
                units.iter().map(|unit| unit.facing).sum::<Vec2>().normalize_or(Vec2::X).perp();
            let along = |axis, share| quantile(units.iter().map(|it| it.position.dot(axis)), share);
            let middle = vec2(along(Vec2::X, 0.5), along(Vec2::Y, 0.5));
            let is_formed =
                2 * units.iter().filter(|unit| unit.place.is_some()).count() > units.len();
            let width = along(left, 0.97) - along(left, 0.03);
            let wing = if is_formed { left * width / 2.0 } else { Vec2::ZERO };
            let stand = Stand { second: battle.seconds() as u32, middle, wing };
            self.tracks.entry((side, group.map(String::from))).or_default().push(stand);
        }
    }

    pub fn to_svg(&self, battle: &Battle) -> String {
        let (scenario, size) = (battle.scenario(), battle.terrain().size());
        let page = Page { battle, scale: SIZE / size.max_element() };
        let map = (size * page.scale).round();
        let (width, height) = (map.x.max(LEAST_WIDTH), map.y + 2.0 * MARGIN);
        let fits = |every: &u32| battle.seconds() as u32 / every <= MOST_FRONTS;
        let every = FRONTS_EVERY.into_iter().find(fits).unwrap_or(86_400);
        let result = battle
            .outcome()
            .map_or("Stopped".into(), |it| result_in_words(scenario, it.winner, it.ending));
        let bar = [1_000.0, 500.0, 100.0, 50.0, 10.0]
            .into_iter()
            .find(|it| 4.0 * it <= size.x)
            .unwrap_or(10.0);
        let svg = html! {
            svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height) viewBox={ "0 0 " (width) " " (height) } font-family="sans-serif" font-size="13" {
                title { (scenario.name()) }
                rect width=(width) height=(height) fill="white" {}
                text x="8" y="19" font-size="16" font-weight="bold" { (scenario.name()) ", seed " (battle.seed()) }
                text x="8" y="37" { (result) ", after " (clock_time(battle.seconds())) "." }
                svg y=(MARGIN) width=(map.x) height=(map.y) {
                    (page.ground())
                    (page.fallen())
                    @for ((side, group), stands) in &self.tracks { (page.track(*side, group.as_deref(), stands, every)) }
                    (self.labels(&page, every))
                }
                path d={ "M8 " (height - 30.0) "h" (bar * page.scale) } stroke="black" stroke-width="3" {}
                text x=(16.0 + bar * page.scale) y=(height - 26.0) { (bar) " m. North is up." }
                text x="8" y=(height - 8.0) {
                    "A line follows the middle of a body. A bar is its front, every " (every) " s while it keeps its ranks. Dots are the fallen."
                }
            }
        };
        svg.into_string() + "\n"
    }

    /// Bodies' names come first, then places, then times. Whatever finds no room is left out.
    fn labels(&self, page: &Page, every: u32) -> Markup {
        let mut labels = Labels { page, taken: Vec::new() };
        let fronts = self.tracks.values().flat_map(|stands| page.fronts(stands, every));
        html! {
            @for ((side, group), stands) in &self.tracks {
                (labels.write(stands[0].middle, &page.name(*side, group.as_deref()), 13.0, 9))
            }
            g font-style="italic" fill="#555" {
                @for (name, point) in page.battle.scenario().places() { (labels.write(point, name, 13.0, 3)) }
            }
            @for front in fronts.filter(|front| front.second > 0) {
                (labels.write(front.middle, &clock_time(front.second.into()), 10.0, 1))
            }
        }
    }
}

struct Labels<'a> {
    page: &'a Page<'a>,
    taken: Vec<Rect>,
}

impl Labels<'_> {
    /// Tries so many lines, above and below the point in turn.
    fn write(&mut self, point: Vec2, words: &str, size: f32, lines: i32) -> Markup {
        let extent = vec2(0.62 * words.chars().count() as f32, 1.1) * size;
        let width = self.page.battle.terrain().size().x * self.page.scale;
        let at = self.page.at(point);
        let x = at.x.min(width - extent.x / 2.0).max(extent.x / 2.0).round();
        let rises = (0..lines).map(|line| if line % 2 == 0 { -1 - line / 2 } else { 1 + line / 2 });
        let room = rises
            .map(|rise| Rect::from_center_size(vec2(x, at.y + rise as f32 * 1.15 * size), extent))
            .find(|it| {
                it.min.y >= 0.0 && self.taken.iter().all(|old| old.intersect(*it).is_empty())
            });
        self.taken.extend(room);
        html! {
            @if let Some(room) = room {
                text x=(x) y=((room.max.y - 0.2 * size).round()) font-size=(size) text-anchor="middle" stroke="white" stroke-width="3" paint-order="stroke" { (words) }
            }
        }
    }
}

struct Page<'a> {
    battle: &'a Battle,
    /// Pixels for each metre.
    scale: f32,
}

impl Page<'_> {
    fn at(&self, point: Vec2) -> Vec2 {
        (vec2(point.x, self.battle.terrain().size().y - point.y) * self.scale * 10.0).round() / 10.0
    }

    fn path(&self, points: impl IntoIterator<Item = Vec2>) -> String {
        let points: Vec<_> = points
            .into_iter()
            .map(|it| self.at(it))
            .map(|it| format!("{} {}", it.x, it.y))
            .collect();
        format!("M{}", points.join("L"))
    }

    /// A little darker than in the window, since this ground is pale.
    fn colour(&self, side: Side) -> String {
        let bytes = self.battle.scenario().settings.army(side).colour.0.to_be_bytes();
        format!("#{:06x}", u32::from_be_bytes(bytes.map(|byte| byte - byte / 5)))
    }

    fn name(&self, side: Side, group: Option<&str>) -> String {
        group.map_or_else(|| side_title(self.battle.scenario(), side), String::from)
    }

    fn fronts<'s>(&self, stands: &'s [Stand], every: u32) -> Vec<&'s Stand> {
        let mut fronts: Vec<_> = stands.iter().filter(|it| it.second % every == 0).collect();
        // A body that stands still is drawn once.
        fronts.dedup_by(|next, kept| next.middle.distance(kept.middle) * self.scale < 24.0);
        fronts
    }

    fn ground(&self) -> Markup {
        let terrain = self.battle.terrain();
        html! {
            (paper(&terrain.land, self.scale, true))
            @for side in Side::BOTH {
                @let (base, at) = (terrain.base(side), self.at(terrain.base(side).yard));
                circle cx=(at.x) cy=(at.y) r=(base.radius * self.scale) fill="none" stroke=(self.colour(side)) stroke-dasharray="4 4" {}
            }
        }
    }

    fn fallen(&self) -> Markup {
        html! {
            @for side in Side::BOTH {
                @let fallen = self.battle.units().filter(|it| it.side == side && matches!(it.state, State::Dead | State::Captured));
                path d={ @for unit in fallen { (self.path([unit.position])) "h0" } } stroke=(self.colour(side)) stroke-width="4" stroke-linecap="round" opacity="0.6" {}
            }
        }
    }

    fn track(&self, side: Side, group: Option<&str>, stands: &[Stand], every: u32) -> Markup {
        let last = self.at(stands[stands.len() - 1].middle);
        html! {
            g.track {
                title { (self.name(side, group)) }
                path d=(self.path(stands.iter().map(|it| it.middle))) fill="none" stroke=(self.colour(side)) stroke-width="2" {}
                @for front in self.fronts(stands, every) {
                    path d=(self.path([front.middle - front.wing, front.middle + front.wing])) stroke=(self.colour(side)) stroke-width="5" stroke-linecap="round" {}
                }
                circle cx=(last.x) cy=(last.y) r="4" fill="white" stroke=(self.colour(side)) stroke-width="2" {}
            }
        }
    }
}
