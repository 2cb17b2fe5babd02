//! Changes one value of a RON text, and leaves every other byte as it is.

use std::ops::Range;

use bevy::math::Vec2;
use warhive_scenario::{Node, TokenKind, Value, is_same_name, parse_file, scenario_part, tokens};

/// The keys of fields and the numbers of items, from the top of the file.
pub type Path = Vec<String>;

macro_rules! keys {
    ([$($part:expr),*]) => {
        Vec::from([$($part.to_string()),*])
    };
    ($start:expr; [$($part:expr),*]) => {
        [$start.to_vec(), vec![$($part.to_string()),*]].concat()
    };
}
pub(crate) use keys;

const INDENT: &str = "    ";

pub fn quoted(text: &str) -> String {
    ron::to_string(text).unwrap_or_default()
}

/// To a tenth of a metre.
pub fn number(value: f32) -> String {
    ((value * 10.0).round() / 10.0 + 0.0).to_string()
}

pub fn point_to_ron(point: Vec2) -> String {
    format!("({}, {})", number(point.x), number(point.y))
}

pub fn descend<'a>(node: &'a Node, path: &[String]) -> Option<&'a Node> {
    path.iter().try_fold(node, |node, key| match node.value {
        Value::Fields(_) => node.get(key),
        _ => node.items().get(key.parse::<usize>().ok()?),
    })
}

/// Text that parses, with its tree.
#[derive(Clone)]
pub struct RonText {
    text: String,
    tree: Node,
}

/// The bytes of each field or item of a value.
fn parts(node: &Node) -> Vec<Range<usize>> {
    let fields = node.fields().iter().map(|it| it.key_origin.bytes.start..it.node.origin.bytes.end);
    fields.chain(node.items().iter().map(|it| it.origin.bytes.clone())).collect()
}

