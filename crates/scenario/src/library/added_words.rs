//! Axioms and conditions that another program adds to the words of plans.

use arrayvec::ArrayVec;

use super::place::Place;

pub const MOST_ARGUMENTS: usize = 8;

/// How each is written, such as `Drink(litres)`, in the order in which they were added.
#[derive(Clone, Debug, Default)]
pub struct AddedWords {
    pub axioms: Vec<String>,
    pub conditions: Vec<String>,
}

/// One use of an added word.
#[derive(Clone, Debug, PartialEq)]
pub struct AddedWordCall {
    /// Its place among the added axioms, or among the added conditions.
    pub word: usize,
    pub arguments: ArrayVec<Argument, MOST_ARGUMENTS>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Argument {
    Number(f32),
    Place(Place),
}

impl AddedWords {
    pub fn is_empty(&self) -> bool {
        self.axioms.is_empty() && self.conditions.is_empty()
    }
}
