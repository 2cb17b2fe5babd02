//! Each side's chance, beside what it was before the last edit.

use bevy_egui::egui::{self, RichText, Sense, Stroke, Ui};
use warhive_lab::{Odds, PRECISION, Wins};
use warhive_maps::Rgba;
use warhive_scenario::{Scenario, Side};
use warhive_story::side_title;

use super::{
    marks,
    theme::{self, note},
};

#[derive(Default)]
pub struct OddsPanel {
    /// Once it has been shown, the odds are kept up.
    wants_odds: Option<bool>,
    /// With the hash of the scenario that they are for.
    odds: Option<(u64, Odds)>,
    earlier_odds: Option<Wins>,
}

impl OddsPanel {
    /// Starts afresh if the scenario is another. Returns whether odds are still coming in.
    pub fn refresh(&mut self, scenario: Option<&Scenario>, is_an_edit: bool) -> bool {
        let (hash, wanted) =
            (scenario.map(Scenario::hash), scenario.filter(|_| self.wants_odds == Some(true)));
        if let Some((old, odds)) = self.odds.take_if(|it| Some(it.0) != hash || wanted.is_none()) {
            let wins = Some(odds.wins()).filter(|wins| wins.battles > 0);
            self.earlier_odds =
                wins.or(self.earlier_odds).filter(|_| is_an_edit && Some(old) != hash);
        }
        if let Some(scenario) = wanted.filter(|_| self.odds.is_none()) {
            self.odds = Some((scenario.hash(), Odds::start(scenario)));
        }
        self.wins().is_some_and(|it| !it.is_precise())
    }

    pub fn wins(&self) -> Option<Wins> {
        self.odds.as_ref().map(|(_, odds)| odds.wins())
    }

    pub fn show(&mut self, ui: &mut Ui, scenario: &Scenario) {
        ui.checkbox(
            self.wants_odds.get_or_insert(true),
            RichText::new("Odds").color(theme::ACCENT),
        );
        #[cfg(target_family = "wasm")]
        if self.odds.as_mut().is_some_and(|(_, odds)| odds.work()) {
            ui.ctx().request_repaint();
        }
        let Some(wins) = self.wins() else { return };
        for side in Side::BOTH {
            let name = side_title(scenario, side);
            let rows = [
                (Some(wins), &*name, marks::colour(Rgba::of_side(scenario, side))),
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
            &format!("{} fought; 95% intervals. {aim} at ±{:.0}.", wins.battles, 100.0 * PRECISION),
        );
    }
}
