//! Each side's strength and stock, and what it is doing.

use bevy_egui::egui::{self, Color32, Label, RichText, Sense, Ui};
use warhive_scenario::{Opening, OrderKind, Side};
use warhive_sim::{Battle, SideStatus};
use warhive_story::{
    body_name, capitalised, importance, in_plain_words, number, side_title, standing,
};

use super::theme;
use crate::session::Session;

pub fn show(ui: &mut Ui, session: &Session) {
    let (battle, scenario) = (&session.battle, session.battle.scenario());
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

/// What to watch for, as the battle opens.
pub fn briefing(ui: &mut Ui, session: &Session) {
    let scenario = session.battle.scenario();
    if scenario.briefing().is_empty()
        || session.briefing_seconds_left <= 0.0
        || session.battle.outcome().is_some()
    {
        return;
    }
    let scroll =
        egui::ScrollArea::vertical().id_salt("briefing").max_height(0.7 * ui.available_height());
    scroll.show(ui, |ui| {
        theme::prose(ui, scenario.briefing());
        if !scenario.sources().is_empty() {
            theme::note(ui, &format!("Sources: {}.", scenario.sources().join("; ")));
        }
    });
}

fn card(ui: &mut Ui, battle: &Battle, side: Side) {
    let status = &battle.side(side);
    let colour =
        if status.surrendered { Color32::WHITE } else { theme::colour_of(battle, Some(side)) };
    ui.label(RichText::new(side_title(battle.scenario(), side)).size(16.0).color(colour));
    strength_bar(ui, status, colour);

    let (tally, scenario) = (status.tally, battle.scenario());
    let mut figures = vec![
        ("standing", standing(status)),
        ("injured", status.injured),
        ("dead", tally.dead),
        ("ordered home", status.withdrawn),
    ];
    if scenario.settings.army(side).morale.enabled {
        figures.extend([
            ("running", status.routed),
            ("captured", tally.captured),
            ("fled", tally.fled),
        ]);
    }
    let is_foraging = scenario.settings.opening == Opening::Forage;
    figures.extend(is_foraging.then_some(("recruited", tally.recruited)));
    let in_men =
        |(name, count)| (name, number(u64::from(count) * u64::from(scenario.men_per_unit())));
    let stock = is_foraging.then(|| ("stock", number(status.stock as u64)));
    let figures: Vec<_> = figures.into_iter().map(in_men).chain(stock).collect();
    for row in figures.chunks(2) {
        ui.columns(2, |columns| {
            for (column, (name, value)) in columns.iter_mut().zip(row) {
                column.horizontal(|ui| {
                    ui.label(value);
                    ui.label(RichText::new(*name).size(12.5).color(theme::QUIET));
                });
            }
        });
    }
}

/// `FlankAttack` as "Flank attack".
pub fn in_words(name: &str) -> String {
    capitalised(in_plain_words(name))
}

/// What a side is trying to do: its commander's manoeuvre, or else what most of its men are at.
pub fn current_aim(session: &Session, side: Side) -> String {
    let (battle, status) = (&session.battle, session.battle.side(side));
    let manoeuvres = &battle.scenario().settings.manoeuvres;
    let plan = battle.manoeuvre_of(battle.commander(side)).and_then(|name| manoeuvres.get(name));
    let bodies = session
        .bodies
        .bodies
        .iter()
        .filter(|it| it.troops.side == side && it.troops.shape.group.is_some());
    let chief = bodies.max_by_key(|it| (importance(it.activity.aim), it.troops.mustered));
    let words = match (status.standing_order, plan, chief) {
        _ if status.surrendered => "Surrendered",
        _ if status.tally.standing == 0 => "Wiped out",
        _ if status.retreating => "In retreat",
        (_, Some(plan), _) => return format!("Plan: {}", plan.title.0),
        (.., Some(body))
            if status.detached > 0 || battle.scenario().settings.doctrine(side).is_some() =>
        {
            let name = body_name(battle.scenario(), side, body.troops.shape.group);
            return format!("{name}: {}", body.aim_in_words(battle.scenario()));
        }
        _ if 2 * status.detached > status.fighters => "Following their General's plan",
        (OrderKind::Muster, ..) => "Ordered to stand in line",
        (OrderKind::Advance, ..) => "Advancing",
        (OrderKind::Charge, ..) => "Charging",
        (OrderKind::Rally, ..) => "Rallying",
        _ => "Foraging and scouting",
    };
    words.into()
}

/// The fit, the injured and the lost, as shares of all who have served.
fn strength_bar(ui: &mut Ui, status: &SideStatus, colour: Color32) {
    let (bar, response) =
        ui.allocate_exact_size(egui::vec2(ui.available_width(), 9.0), Sense::hover());
    let served = status.tally.served() as f32;
    let standing = standing(status);
    let fit = standing.saturating_sub(status.injured);
    ui.painter().rect_filled(bar, 3, theme::PANEL);
    for (count, colour) in [(standing, colour.gamma_multiply(0.45)), (fit, colour)] {
        ui.painter().rect_filled(
            bar.with_max_x(bar.left() + bar.width() * count as f32 / served),
            3,
            colour,
        );
    }
    response.on_hover_text("Bright: fit. Dim: injured. Dark: running, fled, captured or dead.");
}
