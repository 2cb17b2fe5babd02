//! RON text to checked values, without losing track of where each value was written.
//!
//! Every layer (defaults, the file, `--set`) is parsed into the same [`Node`] tree and merged.
//! The merged tree is then read into settings, which reports all its errors in one go.

mod bounds;
mod diagnostic;
mod names;
mod parse;
mod read;
mod syntax_hints;
mod tokens;
mod tree;
mod write;

pub(crate) use bounds::LARGEST_FILE_BYTES;
#[cfg(feature = "window")]
pub(crate) use diagnostic::Remark;
pub(super) use diagnostic::{Diagnostic, shortened};
pub use diagnostic::{ScenarioError, ScenarioWarning};
pub(crate) use names::{EnumMap, Named, choose, is_same_name};
pub(super) use names::{name_in, names, near_miss};
pub(super) use parse::{parse_file, parse_override, path_parts};
pub(super) use read::{Diagnostics, Record, Setting, settings};
pub(crate) use tokens::looks_like_a_scenario;
#[cfg(feature = "window")]
pub(super) use tokens::{Kind, tokens};
pub(crate) use tree::Node;
pub(super) use tree::{Document, Field, Origin, Value};
pub(super) use write::{write_changes, write_resolved};
