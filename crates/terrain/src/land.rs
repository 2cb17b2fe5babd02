//! What the ground does to those on it: where they can go, how fast, and what they can see.

use std::sync::Arc;

use bevy_math::{Rect, Vec2};

use crate::{
    area::Area,
    ground::Ground,
    navigation::{Navigation, Walkable},
    region::{Boulder, Region},
    relief::Relief,
};

/// The share of its radius that a body keeps from corners as it picks its way.
const CLEARANCE: f32 = 0.97;

#[derive(Clone, Debug)]
pub struct Feature {
    pub ground: Ground,
    pub area: Area,
    /// The path and width that it was drawn from, if it is a strip.
    pub strip: Option<(Vec<Vec2>, f32)>,
}

/// How strong each kind of ground's effect is. `ground` in `assets/defaults.ron` explains them.
#[derive(Clone, Copy, Debug)]
pub struct GroundEffects {
    pub ford_speed: f32,
    pub marsh_speed: f32,
    pub forest_speed: f32,
    pub forest_cover: f32,
    pub forest_depth: f32,
    pub mud_speed: f32,
    pub mud_fatigue: f32,
    pub rough_speed: f32,
    pub rough_disorder: f32,
    pub ditch_speed: f32,
    pub ditch_disorder: f32,
    pub stakes_speed: f32,
    pub stakes_horse_speed: f32,
}

/// What some ground does to a body in its ranks, besides slowing it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Going {
    /// 0 on firm ground, and 1 in the usual mud.
    pub tiring: f32,
    /// The share of its order that close-packed foot cannot keep there.
    pub disorder: f32,
    pub has_stakes: bool,
}

#[derive(Debug)]
pub struct Land {
    pub size: Vec2,
    pub features: Vec<Feature>,
    pub effects: GroundEffects,
    /// `None` where the ground is level.
    pub relief: Option<Arc<Relief>>,
    open: Region,
    opaque: Region,
    forest: Region,
    /// Each with the share of its speed that a unit keeps there. They do not overlap.
    slow: Vec<(Region, f32)>,
    /// These may overlap.
    heavy: Vec<(Region, Going)>,
    navigation: Navigation,
}

/// All the ground of some kinds, as one area.
fn area_of(features: &[Feature], kinds: &[Ground]) -> Area {
    Area::union(features.iter().filter(|it| kinds.contains(&it.ground)).map(|it| &it.area))
}

impl Land {
    /// With `has_narrows`, routes are found on a finer grid.
    pub fn new(
        size: Vec2,
        features: Vec<Feature>,
        effects: GroundEffects,
        relief: Option<Arc<Relief>>,
        has_narrows: bool,
    ) -> Self {
        use Ground::*;
        let area = |kinds: &[Ground]| area_of(&features, kinds);
        let (solid, water, forest) =
            (area(&[Rock, Wall, Building]), area(&[Water]), area(&[Forest]));
        let cliffs = area(&[Cliff]).without(&area(&[Bridge]));
        let blocked = Area::union([&solid, &cliffs, &water.without(&area(&[Bridge, Ford]))]);
        let open = Area::rectangle(Rect::from_corners(Vec2::ZERO, size)).without(&blocked);

        let mut slowing = [
            (area(&[Ford]).within(&water), effects.ford_speed),
            (area(&[Marsh]), effects.marsh_speed),
            (forest.clone(), effects.forest_speed),
            (area(&[Mud]), effects.mud_speed),
            (area(&[Rough]), effects.rough_speed),
            (area(&[Ditch]), effects.ditch_speed),
            (area(&[Stakes]), effects.stakes_speed),
        ];
        let firm = Going::default();
        let (soft, broken) = (
            Going { tiring: effects.mud_fatigue, ..firm },
            Going { disorder: effects.rough_disorder, ..firm },
        );
        let heavy = [
            (area(&[Mud]), soft),
            (area(&[Rough, Forest]), broken),
            (
                Area::union([&area(&[Marsh]), &slowing[0].0]),
                Going { tiring: soft.tiring, ..broken },
            ),
            (area(&[Ditch]), Going { disorder: effects.ditch_disorder, ..firm }),
            (area(&[Stakes]), Going { has_stakes: true, ..firm }),
        ];
        let heavy = heavy
            .iter()
            .filter(|(area, _)| !area.is_empty())
            .map(|(own, going)| (Region::new(&own.without(&area(&[Bridge])), size), *going))
            .collect();
        slowing.sort_by(|(_, a), (_, b)| a.total_cmp(b));
        // Where two overlap the slower counts, and a bridge is firm ground over any.
        let mut taken = area(&[Bridge]);
        let mut slow = Vec::new();
        for (area, speed) in slowing.iter().filter(|(area, speed)| !area.is_empty() && *speed < 1.0)
        {
            slow.push((Region::new(&area.without(&taken), size), *speed));
            taken = Area::union([&taken, area]);
        }
        Self {
            open: Region::new(&open, size),
            opaque: Region::new(&solid, size),
            forest: Region::new(&forest, size),
            navigation: Navigation::new(size, has_narrows),
            slow,
            heavy,
            size,
            features,
            effects,
            relief,
        }
    }

