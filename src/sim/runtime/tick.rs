//! Builds the schedule of one tick from the registered systems.

use std::time::{Duration, Instant};

use bevy::{
    ecs::schedule::{LogLevel, ScheduleBuildSettings, ScheduleLabel, SingleThreadedExecutor},
    prelude::*,
};

use crate::sim::core::{Registry, Stage};

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct OneTick;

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

/// One entry among the registry's systems.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Entry(usize);

pub fn tick_schedule(registry: &Registry) -> Schedule {
    let mut schedule = Schedule::new(OneTick);
    // The systems form a chain, so the heavy ones share out their own work instead.
    schedule.set_executor(SingleThreadedExecutor::new());
    schedule.set_build_settings(ScheduleBuildSettings {
        ambiguity_detection: LogLevel::Error,
        ..default()
    });
    let mut entries = 0;
    for &stage in Stage::ALL {
        let own = registry.systems.iter().filter(|(own, _)| *own == stage);
        let lap = move |mut watch: ResMut<Stopwatch>| watch.lap(stage);
        for systems in own.map(|(_, make)| make()).chain([lap.into_configs()]) {
            entries += 1;
            schedule.configure_sets(Entry(entries).after(Entry(entries - 1)));
            schedule.add_systems(systems.in_set(Entry(entries)));
        }
    }
    schedule
}
