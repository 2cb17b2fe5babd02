//! Gives a manoeuvre's parts to an army's bodies, and fixes their places on the ground.

use bevy_math::prelude::*;
use warhive_scenario::{
    Anchor, AnchoredPoint, Arm, BodyCount, Cues, Manoeuvre, ManoeuvreCondition, ManoeuvrePart,
    ManoeuvreStep, TaskPurpose, Wing,
};

use super::battle_geometry::BattleGeometry;
use crate::{
    tactical_picture::KnownBody,
    task::{BodyTask, Goal, TaskStep},
};

/// An army is weaker, or stronger, by this ratio of worth.
const UNEQUAL: f32 = 1.15;

/// Bodies more than this many metres apart are not in one line.
const APART: f32 = 5.0;

/// A line that forms abreast moves at most this many metres to cover the enemy's middle.
const SIDESTEP: f32 = 10.0;

/// A body with this share of the frontage that it should have does not form again.
const NEARLY: f32 = 0.85;

/// Where a body would stand on one wing of the others, if there are any.
pub(super) fn beside_the_line(
    body: &KnownBody,
    friends: &[KnownBody],
    axis: Vec2,
    wing: f32,
) -> Option<Vec2> {
    let others = friends.iter().filter(|it| it.group != body.group && it.arm() != Arm::Bows);
    let largest = others.clone().max_by(|a, b| a.count.total_cmp(&b.count))?;
    // Those that are already out on a wing are no part of the line.
    let in_line = others.filter(|it| it.gap(largest) < APART);
    let edge = in_line
        .map(|it| wing * axis.perp_dot(it.centre - largest.centre) + it.half.y)
        .fold(0.0, f32::max);
    Some(largest.centre + axis.perp() * wing * (edge + body.half.y))
}

/// The task of a body that has been given none: it stands, and marches to any fight.
pub fn in_reserve(axis: Vec2) -> BodyTask {
    let steps = [TaskStep::Hold(Cues { pinned: true, ..Default::default() })].into_iter().collect();
    BodyTask {
        issued: 0,
        purpose: TaskPurpose::Reserve,
        axis,
        wing: 1.0,
        frontage: None,
        steps,
        step: 0,
        elapsed: 0.0,
    }
}

