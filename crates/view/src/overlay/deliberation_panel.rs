//! The mind of an officer who plans: what he weighed, why he thought again, and what came of it.

use bevy_egui::egui::{self, RichText, Sense, Ui};
use warhive_maps::{Label, Rgba, Sheet};
use warhive_scenario::UnitId;
use warhive_sim::{Battle, Deliberation, EventKind, RehearsedPlan, Trigger};
use warhive_story::clock_time;
use warhive_tactics::Choice;

use super::{
    sides::in_words,
    theme::{self, note, prose},
};
use crate::session::Session;

const CHOSEN: Rgba = Rgba::of(0x1B1B1B);
const OTHER: Rgba = Rgba::of(0x7A3FA8);

/// The manoeuvre that the pointer is over in a list.
pub type Hover = Option<Choice>;

pub fn name_of(battle: &Battle, rehearsed: &RehearsedPlan) -> String {
    match rehearsed.choice {
        Choice::Manoeuvre(index) => {
            battle.scenario().manoeuvres().nth(index).map(in_words).unwrap_or_default()
        }
        Choice::HoldGround => "The orders in hand".into(),
        Choice::LeaveTheField => "Leave the field".into(),
    }
}

#[warn(clippy::wildcard_enum_match_arm, reason = "to find a new variant")]
fn cause(trigger: Trigger) -> &'static str {
    match trigger {
        Trigger::Opening => "because he had no plan yet",
        Trigger::Sighting => "because the enemy had come into sight",
        Trigger::Contact => "because the fighting had begun",
        Trigger::BodyInTrouble => "because one of his bodies was outnumbered or much hurt",
        Trigger::BodyLost => "because one of his bodies had broken",
        Trigger::Review => "as he does from time to time",
        Trigger::Person => "because you had chosen",
        _ => unreachable!(),
    }
}

fn time(battle: &Battle, tick: u32) -> String {
    clock_time(f64::from(tick / battle.tick_rate()))
}

fn expected_and_happened(ui: &mut Ui, session: &Session, id: UnitId, adopted: &Deliberation) {
    let (battle, plan) = (&session.battle, &adopted.rehearsed_plans[0]);
    let (side, samples) = (battle.unit(id).side, session.history.samples());
    let (_, then) =
        &samples[samples.partition_point(|(tick, _)| *tick <= adopted.tick).saturating_sub(1)];
    let fallen = [side, side.enemy()]
        .map(|it| battle.side(it).tally.fallen().saturating_sub(then[it as usize].tally.fallen()));
    prose(
        ui,
        &format!(
            "He took up this plan at {}, {}.",
            time(battle, adopted.tick),
            cause(adopted.trigger)
        ),
    );

    let result = battle
        .outcome()
        .map_or("not yet", |it| if it.winner == Some(side) { "won" } else { "not won" });
    let rows = [
        ["".into(), "He expected".into(), "So far".into()],
        ["Victory".into(), format!("{:.0}% likely", 100.0 * plan.chance), result.into()],
        ["His fallen".into(), format!("{:.0}", plan.dead[0]), fallen[0].to_string()],
        ["Their fallen".into(), format!("{:.0}", plan.dead[1]), fallen[1].to_string()],
        [
            "Time".into(),
            clock_time(plan.seconds.into()),
            time(battle, battle.tick() - adopted.tick),
        ],
    ];
    egui::Grid::new("expected").min_col_width(76.0).show(ui, |ui| {
        for [title, expected, happened] in rows {
            note(ui, &title);
            [expected, happened].iter().for_each(|cell| prose(ui, cell));
            ui.end_row();
        }
    });
}

/// A plan's name, and the chance of winning that he gives it.
fn rated(battle: &Battle, rehearsed: &RehearsedPlan) -> String {
    match rehearsed.choice {
        Choice::LeaveTheField => name_of(battle, rehearsed),
        _ => format!("{}, {:.0}% to win", name_of(battle, rehearsed), 100.0 * rehearsed.chance),
    }
}

fn next_best(latest: &Deliberation) -> Option<&RehearsedPlan> {
    latest.rehearsed_plans.iter().find(|it| it.choice != latest.rehearsed_plans[0].choice)
}

/// His choice, his reason and his next best, and the rest on request.
pub fn show(ui: &mut Ui, session: &Session, id: UnitId, hover: &mut Hover) {
    let battle = &session.battle;
    let [Some(latest), adopted] = battle.deliberations(id) else { return };
    let choice = RichText::new(rated(battle, &latest.rehearsed_plans[0]));
    ui.label(choice.size(16.0).color(theme::colour_of(battle, Some(battle.unit(id).side))));
    prose(ui, &format!("“{}”", adopted.as_ref().unwrap_or(&latest).reason));
    next_best(&latest)
        .into_iter()
        .for_each(|it| prose(ui, &format!("Next best: {}", rated(battle, it))));
    egui::CollapsingHeader::new("All that he weighed").show_unindented(ui, |ui| {
        adopted.iter().for_each(|it| expected_and_happened(ui, session, id, it));
        all_options(ui, session, id, &latest, hover);
    });
}

