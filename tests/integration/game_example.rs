//! Plays `examples/game` in a real window. `cargo test` builds it, and `.ci/run` runs this.

use std::path::Path;

use image::RgbImage;

use crate::x_server::{Desktop, Process};

/// How far east the bluest pixels reach.
fn blue_front(picture: &RgbImage) -> u32 {
    let blue = picture.enumerate_pixels().filter(|(.., it)| it[2] > 200 && it[0] < 120);
    blue.map(|(x, ..)| x).max().unwrap_or(0)
}

#[test]
#[ignore = "needs Xvfb"]
fn the_game_draws_takes_an_order_saves_and_loads() {
    let (desktop, folder) = (Desktop::start(), tempfile::tempdir().unwrap());
    let program = Path::new(env!("CARGO_BIN_EXE_warhive")).with_file_name("examples/game");
    let _game = Process(
        desktop.command(program.to_str().unwrap(), "").current_dir(&folder).spawn().unwrap(),
    );
    let start = blue_front(&desktop.wait_for("the blue army", |it| blue_front(it) > 0));
    desktop.focus();
    // It begins paused, so the battle does not depend on how soon the orders are given.
    desktop.click(start, 360);
    desktop.xdotool(&format!("mousemove {} 300 sleep 0.6 click 3 sleep 0.6 key r s", start + 150));
    desktop.wait_for("a saved battle", |_| folder.path().join("game.ron").exists());

    desktop.xdotool("key space");
    desktop.wait_for("a body on the march", |it| blue_front(it) > start + 40);
    desktop.xdotool("key space l");
    desktop.wait_for("the battle as it was saved", |it| (1..start + 20).contains(&blue_front(it)));
    let saved = std::fs::read_to_string(folder.path().join("game.ron")).unwrap();
    assert!(saved.contains(r#"name: "is_raining", value: "(true)""#), "{saved:.2000}");
    assert!(saved.contains("Place(officer: 0"), "{saved:.2000}");
}
