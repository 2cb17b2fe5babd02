//! What breaks a body: the strains of what it suffers and sees.

use bevy_math::{FloatExt, ops};
use serde::Serialize;
use warhive_scenario::{FightSettings, MoraleSettings};

/// The strain of having no order at all, with an enemy near.
const DISORDER: f32 = 0.5;
/// The strain of a fight on one rank. Each [`STEADYING`] ranks behind it take most of the rest away.
const THIN: f32 = 0.6;
const STEADYING: f32 = 2.5;
/// The strain of each metre that the whole front has given.
const GIVEN: f32 = 0.008;
/// The strain of being fought in a flank at all, and of having the whole body so.
const FLANKED: f32 = 0.015;
const SURROUNDED: f32 = 1.95;
/// It sinks in this many times more slowly than other things.
const DAWNING: f32 = 65.0;
/// Men who have an enemy before them take this many times as long to heed their friends' flight.
const PREOCCUPIED: f32 = 12.0;
/// The strain of one missile for each man.
const SHOT_AT: f32 = 0.18;

/// What wears a unit's morale down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Strain {
    /// Friends falling nearby.
    Losses,
    /// Its own wounds.
    Wounds,
    /// Blows from the flank and the rear.
    Flank,
    /// Friends running nearby.
    Flight,
    /// Spent stamina.
    Fatigue,
    /// The fall of its captain.
    CaptainLost,
    /// The belief that the General has fallen.
    GeneralLost,
    /// Having run before.
    Shaken,
    /// In a battle of bouts: ranks that have lost their order, or are too few.
    Disorder,
    /// In a battle of bouts: being driven back.
    GivingGround,
    /// In a battle of bouts: being shot at.
    Missiles,
    /// What a system that was added to the battle has done to it.
    Shock,
}

impl Strain {
    #[doc(hidden)]
    pub const ALL: [Self; 12] = {
        use Strain::*;
        [
            Losses,
            Wounds,
            Flank,
            Flight,
            Fatigue,
            CaptainLost,
            GeneralLost,
            Shaken,
            Disorder,
            GivingGround,
            Missiles,
            Shock,
        ]
    };

    /// Those that have a count, with the greatest first.
    #[doc(hidden)]
    pub fn ranked(counts: [u32; Self::ALL.len()]) -> Vec<(Self, u32)> {
        let mut ranked: Vec<_> =
            Self::ALL.into_iter().zip(counts).filter(|&(_, count)| count > 0).collect();
        ranked.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        ranked
    }
}

/// What a body is going through.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ordeal {
    /// The share of its men who have fallen.
    pub lost: f32,
    pub fatigue: f32,
    /// The share of its order that is gone, if an enemy is near.
    pub disorder: f32,
    /// Its depth in ranks of foot, and the share of its front that is fighting.
    pub substance: f32,
    pub engaged: f32,
    /// The share of it that is fought in the flank or rear, or has been pierced.
    pub outflanked: f32,
    /// How much flight it sees among its friends, from 0 to about 1.
    pub flight: f32,
    pub mourns_general: bool,
    /// In this step: the metres that its front gave on average, and the missiles for each man.
    pub given: f32,
    pub hits: f32,
}

/// In the order of [`Strain::ALL`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Strains(pub [f32; Strain::ALL.len()]);

impl Strains {
    pub fn of(&mut self, strain: Strain) -> &mut f32 {
        &mut self.0[strain as usize]
    }

    pub fn total(&self) -> f32 {
        self.0.iter().sum()
    }

    /// For a battle whose own morale has been switched off.
    pub fn keep_only_shocks(&mut self) {
        let shock = *self.of(Strain::Shock);
        *self = Self::default();
        *self.of(Strain::Shock) = shock;
    }

    /// Of equals, the first.
    pub fn worst(&self) -> Strain {
        let size = |strain: &Strain| self.0[*strain as usize];
        let worst = Strain::ALL.into_iter().rev().max_by(|a, b| size(a).total_cmp(&size(b)));
        worst.unwrap_or(Strain::Losses)
    }

    pub fn endure(
        &mut self,
        fight: &FightSettings,
        morale: &MoraleSettings,
        it: &Ordeal,
        seconds: f32,
    ) {
        let kept = ops::exp2(-seconds / morale.half_life);
        let mut sink_in = |strain, felt: f32, reaction: f32| {
            *self.of(strain) = self.of(strain).lerp(felt, seconds / (seconds + reaction));
        };
        let thin = match it.engaged > 0.0 {
            true => THIN * it.engaged.sqrt() * ops::exp((1.0 - it.substance) / STEADYING),
            false => 0.0,
        };
        let flanked = FLANKED * f32::from(it.outflanked > 0.0) + SURROUNDED * it.outflanked;
        sink_in(Strain::Disorder, DISORDER * it.disorder + thin, morale.reaction);
        sink_in(Strain::Flank, fight.flank * flanked, DAWNING * morale.reaction);
        let heeding = morale.reaction * 1f32.lerp(PREOCCUPIED, it.engaged);
        sink_in(Strain::Flight, morale.flight * it.flight, heeding);

        *self.of(Strain::Losses) = fight.losses * it.lost;
        *self.of(Strain::Fatigue) = morale.fatigue * it.fatigue;
        *self.of(Strain::GeneralLost) = f32::from(it.mourns_general) * morale.general_death;
        *self.of(Strain::CaptainLost) *= kept;
        *self.of(Strain::Shock) *= kept;
        *self.of(Strain::GivingGround) = *self.of(Strain::GivingGround) * kept + GIVEN * it.given;
        *self.of(Strain::Missiles) =
            *self.of(Strain::Missiles) * kept + fight.harassment * SHOT_AT * it.hits;
    }
}

#[cfg(test)]
mod tests {
    use warhive_scenario::Scenario;

    use super::*;

    fn after(seconds: u32, ordeal: Ordeal, strain: Strain) -> f32 {
        let text = "(opening: Pitched, combat: Bouts)";
        let settings = Scenario::parse("a test", text, &[]).unwrap().settings;
        let (morale, mut strains) = (&settings.defenders.morale, Strains::default());
        (0..seconds).for_each(|_| strains.endure(&settings.fight, morale, &ordeal, 1.0));
        *strains.of(strain)
    }

    #[test]
    fn men_who_are_fighting_are_slow_to_heed_flight_but_heed_it_as_much_in_the_end() {
        let [idle, busy] =
            [0.0, 1.0].map(|engaged| Ordeal { engaged, flight: 1.0, ..Default::default() });
        assert!(after(60, idle, Strain::Flight) > 4.0 * after(60, busy, Strain::Flight));
        assert!(after(1_800, busy, Strain::Flight) > 0.95 * after(1_800, idle, Strain::Flight));
    }

    #[test]
    fn a_flank_tells_over_about_half_an_hour() {
        let felt = |minutes: u32| {
            after(60 * minutes, Ordeal { outflanked: 1.0, ..Default::default() }, Strain::Flank)
        };
        assert!(felt(5) < 0.2 * felt(240) && felt(30) > 0.5 * felt(240));
    }
}
