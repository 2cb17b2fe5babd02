//! The key to a plate's marks, and to the ground that it shows.

use bevy_math::{Rect, Vec2, vec2};
use maud::{Markup, html};
use warhive_scenario::Side;
use warhive_sim::Battle;

use super::{blocks::Symbol, text_sizes::LABEL};
use warhive_terrain::Footprint;

use crate::{
    ground_image::{CONTOUR, GROUNDS, printed_area},
    inks::Inks,
    sheet::{Mark, Rgba, Sheet},
    svg::{markup, width_of},
    text_column::shortened,
};

const ROW: f32 = 19.0;
const SYMBOL: f32 = 28.0;

/// From the origin, with its height.
pub fn key(battle: &Battle, width: f32) -> (Markup, f32) {
    let (scenario, land) = (battle.scenario(), &battle.terrain().land);
    let mut sheet = Sheet::new(Rect::default(), Vec2::ZERO, 1.0);
    let mut next = vec2(0.0, ROW / 2.0);
    // Writes the words, and returns the middle of the room for their symbol.
    let mut entry = |sheet: &mut Sheet, words: &str| {
        let words = shortened(words, LABEL, 200.0);
        let length = SYMBOL + 4.0 + width_of(&words, LABEL);
        let at = if next.x + length > width { vec2(0.0, next.y + ROW) } else { next };
        next = at + Vec2::X * (length + 12.0);
        sheet.marks.push(Mark::Text {
            at: at + vec2(SYMBOL + 4.0, -7.0),
            words,
            size: LABEL,
            rgba: Rgba::BLACK,
        });
        at + Vec2::X * SYMBOL / 2.0
    };
    let grey = Inks { fill: Rgba::of(0xDDDDDD), on_fill: Rgba::BLACK, line: Rgba::of(0x444444) };
    let block = |at| Footprint::new(at, Vec2::NEG_Y, vec2(4.0, 12.0));
    let foot = Symbol::default();
    let sides =
        Side::BOTH.map(|side| (scenario.side_name(side), foot, Inks::of(scenario, side), false));
    let arms = [
        ("foot, with a heavy line for the front", foot, grey, false),
        ("horse", Symbol { rides: true, ..foot }, grey, false),
        ("missile troops", Symbol { shoots: true, ..foot }, grey, false),
        ("paler: not in the caption", foot, grey, true),
    ];
    for (words, symbol, inks, is_faint) in sides.into_iter().chain(arms) {
        let at = entry(&mut sheet, words);
        sheet.printed_block(block(at), symbol, inks, is_faint);
    }
    let at = entry(&mut sheet, "commander");
    sheet.star(at, grey.fill);
    let at = entry(&mut sheet, "earlier place");
    sheet.outline(block(at), 0.8, grey.line, true);
    let across = |at: Vec2| vec![at - Vec2::X * 13.0, at + Vec2::X * 13.0];
    for (words, is_flight) in [("move", false), ("flight or retreat", true)] {
        let at = entry(&mut sheet, words);
        sheet.move_arrow(across(at), grey, 3.0, is_flight);
    }
    let at = entry(&mut sheet, "blow in flank or rear");
    sheet.blow(at + Vec2::X * 13.0, Vec2::X);
    let has_blows = !scenario.settings.has_bouts();
    for (words, is_running) in
        [("men running", true)].into_iter().chain(has_blows.then_some(("men out of ranks", false)))
    {
        let at = entry(&mut sheet, words);
        [vec2(-2.0, 2.0), vec2(4.0, -2.0), vec2(10.0, 2.0)]
            .into_iter()
            .for_each(|it| sheet.man(at + it, grey, is_running));
    }
    if has_blows {
        let at = entry(&mut sheet, "base");
        sheet.house(at, grey.fill);
    }
    if land.relief.is_some() {
        let at = entry(&mut sheet, "contour, in metres");
        sheet.line(across(at), 1.2, CONTOUR, false);
    }
    let grounds =
        GROUNDS.iter().filter(|it| land.features.iter().any(|feature| feature.ground == it.ground));
    let grounds: Vec<_> =
        grounds.map(|it| (it, entry(&mut sheet, it.name) - vec2(12.0, 6.0))).collect();
    let content = html! {
        (markup(&sheet.marks))
        @for (style, at) in grounds { (printed_area(style, &format!("M{} {}h24v12h-24Z", at.x, at.y))) }
    };
    (content, next.y + ROW / 2.0)
}
