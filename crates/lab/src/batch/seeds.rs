//! A set of seeds, written as in `1..50,77`.

use std::{ops::RangeInclusive, str::FromStr};

use serde::{Deserialize, Serialize};

/// Ranges in order, which do not overlap.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Seeds(Vec<RangeInclusive<u64>>);

impl Seeds {
    fn of(mut ranges: Vec<(u64, u64)>) -> Self {
        ranges.sort_unstable();
        ranges.dedup_by(|(first, last), (_, kept_last)| {
            let joins = *first <= kept_last.saturating_add(1);
            if joins {
                *kept_last = (*kept_last).max(*last);
            }
            joins
        });
        Self(ranges.into_iter().map(|(first, last)| first..=last).collect())
    }

    pub fn add(&mut self, other: &Self) {
        *self = Self::of(self.0.iter().chain(&other.0).map(|it| it.clone().into_inner()).collect());
    }

    pub fn iter(&self) -> impl Iterator<Item = u64> + Clone + Send {
        self.0.iter().cloned().flatten()
    }

    pub fn count(&self) -> u64 {
        let sizes = self.0.iter().map(|range| (range.end() - range.start()).saturating_add(1));
        sizes.fold(0, u64::saturating_add)
    }

    /// Those from `first` to `last` that are not among these.
    pub fn gaps(&self, first: u64, last: u64) -> Self {
        let (mut gaps, mut next) = (Vec::new(), Some(first));
        for range in self.0.iter().filter(|it| *it.end() >= first && *it.start() <= last) {
            gaps.extend(next.filter(|it| it < range.start()).map(|it| (it, range.start() - 1)));
            next = range.end().checked_add(1);
        }
        gaps.extend(next.filter(|&it| it <= last).map(|it| (it, last)));
        Self::of(gaps)
    }

    /// As they are typed, or only their count and their ends if that would be long.
    pub fn in_brief(&self) -> String {
        match self.span() {
            Some(span) if self.0.len() > 6 => {
                format!("{} to {}, {} in all", span.start(), span.end(), self.count())
            }
            Some(_) => self.clone().into(),
            None => "none".into(),
        }
    }

    /// The least and the greatest.
    pub fn span(&self) -> Option<RangeInclusive<u64>> {
        Some(*self.0.first()?.start()..=*self.0.last()?.end())
    }

    pub fn contains(&self, seed: u64) -> bool {
        self.0.iter().any(|range| range.contains(&seed))
    }
}

impl FromIterator<u64> for Seeds {
    fn from_iter<T: IntoIterator<Item = u64>>(seeds: T) -> Self {
        Self::of(seeds.into_iter().map(|it| (it, it)).collect())
    }
}

impl From<RangeInclusive<u64>> for Seeds {
    fn from(range: RangeInclusive<u64>) -> Self {
        Self::of(vec![range.into_inner()])
    }
}

impl From<Seeds> for String {
    fn from(seeds: Seeds) -> Self {
        let ranges = seeds.0.iter().map(|range| format!("{}..{}", range.start(), range.end()));
        ranges.collect::<Vec<_>>().join(",")
    }
}

impl TryFrom<String> for Seeds {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl FromStr for Seeds {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let range = |part: &str| {
            let (first, last) = part.split_once("..").unwrap_or((part, part));
            match [first, last.trim_start_matches('=')].map(|end| end.trim().parse::<u64>()) {
                [Ok(first), Ok(last)] if first <= last => Ok((first, last)),
                [Ok(first), Ok(last)] => {
                    Err(format!("this range runs backwards; write {last}..{first}"))
                }
                _ => Err("expected whole numbers or ranges, as in 1..200 or 1..50,77".to_owned()),
            }
        };
        text.split(',').map(range).collect::<Result<_, _>>().map(Self::of)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seed_ranges_include_both_ends_and_no_seed_twice() {
        let seeds: Seeds = "5..7, 1,6..=8,7".parse().unwrap();
        assert_eq!((seeds.iter().collect::<Vec<_>>(), seeds.count()), (vec![1, 5, 6, 7, 8], 5));
        for bad in ["", "9..1", "1-9", "-1", "1.."] {
            assert!(bad.parse::<Seeds>().is_err(), "{bad}");
        }
    }
}
