//! Fights `line.ron` with and without standards for the defenders: `cargo run -p warhive-standard [BATTLES]`.

use bevy::prelude::Result;
use warhive::{Battle, ScenarioSource, Side};
use warhive_standard::add_standards;

fn main() -> Result {
    let battles = std::env::args().nth(1).map_or(Ok(20), |it| it.parse::<u64>())?;
    let scenario = ScenarioSource::from_text("line.ron", include_str!("../line.ron"));
    for (has_standards, words) in [(false, "no standards"), (true, "standards to lose")] {
        let mut wins = 0;
        for seed in 1..=battles {
            let plain = Battle::builder(&scenario, seed);
            let battle = if has_standards { add_standards(plain, Side::Defenders) } else { plain };
            wins += u32::from(battle.build()?.finish().winner == Some(Side::Defenders));
        }
        println!("With {words}, the defenders win {wins} of {battles}.");
    }
    Ok(())
}
