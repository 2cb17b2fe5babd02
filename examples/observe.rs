//! Sets what a General believes beside the truth: `cargo run --example observe`.

use warhive::{Battle, ScenarioSource, Side, UnitId};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut battle = Battle::new(&ScenarioSource::new("fog-of-war").load()?, 1);
    let general = UnitId(0);
    while battle.outcome().is_none() {
        battle.step();
        if battle.tick().is_multiple_of(20 * battle.tick_rate()) {
            let view = battle.observe(general).ok_or("there is no such unit")?;
            let oldest = view.enemies.iter().map(|enemy| enemy.age).fold(0.0, f32::max);
            println!(
                "{:>4} s: he knows of {:>2} enemies out of {}, by word up to {oldest:.0} s old",
                battle.seconds(),
                view.enemies.len(),
                battle.side(Side::Aggressors).tally.standing,
            );
        }
    }
    Ok(())
}
