//! Measures the speed really reached, and where the time goes.

use std::time::Duration;

use warhive_sim::Stage;

use crate::session::Session;

/// Each reading is the mean over this long.
const PERIOD: Duration = Duration::from_secs(1);

#[derive(Clone, Debug, Default)]
pub struct SpeedReport {
    /// Simulated seconds for each real one.
    pub speed: f32,
    /// Whether that fell short of the speed asked for.
    pub has_lagged: bool,
    pub frames_a_second: f32,
    pub steps_a_second: f32,
    /// Each stage's milliseconds in one tick.
    pub stages: Vec<(Stage, f32)>,
}

/// The running totals that a reading is the difference of.
struct Totals {
    battle: u32,
    real: Duration,
    tick: u32,
    steps: u64,
    stages: Vec<Duration>,
}

#[derive(Default)]
pub struct SpeedMeter {
    /// The last period in which the battle played without a break.
    pub report: Option<SpeedReport>,
    /// Whether a frame of the period under way has dropped any time.
    pub has_lagged: bool,
    start: Option<Totals>,
    frames: u32,
}

impl SpeedMeter {
    /// Drops the period under way.
    pub fn interrupt(&mut self) {
        self.start = None;
    }

    /// Counts a frame of play that ended at this real time.
    pub fn count(&mut self, session: &Session, real: Duration) {
        let battle = &session.battle;
        self.frames += 1;
        self.start.take_if(|start| start.battle != session.number || start.tick > battle.tick());
        if self.start.as_ref().is_some_and(|start| real - start.real < PERIOD) {
            return;
        }
        let stages = Stage::ALL.iter().map(|&stage| battle.time_in(stage)).collect();
        let (tick, steps) = (battle.tick(), battle.agent_steps());
        let now = Totals { battle: session.number, real, tick, steps, stages };
        if let Some(start) = &self.start {
            let (seconds, ticks) = ((real - start.real).as_secs_f32(), (tick - start.tick) as f32);
            let each = |(index, &stage): (usize, _)| {
                let spent = now.stages[index].saturating_sub(start.stages[index]);
                (stage, 1e3 * spent.as_secs_f32() / ticks.max(1.0))
            };
            self.report = Some(SpeedReport {
                speed: ticks / battle.tick_rate() as f32 / seconds,
                has_lagged: self.has_lagged,
                frames_a_second: self.frames as f32 / seconds,
                steps_a_second: (steps - start.steps) as f32 / seconds,
                stages: Stage::ALL.iter().enumerate().map(each).collect(),
            });
        }
        (self.start, self.frames, self.has_lagged) = (Some(now), 0, false);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use warhive_scenario::ScenarioSource;

    #[test]
    fn the_speed_shown_is_that_of_the_ticks_really_run() {
        let source = ScenarioSource::built_in("pitched");
        let mut session = Session::new(source.clone(), &source.load().unwrap(), 1);
        let mut meter = SpeedMeter::default();
        for frame in 0..=4 {
            (0..3).for_each(|_| _ = session.step());
            meter.count(&session, frame * PERIOD / 4);
        }
        let report = meter.report.unwrap();
        assert_eq!(
            (report.speed, report.frames_a_second, report.steps_a_second),
            (0.6, 4.0, 1_200.0)
        );
    }
}
