//! The chain of command: who has officers and who assaults, and which settings are then idle.

use super::idle::IdleSettings;
use crate::{
    library::Axiom,
    scenario::Scenario,
    settings::{Deed, Mode, Opening, OrderKind, Settings, Side},
};

impl Settings {
    /// Whether a side marches on the enemy's base once it is found.
    pub fn assaults(&self, side: Side) -> bool {
        self.army(side).assaults.unwrap_or(self.opening == Opening::Pitched)
    }

    pub fn has_officers(&self, side: Side) -> bool {
        self.army(side).command.mode != Mode::Leaderless
    }

    pub fn has_mode(&self, mode: Mode) -> bool {
        Side::BOTH.into_iter().any(|side| self.army(side).command.mode == mode)
    }
}

pub fn mark_idle(idle: &mut IdleSettings, side: Side) {
    let settings = idle.settings;
    let army = settings.army(side);
    let [command, retreat, morale] =
        ["command", "retreat", "morale"].map(|key| idle.at(&[side.key(), key]));
    let engaging = "engage_odds engage_range group_battles";

    let is_swarm = !settings.has_officers(side);
    let cause = "a `Leaderless` side has no officers";
    idle.when_all_but(is_swarm, retreat, "injured_below", cause);
    let keys = "host_share search_time muster_distance muster_share muster_time stand_down engage_time \
                    gather_range captain_weight";
    idle.when(is_swarm, command, &format!("{keys} {engaging}"), cause);
    let keys = "captain_death general_death officer_near general_near general_range broken_share";
    idle.when(is_swarm, morale, keys, cause);

    let is_pitched = settings.opening == Opening::Pitched;
    let cause = "a `Pitched` battle starts at the call to arms";
    idle.when(is_pitched, command, "stand_down", cause);
    let never_forages = is_pitched && !is_commanded(idle.scenario, OrderKind::Forage);
    idle.when(never_forages, command, engaging, cause);
    let never_gathers = !is_commanded(idle.scenario, OrderKind::Gather);
    idle.when(never_forages && never_gathers, command, "gather_range", cause);
    let is_off = never_gathers && !army.command.group_battles;
    idle.when(is_off, command, "gather_range", "`group_battles` is off");
    let guards = !settings.assaults(side);
    let keys = "search_time muster_distance muster_share";
    idle.when(guards, command, keys, "the side does not assault");

    idle.when(!army.retreat.c1, retreat, "outnumbered_share", "`retreat.c1` is off");
    idle.when(!army.retreat.c2, retreat, "injured_share c2_as_printed", "`retreat.c2` is off");
    let has_harvesters = settings.side_has(side, |kind| kind.gathers && !kind.fights);
    idle.when(!has_harvesters, retreat, "c5", "the side has no harvesters");
}

/// Whether a plan or an intervention asks an officer for this order.
fn is_commanded(scenario: &Scenario, kind: OrderKind) -> bool {
    scenario.library.axioms().any(|axiom| *axiom == Axiom::Command(kind))
        || scenario.settings.interventions.iter().any(|it| it.deed == Deed::Command(kind))
}
