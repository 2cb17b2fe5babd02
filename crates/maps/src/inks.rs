//! The colours of the two sides on paper. One is dark and the other light, whatever their hues, so that
//! they differ in grey and to the colour-blind.

use warhive_scenario::{Scenario, Side};

use crate::sheet::Rgba;

/// The most lightness of the defenders' blocks, and the least of the aggressors', from 0 to 1.
const DARK: f32 = 0.32;
const LIGHT: f32 = 0.74;

#[derive(Clone, Copy)]
pub struct Inks {
    pub fill: Rgba,
    /// For what is drawn on the fill, and for arrows.
    pub on_fill: Rgba,
    pub line: Rgba,
}

fn lightness(Rgba([red, green, blue, _]): Rgba) -> f32 {
    (0.299 * f32::from(red) + 0.587 * f32::from(green) + 0.114 * f32::from(blue)) / 255.0
}

impl Inks {
    fn in_colour(own: Rgba, side: Side) -> Self {
        let (now, black) = (lightness(own), Rgba::of(0));
        let line = own.towards(black, (1.0 - DARK / now).max(0.0));
        match side {
            Side::Defenders => Self { fill: line, on_fill: Rgba::WHITE, line },
            Side::Aggressors => {
                let fill = own.towards(Rgba::of(0xFFFFFF), ((LIGHT - now) / (1.0 - now)).max(0.0));
                Self { fill, on_fill: Rgba::BLACK, line }
            }
        }
    }

    pub fn of(scenario: &Scenario, side: Side) -> Self {
        Self::in_colour(Rgba::of_side(scenario, side), side)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sides_differ_in_grey_even_if_they_have_one_colour() {
        for hex in [0, 0xFFFFFF, 0xFF0000, 0x00FF00, 0x0000FF, 0xFFFF00, 0x808080] {
            let [dark, light] =
                Side::BOTH.map(|side| lightness(Inks::in_colour(Rgba::of(hex), side).fill));
            assert!(light - dark > 0.4, "{hex:06x}");
        }
    }
}
