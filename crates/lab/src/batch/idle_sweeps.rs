//! Finds, from the runs themselves, a swept path that made no difference to any battle.

use std::collections::{BTreeMap, HashMap};

use super::cell::Cell;

/// A warning for each such path. The runs are by cell and seed.
pub fn idle_sweeps<T>(
    runs: &HashMap<Cell, BTreeMap<u64, T>>,
    state_hash: impl Fn(&T) -> Option<u64>,
) -> Vec<String> {
    let is_idle = |path: &&String| {
        let (mut firsts, mut compared) = (HashMap::new(), 0);
        for (cell, seeds) in runs {
            let others: Vec<_> = cell.iter().filter(|(key, _)| key != path).collect();
            let first = *firsts.entry(others).or_insert(seeds);
            let mut pairs = (seeds.iter().filter(|_| !std::ptr::eq(first, seeds)))
                .filter_map(|(seed, run)| Some((state_hash(run)?, state_hash(first.get(seed)?)?)))
                .peekable();
            compared += usize::from(pairs.peek().is_some());
            if pairs.any(|(one, other)| one != other) {
                return false;
            }
        }
        // A cell that shares no seed with the others might have differed.
        compared > 0 && compared + firsts.len() == runs.len()
    };
    let paths = runs.keys().next().into_iter().flat_map(Cell::keys);
    let warning =
        |path| format!("sweeping `{path}` had no effect: every value gave the same battles");
    paths.filter(is_idle).map(warning).collect()
}
