//! Pairs dancers with the `SyncManager`, and no battle: `cargo run --example sync`.

use warhive::sync::{Request, SyncManager};

#[derive(Clone, Debug, PartialEq)]
enum Part {
    Lead,
    Follow,
}

fn main() {
    let mut floor = SyncManager::new([(Part::Lead, Part::Follow)]);
    let wishes = [
        ("Red", Part::Lead, "Blue", 3.0, "waltz"),
        ("Blue", Part::Follow, "Red", 2.0, "waltz"),
        ("Green", Part::Lead, "Blue", 5.0, "tango"),
        ("Blue", Part::Follow, "Green", 1.0, "tango"),
        ("Green", Part::Follow, "Gold", 1.0, "polka"),
        ("Gold", Part::Lead, "Green", 0.5, "polka"),
    ];
    for (unit, action, partner, score, state) in wishes {
        floor.submit(Request { unit, action, partner, score, state });
    }
    for pair in floor.resolve(7) {
        let (leader, follower) = (pair.first.unit, pair.second.unit);
        println!("{leader} leads {follower} in a {} (score {})", pair.first.state, pair.score);
    }
}
