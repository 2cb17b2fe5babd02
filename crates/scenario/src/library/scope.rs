//! The names that a plan can use: places, groups, officers, signals and registers.

use std::collections::BTreeSet;

use bevy_math::Vec2;

use super::{
    added_words::AddedWords,
    place::{Place, Register},
};
use crate::{
    address::Address,
    format::{Diagnostics, Node, Setting, choose, is_same_name, name_in},
    ground::{COMPASS, Places, compass_point},
    order_of_battle::OrderOfBattle,
    ranks::{Rank, UnitId},
    settings::{PerSide, Settings, Side},
};

pub(super) const PLACES: [(&str, Place); 12] = [
    ("Home", Place::Home),
    ("Site", Place::Site),
    ("Remains", Place::Remains),
    ("Patient", Place::Patient),
    ("Spot", Place::Spot),
    ("Ordered", Place::Ordered),
    ("Objective", Place::Objective),
    ("Here", Place::Here),
    ("Post", Place::Post),
    ("Enemy", Place::Enemy),
    ("EnemyBase", Place::EnemyBase),
    ("Captain", Place::Captain),
];

pub(super) const ADDRESSES: [&str; 6] =
    ["Side", "Troops", "Nearby(metres)", "TroopsOf(captain)", "Unit(number)", "Earshot"];

/// A group or an officer that has a name.
struct NamedGroupOrOfficer<'a> {
    name: &'a str,
    side: Side,
    address: Address,
    leader: UnitId,
}

pub struct Scope<'a> {
    pub(super) settings: &'a Settings,
    pub(super) tree: &'a Node,
    pub(super) added_words: &'a AddedWords,
    pub(super) orders_of_battle: &'a PerSide<OrderOfBattle>,
    places: Places<'a>,
    parties: Vec<NamedGroupOrOfficer<'a>>,
    /// The side whose plan is being read, unless it is for both.
    pub(super) side: Option<Side>,
}

impl<'a> Scope<'a> {
    /// Refuses a name that could mean two things.
    pub fn new(
        settings: &'a Settings,
        added_words: &'a AddedWords,
        tree: &'a Node,
        size: Vec2,
        orders_of_battle: &'a PerSide<OrderOfBattle>,
        diagnostics: &mut Diagnostics,
    ) -> Self {
        let mut taken = BTreeSet::new();
        let mut claim = |name: &str, written: &Node| {
            if !taken.insert(name.to_lowercase()) {
                diagnostics.0.push(written.error(format!(
                    "`{name}` already names a place, a group or an officer, in one case or another; \
                     choose another name"
                )));
            }
        };
        for place in tree.nearest(&["map", "places"]).fields() {
            claim(&place.key, &place.node);
        }
        let mut parties = Vec::new();
        for side in Side::BOTH {
            let order = &orders_of_battle[side];
            let groups = settings.army(side).groups.iter().zip(&order.groups).zip(0..);
            let groups = groups.map(|((group, deployed_group), index)| {
                (&group.name, Address::Group(index), deployed_group.leader)
            });
            let officers = order.names.iter().map(|(&id, name)| (name, Address::Unit(id), id));
            for (name, address, leader) in groups.chain(officers) {
                claim(&name.text, &name.written);
                parties.push(NamedGroupOrOfficer { name: &name.text, side, address, leader });
            }
        }
        let places = Places { named: &settings.map.places, size };
        Self { settings, tree, added_words, orders_of_battle, places, parties, side: None }
    }

