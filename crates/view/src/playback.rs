//! Turns real time into ticks. Time that cannot be kept up with is dropped, never caught up.

use std::time::Duration;

use bevy::{platform::time::Instant, prelude::*};
use warhive_scenario::{ScenarioSource, Side};
use warhive_story::{LogEntry, Pace};

use crate::{frame_order::FrameSet, session::Session, speed_meter::SpeedMeter};

/// A frame may spend as long on ticks, after its first, as on all else, and at least this long.
const LEAST_BUDGET: Duration = Duration::from_millis(12);

/// It may spend at most this long.
const GREATEST_BUDGET: Duration = Duration::from_millis(72);

/// A longer frame than this, in seconds, is a stall or a sleeping laptop, and counts as this.
const LONGEST_FRAME: f32 = 0.25;

pub const SPEEDS: [f32; 11] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0, 128.0, 256.0];

/// What the overlay asks for. Its systems can run twice in a frame, so it never acts itself.
pub enum PlaybackRequest {
    Step,
    SkipToKeyEvent,
    Seek(u32),
    /// Pause at this entry's moment, with its officer picked.
    Explain(Box<LogEntry>),
    Rerun,
    NextSeed,
    /// The scenario as it was loaded, on this seed.
    Seed(u64),
    /// Start over with the same scenario under other overrides.
    Tune(ScenarioSource),
    Open(ScenarioSource),
    /// Open it paused, as the General of one side, with nothing shown that he does not know.
    Command(ScenarioSource, Side),
    /// Exchange the battle for this one of its branches.
    Branch(usize),
}

#[derive(Resource)]
pub struct Playback {
    pub speed: f32,
    /// Whether the user has set that. If not, `pace` does.
    pub is_speed_chosen: bool,
    pace: Pace,
    pub is_paused: bool,
    pub is_skipping: bool,
    /// The tick that it is on its way to.
    pub seeking: Option<u32>,
    pub request: Option<PlaybackRequest>,
    pub meter: SpeedMeter,
    /// How far the picture is from the tick before last to the last, from 0 to 1.
    pub blend: f32,
}

impl Playback {
    pub fn new(speed: Option<f32>, is_paused: bool) -> Self {
        Self {
            speed: speed.unwrap_or(1.0),
            is_speed_chosen: speed.is_some(),
            pace: Pace::default(),
            is_paused,
            is_skipping: false,
            seeking: None,
            request: None,
            meter: SpeedMeter::default(),
            blend: 1.0,
        }
    }

    pub fn chosen_speed(&self) -> Option<f32> {
        self.is_speed_chosen.then_some(self.speed)
    }

    pub fn choose_speed(&mut self, speed: f32) {
        (self.speed, self.is_speed_chosen) = (speed, true);
    }

    /// Moves to the next speed up, or down, the list.
    pub fn shift_speed(&mut self, is_faster: bool) {
        let next = match is_faster {
            true => SPEEDS.into_iter().find(|&speed| speed > self.speed),
            false => SPEEDS.into_iter().rfind(|&speed| speed < self.speed),
        };
        self.choose_speed(next.unwrap_or(self.speed));
    }

    fn seek(&mut self, tick: u32, session: &mut Session) {
        session.jump_towards(tick);
        self.seeking = Some(tick);
    }

    fn apply_request(&mut self, request: PlaybackRequest, session: &mut Session) {
        let before = session.number;
        self.is_skipping = matches!(request, PlaybackRequest::SkipToKeyEvent) && !self.is_skipping;
        self.seeking = None;
        match request {
            PlaybackRequest::Seek(tick) => self.seek(tick, session),
            PlaybackRequest::Explain(entry) => {
                session.pick(entry.event.unit);
                self.seek(entry.event.tick, session);
                (self.is_paused, session.explained) = (true, Some(*entry));
            }
            PlaybackRequest::Step => {
                session.step();
                (self.is_paused, self.blend) = (true, 1.0);
            }
            // What is on show is about to be old news.
            PlaybackRequest::SkipToKeyEvent => session.age(f32::INFINITY),
            PlaybackRequest::Rerun => session.rerun(),
            PlaybackRequest::Tune(source) => session.reload(Some(source)),
            PlaybackRequest::NextSeed => session.next_seed(),
            PlaybackRequest::Seed(seed) => session.replay(seed),
            PlaybackRequest::Open(source) => session.open(source),
            PlaybackRequest::Command(source, side) => {
                session.open(source);
                if session.number != before {
                    let refusal = session.take_command(session.battle.commander(side)).err();
                    (session.notice, self.is_paused) =
                        (refusal.map(|why| format!("Not done: {why}")), true);
                }
            }
            PlaybackRequest::Branch(index) => {
                if let Some(tick) = session.switch_to(index) {
                    self.seek(tick, session);
                    self.is_paused = true;
                }
            }
        }
        if session.number != before {
            self.blend = 1.0;
        }
    }

