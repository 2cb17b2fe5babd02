//! Bodies of troops as blocks, with their orders as arrows and their past as trails.

use bevy_math::{Rect, Vec2, vec2};
use warhive_scenario::{Arm, Side};
use warhive_sim::{Battle, BodyAim, Part};
use warhive_story::{Frame, Plotted, body_name, capitalised, title, weight};
use warhive_tactics::KnownBody;

use crate::sheet::{Ink, Label, Mark, Sheet};

/// The least half depth and half width of a block, in pixels.
const LEAST: Vec2 = vec2(4.5, 7.0);

/// Below this cohesion a block's outline is broken.
const DISORDERED: f32 = 0.5;

/// A trail has at most this many points, at least this many pixels apart.
const TRAIL: (usize, f32) = (240, 7.0);

/// With more bodies than this, only the largest are named.
const MOST_NAMED: usize = 40;

pub fn side_ink(battle: &Battle, side: Side) -> Ink {
    Ink::of_side(battle.scenario(), side)
}

#[derive(Clone, Copy)]
pub struct BlockStyle {
    /// The aggressors' blocks have a white rim, so that the sides differ by more than colour.
    pub side: Side,
    pub ink: Ink,
    pub arm: Arm,
    pub cohesion: f32,
    pub opacity: f32,
}

/// A block on the sheet: its middle, the way that it faces, and half its depth and width.
#[derive(Clone, Copy)]
pub struct Footprint(pub Vec2, pub Vec2, pub Vec2);

impl Footprint {
    fn point(self, share: Vec2) -> Vec2 {
        self.0 + self.1.rotate(share * self.2)
    }

    pub fn corners(self) -> Vec<Vec2> {
        [(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0)].map(|it| self.point(it.into())).into()
    }

    fn outline(self) -> Vec<Vec2> {
        [self.corners(), vec![self.point(Vec2::ONE)]].concat()
    }
}

impl Sheet {
    pub fn footprint(&self, shape: &KnownBody) -> Footprint {
        Footprint(
            self.at(shape.centre),
            shape.facing * vec2(1.0, -1.0),
            (shape.half * self.scale).max(LEAST),
        )
    }

    /// Keeps labels off a block, piece by piece, since it may lie askew.
    pub fn keep_off(&mut self, block: Footprint) {
        let pieces = (block.2.y / 8.0).ceil().min(24.0);
        for piece in 0..pieces as u32 {
            let middle = block.point(vec2(0.0, (2 * piece + 1) as f32 / pieces - 1.0));
            let corners =
                Footprint(middle, block.1, vec2(block.2.x + 3.0, block.2.y / pieces)).corners();
            self.keep_clear(corners.into_iter().fold(Rect::EMPTY, |room, it| room.union_point(it)));
        }
    }

    pub fn outline(&mut self, block: Footprint, width: f32, ink: Ink, is_dashed: bool) {
        self.line(block.outline(), width, ink, is_dashed);
    }

    pub fn block(&mut self, block: Footprint, style: BlockStyle) {
        let [black, white] = [Ink::BLACK, Ink::WHITE].map(|it| it.faded(style.opacity));
        let fill = style.ink.towards(Ink::WHITE, 0.6 * (1.0 - style.cohesion)).faded(style.opacity);
        let Footprint(middle, facing, half) = block;
        self.marks.push(Mark::Shape(block.corners(), fill, 0.0, Ink::NONE));
        let files = |apart: f32| {
            let count = (2.0 * half.y / apart).clamp(2.0, 60.0) as u32;
            (0..count).map(move |it| (2 * it + 1) as f32 / count as f32 - 1.0)
        };
        match style.arm {
            Arm::Foot => {}
            Arm::Horse => {
                let rear = [(1.0, 1.0), (-1.0, -1.0), (-1.0, 1.0)].map(|it| block.point(it.into()));
                self.marks.push(Mark::Shape(rear.into(), white, 0.0, Ink::NONE));
            }
            Arm::Spears => files(5.0).map(|it| block.point(vec2(1.0, it))).for_each(|butt| {
                self.line(vec![butt, butt + facing * 5.0], 1.0, black, false);
            }),
            Arm::Bows => {
                self.marks.extend(
                    files(7.0)
                        .map(|it| Mark::Dot(block.point(vec2(0.0, it)), 1.5, black, Ink::NONE)),
                );
            }
        }
        if style.side == Side::Aggressors {
            self.outline(Footprint(middle, facing, half - 1.6), 1.3, white, false);
        }
        self.outline(block, 1.2, black, style.cohesion < DISORDERED);
        self.line(vec![block.point(vec2(1.0, -1.0)), block.point(Vec2::ONE)], 2.6, black, false);
        let (front, wing) = (block.point(Vec2::X), facing.perp() * 4.5);
        self.marks.push(Mark::Shape(
            vec![front + facing * 7.0, front + wing, front - wing],
            black,
            0.0,
            Ink::NONE,
        ));
        self.keep_off(block);
    }

