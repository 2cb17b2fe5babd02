//! Gives the mirrored entities sprites. The plugin keeps their transforms.

use bevy::{asset::RenderAssetUsages, camera::ScalingMode, mesh::PrimitiveTopology, prelude::*};
use warhive::{
    Battle, BattleClock, Ground, Side,
    mirror::{Fallen, MirroredBody, MirroredMissile, MirroredUnit, Officer},
};

use crate::{IsRaining, PLAYER, playing::Selected};

const GRASS: Color = Color::srgb(0.93, 0.92, 0.82);

fn colour([red, green, blue]: [u8; 3]) -> Color {
    Color::srgb_u8(red, green, blue)
}

pub fn ground(
    battle: Res<Battle>,
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
) {
    let size = battle.terrain().size();
    let scaling_mode = ScalingMode::AutoMin { min_width: size.x, min_height: size.y };
    let projection =
        OrthographicProjection { scaling_mode, ..OrthographicProjection::default_2d() };
    commands.spawn((
        Camera2d,
        Projection::from(projection),
        Transform::from_translation(size.extend(0.0) / 2.0),
    ));
    commands.insert_resource(ClearColor(GRASS));
    for (&ground, layer) in Ground::ALL.iter().zip(-20..) {
        let corners = Vec::from_iter(
            battle
                .terrain()
                .triangles(ground)
                .into_iter()
                .flatten()
                .map(|it| it.extend(layer as f32)),
        );
        if !corners.is_empty() {
            let mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
                .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, corners);
            commands.spawn((
                Mesh2d(meshes.add(mesh)),
                MeshMaterial2d(materials.add(colour(ground.colour()))),
            ));
        }
    }
}

/// Men turn grey as their morale sinks.
pub fn units(
    battle: Res<Battle>,
    mut commands: Commands,
    mut units: Query<
        (Entity, &MirroredUnit, &mut Transform, Has<Officer>, Has<Fallen>),
        Changed<MirroredUnit>,
    >,
) {
    for (entity, unit, mut transform, is_officer, is_fallen) in &mut units {
        let heart = unit.morale.unwrap_or(1.0).clamp(0.4, 1.0);
        let own =
            Color::srgb(0.5, 0.5, 0.5).mix(&colour(battle.scenario().colour(unit.side)), heart);
        let (colour, layer) = match (is_fallen, is_officer) {
            (true, _) => (Color::srgb(0.5, 0.45, 0.4), 0.0),
            (_, true) => (own.darker(0.2), 3.0),
            _ => (own, 2.0),
        };
        transform.translation.z = layer;
        commands.entity(entity).insert(Sprite::from_color(colour, Vec2::splat(2.6)));
    }
}

pub fn bodies(
    battle: Res<Battle>,
    selected: Res<Selected>,
    mut commands: Commands,
    mut bodies: Query<(Entity, &MirroredBody, &mut Transform)>,
) {
    for (entity, body, mut transform) in &mut bodies {
        let opacity = match body.men {
            0 => 0.0,
            _ if body.side == PLAYER && body.group == selected.0 => 0.7,
            _ => 0.2,
        };
        let colour = colour(battle.scenario().colour(body.side)).with_alpha(opacity);
        transform.translation.z = 1.0;
        commands.entity(entity).insert(Sprite::from_color(colour, body.size + 6.0));
    }
}

pub fn missiles(
    mut commands: Commands,
    mut new: Query<(Entity, &mut Transform), Added<MirroredMissile>>,
) {
    for (entity, mut transform) in &mut new {
        transform.translation.z = 4.0;
        commands.entity(entity).insert(Sprite::from_color(Color::BLACK, vec2(4.0, 0.6)));
    }
}

pub fn title(battle: Res<Battle>, clock: Res<BattleClock>, mut window: Single<&mut Window>) {
    let [ours, theirs] = Side::BOTH.map(|it| battle.side(it)).map(|it| it.fighters - it.routed);
    let is_raining = battle.shared_state::<IsRaining>().is_some_and(|it| it.0);
    let title = match battle.outcome().map(|it| it.winner) {
        Some(Some(PLAYER)) => "Victory".into(),
        Some(Some(_)) => "Defeat".into(),
        Some(None) => "Night falls".into(),
        None if clock.speed == 0.0 => "give your orders, and press Space".into(),
        None => format!("{ours} against {theirs}{}", if is_raining { ", in the rain" } else { "" }),
    };
    let title = format!("A game on Warhive: {title}");
    if window.title != title {
        window.title = title;
    }
}
