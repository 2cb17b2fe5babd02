//! How a General comes to a plan. He sifts the manoeuvres, improves the best one change by change
//! against the enemy's best reply, and then sets it beside the plan in hand on fresh draws.

use super::{
    changes::{changes, round_the_held, spread_out},
    draws::Draw,
    outlook::{closing_speed, won},
    study::{Plan, Turn},
};
use crate::{
    general::{Candidate, Choice},
    manoeuvres::{COMING, Scheme},
    rehearsal::RehearsalOutcome,
    rng::RngPurpose,
    tactical_picture::KnownBody,
    task::{BodyTask, TaskStep},
};

/// Each round of the sifting: the plans that are kept for it, their draws, and the share of his
/// allowance past which he skips it.
const ROUNDS: [(usize, usize, f32); 5] =
    [(usize::MAX, 1, f32::MAX), (24, 2, 0.25), (12, 4, 0.3), (6, 8, 0.35), (3, 16, 0.4)];
/// He leaves the other manoeuvres for another time once the first round has taken this share.
const FIRST_LOOK: f32 = 0.6;
/// He has this many draws to search with. In every fourth the enemy makes his best reply.
const DRAWS: usize = 24;
/// The fewest and the most fresh draws, which get what the search leaves of his allowance.
const FRESH: (usize, usize) = (4, 16);
const SEARCH_ENDS: f32 = 0.85;
/// A change is dropped if it is no better after any of these many draws.
const TRIALS: [usize; 4] = [3, 6, 12, DRAWS];
/// It is kept if it adds this much to the score, beyond so many standard errors.
const WORTH_A_CHANGE: f32 = 0.015;
const DOUBT: f32 = 1.0;
/// No doubt keeps him to a plan that another beats by this much beyond its margin.
const MOST_DOUBT: f32 = 0.12;

pub struct Conclusion {
    /// Its outcomes are those of the fresh draws.
    pub chosen: Plan,
    /// The chosen one first.
    pub candidates: Vec<Candidate>,
}

fn mean(outcomes: &[RehearsalOutcome], of: impl Fn(&RehearsalOutcome) -> f32) -> f32 {
    outcomes.iter().map(of).sum::<f32>() / outcomes.len() as f32
}

