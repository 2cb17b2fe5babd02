//! Where the user's files are: the disk, or in a browser, a store that the page keeps.

#[cfg(target_family = "wasm")]
pub use in_a_browser::*;
#[cfg(not(target_family = "wasm"))]
pub use on_a_disk::*;

#[cfg(not(target_family = "wasm"))]
mod on_a_disk {
    pub use std::fs::{read, remove_file};
    use std::{fs::File, io, path::Path};

    pub fn open(path: &Path) -> io::Result<File> {
        File::open(path)
    }

    /// `None` for anything but a plain file.
    pub fn size(path: &Path) -> io::Result<Option<u64>> {
        path.metadata().map(|it| it.is_file().then_some(it.len()))
    }

    pub fn files_in(folder: &Path) -> Vec<std::path::PathBuf> {
        folder.read_dir().into_iter().flatten().flatten().map(|it| it.path()).collect()
    }

    /// What has been written to a disk is there at once.
    pub fn is_stored(_: &Path) -> Option<bool> {
        Some(true)
    }

    pub fn files_beside(file: &Path) -> Vec<std::path::PathBuf> {
        files_in(file.parent().filter(|it| *it != "").unwrap_or(".".as_ref()))
    }
}

/// There are no folders: a file is known by its name alone.
#[cfg(target_family = "wasm")]
mod in_a_browser {
    use std::{
        cell::RefCell,
        collections::BTreeMap,
        io::{self, Cursor},
        path::{Path, PathBuf},
        rc::Rc,
    };

    /// What the page is to do with a file.
    pub enum Change {
        Keep(String, Rc<[u8]>),
        Forget(String),
        Download(String, Rc<[u8]>),
    }

    thread_local! {
        static FILES: RefCell<BTreeMap<String, Rc<[u8]>>> = RefCell::default();
        static CHANGES: RefCell<Vec<Change>> = RefCell::default();
        /// Those that the page has yet to answer for, or could not keep.
        static UNSTORED: RefCell<BTreeMap<String, Option<bool>>> = RefCell::default();
    }

    fn name_of(path: &Path) -> String {
        path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn open(path: &Path) -> io::Result<Cursor<Rc<[u8]>>> {
        let missing = || io::Error::new(io::ErrorKind::NotFound, "open it in this page first");
        FILES.with_borrow(|it| it.get(&name_of(path)).cloned()).map(Cursor::new).ok_or_else(missing)
    }

    pub fn read(path: impl AsRef<Path>) -> io::Result<Vec<u8>> {
        Ok(open(path.as_ref())?.into_inner().to_vec())
    }

    pub fn size(path: &Path) -> io::Result<Option<u64>> {
        Ok(Some(open(path)?.into_inner().len() as u64))
    }

    pub fn files_in(folder: &Path) -> Vec<PathBuf> {
        FILES.with_borrow(|it| it.keys().filter(|_| folder == ".").map(Into::into).collect())
    }

    pub fn files_beside(_: &Path) -> Vec<PathBuf> {
        files_in(".".as_ref())
    }

    /// For the page, which has kept it already. With no bytes, it is gone.
    pub fn provide(name: &str, bytes: Option<Vec<u8>>) {
        FILES.with_borrow_mut(|it| match bytes {
            Some(bytes) => it.insert(name.into(), bytes.into()),
            None => it.remove(name),
        });
    }

    pub fn write(path: &Path, bytes: &[u8]) {
        provide(&name_of(path), Some(bytes.into()));
        UNSTORED.with_borrow_mut(|it| it.insert(name_of(path), None));
        CHANGES.with_borrow_mut(|it| it.push(Change::Keep(name_of(path), bytes.into())));
    }

    /// Whether a file will outlast the page. `None` until the browser has answered.
    pub fn is_stored(path: &Path) -> Option<bool> {
        UNSTORED.with_borrow(|it| it.get(&name_of(path)).copied()).unwrap_or(Some(true))
    }

    /// For the page, once it has stored all that was written to a file, or has failed to.
    pub fn note_stored(name: &str, is_stored: bool) {
        UNSTORED.with_borrow_mut(|it| it.insert(name.into(), Some(is_stored)));
    }

    pub fn remove_file(path: impl AsRef<Path>) -> io::Result<()> {
        let name = open(path.as_ref()).map(|_| name_of(path.as_ref()))?;
        provide(&name, None);
        CHANGES.with_borrow_mut(|it| it.push(Change::Forget(name)));
        Ok(())
    }

    pub fn download(name: &str, bytes: &[u8]) {
        CHANGES.with_borrow_mut(|it| it.push(Change::Download(name.into(), bytes.into())));
    }

    pub fn take_changes() -> Vec<Change> {
        CHANGES.take()
    }
}

pub fn is_file(path: &std::path::Path) -> bool {
    matches!(size(path), Ok(Some(_)))
}

pub fn is_missing(path: &std::path::Path) -> bool {
    size(path).is_err_and(|error| error.kind() == std::io::ErrorKind::NotFound)
}
