//! Resources: gathered at sites or from the dead, stored at bases, and spent on healing and recruits.

use bevy::{ecs::system::SystemParam, prelude::*};
use serde::Serialize;
use warhive_scenario::{EconomySettings, PerSide, SITE_RADIUS, Settings, UnitKind};

use super::true_state::TrueState;
use crate::core::{
    ActingUnits, Body, Clock, Controller, EventKind, Events, Identity, Roster, Rules, Work,
};

/// A nurse heals a patient this near, in metres.
pub const NURSING_RANGE: f32 = 3.5;

/// A place where resources can be gathered.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Site {
    /// Its centre.
    pub position: Vec2,
    /// What is left.
    pub amount: f32,
    /// What it held at the start.
    pub initial: f32,
}

impl Site {
    /// A gatherer this near to the centre, in metres, can work.
    pub const RADIUS: f32 = SITE_RADIUS;

    fn give(&mut self, body: &mut Body, wanted: f32, full_load: f32) {
        if self.position.distance(body.position) <= Self::RADIUS {
            let taken = wanted.min(self.amount);
            let load = (body.load + taken).min(full_load);
            self.amount -= if load < full_load { taken } else { load - body.load };
            self.amount = self.amount.max(0.0);
            body.load = load;
        }
    }
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Store {
    pub stock: f32,
    /// Resources brought in and not yet answered by a recruit.
    collected: f32,
}

impl Store {
    /// Pays for a recruit, if his cost has been collected and healing has left enough of it.
    pub fn buy_recruit(&mut self, cost: f32) -> bool {
        let can_pay = self.collected >= cost && self.stock >= cost;
        if can_pay {
            self.collected -= cost;
            self.stock -= cost;
        }
        can_pay
    }

    /// Buys as much of `wanted` as the stock allows, at `per_resource` for each resource.
    fn buy(&mut self, wanted: f32, per_resource: f32) -> f32 {
        let cost = wanted / per_resource;
        if cost <= self.stock {
            self.stock -= cost;
            return wanted;
        }
        std::mem::take(&mut self.stock) * per_resource
    }

    fn heal(&mut self, rates: &EconomySettings, kind: &UnitKind, body: &mut Body, step: f32) {
        let health = (kind.health - body.health).clamp(0.0, rates.heal_rate * step);
        body.health += self.buy(health, rates.health_per_resource);
        let stamina = (kind.stamina - body.stamina).clamp(0.0, rates.rest_rate * step);
        body.stamina += self.buy(stamina, rates.stamina_per_resource);
    }
}

#[derive(Resource, Clone, Serialize)]
pub struct Economy {
    pub sites: Vec<Site>,
    pub remains: Vec<Site>,
    pub stores: PerSide<Store>,
}

impl Economy {
    pub fn new(settings: &Settings, sites: &[(Vec2, f32)]) -> Self {
        let site = |&(position, amount)| Site { position, amount, initial: amount };
        Self {
            sites: sites.iter().map(site).collect(),
            remains: Vec::new(),
            stores: PerSide::from_fn(|side| Store {
                stock: if settings.has_economy() { settings.army(side).stock } else { 0.0 },
                collected: 0.0,
            }),
        }
    }
}

/// All that a deciding unit may know of the economy.
#[derive(SystemParam)]
pub struct BaseStocks<'w> {
    rules: Res<'w, Rules>,
    economy: Res<'w, Economy>,
}

impl BaseStocks<'_> {
    /// A base's stock, which only someone who stands in its yard can see.
    pub fn stock_seen_by(&self, unit: &Identity, body: &Body) -> Option<f32> {
        let is_home = self.rules.terrain.base(unit.side).contains(body.position);
        is_home.then(|| self.economy.stores[unit.side].stock)
    }
}

pub fn do_work(
    rules: Res<Rules>,
    clock: Res<Clock>,
    roster: Res<Roster>,
    mut economy: ResMut<Economy>,
    mut events: ResMut<Events>,
    mut units: Query<(&Identity, &Controller, &mut Body)>,
    acting: Res<ActingUnits>,
) {
    let rates = &rules.settings.economy;
    // The last of a site or a stock goes to whoever comes first, so the order must be fixed.
    for &id in &acting.0 {
        let Ok((unit, &Controller { work: Some(work), .. }, mut body)) =
            units.get_mut(roster.entity(id))
        else {
            continue;
        };
        let kind = rules.kind(unit);
        let is_home = rules.terrain.base(unit.side).contains(body.position);
        match work {
            _ if body.fell.is_some() => {}
            Work::Collect(site) if kind.gathers => economy.sites[site as usize].give(
                &mut body,
                kind.gather_rate * clock.step(),
                rates.load,
            ),
            Work::Salvage(heap) if kind.scavenges => economy.remains[heap as usize].give(
                &mut body,
                kind.gather_rate * clock.step(),
                rates.load,
            ),
            Work::Tend(patient) if kind.nurses => {
                let bedside = body.position;
                let Ok((patient, _, mut body)) = units.get_mut(roster.entity(patient)) else {
                    continue;
                };
                let fit = rates.nursed_to * rules.kind(patient).health;
                if body.fell.is_none()
                    && body.health < fit
                    && body.position.distance(bedside) <= NURSING_RANGE
                {
                    body.health = fit.min(body.health + rates.nursing_rate * clock.step());
                    if body.health == fit {
                        events.record(patient, EventKind::Healed { nurse: id });
                    }
                }
            }
            Work::Unload if is_home => {
                let store = &mut economy.stores[unit.side];
                store.stock += body.load;
                store.collected += body.load;
                body.load = 0.0;
            }
            Work::Recover if is_home => {
                economy.stores[unit.side].heal(rates, kind, &mut body, clock.step());
            }
            _ => {}
        }
    }
}

/// Those who die close together make one heap.
pub fn heap_remains(
    rules: Res<Rules>,
    truth: Res<TrueState>,
    events: Res<Events>,
    mut economy: ResMut<Economy>,
) {
    let amount = rules.settings.economy.remains;
    if amount == 0.0 {
        return;
    }
    let deaths = events.list.iter().filter(|event| matches!(event.kind, EventKind::Death { .. }));
    for position in deaths.filter_map(|event| Some(truth.appearance(event.unit?).position)) {
        match economy.remains.iter_mut().find(|it| it.position.distance(position) <= Site::RADIUS) {
            Some(heap) => {
                (heap.amount, heap.initial) = (heap.amount + amount, heap.initial + amount)
            }
            None => economy.remains.push(Site { position, amount, initial: amount }),
        }
    }
}
