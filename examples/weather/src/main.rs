//! Fights `bows.ron` dry and in the rain: `cargo run -p warhive-weather [BATTLES]`.

use bevy::prelude::Result;
use warhive::{Battle, ScenarioSource, Side};
use warhive_weather::{Rain, add_weather};

fn main() -> Result {
    let battles = std::env::args().nth(1).map_or(Ok(20), |it| it.parse::<u64>())?;
    let scenario = ScenarioSource::from_text("bows.ron", include_str!("../bows.ron"));
    for rain in [Rain(0.0), Rain(1.0)] {
        let mut wins = 0;
        for seed in 1..=battles {
            let outcome = add_weather(Battle::builder(&scenario, seed), rain).build()?.finish();
            wins += u32::from(outcome.winner == Some(Side::Defenders));
        }
        println!("With {rain:?}, the side with bows wins {wins} of {battles}.");
    }
    Ok(())
}
