//! The "What if" tab: sliders for the main settings, the odds, and saving what has been changed.

use bevy_egui::egui::{self, RichText, ScrollArea, Slider, Ui};
use warhive_scenario::ScenarioSource;
use warhive_story::side_title;

use super::{
    files_panel::FilesPanel,
    odds::OddsPanel,
    theme,
    what_if_sliders::{self, Setting},
};
use crate::{
    playback::{Playback, PlaybackRequest},
    session::Session,
};

#[derive(Default)]
pub struct WhatIfPanel {
    pub odds: OddsPanel,
    /// The slider in hand, by its path, and where it has got to.
    dragged: Option<(String, f64)>,
    /// With the number of the battle that they were found for.
    offered: Option<(u32, Vec<Setting>)>,
    files: FilesPanel,
}

/// The scenario with no slider moved.
fn untuned(session: &Session) -> ScenarioSource {
    let settings = what_if_sliders::all(session.battle.scenario());
    session.source.clone().without(|path| settings.iter().any(|it| it.path == path))
}

/// Choosing one puts the sliders back.
fn named_what_ifs(ui: &mut Ui, session: &Session, playback: &mut Playback) {
    let (scenario, untuned) = (session.battle.scenario(), untuned(session));
    let chosen =
        (untuned == session.source).then(|| scenario.what_if().map_or("None", |(name, _)| name));
    for (name, title) in [("None", "As written")].into_iter().chain(scenario.what_ifs()) {
        if ui.radio(Some(name) == chosen, title).clicked() && Some(name) != chosen {
            let source = untuned.clone();
            let source =
                if scenario.what_ifs().len() > 0 { source.with_what_if(name) } else { source };
            playback.request = Some(PlaybackRequest::Tune(source));
        }
    }
    if chosen.is_none() {
        theme::note(ui, "A slider differs from the file. Choose one of these to put it back.");
    }
    ui.separator();
}

impl WhatIfPanel {
    /// Cancels the odds of a scenario that has been edited, whichever tab is open. Returns whether
    /// odds are still coming in.
    pub fn refresh(&mut self, session: &Session) -> bool {
        self.odds.refresh(Some(session.battle.scenario()), session.is_reload)
    }

    pub fn rest(&mut self) {
        self.odds.refresh(None, false);
    }

    pub fn show(&mut self, ui: &mut Ui, session: &Session, playback: &mut Playback) {
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            (ui.spacing_mut().interact_size.y, ui.spacing_mut().slider_width) = (18.0, 76.0);
            (ui.spacing_mut().item_spacing.y, ui.spacing_mut().button_padding.y) = (3.0, 1.0);
            let battle = &session.battle;
            named_what_ifs(ui, session, playback);
            self.odds.show(ui, battle.scenario());
            let offered = self.offered.take().filter(|it| it.0 == session.number);
            let offered = offered.unwrap_or_else(|| {
                (session.number, what_if_sliders::offered(&session.source, battle.scenario()))
            });
            for settings in offered.1.chunk_by(|a, b| a.side == b.side) {
                if let Some(side) = settings[0].side {
                    ui.colored_label(
                        theme::colour_of(battle, Some(side)),
                        side_title(battle.scenario(), side),
                    );
                }
                for setting in settings {
                    let tuned =
                        self.slider(ui, setting).map(|it| setting.set_to(it, &session.source));
                    playback.request = tuned.map(PlaybackRequest::Tune).or(playback.request.take());
                }
            }
            self.offered = Some(offered);
            ui.separator();
            self.files.show(ui, session, playback);
        });
    }

    /// Returns its new value once it is let go.
    fn slider(&mut self, ui: &mut Ui, setting: &Setting) -> Option<f64> {
        let is_it = |it: &(String, f64)| it.0 == setting.path;
        let mut value =
            self.dragged.as_ref().filter(|it| is_it(it)).map_or(setting.value, |it| it.1);
        let slider = Slider::new(&mut value, setting.range.clone())
            .clamping(egui::SliderClamping::Edits)
            .update_while_editing(false)
            .step_by(setting.step)
            .fixed_decimals(setting.decimals());
        let response = ui.add(slider.text(RichText::new(&setting.title).small()));
        if response.is_pointer_button_down_on() || response.dragged() {
            self.dragged = Some((setting.path.clone(), value));
            return None;
        }
        let is_let_go = self.dragged.take_if(|it| is_it(it)).is_some() || response.changed();
        (is_let_go && (value - setting.value).abs() > 1e-4).then_some(value)
    }
}
