//! A sheet of plain marks, in pixels from the top left, for egui or SVG to draw.

use bevy_math::{Rect, Vec2, vec2};
use warhive_scenario::{Scenario, Side};

/// Red, green, blue and opacity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rgba(pub [u8; 4]);

impl Rgba {
    pub const NONE: Self = Self([0; 4]);
    pub const BLACK: Self = Self::of(0x24201A);
    pub const GREY: Self = Self::of(0x6B6354);
    pub const WHITE: Self = Self::of(0xFFFDF5);

    pub const fn of(hex: u32) -> Self {
        let [_, red, green, blue] = hex.to_be_bytes();
        Self([red, green, blue, 255])
    }

    pub fn of_side(scenario: &Scenario, side: Side) -> Self {
        Self::of(scenario.settings.army(side).colour.0)
    }

    pub fn faded(self, share: f32) -> Self {
        let [red, green, blue, opacity] = self.0;
        Self([red, green, blue, (f32::from(opacity) * share) as u8])
    }

    pub fn towards(self, other: Self, share: f32) -> Self {
        Self(std::array::from_fn(|it| {
            (f32::from(self.0[it]) * (1.0 - share) + f32::from(other.0[it]) * share) as u8
        }))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Mark {
    /// For egui it must be convex.
    Shape {
        corners: Vec<Vec2>,
        fill: Rgba,
        outline_width: f32,
        outline: Rgba,
    },
    Line {
        points: Vec<Vec2>,
        width: f32,
        rgba: Rgba,
        is_dashed: bool,
    },
    Dot {
        at: Vec2,
        radius: f32,
        fill: Rgba,
        outline: Rgba,
    },
    /// From its top left corner.
    Text {
        at: Vec2,
        words: String,
        size: f32,
        rgba: Rgba,
    },
}

impl Mark {
    pub fn rectangle(room: Rect, fill: Rgba, outline: Rgba) -> Self {
        let corners =
            [room.min, vec2(room.max.x, room.min.y), room.max, vec2(room.min.x, room.max.y)];
        Self::Shape { corners: corners.into(), fill, outline_width: 1.0, outline }
    }
}

pub struct Sheet {
    pub marks: Vec<Mark>,
    pub bounds: Rect,
    /// Pixels for each metre, and where the map's south-west corner is.
    pub scale: f32,
    origin: Vec2,
    /// The way that east points, before the sheet is flipped.
    turn: Vec2,
    /// The metres of real ground in each metre of the map.
    pub(super) shrink: f32,
    /// What no label may cover, and what one had better not.
    pub(super) taken: Vec<Rect>,
    pub(super) crossed: Vec<Vec2>,
    pub(super) labels: Vec<Label>,
}

pub fn shrink_of(scenario: &Scenario) -> f32 {
    scenario.settings.map.elevation.as_ref().and_then(|it| it.shrink).unwrap_or(1.0)
}

/// Cuts each corner twice, and keeps the ends.
fn rounded(mut points: Vec<Vec2>) -> Vec<Vec2> {
    for _ in 0..if points.len() > 2 { 2 } else { 0 } {
        let cuts =
            points.windows(2).flat_map(|it| [it[0].lerp(it[1], 0.2), it[0].lerp(it[1], 0.8)]);
        points =
            points.first().copied().into_iter().chain(cuts).chain(points.last().copied()).collect();
    }
    points
}

impl Sheet {
    /// `centre` is the ground at the middle of `bounds`.
    pub fn new(bounds: Rect, centre: Vec2, scale: f32) -> Self {
        Self::turned(bounds, centre, scale, Vec2::X)
    }

    pub(super) fn turned(bounds: Rect, centre: Vec2, scale: f32, turn: Vec2) -> Self {
        let origin = bounds.center() - turn.rotate(centre) * vec2(scale, -scale);
        Self {
            turn,
            shrink: 1.0,
            marks: Vec::new(),
            bounds,
            scale,
            origin,
            taken: Vec::new(),
            crossed: Vec::new(),
            labels: Vec::new(),
        }
    }

    /// Its scale bar and heights are then those of the real ground.
    pub fn of_ground(self, scenario: &Scenario) -> Self {
        Self { shrink: shrink_of(scenario), ..self }
    }

    /// A direction on the ground, as it lies on the sheet.
    pub(super) fn way(&self, way: Vec2) -> Vec2 {
        self.turn.rotate(way) * vec2(1.0, -1.0)
    }

    pub fn at(&self, ground: Vec2) -> Vec2 {
        self.origin + self.way(ground) * self.scale
    }

    pub(super) fn is_clear(&self, room: Rect) -> bool {
        self.taken.iter().all(|it| it.intersect(room).is_empty())
    }

    pub fn keep_clear(&mut self, room: Rect) {
        if !room.intersect(self.bounds).is_empty() {
            self.taken.push(room);
        }
    }

    pub fn line(&mut self, points: Vec<Vec2>, width: f32, rgba: Rgba, is_dashed: bool) {
        self.marks.push(Mark::Line { points, width, rgba, is_dashed });
    }

    pub fn dot(&mut self, at: Vec2, radius: f32, rgba: Rgba, outline: Rgba) {
        self.marks.push(Mark::Dot { at, radius, fill: rgba, outline });
        self.keep_clear(Rect::from_center_half_size(at, Vec2::splat(radius)));
    }

    /// In the bottom left corner.
    pub fn scale_bar(&mut self) {
        let (scale, longest) = (self.scale / self.shrink, (0.25 * self.bounds.width()).min(240.0));
        let round = (0..7).flat_map(|power| [1, 2, 5].map(|it| it * 10u32.pow(power)));
        let metres = round.rev().find(|&it| it as f32 * scale <= longest).unwrap_or(1);
        let words =
            if metres < 1_000 { format!("{metres} m") } else { format!("{} km", metres / 1_000) };
        let corner = vec2(self.bounds.min.x + 8.0, self.bounds.max.y - 26.0);
        let bar = Rect::from_corners(corner, corner + vec2(metres as f32 * scale, 18.0));
        self.marks.push(Mark::rectangle(bar.inflate(3.0), Rgba::WHITE.faded(0.7), Rgba::NONE));
        let ends = [bar.min.x, bar.max.x].map(|x| [vec2(x, bar.max.y - 4.0), vec2(x, bar.max.y)]);
        self.line(vec![ends[0][0], ends[0][1], ends[1][1], ends[1][0]], 1.6, Rgba::BLACK, false);
        self.marks.push(Mark::Text {
            at: bar.min + Vec2::X * 3.0,
            words,
            size: 12.0,
            rgba: Rgba::BLACK,
        });
        self.keep_clear(bar.inflate(3.0));
    }

    /// In the top right corner.
    pub(super) fn north(&mut self) {
        let (middle, way) =
            (vec2(self.bounds.max.x - 24.0, self.bounds.min.y + 24.0), self.way(Vec2::Y));
        self.dot(middle, 20.0, Rgba::WHITE.faded(0.7), Rgba::NONE);
        self.arrow(vec![middle - way * 17.0, middle + way * 4.0], 1.4, Rgba::BLACK, false);
        let at = middle + way * 11.0 - vec2(4.0, 7.0);
        self.marks.push(Mark::Text { at, words: "N".into(), size: 12.0, rgba: Rgba::BLACK });
    }

    /// Through some pixels. One too short for its head is left out.
    pub fn arrow(&mut self, points: Vec<Vec2>, width: f32, rgba: Rgba, is_dashed: bool) {
        let Some((shaft, corners)) = self.lay_arrow(points, width) else { return };
        self.line(shaft, width, rgba, is_dashed);
        self.marks.push(Mark::Shape {
            corners,
            fill: rgba,
            outline_width: 0.0,
            outline: Rgba::NONE,
        });
    }

    pub(super) fn rimmed_arrow(&mut self, points: Vec<Vec2>, width: f32, fill: Rgba, rim: Rgba) {
        let Some((shaft, corners)) = self.lay_arrow(points, width) else { return };
        self.line(shaft.clone(), width, rim, false);
        self.marks.push(Mark::Shape { corners, fill, outline_width: 0.8, outline: rim });
        self.line(shaft, width - 1.6, fill, false);
    }

    /// The points of an arrow's shaft, which labels then avoid, and the corners of its head.
    fn lay_arrow(&mut self, mut points: Vec<Vec2>, width: f32) -> Option<(Vec<Vec2>, Vec<Vec2>)> {
        let head = 3.0 * width + 3.0;
        points.dedup_by(|next, kept| next.distance(*kept) < head);
        let mut points = rounded(points);
        let tip = *points.last()?;
        while points.pop_if(|it| it.distance(tip) < head).is_some() {}
        let way = (tip - *points.last()?).normalize();
        let neck = tip - way * head;
        points.push(neck);
        for pair in points.windows(2) {
            let steps = (pair[0].distance(pair[1]) / 14.0).clamp(1.0, 40.0);
            self.crossed
                .extend((0..=steps as u32).map(|it| pair[0].lerp(pair[1], it as f32 / steps)));
        }
        let barb = way.perp() * 0.55 * head;
        Some((points, vec![tip, neck + barb, neck - barb]))
    }
}

pub struct Label {
    /// The same from one frame to the next.
    pub key: (u8, u32),
    /// The middle of what it names, the way that it faces, and half its depth and width.
    pub anchor: Vec2,
    pub facing: Vec2,
    pub half: Vec2,
    /// Each with its size and colour. If there is no room for all, the first goes alone.
    pub lines: Vec<(String, f32, Rgba)>,
    /// Its plate's fill and outline.
    pub plate: (Rgba, Rgba),
}
