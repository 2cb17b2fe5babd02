//! The picked unit, from its body to its blackboards.

use bevy::math::Vec2;
use bevy_egui::egui::{self, CollapsingHeader, Label, RichText, ScrollArea, Sense, Stroke, Ui};
use warhive_scenario::{Deed, Input, Named, OrderKind, Rank, State, Stimulus, UnitId};
use warhive_sim::{Battle, MindView, PlanRow, Unit};
use warhive_story::capitalised;

use super::{
    deliberation_panel::{self, Hover},
    morale, retreat_panel, summary,
    theme::{self, note, prose},
};
use crate::{
    camera::{Framing, Viewport},
    playback::Playback,
    session::Session,
};

fn section(ui: &mut Ui, title: &str, is_open: bool, contents: impl FnOnce(&mut Ui)) {
    CollapsingHeader::new(RichText::new(title).color(theme::ACCENT))
        .default_open(is_open)
        .show_unindented(ui, contents);
}

fn ago(battle: &Battle, tick: u32) -> String {
    match battle.tick().saturating_sub(tick) as f32 / battle.tick_rate() as f32 {
        ..0.5 => "just now".into(),
        seconds => format!("{seconds:.0} s ago"),
    }
}

fn point(Vec2 { x, y }: Vec2) -> String {
    format!("({x:.0}, {y:.0})")
}

fn share(ui: &mut Ui, title: &str, share: f32, colour: egui::Color32) {
    theme::bar(ui, &format!("{:.0}%  {title}", 100.0 * share), share, colour);
}

#[warn(clippy::wildcard_enum_match_arm, reason = "to find a new variant")]
fn standing(unit: &Unit) -> String {
    let group = unit.group.map_or(String::new(), |group| format!(", {group}"));
    let doing = match unit.state {
        _ if unit.is_driven => "yours to drive",
        State::SetUp => "getting ready",
        State::Search => "searching",
        State::Collect => "gathering",
        State::Return => "going home",
        State::Report => "reporting",
        State::Rest => "resting",
        State::Alert => "on the alert",
        State::CallToArms => "raising the alarm",
        State::Flock => "in the line",
        State::Charge => "charging",
        State::Attack => "fighting",
        State::Defend => "on guard",
        State::Hunt => "hunting",
        State::Flee => "running away",
        State::Manoeuvre => "following a plan",
        State::Ambush => "lying in wait",
        State::Withdraw => "drawing back",
        State::Shoot => "shooting",
        State::Scavenge => "scavenging",
        State::Tend => "nursing",
        State::Convalesce => "in a nurse's care",
        State::Waver => "wavering",
        State::Routed => "routed",
        State::Captured => "a prisoner",
        State::Fled => "fled from the field",
        State::Retreating => "in retreat",
        State::Surrendered => "surrendered",
        State::Dead => "dead",
        _ => unreachable!(),
    };
    format!("{}{group}: {}", unit.role, unit.added_state.unwrap_or(doing))
}

fn deeds(ui: &mut Ui, unit: &Unit) -> Option<Deed> {
    let mut deeds = vec![
        ("Kill", Deed::Kill),
        ("Wound", Deed::Wound),
        ("Add 10 like him", Deed::Reinforce(10)),
    ];
    if unit.rank != Rank::Private {
        deeds.extend([
            ("Cut his messages", Deed::CutMessages),
            ("Restore them", Deed::RestoreMessages),
        ]);
        let onwards = if unit.commands_side {
            ("Order a charge", OrderKind::Charge)
        } else {
            ("Order a return", OrderKind::Rejoin)
        };
        deeds.extend(
            [onwards, ("Order a retreat", OrderKind::Retreat)]
                .map(|(title, kind)| (title, Deed::Command(kind))),
        );
    }
    let buttons = |ui: &mut Ui| {
        deeds
            .into_iter()
            .filter(|(title, _)| ui.small_button(*title).clicked())
            .fold(None, |_, it| Some(it.1))
    };
    ui.horizontal_wrapped(buttons).inner
}

pub enum InspectorRequest {
    Do(Input),
    Drive,
    Command(UnitId),
}

