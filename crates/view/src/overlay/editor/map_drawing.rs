//! Draws the editor's map: the ground, the things on it, their handles and their mistakes.

use std::path::Path;

use bevy::math::{Rect, Vec2};
use bevy_egui::egui::{Color32, Painter, TextureHandle};
use warhive_maps::{Label, LabelPositions, Mark, Rgba, Sheet};
use warhive_scenario::{BUILDING_SIZE, Base, Remark, Side};
use warhive_story::side_title;
use warhive_terrain::Area;

use crate::{
    camera::Viewport,
    edit::{BodyOutline, CheckResult, Cue, DrawnPlan, EditedScenario, MapItem},
    overlay::{grid, marks},
};

const MISTAKE: Rgba = Rgba::of(0xC4161C);

/// A mistake's words are broken into lines of about this many letters.
const LINE: usize = 44;

#[derive(Clone, Copy)]
struct Border {
    width: f32,
    rgba: Rgba,
}

#[derive(Default)]
pub struct EditorMap {
    /// The key of the ground that `ground` shows.
    ground_key: String,
    ground: Option<TextureHandle>,
    label_positions: LabelPositions,
}

pub struct EditorMapView<'a> {
    pub document: &'a EditedScenario,
    pub picked: Option<&'a MapItem>,
    pub checked: &'a CheckResult,
    pub viewport: &'a Viewport,
}

pub fn side_rgba(document: &EditedScenario, side: Side) -> Rgba {
    Rgba::of_side(&document.known, side)
}

pub fn outline_area(sheet: &mut Sheet, area: &Area, width: f32, rgba: Rgba) {
    for ring in area.rings() {
        sheet.line(
            ring.iter().chain(ring.first()).map(|&it| sheet.at(it)).collect(),
            width,
            rgba,
            false,
        );
    }
}

fn block(sheet: &mut Sheet, body: BodyOutline, fill: Rgba, edge: Border) {
    let corners = [(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0)]
        .map(|(ahead, left)| sheet.at(body.point(ahead, left)));
    let (front, way) = (sheet.at(body.point(1.0, 0.0)), 5.0 * body.facing * Vec2::new(1.0, -1.0));
    sheet.marks.push(Mark::Shape {
        corners: corners.into(),
        fill,
        outline_width: edge.width,
        outline: edge.rgba,
    });
    sheet.marks.push(Mark::Shape {
        corners: vec![front + way, front + way.perp(), front - way.perp()],
        fill: edge.rgba,
        outline_width: 0.0,
        outline: Rgba::NONE,
    });
    sheet.keep_clear(corners.iter().fold(Rect::EMPTY, |all, &it| all.union_point(it)));
}

fn wrapped(words: &str) -> Vec<String> {
    words.split(' ').fold(Vec::new(), |mut lines: Vec<String>, word| {
        match lines.last_mut().filter(|it| it.len() + word.len() < LINE) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(word.into()),
        }
        lines
    })
}

impl EditorMapView<'_> {
    fn mistake_in(&self, item: &MapItem) -> Option<&Remark> {
        self.checked.mistakes.iter().find(|it| item.is_subject_of(&it.path))
    }

    fn base(&self, sheet: &mut Sheet, side: Side, yard: Vec2, edge: Border) {
        let enemy = self.document.position(&MapItem::Base(side.enemy())).unwrap_or_default();
        let (base, rgba) = (
            Base::facing(yard, enemy, self.document.known.field.bases[side].radius),
            side_rgba(self.document, side),
        );
        sheet.dot(
            sheet.at(yard),
            base.radius * sheet.scale,
            rgba.towards(Rgba::WHITE, 0.75),
            edge.rgba,
        );
        let building = BodyOutline {
            centre: base.building(),
            facing: base.forward,
            half: Vec2::splat(BUILDING_SIZE / 2.0),
            ..Default::default()
        };
        block(sheet, building, rgba.towards(Rgba::GREY, 0.7), edge);
    }

    /// Draws a thing, and returns its name.
    fn draw(&self, sheet: &mut Sheet, item: &MapItem, at: Vec2) -> Option<String> {
        let (document, is_picked) = (self.document, self.picked == Some(item));
        let is_wrong = self.mistake_in(item).is_some();
        let edge = Border {
            width: if is_picked || is_wrong { 2.5 } else { 1.0 },
            rgba: if is_wrong { MISTAKE } else { Rgba::BLACK },
        };
        let radius = if is_picked { 7.0 } else { 5.0 };
        match *item {
            MapItem::Shape(index) => {
                let rgba = if is_picked || is_wrong { edge.rgba } else { Rgba::GREY.faded(0.7) };
                outline_area(sheet, &document.outline(index)?.area(), edge.width, rgba);
            }
            MapItem::Place { .. } => sheet.dot(sheet.at(at), radius - 1.5, Rgba::WHITE, edge.rgba),
            MapItem::Site(_) => sheet.dot(sheet.at(at), radius, Rgba::of(0xF5D23C), edge.rgba),
            MapItem::Base(side) => {
                self.base(sheet, side, at, edge);
                return Some(format!("{}: base", side_title(&document.known, side)));
            }
            MapItem::General(side) => {
                sheet.dot(sheet.at(at), radius + 1.0, side_rgba(document, side), edge.rgba);
                sheet.dot(sheet.at(at), 2.0, Rgba::WHITE, Rgba::NONE);
                return Some(document.name(item).unwrap_or("General".into()));
            }
            MapItem::Body(side, _) => {
                let (body, rgba) = (document.body(item)?, side_rgba(document, side));
                let route: Vec<_> =
                    [at].into_iter().chain(document.route(item)).map(|it| sheet.at(it)).collect();
                let (width, drawn) = (if is_picked { 3.0 } else { 2.0 }, document.drawn_plan(item));
                for leg in route.windows(2) {
                    sheet.arrow(
                        leg.into(),
                        width,
                        rgba.towards(Rgba::BLACK, 0.25),
                        drawn.is_none(),
                    );
                }
                if let Some(plan @ DrawnPlan { cue: Some((Cue::EnemyWithin, metres)), .. }) =
                    &drawn.filter(|_| is_picked)
                {
                    let ring = Area::oval(plan.wait(at)?[0], Vec2::splat(*metres as f32));
                    sheet.line(
                        ring.edges()
                            .flat_map(|(from, to)| [from, to])
                            .map(|it| sheet.at(it))
                            .collect(),
                        1.5,
                        Rgba::BLACK,
                        true,
                    );
                }
                block(sheet, body, rgba, edge);
                return Some(format!("{} ({})", document.name(item)?, body.count));
            }
        }
        matches!(item, MapItem::Site(_)).then(|| "Site".into()).or(document.name(item))
    }
}

