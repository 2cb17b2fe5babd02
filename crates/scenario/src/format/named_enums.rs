//! Enums whose variants a scenario spells out, and maps keyed by them.

use std::marker::PhantomData;

use super::{
    names::choose,
    read::{Diagnostics, Record, Setting},
    tree::Node,
};

/// An enum whose variants a scenario spells out.
pub trait Named: Copy + 'static {
    /// What an error calls one of these.
    const NOUN: &str;
    const ALL: &[Self];
    const NAMES: &[&str];

    fn index(self) -> usize;

    fn name(self) -> &'static str {
        Self::NAMES[self.index()]
    }

    fn read_name(node: &Node, diagnostics: &mut Diagnostics) -> Option<Self> {
        let Some(word) = node.word() else {
            return diagnostics.expected(node, &format!("one of {}", Self::NAMES.join(", ")));
        };
        match choose(word, Self::NAMES, Self::NOUN) {
            Ok(index) => Some(Self::ALL[index]),
            Err(message) => diagnostics.add(node.error(message)),
        }
    }
}

/// Declares a [`Named`] enum.
#[macro_export]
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

        impl $crate::Named for $name {
            const NOUN: &str = $noun;
            const ALL: &[Self] = &[$(Self::$variant),*];
            const NAMES: &[&str] = &[$(stringify!($variant)),*];

            fn index(self) -> usize {
                self as usize
            }
        }

        impl $crate::Setting for $name {
            type Allowed = ();

            fn read(
                node: &$crate::Node,
                (): &(),
                diagnostics: &mut $crate::Diagnostics,
            ) -> Option<Self> {
                $crate::Named::read_name(node, diagnostics)
            }
        }
    };
}

/// Values keyed by a [`Named`] enum, as in `(Sight: 1, Contact: 2)`. Any key may be left out.
#[derive(Clone, Debug)]
pub struct EnumMap<K, V> {
    values: Vec<Option<V>>,
    keys: PhantomData<K>,
}

impl<K: Named, V> EnumMap<K, V> {
    pub fn get(&self, key: K) -> Option<&V> {
        self.values[key.index()].as_ref()
    }

    pub fn iter(&self) -> impl Iterator<Item = (K, &V)> {
        K::ALL.iter().filter_map(|&key| Some((key, self.get(key)?)))
    }
}

impl<K: Named> EnumMap<K, f32> {
    pub fn or_zero(&self, key: K) -> f32 {
        self.get(key).copied().unwrap_or(0.0)
    }

    pub fn total(&self) -> f32 {
        self.values.iter().flatten().sum()
    }
}

impl<K: Named, V: Setting> Setting for EnumMap<K, V> {
    type Allowed = V::Allowed;

    fn read(node: &Node, allowed: &Self::Allowed, diagnostics: &mut Diagnostics) -> Option<Self> {
        let record = Record::open(node, K::NAMES, diagnostics)?;
        let values = K::NAMES.iter().map(|name| record.field(name, allowed, diagnostics));
        let values: Vec<Option<Option<V>>> = values.collect();
        Some(Self { values: values.into_iter().collect::<Option<_>>()?, keys: PhantomData })
    }
}
