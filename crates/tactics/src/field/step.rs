//! One step of the field.

use super::{
    body::BodyState,
    contact::find_contacts,
    movement::Mover,
    outline::{NEAR, Outline},
    state::{Field, FieldEvent, FieldRules},
};
use crate::laws::{Exertion, next_fatigue, next_order};

/// The seconds of one step. It is the same at every resolution and every tick rate.
pub const STEP: f32 = 2.0;
/// The share of the difference that neighbouring stretches even out in a second, out of a bout.
const CLOSING_UP: f32 = 0.01;
/// The metres that a whole front must give for that to be news.
const WELL_BACK: f32 = 10.0;

impl Field {
    pub fn step(&mut self, rules: FieldRules) {
        (self.steps, self.seconds) = (self.steps + 1, self.seconds + STEP);
        self.events.clear();
        for (body, index) in self.bodies.iter_mut().zip(0..) {
            if body.state == BodyState::Awaited && self.seconds >= body.since {
                body.state = BodyState::Formed;
                self.events.push((index, FieldEvent::Arrived));
            }
            let front = body.layout.spacing().y;
            for section in &mut body.sections {
                section.exertion =
                    Exertion { seconds: STEP, ranks: section.ranks(front), ..Default::default() };
            }
        }
        self.take_outlines();
        self.look(rules);
        find_contacts(&self.outlines, &mut self.contacts);
        self.fight(rules, STEP);
        if !self.has_no_wounds {
            self.catch_fugitives(rules, STEP);
        }
        self.shoot(rules, STEP);
        self.resupply(rules, STEP);
        let Self { bodies, outlines, events, seconds, steps, .. } = self;
        // Its last man may have just fallen, or left the ranks.
        let has_men =
            |body: &super::FieldBody| body.is_on_field() && body.manned().next().is_some();
        for (body, own) in bodies.iter_mut().zip(outlines.iter()).filter(|it| has_men(it.0)) {
            Mover {
                rules,
                body,
                own,
                outlines,
                events,
                now: *seconds,
                step: *steps,
                seconds: STEP,
            }
            .go();
        }
        self.wear(rules);
        self.weigh_morale(rules, STEP);
    }

    pub(super) fn take_outlines(&mut self) {
        self.outlines.clear();
        self.outlines
            .extend(self.bodies.iter().zip(0..).map(|(body, index)| Outline::of(body, index)));
        for first in 0..self.outlines.len() {
            let (own, later) = self.outlines[first..].split_first_mut().expect("it is in range");
            for other in later.iter_mut().filter(|it| it.is_on_field()) {
                if own.is_on_field()
                    && own.friend.is_within(NEAR, &other.friend)
                    && !own.near.is_full()
                    && !other.near.is_full()
                {
                    own.near.push(other.friend.id);
                    other.near.push(own.friend.id);
                }
            }
        }
    }

    /// Tires and disorders each stretch for what it has been through, and closes up the ranks.
    fn wear(&mut self, rules: FieldRules) {
        let fight = &rules.settings.fight;
        for (body, index) in self.bodies.iter_mut().zip(0..).filter(|it| it.0.is_on_field()) {
            let (before, given) =
                (body.mean(|it| it.ground_lost), body.mean(|it| it.exertion.given));
            if before < WELL_BACK && before + given >= WELL_BACK {
                self.events.push((index, FieldEvent::GaveGround));
            }
            let (formation, spacing) =
                (&rules.settings.army(body.side).formation, body.layout.spacing());
            for section in body.sections.iter_mut().filter(|it| it.is_manned()) {
                let exertion = &section.exertion;
                section.ground_lost += exertion.given;
                section.fatigue = next_fatigue(fight, &body.troops, section.fatigue, exertion);
                section.order = next_order(
                    fight,
                    formation,
                    &body.troops,
                    (section.order, section.fatigue),
                    exertion,
                );
                if body.state == BodyState::Formed {
                    section.stretch.depth = section.ranks(spacing.y).max(1.0) * spacing.x;
                }
            }
            for left in (1..body.sections.len()).filter(|_| body.state == BodyState::Formed) {
                let [a, b] =
                    body.sections.get_disjoint_mut([left - 1, left]).expect("they are two");
                if a.is_manned() && b.is_manned() && !a.is_in_bout() && !b.is_in_bout() {
                    let moved = CLOSING_UP * STEP * (a.men * b.share - b.men * a.share)
                        / (a.share + b.share);
                    (a.men, b.men) = (a.men - moved, b.men + moved);
                }
            }
            if body.manned().next().is_none() {
                (body.state, body.column) = (BodyState::Gone, None);
                body.sections.iter_mut().for_each(|it| it.engagement = Default::default());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use warhive_scenario::Scenario;

    use super::*;
    use crate::{BodyOrder, rng::RandomStreams};

    #[test]
    fn a_body_whose_last_men_leave_between_steps_is_nobodys_enemy() {
        let army = "(units: [(role: Hoplite, count: 60)])";
        let text = format!("(opening: Pitched, defenders: {army}, aggressors: {army})");
        let scenario = Scenario::parse("", &text, &[]).unwrap();
        let (settings, land) = (&*scenario.settings, &scenario.field.land);
        let rules = FieldRules {
            settings,
            land,
            rng: RandomStreams { seed: 1 },
            homes: Default::default(),
        };
        let mut field = Field::deploy(&scenario, rules);
        field.bodies.iter_mut().for_each(|it| it.give(BodyOrder::Attack(None)));
        while !field.bodies.iter().any(|it| it.is_bent) {
            field.step(rules);
        }

        for body in
            field.bodies.iter_mut().filter(|it| it.side == warhive_scenario::Side::Aggressors)
        {
            body.change_strength(body.centre, -body.men());
        }
        field.step(rules);
        assert!(
            field.bodies.iter().flat_map(|it| it.manned()).all(|it| it.stretch.front.is_finite())
        );
        assert_eq!(field.outlines.last().unwrap().state, BodyState::Gone);
    }
}
