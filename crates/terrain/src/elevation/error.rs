//! Why an elevation file cannot be used, and the GDAL command that would mend it.

use std::{fmt, io, path::Path};

#[derive(Debug)]
pub struct ElevationError {
    cause: String,
    /// A command, in which `FILE` stands for the file.
    remedy: Option<&'static str>,
}

pub const CONVERT: &str = "gdal_translate -b 1 -co COMPRESS=DEFLATE FILE mended.tif";
pub const REPROJECT: &str = "gdalwarp -t_srs EPSG:4326 -r bilinear FILE mended.tif";
pub const CROP: &str = "gdal_translate -projwin WEST NORTH EAST SOUTH FILE part.tif";

impl ElevationError {
    pub fn new(cause: impl fmt::Display) -> Self {
        Self { cause: cause.to_string(), remedy: None }
    }

    pub fn with_fix(self, remedy: &'static str) -> Self {
        Self { remedy: Some(remedy), ..self }
    }

    pub fn damaged(how: impl fmt::Display) -> Self {
        Self::new(format!("it is cut short or damaged ({how}). Download or export it again"))
    }

    pub fn words(&self, path: &Path) -> String {
        let name = path.to_string_lossy();
        let quoted = shlex::try_quote(&name).unwrap_or_default();
        let remedy =
            self.remedy.map(|it| format!(". GDAL can mend it:\n{}", it.replace("FILE", &quoted)));
        format!("cannot use {name}: {}{}", self.cause, remedy.unwrap_or_default())
    }
}

impl From<io::Error> for ElevationError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound => Self::new("there is no such file"),
            io::ErrorKind::UnexpectedEof => Self::damaged("it ends too soon"),
            _ => Self::new(error),
        }
    }
}
