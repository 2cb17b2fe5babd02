//! Events in plain words, for the window's log and for `run`'s account.

mod orders;
mod routs;

use std::{collections::BTreeSet, fmt, sync::Arc};

use warhive_scenario::{Deed, Named, PerSide, Rank, Scenario, Side};
use warhive_sim::{
    Battle, Beliefs, Ending, Event, EventKind, HaltCause, Mishap, Response, RetreatCondition,
    RetreatScope,
};

use orders::OrderNarrator;
use routs::RoutNarrator;

pub use orders::note_of;
pub use routs::{causes_in_words, strain_in_words};

/// With more units than this, single squads no longer make the news.
pub const LARGE_BATTLE: usize = 1_000;

/// One line of a battle's log.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Line {
    /// When it happened, in simulated seconds.
    pub seconds: f64,
    /// Whose doing it was.
    pub side: Option<Side>,
    /// That side's name, with a capital. It is empty for no side.
    pub side_title: String,
    /// What happened: "Captain 15 retreats: 4 troops against 11".
    pub text: String,
    /// Whether it is a turning point, and not just colour.
    pub is_key: bool,
}

impl fmt::Display for Line {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:>6}  {:<13}  {}", clock_time(self.seconds), self.side_title, self.text)
    }
}

pub fn capitalised(text: String) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

pub fn side_title(scenario: &Scenario, side: Side) -> String {
    capitalised(scenario.side_name(side).into())
}

/// Minutes and seconds, as in "2:41", and from an hour on as in "1:02:41".
pub fn clock_time(seconds: f64) -> String {
    match seconds as u64 {
        seconds @ ..3_600 => format!("{}:{:02}", seconds / 60, seconds % 60),
        seconds => format!("{}:{:02}:{:02}", seconds / 3_600, seconds / 60 % 60, seconds % 60),
    }
}

/// Puts one battle's events into plain words. Give it each of them, in order.
#[derive(Clone, Debug, Default)]
pub struct Narrator {
    has_found_base: PerSide<bool>,
    has_raised_alarm: PerSide<bool>,
    has_retreated: PerSide<bool>,
    orders: OrderNarrator,
    routs: RoutNarrator,
    /// The plans that it has said went wrong, and whether by being cut off.
    faulty_plans: BTreeSet<(Side, Arc<str>, bool)>,
}

impl Narrator {
    /// An event in plain words, or `None` for one too common to log, such as a blow.
    pub fn narrate(&mut self, battle: &Battle, event: &Event) -> Option<Line> {
        // Many units do the same thing, and the first speaks for all.
        let is_news = match &event.kind {
            EventKind::BaseFound => !std::mem::replace(&mut self.has_found_base[event.side?], true),
            EventKind::Alarm => !std::mem::replace(&mut self.has_raised_alarm[event.side?], true),
            EventKind::PlanFailed { action, .. } => {
                self.faulty_plans.insert((event.side?, action.clone(), false))
            }
            EventKind::PlanCutOff { action } => {
                self.faulty_plans.insert((event.side?, action.clone(), true))
            }
            _ => true,
        };
        let told = (self.orders.describe(battle, event))
            .or_else(|| self.routs.describe(battle, event))
            .or_else(|| describe(battle, event));
        let (text, is_key) = told.filter(|_| is_news)?;
        let is_key = is_key && !self.is_one_of_many(battle, event);
        let seconds = f64::from(event.tick) / f64::from(battle.tick_rate());
        let side_title =
            event.side.map_or_else(String::new, |side| side_title(battle.scenario(), side));
        Some(Line { seconds, side: event.side, side_title, text: capitalised(text), is_key })
    }

    /// In a large battle, one more nameless captain's retreat is no turning point.
    fn is_one_of_many(&mut self, battle: &Battle, event: &Event) -> bool {
        let (EventKind::Retreat { scope, .. }, Some(side), Some(id)) =
            (&event.kind, event.side, event.unit)
        else {
            return false;
        };
        battle.units().len() > LARGE_BATTLE
            && *scope != RetreatScope::Side
            && battle.unit(id).given_name.is_none()
            && std::mem::replace(&mut self.has_retreated[side], true)
    }
}

