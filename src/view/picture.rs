//! `warhive shot`: the window's scene and overlay, drawn off screen. It needs no display.

use std::{io::Cursor, sync::mpsc};

use bevy::{
    camera::RenderTarget,
    prelude::*,
    render::{
        RenderPlugin,
        pipelined_rendering::PipelinedRenderingPlugin,
        render_resource::TextureFormat,
        view::screenshot::{Screenshot, ScreenshotCaptured},
    },
    window::ExitCondition,
    winit::WinitPlugin,
};

use super::{
    Adapter, Playback, SIZE, Session, add_view,
    camera::{Framing, Lens},
    engine,
};
use crate::scenario::{Scenario, ScenarioSource};

/// Frames for shaders and textures to load, and for egui's layout to settle.
const FRAMES_TO_SETTLE: u32 = 12;

/// Frames to wait for the picture to come back from the adapter.
const FRAMES_TO_WAIT: u32 = 600;

/// A PNG of the battle at this many simulated seconds, or at its end if that comes first.
pub fn take_picture(
    source: ScenarioSource,
    scenario: &Scenario,
    seed: u64,
    seconds: f64,
    shows_grid: bool,
) -> Result<Vec<u8>, String> {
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

    let mut session = Session::new(source, scenario, seed);
    while session.battle.outcome().is_none() && session.battle.seconds() < seconds {
        session.step();
        session.age(1.0 / session.battle.tick_rate() as f32);
    }
    let camera = add_view(&mut app, session, Playback::new(1.0, true), &adapter);
    if shows_grid {
        let mut lens = app.world_mut().resource_mut::<Lens>();
        (lens.shows_grid, lens.framing) = (true, Framing::WholeField);
        app.world_mut().resource_mut::<Session>().briefing_seconds_left = 0.0;
    }
    let canvas = Image::new_target_texture(SIZE.x, SIZE.y, TextureFormat::Rgba8UnormSrgb, None);
    let canvas = app.world_mut().resource_mut::<Assets<Image>>().add(canvas);
    app.world_mut().entity_mut(camera).insert(RenderTarget::from(canvas.clone()));
    app.finish();
    app.cleanup();
    (0..FRAMES_TO_SETTLE).for_each(|_| app.update());

    let (sender, captures) = mpsc::channel();
    let keep = move |capture: On<ScreenshotCaptured>| drop(sender.send(capture.image.clone()));
    app.world_mut().spawn(Screenshot::image(canvas)).observe(keep);
    let captured = (0..FRAMES_TO_WAIT).find_map(|_| {
        app.update();
        captures.try_recv().ok()
    });

    let picture = captured.ok_or("the graphics adapter drew nothing")?;
    let picture = picture.try_into_dynamic().map_err(|error| error.to_string())?.into_rgb8();
    let mut png = Cursor::new(Vec::new());
    picture.write_to(&mut png, image::ImageFormat::Png).map_err(|error| error.to_string())?;
    Ok(png.into_inner())
}
