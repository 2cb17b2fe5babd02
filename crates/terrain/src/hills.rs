//! Raises the ground under `Hill` shapes. Each rises evenly from its outline.

use bevy_math::{IVec2, Rect, UVec2, Vec2, ivec2, uvec2};

use crate::{area::Area, height_grid::HeightGrid, region::nearest_on_segment};

#[derive(Clone, Copy)]
struct NearestEdge {
    squared_distance: f32,
    edge: usize,
}

#[derive(Clone, Debug)]
pub struct Hill {
    pub area: Area,
    /// Of its highest point on the map. Without one it rises at the usual slope. Below 0, it is a hollow.
    pub height: Option<f32>,
}

/// Hills with no height of their own join into one. Where others overlap, the higher counts.
/// The deepest hollow at a point is then taken off.
pub fn raise(ground: &mut HeightGrid, hills: &[Hill], slope: f32) {
    let plain = hills.iter().filter(|hill| hill.height.is_none());
    let joined = Hill { area: Area::union(plain.map(|hill| &hill.area)), height: None };
    let mut rises = vec![(0f32, 0f32); ground.values.len()];
    for hill in hills.iter().filter(|hill| hill.height.is_some()).chain([&joined]) {
        let depths = depths(ground, &hill.area);
        let deepest = depths.iter().map(|&(_, depth)| depth).fold(0.1, f32::max);
        let slope = hill.height.map_or(slope, |height| height / deepest);
        for (index, depth) in depths {
            let (up, down) = &mut rises[index];
            (*up, *down) = (up.max(depth * slope), down.min(depth * slope));
        }
    }
    ground.values.iter_mut().zip(rises).for_each(|(height, (up, down))| *height += up + down);
}

/// The index of each node inside an area, with its distance from the outline.
///
/// Asking every edge for every node would be slow. So each node beside the outline takes its
/// nearest edge, and two sweeps hand the edges on to the rest.
fn depths(grid: &HeightGrid, area: &Area) -> Vec<(usize, f32)> {
    let edges: Vec<_> = area.edges().collect();
    if edges.is_empty() {
        return Vec::new();
    }
    let [low, high] = [area.bounds().min, area.bounds().max].map(|it| grid.nearest_node(it));
    let counts = high - low + 1;
    let place = |node: UVec2| ((node.y - low.y) * counts.x + node.x - low.x) as usize;
    let mut nearest = vec![
        NearestEdge { squared_distance: f32::MAX, edge: 0 };
        counts.element_product() as usize
    ];
    let offer = |best: &mut NearestEdge, node: UVec2, edge: usize| {
        let (point, (a, b)) = (grid.position(node), edges[edge]);
        let squared = nearest_on_segment(a, b, point).distance_squared(point);
        if squared < best.squared_distance {
            *best = NearestEdge { squared_distance: squared, edge };
        }
    };
    for (edge, &(a, b)) in edges.iter().enumerate() {
        let steps = (a.distance(b) / grid.cell.min_element()).ceil().max(1.0);
        for step in 0..=steps as u32 {
            let node = grid.nearest_node(a.lerp(b, step as f32 / steps)).clamp(low, high);
            offer(&mut nearest[place(node)], node, edge);
        }
    }
    let nodes = (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| uvec2(x, y)));
    // An edge that leaves the map has no nodes beside it there, and may be the nearest to any on the border.
    let map = Rect::from_corners(grid.origin, grid.position(grid.counts - 1));
    let leaves = |&edge: &usize| !map.contains(edges[edge].0) || !map.contains(edges[edge].1);
    let leaving: Vec<_> = (0..edges.len()).filter(leaves).collect();
    for node in nodes.clone().filter(|it| it.min_element() == 0 || it.cmpeq(grid.counts - 1).any())
    {
        leaving.iter().for_each(|&edge| offer(&mut nearest[place(node)], node, edge));
    }
    let mut take_from_behind = |node: UVec2, way: i32| {
        for step in [IVec2::X, ivec2(-1, 1), IVec2::Y, IVec2::ONE] {
            let behind = node.saturating_add_signed(-way * step).clamp(low, high);
            let (edge, own) = (nearest[place(behind)].edge, &mut nearest[place(node)]);
            if edge != own.edge || own.squared_distance == f32::MAX {
                offer(own, node, edge);
            }
        }
    };
    nodes.clone().for_each(|node| take_from_behind(node, 1));
    nodes.rev().for_each(|node| take_from_behind(node, -1));

    let mut depths = Vec::new();
    for row in low.y..=high.y {
        let crossings = crossings(&edges, grid.position(uvec2(0, row)).y);
        let is_inside =
            |node: &UVec2| crossings.partition_point(|&x| x < grid.position(*node).x) % 2 == 1;
        let inside = (low.x..=high.x).map(|column| uvec2(column, row)).filter(is_inside);
        depths.extend(
            inside.map(|node| (grid.index(node), nearest[place(node)].squared_distance.sqrt())),
        );
    }
    depths
}

