//! Bodies of troops as blocks, with their orders as arrows and their past as trails.

use bevy_math::{Rect, Vec2, vec2};
use warhive_scenario::{Arm, Side};
use warhive_sim::Stray;
use warhive_sim::{Battle, BodyAim, BodyAssignment};
use warhive_story::UnitMarker;
use warhive_story::{
    RecordedBody, RecordedFrame, body_name, capitalised, importance, number, title,
};
use warhive_tactics::KnownBody;
use warhive_terrain::Footprint;

use crate::{
    sheet::{Label, Mark, Rgba, Sheet},
    text_column::shortened,
};

/// The least half depth and half width of a block, in pixels.
const LEAST_HALF_SIZE: Vec2 = vec2(4.5, 7.0);

/// Below this cohesion a block's outline is broken.
const DISORDERED: f32 = 0.5;

/// A trail has at most this many points.
const MOST_TRAIL_POINTS: usize = 240;

/// The least pixels between the points of a trail.
const TRAIL_SPACING: f32 = 7.0;

/// The largest bodies are named, one for each so many square pixels of the sheet.
const ROOM_FOR_A_NAME: f32 = 16_000.0;

pub fn side_rgba(battle: &Battle, side: Side) -> Rgba {
    Rgba::of_side(battle.scenario(), side)
}

#[derive(Clone, Copy)]
pub struct BlockStyle {
    /// The aggressors' blocks have a white rim, so that the sides differ by more than colour.
    pub side: Side,
    pub rgba: Rgba,
    pub arm: Arm,
    pub cohesion: f32,
    pub opacity: f32,
}

impl Sheet {
    pub fn footprint(&self, shape: &KnownBody) -> Footprint {
        Footprint::new(
            self.at(shape.centre),
            self.way(shape.facing),
            (shape.half * self.scale).max(LEAST_HALF_SIZE),
        )
    }

    /// Keeps labels off a block, piece by piece, since it may lie askew.
    pub fn keep_labels_off(&mut self, block: Footprint) {
        let pieces = (block.half.y / 8.0).ceil().min(24.0);
        for piece in 0..pieces as u32 {
            let middle = block.point(vec2(0.0, (2 * piece + 1) as f32 / pieces - 1.0));
            let half = vec2(block.half.x + 3.0, block.half.y / pieces);
            self.keep_clear(Footprint::new(middle, block.facing, half).bounds());
        }
    }

    pub fn outline(&mut self, block: Footprint, width: f32, rgba: Rgba, is_dashed: bool) {
        let corners = block.corners();
        self.line([&corners[..], &corners[..1]].concat(), width, rgba, is_dashed);
    }

    pub fn block(&mut self, block: Footprint, style: BlockStyle) {
        let [black, white] = [Rgba::BLACK, Rgba::WHITE].map(|it| it.faded(style.opacity));
        let fill =
            style.rgba.towards(Rgba::WHITE, 0.6 * (1.0 - style.cohesion)).faded(style.opacity);
        let Footprint { centre: middle, facing, half } = block;
        self.marks.push(Mark::Shape {
            corners: block.corners().into(),
            fill,
            outline_width: 0.0,
            outline: Rgba::NONE,
        });
        let files = |apart: f32| {
            let count = (2.0 * half.y / apart).clamp(2.0, 60.0) as u32;
            (0..count).map(move |it| (2 * it + 1) as f32 / count as f32 - 1.0)
        };
        match style.arm {
            Arm::Foot => {}
            Arm::Horse => {
                let rear = [(1.0, 1.0), (-1.0, -1.0), (-1.0, 1.0)].map(|it| block.point(it.into()));
                self.marks.push(Mark::Shape {
                    corners: rear.into(),
                    fill: white,
                    outline_width: 0.0,
                    outline: Rgba::NONE,
                });
            }
            Arm::Spears => files(5.0).map(|it| block.point(vec2(1.0, it))).for_each(|butt| {
                self.line(vec![butt, butt + facing * 5.0], 1.0, black, false);
            }),
            Arm::Bows => {
                self.marks.extend(files(7.0).map(|it| Mark::Dot {
                    at: block.point(vec2(0.0, it)),
                    radius: 1.5,
                    fill: black,
                    outline: Rgba::NONE,
                }));
            }
        }
        if style.side == Side::Aggressors {
            self.outline(Footprint::new(middle, facing, half - 1.6), 1.3, white, false);
        }
        self.outline(block, 1.2, black, style.cohesion < DISORDERED);
        self.line(vec![block.point(vec2(1.0, -1.0)), block.point(Vec2::ONE)], 2.6, black, false);
        let (front, wing) = (block.point(Vec2::X), facing.perp() * 4.5);
        self.marks.push(Mark::Shape {
            corners: vec![front + facing * 7.0, front + wing, front - wing],
            fill: black,
            outline_width: 0.0,
            outline: Rgba::NONE,
        });
        self.keep_labels_off(block);
    }

