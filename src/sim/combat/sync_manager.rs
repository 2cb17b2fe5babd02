//! Action synchronisation, after Peter Noble's design for CrowdMaster.
//!
//! Units ask to do something with a partner. Mutual requests whose actions are a listed pair are
//! scored by their product and taken greedily, so that no unit is in two pairs.

use serde::Serialize;

use crate::scenario::UnitId;

/// One unit's offer to do `action` with `partner`, and the `state` that this would put it in.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Request<A, S> {
    pub unit: UnitId,
    pub action: A,
    pub partner: UnitId,
    pub score: f32,
    pub state: S,
}

/// Two requests that fit, in the order in which their actions are listed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Pair<A, S> {
    pub first: Request<A, S>,
    pub second: Request<A, S>,
    pub score: f32,
}

#[derive(bevy::prelude::Resource, Clone, Debug, Serialize)]
pub struct SyncManager<A: Send + Sync + 'static, S: Send + Sync + 'static> {
    requests: Vec<Request<A, S>>,
    pairs: Vec<Pair<A, S>>,
    /// Those of the last [`Self::resolve`], for the inspector.
    #[serde(skip)]
    pub last_requests: Vec<Request<A, S>>,
    /// Which units are paired, by id. It is all false outside [`Self::resolve`].
    #[serde(skip)]
    is_taken: Vec<bool>,
}

impl<A: Send + Sync, S: Send + Sync> Default for SyncManager<A, S> {
    fn default() -> Self {
        Self {
            requests: Vec::new(),
            pairs: Vec::new(),
            last_requests: Vec::new(),
            is_taken: Vec::new(),
        }
    }
}

impl<A: Copy + PartialEq + Send + Sync, S: Copy + Send + Sync> SyncManager<A, S> {
    /// A request to pair with oneself, or whose score is not finite and positive, is dropped.
    pub fn submit(&mut self, request: Request<A, S>) {
        if request.unit != request.partner && request.score.is_finite() && request.score > 0.0 {
            self.requests.push(request);
        }
    }

    /// The pairs of the last [`Self::resolve`], best first.
    pub fn pairs(&self) -> &[Pair<A, S>] {
        &self.pairs
    }

    /// Forms pairs from the requests, and clears them. Equal scores are ordered by `tie_break`,
    /// because ordering them by id would favour whichever side was deployed first.
    pub fn resolve(&mut self, listed: &[(A, A)], tie_break: impl Fn(UnitId, UnitId) -> u64) {
        self.find_candidates(listed, tie_break);
        let highest_id = self.requests.iter().map(|request| request.unit.index()).max();
        self.is_taken.resize(self.is_taken.len().max(highest_id.unwrap_or(0) + 1), false);
        std::mem::swap(&mut self.requests, &mut self.last_requests);
        self.requests.clear();

        let units = |pair: &Pair<A, S>| [pair.first.unit.index(), pair.second.unit.index()];
        self.pairs.retain(|pair| {
            let is_free = units(pair).iter().all(|&unit| !self.is_taken[unit]);
            for unit in units(pair) {
                self.is_taken[unit] |= is_free;
            }
            is_free
        });
        for unit in self.pairs.iter().flat_map(units) {
            self.is_taken[unit] = false;
        }
    }

