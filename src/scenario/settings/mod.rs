//! Every setting, with the values that it may take. `assets/*.ron` holds the defaults and says
//! what each setting means; lengths are metres and times are seconds throughout.

mod army;
mod command;
mod fighting;
mod states;

use bevy::math::Vec2;

pub use army::*;
pub use command::*;
pub use fighting::*;
pub use states::*;

use super::{
    format::{Flaws, Node, Table, names, settings},
    layers::TEMPLATES,
    library::Library,
};

/// The scenario format that this release reads.
pub const FORMAT_VERSION: u32 = 1;

settings! {
    /// A whole scenario, with every default filled in.
    pub struct Settings checked by check besides TEMPLATES {
        version: u32 = 1..=u32::MAX,
        name: String,
        briefing: String,
        seed: u64 = 0..=u64::MAX,
        time_limit: f32 = 0.1..=86_400.0,
        tick_rate: u32 = 5..=200,
        opening: Opening,
        map: MapSettings,
        economy: Economy,
        defenders: Army,
        aggressors: Army,
        senses: Senses,
        bodies: Bodies,
        flocking: Flocking,
        pairs: Vec<(Exchange, Exchange)>,
        mdp: Mdp,
        /// The plan that each state runs, by its name in `actions`.
        behaviours: Table<State, String>,
        actions: Library,
    }
}

names! {
    /// How a battle begins.
    pub enum Opening as "opening" {
        /// The paper's opening: each side at its base, knowing nothing of the other.
        Forage,
        /// Both sides in line, facing, and called to arms. There is no economy.
        Pitched,
    }
}

settings! {
    pub struct MapSettings {
        size: Option<Vec2> = 40.0..=20_000.0,
        rocks: Option<u32> = 0..=5_000,
        rock_size: (f32, f32) = 1.0..=40.0,
        sites: u32 = 0..=200,
        site_amount: f32 = 1.0..=1_000_000.0,
        line_gap: f32 = 4.0..=2_000.0,
    }
}

settings! {
    pub struct Economy {
        load: f32 = 0.1..=10_000.0,
        recruit_cost: f32 = 0.1..=1_000_000.0,
        heal_rate: f32 = 0.0..=1_000.0,
        health_per_resource: f32 = 0.01..=10_000.0,
        rest_rate: f32 = 0.0..=1_000.0,
        stamina_per_resource: f32 = 0.01..=10_000.0,
        patience: f32 = 1.0..=3_600.0,
        independence: f32 = 0.0..=1.0,
    }
}

settings! {
    pub struct Senses {
        think_rate: f32 = 4.0..=200.0,
        memory: f32 = 0.5..=600.0,
        site_sight: f32 = 1.0..=300.0,
        neighbourhood: f32 = 1.0..=30.0,
        shout: f32 = 0.0..=200.0,
    }
}

impl Settings {
    pub fn army(&self, side: Side) -> &Army {
        match side {
            Side::Defenders => &self.defenders,
            Side::Aggressors => &self.aggressors,
        }
    }

    fn check(&self, node: &Node, flaws: &mut Flaws) {
        flaws.require(
            self.version <= FORMAT_VERSION,
            node.nearest(&["version"]),
            &format!("this file needs a newer Warhive; this one reads version {FORMAT_VERSION}"),
        );
        let is_blow =
            |&(a, b): &(Exchange, Exchange)| (a == Exchange::Attack) != (b == Exchange::Attack);
        flaws.require(
            self.pairs.iter().all(is_blow),
            node.nearest(&["pairs"]),
            "each pair must join Attack with Defend, Hit or Death",
        );
        flaws.require(
            self.map.rock_size.0 <= self.map.rock_size.1,
            node.nearest(&["map", "rock_size"]),
            "give the smallest radius first, then the largest",
        );
        self.check_action_names(node, flaws);
    }

    fn check_action_names(&self, node: &Node, flaws: &mut Flaws) {
        let mut uses: Vec<&Node> = Vec::new();
        let children = |path: &[&str]| node.nearest(path).fields().iter().map(|field| &field.node);
        uses.extend(children(&["behaviours"]));
        uses.extend(children(&["mdp", "actions"]).filter_map(|action| action.get("plan")));
        for side in Side::BOTH {
            let orders = children(&[side.key(), "command", "orders"]);
            uses.extend(orders.filter_map(|order| order.get("action")));
        }
        for used in uses {
            if let Err(message) = self.actions.find(used.word().unwrap_or_default()) {
                flaws.0.push(used.flaw(message));
            }
        }
        for kind in self.defenders.units.iter().chain(&self.aggressors.units) {
            let known: Vec<_> = self.mdp.actions.keys().map(String::as_str).collect();
            for (name, bonus) in &kind.temperament {
                if let Err(message) = super::format::choose(name, &known, "MDP action") {
                    flaws.0.push(bonus.written.flaw(message));
                }
            }
        }
    }
}
