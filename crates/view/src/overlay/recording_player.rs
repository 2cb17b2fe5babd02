//! Plays the recording of a battle that was saved under other rules. It takes the whole window.

use std::collections::BTreeMap;

use bevy::math::{Rect, Vec2};
use bevy_egui::egui::{self, Color32, Key, RichText, ScrollArea, TextureHandle, Ui};
use warhive_maps::{Label, LabelPositions, Rgba, Sheet, side_rgba};
use warhive_scenario::Side;
use warhive_sim::Battle;
use warhive_story::{Recording, UnitCondition, clock_time, side_title};

use super::{controls, layout::side_panel, marks, pan_zoom, theme};
use crate::{camera::Viewport, playback::Playback, session::Session};

/// The log shows at most this many lines.
const MOST_LINES: usize = 200;

#[derive(Default)]
pub struct RecordingPlayer {
    /// The session that all the rest is of.
    number: Option<u32>,
    seconds: f64,
    is_paused: bool,
    ground: Option<TextureHandle>,
    viewport: Viewport,
    label_positions: LabelPositions,
}

impl RecordingPlayer {
    /// Returns whether it has the window.
    pub fn show(&mut self, root: &mut Ui, session: &mut Session, playback: &mut Playback) -> bool {
        let (Some(recording), battle) = (&session.recording, &session.battle) else { return false };
        if self.number != Some(session.number) {
            let ground = marks::ground_texture(root.ctx(), &battle.terrain().land);
            *self = Self {
                number: Some(session.number),
                ground,
                is_paused: playback.is_paused,
                ..Self::default()
            };
        }
        (playback.is_paused, playback.is_skipping) = (true, false);
        self.is_paused ^= root.input(|it| it.key_pressed(Key::Space));
        if !self.is_paused && self.seconds < recording.seconds() {
            let passed = root.input(|it| it.unstable_dt.min(0.25)) * playback.speed;
            self.seconds = (self.seconds + f64::from(passed)).min(recording.seconds());
            root.ctx().request_repaint();
        }
        let top = egui::Panel::top("recording's bar").frame(theme::panel(10, 7));
        let fights_anew = top.show(root, |ui| self.bar(ui, recording, playback)).inner;
        side_panel(root, "recording's log").show(root, |ui| self.account(ui, recording, battle));
        egui::Panel::bottom("recording's timeline").frame(theme::panel(10, 5)).show(root, |ui| {
            ui.spacing_mut().slider_width = ui.available_width();
            ui.add(
                egui::Slider::new(&mut self.seconds, 0.0..=recording.seconds())
                    .show_value(false)
                    .trailing_fill(true),
            );
        });
        self.field(root, recording, battle);
        if fights_anew {
            (session.recording, playback.is_paused) = (None, false);
            session.notice = Some(
                "It is being fought anew, and may go differently. Rerun shows the recording".into(),
            );
        }
        true
    }

    /// Returns whether the battle is to be fought anew.
    fn bar(&mut self, ui: &mut Ui, recording: &Recording, playback: &mut Playback) -> bool {
        let row = ui.horizontal(|ui| {
            ui.spacing_mut().slider_width = 70.0;
            let play = egui::Button::new(if self.is_paused { "▶ Play" } else { "⏸ Pause" });
            self.is_paused ^= ui
                .add(play.min_size(egui::vec2(76.0, 0.0)).sense(egui::Sense::CLICK))
                .on_hover_text("Space")
                .clicked();
            controls::speed(ui, playback);
            ui.label(RichText::new(clock_time(self.seconds)).monospace().size(18.0));
            let anew = ui
                .button("Fight it anew")
                .on_hover_text("From its scenario and inputs, by this release's rules");
            let words = format!(
                "A recording. Release {} saved this battle, under other rules.",
                recording.release
            );
            ui.add(egui::Label::new(RichText::new(words).color(theme::ACCENT)).truncate());
            anew.clicked()
        });
        row.inner
    }

