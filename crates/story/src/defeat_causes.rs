//! Why an army broke: from the first body that ran, back through the blow that it took, to the
//! decisions that put both bodies there.

use warhive_scenario::{Rank, Side};
use warhive_sim::{BodyAim, EventKind};

use crate::{body_activity::importance, log_entry::LogEntry};

/// A blow struck more than this many seconds before a body broke is not counted as the cause.
const LATELY: f64 = 75.0;

/// The fields of an [`EventKind::Aim`].
struct AimChange {
    body: Option<u8>,
    foe: Option<Option<u8>>,
    aim: BodyAim,
}

/// Entries of the log up to `tick`, the effect before its cause, each with its place in the chain.
pub fn why_it_broke(log: &[LogEntry], side: Side, tick: u32) -> Vec<(&'static str, &LogEntry)> {
    let by = |side: Side, tick: u32| {
        log.iter().filter(move |it| it.event.side == Some(side) && it.event.tick <= tick)
    };
    let aim = |entry: &LogEntry| match entry.event.kind {
        EventKind::Aim { body, foe, aim } => Some(AimChange { body, foe, aim }),
        _ => None,
    };
    let first = by(side, tick).find(|it| aim(it).is_some_and(|it| it.aim == BodyAim::Routs));
    let (broken, (then, seconds)) = (
        first.and_then(aim).map(|it| it.body),
        first
            .or(by(side, tick).next_back())
            .map_or((tick, 0.0), |it| (it.event.tick, it.line.seconds)),
    );
    let is_at_it = |it: &&LogEntry| {
        aim(it).is_some_and(|it| it.foe.is_some() && broken.is_none_or(|body| it.foe == Some(body)))
            && seconds - it.line.seconds <= LATELY
    };
    let blow = by(side.enemy(), then)
        .filter(is_at_it)
        .max_by_key(|it| aim(it).map(|it| importance(it.aim)));
    let struck = blow.map_or(then, |it| it.event.tick);
    let telling = |side, body| {
        let own = by(side, struck.saturating_sub(1))
            .filter(move |it| aim(it).is_some_and(|it| Some(it.body) == body));
        own.rev().take(3).find(|it| {
            aim(it).is_some_and(|it| {
                importance(it.aim) >= 3 && it.foe.is_none_or(|_| it.aim == BodyAim::Pursues)
            })
        })
    };
    let plan = |side| {
        by(side, struck).rfind(|it| matches!(it.event.kind, EventKind::Decision { level: 0, .. }))
    };
    let since = plan(side).map_or(0, |it| it.event.tick);
    let lost = by(side, then).rfind(|it| {
        it.event.tick >= since && matches!(it.event.kind, EventKind::CourierLost { .. })
    });
    let fell = by(side, tick).find(|it| {
        it.event.rank == Some(Rank::General) && matches!(it.event.kind, EventKind::Death { .. })
    });
    let links = [
        ("It lost its General", fell),
        ("The first body to break", first),
        (if first.is_some() { "What struck it" } else { "The hardest blow" }, blow),
        ("How it came to be there", telling(side, broken)),
        ("How that enemy came there", telling(side.enemy(), blow.and_then(aim).map(|it| it.body))),
        ("The enemy's plan", plan(side.enemy())),
        ("Its own plan", plan(side)),
        ("An order that never arrived", lost),
    ];
    links.into_iter().filter_map(|(words, entry)| Some((words, entry?))).collect()
}
