//! The ground: its size, its bases, and the obstacles that block movement and sight.

use bevy::prelude::*;

use crate::scenario::{BUILDING_SIZE, PerSide, Side};

/// The side of the squares that obstacles are filed under, in metres.
const BUCKET_SIZE: f32 = 16.0;

/// The most clearance that a query may ask for, in metres.
const MOST_CLEARANCE: f32 = 4.0;

/// The ground of one battle. Positions are metres from its south-west corner.
#[derive(Clone, Debug)]
pub struct Terrain {
    size: Vec2,
    bases: PerSide<Base>,
    obstacles: Vec<Obstacle>,
    bucket_counts: UVec2,
    /// The obstacles near each square, row by row.
    buckets: Vec<Vec<u32>>,
}

/// A side's home: a building, and the open yard in front of it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Base {
    /// The centre of the yard, where units unload, dance, heal and make their stand.
    pub yard: Vec2,
    /// The yard's radius.
    pub radius: f32,
    /// The centre of the castle or camp.
    pub building: Vec2,
}

impl Base {
    /// The middle of the building's front wall.
    pub fn gate(&self) -> Vec2 {
        self.building.move_towards(self.yard, BUILDING_SIZE / 2.0)
    }

    /// Whether a point is in the yard.
    pub fn contains(&self, point: Vec2) -> bool {
        point.distance_squared(self.yard) <= self.radius * self.radius
    }
}

/// What an [`Obstacle`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ObstacleKind {
    /// A rock.
    Rock,
    /// A side's castle or camp.
    Building(Side),
}

/// Something that no unit can enter or see through.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Obstacle {
    /// What it is.
    pub kind: ObstacleKind,
    /// Its corners, anticlockwise. It need not be convex.
    pub outline: Vec<Vec2>,
    /// The centre of a circle that holds it.
    pub centre: Vec2,
    /// That circle's radius.
    pub radius: f32,
}

impl Obstacle {
    pub(crate) fn new(kind: ObstacleKind, outline: Vec<Vec2>) -> Self {
        let centre = outline.iter().sum::<Vec2>() / outline.len() as f32;
        let radius = outline.iter().map(|corner| corner.distance(centre)).fold(0.0, f32::max);
        Self { kind, outline, centre, radius }
    }

    /// Metres from a point to the outline: negative inside.
    pub fn distance(&self, point: Vec2) -> f32 {
        self.nearest_edge(point).1
    }

    fn edges(&self) -> impl Iterator<Item = (Vec2, Vec2)> {
        let following = self.outline.iter().skip(1).chain(self.outline.first());
        self.outline.iter().copied().zip(following.copied())
    }

    /// The way out from a point, and its signed distance from the outline.
    fn nearest_edge(&self, point: Vec2) -> (Vec2, f32) {
        let (mut offset, mut normal) = (Vec2::MAX, Vec2::X);
        let mut is_inside = false;
        for (a, b) in self.edges() {
            let from_edge = point - nearest_on_segment(a, b, point);
            if from_edge.length_squared() < offset.length_squared() {
                (offset, normal) = (from_edge, (a - b).perp());
            }
            if (a.y > point.y) != (b.y > point.y) {
                is_inside ^= point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x);
            }
        }
        let distance = offset.length() * if is_inside { -1.0 } else { 1.0 };
        let outwards = if distance.abs() > 0.01 { offset / distance } else { normal.normalize() };
        (outwards, distance)
    }

    fn blocks(&self, from: Vec2, to: Vec2, clearance: f32) -> bool {
        let is_near = |a, b, point: Vec2, within: f32| {
            nearest_on_segment(a, b, point).distance_squared(point) < within * within
        };
        let splits = |a: Vec2, b: Vec2, p: Vec2, q: Vec2| {
            ((b - a).perp_dot(p - a) > 0.0) != ((b - a).perp_dot(q - a) > 0.0)
        };
        is_near(from, to, self.centre, self.radius + clearance)
            && self.edges().any(|(a, b)| {
                (splits(a, b, from, to) && splits(from, to, a, b))
                    || is_near(from, to, a, clearance)
            })
    }
}

pub fn nearest_on_segment(a: Vec2, b: Vec2, point: Vec2) -> Vec2 {
    let along = (point - a).dot(b - a) / (b - a).length_squared().max(f32::MIN_POSITIVE);
    a + (b - a) * along.clamp(0.0, 1.0)
}

