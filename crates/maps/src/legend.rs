//! The key to the staff map, as a strip.

use bevy_math::{Rect, Vec2, vec2};
use warhive_scenario::{Arm, Named, Side};
use warhive_story::arm_in_words;
use warhive_terrain::Footprint;

use crate::{
    drawing::BlockStyle,
    sheet::{Mark, Rgba, Sheet},
};

const SIZE: f32 = 11.5;

/// As much of it as fits in `room`, which is one line high.
pub fn legend(room: Rect, width: &dyn Fn(&str, f32) -> f32) -> Vec<Mark> {
    let (rgba, mut at) = (Rgba::of(0x9A9384), vec2(room.min.x + 18.0, room.center().y));
    let mut sheet = Sheet::new(room, Vec2::ZERO, 1.0);
    let mut entry = |words: &str, symbol: &dyn Fn(&mut Sheet, Vec2)| {
        let end = at.x + 17.0 + width(words, SIZE);
        if end <= room.max.x {
            symbol(&mut sheet, at);
            sheet.marks.push(Mark::Text {
                at: at + vec2(17.0, -7.0),
                words: words.into(),
                size: SIZE,
                rgba: Rgba::BLACK,
            });
        }
        at.x = end + 19.0;
    };
    let block = |arm, cohesion| {
        move |sheet: &mut Sheet, at: Vec2| {
            let style = BlockStyle { side: Side::Defenders, rgba, arm, cohesion, opacity: 1.0 };
            sheet.block(Footprint::new(at + Vec2::Y * 3.0, Vec2::NEG_Y, vec2(4.0, 12.0)), style)
        }
    };
    let across = |at: Vec2| vec![at - Vec2::X * 13.0, at + Vec2::X * 13.0];
    Arm::ALL.iter().for_each(|&arm| entry(arm_in_words(arm), &block(arm, 1.0)));
    entry("paler: in disorder", &block(Arm::Foot, 0.1));
    entry("ordered", &|sheet, at| sheet.arrow(across(at), 3.0, Rgba::GREY, false));
    entry("planned", &|sheet, at| sheet.arrow(across(at), 2.0, Rgba::GREY, true));
    entry("flank blow", &|sheet, at| sheet.arrow(across(at), 5.0, Rgba::GREY, false));
    entry("path from start", &|sheet, at| {
        sheet.outline(
            Footprint::new(at - Vec2::X * 9.0, Vec2::X, vec2(3.0, 7.0)),
            1.0,
            rgba,
            false,
        );
        sheet.line(vec![at - Vec2::X * 9.0, at + Vec2::X * 13.0], 1.6, rgba, false);
    });
    entry("straggler", &|sheet, at| sheet.dot(at + Vec2::X * 9.0, 2.3, rgba, Rgba::BLACK));
    entry("fleeing", &|sheet, at| sheet.dot(at + Vec2::X * 9.0, 2.3, Rgba::WHITE, Rgba::GREY));
    entry("General", &|sheet, at| sheet.commander(at + Vec2::X * 5.0, rgba));
    entry("courier", &|sheet, at| sheet.courier(at + Vec2::X * 6.0, rgba));
    sheet.marks
}
