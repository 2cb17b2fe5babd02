//! What a General remembers of his own orders.

use bevy_math::Vec2;
use warhive_tactics::{KnownBody, Situation};

/// There are slots for so many bodies of each side.
pub const MOST_BODIES: usize = 16;

#[derive(Clone, Copy, Debug, Default)]
pub struct Memory {
    /// The way that his army faced when he first saw it.
    forward: Option<Vec2>,
    /// The last that he ordered, by its place among the actions' manoeuvres.
    pub(super) manoeuvre: Option<usize>,
    /// For each body, his last choice since then, and the second at which he made it.
    pub(super) tasks: [Option<(usize, f32)>; MOST_BODIES],
}

impl Memory {
    pub(super) fn forward(&mut self, situation: &Situation) -> Vec2 {
        let facings = situation.friends.iter().map(|it| it.facing * it.count);
        *self.forward.get_or_insert_with(|| facings.sum::<Vec2>().normalize_or(Vec2::X))
    }
}

/// The body that has a slot, if it stands.
pub(super) fn friend<'a>(situation: &Situation<'a>, slot: usize) -> Option<&'a KnownBody> {
    situation.friends.iter().find(|it| it.group == Some(slot as u8))
}