impl Terrain {
    pub(crate) fn new(size: Vec2, bases: PerSide<Base>, obstacles: Vec<Obstacle>) -> Self {
        let bucket_counts = (size / BUCKET_SIZE).as_uvec2() + 1;
        let mut terrain = Self {
            size,
            bases,
            obstacles,
            bucket_counts,
            buckets: vec![Vec::new(); bucket_counts.element_product() as usize],
        };
        for (index, obstacle) in terrain.obstacles.iter().enumerate() {
            // A line is checked at points a bucket apart, so each must cover half that way.
            let extent = obstacle.radius + MOST_CLEARANCE + BUCKET_SIZE / 2.0;
            let low = terrain.bucket_of(obstacle.centre - extent);
            let high = terrain.bucket_of(obstacle.centre + extent);
            for y in low.y..=high.y {
                for x in low.x..=high.x {
                    terrain.buckets[(y * bucket_counts.x + x) as usize].push(index as u32);
                }
            }
        }
        terrain
    }

    /// The map's width and height.
    pub fn size(&self) -> Vec2 {
        self.size
    }

    /// A side's base.
    pub fn base(&self, side: Side) -> &Base {
        &self.bases[side]
    }

    /// The rocks and buildings.
    pub fn obstacles(&self) -> &[Obstacle] {
        &self.obstacles
    }

    fn bucket_of(&self, point: Vec2) -> UVec2 {
        (point / BUCKET_SIZE).as_uvec2().min(self.bucket_counts - 1)
    }

    fn near(&self, point: Vec2) -> impl Iterator<Item = &Obstacle> {
        let bucket = self.bucket_of(point);
        let indices = &self.buckets[(bucket.y * self.bucket_counts.x + bucket.x) as usize];
        indices.iter().map(|&index| &self.obstacles[index as usize])
    }

    fn touching(&self, point: Vec2, radius: f32) -> impl Iterator<Item = &Obstacle> {
        self.near(point).filter(move |obstacle| {
            let reach = obstacle.radius + radius;
            point.distance_squared(obstacle.centre) < reach * reach
        })
    }

    /// Whether a body of this radius fits here.
    pub(crate) fn is_open(&self, point: Vec2, radius: f32) -> bool {
        point.cmpge(Vec2::splat(radius)).all()
            && point.cmple(self.size - radius).all()
            && self.touching(point, radius).all(|obstacle| obstacle.distance(point) >= radius)
    }

    /// The point itself if a body of this radius fits there, or else the nearest where it does.
    pub(crate) fn nearest_open(&self, point: Vec2, radius: f32) -> Vec2 {
        let mut point = point.clamp(Vec2::splat(radius), self.size - radius);
        // Leaving one wall of a hollow corner can leave the body in the other.
        for _ in 0..3 {
            let edges = self.touching(point, radius).map(|obstacle| obstacle.nearest_edge(point));
            let Some((outwards, distance)) = { edges }.find(|edge| edge.1 < radius - 1e-3) else {
                break;
            };
            point += outwards * (radius - distance);
        }
        point
    }

    /// An obstacle, near the start, that the line meets or passes within `clearance` of a corner of.
    pub(crate) fn obstacle_between(
        &self,
        from: Vec2,
        to: Vec2,
        clearance: f32,
    ) -> Option<&Obstacle> {
        let steps = (from.distance(to) / BUCKET_SIZE) as u32 + 1;
        (0..=steps).find_map(|step| {
            let nearby = self.near(from.lerp(to, step as f32 / steps as f32));
            let blocking = nearby.filter(|obstacle| obstacle.blocks(from, to, clearance));
            blocking.min_by(|a, b| {
                a.centre.distance_squared(from).total_cmp(&b.centre.distance_squared(from))
            })
        })
    }

    pub(crate) fn is_clear(&self, from: Vec2, to: Vec2, clearance: f32) -> bool {
        self.obstacle_between(from, to, clearance).is_none()
    }

    /// Whether an eye with this range sees a point.
    pub(crate) fn is_visible(&self, eye: Vec2, sight: f32, point: Vec2) -> bool {
        eye.distance_squared(point) <= sight * sight && self.is_clear(eye, point, 0.0)
    }
}