/// Returns what the user has asked to have done with the unit.
pub fn show(
    ui: &mut Ui,
    session: &Session,
    playback: &mut Playback,
    viewport: &mut Viewport,
    hover: &mut Hover,
) -> Option<InspectorRequest> {
    let mut input = None;
    let battle = &session.battle;
    ScrollArea::vertical().id_salt(session.picked()).auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().interact_size.y = 16.0;
        ui.spacing_mut().item_spacing.y = 3.0;
        let explained =
            session.explained.as_ref().filter(|it| retreat_panel::is_explained(&it.event));
        if let Some(entry) = explained.filter(|it| it.event.tick == battle.tick()) {
            retreat_panel::explain(ui, battle, entry, session.history.log());
            if let Some(side) = entry.event.side.filter(|_| entry.event.kind.takes_the_side()) {
                section(ui, "What led to it", true, |ui| {
                    summary::causes(ui, session, side, entry.event.tick, playback)
                });
            }
        }
        let Some(id) = session.picked() else {
            return note(
                ui,
                "Click a unit on the field, or pick one under Chain, to see what it knows.",
            );
        };
        let unit = battle.unit(id);
        let colour = theme::colour_of(battle, Some(unit.side));
        let follow =
            egui::Button::new("Follow him").selected(viewport.framing == Framing::Unit(id));
        let title = Label::new(RichText::new(capitalised(unit.name())).size(18.0).color(colour));
        if egui::Sides::new()
            .shrink_left()
            .truncate()
            .show(ui, |ui| ui.add(title), |ui| ui.add(follow))
            .1
            .clicked()
        {
            viewport.framing = if viewport.framing == Framing::Unit(id) {
                Framing::Action
            } else {
                Framing::Unit(id)
            };
        }
        let rank = match unit.rank {
            Rank::General => "General",
            Rank::Captain => "Captain",
            Rank::Private => "Private",
        };
        note(ui, &format!("{rank}, {}", standing(&unit)));
        if !unit.is_on_field() {
            return;
        }
        ui.add_enabled_ui(battle.outcome().is_none() && !unit.is_driven, |ui| {
            ui.horizontal(|ui| {
                if ui.button("Take over").on_hover_text("Steer him with the keys (T)").clicked() {
                    input = Some(InspectorRequest::Drive);
                }
                let hint = "Give his orders, knowing only what he knows";
                if unit.rank != Rank::Private
                    && ui.button("Command under fog").on_hover_text(hint).clicked()
                {
                    input = Some(InspectorRequest::Command(id));
                }
            });
        });
        if battle.plans(id) {
            section(ui, "His plan", true, |ui| deliberation_panel::show(ui, session, id, hover));
        }
        share(ui, "health", unit.health, if unit.is_injured { theme::ALERT } else { colour });
        share(ui, "stamina", unit.stamina, theme::QUIET);
        if let Some(cohesion) = unit.cohesion {
            share(ui, "his body's cohesion", cohesion, theme::QUIET);
        }
        if unit.is_dormant {
            note(ui, "He has nothing to decide just now, and goes where his body goes.");
        }
        if unit.ammunition > 0 {
            note(ui, &format!("Missiles left: {}", unit.ammunition));
        }
        if battle.morale_of(id).is_some() {
            section(ui, "Morale", true, |ui| morale::sum(ui, battle, &unit));
        }

        if let Some(judgement) = battle.judgement(id) {
            section(ui, "Cause to retreat", true, |ui| {
                retreat_panel::gauges(ui, battle, id, &judgement)
            });
            section(ui, "His reports", true, |ui| retreat_panel::sources(ui, battle, &judgement));
        }
        section(ui, "What if…", true, |ui| {
            input = deeds(ui, &unit)
                .map(|deed| InspectorRequest::Do(Input::Intervene(id, deed)))
                .or(input.take())
        });
        let thoughts = battle.thoughts(id);
        section(ui, "Orders and plan", true, |ui| plans(ui, battle, &thoughts));
        section(ui, "His next move in a fight", true, |ui| mdp(ui, &thoughts, colour));
        section(ui, "What steers him (experts)", unit.rank == Rank::Private, |ui| {
            experts(ui, &thoughts)
        });
        section(ui, "Pairing for blows (sync)", unit.rank == Rank::Private, |ui| sync(ui, session));
        section(ui, "Private blackboard", false, |ui| private(ui, battle, id, &thoughts));
        section(ui, "Shared blackboard", false, |ui| shared(ui, battle, &thoughts));
    });
    input
}

fn plans(ui: &mut Ui, battle: &Battle, thoughts: &MindView) {
    let [held, standing] = thoughts.orders;
    let standing = standing.filter(|_| held.is_none_or(|(_, order)| !order.is_standing));
    for (title, (label, order)) in
        [("In hand", held), ("Standing", standing)].into_iter().filter_map(|(a, b)| Some((a, b?)))
    {
        let when =
            if order.number == 0 { "before the battle".into() } else { ago(battle, order.issued) };
        prose(ui, &format!("{title}: {label}"));
        note(
            ui,
            &format!(
                "From {}, {when}. Its priority is {}: a unit obeys if that outweighs what it is busy with.",
                battle.unit(order.sender).name(),
                order.priority
            ),
        );
    }
    for PlanRow { depth, label, is_running } in thoughts.plans.iter().flatten() {
        ui.horizontal(|ui| {
            let (margin, _) = ui.allocate_exact_size(
                egui::vec2(4.0 + 9.0 * (*depth).min(10) as f32, 14.0),
                Sense::hover(),
            );
            let colour = if *is_running { theme::TEXT } else { theme::QUIET };
            ui.painter().vline(
                margin.right(),
                margin.y_range(),
                Stroke::new(2.0, if *is_running { theme::ACCENT } else { theme::RAISED }),
            );
            ui.add(Label::new(RichText::new(&**label).small().color(colour)).truncate());
        });
    }
}