    pub fn commander(&mut self, at: Vec2, rgba: Rgba) {
        self.dot(at, 7.5, rgba, Rgba::BLACK);
        let point = |turn: f32, radius: f32| {
            at + Vec2::from_angle((turn / 5.0 - 0.25) * std::f32::consts::TAU) * radius
        };
        for turn in [0.0, 1.0, 2.0, 3.0, 4.0] {
            let ray = vec![at, point(turn - 0.5, 2.4), point(turn, 6.0), point(turn + 0.5, 2.4)];
            self.marks.push(Mark::Shape {
                corners: ray,
                fill: Rgba::WHITE,
                outline_width: 0.0,
                outline: Rgba::NONE,
            });
        }
    }

    /// A commander, where there is little room.
    pub(super) fn star(&mut self, at: Vec2, fill: Rgba) {
        let point = |step: u8| {
            let turn = (f32::from(step) / 10.0 - 0.25) * std::f32::consts::TAU;
            at + Vec2::from_angle(turn) * if step.is_multiple_of(2) { 6.0 } else { 2.6 }
        };
        self.marks.push(Mark::Shape {
            corners: (0..10).map(point).collect(),
            fill,
            outline_width: 0.8,
            outline: Rgba::BLACK,
        });
        self.keep_clear(Rect::from_center_half_size(at, Vec2::splat(4.0)));
    }

