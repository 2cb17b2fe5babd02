//! A unit's morale, as the sum that it is.

use bevy_egui::egui::Ui;
use warhive_scenario::{Side, State};
use warhive_sim::{Battle, Strain, Unit};
use warhive_story::causes_in_words;

use super::theme::{self, bar, note, prose};

/// A smaller strain than this is left out.
const SLIGHT: f32 = 0.005;

pub fn sum(ui: &mut Ui, battle: &Battle, unit: &Unit) {
    let Some((courage, morale)) = battle.morale_of(unit.id) else { return };
    let (settings, level) =
        (&battle.scenario().settings.army(unit.side).morale, morale.level(courage));
    let mut row = |title: &str, amount: f32, colour| {
        bar(ui, &format!("{amount:+.2}  {title}"), amount.abs() / courage.max(1.0), colour);
    };
    let colour = theme::colour_of(battle, Some(unit.side));
    row("his courage", courage, colour);
    if morale.support >= SLIGHT {
        row("officers, or enemy flight", morale.support, colour);
    }
    for (strain, amount) in
        Strain::ALL.into_iter().zip(morale.strains).filter(|&(_, amount)| amount >= SLIGHT)
    {
        row(warhive_story::strain_in_words(strain), -amount, theme::ALERT);
    }
    prose(
        ui,
        &format!(
            "That leaves {level:.2}, where 1 is a fresh man of common courage and 0 is flight."
        ),
    );
    note(
        ui,
        &match unit.state {
            _ if unit.commands_side => "A commander does not run. He orders a retreat.".into(),
            State::Routed => format!(
                "He rallies above {}, with an officer near and no enemy within {} m.",
                settings.rally_above, settings.danger_range
            ),
            _ => format!("He wavers below {}, and routs at 0.", settings.waver_below),
        },
    );
}

/// Why a commander has judged his army broken.
pub fn collapse(ui: &mut Ui, battle: &Battle, side: Side, believed: u32) {
    let (share, status) =
        (battle.scenario().settings.army(side).morale.broken_share, battle.side(side));
    let standing = (status.fighters - status.routed - status.withdrawn).saturating_sub(1);
    note(ui, &format!("The rule is: over {:.0}% of his troops are lost or gone.", 100.0 * share));
    note(
        ui,
        &format!(
            "He believed that {believed} stood. In truth {standing} did: {} had fallen, {} were routed and {} withdrawn.",
            status.tally.fallen(),
            status.routed,
            status.withdrawn
        ),
    );
    let causes = battle.causes_of_routs(side);
    if !causes.is_empty() {
        note(ui, &format!("They ran because of {}.", causes_in_words(&causes)));
    }
}
