//! Darkens the ground that one unit cannot see.

use bevy::math::{UVec2, Vec2};
use bevy_egui::egui::{self, Color32, Painter, Pos2, Stroke};
use warhive_scenario::UnitId;
use warhive_sim::Battle;

use super::theme;
use crate::camera::Viewport;

/// His sight is sampled along this many rays, at this many points on each.
const SAMPLES: UVec2 = UVec2::new(160, 48);

/// For ground within his range that something hides, and for all that is beyond it.
const HIDDEN: Color32 = Color32::from_rgba_premultiplied(46, 10, 84, 150);
const OUT_OF_RANGE: Color32 = Color32::from_black_alpha(70);

pub fn paint(painter: &Painter, battle: &Battle, id: UnitId, viewport: &Viewport) {
    let (land, eye, sight) =
        (&battle.terrain().land, battle.unit(id).position, battle.sight_of(id));
    let screen = |ground: Vec2| Pos2::from(viewport.to_screen(ground).to_array());
    let beyond = sight + viewport.view().size().length() + viewport.view().center().distance(eye);
    let mut mesh = egui::Mesh::default();
    for ray in 0..SAMPLES.x {
        let way = Vec2::from_angle(ray as f32 / SAMPLES.x as f32 * std::f32::consts::TAU);
        for step in 0..=SAMPLES.y {
            let point = eye + way * 0.999 * sight * step as f32 / SAMPLES.y as f32;
            let is_seen = land.is_visible(eye, sight, point.clamp(Vec2::ZERO, land.size));
            mesh.colored_vertex(screen(point), if is_seen { Color32::TRANSPARENT } else { HIDDEN });
        }
        for metres in [sight, beyond] {
            mesh.colored_vertex(screen(eye + way * metres), OUT_OF_RANGE);
        }
    }
    let along = SAMPLES.y + 3;
    for (ray, step) in (0..SAMPLES.x).flat_map(|ray| (0..along - 1).map(move |step| (ray, step))) {
        let [own, next] = [ray, (ray + 1) % SAMPLES.x].map(|ray| ray * along + step);
        mesh.add_triangle(own, own + 1, next + 1);
        mesh.add_triangle(own, next + 1, next);
    }
    painter.add(mesh);
    painter.circle_stroke(
        screen(eye),
        sight * viewport.zoom,
        Stroke::new(1.0, theme::TEXT.gamma_multiply(0.4)),
    );
}
