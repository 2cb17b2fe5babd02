//! Four 2D vectors at once. Only exact operations are used, so that every platform agrees.

use std::ops::{Add, Mul, Sub};

use bevy::prelude::*;
use serde::{Serialize, Serializer};
use wide::f32x4;

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct FourVectors {
    #[serde(serialize_with = "serialize_four")]
    x: f32x4,
    #[serde(serialize_with = "serialize_four")]
    y: f32x4,
}

pub fn serialize_four<S: Serializer>(four: &f32x4, serializer: S) -> Result<S::Ok, S::Error> {
    four.to_array().serialize(serializer)
}

/// Processors disagree on the least of 0 and -0, so this asks a plain question.
#[inline(always)]
pub fn least(a: f32x4, b: f32x4) -> f32x4 {
    a.simd_lt(b).select(a, b)
}

impl FourVectors {
    #[inline(always)]
    pub fn get(&self, lane: usize) -> Vec2 {
        vec2(self.x.as_array()[lane], self.y.as_array()[lane])
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, vector: Vec2) {
        (self.x.as_mut_array()[lane], self.y.as_mut_array()[lane]) = vector.into();
    }

    #[inline(always)]
    pub fn length_squared(self) -> f32x4 {
        self.x * self.x + self.y * self.y
    }

    #[inline(always)]
    pub fn clamp_length(self, most: f32x4) -> Self {
        let length = self.length_squared().sqrt();
        self * length.simd_gt(most).select(most / length, f32x4::ONE)
    }

    /// Those no longer than this become zero.
    #[inline(always)]
    pub fn or_zero_within(self, length: f32) -> Self {
        let is_kept = self.length_squared().simd_gt(f32x4::splat(length * length));
        Self { x: self.x & is_kept, y: self.y & is_kept }
    }

    /// As `Vec2::rotate`.
    #[inline(always)]
    pub fn rotate(self, other: Self) -> Self {
        Self { x: self.x * other.x - self.y * other.y, y: self.y * other.x + self.x * other.y }
    }
}

impl Add for FourVectors {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl Sub for FourVectors {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

impl<Factor: Into<f32x4>> Mul<Factor> for FourVectors {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: Factor) -> Self {
        let factor = factor.into();
        Self { x: self.x * factor, y: self.y * factor }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_lane_agrees_with_a_plain_vector() {
        let vectors = [Vec2::ZERO, vec2(0.1, -0.1), vec2(3.0, 4.0), vec2(-1.0, 0.5)];
        let mut four = FourVectors::default();
        vectors.iter().enumerate().for_each(|(lane, &it)| four.set(lane, it));
        for (lane, vector) in vectors.into_iter().enumerate() {
            let clamped = four.clamp_length(f32x4::splat(2.0)).get(lane);
            assert!(clamped.abs_diff_eq(vector.clamp_length_max(2.0), 1e-6), "{vector}");
            assert_eq!(four.rotate(four).get(lane), vector.rotate(vector));
            assert_eq!(four.or_zero_within(0.25).get(lane) == Vec2::ZERO, lane < 2);
        }
        assert_eq!(four.clamp_length(f32x4::ZERO).get(0), Vec2::ZERO);
    }
}
