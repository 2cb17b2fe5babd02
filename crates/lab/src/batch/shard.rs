//! One of several equal parts of a batch, written as in `2/4`.

use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shard {
    /// From 1.
    number: usize,
    count: usize,
}

impl Shard {
    pub const WHOLE: Self = Self { number: 1, count: 1 };

    /// The runs are dealt out in turn, so that the slow cells are shared.
    pub fn of<T>(self, runs: impl Iterator<Item = T> + Clone) -> impl Iterator<Item = T> + Clone {
        runs.skip(self.number - 1).step_by(self.count)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (number, count) = text.split_once('/').unwrap_or_default();
        match [number, count].map(|it| it.trim().parse()) {
            [Ok(number), Ok(count)] if (1..=count).contains(&number) => Ok(Self { number, count }),
            _ => {
                Err("expected a shard's number, counted from 1, and how many there are, as in 2/4")
            }
        }
    }
}