/// An event in words, and whether it is a turning point.
fn describe(battle: &Battle, event: &Event) -> Option<(String, bool)> {
    let name = || event.unit.map_or_else(String::new, |id| battle.unit(id).name());
    let side = event.side.map_or("", |side| battle.scenario().side_name(side));
    let is_officer = event.rank != Some(Rank::Private);
    let officer = |id| {
        let unit = battle.unit(id);
        unit.group.map_or(unit.name(), |group| format!("{} of {group}", unit.name()))
    };
    let key = |text| (text, true);
    let aside = |text| (text, false);
    Some(match event.kind {
        EventKind::BaseFound => {
            let building = battle.scenario().settings.army(event.side?.enemy()).building;
            let building = building.name().to_lowercase();
            (format!("{} sights the {building}", name()), event.side? == Side::Aggressors)
        }
        EventKind::Response { response: Response::Engage, enemies } => aside(format!(
            "{} sends his troops after {}",
            name(),
            count(enemies, "enemy", "enemies")
        )),
        EventKind::Response { response: Response::Gather, enemies } => {
            aside(format!("{} forms a line to attack {enemies} enemies", name()))
        }
        EventKind::Response { response: Response::Pass, enemies } => {
            aside(format!("{} reports {}", name(), count(enemies, "enemy", "enemies")))
        }
        EventKind::WaggleDance { news: true, amount, .. } => match amount > 0.0 {
            true => aside(format!("{} dances the way to a new site", name())),
            false => aside(format!("{} strikes off an empty site", name())),
        },
        EventKind::Alarm => aside(format!("{} raises the alarm", name())),
        EventKind::Recruit => aside(format!("{} is recruited", name())),
        EventKind::CallToArms => key(format!("{} calls the {side} to form a line", name())),
        EventKind::Advance => key(format!("{} orders the advance", name())),
        EventKind::Charge => key(format!("{} orders the charge", name())),
        EventKind::StandDown => key(format!("{} sends the {side} back to work", name())),
        EventKind::FirstBlood => key(format!("{} draws first blood", name())),
        EventKind::Death { .. } if is_officer && !battle.unit(event.unit?).is_on_field() => (
            format!("{} falls", name()),
            event.rank == Some(Rank::General) || battle.unit(event.unit?).given_name.is_some(),
        ),
        #[warn(clippy::wildcard_enum_match_arm, reason = "to find a new variant")]
        EventKind::Intervention { deed } => key(match deed {
            Deed::Kill => format!("what if: {} is struck down", name()),
            Deed::Wound => format!("what if: {} is wounded", name()),
            Deed::CutMessages => format!("what if: {} is cut off", name()),
            Deed::RestoreMessages => format!("what if: {} is in touch again", name()),
            Deed::Reinforce(count) => format!("what if: {count} more join the {side}"),
            Deed::Command(kind) => format!("what if: {} is made to order {}", name(), kind.name()),
            _ => unreachable!(),
        }),
        EventKind::Decision { ref chosen, chance, is_new: true, ref reason, .. } => {
            key(match battle.scenario().settings.manoeuvres.get(&**chosen) {
                Some(it) => format!(
                    "{} chooses {}, and puts his chance of winning at {:.0}%: \"{reason}\"",
                    name(),
                    it.title.0,
                    100.0 * chance
                ),
                None if &**chosen == "LeaveTheField" => {
                    format!("{} gives up the battle: \"{reason}\"", name())
                }
                None => format!(
                    "{} holds his ground: no manoeuvre of his doctrine suits his troops here",
                    name()
                ),
            })
        }
        EventKind::NewOrders { ref reason } if reason.is_empty() => {
            key(format!("{} gives new orders", name()))
        }
        EventKind::NewOrders { ref reason } => {
            key(format!("{} gives new orders: \"{reason}\"", name()))
        }
        EventKind::OrderImpossible { ref why } => key(format!("{} is told that {why}", name())),
        EventKind::Custom { ref text, .. } => key(text.to_string()),
        EventKind::Forfeit { ref why } => key(format!("{} forfeits the battle: {why}", name())),
        EventKind::ManoeuvreDeclined { ref manoeuvre } => {
            let title = &battle.scenario().settings.manoeuvres.get(&**manoeuvre)?.title.0;
            key(format!(
                "{} is told that his troops and the ground do not now allow him {title}",
                name()
            ))
        }
        EventKind::Succession => key(format!("{} takes command", name())),
        EventKind::Retreat { condition, scope, ref beliefs } => {
            #[warn(clippy::wildcard_enum_match_arm, reason = "to find a new variant")]
            let act = match scope {
                RetreatScope::Skirmish => "breaks off",
                RetreatScope::Troops => "retreats",
                RetreatScope::Side => "orders a full retreat",
                _ => unreachable!(),
            };
            let as_printed = battle.scenario().settings.army(event.side?).retreat.c2_as_printed;
            let general = battle.unit(battle.scenario().orders_of_battle[event.side?].id(0)).name();
            key(format!("{} {act}: {}", name(), reason(condition, beliefs, as_printed, &general)))
        }
        EventKind::Recall { scope: RetreatScope::Side } => {
            key(format!("{} sounds a full retreat", name()))
        }
        EventKind::Recall { .. } => key(format!("{} calls his troops back", name())),
        EventKind::Withdrawal if battle.scenario().settings.has_bouts() => {
            key(format!("no body of the {side} still stands"))
        }
        EventKind::Withdrawal => key(format!("the last fighters of the {side} leave the field")),
        EventKind::Collapse { troops, mustered } => key(format!(
            "{} sees his army broken, and orders a full retreat: {troops} of {mustered} still stand",
            name()
        )),
        EventKind::Healed { nurse } => {
            aside(format!("{} sends {} back, healed", battle.unit(nurse).name(), name()))
        }
        EventKind::Salvage { amount } => {
            aside(format!("{} recovers {amount:.0} from the dead", name()))
        }
        EventKind::Rally => key(format!("{} rallies the troops", name())),
        EventKind::Surrender => key(format!("the {side} surrender")),
        EventKind::Repulse => key(format!("the {side} give up the fight, and draw off")),
        EventKind::ArmyRouted => key(format!("the {side} have fled the field")),
        EventKind::Arrived => key(format!("{} comes on to the field", event.group.as_deref()?)),
        EventKind::Clash => aside(format!("{} comes to blows", event.group.as_deref()?)),
        EventKind::Pierced => key(format!("the line of {} is pierced", event.group.as_deref()?)),
        EventKind::GaveGround => {
            key(format!("the line of {} is driven back", event.group.as_deref()?))
        }
        EventKind::Outflanked { ref by, from_behind } => {
            let face = if from_behind { "rear" } else { "flank" };
            key(format!("the {face} of {} is struck by {by}", event.group.as_deref()?))
        }
        EventKind::Pursuit => {
            key(format!("{} cannot be held, and pursues", event.group.as_deref()?))
        }
        EventKind::Horn { ref manoeuvre } => {
            let title = &battle.scenario().settings.manoeuvres.get(&**manoeuvre)?.title.0;
            aside(format!("{} sounds the horn: {title}", name()))
        }
        EventKind::CourierSent { sender, to } => {
            aside(format!("{} sends a courier to {}", battle.unit(sender).name(), officer(to)))
        }
        EventKind::CourierArrived { to, delay, .. } => {
            aside(format!("a courier reaches {} after {delay:.0} s", officer(to)))
        }
        EventKind::CourierLost { to, why, .. } => {
            #[warn(clippy::wildcard_enum_match_arm, reason = "to find a new variant")]
            let fate = match why {
                Mishap::Fell => "is cut down",
                Mishap::Quit => "gives up his errand",
                Mishap::Astray => "loses his way",
                Mishap::NotFound => "cannot find him",
                _ => unreachable!(),
            };
            (format!("the courier to {} {fate}", officer(to)), why == Mishap::Fell)
        }
        EventKind::End { winner, ending } => {
            key(result_in_words(battle.scenario(), winner, ending))
        }
        EventKind::PlanFailed { ref step, why, .. } => {
            key(format!("{} gives up his plan at {step}: {why}", name()))
        }
        EventKind::Halted { why } => {
            let troops = event.unit.and_then(|id| battle.unit(id).group).unwrap_or("The line");
            let why = match why {
                HaltCause::GoalTaken => "friends hold the place, so it forms next to them",
                HaltCause::FriendsInTheWay => "friends bar the way",
                HaltCause::CrossingTaken => "friends are using the crossing",
                HaltCause::Shooting => "the enemy is in range",
                _ => "the enemy bars the way",
            };
            (format!("{troops} stops short of its goal: {why}"), false)
        }
        EventKind::PlanCutOff { ref action } => key(plan_cut_off_in_words(action)),
        _ => return None,
    })
}

