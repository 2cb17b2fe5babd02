//! Forms the chain of command: gathers bodies into wings, and puts an officer over each.

use super::{
    OrderOfBattle,
    chain_of_command::{ChainOfCommand, Command},
};
use crate::{
    format::{Diagnostics, choose},
    ranks::{Rank, UnitId},
    settings::{Army, wing_over},
};

/// No officer has more than this many others directly under him, unless the file gives him more.
const SPAN: usize = 7;

impl OrderOfBattle {
    pub(super) fn form_chain_of_command(&mut self, army: &Army, diagnostics: &mut Diagnostics) {
        let bodies = self.groups.iter().map(|it| (&it.name, it.leader));
        let wings = army.wings.iter().map(|it| (&it.name.text, self.id(0)));
        let command = |(name, officer): (&String, _)| Command {
            name: name.clone(),
            wing: wing_over(&army.wings, name).map(|it| self.groups.len() + it),
            officer,
        };
        let commands: Vec<_> = bodies.chain(wings).map(command).collect();
        let names: Vec<_> = commands.iter().map(|it| it.name.as_str()).collect();
        for name in army.wings.iter().flat_map(|it| &it.over) {
            if let Err(message) = choose(&name.text, &names, "group or wing") {
                return diagnostics.0.push(name.written.error(message));
            }
        }
        self.chain = ChainOfCommand { commands, bodies: self.groups.len() };
        self.gather_into_wings();

        let mut from_the_top = Vec::from_iter(0..self.chain.commands.len());
        from_the_top.sort_by_key(|&it| self.chain.level(it));
        let mut is_placed = vec![false; self.units.len()];
        is_placed[0] = true;
        for command in from_the_top {
            if self.chain.is_wing(command) {
                let officer = self.officer_for_wing(command, &is_placed);
                let written = army.wings.get(command - self.groups.len());
                self.names.extend(written.and_then(|it| Some((officer, it.captain.clone()?))));
                self.chain.commands[command].officer = officer;
            }
            let Command { wing, officer, .. } = self.chain.commands[command];
            if !std::mem::replace(&mut is_placed[self.index(officer)], true) {
                let superior = wing.map_or(self.id(0), |it| self.chain.commands[it].officer);
                self.put_under(officer, superior);
            }
        }
        for group in 0..self.groups.len() {
            let captains: Vec<_> =
                self.captains_of(group as u8).filter(|&it| !is_placed[self.index(it)]).collect();
            self.rank_under(&captains, self.groups[group].leader);
        }
    }

    fn index(&self, id: UnitId) -> usize {
        (id.0 - self.first_id) as usize
    }

    fn captains_of(&self, group: u8) -> impl Iterator<Item = UnitId> + '_ {
        let units = self.units.iter().enumerate();
        let captains =
            units.filter(move |(_, unit)| (unit.rank, unit.group) == (Rank::Captain, Some(group)));
        captains.map(|it| self.id(it.0))
    }

    fn put_under(&mut self, officer: UnitId, superior: UnitId) {
        let (index, level) = (self.index(officer), self.units[self.index(superior)].level);
        self.units[index].level = level.saturating_add(1);
        self.units[index].superior = Some(superior).filter(|&it| it != UnitId(self.first_id));
    }

    /// `captains` stand side by side, so each of the senior ones is among those who report to him.
    fn rank_under(&mut self, captains: &[UnitId], superior: UnitId) {
        let each = if captains.len() <= SPAN { 1 } else { captains.len().div_ceil(SPAN).max(4) };
        for party in captains.chunks(each) {
            let mut others = party.to_vec();
            let senior = others.remove(party.len() / 2);
            self.put_under(senior, superior);
            self.rank_under(&others, senior);
        }
    }

    /// How far to the left a command stands.
    fn leftness(&self, command: usize) -> f32 {
        let groups = self.chain.groups_in(command);
        let leftness = |it: u8| self.facing.perp_dot(self.groups[usize::from(it)].centre);
        groups.clone().map(leftness).sum::<f32>() / groups.count() as f32
    }

    /// Puts neighbours under one officer, until the General has few enough to order.
    fn gather_into_wings(&mut self) {
        loop {
            let mut commands: Vec<_> = self.chain.under(None).collect();
            if commands.len() <= SPAN {
                return;
            }
            commands.sort_by(|&a, &b| self.leftness(b).total_cmp(&self.leftness(a)));
            let wings = commands.len().div_ceil(SPAN).max(3);
            let first = self.chain.commands.len();
            for (place, &command) in commands.iter().enumerate() {
                let wing = (2 * place + 1) * wings / (2 * commands.len());
                self.chain.commands[command].wing = Some(first + wing);
            }
            for wing in 0..wings {
                let name = match wings {
                    3 => ["Left wing", "Main battle", "Right wing"][wing].into(),
                    _ => format!("Wing {}", first + wing + 1 - self.groups.len()),
                };
                self.chain.commands.push(Command { name, wing: None, officer: self.id(0) });
            }
        }
    }

    /// A captain with no other charge, at the rear of the wing's middle body. Failing one, that
    /// body's own officer has both.
    fn officer_for_wing(&self, wing: usize, is_placed: &[bool]) -> UnitId {
        let middle = self.leftness(wing);
        let off_middle = |it: &u8| (self.leftness(usize::from(*it)) - middle).abs();
        let group =
            self.chain.groups_in(wing).min_by(|a, b| off_middle(a).total_cmp(&off_middle(b)));
        let group = group.expect("every wing is over something, and none is in a circle");
        let body = &self.groups[usize::from(group)];
        let is_free = |it: &UnitId| {
            !is_placed[self.index(*it)]
                && *it != body.leader
                && !self.names.contains_key(it)
                && !self.plans.contains_key(it)
        };
        let exposure = |it: &UnitId| {
            let offset =
                self.units[self.index(*it)].stand.map_or(body.centre, |it| it.0) - body.centre;
            body.facing.dot(offset) + body.facing.perp_dot(offset).abs() / 4.0
        };
        let captains = self.captains_of(group).filter(is_free);
        captains.min_by(|a, b| exposure(a).total_cmp(&exposure(b))).unwrap_or(body.leader)
    }
}
