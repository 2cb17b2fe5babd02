//! What elevation costs: a tick on rolling ground beside one on the flat, and loading a large tile
//! beside reading it.
//!
//! `cargo bench --no-default-features --bench ground -- [UNITS] [SECONDS]`

use std::{
    fs,
    hint::black_box,
    path::Path,
    time::{Duration, Instant},
};

use bevy::math::ops;
use warhive::{Battle, Scenario};

const SIDE: usize = 3_601;
const ROUNDS: usize = 9;

/// A one-arc-second tile of hills about 200 m apart, with slopes of up to one in five.
fn write_tile(path: &Path) {
    let height = |index: usize| {
        let (east, south) = ((index % SIDE) as f32 * 22.0, (index / SIDE) as f32 * 31.0);
        300.0 + 5.0 * ops::sin(east / 35.0 + ops::sin(south / 140.0)) + 6.0 * ops::sin(south / 50.0)
    };
    let bytes: Vec<_> =
        (0..SIDE * SIDE).flat_map(|it| (height(it).round() as i16).to_be_bytes()).collect();
    fs::write(path, bytes).expect("the tile can be written");
}

fn load(units: u32, map: &str) -> Scenario {
    let side = units / 2;
    let text = format!(
        "(opening: Pitched, command: (doctrine: Paper), morale: (enabled: true), map: ({map}),
          defenders: (units: [(role: Militia, count: {side})]),
          aggressors: (units: [(role: Attacker, count: {side})]))"
    );
    Scenario::parse("bench", &text, &[]).expect("it is valid")
}

fn time<T>(work: impl FnOnce() -> T) -> Duration {
    let started = Instant::now();
    black_box(work());
    started.elapsed()
}

fn median<T>(work: impl Fn() -> T) -> Duration {
    let mut times: Vec<_> = (0..ROUNDS).map(|_| time(&work)).collect();
    times.sort();
    times[ROUNDS / 2]
}

fn main() {
    let words: Vec<_> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let number = |place: usize, usual| {
        words.get(place).map_or(usual, |word| word.parse::<u32>().expect("a whole number"))
    };
    let (units, seconds) = (number(0, 10_000), number(1, 120));
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    let tile = folder.path().join("N44W072.hgt");
    write_tile(&tile);
    let rolling = format!("elevation: (file: {tile:?})");

    println!(
        "Reading the tile takes {:.1?}. A small scenario loads in {:.1?} with it, and {:.1?} without.",
        median(|| fs::read(&tile)),
        median(|| load(100, &rolling)),
        median(|| load(100, "")),
    );

    // A second of each in turn, so that whatever else the machine does slows both alike.
    let mut battles = ["", &rolling].map(|map| (Battle::new(&load(units, map), 1), Duration::ZERO));
    battles.iter_mut().for_each(|(battle, _)| battle.use_threads(1));
    println!("seconds  flat ms  rolling ms  ratio");
    for second in 1..=seconds {
        for (battle, spent) in &mut battles {
            *spent += time(|| (0..battle.tick_rate()).for_each(|_| battle.step()));
        }
        if second % 20 == 0 {
            let [flat, rolling] =
                battles.each_ref().map(|it| it.1.as_secs_f64() * 1e3 / f64::from(it.0.tick()));
            println!("{second:>7}{flat:>9.2}{rolling:>12.2}{:>7.2}", rolling / flat);
        }
    }
}
