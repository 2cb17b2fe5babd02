//! A RON value that remembers where it came from, and how one is laid over another.

use std::{fmt, sync::Arc};

use super::{
    diagnostic::Diagnostic,
    names::{choose, is_same_name},
    origin::{Document, Origin},
};

#[derive(Clone, Debug)]
pub struct Node {
    pub value: Value,
    pub origin: Origin,
}

#[derive(Clone, Debug)]
pub enum Value {
    Bool(bool),
    /// Kept apart from `Real` because a seed needs all 64 bits.
    Whole(u64),
    Real(f64),
    Text(String),
    /// `Militia`, or `GoTo(Home, Run)`.
    Name(String, Vec<Node>),
    /// `[a, b]` or `(a, b)`.
    List(Vec<Node>),
    /// `(a: 1)` or `{ a: 1 }`.
    Fields(Vec<Field>),
}

#[derive(Clone, Debug)]
pub struct Field {
    pub key: String,
    pub key_origin: Origin,
    pub node: Node,
}

impl Node {
    /// Joins a register's name to its number. No name in a file can hold it, and it is never shown.
    pub const TAG: char = '\u{1}';

    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(&self.origin, message)
    }

    /// The word in `Militia` or `"Militia"`.
    pub fn word(&self) -> Option<&str> {
        match &self.value {
            Value::Name(name, arguments) if arguments.is_empty() => Some(name),
            Value::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn is_number(&self) -> bool {
        matches!(self.value, Value::Whole(_) | Value::Real(_))
    }

    /// Whether it is written in round brackets, as a point is.
    pub fn is_pair(&self) -> bool {
        matches!(&self.value, Value::List(items) if items.len() == 2 && items[0].is_number())
    }

    /// Whether it is `None`, which leaves a value out.
    pub fn is_none(&self) -> bool {
        self.word().is_some_and(|word| is_same_name(word, "None"))
    }

    /// What a copy costs, in values. Long text counts as several.
    pub fn weight(&self) -> usize {
        let of_text = |text: &str| text.len() / 64;
        1 + match &self.value {
            Value::Text(text) => of_text(text),
            Value::Name(_, parts) | Value::List(parts) => parts.iter().map(Self::weight).sum(),
            Value::Fields(fields) => {
                fields.iter().map(|it| 1 + of_text(&it.key) + it.node.weight()).sum()
            }
            _ => 0,
        }
    }

    /// The name and arguments of `GoTo(Home, Run)`, or of a bare `Strike`.
    pub fn call(&self) -> Option<(&str, &[Node])> {
        match &self.value {
            Value::Name(name, arguments) => Some((name, arguments)),
            Value::Text(name) => Some((name, &[])),
            _ => None,
        }
    }

    /// A value that was written nowhere, and is right for nothing.
    pub fn blank() -> Self {
        let document = Arc::new(Document::new("", String::new()));
        Self {
            value: Value::Bool(false),
            origin: Origin { document, bytes: 0..0, path: "".into() },
        }
    }

    pub fn is_built_in(&self) -> bool {
        self.origin.document.is_built_in
    }

    /// Whether the user wrote any part of it.
    pub fn is_changed(&self) -> bool {
        self.find(|part| !part.is_built_in()).is_some()
    }

    pub fn is_override(&self) -> bool {
        self.origin.is_override()
    }

    /// Whether `other` was written inside this value.
    pub fn encloses(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.origin.document, &other.origin.document)
            && self.origin.bytes.contains(&other.origin.bytes.start)
    }

    pub fn fields(&self) -> &[Field] {
        match &self.value {
            Value::Fields(fields) => fields,
            _ => &[],
        }
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        let field = self.fields().iter().find(|field| is_same_name(&field.key, key))?;
        Some(&field.node)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Node> {
        let Value::Fields(fields) = &mut self.value else {
            return None;
        };
        let field = fields.iter_mut().find(|field| is_same_name(&field.key, key))?;
        Some(&mut field.node)
    }

    /// The deepest node that exists along `path`, for pointing at a value that may be implied.
    pub fn nearest(&self, path: &[&str]) -> &Node {
        match path.split_first() {
            Some((key, rest)) => self.get(key).map_or(self, |child| child.nearest(rest)),
            None => self,
        }
    }

    /// Of two fields that disagree, the one that was written where this value was.
    pub fn written_of(&self, keys: [&str; 2]) -> &Node {
        let [first, second] = keys.map(|key| self.nearest(&[key]));
        if Arc::ptr_eq(&first.origin.document, &self.origin.document) { first } else { second }
    }

    /// The items of a list, or the arguments of a call.
    pub fn items(&self) -> &[Node] {
        match &self.value {
            Value::List(items) | Value::Name(_, items) => items,
            _ => &[],
        }
    }

    /// Calls `visit` on this value and on every one within it.
    pub fn visit<'a>(&'a self, visit: &mut impl FnMut(&'a Node)) {
        visit(self);
        self.items().iter().for_each(|item| item.visit(visit));
        self.fields().iter().for_each(|field| field.node.visit(visit));
    }

    /// The items of a list, or the values of a set of fields.
    pub fn children_mut(&mut self) -> Vec<&mut Node> {
        match &mut self.value {
            Value::List(items) => items.iter_mut().collect(),
            Value::Fields(fields) => fields.iter_mut().map(|field| &mut field.node).collect(),
            _ => Vec::new(),
        }
    }

    /// Lays `upper` over this node. Fields merge one by one; anything else is replaced whole.
    pub fn overlay(&mut self, upper: Node) {
        self.origin = upper.origin;
        match (&mut self.value, upper.value) {
            (Value::Fields(fields), Value::Fields(upper_fields)) => {
                for upper in upper_fields {
                    match fields.iter_mut().find(|field| is_same_name(&field.key, &upper.key)) {
                        Some(field) => field.node.overlay(upper.node),
                        None => fields.push(upper),
                    }
                }
            }
            (value, upper) => *value = upper,
        }
    }

    /// Fills in whatever this node leaves out from `lower`.
    pub fn inherit(&mut self, lower: &Node) {
        let upper = std::mem::replace(self, lower.clone());
        self.overlay(upper);
    }

    /// The value at `path`, where a number or a name picks an item of a list. A field that is
    /// missing is added.
    pub fn at_path(&mut self, path: &[(String, Origin)]) -> Result<&mut Node, Diagnostic> {
        let Some(((key, key_origin), rest)) = path.split_first() else { return Ok(self) };
        let refusal = |message| Err(Diagnostic::new(key_origin, message));
        match &mut self.value {
            Value::Fields(fields) => {
                let known = fields.iter().position(|field| is_same_name(&field.key, key));
                // These take any name, so a misspelt one would quietly make an entry that nothing uses.
                let takes_any = ["roles", "mdp.actions", "manoeuvres"]
                    .iter()
                    .any(|it| is_same_name(it, &self.origin.path));
                if known.is_none() && takes_any && !rest.is_empty() {
                    let names: Vec<_> = fields.iter().map(|field| field.key.as_str()).collect();
                    return refusal(choose(key, &names, "name").err().unwrap_or_default());
                }
                let index = known.unwrap_or_else(|| {
                    fields.push(Field {
                        key: key.clone(),
                        key_origin: key_origin.clone(),
                        node: Node { value: Value::Fields(Vec::new()), origin: key_origin.clone() },
                    });
                    fields.len() - 1
                });
                fields[index].node.at_path(rest)
            }
            Value::List(items) if items.is_empty() => {
                refusal(match self.origin.path.rsplit_once('.') {
                    Some((side, "units")) => format!(
                        "this list is empty. Troops in a group are at {side}.groups.NAME.units"
                    ),
                    _ => "this list is empty".into(),
                })
            }
            Value::List(items) | Value::Name(_, items) if !items.is_empty() => {
                let names: Vec<_> =
                    items.iter().map_while(|item| item.get("name")?.word()).collect();
                match key.parse::<usize>() {
                    Ok(index) if index < items.len() => items[index].at_path(rest),
                    Err(_) if !names.is_empty() => match choose(key, &names, "name") {
                        Ok(index) => items[index].at_path(rest),
                        Err(message) => refusal(message),
                    },
                    _ => refusal(format!("this list has {} items, numbered from 0", items.len())),
                }
            }
            _ => refusal(format!("`{}` is a single value, with no parts", self.origin.path)),
        }
    }

    /// This value, or else the first within it, that passes a test.
    pub fn find(&self, passes: impl Fn(&Node) -> bool + Copy) -> Option<&Node> {
        match &self.value {
            _ if passes(self) => Some(self),
            Value::Fields(fields) => fields.iter().find_map(|field| field.node.find(passes)),
            Value::List(parts) | Value::Name(_, parts) => {
                parts.iter().find_map(|part| part.find(passes))
            }
            _ => None,
        }
    }
}

/// One spelling for each value, whatever the file's spacing, comments and order of fields.
impl fmt::Display for Node {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let joined = |items: &[Node]| -> String {
            let items: Vec<_> = items.iter().map(Node::to_string).collect();
            items.join(", ")
        };
        match &self.value {
            Value::Bool(value) => write!(out, "{value}"),
            Value::Whole(value) => write!(out, "{value}"),
            Value::Real(value) => write!(out, "{value}"),
            Value::Text(text) => write!(out, "{text:?}"),
            Value::Name(name, arguments) if arguments.is_empty() => {
                out.write_str(name.split(Self::TAG).next().unwrap_or(name))
            }
            Value::Name(name, arguments) => write!(out, "{name}({})", joined(arguments)),
            Value::List(items) if self.is_pair() => {
                write!(out, "({})", joined(items))
            }
            Value::List(items) => write!(out, "[{}]", joined(items)),
            Value::Fields(fields) => {
                let spell = |field: &Field| format!("{}: {}", field.key, field.node);
                let mut fields: Vec<_> = fields.iter().map(spell).collect();
                fields.sort_by_cached_key(|field| field.to_lowercase());
                write!(out, "({})", fields.join(", "))
            }
        }
    }
}
