//! A RON value that remembers where it came from, and how one is laid over another.

use std::{fmt, ops::Range, sync::Arc};

use super::Flaw;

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
    pub path: String,
}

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

    pub fn flaw(&self, message: impl Into<String>) -> Flaw {
        Flaw::new(&self.origin, message)
    }

    /// The word in `Militia` or `"Militia"`.
    pub fn word(&self) -> Option<&str> {
        match &self.value {
            Value::Name(name, arguments) if arguments.is_empty() => Some(name),
            Value::Text(text) => Some(text),
            _ => None,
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
            origin: Origin { document, bytes: 0..0, path: String::new() },
        }
    }

    pub fn is_built_in(&self) -> bool {
        self.origin.document.is_built_in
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
        let field = self.fields().iter().find(|field| field.key == key)?;
        Some(&field.node)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Node> {
        let Value::Fields(fields) = &mut self.value else {
            return None;
        };
        let field = fields.iter_mut().find(|field| field.key == key)?;
        Some(&mut field.node)
    }

    /// The deepest node that exists along `path`, for pointing at a value that may be implied.
    pub fn nearest(&self, path: &[&str]) -> &Node {
        match path.split_first() {
            Some((key, rest)) => self.get(key).map_or(self, |child| child.nearest(rest)),
            None => self,
        }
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
                    match fields.iter_mut().find(|field| field.key == upper.key) {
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

    /// Lays `node` over the value at `path`, where a number picks an item of a list.
    pub fn set(&mut self, path: &[(String, Origin)], node: Node) -> Result<(), Flaw> {
        let Some(((key, key_origin), rest)) = path.split_first() else {
            self.overlay(node);
            return Ok(());
        };
        match &mut self.value {
            Value::Fields(fields) => {
                let known = fields.iter().position(|field| field.key == *key);
                let index = known.unwrap_or_else(|| {
                    fields.push(Field {
                        key: key.clone(),
                        key_origin: key_origin.clone(),
                        node: Node { value: Value::Fields(Vec::new()), origin: key_origin.clone() },
                    });
                    fields.len() - 1
                });
                fields[index].node.set(rest, node)
            }
            Value::List(items) | Value::Name(_, items) if !items.is_empty() => {
                let count = items.len();
                let item = key.parse().ok().and_then(|index: usize| items.get_mut(index));
                let Some(item) = item else {
                    let message = format!("this list has {count} items, numbered from 0");
                    return Err(Flaw::new(key_origin, message));
                };
                item.set(rest, node)
            }
            Value::List(_) => Err(Flaw::new(key_origin, "this list is empty")),
            _ => {
                let message = format!("`{}` is a single value, with no parts", self.origin.path);
                Err(Flaw::new(key_origin, message))
            }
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
            Value::List(items)
                if matches!(
                    items[..],
                    [Node { value: Value::Whole(_) | Value::Real(_), .. }, _]
                ) =>
            {
                write!(out, "({})", joined(items))
            }
            Value::List(items) => write!(out, "[{}]", joined(items)),
            Value::Fields(fields) => {
                let spell = |field: &Field| format!("{}: {}", field.key, field.node);
                let mut fields: Vec<_> = fields.iter().map(spell).collect();
                fields.sort();
                write!(out, "({})", fields.join(", "))
            }
        }
    }
}
