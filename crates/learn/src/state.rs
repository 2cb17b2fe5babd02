//! The true state, for a critic. No agent's observation is made from it.

use warhive_scenario::{Side, State};
use warhive_sim::Battle;

use crate::{
    agents::Control,
    bodies::MOST_BODIES,
    features::{Features, SideFrame},
};

/// Body by body where officers are played, and otherwise unit by unit. It is as the defenders face.
pub fn write(battle: &Battle, control: Control, features: &mut Features) {
    let (scenario, bearings) = (battle.scenario(), SideFrame::of(battle, Side::Defenders));
    features.number("time", battle.seconds() as f32 / scenario.settings.time_limit);
    let bodies = (!matches!(control, Control::Units { .. })).then(|| battle.bodies().0);
    for side in Side::BOTH {
        let (status, army) = (battle.side(side), scenario.army_size(side) as f32);
        features.slot(("side", side as usize), Some(()), |features, ()| {
            features.number("fighters", status.fighters as f32 / army);
            features.number("injured", status.injured as f32 / army);
            features.number("routed", status.routed as f32 / army);
            features.number("retreating", status.retreating);
        });
        let Some(bodies) = &bodies else {
            for index in 0..scenario.orders_of_battle[side].units.len() {
                let unit = battle.unit(scenario.orders_of_battle[side].id(index));
                features.slot(
                    (side.key(), index),
                    unit.is_on_field().then_some(()),
                    |features, ()| {
                        features.vector("place", bearings.place(unit.position));
                        features.vector("facing", bearings.way(unit.facing));
                        features.number("health", unit.health);
                        features.number("stamina", unit.stamina);
                        features.number("routed", unit.state == State::Routed);
                    },
                );
            }
            continue;
        };
        let groups: Vec<_> = match control {
            Control::Bodies => (0..MOST_BODIES as u8).map(Some).collect(),
            _ => (0..scenario.groups(side).len() as u8).map(Some).chain([None]).collect(),
        };
        for (slot, group) in groups.into_iter().enumerate() {
            let body = bodies.iter().find(|it| (it.side, it.shape.group) == (side, group));
            let body = body.map(|it| (it.shape, it.routed, it.cohesion));
            features.slot(
                (&format!("{}_body", side.key()), slot),
                body,
                |features, (shape, routed, cohesion)| {
                    features.vector("place", bearings.place(shape.centre));
                    features.vector("facing", bearings.way(shape.facing));
                    features.number("frontage", 2.0 * shape.half.y / bearings.scale);
                    features.number("count", shape.count / army);
                    features.number("routed", routed as f32 / army);
                    features.number("engaged", shape.is_engaged);
                    features.number("cohesion", cohesion.unwrap_or(0.0));
                },
            );
        }
    }
}
