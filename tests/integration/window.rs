//! The real window, on an X server of its own. These need Xvfb, xdotool, ImageMagick and a Vulkan
//! driver, so they run only when asked for: `cargo test window:: -- --ignored`.

use std::{
    process::{Command, Stdio},
    thread::sleep,
    time::Duration,
};

use bevy::math::{UVec2, Vec2, uvec2};
use image::RgbImage;
use warhive::Side;

use crate::{
    sandbox::Sandbox,
    support::{assert_mentions, result_of, warhive},
    x_server::{Desktop, Process},
};

/// The part of the window that the panels leave, less its foot.
const FIELD: (UVec2, UVec2) = (uvec2(0, 92), uvec2(975, 570));

/// The squares of the field, each about a body wide, that hold some of a side's colour.
fn patches(picture: &RgbImage, side: Side) -> Vec<Vec2> {
    const SQUARE: u32 = 12;
    let is_theirs = |pixel: &UVec2| {
        let [red, green, blue] = picture[(pixel.x, pixel.y)].0;
        match side {
            Side::Defenders => red < 100 && blue > 180,
            Side::Aggressors => red > 200 && (100..175).contains(&green) && blue < 70,
        }
    };
    let pixels =
        (FIELD.0.y..FIELD.1.y).flat_map(|y| (FIELD.0.x..FIELD.1.x).map(move |x| uvec2(x, y)));
    let squares = pixels.filter(is_theirs).map(|pixel| (pixel / SQUARE * SQUARE).to_array());
    let squares: std::collections::BTreeSet<_> = squares.collect();
    squares.into_iter().map(|square| UVec2::from(square).as_vec2()).collect()
}

/// More than the flag on a castle could account for.
fn shows_both_armies(picture: &RgbImage) -> bool {
    Side::BOTH.into_iter().all(|side| patches(picture, side).len() >= 60)
}

fn centre(picture: &RgbImage, side: Side) -> Vec2 {
    let patches = patches(picture, side);
    patches.iter().sum::<Vec2>() / patches.len() as f32
}

#[test]
#[ignore = "needs Xvfb"]
fn a_battle_opens_with_both_armies_in_view() {
    let desktop = Desktop::start();
    assert!(!shows_both_armies(&desktop.screenshot()));
    let _window = desktop.open("pitched --paused");
    let picture = desktop.wait_for("both armies", shows_both_armies);
    assert!(centre(&picture, Side::Defenders).x + 300.0 < centre(&picture, Side::Aggressors).x);
}

#[test]
#[ignore = "needs Xvfb"]
fn the_pointer_moves_the_camera_over_the_field_and_never_over_a_panel() {
    let desktop = Desktop::start();
    let _window = desktop.open("pitched --paused");
    desktop.wait_for("both armies", shows_both_armies);
    sleep(Duration::from_secs(2));
    let before = centre(&desktop.screenshot(), Side::Defenders);
    let has_moved = |picture: &RgbImage| centre(picture, Side::Defenders).distance(before) > 15.0;
    let drag_from = |x: u32, y: u32| {
        desktop.xdotool(&format!(
            "mousemove {x} {y} sleep 0.5 mousedown 1 sleep 0.5 mousemove {} {y} sleep 0.5 \
             mousemove {} {y} sleep 0.5 mouseup 1",
            x - 40,
            x - 80
        ));
    };

    // The timeline, which a drag would scrub, and empty parts of the side panel and the top bar.
    desktop.xdotool("mousemove 500 705 sleep 0.5 click --repeat 4 4");
    for (x, y) in [(1150, 650), (1180, 4)] {
        desktop.xdotool(&format!("mousemove {x} {y} sleep 0.5 click --repeat 4 4"));
        drag_from(x, y);
        assert!(!has_moved(&desktop.screenshot()), "the pointer at ({x}, {y}) moved the camera");
    }
    drag_from(500, 300);
    desktop.wait_for("the field dragged", has_moved);
}

