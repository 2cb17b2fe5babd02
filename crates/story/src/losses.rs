//! What an army lost, beside what the sources say that it did.

use warhive_scenario::Side;
use warhive_sim::{Battle, SideStatus};

use crate::{
    narrator::capitalised,
    wording::{men, number},
};

/// All are in men.
#[derive(Clone, Copy, Debug)]
pub struct Losses {
    pub served: u64,
    /// Killed or taken prisoner.
    pub lost: u64,
    pub in_history: Option<(u64, u64)>,
}

/// Those who are on the field and not running, in units of the scenario's counts.
pub fn standing(status: &SideStatus) -> u32 {
    (status.tally.standing - status.tally.fled).saturating_sub(status.routed)
}

impl Losses {
    pub fn of(battle: &Battle, side: Side) -> Self {
        let (scenario, tally) = (battle.scenario(), battle.side(side).tally);
        let [served, lost] = [tally.served(), tally.fallen()]
            .map(|it| u64::from(it) * u64::from(scenario.men_per_unit()));
        let history = scenario.settings.history.as_ref();
        let range = history
            .and_then(|it| if it.winner == side { it.winners_losses } else { it.losers_losses });
        Self { served, lost, in_history: range.map(|(least, most)| (least.into(), most.into())) }
    }

    /// `army` is as in "the Romans".
    pub fn in_words(&self, army: &str) -> String {
        let history = match self.in_history {
            None => String::new(),
            Some((least, most)) if least == most => format!(" History gives {}.", number(most)),
            Some((least, most)) => format!(" History gives {} to {}.", number(least), number(most)),
        };
        capitalised(format!(
            "{army} lost {} of {}, killed or taken.{history}",
            number(self.lost),
            men(self.served)
        ))
    }
}