    fn account(&mut self, ui: &mut Ui, recording: &Recording, battle: &Battle) {
        ui.heading(battle.scenario().name());
        let standing =
            recording.frames.get(recording.frame_at(self.seconds).0).map(|it| it.standing);
        for (side, standing) in Side::BOTH.into_iter().zip(standing.into_iter().flatten()) {
            let words = format!("{}: {standing} standing", side_title(battle.scenario(), side));
            ui.colored_label(theme::colour_of(battle, Some(side)), words);
        }
        if recording.one_in > 1 {
            theme::note(ui, &format!("One unit in {} is shown.", recording.one_in));
        }
        if self.seconds >= recording.seconds() {
            theme::prose(ui, &format!("{}.", recording.verdict));
        }
        ui.separator();
        let now = self.seconds;
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for line in recording.log.iter().rev().filter(|it| it.seconds <= now).take(MOST_LINES) {
                let colour =
                    if line.is_key { theme::colour_of(battle, line.side) } else { theme::QUIET };
                let words = RichText::new(format!("{}  {}", clock_time(line.seconds), line.text))
                    .size(12.5)
                    .color(colour);
                if ui.add(egui::Label::new(words).wrap().sense(egui::Sense::CLICK)).clicked() {
                    self.seconds = line.seconds;
                }
            }
        });
    }

    fn field(&mut self, root: &mut Ui, recording: &Recording, battle: &Battle) {
        let (field, size) = (root.available_rect_before_wrap(), battle.terrain().size());
        pan_zoom::steer_camera(
            root,
            field,
            &mut self.viewport,
            size,
            pan_zoom::Pans { by_keys: true, by_dragging: true },
        );
        self.viewport.keep_to(size);
        let (painter, map) = (root.painter_at(field), Rect::from_corners(Vec2::ZERO, size));
        painter.rect_filled(field, 0, Color32::from_rgb(220, 220, 208));
        self.ground
            .iter()
            .for_each(|it| marks::paint_texture(&painter, it, map, &self.viewport, Color32::WHITE));
        let mut sheet = marks::sheet_over(field, &self.viewport).of_ground(battle.scenario());
        self.units(&mut sheet, recording, battle);
        sheet.scale_bar();
        let labels = sheet.place_labels(&mut self.label_positions, &|words, size| {
            marks::width_of(&painter, words, size)
        });
        marks::paint(&painter, [sheet.marks, labels].concat());
    }

    fn units(&self, sheet: &mut Sheet, recording: &Recording, battle: &Battle) {
        let ((frame, part), radius) =
            (recording.frame_at(self.seconds), (0.5 * self.viewport.zoom).clamp(2.0, 9.0));
        let mut units: Vec<_> =
            recording.tracks.iter().filter_map(|it| Some((it, it.at(frame, part)?))).collect();
        units.sort_by_key(|(_, (_, condition))| *condition != UnitCondition::Dead);
        let mut groups = BTreeMap::<_, Vec<Vec2>>::new();
        for (track, (at, condition)) in units {
            let own = side_rgba(battle, track.side);
            match condition {
                UnitCondition::Standing => {
                    sheet.dot(sheet.at(at), radius, own, own.towards(Rgba::BLACK, 0.5))
                }
                UnitCondition::Running => {
                    sheet.dot(sheet.at(at), radius, own.towards(Rgba::WHITE, 0.6), own)
                }
                UnitCondition::Surrendered => sheet.dot(sheet.at(at), radius, Rgba::WHITE, own),
                _ => {
                    sheet.dot(sheet.at(at), 0.6 * radius, own.towards(Rgba::GREY, 0.75), Rgba::NONE)
                }
            }
            if let (Some(group), UnitCondition::Standing) = (&track.group, condition) {
                groups.entry((track.side as usize, group)).or_default().push(at);
            }
        }
        for (((side, name), places), index) in groups.into_iter().zip(0..) {
            let (middle, own) = (
                places.iter().sum::<Vec2>() / places.len() as f32,
                side_rgba(battle, Side::BOTH[side]),
            );
            let plate = (own.towards(Rgba::WHITE, 0.8), own);
            sheet.label(Label::at_point(
                (0, index),
                sheet.at(middle),
                18.0,
                (name.clone(), 12.0, Rgba::BLACK),
                plate,
            ));
        }
    }
}
