//! The panel of a person who commands under fog. All that it shows, his officer knows.

use bevy_egui::egui::{Button, CollapsingHeader, Label, RichText, ScrollArea, Ui};
use warhive_scenario::{Address, Gait, Input, Instruction, OrderKind};
use warhive_sim::{Battle, KnownFriend};
use warhive_story::{body_name, clock_time};

use super::{
    deliberation_panel::{self, Hover},
    files_panel::FilesPanel,
    fog_map::{age_in_words, title_of},
    post_placement::PostPlacement,
    theme::{self, note, prose},
};
use crate::{fog::Fog, playback::Playback, session::Session};

const HOW: &str = "Click one of your bodies. Then drag along the line that its front should hold, \
    click a place to march there, or click an enemy to attack him. Space pauses.";

const LINES_OF_LOG: usize = 6;

/// The height of a row, in logical pixels: for a mouse, and for a finger.
const ROW: f32 = 24.0;
const FINGERS_ROW: f32 = 44.0;

#[derive(Default)]
pub struct CommandPanel {
    pub placing: PostPlacement,
    /// Why the last order could not be given.
    pub complaint: Option<&'static str>,
    files: FilesPanel,
}

fn heading(ui: &mut Ui, title: &str) {
    ui.add_space(4.0);
    ui.label(RichText::new(title).color(theme::ACCENT));
}

fn report(friend: &KnownFriend, is_waiting: bool) -> String {
    match friend.order {
        _ if is_waiting => "waits for Play".into(),
        Some((_, false)) => "no answer yet".into(),
        _ => age_in_words(friend.shape.age),
    }
}

fn manoeuvres(ui: &mut Ui, battle: &Battle, fog: &Fog, hover: &mut Hover) -> Option<Input> {
    let [Some(mut latest), _] = battle.deliberations(fog.officer) else { return None };
    heading(ui, "Or leave a manoeuvre to your staff");
    // In a fixed order, so that none moves from under the pointer.
    latest.rehearsed_plans.sort_by_key(|it| it.choice.manoeuvre());
    let mut chosen = None;
    for (rehearsed, manoeuvre) in
        latest.rehearsed_plans.iter().filter_map(|it| Some((it, it.choice.manoeuvre()?)))
    {
        let chance =
            RichText::new(format!("{:.0}%", 100.0 * rehearsed.chance)).small().color(theme::QUIET);
        let button = Button::selectable(
            battle.manoeuvre_of(fog.officer) == battle.scenario().manoeuvres().nth(manoeuvre),
            deliberation_panel::name_of(battle, rehearsed),
        )
        .right_text(chance);
        let button = ui.add(button.min_size([ui.available_width(), 0.0].into()));
        *hover = button.hovered().then_some(rehearsed.choice).or(*hover);
        chosen = button
            .clicked()
            .then_some(Input::Manoeuvre { officer: fog.officer, manoeuvre })
            .or(chosen);
    }
    note(
        ui,
        "Beside each is the chance of winning that your staff give it. Those that do not suit your troops or the ground are left out.",
    );
    chosen
}

/// The latest lines of his log and the places that he has named, the newest first.
fn deeds(session: &Session, fog: &Fog) -> Vec<(f64, String)> {
    let battle = &session.battle;
    let placing = |&(tick, input): &(u32, Input)| match input {
        Input::Place { officer, group, post } if officer == fog.officer => {
            let words = format!(
                "{}: {:?}, to ({:.0}, {:.0})",
                body_name(battle.scenario(), fog.side, group),
                post.gait,
                post.at.x,
                post.at.y
            );
            Some((f64::from(tick) / f64::from(battle.tick_rate()), words))
        }
        _ => None,
    };
    let logged = session
        .known_log()
        .rev()
        .filter(|it| fog.knows(it))
        .map(|it| (it.line.seconds, it.line.text.clone()));
    let placed = session.history.inputs().iter().rev().filter_map(placing);
    let mut deeds: Vec<_> = logged.take(LINES_OF_LOG).chain(placed.take(LINES_OF_LOG)).collect();
    deeds.sort_by(|a, b| b.0.total_cmp(&a.0));
    deeds.truncate(LINES_OF_LOG);
    deeds
}

fn retreat(battle: &Battle, fog: &Fog) -> Option<Input> {
    let menu = &battle.scenario().library.menus[fog.side];
    let order = menu
        .iter()
        .position(|it| matches!(it.instruction, Instruction::Command(OrderKind::Retreat)))?;
    Some(Input::Order {
        officer: fog.officer,
        order,
        to: Address::Troops,
        priority: 0.0,
        place: None,
    })
}

