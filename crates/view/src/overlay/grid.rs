//! For a scenario's author: a grid, a scale bar and coordinates.

use bevy::math::{Rect as Ground, Vec2, vec2};
use bevy_egui::egui::{self, Align2, Color32, FontId, Painter, Pos2, Rect, Stroke, Ui};
use warhive_sim::Battle;

use super::theme;
use crate::camera::Viewport;

/// Grid lines are at least this many logical pixels apart.
const LEAST_GAP: f32 = 56.0;

fn on_screen(viewport: &Viewport, ground: Vec2) -> Pos2 {
    viewport.to_screen(ground).to_array().into()
}

fn plate(painter: &Painter, at: Pos2, anchor: Align2, text: String, size: f32, colour: Color32) {
    let text = painter.layout_no_wrap(text, FontId::proportional(size), colour);
    let plate = anchor.anchor_size(at, text.size() + egui::vec2(8.0, 2.0));
    painter.rect_filled(plate, 3, theme::PANEL.gamma_multiply(0.7));
    painter.galley(plate.center() - text.size() / 2.0, text, colour);
}

/// The least of 1, 2, 5, 10, 20 and so on that is at least this many metres.
fn round_length(least: f32) -> f32 {
    let lengths = (0..5).flat_map(|power| [1, 2, 5].map(|first| first * 10u32.pow(power)));
    lengths.map(|length| length as f32).find(|&length| length >= least).unwrap_or(least)
}

pub fn show(ui: &Ui, field: Rect, battle: &Battle, viewport: &Viewport) {
    if !viewport.shows_grid {
        return;
    }
    let (painter, relief) = (&ui.painter_at(field), battle.terrain().land.relief.as_ref());
    lines(painter, field, battle.terrain().size(), viewport, viewport.map > 0.5);
    if let Some(relief) = relief.filter(|_| viewport.shows_contours) {
        let words = format!("Contours every {} m", relief.contour_interval());
        plate(
            painter,
            field.right_top() + egui::vec2(-16.0, 44.0),
            Align2::RIGHT_TOP,
            words,
            12.0,
            theme::TEXT,
        );
    }
    if let Some(pointer) = ui.ctx().pointer_hover_pos().filter(|_| ui.rect_contains_pointer(field))
    {
        let Vec2 { x, y } = viewport.to_ground(vec2(pointer.x, pointer.y)).round() + 0.0;
        let at = field
            .shrink2(egui::vec2(if relief.is_some() { 170.0 } else { 90.0 }, 24.0))
            .clamp(pointer + egui::vec2(14.0, 14.0));
        let height = relief
            .map_or(String::new(), |it| format!(", {:.0} m high", it.heights.value(vec2(x, y))));
        plate(painter, at, Align2::LEFT_TOP, format!("({x}, {y}){height}"), 14.0, theme::TEXT);
    }
}

pub fn lines(painter: &Painter, field: Rect, size: Vec2, viewport: &Viewport, is_on_paper: bool) {
    let step = round_length(LEAST_GAP / viewport.zoom);
    let shown = viewport.view().intersect(Ground::from_corners(Vec2::ZERO, size));
    let stroke = Stroke::new(
        1.0,
        if is_on_paper { Color32::from_black_alpha(45) } else { Color32::from_white_alpha(80) },
    );
    for axis in 0..2 {
        for line in (shown.min[axis] / step).ceil() as u32..=(shown.max[axis] / step) as u32 {
            let metres = line as f32 * step;
            let ends = [shown.min, shown.max].map(|mut end| {
                end[axis] = metres;
                on_screen(viewport, end)
            });
            painter.line_segment(ends, stroke);
            let anchor = [Align2::CENTER_BOTTOM, Align2::LEFT_CENTER][axis];
            plate(painter, ends[0], anchor, metres.to_string(), 11.0, theme::TEXT);
        }
    }
    let right = field.right_top() + egui::vec2(-16.0, 36.0);
    let left = right - egui::vec2(step * viewport.zoom, 0.0);
    let tick = egui::vec2(0.0, 6.0);
    for stroke in [Stroke::new(4.0, theme::PANEL), Stroke::new(2.0, theme::TEXT)] {
        painter.line(vec![left - tick, left, right, right - tick], stroke);
    }
    plate(
        painter,
        left.lerp(right, 0.5) - tick,
        Align2::CENTER_BOTTOM,
        format!("{step} m"),
        12.0,
        theme::TEXT,
    );
}
