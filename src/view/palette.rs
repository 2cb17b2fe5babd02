//! The sides' colours. Blue against orange survives every common kind of colour blindness, and
//! the two also differ in banner shape.

use bevy::color::Srgba;

use crate::scenario::Side;

pub const fn rgb(hex: u32) -> Srgba {
    let [_, red, green, blue] = hex.to_be_bytes();
    Srgba::rgb(red as f32 / 255.0, green as f32 / 255.0, blue as f32 / 255.0)
}

pub const fn side_colour(side: Side) -> Srgba {
    match side {
        Side::Defenders => rgb(0x3D96F5),
        Side::Aggressors => rgb(0xFF9A1F),
    }
}
