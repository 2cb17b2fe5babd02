//! Why an elevation file cannot be used, and the GDAL command that would mend it.

use std::{fmt, io, path::Path};

use bevy_math::UVec2;

use super::raster::MOST_SAMPLES;

#[derive(Debug)]
pub struct ElevationError {
    cause: String,
    /// A command, in which `FILE` stands for the file.
    remedy: Option<&'static str>,
}

pub const CONVERT: &str =
    "gdal_translate -unscale -ot Float32 -co COMPRESS=DEFLATE FILE mended.tif";
pub const REPROJECT: &str = "gdalwarp -t_srs EPSG:4326 -r bilinear FILE mended.tif";
const CROP: &str = "gdal_translate -projwin WEST NORTH EAST SOUTH FILE part.tif";
const DECODE_COLOURS: &str = "gdal_calc.py -A FILE --A_band=1 -B FILE --B_band=2 -C FILE --C_band=3 \
    --type=Float32 --outfile=mended.tif --calc='(A*65536.0+B*256.0+C)/10-10000'";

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

    pub fn turned() -> Self {
        Self::new("its rows do not run east and west").with_fix(REPROJECT)
    }

    pub fn too_large() -> Self {
        Self::new("it holds more than the limit of 1 GiB").with_fix(CROP)
    }

    pub fn in_colour(cause: &str) -> Self {
        Self::new(format!(
            "{cause}. A photograph or a coloured map holds none. If it is Mapbox's terrain-RGB, or a \
             Terrarium tile, for which the sum below is 'A*256.0+B+C/256.0-32768', the colours stand for heights"
        ))
        .with_fix(DECODE_COLOURS)
    }

    pub fn in_side_file(self, path: &Path) -> Self {
        let name = path.file_name().unwrap_or_default().display();
        Self { cause: format!("{name} describes it, but {}", self.cause), ..self }
    }

    /// For a file's columns and rows, before its samples are decoded.
    pub fn check_counts(UVec2 { x, y }: UVec2) -> Result<(), Self> {
        let (size, most) = (format!("it is {x} by {y} samples"), MOST_SAMPLES / 1_000_000);
        match u64::from(x) * u64::from(y) {
            count if count > MOST_SAMPLES => {
                Err(Self::new(format!("{size}, and the limit is {most} million")).with_fix(CROP))
            }
            _ if x < 2 || y < 2 => Err(Self::new(format!("{size}, and needs at least 2 each way"))),
            _ => Ok(()),
        }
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
