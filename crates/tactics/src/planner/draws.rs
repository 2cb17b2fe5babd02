//! What a General does not know, drawn from a stream of his own: the enemy's true number, troops
//! that may be hidden, the day's luck, and the enemy's reply.

use bevy_math::{ops, prelude::*};
use warhive_scenario::Doctrine;

use super::outlook::{Outlook, STOOD, closing_speed};
use crate::{
    field::{ARMY_TEMPER, BODY_TEMPER},
    general::Situation,
    laws::miscount,
    manoeuvres::BattleGeometry,
    rng::RngPurpose,
    tactical_picture::KnownBody,
    task::{BodyTask, TaskStep},
};

/// The share of his belief that goes to the replies that fit what the enemy is doing.
const FITTING: f32 = 0.8;
/// The share that goes at first to his standing, if he has yet to move.
const MAY_STAND: f32 = 0.35;
/// An enemy who comes on at this many times the marching pace is in a rush.
const RUSHING: f32 = 1.4;

/// An enemy whom he has not seen may stand between these multiples of the width that he supposes.
const UNSEEN_WIDTH: (f32, f32) = (0.85, 1.7);
/// In blows no day is luckier than another, and these tempers of an army and of a body stand for the chances of the fight.
const CHANCES: [f32; 2] = [0.054, 0.02];

/// One way that things might be.
pub struct Draw {
    pub enemies: Vec<KnownBody>,
    pub reply: Vec<BodyTask>,
    /// Ours, and then theirs.
    pub tempers: [Vec<f32>; 2],
    /// The men that the enemy had at first.
    pub mustered: f32,
}

/// Any run of these lies evenly between 0 and 1.
fn evenly(number: usize, start: f32) -> f32 {
    (start + number as f32 * 0.618_034).fract()
}

pub struct Unknowns<'a> {
    pub situation: Situation<'a>,
    pub doctrine: &'a Doctrine,
    pub outlook: &'a Outlook,
    /// The number of the decision.
    pub decision: u32,
}

