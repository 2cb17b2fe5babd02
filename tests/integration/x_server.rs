//! An X server of its own for a test, with a pointer and a keyboard to drive.

use std::{
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
    thread::sleep,
    time::Duration,
};

use image::RgbImage;
use x11rb::protocol::xproto::{ClientMessageEvent, ConnectionExt, EventMask};

/// A process that ends with the test, whether that passes or not.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Desktop {
    pub display: String,
    _server: Process,
}

impl Desktop {
    pub fn start() -> Self {
        Self::of_size("1280x720")
    }

    pub fn of_size(size: &str) -> Self {
        let mut server = Command::new("Xvfb");
        server.args(["-displayfd", "1", "-screen", "0", &format!("{size}x24"), "-noreset"]);
        let mut server = Process(server.stdout(Stdio::piped()).spawn().expect("Xvfb starts"));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next();
        Self { display: format!(":{}", number.unwrap().unwrap()), _server: server }
    }

    pub fn command(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(arguments.split(' '));
        command.env("DISPLAY", &self.display).env_remove("WAYLAND_DISPLAY");
        command
    }

    pub fn open(&self, arguments: &str) -> Process {
        Process(self.command(env!("CARGO_BIN_EXE_warhive"), arguments).spawn().unwrap())
    }

    pub fn xdotool(&self, arguments: &str) {
        assert!(self.command("xdotool", arguments).status().unwrap().success());
    }

    pub fn click(&self, x: u32, y: u32) {
        self.xdotool(&format!("mousemove {x} {y} sleep 0.6 click 1 sleep 0.6"));
    }

    /// With no window manager, nothing else gives the window the keys.
    pub fn focus(&self) {
        self.xdotool("search --name Warhive windowfocus");
    }

    /// As a window manager does when the window's close button is pressed.
    pub fn ask_to_close(&self) {
        let found = self.command("xdotool", "search --name Warhive").output().unwrap().stdout;
        let window = String::from_utf8(found).unwrap().trim().parse().unwrap();
        let (server, _) = x11rb::connect(Some(&self.display)).unwrap();
        let atom =
            |name: &str| server.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom;
        let message = ClientMessageEvent::new(
            32,
            window,
            atom("WM_PROTOCOLS"),
            [atom("WM_DELETE_WINDOW"), 0, 0, 0, 0],
        );
        server.send_event(false, window, EventMask::NO_EVENT, message).unwrap().check().unwrap();
    }

    pub fn screenshot(&self) -> RgbImage {
        let png = self.command("import", "-silent -window root png:-").output().unwrap();
        image::load_from_memory(&png.stdout).unwrap().into_rgb8()
    }

    /// Takes screenshots until one is as wanted.
    pub fn wait_for(&self, what: &str, is_wanted: impl Fn(&RgbImage) -> bool) -> RgbImage {
        let screenshots = (0..240).map(|_| {
            sleep(Duration::from_millis(500));
            self.screenshot()
        });
        { screenshots }.find(is_wanted).unwrap_or_else(|| panic!("the window never showed {what}"))
    }
}
