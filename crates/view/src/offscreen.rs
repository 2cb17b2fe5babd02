//! The window, drawn off screen, and `warhive shot`. It needs no display.

use std::{sync::mpsc, time::Duration};

use bevy::{
    camera::RenderTarget,
    prelude::*,
    render::{
        RenderPlugin,
        pipelined_rendering::PipelinedRenderingPlugin,
        render_resource::TextureFormat,
        view::screenshot::{Screenshot, ScreenshotCaptured},
    },
    time::TimeUpdateStrategy,
    window::ExitCondition,
    winit::WinitPlugin,
};
use warhive_scenario::{Scenario, ScenarioSource, UnitId};

use crate::{
    add_view,
    camera::{Framing, SIZE, Viewport},
    engine,
    graphics::Adapter,
    playback::Playback,
    screen::encode_png,
    session::Session,
};

/// Frames for shaders and textures to load, and for egui's layout to settle.
const FRAMES_TO_SETTLE: u32 = 12;

/// Frames to wait for the picture to come back from the adapter.
const FRAMES_TO_WAIT: u32 = 600;

pub struct OffscreenApp {
    pub app: App,
    canvas: Handle<Image>,
}

impl OffscreenApp {
    pub fn new(
        session: Session,
        size: UVec2,
        arrange: impl FnOnce(&mut World),
    ) -> Result<Self, String> {
        let adapter = Adapter::find()?;
        let mut app = App::new();
        app.add_plugins(
            engine()
                .set(WindowPlugin {
                    primary_window: None,
                    exit_condition: ExitCondition::DontExit,
                    ..default()
                })
                .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
                .disable::<WinitPlugin>()
                .disable::<PipelinedRenderingPlugin>()
                .disable::<bevy::app::TerminalCtrlCHandlerPlugin>(),
        );

        let camera = add_view(&mut app, session, Playback::new(None, true), &adapter);
        let canvas = Image::new_target_texture(size.x, size.y, TextureFormat::Rgba8UnormSrgb, None);
        let canvas = app.world_mut().resource_mut::<Assets<Image>>().add(canvas);
        app.world_mut().entity_mut(camera).insert(RenderTarget::from(canvas.clone()));
        arrange(app.world_mut());
        app.finish();
        app.cleanup();
        (0..FRAMES_TO_SETTLE).for_each(|_| app.update());
        Ok(Self { app, canvas })
    }

    /// Draws a frame in which this much time passes.
    pub fn capture(&mut self, passing: Duration) -> Result<Image, String> {
        let (sender, captures) = mpsc::channel();
        let keep = move |capture: On<ScreenshotCaptured>| drop(sender.send(capture.image.clone()));
        self.app.world_mut().spawn(Screenshot::image(self.canvas.clone())).observe(keep);
        let captured = (0..FRAMES_TO_WAIT).find_map(|frame| {
            self.app.insert_resource(TimeUpdateStrategy::ManualDuration(if frame == 0 {
                passing
            } else {
                Duration::ZERO
            }));
            self.app.update();
            captures.try_recv().ok()
        });
        captured.ok_or_else(|| "the graphics adapter drew nothing".into())
    }
}

pub struct ShotOptions {
    pub shows_grid: bool,
    pub shows_map: bool,
    /// The officer whose beliefs alone are shown.
    pub fog: Option<UnitId>,
    pub pick: Option<UnitId>,
}

/// A PNG of the battle at this many simulated seconds, or at its end if that comes first.
pub fn take_picture(
    source: ScenarioSource,
    scenario: &Scenario,
    seed: u64,
    seconds: f64,
    ShotOptions { shows_grid, shows_map, fog, pick }: ShotOptions,
) -> Result<Vec<u8>, String> {
    let mut session = Session::new(source, scenario, seed);
    while session.battle.outcome().is_none() && session.battle.seconds() < seconds {
        session.step();
        session.age(1.0 / session.battle.tick_rate() as f32);
    }
    // A still picture has all of the action, and no close-up.
    session.refresh();
    session.caption.age(f32::INFINITY);
    session.pick(pick);
    fog.into_iter().for_each(|officer| session.look_as(officer));
    let arrange = |world: &mut World| {
        world.resource_mut::<Viewport>().insists_on_map = shows_map.then_some(true);
        if shows_grid {
            let mut viewport = world.resource_mut::<Viewport>();
            (viewport.shows_grid, viewport.framing) = (true, Framing::WholeField);
            world.resource_mut::<Session>().briefing_seconds_left = 0.0;
        }
    };
    encode_png(OffscreenApp::new(session, SIZE, arrange)?.capture(Duration::ZERO)?)
}
