//! Makes a map from the seed: two bases, resource sites and rocks.
//!
//! Rocks are convex and keep a lane clear around themselves, so every open spot can be reached.

use std::{collections::BTreeMap, f32::consts::TAU};

use bevy::prelude::*;
use rand::{Rng, RngExt};

use super::{
    economy::Site,
    navigation::Navigation,
    terrain::{Base, Obstacle, ObstacleKind, Terrain},
};
use crate::{
    scenario::{BUILDING_SIZE, Layout, Opening, PerSide, Settings, Side},
    sim::{
        UnitId,
        dice::{Dice, Purpose},
    },
};

const SQUARE_METRES_PER_ROCK: f32 = 2_400.0;
const MOST_ROCKS: u32 = 5_000;

/// A map too crowded to take a rock or a site after this many tries goes without it.
const TRIES: u32 = 60;

/// The nearest and the farthest site lie this far beyond the yard, in metres.
const SITE_DISTANCES: (f32, f32) = (22.0, 85.0);

/// The ground, and where the resource sites lie.
pub fn generate(settings: &Settings, dice: Dice, widest_radius: f32) -> (Terrain, Vec<Vec2>) {
    let rng = &mut dice.stream(Purpose::Map, UnitId(0), 0);
    let layout = Layout::of(settings);
    let bases = PerSide::from_fn(|side| place_base(settings, &layout, side, rng));
    let sites = match settings.opening {
        Opening::Forage => place_sites(settings, layout.size, &bases, rng),
        Opening::Pitched => Vec::new(),
    };
    let lane = Navigation::narrowest_lane(layout.size, widest_radius);
    let is_reserved = |centre: Vec2, radius: f32| {
        let is_near = |point: Vec2, distance: f32| point.distance(centre) < distance + radius;
        sites.iter().any(|&site| is_near(site, Site::RADIUS + lane))
            || Side::BOTH.into_iter().any(|side| {
                let base = &bases[side];
                is_near(base.building, BUILDING_SIZE + lane)
                    || is_near(base.yard, base.radius + lane)
                    || is_parade_ground(settings, &layout, side, base, centre, radius)
            })
    };
    let mut obstacles: Vec<_> = Side::BOTH.map(|side| building(side, &bases[side])).into();
    obstacles.extend(place_rocks(settings, layout.size, lane, is_reserved, rng));
    (Terrain::new(layout.size, bases, obstacles), sites)
}

fn place_base(settings: &Settings, layout: &Layout, side: Side, rng: &mut impl Rng) -> Base {
    let leeway = match settings.opening {
        Opening::Forage => (layout.size.y / 2.0 - layout.yard - 30.0).max(0.0),
        Opening::Pitched => 0.0,
    };
    let yard = layout.home(side) + Vec2::Y * leeway * rng.random_range(-1.0..=1.0);
    Base {
        yard,
        radius: layout.yard,
        building: yard - Layout::forward(side) * (layout.yard + BUILDING_SIZE / 2.0),
    }
}

fn building(side: Side, base: &Base) -> Obstacle {
    let corners = [vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(1.0, 1.0), vec2(-1.0, 1.0)];
    let outline = corners.map(|corner| base.building + corner * BUILDING_SIZE / 2.0);
    Obstacle::new(ObstacleKind::Building(side), outline.into())
}

/// Whether a circle touches the ground where a side's first line will stand.
fn is_parade_ground(
    settings: &Settings,
    layout: &Layout,
    side: Side,
    base: &Base,
    centre: Vec2,
    radius: f32,
) -> bool {
    let army = settings.army(side);
    match settings.opening {
        Opening::Forage => {
            centre.distance(base.yard) < base.radius + army.command.guard_distance + 4.0 + radius
        }
        Opening::Pitched => {
            let line = army.line_size();
            let setback = (settings.map.line_gap + line.x) / 2.0;
            let middle = layout.size / 2.0 - Layout::forward(side) * setback;
            (centre - middle).abs().cmplt(line / 2.0 + radius + 2.0).all()
        }
    }
}

