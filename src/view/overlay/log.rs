//! The log of the battle, in plain words.

use bevy_egui::egui::{self, Align, Label, Layout, RichText, ScrollArea, Sense, Ui};

use super::theme;
use crate::study::{Line, clock_time};

pub fn show(ui: &mut Ui, log: &[Line], is_brief: &mut bool) {
    ui.add_space(4.0);
    ui.horizontal(|ui| {
        ui.label(RichText::new("Log").size(16.0));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.checkbox(is_brief, RichText::new("Key events only").small().color(theme::QUIET));
        });
    });
    ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        for line in log.iter().filter(|line| line.is_key || !*is_brief) {
            ui.horizontal_top(|ui| entry(ui, line));
        }
    });
}

fn entry(ui: &mut Ui, line: &Line) {
    let (margin, _) = ui.allocate_exact_size(egui::vec2(42.0, 15.0), Sense::hover());
    let time = clock_time(line.seconds);
    let font = egui::FontId::proportional(12.0);
    ui.painter().text(
        margin.right_center() - egui::vec2(9.0, 0.0),
        egui::Align2::RIGHT_CENTER,
        time,
        font,
        theme::QUIET,
    );
    ui.painter().rect_filled(
        margin.with_min_x(margin.right() - 3.0),
        1,
        theme::colour_of(line.side),
    );
    let colour = if line.is_key { theme::TEXT } else { theme::QUIET };
    ui.add(Label::new(RichText::new(&line.text).size(13.0).color(colour)).wrap());
}
