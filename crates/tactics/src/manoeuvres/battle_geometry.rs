//! How two armies stand to one another and to the ground.

use bevy_math::Vec2;
use warhive_scenario::Arm;

use crate::tactical_picture::KnownBody;

/// How two armies stand to one another.
pub struct BattleGeometry<'a> {
    pub friends: &'a [KnownBody],
    pub enemies: &'a [KnownBody],
    /// Whether each friend is his to move.
    pub is_free: &'a dyn Fn(&KnownBody) -> bool,
    /// The middle of the bodies that fight hand to hand, and their whole frontage.
    pub line: Vec2,
    pub width: f32,
    pub enemy_middle: Vec2,
    /// The way to the enemy.
    pub axis: Vec2,
    pub ground: KeyTerrain,
    /// Those that his groups were drawn up with, and the metres between their files.
    pub frontages: &'a [f32],
    pub spacing: f32,
}

pub(super) fn middle_of<'a>(bodies: impl Iterator<Item = &'a KnownBody>) -> Option<Vec2> {
    let (sum, count) = bodies
        .fold((Vec2::ZERO, 0.0), |(sum, count), it| (sum + it.centre * it.count, count + it.count));
    (count > 0.0).then(|| sum / count)
}

#[derive(Clone, Copy, Default)]
pub struct KeyTerrain {
    pub height: Option<Vec2>,
    /// With its width.
    pub defile: Option<(Vec2, f32)>,
    /// Whether any body has yet to pass a narrow place to reach the enemy.
    pub is_barred: bool,
    /// On the left, and on the right.
    pub cover: [Option<Vec2>; 2],
}

impl<'a> BattleGeometry<'a> {
    /// `None` unless both sides have a body.
    pub fn of(
        friends: &'a [KnownBody],
        enemies: &'a [KnownBody],
        is_free: &'a dyn Fn(&KnownBody) -> bool,
    ) -> Option<Self> {
        let in_line = friends.iter().filter(|it| it.arm() != Arm::Bows);
        let line = middle_of(in_line.clone()).or(middle_of(friends.iter()))?;
        let enemy_middle = middle_of(enemies.iter())?;
        // Two lines that face each other keep their axis, though one is a little to the side.
        let facing =
            friends.iter().map(|it| it.facing * it.count).sum::<Vec2>().normalize_or_zero();
        let to_enemy = (enemy_middle - line).normalize_or(Vec2::X);
        let width = in_line.map(|it| 2.0 * it.half.y).sum::<f32>().max(10.0);
        let is_before_it =
            facing.dot(to_enemy) > 0.0 && facing.perp_dot(enemy_middle - line).abs() < width / 3.0;
        let axis = if is_before_it { facing } else { to_enemy };
        Some(Self {
            friends,
            enemies,
            is_free,
            line,
            width,
            enemy_middle,
            axis,
            ground: Default::default(),
            frontages: &[],
            spacing: 1.0,
        })
    }

    /// The middle of the enemy's front.
    pub fn enemy_front(&self) -> Vec2 {
        let depth =
            |it: &KnownBody| (it.centre - self.enemy_middle).dot(self.axis) - it.extent(self.axis);
        self.enemy_middle + self.axis * self.enemies.iter().map(depth).fold(0.0, f32::min)
    }
}
