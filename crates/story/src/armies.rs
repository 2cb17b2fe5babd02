//! The bodies of both armies, as a story names and counts them: in men, whatever a unit stands for.

use std::collections::BTreeMap;

use warhive_scenario::{Rank, Scenario, Side, UnitId};

use crate::{body_activity::body_name, wording::list};

/// A side, and one of its groups. The troops who are in no group are one body.
pub type BodyId = (Side, Option<u8>);

/// A sentence names at most this many bodies in a row.
const MOST_NAMED: usize = 3;

#[derive(Clone, Debug)]
pub struct ListedBody {
    pub id: BodyId,
    pub name: String,
    /// What a map calls it: a number for the defenders, and a letter for the aggressors.
    pub tag: String,
    pub men: u64,
    /// That of most of its men, in plain words.
    pub role: String,
    pub shoots: bool,
    pub rides: bool,
    pub fights: bool,
}

#[derive(Clone)]
pub struct Armies<'a> {
    pub scenario: &'a Scenario,
    pub bodies: Vec<ListedBody>,
    has_tags: bool,
}

fn letters(index: usize) -> String {
    let last = char::from(b'A' + (index % 26) as u8);
    if index < 26 { last.into() } else { format!("{}{last}", letters(index / 26 - 1)) }
}

/// "HorseArcher" becomes "horse archer".
pub fn in_plain_words(role: &str) -> String {
    let mut words = String::new();
    for (letter, before) in role.chars().zip([' '].into_iter().chain(role.chars())) {
        words.extend((letter.is_uppercase() && before.is_lowercase()).then_some(' '));
        words.extend(letter.to_lowercase());
    }
    words
}

fn bodies_of(scenario: &Scenario, side: Side) -> Vec<ListedBody> {
    let (army, mut counts) =
        (&scenario.orders_of_battle[side], BTreeMap::<_, BTreeMap<_, u64>>::new());
    for (unit, number) in army.units.iter().zip(0..) {
        let is_staff = unit.rank == Rank::General || army.guard.contains(&army.id(number));
        if unit.group.is_some() || !is_staff || army.groups.is_empty() {
            *counts.entry(unit.group).or_default().entry(unit.kind).or_default() +=
                u64::from(unit.men) * u64::from(scenario.men_per_unit());
        }
    }
    // A General and his guard are taken out of a group, and a reader expects the number that was written.
    let written = |group: Option<u8>| {
        let name = &army.groups[usize::from(group?)].name;
        let group = scenario.settings.army(side).groups.iter().find(|it| it.name.text == *name)?;
        Some(
            group
                .units
                .iter()
                .map(|it| u64::from(it.count) * u64::from(scenario.men_per_unit()))
                .sum(),
        )
    };
    let body = |(index, (group, kinds)): (usize, (_, BTreeMap<u8, u64>))| {
        let (&commonest, _) = kinds.iter().max_by_key(|it| it.1)?;
        let kind = scenario.settings.army(side).kinds().nth(commonest.into())?;
        Some(ListedBody {
            id: (side, group),
            name: body_name(scenario, side, group),
            tag: if side == Side::Defenders { (index + 1).to_string() } else { letters(index) },
            men: written(group).unwrap_or(kinds.values().sum()),
            role: in_plain_words(&kind.role),
            shoots: kind.is_shooter(),
            rides: kind.is_mounted(),
            fights: kind.fights,
        })
    };
    counts.into_iter().enumerate().filter_map(body).collect()
}

impl<'a> Armies<'a> {
    pub fn of(scenario: &'a Scenario) -> Self {
        let bodies = Side::BOTH.map(|side| bodies_of(scenario, side)).concat();
        Self { scenario, bodies, has_tags: false }
    }

    /// Each name is then followed by its tag, for a map that has no room for names.
    pub fn with_tags(self) -> Self {
        Self { has_tags: true, ..self }
    }

    pub(crate) fn without_tags(&self) -> Self {
        Self { has_tags: false, ..self.clone() }
    }

    pub fn body(&self, id: BodyId) -> Option<&ListedBody> {
        self.bodies.iter().find(|it| it.id == id)
    }