    /// The scenario's names for places, groups and officers that are also built-in words.
    pub(super) fn shadowing_names(&self) -> impl Iterator<Item = &'a str> {
        let places = self.places.named.keys().map(String::as_str);
        places.chain(self.parties.iter().map(|party| party.name)).filter(|name| {
            let places = PLACES.iter().map(|(word, _)| *word).chain(COMPASS);
            places.chain(ADDRESSES.map(name_in)).any(|word| is_same_name(word, name))
        })
    }

    /// `Ok` with one of `others`, or `Err` with a group or an officer, whose name shadows them in
    /// every plan but our own.
    fn look_up(
        &self,
        node: &Node,
        word: &str,
        others: &[&str],
        noun: &str,
        diagnostics: &mut Diagnostics,
    ) -> Option<Result<usize, &NamedGroupOrOfficer<'a>>> {
        let is_ours =
            |party: &&NamedGroupOrOfficer| self.side.is_none_or(|side| side == party.side);
        let ours: Vec<_> = self.parties.iter().filter(is_ours).collect();
        let is_meant =
            |party: &&&NamedGroupOrOfficer| !node.is_built_in() && is_same_name(party.name, word);
        if let Some(party) = ours.iter().find(is_meant) {
            return Some(Err(party));
        }
        let names: Vec<_> =
            others.iter().copied().chain(ours.iter().map(|party| party.name)).collect();
        let theirs = self.parties.iter().find(|party| is_same_name(party.name, word));
        match (choose(word, &names, noun), theirs) {
            (Ok(index), _) => {
                Some(index.checked_sub(others.len()).map_or(Ok(index), |index| Err(ours[index])))
            }
            (Err(_), Some(NamedGroupOrOfficer { name, side, .. })) => {
                let message = format!(
                    "`{name}` is with the {}; a plan can name only its own side",
                    side.key()
                );
                diagnostics.add(node.error(message))
            }
            (Err(message), None) => diagnostics.add(node.error(message)),
        }
    }

    pub(super) fn place(&self, node: &Node, diagnostics: &mut Diagnostics) -> Option<Place> {
        if let Some(register) = Register::of(node) {
            return Some(Place::Register(register));
        }
        if node.is_number() {
            return self.places.direction(node, Vec2::ZERO, diagnostics).map(Place::Bearing);
        }
        let Some(word) = node.word() else {
            return self.places.point(node, diagnostics).map(Place::Point);
        };
        let named =
            self.places.named.iter().map(|(name, &point)| (name.as_str(), Place::Point(point)));
        let compass =
            (0..COMPASS.len()).map(|index| (COMPASS[index], Place::Bearing(compass_point(index))));
        let named = named.filter(|_| !node.is_built_in());
        let is_own = named.clone().any(|(name, _)| is_same_name(name, word));
        let built_in = PLACES.into_iter().chain(compass).filter(|_| !is_own);
        let (names, places): (Vec<_>, Vec<_>) = named.chain(built_in).unzip();
        Some(match self.look_up(node, word, &names, "place", diagnostics)? {
            Ok(index) => places[index],
            Err(party) => Place::Officer(party.leader),
        })
    }

    pub(super) fn address(&self, node: &Node, diagnostics: &mut Diagnostics) -> Option<Address> {
        let Some((word, arguments)) = node.call() else {
            return diagnostics.expected(
                node,
                &format!("a group, an officer, or one of {}", ADDRESSES.join(", ")),
            );
        };
        let names = ADDRESSES.map(name_in);
        let index = match self.look_up(node, word, &names, "group or officer", diagnostics)? {
            Ok(index) => index,
            Err(party) if arguments.is_empty() => return Some(party.address),
            Err(party) => {
                return diagnostics.expected(node, &format!("`{}` with no arguments", party.name));
            }
        };
        match (names[index], arguments) {
            ("Side", []) => Some(Address::Side),
            ("Earshot", []) => Some(Address::Earshot),
            ("Troops", []) => Some(Address::Troops),
            ("Nearby", [metres]) => {
                f32::read(metres, &(0.0..=50_000.0), diagnostics).map(Address::Nearby)
            }
            ("Unit", [number]) => self.numbered(number, diagnostics).map(Address::Unit),
            ("TroopsOf", [captain]) => self.captain(captain, diagnostics).map(Address::TroopsOf),
            _ => diagnostics.expected(node, &format!("`{}`", ADDRESSES[index])),
        }
    }

    fn numbered(&self, node: &Node, diagnostics: &mut Diagnostics) -> Option<UnitId> {
        let Some(side) = self.side else {
            // It is read again, with its side, wherever it is used in a side's plan.
            return u32::read(node, &(1..=u32::MAX), diagnostics).map(|_| UnitId(u32::MAX));
        };
        let number = u32::read(node, &(1..=self.settings.army(side).size()), diagnostics)?;
        Some(self.orders_of_battle[side].id(number as usize - 1))
    }

    fn captain(&self, node: &Node, diagnostics: &mut Diagnostics) -> Option<UnitId> {
        let id = match node.word() {
            Some(word) => self.look_up(node, word, &[], "captain", diagnostics)?.err()?.leader,
            None => self.numbered(node, diagnostics)?,
        };
        let deployed_unit =
            self.side.and_then(|side| self.orders_of_battle[side].deployed_unit(id));
        match deployed_unit.is_none_or(|deployed_unit| deployed_unit.rank == Rank::Captain) {
            true => Some(id),
            false => diagnostics.expected(node, "a captain"),
        }
    }

    pub(super) fn register(&self, node: &Node, diagnostics: &mut Diagnostics) -> Option<Register> {
        Register::of(node)
            .or_else(|| diagnostics.expected(node, "a name from this action's `registers`"))
    }
}
