//! What floats over the field: warnings, errors and passing messages.

use bevy_egui::egui::{self, Align2, Area, Label, Order, Rect, RichText, ScrollArea, Ui};

use super::theme;
use crate::{
    playback::{Playback, PlaybackRequest},
    screen_requests::Screen,
    session::Session,
};

/// The gap between a notice and the field's edge, in logical pixels.
const INSET: f32 = 14.0;

pub fn show(ui: &mut Ui, field: Rect, session: &mut Session, playback: &mut Playback) {
    let card = |name: &'static str, pivot: Align2| {
        let position = pivot.pos_in_rect(&field.shrink(INSET));
        Area::new(name.into()).pivot(pivot).fixed_pos(position).constrain_to(field).fade_in(false)
    };
    let width = (field.width() - 6.0 * INSET).clamp(100.0, 640.0);

    if !session.warnings.is_empty() {
        card("warnings", Align2::LEFT_TOP).show(ui.ctx(), |ui| warnings(ui, session, width));
    }
    if session.error.is_some() {
        card("error", Align2::CENTER_CENTER)
            .order(Order::Foreground)
            .show(ui.ctx(), |ui| error(ui, session, playback, field));
    }
}

pub fn message(ui: &Ui, field: Rect, screen: &Screen) {
    if let Some((words, _)) = &screen.message {
        let place = Area::new("message".into())
            .pivot(Align2::RIGHT_BOTTOM)
            .fixed_pos(field.shrink(INSET).max)
            .fade_in(false);
        place.show(ui.ctx(), |ui| {
            theme::card(theme::QUIET).show(ui, |ui| ui.add(Label::new(words).extend()))
        });
    }
}

/// A line that quotes the file, or marks a word in it, must stay whole to keep its place.
fn diagnostic(ui: &mut Ui, text: &str, width: f32) {
    ui.spacing_mut().item_spacing.y = 0.0;
    for line in text.lines() {
        let is_quoted =
            line.trim_start_matches(|it: char| it == ' ' || it.is_ascii_digit()).starts_with('|');
        let wrap = if is_quoted { f32::INFINITY } else { width };
        ui.label(ui.painter().layout(
            line.into(),
            egui::TextStyle::Monospace.resolve(ui.style()),
            theme::TEXT,
            wrap,
        ));
    }
}

fn warnings(ui: &mut Ui, session: &mut Session, width: f32) {
    theme::card(theme::ACCENT).fill(theme::PANEL).show(ui, |ui| {
        ui.set_width(width);
        let title = RichText::new("Some of the scenario has no effect").color(theme::ACCENT);
        let (_, close) = egui::Sides::new().show(ui, |ui| ui.label(title), |ui| ui.button("Close"));
        ScrollArea::both().max_height(170.0).show(ui, |ui| {
            session
                .warnings
                .iter()
                .for_each(|warning| diagnostic(ui, &format!("{warning}\n "), width));
        });
        if close.clicked() {
            session.warnings.clear();
        }
    });
}

fn error(ui: &mut Ui, session: &mut Session, playback: &mut Playback, field: Rect) {
    let Some((source, message)) = session.error.clone() else { return };
    theme::card(theme::ALERT).fill(theme::PANEL).show(ui, |ui| {
        ui.set_width((field.width() - 6.0 * INSET).clamp(100.0, 800.0));
        ui.label(RichText::new("The scenario did not load").size(18.0).color(theme::ALERT));
        ui.label(RichText::new("The battle on the field is unchanged.").color(theme::QUIET));
        let height = 0.55 * field.height();
        let width = ui.available_width();
        ScrollArea::both().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            diagnostic(ui, &message.to_string(), width);
        });
        ui.horizontal(|ui| {
            if ui.button("Try again").clicked() {
                playback.request = Some(if source == session.source {
                    PlaybackRequest::Rerun
                } else {
                    PlaybackRequest::Open(source)
                });
            }
            if ui.button("Close").clicked()
                || ui.input(|input| input.key_pressed(egui::Key::Escape))
            {
                session.error = None;
            }
        });
    });
}
