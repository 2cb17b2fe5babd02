//! A generic matcher for actions that take two, after Peter Noble's action synchronisation for
//! CrowdMaster. It knows nothing of battles: `pairing` is where a battle uses it.

use std::hash::{Hash, Hasher};

use bevy::{platform::collections::HashSet, prelude::Resource};
use serde::Serialize;
use warhive_scenario::UnitId;
use xxhash_rust::xxh3::Xxh3;

/// One unit's offer to do `action` with `partner`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Request<Action, State, Id = UnitId> {
    /// Who asks.
    pub unit: Id,
    /// What it would do.
    pub action: Action,
    /// With whom.
    pub partner: Id,
    /// How much it wants to. Any finite number above 0 will do, 1 and more included.
    pub score: f32,
    /// The state that it asks from, or would go into. A pair can [require](SyncManager::resolve_where)
    /// it, and it comes back in the [`Pair`].
    pub state: State,
}

/// Two requests that fit, in the order in which their actions are listed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Pair<Action, State, Id = UnitId> {
    /// The request whose action is listed first.
    pub first: Request<Action, State, Id>,
    /// Its partner's.
    pub second: Request<Action, State, Id>,
    /// The product of their scores.
    pub score: f32,
}

/// Pairs up units that want to act together.
///
/// Two requests fit if each names the other's unit and their actions are a listed pair. Those that
/// fit are scored by the product of their scores and taken best first, so that no unit is in two
/// pairs. The total is at least half of the best that any pairing could score.
#[derive(Resource, Clone, Debug, Serialize)]
pub struct SyncManager<Action, State, Id = UnitId> {
    listed: Vec<(Action, Action)>,
    requests: Vec<Request<Action, State, Id>>,
    pairs: Vec<Pair<Action, State, Id>>,
    #[serde(skip)]
    last_requests: Vec<Request<Action, State, Id>>,
}

