//! What the log says that each body is doing, and the plate that is drawn from it.

use warhive::Battle;
use warhive_story::History;

use crate::{
    sandbox::Sandbox,
    support::{assert_mentions, scripted_hastings},
};

fn log_of(overrides: &[&str]) -> String {
    let mut battle = Battle::new(&scripted_hastings(overrides), 2);
    let mut history = History::new(&battle);
    while battle.seconds() < 141.0 {
        history.step(&mut battle);
    }
    history
        .log()
        .iter()
        .filter(|it| it.line.seconds > 77.0)
        .map(|it| format!("{}\n", it.line))
        .collect()
}

#[test]
fn the_log_tells_of_the_feigned_flight_at_hastings_and_of_a_pursuit_only_if_there_is_one() {
    let (flight, pursuit) =
        ("Bretons: running back as if beaten", "Right fyrd: pursuing their Bretons");
    assert_mentions(&log_of(&[]), &["Bretons: charging their Right fyrd", flight, pursuit]);
    let held = log_of(&["what_if=hold"]);
    assert!(held.contains(flight) && !held.contains(pursuit), "{held}");
}

#[test]
fn a_plate_has_numbered_phases_with_captions_and_keeps_names_as_text() {
    let sandbox = Sandbox::new();
    let battle = "pitched --set morale.enabled=true --set 'name=\"<script>&\"' --set 'defenders.name=\"<b>\"'";
    sandbox.run(&format!("plate {battle} --phases 3 --out p.svg"));
    let svg = sandbox.read("p.svg");
    assert_eq!(svg.matches("class=\"phase\"").count(), 3);
    assert_mentions(
        &svg,
        &["&lt;script&gt;&amp;", "1. The deployment", "3. The ", " chose ", "The losses", "Centre"],
    );
    assert!(!svg.contains("<script") && !svg.contains("<b>"));

    sandbox.run(&format!("plate {battle} --out p.PNG"));
    let png = image::load_from_memory(&std::fs::read(sandbox.0.path().join("p.PNG")).unwrap())
        .unwrap()
        .into_rgb8();
    let is_blue = |pixel: &&image::Rgb<u8>| pixel.0[0] < 60 && pixel.0[2] > 120;
    assert_eq!(png.dimensions(), (2_480, 3_507), "A4, at 300 pixels to the inch");
    assert!(png.pixels().filter(is_blue).count() > 2_000);
    // The title is all that is dark in the top rows, so this is text.
    assert!(png.pixels().take(130 * png.width() as usize).filter(|it| it.0[0] < 90).count() > 300);

    sandbox.refuses("plate s.ron --out p.pdf", "must end in .svg or .png");
    sandbox.refuses("plate s.ron --phases 9 --out p.svg", "2..=8");
}

#[test]
fn any_battle_can_be_drawn() {
    let sandbox = Sandbox::new();
    for battle in [
        "raid",
        "last-stand --phases 8",
        "s.ron --set time_limit=1 --phases 2",
        "s.ron --set command.mode=Leaderless",
    ] {
        sandbox.run(&format!("plate {battle} --out p.svg"));
        assert!(
            sandbox.read("p.svg").contains("1. The deployment")
                && !sandbox.read("p.svg").contains("NaN"),
            "{battle}"
        );
    }
}