#[test]
#[ignore = "needs Xvfb"]
fn a_person_can_take_over_the_general_and_order_the_army_somewhere() {
    let desktop = Desktop::start();
    let _window = desktop.open(
        "pitched --paused --set aggressors.general.plan=KeepPlace --set command.doctrine=Paper",
    );
    desktop.wait_for("both armies", shows_both_armies);
    desktop.focus();
    // The General's banner, which flies well above him.
    desktop.click(100, 355);
    desktop.xdotool("key t sleep 1 key space");
    desktop.xdotool("sleep 1 mousemove 700 300 sleep 0.5 click --repeat 3 5 sleep 3");
    // His card and the castle, on the left, are blue too.
    let northmost = |picture: &RgbImage| {
        let line = patches(picture, Side::Defenders).into_iter().filter(|patch| patch.x > 340.0);
        line.map(|patch| patch.y).fold(f32::MAX, f32::min)
    };
    let before = northmost(&desktop.screenshot());

    // "Send to a place", and then the ground to the north.
    desktop.xdotool("mousemove 90 639 sleep 1 click 1 sleep 1 mousemove 620 130 sleep 1 click 1");
    desktop.wait_for("the line march north", |picture| northmost(picture) < before - 100.0);
}

fn has_the_sides_cards(picture: &RgbImage) -> bool {
    [135, 150].iter().all(|&y| picture[(picture.width() - 16, y)].0 == [38, 43, 49])
}

fn gap(picture: &RgbImage) -> f32 {
    centre(picture, Side::Aggressors).x - centre(picture, Side::Defenders).x
}

#[test]
#[ignore = "needs Xvfb"]
fn scrubbing_picking_and_every_panel_and_layer_leave_the_battle_as_it_was() {
    let desktop = Desktop::start();
    let frontal = "doctrines.Balanced.manoeuvres=[FrontalAttack]";
    let arguments = format!("pitched --set {frontal} --paused --speed 64 --exit-at-end");
    let mut window = desktop.command(env!("CARGO_BIN_EXE_warhive"), &arguments);
    let mut window = Process(window.stdout(Stdio::piped()).spawn().unwrap());
    let opening = desktop.wait_for("both armies", shows_both_armies);
    desktop.focus();

    desktop.click(115, 705);
    desktop.wait_for("the melee", |picture| gap(picture) < gap(&opening) / 2.0);
    desktop.xdotool("mousedown 1 sleep 1 mousemove 30 705");
    desktop.wait_for("the advance", |picture| gap(picture) > gap(&opening) / 2.0);
    // The handle ends where it is let go, though no frame was drawn on the way there.
    desktop.xdotool("mousemove 60 705 sleep 2 mousemove 2 705 mouseup 1");
    let again = desktop
        .wait_for("the opening again", |picture| (gap(picture) - gap(&opening)).abs() < 50.0);

    // The Unit tab takes the place of the sides' cards.
    assert!(has_the_sides_cards(&again));
    let Vec2 { x, y } = patches(&again, Side::Aggressors)[30];
    desktop.click(x as u32 + 6, y as u32 + 6);
    desktop.wait_for("the inspector", |picture| !has_the_sides_cards(picture));

    desktop.click(90, 705);
    desktop.xdotool("key 2 3 4 5 6 7 8 g m h period period comma sleep 1 key h");
    for tab in [1050, 1090, 1130, 1175, 1222, 1010] {
        desktop.click(tab, 58);
    }
    desktop.xdotool("key space");
    let output = window.0.stdout.take().unwrap();
    let has_ended = (0..600).any(|_| {
        window.0.try_wait().unwrap().is_some() || {
            sleep(Duration::from_millis(500));
            false
        }
    });
    assert!(has_ended, "the battle never ended");
    let watched: serde_json::Value = serde_json::from_reader(output).unwrap();
    assert_eq!(
        watched["state_hash"],
        result_of(warhive(&["run", "pitched", "--set", frontal, "--json"]))["state_hash"]
    );
}

