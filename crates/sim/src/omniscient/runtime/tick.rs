//! Builds the schedule of one tick from the registered systems.

use std::time::Duration;

use bevy::{
    ecs::{
        schedule::{
            LogLevel, ScheduleBuildSettings, ScheduleConfigs, ScheduleLabel, SingleThreadedExecutor,
        },
        system::ScheduleSystem,
    },
    platform::time::Instant,
    prelude::*,
};

use crate::core::{Registry, Rules, Stage};

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct TickSchedule;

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

/// One link in the chain of a tick: a built-in system, or all that were added to one stage.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct ScheduleLink(usize);

/// With a [`Stopwatch`] in the world, it times its stages.
pub fn tick_schedule(registry: &Registry, world: &World) -> Schedule {
    let rules = world.resource::<Rules>();
    let mut schedule = Schedule::new(TickSchedule);
    // The systems form a chain, so the heavy ones share out their own work instead.
    schedule.set_executor(SingleThreadedExecutor::new());
    schedule.set_build_settings(ScheduleBuildSettings {
        ambiguity_detection: LogLevel::Error,
        report_sets: false,
        ..default()
    });
    let mut entries = 0;
    let mut add_entry = |systems: Vec<ScheduleConfigs<ScheduleSystem>>| {
        entries += 1;
        schedule.configure_sets(ScheduleLink(entries).after(ScheduleLink(entries - 1)));
        systems
            .into_iter()
            .for_each(|it| _ = schedule.add_systems(it.in_set(ScheduleLink(entries))));
    };
    for &stage in Stage::ALL {
        let built_in =
            registry.systems.iter().filter(|it| it.stage == stage && (it.is_needed)(rules));
        built_in.for_each(|it| add_entry(vec![(it.make)()]));
        add_entry(
            registry
                .added_systems
                .iter()
                .filter(|(at, _)| *at == stage)
                .map(|(_, make)| make())
                .collect(),
        );
        if world.contains_resource::<Stopwatch>() {
            add_entry(vec![(move |mut watch: ResMut<Stopwatch>| watch.lap(stage)).into_configs()]);
        }
    }
    registry.closing_systems.iter().for_each(|make| add_entry(vec![make()]));
    schedule
}
