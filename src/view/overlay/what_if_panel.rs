//! The "What if" tab: sliders for the main settings, the odds, and saving what has been changed.

use bevy_egui::egui::{self, RichText, ScrollArea, Sense, Slider, Stroke, Ui};

use super::{
    files::Files,
    theme::{self, note},
};
use crate::{
    scenario::{Army, Opening, Scenario, Side},
    sim::Battle,
    study::{Odds, PRECISION, Wins, side_title},
    view::{Playback, Session, playback::Request},
};

#[derive(Default)]
pub struct WhatIfPanel {
    /// Once the tab has been opened, the odds are kept up.
    wants_odds: Option<bool>,
    /// With the hash of the scenario that they are for.
    odds: Option<(u64, Odds)>,
    earlier_odds: Option<Wins>,
    /// The slider in hand, by its path, and where it has got to.
    dragged: Option<(String, f64)>,
    files: Files,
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
            playback.request = Some(Request::Tune(format!("what_if={name:?}")));
        }
    }
    ui.separator();
}

impl WhatIfPanel {
    /// Cancels the odds of a scenario that has been edited, whichever tab is open. Returns whether
    /// odds are still coming in.
    pub fn keep_up(&mut self, session: &Session) -> bool {
        let scenario = session.battle.scenario();
        let is_wanted = self.wants_odds == Some(true);
        if let Some((hash, odds)) =
            self.odds.take_if(|(hash, _)| *hash != scenario.hash() || !is_wanted)
        {
            let is_edit = hash != scenario.hash() && session.is_reload;
            let wins = Some(odds.wins()).filter(|wins| wins.battles > 0);
            self.earlier_odds = wins.or(self.earlier_odds).filter(|_| is_edit);
        }
        if is_wanted && self.odds.is_none() {
            self.odds = Some((scenario.hash(), Odds::start(scenario)));
        }
        self.odds.as_ref().is_some_and(|(_, odds)| !odds.wins().is_precise())
    }

    pub fn show(&mut self, ui: &mut Ui, session: &Session, playback: &mut Playback) {
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            (ui.spacing_mut().interact_size.y, ui.spacing_mut().slider_width) = (18.0, 76.0);
            (ui.spacing_mut().item_spacing.y, ui.spacing_mut().button_padding.y) = (3.0, 1.0);
            let battle = &session.battle;
            named_what_ifs(ui, battle.scenario(), playback);
            self.show_odds(ui, battle);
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
        let mut value = self.dragged.as_ref().filter(|it| it.0 == path).map_or(set, |it| it.1);
        let (least, decimals) = if step == 1.0 { (1.0, 0) } else { (0.0, 2) };
        let slider = Slider::new(&mut value, least..=most)
            .clamping(egui::SliderClamping::Edits)
            .update_while_editing(false);
        let response = ui
            .add(slider.step_by(step).fixed_decimals(decimals).text(RichText::new(title).small()));
        if response.is_pointer_button_down_on() || response.dragged() {
            self.dragged = Some((path, value));
        } else if self.dragged.take_if(|it| it.0 == path).is_some() || response.changed() {
            playback.request = ((value - set).abs() > 1e-4)
                .then(|| Request::Tune(format!("{path}={value:.decimals$}")));
        }
    }

    fn show_odds(&mut self, ui: &mut Ui, battle: &Battle) {
        ui.checkbox(
            self.wants_odds.get_or_insert(true),
            RichText::new("Odds").color(theme::ACCENT),
        );
        let Some(wins) = self.odds.as_ref().map(|(_, odds)| odds.wins()) else { return };
        for side in Side::BOTH {
            let name = side_title(battle.scenario(), side);
            let rows = [
                (Some(wins), &*name, theme::colour_of(battle, Some(side))),
                (self.earlier_odds, "before the edit", theme::QUIET),
            ];
            for (wins, when, colour) in rows {
                let Some(wins) = wins else { continue };
                let [share, low, high] = wins.chance(side);
                ui.horizontal(|ui| {
                    let (bar, _) = ui.allocate_exact_size(egui::vec2(76.0, 8.0), Sense::hover());
                    let x = |share: f64| egui::lerp(bar.x_range(), share as f32);
                    ui.painter().rect_filled(bar, 2, theme::RAISED);
                    ui.painter().rect_filled(
                        bar.with_min_x(x(low)).with_max_x(x(high)),
                        2,
                        colour.gamma_multiply(0.6),
                    );
                    ui.painter().vline(
                        x(share),
                        bar.y_range().expand(2.0),
                        Stroke::new(2.0, colour),
                    );
                    let [share, low, high] = [share, low, high].map(|it| (100.0 * it).round());
                    let words = if wins.battles == 0 {
                        when.into()
                    } else {
                        format!("{share}% ({low}–{high}) {when}")
                    };
                    ui.add(egui::Label::new(RichText::new(words).small().color(colour)).truncate());
                });
            }
        }
        let aim = if wins.is_precise() { "Stopped" } else { "It stops" };
        note(
            ui,
            &format!(
                "Battles: {}. 95% intervals. {aim} at ±{:.0} points.",
                wins.battles,
                100.0 * PRECISION
            ),
        );
    }
}
