//! Which interventions can do nothing.

use super::idle::IdleSettings;
use crate::{
    ranks::Rank,
    scenario::Scenario,
    settings::{Deed, Intervention, OrderKind},
};

pub fn mark_idle(idle: &mut IdleSettings) {
    let settings = idle.settings;
    let written = idle.at(&["interventions"]).items();
    for (intervention, node) in settings.interventions.iter().zip(written) {
        if let Some(cause) = fault_in(idle.scenario, intervention) {
            idle.mark(node, &cause);
        }
    }
}

fn fault_in(
    scenario: &Scenario,
    &Intervention { at, side, unit, deed }: &Intervention,
) -> Option<String> {
    let (settings, army) = (&scenario.settings, scenario.settings.army(side));
    let earlier = || settings.interventions.iter().filter(|it| it.side == side && it.at <= at);
    let can_grow = settings.has_income(side)
        || earlier().any(|it| it.unit != unit && matches!(it.deed, Deed::Reinforce(_)));
    let deployed = scenario.orders_of_battle[side].units.get(unit as usize - 1);
    let is_private =
        !settings.has_officers(side) || deployed.is_some_and(|it| it.rank == Rank::Private);
    let was_cut = earlier().any(|it| it.unit == unit && it.deed == Deed::CutMessages);
    use OrderKind::{Engage, Gather, Plan, Regroup, Rejoin};
    Some(match deed {
        _ if at >= settings.time_limit => "it comes after the `time_limit`".into(),
        _ if deployed.is_none() && (!can_grow || at == 0.0) => {
            format!("the {} have only {} units", side.key(), army.size())
        }
        Deed::Command(_) if is_private => format!("unit {unit} is not an officer"),
        Deed::Command(Plan) => "`Command` takes a built-in order, and `Plan` names none".into(),
        Deed::Command(kind @ (Engage | Gather | Regroup | Rejoin)) if unit == 1 => {
            format!("only a captain gives `{kind:?}`, and unit 1 is the General")
        }
        Deed::RestoreMessages if !was_cut => "the unit's messages have not been cut".into(),
        _ => return None,
    })
}