/// Where an outline crosses a line that runs east, from the west.
fn crossings(edges: &[(Vec2, Vec2)], y: f32) -> Vec<f32> {
    let crossed = edges.iter().filter(|(a, b)| (a.y > y) != (b.y > y));
    let mut crossings: Vec<_> =
        crossed.map(|(a, b)| a.x + (y - a.y) / (b.y - a.y) * (b.x - a.x)).collect();
    crossings.sort_by(f32::total_cmp);
    crossings
}

#[cfg(test)]
mod tests {
    use bevy_math::vec2;
    use proptest::prelude::*;

    use super::*;
    use crate::region::Region;

    /// The most metres by which a hill of this outline is too high or too low.
    fn worst_error(corners: &[Vec2]) -> f32 {
        let (size, area) = (vec2(100.0, 60.0), Area::polygon(corners));
        let (mut ground, region) = (HeightGrid::flat(size), Region::new(&area, size));
        raise(&mut ground, &[Hill { area, height: None }], 0.2);
        let exact = ground.map(|node| 0.2 * region.depth(ground.position(node)).max(0.0));
        ground.values.iter().zip(exact.values).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max)
    }

    proptest! {
        #[test]
        fn a_hill_is_as_high_as_its_depth_times_the_slope(
            corners in prop::collection::vec((-30f32..130.0, -30f32..90.0).prop_map(Vec2::from), 3..7),
        ) {
            prop_assert!(worst_error(&corners) < 0.4);
        }
    }

    #[test]
    fn a_notch_beyond_the_map_lowers_the_hill_within_it() {
        let corners = [(31.5, 86.1), (127.1, 0.0), (73.4, -28.4), (35.8, 69.7), (44.2, 64.5)];
        assert!(worst_error(&corners.map(Vec2::from)) < 0.4);
    }

    #[test]
    fn a_hill_with_a_height_reaches_it_and_the_higher_of_two_counts() {
        let hill = |x, height| Hill { area: Area::oval(vec2(x, 30.0), Vec2::splat(24.0)), height };
        let mut ground = HeightGrid::flat(vec2(100.0, 60.0));
        raise(&mut ground, &[hill(40.0, Some(9.0)), hill(56.0, None)], 0.25);
        assert!((ground.value(vec2(40.0, 30.0)) - 9.0).abs() < 1e-3);
        assert!((ground.value(vec2(56.0, 30.0)) - 6.0).abs() < 0.1);
        assert_eq!(ground.value(vec2(90.0, 30.0)), 0.0);

        let mut ground = HeightGrid::flat(vec2(100.0, 60.0));
        raise(
            &mut ground,
            &[hill(40.0, Some(-4.0)), hill(40.0, Some(9.0)), hill(74.0, Some(-3.0))],
            0.25,
        );
        assert!((ground.value(vec2(40.0, 30.0)) - 5.0).abs() < 1e-3);
        assert!((ground.value(vec2(74.0, 30.0)) + 3.0).abs() < 1e-3);
    }
}
