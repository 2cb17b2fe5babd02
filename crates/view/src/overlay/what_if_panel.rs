//! The "What if" tab: sliders for the main settings, the odds, and saving what has been changed.

use bevy_egui::egui::{self, RichText, ScrollArea, Slider, Ui};
use warhive_scenario::{Army, Opening, Scenario, Side};
use warhive_story::side_title;

use super::{files_panel::FilesPanel, odds::OddsPanel, theme};
use crate::{
    playback::{Playback, PlaybackRequest},
    session::Session,
};

#[derive(Default)]
pub struct WhatIfPanel {
    odds: OddsPanel,
    /// The slider in hand, by its path, and where it has got to.
    dragged: Option<(String, f64)>,
    files: FilesPanel,
}

/// A setting's title, its path within a side, its value, and its slider's end and step.
fn settings(army: &Army) -> [(&str, &'static str, f64, f64, f64); 6] {
    let (path, first) = match (army.units.first(), army.groups.first()) {
        (None, Some(group)) => ("groups.0.units.0.count", group.units.first()),
        (first, _) => ("units.0.count", first),
    };
    let count = first.map_or(0.0, |kind| kind.count.into());
    [
        (
            first.map_or("Troops", |kind| &kind.role),
            path,
            count,
            (count / 200.0).ceil().max(1.0) * 200.0,
            1.0,
        ),
        ("Delay, s per 100 m", "messages.delay", army.messages.delay.into(), 20.0, 0.5),
        ("Loss per 100 m", "messages.loss", army.messages.loss.into(), 1.0, 0.01),
        (
            "Retreat below odds of",
            "retreat.outnumbered_share",
            army.retreat.outnumbered_share.into(),
            1.0,
            0.01,
        ),
        (
            "Retreat if share injured",
            "retreat.injured_share",
            army.retreat.injured_share.into(),
            1.0,
            0.01,
        ),
        (
            "Troops a captain",
            "command.troops_per_captain",
            army.command.troops_per_captain.into(),
            20.0,
            1.0,
        ),
    ]
}

fn named_what_ifs(ui: &mut Ui, scenario: &Scenario, playback: &mut Playback) {
    if scenario.what_ifs().len() == 0 {
        return;
    }
    let chosen = scenario.what_if().map_or("None", |(name, _)| name);
    for (name, title) in [("None", "As written")].into_iter().chain(scenario.what_ifs()) {
        if ui.radio(name == chosen, title).clicked() && name != chosen {
            playback.request = Some(PlaybackRequest::Tune(format!("what_if={name:?}")));
        }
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
            named_what_ifs(ui, battle.scenario(), playback);
            self.odds.show(ui, battle.scenario());
            let scenario = &battle.scenario().settings;
            for side in Side::BOTH {
                ui.colored_label(
                    theme::colour_of(battle, Some(side)),
                    side_title(battle.scenario(), side),
                );
                for (title, path, value, most, step) in settings(scenario.army(side)) {
                    self.slider(
                        ui,
                        title,
                        format!("{}.{path}", side.key()),
                        (value, most, step),
                        playback,
                    );
                }
            }
            if scenario.opening == Opening::Forage {
                let cost = (scenario.economy.recruit_cost.into(), 100.0, 1.0);
                self.slider(ui, "Cost of a recruit", "economy.recruit_cost".into(), cost, playback);
            }
            ui.separator();
            self.files.show(ui, session, playback);
        });
    }

    /// The battle restarts when the slider is let go.
    fn slider(
        &mut self,
        ui: &mut Ui,
        title: &str,
        path: String,
        (set, most, step): (f64, f64, f64),
        playback: &mut Playback,
    ) {
        let mut value = self
            .dragged
            .as_ref()
            .filter(|(dragged, _)| *dragged == path)
            .map_or(set, |&(_, value)| value);
        let (least, decimals) = if step == 1.0 { (1.0, 0) } else { (0.0, 2) };
        let slider = Slider::new(&mut value, least..=most)
            .clamping(egui::SliderClamping::Edits)
            .update_while_editing(false);
        let response = ui
            .add(slider.step_by(step).fixed_decimals(decimals).text(RichText::new(title).small()));
        if response.is_pointer_button_down_on() || response.dragged() {
            self.dragged = Some((path, value));
        } else if self.dragged.take_if(|(dragged, _)| *dragged == path).is_some()
            || response.changed()
        {
            playback.request = ((value - set).abs() > 1e-4)
                .then(|| PlaybackRequest::Tune(format!("{path}={value:.decimals$}")));
        }
    }
}
