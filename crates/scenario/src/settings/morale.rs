//! What shakes a side's units, and what becomes of those who run.

use crate::format::{Diagnostics, Node, settings};

settings! {
    pub struct MoraleSettings checked by check {
        enabled: bool,
        waver_below: f32 = 0.0..=10.0,
        rally_above: f32 = 0.0..=100.0,
        spread: f32 = 0.0..=0.9,
        range: f32 = 1.0..=30.0,
        danger_range: f32 = 1.0..=300.0,
        death: f32 = 0.0..=10.0,
        enemy_death: f32 = 0.0..=10.0,
        wounds: f32 = 0.0..=10.0,
        flank_blow: f32 = 0.0..=10.0,
        rear_blow: f32 = 0.0..=10.0,
        flight: f32 = 0.0..=10.0,
        distant_flight: f32 = 0.0..=1.0,
        enemy_flight: f32 = 0.0..=10.0,
        fatigue: f32 = 0.0..=10.0,
        captain_death: f32 = 0.0..=10.0,
        general_death: f32 = 0.0..=10.0,
        shaken: f32 = 0.0..=10.0,
        officer_near: f32 = 0.0..=10.0,
        ranks_behind: f32 = 0.0..=10.0,
        general_near: f32 = 0.0..=10.0,
        general_range: f32 = 0.0..=300.0,
        half_life: f32 = 1.0..=86_400.0,
        reaction: f32 = 0.1..=600.0,
        broken_share: f32 = 0.0..=1.0,
        quarter: f32 = 0.0..=1.0,
        pursuit_damage: f32 = 1.0..=100.0,
    }
}

impl MoraleSettings {
    fn check(&self, node: &Node, diagnostics: &mut Diagnostics) {
        diagnostics.require(
            self.rally_above >= self.waver_below,
            node.written_of(["rally_above", "waver_below"]),
            "`rally_above` must be at least `waver_below`",
        );
    }
}
