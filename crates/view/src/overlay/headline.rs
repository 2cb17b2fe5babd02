//! The strip above the field: what each side is trying to do, and the latest news. It has room of
//! its own, so that it covers no troops.

use bevy_egui::egui::{self, Label, RichText, Ui};
use warhive_scenario::Side;
use warhive_sim::{EventKind, Outcome};
use warhive_story::{LogEntry, clock_time, result_in_words, side_title};

use super::{retreat_panel, sides::current_aim, theme};
use crate::{
    playback::{Playback, PlaybackRequest},
    session::Session,
};

pub const HEIGHT: f32 = 52.0;

/// Its strength, and its plan.
fn standing(session: &Session, side: Side) -> (String, String) {
    let (battle, men) = (&session.battle, u64::from(session.battle.scenario().men_per_unit()));
    if let Some(fog) = session.fog() {
        let count = men * u64::from(fog.strengths()[usize::from(side != fog.side)]);
        return (
            String::new(),
            format!("{count} {}", if side == fog.side { "believed to stand" } else { "reported" }),
        );
    }
    let status = battle.side(side);
    let standing = (status.tally.standing - status.tally.fled).saturating_sub(status.routed);
    let [standing, served] = [standing, status.tally.served()].map(|it| men * u64::from(it));
    (format!(": {standing} of {served} stand."), current_aim(session, side))
}

fn why(ui: &mut Ui, session: &Session, entry: &LogEntry, playback: &mut Playback) {
    if retreat_panel::is_explained(&entry.event)
        && session.fog().is_none()
        && ui.button("Why?").clicked()
    {
        let decisive = retreat_panel::decisive(session.history.log(), entry);
        playback.request = Some(PlaybackRequest::Explain(Box::new(decisive.clone())));
    }
}

fn result(ui: &mut Ui, session: &Session, outcome: Outcome, playback: &mut Playback) {
    let battle = &session.battle;
    let words = result_in_words(battle.scenario(), outcome.winner, outcome.ending);
    let ending = session.known_log().rfind(|entry| entry.event.kind.is_giving_up());
    ending.into_iter().for_each(|entry| why(ui, session, entry, playback));
    ui.label(RichText::new(words + ".").size(17.0).color(theme::colour_of(battle, outcome.winner)));
    let how = ending.map_or("The battle ends", |it| &it.line.text);
    ui.add(Label::new(format!("{how} after {}.", clock_time(battle.seconds()))).truncate());
}

pub fn show(ui: &mut Ui, session: &Session, playback: &mut Playback) {
    let battle = &session.battle;
    (ui.spacing_mut().interact_size.y, ui.spacing_mut().item_spacing.y) = (19.0, 2.0);
    ui.spacing_mut().button_padding.y = 1.0;
    ui.columns(2, |columns| {
        for (ui, side) in columns.iter_mut().zip(Side::BOTH) {
            let (strength, plan) = standing(session, side);
            ui.horizontal(|ui| {
                let title = side_title(battle.scenario(), side) + &strength;
                ui.label(
                    RichText::new(title).size(15.0).color(theme::colour_of(battle, Some(side))),
                );
                ui.add(Label::new(plan).truncate());
            });
        }
    });
    ui.horizontal(|ui| {
        if let Some(outcome) = battle.outcome() {
            return result(ui, session, outcome, playback);
        }
        // The retreat of a whole side is not pushed aside by lesser news.
        let retreat = session
            .known_log()
            .rfind(|it| it.event.kind.takes_the_side() || it.event.kind == EventKind::Rally);
        let retreat = retreat.filter(|it| it.event.kind.takes_the_side());
        let Some(entry) = retreat.or(session.known_log().rfind(|it| it.line.is_key)) else {
            return;
        };
        why(ui, session, entry, playback);
        let mut text = egui::text::LayoutJob::default();
        let format = |colour| egui::TextFormat::simple(egui::FontId::proportional(13.5), colour);
        text.append(&clock_time(entry.line.seconds), 0.0, format(theme::QUIET));
        text.append(&entry.line.side_title, 8.0, format(theme::colour_of(battle, entry.line.side)));
        text.append(&entry.line.text, 8.0, format(theme::TEXT));
        ui.add(Label::new(text).truncate());
    });
}
