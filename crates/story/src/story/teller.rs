//! What one sentence is made with. Whatever it looks up in the log is kept as its evidence.

use warhive_scenario::{Side, UnitId};
use warhive_sim::{Battle, BodyAim, Event, EventKind};

use super::incidents::{Act, Incident};
use crate::{
    armies::{Armies, BodyId},
    log_entry::LogEntry,
    wording::span,
};

pub struct Teller<'a> {
    pub battle: &'a Battle,
    pub armies: &'a Armies<'a>,
    pub log: &'a [LogEntry],
    pub incidents: &'a [Incident<'a>],
    /// What is being told.
    pub now: Incident<'a>,
    pub events: Vec<Event>,
    pub bodies: Vec<BodyId>,
}

impl<'a> Teller<'a> {
    pub fn cite(&mut self, entry: &'a LogEntry) -> &'a LogEntry {
        self.events.push(entry.event.clone());
        entry
    }

    pub fn names(&mut self, bodies: &[BodyId]) -> String {
        let is_known =
            bodies.first().is_some_and(|first| self.bodies.iter().any(|it| it.0 == first.0));
        self.bodies.extend(bodies);
        self.armies.names(bodies, is_known)
    }

    /// As in "Hannibal", or "the General of the defenders".
    pub fn person(&self, id: Option<UnitId>) -> String {
        let Some(unit) = id.map(|it| self.battle.unit(it)) else { return self.own_side() };
        match unit.given_name {
            Some(name) => name.into(),
            None => format!("{} of {}", unit.name(), self.armies.side(unit.side)),
        }
    }

    pub fn own_side(&self) -> String {
        self.armies.side(self.now.side())
    }

    pub fn since(&self, entry: &LogEntry) -> String {
        span(self.now.seconds() - entry.line.seconds)
    }

    /// How many seconds ago a cause may have been.
    pub fn lately(&self) -> f64 {
        if self.armies.scenario.settings.has_bouts() { 1_200.0 } else { 45.0 }
    }

    /// The last such incident until now, however long ago.
    pub fn ever(&mut self, is_it: impl Fn(&Incident) -> bool) -> Option<Incident<'a>> {
        let earlier = |it: &&Incident| {
            it.tick() <= self.now.tick() && !std::ptr::eq(it.entry, self.now.entry)
        };
        let found = *self.incidents.iter().filter(earlier).rfind(|it| is_it(it))?;
        self.cite(found.entry);
        Some(found)
    }

    pub fn recent(&mut self, is_it: impl Fn(&Incident) -> bool) -> Option<Incident<'a>> {
        let from = self.now.seconds() - self.lately();
        self.ever(|it| it.seconds() >= from && is_it(it))
    }

    /// The last such entry of one side until now.
    pub fn entry(
        &mut self,
        side: Side,
        is_it: impl Fn(&EventKind) -> bool,
    ) -> Option<&'a LogEntry> {
        let mut earlier = self.log.iter().filter(|it| it.event.tick <= self.now.tick());
        let found = earlier.rfind(|it| it.event.side == Some(side) && is_it(&it.event.kind))?;
        Some(self.cite(found))
    }

    /// The enemy with whom a body was at grips at some tick, and the entry that says so.
    pub fn at_grips(&self, own: BodyId, tick: u32) -> Option<(BodyId, &'a LogEntry)> {
        let (mut passed, mut from_the_enemy) = (Vec::new(), None);
        for entry in self.log.iter().rev().filter(|it| it.event.tick <= tick) {
            let (EventKind::Aim { body, foe, aim }, Some(side)) =
                (&entry.event.kind, entry.event.side)
            else {
                continue;
            };
            // Only the last word of each body still holds. Its flight is what is being explained.
            if *aim == BodyAim::Routs || passed.contains(&(side, *body)) {
                continue;
            }
            passed.push((side, *body));
            let is_close =
                matches!(aim, BodyAim::Fights | BodyAim::StrikesFlank | BodyAim::StrikesRear);
            match foe.filter(|_| is_close).map(|it| (side.enemy(), it)) {
                Some(foe) if (side, *body) == own && !self.is_out_of_it(foe, tick) => {
                    return Some((foe, entry));
                }
                Some(foe) if foe == own && !self.is_out_of_it((side, *body), tick) => {
                    from_the_enemy.get_or_insert(((side, *body), entry));
                }
                _ => {}
            }
        }
        from_the_enemy
    }

    fn is_out_of_it(&self, body: BodyId, tick: u32) -> bool {
        let own = self.incidents.iter().filter(|it| it.body == body && it.tick() < tick);
        let last = own.rev().find(|it| matches!(it.act, Act::Breaks(_) | Act::Rallies));
        last.is_some_and(|it| it.act != Act::Rallies)
            || self.armies.body(body).is_some_and(|it| !it.fights)
    }

    /// Those with whom some bodies are at grips, by name, if anyone is.
    pub fn opponents(&mut self, of: &[Incident]) -> Option<String> {
        let mut foes = Vec::new();
        for incident in of {
            if let Some((foe, entry)) =
                self.at_grips(incident.body, incident.tick()).filter(|it| !foes.contains(&it.0))
            {
                foes.push(foe);
                self.cite(entry);
            }
        }
        (!foes.is_empty()).then(|| self.names(&foes))
    }
}