/// What to say of a saved battle that has come to the tick at which it was saved, by another way.
pub fn replay_mismatch_warning(battle: &Battle) -> Option<String> {
    let (tick, hash) = battle.scenario().saved_on(battle.seed())?.reached.as_ref()?;
    let is_due = battle.tick() == *tick || (battle.tick() < *tick && battle.outcome().is_some());
    (is_due && format!("{:016x}", battle.state_hash()) != *hash).then(|| {
        format!(
            "by {} this battle has gone differently from the one that was saved",
            clock_time(battle.seconds())
        )
    })
}

pub fn plan_cut_off_in_words(action: &str) -> String {
    format!("the plan {action} is cut off: it repeats without ever waiting or moving")
}

fn count(number: u32, one: &str, many: &str) -> String {
    crate::wording::counted(number.into(), one, many)
}

fn reason(
    condition: RetreatCondition,
    beliefs: &Beliefs,
    c2_as_printed: bool,
    general: &str,
) -> String {
    match condition {
        RetreatCondition::C1 => {
            format!("{} against {}", count(beliefs.troops, "troop", "troops"), beliefs.enemy_troops)
        }
        RetreatCondition::C2 if c2_as_printed => {
            format!(
                "{} injured against the enemy's {}",
                beliefs.troops_injured, beliefs.enemy_injured
            )
        }
        RetreatCondition::C2 => {
            format!(
                "{} of {} injured",
                beliefs.subordinates_injured,
                count(beliefs.subordinates, "troop", "troops")
            )
        }
        RetreatCondition::C3 => format!("he believes {general} dead"),
        RetreatCondition::C4 => "he believes all his captains dead".into(),
        RetreatCondition::C5 => "he believes all the harvesters dead".into(),
    }
}

