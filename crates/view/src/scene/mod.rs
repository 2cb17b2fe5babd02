//! The field, drawn as a few meshes: the grass, its relief and tufts, the scenery, and all that moves.
//!
//! The last is rebuilt each frame from one atlas, so an army costs one draw call. From afar, a
//! large one is a picture of specks instead.

mod atlas;
mod distant_units;
mod draw_context;
mod effects;
mod grass;
mod grip;
mod landmarks;
mod men_of_a_unit;
mod mesh_builder;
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
use warhive_maps::ground_pixmap;
use warhive_scenario::Side;
use warhive_terrain::Land;

use draw_context::DrawContext;
use mesh_builder::MeshBuilder;
pub use units::banner_of;

use crate::{camera::Viewport, frame_order::FrameSet, playback::Playback, session::Session};

/// Below this zoom, in logical pixels a metre, tufts are too small to see.
const TUFT_ZOOM: f32 = 2.0;

/// The pixels along the longer side of the staff map's ground.
const STAFF_MAP_PIXELS: f32 = 1_800.0;

struct SceneLayer {
    entity: Entity,
    mesh: Handle<Mesh>,
}

/// A texture that is drawn again from time to time, and the material that uses it.
struct DynamicTexture {
    image: Handle<Image>,
    material: Handle<ColorMaterial>,
}

impl DynamicTexture {
    fn replace(
        &self,
        new: Image,
        images: &mut Assets<Image>,
        materials: &mut Assets<ColorMaterial>,
    ) -> Result {
        let Self { image, material } = self;
        images.insert(image, new)?;
        // A material keeps its old texture until it is itself changed.
        materials.get_mut(material).into_iter().for_each(|mut it| it.texture = Some(image.clone()));
        Ok(())
    }
}

#[derive(Resource)]
struct SceneLayers {
    grass: SceneLayer,
    shading: SceneLayer,
    contours: SceneLayer,
    tufts: SceneLayer,
    scenery: SceneLayer,
    specks: SceneLayer,
    moving: SceneLayer,
    /// The staff map's ground, which covers all the rest.
    paper: SceneLayer,
    paper_picture: DynamicTexture,
    paper_for: Option<u32>,
    specks_picture: DynamicTexture,
    shading_picture: DynamicTexture,
    sheet: DynamicTexture,
    /// What the sheet was drawn with.
    looks: Option<atlas::SideLooks>,
    /// The battle whose grass and scenery they hold.
    drawn_for: Option<u32>,
    has_contours: bool,
}

pub fn plugin(app: &mut App) {
    app.insert_resource(ClearColor(grass::FOREST_FLOOR.into()))
        .add_systems(Startup, spawn_layers)
        .add_systems(Update, draw.in_set(FrameSet::Draw));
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
        SceneLayer { entity: commands.spawn((parts, NoFrustumCulling)).id(), mesh }
    };
    let layers = SceneLayers {
        grass: layer(&blades, 0.0),
        shading: layer(&shading, 0.3),
        contours: layer(&lines, 0.6),
        tufts: layer(&sprites, 1.0),
        scenery: layer(&sprites, 2.0),
        specks: layer(&specks, 3.0),
        moving: layer(&sprites, 4.0),
        paper: layer(&paper, 5.0),
        paper_picture: DynamicTexture { image: chart, material: paper },
        paper_for: None,
        specks_picture: DynamicTexture { image: picture, material: specks },
        shading_picture: DynamicTexture { image: shades, material: shading },
        sheet: DynamicTexture { image: sheet, material: sprites },
        looks: None,
        drawn_for: None,
        has_contours: false,
    };
    commands.insert_resource(layers);
}

/// A mesh that stretches a picture over some ground.
fn frame(Rect { min, max }: Rect) -> Mesh {
    let (corners, mut frame) = ([Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y], MeshBuilder::default());
    frame.fan(corners.map(|it| (min + it * (max - min), it, LinearRgba::WHITE)));
    frame.into_mesh()
}

fn draw_staff_map_ground(land: &Land) -> Result<Image, String> {
    let pixels = ground_pixmap(land, STAFF_MAP_PIXELS)?;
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
    mut layers: ResMut<SceneLayers>,
    mut visibilities: Query<&mut Visibility>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut images: ResMut<Assets<Image>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
) -> Result {
    let battle = &session.battle;
    let armies = Side::BOTH.map(|side| battle.scenario().settings.army(side));
    let looks = armies.map(|army| (army.building, army.colour));
    // What the staff map covers takes long to paint, so it waits until it can be seen.
    let is_covered = viewport.map >= 1.0;
    if !is_covered && layers.looks.replace(looks) != Some(looks) {
        layers.sheet.replace(
            atlas::texture(looks, device.limits().max_texture_dimension_2d),
            &mut images,
            &mut materials,
        )?;
    }
    if !is_covered && layers.drawn_for.replace(session.number) != Some(session.number) {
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
    let context = DrawContext {
        seconds: (battle.tick() as f32 - 1.0 + playback.blend) / battle.tick_rate() as f32,
        blend: playback.blend,
        breeze: time.elapsed_secs_wrapped(),
        zoom: viewport.zoom,
        view: viewport.view(),
    };
    if viewport.map > 0.0 && layers.paper_for.replace(session.number) != Some(session.number) {
        let land = &battle.terrain().land;
        meshes.insert(&layers.paper.mesh, frame(Rect::from_corners(Vec2::ZERO, land.size)))?;
        layers.paper_picture.replace(draw_staff_map_ground(land)?, &mut images, &mut materials)?;
    }
    if let Some(mut material) = materials
        .get_mut(&layers.paper_picture.material)
        .filter(|it| it.color.alpha() != viewport.map)
    {
        material.color.set_alpha(viewport.map);
    }
    let has_specks = distant_units::are_used(battle, &context);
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
    let mut builder = MeshBuilder::default();
    landmarks::paint(&mut builder, battle, &context);
    if has_specks {
        let (picture, ground) = distant_units::paint(battle, &context);
        meshes.insert(&layers.specks.mesh, frame(ground))?;
        layers.specks_picture.replace(picture, &mut images, &mut materials)?;
        units::paint_standards(&mut builder, battle, &context);
    } else {
        units::paint(&mut builder, battle, &context);
        session.effects.paint(&mut builder, &context);
        effects::paint_missiles(&mut builder, battle, &context);
    }
    meshes.insert(&layers.moving.mesh, builder.into_mesh())?;
    Ok(())
}
