//! Opens an elevation file of any format, within the limits on size.

use std::{
    fmt,
    io::{BufReader, Read},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError, Weak},
};

use bevy_math::UVec2;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::{
    ascii_grid,
    error::{CONVERT, CROP, ElevationError},
    geotiff, hgt, png,
    raster::{MOST_SAMPLES, Raster},
};

use warhive_disk as disk;

const MOST_BYTES: u64 = 1 << 30;

/// Any format's signature, or a grid's header or projection, lies within this many bytes.
const OPENING: u64 = 1 << 16;

#[derive(Clone, Copy, PartialEq)]
enum Format {
    GeoTiff,
    Hgt,
    AsciiGrid,
    Png,
}

/// A file that has been read.
#[derive(Clone)]
pub struct ElevationFile {
    pub path: PathBuf,
    /// The `.prj` file that was read with it.
    pub projection: Option<PathBuf>,
    /// Of the samples, and of where they lie. Moving the file does not change it.
    pub hash: u64,
    pub raster: Arc<Raster>,
}

impl fmt::Debug for ElevationFile {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.path.fmt(out)
    }
}

fn opening_of(path: &Path) -> std::io::Result<Vec<u8>> {
    let mut opening = Vec::new();
    disk::open(path)?.take(OPENING).read_to_end(&mut opening)?;
    Ok(opening)
}

fn text_of(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

impl Format {
    fn of(path: &Path, opening: &[u8]) -> Result<Self, ElevationError> {
        match opening {
            [] => Err(ElevationError::new("it is empty")),
            [b'P', b'K', 3, 4, ..] | [0x1F, 0x8B, 8, ..] => {
                Err(ElevationError::new("it is an archive. Unpack it first"))
            }
            [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => Ok(Self::GeoTiff),
            [0x89, b'P', b'N', b'G', ..] => Ok(Self::Png),
            _ if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("hgt")) => Ok(Self::Hgt),
            _ if ascii_grid::opens_like_one(&text_of(opening)) => Ok(Self::AsciiGrid),
            _ => Err(ElevationError::new(
                "it is not a GeoTIFF, an SRTM .hgt tile, an ESRI ASCII grid or a PNG",
            )
            .with_fix(CONVERT)),
        }
    }

    /// The columns and rows, from the header alone.
    fn counts(self, path: &Path, opening: &[u8], bytes: u64) -> Result<UVec2, ElevationError> {
        match self {
            Self::GeoTiff => geotiff::counts(BufReader::new(disk::open(path)?)),
            Self::Hgt => hgt::counts(bytes),
            Self::AsciiGrid => ascii_grid::counts(&text_of(opening)),
            Self::Png => png::counts(BufReader::new(disk::open(path)?)),
        }
    }
}

/// Whether a file is one that a scenario could take its ground from.
pub fn holds_elevation(path: &Path) -> bool {
    opening_of(path).is_ok_and(|opening| match Format::of(path, &opening) {
        Ok(Format::Png) => png::is_stored_in_greys(&opening),
        format => format.is_ok(),
    })
}

fn check_size(UVec2 { x, y }: UVec2, bytes: u64) -> Result<(), ElevationError> {
    if u64::from(x) * u64::from(y) > MOST_SAMPLES || bytes > MOST_BYTES {
        let most = MOST_SAMPLES / 1_000_000;
        let cause = format!(
            "it is {x} by {y} samples in {bytes} bytes, and the limits are {most} million and 1 GiB"
        );
        return Err(ElevationError::new(cause).with_fix(CROP));
    }
    if x < 2 || y < 2 {
        return Err(ElevationError::new(format!(
            "it is {x} by {y} samples, and needs at least 2 each way"
        )));
    }
    Ok(())
}

/// A scenario is read several times over, for its warnings, what-ifs and sweeps. Its file is
/// decoded once, for as long as any of those readings lasts.
fn decoded(
    hash: u64,
    decode: impl FnOnce() -> Result<Raster, ElevationError>,
) -> Result<Arc<Raster>, ElevationError> {
    static IN_USE: Mutex<Vec<(u64, Weak<Raster>)>> = Mutex::new(Vec::new());
    let mut in_use = IN_USE.lock().unwrap_or_else(PoisonError::into_inner);
    in_use.retain(|(_, raster)| raster.strong_count() > 0);
    if let Some(raster) =
        in_use.iter().find(|(known, _)| *known == hash).and_then(|(_, raster)| raster.upgrade())
    {
        return Ok(raster);
    }
    let raster = Arc::new(decode()?);
    in_use.push((hash, Arc::downgrade(&raster)));
    Ok(raster)
}

impl ElevationFile {
    pub fn read(path: &Path) -> Result<Self, ElevationError> {
        let size = disk::size(path)?.ok_or_else(|| ElevationError::new("it is not a file"))?;
        let opening = opening_of(path)?;
        let format = Format::of(path, &opening)?;
        check_size(format.counts(path, &opening, size)?, size)?;

        let bytes = disk::read(path)?;
        let projection = Some(path.with_extension("prj"))
            .filter(|it| format == Format::AsciiGrid && disk::is_file(it));
        // What says where the samples lie, if they do not say it themselves.
        let place = match &projection {
            Some(projection) => text_of(&opening_of(projection)?).into_owned(),
            None if format == Format::Hgt => format!("{:?}", hgt::corner(path)),
            None => String::new(),
        };
        let hash = xxh3_64_with_seed(place.as_bytes(), xxh3_64(&bytes));
        let raster = decoded(hash, || match format {
            Format::GeoTiff => geotiff::decode(&bytes),
            Format::Hgt => hgt::decode(bytes, path),
            Format::AsciiGrid => {
                ascii_grid::decode(&text_of(&bytes), projection.as_ref().map(|_| &*place))
            }
            Format::Png => png::decode(&bytes),
        })?;
        Ok(Self { path: path.into(), projection, hash, raster })
    }
}
