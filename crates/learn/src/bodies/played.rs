//! The General in an episode. Whoever commands the side is played, so a successor takes his place.

use warhive_scenario::{Input, OrderKind, Scenario, Side};
use warhive_sim::Battle;

use super::{
    actions::Command,
    memory::{MOST_BODIES, Memory},
};
use crate::{features::Features, officers::call_to_the_side};

/// He decides this often, in seconds, unless told otherwise.
pub const STEP: f32 = 60.0;

/// Why a side of this scenario cannot be played so.
pub fn check(scenario: &Scenario, side: Side) -> Result<(), String> {
    let (key, bodies) = (side.key(), scenario.groups(side).len());
    match () {
        _ if !scenario.settings.has_bouts() => {
            Err("control=\"bodies\" needs a battle of bouts".into())
        }
        _ if scenario.settings.doctrine(side).is_none() => {
            Err(format!("the {key} need a General who plans, to send their bodies tasks"))
        }
        _ if bodies > MOST_BODIES => {
            Err(format!("the {key} have {bodies} bodies, and there is room for {MOST_BODIES}"))
        }
        _ => Ok(()),
    }
}

pub fn observe(
    battle: &Battle,
    side: Side,
    memory: &mut Memory,
    features: &mut Features,
    mask: &mut Vec<i8>,
) {
    battle.with_situation(battle.commander(side), |situation| {
        memory.write_observation(situation, features);
        memory.write_mask(situation, mask);
    })
}

pub fn act(battle: &Battle, side: Side, memory: &mut Memory, choices: &[i64]) -> Vec<Input> {
    let officer = battle.commander(side);
    let commands = battle
        .with_situation(officer, |it| it.map_or(Vec::new(), |it| memory.commands(it, choices)));
    let input = |command| match command {
        Command::Retreat => call_to_the_side(battle, officer, OrderKind::Retreat),
        Command::Manoeuvre(manoeuvre) => Some(Input::Manoeuvre { officer, manoeuvre }),
        Command::Task(group, task) => Some(Input::Task { officer, group, task }),
        Command::Place(group, post) => Some(Input::Place { officer, group: Some(group), post }),
    };
    let taking = (!battle.briefing(officer).is_played).then_some(Input::TakeCommand(officer));
    taking.into_iter().chain(commands.into_iter().filter_map(input)).collect()
}
