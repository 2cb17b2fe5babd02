//! Steps a battle inside another program's Bevy `App`.

use bevy::prelude::*;

use super::battle::Battle;
use crate::core::{Event, Events, Registry, Stage};

/// Steps the [`Battle`] resource in `Update`, in time with the app's `Time`, and sends each of its
/// events as a [`BattleEvent`]. It waits until you insert a battle, and it draws nothing: [`MirrorPlugin`](crate::mirror::MirrorPlugin) gives you entities to draw.
///
/// The battle keeps a world of its own, so nothing in your app can change how it goes except
/// through [`Battle::input`] and [`Battle::set_shared_state`].
#[derive(Clone, Copy, Debug, Default)]
pub struct WarhivePlugin;

/// The set in which the battle is stepped. Read the battle after it, and give it inputs before.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StepBattle;

/// Something that happened in one of this frame's ticks. A system that was added to the battle itself
/// reads those of the last tick.
#[derive(Message, Clone, Debug, Deref)]
pub struct BattleEvent(pub Event);

/// How fast [`WarhivePlugin`] runs the battle.
#[derive(Resource, Clone, Copy, Debug)]
pub struct BattleClock {
    /// Simulated seconds in each of the app's. It starts at 1, and 0 pauses.
    pub speed: f32,
    /// A battle that cannot keep up slows down, and not your frame rate. It starts at 16.
    pub max_ticks_per_frame: u32,
    /// The part of a tick that is owed.
    overstep: f64,
}

impl Default for BattleClock {
    fn default() -> Self {
        Self { speed: 1.0, max_ticks_per_frame: 16, overstep: 0.0 }
    }
}

impl BattleClock {
    /// How far the app is towards the next tick, from 0 to 1. For smooth motion, draw a unit this
    /// far from its `last_position` to its `position`.
    pub fn overstep_fraction(&self) -> f32 {
        self.overstep as f32
    }
}

impl Plugin for WarhivePlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<Time>()
            .init_resource::<BattleClock>()
            .add_message::<BattleEvent>()
            .add_systems(Update, step.run_if(resource_exists::<Battle>).in_set(StepBattle));
    }
}

fn step(
    time: Res<Time>,
    mut clock: ResMut<BattleClock>,
    mut battle: ResMut<Battle>,
    mut events: MessageWriter<BattleEvent>,
) {
    let ticks = time.delta_secs_f64() * f64::from(clock.speed) * f64::from(battle.tick_rate());
    let owed = clock.overstep + f64::min(ticks.max(0.0), clock.max_ticks_per_frame.into());
    clock.overstep = owed.fract();
    for _ in 0..owed as u32 {
        if battle.outcome().is_some() {
            break;
        }
        battle.step();
        events.write_batch(battle.events().iter().cloned().map(BattleEvent));
    }
}

/// A snapshot holds the last tick's events and no reader's place, so each tick has those and no others.
pub(super) fn register_event_messages(registry: &mut Registry) {
    fn send(events: Res<Events>, mut messages: ResMut<Messages<BattleEvent>>) {
        messages.clear();
        messages.write_batch(events.list.iter().cloned().map(BattleEvent));
    }
    registry.scratch::<Messages<BattleEvent>>();
    registry.first_system_if(|_| true, Stage::Input, send);
}
