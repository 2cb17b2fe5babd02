//! Reads a [`Node`] tree into typed settings, checking each value against what it may be.

use std::{marker::PhantomData, ops::RangeInclusive};

use bevy::math::Vec2;

use super::{Flaw, Node, Value};

/// The mistakes found so far. Reading goes on past one, so that a user sees them all at once.
#[derive(Default)]
pub struct Flaws(pub Vec<Flaw>);

impl Flaws {
    /// Records a mistake, and returns `None` for the value that could not be read.
    pub fn add<T>(&mut self, flaw: Flaw) -> Option<T> {
        self.0.push(flaw);
        None
    }

    pub fn require(&mut self, holds: bool, node: &Node, message: &str) {
        if !holds {
            self.0.push(node.flaw(message));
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
            _ => format!("`{node}`"),
        };
        self.add(node.flaw(format!("expected {allowed}, found {found}")))
    }
}

/// Something that a scenario can set.
pub trait Setting: Sized {
    /// The limits on a value, such as a number's range.
    type Allowed;

    fn read(node: &Node, allowed: &Self::Allowed, flaws: &mut Flaws) -> Option<Self>;

    /// The value of a field that no layer sets, if it may be left out.
    fn when_absent() -> Option<Self> {
        None
    }
}

impl Setting for f32 {
    type Allowed = RangeInclusive<f32>;

    fn read(node: &Node, allowed: &Self::Allowed, flaws: &mut Flaws) -> Option<Self> {
        let number = match node.value {
            Value::Whole(number) => number as f32,
            Value::Real(number) => number as f32,
            _ => f32::NAN,
        };
        if allowed.contains(&number) {
            return Some(number);
        }
        let (least, most) = (allowed.start(), allowed.end());
        flaws.expected(node, &format!("a number from {least} to {most}"))
    }
}

impl Setting for u64 {
    type Allowed = RangeInclusive<u64>;

    fn read(node: &Node, allowed: &Self::Allowed, flaws: &mut Flaws) -> Option<Self> {
        let number = match node.value {
            Value::Whole(number) => Some(number),
            Value::Real(number) if number.fract() == 0.0 && (0.0..1e15).contains(&number) => {
                Some(number as u64)
            }
            _ => None,
        };
        number.filter(|number| allowed.contains(number)).or_else(|| {
            let (least, most) = (allowed.start(), allowed.end());
            flaws.expected(node, &format!("a whole number from {least} to {most}"))
        })
    }
}

impl Setting for u32 {
    type Allowed = RangeInclusive<u32>;

    fn read(node: &Node, allowed: &Self::Allowed, flaws: &mut Flaws) -> Option<Self> {
        let allowed = u64::from(*allowed.start())..=u64::from(*allowed.end());
        u64::read(node, &allowed, flaws).map(|number| number as u32)
    }
}

impl Setting for bool {
    type Allowed = ();

    fn read(node: &Node, (): &(), flaws: &mut Flaws) -> Option<Self> {
        match node.value {
            Value::Bool(value) => Some(value),
            _ => flaws.expected(node, "true or false"),
        }
    }
}

impl Setting for String {
    type Allowed = ();

    fn read(node: &Node, (): &(), flaws: &mut Flaws) -> Option<Self> {
        let word = node.word().map(str::to_owned);
        word.or_else(|| flaws.expected(node, "a name, or text in double quotes"))
    }
}

/// For a part that is read later, once the names that it may use are known.
impl Setting for Node {
    type Allowed = ();

    fn read(node: &Node, (): &(), _: &mut Flaws) -> Option<Self> {
        Some(node.clone())
    }
}

impl<T: Setting> Setting for (T, T) {
    type Allowed = T::Allowed;

    fn read(node: &Node, allowed: &Self::Allowed, flaws: &mut Flaws) -> Option<Self> {
        match &node.value {
            Value::List(items) if items.len() == 2 => {
                T::read(&items[0], allowed, flaws).zip(T::read(&items[1], allowed, flaws))
            }
            _ => flaws.expected(node, "two values in brackets, as in (a, b)"),
        }
    }
}

