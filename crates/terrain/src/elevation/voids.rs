//! Fills the gaps in an elevation file from the heights round them.

use bevy_math::{IVec2, UVec2};

use crate::height_grid::HeightGrid;

/// Filling inwards leaves seams where the rims meet. So many passes smooth them.
const SMOOTHINGS: usize = 40;

fn neighbours(counts: UVec2, node: UVec2) -> impl Iterator<Item = UVec2> {
    let steps = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].into_iter();
    steps
        .filter_map(move |step| node.checked_add_signed(step))
        .filter(move |it| it.cmplt(counts).all())
}

/// Not a number if all the node's neighbours are voids.
fn mean_round(grid: &HeightGrid, node: UVec2) -> f32 {
    let known = neighbours(grid.counts, node).map(|it| grid.at(it)).filter(|it| !it.is_nan());
    let (sum, count) = known.fold((0.0, 0.0), |(sum, count), it| (sum + it, count + 1.0));
    sum / count
}

fn settle(grid: &mut HeightGrid, nodes: &[UVec2]) {
    let means: Vec<_> = nodes.iter().map(|&it| (grid.index(it), mean_round(grid, it))).collect();
    means.into_iter().for_each(|(index, mean)| grid.values[index] = mean);
}

/// A void is not a number. Some node must be no void.
pub fn fill(grid: &mut HeightGrid) {
    let voids: Vec<_> = grid.nodes().filter(|&node| grid.at(node).is_nan()).collect();
    let mut rim: Vec<_> =
        voids.iter().copied().filter(|&it| !mean_round(grid, it).is_nan()).collect();
    while !rim.is_empty() {
        settle(grid, &rim);
        let next = rim.iter().flat_map(|&node| neighbours(grid.counts, node));
        rim = next.filter(|&node| grid.at(node).is_nan()).collect();
        rim.sort_unstable_by_key(UVec2::to_array);
        rim.dedup();
    }
    (0..SMOOTHINGS).for_each(|_| settle(grid, &voids));
}
