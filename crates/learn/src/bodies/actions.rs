//! One choice for the whole army, and then one for each body.

use bevy_math::Vec2;
use warhive_scenario::{Post, TaskKind, TaskOrder, is_same_name};
use warhive_tactics::{KnownBody, Situation};

use super::memory::{MOST_BODIES, Memory, friend};

/// How far one order moves a body, in metres.
const MARCH: f32 = 100.0;
/// What one order multiplies or divides a frontage by.
const RESHAPING: f32 = 1.5;

/// The army's choices begin with `carry_on` and `retreat`. These follow.
pub(super) const MANOEUVRES: [&str; 17] = [
    "FrontalAttack",
    "Rush",
    "Stand",
    "ExtendLine",
    "HoldGoodGround",
    "HoldDefile",
    "FlankAttack",
    "Counterstroke",
    "DoubleEnvelopment",
    "RefusedWing",
    "Skirmish",
    "FeignedFlight",
    "Ambush",
    "CommitReserve",
    "FightingWithdrawal",
    "Encirclement",
    "Harass",
];
const RETREAT: usize = 1;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum BodyAction {
    CarryOn,
    Task(TaskKind),
    /// It attacks, on so many times the front that it has.
    Reshape(f32),
    /// As the army faces.
    March(Vec2),
}

pub(super) const BODY_ACTIONS: [(&str, BodyAction); 13] = [
    ("carry_on", BodyAction::CarryOn),
    ("stand", BodyAction::Task(TaskKind::Stand)),
    ("attack", BodyAction::Task(TaskKind::Attack)),
    ("rush", BodyAction::Task(TaskKind::Rush)),
    ("await_clash", BodyAction::Task(TaskKind::AwaitClash)),
    ("envelop_left", BodyAction::Task(TaskKind::EnvelopLeft)),
    ("envelop_right", BodyAction::Task(TaskKind::EnvelopRight)),
    ("attack_wider", BodyAction::Reshape(RESHAPING)),
    ("attack_deeper", BodyAction::Reshape(1.0 / RESHAPING)),
    ("forward", BodyAction::March(Vec2::X)),
    ("back", BodyAction::March(Vec2::NEG_X)),
    ("left", BodyAction::March(Vec2::Y)),
    ("right", BodyAction::March(Vec2::NEG_Y)),
];

/// What a choice comes to.
#[derive(Clone, Copy)]
pub(super) enum Command {
    Retreat,
    /// By its place among the scenario's.
    Manoeuvre(usize),
    Task(u8, TaskOrder),
    Place(u8, Post),
}

/// How many each part of an action has to choose from.
pub fn choices() -> Vec<usize> {
    [2 + MANOEUVRES.len()].into_iter().chain([BODY_ACTIONS.len(); MOST_BODIES]).collect()
}

pub fn action_names() -> Vec<String> {
    let army = ["carry_on".into(), "retreat".into()]
        .into_iter()
        .chain(MANOEUVRES.map(|it| format!("manoeuvre.{it}")));
    let bodies = (0..MOST_BODIES)
        .flat_map(|body| BODY_ACTIONS.map(|(name, _)| format!("body_{body}.{name}")));
    army.map(|it| format!("army.{it}")).chain(bodies).collect()
}

fn for_the_army(situation: &Situation, choice: usize) -> Option<Command> {
    if choice == RETREAT {
        return Some(Command::Retreat);
    }
    let name = MANOEUVRES[choice.checked_sub(2)?];
    situation
        .notes
        .settings
        .manoeuvres
        .keys()
        .position(|it| is_same_name(it, name))
        .map(Command::Manoeuvre)
}

fn for_a_body(
    situation: &Situation,
    forward: Vec2,
    body: &KnownBody,
    action: BodyAction,
) -> Option<Command> {
    let group = body.group.filter(|_| !body.is_detached)?;
    match action {
        BodyAction::CarryOn => None,
        BodyAction::Task(kind) => Some(Command::Task(group, TaskOrder::new(kind, forward))),
        BodyAction::Reshape(factor) => {
            let mut task = TaskOrder::new(TaskKind::Attack, forward);
            task.frontage =
                Some((factor * body.frontage()).clamp(1.0, situation.map_size().max_element()));
            Some(Command::Task(group, task))
        }
        BodyAction::March(way) => {
            let to = body.centre + MARCH * forward.rotate(way);
            situation
                .notes
                .land
                .is_open(to, 0.5)
                .then(|| Command::Place(group, Post::new(to, forward)))
        }
    }
}

impl Memory {
    /// Adds a 1 for each choice that is open. With no picture he can only carry on.
    pub(super) fn write_mask(&mut self, situation: Option<&Situation>, mask: &mut Vec<i8>) {
        let applying = situation.map(Situation::manoeuvres_that_apply).unwrap_or_default();
        let is_open = |choice| match situation.and_then(|it| for_the_army(it, choice)) {
            Some(Command::Manoeuvre(it)) => applying.contains(&it),
            command => choice == 0 || command.is_some(),
        };
        mask.extend((0..2 + MANOEUVRES.len()).map(is_open).map(i8::from));
        for slot in 0..MOST_BODIES {
            let known = situation.and_then(|it| Some((it, self.forward(it), friend(it, slot)?)));
            mask.extend(BODY_ACTIONS.map(|(_, action)| {
                let command =
                    known.and_then(|(it, forward, body)| for_a_body(it, forward, body, action));
                i8::from(action == BodyAction::CarryOn || command.is_some())
            }));
        }
    }

    /// A choice that is not open is to carry on, and so is one of the task or the manoeuvre in hand.
    pub(super) fn commands(&mut self, situation: &Situation, choices: &[i64]) -> Vec<Command> {
        let (forward, army) = (self.forward(situation), choices[0] as usize);
        let is_in_hand =
            army >= 2 && self.manoeuvre == Some(army - 2) && self.tasks == [None; MOST_BODIES];
        let command = for_the_army(situation, army).filter(|command| match *command {
            Command::Manoeuvre(it) => !is_in_hand && situation.tasks_for(it).is_some(),
            _ => true,
        });
        let mut commands = Vec::from_iter(command);
        match commands.first() {
            Some(Command::Retreat) => return commands,
            Some(_) => (self.manoeuvre, self.tasks) = (Some(army - 2), [None; MOST_BODIES]),
            None => {}
        }
        for (slot, last) in self.tasks.iter_mut().enumerate() {
            let choice = choices[1 + slot] as usize;
            let (_, action) = BODY_ACTIONS[choice];
            let is_in_hand =
                matches!(action, BodyAction::Task(_)) && last.is_some_and(|it| it.0 == choice);
            let body = friend(situation, slot).filter(|_| !is_in_hand);
            if let Some(command) = body.and_then(|it| for_a_body(situation, forward, it, action)) {
                *last = Some((choice, situation.seconds));
                commands.push(command);
            }
        }
        commands
    }
}
