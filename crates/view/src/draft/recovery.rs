//! The copy of unsaved work that outlives a crash. Each window or tab writes and removes only its own.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use warhive_disk as disk;
use warhive_lab::files::{self, FileKind};

const VERSION: u32 = 1;

/// So many windows can each have unsaved work on one file.
const MOST_COPIES: u32 = 30;

/// In bytes, for the steps to undo and again for those to redo.
const MOST_HISTORY: usize = 256 << 10;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct UnsavedWork {
    version: u32,
    /// The file that the work began from, if there was one.
    pub base: Option<String>,
    pub text: String,
    /// The nearest step of each is last.
    #[serde(default)]
    pub earlier: Vec<String>,
    #[serde(default)]
    pub undone: Vec<String>,
}

impl UnsavedWork {
    pub fn new(base: Option<String>, text: String, earlier: &[String], undone: &[String]) -> Self {
        let nearest = |steps: &[String]| {
            let fitting = steps
                .iter()
                .rev()
                .scan(0, |bytes, it| (*bytes < MOST_HISTORY).then(|| *bytes += it.len()));
            steps[steps.len() - fitting.count()..].to_vec()
        };
        Self { version: VERSION, base, text, earlier: nearest(earlier), undone: nearest(undone) }
    }

    fn read(path: &Path) -> Option<Self> {
        serde_json::from_slice(&disk::read(path).ok()?)
            .ok()
            .filter(|it: &Self| it.version == VERSION)
    }
}

/// The file that a window last wrote or read, with what it held.
#[derive(Default)]
pub struct RecoveryCopy(Option<(PathBuf, UnsavedWork)>);

fn names(file: &Path) -> impl Iterator<Item = PathBuf> {
    (1..=MOST_COPIES).map(move |number| match number {
        1 => file.with_added_extension("unsaved"),
        _ => file.with_added_extension(format!("{number}.unsaved")),
    })
}

impl RecoveryCopy {
    /// The first for a file that is wanted.
    pub fn find(file: &Path, is_wanted: impl Fn(&UnsavedWork) -> bool) -> Self {
        Self(
            names(file).find_map(|path| {
                Some((path.clone(), UnsavedWork::read(&path).filter(&is_wanted)?))
            }),
        )
    }

    /// One that is damaged, or from a newer Warhive.
    pub fn unreadable(file: &Path) -> Option<PathBuf> {
        names(file).find(|it| disk::is_file(it) && UnsavedWork::read(it).is_none())
    }

    pub fn work(&self) -> Option<&UnsavedWork> {
        self.0.as_ref().map(|(_, work)| work)
    }

    /// Whether another window has replaced or removed it.
    pub fn is_taken(&self) -> bool {
        self.0.as_ref().is_some_and(|(path, work)| UnsavedWork::read(path).as_ref() != Some(work))
    }

    fn take_path(&mut self) -> Option<PathBuf> {
        let is_ours = !self.is_taken();
        self.0.take().filter(|_| is_ours).map(|(path, _)| path)
    }

    pub fn write(&mut self, file: &Path, work: UnsavedWork) -> Result<(), String> {
        let path = self.take_path().or_else(|| names(file).find(|it| disk::is_missing(it)));
        let path = path.ok_or(format!("there are {MOST_COPIES} copies of it already"))?;
        files::replace(&path, FileKind::Unsaved, |file| Ok(serde_json::to_writer(file, &work)?))
            .map_err(|error| error.to_string())?;
        self.0 = Some((path, work));
        Ok(())
    }

    pub fn remove(&mut self) {
        // One that cannot be removed only offers the work again.
        self.take_path().into_iter().for_each(|path| _ = disk::remove_file(path));
    }
}
