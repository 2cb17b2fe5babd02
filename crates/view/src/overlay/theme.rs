//! The overlay's colours and frames.

use bevy::color::ColorToPacked;
use bevy_egui::egui::{self, Color32, CornerRadius, FontId, Frame, Margin, Stroke, TextStyle};
use warhive_scenario::Side;
use warhive_sim::Battle;

use crate::palette::side_colour;

pub const PANEL: Color32 = Color32::from_rgb(24, 27, 31);
pub const RAISED: Color32 = Color32::from_rgb(38, 43, 49);
pub const TEXT: Color32 = Color32::from_rgb(236, 233, 224);
pub const QUIET: Color32 = Color32::from_rgb(158, 163, 168);
pub const ACCENT: Color32 = Color32::from_rgb(240, 214, 140);
pub const ALERT: Color32 = Color32::from_rgb(255, 122, 110);

pub fn colour_of(battle: &Battle, side: Option<Side>) -> Color32 {
    side.map_or(ACCENT, |side| {
        let [red, green, blue] = side_colour(battle, side).to_u8_array_no_alpha();
        Color32::from_rgb(red, green, blue)
    })
}

pub fn panel(across: i8, down: i8) -> Frame {
    Frame::new().fill(PANEL).inner_margin(Margin::symmetric(across, down))
}

/// A card that floats over the field.
pub fn card(edge: Color32) -> Frame {
    panel(16, 9).fill(PANEL.gamma_multiply(0.985)).stroke(Stroke::new(1.5, edge)).corner_radius(7)
}

pub fn apply(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    context.all_styles_mut(|style| {
        for (text_style, size) in
            [(TextStyle::Body, 14.0), (TextStyle::Button, 14.0), (TextStyle::Small, 12.0)]
        {
            style.text_styles.insert(text_style, FontId::proportional(size));
        }
        style.spacing.button_padding = egui::vec2(9.0, 4.0);
        style.spacing.interact_size.y = 24.0;
        style.spacing.item_spacing = egui::vec2(6.0, 5.0);
        style.interaction.selectable_labels = false;

        let visuals = &mut style.visuals;
        visuals.window_fill = PANEL;
        visuals.selection.bg_fill = Color32::from_rgb(84, 74, 42);
        visuals.selection.stroke.color = ACCENT;
        visuals.widgets.noninteractive.fg_stroke.color = TEXT;
        visuals.widgets.inactive.fg_stroke.color = TEXT;
        visuals.widgets.inactive.weak_bg_fill = Color32::from_rgb(48, 54, 62);
        let widgets = &mut visuals.widgets;
        for widget in
            [&mut widgets.inactive, &mut widgets.hovered, &mut widgets.active, &mut widgets.open]
        {
            widget.corner_radius = CornerRadius::same(4);
        }
    });
}

/// A sentence.
pub fn prose(ui: &mut egui::Ui, text: &str) {
    ui.add(egui::Label::new(egui::RichText::new(text).size(13.0)).wrap());
}

/// A quieter one.
pub fn note(ui: &mut egui::Ui, text: &str) {
    ui.add(egui::Label::new(egui::RichText::new(text).size(12.5).color(QUIET)).wrap());
}

/// A bar that is filled by a share, with words beside it.
pub fn bar(ui: &mut egui::Ui, words: &str, share: f32, colour: Color32) {
    ui.horizontal(|ui| {
        let (bar, _) = ui.allocate_exact_size(egui::vec2(80.0, 8.0), egui::Sense::hover());
        ui.painter().rect_filled(bar, 2, RAISED);
        ui.painter().rect_filled(
            bar.with_max_x(egui::lerp(bar.x_range(), share.min(1.0))),
            2,
            colour,
        );
        ui.add(egui::Label::new(egui::RichText::new(words).size(13.0)).truncate());
    });
}
