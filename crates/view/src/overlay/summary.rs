//! The after-action summary, and the chain of causes behind an army's breaking.

use bevy_egui::egui::{Button, CollapsingHeader, RichText, ScrollArea, Ui};
use warhive_scenario::Side;
use warhive_story::{LogEntry, clock_time, closing_notes, why_it_broke};

use super::{
    retreat_panel::decisive,
    theme::{self, note, prose},
};
use crate::{
    playback::{Playback, PlaybackRequest},
    session::Session,
};

/// A click on a link goes to its moment, with its officer picked.
pub fn causes(ui: &mut Ui, session: &Session, side: Side, tick: u32, playback: &mut Playback) {
    for (lead, entry) in why_it_broke(session.history.log(), side, tick) {
        note(ui, &format!("{lead}:"));
        let LogEntry { line, .. } = entry;
        let words = format!("{} {}. {}", clock_time(line.seconds), line.side_title, line.text);
        let words =
            RichText::new(words).size(13.0).color(theme::colour_of(&session.battle, line.side));
        if ui.add(Button::new(words).frame(false).wrap()).on_hover_text("Go there").clicked() {
            playback.request = Some(PlaybackRequest::Explain(Box::new(entry.clone())));
        }
    }
}

pub fn show(ui: &mut Ui, session: &Session, playback: &mut Playback) {
    let (battle, log) = (&session.battle, session.history.log());
    let Some(outcome) = battle.outcome() else { return };
    let height = 0.6 * ui.available_height();
    CollapsingHeader::new(RichText::new("After action").color(theme::ACCENT))
        .default_open(true)
        .show_unindented(ui, |ui| {
            ScrollArea::vertical()
                .id_salt("summary")
                .max_height(height)
                .auto_shrink([false, true])
                .show(ui, |ui| {
                    ui.spacing_mut().item_spacing.y = 2.0;
                    let decided = log
                        .iter()
                        .rfind(|entry| entry.event.kind.is_giving_up())
                        .map(|entry| decisive(log, entry));
                    decided.iter().for_each(|it| {
                        prose(
                            ui,
                            &format!(
                                "Decided at {}. {}.",
                                clock_time(it.line.seconds),
                                it.line.text
                            ),
                        )
                    });
                    if let Some(winner) = outcome.winner {
                        causes(
                            ui,
                            session,
                            winner.enemy(),
                            decided.map_or(battle.tick(), |it| it.event.tick),
                            playback,
                        );
                    }
                    closing_notes(battle).iter().for_each(|sentence| note(ui, sentence));
                });
        });
}
