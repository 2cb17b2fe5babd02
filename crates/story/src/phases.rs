//! Divides a battle into a few phases, and picks the lines of its log that tell each.

use warhive_scenario::Rank;
use warhive_sim::{BodyAim, EventKind};

use crate::{body_activity::importance, log_entry::LogEntry};

/// A caption has at most this many lines of the log.
const MOST_CAPTION_LINES: usize = 5;

pub struct BattlePhase<'a> {
    /// The tick that is pictured, at its end.
    pub tick: u32,
    pub told: Vec<&'a LogEntry>,
}

fn caption_priority(entry: &LogEntry) -> u32 {
    match entry.event.kind {
        EventKind::Aim { aim, .. } => importance(aim).into(),
        EventKind::Decision { level: 0, .. } => 6,
        EventKind::Death { .. } if entry.event.rank == Some(Rank::General) => 7,
        EventKind::End { .. } | EventKind::FirstBlood | EventKind::Rout { .. } => 0,
        ref kind if kind.takes_the_side() => 7,
        _ => 2 * u32::from(entry.line.is_key),
    }
}

/// The most important, in their order. Of one body's aims, or one officer's plans, it keeps one.
fn key_lines<'a>(entries: impl Iterator<Item = &'a LogEntry>) -> Vec<&'a LogEntry> {
    let mut entries: Vec<_> = entries.filter(|it| caption_priority(it) > 0).collect();
    entries.sort_by_key(|it| std::cmp::Reverse((caption_priority(it), it.event.tick)));
    let is_alike = |a: &LogEntry, b: &LogEntry| match (&a.event.kind, &b.event.kind) {
        _ if a.event.side != b.event.side => false,
        (EventKind::Aim { body, .. }, EventKind::Aim { body: other, .. }) => body == other,
        (a, b) => std::mem::discriminant(a) == std::mem::discriminant(b),
    };
    let mut kept: Vec<&LogEntry> = Vec::new();
    for entry in entries {
        if kept.len() < MOST_CAPTION_LINES && !kept.iter().any(|it| is_alike(it, entry)) {
            kept.push(entry);
        }
    }
    kept.sort_by_key(|it| it.event.tick);
    kept
}

/// The approach, then the fight in parts of equal interest, and last the moment that one side
/// gives way. A short battle may have fewer than `count`.
pub fn phases(log: &[LogEntry], end: u32, rate: u32, count: usize) -> Vec<BattlePhase<'_>> {
    let log = &log[..log.partition_point(|it| it.event.tick <= end)];
    let first = |is_it: fn(&EventKind) -> bool| {
        log.iter().find(|it| is_it(&it.event.kind)).map(|it| it.event.tick)
    };
    let is_fight = |it: &EventKind| {
        matches!(
            it,
            EventKind::Aim {
                aim: BodyAim::Fights | BodyAim::StrikesFlank | BodyAim::StrikesRear,
                ..
            }
        )
    };
    let last = log
        .iter()
        .rfind(|it| it.event.kind.takes_the_side())
        .map_or(end, |it| it.event.tick + rate)
        .min(end);
    let contact =
        first(is_fight).or(first(|it| *it == EventKind::FirstBlood)).unwrap_or(last).min(last);
    let approach = contact.saturating_sub(12 * rate).max(contact / 2);
    let fight = log.iter().filter(|it| (contact..last).contains(&it.event.tick));
    let weighted: Vec<_> = fight
        .flat_map(|it| {
            std::iter::repeat_n(it.event.tick, caption_priority(it).min(4).pow(2) as usize)
        })
        .collect();
    // A little after, so that what is told can be seen.
    let middle = (1..count - 1).filter_map(|it| {
        Some(weighted.get(weighted.len() * (2 * it - 1) / (2 * count - 3))? + 2 * rate)
    });
    let mut ticks: Vec<_> = [approach]
        .into_iter()
        .chain(middle.filter(|&it| it < last))
        .map(|it| it - it % rate)
        .collect();
    ticks.push(last.next_multiple_of(rate).min(end));
    ticks.dedup();
    let starts = [0].into_iter().chain(ticks.clone());
    let phase = |(from, tick)| BattlePhase {
        tick,
        told: key_lines(log.iter().filter(|it| it.event.tick > from && it.event.tick <= tick)),
    };
    starts.zip(ticks).map(phase).collect()
}
