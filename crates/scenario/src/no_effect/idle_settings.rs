//! Which settings a battle never reads, because the mechanism that they belong to is off or absent.
//!
//! A test changes each setting that these rules call idle, and requires the same battle.

use std::collections::HashMap;

use warhive_terrain::{Ground, Shape};

use crate::{
    format::{Named, Node, is_same_name},
    library::Axiom,
    ranks::Rank,
    scenario::Scenario,
    settings::{
        Deed, Intervention, Mode, Opening, OrderKind, PAPER, Phase, Settings, Side, Sites, State,
        Stimulus, UnitKind,
    },
};

pub struct IdleSettings<'a> {
    scenario: &'a Scenario,
    settings: &'a Settings,
    /// With every template copied into its heirs.
    tree: &'a Node,
    /// By the address of a value in the tree. A cause holds for all that lies within that value.
    causes: HashMap<*const Node, String>,
}

impl<'a> IdleSettings<'a> {
    pub fn of(scenario: &'a Scenario, tree: &'a Node) -> Self {
        let mut idle =
            Self { scenario, settings: &scenario.settings, tree, causes: HashMap::new() };
        for side in Side::BOTH {
            idle.morale(side);
            idle.command(side);
            idle.formation(side);
            idle.troops(side);
        }
        idle.doctrines();
        idle.economy();
        idle.ground();
        idle.fighting();
        idle.interventions();
        idle
    }

    pub fn cause(&self, node: &Node) -> Option<&str> {
        self.causes.get(&std::ptr::from_ref(node)).map(String::as_str)
    }

    /// If `is_so`, the fields of `parent` with these names are idle. The first cause given is kept.
    fn when(&mut self, is_so: bool, parent: &Node, keys: &str, cause: &str) {
        let named = keys.split_whitespace().filter_map(|key| parent.get(key));
        named.filter(|_| is_so).for_each(|node| self.mark(node, cause));
    }

    /// The same for every field but these.
    fn when_all_but(&mut self, is_so: bool, parent: &Node, keys: &str, cause: &str) {
        let is_spared = |name| keys.split_whitespace().any(|key| is_same_name(key, name));
        let others = parent.fields().iter().filter(|field| is_so && !is_spared(&field.key));
        others.for_each(|field| self.mark(&field.node, cause));
    }

    fn mark(&mut self, node: &Node, cause: &str) {
        self.causes.entry(node).or_insert_with(|| cause.into());
    }

