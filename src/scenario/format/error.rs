//! What is wrong with a scenario, and where.

use std::{fmt, sync::Arc};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use super::tree::Origin;

/// One mistake in a scenario.
#[derive(Clone, Debug)]
pub struct Flaw {
    origin: Box<Origin>,
    message: String,
}

impl Flaw {
    pub fn new(origin: &Origin, message: impl Into<String>) -> Self {
        Self { origin: Box::new(origin.clone()), message: message.into() }
    }

    pub fn is_at(&self, node: &super::Node) -> bool {
        Arc::ptr_eq(&self.origin.document, &node.origin.document)
            && self.origin.bytes == node.origin.bytes
    }

    /// An inherited value is read once for each heir, but is one mistake.
    fn repeats(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.origin.document, &other.origin.document)
            && self.origin.bytes == other.origin.bytes
            && self.message == other.message
    }

    fn render(&self) -> String {
        let Origin { document, bytes, path } = &*self.origin;
        let title = match path.as_str() {
            "" => self.message.clone(),
            path => format!("{path}: {}", self.message),
        };
        // A value may span the whole file; its first line is enough to find it.
        let first_line = document.text[bytes.clone()].lines().next().unwrap_or("");
        let marked = bytes.start..bytes.start + first_line.len();
        let snippet = Snippet::source(&document.text)
            .path(&document.name)
            .annotation(AnnotationKind::Primary.span(marked));
        Renderer::plain().render(&[Level::ERROR.primary_title(title).element(snippet)])
    }
}

/// Why a scenario could not be loaded. It displays as text that names each mistake's file,
/// line and field, and says what is allowed there.
#[derive(Clone, Debug)]
pub struct ScenarioError(String);

impl ScenarioError {
    const MOST_FLAWS_SHOWN: usize = 20;

    /// An error that has no line to point at, such as a missing file.
    pub(crate) fn unreadable(message: impl fmt::Display) -> Self {
        Self(format!("error: {message}"))
    }

    /// The same, for overrides that came from `--sweep`.
    pub(crate) fn of_sweep(self) -> Self {
        Self(self.0.replace("--> --set:", "--> --sweep:"))
    }

    pub(crate) fn in_cell(self, cell: &str) -> Self {
        Self(format!("{}\nThis is in the cell {cell}. Nothing was run.", self.0))
    }
}

impl From<Flaw> for ScenarioError {
    fn from(flaw: Flaw) -> Self {
        Self(flaw.render())
    }
}

impl From<Vec<Flaw>> for ScenarioError {
    fn from(flaws: Vec<Flaw>) -> Self {
        let mut shown: Vec<Flaw> = Vec::new();
        let mut has_more = false;
        for flaw in flaws {
            if shown.iter().any(|earlier| earlier.repeats(&flaw)) {
                continue;
            }
            has_more = shown.len() == Self::MOST_FLAWS_SHOWN;
            if has_more {
                break;
            }
            shown.push(flaw);
        }
        shown.sort_by_key(|flaw| (flaw.origin.document.name.clone(), flaw.origin.bytes.start));
        let mut parts: Vec<_> = shown.iter().map(Flaw::render).collect();
        if has_more {
            parts.push("More errors follow these.".into());
        }
        Self(parts.join("\n\n"))
    }
}

impl fmt::Display for ScenarioError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for ScenarioError {}
