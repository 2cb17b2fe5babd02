//! The height of the ground, and what its slopes do to those who cross it, look over it and fight
//! on it.

use std::{fmt, sync::OnceLock};

use bevy_math::{FloatExt, FloatPow, Rect, Vec2};

use crate::{area::Area, height_grid::HeightGrid, line_of_sight::LineOfSight};

/// A descent is as quick as level ground up to this slope.
const EASY_DESCENT: f32 = 0.1;

/// The slope that `hill_edge` is given for. It grows up to twice as steep, and no further.
const EDGE_SLOPE: f32 = 1.0 / 6.0;

/// The least share of its damage that a blow keeps uphill.
const WEAKEST_BLOW: f32 = 0.1;

/// One who stands this many metres above the mean of the ground around has the whole of `hill_sight`.
const VANTAGE_HEIGHT: f32 = 1.5;

/// That mean is of the ground within this many metres.
const VANTAGE_RADIUS: f32 = 50.0;

/// A climb is measured every this many metres along a line.
const SAMPLE_SPACING: f32 = 5.0;

/// It is measured at up to this many points.
const MOST_SAMPLES: f32 = 32.0;

/// A way round is looked for if climbs and descents add this share to the time of the straight
/// line, beyond what its ends make unavoidable.
const DETOUR_SHARE: f32 = 0.2;

/// The line must be at least this many metres long.
const SHORTEST_DETOURED: f32 = 30.0;

/// Cliffs, ponds and islands of less than this many square metres are left out.
const LEAST_FEATURE_AREA: f32 = 40.0;

/// A map is drawn with at most this many contours.
const MOST_CONTOURS: f32 = 24.0;

/// How strong the effects of height are. `ground` in `assets/defaults.ron` explains them.
#[derive(Clone, Copy, Debug)]
pub struct Slopes {
    pub climb: f32,
    pub climb_fatigue: f32,
    pub steepest: f32,
    pub eye_height: f32,
    pub hill_sight: f32,
    pub hill_edge: f32,
    pub hill_range: f32,
}

#[derive(Clone, Copy)]
struct ReliefSample {
    gradient: Vec2,
    /// What sight is multiplied by.
    vantage: f32,
}

pub struct Contour {
    pub height: f32,
    /// Round the ground that is above it. Those that meet the map's edge are closed just beyond it.
    pub rings: Vec<Vec<Vec2>>,
}

impl Contour {
    /// The parts of it that lie on a map of this size.
    pub fn lines(&self, size: Vec2) -> impl Iterator<Item = &[Vec2]> {
        let map = Rect::from_corners(Vec2::ZERO, size);
        let parts =
            self.rings.iter().flat_map(move |ring| ring.split(move |&it| !map.contains(it)));
        parts.filter(|part| part.len() > 1)
    }
}

pub struct Relief {
    pub heights: HeightGrid,
    pub slopes: Slopes,
    /// For each node.
    spots: Vec<ReliefSample>,
    line_of_sight: LineOfSight,
    contours: OnceLock<Vec<Contour>>,
}

impl fmt::Debug for Relief {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "Relief{:?}", self.heights.range())
    }
}

impl HeightGrid {
    /// Raises the ground that is at or below a level to it, and returns that ground.
    pub fn flood(&mut self, level: f32) -> Area {
        // A lake in a file is exactly at its level, but for rounding.
        let rings = self.map(|node| level - self.at(node)).contours(-0.01);
        self.values.iter_mut().for_each(|height| *height = height.max(level));
        Area::within_rings(rings, LEAST_FEATURE_AREA)
    }
}

impl Relief {
    pub fn new(heights: HeightGrid, size: Vec2, slopes: Slopes) -> Self {
        let around = heights.blurred(VANTAGE_RADIUS);
        let spot = |node| {
            let share = ((heights.at(node) - around.at(node)) / VANTAGE_HEIGHT).clamp(0.0, 1.0);
            ReliefSample {
                gradient: heights.gradient(node),
                vantage: 1f32.lerp(slopes.hill_sight, share),
            }
        };
        let spots = heights.nodes().map(spot).collect();
        Self {
            line_of_sight: LineOfSight::new(&heights, size, slopes.eye_height),
            heights,
            slopes,
            spots,
            contours: OnceLock::new(),
        }
    }

    /// The ground that is too steep to stand on.
    pub fn cliffs(&self) -> Area {
        let steepness =
            self.heights.map(|node| self.spots[self.heights.index(node)].gradient.length());
        Area::within_rings(steepness.contours(self.slopes.steepest), LEAST_FEATURE_AREA)
    }

