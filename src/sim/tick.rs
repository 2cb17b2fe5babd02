//! The order of one tick.

use std::time::{Duration, Instant};

use bevy::{
    ecs::schedule::{LogLevel, ScheduleBuildSettings, ScheduleLabel, SingleThreadedExecutor},
    prelude::*,
};

use super::{agent, clock, combat, command, deploy, input, intervention, outbox, referee, world};

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct OneTick;

/// The stages of a tick, in order. They follow the paper's agent architecture.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stage {
    /// A person's inputs enter. Units look at the world as the last tick left it, and write
    /// what they see on their private blackboards. It moves their morale.
    Sense,
    /// Messages arrive, and reports set out.
    Communicate,
    /// Officers weigh what they believe, and give orders.
    Assess,
    /// The director weighs orders and percepts, and picks a state and a plan.
    Direct,
    /// The plan resolves to one axiom, which states an intent.
    Plan,
    /// The experts propose how to steer.
    Advise,
    /// The unifier merges the proposals into the virtual controller.
    Unify,
    /// The `SyncManager` pairs attackers with their targets.
    Sync,
    /// Blows and missiles land, and bodies move.
    Act,
    /// Gathering, scavenging, healing and recruiting.
    Supply,
    /// The new state is published, outputs are carried out, and the battle may end.
    Conclude,
}

impl Stage {
    /// Every stage, in order.
    pub const ALL: &[Self] = {
        use Stage::*;
        &[Sense, Communicate, Assess, Direct, Plan, Advise, Unify, Sync, Act, Supply, Conclude]
    };
}

/// The real time spent in each stage. It is no part of the battle's state.
#[derive(Resource, Default)]
pub struct Stopwatch {
    pub last_lap: Option<Instant>,
    pub totals: [Duration; Stage::ALL.len()],
}

impl Stopwatch {
    fn lap(&mut self, stage: Stage) {
        let now = Instant::now();
        self.totals[stage as usize] +=
            self.last_lap.replace(now).map_or(Duration::ZERO, |last| now - last);
    }
}

pub fn schedule() -> Schedule {
    use Stage::*;

    let mut schedule = Schedule::new(OneTick);
    // The stages form a chain, so heavy systems share out their own work instead.
    schedule.set_executor(SingleThreadedExecutor::new());
    schedule.set_build_settings(ScheduleBuildSettings {
        ambiguity_detection: LogLevel::Error,
        ..default()
    });
    for (index, &stage) in Stage::ALL.iter().enumerate() {
        let lap = (move |mut watch: ResMut<Stopwatch>| watch.lap(stage)).after(stage);
        match Stage::ALL.get(index + 1) {
            Some(&next) => {
                schedule.configure_sets((stage, next).chain()).add_systems(lap.before(next))
            }
            None => schedule.add_systems(lap),
        };
    }
    schedule.add_systems((
        (
            clock::advance,
            agent::attention::take_turns,
            intervention::intervene,
            input::obey,
            agent::sensing::look,
            command::census::count,
            agent::nerve::feel,
        )
            .chain()
            .in_set(Sense),
        (command::post::deliver, command::chain::hear_bulletins, command::reports::report)
            .chain()
            .in_set(Communicate),
        // An heir takes command first, so that his retreat is the whole side's.
        (
            command::succession::succeed,
            command::captain::lead,
            command::conduct::command,
            command::swarm::call,
        )
            .chain()
            .in_set(Assess),
        agent::director::direct.in_set(Direct),
        agent::execution::run_plans.in_set(Plan),
        agent::experts::advise.in_set(Advise),
        agent::controller::unify.in_set(Unify),
        combat::exchange::pair_up.in_set(Sync),
        // Blows first: they were paired on the positions that movement is about to change.
        (
            combat::exchange::land_blows,
            combat::missiles::land,
            combat::missiles::loose,
            world::movement::move_bodies,
        )
            .chain()
            .in_set(Act),
        (world::economy::work, deploy::recruit).chain().in_set(Supply),
        // Letters are carried over the distances that were just published.
        (world::crowd::publish, outbox::dispatch, world::economy::heap_remains, referee::conclude)
            .chain()
            .in_set(Conclude),
    ));
    schedule
}
