//! RON text to checked values, without losing track of where each value was written.
//!
//! Every layer (defaults, the file, `--set`) is parsed into the same [`Node`] tree and merged.
//! The merged tree is then read into settings, which reports all its flaws in one go.

mod error;
mod parse;
mod read;
mod tree;
mod write;

pub(super) use error::Flaw;
pub use error::ScenarioError;
pub(super) use parse::{parse_file, parse_override};
pub(super) use read::{Flaws, Record, Setting, names, settings};
pub(crate) use read::{Named, Table, choose};
pub(crate) use tree::Node;
pub(super) use tree::{Field, Value};
pub(super) use write::{write_changes, write_resolved};
