//! Resources: gathered at sites, stored at bases, and spent on healing and recruits.

use bevy::prelude::*;
use serde::Serialize;

use crate::{
    scenario::{self, Opening, PerSide, Settings, UnitKind},
    sim::{
        UnitId,
        agent::controller::{Controller, Work},
        clock::Clock,
        rules::Rules,
        unit::{Body, Identity, Roster},
    },
};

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
    pub const RADIUS: f32 = scenario::SITE_RADIUS;
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Store {
    pub stock: f32,
    /// Resources brought in and not yet answered by a recruit.
    collected: f32,
}

impl Store {
    /// Pays for a recruit, if ρ has been collected and healing has left enough of it.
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

    fn mend(&mut self, rates: &scenario::Economy, kind: &UnitKind, body: &mut Body, step: f32) {
        let health = (kind.health - body.health).clamp(0.0, rates.heal_rate * step);
        body.health += self.buy(health, rates.health_per_resource);
        let stamina = (kind.stamina - body.stamina).clamp(0.0, rates.rest_rate * step);
        body.stamina += self.buy(stamina, rates.stamina_per_resource);
    }
}

#[derive(Resource, Clone, Serialize)]
pub struct Economy {
    pub sites: Vec<Site>,
    pub stores: PerSide<Store>,
}

impl Economy {
    pub fn new(settings: &Settings, sites: &[(Vec2, f32)]) -> Self {
        let site = |&(position, amount)| Site { position, amount, initial: amount };
        Self {
            sites: sites.iter().map(site).collect(),
            stores: PerSide::from_fn(|side| Store {
                stock: match settings.opening {
                    Opening::Forage => settings.army(side).stock,
                    Opening::Pitched => 0.0,
                },
                collected: 0.0,
            }),
        }
    }
}

pub fn work(
    rules: Res<Rules>,
    clock: Res<Clock>,
    roster: Res<Roster>,
    mut economy: ResMut<Economy>,
    mut units: Query<(&Identity, &Controller, &mut Body)>,
    mut scratch: Local<Vec<(UnitId, Work)>>,
) {
    // The last of a site or a stock goes to whoever comes first, so the order must be fixed.
    scratch
        .extend(units.iter().filter_map(|(unit, controller, _)| Some((unit.id, controller.work?))));
    scratch.sort_unstable_by_key(|(id, _)| *id);

    let rates = &rules.settings.economy;
    for (id, work) in scratch.drain(..) {
        let Ok((unit, _, mut body)) = units.get_mut(roster.entity(id)) else {
            continue;
        };
        let kind = rules.kind(unit);
        let is_home = rules.terrain.base(unit.side).contains(body.position);
        match work {
            _ if body.died.is_some() => {}
            Work::Collect(site) => {
                let site = &mut economy.sites[site as usize];
                if kind.gathers && site.position.distance(body.position) <= Site::RADIUS {
                    let taken = (kind.gather_rate * clock.step()).min(site.amount);
                    let load = (body.load + taken).min(rates.load);
                    site.amount -= if load < rates.load { taken } else { load - body.load };
                    site.amount = site.amount.max(0.0);
                    body.load = load;
                }
            }
            Work::Unload if is_home => {
                let store = &mut economy.stores[unit.side];
                store.stock += body.load;
                store.collected += body.load;
                body.load = 0.0;
            }
            Work::Recover if is_home => {
                economy.stores[unit.side].mend(rates, kind, &mut body, clock.step());
            }
            Work::Unload | Work::Recover => {}
        }
    }
}
