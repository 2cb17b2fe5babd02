//! The small files that lie beside an elevation file and describe it.

use std::path::{Path, PathBuf};

use bevy_math::dvec2;

use super::{
    ascii_grid,
    error::ElevationError,
    gdal_xml, prj,
    raster::{GeoTransform, Metadata},
};

/// In bytes. An `.aux.xml` may hold a histogram.
pub const LONGEST: u64 = 1 << 24;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum SideKind {
    Auxiliary,
    Projection,
    World,
}

pub struct SideFile {
    pub kind: SideKind,
    pub path: PathBuf,
    pub text: String,
}

impl SideKind {
    /// What `other` is to `main`, if anything. Letter case is ignored, as it is where many were made.
    pub fn of(other: &Path, main: &Path) -> Option<Self> {
        let lower = |part: Option<&std::ffi::OsStr>| {
            part.unwrap_or_default().to_string_lossy().to_lowercase()
        };
        let (name, ending) = (lower(other.file_name()), lower(main.extension()));
        if name == lower(main.file_name()) + ".aux.xml" {
            return Some(Self::Auxiliary);
        }
        let short: String = ending.chars().take(1).chain(ending.chars().last()).collect();
        match name.strip_prefix(&lower(main.file_stem()))?.strip_prefix('.')? {
            "prj" => Some(Self::Projection),
            "wld" => Some(Self::World),
            own => own
                .strip_suffix('w')
                .filter(|it| [&short, &ending].contains(&&it.to_string()))
                .map(|_| Self::World),
        }
    }
}

impl SideFile {
    fn metadata(&self) -> Result<Metadata, ElevationError> {
        let read = match self.kind {
            SideKind::Auxiliary => gdal_xml::auxiliary(&self.text),
            SideKind::Projection => Ok(prj::read(&self.text)),
            SideKind::World => world_file(&self.text),
        };
        read.map_err(|fault| fault.in_side_file(&self.path))
    }
}

/// As in GDAL, an `.aux.xml` overrules the file itself, which overrules the others.
pub fn joined(own: Metadata, side_files: &[SideFile]) -> Result<Metadata, ElevationError> {
    side_files.iter().try_fold(own, |known, file| {
        Ok(match file.kind {
            SideKind::Auxiliary => file.metadata()?.or(known),
            SideKind::World if known.geo_transform.is_some() => known,
            _ => known.or(file.metadata()?),
        })
    })
}

fn world_file(text: &str) -> Result<Metadata, ElevationError> {
    let numbers: Vec<_> =
        ascii_grid::words(text).map(ascii_grid::number).collect::<Result<_, _>>()?;
    match numbers[..] {
        [across, 0.0, 0.0, up, x, y] => {
            let geo_transform = GeoTransform { first: dvec2(x, y), step: dvec2(across, up) };
            Ok(Metadata { geo_transform: Some(geo_transform), ..Default::default() })
        }
        [_, _, _, _, _, _] => Err(ElevationError::turned()),
        _ => Err(ElevationError::damaged(format!("it has {} numbers, and not six", numbers.len()))),
    }
}