impl Setting for Vec2 {
    type Allowed = RangeInclusive<f32>;

    fn read(node: &Node, allowed: &Self::Allowed, flaws: &mut Flaws) -> Option<Self> {
        <(f32, f32)>::read(node, allowed, flaws).map(Vec2::from)
    }
}

impl<T: Setting> Setting for Option<T> {
    type Allowed = T::Allowed;

    fn read(node: &Node, allowed: &Self::Allowed, flaws: &mut Flaws) -> Option<Self> {
        match node.word() {
            Some("None") => Some(None),
            _ => T::read(node, allowed, flaws).map(Some),
        }
    }

    fn when_absent() -> Option<Self> {
        Some(None)
    }
}

impl<T: Setting> Setting for Vec<T> {
    type Allowed = T::Allowed;

    fn read(node: &Node, allowed: &Self::Allowed, flaws: &mut Flaws) -> Option<Self> {
        let Value::List(items) = &node.value else {
            return flaws.expected(node, "a list in square brackets");
        };
        let items: Vec<_> = items.iter().map(|item| T::read(item, allowed, flaws)).collect();
        items.into_iter().collect()
    }
}

/// Picks `word` from `choices` whatever its case, or says what the choices are.
pub fn choose(word: &str, choices: &[&str], noun: &str) -> Result<usize, String> {
    let exact = choices.iter().position(|choice| *choice == word);
    let any_case = || choices.iter().position(|choice| choice.eq_ignore_ascii_case(word));
    exact.or_else(any_case).ok_or_else(|| unknown(word, choices, noun))
}

/// A longer list would bury the rest of the message.
const MOST_CHOICES_LISTED: usize = 45;

fn unknown(word: &str, choices: &[&str], noun: &str) -> String {
    let likeness = |choice: &str| {
        strsim::normalized_damerau_levenshtein(&choice.to_lowercase(), &word.to_lowercase())
    };
    let nearest = choices.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    let hint = nearest.filter(|choice| likeness(choice) >= 0.5);
    let hint = hint.map_or(".".into(), |choice| format!("; did you mean `{choice}`?"));
    match choices.len() {
        0 => format!("unknown {noun} `{word}`; the scenario defines none"),
        1..=MOST_CHOICES_LISTED => {
            format!("unknown {noun} `{word}`{hint} Allowed: {}", choices.join(", "))
        }
        _ => format!("unknown {noun} `{word}`{hint}"),
    }
}

/// A set of fields with fixed names.
pub struct Record<'a>(&'a Node);

impl<'a> Record<'a> {
    pub fn open(node: &'a Node, names: &[&str], flaws: &mut Flaws) -> Option<Self> {
        let Value::Fields(fields) = &node.value else {
            return flaws.expected(node, &format!("fields in brackets, as in ({}: ...)", names[0]));
        };
        for field in fields.iter().filter(|field| !names.contains(&&*field.key)) {
            let message = unknown(&field.key, names, "field");
            flaws.0.push(Flaw::new(&field.key_origin, message));
        }
        Some(Self(node))
    }

    pub fn field<T: Setting>(
        &self,
        name: &str,
        allowed: &T::Allowed,
        flaws: &mut Flaws,
    ) -> Option<T> {
        match self.0.get(name) {
            Some(node) => T::read(node, allowed, flaws),
            None => T::when_absent()
                .or_else(|| flaws.add(self.0.flaw(format!("the field `{name}` is missing")))),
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

        impl $crate::scenario::format::Setting for $name {
            type Allowed = ();

            fn read(
                node: &$crate::scenario::format::Node,
                (): &(),
                flaws: &mut $crate::scenario::format::Flaws,
            ) -> Option<Self> {
                let names = [&[$(stringify!($field)),*][..], $(&$extra[..])?].concat();
                let record = $crate::scenario::format::Record::open(node, &names, flaws)?;
                $(let $field = record.field(stringify!($field), &($($allowed)?), flaws);)*
                let settings = Self { $($field: $field?,)* };
                $(settings.$check(node, flaws);)?
                Some(settings)
            }
        }
    };
}
pub(crate) use settings;

/// An enum whose variants a scenario spells out.
pub trait Named: Copy + 'static {
    /// What an error calls one of these.
    const NOUN: &str;
    const ALL: &[Self];
    const NAMES: &[&str];

