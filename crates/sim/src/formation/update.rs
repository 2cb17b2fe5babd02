//! One move of a formation: it mends its ranks, manoeuvres, and hands out places.

use bevy::prelude::*;
use warhive_terrain::quantile;

use super::{
    cohesion::{CohesionLoss, next_cohesion},
    lifecycle::{Formation, MID_DRILL},
    living_members::{ABOUT_TO_BE_STRUCK, EnemySighting, FEW, LivingMembers},
    member::{FormationRequest, Member},
    move_in_hand::{FormationMove, MoveProgress},
};
use crate::core::{HaltCause, remember};

impl Formation {
    /// Returns why it has stopped short of its goal, if that is news.
    pub(super) fn update_formation(&mut self, living: &mut LivingMembers) -> Option<HaltCause> {
        if !self.has_ranks() {
            self.form_if_ready(living);
            return None;
        }
        let step = self.leader.and_then(|id| living.agent(id)?.member.step);
        let undone = self.rhythm.begin_move(living, step.map(|(_, began)| began))?;
        self.files.shift(-undone);
        let lost = self.files.step_up(living);
        let sighting = EnemySighting::of(living.in_ranks());
        let Some(leader) = self.choose_leader(living.in_ranks()) else {
            self.break_up(living);
            return None;
        };
        let Member { request, step, files, .. } = *leader.member;
        let has_few_to_fight = usize::from(sighting.standing) < FEW
            && (sighting.sees_flight || sighting.nearest <= ABOUT_TO_BE_STRUCK);
        let is_pursuit = matches!(request, FormationRequest::Attack(_))
            && has_few_to_fight
            && self.can_all_see(living);
        let is_caught = self.defile.is_some() && sighting.engaged >= FEW;
        if self.files.count() < FEW
            || is_pursuit
            || is_caught
            || self.jam.must_break_ranks(living, sighting.nearest)
        {
            self.break_up(living);
            return None;
        }
        if self.defile.is_none() {
            self.files.fall_in(living);
            self.files.close_up();
        }
        self.change_frontage(living, sighting, files);
        self.repair_ranks(living, sighting, request);

        if std::mem::replace(&mut self.step, step.map(|it| it.0)) != self.step {
            (self.leg, self.dressing_since) = (None, None);
            (self.traffic.detour, self.traffic.aside) = (None, None);
        }
        let is_over =
            step.is_some_and(|(it, began)| self.outcome(it, began, living.clock).is_some());
        let mut before: Vec<_> = self.places().map(|(_, place)| place).collect();
        let speed_factor =
            |(id, _)| living.land().speed_factor_along(living.position(id), living.pace(id));
        let speed_factor = quantile(self.sample().map(speed_factor), 0.25);
        let centre = self.files.centre;
        let wear =
            CohesionLoss { lost, speed_factor, is_fighting: sighting.engaged > 0, ..default() };
        let mut manoeuvre = FormationMove {
            formation: self,
            living,
            sighting,
            wear,
            is_in_step: false,
            is_wheeling: false,
            is_hindered: false,
            halt: None,
            is_in_line: matches!(request, FormationRequest::KeepLine { .. }),
        };
        let progress = manoeuvre.carry_out(if is_over { FormationRequest::Halt } else { request });
        let FormationMove { wear, is_in_step, is_wheeling, is_hindered, halt, .. } = manoeuvre;
        match step.filter(|_| progress != MoveProgress::Underway) {
            Some((axiom, _)) => {
                remember(
                    &mut self.finished,
                    (axiom, living.clock.now, progress == MoveProgress::Done),
                );
                self.dressing_since = None;
            }
            // Each man may yet find a way of his own.
            None if progress == MoveProgress::NoWay => {
                self.break_up(living);
                return None;
            }
            None => {}
        }
        // A body that forms on other ground has not marched there.
        let has_formed = self.formed == living.clock.now;
        let velocity =
            if has_formed { Vec2::ZERO } else { (self.files.centre - centre) / living.seconds() };
        let is_halted = matches!(request, FormationRequest::Halt) || progress == MoveProgress::Done;
        let steady_for = match self.leg {
            _ if is_hindered
                || self.traffic.detour.is_some()
                || is_wheeling
                || self.is_filing()
                || has_formed =>
            {
                0.0
            }
            Some((_, end)) if is_in_step => {
                end.distance(self.files.centre) / velocity.length().max(0.1)
            }
            _ if is_halted && step.is_none() && !wear.is_moving => f32::INFINITY,
            _ => 0.0,
        };
        self.rhythm.end_move(living, velocity, steady_for);
        if has_formed {
            before = self.places().map(|(_, place)| place).collect();
        }
        self.cohesion = next_cohesion(self.cohesion, &wear, before.len(), living);
        (self.is_at_rest, self.is_engaged) = (!wear.is_moving, sighting.engaged >= FEW);
        let is_drilling = is_wheeling || self.is_filing() || living.clock.now < self.turning_until;
        let order = if is_drilling { MID_DRILL } else { 1.0 };
        self.hand_out_places(living, &before, is_in_step && !is_wheeling, order);
        self.traffic.aside.take_if(|_| !is_hindered);
        self.traffic.end_move(living.clock, velocity, wear.is_moving, is_hindered, halt)
    }

    /// Whether its rear rank could see what its front rank does. If not, it has no cause to chase.
    fn can_all_see(&self, living: &LivingMembers) -> bool {
        2.0 * self.footprint().half.x <= living.sight()
    }
}
