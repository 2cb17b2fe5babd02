//! Writes a file so that a crash or a full disk leaves the old one whole.

use std::{
    fs::File,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use tempfile::{Builder, TempPath};

use super::overwrite::FileKind;
use crate::error::StudyError;

/// A file that is written beside its place, and takes that place only when it is whole.
pub struct AtomicFile {
    path: PathBuf,
    kind: FileKind,
    file: BufWriter<File>,
    /// None for a device, a pipe or a link, which must be written to and not replaced.
    draft: Option<TempPath>,
}

impl AtomicFile {
    pub fn of(path: &Path, kind: FileKind) -> Result<Self, StudyError> {
        kind.may_replace(path)?;
        let opened = match path.symlink_metadata() {
            Ok(held) if !held.is_file() => File::create(path).map(|file| (file, None)),
            Ok(held) if held.permissions().readonly() => {
                Err(io::ErrorKind::PermissionDenied.into())
            }
            _ => draft_beside(path).map(|(file, draft)| (file, Some(draft))),
        };
        let (file, draft) = opened.map_err(StudyError::writing(path))?;
        Ok(Self { path: path.into(), kind, file: BufWriter::new(file), draft })
    }

    pub fn add(
        &mut self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), StudyError> {
        write(&mut self.file).map_err(StudyError::writing(&self.path))
    }

    pub fn finish(mut self) -> Result<(), StudyError> {
        // Someone may have saved their work there during a long battle.
        if self.draft.is_some() {
            self.kind.may_replace(&self.path)?;
        }
        let finished = self.file.flush().and_then(|()| {
            let Some(draft) = self.draft else { return Ok(()) };
            // Some disks say that they are full only now.
            self.file.get_ref().sync_all()?;
            Ok(draft.persist(&self.path)?)
        });
        finished.map_err(StudyError::writing(&self.path))
    }
}

/// It is created like any other file, since `tempfile`'s own can be read only by their owner.
fn draft_beside(path: &Path) -> io::Result<(File, TempPath)> {
    let folder = path.parent().unwrap_or(path);
    let draft = Builder::new()
        .prefix(".warhive-")
        .suffix(".draft")
        .make_in(folder, |it| File::create_new(it))?;
    Ok(draft.into_parts())
}

/// Writes a whole file by way of an [`AtomicFile`].
#[cfg(not(target_family = "wasm"))]
pub fn replace(
    path: &Path,
    kind: FileKind,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), StudyError> {
    let mut draft = AtomicFile::of(path, kind)?;
    draft.add(write)?;
    draft.finish()
}

/// Writes a file that must not yet exist, and leaves none if that fails.
#[cfg(not(target_family = "wasm"))]
pub fn create(path: &Path, content: &[u8]) -> io::Result<()> {
    let written = File::create_new(path)?.write_all(content);
    written.inspect_err(|_| drop(std::fs::remove_file(path)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.csv");
        replace(&path, FileKind::Output, |file| file.write_all(b"old")).unwrap();
        let full = |file: &mut dyn Write| {
            file.write_all(b"ne").and(Err(io::ErrorKind::StorageFull.into()))
        };
        assert!(replace(&path, FileKind::Output, full).is_err());
        assert_eq!(
            (std::fs::read(&path).unwrap(), folder.path().read_dir().unwrap().count()),
            (b"old".into(), 1)
        );
    }
}