impl Unknowns<'_> {
    fn deviate(&self, draw: usize, about: usize) -> f32 {
        let key = [2 * self.decision + self.situation.side as u32, draw as u32, about as u32];
        self.situation.notes.rng.deviate(RngPurpose::Rehearsal, key)
    }

    /// Each pair of draws errs as far one way as the other.
    fn paired(&self, draw: usize, about: usize) -> f32 {
        self.deviate(draw / 2, about) * if draw.is_multiple_of(2) { 1.0 } else { -1.0 }
    }

    fn enemies(&self, draw: usize) -> Vec<KnownBody> {
        let Situation { friends, enemies, notes, .. } = self.situation;
        let are_unseen = enemies.iter().all(|it| it.is_guess);
        let middle = crate::manoeuvres::middle_of(enemies.iter()).unwrap_or_default();
        let widening =
            UNSEEN_WIDTH.0 * ops::powf(UNSEEN_WIDTH.1 / UNSEEN_WIDTH.0, evenly(draw, 0.7));
        let fatigue =
            friends.iter().filter(|it| it.is_engaged).map(|it| it.wear.fatigue).fold(0.0, f32::max);
        let drawn = |(index, body): (usize, &KnownBody)| {
            let metres = friends.iter().map(|it| it.gap(body)).fold(f32::MAX, f32::min).max(0.0);
            let mut body = *body;
            body.count *= miscount(&notes.settings.fight, metres, self.paired(draw, index) / 2.0);
            // Those whom he is fighting must be about as tired as his own.
            body.wear.fatigue = f32::from(body.is_engaged) * fatigue;
            if are_unseen {
                let across = body.facing.perp();
                body.centre += across * across.dot(body.centre - middle) * (widening - 1.0);
                body = body.with_frontage(widening * body.frontage());
            }
            body
        };
        // Troops that are only supposed, behind those that he sees, are there in half of the draws.
        let is_there =
            |it: &(usize, &KnownBody)| !it.1.is_guess || are_unseen || (draw / 2).is_multiple_of(2);
        enemies.iter().enumerate().filter(is_there).map(drawn).collect()
    }

    /// How deep his own largest body was drawn up. He supposes the same of the enemy's.
    fn usual_ranks(&self) -> f32 {
        let largest = self.situation.friends.iter().max_by(|a, b| a.count.total_cmp(&b.count));
        let ranks = |it: &KnownBody| {
            Some(it.count * it.room.y / self.situation.frontages().get(usize::from(it.group?))?)
        };
        largest.and_then(ranks).unwrap_or(1.0).max(1.0)
    }

    /// The enemy's tasks under each reply that he expects, with his belief in it.
    pub fn replies(&self, enemies: &[KnownBody], near: f32) -> Vec<(Vec<BodyTask>, f32)> {
        let (situation, settings) = (&self.situation, self.situation.notes.settings);
        let enemies: Vec<_> = enemies
            .iter()
            .zip(0..)
            .map(|(it, index)| KnownBody { group: Some(index), ..*it })
            .collect();
        let Some(layout) = BattleGeometry::of(&enemies, situation.friends) else {
            return Vec::new();
        };
        let frontages: Vec<_> =
            enemies.iter().map(|it| it.count * it.room.y / self.usual_ranks()).collect();
        let layout = layout.on(situation.notes.land, &frontages);
        let replies: Vec<_> = (settings.manoeuvres_named(&self.doctrine.expects))
            .filter_map(|index| {
                let manoeuvre = settings.manoeuvres.values().nth(index)?;
                layout.as_written(manoeuvre, near).or_else(|| layout.as_written(manoeuvre, -near))
            })
            .collect();
        if replies.is_empty() {
            return vec![(layout.standing(), 1.0)];
        }
        let has = |tasks: &[BodyTask], step| tasks.iter().any(|it| it.steps.contains(&step));
        let kind = |tasks: &[BodyTask]| {
            if has(tasks, TaskStep::Rush) { 2 } else { usize::from(has(tasks, TaskStep::Attack)) }
        };
        let closing = closing_speed(situation.friends, situation.enemies)
            / situation.army().formation.march_speed;
        let stood = (self.outlook.enemy_still / STOOD / situation.scale()).min(1.0);
        let stands = (MAY_STAND * (1.0 - closing).clamp(0.0, 1.0)).lerp(FITTING, stood);
        let rushes = if closing >= RUSHING { FITTING } else { (1.0 - FITTING) * (1.0 - stood) };
        // For the replies that stand, that attack in order, and that rush.
        let shares = [stands * (1.0 - rushes), (1.0 - stands) * (1.0 - rushes), rushes]
            .map(|it| it.max(1e-3));
        let alike =
            |tasks: &[BodyTask]| replies.iter().filter(|it| kind(it) == kind(tasks)).count() as f32;
        let beliefs: Vec<_> = replies.iter().map(|it| shares[kind(it)] / alike(it)).collect();
        let total: f32 = beliefs.iter().sum();
        replies.into_iter().zip(beliefs.iter().map(|it| it / total)).collect()
    }

    /// With no `reply` named, one is drawn by his belief in it.
    pub fn draw(&self, number: usize, reply: Option<usize>) -> Draw {
        let (enemies, settings) = (self.enemies(number), self.situation.notes.settings);
        let mut replies =
            self.replies(&enemies, if (number / 2).is_multiple_of(2) { 1.0 } else { -1.0 });
        let mut lot = evenly(number, 0.3);
        let believed = replies.iter().position(|it| {
            lot -= it.1;
            lot < 0.0
        });
        let reply = replies.swap_remove(reply.or(believed).unwrap_or(0).min(replies.len() - 1)).0;
        // A logistic curve gives about the quantiles of a normal one.
        let share = 0.5 + 0.46 * evenly(number / 2, 0.35);
        let luck = 0.57
            * ops::ln(share / (1.0 - share))
            * if number.is_multiple_of(2) { 1.0 } else { -1.0 };
        let [of_army, of_body] = match settings.has_bouts() {
            true => [ARMY_TEMPER, BODY_TEMPER].map(|it| it * settings.fight.luck),
            false => CHANCES,
        };
        let tempers = [(1.0, self.situation.friends.len(), 100), (-1.0, enemies.len(), 400)].map(
            |(sign, bodies, key)| {
                let army = sign * luck * of_army / std::f32::consts::SQRT_2;
                (0..bodies).map(|it| army + of_body * self.paired(number, key + it)).collect()
            },
        );
        let counts = [&enemies, self.situation.enemies].map(crate::tactical_picture::men_in);
        Draw { mustered: self.outlook.mustered[1] + counts[0] - counts[1], enemies, reply, tempers }
    }
}
