//! What missiles do to the body that they are aimed at.

use bevy_math::FloatExt;

use super::{melee::Fighter, troops::Missiles};

/// The share of missiles that come down on a man in close, deep ranks, from close by, if they
/// scatter by [`USUAL_SCATTER`]. At the greatest range it is less by [`FALLING_OFF`].
const ON_TARGET: f32 = 0.05;
const USUAL_SCATTER: f32 = 0.05;
const FALLING_OFF: f32 = 0.6;
/// Ranks are close and deep with this many men for each metre of front.
const DENSE: f32 = 5.0;
/// The share of its damage that tells, since most wounds leave a man in the ranks.
const DISABLING: f32 = 0.6;
/// The share of the missiles that strike a rider's mount, which has no shield and half his armour.
const ON_THE_MOUNT: f32 = 0.6;
/// No armour or shield stops a missile of this much damage.
const SHOT: f32 = 200.0;

#[derive(Clone, Copy, Debug)]
pub struct Volley {
    /// Those that strike a man or his shield.
    pub hits: f32,
    pub kills: f32,
}

/// `reach` is the share of their range that they fly.
pub fn volley(missiles: &Missiles, shots: f32, reach: f32, target: &Fighter) -> Volley {
    let arms = &target.troops.arms;
    let filled = target.ranks * target.files_a_metre * arms.mass.sqrt() / DENSE;
    let aim = (USUAL_SCATTER / missiles.scatter.max(0.005)) * (1.0 - FALLING_OFF * reach);
    let hits = shots * (ON_TARGET * aim * filled.min(1.0).sqrt()).min(1.0);
    let shield = if target.is_outflanked { 0.0 } else { arms.shield * (0.6 + 0.4 * target.order) };
    let wounds = missiles.damage / arms.health;
    // A ball goes on through the ranks behind.
    let kills = match missiles.damage >= SHOT {
        true => wounds.min(target.ranks.max(1.0)),
        false => {
            let bare = 1.0 - arms.armour;
            let on_the_mount = f32::from(target.troops.is_mounted()) * ON_THE_MOUNT;
            (DISABLING * wounds * bare * (bare * (1.0 - shield)).lerp(1.0, on_the_mount)).min(1.0)
        }
    };
    Volley { hits: hits * kills.max(1.0), kills: hits * kills }
}

#[cfg(test)]
mod tests {
    use super::{super::troops::Troops, *};

    #[test]
    fn few_arrows_kill_and_armour_range_and_shields_matter() {
        let bows = Troops::example("Longbowman").0.missiles.unwrap();
        let kills = |role, reach, is_outflanked| {
            let (troops, _) = Troops::example(role);
            let target = Fighter {
                troops: &troops,
                ranks: 8.0,
                files_a_metre: 1.1,
                order: 1.0,
                fatigue: 0.0,
                crowding: 0.0,
                luck: 0.0,
                is_outflanked,
                slope: 1.0,
            };
            volley(&bows, 1_000.0, reach, &target).kills
        };
        assert!(kills("Pikeman", 0.2, false) < 50.0);
        assert!(kills("Pikeman", 0.2, false) > 5.0 * kills("ManAtArms", 0.2, false));
        assert!(kills("Pikeman", 0.2, false) > 2.0 * kills("Pikeman", 1.0, false));
        assert!(kills("Hoplite", 0.5, true) > 3.0 * kills("Hoplite", 0.5, false));
        // They have the same armour, but one has a horse to be hit.
        assert!(kills("Knight", 0.5, false) > 2.0 * kills("ManAtArms", 0.5, false));
    }
}
