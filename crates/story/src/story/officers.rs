//! Sentences about what officers ordered: what they knew, why, and what became of the order.

use warhive_scenario::{Named, Rank};
use warhive_sim::{Beliefs, EventKind, Mishap, RetreatCondition};

use super::{episodes::Episode, incidents::Act, teller::Teller};
use crate::{
    log_entry::LogEntry,
    narrator::capitalised,
    wording::{counted, men, number, roughly, span},
};

/// An order is late after this many seconds on its way: in blows, and in bouts.
const LATE: [f32; 2] = [15.0, 240.0];

fn quoted(reason: &str) -> String {
    match reason.trim_end_matches('.') {
        "" => String::new(),
        reason => format!(": \u{201c}{reason}\u{201d}"),
    }
}

impl<'a> Teller<'a> {
    /// The worst that befell a courier whom this plan sent off.
    fn fate_of_the_order(&mut self) -> Option<String> {
        use EventKind::*;
        let (order, has_bouts) = (&self.now.entry.event, self.armies.scenario.settings.has_bouts());
        let later = self.log.iter().skip_while(|it| !std::ptr::eq(*it, self.now.entry)).skip(1);
        let is_next = |it: &LogEntry| {
            it.event.unit == order.unit
                && matches!(it.event.kind, Decision { .. } | NewOrders { .. })
        };
        let later = later.take_while(|it| !is_next(it));
        // Couriers go out later too, to repeat what an officer seems not to have.
        let sent = later.clone().filter(|it| {
            it.line.seconds - self.now.seconds() < 5.0
                && matches!(it.event.kind, CourierSent { sender, .. } if Some(sender) == order.unit)
        });
        let fate = |sent: &LogEntry| {
            later.clone().filter(|it| it.event.unit == sent.event.unit).find_map(|it| {
                match it.event.kind {
                    CourierArrived { to, delay, .. } => Some((delay, to, it)),
                    CourierLost { to, .. } => Some((f32::MAX, to, it)),
                    _ => None,
                }
            })
        };
        let (delay, to, entry) = sent.filter_map(fate).max_by(|a, b| a.0.total_cmp(&b.0))?;
        if delay < LATE[usize::from(has_bouts)] {
            return None;
        }
        let whom = self.names(&[self.armies.body_of(self.now.side(), to)]);
        Some(match self.cite(entry).event.kind {
            CourierLost { why, .. } => {
                let mishap = match why {
                    Mishap::Fell => "was cut down",
                    Mishap::Astray => "lost his way",
                    Mishap::NotFound => "could not find their officer",
                    _ => "gave up",
                };
                format!(". The first courier who carried his order to {whom} {mishap}")
            }
            _ => format!(
                ". His order took {} to reach {whom}, because a courier had to carry it",
                span(delay.into())
            ),
        })
    }

    fn plans(&mut self, who: &str) -> (String, String) {
        let text = match &self.now.entry.event.kind {
            EventKind::Decision { chosen, chance, reason, enemies, .. } => {
                let known = match self.armies.in_men(*enemies) {
                    0 => "with no word yet of the enemy".into(),
                    count => format!("seeing about {} against him", men(roughly(count))),
                };
                let manoeuvre = self.armies.scenario.settings.manoeuvres.get(&**chosen);
                format!(
                    "{known}, {who} chose {}, and put his chance at {:.0}%{}",
                    manoeuvre.map_or("to hold his ground", |it| &it.title.0),
                    100.0 * chance,
                    quoted(reason)
                )
            }
            EventKind::NewOrders { reason } => format!("{who} gave new orders{}", quoted(reason)),
            _ => unreachable!("nothing else is a plan"),
        };
        (
            format!("a new plan for {}", self.own_side()),
            text + &self.fate_of_the_order().unwrap_or_default(),
        )
    }

    /// The words that follow "because".
    fn grounds(&self, condition: RetreatCondition, beliefs: &Beliefs) -> String {
        let count = |it| self.armies.in_men(it);
        match condition {
            RetreatCondition::C1 => {
                format!(
                    "he counted {} of his own against {}",
                    men(count(beliefs.troops)),
                    number(count(beliefs.enemy_troops))
                )
            }
            RetreatCondition::C2
                if self.armies.scenario.settings.army(self.now.side()).retreat.c2_as_printed =>
            {
                format!(
                    "he counted {} injured against the enemy's {}",
                    number(count(beliefs.troops_injured)),
                    number(count(beliefs.enemy_injured))
                )
            }
            RetreatCondition::C2 => {
                format!(
                    "he counted {} injured among his {}",
                    number(count(beliefs.subordinates_injured)),
                    men(count(beliefs.subordinates))
                )
            }
            RetreatCondition::C3 => "he believed the General dead".into(),
            RetreatCondition::C4 => "he believed all his captains dead".into(),
            RetreatCondition::C5 => "he believed all the harvesters dead".into(),
        }
    }

