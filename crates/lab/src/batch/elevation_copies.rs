//! The elevation files that a batch is fought on. Its folder keeps a copy of each under the file's
//! own name, so that a row can be fought again when the original has gone.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use warhive_scenario::{Scenario, file_name_only};
use warhive_terrain::ElevationFile;

use crate::{
    batch_files::FILES,
    error::StudyError,
    files::{FileKind, replace},
};

/// Each file by its name. Holding them also saves decoding one again for each cell.
#[derive(Default)]
pub struct ElevationCopies(BTreeMap<PathBuf, ElevationFile>);

impl ElevationCopies {
    pub fn add(&mut self, scenario: &Scenario) -> Result<(), StudyError> {
        let Some(file) = &scenario.field.elevation else { return Ok(()) };
        let name = file_name_only(&file.path);
        let is_ours = FILES.iter().any(|it| name.as_os_str().eq_ignore_ascii_case(it));
        if is_ours || self.0.entry(name.clone()).or_insert_with(|| file.clone()).hash != file.hash {
            return Err(StudyError::Refused(format!(
                "a batch keeps {} under its own name, and would have two files called {}. Rename it",
                file.path.display(),
                name.display()
            )));
        }
        Ok(())
    }

    /// Each original, with the path of its copy.
    fn copies(&self, folder: &Path) -> impl Iterator<Item = (&PathBuf, PathBuf)> {
        let originals = self.0.values().flat_map(|file| file.side_files.iter().chain([&file.path]));
        originals.map(move |original| (original, folder.join(file_name_only(original))))
    }

    /// The name of a copy in the folder that is not the same as its original, if there is one.
    pub fn changed_in(&self, folder: &Path) -> Option<PathBuf> {
        let mut kept = self.copies(folder).filter(|(_, copy)| copy.exists());
        kept.find(|(original, copy)| fs::read(original).ok() != fs::read(copy).ok())
            .map(|it| file_name_only(it.0))
    }

    pub fn copy_to(&self, folder: &Path) -> Result<(), StudyError> {
        self.copies(folder).filter(|(_, copy)| !copy.exists()).try_for_each(|(original, copy)| {
            let mut original = File::open(original).map_err(StudyError::reading(original))?;
            replace(&copy, FileKind::Elevation, |file| io::copy(&mut original, file).map(drop))
        })
    }
}
