//! Which written values were used and which ignored, and the warnings that follow.

use std::collections::{BTreeMap, BTreeSet};

use crate::format::{Diagnostic, Origin, ScenarioWarning};

const MOST_WARNINGS: usize = 50;

/// Which value this is, from one reading of a file to the next: whether `--set` gave it, and its path.
type ValueKey = (bool, String);

/// What one reading of a scenario makes of each value that the user wrote.
#[derive(Default)]
pub struct ValueUsage {
    pub(super) ignored: BTreeMap<ValueKey, (Origin, String)>,
    pub(super) used: BTreeSet<ValueKey>,
}

impl ValueUsage {
    /// Notes why something has no effect, or with no cause, that it may have one.
    pub(super) fn note(&mut self, origin: &Origin, cause: Option<String>) {
        let key = (origin.is_override(), origin.path.to_lowercase());
        match cause {
            Some(cause) => _ = self.ignored.entry(key).or_insert((origin.clone(), cause)),
            None => _ = self.used.insert(key),
        }
    }

    /// One warning for each cause, at the first value that it holds for.
    pub(super) fn into_warnings(self, swept: &[String]) -> Vec<ScenarioWarning> {
        let mut ignored: Vec<_> = self.ignored.into_values().collect();
        ignored.sort_by_key(|(origin, _)| (!origin.is_override(), origin.bytes.start));
        let mut groups: Vec<(Origin, String, usize)> = Vec::new();
        for (origin, cause) in ignored {
            let alike =
                groups.iter().position(|(first, known, _)| *known == cause && !first.is_override());
            match alike {
                Some(index) => groups[index].2 += 1,
                None if groups.len() < MOST_WARNINGS => groups.push((origin, cause, 0)),
                None => break,
            }
        }
        let warning = |(origin, cause, more): (Origin, String, usize)| {
            let message = match more {
                0 => cause,
                1 => format!("{cause} (this value and 1 more)"),
                _ => format!("{cause} (this value and {more} more)"),
            };
            let is_swept = origin.is_override() && swept.contains(&origin.document.text);
            ScenarioWarning::new(Diagnostic::new(&origin, message), is_swept)
        };
        groups.into_iter().map(warning).collect()
    }
}

pub fn no_effect(because: &str) -> String {
    format!("this has no effect, because {because}")
}
