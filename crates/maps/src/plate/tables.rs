//! The order of battle, and the losses beside history's.

use bevy_math::{Rect, Vec2, vec2};
use warhive_scenario::Side;
use warhive_sim::Battle;
use warhive_story::{Armies, ListedBody, Losses, capitalised, number};

use super::text_sizes::{HEADING, LABEL, TEXT};
use crate::{
    inks::Inks,
    scenes::Scene,
    sheet::{Mark, Rgba},
    svg::width_of,
    text_column::{TextColumn, shortened},
};

/// So many bodies of a side are listed and tagged.
const MOST_LISTED: usize = 12;
const ROW: f32 = 16.0;

/// Those that the captions name, and then the largest.
pub fn listed<'a>(armies: &'a Armies, scenes: &[Scene]) -> Vec<&'a ListedBody> {
    let of = |side| {
        let mut bodies: Vec<_> = armies.bodies.iter().filter(|it| it.id.0 == side).collect();
        bodies.sort_by_key(|body| {
            std::cmp::Reverse((scenes.iter().any(|it| it.chapter.names(body.id)), body.men))
        });
        bodies.truncate(MOST_LISTED);
        bodies.sort_by_key(|it| it.id.1);
        bodies
    };
    Side::BOTH.map(of).concat()
}

pub fn order_of_battle(column: &mut TextColumn, armies: &Armies, listed: &[&ListedBody]) {
    for side in Side::BOTH {
        let (inks, own) =
            (Inks::of(armies.scenario, side), listed.iter().filter(|it| it.id.0 == side));
        column.write(
            &shortened(&capitalised(armies.side(side)), HEADING, column.width),
            HEADING,
            Rgba::BLACK,
        );
        for body in own.clone() {
            let (at, width) = (column.at, column.width);
            let tag = Rect::from_corners(at, at + vec2(24.0, ROW - 2.0));
            column.marks.push(Mark::rectangle(tag, inks.fill, inks.line));
            let men = number(body.men);
            let cells = [
                (12.0 - width_of(&body.tag, LABEL) / 2.0, body.tag.clone(), inks.on_fill),
                (32.0, shortened(&body.name, LABEL, 0.45 * width), Rgba::BLACK),
                (0.68 * width - width_of(&men, LABEL), men, Rgba::BLACK),
                (0.7 * width, shortened(&body.role, LABEL, 0.3 * width), Rgba::GREY),
            ];
            column.marks.extend(cells.map(|(x, words, rgba)| Mark::Text {
                at: at + Vec2::X * x,
                words,
                size: LABEL,
                rgba,
            }));
            column.at.y += ROW;
        }
        let more = armies.bodies.iter().filter(|it| it.id.0 == side).count() - own.count();
        if more > 0 {
            column.write(&format!("and {more} more, which have no tags"), LABEL, Rgba::GREY);
        }
        column.at.y += 5.0;
    }
}

/// A bar for each army, to one scale, with its losses filled in and history's as a bracket under it.
pub fn losses(column: &mut TextColumn, battle: &Battle, armies: &Armies) {
    column.write("The losses", HEADING, Rgba::BLACK);
    let all = Side::BOTH.map(|side| Losses::of(battle, side));
    let most = all
        .iter()
        .map(|it| it.served.max(it.in_history.map_or(0, |it| it.1)))
        .max()
        .unwrap_or(0)
        .max(1);
    for (side, losses) in Side::BOTH.into_iter().zip(all) {
        column.write(&losses.in_words(&armies.side(side)), TEXT, Rgba::BLACK);
        let (at, inks, width) = (column.at, Inks::of(armies.scenario, side), column.width);
        let along = |men: u64, down: f32| at + vec2(width * men as f32 / most as f32, down);
        for (men, fill) in [(losses.served, Rgba::WHITE), (losses.lost, inks.fill)] {
            column.marks.push(Mark::rectangle(
                Rect::from_corners(at, along(men, 9.0)),
                fill,
                inks.line,
            ));
        }
        if let Some((least, most)) = losses.in_history {
            let points =
                vec![along(least, 11.0), along(least, 15.0), along(most, 15.0), along(most, 11.0)];
            column.marks.push(Mark::Line {
                points,
                width: 1.6,
                rgba: Rgba::BLACK,
                is_dashed: false,
            });
        }
        column.at.y += 20.0;
    }
}
