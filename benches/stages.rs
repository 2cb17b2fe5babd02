//! A whole tick and its heaviest stages: `cargo bench --no-default-features --bench stages`.
//!
//! Each stage is timed in place, in real ticks, so it meets the data and the caches that it would.

#[expect(dead_code, reason = "these are all pitched battles")]
mod armies;

use std::{cell::LazyCell, time::Duration};

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use warhive::{Battle, Snapshot, extend::Stage};

/// Each with its stages, and whether it needs rocks to go round.
const SUBJECTS: [(&str, &[Stage], bool); 5] = [
    ("tick", Stage::ALL, false),
    ("sensing", &[Stage::Sense], false),
    ("sync", &[Stage::Sync], false),
    ("flocking", &[Stage::Advise, Stage::Unify], false),
    ("routing", &[Stage::Plan], true),
];

/// Each with the simulated second that it starts at. The lines meet at about 20.
const MOMENTS: [(&str, f64); 2] = [("march", 8.0), ("melee", 35.0)];

/// The battle goes back to its moment after this many ticks.
const SPELL: u64 = 80;

fn at_moment(units: u32, has_rocks: bool, seconds: f64) -> Snapshot {
    let mut battle = armies::pitched(units, if has_rocks { units / 40 } else { 0 });
    battle.use_threads(std::thread::available_parallelism().map_or(1, usize::from));
    while battle.seconds() < seconds {
        battle.step();
    }
    println!("{:.1}% of the units are in the melee", 100.0 * armies::share_in_melee(&battle));
    battle.snapshot()
}

/// The time that these stages take in so many ticks.
fn time(moment: &Snapshot, stages: &[Stage], ticks: u64) -> Duration {
    let spent = |battle: &Battle| stages.iter().map(|&it| battle.time_in(it)).sum::<Duration>();
    let spell = |first: u64| {
        let mut battle = Battle::from(moment);
        battle.use_threads(std::thread::available_parallelism().map_or(1, usize::from));
        battle.time_stages();
        // The first tick sets the systems up.
        battle.step();
        let before = spent(&battle);
        (first..ticks.min(first + SPELL)).for_each(|_| battle.step());
        spent(&battle) - before
    };
    (0..ticks).step_by(SPELL as usize).map(spell).sum()
}

fn stages(criterion: &mut Criterion) {
    for units in [1_000, 10_000, 100_000] {
        for (name, seconds) in MOMENTS {
            let moments =
                [false, true].map(|rocks| LazyCell::new(move || at_moment(units, rocks, seconds)));
            for (subject, stages, has_rocks) in SUBJECTS {
                let mut group = criterion.benchmark_group(subject);
                group.sampling_mode(criterion::SamplingMode::Flat).sample_size(10);
                group
                    .warm_up_time(Duration::from_secs(1))
                    .throughput(Throughput::Elements(units.into()));
                group.bench_function(BenchmarkId::new(name, units), |bencher| {
                    let moment = &*moments[usize::from(has_rocks)];
                    bencher.iter_custom(|ticks| time(moment, stages, ticks));
                });
            }
        }
    }
}

criterion_group!(benches, stages);
criterion_main!(benches);
