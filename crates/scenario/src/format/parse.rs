//! Builds a [`Node`] tree from RON text.
//!
//! `ron` says what is valid and reads the scalars, as it has since the first format. Its own tree
//! drops names such as `Militia` and every position, so the tree comes from `ron2`.

use std::{fmt, ops::Range, sync::Arc};

use ron2::ast::{Expr, StructBody, StructField, TupleElement};
use serde::de::IgnoredAny;

use super::{
    bounds,
    diagnostic::{Diagnostic, shortened},
    names::is_same_name,
    syntax_hints,
    tokens::{Kind, tokens},
    tree::{Document, Field, Node, Origin, Value},
};

/// In names. No setting lies deeper than brackets may nest.
const LONGEST_PATH: usize = bounds::DEEPEST;

/// Parses a whole scenario file.
pub fn parse_file(name: &str, text: &str, is_built_in: bool) -> Result<Node, Diagnostic> {
    // `ron` does not skip a byte order mark, end a comment at a lone CR, or let one end the text.
    let text = text.trim_start_matches('\u{feff}').trim_end().replace("\r\n", "\n");
    let text = text.replace('\r', "\n") + "\n";
    let document = Arc::new(Document { is_built_in, ..Document::new(name, text) });
    let refusal = |slice, message| Err(Diagnostic::new(&origin_of(&document, slice, ""), message));
    let text = &document.text;
    match tokens(text).next() {
        None if text.trim().is_empty() => {
            refusal(text, "the file is empty; the smallest scenario is `()`")
        }
        None => refusal(text, "the file holds only comments; the smallest scenario is `()`"),
        Some(first) if first.text == "{" => refusal(
            first.text,
            "this looks like JSON. A scenario is RON, with round brackets and no quotes round the \
             names of fields, as in (seed: 7)",
        ),
        Some(_) => parse(&document, text, ""),
    }
}

/// The names in a path such as `aggressors.units.0.count`, or `aggressors.units[0].count`.
pub fn path_parts(path: &str) -> impl Iterator<Item = &str> {
    path.split(['.', '[', ']']).map(str::trim).filter(|part| !part.is_empty())
}

/// Parses `PATH=VALUE` into the path's parts and the value.
pub fn parse_override(assignment: &str) -> Result<(Vec<(String, Origin)>, Node), Diagnostic> {
    let document = Arc::new(Document::new(Document::OVERRIDE, assignment.into()));
    let halves = document.text.split_once('=');
    let halves = halves.map(|(path, value)| (path.trim(), value.trim()));
    let Some((path, value)) = halves.filter(|(path, value)| {
        (1..=LONGEST_PATH).contains(&path_parts(path).count()) && !value.is_empty()
    }) else {
        let message = "expected PATH=VALUE, such as time_limit=60";
        return Err(Diagnostic::new(&origin_of(&document, &document.text, ""), message));
    };
    let parts = path_parts(path).map(|part| (part.to_owned(), origin_of(&document, part, path)));
    let node = parse(&document, value, path).or_else(|diagnostic| {
        // The shell has eaten the quotes of `name="A small raid"`.
        let is_words =
            value.starts_with(|c: char| c.is_alphanumeric() || c == '#') && !value.contains('(');
        let is_file = path_parts(path).last().is_some_and(|key| is_same_name(key, "file"));
        if (is_words || (is_file && !value.starts_with('"'))) && value.len() <= bounds::LONGEST_TEXT
        {
            Ok(Node { value: Value::Text(value.into()), origin: origin_of(&document, value, path) })
        } else {
            Err(diagnostic)
        }
    })?;
    Ok((parts.collect(), node))
}

fn origin_of(document: &Arc<Document>, slice: &str, path: &str) -> Origin {
    let start = slice.as_ptr().addr() - document.text.as_ptr().addr();
    Origin { document: document.clone(), bytes: start..start + slice.len(), path: path.into() }
}

fn parse(document: &Arc<Document>, text: &str, path: &str) -> Result<Node, Diagnostic> {
    let diagnostic = |(bytes, message): (Range<usize>, String)| {
        Diagnostic::new(&origin_of(document, &text[bytes], path), message)
    };
    if let Some(excess) = bounds::excess(text) {
        return Err(diagnostic(excess));
    }
    let syntax = |error| {
        let (bytes, message) =
            syntax_hints::first_hint(text).unwrap_or_else(|| in_plain_words(text, &error));
        diagnostic((bytes, format!("syntax error: {message}")))
    };
    ron::from_str::<IgnoredAny>(text).map_err(syntax)?;
    let outline = outline_of(text);
    let tree = ron2::ast::parse_document(&outline).map_err(|error| {
        diagnostic((
            error.span().start_offset..error.span().start_offset,
            format!("syntax error: {}", error.kind()),
        ))
    })?;
    let root = tree.value.ok_or_else(|| diagnostic((0..0, "expected a value".into())))?;
    Builder { document, text }.node(&root, path)
}

