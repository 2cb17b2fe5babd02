//! Where the panels go, and how they fit a small window.

use bevy_egui::egui;

use super::theme;

const SIDE_PANEL_WIDTH: f32 = 300.0;

/// What the top bar needs.
pub const LEAST_WIDTH: f32 = 950.0;

pub fn is_phone(ui: &egui::Ui) -> bool {
    ui.ctx().viewport_rect().width() < 600.0
}

/// On an upright screen it goes at the foot.
pub fn side_panel(root: &egui::Ui, name: &'static str) -> egui::Panel {
    let size = root.ctx().viewport_rect().size();
    let panel = match size.y > size.x {
        true => egui::Panel::bottom(name).exact_size(0.33 * size.y),
        false => egui::Panel::right(name).exact_size(SIDE_PANEL_WIDTH),
    };
    panel.resizable(false).frame(theme::panel(12, 8))
}

/// Shows something above the log, or in a wide panel, beside it. Returns the room that is left.
pub fn before_the_log(ui: &mut egui::Ui, show: impl FnOnce(&mut egui::Ui)) -> egui::Ui {
    let within = |ui: &mut egui::Ui, room| ui.new_child(egui::UiBuilder::new().max_rect(room));
    if ui.available_width() < 2.0 * SIDE_PANEL_WIDTH {
        show(ui);
        return within(ui, ui.available_rect_before_wrap());
    }
    let (left, right) = ui.available_rect_before_wrap().split_left_right_at_fraction(0.5);
    egui::ScrollArea::vertical()
        .id_salt("sides")
        .show(&mut within(ui, left.with_max_x(left.right() - 12.0)), show);
    within(ui, right)
}

/// Draws everything smaller if the top bar would not fit, and grows back to the usual scale. The editor's
/// bar must fit. A battle's may take more rows instead, so that its text can still be read.
pub fn fit_the_width(context: &egui::Context, is_editing: bool) {
    let now = context.zoom_factor();
    let fitting = context.viewport_rect().width() * now / LEAST_WIDTH;
    let wanted = fitting.min(now.max(1.0)).max(if is_editing { 0.4 } else { 0.85 });
    if (wanted - now).abs() > 0.01 {
        context.set_zoom_factor(wanted);
    }
}
