//! The field, drawn as a few meshes: the grass, its relief and tufts, the scenery, and all that moves.
//!
//! The last is rebuilt each frame from one atlas, so an army costs one draw call. From afar, a
//! large one is a picture of specks instead.

mod atlas;
mod canvas;
mod distant_units;
mod effects;
mod grass;
mod landmarks;
mod moment;
mod noise;
mod relief;
mod rocks;
mod scenery;
mod terrain;
mod units;

use bevy::{
    asset::RenderAssetUsages,
    camera::visibility::NoFrustumCulling,
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
    sprite_render::AlphaMode2d,
};
use warhive_maps::paper_picture;
use warhive_scenario::Side;
use warhive_terrain::Land;

use canvas::Canvas;
use moment::Moment;
pub use units::banner_of;

use crate::{camera::Viewport, frame_order::Frame, playback::Playback, session::Session};

/// Below this zoom, in logical pixels a metre, tufts are too small to see.
const TUFT_ZOOM: f32 = 2.0;

/// The pixels along the longer side of the staff map's ground.
const PAPER: f32 = 1_800.0;

struct Layer {
    entity: Entity,
    mesh: Handle<Mesh>,
}

/// A texture that is drawn again from time to time, and the material that uses it.
struct Picture(Handle<Image>, Handle<ColorMaterial>);

impl Picture {
    fn replace(
        &self,
        new: Image,
        images: &mut Assets<Image>,
        materials: &mut Assets<ColorMaterial>,
    ) -> Result {
        let Self(image, material) = self;
        images.insert(image, new)?;
        // A material keeps its old texture until it is itself changed.
        materials.get_mut(material).into_iter().for_each(|mut it| it.texture = Some(image.clone()));
        Ok(())
    }
}

#[derive(Resource)]
struct Layers {
    grass: Layer,
    shading: Layer,
    contours: Layer,
    tufts: Layer,
    scenery: Layer,
    specks: Layer,
    moving: Layer,
    /// The staff map's ground, which covers all the rest.
    paper: Layer,
    paper_picture: Picture,
    paper_for: Option<u32>,
    specks_picture: Picture,
    shading_picture: Picture,
    sheet: Picture,
    /// What the sheet was drawn with.
    livery: Option<atlas::Livery>,
    /// The battle whose grass and scenery they hold.
    drawn_for: Option<u32>,
    has_contours: bool,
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
        materials.add(ColorMaterial { texture: Some(image), alpha_mode, ..default() })
    };
    let blades = material(images.add(grass::texture()), AlphaMode2d::Opaque);
    let sheet = images.add(Image::transparent());
    let sprites = material(sheet.clone(), AlphaMode2d::Blend);
    let picture = images.add(Image::transparent());
    let specks = material(picture.clone(), AlphaMode2d::Blend);
    let shades = images.add(Image::transparent());
    let shading = material(shades.clone(), AlphaMode2d::Blend);
    let chart = images.add(Image::transparent());
    let paper = material(chart.clone(), AlphaMode2d::Blend);
    let lines = materials.add(ColorMaterial { alpha_mode: AlphaMode2d::Blend, ..default() });
    let mut layer = |material: &Handle<ColorMaterial>, depth| {
        let mesh = meshes.reserve_handle();
        let place = Transform::from_xyz(0.0, 0.0, depth);
        let parts = (Mesh2d(mesh.clone()), MeshMaterial2d(material.clone()), place);
        Layer { entity: commands.spawn((parts, NoFrustumCulling)).id(), mesh }
    };
    let layers = Layers {
        grass: layer(&blades, 0.0),
        shading: layer(&shading, 0.3),
        contours: layer(&lines, 0.6),
        tufts: layer(&sprites, 1.0),
        scenery: layer(&sprites, 2.0),
        specks: layer(&specks, 3.0),
        moving: layer(&sprites, 4.0),
        paper: layer(&paper, 5.0),
        paper_picture: Picture(chart, paper),
        paper_for: None,
        specks_picture: Picture(picture, specks),
        shading_picture: Picture(shades, shading),
        sheet: Picture(sheet, sprites),
        livery: None,
        drawn_for: None,
        has_contours: false,
    };
    commands.insert_resource(layers);
}

/// A mesh that stretches a picture over some ground.
fn frame(Rect { min, max }: Rect) -> Mesh {
    let (corners, mut frame) = ([Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y], Canvas::default());
    frame.fan(corners.map(|it| (min + it * (max - min), it, LinearRgba::WHITE)));
    frame.into_mesh()
}

