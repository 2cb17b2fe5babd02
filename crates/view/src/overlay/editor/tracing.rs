//! A picture of a map, laid under the things so that it can be traced.

use std::path::{Path, PathBuf};

use bevy::math::{Rect, Vec2};
use bevy_egui::egui::{ColorImage, Painter, Slider, TextureHandle, TextureOptions, Ui};
use image::{DynamicImage, ImageDecoder, ImageReader, ImageResult};
use warhive_maps::Rgba;
use warhive_scenario::elevation_paths;

use super::{
    fields::{file_at, heading, number, row},
    tools::Tool,
};
use crate::{
    camera::Viewport,
    edit::{self, EditedScenario, keys, point_to_ron},
    overlay::marks::paint_texture,
    overlay::{
        marks,
        theme::{self, note},
    },
};

use warhive_disk as disk;

/// Every graphics adapter takes a texture of this many pixels.
const LARGEST: u32 = 2_048;

pub struct TracingImage {
    picture: Option<(PathBuf, Result<TextureHandle, String>)>,
    opacity: f32,
}

impl Default for TracingImage {
    fn default() -> Self {
        Self { picture: None, opacity: 0.5 }
    }
}

fn setting(key: &str) -> edit::Path {
    keys!(["map", "tracing", key])
}

fn read(file: &Path) -> ImageResult<ColorImage> {
    let mut decoder = ImageReader::new(std::io::BufReader::new(disk::open(file)?))
        .with_guessed_format()?
        .into_decoder()?;
    // A photograph may be stored on its side.
    let orientation = decoder.orientation()?;
    let mut picture = DynamicImage::from_decoder(decoder)?;
    if picture.width().max(picture.height()) > LARGEST {
        picture = picture.thumbnail(LARGEST, LARGEST);
    }
    picture.apply_orientation(orientation);
    Ok(ColorImage::from_rgba_unmultiplied(
        [picture.width() as usize, picture.height() as usize],
        &picture.into_rgba8(),
    ))
}

/// Its south-west corner and its width.
fn placing(document: &EditedScenario) -> Option<(Vec2, f32)> {
    Some((document.point(&setting("corner"))?, document.number(&setting("width"))? as f32))
}

fn place(document: &mut EditedScenario, corner: Vec2, width: f32) {
    document.set(&setting("corner"), &point_to_ron(corner));
    document.set(&setting("width"), &format!("{:.0}", width.clamp(1.0, 1e5)));
}

pub fn slide(document: &mut EditedScenario, by: Vec2) {
    placing(document)
        .into_iter()
        .for_each(|it| document.set(&setting("corner"), &point_to_ron(it.0 + by)));
}

/// Asks how long the line that was drawn really is, and scales the picture to suit.
pub fn scale(ui: &mut Ui, document: &mut EditedScenario, ruler: &mut Option<[Vec2; 2]>) {
    heading(ui, "The picture's scale");
    let (Some([from, to]), Some((corner, width))) = (ruler, placing(document)) else {
        return note(
            ui,
            "Drag between two points of the picture, such as the ends of its scale bar.",
        );
    };
    note(ui, "How far apart are those points really? Click the figure, type, and press Enter.");
    let drawn = from.distance(*to).max(1.0);
    if let Some(real) =
        row(ui, "Distance", |ui| number(ui, drawn.round().into(), 1.0..=20_000.0, " m"))
    {
        let factor = real as f32 / drawn;
        place(document, *from + (corner - *from) * factor, width * factor);
        *to = *from + (*to - *from) * factor;
    }
}

impl TracingImage {
    pub fn paint(
        &mut self,
        painter: &Painter,
        document: &EditedScenario,
        scenario: &Path,
        viewport: &Viewport,
    ) {
        let file =
            document.word(&setting("file")).map(|it| elevation_paths::folder_of(scenario).join(it));
        self.picture.take_if(|it| Some(&it.0) != file.as_ref());
        let Some((file, (corner, width))) = file.zip(placing(document)) else { return };
        let (_, texture) = self.picture.get_or_insert_with(|| {
            let image = if disk::is_file(&file) {
                read(&file).map_err(|it| it.to_string())
            } else {
                Err("there is no such file".into())
            };
            let texture =
                image.map(|it| painter.ctx().load_texture("tracing", it, TextureOptions::LINEAR));
            (file.clone(), texture.map_err(|why| format!("Cannot show {}: {why}", file.display())))
        });
        if let Ok(texture) = texture {
            let ground = Rect::from_corners(
                corner,
                corner + Vec2::new(width, width / texture.aspect_ratio()),
            );
            paint_texture(
                painter,
                texture,
                ground,
                viewport,
                marks::colour(Rgba::of(0xFFFFFF).faded(self.opacity)),
            );
        }
    }

    /// Returns whether the scale is to be set.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        document: &mut EditedScenario,
        scenario: &Path,
        tool: &mut Tool,
    ) -> bool {
        heading(ui, "A picture to trace");
        if file_at(ui, document, &keys!(["map", "tracing"]), scenario, &["png", "jpg", "jpeg"]) {
            place(document, Vec2::ZERO, document.size().x);
        }
        let Some((_, Ok(texture))) = &self.picture else {
            match &self.picture {
                Some((_, Err(why))) => _ = ui.colored_label(theme::ALERT, why),
                _ => note(ui, "A PNG or a JPEG of a map, with north at the top."),
            }
            return false;
        };
        row(ui, "Strength", |ui| {
            ui.add(Slider::new(&mut self.opacity, 0.0..=1.0).show_value(false))
        });
        let scales = ui.horizontal(|ui| {
            ui.selectable_value(tool, Tool::Slide, "Move it");
            ui.selectable_value(tool, Tool::Scale, "Set its scale").clicked()
        });
        if let Some((_, width)) =
            placing(document).filter(|_| ui.button("Make the map the picture's size").clicked())
        {
            document.set(
                &keys!(["map", "size"]),
                &point_to_ron(Vec2::new(width, width / texture.aspect_ratio()).round()),
            );
            place(document, Vec2::ZERO, width);
        }
        scales.inner
    }
}
