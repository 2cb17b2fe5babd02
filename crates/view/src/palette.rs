//! The colours that several drawings share. The sides' default blue and orange survive every common
//! kind of colour blindness, and the two sides also differ in banner shape.

use bevy::color::Srgba;
use warhive_scenario::Side;
use warhive_sim::Battle;

pub const fn rgb(hex: u32) -> Srgba {
    let [_, red, green, blue] = hex.to_be_bytes();
    Srgba::rgb(red as f32 / 255.0, green as f32 / 255.0, blue as f32 / 255.0)
}

pub fn side_colour(battle: &Battle, side: Side) -> Srgba {
    rgb(battle.scenario().settings.army(side).colour.0)
}

/// White once the side has surrendered.
pub fn colour_flown(battle: &Battle, side: Side) -> Srgba {
    if battle.side(side).surrendered { Srgba::WHITE } else { side_colour(battle, side) }
}

pub const EARTH: Srgba = rgb(0x927B52);