fn mdp(ui: &mut Ui, thoughts: &MindView, colour: egui::Color32) {
    let Some(choice) = &thoughts.choice else { return note(ui, "Nothing disturbs him.") };
    let (phase, stimulus) = (choice.phase.name(), choice.stimulus.name());
    note(
        ui,
        "The chance that he gives each move, from his solved model of a fight (the paper's defensive MDP).",
    );
    prose(ui, &format!("Phase: {phase}. Stimulus: {stimulus}."));
    if choice.stimulus >= Stimulus::Contact {
        prose(ui, &format!("The enemy's guard: {:?}.", choice.enemy_guard));
    }
    for &(action, chance, is_chosen) in &choice.odds {
        share(
            ui,
            &format!("{action}{}", if is_chosen { " (chosen)" } else { "" }),
            chance,
            if is_chosen { colour } else { theme::QUIET },
        );
    }
}

fn experts(ui: &mut Ui, thoughts: &MindView) {
    for (name, proposal) in thoughts.proposals {
        let velocity = proposal.map(|(velocity, _)| velocity);
        ui.horizontal(|ui| {
            let (dial, _) = ui.allocate_exact_size(egui::Vec2::splat(16.0), Sense::hover());
            if let Some(way) = velocity.filter(|it| it.length() >= 0.05).map(Vec2::normalize) {
                let way = egui::vec2(way.x, -way.y) * 14.0;
                ui.painter().arrow(dial.center() - way / 2.0, way, Stroke::new(1.5, theme::TEXT));
            }
            match proposal {
                Some((velocity, share)) => prose(
                    ui,
                    &format!("{name}: {:.1} m/s, {:.0}%", velocity.length(), 100.0 * share),
                ),
                None => note(ui, &format!("{name}: asleep")),
            }
        });
    }
}

fn sync(ui: &mut Ui, session: &Session) {
    let Some((tick, requests)) = &session.requests else {
        return note(ui, "No requests since he was picked.");
    };
    note(ui, &format!("His last requests, {}:", ago(&session.battle, *tick)));
    for &(action, partner, score, is_paired) in requests.iter().take(8) {
        let (action, partner) = (action.name(), session.battle.unit(partner).name());
        let words = format!("{action} with {partner}, score {score:.2}");
        if is_paired { prose(ui, &format!("{words}: paired")) } else { note(ui, &words) }
    }
}

fn private(ui: &mut Ui, battle: &Battle, id: UnitId, thoughts: &MindView) {
    let MindView { blackboard, superiors, .. } = thoughts;
    let (position, name) = (battle.unit(id).position, |id| capitalised(battle.unit(id).name()));
    for superior in superiors.captain.iter().chain([&superiors.commander]).filter(|it| it.id != id)
    {
        prose(
            ui,
            &format!(
                "{}: at {}, {}",
                name(superior.id),
                point(superior.position),
                ago(battle, superior.heard)
            ),
        );
    }
    for enemy in &blackboard.enemies {
        note(
            ui,
            &format!(
                "Enemy {:.0} m off, seen {}",
                enemy.position.distance(position),
                ago(battle, enemy.seen)
            ),
        );
    }
    note(ui, &format!("Friends close by: {}", blackboard.neighbours.len()));
    note(
        ui,
        &format!("The enemy's base: {}", blackboard.enemy_base.map_or("unknown".into(), point)),
    );
    if let Some((place, heard)) = blackboard.alarm {
        note(ui, &format!("An alarm at {}, {}", point(place), ago(battle, heard)));
    }
    if let Some(site) = &blackboard.site {
        note(
            ui,
            &format!(
                "A site at {} with {:.0}, {}",
                point(site.position),
                site.amount,
                ago(battle, site.seen)
            ),
        );
    }
}

fn shared(ui: &mut Ui, battle: &Battle, MindView { bulletin, sites, .. }: &MindView) {
    let (sender, sent) = (battle.unit(bulletin.sender).name(), ago(battle, bulletin.sent));
    prose(ui, &format!("{}, last sent by {sender} {sent}", bulletin.order.kind.name()));
    note(ui, &format!("The enemy: {}", bulletin.objective.map_or("unknown".into(), point)));
    note(ui, &format!("His base: {}", bulletin.enemy_base.map_or("unknown".into(), point)));
    for site in *sites {
        let amount = if site.amount > 0.0 {
            format!("{:.0} left", site.amount)
        } else {
            "struck off".into()
        };
        note(ui, &format!("A site at {}: {amount}", point(site.position)));
    }
}
