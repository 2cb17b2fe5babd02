//! Agent-steps a second over the start of one battle, and where the time goes.
//!
//! `cargo bench --no-default-features --bench throughput -- [pitched|forage] [UNITS] [THREADS] [SECONDS]`

#[expect(dead_code, reason = "these are all under the paper's General")]
mod armies;

use std::time::{Duration, Instant};

use warhive::internals::Stage;

/// Where the system says: the megabytes that this process holds now, and the most that it has held.
fn memory() -> Option<[u64; 2]> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let megabytes = |key| {
        let line = status.lines().find_map(|line| line.strip_prefix(key))?;
        Some(line.split_whitespace().next()?.parse::<u64>().ok()? * 1024 / 1_000_000)
    };
    Some([megabytes("VmRSS:")?, megabytes("VmHWM:")?])
}

fn main() {
    let words: Vec<_> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let number = |place: usize, usual| {
        words.get(place).map_or(usual, |word| word.parse::<u32>().expect("a whole number"))
    };
    let (units, threads, seconds) = (number(1, 10_000), number(2, 2), number(3, 60));

    let started = Instant::now();
    let mut battle = match words.first().map_or("pitched", String::as_str) {
        "pitched" => armies::pitched(units, 0),
        "forage" => armies::foraging(units),
        other => panic!("expected `pitched` or `forage`, found `{other}`"),
    };
    battle.use_threads(threads as usize);
    battle.step();
    println!(
        "{units} units on {threads} threads. The first tick ends after {:.2?}.",
        started.elapsed()
    );

    println!("seconds  M steps/s  in melee   MB  peak MB");
    let (mut whole, first_steps) = (Duration::ZERO, battle.agent_steps());
    for until in (1..=6).map(|sixth| f64::from(seconds * sixth) / 6.0) {
        let (started, steps) = (Instant::now(), battle.agent_steps());
        while battle.seconds() < until && battle.outcome().is_none() {
            battle.step();
        }
        let spent = started.elapsed();
        whole += spent;
        let rate = (battle.agent_steps() - steps) as f64 / spent.as_secs_f64() / 1e6;
        let melee = 100.0 * armies::share_in_melee(&battle);
        let [now, peak] = memory().unwrap_or_default();
        println!("{:>7.0}{rate:>11.2}{melee:>9.1}%{now:>5}{peak:>9}", battle.seconds());
    }
    let steps = (battle.agent_steps() - first_steps) as f64;
    let each = |stage| format!("{stage:?} {:.0}", battle.time_in(stage).as_nanos() as f64 / steps);
    println!("ns a step: {}", Stage::ALL.iter().copied().map(each).collect::<Vec<_>>().join(", "));
    println!("In all: {:.2} M agent-steps a second", steps / whole.as_secs_f64() / 1e6);
}
