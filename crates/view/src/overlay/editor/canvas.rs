//! Draws the editor's map: the ground, the things on it, their handles and their mistakes.

use std::path::Path;

use bevy::math::{Rect, Vec2};
use bevy_egui::egui::{self, Color32, ColorImage, Painter, TextureHandle, TextureOptions};
use warhive_maps::{Ink, Label, Mark, Placings, Sheet, paper_picture};
use warhive_scenario::{BUILDING_SIZE, Base, Remark, Side};
use warhive_story::side_title;
use warhive_terrain::Area;

use crate::{
    camera::Viewport,
    edit::{BodyOutline, Checked, Cue, DrawnPlan, Sketch, Thing},
    overlay::{grid, marks},
};

/// The longer side of the ground's picture, in pixels.
const PAPER: f32 = 1_400.0;

const MISTAKE: Ink = Ink::of(0xC4161C);

/// A mistake's words are broken into lines of about this many letters.
const LINE: usize = 44;

#[derive(Default)]
pub struct Canvas {
    /// With the key of the ground that it shows.
    paper: (String, Option<TextureHandle>),
    placings: Placings,
}

pub struct Scene<'a> {
    pub sketch: &'a Sketch,
    pub picked: Option<&'a Thing>,
    pub checked: &'a Checked,
    pub viewport: &'a Viewport,
}

pub fn side_ink(sketch: &Sketch, side: Side) -> Ink {
    Ink::of_side(&sketch.known, side)
}

pub fn outline_area(sheet: &mut Sheet, area: &Area, width: f32, ink: Ink) {
    for ring in area.rings() {
        sheet.line(
            ring.iter().chain(ring.first()).map(|&it| sheet.at(it)).collect(),
            width,
            ink,
            false,
        );
    }
}

/// Lays a picture over some ground.
pub fn lay(
    painter: &Painter,
    texture: &TextureHandle,
    ground: Rect,
    viewport: &Viewport,
    tint: Color32,
) {
    let [a, b] = [ground.min, ground.max].map(|it| viewport.to_screen(it).to_array().into());
    let whole = egui::Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0));
    painter.image(texture.id(), egui::Rect::from_two_pos(a, b), whole, tint);
}

fn block(sheet: &mut Sheet, body: BodyOutline, fill: Ink, edge: (f32, Ink)) {
    let corners = [(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0)]
        .map(|(ahead, left)| sheet.at(body.point(ahead, left)));
    let (front, way) = (sheet.at(body.point(1.0, 0.0)), 5.0 * body.facing * Vec2::new(1.0, -1.0));
    sheet.marks.push(Mark::Shape(corners.into(), fill, edge.0, edge.1));
    sheet.marks.push(Mark::Shape(
        vec![front + way, front + way.perp(), front - way.perp()],
        edge.1,
        0.0,
        Ink::NONE,
    ));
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

impl Scene<'_> {
    fn mistake_in(&self, thing: &Thing) -> Option<&Remark> {
        self.checked.mistakes.iter().find(|it| thing.is_blamed_by(&it.path))
    }

    fn base(&self, sheet: &mut Sheet, side: Side, yard: Vec2, edge: (f32, Ink)) {
        let enemy = self.sketch.position(&Thing::Base(side.enemy())).unwrap_or_default();
        let (base, ink) = (
            Base::facing(yard, enemy, self.sketch.known.field.bases[side].radius),
            side_ink(self.sketch, side),
        );
        sheet.dot(sheet.at(yard), base.radius * sheet.scale, ink.towards(Ink::WHITE, 0.75), edge.1);
        let building = BodyOutline {
            centre: base.building(),
            facing: base.forward,
            half: Vec2::splat(BUILDING_SIZE / 2.0),
            count: 0,
        };
        block(sheet, building, ink.towards(Ink::GREY, 0.7), edge);
    }

    /// Draws a thing, and returns its name.
    fn draw(&self, sheet: &mut Sheet, thing: &Thing, at: Vec2) -> Option<String> {
        let (sketch, is_picked) = (self.sketch, self.picked == Some(thing));
        let is_wrong = self.mistake_in(thing).is_some();
        let edge = (
            if is_picked || is_wrong { 2.5 } else { 1.0 },
            if is_wrong { MISTAKE } else { Ink::BLACK },
        );
        let radius = if is_picked { 7.0 } else { 5.0 };
        match *thing {
            Thing::Shape(index) => {
                let ink = if is_picked || is_wrong { edge.1 } else { Ink::GREY.faded(0.7) };
                outline_area(sheet, &sketch.outline(index)?.area(), edge.0, ink);
            }
            Thing::Place { .. } => sheet.dot(sheet.at(at), radius - 1.5, Ink::WHITE, edge.1),
            Thing::Site(_) => sheet.dot(sheet.at(at), radius, Ink::of(0xF5D23C), edge.1),
            Thing::Base(side) => {
                self.base(sheet, side, at, edge);
                return Some(format!("{}: base", side_title(&sketch.known, side)));
            }
            Thing::General(side) => {
                sheet.dot(sheet.at(at), radius + 1.0, side_ink(sketch, side), edge.1);
                sheet.dot(sheet.at(at), 2.0, Ink::WHITE, Ink::NONE);
                return Some(sketch.name(thing).unwrap_or("General".into()));
            }
            Thing::Body(side, _) => {
                let (body, ink) = (sketch.body(thing)?, side_ink(sketch, side));
                let route: Vec<_> =
                    [at].into_iter().chain(sketch.route(thing)).map(|it| sheet.at(it)).collect();
                let (width, drawn) = (if is_picked { 3.0 } else { 2.0 }, sketch.drawn_plan(thing));
                for leg in route.windows(2) {
                    sheet.arrow(leg.into(), width, ink.towards(Ink::BLACK, 0.25), drawn.is_none());
                }
                if let Some(plan @ DrawnPlan { cue: Some((Cue::EnemyWithin, metres)), .. }) =
                    &drawn.filter(|_| is_picked)
                {
                    let ring = Area::oval(plan.wait(at)?[0], Vec2::splat(*metres as f32));
                    sheet.line(
                        ring.edges().flat_map(|it| [it.0, it.1]).map(|it| sheet.at(it)).collect(),
                        1.5,
                        Ink::BLACK,
                        true,
                    );
                }
                block(sheet, body, ink, edge);
                return Some(format!("{} ({})", sketch.name(thing)?, body.count));
            }
        }
        matches!(thing, Thing::Site(_)).then(|| "Site".into()).or(sketch.name(thing))
    }
}

