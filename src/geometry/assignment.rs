//! Who takes which place, so that few paths cross.

use bevy::math::{Rect, Vec2};
use pathfinding::{kuhn_munkres::kuhn_munkres_min, matrix::Matrix};

/// The exact method takes cubic time, so a larger crowd is solved in parts of at most this many.
const MOST_SOLVED_EXACTLY: usize = 96;

/// Parts are cut afresh this many times, so that units can change places across the old cuts.
const PASSES: u32 = 10;

/// A long walk costs a little extra, so that a whole rank shuffles along before one unit walks
/// the length of it.
const LONG_WALK_COST: f32 = 0.05;

/// A point and a place, each with its index.
type Pair = [(Vec2, u32); 2];

/// For each point, the index of its place. There must be as many of one as of the other.
///
/// Two paths that cross are always longer than the two that swap their ends, so the total length
/// is made least.
pub fn assign(points: &[Vec2], places: &[Vec2]) -> Vec<u32> {
    let [points, places] = [points, places].map(|all| all.iter().copied().zip(0..));
    let mut pairs: Vec<Pair> = points.zip(places).map(Pair::from).collect();
    for pass in 0..if pairs.len() <= MOST_SOLVED_EXACTLY { 1 } else { PASSES } {
        improve(&mut pairs, pass);
    }
    pairs.sort_by_key(|[point, _]| point.1);
    pairs.iter().map(|[_, place]| place.1).collect()
}

fn improve(pairs: &mut [Pair], pass: u32) {
    let count = pairs.len();
    let mut places: Vec<_> = pairs.iter().map(|[_, place]| *place).collect();
    if count <= MOST_SOLVED_EXACTLY {
        let cost = |(row, column): (usize, usize)| {
            let distance = pairs[row][0].0.distance(places[column].0);
            (distance * (1.0 + LONG_WALK_COST * distance) * 1_000.0) as i64
        };
        let (_, best) = kuhn_munkres_min(&Matrix::from_fn(count, count, cost));
        pairs.iter_mut().zip(best).for_each(|(pair, place)| pair[1] = places[place]);
        return;
    }
    // Each pass cuts along other lines, and looks at another end of the paths.
    let turn = Vec2::from_angle(0.9 * pass as f32 + 0.4);
    let spot = |[point, place]: &Pair| {
        turn.rotate(point.0.lerp(place.0, [0.5, 0.0, 1.0][pass as usize % 3]))
    };
    let longer = pairs
        .iter()
        .fold(Rect::EMPTY, |bounds, it| bounds.union_point(spot(it)))
        .size()
        .max_position();
    if pass == 0 {
        // Nobody has a place yet, so one half of the points takes the same half of the places.
        let order = |a: Vec2, b: Vec2| turn.rotate(a)[longer].total_cmp(&turn.rotate(b)[longer]);
        pairs.sort_by(|a, b| order(a[0].0, b[0].0));
        places.sort_by(|a, b| order(a.0, b.0));
        pairs.iter_mut().zip(places).for_each(|(pair, place)| pair[1] = place);
    } else {
        pairs.sort_by(|a, b| spot(a)[longer].total_cmp(&spot(b)[longer]));
    }
    let (first, second) = pairs.split_at_mut(count * (3 + pass as usize % 4) / 9);
    improve(first, pass);
    improve(second, pass);
}
