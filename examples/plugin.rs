//! Runs a battle inside your own Bevy app: `cargo run --example plugin`.

use bevy::prelude::*;
use warhive::{
    Battle, BattleClock, BattleEvent, EventKind, ScenarioSource, StepBattle, WarhivePlugin,
};

fn main() -> Result {
    let scenario = ScenarioSource::new("last-stand").load()?;
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, WarhivePlugin))
        .insert_resource(Battle::new(&scenario, 7))
        .add_systems(Startup, |mut clock: ResMut<BattleClock>| clock.speed = 100.0)
        .add_systems(Update, report.after(StepBattle))
        .run();
    Ok(())
}

fn report(
    battle: Res<Battle>,
    mut events: MessageReader<BattleEvent>,
    mut exit: MessageWriter<AppExit>,
) {
    for event in events.read() {
        match (&event.kind, event.unit) {
            (EventKind::Death { .. }, Some(id)) => println!("{} falls", battle.unit(id).name()),
            (EventKind::End { winner, .. }, _) => {
                println!("The winner: {winner:?}");
                exit.write(AppExit::Success);
            }
            _ => {}
        }
    }
}
