//! Who takes which place, so that few paths cross.

use bevy::math::{Rect, Vec2};
use pathfinding::{kuhn_munkres::kuhn_munkres_min, matrix::Matrix};

/// The exact method takes cubic time, so larger crowds are halved until they are this small.
const MOST_SOLVED_EXACTLY: usize = 128;

/// For each point, the index of its place. There must be as many of one as of the other.
///
/// The sum of squared distances is least, which keeps everyone's order along any line of march.
pub fn assign(points: &[Vec2], places: &[Vec2]) -> Vec<u32> {
    let numbered = |all: &[Vec2]| all.iter().copied().zip(0..).collect::<Vec<_>>();
    let mut assigned = vec![0; points.len()];
    solve(&mut numbered(points), &mut numbered(places), &mut assigned);
    assigned
}

fn solve(points: &mut [(Vec2, u32)], places: &mut [(Vec2, u32)], assigned: &mut [u32]) {
    let count = points.len();
    if count <= MOST_SOLVED_EXACTLY {
        let costs = Matrix::from_fn(count, count, |(point, place)| {
            (points[point].0.distance_squared(places[place].0) * 100.0) as i64
        });
        for (point, place) in points.iter().zip(kuhn_munkres_min(&costs).1) {
            assigned[point.1 as usize] = places[place].1;
        }
        return;
    }
    let extent = |all: &[(Vec2, u32)]| {
        all.iter().fold(Rect::EMPTY, |bounds, it| bounds.union_point(it.0)).size()
    };
    let longer = (extent(points) + extent(places)).max_position();
    for all in [&mut *points, &mut *places] {
        all.sort_by(|a, b| a.0[longer].total_cmp(&b.0[longer]));
    }
    let (points, places) = (points.split_at_mut(count / 2), places.split_at_mut(count / 2));
    solve(points.0, places.0, assigned);
    solve(points.1, places.1, assigned);
}
