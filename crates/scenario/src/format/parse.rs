//! Builds a [`Node`] tree from RON text, in one pass over its tokens.
//!
//! `ron` reads each number and string, and words the errors. It cannot give the tree, since it drops
//! names such as `Militia` and every position.

use std::{fmt, ops::Range, sync::Arc};

use serde::de::IgnoredAny;

use super::{
    diagnostic::Diagnostic,
    names::{is_same_name, shortened},
    origin::{Document, Origin},
    size_limits, syntax_hints,
    tokens::{RAW, Token, TokenKind, is_name_part, is_name_start, is_word_part, tokens},
    tree::{Field, Node, Value},
};

/// In names. No setting lies deeper than brackets may nest.
const LONGEST_PATH: usize = size_limits::DEEPEST;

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
        if (is_words || (is_file && !value.starts_with('"')))
            && value.len() <= size_limits::LONGEST_TEXT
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
    let tokens = size_limits::tokens_within_limits(text).map_err(diagnostic)?;
    Parser { document, text, ahead: &tokens, end: 0 }.whole(path).map_err(|fault| {
        let Err(error) = ron::from_str::<IgnoredAny>(text) else { return fault };
        let (bytes, message) =
            syntax_hints::first_hint(text, &tokens).unwrap_or_else(|| in_plain_words(text, &error));
        diagnostic((bytes, format!("syntax error: {message}")))
    })
}

struct Parser<'a> {
    document: &'a Arc<Document>,
    /// The part of the document that is being parsed.
    text: &'a str,
    ahead: &'a [Token<'a>],
    /// Where the last token that was taken ends.
    end: usize,
}

impl<'a> Parser<'a> {
    fn whole(mut self, path: &str) -> Result<Node, Diagnostic> {
        let start = self.start();
        let node = self.node(path)?;
        // An attribute may come before the value, and a comment with no end after it.
        let around = format!("{}(){}", &self.text[..start], &self.text[self.end..]);
        ron::from_str::<()>(&around).map(|()| node).map_err(|_| self.refusal(self.end, path))
    }

    fn start(&self) -> usize {
        self.ahead.first().map_or(self.text.len(), |token| token.start)
    }

    /// `ron` has the last word on syntax, so this is seen only for a value that it would take.
    fn refusal(&self, start: usize, path: &str) -> Diagnostic {
        let origin = origin_of(self.document, &self.text[start..self.end.max(start)], path);
        Diagnostic::new(&origin, "a scenario has no use for this kind of value")
    }