    pub fn area_of(&self, kinds: &[Ground]) -> Area {
        area_of(&self.features, kinds)
    }

    #[inline]
    fn on_map(&self, point: Vec2) -> Vec2 {
        point.clamp(Vec2::splat(0.01), self.size - 0.01)
    }

    /// Where a straight way from a point comes to within a metre of the map's edge.
    pub fn edge_towards(&self, from: Vec2, way: Vec2) -> Vec2 {
        let metres = (Vec2::select(way.cmpgt(Vec2::ZERO), self.size, Vec2::ZERO) - from) / way;
        let metres = Vec2::select(way.abs().cmpgt(Vec2::splat(1e-3)), metres, Vec2::MAX);
        (from + way * metres.min_element()).clamp(Vec2::ONE, self.size - 1.0)
    }

    /// Metres from a point to the nearest obstacle or the map's edge: negative if it is in one.
    pub fn clearance(&self, point: Vec2) -> f32 {
        let on_map = self.on_map(point);
        self.open.depth(on_map) - on_map.distance(point)
    }

    /// Whether a body of this radius fits here.
    #[inline]
    pub fn is_open(&self, point: Vec2, radius: f32) -> bool {
        self.on_map(point) == point && self.open.holds(point, radius)
    }

    /// The point itself if a body of this radius fits there, or else the nearest where it does.
    #[inline]
    pub fn nearest_open(&self, point: Vec2, radius: f32) -> Vec2 {
        self.open.nearest_holding(self.on_map(point), radius)
    }

    /// Whether a body of this radius can go straight from one open point to another.
    #[inline]
    pub fn is_clear(&self, from: Vec2, to: Vec2, radius: f32) -> bool {
        self.open.is_clear(from, to, CLEARANCE * radius)
    }

    /// If true, there is none within this range. If false, there may be.
    pub fn is_far_from_obstacles(&self, point: Vec2, range: f32) -> bool {
        self.open.is_far_from(point - range, point + range)
    }

    /// Whether nothing bars a straight way but a boulder of up to this radius, which men step round.
    pub fn is_passable(&self, from: Vec2, to: Vec2, largest: f32) -> bool {
        self.is_clear(from, to, 0.0)
            || self.boulder_in_the_way(from, to, 0.0).is_some_and(|boulder| {
                boulder.corners.iter().all(|corner| corner.distance(boulder.centre) <= largest)
            })
    }

    pub fn boulder_in_the_way(&self, from: Vec2, to: Vec2, radius: f32) -> Option<&Boulder> {
        self.open.boulder_in_the_way(from, to, CLEARANCE * radius)
    }

    /// The share of its speed that a unit keeps here, apart from any slope.
    #[inline]
    pub fn speed_factor(&self, point: Vec2) -> f32 {
        self.slow.iter().find(|(region, _)| region.contains(point)).map_or(1.0, |&(_, speed)| speed)
    }

    /// The same with the slope, for one who is going this way.
    #[inline]
    pub fn speed_factor_along(&self, point: Vec2, way: Vec2) -> f32 {
        let relief = self.relief.as_ref().filter(|_| way != Vec2::ZERO);
        self.speed_factor(point) * relief.map_or(1.0, |it| it.speed_factor(it.gradient(point), way))
    }

    /// The worst of the ground on a short way, which may cross a strip and end beyond it.
    #[inline]
    pub fn going(&self, from: Vec2, to: Vec2) -> Going {
        let is_met = |region: &Region| {
            region.contains(to) || (from != to && region.length_inside(from, to) > 0.0)
        };
        self.heavy.iter().filter(|it| is_met(&it.0)).fold(Going::default(), |worst, (_, it)| {
            Going {
                tiring: worst.tiring.max(it.tiring),
                disorder: worst.disorder.max(it.disorder),
                has_stakes: worst.has_stakes || it.has_stakes,
            }
        })
    }

    /// The stamina that a stride costs for the height that it gains.
    #[inline]
    pub fn fatigue(&self, point: Vec2, stride: Vec2) -> f32 {
        let cost =
            |it: &Arc<Relief>| it.slopes.climb_fatigue * it.gradient(point).dot(stride).max(0.0);
        self.relief.as_ref().map_or(0.0, cost)
    }

    /// Whether there may well be a quicker way than a straight line, for the slopes along it.
    pub fn is_worth_going_round(&self, from: Vec2, to: Vec2) -> bool {
        self.relief.as_ref().is_some_and(|it| it.is_worth_going_round(from, to))
    }

