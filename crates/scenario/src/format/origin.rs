//! The text that a value was written in, and where in it.

use std::{ops::Range, sync::Arc};

/// A piece of text that values are parsed from.
#[derive(Debug)]
pub struct Document {
    /// A file's path, or `--set`.
    pub name: String,
    pub text: String,
    /// Whether it is one of the embedded defaults.
    pub is_built_in: bool,
}

impl Document {
    /// The name of the text of an override.
    pub const OVERRIDE: &str = "--set";

    pub fn new(name: &str, text: String) -> Self {
        Self { name: name.into(), text, is_built_in: false }
    }
}

/// Where something was written.
#[derive(Clone, Debug)]
pub struct Origin {
    pub document: Arc<Document>,
    pub bytes: Range<usize>,
    /// The dotted path that `--set` would use, such as `defenders.units.0.count`.
    pub path: Arc<str>,
}

impl Origin {
    /// The value as it was written.
    pub fn text(&self) -> &str {
        &self.document.text[self.bytes.clone()]
    }

    pub fn is_override(&self) -> bool {
        self.document.name == Document::OVERRIDE
    }

    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.document, &other.document) && self.bytes == other.bytes
    }
}
