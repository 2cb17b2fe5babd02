//! The after-action summary: what the battle cost, and what broke the loser.

use bevy_egui::egui::{CollapsingHeader, Grid, Label, RichText, Ui};

use super::{retreat_panel::decisive, theme};
use crate::{
    scenario::Side,
    sim::Battle,
    study::{Entry, afterword, clock_time, side_title},
};

pub fn show(ui: &mut Ui, battle: &Battle, log: &[Entry]) {
    ui.spacing_mut().interact_size.y = 14.0;
    ui.spacing_mut().item_spacing.y = 2.0;
    let small = |text: String| RichText::new(text).size(13.0);
    CollapsingHeader::new(small("After action".into()).color(theme::QUIET))
        .default_open(true)
        .show_unindented(ui, |ui| {
            Grid::new("summary").spacing([14.0, 2.0]).show(ui, |ui| {
                for title in ["", "Served", "Dead", "Captured", "Standing", "Retreats"] {
                    ui.label(small(title.into()).color(theme::QUIET));
                }
                ui.end_row();
                for side in Side::BOTH {
                    let tally = battle.side(side).tally;
                    let served = tally.served();
                    let dead = format!("{} ({}%)", tally.dead, 100 * tally.dead / served);
                    ui.label(
                        small(side_title(battle.scenario(), side))
                            .color(theme::colour_of(battle, Some(side))),
                    );
                    for cell in [
                        served.to_string(),
                        dead,
                        tally.captured.to_string(),
                        tally.standing.to_string(),
                        tally.retreats.to_string(),
                    ] {
                        ui.label(small(cell));
                    }
                    ui.end_row();
                }
            });
            let surrender = log.iter().rfind(|entry| entry.event.kind.is_giving_up());
            let decided =
                surrender.map(|entry| decisive(log, entry)).map(|Entry { line, .. }| {
                    format!("Decided at {}. {}.", clock_time(line.seconds), line.text)
                });
            ui.set_max_width(420.0);
            for sentence in decided.into_iter().chain(afterword(battle)) {
                ui.add(Label::new(small(sentence)).wrap());
            }
        });
}
