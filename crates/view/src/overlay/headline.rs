//! The strip above the field: what each side is trying to do, and the latest turning point. It has room of
//! its own, so that it covers no troops.

use bevy_egui::egui::{self, Label, RichText, Ui};
use warhive_scenario::Side;
use warhive_sim::Outcome;
use warhive_story::{Chapter, LogEntry, clock_time, number, result_in_words, side_title};

use super::{layout::is_phone, retreat_panel, sides::current_aim, theme};
use crate::{
    playback::{Playback, PlaybackRequest},
    session::Session,
};

const TEXT: f32 = 14.5;
const LINE: f32 = 17.0;

/// A narrow window gives its caption more lines.
fn lines(ui: &Ui) -> usize {
    if is_phone(ui) { 4 } else { 2 }
}

pub fn height(ui: &Ui) -> f32 {
    34.0 + LINE * lines(ui) as f32 + f32::from(is_phone(ui)) * 21.0
}

/// Its strength, and its plan.
fn standing(session: &Session, side: Side) -> (String, String) {
    let (battle, men) = (&session.battle, u64::from(session.battle.scenario().men_per_unit()));
    if let Some(fog) = session.fog() {
        let count = men * u64::from(fog.strengths()[usize::from(side != fog.side)]);
        let words = match (side == fog.side, count) {
            (true, 0) => "No word of them".into(),
            (true, _) => format!("{} believed to stand", number(count)),
            (false, _) => format!("{} reported", number(count)),
        };
        return (String::new(), words);
    }
    let status = battle.side(side);
    let [standing, served] = [warhive_story::standing(&status), status.tally.served()]
        .map(|it| number(men * u64::from(it)));
    (format!(": {standing} of {served} standing."), current_aim(session, side))
}

fn why(ui: &mut Ui, session: &Session, entry: &LogEntry, playback: &mut Playback) {
    if retreat_panel::is_explained(&entry.event) && ui.button("Why?").clicked() {
        let decisive = retreat_panel::decisive(session.history.log(), entry);
        playback.request = Some(PlaybackRequest::Explain(Box::new(decisive.clone())));
    }
}

/// Its lead and that lead's side, its words, and the entry that can be explained, if there is one.
fn news(session: &Session) -> Option<(String, Option<Side>, String, Option<&LogEntry>)> {
    let battle = &session.battle;
    if session.fog().is_some() {
        let line = &session.known_log().rfind(|it| it.line.is_key)?.line;
        return Some((clock_time(line.seconds), line.side, line.text.clone(), None));
    }
    let chapter = session.caption.chapter.as_ref();
    let told = chapter.and_then(|it| it.sentences.last()?.events.first());
    let entry = session.known_log().rfind(|it| Some(&it.event) == told);
    let words = chapter.map_or(String::new(), Chapter::text);
    Some(match battle.outcome() {
        Some(Outcome { winner, ending, .. }) => {
            (result_in_words(battle.scenario(), winner, ending) + ".", winner, words, entry)
        }
        None => (
            clock_time(f64::from(chapter?.tick / battle.tick_rate())),
            entry.and_then(|it| it.line.side),
            words,
            entry,
        ),
    })
}

pub fn show(ui: &mut Ui, session: &Session, playback: &mut Playback) {
    let battle = &session.battle;
    (ui.spacing_mut().interact_size.y, ui.spacing_mut().item_spacing.y) = (19.0, 2.0);
    ui.spacing_mut().button_padding.y = 1.0;
    let side_row = |ui: &mut Ui, side| {
        let (strength, plan) = standing(session, side);
        ui.horizontal(|ui| {
            let title = RichText::new(side_title(battle.scenario(), side) + &strength);
            ui.add(
                Label::new(title.size(15.0).color(theme::colour_of(battle, Some(side)))).truncate(),
            );
            ui.add(Label::new(plan).truncate());
        });
    };
    match is_phone(ui) {
        true => Side::BOTH.into_iter().for_each(|side| side_row(ui, side)),
        false => ui.columns(2, |columns| {
            columns.iter_mut().zip(Side::BOTH).for_each(|(ui, side)| side_row(ui, side))
        }),
    }
    let (Some((lead, side, words, entry)), lines) = (news(session), lines(ui)) else { return };
    ui.horizontal_top(|ui| {
        entry.into_iter().for_each(|entry| why(ui, session, entry, playback));
        let mut text = egui::text::LayoutJob::default();
        let format = |colour| egui::TextFormat::simple(egui::FontId::proportional(TEXT), colour);
        text.append(&lead, 0.0, format(theme::colour_of(battle, side)));
        text.append(&words, 8.0, format(theme::TEXT));
        (text.wrap.max_rows, text.wrap.max_width) = (lines, ui.available_width());
        ui.label(ui.painter().layout_job(text));
    });
}
