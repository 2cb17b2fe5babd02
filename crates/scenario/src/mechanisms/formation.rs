//! Formations: who is drilled, and which settings are idle for those who are not.

use super::idle::IdleSettings;
use crate::{
    format::is_same_name,
    settings::{Mode, Opening, PAPER, Settings, Side},
};

impl Settings {
    /// Whether a side's bodies of troops keep their ranks. A leaderless side has the drill of a led
    /// one, so that the two differ only in their officers.
    pub fn is_drilled(&self, side: Side) -> bool {
        let army = self.army(side);
        let has_doctrine =
            army.command.doctrine.as_ref().is_some_and(|it| !is_same_name(it, PAPER));
        let is_usual =
            (self.opening == Opening::Pitched || has_doctrine) && army.command.mode != Mode::Random;
        army.formation.drilled.unwrap_or(is_usual)
    }
}

pub fn mark_idle(idle: &mut IdleSettings, side: Side) {
    let settings = idle.settings;
    let is_loose = !settings.is_drilled(side);
    let cause = "the side does not keep its ranks. `formation.drilled: true` has it do so";
    let formation = idle.at(&[side.key(), "formation"]);
    idle.when(is_loose, formation, "dormancy about_turn cover cramp brace cohesion", cause);
    idle.when(is_loose, idle.at(&[side.key(), "morale"]), "ranks_behind", cause);
}
