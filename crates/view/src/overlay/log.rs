//! The log of the battle, in plain words.

use bevy::platform::collections::HashMap;
use bevy_egui::egui::{self, Align, Label, Layout, RichText, ScrollArea, Sense, Ui};
use warhive_sim::Battle;
use warhive_story::{Line, LogEntry, clock_time};

use super::{retreat_panel::is_explained, theme};

const TEXT_SIZE: f32 = 13.0;
const MARGIN: egui::Vec2 = egui::vec2(42.0, 15.0);

/// Past this many, the heights are forgotten and measured afresh.
const MOST_HEIGHTS: usize = 20_000;

#[derive(Default)]
pub struct Log {
    is_brief: bool,
    /// By the line's text, so that only the lines in view need be laid out.
    heights: HashMap<String, f32>,
}

impl Log {
    fn height(&mut self, ui: &Ui, text: &str) -> f32 {
        if let Some(&height) = self.heights.get(text) {
            return height;
        }
        if self.heights.len() >= MOST_HEIGHTS {
            self.heights.clear();
        }
        let width = ui.available_width() - MARGIN.x - ui.spacing().item_spacing.x;
        let font = egui::FontId::proportional(TEXT_SIZE);
        let words = ui.painter().layout(text.into(), font, theme::TEXT, width);
        *self.heights.entry(text.into()).or_insert(words.size().y.max(MARGIN.y) + 3.0)
    }

    /// Shows the log up to `now`, and returns the entry that was clicked, if one was.
    pub fn show<'a>(
        &mut self,
        ui: &mut Ui,
        battle: &Battle,
        log: &'a [LogEntry],
    ) -> Option<&'a LogEntry> {
        let now = battle.tick();
        let mut clicked = None;
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            ui.label(RichText::new("Log").size(16.0));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.checkbox(
                    &mut self.is_brief,
                    RichText::new("Key events only").small().color(theme::QUIET),
                );
            });
        });
        let is_brief = self.is_brief;
        let past = log.iter().filter(|it| it.event.tick <= now && (it.line.is_key || !is_brief));
        ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true).show(ui, |ui| {
            let (start, mut length) = (ui.cursor().min, 0.0);
            for (index, shown) in past.enumerate() {
                let size =
                    egui::vec2(ui.available_width(), self.height(ui, &with_side(&shown.line)));
                let row = egui::Rect::from_min_size(start + egui::vec2(0.0, length), size);
                length += size.y;
                if !ui.is_rect_visible(row) {
                    continue;
                }
                let layout = Layout::left_to_right(Align::Min);
                let row = &mut ui
                    .new_child(egui::UiBuilder::new().id_salt(index).max_rect(row).layout(layout));
                let hint =
                    if is_explained(&shown.event) { "Go there, and see why" } else { "Go there" };
                let words = entry(row, battle, &shown.line, is_explained(&shown.event));
                let words =
                    words.on_hover_cursor(egui::CursorIcon::PointingHand).on_hover_text(hint);
                clicked = words.clicked().then_some(shown).or(clicked);
            }
            ui.allocate_space(egui::vec2(0.0, length));
        });
        clicked
    }
}

pub fn with_side(line: &Line) -> String {
    match line.side {
        Some(_) => format!("{} · {}", line.side_title, line.text),
        None => line.text.clone(),
    }
}

fn entry(ui: &mut Ui, battle: &Battle, line: &Line, is_explained: bool) -> egui::Response {
    let (margin, _) = ui.allocate_exact_size(MARGIN, Sense::hover());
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
        theme::colour_of(battle, line.side),
    );
    let colour = if is_explained {
        theme::ACCENT
    } else if line.is_key {
        theme::TEXT
    } else {
        theme::QUIET
    };
    ui.add(
        Label::new(RichText::new(with_side(line)).size(TEXT_SIZE).color(colour))
            .wrap()
            .sense(Sense::CLICK),
    )
}
