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
const FIELD: (UVec2, UVec2) = (uvec2(0, 44), uvec2(985, 590));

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

    // Empty parts of the side panel and of the top bar.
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
    desktop.xdotool("search --name Warhive windowfocus");
    desktop.xdotool(&format!(
        "mousemove {} {y} sleep 1 click 1 sleep 1 key t sleep 1 key space",
        x + 6.0
    ));
    desktop.xdotool("sleep 1 mousemove 700 300 sleep 0.5 click --repeat 3 5 sleep 3");
    let before = centre(&desktop.screenshot(), Side::Defenders);

    // "Send to a place", and then the ground to the north.
    desktop.xdotool("mousemove 90 674 sleep 1 click 1 sleep 1 mousemove 620 130 sleep 1 click 1");
    desktop.wait_for("the line march north", |picture| {
        centre(picture, Side::Defenders).y < before.y - 100.0
    });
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
