//! Bodies as a printed atlas draws them: to scale, bent as their lines are, and never through each other.

use bevy_math::{Vec2, vec2};
use warhive_story::{BodyId, RecordedBody, RecordedFrame};
use warhive_terrain::Footprint;

use crate::{
    inks::Inks,
    scenes::{id_of, stretches},
    sheet::{Mark, Rgba, Sheet},
};

/// The least half depth and half width of a block, in pixels.
const LEAST_HALF: Vec2 = vec2(2.8, 2.8);
/// Stretches are one block unless one is this many pixels out of line, or turned beyond this cosine.
const IN_LINE: (f32, f32) = (3.0, 0.97);
/// The pixels between the blocks of two bodies, and how often they are all nudged to get them.
const CLEARANCE: f32 = 1.2;
const NUDGES: usize = 200;

/// How far towards white a body is that has no part in a panel. Any more, and the dark side would pass for the light.
const FAINT: f32 = 0.22;

#[derive(Clone, Copy, Default)]
pub struct Symbol {
    pub rides: bool,
    pub shoots: bool,
}

impl Sheet {
    /// One that is too shallow to see grows backwards, so that its front stays true.
    pub(super) fn pieces(&self, body: &RecordedBody) -> Vec<Footprint> {
        let stretches = stretches(body);
        let is_in_line = |a: &Footprint, b: &Footprint| {
            a.facing.dot(b.facing) > IN_LINE.1
                && self.scale * a.facing.dot(b.centre - a.centre).abs() < IN_LINE.0
                && a.centre.distance(b.centre) < 1.3 * (a.half.y + b.half.y)
        };
        let piece = |run: &[Footprint]| {
            let (first, last, count) = (run[0], run[run.len() - 1], run.len() as f32);
            let facing =
                self.way(run.iter().map(|it| it.facing).sum::<Vec2>().normalize_or(first.facing));
            let depth = run.iter().map(|it| it.half.x).sum::<f32>() / count;
            let width = (first.centre.distance(last.centre) + first.half.y + last.half.y) / 2.0;
            let (true_half, middle) =
                (self.scale * vec2(depth, width), first.centre.midpoint(last.centre));
            let half = true_half.max(LEAST_HALF);
            Footprint::new(self.at(middle) - facing * (half.x - true_half.x), facing, half)
        };
        stretches.chunk_by(is_in_line).map(piece).collect()
    }

    /// Men mingle where blocks on paper must not, so those of different bodies are moved apart.
    pub(super) fn blocks(&self, frame: &RecordedFrame) -> Vec<(BodyId, Footprint)> {
        let pieces = |body| self.pieces(body).into_iter().map(move |it| (id_of(body), it));
        let mut blocks: Vec<_> = frame.bodies.iter().flat_map(pieces).collect();
        for _ in 0..NUDGES {
            let mut is_settled = true;
            for second in 1..blocks.len() {
                let (earlier, later) = blocks.split_at_mut(second);
                let (id, own) = &mut later[0];
                for (_, other) in earlier.iter_mut().filter(|it| it.0 != *id) {
                    let (gap, away) = other.gap(own);
                    let way_out = (CLEARANCE - gap).max(0.0) * away;
                    // The smaller gives more way.
                    let areas = [own.half, other.half].map(Vec2::element_product);
                    let share = areas[1] / (areas[0] + areas[1]);
                    own.centre += 1.05 * share * way_out;
                    other.centre -= 1.05 * (1.0 - share) * way_out;
                    is_settled &= way_out.length() < 0.1;
                }
            }
            if is_settled {
                break;
            }
        }
        blocks
    }

    pub(super) fn printed_block(
        &mut self,
        block: Footprint,
        Symbol { rides, shoots }: Symbol,
        inks: Inks,
        is_faint: bool,
    ) {
        let ink = |it: Rgba| if is_faint { it.towards(Rgba::WHITE, FAINT) } else { it };
        let (fill, outline) = (ink(inks.fill), ink(Rgba::BLACK));
        self.marks.push(Mark::Shape {
            corners: block.corners().into(),
            fill,
            outline_width: 0.7,
            outline,
        });
        let files = |apart: f32| {
            let count = (2.0 * block.half.y / apart).max(1.0) as u32;
            (0..count).map(move |it| (2 * it + 1) as f32 / count as f32 - 1.0)
        };
        if rides {
            self.line(
                vec![block.point(Vec2::ONE), block.point(-Vec2::ONE)],
                1.3,
                ink(inks.on_fill),
                false,
            );
        }
        self.marks.extend(files(6.0).filter(|_| shoots).map(|it| Mark::Dot {
            at: block.point(vec2(-0.1, it)),
            radius: 1.1,
            fill: ink(inks.on_fill),
            outline: Rgba::NONE,
        }));
        self.line(vec![block.point(vec2(1.0, -1.0)), block.point(Vec2::ONE)], 1.8, outline, false);
        self.keep_labels_off(block);
    }
}
