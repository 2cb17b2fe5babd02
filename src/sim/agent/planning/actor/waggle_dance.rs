//! The waggle dance: a gatherer tells the base of a resource site, and others follow the dance.
//! `runtime::deferred` writes each dance on the side's shared blackboard at the end of the tick.

use rand::RngExt;

use super::Actor;
use crate::sim::{agent::planning::plan::Progress, core::pick, messaging::SiteNote};

/// In each of these, `None` means that the axiom is not possible.
impl Actor<'_> {
    pub(super) fn dance(&mut self, is_over: bool) -> Option<Progress> {
        let Some(note) = self.blackboard.site else {
            return Some(Progress::Done);
        };
        self.dances?;
        if !is_over {
            return self.stand(None, Some(note.position));
        }
        self.outputs.dance(self.unit, note);
        self.blackboard.site = self.blackboard.working_site();
        Some(Progress::Done)
    }

    /// Follows one of the dances, favouring rich sites nearby, or its own site if that is new.
    pub(super) fn select_site(&mut self) -> Option<()> {
        let dances = self.dances?;
        let rng = &mut self.rng();
        let own = self.blackboard.working_site();
        let own = own.filter(|own| dances.iter().all(|note| note.site != own.site));
        let yard = self.rules.terrain.base(self.unit.side).yard;
        let appeal = |note: SiteNote| (note, note.amount / note.position.distance(yard));
        let followed = pick(rng, dances.iter().copied().chain(own).map(appeal));
        let goes_its_own_way = rng.random::<f32>() < self.rules.settings.economy.independence;
        self.blackboard.site = followed.filter(|_| !goes_its_own_way);
        self.blackboard.read_dances = Some(self.clock.now);
        Some(())
    }
}