fn place_sites(
    settings: &Settings,
    size: Vec2,
    bases: &PerSide<Base>,
    rng: &mut impl Rng,
) -> Vec<Vec2> {
    let gathers = |side: &Side| {
        let kinds = &settings.army(*side).units;
        kinds.iter().any(|kind| kind.gathers && kind.count > 0)
    };
    let owners: Vec<_> = Side::BOTH.into_iter().filter(gathers).collect();
    let (nearest, farthest) = SITE_DISTANCES;
    let mut sites: Vec<Vec2> = Vec::new();
    for index in 0..settings.map.sites {
        let owner = owners.get(index as usize % owners.len().max(1));
        let base = &bases[owner.copied().unwrap_or(Side::Defenders)];
        let outwards = (index as f32 + rng.random::<f32>()) / settings.map.sites as f32;
        let distance = base.radius + nearest + (farthest - nearest) * outwards;
        let fits = |site: &Vec2| {
            let room = 3.0 * Site::RADIUS;
            site.cmpge(Vec2::splat(room)).all()
                && site.cmple(size - room).all()
                && sites.iter().all(|other| other.distance(*site) > room)
                && Side::BOTH.into_iter().all(|side| {
                    site.distance(bases[side].building) > BUILDING_SIZE + Site::RADIUS
                        && site.distance(bases[side].yard) > bases[side].radius + Site::RADIUS
                })
        };
        let mut candidates = (0..TRIES).map(|attempt| {
            // Later tries come nearer, for a map too small to have ground so far out.
            let distance =
                distance * (1.0 - attempt.saturating_sub(TRIES / 2) as f32 / TRIES as f32);
            base.yard + Vec2::from_angle(rng.random::<f32>() * TAU) * distance
        });
        let site = candidates.find(fits);
        sites.extend(site);
    }
    sites
}

fn place_rocks(
    settings: &Settings,
    size: Vec2,
    lane: f32,
    is_reserved: impl Fn(Vec2, f32) -> bool,
    rng: &mut impl Rng,
) -> Vec<Obstacle> {
    let count = settings.map.rocks.unwrap_or(match settings.opening {
        Opening::Forage => {
            ((size.element_product() / SQUARE_METRES_PER_ROCK) as u32).min(MOST_ROCKS)
        }
        Opening::Pitched => 0,
    });
    let (smallest, largest) = settings.map.rock_size;
    let square_of = |point: Vec2| (point / (2.0 * largest + lane)).as_ivec2();
    let mut placed: BTreeMap<[i32; 2], Vec<(Vec2, f32)>> = BTreeMap::new();
    let mut rocks = Vec::new();
    for _ in 0..count {
        let mut candidates = (0..TRIES).map(|_| {
            let centre = vec2(rng.random(), rng.random()) * size;
            (centre, rng.random_range(smallest..=largest))
        });
        let found = candidates.find(|&(centre, radius)| {
            let squares =
                (0..9).map(|index| square_of(centre) + ivec2(index % 3 - 1, index / 3 - 1));
            let mut others = squares.filter_map(|square| placed.get(&square.to_array())).flatten();
            centre.min(size - centre).min_element() > radius + lane
                && others.all(|(other, extent)| other.distance(centre) > extent + radius + lane)
                && !is_reserved(centre, radius)
        });
        if let Some((centre, radius)) = found {
            placed.entry(square_of(centre).to_array()).or_default().push((centre, radius));
            rocks.push(rock(centre, radius, rng));
        }
    }
    rocks
}

/// Corners at uneven angles on an ellipse, which always makes a convex shape.
fn rock(centre: Vec2, radius: f32, rng: &mut impl Rng) -> Obstacle {
    let corners = rng.random_range(6..=9);
    let axes = vec2(1.0, rng.random_range(0.6..=0.95)) * radius;
    let turn = Vec2::from_angle(rng.random::<f32>() * TAU);
    let outline = (0..corners).map(|corner| {
        let angle = (corner as f32 + rng.random_range(-0.3..=0.3)) / corners as f32 * TAU;
        centre + turn.rotate(Vec2::from_angle(angle) * axes)
    });
    Obstacle::new(ObstacleKind::Rock, outline.collect())
}
