//! Writes to the page's store, which takes a file whole or not at all.

use std::{
    io::{self, Write},
    path::Path,
};

use super::overwrite::FileKind;
use crate::error::StudyError;

use warhive_disk as disk;

pub fn replace(
    path: &Path,
    kind: FileKind,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), StudyError> {
    kind.may_replace(path)?;
    let mut bytes = Vec::new();
    write(&mut bytes).map_err(StudyError::writing(path))?;
    disk::write(path, &bytes);
    Ok(())
}

pub fn create(path: &Path, content: &[u8]) -> io::Result<()> {
    disk::is_missing(path)
        .then(|| disk::write(path, content))
        .ok_or(io::ErrorKind::AlreadyExists.into())
}
