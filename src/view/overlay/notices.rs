//! What floats over the field: officers' calls, banners, the briefing, the result, warnings
//! and errors.

use bevy_egui::egui::{
    self, Align2, Area, Color32, FontId, Label, Order, Rect, RichText, ScrollArea, Ui,
};

use super::theme;
use crate::{
    scenario::Side,
    sim::{Battle, Outcome},
    study::{clock_time, result_in_words},
    view::{
        Session,
        camera::Viewport,
        playback::{Playback, Request},
        screen::Screen,
        session::Banner,
    },
};

/// A notice fades over its last this many seconds.
const FADE_SECONDS: f32 = 0.6;

/// The gap between a notice and the field's edge, in logical pixels.
const INSET: f32 = 14.0;

pub fn show(
    ui: &mut Ui,
    field: Rect,
    session: &mut Session,
    playback: &mut Playback,
    viewport: &Viewport,
) {
    calls(ui, field, session, playback.blend, viewport);
    let card = |name: &'static str, pivot: Align2| {
        let position = pivot.pos_in_rect(&field.shrink(INSET));
        Area::new(name.into()).pivot(pivot).fixed_pos(position).constrain_to(field).fade_in(false)
    };
    let width = (field.width() - 6.0 * INSET).clamp(100.0, 640.0);

    if let Some(outcome) = session.battle.outcome() {
        card("result", Align2::CENTER_TOP)
            .show(ui.ctx(), |ui| result(ui, session, outcome, playback));
    } else {
        let mut top = field.top() + INSET;
        for banner in &session.banners {
            top = paint_banner(ui, field, top, &session.battle, banner, playback) + 5.0;
        }
    }
    let has_briefing =
        !session.battle.scenario().briefing().is_empty() && session.battle.outcome().is_none();
    if has_briefing && session.briefing_seconds_left > 0.0 {
        card("briefing", Align2::CENTER_BOTTOM).show(ui.ctx(), |ui| briefing(ui, session, width));
    }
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

fn opacity(seconds_left: f32) -> f32 {
    (seconds_left / FADE_SECONDS).clamp(0.0, 1.0)
}

fn calls(ui: &Ui, field: Rect, session: &Session, blend: f32, viewport: &Viewport) {
    for call in &session.calls {
        let mut painter = ui.painter_at(field);
        painter.set_opacity(opacity(call.seconds_left));
        let unit = session.battle.unit(call.unit);
        let head = viewport.to_screen(unit.last_position.lerp(unit.position, blend));
        let tip = egui::pos2(head.x, head.y - (3.2 * viewport.zoom).max(24.0));
        let words =
            painter.layout_no_wrap(call.words.into(), FontId::proportional(14.0), theme::PANEL);
        let bubble = Align2::CENTER_BOTTOM
            .anchor_size(tip - egui::vec2(0.0, 5.0), words.size() + egui::vec2(14.0, 6.0));
        let colour =
            theme::colour_of(&session.battle, Some(unit.side)).lerp_to_gamma(Color32::WHITE, 0.6);
        let tail = vec![tip, tip + egui::vec2(-5.0, -6.0), tip + egui::vec2(5.0, -6.0)];
        painter.add(egui::Shape::convex_polygon(tail, colour, egui::Stroke::NONE));
        painter.rect_filled(bubble, 8, colour);
        painter.galley(bubble.center() - words.size() / 2.0, words, theme::PANEL);
    }
}

/// Returns where the banner's bottom edge is.
fn paint_banner(
    ui: &Ui,
    field: Rect,
    top: f32,
    battle: &Battle,
    banner: &Banner,
    playback: &mut Playback,
) -> f32 {
    let mut painter = ui.painter_at(field);
    painter.set_opacity(opacity(banner.seconds_left));
    let colour = theme::colour_of(battle, banner.entry.line.side);
    let font = FontId::proportional(if banner.is_whole_side { 20.0 } else { 15.0 });
    let mut text = egui::text::LayoutJob::default();
    text.wrap.max_width = field.width() - 6.0 * INSET;
    text.append(&banner.entry.line.side_title, 0.0, egui::TextFormat::simple(font.clone(), colour));
    text.append(&banner.entry.line.text, 12.0, egui::TextFormat::simple(font.clone(), theme::TEXT));
    text.append(
        "Why?",
        14.0,
        egui::TextFormat {
            underline: egui::Stroke::new(1.0, theme::ACCENT),
            ..egui::TextFormat::simple(font, theme::ACCENT)
        },
    );
    let text = painter.layout_job(text);
    let plate = Align2::CENTER_TOP
        .anchor_size(egui::pos2(field.center().x, top), text.size() + egui::vec2(30.0, 14.0));
    let frame = theme::card(colour);
    painter.rect(plate, frame.corner_radius, frame.fill, frame.stroke, egui::StrokeKind::Inside);
    painter.galley(plate.center() - text.size() / 2.0, text, theme::TEXT);
    let id = egui::Id::new((
        "why",
        banner.entry.event.tick,
        banner.entry.event.unit,
        banner.is_whole_side,
    ));
    if ui
        .interact(plate, id, egui::Sense::CLICK)
        .on_hover_cursor(egui::CursorIcon::PointingHand)
        .clicked()
    {
        playback.request = Some(Request::Explain(Box::new(banner.entry.clone())));
    }
    plate.bottom()
}

