//! Writes a file so that a crash or a full disk leaves the old one whole.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Seek, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use tempfile::Builder;

use super::{
    overwrite::{FileKind, Output},
    signature::signed,
};
use crate::error::StudyError;

const DRAFT: [&str; 2] = [".warhive-", ".draft"];

/// A draft has its name only while it is copied, so one that is this old was left by a crash.
const ABANDONED: Duration = Duration::from_hours(24);

/// A file that takes its place only when it is whole. Until then it has no name, so nothing is left
/// behind however the process ends.
pub struct AtomicFile {
    path: PathBuf,
    output: Output,
    file: BufWriter<File>,
    /// None for a device or a pipe, which must be written to and not replaced.
    place: Option<PathBuf>,
}

/// The file that a path stands for, unless it is a stream. `/dev/stdout` is one even if it leads to a file.
fn place_of(path: &Path) -> Option<PathBuf> {
    match path.symlink_metadata() {
        Ok(held)
            if held.is_symlink() && !path.starts_with("/dev") && !path.starts_with("/proc") =>
        {
            path.canonicalize().ok().filter(|it| it.is_file())
        }
        Ok(held) if !held.is_file() => None,
        _ => Some(path.into()),
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|it| *it != "").unwrap_or(".".as_ref())
}

impl AtomicFile {
    pub fn of(path: &Path, output: impl Into<Output>) -> Result<Self, StudyError> {
        let (output, place) = (output.into(), place_of(path));
        output.may_replace(path)?;
        let file = match &place {
            None => File::create(path),
            Some(place) if place.metadata().is_ok_and(|it| it.permissions().readonly()) => {
                Err(io::ErrorKind::PermissionDenied.into())
            }
            Some(place) => tempfile::tempfile_in(folder_of(place)),
        };
        let file = BufWriter::new(file.map_err(StudyError::writing(path))?);
        Ok(Self { path: path.into(), output, file, place })
    }

    pub fn add(
        &mut self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), StudyError> {
        write(&mut self.file).map_err(StudyError::writing(&self.path))
    }

    /// For a file that is made all at once, as a picture must be.
    pub fn finish_with(mut self, bytes: &[u8]) -> Result<(), StudyError> {
        match self.output.kind {
            FileKind::Picture(picture) => self.add(|file| file.write_all(&signed(picture, bytes))),
            _ => self.add(|file| file.write_all(bytes)),
        }?;
        self.finish()
    }

    pub fn finish(mut self) -> Result<(), StudyError> {
        self.file.flush().map_err(StudyError::writing(&self.path))?;
        let Some(place) = &self.place else { return Ok(()) };
        // Someone may have saved their work there during a long battle.
        self.output.may_replace(&self.path)?;
        remove_abandoned_drafts(folder_of(place));
        put_in_place(self.file.get_mut(), place).map_err(StudyError::writing(&self.path))
    }
}

fn put_in_place(content: &mut File, place: &Path) -> io::Result<()> {
    // It is created like any other file, since `tempfile`'s own can be read only by their owner.
    let mut draft = Builder::new()
        .prefix(DRAFT[0])
        .suffix(DRAFT[1])
        .make_in(folder_of(place), |it| File::create_new(it))?;
    // Some file systems have no permissions to set, and then there are none to keep.
    _ = place.metadata().and_then(|held| draft.as_file().set_permissions(held.permissions()));
    content.rewind()?;
    io::copy(content, draft.as_file_mut())?;
    // Some disks say that they are full only now.
    draft.as_file().sync_all()?;
    draft.persist(place)?;
    Ok(())
}

fn remove_abandoned_drafts(folder: &Path) {
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let is_a_draft = entry
            .file_name()
            .to_str()
            .is_some_and(|it| it.starts_with(DRAFT[0]) && it.ends_with(DRAFT[1]));
        let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        if is_a_draft && age() > Some(ABANDONED) {
            _ = fs::remove_file(entry.path());
        }
    }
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
    written.inspect_err(|_| drop(fs::remove_file(path)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.ron");
        replace(&path, FileKind::Scenario, |file| file.write_all(b"old")).unwrap();
        let full = |file: &mut dyn Write| {
            file.write_all(b"ne").and(Err(io::ErrorKind::StorageFull.into()))
        };
        assert!(replace(&path, FileKind::Scenario, full).is_err());
        assert_eq!(
            (std::fs::read(&path).unwrap(), folder.path().read_dir().unwrap().count()),
            (b"old".into(), 1)
        );
    }
}
