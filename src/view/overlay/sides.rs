//! Each side's strength, stock and standing order.

use bevy_egui::egui::{self, Align, Color32, Label, Layout, RichText, Sense, Ui};

use super::theme;
use crate::{
    scenario::{Opening, OrderKind, Side},
    sim::{Battle, SideStatus},
    study::side_title,
};

pub fn show(ui: &mut Ui, battle: &Battle) {
    let scenario = battle.scenario();
    ui.spacing_mut().interact_size.y = 0.0;
    let title = ui
        .add(Label::new(RichText::new(scenario.name()).size(19.0).color(theme::ACCENT)).truncate());
    if !scenario.briefing().is_empty() {
        title.on_hover_text(scenario.briefing());
    }
    let mut caption = format!("Seed {}", battle.seed());
    if scenario.men_per_unit() > 1 {
        caption += &format!(". A unit is {} men", scenario.men_per_unit());
    }
    ui.label(RichText::new(caption).small().color(theme::QUIET));
    if let Some((_, title)) = scenario.what_if() {
        ui.add(Label::new(RichText::new(format!("What if: {title}")).small()).truncate());
    }
    for side in Side::BOTH {
        let frame = theme::panel(10, 8).fill(theme::RAISED).corner_radius(6);
        frame.show(ui, |ui| card(ui, battle, side));
    }
}

fn card(ui: &mut Ui, battle: &Battle, side: Side) {
    let status = &battle.side(side);
    let colour =
        if status.surrendered { Color32::WHITE } else { theme::colour_of(battle, Some(side)) };
    ui.horizontal(|ui| {
        ui.label(RichText::new(side_title(battle.scenario(), side)).size(16.0).color(colour));
        ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            let is_beaten = status.retreating && !status.surrendered;
            let manoeuvre = battle.manoeuvre_of_side(side).filter(|_| !status.retreating);
            let order = RichText::new(manoeuvre.map_or(order(status).into(), in_words))
                .color(if is_beaten { theme::ALERT } else { theme::TEXT });
            ui.label(order).on_hover_text("The standing order");
        });
    });
    strength_bar(ui, status, colour);

    let tally = status.tally;
    let mut figures = vec![
        ("standing", (tally.standing - tally.fled).to_string()),
        ("injured", status.injured.to_string()),
        ("dead", tally.dead.to_string()),
        ("withdrawn", status.withdrawn.to_string()),
    ];
    if battle.scenario().settings.army(side).morale.enabled {
        figures.extend([
            ("routed", status.routed.to_string()),
            ("captured", tally.captured.to_string()),
            ("fled", tally.fled.to_string()),
        ]);
    }
    if battle.scenario().settings.opening == Opening::Forage {
        figures.extend([
            ("stock", format!("{:.0}", status.stock.floor())),
            ("recruited", tally.recruited.to_string()),
        ]);
    }
    for row in figures.chunks(2) {
        ui.columns(2, |columns| {
            for (column, (name, value)) in columns.iter_mut().zip(row) {
                column.horizontal(|ui| {
                    ui.label(value);
                    ui.label(RichText::new(*name).color(theme::QUIET));
                });
            }
        });
    }
}

/// `FlankAttack` as "Flank attack".
pub fn in_words(name: &str) -> String {
    let spaced =
        name.char_indices().flat_map(|(at, letter)| match at > 0 && letter.is_uppercase() {
            true => [' '].into_iter().chain(letter.to_lowercase()).collect(),
            false => vec![letter],
        });
    spaced.collect()
}

fn order(status: &SideStatus) -> &'static str {
    match status.standing_order {
        _ if status.surrendered => "Surrendered",
        _ if status.tally.standing == 0 => "Wiped out",
        _ if status.retreating => "Retreat",
        _ if status.detached > 0
            && 2 * status.detached >= status.fighters - status.withdrawn - status.routed =>
        {
            "Under a plan"
        }
        OrderKind::Muster => "Form a line",
        OrderKind::Advance => "Advance",
        OrderKind::Charge => "Charge",
        OrderKind::Rally => "Rally",
        _ => "Forage",
    }
}

/// The fit, the injured and the lost, as shares of all who have served.
fn strength_bar(ui: &mut Ui, status: &SideStatus, colour: Color32) {
    let (bar, response) =
        ui.allocate_exact_size(egui::vec2(ui.available_width(), 9.0), Sense::hover());
    let served = status.tally.served() as f32;
    let standing = status.tally.standing - status.tally.fled;
    let fit = standing - status.injured;
    ui.painter().rect_filled(bar, 3, theme::PANEL);
    for (count, colour) in [(standing, colour.gamma_multiply(0.45)), (fit, colour)] {
        ui.painter().rect_filled(
            bar.with_max_x(bar.left() + bar.width() * count as f32 / served),
            3,
            colour,
        );
    }
    response.on_hover_text("Bright: fit. Dim: injured. Dark: dead, captured or fled.");
}