#[test]
#[ignore = "needs Xvfb"]
fn saving_the_file_restarts_the_battle_and_breaking_it_shows_the_error() {
    let (desktop, folder) = (Desktop::start(), tempfile::tempdir().unwrap());
    let (path, draft) = (folder.path().join("mine.ron"), folder.path().join("draft"));
    let save = |count: &str| {
        let text =
            format!("(opening: Pitched, defenders: (units: [(role: Militia, count: {count})]))");
        std::fs::write(&draft, text).and_then(|()| std::fs::rename(&draft, &path)).unwrap();
    };
    // Against the other army in the same picture, since the first frames may have only labels.
    let is_outnumbered = |picture: &RgbImage| {
        2 * patches(picture, Side::Defenders).len() < patches(picture, Side::Aggressors).len()
    };
    let has_error = |picture: &RgbImage| {
        picture.pixels().filter(|pixel| pixel.0 == [255, 122, 110]).count() > 100
    };
    save("40");
    let mut window = desktop.command(env!("CARGO_BIN_EXE_warhive"), "mine.ron --paused");
    let _window = Process(window.current_dir(&folder).spawn().unwrap());
    desktop.wait_for("even armies", |it| shows_both_armies(it) && !is_outnumbered(it));

    save("10");
    desktop.wait_for("a smaller army", is_outnumbered);
    save("many");
    let broken = desktop.wait_for("the error", has_error);
    assert!(!patches(&broken, Side::Aggressors).is_empty());
    save("40");
    desktop.wait_for("the first army again", |picture| {
        !has_error(picture) && shows_both_armies(picture)
    });
}

