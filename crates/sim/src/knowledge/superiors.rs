//! What a unit believes about those above it in the chain of command.

use bevy::prelude::*;
use serde::Serialize;
use warhive_scenario::{Rank, UnitId};
use warhive_tactics::{RngPurpose, Tick};

use super::{blackboard::Blackboard, shared_blackboard::SharedBlackboard};
use crate::{
    core::{Clock, Identity, Rules},
    omniscient::messaging::{Bulletin, HEIRS, Message, Outputs},
};

/// A captain gives up on the officer over him after this many intervals with no answer.
const UNANSWERED: f32 = 1.9;

/// The officer through whom a captain reports.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct ReportingOfficer {
    pub id: UnitId,
    /// When he last did.
    pub answered: Tick,
}

/// An officer, with where and when he was last seen or heard.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Superior {
    pub id: UnitId,
    pub position: Vec2,
    pub heard: Tick,
}

#[derive(Component, Clone, Debug, Serialize)]
pub struct Superiors {
    /// With none, it answers to the commander.
    pub captain: Option<Superior>,
    pub commander: Superior,
    pub over: Option<ReportingOfficer>,
    commander_rank: Rank,
    /// When it saw, or was told of, the commander's death.
    commander_fell: Option<Tick>,
    /// The captain who is next in command, and how many come before this unit.
    heir: Option<UnitId>,
    pub heirs_before: u8,
    pub next_bulletin: u32,
    pub next_report: Tick,
    /// The share of its captain's troops that he last said were left; for an officer, of his own.
    pub troops_left: f32,
    /// When it last saw an enemy, or had word of one.
    pub last_contact: Option<Tick>,
}

impl Superiors {
    pub fn new(rules: &Rules, clock: Clock, unit: &Identity, board: &SharedBlackboard) -> Self {
        let interval = rules.army(unit.side).messages.interval;
        let bulletin = board.latest();
        let mut superiors = Self {
            captain: None,
            commander: Superior {
                id: bulletin.sender,
                position: bulletin.origin,
                heard: clock.now,
            },
            commander_rank: bulletin.sender_rank,
            commander_fell: None,
            over: (rules.scenario.orders_of_battle[unit.side].deployed_unit(unit.id)).and_then(
                |it| Some(ReportingOfficer { id: it.superior?, answered: clock.after(interval) }),
            ),
            heir: None,
            heirs_before: 0,
            troops_left: 1.0,
            last_contact: None,
            next_bulletin: board.next_serial(),
            next_report: clock
                .after(interval * rules.rng.share(RngPurpose::Stagger, [unit.id.0, 1, 0])),
        };
        superiors.read(bulletin, unit.id, clock);
        superiors
    }

    pub fn read(&mut self, bulletin: &Bulletin, own_id: UnitId, clock: Clock) {
        // A dead man's last bulletin can arrive after the news of his death.
        if bulletin.sender != self.commander.id {
            self.commander_fell = None;
        }
        self.commander.id = bulletin.sender;
        self.commander_rank = bulletin.sender_rank;
        self.hear_from(bulletin.sender, bulletin.origin, clock);
        self.heir = bulletin.heirs.first().copied();
        self.last_contact = bulletin.objective.map(|_| clock.now).or(self.last_contact);
        self.heirs_before =
            bulletin.heirs.iter().position(|&heir| heir == own_id).unwrap_or(HEIRS) as u8;
    }

    /// A man who wakes has heard what the leader of his body has.
    pub fn catch_up(&mut self, leader: &Self, next_report: Tick, clock: Clock) {
        *self = Self {
            captain: self.captain.map(|it| Superior { heard: clock.now, ..it }),
            over: self.over.map(|it| ReportingOfficer { answered: next_report, ..it }),
            heirs_before: HEIRS as u8,
            troops_left: self.troops_left,
            next_report,
            ..*leader
        };
    }

    pub fn take_command(&mut self, unit: &Identity, clock: Clock) {
        (self.commander.id, self.commander.heard) = (unit.id, clock.now);
        (self.commander_rank, self.commander_fell) = (unit.rank, None);
        self.over = None;
    }

