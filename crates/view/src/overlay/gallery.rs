//! The built-in battles, each with a picture, and a hint for someone who is new.

use bevy_egui::egui::{self, Button, ColorImage, Image, RichText, ScrollArea, TextureHandle, Ui};
use warhive_scenario::{ScenarioSource, Side};

use super::{
    picker::Picker,
    theme::{self, note, prose},
};
use crate::playback::PlaybackRequest;

macro_rules! pictures {
    ($($name:literal $title:literal),*) => {
        [$(($name, $title, include_bytes!(concat!("../../../../assets/gallery/", $name, ".png")).as_slice())),*]
    };
}

/// A built-in's name, title and picture. `assets/gallery/take` takes the pictures.
type Entry = (&'static str, &'static str, &'static [u8]);

const INVENTED: [Entry; 10] = pictures![
    "generals" "Two Generals", "raid" "The raid", "pitched" "A pitched battle", "ambush" "An ambush", "bridge" "The bridge",
    "ridge" "The ridge", "last-stand" "A last stand", "fog-of-war" "The fog of war", "field-hospital" "A field hospital",
    "horde" "A horde of 40,000"
];
const REAL: [Entry; 18] = pictures![
    "marathon" "Marathon, 490 BC", "thermopylae" "Thermopylae, 480 BC", "delium" "Delium, 424 BC", "issus" "Issus, 333 BC",
    "gaugamela" "Gaugamela, 331 BC", "trebia" "The Trebia, 218 BC", "trasimene" "Lake Trasimene, 217 BC", "cannae" "Cannae, 216 BC",
    "zama" "Zama, 202 BC", "cynoscephalae" "Cynoscephalae, 197 BC", "carrhae" "Carrhae, 53 BC", "pharsalus" "Pharsalus, 48 BC",
    "adrianople" "Adrianople, 378", "hastings" "Hastings, 1066", "stirling-bridge" "Stirling Bridge, 1297",
    "bannockburn" "Bannockburn, 1314", "crecy" "Crécy, 1346", "agincourt" "Agincourt, 1415"
];
const SHELVES: [(&str, &[Entry]); 2] =
    [("Invented battles", &INVENTED), ("The atlas: real battles, by date", &REAL)];

const SIZE: egui::Vec2 = egui::vec2(128.0, 72.0);

const HINT: &str = "Watch the orange scouts. When one finds the blue castle, word must reach his General before \
    an army forms. Press N to skip ahead, and click anyone to see what he knows.";

pub struct Gallery {
    picker: Picker,
    pictures: Vec<TextureHandle>,
    pub greets: bool,
}

/// Offers the command of each side of a built-in battle.
fn sides(ui: &mut Ui, name: &str) -> Option<PlaybackRequest> {
    let source = ScenarioSource::built_in(name);
    let load = || {
        let scenario = source.load().expect("it is built in");
        Side::BOTH.map(|side| (side, format!("Command the {}", scenario.side_name(side))))
    };
    let offers = ui.data_mut(|data| {
        data.get_temp_mut_or_insert_with(egui::Id::new(("sides", name)), load).clone()
    });
    let [first, second] = offers.map(|(side, words)| ui.button(words).clicked().then_some(side));
    Some(PlaybackRequest::Command(source, first.or(second)?))
}

/// Two to a row. Returns the one that was clicked, if any was.
fn shelf(ui: &mut Ui, battles: &[Entry], pictures: &[TextureHandle]) -> Option<PlaybackRequest> {
    let mut picked = None;
    for (battles, pictures) in battles.chunks(2).zip(pictures.chunks(2)) {
        ui.columns(2, |columns| {
            for ((ui, (name, title, _)), picture) in columns.iter_mut().zip(battles).zip(pictures) {
                let picture = Image::new((picture.id(), SIZE)).corner_radius(4).alt_text(*title);
                if ui
                    .add(Button::image(picture).frame(false))
                    .on_hover_cursor(egui::CursorIcon::PointingHand)
                    .clicked()
                {
                    picked = Some(PlaybackRequest::Open(ScenarioSource::built_in(name)));
                }
                note(ui, title);
                let menu =
                    ui.menu_button(RichText::new("Command a side").small(), |ui| sides(ui, name));
                picked = menu.inner.flatten().or(picked.take());
            }
        });
        ui.add_space(4.0);
    }
    picked
}

impl Gallery {
    pub fn new(first: ScenarioSource) -> Self {
        Self { picker: Picker::new(first), pictures: Vec::new(), greets: false }
    }

    /// Returns what was picked, if anything was.
    pub fn show(&mut self, ui: &mut Ui, current: &ScenarioSource) -> Option<PlaybackRequest> {
        for (name, _, png) in INVENTED.iter().chain(&REAL).skip(self.pictures.len()) {
            let picture =
                image::load_from_memory(png).expect("the embedded picture is valid").into_rgb8();
            let picture = ColorImage::from_rgb(
                [picture.width() as usize, picture.height() as usize],
                &picture,
            );
            self.pictures.push(ui.ctx().load_texture(*name, picture, Default::default()));
        }
        if self.greets {
            theme::panel(10, 8).fill(theme::RAISED).corner_radius(6).show(ui, |ui| prose(ui, HINT));
        }
        let mut picked = ui
            .horizontal(|ui| {
                ui.label(RichText::new("Other battles").size(16.0).color(theme::ACCENT));
                self.picker.show(ui, current).map(PlaybackRequest::Open)
            })
            .inner;
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            let (invented, real) = self.pictures.split_at(INVENTED.len());
            for ((heading, battles), pictures) in SHELVES.into_iter().zip([invented, real]) {
                ui.label(RichText::new(heading).strong());
                picked = shelf(ui, battles, pictures).or(picked.take());
            }
        });
        self.greets &= picked.is_none();
        picked
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn every_built_in_has_a_picture_of_its_own() {
        let names = BTreeSet::from_iter(ScenarioSource::built_in_names());
        let all = INVENTED.iter().chain(&REAL);
        assert_eq!(BTreeSet::from_iter(all.clone().map(|it| it.0)), names);
        let pictures = all.map(|(.., png)| image::load_from_memory(png).unwrap().into_bytes());
        assert_eq!(BTreeSet::from_iter(pictures).len(), names.len());
    }

    #[test]
    fn the_atlas_has_its_own_titles_and_is_in_order_of_date() {
        let scenarios = REAL.map(|it| ScenarioSource::built_in(it.0).load().unwrap());
        assert_eq!(scenarios.each_ref().map(|it| it.name()), REAL.map(|it| it.1));
        assert!(scenarios.map(|it| it.settings.history.as_ref().unwrap().year).is_sorted());
    }
}
