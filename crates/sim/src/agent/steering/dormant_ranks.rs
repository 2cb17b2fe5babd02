//! Steers dormant men to their places, four at a time. The rule is the experts' own, with the whole
//! body in place of a man's neighbours, so that he walks as a full agent would.

use bevy::prelude::*;
use warhive_scenario::Flocking;
use wide::f32x4;

use super::{
    experts::{FLOCK_RANGE, PULL_ON_THE_MOVE, gait},
    unifier::DEAD_ZONE,
};
use crate::core::{Clock, DormantTroops, FourMen, RUN, Rules, TickThreads, least};

/// In one move he makes up at most this share of the way to his place, lest he overshoot.
const MOST_MADE_UP: f32 = 0.8;

#[derive(Clone, Copy)]
struct Steering<'a> {
    weights: &'a Flocking,
    is_in_step: bool,
    /// The seconds since the last move, and until the next.
    elapsed: f32,
    seconds: f32,
}

impl Steering<'_> {
    #[inline]
    fn steer(&self, four: &mut FourMen) {
        let offset = four.place - four.position - four.velocity * self.elapsed;
        let weights = self.weights;
        let (pace, pull) = match self.is_in_step {
            false => (four.pace, f32x4::splat(weights.place)),
            true => {
                let apart =
                    least(offset.length_squared() / (FLOCK_RANGE * FLOCK_RANGE), f32x4::ONE);
                let together = (1.0 - apart) * f32::from(weights.blend);
                let own_say = 1.0 / (1.0 + together * weights.alignment);
                let pull = weights.place * (PULL_ON_THE_MOVE + (1.0 - PULL_ON_THE_MOVE) * apart);
                let error = four.pace.rotate(four.gait) * (own_say * weights.gait);
                (four.pace + error, pull * own_say + together * weights.cohesion)
            }
        };
        let pull = least(pull, f32x4::splat(MOST_MADE_UP / self.seconds));
        four.wanted = (pace + offset * pull).or_zero_within(DEAD_ZONE);
    }
}

pub fn steer_dormant_ranks(
    rules: Res<Rules>,
    clock: Res<Clock>,
    threads: Res<TickThreads>,
    mut dormant: ResMut<DormantTroops>,
) {
    if !clock.now.is_multiple_of(rules.think_period) {
        return;
    }
    let due = dormant.lists.iter_mut().filter(|it| !it.are_loose && it.is_due(*clock));
    let runs = due.flat_map(|list| {
        let steering = Steering {
            weights: &rules.settings.flocking,
            is_in_step: list.is_in_step,
            elapsed: clock.previous().since(list.moved),
            seconds: list.period as f32 * clock.step(),
        };
        // A gait drifts slowly, so once a second is often enough.
        let drifts = list.is_in_step && clock.previous().now / clock.rate > list.moved / clock.rate;
        let (side, runs) =
            (list.side, list.men.chunks(16 * RUN).zip(list.motion.chunks_mut(4 * RUN)));
        runs.map(move |run| (side, (steering, drifts, run)))
    });
    threads.each(runs, |(steering, drifts, (men, motion))| {
        for (row, man) in men.iter().enumerate().take_while(|_| drifts) {
            motion[row / 4].gait.set(row % 4, gait(&rules, *clock, man.id));
        }
        motion.iter_mut().for_each(|four| steering.steer(four));
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::omniscient::tests::scenario;

    /// How far from his place a man with the worst of gaits ends, who starts 3 m from it.
    fn straggle(flocking: &str, pace: f32, seconds: f32) -> f32 {
        let settings = scenario(&format!("(flocking: ({flocking}))")).settings;
        let steering =
            Steering { weights: &settings.flocking, is_in_step: pace > 0.0, elapsed: 0.0, seconds };
        let mut four = FourMen::default();
        four.position.set(0, vec2(0.0, 3.0));
        four.pace.set(0, Vec2::X * pace);
        four.gait.set(0, Vec2::Y);
        for _ in 0..(60.0 / seconds) as u32 {
            steering.steer(&mut four);
            four.position = four.position + four.wanted * seconds;
            four.place = four.place + four.pace * seconds;
        }
        four.position.get(0).distance(four.place.get(0))
    }

    #[test]
    fn a_man_settles_near_his_place_in_short_steps_or_long() {
        for seconds in [0.2, 1.0] {
            assert!(straggle("", 0.0, seconds) < 0.35);
            assert!((0.2..0.6).contains(&straggle("", 1.5, seconds)));
        }
    }

    #[test]
    fn alignment_keeps_him_nearer_to_it() {
        assert!(straggle("alignment: 0", 1.5, 0.2) > 2.0 * straggle("", 1.5, 0.2));
    }
}
