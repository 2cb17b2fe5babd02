//! Keeps the score and ends the battle. The referee sees the truth, and is no unit.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use warhive_scenario::{Army, Mode, PerSide, Side, State};
use warhive_tactics::Tick;

use crate::{
    agent::Mind,
    core::{Clock, DormantTroops, Ending, Event, EventKind, Events, Identity, Rules, Strain},
    knowledge::{SharedBlackboard, SharedBlackboards},
    omniscient::world::{Strength, TrueState},
};

/// How a battle ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Outcome {
    /// The side that won, if one did.
    pub winner: Option<Side>,
    /// What ended it.
    pub ending: Ending,
    /// Whether the loser only gave up an attack, and drew off. The ending is then `Surrender`.
    pub repulse: bool,
}

/// A side's head count: `deployed + recruited = dead + captured + standing`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tally {
    /// Units at the start.
    pub deployed: u32,
    /// Units raised since.
    pub recruited: u32,
    /// Units killed.
    pub dead: u32,
    /// Units taken prisoner in a pursuit.
    pub captured: u32,
    /// Units alive, those that surrendered with their side and those that fled included.
    pub standing: u32,
    /// Those of the `standing` that have run off the map.
    #[serde(default)]
    pub fled: u32,
    /// Retreats that its officers ordered.
    pub retreats: u32,
    /// How often one of its units has routed.
    pub routs: u32,
    /// How often one has then rallied.
    pub rallies: u32,
}

impl Tally {
    /// The dead and the captured, as a share of all who have served.
    pub fn loss(&self) -> f64 {
        f64::from(self.fallen()) / f64::from(self.served().max(1))
    }

    #[doc(hidden)]
    pub fn fallen(&self) -> u32 {
        self.dead + self.captured
    }

    #[doc(hidden)]
    pub fn served(&self) -> u32 {
        self.deployed + self.recruited
    }
}

#[derive(Clone, Default, Serialize)]
pub struct SideRecord {
    /// All but `standing`, which is counted from the bodies.
    pub tally: Tally,
    /// By their cause.
    pub routs: [u32; Strain::ALL.len()],
    /// When the last fighters left the field with no officer alive to order it.
    pub leaderless_retreat: Option<Tick>,
    /// When the side began its stand with no officer alive to end it.
    leaderless_stand: Option<Tick>,
    pub surrendered: bool,
}

#[derive(Resource, Clone, Default, Serialize)]
pub struct Referee {
    pub records: PerSide<SideRecord>,
    pub outcome: Option<Outcome>,
    pub agent_steps: u64,
}

impl Referee {
    pub fn new(rules: &Rules) -> Self {
        let mut referee = Self::default();
        for side in Side::BOTH {
            referee.records[side].tally.deployed = rules.army(side).size();
        }
        referee
    }

    fn count(&mut self, side: Side, event: &EventKind) {
        let SideRecord { tally, routs, .. } = &mut self.records[side];
        match event {
            EventKind::Recruit => tally.recruited += 1,
            EventKind::Death { .. } => tally.dead += 1,
            EventKind::Capture { .. } => tally.captured += 1,
            EventKind::Fled => tally.fled += 1,
            EventKind::Retreat { .. } | EventKind::Recall { .. } | EventKind::Collapse { .. } => {
                tally.retreats += 1
            }
            EventKind::Rout { cause } => {
                tally.routs += 1;
                routs[*cause as usize] += 1;
            }
            EventKind::Rallied => tally.rallies += 1,
            _ => {}
        }
    }
}

/// Where a side stands at the end of a tick.
#[derive(Clone, Copy)]
struct SideState {
    wiped_out: bool,
    retreat_began: Option<Tick>,
    gives_up: bool,
}

impl SideRecord {
    fn state(
        &mut self,
        board: &SharedBlackboard,
        strength: Strength,
        clock: Clock,
        army: &Army,
    ) -> SideState {
        // A leaderless side has nobody to give up for it, and fights to the last.
        let is_leaderless =
            army.command.mode != Mode::Leaderless && strength.officers == 0 && strength.living > 0;
        if is_leaderless
            && strength.withdrawn + strength.routed == strength.fighters
            && board.retreat_ordered().is_none()
        {
            self.leaderless_retreat.get_or_insert(clock.now);
        }
        let retreat_began = board.retreat_ordered().or(self.leaderless_retreat);
        if is_leaderless && retreat_began.is_some() {
            self.leaderless_stand.get_or_insert(clock.now);
        }
        let stand_is_over =
            self.leaderless_stand.is_some_and(|began| clock.since(began) >= army.retreat.stand);
        SideState {
            wiped_out: strength.living == 0,
            retreat_began,
            gives_up: board.surrender_called || stand_is_over,
        }
    }
}

