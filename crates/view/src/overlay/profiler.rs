//! The speed really reached, and each stage's part in a tick.

use bevy_egui::egui::{self, Align2, FontId, Sense, Ui};

use super::theme;
use crate::speed_meter::SpeedReport;

const ROW: f32 = 15.0;

pub fn show(ui: &mut Ui, report: Option<&SpeedReport>) {
    let Some(SpeedReport { speed, frames_a_second, steps_a_second, stages, .. }) = report else {
        return theme::note(ui, "Play the battle to see its speed.");
    };
    let tick: f32 = stages.iter().map(|(_, milliseconds)| milliseconds).sum();
    ui.label(format!("{speed:.2}× real time, at {frames_a_second:.0} frames a second"));
    let steps = steps_a_second / 1e3;
    theme::note(
        ui,
        &format!("{steps:.0} thousand agent-steps a second. A tick takes {tick:.2} ms:"),
    );
    let size = egui::vec2(ui.available_width(), ROW * stages.len() as f32);
    let (area, _) = ui.allocate_exact_size(size, Sense::hover());
    let longest = stages.iter().map(|&(_, time)| time).fold(f32::EPSILON, f32::max);
    for (&(stage, milliseconds), row) in stages.iter().zip(0u8..) {
        let left = area.left_top() + egui::vec2(0.0, ROW * (f32::from(row) + 0.5));
        let write = |across: f32, anchor, text: String| {
            let at = left + egui::vec2(across, 0.0);
            ui.painter().text(at, anchor, text, FontId::proportional(12.0), theme::TEXT);
        };
        write(0.0, Align2::LEFT_CENTER, format!("{stage:?}"));
        write(124.0, Align2::RIGHT_CENTER, format!("{milliseconds:.3}"));
        let bar = egui::vec2((size.x - 144.0) * milliseconds / longest, 8.0);
        let bar = egui::Rect::from_min_size(left + egui::vec2(132.0, -4.0), bar);
        ui.painter().rect_filled(bar, 2, theme::QUIET);
    }
}
