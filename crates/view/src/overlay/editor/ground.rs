//! The Map tab's first part: the battle's own settings, and the window on an elevation file.

use std::path::Path;

use bevy::math::{DVec2, Vec2};
use bevy_egui::egui::{
    self, Color32, ColorImage, Sense, Stroke, TextureHandle, TextureOptions, Ui,
};
use warhive_scenario::{LARGEST_MAP, Named, Opening, SMALLEST_MAP};

use super::fields::{file_at, heading, number, row, text, word_at};
use crate::{
    edit::{Overview, Sketch, keys, quoted, spell},
    overlay::theme::{self, note},
};

#[derive(Default)]
pub struct GroundPanel {
    /// With the settings that it was made for.
    overview: (String, Option<(Overview, TextureHandle)>),
}

impl GroundPanel {
    pub fn show(&mut self, ui: &mut Ui, sketch: &mut Sketch, file: &Path) {
        let title = keys!(["name"]);
        if let Some(new) =
            row(ui, "Title", |ui| text(ui, &title, sketch.word(&title).unwrap_or_default(), ""))
        {
            sketch.set(&title, &quoted(&new));
        }
        row(ui, "Size", |ui| {
            for axis in 0..2 {
                let mut size = sketch.size();
                if let Some(new) =
                    number(ui, size[axis].into(), SMALLEST_MAP.into()..=LARGEST_MAP.into(), " m")
                {
                    size[axis] = new.round() as f32;
                    sketch.set(&keys!(["map", "size"]), &spell(size));
                }
            }
        });
        row(ui, "Opening", |ui| word_at(ui, sketch, &keys!(["opening"]), "Forage", Opening::NAMES));
        let morale = keys!(["morale", "enabled"]);
        let mut has_morale = sketch.written(&morale) == Some("true");
        if ui.checkbox(&mut has_morale, "Men can lose heart and run").changed() {
            sketch.set(&morale, &has_morale.to_string());
        }
        ui.separator();
        heading(ui, "Real ground");
        let elevation = keys!(["map", "elevation"]);
        if file_at(ui, sketch, &elevation, file, &["tif", "tiff", "hgt", "asc", "png"]) {
            sketch.unset(&keys!(elevation; ["centre"]));
        }
        match sketch.written(&elevation) {
            Some(_) => _ = self.window(ui, sketch, file),
            None => note(ui, "An elevation file gives the map its heights."),
        }
        ui.separator();
    }

    fn window(&mut self, ui: &mut Ui, sketch: &mut Sketch, file: &Path) -> Option<()> {
        let setting = |key: &str| keys!(["map", "elevation", key]);
        let key = format!(
            "{:?} {}",
            ["file", "cell_size", "shrink"].map(|it| sketch.written(&setting(it))),
            sketch.size()
        );
        if self.overview.0 != key && !ui.input(|it| it.pointer.any_down()) {
            let made = sketch.overview(file).map(|it| {
                let image =
                    ColorImage::from_gray(it.counts.to_array().map(|it| it as usize), &it.greys);
                (it, ui.ctx().load_texture("overview", image, TextureOptions::LINEAR))
            });
            self.overview = (key, made);
        }
        let ((overview, texture), centre) = (self.overview.1.as_ref()?, setting("centre"));
        let response = ui.add(egui::Image::new(texture).sense(Sense::click_and_drag()));
        let room = response.rect;
        if let Some(pointer) = response.interact_pointer_pos() {
            let shares = (pointer - room.left_bottom()) / room.size();
            sketch.set(&centre, &overview.centre_near(Vec2::new(shares.x, -shares.y))?);
        }
        let [east, north] = [0, 1].map(|it| sketch.number(&keys!(centre; [it])));
        let window = overview.window(east.zip(north).map(DVec2::from))?;
        let [a, b] = [window.min, window.max]
            .map(|it| room.left_bottom() + egui::vec2(it.x, -it.y) * room.size());
        for stroke in [Stroke::new(4.0, Color32::BLACK), Stroke::new(2.0, theme::ACCENT)] {
            ui.painter_at(room).rect_stroke(
                egui::Rect::from_two_pos(a, b),
                0,
                stroke,
                egui::StrokeKind::Middle,
            );
        }
        note(ui, "The frame is your map. Drag it to choose the ground.");
        Some(())
    }
}
