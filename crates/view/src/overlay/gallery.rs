//! The built-in battles, each with a picture, and a hint for someone who is new.

use bevy_egui::egui::{self, Button, ColorImage, Image, RichText, ScrollArea, TextureHandle, Ui};
use warhive_scenario::ScenarioSource;

use super::{
    picker::Picker,
    theme::{self, note, prose},
};

macro_rules! pictures {
    ($($name:literal $title:literal),*) => {
        [$(($name, $title, include_bytes!(concat!("../../../../assets/gallery/", $name, ".png")).as_slice())),*]
    };
}

/// Each built-in's name, title and picture. `assets/gallery/take` takes the pictures.
const BATTLES: [(&str, &str, &[u8]); 13] = pictures![
    "generals" "Two Generals", "hastings" "Hastings", "trasimene" "Lake Trasimene", "stirling-bridge" "Stirling Bridge",
    "raid" "The raid", "pitched" "A pitched battle", "ambush" "An ambush", "bridge" "The bridge", "ridge" "The ridge",
    "last-stand" "A last stand", "fog-of-war" "The fog of war", "field-hospital" "A field hospital", "horde" "A horde of 40,000"
];

const SIZE: egui::Vec2 = egui::vec2(128.0, 72.0);

const HINT: &str = "Watch the orange scouts. When one finds the blue castle, word must reach his General before \
    an army forms. Press N to skip ahead, and click anyone to see what he knows.";

pub struct Gallery {
    picker: Picker,
    pictures: Vec<TextureHandle>,
    pub greets: bool,
}

impl Gallery {
    pub fn new(first: ScenarioSource) -> Self {
        Self { picker: Picker::new(first), pictures: Vec::new(), greets: false }
    }

    /// Returns what was picked, if anything was.
    pub fn show(&mut self, ui: &mut Ui, current: &ScenarioSource) -> Option<ScenarioSource> {
        for (name, _, png) in &BATTLES[self.pictures.len()..] {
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
                self.picker.show(ui, current)
            })
            .inner;
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            for (battles, pictures) in BATTLES.chunks(2).zip(self.pictures.chunks(2)) {
                ui.columns(2, |columns| {
                    for ((ui, (name, title, _)), picture) in
                        columns.iter_mut().zip(battles).zip(pictures)
                    {
                        let picture =
                            Image::new((picture.id(), SIZE)).corner_radius(4).alt_text(*title);
                        if ui
                            .add(Button::image(picture).frame(false))
                            .on_hover_cursor(egui::CursorIcon::PointingHand)
                            .clicked()
                        {
                            picked = Some(ScenarioSource::built_in(name));
                        }
                        note(ui, title);
                    }
                });
                ui.add_space(4.0);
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
        assert_eq!(BTreeSet::from(BATTLES.map(|(name, ..)| name)), names);
        let pictures = BATTLES.map(|(.., png)| image::load_from_memory(png).unwrap().into_bytes());
        assert_eq!(BTreeSet::from(pictures).len(), names.len());
    }
}
