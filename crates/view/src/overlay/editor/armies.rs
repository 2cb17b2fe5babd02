//! The Armies tab: each side's name and doctrine, and its chain of command as a tree to drag in.

use bevy_egui::egui::{self, RichText, Sense, Stroke, Ui};
use warhive_scenario::Side;
use warhive_story::side_title;

use super::{
    canvas::side_ink,
    fields::{name_at, row, text, word_at},
    inspector::units,
};
use crate::{
    edit::{Sketch, Thing, keys, quoted},
    overlay::{
        marks,
        theme::{self, note},
    },
};

/// A group or a wing that is being dragged.
struct Carried(Side, String);

pub fn show(ui: &mut Ui, sketch: &mut Sketch, picked: &mut Option<Thing>) {
    note(
        ui,
        "Drag one body on to another to put them in a wing with its own officer. Drag it on to a wing, or the General, to put it under him.",
    );
    for side in Side::BOTH {
        ui.separator();
        ui.push_id(side as u8, |ui| {
            let colour = marks::colour(side_ink(sketch, side));
            ui.label(RichText::new(side_title(&sketch.known, side)).size(15.0).color(colour));
            army(ui, sketch, side);
            Tree { sketch: &sketch.clone(), edited: sketch, picked, side }.general(ui);
        });
    }
}

fn army(ui: &mut Ui, sketch: &mut Sketch, side: Side) {
    let name = keys!([side.key(), "name"]);
    match row(ui, "Name", |ui| text(ui, &name, sketch.word(&name).unwrap_or_default(), side.key()))
        .as_deref()
    {
        Some("") => sketch.unset(&name),
        Some(new) => sketch.set(&name, &quoted(new)),
        None => {}
    }
    row(ui, "General", |ui| {
        name_at(ui, sketch, &sketch.officers_name_path(&Thing::General(side).path()), "no name")
    });
    let plans = sketch.known.settings.doctrine(side).is_some();
    let shared = sketch
        .word(&keys!(["command", "doctrine"]))
        .unwrap_or(if plans { "Balanced" } else { "Paper" })
        .to_owned();
    let doctrine = keys!([side.key(), "command", "doctrine"]);
    row(ui, "Doctrine", |ui| word_at(ui, sketch, &doctrine, &shared, &sketch.doctrines()));
    let list = keys!([side.key(), "units"]);
    if sketch.count(&list) > 0 {
        units(ui, sketch, &list);
        note(ui, "The General draws these up himself, so they cannot be dragged.");
        ui.small_button("Remove them").clicked().then(|| sketch.set(&list, "[]"));
    }
}

struct Tree<'a> {
    sketch: &'a Sketch,
    edited: &'a mut Sketch,
    picked: &'a mut Option<Thing>,
    side: Side,
}

impl Tree<'_> {
    /// A line of the tree. Returns it, with whatever was dropped on it.
    fn line(&self, ui: &mut Ui, words: &str, is_picked: bool) -> (egui::Response, Option<String>) {
        let response = ui.add(
            egui::Button::new(words).selected(is_picked).truncate().sense(Sense::click_and_drag()),
        );
        if response.dnd_hover_payload::<Carried>().is_some_and(|it| it.0 == self.side) {
            ui.painter().rect_stroke(
                response.rect,
                4,
                Stroke::new(2.0, theme::ACCENT),
                egui::StrokeKind::Outside,
            );
        }
        let dropped = response.dnd_release_payload::<Carried>().filter(|it| it.0 == self.side);
        (response, dropped.map(|it| it.1.clone()))
    }

    fn general(&mut self, ui: &mut Ui) {
        let title = self.sketch.name(&Thing::General(self.side)).unwrap_or("The General".into());
        self.line(ui, &title, false).1.iter().for_each(|it| self.edited.detach(self.side, it));
        self.under(ui, None);
    }

    fn command(&mut self, ui: &mut Ui, name: &str, body: Option<Thing>) {
        let (response, dropped) = self.line(ui, name, body.is_some() && body == *self.picked);
        response.dnd_set_drag_payload(Carried(self.side, name.into()));
        dropped.iter().for_each(|it| self.edited.join(self.side, it, name));
        *self.picked = body.filter(|_| response.clicked()).or(self.picked.take());
    }

    /// Wings in a circle are under nobody, and so are never reached.
    fn under(&mut self, ui: &mut Ui, wing: Option<usize>) {
        let (sketch, side) = (self.sketch, self.side);
        let is_here = |name: &str| sketch.wing_over(side, name).map(|it| it.0) == wing;
        ui.indent(wing, |ui| {
            for (index, it) in
                sketch.wings(side).iter().enumerate().filter(|it| is_here(&it.1.name))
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
            for body in sketch.bodies(side) {
                sketch
                    .name(&body)
                    .filter(|it| is_here(it))
                    .into_iter()
                    .for_each(|it| self.command(ui, &it, Some(body.clone())));
            }
        });
    }
}