    /// The round number of metres between one contour and the next.
    pub fn contour_interval(&self) -> f32 {
        let (low, high) = self.heights.range();
        let mut intervals =
            (0..8).flat_map(|power| [1, 2, 5].map(|it| (it * 10u32.pow(power)) as f32));
        intervals.find(|interval| (high - low) / interval <= MOST_CONTOURS).unwrap_or(high - low)
    }

    /// From the lowest.
    pub fn contours(&self) -> &[Contour] {
        self.contours.get_or_init(|| {
            let ((low, high), interval) = (self.heights.range(), self.contour_interval());
            let contour = |step| Contour {
                height: step as f32 * interval,
                // A little above, or a plain at a round height would be drawn as a maze.
                rings: self.heights.contours((step as f32 + 0.01) * interval),
            };
            ((low / interval).floor() as i32 + 1..=(high / interval).floor() as i32)
                .map(contour)
                .collect()
        })
    }

    #[inline]
    fn spot(&self, point: Vec2) -> &ReliefSample {
        &self.spots[self.heights.index(self.heights.nearest_node(point))]
    }

    /// The rise for each metre east, and for each metre north.
    #[inline]
    pub fn gradient(&self, point: Vec2) -> Vec2 {
        self.spot(point).gradient
    }

    /// The metres of level ground that a rise or a fall adds to a run.
    #[inline]
    pub fn climb_cost(&self, rise: f32, run: f32) -> f32 {
        self.slopes.climb * rise.max(-rise - EASY_DESCENT * run).max(0.0)
    }

    /// The share of its speed that a unit keeps on a gradient, going this way.
    #[inline]
    pub fn speed_factor(&self, gradient: Vec2, way: Vec2) -> f32 {
        let run = way.length();
        if run > 1e-3 { run / (run + self.climb_cost(gradient.dot(way), run)) } else { 1.0 }
    }

    /// The metres of level ground that the slopes along a line add to it.
    pub fn climb_cost_along(&self, from: Vec2, to: Vec2) -> f32 {
        let length = from.distance(to);
        let steps = (length / SAMPLE_SPACING).ceil().clamp(1.0, MOST_SAMPLES);
        let mut last = self.heights.value(from);
        let climb_cost = |step: u32| {
            let height = self.heights.value(from.lerp(to, step as f32 / steps));
            self.climb_cost(height - std::mem::replace(&mut last, height), length / steps)
        };
        (1..=steps as u32).map(climb_cost).sum()
    }

    /// Whether a straight line has so many needless ups and downs that another way may be quicker.
    pub fn is_worth_going_round(&self, from: Vec2, to: Vec2) -> bool {
        let length = from.distance(to);
        length >= SHORTEST_DETOURED
            && self.climb_cost_along(from, to) - self.climb_cost(self.rise(from, to), length)
                > DETOUR_SHARE * length
    }

    fn rise(&self, from: Vec2, to: Vec2) -> f32 {
        self.heights.value(to) - self.heights.value(from)
    }

    fn slope_down(&self, from: Vec2, to: Vec2) -> f32 {
        -self.rise(from, to) / from.distance(to).max(0.1)
    }

    #[inline]
    pub fn vantage(&self, eye: Vec2) -> f32 {
        self.spot(eye).vantage
    }

    /// A distance within which it hides nothing from an eye.
    pub fn clear_range(&self, eye: Vec2) -> f32 {
        self.line_of_sight.clear_range(eye)
    }

    #[inline]
    pub fn hides(&self, eye: Vec2, point: Vec2) -> bool {
        eye.distance_squared(point) > self.clear_range(eye).squared()
            && !self.is_clear_between(eye, point)
    }

    /// The opposite, for a point that is known to be beyond the clear range.
    #[inline]
    pub fn is_clear_between(&self, eye: Vec2, point: Vec2) -> bool {
        self.line_of_sight.is_clear_between(&self.heights, eye, point)
    }

    /// What a blow's damage is multiplied by.
    pub fn height_damage_factor(&self, striker: Vec2, target: Vec2) -> f32 {
        let share = (self.slope_down(striker, target) / EDGE_SLOPE).clamp(-2.0, 2.0);
        (1.0 + self.slopes.hill_edge * share).max(WEAKEST_BLOW)
    }

    /// What a missile's range is multiplied by, as it would be in a vacuum.
    pub fn range_factor(&self, from: Vec2, to: Vec2) -> f32 {
        self.range_factor_down(self.slope_down(from, to))
    }

    pub fn greatest_range_factor(&self) -> f32 {
        self.range_factor_down(1.0)
    }

    fn range_factor_down(&self, slope: f32) -> f32 {
        let slope = self.slopes.hill_range * slope.clamp(-1.0, 1.0);
        slope + (slope * slope + 1.0).sqrt()
    }
}
