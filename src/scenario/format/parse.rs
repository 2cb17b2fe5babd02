//! Builds a [`Node`] tree from RON text.
//!
//! `ron::Value` drops names such as `Militia` and every position. So `ron` is asked for raw
//! slices of the text instead, one level at a time, and each slice's address gives its position.

use std::{fmt, ops::Range, sync::Arc};

use ron::value::RawValue;
use serde::de::{self, Deserializer, IgnoredAny};

use super::{
    Diagnostic, bounds,
    diagnostic::shortened,
    is_same_name, syntax_hints,
    tokens::{is_name_part, is_name_start, tokens},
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
        if value.starts_with(|c: char| c.is_alphanumeric() || c == '#')
            && !value.contains('(')
            && value.len() <= bounds::LONGEST_TEXT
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
    build(document, ron::from_str(text).map_err(syntax)?, path)
}

fn build(document: &Arc<Document>, raw: &RawValue, path: &str) -> Result<Node, Diagnostic> {
    let text = raw.trim().get_ron();
    let origin = origin_of(document, text, path);
    let name = &text[..text.find(|c| !is_name_part(c)).unwrap_or(text.len())];
    let is_named = name.starts_with(is_name_start);

    let value = if let Some(scalar) = scalar(text) {
        scalar
    } else if is_named && name == text {
        Value::Name(name.into(), Vec::new())
    } else {
        let body = if is_named { &text[name.len()..] } else { text };
        let unusable = |_| Diagnostic::new(&origin, "a scenario has no use for this kind of value");
        match split(body).map_err(unusable)? {
            Parts::Items(items) => {
                let items = items.iter().enumerate();
                let items = items.map(|(index, item)| build(document, item, &join(path, index)));
                let items = items.collect::<Result<Vec<_>, _>>()?;
                match &items[..] {
                    [only] if name == "Some" => only.value.clone(),
                    _ if is_named => Value::Name(name.into(), items),
                    [] if body.starts_with('(') => Value::Fields(Vec::new()),
                    _ => Value::List(items),
                }
            }
            Parts::Entries(entries) => Value::Fields(build_fields(document, entries, path)?),
        }
    };
    Ok(Node { value, origin })
}

fn scalar(text: &str) -> Option<Value> {
    (ron::from_str(text).map(Value::Bool))
        .or_else(|_| ron::from_str(text).map(Value::Whole))
        .or_else(|_| ron::from_str(text).map(Value::Real))
        .or_else(|_| ron::from_str(text).map(Value::Text))
        .ok()
}

fn build_fields(
    document: &Arc<Document>,
    entries: Vec<(&str, &RawValue)>,
    path: &str,
) -> Result<Vec<Field>, Diagnostic> {
    let mut fields: Vec<Field> = Vec::new();
    for (written_key, raw) in entries {
        let key = ron::from_str(written_key).unwrap_or_else(|_| written_key.to_owned());
        let path = join(path, shortened(&key));
        let key_origin = origin_of(document, written_key, &path);
        if fields.iter().any(|field| is_same_name(&field.key, &key)) {
            return Err(Diagnostic::new(&key_origin, "given twice; keep one"));
        }
        let node = build(document, raw, &path)?;
        fields.push(Field { key, key_origin, node });
    }
    Ok(fields)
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

/// One level of a bracketed value.
enum Parts<'a> {
    Items(Vec<&'a RawValue>),
    Entries(Vec<(&'a str, &'a RawValue)>),
}

fn split(body: &str) -> Result<Parts<'_>, ron::Error> {
    let visitor = PartsVisitor { keys_are_values: body.starts_with('{') };
    ron::Deserializer::from_str(body)?.deserialize_any(visitor)
}

struct PartsVisitor {
    /// In `{ }` a key is any value; in `( )` it is a bare name.
    keys_are_values: bool,
}

impl<'de> de::Visitor<'de> for PartsVisitor {
    type Value = Parts<'de>;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a bracketed value")
    }

    fn visit_unit<E: de::Error>(self) -> Result<Self::Value, E> {
        Ok(Parts::Items(Vec::new()))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut seq: A) -> Result<Self::Value, A::Error> {
        let items = std::iter::from_fn(|| seq.next_element().transpose());
        items.collect::<Result<_, _>>().map(Parts::Items)
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut entries = Vec::new();
        loop {
            let key = if self.keys_are_values {
                map.next_key::<&RawValue>()?.map(|key| key.trim().get_ron())
            } else {
                map.next_key::<&str>()?
            };
            match key {
                Some(key) => entries.push((key, map.next_value()?)),
                None => return Ok(Parts::Entries(entries)),
            }
        }
    }
}