impl BattleGeometry<'_> {
    fn holds(&self, occasion: ManoeuvreCondition) -> bool {
        let worth = |bodies: &[KnownBody]| bodies.iter().map(KnownBody::worth).sum::<f32>();
        let is_engaged = self.friends.iter().any(|it| it.is_engaged);
        match occasion {
            ManoeuvreCondition::Apart => !is_engaged,
            ManoeuvreCondition::Engaged => is_engaged,
            ManoeuvreCondition::Weaker => UNEQUAL * worth(self.friends) < worth(self.enemies),
            ManoeuvreCondition::Stronger => worth(self.friends) > UNEQUAL * worth(self.enemies),
        }
    }

    fn leftness(&self, body: &KnownBody) -> f32 {
        self.axis.perp_dot(body.centre - self.line)
    }

    /// The bodies that a part takes, of those that are `left`.
    fn take(&self, part: &ManoeuvrePart, wing: f32, left: &mut Vec<usize>) -> Option<Vec<usize>> {
        let suitability =
            |index: &usize| part.troops.iter().position(|&arm| arm == self.friends[*index].arm());
        let mut taken: Vec<_> =
            left.iter().copied().filter(|it| suitability(it).is_some()).collect();
        if part.takes.is_none_or(|it| it == BodyCount::One) {
            let outness = |index: &usize| wing * self.leftness(&self.friends[*index]);
            // A body in a fight cannot be sent off, and none crosses the whole army to the other wing.
            taken.retain(|it| {
                !self.friends[*it].is_engaged
                    && (part.wing.is_none() || outness(it) > -self.width / 6.0)
            });
            let best = taken.iter().min_by(|a, b| {
                suitability(a).cmp(&suitability(b)).then(outness(b).total_cmp(&outness(a)))
            });
            taken = best.copied().into_iter().collect();
        }
        left.retain(|index| !taken.contains(index));
        (!taken.is_empty() || part.takes == Some(BodyCount::Any)).then_some(taken)
    }

    /// `lane` is the body's place to the left of its part's middle, when they stand side by side.
    fn goal(
        &self,
        AnchoredPoint { anchor, offset }: AnchoredPoint,
        body: &KnownBody,
        wing: f32,
        lane: f32,
    ) -> Option<Goal> {
        let in_lane = |front: Vec2| front + self.axis.rotate(vec2(-body.half.x, lane));
        let anchor = match anchor {
            Anchor::Flank => return Some(Goal::Flank(offset)),
            Anchor::Here => body.centre,
            Anchor::Line => self.line + self.axis.perp() * self.leftness(body),
            Anchor::Abreast => {
                self.line
                    + self.axis.perp()
                        * (lane
                            + self
                                .axis
                                .perp_dot(self.enemy_middle - self.line)
                                .clamp(-SIDESTEP, SIDESTEP))
            }
            Anchor::Wing => beside_the_line(body, self.friends, self.axis, wing)?,
            Anchor::Enemy => in_lane(self.enemy_front()),
            Anchor::HighGround => in_lane(self.ground.height?),
            Anchor::Defile => in_lane(self.ground.defile?.0),
            Anchor::Cover => self.ground.cover[usize::from(wing < 0.0)]?,
        };
        Some(Goal::Point(anchor + self.axis.rotate(offset * vec2(1.0, wing))))
    }

    /// A task for each friend, or `None` if the manoeuvre does not apply. `near` is 1 if its near
    /// wing is the left, and -1 if it is the right.
    pub fn assign(&self, manoeuvre: &Manoeuvre, near: f32) -> Option<Vec<BodyTask>> {
        if !manoeuvre.when.iter().flatten().all(|&it| self.holds(it)) {
            return None;
        }
        let mut tasks = vec![in_reserve(self.axis); self.friends.len()];
        let mut left: Vec<_> =
            (0..self.friends.len()).filter(|&it| (self.is_free)(&self.friends[it])).collect();
        for part in &manoeuvre.parts {
            let wing = if part.wing == Some(Wing::Far) { -near } else { near };
            let mut taken = self.take(part, wing, &mut left)?;
            taken.sort_by(|&a, &b| {
                self.leftness(&self.friends[a]).total_cmp(&self.leftness(&self.friends[b]))
            });
            let formed = |index: usize| {
                let body = &self.friends[index];
                let drawn_up = body.group.and_then(|group| self.frontages.get(usize::from(group)));
                // No line is less than two deep, and none forms again in a fight.
                let wanted = drawn_up
                    .filter(|_| !body.is_engaged)
                    .zip(part.frontage)
                    .map(|(drawn_up, multiple)| drawn_up * multiple);
                let frontage =
                    wanted.map(|it| it.min(body.count * self.spacing / 2.0).max(self.spacing));
                // One that is to spread out, and has done so already, is left in peace.
                let is_wide_enough =
                    |it: &f32| part.frontage >= Some(1.0) && 2.0 * body.half.y >= NEARLY * it;
                let frontage = frontage.filter(|it| !is_wide_enough(it));
                (frontage.map_or(*body, |it| body.with_frontage(it)), frontage)
            };
            let mut edge = -taken.iter().map(|&it| formed(it).0.half.y).sum::<f32>();
            for index in taken {
                let (body, frontage) = &formed(index);
                let lane = edge + body.half.y;
                edge = lane + body.half.y;
                let step = |step: &ManoeuvreStep| match *step {
                    ManoeuvreStep::Go(movement, spot) => {
                        Some(TaskStep::Go(movement, self.goal(spot, body, wing, lane)?))
                    }
                    ManoeuvreStep::Hold(cues) => Some(TaskStep::Hold(cues)),
                    ManoeuvreStep::Escort(cues) => Some(TaskStep::Escort(cues)),
                    ManoeuvreStep::Attack => Some(TaskStep::Attack),
                    ManoeuvreStep::Rush => Some(TaskStep::Rush),
                };
                let steps = part.steps.iter().map(step).collect::<Option<_>>()?;
                tasks[index] = BodyTask {
                    purpose: part.purpose,
                    wing,
                    frontage: *frontage,
                    steps,
                    ..in_reserve(self.axis)
                };
            }
        }
        Some(tasks)
    }

    /// Every body stands where it is.
    pub fn standing(&self) -> Vec<BodyTask> {
        let steps = [TaskStep::Hold(Default::default())].into_iter().collect();
        vec![
            BodyTask { purpose: TaskPurpose::Pin, steps, ..in_reserve(self.axis) };
            self.friends.len()
        ]
    }
}