/// The sides that have lost, and how.
fn losers(states: &PerSide<SideState>) -> Option<(PerSide<bool>, Ending)> {
    if Side::BOTH.iter().any(|&side| states[side].wiped_out) {
        return Some((PerSide::from_fn(|side| states[side].wiped_out), Ending::Annihilation));
    }
    // When both sides retreat, the first to order it loses, even if it is the last to get home.
    let began = Side::BOTH.map(|side| states[side].retreat_began);
    let first = began.into_iter().flatten().min()?;
    let lost = PerSide::from_fn(|side| states[side].retreat_began == Some(first));
    let is_over = Side::BOTH.iter().any(|&side| lost[side] && states[side].gives_up);
    is_over.then_some((lost, Ending::Surrender))
}

pub fn conclude(
    rules: Res<Rules>,
    clock: Res<Clock>,
    truth: Res<TrueState>,
    boards: Res<SharedBlackboards>,
    mut referee: ResMut<Referee>,
    mut events: ResMut<Events>,
    mut dormant: ResMut<DormantTroops>,
    mut units: Query<(&Identity, &mut Mind)>,
) {
    for event in &events.list {
        event.side.into_iter().for_each(|side| referee.count(side, &event.kind));
    }
    let mut announce = |side, kind| events.list.push(Event::by_side(clock.now, side, kind));
    let states = PerSide::from_fn(|side| {
        referee.agent_steps += u64::from(truth.strength[side].living);
        let record = &mut referee.records[side];
        let state = record.state(&boards[side], truth.strength[side], *clock, rules.army(side));
        if record.leaderless_retreat == Some(clock.now) {
            announce(Some(side), EventKind::Withdrawal);
        }
        state
    });

    let is_late = clock.now >= clock.ticks(rules.settings.time_limit);
    let time_limit = is_late.then(|| (PerSide::from_fn(|_| true), Ending::TimeLimit));
    let Some((lost, ending)) = losers(&states).or(time_limit) else {
        return;
    };
    let winner = Side::BOTH.into_iter().find(|&side| !lost[side]);
    let loser = winner.map(Side::enemy).filter(|_| ending == Ending::Surrender);
    let repulse = loser.is_some_and(|side| boards[side].draws_off);
    if repulse {
        announce(loser, EventKind::Repulse);
    } else if ending == Ending::Surrender {
        for side in Side::BOTH.into_iter().filter(|&side| lost[side]) {
            referee.records[side].surrendered = true;
            announce(Some(side), EventKind::Surrender);
        }
        for men in dormant.lists.iter_mut().filter(|men| lost[men.side]) {
            men.surrender();
        }
        for (unit, mut mind) in &mut units {
            if lost[unit.side] && !mind.state.has_fallen() {
                mind.end(State::Surrendered);
            }
        }
    }
    referee.outcome = Some(Outcome { winner, ending, repulse });
    announce(None, EventKind::End { winner, ending });
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdict(sides: [(Option<Tick>, bool); 2]) -> Option<[bool; 2]> {
        let states = PerSide::from_fn(|side| SideState {
            wiped_out: false,
            retreat_began: sides[side as usize].0,
            gives_up: sides[side as usize].1,
        });
        losers(&states).map(|(lost, _)| Side::BOTH.map(|side| lost[side]))
    }

    #[test]
    fn the_first_side_to_retreat_loses_even_if_the_other_gets_home_sooner() {
        assert_eq!(verdict([(Some(10), false), (Some(11), true)]), None);
        assert_eq!(verdict([(Some(10), true), (Some(11), true)]), Some([true, false]));
    }

    #[test]
    fn neither_side_wins_when_both_retreat_on_one_tick() {
        assert_eq!(verdict([(Some(10), false), (Some(10), true)]), Some([true, true]));
    }
}
