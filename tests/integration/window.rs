//! The real window, on an X server of its own. These need Xvfb, xdotool, ImageMagick and a Vulkan
//! driver, so they run only when asked for: `cargo test window:: -- --ignored`.

use std::{
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
    thread::sleep,
    time::Duration,
};

use bevy::math::{UVec2, Vec2, uvec2};
use image::RgbImage;
use warhive::Side;

use crate::support::{result_of, warhive};

/// The part of the window that the panels leave, less the briefing.
const FIELD: (UVec2, UVec2) = (uvec2(0, 44), uvec2(975, 570));

/// A process that ends with the test, whether that passes or not.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

struct Desktop {
    display: String,
    _server: Process,
}

impl Desktop {
    fn start() -> Self {
        let mut server = Command::new("Xvfb");
        server.args(["-displayfd", "1", "-screen", "0", "1280x720x24", "-noreset"]);
        let mut server = Process(server.stdout(Stdio::piped()).spawn().expect("Xvfb starts"));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next();
        Self { display: format!(":{}", number.unwrap().unwrap()), _server: server }
    }

    fn command(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(arguments.split(' '));
        command.env("DISPLAY", &self.display).env_remove("WAYLAND_DISPLAY");
        command
    }

    fn open(&self, arguments: &str) -> Process {
        Process(self.command(env!("CARGO_BIN_EXE_warhive"), arguments).spawn().unwrap())
    }

    fn xdotool(&self, arguments: &str) {
        assert!(self.command("xdotool", arguments).status().unwrap().success());
    }

    fn click(&self, x: u32, y: u32) {
        self.xdotool(&format!("mousemove {x} {y} sleep 0.6 click 1 sleep 0.6"));
    }

    /// With no window manager, nothing else gives the window the keys.
    fn focus(&self) {
        self.xdotool("search --name Warhive windowfocus");
    }

    fn screenshot(&self) -> RgbImage {
        let png = self.command("import", "-silent -window root png:-").output().unwrap();
        image::load_from_memory(&png.stdout).unwrap().into_rgb8()
    }

    /// Takes screenshots until one is as wanted.
    fn wait_for(&self, what: &str, is_wanted: impl Fn(&RgbImage) -> bool) -> RgbImage {
        let screenshots = (0..240).map(|_| {
            sleep(Duration::from_millis(500));
            self.screenshot()
        });
        { screenshots }.find(is_wanted).unwrap_or_else(|| panic!("the window never showed {what}"))
    }
}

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
    let _window = desktop.open("pitched --paused --set aggressors.general.plan=KeepPlace");
    let opening = desktop.wait_for("both armies", shows_both_armies);
    // The General stands alone behind the line, and his banner is above him.
    let blue = patches(&opening, Side::Defenders);
    let behind = blue.iter().filter(|patch| patch.x < blue[0].x + 20.0);
    let Vec2 { x, y } = *behind.max_by(|a, b| a.y.total_cmp(&b.y)).unwrap();
    desktop.focus();
    desktop.xdotool(&format!(
        "mousemove {} {y} sleep 1 click 1 sleep 1 key t sleep 1 key space",
        x + 6.0
    ));
    desktop.xdotool("sleep 1 mousemove 700 300 sleep 0.5 click --repeat 3 5 sleep 3");
    // His card and the castle, on the left, are blue too.
    let northmost = |picture: &RgbImage| {
        let line = patches(picture, Side::Defenders).into_iter().filter(|patch| patch.x > 400.0);
        line.map(|patch| patch.y).fold(f32::MAX, f32::min)
    };
    let before = northmost(&desktop.screenshot());

    // "Send to a place", and then the ground to the north.
    desktop.xdotool("mousemove 90 646 sleep 1 click 1 sleep 1 mousemove 620 130 sleep 1 click 1");
    desktop.wait_for("the line march north", |picture| northmost(picture) < before - 100.0);
}

fn gap(picture: &RgbImage) -> f32 {
    centre(picture, Side::Aggressors).x - centre(picture, Side::Defenders).x
}

#[test]
#[ignore = "needs Xvfb"]
fn scrubbing_picking_and_every_panel_and_layer_leave_the_battle_as_it_was() {
    let desktop = Desktop::start();
    let mut window =
        desktop.command(env!("CARGO_BIN_EXE_warhive"), "pitched --paused --speed 64 --exit-at-end");
    let mut window = Process(window.stdout(Stdio::piped()).spawn().unwrap());
    let opening = desktop.wait_for("both armies", shows_both_armies);
    desktop.focus();

    desktop.click(400, 705);
    desktop.wait_for("the melee", |picture| gap(picture) < 150.0);
    desktop.xdotool(
        "mousedown 1 sleep 0.5 mousemove 200 705 sleep 0.5 mousemove 2 705 sleep 0.5 mouseup 1",
    );
    let again = desktop
        .wait_for("the opening again", |picture| (gap(picture) - gap(&opening)).abs() < 20.0);

    // A picked unit has a card in the field's corner, where there was grass.
    let has_card = |picture: &RgbImage| {
        picture[(150, 630)].0.iter().all(|&part| part < 45) && picture[(20, 640)].0[1] < 45
    };
    assert!(!has_card(&again));
    let Vec2 { x, y } = centre(&again, Side::Defenders);
    desktop.click(x as u32 + 6, y as u32);
    desktop.wait_for("the picked unit's card", has_card);

    desktop.click(300, 705);
    desktop.xdotool("key 2 3 4 5 6 7 8 g h period period comma sleep 1 key h");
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
        result_of(warhive(&["run", "pitched", "--json"]))["state_hash"]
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
    let blue = |picture: &RgbImage| patches(picture, Side::Defenders).len();
    let has_error = |picture: &RgbImage| {
        picture.pixels().filter(|pixel| pixel.0 == [255, 122, 110]).count() > 100
    };
    save("40");
    let mut window = desktop.command(env!("CARGO_BIN_EXE_warhive"), "mine.ron --paused");
    let _window = Process(window.current_dir(&folder).spawn().unwrap());
    let first = desktop.wait_for("both armies", shows_both_armies);

    save("10");
    desktop.wait_for("a smaller army", |picture| 2 * blue(picture) < blue(&first));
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
