//! What is wrong with a scenario, and where.

use std::fmt;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use super::{names::shortened, origin::Origin};

/// In bytes. A longer line is pointed at by its number alone.
const LONGEST_LINE_SHOWN: usize = 2_000;

/// A mistake or a warning in its parts, for an editor to mark.
#[derive(Clone, Debug, PartialEq)]
pub struct Remark {
    /// As `--set` would write it.
    pub path: String,
    /// Of the scenario's own file.
    pub line: Option<usize>,
    pub message: String,
}

/// One mistake in a scenario.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    origin: Box<Origin>,
    message: String,
}

impl Diagnostic {
    pub fn new(origin: &Origin, message: impl Into<String>) -> Self {
        Self { origin: Box::new(origin.clone()), message: message.into() }
    }

    pub fn is_at(&self, origin: &Origin) -> bool {
        self.origin.is(origin)
    }

    /// Whether the value is wrong whatever else the scenario says, and not only a poor fit.
    pub fn is_misspelt(&self) -> bool {
        ["expected ", "unknown "].iter().any(|start| self.message.starts_with(start))
    }

    /// An inherited value is read once for each heir, but is one mistake.
    fn repeats(&self, other: &Self) -> bool {
        self.origin.is(&other.origin) && self.message == other.message
    }

    fn remark(&self) -> Remark {
        let Origin { document, bytes, path } = &*self.origin;
        let is_in_the_file = !document.is_built_in && !self.origin.is_override();
        let line = is_in_the_file.then(|| document.text[..bytes.start].matches('\n').count() + 1);
        Remark { path: path.to_string(), line, message: self.message.clone() }
    }

    fn render(&self) -> String {
        self.render_as(Level::ERROR, "error")
    }

    fn render_as(&self, level: Level, label: &str) -> String {
        let Origin { document, bytes, path } = &*self.origin;
        let title = match &**path {
            "" => self.message.clone(),
            path => format!("{}: {}", shortened(path), self.message),
        };
        // A value may span the whole file; its first line is enough to find it.
        let (before, after) = document.text.split_at(bytes.start);
        let line_start = before.rfind('\n').map_or(0, |at| at + 1);
        let line =
            &document.text[line_start..bytes.start + after.find('\n').unwrap_or(after.len())];
        let number = before.bytes().filter(|&byte| byte == b'\n').count() + 1;
        if line.len() > LONGEST_LINE_SHOWN {
            let column = before[line_start..].chars().count() + 1;
            let title = title.replace(char::is_control, " ");
            return format!("{label}: {title}\n --> {}:{number}:{column}", document.name);
        }
        let marked = bytes.start - line_start..(bytes.end - line_start).min(line.len());
        let snippet = Snippet::source(line)
            .line_start(number)
            .path(&document.name)
            .annotation(AnnotationKind::Primary.span(marked));
        Renderer::plain().render(&[level.primary_title(title).element(snippet)])
    }
}

/// Why a scenario could not be loaded. It displays as text that names each mistake's file,
/// line and field, and says what is allowed there.
#[derive(Clone, Debug)]
pub struct ScenarioError {
    text: String,
    remarks: Vec<Remark>,
}

impl ScenarioError {
    const MOST_DIAGNOSTICS_SHOWN: usize = 100;

    /// An error that has no line to point at, such as a missing file.
    #[doc(hidden)]
    pub fn unreadable(message: impl fmt::Display) -> Self {
        let remark = Remark { path: String::new(), line: None, message: message.to_string() };
        Self { text: format!("error: {message}"), remarks: vec![remark] }
    }

    /// Several errors as one.
    pub(crate) fn joined(errors: Vec<Self>) -> Self {
        let (texts, remarks): (Vec<_>, Vec<_>) =
            errors.into_iter().map(|it| (it.text, it.remarks)).unzip();
        Self { text: texts.join("\n\n"), remarks: remarks.concat() }
    }

    #[doc(hidden)]
    pub fn remarks(&self) -> &[Remark] {
        &self.remarks
    }

    /// The same, for overrides that came from `--sweep`.
    #[doc(hidden)]
    pub fn of_sweep(self) -> Self {
        Self { text: as_swept(&self.text), ..self }
    }

    #[doc(hidden)]
    pub fn in_cell(self, cell: &str) -> Self {
        Self {
            text: format!("{}\nThis is in the cell {cell}. Nothing was run.", self.text),
            ..self
        }
    }
}

impl From<Diagnostic> for ScenarioError {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { text: diagnostic.render(), remarks: vec![diagnostic.remark()] }
    }
}

impl From<Vec<Diagnostic>> for ScenarioError {
    fn from(diagnostics: Vec<Diagnostic>) -> Self {
        let mut shown: Vec<Diagnostic> = Vec::new();
        let mut has_more = false;
        for diagnostic in diagnostics {
            if shown.iter().any(|earlier| earlier.repeats(&diagnostic)) {
                continue;
            }
            has_more = shown.len() == Self::MOST_DIAGNOSTICS_SHOWN;
            if has_more {
                break;
            }
            shown.push(diagnostic);
        }
        shown.sort_by_key(|diagnostic| {
            (diagnostic.origin.document.name.clone(), diagnostic.origin.bytes.start)
        });
        let mut parts: Vec<_> = shown.iter().map(Diagnostic::render).collect();
        if has_more {
            parts.push("More errors follow these.".into());
        }
        Self { text: parts.join("\n\n"), remarks: shown.iter().map(Diagnostic::remark).collect() }
    }
}

impl fmt::Display for ScenarioError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.text)
    }
}

impl std::error::Error for ScenarioError {}

/// Something that a scenario says, and that can have no effect. It displays as text that names the
/// file, the line, the field and the cause.
#[derive(Clone, Debug)]
pub struct ScenarioWarning {
    diagnostic: Diagnostic,
    is_swept: bool,
}

impl ScenarioWarning {
    pub(crate) fn new(diagnostic: Diagnostic, is_swept: bool) -> Self {
        Self { diagnostic, is_swept }
    }

    #[doc(hidden)]
    pub fn remark(&self) -> Remark {
        self.diagnostic.remark()
    }

    /// Whether it points at one of these overrides.
    #[doc(hidden)]
    pub fn is_about(&self, overrides: &[String]) -> bool {
        let origin = &self.diagnostic.origin;
        origin.is_override() && overrides.contains(&origin.document.text)
    }

    /// The same warnings as an error, for those who will have none.
    #[doc(hidden)]
    pub fn as_error(warnings: Vec<Self>) -> ScenarioError {
        warnings.into_iter().map(|it| it.diagnostic).collect::<Vec<_>>().into()
    }
}

impl fmt::Display for ScenarioWarning {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let text = self.diagnostic.render_as(Level::WARNING, "warning");
        out.write_str(&if self.is_swept { as_swept(&text) } else { text })
    }
}

fn as_swept(text: &str) -> String {
    text.replace("--> --set:", "--> --sweep:")
}