    fn take_if(&mut self, is_wanted: impl Fn(&Token) -> bool) -> Option<Token<'a>> {
        let token = *self.ahead.first().filter(|token| is_wanted(token))?;
        (self.ahead, self.end) = (&self.ahead[1..], token.bytes().end);
        Some(token)
    }

    fn skip(&mut self, text: &str) -> bool {
        self.take_if(|token| token.text == text).is_some()
    }

    fn node(&mut self, path: &str) -> Result<Node, Diagnostic> {
        let start = self.start();
        let token = self.take_if(|_| true).ok_or_else(|| self.refusal(start, path))?;
        let value = match token.text {
            "[" => Value::List(self.items("]", path)?),
            "{" => self.fields("}", path)?,
            "(" if self.skip(")") => Value::Fields(Vec::new()),
            "(" if self.is_at_field() => self.fields(")", path)?,
            "(" => Value::List(self.items(")", path)?),
            "Some" => {
                let is_call = self.skip("(");
                match <[Node; 1]>::try_from(self.items(")", path)?) {
                    Ok([inner]) if is_call => inner.value,
                    _ => return Err(self.refusal(start, path)),
                }
            }
            "None" => Value::Name(token.text.into(), Vec::new()),
            name if is_name(name) && !["true", "false", "inf", "NaN"].contains(&name) => {
                match self.skip("(") {
                    true if self.is_at_field() => self.fields(")", path)?,
                    true => Value::Name(name.into(), self.items(")", path)?),
                    false => Value::Name(name.into(), Vec::new()),
                }
            }
            text => scalar(text).ok_or_else(|| self.refusal(start, path))?,
        };
        Ok(Node { value, origin: origin_of(self.document, &self.text[start..self.end], path) })
    }

    fn is_at_field(&self) -> bool {
        matches!(self.ahead, [name, colon, ..] if is_name(name.text) && colon.kind == TokenKind::Colon)
    }

    /// Reads each of the parts between commas, up to the closing bracket.
    fn each_part(
        &mut self,
        close: &str,
        path: &str,
        mut read: impl FnMut(&mut Self) -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        while !self.skip(close) {
            read(self)?;
            if !self.skip(",") {
                return self.skip(close).then_some(()).ok_or_else(|| self.refusal(self.end, path));
            }
        }
        Ok(())
    }

    fn items(&mut self, close: &str, path: &str) -> Result<Vec<Node>, Diagnostic> {
        let mut items = Vec::new();
        self.each_part(close, path, |this| {
            items.push(this.node(&join(path, items.len()))?);
            Ok(())
        })?;
        Ok(items)
    }

    /// In round brackets a key is a name, and in curly ones it is any value.
    fn fields(&mut self, close: &str, path: &str) -> Result<Value, Diagnostic> {
        let mut fields: Vec<Field> = Vec::new();
        self.each_part(close, path, |this| {
            let start = this.start();
            let has_key = match close {
                ")" => this.take_if(|token| is_name(token.text)).is_some(),
                _ => this.node(path).is_ok(),
            };
            let written_key = &this.text[start..this.end.max(start)];
            let written_key =
                written_key.strip_prefix(RAW).filter(|_| close == ")").unwrap_or(written_key);
            if !(has_key && this.skip(":")) {
                return Err(this.refusal(start, path));
            }
            let key = ron::from_str(written_key).unwrap_or_else(|_| written_key.to_owned());
            let path = join(path, shortened(&key));
            let key_origin = origin_of(this.document, written_key, &path);
            if fields.iter().any(|field| is_same_name(&field.key, &key)) {
                return Err(Diagnostic::new(&key_origin, "given twice; keep one"));
            }
            fields.push(Field { key, key_origin, node: this.node(&path)? });
            Ok(())
        })?;
        Ok(Value::Fields(fields))
    }
}

fn is_name(word: &str) -> bool {
    word.strip_prefix(RAW).map_or_else(
        || word.starts_with(is_name_start) && word.chars().all(is_name_part),
        |raw| !raw.is_empty() && raw.chars().all(is_word_part),
    )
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

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, sample::select};

    use super::*;

    const PIECES: &[&str] = &[
        "(",
        "(",
        ")",
        ")",
        "[",
        "]",
        "{",
        "}",
        ",",
        ",",
        ":",
        "a:",
        "b:",
        "Name",
        "Name(",
        "Some(",
        "Some",
        "None",
        "true",
        "inf",
        "-1",
        ".5",
        "1e3",
        "0x1F",
        "1.2.3",
        "a-b",
        "r#x",
        "\"s\"",
        "\"\\q\"",
        "r#\"s\"#",
        "/* c */",
        "/*",
        "// c\n",
        "#![enable(implicit_some)]",
        "\u{2028}",
        "%",
    ];

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(20_000))]

        #[test]
        fn it_takes_what_ron_takes(pieces in prop::collection::vec(select(PIECES), 0..7)) {
            let text = format!("(x: [{}])\n", pieces.join(" "));
            let ours = parse_file("test", &text, false).map_err(|it| format!("{it:?}"));
            let is_refused = ours.as_ref().is_err_and(|it| !it.contains("given twice"));
            prop_assert_eq!(is_refused, ron::from_str::<IgnoredAny>(&text).is_err(), "{}", text);
        }
    }
}