impl Canvas {
    /// It is not drawn afresh during a drag.
    pub fn paper(
        &mut self,
        painter: &Painter,
        sketch: &Sketch,
        file: &Path,
        viewport: &Viewport,
        is_dragging: bool,
    ) {
        if !is_dragging && self.paper.0 != sketch.ground_key() {
            let picture = sketch.land(file).and_then(|land| paper_picture(&land, PAPER).ok());
            let texture = picture.map(|it| {
                let image = ColorImage::from_rgba_premultiplied(
                    [it.width() as usize, it.height() as usize],
                    it.data(),
                );
                painter.ctx().load_texture("paper", image, TextureOptions::LINEAR)
            });
            self.paper = (sketch.ground_key(), texture.or(self.paper.1.take()));
        }
        let map = Rect::from_corners(Vec2::ZERO, sketch.size());
        self.paper.1.iter().for_each(|it| lay(painter, it, map, viewport, Color32::WHITE));
    }

    pub fn things(&mut self, painter: &Painter, scene: &Scene, gesture: impl FnOnce(&mut Sheet)) {
        let (sketch, field) = (scene.sketch, painter.clip_rect());
        grid::lines(painter, field, sketch.size(), scene.viewport, true);
        let (mut sheet, mut names) = (marks::sheet_over(field, scene.viewport), Vec::new());
        for side in Side::BOTH {
            let pale = side_ink(sketch, side).towards(Ink::WHITE, 0.55);
            sketch
                .drawn_up_by_the_general(side)
                .into_iter()
                .for_each(|it| block(&mut sheet, it, pale, (1.0, Ink::GREY)));
        }
        for (thing, index) in sketch.things().iter().zip(0..) {
            let Some(at) = sketch.position(thing) else { continue };
            let name = scene.draw(&mut sheet, thing, at);
            let label = |words, plate| {
                Label::at_point((0, index), sheet.at(at), 6.0, (words, 12.0, Ink::BLACK), plate)
            };
            match scene.mistake_in(thing) {
                Some(mistake) => {
                    let lines = name
                        .into_iter()
                        .chain(wrapped(&mistake.message))
                        .map(|it| (it, 12.5, MISTAKE))
                        .collect();
                    sheet.label(Label { lines, ..label(String::new(), (Ink::WHITE, MISTAKE)) });
                }
                None => names.extend(name.map(|it| label(it, (Ink::WHITE.faded(0.85), Ink::GREY)))),
            }
        }
        gesture(&mut sheet);
        for handle in scene.picked.into_iter().flat_map(|it| sketch.handles(it)) {
            sheet.dot(
                sheet.at(handle.at),
                if handle.adds_a_point() { 3.0 } else { 5.0 },
                Ink::WHITE,
                Ink::BLACK,
            );
        }
        names.into_iter().for_each(|it| sheet.label(it));
        let labels = sheet
            .place_labels(&mut self.placings, &|words, size| marks::width_of(painter, words, size));
        marks::paint(painter, [sheet.marks, labels].concat());
    }
}
