//! The survey's only overlay. It gives no log or briefing, so that people rate what they see.

use bevy::prelude::Resource;
use bevy_egui::egui::{self, Align2, Area, Button, Grid, RichText, ScrollArea, Ui};
use warhive_lab::{
    QUESTIONS, StudyError,
    survey::{Ratings, SurveySession},
};
use warhive_scenario::Side;
use warhive_sim::Battle;
use warhive_story::{result_in_words, side_title};

use super::{
    pan_zoom::{Pans, steer_camera},
    theme,
};
use crate::{
    camera::Viewport,
    playback::{Playback, PlaybackRequest},
    session::Session,
};

/// Real seconds for which the end of a battle is left in view, before the questions cover it.
const LINGER: f64 = 2.5;

#[derive(Resource)]
pub struct Questionnaire {
    sitting: SurveySession,
    /// 0 is not yet answered.
    ratings: Ratings,
    error: Option<StudyError>,
    /// When the battle on show ended, by egui's clock.
    ended: Option<f64>,
}

impl Questionnaire {
    pub fn new(sitting: SurveySession) -> Self {
        Self { sitting, ratings: Ratings::default(), error: None, ended: None }
    }

    /// Returns whether the person has finished.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        session: &Session,
        playback: &mut Playback,
        viewport: &mut Viewport,
    ) -> bool {
        let field = ui.available_rect_before_wrap();
        steer_camera(
            ui,
            field,
            viewport,
            session.battle.terrain().size(),
            Pans { by_keys: true, by_dragging: true },
        );
        let heading = format!("Battle {} of {}", self.sitting.answered + 1, self.sitting.length());
        let outcome =
            session.battle.outcome().filter(|_| Some(session.battle.seed()) == self.sitting.seed());
        let now = ui.input(|input| input.time);
        self.ended = outcome.map(|_| self.ended.unwrap_or(now));
        let lingers = self.ended.is_some_and(|ended| now - ended < LINGER);
        if lingers {
            ui.ctx().request_repaint();
        }
        let outcome = outcome.filter(|_| !lingers);
        let battle = &session.battle;
        let is_showing = self.sitting.seed().is_some() && outcome.is_none() && !playback.is_paused;
        let (name, pivot) = match outcome {
            _ if is_showing => ("count", Align2::LEFT_TOP),
            Some(_) => ("questions", Align2::CENTER_CENTER),
            None => ("words", Align2::CENTER_CENTER),
        };
        let area =
            Area::new(name.into()).pivot(pivot).fixed_pos(pivot.pos_in_rect(&field.shrink(14.0)));
        let card = |ui: &mut Ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            let title = |ui: &mut Ui, text: &str| {
                ui.label(RichText::new(text).size(20.0).color(theme::ACCENT))
            };
            if self.sitting.seed().is_none() {
                title(ui, "Thank you");
                ui.label("Your answers are saved.");
                return ui.button("Close").clicked();
            }
            match outcome {
                Some(outcome) => {
                    title(
                        ui,
                        &format!(
                            "{heading}. {}",
                            result_in_words(battle.scenario(), outcome.winner, outcome.ending)
                        ),
                    );
                    self.ask(ui, battle, field.height() - 170.0, playback);
                }
                None if is_showing => drop(ui.label(heading)),
                None => {
                    title(ui, "Ten battles");
                    for side in Side::BOTH {
                        let words =
                            format!("The {} wear this colour.", battle.scenario().side_name(side));
                        ui.colored_label(theme::colour_of(battle, Some(side)), words);
                    }
                    ui.label(
                        "After each battle you will rate both sides. There are no right answers.",
                    );
                    playback.is_paused = !ui.button("Start").clicked();
                }
            }
            false
        };
        let frame = theme::card(theme::ACCENT).fill(theme::PANEL);
        area.default_size(field.size())
            .fade_in(false)
            .show(ui.ctx(), |ui| frame.show(ui, card).inner)
            .inner
    }

    fn ask(&mut self, ui: &mut Ui, battle: &Battle, height: f32, playback: &mut Playback) {
        ui.label(
            RichText::new("From 1, strongly disagree, to 5, strongly agree.").color(theme::QUIET),
        );
        let questions = |ui: &mut Ui| {
            ui.label("");
            for side in Side::BOTH {
                ui.label(
                    RichText::new(side_title(battle.scenario(), side))
                        .color(theme::colour_of(battle, Some(side))),
                );
            }
            ui.end_row();
            for (index, (_, question)) in QUESTIONS.into_iter().enumerate() {
                ui.label(question);
                for ratings in &mut self.ratings {
                    ui.horizontal(|ui| {
                        for rating in 1..=5 {
                            let button =
                                Button::new(rating.to_string()).selected(ratings[index] == rating);
                            if ui.add(button).clicked() {
                                ratings[index] = rating;
                            }
                        }
                    });
                }
                ui.end_row();
            }
        };
        let grid = Grid::new("ratings").spacing([28.0, 8.0]);
        ScrollArea::vertical().max_height(height).show(ui, |ui| grid.show(ui, questions));
        let is_complete = !self.ratings.as_flattened().contains(&0);
        if ui.add_enabled(is_complete, Button::new("Save and go on")).clicked() {
            self.error = self.sitting.answer(&self.ratings).err();
            if self.error.is_none() {
                self.ratings = Ratings::default();
                playback.request = self.sitting.seed().map(PlaybackRequest::Seed);
            }
        }
        if let Some(StudyError::Io(why)) = &self.error {
            ui.add(
                egui::Label::new(RichText::new(format!("Not saved: {why}.")).color(theme::ALERT))
                    .wrap(),
            );
        }
    }
}
