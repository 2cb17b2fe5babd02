//! One move of a formation: it mends its ranks, manoeuvres, and hands out places.

use bevy::prelude::*;
use warhive_terrain::quantile;

use super::{
    body::{Formation, MID_DRILL},
    cohesion::{Wear, next_cohesion},
    manoeuvre::{Manoeuvre, Progress},
    member::{Member, Wish},
    roll::{ABOUT_TO_BE_STRUCK, FEW, Man, Outlook, Roll},
};
use crate::core::remember;

impl Formation {
    pub(super) fn take_turn(&mut self, roll: &mut Roll) {
        if self.files.files.is_empty() {
            return self.form_if_ready(roll);
        }
        let lost = self.files.step_up(roll);
        let outlook = Outlook::of(roll.in_ranks());
        let Some(leader) = self.choose_leader(roll.in_ranks()) else { return self.break_up(roll) };
        let Member { wish, step, files, .. } = *leader.member;
        let has_few_to_fight = usize::from(outlook.standing) < FEW
            && (outlook.sees_flight || outlook.nearest <= ABOUT_TO_BE_STRUCK);
        let is_pursuit = matches!(wish, Wish::Attack(_)) && has_few_to_fight;
        let is_caught = self.defile.is_some() && outlook.engaged >= FEW;
        if self.files.count() < FEW
            || is_pursuit
            || is_caught
            || self.jam.has_set(roll, outlook.nearest)
        {
            return self.break_up(roll);
        }
        if self.defile.is_none() {
            self.files.fall_in(roll);
            self.files.close_up();
        }
        self.change_frontage(roll, outlook, files);
        self.mend(roll, outlook, wish);

        if std::mem::replace(&mut self.step, step.map(|it| it.0)) != self.step {
            (self.leg, self.dressing_since) = (None, None);
        }
        let is_over = step.is_some_and(|(it, began)| self.outcome(it, began, roll.clock).is_some());
        let mut before: Vec<_> = self.places().map(|(_, place)| place).collect();
        let going = |man: &Man| {
            let way = man.member.place.map_or(Vec2::ZERO, |place| place.velocity);
            roll.land().going_along(man.position, way)
        };
        let going = quantile(roll.in_ranks().map(going), 0.25);
        let wear = Wear { lost, going, is_fighting: outlook.engaged > 0, ..default() };
        let mut manoeuvre = Manoeuvre {
            formation: self,
            roll,
            outlook,
            wear,
            is_in_step: false,
            is_wheeling: false,
            is_in_line: matches!(wish, Wish::KeepLine(_)),
        };
        let progress = manoeuvre.carry_out(if is_over { Wish::Halt } else { wish });
        let Manoeuvre { wear, is_in_step, is_wheeling, .. } = manoeuvre;
        match step.filter(|_| progress != Progress::Underway) {
            Some((axiom, _)) => {
                remember(&mut self.finished, (axiom, roll.clock.now, progress == Progress::Done));
                self.dressing_since = None;
            }
            // Each man may yet find a way of his own.
            None if progress == Progress::NoWay => return self.break_up(roll),
            None => {}
        }
        if self.formed == roll.clock.now {
            before = self.places().map(|(_, place)| place).collect();
        }
        self.cohesion = next_cohesion(self.cohesion, &wear, before.len(), roll);
        (self.is_at_rest, self.is_engaged) = (!wear.is_moving, outlook.engaged >= FEW);
        let is_drilling = is_wheeling || self.is_filing() || roll.clock.now < self.turning_until;
        let order = if is_drilling { MID_DRILL } else { 1.0 };
        self.hand_out_places(roll, &before, is_in_step && !is_wheeling, order);
    }
}