fn result(ui: &mut Ui, session: &Session, outcome: Outcome, playback: &mut Playback) {
    let (battle, log) = (&session.battle, session.history.log());
    let colour = theme::colour_of(&session.battle, outcome.winner);
    theme::card(colour).show(ui, |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        ui.horizontal(|ui| {
            ui.vertical(|ui| {
                ui.label(
                    RichText::new(result_in_words(
                        battle.scenario(),
                        outcome.winner,
                        outcome.ending,
                    ))
                    .size(24.0)
                    .color(colour),
                );
                let time = clock_time(battle.seconds());
                let loser =
                    outcome.winner.map(Side::enemy).filter(|&side| battle.side(side).surrendered);
                ui.horizontal(|ui| {
                    ui.label(match loser {
                        None if outcome.repulse => format!("The attack is given up after {time}."),
                        Some(side) => format!(
                            "The {} surrender after {time}.",
                            battle.scenario().side_name(side)
                        ),
                        None => format!("The battle lasted {time}."),
                    });
                    let surrender = log.iter().rfind(|entry| entry.event.kind.is_giving_up());
                    if let Some(surrender) = surrender.filter(|_| ui.button("Why?").clicked()) {
                        playback.request = Some(Request::Explain(Box::new(
                            super::retreat_panel::decisive(log, surrender).clone(),
                        )));
                    }
                });
            });
            ui.add_space(14.0);
            ui.vertical(|ui| {
                for (label, request) in [("Rerun", Request::Rerun), ("New seed", Request::NextSeed)]
                {
                    if ui.add(egui::Button::new(label).min_size(egui::vec2(84.0, 0.0))).clicked() {
                        playback.request = Some(request);
                    }
                }
            });
        });
        super::summary::show(ui, battle, log);
    });
}

fn briefing(ui: &mut Ui, session: &mut Session, width: f32) {
    ui.set_opacity(opacity(session.briefing_seconds_left));
    theme::card(theme::ACCENT).show(ui, |ui| {
        ui.set_width(width);
        let scenario = session.battle.scenario();
        let title = Label::new(RichText::new(scenario.name()).size(18.0).color(theme::ACCENT));
        let (_, close) = egui::Sides::new().shrink_left().truncate().show(
            ui,
            |ui| ui.add(title),
            |ui| ui.button("Close"),
        );
        ScrollArea::vertical().max_height(170.0).show(ui, |ui| {
            if let Some((_, title)) = scenario.what_if() {
                ui.label(RichText::new(format!("What if: {title}")).color(theme::ACCENT));
            }
            ui.label(scenario.briefing());
            if !scenario.sources().is_empty() {
                theme::note(ui, &format!("Sources: {}.", scenario.sources().join("; ")));
            }
        });
        if close.clicked() {
            session.briefing_seconds_left = 0.0;
        }
    });
}

fn warnings(ui: &mut Ui, session: &mut Session, width: f32) {
    theme::card(theme::ACCENT).fill(theme::PANEL).show(ui, |ui| {
        ui.set_width(width);
        let title = RichText::new("Some of the scenario has no effect").color(theme::ACCENT);
        let (_, close) = egui::Sides::new().show(ui, |ui| ui.label(title), |ui| ui.button("Close"));
        ScrollArea::vertical().max_height(170.0).show(ui, |ui| {
            for warning in &session.warnings {
                ui.add(Label::new(RichText::new(warning.to_string()).monospace()).wrap());
            }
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
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            ui.add(Label::new(RichText::new(message.to_string()).monospace()).wrap());
        });
        ui.horizontal(|ui| {
            if ui.button("Try again").clicked() {
                playback.request = Some(if source == session.source {
                    Request::Rerun
                } else {
                    Request::Open(source)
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
