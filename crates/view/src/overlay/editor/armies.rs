//! The Armies tab: each side's name and doctrine, and its chain of command as a tree to drag in.

use bevy_egui::egui::{self, RichText, Sense, Stroke, Ui};
use warhive_scenario::Side;
use warhive_story::side_title;

use super::{
    fields::{name_at, row, text, word_at},
    inspector::units,
    map_drawing::side_rgba,
};
use crate::{
    edit::{EditedScenario, MapItem, keys, quoted},
    overlay::{
        marks,
        theme::{self, note},
    },
};

/// A group or a wing that is being dragged.
struct DraggedCommand {
    side: Side,
    name: String,
}

pub fn show(ui: &mut Ui, document: &mut EditedScenario, picked: &mut Option<MapItem>) {
    note(
        ui,
        "Drag one body on to another to put them in a wing with its own officer. Drag it on to a wing, or the General, to put it under him.",
    );
    for side in Side::BOTH {
        ui.separator();
        ui.push_id(side as u8, |ui| {
            let colour = marks::colour(side_rgba(document, side));
            ui.label(RichText::new(side_title(&document.known, side)).size(15.0).color(colour));
            army(ui, document, side);
            ArmyTree { document: &document.clone(), edited: document, picked, side }.general(ui);
        });
    }
}

fn army(ui: &mut Ui, document: &mut EditedScenario, side: Side) {
    let name = keys!([side.key(), "name"]);
    match row(ui, "Name", |ui| {
        text(ui, &name, document.word(&name).unwrap_or_default(), side.key())
    })
    .as_deref()
    {
        Some("") => document.unset(&name),
        Some(new) => document.set(&name, &quoted(new)),
        None => {}
    }
    row(ui, "General", |ui| {
        name_at(
            ui,
            document,
            &document.officers_name_path(&MapItem::General(side).path()),
            "no name",
        )
    });
    let plans = document.known.settings.doctrine(side).is_some();
    let shared = document
        .word(&keys!(["command", "doctrine"]))
        .unwrap_or(if plans { "Balanced" } else { "Paper" })
        .to_owned();
    let doctrine = keys!([side.key(), "command", "doctrine"]);
    row(ui, "Doctrine", |ui| word_at(ui, document, &doctrine, &shared, &document.doctrines()));
    let list = keys!([side.key(), "units"]);
    if document.count(&list) > 0 {
        units(ui, document, &list);
        note(ui, "The General draws these up himself, so they cannot be dragged.");
        ui.small_button("Remove them").clicked().then(|| document.set(&list, "[]"));
    }
}

struct ArmyTree<'a> {
    document: &'a EditedScenario,
    edited: &'a mut EditedScenario,
    picked: &'a mut Option<MapItem>,
    side: Side,
}

impl ArmyTree<'_> {
    /// A line of the tree. Returns it, with whatever was dropped on it.
    fn line(&self, ui: &mut Ui, words: &str, is_picked: bool) -> (egui::Response, Option<String>) {
        let response = ui.add(
            egui::Button::new(words).selected(is_picked).truncate().sense(Sense::click_and_drag()),
        );
        if response.dnd_hover_payload::<DraggedCommand>().is_some_and(|it| it.side == self.side) {
            ui.painter().rect_stroke(
                response.rect,
                4,
                Stroke::new(2.0, theme::ACCENT),
                egui::StrokeKind::Outside,
            );
        }
        let dropped =
            response.dnd_release_payload::<DraggedCommand>().filter(|it| it.side == self.side);
        (response, dropped.map(|it| it.name.clone()))
    }

    fn general(&mut self, ui: &mut Ui) {
        let title =
            self.document.name(&MapItem::General(self.side)).unwrap_or("The General".into());
        let (_, dropped) = self.line(ui, &title, false);
        dropped.iter().for_each(|it| self.edited.detach(self.side, it));
        self.under(ui, None);
    }

    fn command(&mut self, ui: &mut Ui, name: &str, body: Option<MapItem>) {
        let (response, dropped) = self.line(ui, name, body.is_some() && body == *self.picked);
        response.dnd_set_drag_payload(DraggedCommand { side: self.side, name: name.into() });
        dropped.iter().for_each(|it| self.edited.join(self.side, it, name));
        *self.picked = body.filter(|_| response.clicked()).or(self.picked.take());
    }

    /// Wings in a circle are under nobody, and so are never reached.
    fn under(&mut self, ui: &mut Ui, wing: Option<usize>) {
        let (document, side) = (self.document, self.side);
        let is_here = |name: &str| document.wing_over(side, name).map(|it| it.0) == wing;
        ui.indent(wing, |ui| {
            for (index, it) in
                document.wings(side).iter().enumerate().filter(|(_, wing)| is_here(&wing.name))
            {
                ui.horizontal(|ui| {
                    self.command(ui, &it.name, None);
                    name_at(
                        ui,
                        self.edited,
                        &keys!([side.key(), "wings", index, "captain"]),
                        "its officer's name",
                    );
                });
                if ui.available_width() > 80.0 {
                    self.under(ui, Some(index));
                }
            }
            for body in document.bodies(side) {
                document
                    .name(&body)
                    .filter(|it| is_here(it))
                    .into_iter()
                    .for_each(|it| self.command(ui, &it, Some(body.clone())));
            }
        });
    }
}
