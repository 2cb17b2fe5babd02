//! Every file that Warhive writes goes through here.

mod atomic;
#[cfg(target_family = "wasm")]
mod browser;
mod overwrite;
mod signature;

use std::{io, path::Path};

pub use atomic::AtomicFile;
pub use overwrite::{FileKind, Output, Overwrite, PLOT_COLUMNS, TRACK_COLUMNS, opening_of};
pub use signature::Picture;

#[cfg(not(target_family = "wasm"))]
pub use atomic::{create, replace};
#[cfg(target_family = "wasm")]
pub use browser::{create, replace};

/// Some network file systems have no locks. Work goes on there, with this warning.
pub fn unlocked(path: &Path, error: &io::Error) -> String {
    format!(
        "cannot lock {}: {error}. Going on without a lock; see that nothing else writes there meanwhile",
        path.display()
    )
}
