//! Who takes which place, so that few paths cross.

use bevy_math::{Rect, Vec2};
use pathfinding::{kuhn_munkres::kuhn_munkres_min, matrix::Matrix};
use wide::f32x4;

/// The exact method takes cubic time, so a larger crowd is solved in parts of at most this many.
const MOST_SOLVED_EXACTLY: usize = 96;

/// A crowd of more than this many is solved in parts of [`SMALL_PART`], and has no sweeps.
const LARGE_CROWD: usize = 1_000;
const SMALL_PART: usize = 12;
/// Parts are cut afresh this many times, so that units can change places across the old cuts.
const PASSES: u32 = 4;

/// Then, this many times, each unit tries changing places with others.
const SWEEPS: u32 = 8;

/// How many others it tries.
const SWEEP_PARTNERS: usize = 500;

/// A long walk costs a little extra, so that a whole rank shuffles along before one unit walks
/// the length of it.
const LONG_WALK_COST: f32 = 0.8;

/// A point and a place, each with its index.
type Match = [IndexedPoint; 2];

#[derive(Clone, Copy)]
struct IndexedPoint {
    at: Vec2,
    index: u32,
}

/// For each point, the index of its place. There must be as many of one as of the other.
///
/// Two paths that cross are always longer than the two that swap their ends, so the total length
/// is made least.
pub fn assign(points: &[Vec2], places: &[Vec2]) -> Vec<u32> {
    // Measured in the crowd's own size, a long walk means the same for any crowd.
    let bounds =
        points.iter().chain(places).fold(Rect::EMPTY, |bounds, &it| bounds.union_point(it));
    let scaled = |point: &Vec2| (point - bounds.min) / bounds.size().max_element().max(1.0);
    let [points, places] = [points, places]
        .map(|all| all.iter().map(scaled).zip(0..).map(|(at, index)| IndexedPoint { at, index }));
    let mut pairs: Vec<Match> = points.zip(places).map(Match::from).collect();
    let part = if pairs.len() > LARGE_CROWD { SMALL_PART } else { MOST_SOLVED_EXACTLY };
    for pass in 0..if pairs.len() <= MOST_SOLVED_EXACTLY { 1 } else { PASSES } {
        improve(&mut pairs, pass, part);
    }
    if (MOST_SOLVED_EXACTLY + 1..=LARGE_CROWD).contains(&pairs.len()) {
        (0..SWEEPS).for_each(|_| swap_ends(&mut pairs));
    }
    pairs.sort_by_key(|[point, _]| point.index);
    pairs.iter().map(|[_, place]| place.index).collect()
}

fn cost(point: Vec2, place: Vec2) -> f32 {
    let distance = point.distance(place);
    distance * (1.0 + LONG_WALK_COST * distance)
}

/// Long paths can cross far from where the parts were cut.
fn swap_ends(pairs: &mut [Match]) {
    // As arrays, with room to read four from any place.
    let column = |of: fn(&Match) -> f32| Vec::from_iter(pairs.iter().map(of).chain([0.0; 3]));
    let (xs, ys) = (column(|it| it[0].at.x), column(|it| it[0].at.y));
    let (mut to_xs, mut to_ys) = (column(|it| it[1].at.x), column(|it| it[1].at.y));
    let mut costs = column(|[point, place]| cost(point.at, place.at));
    for first in 0..pairs.len() {
        let (mut second, end) = (first + 1, pairs.len().min(first + SWEEP_PARTNERS));
        while second < end {
            // Swaps are rare, so four are tried at once, and only the first that pays is made.
            let four =
                |all: &[f32]| f32x4::from(*all[second..].first_chunk().expect("it is padded"));
            let costs_of = |x: f32x4, y: f32x4| {
                let distance = (x * x + y * y).sqrt();
                distance * (1.0 + LONG_WALK_COST * distance)
            };
            let there = costs_of(four(&to_xs) - xs[first], four(&to_ys) - ys[first]);
            let back = costs_of(four(&xs) - to_xs[first], four(&ys) - to_ys[first]);
            let pays = (there + back).simd_lt(four(&costs) + costs[first]).to_bitmask();
            if pays == 0 {
                second += 4;
                continue;
            }
            let lane = pays.trailing_zeros() as usize;
            second += lane;
            if second < end {
                (pairs[first][1], pairs[second][1]) = (pairs[second][1], pairs[first][1]);
                to_xs.swap(first, second);
                to_ys.swap(first, second);
                (costs[first], costs[second]) = (there.to_array()[lane], back.to_array()[lane]);
            }
            second += 1;
        }
    }
}

fn improve(pairs: &mut [Match], pass: u32, part: usize) {
    let count = pairs.len();
    let mut places: Vec<_> = pairs.iter().map(|[_, place]| *place).collect();
    if count <= part {
        let cost = |(row, column): (usize, usize)| {
            (cost(pairs[row][0].at, places[column].at) * 1e6) as i64
        };
        let (_, best) = kuhn_munkres_min(&Matrix::from_fn(count, count, cost));
        pairs.iter_mut().zip(best).for_each(|(pair, place)| pair[1] = places[place]);
        return;
    }
    // Each pass cuts along other lines, and looks at another end of the paths.
    let turn = Vec2::from_angle(0.9 * pass as f32 + 0.4);
    let spot = |[point, place]: &Match| {
        turn.rotate(point.at.lerp(place.at, [0.5, 0.0, 1.0][pass as usize % 3]))
    };
    let longer = pairs
        .iter()
        .fold(Rect::EMPTY, |bounds, it| bounds.union_point(spot(it)))
        .size()
        .max_position();
    if pass == 0 {
        // Nobody has a place yet, so one half of the points takes the same half of the places.
        let order = |a: Vec2, b: Vec2| turn.rotate(a)[longer].total_cmp(&turn.rotate(b)[longer]);
        pairs.sort_by(|a, b| order(a[0].at, b[0].at));
        places.sort_by(|a, b| order(a.at, b.at));
        pairs.iter_mut().zip(places).for_each(|(pair, place)| pair[1] = place);
    } else {
        pairs.sort_by(|a, b| spot(a)[longer].total_cmp(&spot(b)[longer]));
    }
    let (first, second) = pairs.split_at_mut(count * (3 + pass as usize % 4) / 9);
    improve(first, pass, part);
    improve(second, pass, part);
}
