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

pub use bounds::LARGEST_FILE_BYTES;
pub use diagnostic::{Diagnostic, Remark, ScenarioError, ScenarioWarning, shortened};
pub use names::{EnumMap, Named, choose, is_same_name, name_in, near_miss};
pub use parse::{parse_file, parse_override, path_parts};
pub use read::{Diagnostics, Setting};
pub(crate) use read::{Record, settings};
pub use tokens::{Kind, looks_like_a_scenario, tokens};
pub use tree::{Document, Field, Node, Origin, Value};
pub use write::{write_changes, write_resolved};
