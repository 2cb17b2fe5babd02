//! What becomes of men who have broken.

use warhive_scenario::FightSettings;

use super::troops::Troops;

/// The share of the fugitives who are caught in a second, if as many pursuers are at their heels.
const CAUGHT: f32 = 0.0056;
/// Against men on foot, a rider keeps at the heels of this many, and catches them this many times as fast.
const RIDER: f32 = 14.0;
const RIDDEN_DOWN: f32 = 4.0;
/// The catch is halved when the pursuers are this many metres behind.
const HEELS: f32 = 12.0;
/// It is halved again when the fugitives have had this many seconds to scatter.
const SCATTERING: f32 = 150.0;
/// The share of those who are cut off who give themselves up in a second.
const CUT_OFF: f32 = 0.001;

/// The men who are caught in a second, of so many who have been running for so many seconds.
pub fn cut_down(
    fight: &FightSettings,
    (pursuers, chasing): (&Troops, f32),
    (fugitives, running): (&Troops, f32),
    gap: f32,
    seconds: f32,
) -> f32 {
    let (worth, rate) = match (pursuers.is_mounted(), fugitives.is_mounted()) {
        (true, false) => (RIDER, RIDDEN_DOWN),
        (false, true) => (RIDER.recip(), 1.0),
        _ => (1.0, 1.0),
    };
    let near = (1.0 + (gap / HEELS) * (gap / HEELS)).recip();
    fight.pursuit * CAUGHT * rate * running.min(worth * chasing) * near
        / (1.0 + seconds / SCATTERING)
}

/// The men who give up in a second, of so many who have nowhere to run.
pub fn giving_up(men: f32) -> f32 {
    CUT_OFF * men + 0.05
}
