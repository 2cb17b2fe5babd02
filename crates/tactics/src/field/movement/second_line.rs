//! A body waits behind the friends who stand between it and the enemy, and takes their place when they are worn.

use bevy_math::Vec2;

use super::mover::Mover;
use crate::field::{
    body::{BodyState, Impulse},
    outline::Outline,
};

/// A body keeps this many metres behind friends who have this share of its front before them, or more.
const SECOND_LINE: f32 = 70.0;
/// Horse keep room for a charge.
const HORSE_IN_SUPPORT: f32 = 200.0;
const MASKED: f32 = 0.5;
/// Foot give place to such a line only under this much strain.
const WORN: f32 = 0.3;
/// Foot who have given place to such a line rest for so many seconds.
const RELIEVED: f32 = 600.0;

impl Outline {
    /// The metres that it keeps behind a line that it supports.
    fn interval(&self) -> f32 {
        if self.is_mounted { HORSE_IN_SUPPORT } else { SECOND_LINE }
    }
}

impl<'a> Mover<'a> {
    /// The friends who face its way, and fight hand to hand.
    fn lines(&self) -> impl Iterator<Item = &'a Outline> {
        self.outlines.iter().filter(|it| {
            it.side == self.own.side
                && it.state == BodyState::Formed
                && !it.friend.is_light
                && !it.is_open_to_pursuit
                && it.friend.footprint.facing.dot(self.body.facing) > 0.7
        })
    }

    /// Whether it is in a second line, and as near to the first as it should come.
    fn is_in_support(&self, enemy: &Outline) -> bool {
        let (own, to_enemy) = (self.ground(), self.bearing_of(enemy));
        let masked = self.lines().map(|it| {
            let ((offset, gaps), across) =
                (self.bearing_of(it), it.friend.footprint.extent(own.facing.perp()));
            let is_between =
                offset.x > own.half.x && gaps.x <= self.own.interval() && offset.x < to_enemy.0.x;
            f32::from(is_between) * (-gaps.y).clamp(0.0, 2.0 * across.min(own.half.y))
        });
        !self.own.friend.is_light
            && to_enemy.1.y < to_enemy.1.x
            && masked.sum::<f32>() >= MASKED * 2.0 * own.half.y
    }

    /// The enemy that it has chosen, unless friends are in the way. Then, any who has got through or round them.
    pub(super) fn within_reach(&self, chosen: &'a Outline) -> Option<&'a Outline> {
        let is_open = |it: &Outline| {
            !it.is_falling_back && (it.is_open_to_pursuit || !self.is_in_support(it))
        };
        let others = self
            .enemies_in_sight()
            .filter(|it| it.state == BodyState::Formed && self.own.gap(it) < self.own.interval());
        Some(chosen).filter(|it| is_open(it)).or_else(|| {
            others
                .filter(|it| is_open(it))
                .min_by(|a, b| self.own.gap(a).total_cmp(&self.own.gap(b)))
        })
    }

    /// Where foot go who have long had the worse of a fight, if a line behind them has more heart for it.
    pub(super) fn place_to_rest(&self) -> Option<Vec2> {
        let (body, own) = (&self.body, self.ground());
        if !self.own.is_heavy_foot
            || body.at_grips < self.rules.settings.fight.relief
            || body.strains.total() < WORN
            || body.impulse.is_some()
            || self.now < body.leaderless_until
        {
            return None;
        }
        let behind =
            self.lines().filter(|it| !it.friend.is_engaged && it.is_fresh).filter_map(|it| {
                let (offset, gaps) = self.bearing_of(it);
                let covers = -gaps.y >= MASKED * 2.0 * own.half.y
                    && it.friend.footprint.half.y >= MASKED * own.half.y;
                (offset.x < 0.0 && gaps.x <= 2.0 * it.interval() && covers)
                    .then(|| it.friend.footprint.extent(own.facing) - offset.x)
            });
        behind
            .reduce(f32::min)
            .map(|metres| body.centre - body.facing * (metres + own.half.x + SECOND_LINE))
    }

    pub(super) fn fall_back(&mut self, to: Vec2) {
        self.body.impulse = Some((Impulse::FallBack(to), self.now + RELIEVED));
        self.body.traffic.let_through_until = self.now + RELIEVED / 2.0;
    }
}
