//! RON text to checked values, without losing track of where each value was written.
//!
//! Every layer (defaults, the file, `--set`) is parsed into the same [`Node`] tree and merged.
//! The merged tree is then read into settings, which reports all its errors in one go.

mod diagnostic;
mod named_enums;
mod names;
mod origin;
mod parse;
mod read;
mod size_limits;
mod syntax_hints;
mod tokens;
mod tree;
mod write;

pub use diagnostic::{Diagnostic, Remark, ScenarioError, ScenarioWarning};
pub use named_enums::{EnumMap, Named};
pub use names::{choose, is_same_name, name_in, near_miss, shortened};
pub use origin::{Document, Origin};
pub use parse::{parse_file, parse_override, path_parts};
pub use read::{Diagnostics, Setting};
pub(crate) use read::{Record, settings};
pub use size_limits::LARGEST_FILE_BYTES;
pub use tokens::{TokenKind, looks_like_a_scenario, tokens};
pub use tree::{Field, Node, Value};
pub use write::{MORE_ROLES, write_changes, write_resolved};
