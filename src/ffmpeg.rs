//! Makes an MP4 with the user's ffmpeg. It is given only pixels, and names of our own.

use std::{
    io::{self, Write},
    process::{Child, Command, Stdio},
};

use tempfile::TempDir;

const HOW_TO_GET_IT: &str = "an MP4 needs ffmpeg, which is not on the PATH. Install it with `apt install ffmpeg`, \
    `brew install ffmpeg` or `winget install ffmpeg`, or record a .gif, which needs nothing";

pub struct Ffmpeg {
    process: Child,
    folder: TempDir,
}

impl Ffmpeg {
    pub fn start([width, height]: [u32; 2], rate: u16) -> Result<Self, String> {
        let folder = TempDir::new().map_err(|error| error.to_string())?;
        let arguments = format!(
            "-loglevel error -f rawvideo -pixel_format rgb24 -video_size {width}x{height} -framerate {rate} -i - \
             -pix_fmt yuv420p -movflags +faststart"
        );
        let process = Command::new("ffmpeg")
            .args(arguments.split(' '))
            .arg(folder.path().join("film.mp4"))
            .stdin(Stdio::piped())
            .spawn();
        let process = process.map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => HOW_TO_GET_IT.into(),
            _ => format!("ffmpeg did not start: {error}"),
        })?;
        Ok(Self { process, folder })
    }

    pub fn add(&mut self, pixels: &[u8]) -> Result<(), String> {
        let input = self.process.stdin.as_mut().expect("it was piped");
        input.write_all(pixels).map_err(|error| format!("ffmpeg stopped: {error}"))
    }

    pub fn finish(mut self) -> Result<Vec<u8>, String> {
        let status = self.process.wait().map_err(|error| error.to_string())?;
        if !status.success() {
            return Err(format!("ffmpeg failed ({status})"));
        }
        std::fs::read(self.folder.path().join("film.mp4"))
            .map_err(|error| format!("ffmpeg made no film: {error}"))
    }
}
