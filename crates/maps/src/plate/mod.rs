//! A battle as a page of an atlas: the deployment, one turning point to a panel, and the losses.

mod blocks;
mod key;
mod panel;
mod tables;
#[cfg(test)]
mod tests;
mod text_sizes;

use std::path::Path;

use bevy_math::{Rect, Vec2, vec2};
use maud::{Markup, html};
use warhive_sim::Battle;
use warhive_story::{Armies, History, Story, span};

use crate::{
    ground_image::printed_ground,
    labels::LabelPositions,
    scenes::{Scene, scenes},
    sheet::{Rgba, Sheet},
    svg::{markup, page, paint, pixels},
    text_column::TextColumn,
};
use panel::Panel;
use text_sizes::{HEADING, TEXT};

pub const USUAL_PHASES: u8 = 5;

/// A4, in the units that a plate is laid out in, and the millimetres of its width.
const PAGE: Vec2 = vec2(1_000.0, 1_414.0);
const MILLIMETRES: f32 = 210.0;
const MARGIN: f32 = 34.0;
const GAP: f32 = 16.0;
const COLUMN: f32 = (PAGE.x - 2.0 * MARGIN - GAP) / 2.0;
/// The least and the most height of a map. Where even the least does not fit, the page is longer.
const MAP_HEIGHT: (f32, f32) = (170.0, 420.0);
/// The room that is left round the troops, for their tags.
const SURROUND: Vec2 = vec2(30.0, 28.0);
/// In units for each metre.
const LARGEST_SCALE: f32 = 5.0;
/// A map is turned only if that shows it this much larger.
const WORTH_TURNING: f32 = 1.2;

/// A PNG has 300 pixels to the inch, where an SVG has 96.
const SHARPNESS: f32 = 300.0 / 96.0;

#[derive(Clone, Copy)]
pub enum PlateFormat {
    Svg,
    Png,
}

impl PlateFormat {
    pub fn of(path: &Path) -> Result<Self, String> {
        match path.extension().map(|it| it.to_ascii_lowercase()) {
            Some(it) if it == "svg" => Ok(Self::Svg),
            Some(it) if it == "png" => Ok(Self::Png),
            _ => Err(format!(
                "a plate's name must end in .svg or .png, and {} does not",
                path.display()
            )),
        }
    }
}

/// The battle as far as it has gone.
pub struct Plate<'a> {
    battle: &'a Battle,
    armies: Armies<'a>,
    scenes: Vec<Scene<'a>>,
}

/// One of the places of the page, which are two to a row.
struct Cell {
    /// The place among the scenes of the one whose map stands above its text.
    map: Option<usize>,
    text: TextColumn,
}

impl<'a> Plate<'a> {
    pub fn new(battle: &'a Battle, history: &'a History, count: u8) -> Self {
        let armies = Armies::of(battle.scenario()).with_tags();
        let chapters = Story::of(battle, &armies, history.log()).chapters(count.into());
        Self { battle, scenes: scenes(battle, history, chapters), armies }
    }

    /// Every panel is turned the same way. Those after the deployment show the same ground.
    fn sheets(&self, size: Vec2) -> Vec<Sheet> {
        let later = self.scenes[1..].iter().map(Scene::extent).reduce(|a, b| a.union(b));
        let (first, later) = (self.scenes[0].extent(), later.expect("a story has an end"));
        let scale = |shown: Rect, turn: Vec2| {
            ((size - 2.0 * SURROUND) / turn.rotate(shown.size()).abs())
                .min_element()
                .min(LARGEST_SCALE)
        };
        let turn = if scale(later, Vec2::Y) > WORTH_TURNING * scale(later, Vec2::X) {
            Vec2::Y
        } else {
            Vec2::X
        };
        let sheet = |index| {
            let shown = if index == 0 { first } else { later };
            Sheet::turned(
                Rect::from_corners(Vec2::ZERO, size),
                shown.center(),
                scale(shown, turn),
                turn,
            )
            .of_ground(self.battle.scenario())
        };
        (0..self.scenes.len()).map(sheet).collect()
    }

    /// The ground, to be defined once, and each scene's map.
    fn maps(&self, size: Vec2) -> (Markup, Vec<Markup>) {
        let (sheets, land) = (self.sheets(size), &self.battle.terrain().land);
        let (listed, mut places) =
            (tables::listed(&self.armies, &self.scenes), LabelPositions::default());
        let drawn_at = sheets[1].scale;
        let map = |(sheet, scene): (Sheet, &Scene)| {
            let (corner, east) =
                (sheet.at(Vec2::Y * land.size.y), sheet.way(Vec2::X) * sheet.scale / drawn_at);
            let blocks = sheet.blocks(scene.now());
            let marks = Panel {
                sheet,
                battle: self.battle,
                armies: &self.armies,
                scene,
                listed: &listed,
                blocks,
            }
            .draw(&mut places);
            html! {
                rect width=(size.x) height=(size.y) fill="#e6e6de" {}
                use href="#ground" transform=(format!("matrix({} {} {} {} {:.1} {:.1})", east.x, east.y, -east.y, east.x, corner.x, corner.y)) {}
                (markup(&marks))
                rect width=(size.x) height=(size.y) fill="none" stroke=(paint(Rgba::BLACK)) stroke-width="1.5" {}
            }
        };
        (printed_ground(land, drawn_at), sheets.into_iter().zip(&self.scenes).map(map).collect())
    }

