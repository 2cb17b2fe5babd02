//! Steps a battle, and reads its events: `cargo run --example watch -- hastings 3`.

use warhive::{Battle, EventKind, Narrator, ScenarioSource, Side};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let scenario = ScenarioSource::new(arguments.next().unwrap_or("last-stand".into())).load()?;
    let seed = arguments.next().map_or(Ok(scenario.seed()), |seed| seed.parse())?;

    let mut battle = Battle::new(&scenario, seed);
    let mut narrator = Narrator::default();
    let mut blows = 0;
    while battle.outcome().is_none() {
        battle.step();
        for event in battle.events() {
            blows += u32::from(matches!(event.kind, EventKind::Blow { .. }));
            if let Some(line) = narrator.narrate(&battle, event).filter(|line| line.is_key) {
                println!("{line}");
            }
        }
    }

    println!("{blows} blows were struck.");
    for side in Side::BOTH {
        let loss = 100.0 * battle.side(side).tally.loss();
        println!("The {} lost {loss:.0}%.", scenario.side_name(side));
    }
    Ok(())
}