impl Turn<'_> {
    /// Over its first so many draws.
    fn score(&self, plan: &Plan, draws: usize) -> f32 {
        let (situation, outlook) = (&self.situation, &self.study.outlook);
        let liking = |it: usize| {
            situation.notes.rng.share(RngPurpose::ScoreNoise, [situation.side as u32, it as u32, 0])
        };
        mean(&plan.outcomes[..draws.min(plan.outcomes.len())], |it| {
            outlook.score(self.doctrine, it)
        }) + self.doctrine.whim * plan.manoeuvre.map_or(0.0, liking)
    }

    /// A side that does not assault attacks only once it is provoked, and stays put until it sees an enemy.
    /// One that does cannot wait for ever.
    fn is_allowed(&self, plan: &Plan) -> bool {
        if self.study.outlook.must_attack(self.doctrine, &self.situation)
            && !self.study.is_for_a_person
        {
            return plan.tasks.iter().any(|it| it.attacks_without_cue());
        }
        let (situation, near) = (&self.situation, self.situation.army().command.charge_range);
        let is_in_reach = |enemy: &KnownBody| {
            let reach = if enemy.shoots() { near.max(enemy.quality.range) } else { near };
            !enemy.is_guess && situation.friends.iter().any(|it| it.gap(enemy) < reach)
        };
        let is_unseen = situation.enemies.iter().all(|it| it.is_guess);
        let moves = |task: &BodyTask| {
            task.frontage.is_some() || task.steps.iter().any(|it| !matches!(it, TaskStep::Hold(_)))
        };
        self.study.is_for_a_person
            || situation.notes.settings.assaults(situation.side)
            || !plan.tasks.iter().any(|it| it.attacks_without_cue() || (is_unseen && moves(it)))
            || closing_speed(situation.friends, situation.enemies) > COMING
            || situation.enemies.iter().any(is_in_reach)
    }

    /// Each manoeuvre that applies, with the changes that hardly need a rehearsal.
    fn starting_points(&self) -> Vec<Plan> {
        let manoeuvres = self.situation.notes.settings.manoeuvres.values().enumerate();
        let schemes =
            manoeuvres.filter(|it| self.study.manoeuvres.contains(&it.0)).flat_map(|it| {
                [1.0, -1.0]
                    .into_iter()
                    .take(1 + usize::from(it.1.has_wings()))
                    .filter_map(move |near| self.layout.cast(it, near))
                    .map(move |scheme| match self.study.searches {
                        true => round_the_held(&self.layout, it.1, scheme),
                        false => scheme,
                    })
            });
        // An army that has yet to be drawn up costs nothing to spread.
        let plan = |it: Scheme| {
            let spread = self.study.open.contains(&true).then(|| spread_out(&self.layout, &it));
            spread.and_then(|it| self.plan(it)).or_else(|| self.plan(it))
        };
        let mut plans: Vec<_> = schemes.map(plan).collect();
        // He may not have the time for them all, so he begins with another at each decision.
        let first = self
            .situation
            .notes
            .rng
            .share(RngPurpose::ScoreNoise, [self.situation.side as u32, self.study.number, 1]);
        let first = (first * plans.len() as f32) as usize;
        plans.rotate_left(first);
        let prepared = self.study.prepared.clone().map(|it| self.plan(it));
        prepared.into_iter().chain(plans).flatten().filter(|it| self.is_allowed(it)).collect()
    }

    /// Whether the bodies that are free to move would do the same under both.
    fn are_alike(&self, a: &Plan, b: &Plan) -> bool {
        let mut tasks = a.tasks.iter().zip(&b.tasks).zip(self.situation.friends);
        a.stations == b.stations
            && tasks
                .all(|((a, b), body)| body.is_engaged || body.is_detached || a.comes_to_the_same(b))
    }

    /// Puts the best first, and gives the most rehearsals to those that stay near the front.
    fn sift(&mut self, plans: &mut Vec<Plan>, draws: &[Draw]) -> Option<()> {
        for (kept, count, limit) in ROUNDS {
            if self.share_spent() > limit {
                break;
            }
            for index in 0..kept.min(plans.len()) {
                if count == 1
                    && index > 0
                    && self.share_spent() > FIRST_LOOK
                    && !self.study.is_for_a_person
                {
                    plans.truncate(index);
                    break;
                }
                let (earlier, later) = plans.split_at_mut(index);
                match earlier.iter().find(|it| self.are_alike(it, &later[0])) {
                    Some(twin) => later[0].outcomes = twin.outcomes.clone(),
                    None => self.rehearse_on(&mut later[0], &draws[..count])?,
                }
            }
            // The army is drawn up for the plan that he prepared, which has been through all this once.
            let merit = |it: &Plan| {
                self.score(it, count)
                    + f32::from(it.scheme == self.study.prepared) * self.doctrine.margin
            };
            let kept = kept.min(plans.len());
            plans[..kept].sort_by(|a, b| merit(b).total_cmp(&merit(a)));
        }
        Some(())
    }

    /// The place among the replies that he expects of the one that does most harm to a plan.
    fn best_reply(&mut self, plan: &Plan) -> Option<usize> {
        let (unknowns, mut worst) = (self.unknowns(), (f32::MAX, 0));
        for reply in 0..unknowns.replies(self.situation.enemies, 1.0).len() {
            let lead = self.rehearse(plan, &unknowns.draw(0, Some(reply)))?.lead;
            worst = if lead < worst.0 { (lead, reply) } else { worst };
        }
        Some(worst.1)
    }

    /// How much better the first is over so many draws, and the standard error of that.
    fn gain(&self, plan: &Plan, other: &Plan, draws: usize) -> (f32, f32) {
        let score = |it| self.study.outlook.score(self.doctrine, it);
        let gains =
            plan.outcomes.iter().zip(&other.outcomes).take(draws).map(|(a, b)| score(a) - score(b));
        let (count, mean) = (draws as f32, gains.clone().sum::<f32>() / draws as f32);
        let error =
            (gains.map(|it| (it - mean).powi(2)).sum::<f32>() / count / (count - 1.0)).sqrt();
        (self.score(plan, draws) - self.score(other, draws), error)
    }

    fn is_better(&mut self, changed: &mut Plan, plan: &mut Plan, draws: &[Draw]) -> Option<bool> {
        for count in TRIALS {
            self.rehearse_on(plan, &draws[..count])?;
            self.rehearse_on(changed, &draws[..count])?;
            let (gain, error) = self.gain(changed, plan, count);
            if gain <= WORTH_A_CHANGE + DOUBT * error * count as f32 / DRAWS as f32
                || self.share_spent() > 1.0
            {
                return Some(false);
            }
        }
        Some(true)
    }

    /// Tries each change in turn, and makes one again for as long as it helps.
    fn improve(&mut self, plan: &mut Plan, draws: &[Draw]) -> Option<()> {
        let (mut next, mut tried_in_vain) = (0, 0);
        while let Some(scheme) = plan.scheme.as_ref().filter(|_| self.share_spent() < SEARCH_ENDS) {
            let manoeuvre =
                self.situation.notes.settings.manoeuvres.values().nth(scheme.manoeuvre)?;
            let changes =
                changes(&self.layout, manoeuvre, scheme, &self.study.open, self.situation.scale());
            if tried_in_vain >= changes.len() {
                break;
            }
            let changed = self.plan(changes[next % changes.len()].applied_to(scheme));
            if let Some(mut changed) =
                changed.filter(|it| !self.are_alike(plan, it) && self.is_allowed(it))
                && self.is_better(&mut changed, plan, draws)?
            {
                (*plan, tried_in_vain) = (changed, 0);
            } else {
                (next, tried_in_vain) = (next + 1, tried_in_vain + 1);
            }
        }
        Some(())
    }

    fn candidate(&self, plan: &Plan, score: f32, share: f32) -> Candidate {
        Candidate {
            choice: plan.manoeuvre.map_or(Choice::HoldGround, Choice::Manoeuvre),
            tasks: plan.tasks.clone(),
            is_in_hand: plan.is_in_hand,
            is_as_written: plan.is_as_written,
            score,
            chance: self.study.outlook.chance(self.doctrine, share),
            dead: [0, 1].map(|side| mean(&plan.outcomes, |it| it.dead[side])),
            seconds: mean(&plan.outcomes, |it| it.seconds),
        }
    }

    /// The manoeuvres, with the best first and improved.
    fn best_plans(&mut self, in_hand: Option<&Plan>) -> Option<Vec<Plan>> {
        let (mut plans, unknowns) = (self.starting_points(), self.unknowns());
        if !self.study.is_for_a_person {
            plans.retain(|it| in_hand.is_none_or(|in_hand| !self.are_alike(in_hand, it)));
        }
        if plans.is_empty() && in_hand.is_none() {
            let tasks = self.layout.standing();
            plans.push(Plan {
                manoeuvre: None,
                scheme: None,
                is_in_hand: false,
                is_as_written: true,
                stations: None,
                tasks,
                outcomes: Vec::new(),
            });
        }
        let mut draws: Vec<_> = (0..DRAWS).map(|it| unknowns.draw(it, None)).collect();
        self.sift(&mut plans, &draws)?;
        if self.study.searches && !plans.is_empty() && self.share_spent() < SEARCH_ENDS / 1.5 {
            let reply = self.best_reply(&plans[0])?;
            (3..DRAWS).step_by(4).for_each(|it| draws[it] = unknowns.draw(it, Some(reply)));
            let mut best = Plan { outcomes: Vec::new(), ..plans[0].clone() };
            self.improve(&mut best, &draws)?;
            plans[0] = Plan { outcomes: std::mem::take(&mut plans[0].outcomes), ..best };
        }
        Some(plans)
    }

    pub fn conclude(&mut self) -> Option<Conclusion> {
        let (study, unknowns) = (self.study, self.unknowns());
        let in_hand = study.in_hand.clone().map(|(manoeuvre, tasks)| Plan {
            manoeuvre,
            scheme: None,
            is_in_hand: true,
            is_as_written: false,
            stations: None,
            tasks,
            outcomes: Vec::new(),
        });
        let plans = self.best_plans(in_hand.as_ref())?;
        // The draws that a plan was chosen on flatter it.
        let mut finalists: Vec<_> = in_hand
            .into_iter()
            .chain(plans.first().map(|it| Plan { outcomes: Vec::new(), ..it.clone() }))
            .collect();
        let mut fresh = Vec::new();
        while fresh.len() < FRESH.0 || (fresh.len() < FRESH.1 && self.share_spent() < 1.0) {
            fresh.extend([0, 1].map(|it| unknowns.draw(DRAWS + fresh.len() + it, None)));
            finalists.iter_mut().try_for_each(|it| self.rehearse_on(it, &fresh))?;
        }
        let judged = |plan: &Plan| (self.score(plan, fresh.len()), mean(&plan.outcomes, won));
        let (best_score, best_share) = judged(finalists.last()?);
        // Each of the rest is as far behind the best as it was on the draws that they shared.
        let others = plans.iter().skip(1).map(|plan| {
            let (best, draws) = (&plans[0], plan.outcomes.len().min(plans[0].outcomes.len()));
            let behind = mean(&best.outcomes[..draws], won) - mean(&plan.outcomes[..draws], won);
            let score = best_score - (self.score(best, draws) - self.score(plan, draws)).max(0.0);
            self.candidate(plan, score, best_share - behind.max(0.0))
        });
        let finals = finalists.iter().map(|it| {
            let (score, share) = judged(it);
            self.candidate(it, score, share)
        });
        let mut candidates: Vec<_> = finals.chain(others).collect();
        // The error of a few draws is itself a poor estimate.
        let doubt = DOUBT * (FRESH.1 as f32 / fresh.len() as f32).sqrt();
        let is_worth_new_orders =
            |(gain, error): (f32, f32)| gain > study.margin + (doubt * error).min(MOST_DOUBT);
        let must_change = study.outlook.must_attack(self.doctrine, &self.situation)
            && !self.is_allowed(&finalists[0]);
        let best = usize::from(
            finalists.len() == 2
                && (must_change
                    || is_worth_new_orders(self.gain(&finalists[1], &finalists[0], fresh.len()))),
        );
        candidates.swap(0, best);
        let chosen = finalists.swap_remove(best);
        let leaving = study.outlook.worth_of_leaving(self.doctrine);
        if leaving > 0.0 && !self.situation.notes.is_subordinate && !study.is_for_a_person {
            let share = mean(&chosen.outcomes, won).max(1e-6);
            let hope = candidates[0].chance
                * mean(&chosen.outcomes, |it| study.outlook.hope(self.doctrine, it))
                / share;
            let score = candidates[0].score + self.doctrine.victory * (leaving - hope);
            let leave = Candidate {
                choice: Choice::LeaveTheField,
                tasks: Vec::new(),
                is_in_hand: false,
                is_as_written: true,
                score,
                chance: 0.0,
                dead: [0.0; 2],
                seconds: 0.0,
            };
            let is_best = candidates.iter().all(|it| it.score < score);
            candidates.insert(if is_best { 0 } else { 1 }, leave);
        }
        candidates[1..].sort_by(|a, b| b.score.total_cmp(&a.score));
        // Scores are shown beside his chance, so they take the same correction.
        let share = mean(&chosen.outcomes, won);
        let correction =
            self.doctrine.victory * (study.outlook.chance(self.doctrine, share) - share);
        candidates.iter_mut().for_each(|it| it.score += correction);
        Some(Conclusion { chosen, candidates })
    }
}