    fn gives_up(&mut self, who: &str) -> String {
        let (event, side) = (&self.now.entry.event, self.own_side());
        match &event.kind {
            EventKind::Retreat { condition, beliefs, .. } => {
                format!(
                    "{who} ordered a full retreat, because {}",
                    self.grounds(*condition, beliefs)
                )
            }
            &EventKind::Collapse { troops, .. } => format!(
                "{who} ordered a full retreat, because he believed that only about {} of his men still stood",
                number(roughly(self.armies.in_men(troops)))
            ),
            EventKind::Withdrawal => format!("{side} had no one left who would stand and fight"),
            _ => {
                let gave_up = self.entry(self.now.side(), |it| match it {
                    EventKind::Decision { level: 0, chosen, .. } => &**chosen == "LeaveTheField",
                    other => matches!(other, EventKind::Forfeit { .. }),
                });
                let reason = match gave_up.map(|it| &it.event.kind) {
                    Some(
                        EventKind::Decision { reason, .. } | EventKind::Forfeit { why: reason },
                    ) => quoted(reason),
                    _ => String::new(),
                };
                format!("{who} sounded a full retreat{reason}")
            }
        }
    }

    fn ends(&mut self) -> (String, String) {
        let (side, name) = (self.now.side(), self.own_side());
        let (title, deed) = match self.now.entry.event.kind {
            EventKind::Surrender => ("the surrender", "surrendered"),
            EventKind::Repulse => ("the withdrawal", "drew off in order"),
            _ => ("the flight", "had fled the field"),
        };
        // An heir may order it again, long after it has begun.
        let decided = self.battle.decided_seconds().unwrap_or(0.0) - 1.0;
        let retreat = self
            .incidents
            .iter()
            .find(|it| (it.act, it.side()) == (Act::GivesUp, side) && it.seconds() >= decided);
        let retreat =
            retreat.filter(|it| it.tick() <= self.now.tick()).map(|it| self.cite(it.entry));
        let when =
            retreat.map_or(String::new(), |it| format!("after {} of retreat, ", self.since(it)));
        (format!("{title} of {name}"), format!("{when}{name} {deed}"))
    }

    fn building(&self) -> String {
        let army = self.armies.scenario.settings.army(self.now.side().enemy());
        format!("the enemy's {}", army.building.name().to_lowercase())
    }

    fn musters(&mut self, who: &str) -> (String, String) {
        let side = self.now.side();
        if self.ever(|it| (it.act, it.side()) == (Act::FindsBase, side)).is_some() {
            let text = format!(
                "knowing where {} lay, {who} called his men to form a line",
                self.building()
            );
            return (format!("the muster of {}", self.own_side()), text);
        }
        let alarm = self.entry(side, |it| *it == EventKind::Alarm).and_then(|it| it.event.unit);
        let cause = alarm.map_or(String::new(), |it| {
            format!("{} had raised the alarm, so ", self.battle.unit(it).name())
        });
        ("the alarm".into(), format!("{cause}{who} called his men to form a line"))
    }

    /// A title and a sentence, unless it is the troops' own doing.
    pub fn of_officers(&mut self, episode: &Episode) -> Option<(String, String)> {
        let event = &self.now.entry.event;
        let (who, side, count) =
            (self.person(event.unit), self.own_side(), episode.incidents.len() as u64);
        Some(match (episode.act(), &event.kind) {
            (Act::Forages, _) => {
                let sites = counted(count, "new site", "new sites");
                (
                    "foraging".into(),
                    format!("{side} foraged, and their gatherers danced the way to {sites}"),
                )
            }
            (Act::FindsBase, _) => {
                ("the scouts".into(), format!("{who} sighted {}", self.building()))
            }
            (Act::Musters, _) => self.musters(&who),
            (Act::Advances, _) => ("the advance".into(), format!("{who} ordered the advance")),
            (Act::Charges, _) => ("the charge".into(), format!("{who} ordered the charge")),
            (Act::Plans, _) => self.plans(&who),
            (Act::LosesGeneral, _) => (
                format!("the fall of {who}"),
                format!("{who} fell, and {side} lost their commander"),
            ),
            (Act::Retreats, EventKind::Retreat { condition, beliefs, .. }) => {
                let more = match count - 1 {
                    0 => String::new(),
                    more => format!(
                        ". {} followed",
                        counted(more, "more such retreat", "more such retreats")
                    ),
                };
                let text = format!(
                    "{who} led his men out of the fight, because {}{more}",
                    self.grounds(*condition, beliefs)
                );
                (format!("captains of {side} retreat"), text)
            }
            (Act::GivesUp, _) => {
                let is_heir =
                    event.unit.is_some_and(|id| self.battle.unit(id).rank != Rank::General);
                let side_now = self.now.side();
                let fallen =
                    self.ever(|it| is_heir && (it.act, it.side()) == (Act::LosesGeneral, side_now));
                let who = match fallen {
                    Some(it) => format!(
                        "{} had fallen. {}",
                        self.person(it.entry.event.unit),
                        capitalised(who + ", who took his place,")
                    ),
                    None => who,
                };
                (format!("{side} give way"), self.gives_up(&who))
            }
            (Act::Ends, _) => self.ends(),
            _ => return None,
        })
    }
}