fn all_options(
    ui: &mut Ui,
    session: &Session,
    id: UnitId,
    latest: &Deliberation,
    hover: &mut Hover,
) {
    let battle = &session.battle;
    prose(
        ui,
        &format!(
            "He last thought again at {}, {}.",
            time(battle, latest.tick),
            cause(latest.trigger)
        ),
    );
    note(
        ui,
        "Beside each plan is his chance of winning by it. He weighs its losses and its time too, and keeps the plan in hand unless another is much better. Point at one to see it drawn.",
    );
    let colour = theme::colour_of(battle, Some(battle.unit(id).side));
    for (rehearsed, place) in latest.rehearsed_plans.iter().zip(0..) {
        let words = rated(battle, rehearsed) + if place == 0 { " (chosen)" } else { "" };
        let row = ui.scope(|ui| {
            theme::bar(ui, &words, rehearsed.chance, if place == 0 { colour } else { theme::QUIET })
        });
        if row.response.interact(Sense::hover()).contains_pointer() {
            *hover = Some(rehearsed.choice);
        }
    }
    ui.add_space(4.0);
    for (_, to, sent) in couriers(session, id) {
        note(ui, &format!("A courier is on his way to {to}, since {}.", time(battle, sent)));
    }
}

/// Each of an officer's who is on the road, with whom he seeks and when he set off.
fn couriers(session: &Session, id: UnitId) -> impl Iterator<Item = (UnitId, String, u32)> {
    let battle = &session.battle;
    session.bodies.couriers.iter().filter_map(move |marker| {
        let courier = marker.id;
        let to = battle.unit(battle.errand_of(courier).filter(|it| it.sender == id)?.to);
        let mut sendings =
            session.known_log().filter(|it| matches!(it.event.kind, EventKind::CourierSent { .. }));
        let sent = sendings.rfind(|it| it.event.unit == Some(courier))?.event.tick;
        Some((courier, to.group.map_or(to.name(), String::from), sent))
    })
}

/// A plan is drawn whole, or by its longest route alone.
fn draw_rehearsed_plan(
    sheet: &mut Sheet,
    battle: &Battle,
    rehearsed: &RehearsedPlan,
    rgba: Rgba,
    is_whole: bool,
) {
    let length = |route: &&Vec<bevy::math::Vec2>| {
        route.windows(2).map(|it| it[0].distance(it[1])).sum::<f32>() as u32
    };
    let Some(longest) = rehearsed.routes.iter().max_by_key(length) else { return };
    for route in rehearsed.routes.iter().filter(|it| is_whole || *it == longest) {
        sheet.arrow(
            route.iter().map(|&it| sheet.at(it)).collect(),
            if is_whole { 2.5 } else { 1.8 },
            rgba,
            !is_whole,
        );
    }
    let words = rated(battle, rehearsed) + if rgba == CHOSEN { " (chosen)" } else { "" };
    let (key, at) = (
        (8, rehearsed.choice.manoeuvre().map_or(u32::MAX, |it| it as u32)),
        sheet.at(longest[longest.len() / 2]),
    );
    sheet.label(Label::at_point(key, at, 2.0, (words, 12.5, rgba), (Rgba::WHITE, rgba)));
}

pub fn draw(sheet: &mut Sheet, session: &Session, hover: Hover) {
    let battle = &session.battle;
    let played = session.command().filter(|_| hover.is_some()).map(|it| it.officer);
    let Some(id) = session.picked().or(played) else { return };
    let [Some(latest), _] = battle.deliberations(id) else { return };
    if let Some(pointed) = latest.rehearsed_plans.iter().find(|it| Some(it.choice) == hover) {
        return draw_rehearsed_plan(sheet, battle, pointed, OTHER, true);
    }
    for (enemy, index) in latest.enemies.iter().zip(0..) {
        let block = sheet.footprint(enemy);
        sheet.outline(block, 1.5, OTHER, true);
        if enemy.is_guess {
            sheet.label(Label::at_point(
                (9, index),
                block.centre,
                2.0,
                ("He supposes an enemy here".into(), 12.0, OTHER),
                (Rgba::WHITE, OTHER),
            ));
        }
    }
    draw_rehearsed_plan(sheet, battle, &latest.rehearsed_plans[0], CHOSEN, true);
    next_best(&latest)
        .into_iter()
        .for_each(|it| draw_rehearsed_plan(sheet, battle, it, OTHER, false));
    for (courier, to, _) in couriers(session, id) {
        let places = [battle.unit(courier).position]
            .into_iter()
            .chain(battle.errand_of(courier).map(|it| it.place));
        let line: Vec<_> = places.map(|it| sheet.at(it)).collect();
        sheet.label(Label::at_point(
            (10, courier.0),
            line[0],
            6.0,
            (format!("Courier to {to}"), 12.0, Rgba::BLACK),
            (Rgba::WHITE, Rgba::GREY),
        ));
        sheet.line(line, 1.2, Rgba::BLACK, true);
    }
}
