//! Blows, the MDP's actions and the plans of states: which of their settings are idle.

use super::idle::IdleSettings;
use crate::{
    format::Named,
    settings::{Phase, State, Stimulus},
};

pub fn mark_idle(idle: &mut IdleSettings) {
    let (settings, mdp) = (idle.settings, &idle.settings.mdp);
    let mass = settings.defenders.kinds().find(|kind| kind.count > 0).map(|kind| kind.mass);
    let is_even = !settings.any_side_has(|kind| Some(kind.mass) != mass);
    idle.when(is_even, idle.at(&["bodies"]), "impact", "every unit has the same `mass`");

    let never_absconds = !mdp.absconding.enabled;
    idle.when(never_absconds, idle.at(&["mdp", "absconding"]), "chance", "absconding is off");
    for (name, action) in &mdp.actions {
        let node = idle.at(&["mdp", "actions", name]);
        idle.when_all_but(!action.enabled, node, "enabled", "the action is not enabled");
        let is_flight = action.phase == Phase::Absconding;
        idle.when_all_but(is_flight && never_absconds, node, "phase", "absconding is off");
        for &stimulus in Stimulus::ALL {
            let cause = format!("{:?} is never the answer to {stimulus:?}", action.phase);
            let is_unmet = !action.phase.answers(stimulus);
            idle.when(is_unmet, node.nearest(&["reward"]), stimulus.name(), &cause);
            idle.when(is_unmet, node.nearest(&["stimuli"]), stimulus.name(), &cause);
        }
    }

    let behaviours = idle.at(&["behaviours"]);
    idle.when(!settings.has_morale(), behaviours, "Waver Routed", "morale is off");
    idle.when(!settings.has_missiles(), behaviours, "Shoot", "nobody shoots");
    idle.when(!settings.has_scavengers(), behaviours, "Scavenge", "nobody scavenges");
    idle.when(
        !settings.any_side_has(|kind| kind.nurses),
        behaviours,
        "Tend Convalesce",
        "nobody nurses",
    );
    for state in State::ALL {
        idle.when(!state.runs_a_plan(), behaviours, state.name(), "this state runs no plan");
    }
}