    fn caption(&self, index: usize) -> Cell {
        let (chapter, mut text) =
            (&self.scenes[index].chapter, TextColumn::new(Vec2::Y * 4.0, COLUMN));
        let time = span(f64::from(chapter.tick / self.battle.tick_rate()));
        let when = if index == 0 { String::new() } else { format!(", after {time}") };
        text.write(&format!("{}. {}{when}", index + 1, chapter.title), HEADING, Rgba::BLACK);
        text.write(&chapter.text(), TEXT, Rgba::BLACK);
        Cell { map: Some(index), text }
    }

    fn cells(&self) -> Vec<Cell> {
        let mut cells: Vec<_> = (0..self.scenes.len()).map(|it| self.caption(it)).collect();
        let mut text = TextColumn::new(Vec2::ZERO, COLUMN);
        tables::order_of_battle(
            &mut text,
            &self.armies,
            &tables::listed(&self.armies, &self.scenes),
        );
        cells.insert(1, Cell { map: None, text });
        let is_alone = cells.len().is_multiple_of(2);
        let mut text =
            TextColumn::new(Vec2::ZERO, if is_alone { 2.0 * COLUMN + GAP } else { COLUMN });
        tables::losses(&mut text, self.battle, &self.armies);
        cells.push(Cell { map: None, text });
        cells
    }

    fn title(&self) -> TextColumn {
        let (scenario, seed) = (self.battle.scenario(), self.battle.seed());
        let mut title = TextColumn::new(vec2(MARGIN, MARGIN - 8.0), PAGE.x - 2.0 * MARGIN);
        title.write(scenario.name(), 26.0, Rgba::BLACK);
        let what_if =
            scenario.what_if().map_or(String::new(), |(_, title)| format!(" What if: {title}"));
        title.write(&format!("As Warhive fought it, on seed {seed}.{what_if}"), TEXT, Rgba::GREY);
        title
    }

    fn svg(&self) -> String {
        let (title, cells) = (self.title(), self.cells());
        let (key, key_height) = key::key(self.battle, title.width);
        let height_of = |row: &[Cell], map: f32| {
            row.iter().map(|it| it.text.at.y + it.map.map_or(0.0, |_| map)).fold(0.0, f32::max)
                + GAP / 2.0
        };
        let top = title.at.y + GAP / 2.0;
        let length = |map| {
            top + cells.chunks(2).map(|row| height_of(row, map)).sum::<f32>() + key_height + MARGIN
                - 8.0
        };
        let mut heights = (MAP_HEIGHT.0 as u32..=MAP_HEIGHT.1 as u32).rev().map(|it| it as f32);
        let size = vec2(COLUMN, heights.find(|&it| length(it) <= PAGE.y).unwrap_or(MAP_HEIGHT.0));
        let ((ground, maps), mut down, mut placed) = (self.maps(size), top, Vec::new());
        for row in cells.chunks(2) {
            placed.extend(row.iter().zip([MARGIN, MARGIN + COLUMN + GAP].map(|it| vec2(it, down))));
            down += height_of(row, size.y);
        }
        let moved = |at: Vec2| format!("translate({:.1} {:.1})", at.x, at.y);
        let content = html! {
            defs { g #ground { (ground) } }
            (markup(&title.marks))
            @for (cell, at) in placed {
                @if let Some(index) = cell.map {
                    svg.phase #{ "phase-" (index + 1) } x=(at.x) y=(at.y) width=(size.x) height=(size.y) { (maps[index]) }
                }
                g transform=(moved(at + Vec2::Y * cell.map.map_or(0.0, |_| size.y))) { (markup(&cell.text.marks)) }
            }
            g transform=(moved(vec2(MARGIN, down))) { (key) }
        };
        page(
            self.battle.scenario().name(),
            PAGE.with_y(length(size.y).max(PAGE.y).ceil()),
            MILLIMETRES,
            content,
        )
    }

    pub fn bytes(&self, format: PlateFormat) -> Result<Vec<u8>, String> {
        match format {
            PlateFormat::Svg => Ok(self.svg().into()),
            PlateFormat::Png => {
                pixels(&self.svg(), SHARPNESS)?.encode_png().map_err(|error| error.to_string())
            }
        }
    }
}
