//! The order in which an army's kinds of unit are dealt out.

use crate::{ranks::Rank, settings::UnitKind};

/// The kind that is furthest behind its share, so that kinds mix evenly. A kind that `suits` comes
/// before any that does not, and one that `is_left` rules out is never dealt.
pub fn next_kind(
    kinds: &[UnitKind],
    dealt: &mut [u32],
    is_left: impl Fn(&UnitKind, u32) -> bool,
    suits: impl Fn(&UnitKind) -> bool,
) -> usize {
    let progress = |kind: usize| (dealt[kind] as f32 + 0.5) / kinds[kind].count as f32;
    let left = (0..kinds.len())
        .filter(|&kind| kinds[kind].count > 0 && is_left(&kinds[kind], dealt[kind]));
    let best = left.min_by(|&a, &b| {
        suits(&kinds[b]).cmp(&suits(&kinds[a])).then(progress(a).total_cmp(&progress(b)))
    });
    let kind = best.expect("there is a unit left to deal");
    dealt[kind] += 1;
    kind
}

/// The kind of each of a body's units, given their ranks. Officers are fighters while there are any.
pub fn kinds_for_body(kinds: &[UnitKind], ranks: &[Rank]) -> Vec<usize> {
    let mut dealt = vec![0; kinds.len()];
    let mut officers = ranks.iter().filter(|&&rank| rank != Rank::Private).count() as u32;
    let mut fighters: u32 = kinds.iter().filter(|kind| kind.fights).map(|kind| kind.count).sum();
    let deal_one = |&rank: &Rank| {
        let is_officer = rank != Rank::Private;
        let suits = |kind: &UnitKind| {
            if kind.fights { is_officer || fighters > officers } else { !is_officer }
        };
        let kind = next_kind(kinds, &mut dealt, |kind, dealt| dealt < kind.count, suits);
        officers -= u32::from(is_officer);
        fighters -= u32::from(kinds[kind].fights);
        kind
    };
    ranks.iter().map(deal_one).collect()
}