/// The text with its comments, numbers and strings blanked out, byte for byte. `ron2` refuses some
/// that `ron` has always taken, such as `.5`, and only the shape is wanted from it.
fn outline_of(text: &str) -> String {
    let mut outline = String::with_capacity(text.len());
    for token in tokens(text) {
        outline += &" ".repeat(token.start - outline.len());
        match token.kind {
            Kind::Text if token.text.len() > 1 => {
                outline += &format!("\"{}\"", " ".repeat(token.text.len() - 2))
            }
            _ if token.is_number() => outline += &"0".repeat(token.text.len()),
            _ => outline += token.text,
        }
    }
    outline
}

struct Builder<'a> {
    document: &'a Arc<Document>,
    /// The part of the document that was parsed.
    text: &'a str,
}

impl Builder<'_> {
    fn node(&self, expr: &Expr, path: &str) -> Result<Node, Diagnostic> {
        let text = expr.span().slice(self.text);
        let origin = origin_of(self.document, text, path);
        let tuple = |items: &[TupleElement]| self.items(items.iter().map(|it| &it.expr), path);
        let record = |fields: &[StructField]| {
            let key = |it: &StructField| it.name.span.slice(self.text).trim_start_matches("r#");
            self.fields(fields.iter().map(|it| (key(it), &it.value)), path)
        };
        let value = match expr {
            Expr::Unit(_) => Value::Fields(Vec::new()),
            Expr::Seq(list) => Value::List(self.items(list.items.iter().map(|it| &it.expr), path)?),
            Expr::Tuple(it) if it.elements.is_empty() => Value::Fields(Vec::new()),
            Expr::Tuple(it) => Value::List(tuple(&it.elements)?),
            Expr::AnonStruct(it) => record(&it.fields)?,
            Expr::Map(map) => {
                let entries = map.entries.iter();
                self.fields(entries.map(|it| (it.key.span().slice(self.text), &it.value)), path)?
            }
            Expr::Option(option) => match &option.value {
                Some(some) => self.node(&some.expr, &join(path, 0))?.value,
                None => Value::Name(text.into(), Vec::new()),
            },
            Expr::Struct(it) => match &it.body {
                None => Value::Name(text.into(), Vec::new()),
                Some(StructBody::Tuple(body)) => {
                    Value::Name(it.name.name.to_string(), tuple(&body.elements)?)
                }
                Some(StructBody::Fields(body)) => record(&body.fields)?,
            },
            _ => scalar(text).ok_or_else(|| {
                Diagnostic::new(&origin, "a scenario has no use for this kind of value")
            })?,
        };
        Ok(Node { value, origin })
    }

    fn items<'e>(
        &self,
        items: impl Iterator<Item = &'e Expr<'e>>,
        path: &str,
    ) -> Result<Vec<Node>, Diagnostic> {
        items.enumerate().map(|(index, item)| self.node(item, &join(path, index))).collect()
    }

    fn fields<'e>(
        &self,
        entries: impl Iterator<Item = (&'e str, &'e Expr<'e>)>,
        path: &str,
    ) -> Result<Value, Diagnostic> {
        let mut fields: Vec<Field> = Vec::new();
        for (written_key, value) in entries {
            let key = ron::from_str(written_key).unwrap_or_else(|_| written_key.to_owned());
            let path = join(path, shortened(&key));
            let key_origin = origin_of(self.document, written_key, &path);
            if fields.iter().any(|field| is_same_name(&field.key, &key)) {
                return Err(Diagnostic::new(&key_origin, "given twice; keep one"));
            }
            fields.push(Field { key, key_origin, node: self.node(value, &path)? });
        }
        Ok(Value::Fields(fields))
    }
}

fn scalar(text: &str) -> Option<Value> {
    (ron::from_str(text).map(Value::Bool))
        .or_else(|_| ron::from_str(text).map(Value::Whole))
        .or_else(|_| ron::from_str(text).map(Value::Real))
        .or_else(|_| ron::from_str(text).map(Value::Text))
        .ok()
}

fn join(path: &str, part: impl fmt::Display) -> String {
    match path {
        "" => part.to_string(),
        _ => format!("{path}.{part}"),
    }
}

/// What `ron` says, and where.
fn in_plain_words(text: &str, error: &ron::error::SpannedError) -> (Range<usize>, String) {
    let position = error.span.end;
    let lines = text.split_inclusive('\n');
    let line_start: usize = lines.take(position.line - 1).map(str::len).sum();
    let columns = text[line_start..].chars().take(position.col - 1);
    let offset = line_start + columns.map(char::len_utf8).sum::<usize>();
    let offset = offset.min(text.trim_end().len());

    let message = match &error.code {
        ron::Error::ExpectedComma | ron::Error::ExpectedStructLikeEnd => {
            "expected a comma or a closing bracket".into()
        }
        ron::Error::InvalidEscape(_) => r"a backslash in text is written twice, as \\".into(),
        ron::Error::Eof => "the text ends too early".into(),
        other => {
            let mut message = other.to_string();
            if let Some(initial) = message.get_mut(..1) {
                initial.make_ascii_lowercase();
            }
            message
        }
    };
    (offset..offset, message)
}
