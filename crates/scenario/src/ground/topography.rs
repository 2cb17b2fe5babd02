//! The one height field of a map: its elevation file's, with its hills on top.

use std::sync::Arc;

use bevy_math::Vec2;
use warhive_terrain::{Area, Feature, Ground, HeightGrid, Hill, Relief, raise};

use super::elevation::Elevation;
use crate::settings::GroundSettings;

/// The relief, unless there is nothing to make one from. Adds the water and the cliffs that
/// follow from it to `features`.
pub fn relief_of(
    elevation: Option<Elevation>,
    hills: &[Hill],
    size: Vec2,
    settings: &GroundSettings,
    features: &mut Vec<Feature>,
) -> Option<Arc<Relief>> {
    let (mut heights, water) = match elevation {
        Some(elevation) => (elevation.heights, elevation.water),
        None if hills.is_empty() => return None,
        None => (HeightGrid::flat(size), Area::default()),
    };
    raise(&mut heights, hills, settings.hill_slope);
    let relief = Relief::new(heights, size, settings.slopes());
    let found = [(Ground::Water, water), (Ground::Cliff, relief.cliffs())].into_iter();
    let found = found.filter(|(_, area)| !area.is_empty());
    features.extend(found.map(|(ground, area)| Feature { ground, area, strip: None }));
    Some(Arc::new(relief))
}