impl CommandPanel {
    fn bodies(&mut self, ui: &mut Ui, session: &Session, fog: &Fog) {
        let battle = &session.battle;
        ui.horizontal(|ui| {
            for gait in [Gait::March, Gait::Run, Gait::Attack] {
                ui.selectable_value(&mut self.placing.gait, gait, format!("{gait:?}"));
            }
        });
        let waiting = session.history.inputs().iter().rev().take_while(|it| it.0 == battle.tick());
        for friend in fog.field.friends.iter().filter(|it| it.is_under_his_command) {
            let (shape, selected) = (&friend.shape, &mut self.placing.selected);
            let is_for_it = |&(_, input): &(u32, Input)| match input {
                Input::Place { group, .. } => group == shape.group,
                other => matches!(other, Input::Manoeuvre { .. }),
            };
            let news = RichText::new(report(friend, waiting.clone().any(is_for_it)))
                .size(11.0)
                .color(theme::QUIET);
            let name = title_of(battle, fog.side, shape);
            let button = Button::selectable(*selected == Some(shape.group), name)
                .right_text(news)
                .truncate();
            if ui.add(button.min_size([ui.available_width(), 0.0].into())).clicked() {
                *selected = Some(shape.group).filter(|it| Some(*it) != *selected);
            }
        }
        for &(group, _) in &fog.lost {
            let words = format!(
                "{} has broken, or is lost to you",
                body_name(battle.scenario(), fog.side, Some(group))
            );
            ui.add(Label::new(RichText::new(words).color(theme::ALERT)).truncate());
        }
        if fog.lost.is_empty() && fog.field.friends.iter().all(|it| !it.is_under_his_command) {
            note(ui, "No report has come in from your troops. Play on.");
        }
    }

    fn orders(
        &mut self,
        ui: &mut Ui,
        session: &Session,
        fog: &Fog,
        hover: &mut Hover,
    ) -> Option<Input> {
        note(ui, HOW);
        if let Some(complaint) = self.complaint {
            ui.label(RichText::new(format!("Not sent: {complaint}.")).color(theme::ALERT));
        }
        self.bodies(ui, session, fog);
        manoeuvres(ui, &session.battle, fog, hover)
    }

    pub fn give(&mut self, session: &mut Session, order: Option<Input>) {
        order.into_iter().for_each(|order| self.complaint = session.input(order).err());
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        session: &mut Session,
        playback: &mut Playback,
        hover: &mut Hover,
    ) {
        let Some(fog) = session.command() else { return };
        let (battle, side, mut is_lifted) = (&session.battle, fog.side, fog.is_lifted);
        let title =
            RichText::new(format!("You are {}", battle.unit(fog.officer).name())).size(18.0);
        ui.add(Label::new(title.color(theme::colour_of(battle, Some(side)))).truncate());
        let buttons = |ui: &mut Ui| {
            ui.toggle_value(&mut is_lifted, "Show the truth");
            ui.button("Hand back")
                .on_hover_text("He decides for himself again, and the fog lifts")
                .clicked()
        };
        let (hands_back, mut succeeds) = (ui.horizontal(buttons).inner, false);
        // Above the list, so that it never moves.
        let retreats = ui.add_enabled(!fog.has_fallen, Button::new("Sound the retreat")).clicked();
        let mut order = retreats.then(|| retreat(battle, fog)).flatten();
        let row = if ui.input(|it| it.has_touch_screen()) { FINGERS_ROW } else { ROW };
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            (ui.spacing_mut().interact_size.y, ui.spacing_mut().item_spacing.y) = (row, 2.0);
            ui.spacing_mut().button_padding = [5.0, 1.0].into();
            match fog.has_fallen {
                true => {
                    prose(ui, "You have fallen. This is the last that you knew.");
                    succeeds = ui.button("Go on as whoever commands your side").clicked();
                }
                false => order = self.orders(ui, session, fog, hover).or(order),
            }
            CollapsingHeader::new("Save this battle")
                .show_unindented(ui, |ui| self.files.show(ui, session, playback));
            heading(ui, "What you have done");
            deeds(session, fog).iter().for_each(|(seconds, words)| {
                note(ui, &format!("{}  {words}", clock_time(*seconds)))
            });
        });
        if is_lifted != fog.is_lifted {
            session.lift_fog(is_lifted);
        }
        self.give(session, order);
        if succeeds && session.battle.unit(session.battle.commander(side)).is_on_field() {
            self.complaint = session.take_command(session.battle.commander(side)).err();
        }
        if hands_back {
            session.hand_back();
        }
    }
}
