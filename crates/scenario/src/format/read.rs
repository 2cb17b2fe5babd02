//! Reads a [`Node`] tree into typed settings, checking each value against what it may be.

use std::ops::RangeInclusive;

use bevy_math::Vec2;

use super::{
    diagnostic::Diagnostic,
    names::{choose, shortened},
    syntax_hints::hint_for_number,
    tree::{Node, Value},
};

/// The mistakes found so far. Reading goes on past one, so that a user sees them all at once.
#[derive(Default)]
pub struct Diagnostics(pub Vec<Diagnostic>);

impl Diagnostics {
    /// Whether there are so many that looking for more would only waste time.
    pub fn is_full(&self) -> bool {
        self.0.len() >= 200
    }

    /// Records a mistake, and returns `None` for the value that could not be read.
    pub fn add<T>(&mut self, diagnostic: Diagnostic) -> Option<T> {
        self.0.push(diagnostic);
        None
    }

    pub fn require(&mut self, holds: bool, node: &Node, message: &str) {
        if !holds {
            self.0.push(node.error(message));
        }
    }

    pub fn expected<T>(&mut self, node: &Node, allowed: &str) -> Option<T> {
        let found = match &node.value {
            Value::Fields(_) => "a set of fields".into(),
            Value::List(items) if items.len() != 2 => format!("a list of {}", items.len()),
            Value::Name(name, _) if name.contains(Node::TAG) => {
                format!("the register `{node}`, whose number only `AtLeast` can read")
            }
            Value::Real(number) if number.abs() >= 1e20 => format!("`{number:e}`"),
            _ => format!("`{}`", shortened(&node.to_string())),
        };
        let hint = hint(node).map_or(String::new(), |hint| format!(": {hint}"));
        self.add(node.error(format!("expected {allowed}, found {found}{hint}")))
    }
}

/// A likely cause of a value's being refused.
fn hint(node: &Node) -> Option<String> {
    let is_split_number =
        |it: &[u8]| it[0].is_ascii_digit() && it[1] == b',' && it[2].is_ascii_digit();
    match &node.value {
        Value::Text(text) if text.trim().parse::<f64>().is_ok() => {
            Some("a number has no quotes".into())
        }
        Value::Text(text) => hint_for_number(text.trim()),
        Value::List(parts) | Value::Name(_, parts) if parts.len() > 1 => {
            let has_split = node.origin.text().as_bytes().windows(3).any(is_split_number);
            has_split.then(|| {
                "a number has no decimal comma or thousands comma, as in 2.5 and 1000".into()
            })
        }
        _ => None,
    }
}

/// Something that a scenario can set.
pub trait Setting: Sized {
    /// The limits on a value, such as a number's range.
    type Allowed;

    fn read(node: &Node, allowed: &Self::Allowed, diagnostics: &mut Diagnostics) -> Option<Self>;

    /// The value of a field that no layer sets, if it may be left out.
    fn when_absent() -> Option<Self> {
        None
    }
}

impl Setting for f32 {
    type Allowed = RangeInclusive<f32>;

    fn read(node: &Node, allowed: &Self::Allowed, diagnostics: &mut Diagnostics) -> Option<Self> {
        let number = match node.value {
            Value::Whole(number) => number as f32,
            Value::Real(number) => number as f32,
            _ => f32::NAN,
        };
        if allowed.contains(&number) {
            return Some(number);
        }
        let (least, most) = (allowed.start(), allowed.end());
        if *most <= 1.0 && (2.0..=100.0).contains(&number) {
            let share = number / 100.0;
            let message = format!(
                "expected a share from {least} to {most}, found `{node}`; for {node}%, write {share}"
            );
            return diagnostics.add(node.error(message));
        }
        diagnostics.expected(node, &format!("a number from {least} to {most}"))
    }
}

/// For coordinates on the earth, which need the digits.
impl Setting for f64 {
    type Allowed = RangeInclusive<f32>;

    fn read(node: &Node, allowed: &Self::Allowed, diagnostics: &mut Diagnostics) -> Option<Self> {
        f32::read(node, allowed, diagnostics).map(|rounded| match node.value {
            Value::Whole(number) => number as f64,
            Value::Real(number) => number,
            _ => rounded.into(),
        })
    }
}

impl Setting for u64 {
    type Allowed = RangeInclusive<u64>;

    fn read(node: &Node, allowed: &Self::Allowed, diagnostics: &mut Diagnostics) -> Option<Self> {
        let number = match node.value {
            Value::Whole(number) => Some(number),
            Value::Real(number) if number.fract() == 0.0 && (0.0..1e15).contains(&number) => {
                Some(number as u64)
            }
            _ => None,
        };
        number.filter(|number| allowed.contains(number)).or_else(|| {
            let (least, most) = (allowed.start(), allowed.end());
            diagnostics.expected(node, &format!("a whole number from {least} to {most}"))
        })
    }
}

impl Setting for u32 {
    type Allowed = RangeInclusive<u32>;

    fn read(node: &Node, allowed: &Self::Allowed, diagnostics: &mut Diagnostics) -> Option<Self> {
        let allowed = u64::from(*allowed.start())..=u64::from(*allowed.end());
        u64::read(node, &allowed, diagnostics).map(|number| number as u32)
    }
}

impl Setting for bool {
    type Allowed = ();

    fn read(node: &Node, (): &(), diagnostics: &mut Diagnostics) -> Option<Self> {
        match node.value {
            Value::Bool(value) => Some(value),
            _ if let Some(Ok(value)) = node.word().map(|word| word.to_lowercase().parse()) => {
                Some(value)
            }
            _ => diagnostics.expected(node, "true or false"),
        }
    }
}