#[test]
#[ignore = "needs Xvfb"]
fn a_survey_shows_a_battle_and_saves_both_sides_ratings_before_the_next() {
    let (desktop, folder) = (Desktop::start(), tempfile::tempdir().unwrap());
    let mut window = desktop.command(env!("CARGO_BIN_EXE_warhive"), "survey pitched --out a.csv");
    let _window = Process(window.current_dir(&folder).spawn().unwrap());
    let has_questions = |picture: &RgbImage| {
        [(560, 230), (900, 530)].iter().all(|&at| picture[at].0 == [24, 27, 31])
    };
    desktop.wait_for("both armies", shows_both_armies);
    desktop.click(450, 395);
    desktop.wait_for("the questions", has_questions);
    for y in (275..).step_by(32).take(8) {
        desktop.click(688, y);
        desktop.click(932, y);
    }
    desktop.click(390, 528);
    desktop.wait_for("the next battle", |picture| !has_questions(picture));
    let answers = std::fs::read_to_string(folder.path().join("a.csv")).unwrap();
    let rows: Vec<_> = answers.lines().skip(1).collect();
    assert!(rows.len() == 2 && rows[0].ends_with(",defenders,3,3,3,3,3,3,3,3"), "{answers}");
    assert!(rows[1].ends_with(",aggressors,5,5,5,5,5,5,5,5"), "{answers}");
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn a_recording_is_a_gif_that_runs_to_the_end_at_the_speed_asked_for() {
    let folder = tempfile::tempdir().unwrap();
    warhive(&["record", "last-stand", "--speed", "32", "--out", "film.gif"])
        .current_dir(&folder)
        .assert()
        .success();
    let film =
        gif::Decoder::new(std::fs::File::open(folder.path().join("film.gif")).unwrap()).unwrap();
    let frames: Vec<_> = film.into_iter().map(Result::unwrap).collect();
    let seconds = result_of(warhive(&["run", "last-stand", "--json"]))["seconds"].as_f64().unwrap();
    assert_eq!(frames.len(), (seconds / 3.2).ceil() as usize + 1);
    assert!(frames.windows(2).all(|pair| pair[0].buffer != pair[1].buffer));
}

#[test]
#[ignore = "needs a Vulkan driver and ffmpeg"]
fn an_mp4_has_every_frame_whatever_it_is_called_and_replaces_an_earlier_one() {
    let (folder, name) = (tempfile::tempdir().unwrap(), "-i a: $(b).MP4");
    for _ in 0..2 {
        let out = format!("--out={name}");
        let line = ["record", "last-stand", "--set", "time_limit=8", "--speed", "32", &out];
        warhive(&line).current_dir(&folder).assert().success();
    }
    let probe = std::process::Command::new("ffprobe")
        .args(["-v", "error", "-show_entries", "stream=width,height,nb_frames", "-of", "csv=p=0"])
        .arg(folder.path().join(name))
        .output();
    // Five frames of the battle, and five seconds of its result.
    assert_eq!(String::from_utf8_lossy(&probe.unwrap().stdout).trim(), "1280,720,105");
}

#[test]
#[ignore = "needs Xvfb"]
fn the_window_fights_the_same_battle_as_run_at_any_speed() {
    let desktop = Desktop::start();
    for (scenario, speed) in
        [("last-stand", "1"), ("last-stand", "64"), ("raid", "64"), ("ambush", "64")]
    {
        let mut window = warhive(&[scenario, "--speed", speed, "--exit-at-end"]);
        window.env("DISPLAY", &desktop.display);
        let output = window.assert().success().get_output().clone();
        assert!(!String::from_utf8_lossy(&output.stderr).contains("No window"));
        let watched: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        let headless = result_of(warhive(&["run", scenario, "--json"]));
        assert_eq!(watched["state_hash"], headless["state_hash"], "{scenario} at {speed}×");
    }
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn a_shot_needs_no_display_and_shows_both_armies() {
    let folder = tempfile::tempdir().unwrap();
    let arguments = ["shot", "pitched", "--at", "3", "--out", "shot.png"];
    warhive(&arguments).current_dir(&folder).assert().success();
    assert!(shows_both_armies(&image::open(folder.path().join("shot.png")).unwrap().into_rgb8()));
}

#[test]
#[ignore = "needs Xvfb"]
fn with_no_graphics_adapter_the_window_says_what_to_install_and_runs_headless() {
    let desktop = Desktop::start();
    let mut window = warhive(&["last-stand"]);
    window.env("DISPLAY", &desktop.display).env("WGPU_BACKEND", "vulkan");
    window.env("VK_DRIVER_FILES", "none").env("VK_ICD_FILENAMES", "none");
    let output = window.assert().success().get_output().clone();
    assert!(String::from_utf8_lossy(&output.stderr).contains("mesa-vulkan-drivers"));
    assert!(String::from_utf8_lossy(&output.stdout).contains("The aggressors win"));
}

#[test]
#[ignore = "needs Xvfb"]
fn the_horde_shows_both_armies_from_afar_and_its_frames_can_be_timed() {
    let desktop = Desktop::start();
    let window = desktop.open("horde --paused");
    let picture = desktop.wait_for("both armies", shows_both_armies);
    assert!(centre(&picture, Side::Defenders).x < centre(&picture, Side::Aggressors).x);
    drop(window);

    let timing = desktop.command(env!("CARGO_BIN_EXE_warhive"), "horde --time-frames 0.5");
    let times = result_of(timing.into());
    assert!(times["seconds"] == 0.5 && times["units"] == 40_000 && times["median_ms"].is_f64());
}

/// Nobody attacks unless he is told to, so a win is the player's.
const STAND_OFF: &str = "// Mine.
(opening: Pitched, time_limit: 900, morale: (enabled: true), unit: (sight: 90), map: (size: (300, 200)),
 defenders: (assaults: false, groups: [(name: Ours, units: [(role: Infantry, count: 90)], at: (100, 100))]),
 aggressors: (general: (at: (230, 100), plan: KeepPlace), retreat: (c1: false), groups: [
    (name: Theirs, units: [(role: Militia, count: 50)], at: (170, 100), plan: KeepPlace),
    (name: Unseen, units: [(role: Militia, count: 4)], at: (280, 185), plan: KeepPlace)]))";

/// The middle of the largest blot of a side's colour, which on the staff map is its block.
fn block(picture: &RgbImage, side: Side) -> Option<UVec2> {
    let all = patches(picture, side);
    let near =
        |spot: &Vec2| Vec::from_iter(all.iter().copied().filter(|it| it.distance(*spot) < 40.0));
    let blot = all.iter().map(near).max_by_key(Vec::len).filter(|it| it.len() >= 6)?;
    Some((blot.iter().sum::<Vec2>() / blot.len() as f32).as_uvec2() + 6)
}

#[test]
#[ignore = "needs Xvfb"]
fn a_person_commands_under_fog_with_the_mouse_wins_and_saves_a_battle_that_runs_to_the_same_hash() {
    let (desktop, sandbox) = (Desktop::start(), Sandbox::new());
    sandbox.write("s.ron", STAND_OFF);
    assert!(result_of(sandbox.command("run s.ron --json --ticks 4000"))["winner"].is_null());
    let mut window =
        desktop.command(env!("CARGO_BIN_EXE_warhive"), "s.ron --command defenders --speed 2");
    let _window = Process(window.current_dir(&sandbox.0).spawn().unwrap());
    desktop.wait_for("both blocks", |it| Side::BOTH.iter().all(|&side| block(it, side).is_some()));
    desktop.focus();
    let drag = |from: UVec2, to: UVec2| {
        let [from, middle, to] =
            [from, (from + to) / 2, to].map(|it| format!("mousemove {} {} sleep 0.6", it.x, it.y));
        desktop.xdotool(&format!("{from} mousedown 1 sleep 0.6 {middle} {to} mouseup 1 sleep 0.6"));
    };
    let paused = || {
        desktop.xdotool("sleep 2 key space sleep 3");
        let picture = desktop.screenshot();
        Side::BOTH.map(|side| block(&picture, side).unwrap())
    };

    let [ours, _] = paused();
    desktop.click(ours.x, ours.y);
    drag(ours + uvec2(130, 0) - uvec2(0, 100), ours + uvec2(130, 100));
    desktop.xdotool("key space");
    desktop.wait_for("the body at its post", |it| {
        block(it, Side::Defenders).is_some_and(|it| it.x > ours.x + 30)
    });
    let [ours, theirs] = paused();
    drag(ours, theirs);
    desktop.xdotool("key space bracketright bracketright bracketright bracketright");
    desktop.wait_for("the fog lift at the end", has_the_sides_cards);
    desktop.xdotool("keydown ctrl sleep 1 key s sleep 1 keyup ctrl");
    desktop.wait_for("the battle saved", |_| !sandbox.read("warhive-1.ron").is_empty());

    let (saved, result) =
        (sandbox.read("warhive-1.ron"), result_of(sandbox.command("run warhive-1.ron --json")));
    assert_eq!(result["winner"], "defenders");
    let reached = format!("reached: Some(({}, {}))", result["ticks"], result["state_hash"]);
    assert_mentions(&saved, &["// Mine.", "frontage: Some", "gait: Attack", &reached]);
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn moving_an_unseen_enemy_does_not_change_the_fogged_picture() {
    let sandbox = Sandbox::new();
    sandbox.write("s.ron", STAND_OFF);
    let shot = |arguments: &str| {
        sandbox.run(&format!("shot s.ron --at 20 --out shot.png {arguments}"));
        image::open(sandbox.0.path().join("shot.png")).unwrap().into_rgb8()
    };
    let (fogged, moved) = (shot("--fog defenders"), "--set aggressors.groups.Unseen.at=(270,20)");
    assert!(fogged == shot(&format!("--fog defenders {moved}")));
    assert!(fogged != shot("--fog defenders --set aggressors.groups.Unseen.at=(150,140)"));
    assert!(shot("") != shot(moved));
}

#[test]
#[ignore = "needs Xvfb"]
fn on_a_small_screen_a_newcomer_sees_the_whole_window_and_can_open_a_battle_from_the_gallery() {
    let desktop = Desktop::of_size("1024x600");
    let mut window = Command::new(env!("CARGO_BIN_EXE_warhive"));
    let _window = Process(
        window.env("DISPLAY", &desktop.display).env_remove("WAYLAND_DISPLAY").spawn().unwrap(),
    );
    let has_panels = |picture: &RgbImage| {
        [(3, 597), (1021, 597), (1021, 3)].iter().all(|&at| picture[at].0 == [24, 27, 31])
    };
    desktop.wait_for("the timeline and the panel", has_panels);
    let has_paper = |picture: &RgbImage| {
        picture.pixels().filter(|it| it.0 == [0xEE, 0xF0, 0xDC]).count() > 80_000
    };
    assert!(!has_paper(&desktop.screenshot()));
    desktop.click(800, 230);
    desktop.wait_for("the staff map of another battle", has_paper);
}
