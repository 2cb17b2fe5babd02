//! The Map tab's first part: the battle's own settings, and the window on an elevation file.

use std::path::Path;

use bevy::math::{DVec2, Vec2};
use bevy_egui::egui::{
    self, Color32, ColorImage, Sense, Stroke, TextureHandle, TextureOptions, Ui,
};
use warhive_scenario::{LARGEST_MAP, Named, Opening, SMALLEST_MAP};

use super::fields::{file_at, heading, number, row, text, word_at};
use crate::{
    edit::{EditedScenario, Overview, keys, point_to_ron, quoted},
    overlay::theme::{self, note},
};

#[derive(Default)]
pub struct GroundPanel {
    /// The settings that `overview` was made for.
    overview_key: String,
    overview: Option<(Overview, TextureHandle)>,
}

impl GroundPanel {
    pub fn show(&mut self, ui: &mut Ui, document: &mut EditedScenario, file: &Path) {
        let title = keys!(["name"]);
        if let Some(new) =
            row(ui, "Title", |ui| text(ui, &title, document.word(&title).unwrap_or_default(), ""))
        {
            document.set(&title, &quoted(&new));
        }
        row(ui, "Size", |ui| {
            for axis in 0..2 {
                let mut size = document.size();
                if let Some(new) =
                    number(ui, size[axis].into(), SMALLEST_MAP.into()..=LARGEST_MAP.into(), " m")
                {
                    size[axis] = new.round() as f32;
                    document.set(&keys!(["map", "size"]), &point_to_ron(size));
                }
            }
        });
        row(ui, "Opening", |ui| {
            word_at(ui, document, &keys!(["opening"]), "Forage", Opening::NAMES)
        });
        let morale = keys!(["morale", "enabled"]);
        let mut has_morale = document.written(&morale) == Some("true");
        if ui.checkbox(&mut has_morale, "Men can lose heart and run").changed() {
            document.set(&morale, &has_morale.to_string());
        }
        ui.separator();
        heading(ui, "Real ground");
        let elevation = keys!(["map", "elevation"]);
        if file_at(
            ui,
            document,
            &elevation,
            file,
            &["tif", "tiff", "hgt", "asc", "png", "zip", "gz"],
        ) {
            document.unset(&keys!(elevation; ["centre"]));
        }
        match document.written(&elevation) {
            Some(_) => _ = self.window(ui, document, file),
            None => note(ui, "An elevation file gives the map its heights."),
        }
        ui.separator();
    }

    fn window(&mut self, ui: &mut Ui, document: &mut EditedScenario, file: &Path) -> Option<()> {
        let setting = |key: &str| keys!(["map", "elevation", key]);
        let key = format!(
            "{:?} {}",
            ["file", "cell_size", "shrink", "crs", "north", "height_unit"]
                .map(|it| document.written(&setting(it))),
            document.size()
        );
        if self.overview_key != key && !ui.input(|it| it.pointer.any_down()) {
            let made = document.overview(file).map(|it| {
                let image =
                    ColorImage::from_gray(it.counts.to_array().map(|it| it as usize), &it.greys);
                (it, ui.ctx().load_texture("overview", image, TextureOptions::LINEAR))
            });
            (self.overview_key, self.overview) = (key, made);
        }
        let ((overview, texture), centre) = (self.overview.as_ref()?, setting("centre"));
        let response = ui.add(egui::Image::new(texture).sense(Sense::click_and_drag()));
        let room = response.rect;
        if let Some(pointer) = response.interact_pointer_pos() {
            let shares = (pointer - room.left_bottom()) / room.size();
            document.set(&centre, &overview.centre_near(Vec2::new(shares.x, -shares.y))?);
        }
        let [east, north] = [0, 1].map(|it| document.number(&keys!(centre; [it])));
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