    pub fn men(&self, ids: &[BodyId]) -> u64 {
        ids.iter().filter_map(|&it| self.body(it)).map(|it| it.men).sum()
    }

    pub fn in_men(&self, count: u32) -> u64 {
        u64::from(count) * u64::from(self.scenario.men_per_unit())
    }

    /// The share of their army that some bodies of one side are.
    pub fn share(&self, ids: &[BodyId]) -> f32 {
        let whole = ids.first().map_or(0, |it| self.in_men(self.scenario.army_size(it.0)));
        self.men(ids) as f32 / whole.max(1) as f32
    }

    pub(crate) fn body_of(&self, side: Side, unit: UnitId) -> BodyId {
        (side, self.scenario.orders_of_battle[side].deployed_unit(unit).and_then(|it| it.group))
    }

    pub(crate) fn body_called(&self, side: Side, name: &str) -> BodyId {
        (side, self.scenario.groups(side).position(|it| it == name).map(|it| it as u8))
    }

    /// As in "the Romans".
    pub fn side(&self, side: Side) -> String {
        format!("the {}", self.scenario.side_name(side))
    }

    /// As in "the Romans' Left and Centre", "the English Left" "the Roman horse" or "Pompey's horse".
    /// Those of a side that `is_known` need not be called by it, unless the enemy has bodies of the same names.
    pub(crate) fn names(&self, ids: &[BodyId], is_known: bool) -> String {
        let Some(&(side, _)) = ids.first() else { return "the enemy".into() };
        let (people, bodies) =
            (self.scenario.side_name(side), ids.iter().filter_map(|&it| self.body(it)));
        if bodies.clone().all(|it| it.id.1.is_none()) {
            let has_groups = self.scenario.groups(side).next().is_some();
            return format!("{}the {people}", if has_groups { "the main body of " } else { "" });
        }
        let name = |body: &ListedBody| {
            let name = if body.id.1.is_some() { &body.name } else { "main body" };
            if self.has_tags { format!("{name}\u{a0}({})", body.tag) } else { name.into() }
        };
        let mut names: Vec<_> = bodies.map(name).collect();
        if names.len() > MOST_NAMED {
            let more = names.split_off(MOST_NAMED - 1).len();
            names.push(format!("{more} more bodies"));
        }
        let stem = people.strip_suffix('s').unwrap_or(people);
        let has_a_twin = |id: &BodyId| {
            let name = self.body(*id).map(|it| &it.name);
            self.bodies.iter().any(|it| it.id.0 != side && Some(&it.name) == name)
        };
        let officers = self.scenario.orders_of_battle[side].names.values();
        if officers.into_iter().any(|it| names[0].starts_with(&format!("{}'s ", it.text))) {
            return list(&names);
        }
        let whose = match () {
            _ if is_known && !ids.iter().any(has_a_twin) => String::new(),
            _ if names[0].starts_with(stem) => String::new(),
            _ if people.ends_with('s') => format!("{people}' "),
            _ if people.ends_with("men") => format!("{people}'s "),
            _ => format!("{people} "),
        };
        format!("the {whose}{}", list(&names))
    }
}

#[cfg(test)]
mod tests {
    use warhive_scenario::ScenarioSource;

    use super::*;

    #[test]
    fn a_body_is_named_with_its_side_unless_its_name_says_it() {
        let scenario = ScenarioSource::built_in("cannae").load().unwrap();
        let armies = Armies::of(&scenario);
        let roman =
            |groups: &[u8]| Vec::from_iter(groups.iter().map(|&it| (Side::Defenders, Some(it))));
        assert_eq!(armies.names(&roman(&[0]), false), "the Roman horse");
        assert_eq!(
            armies.names(&roman(&[1, 2]), false),
            "the Romans' Right legions and Middle legions"
        );
        assert_eq!(armies.men(&roman(&[1, 2])), 27_500);
        assert_eq!(
            armies.with_tags().names(&roman(&[1, 2, 3, 4]), true),
            "the Right legions\u{a0}(2), Middle legions\u{a0}(3) and 2 more bodies"
        );
        assert_eq!([0, 25, 26, 52].map(letters), ["A", "Z", "AA", "BA"]);
        assert_eq!(in_plain_words("ManAtArms"), "man at arms");
    }
}
