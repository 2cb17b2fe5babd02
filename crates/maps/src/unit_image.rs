//! A moment of a battle as pixels, with no graphics adapter.

use resvg::tiny_skia::{FillRule, Paint, PathBuilder, Transform};
use warhive_scenario::{Rank, State};
use warhive_sim::Battle;

use crate::ground_image::ground_pixmap;

/// The whole map, with its longer side this many pixels: its height and width, and then the red,
/// green and blue of each pixel from the north-west corner.
pub fn picture(battle: &Battle, longest: u32) -> Result<([usize; 2], Vec<u8>), String> {
    if !(16..=4_096).contains(&longest) {
        return Err(format!("a picture's size runs from 16 to 4096 pixels, not {longest}"));
    }
    let size = battle.terrain().size();
    let (mut pixels, scale) = (
        ground_pixmap(&battle.terrain().land, longest as f32)?,
        longest as f32 / size.max_element(),
    );
    let mut units: Vec<_> = battle.units().filter(|it| it.state != State::Fled).collect();
    units.sort_by_key(|it| (it.is_on_field(), it.rank != Rank::Private));
    for unit in units {
        let mut disc = |radius: f32, [opacity, red, green, blue]: [u8; 4]| {
            let mut paint = Paint::default();
            paint.set_color_rgba8(red, green, blue, opacity);
            let (x, y) = (unit.position.x * scale, (size.y - unit.position.y) * scale);
            if let Some(path) = PathBuilder::from_circle(x, y, radius) {
                pixels.fill_path(&path, &paint, FillRule::Winding, Transform::identity(), None);
            }
        };
        let radius = (unit.radius * scale).max(1.0);
        // A little darker than in the window, since this ground is pale.
        let mut colour =
            battle.scenario().settings.army(unit.side).colour.0.to_be_bytes().map(|it| it - it / 5);
        colour[0] = if unit.is_on_field() { 255 } else { 70 };
        if unit.is_on_field() && unit.rank != Rank::Private {
            disc(radius + if unit.commands_side { 2.0 } else { 1.0 }, [255, 36, 32, 26]);
        }
        disc(radius, colour);
    }
    let bytes = pixels
        .pixels()
        .iter()
        .map(|it| it.demultiply())
        .flat_map(|it| [it.red(), it.green(), it.blue()]);
    Ok(([pixels.height() as usize, pixels.width() as usize], bytes.collect()))
}