    fn at(&self, path: &[&str]) -> &'a Node {
        self.tree.nearest(path)
    }

    fn side_has(&self, side: Side, is_so: impl Fn(&UnitKind) -> bool) -> bool {
        self.settings.army(side).kinds().any(|kind| kind.count > 0 && is_so(kind))
    }

    fn has(&self, is_so: impl Fn(&UnitKind) -> bool + Copy) -> bool {
        Side::BOTH.into_iter().any(|side| self.side_has(side, is_so))
    }

    /// Whether a plan or an intervention asks an officer for this order.
    fn is_commanded(&self, kind: OrderKind) -> bool {
        self.scenario.library.axioms().any(|axiom| *axiom == Axiom::Command(kind))
            || self.settings.interventions.iter().any(|it| it.deed == Deed::Command(kind))
    }

    fn has_sites(&self) -> bool {
        self.settings.opening == Opening::Forage
            && match &self.settings.map.sites {
                Sites::Scattered(count) => *count > 0,
                Sites::Placed(sites) => !sites.is_empty(),
            }
    }

    fn has_income(&self, side: Side) -> bool {
        self.side_has(side, |kind| kind.scavenges || (kind.gathers && self.has_sites()))
    }

    fn doctrines(&mut self) {
        let plans = |side| self.settings.doctrine(side).is_some();
        let (plans, settings) = (Side::BOTH.map(plans), self.settings);
        let cause = "no General plans";
        self.when(plans == [false; 2], self.tree, "doctrines manoeuvres", cause);
        for (side, plans) in Side::BOTH.into_iter().zip(plans) {
            let is_named = settings
                .army(side)
                .command
                .doctrine
                .as_ref()
                .is_some_and(|it| !is_same_name(it, PAPER));
            let cause = "a General plans only with drilled troops and a chain of command";
            self.when(is_named && !plans, self.at(&[side.key(), "command"]), "doctrine", cause);
            let cause = "a General who plans judges for himself when to leave";
            self.when(is_named && plans, self.at(&[side.key(), "retreat"]), "c3 c4 c5", cause);
            let (cause, messages) =
                ("this side's General does not plan", self.at(&[side.key(), "messages"]));
            self.when(!plans, self.at(&[side.key()]), "wings", cause);
            self.when(!plans, self.at(&[side.key(), "command"]), "guard", cause);
            self.when(!plans, messages, "horn couriers courier_speed courier_loss", cause);
            let cause = "`couriers` is off";
            self.when(
                !settings.army(side).messages.couriers,
                messages,
                "courier_speed courier_loss",
                cause,
            );
        }
    }

    fn morale(&mut self, side: Side) {
        let (army, morale) = (self.settings.army(side), self.at(&[side.key(), "morale"]));
        let off = "morale is off. `morale.enabled: true` turns it on";
        self.when_all_but(!army.morale.enabled, morale, "enabled quarter pursuit_damage", off);
        let never_routs = !self.settings.army(side.enemy()).morale.enabled;
        let cause = if army.morale.enabled { "the enemy's morale is off" } else { off };
        self.when(never_routs, morale, "quarter pursuit_damage", cause);
    }

    fn command(&mut self, side: Side) {
        let army = self.settings.army(side);
        let [command, retreat, morale] =
            ["command", "retreat", "morale"].map(|key| self.at(&[side.key(), key]));
        let engaging = "engage_odds engage_range group_battles";

        let is_swarm = army.command.mode == Mode::Leaderless;
        let cause = "a `Leaderless` side has no officers";
        self.when_all_but(is_swarm, retreat, "injured_below", cause);
        let keys = "host_share search_time muster_distance muster_share muster_time stand_down engage_time \
                    gather_range captain_weight";
        self.when(is_swarm, command, &format!("{keys} {engaging}"), cause);
        let keys =
            "captain_death general_death officer_near general_near general_range broken_share";
        self.when(is_swarm, morale, keys, cause);

        let is_pitched = self.settings.opening == Opening::Pitched;
        let cause = "a `Pitched` battle starts at the call to arms";
        self.when(is_pitched, command, "stand_down", cause);
        let never_forages = is_pitched && !self.is_commanded(OrderKind::Forage);
        self.when(never_forages, command, engaging, cause);
        let never_gathers = !self.is_commanded(OrderKind::Gather);
        self.when(never_forages && never_gathers, command, "gather_range", cause);
        let is_off = never_gathers && !army.command.group_battles;
        self.when(is_off, command, "gather_range", "`group_battles` is off");
        let guards = !army.assaults.unwrap_or(is_pitched);
        let keys = "search_time muster_distance muster_share";
        self.when(guards, command, keys, "the side does not assault");

        self.when(!army.retreat.c1, retreat, "outnumbered_share", "`retreat.c1` is off");
        self.when(!army.retreat.c2, retreat, "injured_share c2_as_printed", "`retreat.c2` is off");
        let has_harvesters = self.side_has(side, |kind| kind.gathers && !kind.fights);
        self.when(!has_harvesters, retreat, "c5", "the side has no harvesters");
    }

    fn formation(&mut self, side: Side) {
        let is_loose = !self.settings.is_drilled(side);
        let cause = "the side does not keep its ranks. `formation.drilled: true` has it do so";
        let formation = self.at(&[side.key(), "formation"]);
        self.when(is_loose, formation, "about_turn cover cramp brace cohesion", cause);
        self.when(is_loose, self.at(&[side.key(), "morale"]), "ranks_behind", cause);
    }

    fn troops(&mut self, side: Side) {
        let (army, written) = (self.settings.army(side), self.at(&[side.key()]));
        let groups = written.nearest(&["groups"]).items();
        for (group, node) in army.groups.iter().zip(groups) {
            let has_none =
                matches!(group.formation, Some(Shape::Wedge | Shape::Ring | Shape::Square));
            self.when(has_none, node, "files", "a wedge, a ring or a square has no files");
        }
        let entries =
            [written].into_iter().chain(groups).flat_map(|it| it.nearest(&["units"]).items());
        for (kind, entry) in army.kinds().zip(entries) {
            // The widest radius sets the line's spacing, even if nobody has it.
            self.when_all_but(kind.count == 0, entry, "role count radius", "`count` is 0");
            self.when(!kind.fights, entry, "strength missile hunts", "the role does not fight");
            let missile = entry.nearest(&["missile"]);
            self.when_all_but(!kind.shoots(), missile, "ammunition", "the role has no ammunition");
            self.when(!self.has(UnitKind::shoots), entry, "shield", "nobody shoots");
            let cause = "morale is off. `morale.enabled: true` turns it on";
            self.when(!army.morale.enabled, entry, "courage", cause);
            let collects = kind.scavenges || (kind.gathers && self.has_sites());
            self.when(!collects, entry, "gather_rate", "the role has nothing to gather");
        }
    }

    fn economy(&mut self) {
        let (settings, economy) = (self.settings, self.at(&["economy"]));
        let is_pitched = settings.opening == Opening::Pitched;
        let barren =
            if is_pitched { "a `Pitched` battle has no economy" } else { "nothing is gathered" };
        for side in Side::BOTH {
            self.when(is_pitched, self.at(&[side.key()]), "stock", barren);
            self.when(!self.has_income(side), self.at(&[side.key()]), "max_recruits", barren);
        }
        let has_income = Side::BOTH.into_iter().any(|side| self.has_income(side));
        self.when(!has_income, economy, "load recruit_cost", barren);
        let mending = "heal_rate health_per_resource rest_rate stamina_per_resource";
        self.when(is_pitched && !has_income, economy, mending, barren);

        let has_gatherers = self.has(|kind| kind.gathers);
        self.when(!has_gatherers, economy, "patience", "nobody gathers");
        let works_sites = has_gatherers && self.has_sites();
        self.when(
            !works_sites,
            economy,
            "independence choosiness caution danger_memory scouting guarding",
            barren,
        );
        self.when(!has_gatherers, self.at(&["senses"]), "site_sight", "nobody gathers");
        self.when(!works_sites, self.at(&["map"]), "site_amount", barren);
        self.when(is_pitched, self.at(&["map"]), "sites", barren);
        if let Sites::Placed(sites) = &settings.map.sites {
            let has_own = sites.iter().all(|site| site.amount.is_some());
            self.when(has_own, self.at(&["map"]), "site_amount", "each site has its own `amount`");
        }
        self.when(!self.has(|kind| kind.scavenges), economy, "remains", "nobody scavenges");
        let has_nurses = self.has(|kind| kind.nurses);
        self.when(!has_nurses, economy, "nursing_rate nursed_to", "nobody nurses");
    }

    fn ground(&mut self) {
        let (settings, field, map) = (self.settings, &self.scenario.field, self.at(&["map"]));
        for (ground, keys) in [
            (Ground::Ford, "ford_speed"),
            (Ground::Marsh, "marsh_speed"),
            (Ground::Forest, "forest_speed forest_cover forest_depth"),
        ] {
            let is_absent = field.land.features.iter().all(|it| it.ground != ground);
            self.when(
                is_absent,
                self.at(&["ground"]),
                keys,
                &format!("the map has no `{ground:?}`"),
            );
        }
        let slopes = "hill_sight hill_edge hill_range climb climb_fatigue steepest eye_height";
        let (ground, is_level) = (self.at(&["ground"]), field.land.relief.is_none());
        self.when(is_level, ground, slopes, "the map has no `Hill` and no `elevation`");
        let is_plain_hill =
            |it: &Node| matches!(it.call(), Some((kind, [_])) if is_same_name(kind, "Hill"));
        let has_plain_hill = settings.map.terrain.iter().any(is_plain_hill);
        self.when(
            !has_plain_hill,
            ground,
            "hill_slope",
            "the map has no `Hill` without a height of its own",
        );
        let is_pitched = settings.opening == Opening::Pitched;
        let is_bare = settings.map.rocks.map_or(is_pitched || field.has_terrain, |it| it == 0);
        self.when(is_bare, map, "rock_size", "the map has no random rocks. `map.rocks` adds them");
        self.when(!is_pitched, map, "line_gap", "only a `Pitched` battle starts in line");
        let has_line = Side::BOTH.into_iter().any(|side| !settings.army(side).units.is_empty());
        let is_placed = !has_line && settings.map.size.is_some();
        self.when(is_placed, map, "line_gap", "every group has its own place");
    }

    fn fighting(&mut self) {
        let (settings, mdp) = (self.settings, &self.settings.mdp);
        let mass = settings.defenders.kinds().find(|kind| kind.count > 0).map(|kind| kind.mass);
        let is_even = !self.has(|kind| Some(kind.mass) != mass);
        self.when(is_even, self.at(&["bodies"]), "impact", "every unit has the same `mass`");

        let never_absconds = !mdp.absconding.enabled;
        self.when(never_absconds, self.at(&["mdp", "absconding"]), "chance", "absconding is off");
        for (name, action) in &mdp.actions {
            let node = self.at(&["mdp", "actions", name]);
            self.when_all_but(!action.enabled, node, "enabled", "the action is not enabled");
            let is_flight = action.phase == Phase::Absconding;
            self.when_all_but(is_flight && never_absconds, node, "phase", "absconding is off");
            for &stimulus in Stimulus::ALL {
                let cause = format!("{:?} is never the answer to {stimulus:?}", action.phase);
                let is_unmet = !action.phase.answers(stimulus);
                self.when(is_unmet, node.nearest(&["reward"]), stimulus.name(), &cause);
                self.when(is_unmet, node.nearest(&["stimuli"]), stimulus.name(), &cause);
            }
        }

        let behaviours = self.at(&["behaviours"]);
        let has_morale = Side::BOTH.into_iter().any(|side| settings.army(side).morale.enabled);
        self.when(!has_morale, behaviours, "Waver Routed", "morale is off");
        self.when(!self.has(UnitKind::shoots), behaviours, "Shoot", "nobody shoots");
        self.when(!self.has(|kind| kind.scavenges), behaviours, "Scavenge", "nobody scavenges");
        self.when(!self.has(|kind| kind.nurses), behaviours, "Tend Convalesce", "nobody nurses");
        for state in State::ALL {
            self.when(!state.runs_a_plan(), behaviours, state.name(), "this state runs no plan");
        }
    }

    fn interventions(&mut self) {
        let written = self.at(&["interventions"]).items();
        for (intervention, node) in self.settings.interventions.iter().zip(written) {
            if let Some(cause) = self.fault_in(intervention) {
                self.mark(node, &cause);
            }
        }
    }

    fn fault_in(&self, &Intervention { at, side, unit, deed }: &Intervention) -> Option<String> {
        let (settings, army) = (self.settings, self.settings.army(side));
        let earlier = || settings.interventions.iter().filter(|it| it.side == side && it.at <= at);
        let can_grow = self.has_income(side)
            || earlier().any(|it| it.unit != unit && matches!(it.deed, Deed::Reinforce(_)));
        let deployed = self.scenario.orders_of_battle[side].units.get(unit as usize - 1);
        let is_private = army.command.mode == Mode::Leaderless
            || deployed.is_some_and(|it| it.rank == Rank::Private);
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
}
