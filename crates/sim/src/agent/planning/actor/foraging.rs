//! A gatherer's choices at the base: which task the colony needs, and which site is worth the trip.

use bevy::math::ops;
use rand::RngExt;
use warhive_scenario::{ForagingTask, Named};
use warhive_tactics::{RngPurpose, pick};

use super::Actor;
use crate::{core::EventKind, omniscient::messaging::SiteNote};

/// A site with this many loads left is half as likely to fill one as an endless site, since others
/// are on their way to it.
const LOADS_AHEAD: f32 = 3.0;

/// In each of these, `None` means that the axiom is not possible.
impl Actor<'_> {
    /// From 1 for an enemy just seen there, down to 0.
    fn danger_at(&self, note: &SiteNote) -> f32 {
        let memory = self.rules.settings.economy.danger_memory;
        note.threatened.map_or(0.0, |then| (1.0 - self.clock.since(then) / memory).max(0.0))
    }

    /// The resources a second that it expects from a trip there and back.
    fn worth_of(&self, note: &SiteNote) -> f32 {
        let (economy, kind) = (&self.rules.settings.economy, self.rules.kind(self.unit));
        let distance = note.position.distance(self.rules.terrain.base(self.unit.side).yard);
        let seconds = 2.0 * distance / kind.walk_speed + economy.load / kind.gather_rate;
        let load = economy.load * note.amount / (note.amount + LOADS_AHEAD * economy.load);
        load / seconds * (1.0 - economy.caution * self.danger_at(note))
    }

    /// As in a hive, each bee has its own threshold, so a growing need draws in more of them.
    fn task_needed(&self, sites: &[SiteNote]) -> ForagingTask {
        let (rules, economy) = (self.rules, &self.rules.settings.economy);
        let threshold = |task: ForagingTask| {
            rules.rng.share(RngPurpose::Readiness, [self.unit.id.0, task as u32, 0])
        };
        let gatherers: u32 =
            rules.kinds[self.unit.side].iter().filter(|it| it.gathers).map(|it| it.count).sum();
        let supply: f32 = sites.iter().map(|note| note.amount).sum();
        let threatened: f32 = sites.iter().map(|note| note.amount * self.danger_at(note)).sum();
        // Once there is less than a load for each, some would find nothing.
        let shortage = 1.0 - supply / (economy.load * gatherers as f32);
        if supply == 0.0 || economy.scouting * shortage > threshold(ForagingTask::Scout) {
            ForagingTask::Scout
        } else if rules.kind(self.unit).fights
            && economy.guarding * threatened / supply > threshold(ForagingTask::Guard)
        {
            ForagingTask::Guard
        } else {
            ForagingTask::Gather
        }
    }

    pub(super) fn select_site(&mut self) -> Option<()> {
        let (rng, economy) = (&mut self.rng(), &self.rules.settings.economy);
        let heeds = rng.random::<f32>() >= economy.independence;
        let dances = Some(self.dances?).filter(|_| heeds).unwrap_or_default();
        let own = self.blackboard.working_site();
        let own = own.filter(|own| dances.iter().all(|note| note.site != own.site));
        let sites: Vec<_> =
            dances.iter().copied().chain(own).filter(|it| it.amount > 0.0).collect();

        let task = match heeds {
            true => self.task_needed(&sites),
            false if sites.is_empty() => ForagingTask::Scout,
            false => ForagingTask::Gather,
        };
        let best = sites.iter().map(|note| self.worth_of(note)).fold(f32::MIN_POSITIVE, f32::max);
        let appeal = |note: &SiteNote| match task {
            ForagingTask::Gather => ops::powf(self.worth_of(note) / best, economy.choosiness),
            ForagingTask::Guard => note.amount * self.danger_at(note),
            ForagingTask::Scout => 0.0,
        };
        let first = pick(rng, sites.iter().map(|note| (*note, appeal(note))));
        // A second choice is of use only if the way to it is well short of the way round by home.
        let yard = self.rules.terrain.base(self.unit.side).yard;
        let second = first.and_then(|first| {
            let distance = |note: &SiteNote| note.position.distance(first.position);
            let others = sites.iter().filter(|it| {
                it.site != first.site
                    && distance(it)
                        < first.position.distance(yard) + it.position.distance(yard) / 2.0
            });
            pick(rng, others.map(|note| (*note, appeal(note) / distance(note).max(1.0))))
        });
        (self.blackboard.site, self.blackboard.spare_site) =
            (first.map(Box::new), second.map(Box::new));
        self.blackboard.read_dances = Some(self.clock.now);
        if std::mem::replace(&mut self.blackboard.task, task) != task {
            self.outputs.record(self.unit, EventKind::TaskChanged { task: task.name() });
        }
        Some(())
    }

    pub(super) fn select_spare_site(&mut self) -> Option<()> {
        let is_empty = self.blackboard.working_site().is_none();
        let spare = self.blackboard.spare_site.take_if(|_| is_empty)?;
        self.blackboard.emptied_site = self.blackboard.site.replace(spare);
        Some(())
    }
}
