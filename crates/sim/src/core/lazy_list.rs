//! A short list that most units never use, and that takes no room until they do.

use std::ops::{Deref, DerefMut};

use arrayvec::ArrayVec;
use serde::{Serialize, Serializer};

/// It holds at most `N` items. Once it has had any it keeps its room, and allocates no more.
#[derive(Clone, Debug)]
pub struct LazyList<T, const N: usize>(Option<Box<ArrayVec<T, N>>>);

impl<T, const N: usize> LazyList<T, N> {
    /// The list, to add to.
    pub fn room(&mut self) -> &mut ArrayVec<T, N> {
        self.0.get_or_insert_default()
    }

    pub fn retain(&mut self, keep: impl FnMut(&mut T) -> bool) {
        if let Some(list) = &mut self.0 {
            list.retain(keep);
        }
    }

    pub fn pop(&mut self) -> Option<T> {
        self.0.as_mut()?.pop()
    }

    pub fn clear(&mut self) {
        self.0.iter_mut().for_each(|list| list.clear());
    }
}

impl<T, const N: usize> Default for LazyList<T, N> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T, const N: usize> Deref for LazyList<T, N> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        self.0.as_ref().map_or(&[], |list| list)
    }
}

impl<T, const N: usize> DerefMut for LazyList<T, N> {
    fn deref_mut(&mut self) -> &mut [T] {
        self.0.as_mut().map_or(&mut [], |list| list)
    }
}

/// Whether it has its room yet is no part of the battle's state.
impl<T: Serialize, const N: usize> Serialize for LazyList<T, N> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self[..].serialize(serializer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_that_was_emptied_hashes_as_one_that_was_never_used() {
        let bytes = |list: &LazyList<u8, 3>| postcard::to_extend(list, Vec::new()).unwrap();
        let mut list = LazyList::default();
        list.room().extend([4, 5, 6]);
        list.retain(|it| *it != 5);
        assert_eq!((list.pop(), bytes(&list)), (Some(6), vec![1, 4]));
        list.clear();
        assert_eq!(bytes(&list), bytes(&LazyList::default()));
    }
}