    /// Runs the ticks of a frame that took `seconds`, for as long as `has_time` says so.
    pub(crate) fn play(
        &mut self,
        session: &mut Session,
        seconds: f32,
        has_time: impl Fn() -> bool,
    ) {
        if let Some(request) = self.request.take() {
            self.apply_request(request, session);
        }
        if let Some(tick) = self.seeking {
            let is_short = |session: &Session| {
                session.battle.tick() < tick && session.battle.outcome().is_none()
            };
            while is_short(session) {
                // Only the last tick's calls are news.
                session.age(f32::INFINITY);
                session.step();
                if !has_time() {
                    break;
                }
            }
            (self.seeking, self.blend) = (is_short(session).then_some(tick), 1.0);
            return;
        }
        if self.is_skipping {
            while self.is_skipping {
                self.is_skipping = !session.step();
                if !has_time() {
                    break;
                }
            }
            self.blend = 1.0;
            return;
        }
        if self.is_paused {
            return;
        }
        let (is_stalled, seconds) = (seconds > LONGEST_FRAME, seconds.min(LONGEST_FRAME));
        session.age(seconds);
        let paced = self.pace.speed(&session.battle, seconds);
        self.speed = self.chosen_speed().unwrap_or(paced);
        let owed = self.blend + seconds * self.speed * session.battle.tick_rate() as f32;
        let mut due = (owed.ceil() as u32).saturating_sub(1);
        let mut run = 0;
        while run < due && session.battle.outcome().is_none() && (run == 0 || has_time()) {
            session.step();
            run += 1;
            if self.pace.follow(&session.battle) && !self.is_speed_chosen {
                due = run;
            }
        }
        let is_over = session.battle.outcome().is_some();
        self.blend = if run < due || is_over { 1.0 } else { (owed - due as f32).min(1.0) };
        self.meter.has_lagged |= (run < due || is_stalled) && !is_over;
    }
}

pub fn plugin(app: &mut App) {
    app.add_systems(Update, play.in_set(FrameSet::Step));
}

fn play(
    time: Res<Time<Real>>,
    mut playback: ResMut<Playback>,
    mut session: ResMut<Session>,
    mut stepping: Local<Duration>,
) {
    let started = Instant::now();
    // Nothing worth seeing is drawn during a seek, so the ticks get most of the frame.
    let budget = match playback.seeking {
        Some(_) => GREATEST_BUDGET,
        None => time.delta().saturating_sub(*stepping).clamp(LEAST_BUDGET, GREATEST_BUDGET),
    };
    let is_plain_play = !(playback.is_paused || playback.is_skipping)
        && playback.request.is_none()
        && playback.seeking.is_none();
    playback.seeking.take_if(|_| session.battle.tick() == 0 && session.history.furthest().0 == 0);
    playback.play(&mut session, time.delta_secs(), || started.elapsed() < budget);
    session.refresh();
    *stepping = started.elapsed();
    match is_plain_play && session.battle.outcome().is_none() {
        true => playback.meter.count(&session, time.elapsed()),
        false => playback.meter.interrupt(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn session() -> Session {
        let source = ScenarioSource::built_in("last-stand");
        Session::new(source.clone(), &source.load().unwrap(), 1)
    }

    fn ticks_after(speed: f32, frames: &[f32], has_time: bool) -> u32 {
        let (mut playback, mut session) = (Playback::new(Some(speed), false), session());
        frames.iter().for_each(|&seconds| playback.play(&mut session, seconds, || has_time));
        session.battle.tick()
    }

    #[test]
    fn a_second_of_frames_runs_the_speeds_worth_of_ticks() {
        let second = [1.0 / 64.0; 64];
        assert_eq!([0.25, 1.0, 16.0].map(|speed| ticks_after(speed, &second, true)), [5, 20, 320]);
    }

    #[test]
    fn an_hour_asleep_is_dropped() {
        assert_eq!(ticks_after(1.0, &[3_600.0, 0.0, 0.0], true), 5);
    }

    #[test]
    fn ticks_beyond_the_budget_are_dropped_and_not_owed() {
        assert_eq!(ticks_after(64.0, &[0.1, 0.0, 0.0], false), 1);
    }

    #[test]
    fn a_step_is_one_tick_and_a_skip_stops_at_the_first_key_event() {
        let (mut playback, mut session) = (Playback::new(Some(1.0), false), session());
        playback.request = Some(PlaybackRequest::Step);
        playback.play(&mut session, 0.2, || true);
        assert!(playback.is_paused && session.battle.tick() == 1);

        playback.request = Some(PlaybackRequest::SkipToKeyEvent);
        playback.play(&mut session, 0.2, || false);
        assert!(playback.is_skipping && session.battle.tick() == 2);
        playback.play(&mut session, 0.2, || true);
        let first_key = &session.history.log().iter().find(|it| it.line.is_key).unwrap().line;
        assert!(!playback.is_skipping && first_key.seconds == session.battle.seconds());
    }

    #[test]
    fn under_fog_a_skip_stops_at_each_piece_of_news_and_not_only_at_the_defeat() {
        let (mut playback, mut session) = (Playback::new(Some(1.0), false), session());
        playback.request =
            Some(PlaybackRequest::Command(ScenarioSource::built_in("generals"), Side::Defenders));
        playback.play(&mut session, 0.2, || true);
        assert!(playback.is_paused && session.battle.tick() == 0 && session.fog().is_some());

        let (mut engaged, mut lost) = (Vec::new(), 0);
        while session.fog().is_some() && !session.battle.side(Side::Defenders).retreating {
            playback.request = Some(PlaybackRequest::SkipToKeyEvent);
            playback.play(&mut session, 0.2, || true);
            let Some(fog) = session.fog() else { break };
            engaged.push(fog.field.friends.iter().filter(|it| it.shape.is_engaged).count());
            lost = lost.max(fog.lost.len());
        }
        assert!(engaged.iter().filter(|&&it| it > 0).count() >= 3, "{engaged:?}");
        assert!(lost > 0, "a body that broke is still accounted for");
        session.jump_towards(0);
        session.refresh();
        assert!(session.command().unwrap().lost.is_empty());
    }
}
