//! A body that is wedged among friends, as when two meet on a bridge, breaks ranks. Its men then
//! give way to others one by one, as any crowd does.

use serde::Serialize;
use warhive_tactics::Tick;

use super::{
    living_members::{ABOUT_TO_BE_STRUCK, LivingMembers},
    member::FormationRequest,
};
use crate::core::Clock;

/// A man is held up if he is this many metres from his place.
const FAR: f32 = 5.0;

/// A body is jammed if this share of it are held up.
const JAMMED_SHARE: f32 = 0.15;

/// They must come no nearer for this many seconds.
const JAMMED_SECONDS: f32 = 4.0;

/// Those who are getting on cover at least this many metres in that time.
const HEADWAY: f32 = 1.5;

/// It stays loose at most this many seconds.
const LOOSE: f32 = 90.0;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Jam {
    looked: Tick,
    loose_until: Tick,
}

impl Jam {
    /// Returns whether the body must break ranks now.
    pub fn must_break_ranks(&mut self, living: &mut LivingMembers, nearest_foe: f32) -> bool {
        let clock = living.clock;
        if clock.since(self.looked) < JAMMED_SECONDS {
            return false;
        }
        self.looked = clock.now;
        let (land, radius) = (living.land(), living.radius());
        let held_up = living
            .in_ranks()
            .filter(|man| {
                let is_far = |place| land.nearest_open(place, radius).distance(man.position) > FAR;
                man.member.stood.distance(man.position) < HEADWAY
                    && !man.is_held()
                    && man.member.place.is_some_and(|place| is_far(place.position(clock)))
            })
            .count();
        let is_jammed = nearest_foe > ABOUT_TO_BE_STRUCK
            && held_up as f32
                >= JAMMED_SHARE * (living.in_ranks().count() + living.dormant_count()) as f32;
        living.men.iter_mut().for_each(|man| man.member.stood = man.position);
        if is_jammed {
            self.loose_until = clock.after(LOOSE);
        }
        is_jammed
    }

    pub fn keeps_it_loose(&self, clock: Clock, request: FormationRequest) -> bool {
        clock.now < self.loose_until
            && !matches!(
                request,
                FormationRequest::Halt | FormationRequest::Face(_) | FormationRequest::Form(_)
            )
    }
}
