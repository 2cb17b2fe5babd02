//! How a body tires, and how it loses and regains its order.

use warhive_scenario::{FightSettings, FormationSettings};
use warhive_terrain::Going;

use super::troops::Troops;

/// The seconds of each thing that would wholly tire an unarmoured man who had no relief.
const FIGHTING: f32 = 1_000.0;
const RUNNING: f32 = 600.0;
const GALLOPING: f32 = 260.0;
const WALKING: f32 = 30_000.0;
const IN_MUD: f32 = 2_200.0;
/// The same in metres climbed.
const CLIMBING: f32 = 400.0;
/// The seconds of rest that would wholly restore him. A lull is worth [`LULL`] of that.
const RESTING: f32 = 2_400.0;
const LULL: f32 = 0.2;
/// The share of their strength that the wholly tired have lost, and of their order.
const SPENT: f32 = 0.5;
const SLACK: f32 = 0.35;
/// The order that a second of a bout costs.
const JOSTLE: f32 = 0.0003;
/// The order that one rank loses for each metre that it gives.
const DRIVEN: f32 = 0.03;
/// The same for each metre that it gains in a fight, and each metre of its weapons' long reach.
const PRESSING_ON: f32 = 0.0004;
/// What each metre of such a weapon adds to the disorder of bad ground.
const LONG_WEAPON: f32 = 0.12;
/// The order lost in a second of being fought in the flank or rear.
const OUTFLANKED: f32 = 0.00105;

/// What a stretch of a body has been through in one step.
#[derive(Clone, Copy, Debug, Default)]
pub struct Exertion {
    pub seconds: f32,
    pub ranks: f32,
    pub going: Going,
    pub is_moving: bool,
    pub is_running: bool,
    pub climbed: f32,
    pub is_in_contact: bool,
    /// The share of it that was in a bout.
    pub fighting: f32,
    pub is_outflanked: bool,
    /// The metres that it gave, and that it gained, in a fight.
    pub given: f32,
    pub gained: f32,
    /// The share of its men who fell.
    pub lost: f32,
}

/// The share of its strength that men so tired have left.
pub fn vigour(fatigue: f32) -> f32 {
    1.0 - SPENT * fatigue
}

pub fn next_fatigue(fight: &FightSettings, troops: &Troops, fatigue: f32, it: &Exertion) -> f32 {
    let is_at_work = it.is_moving || it.fighting > 0.0;
    let pace = match it {
        Exertion { is_running: true, .. } if troops.is_mounted() => GALLOPING.recip(),
        Exertion { is_running: true, .. } => RUNNING.recip(),
        _ => f32::from(it.is_moving) / WALKING,
    };
    // The rear ranks take their turns at the front.
    let relief = troops.substance(fight, it.ranks).sqrt();
    let toil =
        pace + it.fighting / FIGHTING / relief + f32::from(is_at_work) * it.going.tiring / IN_MUD;
    let rest = f32::from(!is_at_work) * if it.is_in_contact { LULL } else { 1.0 } / RESTING;
    let tiring = fight.fatigue * troops.burden * (toil * it.seconds + it.climbed / CLIMBING);
    (fatigue + tiring - rest * it.seconds).clamp(0.0, 1.0)
}

pub fn next_order(
    fight: &FightSettings,
    formation: &FormationSettings,
    troops: &Troops,
    (order, fatigue): (f32, f32),
    it: &Exertion,
) -> f32 {
    let (rates, reach) = (&formation.cohesion, troops.long_reach(fight));
    let fragility = match () {
        _ if troops.is_mounted() => 1.4,
        _ if troops.is_light() => 0.3,
        _ => 0.7 + LONG_WEAPON * reach,
    };
    let on_this_ground = (1.0 - it.going.disorder * fragility).max(0.1);
    let best = on_this_ground * (1.0 - SLACK * fatigue);
    let is_at_work = it.is_moving || it.fighting > 0.0;
    let ease = match it {
        _ if it.is_running || it.fighting > 0.0 => 0.0,
        _ if it.is_in_contact || it.is_moving => 0.3,
        _ => 1.0,
    };
    let drift = match order > best {
        true => f32::from(is_at_work) * (best - order) * (rates.rough_ground * it.seconds).min(1.0),
        false => (ease * rates.recovery * troops.drill * it.seconds).min(best - order),
    };
    let steady = f32::from(it.is_running) * rates.running
        + it.fighting * JOSTLE
        + f32::from(it.is_outflanked) * fight.flank * OUTFLANKED;
    let moved = it.given * DRIVEN / troops.substance(fight, it.ranks).sqrt()
        + it.gained * PRESSING_ON * reach;
    (order + drift - (steady * it.seconds + moved) / troops.drill.sqrt() - rates.loss * it.lost)
        .clamp(0.0, 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rear_ranks_relieve_the_front_and_armour_and_mud_tire() {
        let after = |role, it: Exertion| {
            let (troops, settings) = Troops::example(role);
            next_fatigue(&settings.fight, &troops, 0.0, &Exertion { seconds: 60.0, ..it })
        };
        let bout = |ranks| Exertion { ranks, fighting: 1.0, ..Default::default() };
        assert!(after("Hoplite", bout(1.0)) > 2.5 * after("Hoplite", bout(8.0)));
        assert!(after("ManAtArms", bout(8.0)) > 1.2 * after("Hoplite", bout(8.0)));
        let march = |tiring| Exertion {
            is_moving: true,
            going: Going { tiring, ..Default::default() },
            ..Default::default()
        };
        assert!(after("Hoplite", march(1.0)) > 10.0 * after("Hoplite", march(0.0)));
    }
}
