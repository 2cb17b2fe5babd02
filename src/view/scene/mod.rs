//! The field, drawn as three meshes: the grass, the scenery, and all that moves.
//!
//! The last is rebuilt each frame from one atlas, so an army costs one draw call.

mod atlas;
mod canvas;
mod country;
mod effects;
mod figures;
mod grass;
mod landmarks;
mod noise;
mod scenery;
mod stone;

use bevy::{camera::visibility::NoFrustumCulling, prelude::*, sprite_render::AlphaMode2d};

use canvas::Canvas;
pub use effects::Effects;

use super::{Frame, Playback, Session, camera::Lens};

/// What the drawing of one frame needs to know.
struct Moment {
    /// Simulated seconds, between two ticks.
    seconds: f32,
    /// How far from the tick before last to the last.
    blend: f32,
    /// Real seconds, for flags and flames, which move even when the battle does not.
    breeze: f32,
    /// Logical pixels for each metre.
    zoom: f32,
    view: Rect,
}

#[derive(Resource)]
struct Layers {
    grass: Handle<Mesh>,
    scenery: Handle<Mesh>,
    moving: Handle<Mesh>,
    /// The battle whose grass and scenery they hold.
    drawn_for: Option<u32>,
}

pub fn plugin(app: &mut App) {
    app.insert_resource(ClearColor(grass::FOREST_FLOOR.into()))
        .add_systems(Startup, spawn_layers)
        .add_systems(Update, draw.in_set(Frame::Draw));
}

fn spawn_layers(
    mut commands: Commands,
    meshes: Res<Assets<Mesh>>,
    mut images: ResMut<Assets<Image>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
) {
    let mut material = |image, alpha_mode| {
        materials.add(ColorMaterial { texture: Some(images.add(image)), alpha_mode, ..default() })
    };
    let blades = material(grass::texture(), AlphaMode2d::Opaque);
    let sprites = material(atlas::texture(), AlphaMode2d::Blend);
    let mut layer = |material: &Handle<ColorMaterial>, depth| {
        let mesh = meshes.reserve_handle();
        let place = Transform::from_xyz(0.0, 0.0, depth);
        commands.spawn((
            Mesh2d(mesh.clone()),
            MeshMaterial2d(material.clone()),
            place,
            NoFrustumCulling,
        ));
        mesh
    };
    let layers = Layers {
        grass: layer(&blades, 0.0),
        scenery: layer(&sprites, 1.0),
        moving: layer(&sprites, 2.0),
        drawn_for: None,
    };
    commands.insert_resource(layers);
}

fn draw(
    time: Res<Time<Real>>,
    session: Res<Session>,
    playback: Res<Playback>,
    lens: Res<Lens>,
    mut layers: ResMut<Layers>,
    mut meshes: ResMut<Assets<Mesh>>,
) -> Result {
    let battle = &session.battle;
    if layers.drawn_for.replace(session.number) != Some(session.number) {
        meshes.insert(&layers.grass, grass::paint(battle).into_mesh())?;
        meshes.insert(&layers.scenery, scenery::paint(battle).into_mesh())?;
    }
    let moment = Moment {
        seconds: (battle.tick() as f32 - 1.0 + playback.blend) / battle.tick_rate() as f32,
        blend: playback.blend,
        breeze: time.elapsed_secs_wrapped(),
        zoom: lens.zoom,
        view: lens.view(),
    };
    let mut canvas = Canvas::default();
    landmarks::paint(&mut canvas, battle, &moment);
    figures::paint(&mut canvas, battle, &moment);
    session.effects.paint(&mut canvas, &moment);
    meshes.insert(&layers.moving, canvas.into_mesh())?;
    Ok(())
}
