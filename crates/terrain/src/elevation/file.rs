//! Opens an elevation file of any format, within the limits on size.

use std::{
    fmt,
    io::{self, Read},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError, Weak},
};

use warhive_disk as disk;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::{
    archive::{self, Stored},
    ascii_grid,
    error::{CONVERT, ElevationError},
    geotiff, hgt, png,
    raster::{MOST_BYTES, Raster},
    side_files::{self, SideFile, SideKind},
};

/// Any format's signature lies within this many bytes.
const OPENING: usize = 1 << 16;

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
    /// Those beside it that describe it, such as a `.prj`.
    pub side_files: Vec<PathBuf>,
    /// Of the samples, and of where they lie. Moving the file does not change it.
    pub hash: u64,
    pub raster: Arc<Raster>,
}

impl fmt::Debug for ElevationFile {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.path.fmt(out)
    }
}

fn opening_of(path: &Path, length: u64) -> io::Result<Vec<u8>> {
    let mut opening = Vec::new();
    disk::open(path)?.take(length).read_to_end(&mut opening)?;
    Ok(opening)
}

fn text_of(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

impl Format {
    fn of(path: &Path, bytes: &[u8]) -> Result<Self, ElevationError> {
        let opening = &bytes[..bytes.len().min(OPENING)];
        match opening {
            [] => Err(ElevationError::new("it is empty")),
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
}

/// Whether a file is one that a scenario could take its ground from.
pub fn holds_elevation(path: &Path) -> bool {
    opening_of(path, OPENING as u64).is_ok_and(|opening| match Format::of(path, &opening) {
        Ok(Format::Png) => png::is_stored_in_greys(&opening),
        format => format.is_ok(),
    })
}

fn side_files_of(path: &Path) -> Result<Vec<SideFile>, ElevationError> {
    // Those of `dem.asc.gz` were named when it was `dem.asc`.
    let is_packed = path
        .extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("gz") || it.eq_ignore_ascii_case("zip"));
    let unpacked = if is_packed { path.with_extension("") } else { path.into() };
    let named = disk::files_beside(path)
        .into_iter()
        .filter_map(|it| Some((SideKind::of(&it, &unpacked)?, it)));
    let mut found: Vec<_> = named.filter(|(_, it)| disk::is_file(it)).collect();
    // Where names differ only in their case, a file's own comes first.
    let stem = unpacked.file_stem().unwrap_or_default().as_encoded_bytes();
    let is_anothers =
        |it: &Path| !it.file_name().unwrap_or_default().as_encoded_bytes().starts_with(stem);
    found.sort_by_key(|(kind, it)| (*kind, is_anothers(it), it.clone()));
    found.dedup_by_key(|(kind, _)| *kind);
    let read = |(kind, path): (SideKind, PathBuf)| match opening_of(&path, side_files::LONGEST) {
        Ok(bytes) => Ok(SideFile { kind, text: text_of(&bytes).into(), path }),
        Err(error) => Err(ElevationError::from(error).in_side_file(&path)),
    };
    found.into_iter().map(read).collect()
}

fn decode(stored: Stored) -> Result<Raster, ElevationError> {
    let Stored { path, bytes, side_files } =
        if archive::is_one(&stored.bytes) { archive::unpack(stored)? } else { stored };
    let raster = match Format::of(&path, &bytes)? {
        Format::GeoTiff => geotiff::decode(bytes),
        Format::Hgt => hgt::decode(bytes, &path),
        Format::AsciiGrid => ascii_grid::decode(&text_of(&bytes)),
        Format::Png => png::decode(&bytes),
    }?;
    Ok(Raster { metadata: side_files::joined(raster.metadata, &side_files)?, ..raster })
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
        if size > MOST_BYTES {
            return Err(ElevationError::too_large());
        }
        let (bytes, side_files) = (disk::read(path)?, side_files_of(path)?);
        // What says where the samples lie, if they do not say it themselves.
        let mut place: String = side_files.iter().map(|it| &*it.text).collect();
        if archive::is_one(&bytes) || Format::of(path, &bytes)? == Format::Hgt {
            place += &format!("{:?}", hgt::corner(path));
        }
        let hash = xxh3_64_with_seed(place.as_bytes(), xxh3_64(&bytes));
        let names = side_files.iter().map(|it| it.path.clone()).collect();
        let raster = decoded(hash, || decode(Stored { path: path.into(), bytes, side_files }))?;
        Ok(Self { path: path.into(), side_files: names, hash, raster })
    }
}