impl Setting for String {
    type Allowed = ();

    fn read(node: &Node, (): &(), diagnostics: &mut Diagnostics) -> Option<Self> {
        let word = node.word().map(str::to_owned);
        word.or_else(|| diagnostics.expected(node, "a name, or text in double quotes"))
    }
}

/// For a part that is read later, once the names that it may use are known.
impl Setting for Node {
    type Allowed = ();

    fn read(node: &Node, (): &(), _: &mut Diagnostics) -> Option<Self> {
        Some(node.clone())
    }
}

impl<T: Setting> Setting for (T, T) {
    type Allowed = T::Allowed;

    fn read(node: &Node, allowed: &Self::Allowed, diagnostics: &mut Diagnostics) -> Option<Self> {
        match &node.value {
            Value::List(items) if items.len() == 2 => T::read(&items[0], allowed, diagnostics)
                .zip(T::read(&items[1], allowed, diagnostics)),
            Value::Text(text) if text.contains(',') => diagnostics.add(
                node.error(format!("expected two values in brackets; write ({})", shortened(text))),
            ),
            _ => diagnostics.expected(node, "two values in brackets, as in (a, b)"),
        }
    }
}

impl Setting for Vec2 {
    type Allowed = RangeInclusive<f32>;

    fn read(node: &Node, allowed: &Self::Allowed, diagnostics: &mut Diagnostics) -> Option<Self> {
        <(f32, f32)>::read(node, allowed, diagnostics).map(Vec2::from)
    }
}

impl<T: Setting> Setting for Option<T> {
    type Allowed = T::Allowed;

    fn read(node: &Node, allowed: &Self::Allowed, diagnostics: &mut Diagnostics) -> Option<Self> {
        if node.is_none() { Some(None) } else { T::read(node, allowed, diagnostics).map(Some) }
    }

    fn when_absent() -> Option<Self> {
        Some(None)
    }
}

impl<T: Setting> Setting for Vec<T> {
    type Allowed = T::Allowed;

    fn read(node: &Node, allowed: &Self::Allowed, diagnostics: &mut Diagnostics) -> Option<Self> {
        let Value::List(items) = &node.value else {
            return diagnostics.expected(node, "a list in square brackets");
        };
        let items: Vec<_> = items.iter().map(|item| T::read(item, allowed, diagnostics)).collect();
        items.into_iter().collect()
    }
}

/// A set of fields with fixed names.
pub struct Record<'a>(&'a Node);

impl<'a> Record<'a> {
    pub fn open(node: &'a Node, names: &[&str], diagnostics: &mut Diagnostics) -> Option<Self> {
        let Value::Fields(fields) = &node.value else {
            return diagnostics
                .expected(node, &format!("fields in brackets, as in ({}: ...)", names[0]));
        };
        for field in fields {
            if !diagnostics.is_full()
                && let Err(message) = choose(&field.key, names, "field")
            {
                diagnostics.0.push(Diagnostic::new(&field.key_origin, message));
            }
        }
        Some(Self(node))
    }

    pub fn field<T: Setting>(
        &self,
        name: &str,
        allowed: &T::Allowed,
        diagnostics: &mut Diagnostics,
    ) -> Option<T> {
        match self.0.get(name) {
            Some(node) => T::read(node, allowed, diagnostics),
            None => T::when_absent().or_else(|| {
                diagnostics.add(self.0.error(format!("the field `{name}` is missing")))
            }),
        }
    }
}

/// Declares a group of settings, each with the values that it may take: `delay: f32 = 0.0..=1.0`.
/// `checked by` names a method for rules that span several fields, and `besides` lists further
/// fields that are allowed but read elsewhere.
macro_rules! settings {
    (
        $(#[$meta:meta])*
        $visibility:vis struct $name:ident $(checked by $check:ident)? $(besides $extra:ident)? {
            $($(#[$field_meta:meta])* $field:ident: $type:ty $(= $allowed:expr)?,)*
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug)]
        $visibility struct $name {
            $($(#[$field_meta])* pub $field: $type,)*
        }

        impl $crate::format::Setting for $name {
            type Allowed = ();

            fn read(
                node: &$crate::format::Node,
                (): &(),
                diagnostics: &mut $crate::format::Diagnostics,
            ) -> Option<Self> {
                let names = [&[$(stringify!($field)),*][..], $(&$extra[..])?].concat();
                let record = $crate::format::Record::open(node, &names, diagnostics)?;
                $(let $field = record.field(stringify!($field), &($($allowed)?), diagnostics);)*
                let settings = Self { $($field: $field?,)* };
                $(settings.$check(node, diagnostics);)?
                Some(settings)
            }
        }
    };
}
pub(crate) use settings;

/// Values under names that the scenario chooses, in the order of their names.
impl<V: Setting> Setting for std::collections::BTreeMap<String, V> {
    type Allowed = V::Allowed;

    fn read(node: &Node, allowed: &Self::Allowed, diagnostics: &mut Diagnostics) -> Option<Self> {
        let Value::Fields(fields) = &node.value else {
            return diagnostics.expected(node, "named entries, as in { Name: ... }");
        };
        let entries = fields.iter().map(|field| {
            V::read(&field.node, allowed, diagnostics).map(|value| (field.key.clone(), value))
        });
        entries.collect::<Vec<_>>().into_iter().collect()
    }
}
