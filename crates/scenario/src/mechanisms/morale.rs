//! Morale: when it is on, and which settings are idle without it.

use super::idle::IdleSettings;
use crate::settings::{Settings, Side};

impl Settings {
    pub fn has_morale(&self) -> bool {
        Side::BOTH.into_iter().any(|side| self.army(side).morale.enabled)
    }
}

pub fn mark_idle(idle: &mut IdleSettings, side: Side) {
    let settings = idle.settings;
    let (army, morale) = (settings.army(side), idle.at(&[side.key(), "morale"]));
    let off = "morale is off. `morale.enabled: true` turns it on";
    idle.when_all_but(!army.morale.enabled, morale, "enabled quarter pursuit_damage", off);
    let never_routs = !settings.army(side.enemy()).morale.enabled;
    let cause = if army.morale.enabled { "the enemy's morale is off" } else { off };
    idle.when(never_routs, morale, "quarter pursuit_damage", cause);
}