    fn index(self) -> usize;

    fn read_name(node: &Node, flaws: &mut Flaws) -> Option<Self> {
        let Some(word) = node.word() else {
            return flaws.expected(node, &format!("one of {}", Self::NAMES.join(", ")));
        };
        match choose(word, Self::NAMES, Self::NOUN) {
            Ok(index) => Some(Self::ALL[index]),
            Err(message) => flaws.add(node.flaw(message)),
        }
    }
}

/// Declares a [`Named`] enum.
macro_rules! names {
    (
        $(#[$meta:meta])*
        $visibility:vis enum $name:ident as $noun:literal {
            $($(#[$variant_meta:meta])* $variant:ident,)*
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
        $visibility enum $name {
            $($(#[$variant_meta])* $variant,)*
        }

        impl $crate::scenario::format::Named for $name {
            const NOUN: &str = $noun;
            const ALL: &[Self] = &[$(Self::$variant),*];
            const NAMES: &[&str] = &[$(stringify!($variant)),*];

            fn index(self) -> usize {
                self as usize
            }
        }

        impl $crate::scenario::format::Setting for $name {
            type Allowed = ();

            fn read(
                node: &$crate::scenario::format::Node,
                (): &(),
                flaws: &mut $crate::scenario::format::Flaws,
            ) -> Option<Self> {
                $crate::scenario::format::Named::read_name(node, flaws)
            }
        }
    };
}
pub(crate) use names;

/// Values keyed by a [`Named`] enum, as in `(Sight: 1, Contact: 2)`. Any key may be left out.
#[derive(Clone, Debug)]
pub struct Table<K, V>(Vec<Option<V>>, PhantomData<K>);

impl<K: Named, V> Table<K, V> {
    pub fn get(&self, key: K) -> Option<&V> {
        self.0[key.index()].as_ref()
    }

    pub fn iter(&self) -> impl Iterator<Item = (K, &V)> {
        K::ALL.iter().filter_map(|&key| Some((key, self.get(key)?)))
    }
}

impl<K: Named> Table<K, f32> {
    pub fn or_zero(&self, key: K) -> f32 {
        self.get(key).copied().unwrap_or(0.0)
    }

    pub fn total(&self) -> f32 {
        self.0.iter().flatten().sum()
    }
}

impl<K: Named, V: Setting> Setting for Table<K, V> {
    type Allowed = V::Allowed;

    fn read(node: &Node, allowed: &Self::Allowed, flaws: &mut Flaws) -> Option<Self> {
        let record = Record::open(node, K::NAMES, flaws)?;
        let values = K::NAMES.iter().map(|name| record.field(name, allowed, flaws));
        let values: Vec<Option<Option<V>>> = values.collect();
        Some(Self(values.into_iter().collect::<Option<_>>()?, PhantomData))
    }
}

/// Values under names that the scenario chooses, in the order of their names.
impl<V: Setting> Setting for std::collections::BTreeMap<String, V> {
    type Allowed = V::Allowed;

    fn read(node: &Node, allowed: &Self::Allowed, flaws: &mut Flaws) -> Option<Self> {
        let Value::Fields(fields) = &node.value else {
            return flaws.expected(node, "named entries, as in { Name: ... }");
        };
        let entries = fields.iter().map(|field| {
            V::read(&field.node, allowed, flaws).map(|value| (field.key.clone(), value))
        });
        entries.collect::<Vec<_>>().into_iter().collect()
    }
}
