//! The waggle dance: a gatherer tells the base of a resource site, and others follow the dance.
//! `runtime::deferred` writes each dance on the side's shared blackboard at the end of the tick.

use super::Actor;
use crate::agent::plan_state::Progress;

/// `None` means that the axiom is not possible.
impl Actor<'_> {
    pub(super) fn dance(&mut self, is_over: bool) -> Option<Progress> {
        let Some(note) =
            self.blackboard.site.as_deref().or(self.blackboard.emptied_site.as_deref()).copied()
        else {
            return Some(Progress::Done);
        };
        self.dances?;
        if !is_over {
            return self.stand(None, Some(note.position));
        }
        let emptied = self.blackboard.emptied_site.take();
        for note in self.blackboard.site.iter().chain(&emptied) {
            self.outputs.dance(self.unit, **note);
        }
        self.blackboard.site.take_if(|it| it.amount <= 0.0);
        Some(Progress::Done)
    }
}