impl<Action: Clone + PartialEq, State: Clone, Id: Copy + Ord + Hash>
    SyncManager<Action, State, Id>
{
    /// Takes the pairs of actions that go together, such as `(Attack, Defend)`.
    pub fn new(listed: impl IntoIterator<Item = (Action, Action)>) -> Self {
        let listed = listed.into_iter().collect();
        Self { listed, requests: Vec::new(), pairs: Vec::new(), last_requests: Vec::new() }
    }

    /// Adds a request to this round, and returns whether it was taken. One to pair with oneself,
    /// or whose score is not a finite number above 0, is not.
    pub fn submit(&mut self, request: Request<Action, State, Id>) -> bool {
        let is_valid =
            request.unit != request.partner && request.score.is_finite() && request.score > 0.0;
        if is_valid {
            self.requests.push(request);
        }
        is_valid
    }

    /// Ends the round, and returns its pairs, best first. Equal scores are ordered by a lot drawn
    /// from `seed`, because ordering them by id would always favour the same units.
    pub fn resolve(&mut self, seed: u64) -> &[Pair<Action, State, Id>] {
        self.resolve_with(|first, second| {
            let mut hasher = Xxh3::with_seed(seed);
            (first, second).hash(&mut hasher);
            hasher.finish()
        })
    }

    /// The same, with your own lot. Of equal scores, the pair with the lowest goes first.
    pub fn resolve_with(&mut self, lot: impl Fn(Id, Id) -> u64) -> &[Pair<Action, State, Id>] {
        self.resolve_where(lot, |_| true)
    }

    /// The same, among only the pairs that `fits` allows. Use it to require the states of both
    /// partners, as in `|pair| pair.second.state != Asleep`. A unit that is refused one pair is
    /// still free for another.
    pub fn resolve_where(
        &mut self,
        lot: impl Fn(Id, Id) -> u64,
        fits: impl Fn(&Pair<Action, State, Id>) -> bool,
    ) -> &[Pair<Action, State, Id>] {
        self.find_candidates(lot);
        self.pairs.retain(fits);
        std::mem::swap(&mut self.requests, &mut self.last_requests);
        self.requests.clear();

        let mut taken = HashSet::with_capacity(self.pairs.len());
        self.pairs.retain(|pair| {
            let units = [pair.first.unit, pair.second.unit];
            let is_free = units.iter().all(|unit| !taken.contains(unit));
            taken.extend(units.into_iter().filter(|_| is_free));
            is_free
        });
        &self.pairs
    }

    /// The pairs of the last round, best first.
    pub fn pairs(&self) -> &[Pair<Action, State, Id>] {
        &self.pairs
    }

    /// The requests of the last round, paired or not.
    pub fn last_requests(&self) -> &[Request<Action, State, Id>] {
        &self.last_requests
    }

    /// Fills `pairs` with every pairing that fits, best first.
    fn find_candidates(&mut self, lot: impl Fn(Id, Id) -> u64) {
        let couple = |request: &Request<Action, State, Id>| {
            (request.unit.min(request.partner), request.unit.max(request.partner))
        };
        self.requests.sort_by_key(couple);
        self.pairs.clear();
        for between_two in self.requests.chunk_by(|a, b| couple(a) == couple(b)) {
            for first in between_two {
                let answers = between_two.iter().filter(|second| {
                    second.unit == first.partner
                        && self
                            .listed
                            .iter()
                            .any(|(one, other)| *one == first.action && *other == second.action)
                });
                self.pairs.extend(answers.map(|second| Pair {
                    first: first.clone(),
                    second: second.clone(),
                    score: first.score * second.score,
                }));
            }
        }
        let lot = |pair: &Pair<Action, State, Id>| lot(pair.first.unit, pair.second.unit);
        self.pairs.sort_by(|a, b| b.score.total_cmp(&a.score).then_with(|| lot(a).cmp(&lot(b))));
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use warhive_scenario::Exchange::{self, Attack, Death, Defend, Hit};

    const LISTED: [(Exchange, Exchange); 2] = [(Attack, Defend), (Attack, Death)];

    fn manager<S: Copy + Send + Sync>(
        requests: &[(S, u32, Exchange, u32, f32)],
    ) -> SyncManager<Exchange, S> {
        let mut manager = SyncManager::new(LISTED);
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
        manager.find_candidates(|_, _| 0);
        assert_eq!(summary(&manager), ["3.1 1.2 0.70", "2.2 3.3 0.63", "3.2 1.2 0.42"]);
        manager.resolve(0);
        assert_eq!(summary(&manager), ["3.1 1.2 0.70"]);
    }

    #[test]
    fn a_pair_can_require_the_states_of_both_partners() {
        let paired = |states: [&str; 2]| {
            let mut manager = manager(&[
                ("rushing", 1, Attack, 2, 1.0),
                ("standing", 1, Attack, 2, 0.5),
                ("braced", 2, Defend, 1, 1.0),
                ("asleep", 2, Death, 1, 0.5),
            ]);
            let pairs =
                manager.resolve_where(|_, _| 0, |it| [it.first.state, it.second.state] == states);
            pairs.iter().map(|pair| (pair.second.action, pair.score)).collect::<Vec<_>>()
        };
        assert_eq!(paired(["standing", "asleep"]), [(Death, 0.25)]);
        assert_eq!(paired(["rushing", "braced"]), [(Defend, 1.0)]);
        assert_eq!(paired(["braced", "rushing"]), []);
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
        manager.resolve(0);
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
            manager.resolve(seed)[0].first.unit == UnitId(1)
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
            offers in prop::collection::vec((0u32..8, 0u32..8, 0.01f32..3.0, 0.01f32..3.0), 0..16),
        ) {
            let requests: Vec<_> = (offers.into_iter())
                .flat_map(|(a, b, attack, defend)| [((), a, Attack, b, attack), ((), b, Defend, a, defend)])
                .collect();
            let mut manager = manager(&requests);
            manager.find_candidates( |_, _| 0);
            let best = best_total(manager.pairs(), 0);
            manager.resolve(0);

            let mut units: Vec<_> = manager.pairs().iter().flat_map(|pair| [pair.first.unit, pair.second.unit]).collect();
            units.sort();
            prop_assert!(units.windows(2).all(|two| two[0] != two[1]));
            let greedy: f32 = manager.pairs().iter().map(|pair| pair.score).sum();
            prop_assert!(2.0 * greedy >= best - 1e-4 && greedy <= best + 1e-4);
        }
    }
}
