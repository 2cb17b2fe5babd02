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
    /// It is convex.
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

pub struct Sheet {
    pub marks: Vec<Mark>,
    pub bounds: Rect,
    /// Pixels for each metre, and where the map's south-west corner is.
    pub scale: f32,
    origin: Vec2,
    /// What no label may cover, and what one had better not.
    pub(super) taken: Vec<Rect>,
    pub(super) crossed: Vec<Vec2>,
    pub(super) labels: Vec<Label>,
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
        let origin = bounds.center() - centre * vec2(scale, -scale);
        Self {
            marks: Vec::new(),
            bounds,
            scale,
            origin,
            taken: Vec::new(),
            crossed: Vec::new(),
            labels: Vec::new(),
        }
    }

    pub fn at(&self, ground: Vec2) -> Vec2 {
        self.origin + ground * vec2(self.scale, -self.scale)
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
        let fits = |metres: &f32| metres * self.scale <= 240.0;
        let metres = [2_000.0, 500.0, 200.0, 50.0].into_iter().find(fits).unwrap_or(20.0);
        let corner = vec2(self.bounds.min.x + 12.0, self.bounds.max.y - 30.0);
        let bar = Rect::from_corners(corner, corner + vec2(metres * self.scale, 20.0));
        self.line(vec![vec2(bar.min.x, bar.max.y), bar.max], 2.0, Rgba::BLACK, false);
        let words = format!("{metres} m");
        self.marks.push(Mark::Text { at: bar.min, words, size: 12.0, rgba: Rgba::BLACK });
        self.keep_clear(bar);
    }

    /// Through some pixels. One too short for its head is left out.
    pub fn arrow(&mut self, mut points: Vec<Vec2>, width: f32, rgba: Rgba, is_dashed: bool) {
        let head = 3.0 * width + 3.0;
        points.dedup_by(|next, kept| next.distance(*kept) < head);
        let mut points = rounded(points);
        let Some(&tip) = points.last() else { return };
        while points.pop_if(|it| it.distance(tip) < head).is_some() {}
        let Some(&last) = points.last() else { return };
        let way = (tip - last).normalize();
        let neck = tip - way * head;
        points.push(neck);
        for pair in points.windows(2) {
            let steps = (pair[0].distance(pair[1]) / 14.0).clamp(1.0, 40.0);
            self.crossed
                .extend((0..=steps as u32).map(|it| pair[0].lerp(pair[1], it as f32 / steps)));
        }
        self.line(points, width, rgba, is_dashed);
        let barb = way.perp() * 0.55 * head;
        self.marks.push(Mark::Shape {
            corners: vec![tip, neck + barb, neck - barb],
            fill: rgba,
            outline_width: 0.0,
            outline: Rgba::NONE,
        });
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
