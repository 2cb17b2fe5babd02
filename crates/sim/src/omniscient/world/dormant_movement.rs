//! Moves the dormant, by the rules that `movement` has for full agents, but several ticks at a time.

use bevy::prelude::*;
use warhive_scenario::{Side, UnitId};
use wide::f32x4;

use super::{movement::top_speed, true_state::TrueState};
use crate::core::{
    Clock, DRESSING_RANGE, DormantMan, DormantTroops, FourMen, RUN, Rules, TickThreads, least,
};

/// A man this many metres from his place may be in someone's way.
const OUT_OF_PLACE: f32 = 1.5;
/// He steps aside for a friend who would come within this share of touching distance.
const ELBOWS: f32 = 0.8;
/// The fastest that he does so, in metres a second.
const SIDESTEP: f32 = 2.5;

/// One move of some of a body's dormant men.
#[derive(Clone, Copy)]
struct Stride<'a> {
    rules: &'a Rules,
    truth: &'a TrueState,
    side: Side,
    are_loose: bool,
    /// The ticks and the seconds since the last move, and the seconds until the next.
    ticks: u32,
    elapsed: f32,
    seconds: f32,
    /// Whether to look again at the ground underfoot, which changes slowly.
    feels_ground: bool,
}

impl Stride<'_> {
    /// Finishes the last move, and changes speed for the next.
    #[inline]
    fn advance(&self, four: &mut FourMen) {
        let bodies = &self.rules.settings.bodies;
        four.position = four.position + four.velocity * self.elapsed;
        let jog = four.walk_speed * 1.1;
        let is_running = four.velocity.length_squared().simd_gt(jog * jog);
        let upkeep = bodies.stamina_recovery - (is_running & f32x4::splat(bodies.run_cost));
        let stamina = four.stamina + upkeep * self.elapsed;
        four.stamina = least(stamina & stamina.simd_gt(f32x4::ZERO), four.full_stamina);
        let change = four.wanted.clamp_length(four.top_speed) - four.velocity;
        let most = f32x4::splat(bodies.acceleration * self.seconds);
        four.velocity = four.velocity + change.clamp_length(most);
    }

    fn feel_ground(&self, man: &DormantMan, four: &mut FourMen, lane: usize) {
        let (land, position) = (&self.rules.terrain.land, four.position.get(lane));
        let (kind, velocity) =
            (&self.rules.kinds[self.side][usize::from(man.kind)], four.velocity.get(lane));
        let (ground, stamina) =
            (land.speed_factor_along(position, velocity), four.stamina.as_array()[lane]);
        four.top_speed.as_mut_array()[lane] =
            ground * top_speed(&self.rules.settings.bodies, kind, stamina, man.health);
        four.walk_speed.as_mut_array()[lane] = ground * kind.walk_speed;
        // This is done once a second, so his velocity is his stride.
        four.stamina.as_mut_array()[lane] = (stamina - land.fatigue(position, velocity)).max(0.0);
    }

    /// What he adds to his velocity to miss the friends in his way.
    fn sidestep(&self, id: UnitId, radius: f32, position: Vec2, velocity: Vec2) -> Vec2 {
        let (next, mut sidestep) = (position + velocity * self.seconds, Vec2::ZERO);
        // Those who keep pace with him are filed near where he is, and those who stand near where he will be.
        let range = ELBOWS * (radius + self.rules.widest_radius) + position.distance(next) / 2.0;
        self.truth.living[self.side].within(position.midpoint(next), range, |point| {
            if point.id == id {
                return;
            }
            let other = self.truth.appearance(point.id);
            let offset = next - other.position - other.velocity * self.seconds;
            let overlap = ELBOWS * (radius + other.radius) - offset.length();
            if overlap > 0.0 && other.fell.is_none() {
                // He goes round one whom he is overtaking, and does not wait behind him.
                let passing = velocity - other.velocity;
                let away = match passing.length_squared() > 1.0 {
                    true => offset.reject_from(passing).normalize_or(passing.normalize().perp()),
                    false => offset.normalize_or(if id < point.id { Vec2::X } else { -Vec2::X }),
                };
                sidestep += away * overlap / self.seconds;
            }
        });
        sidestep.clamp_length_max(SIDESTEP)
    }

    /// Returns whether his way is clear. If not, he stops, and must find his own.
    #[inline]
    fn step(&self, man: &mut DormantMan, four: &mut FourMen, lane: usize) -> bool {
        let (position, mut velocity) = (four.position.get(lane), four.velocity.get(lane));
        if velocity == Vec2::ZERO {
            return true;
        }
        if self.feels_ground {
            self.feel_ground(man, four, lane);
        }
        let radius = self.rules.kinds[self.side][usize::from(man.kind)].radius;
        let off_place = four.place.get(lane).distance_squared(position);
        if self.are_loose || off_place > OUT_OF_PLACE * OUT_OF_PLACE {
            velocity += self.sidestep(man.id, radius, position, velocity);
        }
        let (land, end) = (&self.rules.terrain.land, position + velocity * self.seconds);
        let is_clear = land
            .is_far_from_obstacles(position, radius + velocity.abs().max_element() * self.seconds)
            || (land.is_open(end, radius) && land.is_clear(position, end, radius));
        four.velocity.set(lane, if is_clear { velocity } else { Vec2::ZERO });
        is_clear
    }
}

pub fn move_dormant_men(
    rules: Res<Rules>,
    clock: Res<Clock>,
    truth: Res<TrueState>,
    threads: Res<TickThreads>,
    mut dormant: ResMut<DormantTroops>,
) {
    if !clock.now.is_multiple_of(rules.think_period) {
        return;
    }
    let due = dormant.lists.iter_mut().filter(|it| it.is_due(*clock));
    let runs = due.flat_map(|list| {
        let last = std::mem::replace(&mut list.moved, clock.now - 1);
        let stride = Stride {
            rules: &rules,
            truth: &truth,
            side: list.side,
            are_loose: list.are_loose,
            ticks: list.moved - last,
            elapsed: clock.previous().since(last),
            seconds: list.period as f32 * clock.step(),
            feels_ground: list.moved / clock.rate > last / clock.rate,
        };
        let runs = list.men.chunks_mut(4 * RUN).zip(list.motion.chunks_mut(RUN));
        runs.map(move |run| (stride.side, (stride, run)))
    });
    let mut blocked = vec![Vec::new(); threads.size()];
    threads.share(runs, &mut blocked, |(stride, (men, motion)), blocked| {
        motion.iter_mut().for_each(|four| stride.advance(four));
        for (row, man) in men.iter_mut().enumerate() {
            let four = &mut motion[row / 4];
            man.facing = man.facing_after(stride.ticks, stride.rules);
            man.aim = aim(man, four, row % 4, stride.are_loose);
            if !stride.step(man, four, row % 4) {
                blocked.push(man.id);
            }
        }
    });
    dormant.wake_soon(blocked.into_iter().flatten());
}

/// In his place he faces as his file does, and elsewhere the way that he is going.
#[inline]
fn aim(man: &DormantMan, four: &FourMen, lane: usize, is_loose: bool) -> Vec2 {
    let off_place = four.place.get(lane).distance_squared(four.position.get(lane));
    match is_loose || off_place > DRESSING_RANGE * DRESSING_RANGE {
        true => four.wanted.get(lane).normalize_or(man.facing),
        false => man.front,
    }
}