    /// The metres of level, open grass that would take as long as this line.
    pub fn effort(&self, from: Vec2, to: Vec2) -> f32 {
        self.level_effort(from, to)
            + self.relief.as_ref().map_or(0.0, |it| it.climb_cost_along(from, to))
    }

    /// The same, apart from any slope.
    pub fn level_effort(&self, from: Vec2, to: Vec2) -> f32 {
        let lost = |(region, speed): &(Region, f32)| {
            region.length_inside(from, to) * (speed.recip() - 1.0)
        };
        from.distance(to) + self.slow.iter().map(lost).sum::<f32>()
    }

    /// The end of the next straight leg of the quickest way to `goal`, if there is a way.
    pub fn next_leg(&self, from: Vec2, goal: Vec2, radius: f32) -> Option<Vec2> {
        self.navigation.next_leg(self, from, goal, radius)
    }

    /// The narrowest gap between obstacles that a route is sure to find.
    pub fn narrowest_gap(&self, radius: f32) -> f32 {
        2.0 * radius + self.navigation.cell
    }

    /// The same, with room for two to pass.
    pub fn narrowest_lane(&self, radius: f32) -> f32 {
        2.0 * (radius + 0.4 + self.navigation.cell.max(2.0))
    }

    /// Whether no rock, wall or building lies between two points.
    pub fn is_unobstructed(&self, from: Vec2, to: Vec2) -> bool {
        self.opaque.is_clear(from, to, 0.0)
    }

    pub fn is_in_forest(&self, point: Vec2) -> bool {
        self.forest.contains(point)
    }

    /// How far an eye that sees `sight` metres on the flat sees from here.
    #[inline]
    pub fn sight_from(&self, eye: Vec2, sight: f32) -> f32 {
        self.relief.as_ref().map_or(sight, |it| sight * it.vantage(eye))
    }

    /// Whether an eye with this range sees a point. One at the edge of a wood sees out, unseen.
    pub fn is_visible(&self, eye: Vec2, sight: f32, point: Vec2) -> bool {
        let squared = eye.distance_squared(point);
        let cover = self.effects.forest_cover;
        let is_hidden = || {
            squared > cover * cover
                && !self.forest.is_empty()
                && (self.forest.contains(point)
                    || self.forest.length_inside(eye, point) > self.effects.forest_depth)
        };
        squared <= sight * sight
            && !self.is_in_dead_ground(eye, point)
            && !is_hidden()
            && self.is_unobstructed(eye, point)
    }

    /// Whether a rise between them hides a point from an eye.
    #[inline]
    pub fn is_in_dead_ground(&self, eye: Vec2, point: Vec2) -> bool {
        self.relief.as_ref().is_some_and(|it| it.hides(eye, point))
    }

    /// A distance within which nothing hides anything from an eye with this range.
    pub fn clear_range(&self, eye: Vec2, range: f32) -> f32 {
        let (low, high) = (eye - range, eye + range);
        let is_open_country = self.opaque.is_far_from(low, high)
            && self.forest.is_far_from(low, high)
            && !self.forest.contains(eye);
        match &self.relief {
            _ if !is_open_country => 0.0,
            Some(relief) => relief.clear_range(eye).min(range),
            None => range,
        }
    }

    pub fn height(&self, point: Vec2) -> f32 {
        self.relief.as_ref().map_or(0.0, |it| it.heights.value(point))
    }

    /// What a blow's damage is multiplied by: more downhill, and less uphill.
    pub fn height_damage_factor(&self, striker: Vec2, target: Vec2) -> f32 {
        self.relief.as_ref().map_or(1.0, |it| it.height_damage_factor(striker, target))
    }

    /// How far a missile that goes `range` metres on the level can be shot towards a point.
    pub fn missile_range(&self, from: Vec2, towards: Vec2, range: f32) -> f32 {
        self.relief.as_ref().map_or(range, |it| range * it.range_factor(from, towards))
    }

    pub fn longest_missile_range(&self, range: f32) -> f32 {
        self.relief.as_ref().map_or(range, |it| range * it.greatest_range_factor())
    }
}

impl Walkable for Land {
    fn is_open(&self, point: Vec2, radius: f32) -> bool {
        Land::is_open(self, point, radius)
    }

    fn is_clear(&self, from: Vec2, to: Vec2, radius: f32) -> bool {
        Land::is_clear(self, from, to, radius)
    }

    fn speed_factor(&self, point: Vec2) -> f32 {
        Land::speed_factor(self, point)
    }

    fn effort(&self, from: Vec2, to: Vec2) -> f32 {
        Land::effort(self, from, to)
    }

    fn height(&self, point: Vec2) -> f32 {
        Land::height(self, point)
    }

    fn relief(&self) -> Option<&Relief> {
        self.relief.as_deref()
    }
}
