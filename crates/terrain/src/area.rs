//! A piece of ground of any shape, and the ways to combine two.
//!
//! `i_overlay` works in integers, so the results are the same on every platform.

use std::f32::consts::TAU;

use bevy_math::{Rect, Vec2};
use i_overlay::{
    core::{fill_rule::FillRule, overlay_rule::OverlayRule},
    float::{simplify::SimplifyShape, single::SingleFloatOverlay},
    mesh::float::{
        stroke::offset::StrokeOffset,
        style::{LineJoin, StrokeStyle},
    },
};

/// How finely a rounded corner is cut, in radians.
const ARC_STEP: f32 = 0.4;

/// Separate pieces, each an anticlockwise outline and then its clockwise holes. So the area always
/// lies to the left of an edge.
#[derive(Clone, Debug, Default)]
pub struct Area(Vec<Vec<Vec<[f32; 2]>>>);

fn plain(points: &[Vec2]) -> Vec<[f32; 2]> {
    points.iter().map(Vec2::to_array).collect()
}

impl Area {
    /// The corners may go either way round, and the edges may cross.
    pub fn polygon(corners: &[Vec2]) -> Self {
        Self(plain(corners).simplify_shape(FillRule::NonZero))
    }

    pub fn rectangle(Rect { min, max }: Rect) -> Self {
        Self::polygon(&[min, min.with_x(max.x), max, max.with_x(min.x)])
    }

    pub fn oval(centre: Vec2, radii: Vec2) -> Self {
        let count = (5.0 * radii.max_element().sqrt()).clamp(10.0, 48.0) as u32;
        let corner = |index| centre + Vec2::from_angle(index as f32 / count as f32 * TAU) * radii;
        Self::polygon(&(0..count).map(corner).collect::<Vec<_>>())
    }

    /// A band along a path, with square ends.
    pub fn strip(path: &[Vec2], width: f32) -> Self {
        let style = StrokeStyle::new(width).line_join(LineJoin::Round(ARC_STEP));
        Self(plain(path).stroke(style, false))
    }

    /// What lies inside an odd number of closed rings, leaving out those of less than `least`
    /// square metres.
    pub fn within_rings(rings: Vec<Vec<Vec2>>, least: f32) -> Self {
        let is_kept = |ring: &&Vec<Vec2>| {
            let twice: f32 =
                ring.windows(2).map(|it| (it[0] - ring[0]).perp_dot(it[1] - ring[0])).sum();
            twice.abs() >= 2.0 * least
        };
        let rings: Vec<_> = rings.iter().filter(is_kept).map(|ring| plain(ring)).collect();
        Self(rings.simplify_shape(FillRule::EvenOdd))
    }

    pub fn union<'a>(areas: impl IntoIterator<Item = &'a Self>) -> Self {
        let pieces: Vec<_> = areas.into_iter().flat_map(|area| area.0.clone()).collect();
        Self(pieces.simplify_shape(FillRule::NonZero))
    }

    pub fn without(&self, other: &Self) -> Self {
        Self(self.0.overlay(&other.0, OverlayRule::Difference, FillRule::NonZero))
    }

    pub fn within(&self, other: &Self) -> Self {
        Self(self.0.overlay(&other.0, OverlayRule::Intersect, FillRule::NonZero))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn edges(&self) -> impl Iterator<Item = (Vec2, Vec2)> {
        self.0.iter().flatten().flat_map(|ring| {
            let following = ring.iter().skip(1).chain(ring.first());
            ring.iter().zip(following).map(|(&a, &b)| (a.into(), b.into()))
        })
    }

    /// It goes through every edge. A `Region` is quicker to ask often.
    pub fn contains(&self, point: Vec2) -> bool {
        let is_crossed = |&(a, b): &(Vec2, Vec2)| {
            (a.y > point.y) != (b.y > point.y) && ((b - a).perp_dot(point - a) > 0.0) == (b.y > a.y)
        };
        self.edges().filter(is_crossed).count() % 2 == 1
    }

    /// Whether a point is in it, or this near to its edge.
    pub fn comes_within(&self, point: Vec2, metres: f32) -> bool {
        !self
            .within(&Self::rectangle(Rect::from_center_half_size(point, Vec2::splat(metres))))
            .is_empty()
    }

    pub fn bounds(&self) -> Rect {
        self.edges().fold(Rect::EMPTY, |bounds, (corner, _)| bounds.union_point(corner))
    }

    /// Every outline and hole.
    pub fn rings(&self) -> impl Iterator<Item = Vec<Vec2>> {
        self.0.iter().flatten().map(|ring| ring.iter().copied().map(Vec2::from).collect())
    }
}

impl Area {
    /// The area with its edges moved this many metres outwards, or inwards if negative.
    pub fn grown(&self, metres: f32) -> Self {
        use i_overlay::mesh::float::{outline::offset::OutlineOffset, style::OutlineStyle};
        Self(self.0.outline(&OutlineStyle::new(metres).line_join(LineJoin::Round(ARC_STEP))))
    }

    pub fn triangles(&self) -> Vec<[Vec2; 3]> {
        use i_triangle::float::triangulatable::Triangulatable;
        let mesh = self.0.triangulate().to_triangulation::<u32>();
        let corner = |index: u32| Vec2::from(mesh.points[index as usize]);
        mesh.indices.as_chunks::<3>().0.iter().map(|triangle| triangle.map(corner)).collect()
    }
}
