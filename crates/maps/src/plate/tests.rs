//! Plates, measured as they are printed: with the real font.

use resvg::usvg;
use warhive_scenario::{Scenario, ScenarioSource};

use super::*;
use crate::{sheet::Mark, svg::parsed};

fn fought(scenario: &Scenario, seed: u64) -> (Battle, History) {
    let mut battle = Battle::new(scenario, seed);
    let mut history = History::new(&battle);
    while battle.outcome().is_none() {
        history.step(&mut battle);
    }
    (battle, history)
}

/// Two to six bodies a side, whose names may be long, of wide letters or of one word.
fn drawn(seed: usize) -> Scenario {
    let name = |number: usize| match (seed + number) % 4 {
        0 => format!("{}{number}", ["W", "Ш", "O"][seed % 3].repeat(36)),
        1 => format!("The second of the King's own guard {number}"),
        _ => format!("No {number}"),
    };
    let army = |first: usize, plan: &str| {
        let (east, facing) = if first == 0 { (600, "East") } else { (1_000, "West") };
        let group = |it: usize| {
            let role = ["Hoplite", "Cavalry", "Warrior", "Archer", "Legionary"][(it + seed) % 5];
            format!(
                "(name: {:?}, units: [(role: {role}, count: {})], ranks: 8, at: ({}, {}), facing: {facing})",
                name(first + it),
                120 * (1 + (it * 7 + seed) % 9),
                east,
                600 + 330 * it
            )
        };
        let groups = Vec::from_iter((0..2 + (seed + first) % 5).map(group)).join(", ");
        format!(
            "(name: {:?}, general: {:?}, groups: [{groups}], command: (doctrine: Stubborn, opens_with: {plan}))",
            name(first + 8),
            name(first + 9)
        )
    };
    let plans = ["FlankAttack", "FrontalAttack", "DoubleEnvelopment"];
    let text = format!(
        "(name: {:?}, opening: Pitched, resolution: 64, defenders: {}, aggressors: {}, map: (size: (1600, 2900), \
         labels: {{ {:?}: (800, 1200) }}, terrain: [Hill(Oval((900, 1100), (300, 500)), 30), Forest(Oval((700, 1500), (90, 90)))]))",
        name(30),
        army(0, plans[seed % 3]),
        army(11, plans[seed / 3 % 3]),
        name(31)
    );
    Scenario::parse("a drawn battle", &text, &[]).unwrap_or_else(|error| panic!("{error}"))
}

/// Each piece of text with its box.
fn texts(group: &usvg::Group, found: &mut Vec<(String, Rect)>) {
    for node in group.children() {
        match node {
            usvg::Node::Group(group) => texts(group, found),
            usvg::Node::Text(text) => {
                let ink = text.abs_bounding_box();
                found.push((
                    text.chunks()[0].text().into(),
                    Rect::new(ink.left(), ink.top(), ink.right(), ink.bottom()),
                ));
            }
            _ => {}
        }
    }
}

fn assert_legible(plate: &Plate, name: &str) {
    let size = vec2(COLUMN, MAP_HEIGHT.0);
    let maps = plate.maps(size).1.into_iter().map(|it| page("", size, 1_000.0, it));
    // A map's own text may not be cut off by its frame, so each is also measured alone.
    let whole = plate.svg();
    for (svg, is_whole) in maps.map(|it| (it, false)).chain([(whole, true)]) {
        let (tree, mut found) = (parsed(&svg).unwrap(), Vec::new());
        texts(tree.root(), &mut found);
        assert!(found.len() > if is_whole { 30 } else { 2 }, "{name}");
        let frame = Rect::new(0.0, 0.0, tree.size().width(), tree.size().height());
        for (index, (words, room)) in found.iter().enumerate() {
            assert_eq!(frame.intersect(*room), *room, "{name}: `{words}` leaves its frame");
            let other = found[..index].iter().find(|it| !it.1.intersect(*room).is_empty());
            assert!(other.is_none(), "{name}: `{words}` covers {other:?}");
        }
    }
    for (sheet, scene) in plate.sheets(size).iter().zip(&plate.scenes) {
        let blocks = sheet.blocks(scene.now());
        for (index, (id, block)) in blocks.iter().enumerate() {
            let mut others = blocks[..index].iter().filter(|it| it.0 != *id);
            assert!(
                others.all(|it| block.gap(&it.1).0 >= -0.5),
                "{name}: {id:?} is drawn through another"
            );
        }
    }
}

#[test]
fn no_label_covers_another_or_leaves_its_panel_and_no_block_is_drawn_through_another() {
    for seed in 0..16 {
        let (battle, history) = fought(&drawn(seed), seed as u64);
        assert_legible(
            &Plate::new(&battle, &history, 2 + seed as u8 % 7),
            &format!("battle {seed}"),
        );
    }
    for name in ["raid", "cannae", "thermopylae"] {
        let (battle, history) = fought(&ScenarioSource::built_in(name).load().unwrap(), 1);
        let plate = Plate::new(&battle, &history, USUAL_PHASES);
        assert_legible(&plate, name);
        assert!(plate.svg().contains(r#"width="210mm" height="297mm""#), "{name} is not on A4");
    }
}

#[test]
fn a_scale_bar_is_as_long_as_it_says_on_the_real_ground() {
    for (shrink, scale, turn) in
        [(1.0, 0.21, Vec2::X), (5.0, 0.6, Vec2::Y), (0.5, 4.0, Vec2::X), (100.0, 0.03, Vec2::Y)]
    {
        let mut sheet =
            Sheet::turned(Rect::new(0.0, 0.0, COLUMN, 250.0), vec2(500.0, 400.0), scale, turn);
        sheet.shrink = shrink;
        sheet.scale_bar();
        let [.., Mark::Line { points, .. }, Mark::Text { words, .. }] = &sheet.marks[..] else {
            panic!("no bar")
        };
        let (number, unit) = words.split_once(' ').unwrap();
        let metres = number.parse::<f32>().unwrap() * if unit == "km" { 1_000.0 } else { 1.0 };
        let on_the_map = sheet.at(Vec2::ZERO).distance(sheet.at(Vec2::X * metres / shrink));
        assert!(
            (points[0].distance(points[3]) - on_the_map).abs() < 0.01 && on_the_map > 40.0,
            "{words}"
        );
    }
}