    pub fn courier(&mut self, at: Vec2, rgba: Rgba) {
        let corners = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|it| at + it * 5.5);
        self.marks.push(Mark::Shape {
            corners: corners.into(),
            fill: rgba.towards(Rgba::WHITE, 0.5),
            outline_width: 1.4,
            outline: Rgba::BLACK,
        });
    }

    pub fn base(&mut self, battle: &Battle, side: Side) {
        let (at, rgba) = (self.at(battle.terrain().base(side).building()), side_rgba(battle, side));
        self.house(at, rgba.towards(Rgba::WHITE, 0.4));
    }

    pub(super) fn house(&mut self, at: Vec2, fill: Rgba) {
        let walls = [(-7.0, 6.0), (-7.0, -2.0), (0.0, -8.0), (7.0, -2.0), (7.0, 6.0)];
        self.marks.push(Mark::Shape {
            corners: walls.map(|it| at + Vec2::from(it)).into(),
            fill,
            outline_width: 1.2,
            outline: Rgba::BLACK,
        });
    }

    /// The route of an order, from the edge of a block.
    pub fn route(&mut self, shape: &KnownBody, route: &[Vec2], rgba: Rgba, is_dashed: bool) {
        let mut ahead =
            route.iter().skip_while(|&&it| shape.nearest_point(it).distance(it) < 3.0).peekable();
        let Some(&&first) = ahead.peek() else { return };
        let local = shape.local(first);
        let edge = shape
            .centre
            .lerp(first, (shape.half / local.abs().max(Vec2::splat(1e-3))).min_element());
        let points = [edge].iter().chain(ahead).map(|&it| self.at(it)).collect();
        self.arrow(points, if is_dashed { 2.5 } else { 4.0 }, rgba, is_dashed);
    }

    fn trail(&mut self, body: &RecordedBody, past: &[RecordedFrame], rgba: Rgba) {
        let (side, now) = (body.troops.side, body.troops.shape);
        let then = |frame: &RecordedFrame| {
            Some(frame.body(side, now.group).filter(|it| it.troops.is_compact)?.troops.shape)
        };
        let shapes = past.iter().step_by(past.len().div_ceil(MOST_TRAIL_POINTS)).filter_map(then);
        let mut points: Vec<_> = shapes.chain([now]).map(|it| self.at(it.centre)).collect();
        points.dedup_by(|next, kept| next.distance(*kept) < TRAIL_SPACING);
        if points.len() > 2 {
            then(&past[0])
                .into_iter()
                .for_each(|it| self.outline(self.footprint(&it), 1.0, rgba.faded(0.55), false));
            self.line(points, 1.6, rgba.faded(0.55), false);
        }
    }

    fn orders(&mut self, body: &RecordedBody, now: &RecordedFrame, rgba: Rgba) {
        use BodyAim::*;
        let troops = &body.troops;
        let foe = body
            .activity
            .foe
            .and_then(|it| now.body(troops.side.enemy(), it))
            .map(|it| it.troops.shape);
        match (body.activity.aim, foe) {
            (StrikesFlank | StrikesRear, Some(foe)) => {
                let [from, to] = [troops.shape.centre, foe.centre].map(|it| self.at(it));
                let way = (to - from).normalize_or_zero();
                self.arrow(vec![from - way * 46.0, from - way * 8.0], 6.0, rgba, false);
            }
            (Routs | Retreats | Surrendered | Fights | StrikesFlank | StrikesRear | Forages, _) => {
            }
            (aim, _) => {
                let waits = matches!(aim, Stands | Waits | InReserve | LiesInWait | Shoots)
                    || troops.part == Some(BodyAssignment::WaitingToStrike);
                self.route(&troops.shape, &troops.route, rgba.faded(0.85), waits);
            }
        }
    }

    /// Everything but the labels. `past` ends at or just before `now`.
    pub fn draw(&mut self, battle: &Battle, past: &[RecordedFrame], now: &RecordedFrame) {
        let rgba = |side| side_rgba(battle, side);
        let dark = |body: &RecordedBody| rgba(body.troops.side).towards(Rgba::BLACK, 0.25);
        let blocks = || now.bodies.iter().filter(|it| it.troops.is_compact);
        Side::BOTH.into_iter().for_each(|side| self.base(battle, side));
        blocks().for_each(|body| self.trail(body, past, dark(body)));
        blocks().for_each(|body| self.orders(body, now, dark(body)));
        for body in &now.bodies {
            for &Stray { at, is_running } in &body.troops.strays {
                let (fill, outline) = if is_running {
                    (Rgba::WHITE, dark(body))
                } else {
                    (rgba(body.troops.side), Rgba::BLACK)
                };
                self.dot(self.at(at), 2.3, fill, outline);
            }
        }
        for RecordedBody { troops, activity, .. } in blocks() {
            let is_broken =
                matches!(activity.aim, BodyAim::Routs | BodyAim::Retreats | BodyAim::Surrendered);
            let cohesion = if is_broken { 0.0 } else { troops.cohesion.unwrap_or(0.3) };
            let style = BlockStyle {
                side: troops.side,
                rgba: rgba(troops.side),
                arm: troops.arm(),
                cohesion,
                opacity: 1.0,
            };
            self.block(self.footprint(&troops.block()), style);
        }
        now.couriers
            .iter()
            .for_each(|&UnitMarker { side, at, .. }| self.courier(self.at(at), rgba(side)));
        now.commanders
            .iter()
            .for_each(|&UnitMarker { side, at, .. }| self.commander(self.at(at), rgba(side)));
    }

    /// Keeps labels off troops who are drawn as soldiers.
    pub fn keep_labels_off_troops(&mut self, now: &RecordedFrame) {
        for troops in now.bodies.iter().map(|it| &it.troops) {
            if troops.is_compact {
                self.keep_labels_off(
                    self.footprint(&KnownBody { half: troops.shape.half + 1.5, ..troops.shape }),
                );
            }
            let men =
                troops.strays.iter().map(|it| it.at).chain(now.commanders.iter().map(|it| it.at));
            men.for_each(|at| {
                self.keep_clear(Rect::from_center_half_size(self.at(at), Vec2::splat(self.scale)))
            });
        }
    }

    /// A plate in a side's colour, behind a block if there is room.
    pub fn label_block(
        &mut self,
        key: (u8, u32),
        block: Footprint,
        rgba: Rgba,
        lines: [String; 2],
        is_news: bool,
    ) {
        let [title, more] = lines;
        let lines = [
            (title, 12.5, rgba.towards(Rgba::BLACK, 0.62)),
            (more, 12.0, if is_news { Rgba::BLACK } else { Rgba::GREY }),
        ];
        let plate = (
            rgba.towards(Rgba::WHITE, if is_news { 0.66 } else { 0.88 }),
            rgba.towards(Rgba::BLACK, 0.2),
        );
        let lines = lines.into_iter().filter(|it| !it.0.is_empty()).collect();
        self.label(Label {
            key,
            anchor: block.centre,
            facing: block.facing,
            half: block.half + 3.0,
            lines,
            plate,
        });
    }

    pub fn label_bodies(&mut self, battle: &Battle, now: &RecordedFrame) {
        for &UnitMarker { side, id, at } in &now.commanders {
            let line = (
                capitalised(battle.unit(id).name()),
                12.5,
                side_rgba(battle, side).towards(Rgba::BLACK, 0.62),
            );
            self.label(Label::at_point(
                (2, id.0),
                self.at(at),
                8.0,
                line,
                (Rgba::WHITE.faded(0.7), Rgba::NONE),
            ));
        }
        let (scenario, mut bodies) = (battle.scenario(), Vec::from_iter(&now.bodies));
        bodies.sort_by_key(|it| std::cmp::Reverse(it.troops.mustered));
        bodies.truncate((self.bounds.size().element_product() / ROOM_FOR_A_NAME) as usize);
        for body in bodies {
            let (troops, men) = (&body.troops, u64::from(scenario.men_per_unit()));
            let name = body_name(scenario, troops.side, troops.shape.group);
            let [count, mustered] =
                [troops.shape.count as u64, troops.mustered.into()].map(|it| it * men);
            let title = match count {
                0 => name,
                _ if count == mustered => title(&name, &number(count), troops.arm()),
                _ => title(
                    &name,
                    &format!("{} of {}", number(count), number(mustered)),
                    troops.arm(),
                ),
            };
            let mut block = self.footprint(&troops.block());
            block.half = if troops.is_compact { block.half } else { LEAST_HALF_SIZE };
            let key = (troops.side as u8, troops.shape.group.map_or(u32::MAX, u32::from));
            let (rgba, is_news) =
                (side_rgba(battle, troops.side), importance(body.activity.aim) >= 3);
            self.label_block(key, block, rgba, [title, body.aim_in_words(scenario)], is_news);
        }
    }

    /// The names that a scenario gives for the map alone.
    pub fn label_ground(&mut self, battle: &Battle) {
        let labels = battle.scenario().settings.map.labels.iter().flatten();
        for ((name, &at), index) in labels.zip(0..) {
            self.label(Label::at_point(
                (3, index),
                self.at(at),
                0.0,
                (shortened(name, 12.0, 200.0), 12.0, Rgba::GREY),
                (Rgba::WHITE.faded(0.7), Rgba::NONE),
            ));
        }
    }
}
