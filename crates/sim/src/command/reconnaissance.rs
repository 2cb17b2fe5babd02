//! What a commander makes of an enemy whom he cannot see: those he remembers, and where to look next.

use bevy::{math::ops, prelude::*};
use serde::Serialize;
use warhive_scenario::{Opening, Side};
use warhive_tactics::{KnownBody, Tick, men_in};
use warhive_terrain::centre_of;

use crate::core::{Clock, Rules};

/// He divides the map into at most this many squares each way.
const MOST_SQUARES: f32 = 24.0;
/// In a battle of bouts, he looks for a body of at least this many men.
const SOUGHT: f32 = 27.0;
/// He gives up on a place after this many times as long as the march should take, and so many seconds.
const GIVES_UP: (f32, f32) = (4.0, 60.0);
/// He also does once his army has not gone so many metres in so many seconds of a miniature.
const HEADWAY: (f32, f32) = (10.0, 75.0);

/// Within this many metres of his troops, so many of the enemy would have been seen in the open.
pub fn certain_sight(rules: &Rules, side: Side, men: f32) -> f32 {
    let is_seen_as_a_body = rules.has_bouts && rules.settings.fight.far_sight;
    0.8 * rules.kinds[side].iter().map(|it| it.sight).fold(f32::MAX, f32::min)
        * if is_seen_as_a_body { ops::cbrt(men) } else { 1.0 }
}

/// His troops, as eyes.
pub struct Eyes<'a> {
    pub rules: &'a Rules,
    pub side: Side,
    pub places: Vec<Vec2>,
}

impl Eyes<'_> {
    pub fn would_see(&self, place: Vec2, men: f32) -> bool {
        let sight = certain_sight(self.rules, self.side, men);
        self.places.iter().any(|&eye| self.rules.terrain.land.is_visible(eye, sight, place))
    }
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Reconnaissance {
    /// The bodies that he knew of last time, and how many of the enemy had then gone.
    remembered: Vec<KnownBody>,
    gone: f32,
    /// Where he is looking, and when he will give that up.
    goal: Option<(Vec2, Tick)>,
    /// Where his army was when it had last made headway, and when that was.
    milestone: (Vec2, Tick),
    /// Whether he has looked where an army like his own would most likely be.
    pub has_looked_ahead: bool,
    has_looked_at_base: bool,
    /// When each square was last in view.
    searched: Vec<Tick>,
}

impl Reconnaissance {
    /// Adds those whom he has lost sight of, unless their place is in view or others account for them.
    pub fn remember(
        &mut self,
        eyes: &Eyes,
        mut known: Vec<KnownBody>,
        gone: f32,
    ) -> Vec<KnownBody> {
        let mut missing = men_in(&self.remembered) - men_in(&known) - (gone - self.gone).max(0.0);
        for body in std::mem::take(&mut self.remembered) {
            let is_known = known.iter().any(|it| it.gap(&body) <= 0.0);
            if !is_known && missing >= body.count / 2.0 && !eyes.would_see(body.centre, body.count)
            {
                missing -= body.count;
                known.push(KnownBody {
                    is_guess: true,
                    is_engaged: false,
                    velocity: Vec2::ZERO,
                    ..body
                });
            }
        }
        (self.remembered, self.gone) = (known.clone(), gone);
        known
    }

    /// The nearest square of those that have been longest out of view.
    fn next_square(
        &mut self,
        eyes: &Eyes,
        clock: Clock,
        from: Vec2,
        given_up: Option<Vec2>,
    ) -> Option<Vec2> {
        let land = &eyes.rules.terrain.land;
        let counts = (land.size / certain_sight(eyes.rules, eyes.side, SOUGHT))
            .ceil()
            .clamp(Vec2::splat(3.0), Vec2::splat(MOST_SQUARES));
        self.searched.resize(counts.element_product() as usize, 0);
        let centre = |index: usize| {
            let square =
                vec2((index % counts.x as usize) as f32, (index / counts.x as usize) as f32);
            land.nearest_open((square + 0.5) * land.size / counts, 1.0)
        };
        for (index, searched) in self.searched.iter_mut().enumerate() {
            if Some(centre(index)) == given_up || eyes.would_see(centre(index), SOUGHT) {
                *searched = clock.now;
            }
        }
        let speed = eyes.rules.army(eyes.side).formation.march_speed;
        let cost = |&(index, &searched): &(usize, &Tick)| {
            (centre(index).distance(from) / speed - clock.since(searched)) as i64
        };
        self.searched
            .iter()
            .enumerate()
            .filter(|it| *it.1 < clock.now)
            .min_by_key(cost)
            .map(|it| centre(it.0))
    }

    /// Where to look: straight ahead, then at the enemy's base if that has been found, and then everywhere.
    pub fn whereabouts(
        &mut self,
        eyes: &Eyes,
        clock: Clock,
        facing: Vec2,
        base: Option<Vec2>,
    ) -> Option<Vec2> {
        let (rules, from) = (eyes.rules, centre_of(eyes.places.iter().copied())?);
        if rules.settings.opening != Opening::Pitched {
            return base.filter(|&it| !eyes.would_see(it, SOUGHT));
        }
        if self.milestone.0.distance(from) > HEADWAY.0 {
            self.milestone = (from, clock.now);
        }
        let is_stuck = clock.since(self.milestone.1) > HEADWAY.1 * rules.scale();
        let is_done = |&mut (place, until): &mut (Vec2, Tick)| {
            rules.assaults(eyes.side)
                && (is_stuck || clock.now > until || eyes.would_see(place, SOUGHT))
        };
        let done = self.goal.take_if(is_done).map(|it| it.0);
        self.has_looked_ahead |= done.is_some();
        let square = self.next_square(eyes, clock, from, done);
        if self.goal.is_none() {
            let land = &rules.terrain.land;
            let place = match base {
                _ if !self.has_looked_ahead => {
                    land.nearest_open(land.edge_towards(from, facing), 1.0)
                }
                Some(base) if !std::mem::replace(&mut self.has_looked_at_base, true) => base,
                _ => square?,
            };
            let march = place.distance(from) / rules.army(eyes.side).formation.march_speed;
            self.milestone = (from, clock.now);
            self.goal = Some((place, clock.after(GIVES_UP.0 * march + GIVES_UP.1)));
        }
        self.goal.map(|it| it.0)
    }
}