impl EditorMap {
    /// The thing whose label was last drawn over a pixel.
    pub fn labelled(&self, document: &EditedScenario, pixel: Vec2) -> Option<MapItem> {
        let (_, index) = self.label_positions.key_at(pixel).filter(|it| it.0 == 0)?;
        document.map_items().into_iter().nth(index as usize)
    }

    /// It is not drawn afresh during a drag.
    pub fn ground_texture(
        &mut self,
        painter: &Painter,
        document: &EditedScenario,
        file: &Path,
        viewport: &Viewport,
        is_dragging: bool,
    ) {
        if !is_dragging && self.ground_key != document.ground_key() {
            let texture =
                document.land(file).and_then(|land| marks::ground_texture(painter.ctx(), &land));
            (self.ground_key, self.ground) =
                (document.ground_key(), texture.or(self.ground.take()));
        }
        let map = Rect::from_corners(Vec2::ZERO, document.size());
        self.ground
            .iter()
            .for_each(|it| marks::paint_texture(painter, it, map, viewport, Color32::WHITE));
    }

    pub fn items(
        &mut self,
        painter: &Painter,
        scene: &EditorMapView,
        gesture: impl FnOnce(&mut Sheet),
    ) {
        let (document, field) = (scene.document, painter.clip_rect());
        grid::lines(painter, field, document.size(), scene.viewport, true);
        let (mut sheet, mut names) = (marks::sheet_over(field, scene.viewport), Vec::new());
        for side in Side::BOTH {
            let pale = side_rgba(document, side).towards(Rgba::WHITE, 0.55);
            document.drawn_up_by_the_general(side).into_iter().for_each(|it| {
                block(&mut sheet, it, pale, Border { width: 1.0, rgba: Rgba::GREY })
            });
        }
        for (item, index) in document.map_items().iter().zip(0..) {
            let Some(at) = document.position(item) else { continue };
            let name = scene.draw(&mut sheet, item, at);
            let label = |words, plate| {
                Label::at_point((0, index), sheet.at(at), 6.0, (words, 12.0, Rgba::BLACK), plate)
            };
            match scene.mistake_in(item) {
                Some(mistake) => {
                    let lines = name
                        .into_iter()
                        .chain(wrapped(&mistake.message))
                        .map(|it| (it, 12.5, MISTAKE))
                        .collect();
                    sheet.label(Label { lines, ..label(String::new(), (Rgba::WHITE, MISTAKE)) });
                }
                None => {
                    names.extend(name.map(|it| label(it, (Rgba::WHITE.faded(0.85), Rgba::GREY))))
                }
            }
        }
        gesture(&mut sheet);
        for handle in scene.picked.into_iter().flat_map(|it| document.handles(it)) {
            sheet.dot(
                sheet.at(handle.at),
                if handle.adds_a_point() { 3.0 } else { 5.0 },
                Rgba::WHITE,
                Rgba::BLACK,
            );
        }
        names.into_iter().for_each(|it| sheet.label(it));
        let labels = sheet.place_labels(&mut self.label_positions, &|words, size| {
            marks::width_of(painter, words, size)
        });
        marks::paint(painter, [sheet.marks, labels].concat());
    }
}
