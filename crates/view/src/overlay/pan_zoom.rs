//! Pan and zoom. The field is an egui widget like any other, so a pointer over a panel or a
//! card is never over the field.

use bevy::math::{Vec2, ops, vec2};
use bevy_egui::egui::{self, Event, InputState, Key, MouseWheelUnit, Sense, Ui};

use super::marks;
use crate::camera::Viewport;

/// Zoom for each notch of a wheel, and for each second that a key is held.
const WHEEL_ZOOM: f32 = 1.18;
const KEY_ZOOM: f32 = 3.0;

/// Logical pixels for each second that a key is held, and for each sideways notch.
const KEY_PAN: f32 = 700.0;
const WHEEL_PAN: f32 = 40.0;

/// A tap too short to span a frame counts as being held for this many seconds.
const TAP_SECONDS: f32 = 0.05;

fn from_egui(vector: egui::Vec2) -> Vec2 {
    vec2(vector.x, vector.y)
}

/// Whether these are free to pan. Any button but the first always is.
#[derive(Clone, Copy)]
pub struct Pans {
    pub by_keys: bool,
    pub by_dragging: bool,
}

/// Returns what the pointer did on the field, and the ground that was clicked, if any was.
pub fn steer_camera(
    ui: &mut Ui,
    field: egui::Rect,
    viewport: &mut Viewport,
    map: Vec2,
    pans: Pans,
) -> (egui::Response, Option<Vec2>) {
    let window = from_egui(ui.ctx().viewport_rect().size());
    viewport.set_field(marks::from_egui(field), window);
    let response = ui.interact(field, "field".into(), Sense::CLICK | Sense::DRAG);
    if response.contains_pointer()
        && ui.input(|input| input.multi_touch().is_none())
        && (pans.by_dragging || !response.dragged_by(egui::PointerButton::Primary))
    {
        viewport.pan(from_egui(response.drag_delta()));
    }
    let pointer = response.hover_pos().filter(|_| response.contains_pointer());
    let is_typing = ui.ctx().text_edit_focused();
    ui.input(|input| {
        if let Some(pointer) = pointer {
            let (pan, zoom) = gestures(input);
            viewport.pan(pan);
            viewport.zoom_by(zoom, Some(from_egui(pointer.to_vec2())), map);
        }
        if let Some(fingers) = input.multi_touch().filter(|it| field.contains(it.center_pos)) {
            viewport.pan(from_egui(fingers.translation_delta));
            viewport.zoom_by(
                fingers.zoom_delta,
                Some(from_egui(fingers.center_pos.to_vec2())),
                map,
            );
        }
        let seconds = |keys: [Key; 2]| match keys {
            _ if input.modifiers.command || is_typing => 0.0,
            _ if keys.iter().any(|&key| input.key_down(key)) => input.unstable_dt.min(0.1),
            _ if keys.iter().any(|&key| input.key_pressed(key)) => TAP_SECONDS,
            _ => 0.0,
        };
        let left = seconds([Key::ArrowLeft, Key::A]) - seconds([Key::ArrowRight, Key::D]);
        let up = seconds([Key::ArrowUp, Key::W]) - seconds([Key::ArrowDown, Key::S]);
        let inwards = seconds([Key::Plus, Key::Equals]) - seconds([Key::Minus; 2]);
        viewport.pan(vec2(left, up) * if pans.by_keys { KEY_PAN } else { 0.0 });
        viewport.zoom_by(ops::powf(KEY_ZOOM, inwards), None, map);
    });
    let click = response.interact_pointer_pos().filter(|_| response.clicked());
    (response, click.map(|pointer| viewport.to_ground(from_egui(pointer.to_vec2()))))
}

/// A wheel zooms. A trackpad, which scrolls by pixels, pans with two fingers and zooms by pinch.
fn gestures(input: &InputState) -> (Vec2, f32) {
    let (mut pan, mut zoom) = (Vec2::ZERO, 1.0);
    for event in &input.events {
        match *event {
            Event::Zoom(factor) => zoom *= factor,
            Event::MouseWheel { unit: MouseWheelUnit::Point, delta, modifiers, .. } => {
                match modifiers.command {
                    true => zoom *= ops::powf(WHEEL_ZOOM, delta.y / WHEEL_PAN),
                    false => pan += from_egui(delta),
                }
            }
            Event::MouseWheel { delta, .. } => {
                pan.x += delta.x * WHEEL_PAN;
                zoom *= ops::powf(WHEEL_ZOOM, delta.y);
            }
            _ => {}
        }
    }
    (pan, zoom)
}
