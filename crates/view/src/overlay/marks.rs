//! Paints the staff map's marks with egui.

use bevy::math::{Rect, Vec2};
use bevy_egui::egui::{
    self, Align2, Color32, ColorImage, FontId, Painter, Pos2, Shape, Stroke, TextureHandle,
    TextureOptions,
    ecolor::{gamma_u8_from_linear_f32, linear_f32_from_gamma_u8},
};
use warhive_maps::{Mark, Rgba, Sheet, ground_pixmap};
use warhive_terrain::Land;

use crate::camera::Viewport;

/// The longer side of the ground's picture, in pixels.
const GROUND_PIXELS: f32 = 1_400.0;

/// Bevy blends in linear light, where egui's own way to fade a colour would turn it grey.
pub fn colour(Rgba([red, green, blue, opacity]): Rgba) -> Color32 {
    let faded = |part| {
        gamma_u8_from_linear_f32(linear_f32_from_gamma_u8(part) * f32::from(opacity) / 255.0)
    };
    match opacity {
        255 => Color32::from_rgb(red, green, blue),
        _ => Color32::from_rgba_premultiplied(faded(red), faded(green), faded(blue), opacity),
    }
}

pub fn from_egui(room: egui::Rect) -> Rect {
    Rect::new(room.left(), room.top(), room.right(), room.bottom())
}

pub fn sheet_over(field: egui::Rect, viewport: &Viewport) -> Sheet {
    Sheet::new(from_egui(field), viewport.view().center(), viewport.zoom)
}

pub fn ground_texture(context: &egui::Context, land: &Land) -> Option<TextureHandle> {
    let picture = ground_pixmap(land, GROUND_PIXELS).ok()?;
    let image = ColorImage::from_rgba_premultiplied(
        [picture.width() as usize, picture.height() as usize],
        picture.data(),
    );
    Some(context.load_texture("paper", image, TextureOptions::LINEAR))
}

/// Lays a picture over some ground.
pub fn paint_texture(
    painter: &Painter,
    texture: &TextureHandle,
    ground: Rect,
    viewport: &Viewport,
    tint: Color32,
) {
    let [a, b] = [ground.min, ground.max].map(|it| viewport.to_screen(it).to_array().into());
    let whole = egui::Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0));
    painter.image(texture.id(), egui::Rect::from_two_pos(a, b), whole, tint);
}

pub fn width_of(painter: &Painter, words: &str, size: f32) -> f32 {
    painter.layout_no_wrap(words.into(), FontId::proportional(size), Color32::BLACK).size().x
}

pub fn paint(painter: &Painter, marks: Vec<Mark>) {
    let point = |it: Vec2| Pos2::new(it.x, it.y);
    let points = |points: Vec<Vec2>| points.into_iter().map(point).collect::<Vec<_>>();
    for mark in marks {
        match mark {
            Mark::Shape { corners, fill, outline_width: width, outline } => {
                let mut corners = points(corners);
                // Its edges are smoothed on the right side only if it goes clockwise.
                let (first, second) = (corners[1] - corners[0], corners[2] - corners[1]);
                if first.x * second.y < first.y * second.x {
                    corners.reverse();
                }
                painter.add(Shape::convex_polygon(
                    corners,
                    colour(fill),
                    Stroke::new(width, colour(outline)),
                ));
            }
            Mark::Line { points: line, width, rgba, is_dashed: true } => {
                painter.extend(Shape::dashed_line(
                    &points(line),
                    Stroke::new(width, colour(rgba)),
                    5.0,
                    4.0,
                ));
            }
            Mark::Line { points: line, width, rgba, .. } => {
                painter.line(points(line), Stroke::new(width, colour(rgba)));
            }
            Mark::Dot { at, radius, fill, outline } => {
                painter.circle(point(at), radius, colour(fill), Stroke::new(1.0, colour(outline)));
            }
            Mark::Text { at, words, size, rgba } => {
                // Twice over, since the font is too light for a pale ground.
                for _ in 0..2 {
                    painter.text(
                        point(at),
                        Align2::LEFT_TOP,
                        &words,
                        FontId::proportional(size),
                        colour(rgba),
                    );
                }
            }
        }
    }
}
