//! Gathering, scavenging and nursing: who does them, and which settings are idle if nobody does.

use super::idle::IdleSettings;
use crate::settings::{Opening, Settings, Side, Sites};

impl Settings {
    /// Whether bases start with their stock, and the map has its resource sites.
    pub fn has_economy(&self) -> bool {
        self.opening == Opening::Forage
    }

    pub fn has_scavengers(&self) -> bool {
        self.any_side_has(|kind| kind.scavenges)
    }

    pub fn has_sites(&self) -> bool {
        self.has_economy()
            && match &self.map.sites {
                Sites::Scattered(count) => *count > 0,
                Sites::Placed(sites) => !sites.is_empty(),
            }
    }

    pub fn has_income(&self, side: Side) -> bool {
        self.side_has(side, |kind| kind.scavenges || (kind.gathers && self.has_sites()))
    }
}

pub fn mark_idle(idle: &mut IdleSettings) {
    let (settings, economy) = (idle.settings, idle.at(&["economy"]));
    let is_pitched = !settings.has_economy();
    let barren =
        if is_pitched { "a `Pitched` battle has no economy" } else { "nothing is gathered" };
    for side in Side::BOTH {
        idle.when(is_pitched, idle.at(&[side.key()]), "stock", barren);
        idle.when(!settings.has_income(side), idle.at(&[side.key()]), "max_recruits", barren);
    }
    let has_income = Side::BOTH.into_iter().any(|side| settings.has_income(side));
    idle.when(!has_income, economy, "load recruit_cost", barren);
    let mending = "heal_rate health_per_resource rest_rate stamina_per_resource";
    idle.when(is_pitched && !has_income, economy, mending, barren);

    let has_gatherers = settings.any_side_has(|kind| kind.gathers);
    idle.when(!has_gatherers, economy, "patience", "nobody gathers");
    let works_sites = has_gatherers && settings.has_sites();
    idle.when(
        !works_sites,
        economy,
        "independence choosiness caution danger_memory scouting guarding",
        barren,
    );
    idle.when(!has_gatherers, idle.at(&["senses"]), "site_sight", "nobody gathers");
    idle.when(!works_sites, idle.at(&["map"]), "site_amount", barren);
    idle.when(is_pitched, idle.at(&["map"]), "sites", barren);
    if let Sites::Placed(sites) = &settings.map.sites {
        let has_own = sites.iter().all(|site| site.amount.is_some());
        idle.when(has_own, idle.at(&["map"]), "site_amount", "each site has its own `amount`");
    }
    idle.when(!settings.has_scavengers(), economy, "remains", "nobody scavenges");
    let has_nurses = settings.any_side_has(|kind| kind.nurses);
    idle.when(!has_nurses, economy, "nursing_rate nursed_to", "nobody nurses");
}
