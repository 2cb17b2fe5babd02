//! Battles drawn by lot for the check of command: their sizes, their arms and their ground.

use std::fmt::Write;

use bevy::math::{Vec2, ops, vec2};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// The fewest and the most on a side.
const SIZES: (f32, f32) = (60.0, 600.0);

/// Large battles are slow, so they are rare: the lot is raised to this power. A quarter have over 220.
const RARITY: f32 = 2.0;

/// The roles that may stand beside the infantry, each in one army of two, with its greatest share.
const OTHERS: [(&str, f32); 4] =
    [("Spearman", 0.5), ("Archer", 0.25), ("Cavalry", 0.25), ("Skirmisher", 0.1)];

/// A field, and the make-up of both armies on it.
pub struct RandomBattle {
    pub size: u32,
    shares: Vec<(&'static str, f32)>,
    map: String,
    sight: u32,
}

impl RandomBattle {
    pub fn drawn(number: u64) -> Self {
        let rng = &mut ChaCha8Rng::seed_from_u64(number);
        let size = SIZES.0 * ops::powf(SIZES.1 / SIZES.0, ops::powf(rng.random(), RARITY));
        let mut shares = vec![("Infantry", 0.5)];
        for (role, most) in OTHERS {
            let share = most * rng.random_range(0.3..1.0);
            shares.extend(rng.random_bool(0.5).then_some((role, share)));
        }
        let total: f32 = shares.iter().map(|it| it.1).sum();
        shares.iter_mut().for_each(|it| it.1 /= total);

        // About the frontage of the larger army.
        let (front, gap) = (5.0 * size.sqrt(), rng.random_range(50.0..150.0f32).round());
        let field = vec2(1.5 * front + gap + 160.0, 1.6 * front + 140.0).round();
        let mut terrain = String::new();
        for _ in 0..rng.random_range(0..=4) {
            let (kind, across) =
                [("Hill", 150.0), ("Hill", 90.0), ("Forest", 50.0), ("Marsh", 45.0)]
                    [rng.random_range(0..4)];
            let at = field * vec2(rng.random_range(0.25..0.75), rng.random_range(0.1..0.9));
            let Vec2 { x, y } =
                vec2(rng.random_range(0.6..1.4), rng.random_range(0.6..1.4)) * across;
            let _ = write!(terrain, "{kind}(Oval(({:.0}, {:.0}), ({x:.0}, {y:.0}))), ", at.x, at.y);
        }
        let map =
            format!("size: ({}, {}), line_gap: {gap}, terrain: [{terrain}]", field.x, field.y);
        Self { size: size as u32, shares, map, sight: [45, 80, 130][rng.random_range(0..3)] }
    }

    /// Each side has a multiple of the battle's size, and its `command`.
    pub fn text(&self, sides: [(f32, &str); 2]) -> String {
        let [defenders, aggressors] = sides.map(|(multiple, command)| {
            let entry = |(role, share): &(&str, f32)| {
                format!("(role: {role}, count: {:.0})", share * multiple * self.size as f32)
            };
            let units: Vec<_> = self.shares.iter().map(entry).collect();
            format!("(units: [{}], command: ({command}))", units.join(", "))
        });
        let Self { map, sight, .. } = self;
        format!(
            "(opening: Pitched, time_limit: 900, unit: (sight: {sight}), map: ({map}), defenders: {defenders}, aggressors: {aggressors})"
        )
    }
}
