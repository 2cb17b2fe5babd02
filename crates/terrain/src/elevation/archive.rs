//! An elevation file inside a `.zip` or a `.gz`, which is how surveys hand them out.

use std::{
    io::{Cursor, Read},
    path::{Path, PathBuf},
};

use flate2::read::GzDecoder;
use zip::{ZipArchive, result::ZipError};

use super::{
    error::ElevationError,
    raster::MOST_BYTES,
    side_files::{self, SideFile, SideKind},
};

/// A picture is left out, since an archive often has one as a preview.
const ENDINGS: [&str; 4] = ["hgt", "tif", "tiff", "asc"];

/// An elevation file as it is before it is decoded.
pub struct Stored {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    pub side_files: Vec<SideFile>,
}

pub fn is_one(opening: &[u8]) -> bool {
    matches!(opening, [b'P', b'K', 3, 4, ..] | [0x1F, 0x8B, 8, ..])
}

impl From<ZipError> for ElevationError {
    fn from(error: ZipError) -> Self {
        match error {
            ZipError::InvalidArchive(_) | ZipError::Io(_) => Self::damaged(error),
            _ => Self::new(format!("this archive cannot be read ({error}). Unpack it first")),
        }
    }
}

fn read_at_most(file: impl Read, most: u64) -> Result<Vec<u8>, ElevationError> {
    let mut bytes = Vec::new();
    file.take(most + 1).read_to_end(&mut bytes).map_err(ElevationError::damaged)?;
    if bytes.len() as u64 > most { Err(ElevationError::too_large()) } else { Ok(bytes) }
}

pub fn unpack(archive: Stored) -> Result<Stored, ElevationError> {
    if archive.bytes[0] != b'P' {
        let bytes = read_at_most(GzDecoder::new(&archive.bytes[..]), MOST_BYTES)?;
        return Ok(Stored { path: archive.path.with_extension(""), bytes, ..archive });
    }
    let mut zip = ZipArchive::new(Cursor::new(&archive.bytes))?;
    let names = (0..zip.len()).map(|it| zip.by_index_raw(it)?.mangled_name());
    let names: Vec<PathBuf> = names.collect::<Result<_, ZipError>>()?;
    let holds_heights = |name: &Path| {
        // A Mac adds a small twin of each file, whose name starts with a dot.
        let is_hidden = name.file_name().is_some_and(|it| it.as_encoded_bytes().starts_with(b"."));
        !is_hidden
            && name
                .extension()
                .is_some_and(|own| ENDINGS.iter().any(|it| own.eq_ignore_ascii_case(it)))
    };
    let found: Vec<_> = (0..names.len()).filter(|&it| holds_heights(&names[it])).collect();
    let [main] = found[..] else {
        return Err(ElevationError::new(format!(
            "it is an archive with {} .hgt, .tif or .asc files in it, and not one. Unpack it first",
            found.len()
        )));
    };
    let path = names[main].clone();
    let mut side_files = archive.side_files;
    for (index, name) in names.iter().enumerate().filter(|(_, it)| it.parent() == path.parent()) {
        if let Some(kind) = SideKind::of(name, &path) {
            let bytes = read_at_most(zip.by_index(index)?, side_files::LONGEST)?;
            let text = encoding_rs::UTF_8.decode(&bytes).0.into();
            side_files.push(SideFile { kind, path: name.clone(), text });
        }
    }
    let file = zip.by_index(main)?;
    if file.size() > MOST_BYTES {
        return Err(ElevationError::too_large());
    }
    Ok(Stored { path, bytes: read_at_most(file, MOST_BYTES)?, side_files })
}
