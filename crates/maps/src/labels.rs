//! Finds each label a place where it covers no troops and no other label.

use std::collections::BTreeMap;

use bevy_math::{Rect, Vec2, vec2};

use crate::sheet::{Label, Mark, Rgba, Sheet};

/// The pixels from a thing at which its label is tried, and in how many directions.
const GAPS: [f32; 7] = [4.0, 16.0, 32.0, 54.0, 82.0, 116.0, 160.0];
const DIRECTIONS: usize = 12;

/// What it costs a place, in pixels, to lie the wrong way.
const WRONG_SIDE_COST: f32 = 26.0;

/// The same for covering a bit of an arrow.
const COVERING_COST: f32 = 14.0;

/// The same for not being where the label was a moment ago.
const MOVING_COST: f32 = 36.0;

const PADDING: Vec2 = vec2(3.5, 0.5);

/// The height of a line of text, for each pixel of its size.
pub const LEADING: f32 = 1.2;

/// Where each label was last put, so that it does not hop about.
#[derive(Default)]
pub struct LabelPositions(BTreeMap<(u8, u32), (usize, Rect)>);

impl LabelPositions {
    /// The key of the label that covers a pixel.
    pub fn key_at(&self, pixel: Vec2) -> Option<(u8, u32)> {
        self.0.iter().find(|(_, (_, room))| room.contains(pixel)).map(|it| *it.0)
    }
}

impl Label {
    /// It goes below the point if it can.
    pub fn at_point(
        key: (u8, u32),
        anchor: Vec2,
        radius: f32,
        line: (String, f32, Rgba),
        plate: (Rgba, Rgba),
    ) -> Self {
        Self {
            key,
            anchor,
            facing: Vec2::NEG_Y,
            half: Vec2::splat(radius),
            lines: vec![line],
            plate,
        }
    }

    /// A place for it, and the point on the edge of the thing that it is reached from.
    fn place(&self, index: usize, size: Vec2) -> (Rect, Vec2, f32) {
        let (gap, turn) =
            (GAPS[index / DIRECTIONS], (index % DIRECTIONS) as f32 / DIRECTIONS as f32);
        let way = Vec2::from_angle(turn * std::f32::consts::TAU);
        let local = vec2(self.facing.dot(way), self.facing.perp_dot(way));
        let edge =
            self.anchor + way * (self.half / local.abs().max(Vec2::splat(1e-3))).min_element();
        let centre = edge + way * gap + way / way.abs().max_element() * size / 2.0;
        (
            Rect::from_center_size(centre.round(), size),
            edge,
            gap + WRONG_SIDE_COST * (1.0 + local.x),
        )
    }
}

impl Sheet {
    /// Earlier labels have the first choice of places.
    pub fn label(&mut self, label: Label) {
        if self.bounds.inflate(label.half.max_element()).contains(label.anchor) {
            self.labels.push(label);
        }
    }

    fn best_place(&self, label: &Label, size: Vec2, last: Option<usize>) -> Option<usize> {
        let places = (0..GAPS.len() * DIRECTIONS).map(|index| {
            let (room, _, cost) = label.place(index, size);
            (cost + f32::from(last.is_some_and(|it| it != index)) * MOVING_COST, index, room)
        });
        let mut places: Vec<_> =
            places.filter(|&(.., room)| self.bounds.intersect(room) == room).collect();
        places.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut best: Option<(f32, usize)> = None;
        for (cost, index, room) in places {
            if best.is_some_and(|it| it.0 <= cost) {
                break;
            }
            if self.is_clear(room.inflate(1.5)) {
                let cost = cost
                    + COVERING_COST
                        * self.crossed.iter().filter(|it| room.contains(**it)).count() as f32;
                best = best.filter(|it| it.0 <= cost).or(Some((cost, index)));
            }
        }
        best.map(|(_, index)| index)
    }

    /// The labels' marks, which go over all the others. `width` measures some words at a size. A
    /// label that finds no room is left out.
    pub fn place_labels(
        &mut self,
        label_positions: &mut LabelPositions,
        width: &dyn Fn(&str, f32) -> f32,
    ) -> Vec<Mark> {
        let (last, mut leaders, mut marks) =
            (std::mem::take(&mut label_positions.0), Vec::new(), Vec::new());
        for label in std::mem::take(&mut self.labels) {
            let found = [label.lines.len(), 1].into_iter().find_map(|count| {
                let sizes = label.lines[..count]
                    .iter()
                    .map(|(words, size, _)| vec2(width(words, *size), LEADING * size));
                let size = sizes.fold(Vec2::ZERO, |all, it| vec2(all.x.max(it.x), all.y + it.y))
                    + 2.0 * PADDING;
                Some((
                    count,
                    size,
                    self.best_place(&label, size, last.get(&label.key).map(|it| it.0))?,
                ))
            });
            let Some((count, size, index)) = found else { continue };
            let ((room, edge, _), (fill, outline)) = (label.place(index, size), label.plate);
            label_positions.0.insert(label.key, (index, room));
            self.taken.push(room);
            if outline != Rgba::NONE {
                let points = vec![edge, edge.clamp(room.min, room.max)];
                leaders.push(Mark::Line { points, width: 1.0, rgba: outline, is_dashed: false });
            }
            marks.push(Mark::rectangle(room, fill, outline));
            let mut at = room.min + PADDING;
            for (words, size, rgba) in label.lines.into_iter().take(count) {
                marks.push(Mark::Text { at, words, size, rgba });
                at.y += LEADING * size;
            }
        }
        leaders.append(&mut marks);
        leaders
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::svg::width_of;
    use warhive_scenario::ScenarioSource;
    use warhive_sim::Battle;
    use warhive_story::StaffRecord;

    #[test]
    fn through_a_whole_battle_each_body_is_named_and_no_label_covers_a_body_or_a_label() {
        let mut battle = Battle::new(&ScenarioSource::built_in("generals").load().unwrap(), 3);
        let (mut record, mut label_positions) =
            (StaffRecord::new(&battle), LabelPositions::default());
        while battle.outcome().is_none() {
            battle.step();
            record.follow(&battle);
            if !battle.tick().is_multiple_of(200) {
                continue;
            }
            let frames = record.up_to(battle.tick());
            let now = &frames[frames.len() - 1];
            let mut sheet =
                Sheet::new(Rect::new(0.0, 0.0, 980.0, 600.0), battle.terrain().size() / 2.0, 0.54);
            sheet.draw(&battle, frames, now);
            sheet.label_bodies(&battle, now);
            let plate = |mark: &Mark| match mark {
                Mark::Shape { corners, .. } => Some(Rect::from_corners(corners[0], corners[2])),
                _ => None,
            };
            let plates: Vec<_> = sheet
                .place_labels(&mut label_positions, &width_of)
                .iter()
                .filter_map(plate)
                .collect();
            assert!(plates.len() >= now.bodies.len(), "at {} s", battle.seconds());
            for (index, plate) in plates.iter().enumerate() {
                assert!(plates[..index].iter().all(|it| it.intersect(*plate).is_empty()));
                for shape in
                    now.bodies.iter().filter(|it| it.troops.is_compact).map(|it| it.troops.block())
                {
                    let along = (-10..=10).map(|it| {
                        shape.centre + shape.facing.perp() * shape.half.y * it as f32 / 10.0
                    });
                    assert!(along.into_iter().all(|it| !plate.contains(sheet.at(it))));
                }
            }
        }
    }
}
