//! Which units the learning agents play.

use warhive_scenario::{Rank, Side, UnitId};
use warhive_sim::Battle;

/// Whom the agents play.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Control {
    /// The General, and the officers of wings and bodies on so many levels, his own included.
    Officers {
        /// With 1, only Generals are played.
        levels: u8,
    },
    /// Whoever commands the side, who gives each body a task.
    Bodies,
    /// Every unit that is deployed.
    Units {
        /// Whether an action is a stick and buttons, and not one of a list.
        is_continuous: bool,
    },
}

/// One who is played.
#[derive(Clone, Debug)]
pub struct PlayedUnit {
    /// As `defenders_0`, who is the General.
    pub name: String,
    /// What he is, in words.
    pub title: String,
    /// His unit.
    pub id: UnitId,
    /// His side.
    pub side: Side,
}

pub fn agents(battle: &Battle, side: Side, control: Control) -> impl Iterator<Item = PlayedUnit> {
    let chain = &battle.scenario().orders_of_battle[side].chain;
    battle.units().filter(move |it| it.side == side).filter_map(move |unit| {
        // An officer who has both a wing and a body is known by the wing.
        let command = chain
            .commands
            .iter()
            .rfind(|it| it.officer == unit.id)
            .filter(|_| unit.rank == Rank::Captain);
        let is_played = match control {
            Control::Officers { levels } => {
                (unit.rank == Rank::General || command.is_some())
                    && unit.level.is_some_and(|it| it < levels)
            }
            Control::Bodies => unit.rank == Rank::General,
            Control::Units { .. } => true,
        };
        is_played.then(|| PlayedUnit {
            name: format!("{}_{}", side.key(), unit.number - 1),
            title: command.map_or(unit.name(), |it| format!("{}, of the {}", unit.name(), it.name)),
            id: unit.id,
            side,
        })
    })
}