    /// Fills `pairs` with every valid pairing, best first.
    fn find_candidates(&mut self, listed: &[(A, A)], tie_break: impl Fn(UnitId, UnitId) -> u64) {
        let couple = |request: &Request<A, S>| {
            (request.unit.min(request.partner), request.unit.max(request.partner))
        };
        self.requests.sort_by_key(couple);
        self.pairs.clear();
        for between_two in self.requests.chunk_by(|a, b| couple(a) == couple(b)) {
            for &first in between_two {
                let answers = between_two.iter().filter(|second| {
                    second.unit == first.partner && listed.contains(&(first.action, second.action))
                });
                self.pairs.extend(answers.map(|&second| Pair {
                    first,
                    second,
                    score: first.score * second.score,
                }));
            }
        }
        let lot = |pair: &Pair<A, S>| tie_break(pair.first.unit, pair.second.unit);
        self.pairs.sort_by(|a, b| b.score.total_cmp(&a.score).then_with(|| lot(a).cmp(&lot(b))));
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{
        scenario::Exchange::{self, Attack, Death, Defend, Hit},
        sim::core::{Purpose, RandomStreams},
    };

    const LISTED: [(Exchange, Exchange); 2] = [(Attack, Defend), (Attack, Death)];

    fn manager<S: Copy + Send + Sync>(
        requests: &[(S, u32, Exchange, u32, f32)],
    ) -> SyncManager<Exchange, S> {
        let mut manager = SyncManager::default();
        for &(state, unit, action, partner, score) in requests {
            let (unit, partner) = (UnitId(unit), UnitId(partner));
            manager.submit(Request { unit, action, partner, score, state });
        }
        manager
    }

    #[test]
    fn the_sources_example_has_three_candidates_and_selects_one() {
        let mut manager = manager(&[
            ("1.1", 1, Attack, 2, 0.2),
            ("1.2", 1, Defend, 3, 0.7),
            ("2.1", 2, Attack, 1, 0.4),
            ("2.2", 2, Attack, 3, 0.9),
            ("3.1", 3, Attack, 1, 1.0),
            ("3.2", 3, Attack, 1, 0.6),
            ("3.3", 3, Defend, 2, 0.7),
        ]);
        let summary = |manager: &SyncManager<Exchange, &str>| -> Vec<String> {
            let line = |pair: &Pair<_, &str>| {
                format!("{} {} {:.2}", pair.first.state, pair.second.state, pair.score)
            };
            manager.pairs().iter().map(line).collect()
        };
        manager.find_candidates(&LISTED, |_, _| 0);
        assert_eq!(summary(&manager), ["3.1 1.2 0.70", "2.2 3.3 0.63", "3.2 1.2 0.42"]);
        manager.resolve(&LISTED, |_, _| 0);
        assert_eq!(summary(&manager), ["3.1 1.2 0.70"]);
    }

    #[test]
    fn self_requests_and_bad_scores_are_dropped() {
        let bad_scores =
            [0.0, -1.0, f32::NAN, f32::INFINITY].map(|score| ((), 1, Attack, 2, score));
        assert!(manager(&bad_scores).requests.is_empty());
        assert!(manager(&[((), 1, Attack, 1, 1.0)]).requests.is_empty());
    }

    #[test]
    fn unlisted_and_one_sided_requests_form_no_pair() {
        let mut manager =
            manager(&[((), 1, Attack, 2, 1.0), ((), 2, Hit, 1, 1.0), ((), 3, Defend, 1, 1.0)]);
        manager.resolve(&LISTED, |_, _| 0);
        assert!(manager.pairs().is_empty());
    }

    #[test]
    fn a_tie_does_not_favour_the_lower_id() {
        let lower_strikes = (0..2_000).filter(|&seed| {
            let mutual = [
                ((), 1, Attack, 2, 1.0),
                ((), 2, Attack, 1, 1.0),
                ((), 1, Death, 2, 1.0),
                ((), 2, Death, 1, 1.0),
            ];
            let mut manager = manager(&mutual);
            manager.resolve(&LISTED, |a, b| {
                RandomStreams { seed }.hash(Purpose::TieBreak, [a.0, b.0, 0])
            });
            manager.pairs()[0].first.unit == UnitId(1)
        });
        assert!((900..=1_100).contains(&lower_strikes.count()));
    }

    fn best_total(candidates: &[Pair<Exchange, ()>], taken: u32) -> f32 {
        let Some((pair, rest)) = candidates.split_first() else {
            return 0.0;
        };
        let units = 1 << pair.first.unit.0 | 1 << pair.second.unit.0;
        let with =
            if taken & units == 0 { pair.score + best_total(rest, taken | units) } else { 0.0 };
        with.max(best_total(rest, taken))
    }

    proptest! {
        #[test]
        fn greedy_pairs_no_unit_twice_and_gets_half_the_best_score(
            offers in prop::collection::vec((0u32..8, 0u32..8, 0.01f32..1.0, 0.01f32..1.0), 0..16),
        ) {
            let requests: Vec<_> = (offers.into_iter())
                .flat_map(|(a, b, attack, defend)| [((), a, Attack, b, attack), ((), b, Defend, a, defend)])
                .collect();
            let mut manager = manager(&requests);
            manager.find_candidates(&LISTED, |_, _| 0);
            let best = best_total(manager.pairs(), 0);
            manager.resolve(&LISTED, |_, _| 0);

            let mut units: Vec<_> = manager.pairs().iter().flat_map(|pair| [pair.first.unit, pair.second.unit]).collect();
            units.sort();
            prop_assert!(units.windows(2).all(|two| two[0] != two[1]));
            let greedy: f32 = manager.pairs().iter().map(|pair| pair.score).sum();
            prop_assert!(2.0 * greedy >= best - 1e-5 && greedy <= best + 1e-5);
        }
    }
}
