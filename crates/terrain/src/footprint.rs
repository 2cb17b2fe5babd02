//! The ground that a body covers, as a box, and when one such box meets another.

use bevy_math::{Rect, Vec2, vec2};
use serde::Serialize;

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Footprint {
    pub centre: Vec2,
    pub facing: Vec2,
    /// Half of its depth, and half of its width.
    pub half: Vec2,
}

impl Footprint {
    pub fn new(centre: Vec2, facing: Vec2, half: Vec2) -> Self {
        Self { centre, facing, half }
    }

    /// The least box with this facing that holds the points.
    pub fn round(points: impl Iterator<Item = Vec2>, facing: Vec2) -> Self {
        let local = points.map(|point| vec2(facing.dot(point), facing.perp_dot(point)));
        let bounds = local.fold(Rect::EMPTY, |bounds, point| bounds.union_point(point));
        Self { centre: facing.rotate(bounds.center()), facing, half: bounds.half_size() }
    }

    pub fn moved(self, by: Vec2) -> Self {
        Self { centre: self.centre + by, ..self }
    }

    pub fn grown(self, metres: f32) -> Self {
        Self { half: self.half + metres, ..self }
    }

    /// How far it reaches from its centre in a direction.
    #[inline]
    pub fn extent(&self, way: Vec2) -> f32 {
        self.half.x * self.facing.dot(way).abs() + self.half.y * self.facing.perp_dot(way).abs()
    }

    /// The point that is these shares of the way to its front and to its left side.
    pub fn point(self, shares: Vec2) -> Vec2 {
        self.centre + self.facing.rotate(shares * self.half)
    }

    /// In order round it.
    pub fn corners(self) -> [Vec2; 4] {
        [(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0)].map(|it| self.point(it.into()))
    }

    fn corner_offsets(self) -> [Vec2; 4] {
        [vec2(1.0, 1.0), vec2(1.0, -1.0), vec2(-1.0, 1.0), vec2(-1.0, -1.0)]
            .map(|signs| self.facing.rotate(signs * self.half))
    }

    /// Each axis that could part the two, with how far the other's centre lies along it and how far
    /// it must for them to be apart.
    #[inline]
    fn axes(&self, other: &Self) -> [(Vec2, f32, f32); 4] {
        [self.facing, self.facing.perp(), other.facing, other.facing.perp()].map(|axis| {
            (axis, axis.dot(other.centre - self.centre), self.extent(axis) + other.extent(axis))
        })
    }

    /// About the metres between the two, negative if they overlap, and the way across that gap.
    #[inline]
    pub fn gap(&self, other: &Self) -> (f32, Vec2) {
        let gaps = self
            .axes(other)
            .map(|(axis, along, apart)| (along.abs() - apart, axis * along.signum()));
        gaps.into_iter().reduce(|a, b| if b.0 > a.0 { b } else { a }).expect("there are four")
    }

    #[inline]
    pub fn bounds(&self) -> Rect {
        Rect::from_center_half_size(self.centre, vec2(self.extent(Vec2::X), self.extent(Vec2::Y)))
    }

    /// A point as metres ahead of its centre, and to its left.
    #[inline]
    pub fn local(&self, point: Vec2) -> Vec2 {
        let offset = point - self.centre;
        vec2(self.facing.dot(offset), self.facing.perp_dot(offset))
    }

    #[inline]
    pub fn nearest_point(&self, point: Vec2) -> Vec2 {
        self.centre + self.facing.rotate(self.local(point).clamp(-self.half, self.half))
    }

    /// About the metres between their nearest points.
    #[inline]
    pub fn distance(&self, other: &Self) -> f32 {
        let own = self.nearest_point(other.nearest_point(self.centre));
        other.nearest_point(own).distance(own)
    }

    #[inline]
    pub fn contains(&self, point: Vec2) -> bool {
        self.local(point).abs().cmplt(self.half).all()
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.gap(other).0 < 0.0
    }

    /// The share of a move at which it first meets the other, if it does, and the way into the face
    /// that it meets. One that overlaps already meets it only by going deeper.
    #[inline]
    pub fn meeting(&self, way: Vec2, other: &Self) -> Option<(f32, Vec2)> {
        let (gap, inwards) = self.gap(other);
        if gap <= 0.0 {
            return (way.dot(inwards) > 1e-3 * way.length()).then_some((0.0, inwards));
        }
        let (mut enters, mut leaves) = ((0.0, inwards), 1f32);
        for (axis, along, apart) in self.axes(other) {
            let speed = way.dot(axis);
            if speed.abs() < 1e-6 {
                if along.abs() >= apart {
                    return None;
                }
                continue;
            }
            let (near, far) = (
                (along - apart * speed.signum()) / speed,
                (along + apart * speed.signum()) / speed,
            );
            if near > enters.0 {
                enters = (near, axis * speed.signum());
            }
            leaves = leaves.min(far);
        }
        (enters.0 < leaves).then_some(enters)
    }

    /// The centres at which it would touch a corner of the other with one of its own.
    pub fn places_round(self, other: Self) -> impl Iterator<Item = Vec2> {
        let pairs = other
            .corner_offsets()
            .into_iter()
            .flat_map(move |a| self.corner_offsets().map(|b| a + b));
        let centres = pairs.map(move |offset| other.centre + offset);
        centres.filter(move |&centre| Self { centre, ..self }.gap(&other).0 > -0.01)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn footprint() -> impl Strategy<Value = Footprint> {
        (-30f32..30.0, -30f32..30.0, 0f32..7.0, 1f32..8.0, 1f32..20.0).prop_map(
            |(x, y, angle, depth, width)| Footprint {
                centre: vec2(x, y),
                facing: Vec2::from_angle(angle),
                half: vec2(depth, width),
            },
        )
    }

    proptest! {
        #[test]
        fn a_move_meets_a_box_where_small_steps_first_overlap_it(
            own in footprint(), other in footprint(), way in (-60f32..60.0, -60f32..60.0),
        ) {
            prop_assume!(own.gap(&other).0 > 0.0);
            let way = Vec2::from(way);
            let mut shares = (0..=1_000).map(|step| step as f32 / 1e3);
            let stepped = shares.find(|share| own.moved(way * share).overlaps(&other));
            match (own.meeting(way, &other), stepped) {
                (Some((share, _)), Some(stepped)) => prop_assert!((share - stepped).abs() < 2e-3),
                // It only grazes a corner.
                (Some((share, _)), None) => prop_assert!(own.moved(way * share).gap(&other).0.abs() < 0.01),
                (None, stepped) => prop_assert_eq!(stepped, None),
            }
        }

        #[test]
        fn there_are_places_all_round_a_box_and_none_is_in_it(own in footprint(), other in footprint()) {
            let places: Vec<_> = own.places_round(other).collect();
            prop_assert!(places.len() >= 4);
            for centre in places {
                let (gap, _) = Footprint { centre, ..own }.gap(&other);
                prop_assert!(gap.abs() < 0.02);
            }
        }
    }
}