/// What a table of the two sides leaves out: why units ran, and the losses in men.
pub fn closing_notes(battle: &Battle) -> Vec<String> {
    let scenario = battle.scenario();
    let sides = Side::BOTH.map(|side| (side, scenario.side_name(side), battle.side(side).tally));
    let routs = sides.iter().filter(|(.., tally)| tally.routs > 0).map(|&(side, name, tally)| {
        let (routs, rallies) =
            (count(tally.routs, "rout", "routs"), count(tally.rallies, "rally", "rallies"));
        format!(
            "The {name}: {routs} and {rallies}. They ran because of {}.",
            causes_in_words(&battle.causes_of_routs(side))
        )
    });
    let men = u64::from(scenario.men_per_unit());
    let losses = sides.map(|(_, name, tally)| {
        let [lost, served] = [tally.fallen(), tally.served()].map(|units| men * u64::from(units));
        format!("the {name} lose {lost} of {served}")
    });
    routs.chain((men > 1).then(|| format!("In men, {}, and {}.", losses[0], losses[1]))).collect()
}

/// A battle's result in a sentence.
pub fn result_in_words(scenario: &Scenario, winner: Option<Side>, ending: Ending) -> String {
    result_in_words_for(winner.map(|side| scenario.side_name(side)), ending)
}

/// The same, given the name of the winner.
pub fn result_in_words_for(winner: Option<&str>, ending: Ending) -> String {
    match (winner, ending) {
        (Some(side), Ending::Annihilation) => format!("The {side} win: no enemy is left"),

        (Some(side), _) => format!("The {side} win"),
        (None, Ending::Surrender | Ending::Rout | Ending::Repulse) => {
            "No winner: both sides broke at once".into()
        }
        (None, Ending::Annihilation) => "No winner: nobody is left".into(),
        (None, Ending::TimeLimit) => "No winner: time has run out".into(),
        (None, _) => "Stopped before the end".into(),
    }
}
