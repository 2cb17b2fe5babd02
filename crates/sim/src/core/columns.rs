//! A query's components as plain slices, which can be cut into runs of units for threads to take.
//!
//! Writing through them leaves Bevy's change ticks alone.

use bevy::{
    ecs::{
        change_detection::ContiguousMut,
        component::Mutable,
        query::{ArchetypeFilter, ContiguousQueryData},
    },
    prelude::*,
};
use warhive_scenario::Side;

use super::unit::Aggressor;

/// What a pass asks for of each unit: a reference, an optional one, or a tuple of those.
pub trait Columns: ContiguousQueryData {
    type Slices<'w>: Send;
    type Row<'w>: Send;

    fn slices<'w>(table: Self::Contiguous<'w, '_>) -> Self::Slices<'w>;

    /// Takes this many units off the front.
    fn split_off<'w>(slices: &mut Self::Slices<'w>, count: usize) -> Self::Slices<'w>;

    fn row<'a>(slices: &'a mut Self::Slices<'_>, index: usize) -> Self::Row<'a>;

    /// The same row, from a query that was walked unit by unit.
    fn plain<'w>(item: Self::Item<'w, '_>) -> Self::Row<'w>;
}

impl<T: Component> Columns for &T {
    type Slices<'w> = &'w [T];
    type Row<'w> = &'w T;

    fn slices<'w>(table: Self::Contiguous<'w, '_>) -> &'w [T] {
        table
    }

    #[inline(always)]
    fn split_off<'w>(slices: &mut Self::Slices<'w>, count: usize) -> Self::Slices<'w> {
        slices.split_off(..count).expect("a table's columns are equally long")
    }

    #[inline(always)]
    fn row<'a>(slices: &'a mut &[T], index: usize) -> &'a T {
        &slices[index]
    }

    fn plain<'w>(item: Self::Item<'w, '_>) -> &'w T {
        item
    }
}

impl<T: Component<Mutability = Mutable>> Columns for &mut T {
    type Slices<'w> = &'w mut [T];
    type Row<'w> = &'w mut T;

    fn slices<'w>(table: Self::Contiguous<'w, '_>) -> &'w mut [T] {
        ContiguousMut::bypass_change_detection_split(table).0
    }

    #[inline(always)]
    fn split_off<'w>(slices: &mut Self::Slices<'w>, count: usize) -> Self::Slices<'w> {
        slices.split_off_mut(..count).expect("a table's columns are equally long")
    }

    #[inline(always)]
    fn row<'a>(slices: &'a mut &mut [T], index: usize) -> &'a mut T {
        &mut slices[index]
    }

    fn plain<'w>(item: Self::Item<'w, '_>) -> &'w mut T {
        item.into_inner()
    }
}

impl<C: Columns> Columns for Option<C> {
    type Slices<'w> = Option<C::Slices<'w>>;
    type Row<'w> = Option<C::Row<'w>>;

    fn slices<'w>(table: Self::Contiguous<'w, '_>) -> Self::Slices<'w> {
        table.map(C::slices)
    }

    #[inline(always)]
    fn split_off<'w>(slices: &mut Self::Slices<'w>, count: usize) -> Self::Slices<'w> {
        slices.as_mut().map(|it| C::split_off(it, count))
    }

    #[inline(always)]
    fn row<'a>(slices: &'a mut Self::Slices<'_>, index: usize) -> Self::Row<'a> {
        slices.as_mut().map(|it| C::row(it, index))
    }

    fn plain<'w>(item: Self::Item<'w, '_>) -> Self::Row<'w> {
        item.map(C::plain)
    }
}

macro_rules! tuples {
    ([$($done:tt)*]) => {};
    ([$($name:ident $at:tt)*] $next:ident $next_at:tt $($rest:tt)*) => {
        tuples!(@one $($name $at)* $next $next_at);
        tuples!([$($name $at)* $next $next_at] $($rest)*);
    };
    (@one $($name:ident $at:tt)*) => {
        impl<$($name: Columns),*> Columns for ($($name,)*) {
            type Slices<'w> = ($($name::Slices<'w>,)*);
            type Row<'w> = ($($name::Row<'w>,)*);

            fn slices<'w>(table: Self::Contiguous<'w, '_>) -> Self::Slices<'w> {
                ($($name::slices(table.$at),)*)
            }

            #[inline(always)]
            fn split_off<'w>(slices: &mut Self::Slices<'w>, count: usize) -> Self::Slices<'w> {
                ($($name::split_off(&mut slices.$at, count),)*)
            }

            #[inline(always)]
            fn row<'a>(slices: &'a mut Self::Slices<'_>, index: usize) -> Self::Row<'a> {
                ($($name::row(&mut slices.$at, index),)*)
            }

            fn plain<'w>(item: Self::Item<'w, '_>) -> Self::Row<'w> {
                ($($name::plain(item.$at),)*)
            }
        }
    };
}

tuples!([] A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11 M 12);

/// A query that a pass can share out. The entities give each table's length, and the flag its side.
pub type Units<'w, 's, D, F = ()> = Query<'w, 's, (Entity, Has<Aggressor>, D), F>;

/// The units in runs of at most this many, each with its side and its length.
pub fn runs<'w, D: Columns, F: ArchetypeFilter>(
    units: &'w mut Units<D, F>,
    most: usize,
) -> impl Iterator<Item = (Side, (usize, D::Slices<'w>))> {
    let tables = units.contiguous_iter_mut().expect("the built-in components are kept in tables");
    tables.flat_map(move |(entities, is_aggressor, table)| {
        let (side, mut slices) = (Side::BOTH[usize::from(is_aggressor)], D::slices(table));
        entities
            .chunks(most)
            .map(move |run| (side, (run.len(), D::split_off(&mut slices, run.len()))))
    })
}
