//! Adds what the seed decides to the scenario's ground: rocks, resource sites and, unless anything
//! is placed by hand, how far north or south each base lies.
//!
//! Rocks are convex and keep a lane clear around themselves, so they cut nothing off.

use std::{collections::BTreeMap, f32::consts::TAU, sync::Arc};

use bevy::prelude::*;
use rand::{Rng, RngExt};
use warhive_scenario::{
    BUILDING_SIZE, Base, Opening, PerSide, Scenario, Settings, Side, Sites, UnitId,
};
use warhive_tactics::{RandomStreams, RngPurpose};
use warhive_terrain::{Area, Feature, Ground, Land};

use super::economy::Site;
use crate::core::Terrain;

const SQUARE_METRES_PER_ROCK: f32 = 2_400.0;
const MOST_ROCKS: u32 = 5_000;

/// A map too crowded to take a rock or a site after this many tries goes without it.
const TRIES: u32 = 60;

/// The nearest site lies this far beyond the yard, in metres.
const NEAREST_SITE: f32 = 22.0;

/// The farthest lies this far.
const FARTHEST_SITE: f32 = 85.0;

/// The ground, and the resource sites with what each holds.
pub fn generate_map(scenario: &Scenario, rng: RandomStreams) -> (Terrain, Vec<(Vec2, f32)>) {
    let rng = &mut rng.stream(RngPurpose::Map, UnitId(0), 0);
    let (settings, field) = (&*scenario.settings, &*scenario.field);
    let size = field.land.size;
    let bases_move = settings.opening == Opening::Forage && !settings.is_laid_out();
    let bases = PerSide::from_fn(|side| {
        let base = field.bases[side];
        let leeway = if bases_move { (size.y / 2.0 - base.radius - 30.0).max(0.0) } else { 0.0 };
        base.moved(Vec2::Y * leeway * rng.random_range(-1.0..=1.0))
    });
    let sites = match settings.map.sites {
        Sites::Scattered(count) if settings.has_economy() => {
            place_sites(scenario, count, &bases, rng)
        }
        _ => field.sites.clone(),
    };

    let lane = field.land.narrowest_lane(settings.widest_radius());
    let parade_grounds = deployment_areas(scenario);
    let is_reserved = |centre: Vec2, radius: f32| {
        let is_near = |point: Vec2, distance: f32| point.distance(centre) < distance + radius;
        let mut landmarks =
            sites.iter().map(|&(at, _)| at).chain(scenario.places().map(|(_, at)| at));
        landmarks.any(|point| is_near(point, Site::RADIUS + lane))
            || parade_grounds.iter().any(|ground| ground.inflate(radius + 2.0).contains(centre))
            || (field.has_terrain && field.land.clearance(centre) < radius + lane)
            || Side::BOTH.into_iter().any(|side| {
                // In a raid, a guard's line forms just beyond the yard.
                let guard = settings.army(side).command.guard_distance + 4.0;
                let beyond =
                    if settings.opening == Opening::Forage { guard.max(lane) } else { lane };
                is_near(bases[side].building(), BUILDING_SIZE + lane)
                    || is_near(bases[side].yard, bases[side].radius + beyond)
            })
    };
    let usual = ((size.element_product() / SQUARE_METRES_PER_ROCK) as u32).min(MOST_ROCKS);
    let count =
        if settings.has_random_rocks(field) { settings.map.rocks.unwrap_or(usual) } else { 0 };
    let rocks = place_rocks(settings, count, size, lane, is_reserved, rng);
    if rocks.is_empty() && !bases_move {
        // Shared, with all the routes that other battles on it have found.
        return (Terrain { land: field.land.clone(), bases }, sites);
    }
    let laid_out = field.land.features.iter().filter(|feature| feature.ground != Ground::Building);
    let features =
        laid_out.cloned().chain(Side::BOTH.map(|side| bases[side].footprint())).chain(rocks);
    let land = Land::new(
        size,
        features.collect(),
        field.land.effects,
        field.land.relief.clone(),
        field.has_features,
    );
    (Terrain { land: Arc::new(land), bases }, sites)
}

/// The ground that each body of troops, and each officer placed by hand, starts on.
fn deployment_areas(scenario: &Scenario) -> Vec<Rect> {
    let mut grounds = BTreeMap::new();
    for side in Side::BOTH {
        for (index, deployed_unit) in scenario.orders_of_battle[side].units.iter().enumerate() {
            let Some((position, _)) = deployed_unit.stand else { continue };
            let key = (side, deployed_unit.group, deployed_unit.place.is_none().then_some(index));
            let ground = grounds.entry(key).or_insert(Rect::EMPTY);
            *ground = ground.union_point(position);
        }
    }
    grounds.into_values().collect()
}

fn place_sites(
    scenario: &Scenario,
    count: u32,
    bases: &PerSide<Base>,
    rng: &mut impl Rng,
) -> Vec<(Vec2, f32)> {
    let (settings, field) = (&*scenario.settings, &*scenario.field);
    let size = field.land.size;
    let gathers =
        |side: &Side| settings.army(*side).kinds().any(|kind| kind.gathers && kind.count > 0);
    let owners: Vec<_> = Side::BOTH.into_iter().filter(gathers).collect();
    let (nearest, farthest) = (NEAREST_SITE, FARTHEST_SITE);
    let mut sites: Vec<Vec2> = Vec::new();
    for index in 0..count {
        let owner = owners.get(index as usize % owners.len().max(1));
        let base = &bases[owner.copied().unwrap_or(Side::Defenders)];
        let outwards = (index as f32 + rng.random::<f32>()) / count as f32;
        let distance = base.radius + nearest + (farthest - nearest) * outwards;
        let fits = |site: &Vec2| {
            let room = 3.0 * Site::RADIUS;
            site.cmpge(Vec2::splat(room)).all()
                && site.cmple(size - room).all()
                && sites.iter().all(|other| other.distance(*site) > room)
                && Side::BOTH.into_iter().all(|side| {
                    site.distance(bases[side].building()) > BUILDING_SIZE + Site::RADIUS
                        && site.distance(bases[side].yard) > bases[side].radius + Site::RADIUS
                })
                && (!field.has_terrain || field.suits_site(settings, *site))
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
    sites.into_iter().map(|site| (site, settings.map.site_amount)).collect()
}

fn place_rocks(
    settings: &Settings,
    count: u32,
    size: Vec2,
    lane: f32,
    is_reserved: impl Fn(Vec2, f32) -> bool,
    rng: &mut impl Rng,
) -> Vec<Feature> {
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
fn rock(centre: Vec2, radius: f32, rng: &mut impl Rng) -> Feature {
    let corners = rng.random_range(6..=9);
    let axes = vec2(1.0, rng.random_range(0.6..=0.95)) * radius;
    let turn = Vec2::from_angle(rng.random::<f32>() * TAU);
    let outline = (0..corners).map(|corner| {
        let angle = (corner as f32 + rng.random_range(-0.3..=0.3)) / corners as f32 * TAU;
        centre + turn.rotate(Vec2::from_angle(angle) * axes)
    });
    Feature { ground: Ground::Rock, area: Area::polygon(&outline.collect::<Vec<_>>()), strip: None }
}