impl RonText {
    pub fn parse(text: &str) -> Option<Self> {
        // The parser drops CRs and a byte order mark, which would shift its positions.
        let aligned = scenario_part(text).replace("\r\n", " \n").replace('\u{feff}', "   ");
        let tree = parse_file("", &aligned, false).ok()?;
        matches!(tree.value, Value::Fields(_)).then(|| Self { text: text.into(), tree })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn get(&self, path: &[String]) -> Option<&Node> {
        descend(&self.tree, path)
    }

    pub fn written(&self, node: &Node) -> &str {
        &self.text[node.origin.bytes.clone()]
    }

    /// The changes must be in order. If the result would not parse, nothing changes.
    pub fn splice(&mut self, changes: &[(Range<usize>, String)]) {
        let mut text = self.text.clone();
        let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
        for (bytes, new) in changes.iter().rev() {
            text.replace_range(bytes.clone(), &new.replace("\r\n", "\n").replace('\n', line_end));
        }
        Self::parse(&text).into_iter().for_each(|new| *self = new);
    }

    fn line_start(&self, at: usize) -> usize {
        self.text[..at].rfind('\n').map_or(0, |it| it + 1)
    }

    fn indent_at(&self, at: usize) -> &str {
        let line = &self.text[self.line_start(at)..];
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    fn starts_a_line(&self, at: usize) -> bool {
        self.text[self.line_start(at)..at].trim().is_empty()
    }

    /// The kind and the bytes of the first token from a place on.
    fn token_from(&self, at: usize) -> (TokenKind, Range<usize>) {
        let token = tokens(&self.text[at..]).next();
        token.map_or((TokenKind::Close, at..at), |it| (it.kind, at + it.start..at + it.bytes().end))
    }

    /// Where its opening and closing brackets are.
    fn brackets(&self, node: &Node) -> Option<(usize, usize)> {
        let (bytes, parts) = (&node.origin.bytes, parts(node));
        let head = &self.text[bytes.start..parts.first().map_or(bytes.end, |it| it.start)];
        let open = bytes.start + tokens(head).filter(|it| it.kind == TokenKind::Open).last()?.start;
        let close = match self.token_from(parts.last().map_or(open + 1, |it| it.end)) {
            (TokenKind::Comma, comma) => self.token_from(comma.end).1,
            (_, close) => close,
        };
        Some((open, close.start))
    }

    /// Adds a last part, on a line of its own if the others have them.
    fn append(&mut self, path: &[String], part: &str, is_long: bool) {
        let Some(node) = self.get(path) else { return };
        let Some((open, close)) = self.brackets(node) else { return };
        let last = parts(node).pop();
        let at = |place: usize, text: String| (place..place, text);
        let changes = match last {
            _ if self.starts_a_line(close) => {
                let indent = match last.as_ref().filter(|it| self.line_start(it.start) > open) {
                    Some(last) => self.indent_at(last.start).to_owned(),
                    None => format!("{}{INDENT}", self.indent_at(close)),
                };
                let bare = last.filter(|it| self.token_from(it.end).0 != TokenKind::Comma);
                let line = at(self.line_start(close), format!("{indent}{part},\n"));
                bare.map(|it| at(it.end, ",".into())).into_iter().chain([line]).collect()
            }
            Some(last) if self.starts_a_line(last.start) => {
                vec![at(last.end, format!(",\n{}{part}", self.indent_at(last.start)))]
            }
            Some(last) => vec![at(last.end, format!(", {part}"))],
            None if is_long => {
                let indent = self.indent_at(open);
                vec![at(close, format!("\n{indent}{INDENT}{part},\n{indent}"))]
            }
            None => vec![at(close, part.into())],
        };
        self.splice(&changes);
    }

    /// Writes a value, and any fields on the way to it that the file leaves out.
    pub fn set(&mut self, path: &[String], value: &str) {
        if let Some(node) = self.get(path) {
            return self.splice(&[(node.origin.bytes.clone(), value.into())]);
        }
        let Some((key, parent)) = path.split_last() else { return };
        if !self.get(parent).is_some_and(|it| matches!(it.value, Value::Fields(_))) {
            self.set(parent, "()");
        }
        self.append(parent, &format!("{key}: {value}"), parent.is_empty());
    }

    /// Only curly brackets take a key in quotes.
    fn make_a_map(&mut self, path: &[String]) {
        let node = self.get(path).filter(|it| matches!(it.value, Value::Fields(_)));
        match node.and_then(|it| self.brackets(it)) {
            Some((open, close)) => {
                self.splice(&[(open..open + 1, "{".into()), (close..close + 1, "}".into())])
            }
            None => self.set(path, "{}"),
        }
    }

    /// Adds a value under a name of the user's choosing.
    pub fn add_named(&mut self, path: &[String], name: &str, value: &str) {
        self.make_a_map(path);
        self.append(path, &format!("{}: {value}", quoted(name)), false);
    }

    pub fn rename_key(&mut self, path: &[String], old: &str, new: &str) {
        self.make_a_map(path);
        let fields = self.get(path).map_or(&[][..], Node::fields);
        if let Some(field) = fields.iter().find(|it| is_same_name(&it.key, old)) {
            self.splice(&[(field.key_origin.bytes.clone(), quoted(new))]);
        }
    }

    /// Adds an item to a list, and returns its number. `is_long` gives a first item its own line.
    pub fn push(&mut self, path: &[String], item: &str, is_long: bool) -> usize {
        if !self.get(path).is_some_and(|it| matches!(it.value, Value::List(_))) {
            self.set(path, "[]");
        }
        let count = self.get(path).map_or(0, |it| it.items().len());
        self.append(path, item, is_long);
        count
    }

    pub fn insert_before(&mut self, path: &[String], item: &str) {
        if let Some(start) = self.get(path).map(|it| it.origin.bytes.start) {
            self.splice(&[(start..start, format!("{item}, "))]);
        }
    }

    /// Takes out a field or an item, with its line if it has one. A comment beside it stays.
    pub fn remove(&mut self, path: &[String]) {
        let parent = path.split_last().and_then(|(_, parent)| self.get(parent));
        let Some((parent, node)) = parent.zip(self.get(path)) else { return };
        let parts = parts(parent);
        let Some(index) = parts.iter().position(|it| it.end == node.origin.bytes.end) else {
            return;
        };
        let mut cut = parts[index].clone();
        let is_blank = |bytes: Range<usize>| self.text[bytes].trim().is_empty();
        let mut changes = Vec::new();
        match (self.token_from(cut.end), index.checked_sub(1)) {
            ((TokenKind::Comma, comma), _) if is_blank(cut.end..comma.start) => cut.end = comma.end,
            ((TokenKind::Comma, comma), _) => changes.push((comma, String::new())),
            (_, Some(before)) => {
                let (_, comma) = self.token_from(parts[before].end);
                cut.start = if is_blank(comma.end..cut.start) { comma.start } else { cut.start };
            }
            _ => {}
        }
        let rest = self.text[cut.end..].trim_start_matches([' ', '\t', '\r']);
        cut.end = self.text.len() - rest.len();
        match rest.starts_with('\n') {
            true if self.starts_a_line(cut.start) => cut = self.line_start(cut.start)..cut.end + 1,
            true => {
                cut.start = self.text[..cut.start].trim_end_matches(' ').len();
                cut.end -= usize::from(self.text[..cut.end].ends_with('\r'));
            }
            false => {}
        }
        changes.insert(0, (cut, String::new()));
        self.splice(&changes);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edited(text: &str, edit: impl FnOnce(&mut RonText)) -> String {
        let mut ron = RonText::parse(text).unwrap();
        edit(&mut ron);
        ron.text
    }

    #[test]
    fn a_new_field_follows_the_layout_of_its_neighbours() {
        for (before, after) in [
            ("(a: 1)", "(a: 1, b: (c: 2))"),
            ("(b: (/* none */))", "(b: (/* none */c: 2))"),
            ("(b: Some((d: 1,)))", "(b: Some((d: 1, c: 2,)))"),
            ("(\n  a: 1 // é )\n)", "(\n  a: 1, // é )\n  b: (c: 2),\n)"),
            ("\u{feff}(\r\n\ta: 1,\r\n)\r\n", "\u{feff}(\r\n\ta: 1,\r\n\tb: (c: 2),\r\n)\r\n"),
            ("(B: (C: 7.50, d: 1e3))", "(B: (C: 2, d: 1e3))"),
        ] {
            assert_eq!(edited(before, |it| it.set(&keys!(["b", "c"]), "2")), after);
        }
    }

    #[test]
    fn a_removed_field_takes_its_comma_and_its_line_but_no_comment() {
        for (before, after) in [
            ("(a: 1, b: 2)", "(a: 1)"),
            ("(b: 2, a: 1)", "(a: 1)"),
            ("(\r\n  a: 1, b: 2,\r\n)", "(\r\n  a: 1,\r\n)"),
            ("(\n  b: 2,\n  a: 1,\n)", "(\n  a: 1,\n)"),
            ("(\n  b: 2, // why\n  a: 1,\n)", "(\n  // why\n  a: 1,\n)"),
            ("(a: 1, /* x */ b: 2 /* y */,)", "(a: 1, /* x */ /* y */)"),
        ] {
            assert_eq!(edited(before, |it| it.remove(&keys!(["b"]))), after);
        }
    }

    #[test]
    fn any_name_stays_text() {
        let name = "a \"b\"), \\ // é";
        let text = edited("(p: (Wood: 1))", |it| it.add_named(&keys!(["p"]), name, "2"));
        let ron = RonText::parse(&text).unwrap();
        assert!(["Wood", name].iter().all(|it| ron.get(&keys!(["p", it])).is_some()), "{text}");
    }
}