    pub fn commander(&mut self, at: Vec2, ink: Ink) {
        self.dot(at, 7.5, ink, Ink::BLACK);
        let point = |turn: f32, radius: f32| {
            at + Vec2::from_angle((turn / 5.0 - 0.25) * std::f32::consts::TAU) * radius
        };
        for turn in [0.0, 1.0, 2.0, 3.0, 4.0] {
            let ray = vec![at, point(turn - 0.5, 2.4), point(turn, 6.0), point(turn + 0.5, 2.4)];
            self.marks.push(Mark::Shape(ray, Ink::WHITE, 0.0, Ink::NONE));
        }
    }

    pub fn courier(&mut self, at: Vec2, ink: Ink) {
        let corners = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|it| at + it * 5.5);
        self.marks.push(Mark::Shape(corners.into(), ink.towards(Ink::WHITE, 0.5), 1.4, Ink::BLACK));
    }

    pub fn base(&mut self, battle: &Battle, side: Side) {
        let (at, ink) = (self.at(battle.terrain().base(side).building()), side_ink(battle, side));
        let walls = [(-7.0, 6.0), (-7.0, -2.0), (0.0, -8.0), (7.0, -2.0), (7.0, 6.0)];
        self.marks.push(Mark::Shape(
            walls.map(|it| at + Vec2::from(it)).into(),
            ink.towards(Ink::WHITE, 0.4),
            1.2,
            Ink::BLACK,
        ));
    }

    /// The route of an order, from the edge of a block.
    pub fn route(&mut self, shape: &KnownBody, route: &[Vec2], ink: Ink, is_dashed: bool) {
        let mut ahead =
            route.iter().skip_while(|&&it| shape.nearest_point(it).distance(it) < 3.0).peekable();
        let Some(&&first) = ahead.peek() else { return };
        let local = shape.local(first);
        let edge = shape
            .centre
            .lerp(first, (shape.half / local.abs().max(Vec2::splat(1e-3))).min_element());
        let points = [edge].iter().chain(ahead).map(|&it| self.at(it)).collect();
        self.arrow(points, if is_dashed { 2.5 } else { 4.0 }, ink, is_dashed);
    }

    fn trail(&mut self, body: &Plotted, past: &[Frame], ink: Ink) {
        let (side, now) = (body.troops.side, body.troops.shape);
        let then = |frame: &Frame| {
            Some(frame.body(side, now.group).filter(|it| it.troops.is_compact)?.troops.shape)
        };
        let shapes = past.iter().step_by(past.len().div_ceil(TRAIL.0)).filter_map(then);
        let mut points: Vec<_> = shapes.chain([now]).map(|it| self.at(it.centre)).collect();
        points.dedup_by(|next, kept| next.distance(*kept) < TRAIL.1);
        if points.len() > 2 {
            then(&past[0])
                .into_iter()
                .for_each(|it| self.outline(self.footprint(&it), 1.0, ink.faded(0.55), false));
            self.line(points, 1.6, ink.faded(0.55), false);
        }
    }

    fn orders(&mut self, body: &Plotted, now: &Frame, ink: Ink) {
        use BodyAim::*;
        let troops = &body.troops;
        let foe =
            body.doing.1.and_then(|it| now.body(troops.side.enemy(), it)).map(|it| it.troops.shape);
        match (body.doing.0, foe) {
            (StrikesFlank | StrikesRear, Some(foe)) => {
                let [from, to] = [troops.shape.centre, foe.centre].map(|it| self.at(it));
                let way = (to - from).normalize_or_zero();
                self.arrow(vec![from - way * 46.0, from - way * 8.0], 6.0, ink, false);
            }
            (Routs | Retreats | Surrendered | Fights | StrikesFlank | StrikesRear | Forages, _) => {
            }
            (aim, _) => {
                let waits = matches!(aim, Stands | Waits | InReserve | LiesInWait | Shoots)
                    || troops.part == Some(Part::WaitingToStrike);
                self.route(&troops.shape, &troops.route, ink.faded(0.85), waits);
            }
        }
    }

    /// Everything but the labels. `past` ends at or just before `now`.
    pub fn draw(&mut self, battle: &Battle, past: &[Frame], now: &Frame) {
        let ink = |side| side_ink(battle, side);
        let dark = |body: &Plotted| ink(body.troops.side).towards(Ink::BLACK, 0.25);
        let blocks = || now.bodies.iter().filter(|it| it.troops.is_compact);
        Side::BOTH.into_iter().for_each(|side| self.base(battle, side));
        blocks().for_each(|body| self.trail(body, past, dark(body)));
        blocks().for_each(|body| self.orders(body, now, dark(body)));
        for body in &now.bodies {
            for &(at, is_running) in &body.troops.strays {
                let (fill, outline) = if is_running {
                    (Ink::WHITE, dark(body))
                } else {
                    (ink(body.troops.side), Ink::BLACK)
                };
                self.dot(self.at(at), 2.3, fill, outline);
            }
        }
        for Plotted { troops, doing, .. } in blocks() {
            let is_broken =
                matches!(doing.0, BodyAim::Routs | BodyAim::Retreats | BodyAim::Surrendered);
            let cohesion = if is_broken { 0.0 } else { troops.cohesion.unwrap_or(0.3) };
            let style = BlockStyle {
                side: troops.side,
                ink: ink(troops.side),
                arm: troops.arm(),
                cohesion,
                opacity: 1.0,
            };
            self.block(self.footprint(&troops.block()), style);
        }
        now.couriers.iter().for_each(|&(side, _, at)| self.courier(self.at(at), ink(side)));
        now.commanders.iter().for_each(|&(side, _, at)| self.commander(self.at(at), ink(side)));
    }

    /// Keeps labels off troops who are drawn as soldiers.
    pub fn keep_off_troops(&mut self, now: &Frame) {
        for troops in now.bodies.iter().map(|it| &it.troops) {
            if troops.is_compact {
                self.keep_off(
                    self.footprint(&KnownBody { half: troops.shape.half + 1.5, ..troops.shape }),
                );
            }
            let men =
                troops.strays.iter().map(|it| it.0).chain(now.commanders.iter().map(|it| it.2));
            men.for_each(|at| {
                self.keep_clear(Rect::from_center_half_size(self.at(at), Vec2::splat(self.scale)))
            });
        }
    }

    /// A plate in a side's colour, behind a block if there is room.
    pub fn name_block(
        &mut self,
        key: (u8, u32),
        block: Footprint,
        ink: Ink,
        lines: [String; 2],
        is_news: bool,
    ) {
        let [title, more] = lines;
        let lines = [
            (title, 12.5, ink.towards(Ink::BLACK, 0.62)),
            (more, 12.0, if is_news { Ink::BLACK } else { Ink::GREY }),
        ];
        let plate = (
            ink.towards(Ink::WHITE, if is_news { 0.66 } else { 0.88 }),
            ink.towards(Ink::BLACK, 0.2),
        );
        let lines = lines.into_iter().filter(|it| !it.0.is_empty()).collect();
        self.label(Label {
            key,
            anchor: block.0,
            facing: block.1,
            half: block.2 + 3.0,
            lines,
            plate,
        });
    }

    pub fn name_bodies(&mut self, battle: &Battle, now: &Frame) {
        for &(side, id, at) in &now.commanders {
            let line = (
                capitalised(battle.unit(id).name()),
                12.5,
                side_ink(battle, side).towards(Ink::BLACK, 0.62),
            );
            self.label(Label::at_point(
                (2, id.0),
                self.at(at),
                8.0,
                line,
                (Ink::WHITE.faded(0.7), Ink::NONE),
            ));
        }
        let (scenario, mut bodies) = (battle.scenario(), Vec::from_iter(&now.bodies));
        bodies.sort_by_key(|it| std::cmp::Reverse(it.troops.mustered));
        for body in bodies.into_iter().take(MOST_NAMED) {
            let (troops, men) = (&body.troops, u64::from(scenario.men_per_unit()));
            let name = body_name(scenario, troops.side, troops.shape.group);
            let [count, mustered] =
                [troops.shape.count as u64, troops.mustered.into()].map(|it| it * men);
            let title = match count {
                0 => name,
                _ if count == mustered => title(&name, &count.to_string(), troops.arm()),
                _ => title(&name, &format!("{count} of {mustered}"), troops.arm()),
            };
            let mut block = self.footprint(&troops.block());
            block.2 = if troops.is_compact { block.2 } else { LEAST };
            let key = (troops.side as u8, troops.shape.group.map_or(u32::MAX, u32::from));
            let (ink, is_news) = (side_ink(battle, troops.side), weight(body.doing.0) >= 3);
            self.name_block(key, block, ink, [title, body.aim_in_words(scenario)], is_news);
        }
    }

    /// The names that a scenario gives for the map alone.
    pub fn name_ground(&mut self, battle: &Battle) {
        let labels = battle.scenario().settings.map.labels.iter().flatten();
        for ((name, &at), index) in labels.zip(0..) {
            self.label(Label::at_point(
                (3, index),
                self.at(at),
                0.0,
                (name.clone(), 12.0, Ink::GREY),
                (Ink::NONE, Ink::NONE),
            ));
        }
    }
}