    /// Notes that a superior is alive, and where.
    pub fn hear_from(&mut self, id: UnitId, position: Vec2, clock: Clock) {
        for superior in
            self.captain.iter_mut().chain([&mut self.commander]).filter(|it| it.id == id)
        {
            (superior.position, superior.heard) = (position, clock.now);
        }
    }

    pub fn learn_of_death(&mut self, id: UnitId, clock: Clock, blackboard: &mut Blackboard) {
        let was_captain = self.captain.take_if(|captain| captain.id == id).is_some();
        let was_commander = self.living_commander() == Some(id);
        if was_commander {
            self.commander_fell = Some(clock.now);
        }
        if was_captain || was_commander {
            blackboard.note_death(id);
            blackboard.has_news = true;
        }
    }

    /// The commander, unless it knows him to be dead. Silence alone does not stop it reporting.
    pub fn living_commander(&self) -> Option<UnitId> {
        self.commander_fell.is_none().then_some(self.commander.id)
    }

    pub fn report_is_due(&self, clock: Clock, blackboard: &Blackboard) -> bool {
        clock.now >= self.next_report || blackboard.has_news
    }

    /// Whom it reports to.
    pub fn superior(&self) -> Option<UnitId> {
        let nearest = self.captain.map(|captain| captain.id).or(self.over.map(|it| it.id));
        nearest.or(self.living_commander()).or(self.heir)
    }

    pub fn note_answer(&mut self, from: UnitId, clock: Clock) {
        self.over.iter_mut().filter(|it| it.id == from).for_each(|it| it.answered = clock.now);
    }

    /// Reports to the next officer up, once the one over him has stopped answering.
    pub fn pass_over_the_silent(&mut self, rules: &Rules, clock: Clock, unit: &Identity) {
        let patience = UNANSWERED * rules.army(unit.side).messages.interval;
        if let Some(ReportingOfficer { id, .. }) =
            self.over.filter(|it| clock.now > it.answered + clock.ticks(patience))
        {
            let next = rules.scenario.orders_of_battle[unit.side].deployed_unit(id);
            self.over = next
                .and_then(|it| Some(ReportingOfficer { id: it.superior?, answered: clock.now }));
        }
    }

    /// Seconds for which it has believed the commander dead, if it does.
    pub fn leaderless_for(&self, clock: Clock, silence: f32) -> Option<f32> {
        let presumed = clock.since(self.commander.heard) - silence;
        self.commander_fell.map(|fell| clock.since(fell)).or((presumed > 0.0).then_some(presumed))
    }

    /// How long a silence it takes for a death. With no enemy about, none is long enough.
    pub fn patience(&self, clock: Clock, silence: f32) -> f32 {
        let is_enemy_about =
            self.last_contact.is_some_and(|then| clock.since(then) <= 2.0 * silence);
        if is_enemy_about { silence } else { f32::INFINITY }
    }

    pub fn believes_general_dead(&self, clock: Clock, silence: f32) -> bool {
        let silence = self.patience(clock, silence);
        self.commander_rank != Rank::General || self.leaderless_for(clock, silence).is_some()
    }

    /// Gives up on a silent captain, and takes the one just `met` if the rules allow.
    pub fn review_captain(
        &mut self,
        rules: &Rules,
        clock: Clock,
        unit: &Identity,
        position: Vec2,
        met: Option<Superior>,
        is_foraging: bool,
        outputs: &mut Outputs,
    ) {
        let silence = rules.army(unit.side).messages.silence;
        self.captain.take_if(|captain| clock.since(captain.heard) > silence);
        let Some(met) = met.filter(|_| unit.rank == Rank::Private) else {
            return;
        };
        if let Some(own) = self.captain {
            let is_nearer = met.position.distance(position) < own.position.distance(position);
            if own.id == met.id || !is_foraging || !is_nearer {
                return;
            }
            outputs.send(unit, own.id, Message::Leaving);
        }
        self.captain = Some(met);
        self.next_report = clock.now;
    }
}