fn paper(land: &Land) -> Result<Image, String> {
    let pixels = paper_picture(land, PAPER)?;
    let size = Extent3d { width: pixels.width(), height: pixels.height(), ..default() };
    // A mesh's picture has its first row in the south.
    let rows = pixels.data().chunks(4 * size.width as usize).rev().flatten().copied().collect();
    Ok(Image::new(
        size,
        TextureDimension::D2,
        rows,
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::RENDER_WORLD,
    ))
}

fn draw(
    device: Res<bevy::render::renderer::RenderDevice>,
    time: Res<Time<Real>>,
    (session, playback, viewport): (Res<Session>, Res<Playback>, Res<Viewport>),
    mut layers: ResMut<Layers>,
    mut visibilities: Query<&mut Visibility>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut images: ResMut<Assets<Image>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
) -> Result {
    let battle = &session.battle;
    let armies = Side::BOTH.map(|side| battle.scenario().settings.army(side));
    let livery = armies.map(|army| (army.building, army.colour));
    if layers.livery.replace(livery) != Some(livery) {
        layers.sheet.replace(
            atlas::texture(livery, device.limits().max_texture_dimension_2d),
            &mut images,
            &mut materials,
        )?;
    }
    if layers.drawn_for.replace(session.number) != Some(session.number) {
        meshes.insert(&layers.grass.mesh, grass::paint(battle).into_mesh())?;
        meshes.insert(&layers.tufts.mesh, scenery::tufts(battle).into_mesh())?;
        meshes.insert(&layers.scenery.mesh, scenery::paint(battle).into_mesh())?;
        let land = &battle.terrain().land;
        meshes.insert(&layers.shading.mesh, frame(Rect::from_corners(Vec2::ZERO, land.size)))?;
        layers.shading_picture.replace(relief::shading(land), &mut images, &mut materials)?;
        let contours = relief::contours(land);
        layers.has_contours = contours.is_some();
        contours.map_or(Ok(()), |mesh| meshes.insert(&layers.contours.mesh, mesh))?;
    }
    let moment = Moment {
        seconds: (battle.tick() as f32 - 1.0 + playback.blend) / battle.tick_rate() as f32,
        blend: playback.blend,
        breeze: time.elapsed_secs_wrapped(),
        zoom: viewport.zoom,
        view: viewport.view(),
    };
    if viewport.map > 0.0 && layers.paper_for.replace(session.number) != Some(session.number) {
        let land = &battle.terrain().land;
        meshes.insert(&layers.paper.mesh, frame(Rect::from_corners(Vec2::ZERO, land.size)))?;
        layers.paper_picture.replace(paper(land)?, &mut images, &mut materials)?;
    }
    if let Some(mut material) =
        materials.get_mut(&layers.paper_picture.1).filter(|it| it.color.alpha() != viewport.map)
    {
        material.color.set_alpha(viewport.map);
    }
    let (has_specks, is_covered) = (distant_units::are_used(battle, &moment), viewport.map >= 1.0);
    let below = [
        (&layers.grass, true),
        (&layers.scenery, true),
        (&layers.moving, true),
        (&layers.tufts, viewport.zoom >= TUFT_ZOOM),
        (&layers.specks, has_specks),
        (&layers.shading, battle.terrain().land.relief.is_some()),
        (&layers.contours, layers.has_contours && viewport.shows_contours),
    ];
    let below = below.into_iter().map(|(layer, is_shown)| (layer, is_shown && !is_covered));
    for (layer, is_shown) in below.chain([(&layers.paper, viewport.map > 0.0)]) {
        let wanted = if is_shown { Visibility::Inherited } else { Visibility::Hidden };
        visibilities.get_mut(layer.entity)?.set_if_neq(wanted);
    }
    if is_covered {
        return Ok(());
    }
    let mut canvas = Canvas::default();
    landmarks::paint(&mut canvas, battle, &moment);
    if has_specks {
        let (picture, ground) = distant_units::paint(battle, &moment);
        meshes.insert(&layers.specks.mesh, frame(ground))?;
        layers.specks_picture.replace(picture, &mut images, &mut materials)?;
        units::paint_standards(&mut canvas, battle, &moment);
    } else {
        units::paint(&mut canvas, battle, &moment);
        session.effects.paint(&mut canvas, &moment);
        effects::paint_missiles(&mut canvas, battle, &moment);
    }
    meshes.insert(&layers.moving.mesh, canvas.into_mesh())?;
    Ok(())
}
