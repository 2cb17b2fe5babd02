//! Draws the manual's diagram from `assets/states.ron`, and fails when the two differ.

use maud::html;

use crate::{format::Node, scenario::Scenario};

/// In pixels.
const ROW: usize = 40;
const WIDTH: usize = 1040;

/// One row for each arc, strongest first. Neighbouring arcs from the same states share a box.
fn draw(scenario: &Scenario) -> String {
    let mut arcs: Vec<_> = scenario.settings.arcs.iter().collect();
    arcs.sort_by(|(_, a), (_, b)| b.score.total_cmp(&a.score));
    let list = |nodes: &[Node]| nodes.iter().map(Node::to_string).collect::<Vec<_>>().join(", ");
    let sources: Vec<_> = (arcs.iter())
        .map(|(_, arc)| match (&arc.from, &arc.duty) {
            (Some(from), _) => format!("In: {}", list(from)),
            (None, Some(duty)) => format!("Duty: {}", list(duty)),
            (None, None) => "In any built-in state".into(),
        })
        .collect();
    let boxes = sources.chunk_by(PartialEq::eq).scan(0, |row, alike| {
        *row += alike.len();
        Some((*row - alike.len(), alike))
    });
    let state = |x: usize, row: usize, width: usize, rows: usize, fill: &str, words: &str| {
        html! {
            rect x=(x) y=(row * ROW + 8) width=(width) height=(rows * ROW - 6) rx="8" fill=(fill) stroke="#555" {}
            text x=(x + width / 2) y=(row * ROW + rows * ROW / 2 + 10) text-anchor="middle" { (words) }
        }
    };
    let height = arcs.len() * ROW + 10;
    let picture = html! {
        svg xmlns="http://www.w3.org/2000/svg" width=(WIDTH) height=(height) font-family="sans-serif" font-size="13" {
            rect width=(WIDTH) height=(height) fill="#fff" {}
            @for (row, alike) in boxes { (state(8, row, 262, alike.len(), "#eef2f7", &alike[0])) }
            @for (row, (name, arc)) in arcs.iter().enumerate() {
                path d=(format!("M270 {}H918m-8 -4l8 4l-8 4", row * ROW + 28)) fill="none" stroke="#555" {}
                text x="280" y=(row * ROW + 22) font-size="11" {
                    tspan font-weight="bold" { (name) " " (arc.score) ":\u{a0}" }
                    (arc.when.as_ref().map_or("always".into(), Node::to_string))
                }
                (state(920, row, 112, 1, "#fdf0cf", &arc.to.to_string()))
            }
        }
    };
    picture.into_string().replace("</text>", "</text>\n") + "\n"
}

#[test]
fn the_manuals_diagram_is_drawn_from_the_network() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/images/states.svg");
    let drawn = draw(&Scenario::parse("defaults", "()", &[]).unwrap());
    if std::env::var_os("REDRAW").is_some() {
        std::fs::write(path, &drawn).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == drawn, "run `REDRAW=1 cargo test diagram`");
}
