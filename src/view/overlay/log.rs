//! The log of the battle, in plain words.

use bevy_egui::egui::{self, Align, Label, Layout, RichText, ScrollArea, Sense, Ui};

use super::{theme, why::is_explained};
use crate::study::{Entry, Line, clock_time};

const MOST_SHOWN: usize = 300;

/// Shows the log up to `now`, and returns the entry that was clicked, if one was.
pub fn show<'a>(ui: &mut Ui, log: &'a [Entry], now: u32, is_brief: &mut bool) -> Option<&'a Entry> {
    let mut clicked = None;
    ui.add_space(4.0);
    ui.horizontal(|ui| {
        ui.label(RichText::new("Log").size(16.0));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.checkbox(is_brief, RichText::new("Key events only").small().color(theme::QUIET));
        });
    });
    ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        let past =
            log.iter().rev().filter(|it| it.event.tick <= now && (it.line.is_key || !*is_brief));
        for shown in past.take(MOST_SHOWN).collect::<Vec<_>>().into_iter().rev() {
            let hint =
                if is_explained(&shown.event) { "Go there, and see why" } else { "Go there" };
            let words =
                ui.horizontal_top(|ui| entry(ui, &shown.line, is_explained(&shown.event))).inner;
            let words = words.on_hover_cursor(egui::CursorIcon::PointingHand).on_hover_text(hint);
            clicked = words.clicked().then_some(shown).or(clicked);
        }
    });
    clicked
}

fn entry(ui: &mut Ui, line: &Line, is_explained: bool) -> egui::Response {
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
    let colour = if is_explained {
        theme::ACCENT
    } else if line.is_key {
        theme::TEXT
    } else {
        theme::QUIET
    };
    ui.add(
        Label::new(RichText::new(&line.text).size(13.0).color(colour)).wrap().sense(Sense::CLICK),
    )
}
