//! A General's reason for his choice, in one plain sentence. It comes from what happened in his rehearsals.

use bevy_math::Vec2;

use super::{
    outlook::won,
    search::Conclusion,
    study::{Plan, Turn},
};
use crate::{general::Choice, laws::Strain, rehearsal::Rout};

/// He speaks of the ground only where it is this many metres higher than the enemy's approach.
const HIGHER: f32 = 1.5;
/// He calls his line the longer if it is this many times as long.
const LONGER: f32 = 1.2;
/// The metres before a body at which that is measured.
const APPROACH: f32 = 20.0;

impl Turn<'_> {
    fn name(&self, body: usize) -> String {
        let group = self.situation.friends.get(body).and_then(|it| it.group);
        group.map_or("men", |it| self.situation.name_of(it)).into()
    }

    /// How the enemy's line most often began to break.
    fn usual_rout(&self, plan: &Plan) -> Option<Rout> {
        let routs = plan
            .outcomes
            .iter()
            .filter(|it| it.is_decided && it.lead > 0.0)
            .filter_map(|it| it.first_rout);
        routs.clone().max_by_key(|rout| {
            let alike = routs.clone().filter(|it| it.cause == rout.cause);
            (alike.clone().count(), alike.filter(|it| it.by == rout.by).count())
        })
    }

    fn width_under(&self, plan: &Plan) -> f32 {
        let line = self
            .situation
            .friends
            .iter()
            .zip(&plan.tasks)
            .filter(|it| it.0.arm() != warhive_scenario::Arm::Bows);
        line.map(|(body, task)| task.frontage.unwrap_or(body.frontage())).sum()
    }

    fn why_it_should_win(&self, plan: &Plan, rout: Rout) -> String {
        let (land, layout) = (self.situation.notes.land, &self.layout);
        let body = rout.by.map_or("men".into(), |it| self.name(it.into()));
        let is_held_here = |place: Vec2| place.distance(rout.centre) < layout.width / 4.0;
        let is_above =
            land.height(rout.centre - layout.axis * APPROACH) > land.height(rout.centre) + HIGHER;
        let waits = !plan.tasks.iter().any(|it| it.attacks_without_cue());
        match rout.cause {
            _ if waits && layout.ground.defile.is_some_and(is_held_here) => {
                "Only a few of them can get at us in the narrows".into()
            }
            Strain::Flank => format!(
                "Our {body} should get at their flank, or through their line, and break them"
            ),
            Strain::Missiles => format!("Our {body} should wear them down by shooting"),
            _ if is_above => "They will have to fight us uphill".into(),
            Strain::Disorder | Strain::GivingGround => {
                format!("Our {body} should drive them back until they lose their order")
            }
            Strain::Fatigue => "They should tire before we do".into(),
            _ if self.width_under(plan) > LONGER * layout.enemy_width => {
                "Our line will be longer than theirs, so more of us can fight".into()
            }
            _ => "Our best hope is to outfight them".into(),
        }
    }

    /// The most telling thing that he has changed in the manoeuvre.
    fn what_he_changed(&self, plan: &Plan) -> Option<String> {
        let parts =
            plan.scheme.iter().flat_map(|it| &it.parts).zip(self.situation.friends).enumerate();
        let changes = parts
            .filter(|(_, (_, body))| !body.is_detached && !body.is_engaged)
            .filter_map(|(index, (part, _))| {
                let (rank, words) = match () {
                    _ if part.passage.is_some() => (0, "goes by a crossing of its own"),
                    _ if part.index.is_none() => (1, "is kept in reserve"),
                    _ if part.frontage > 1.0 => (2, "spreads out"),
                    _ if part.frontage < 1.0 => (2, "stands deeper"),
                    _ if part.wait > 0.0 => (3, "holds back at first"),
                    _ => return None,
                };
                Some((rank, index, words))
            });
        changes.min().map(|(_, index, words)| format!(", if our {} {words}", self.name(index)))
    }

    pub fn reason(&self, Conclusion { chosen, candidates }: &Conclusion) -> String {
        let count = chosen.outcomes.len();
        let wins = chosen.outcomes.iter().filter(|it| it.is_decided && won(it) > 0.5).count();
        let undecided = chosen.outcomes.iter().filter(|it| !it.is_decided).count();
        let is_at_the_narrows = self.layout.ground.defile.is_some()
            && !chosen.tasks.iter().any(|it| it.attacks_without_cue());
        match (candidates[0].choice, self.usual_rout(chosen)) {
            (Choice::LeaveTheField, _) if 2 * undecided > count || 2 * wins > count => {
                "We are getting nowhere, and no plan that I can find will change that.".into()
            }
            (Choice::LeaveTheField, _) => {
                "Every plan that I can find ends in defeat, so I will save the men.".into()
            }
            (Choice::HoldGround, _) if !chosen.is_in_hand => {
                "No manoeuvre suits, so we stand where we are.".into()
            }
            _ if chosen.is_in_hand
                && candidates.iter().any(|it| it.score > candidates[0].score) =>
            {
                "Another plan looks a little better, but not by enough to be worth new orders."
                    .into()
            }
            _ if 2 * undecided > count && is_at_the_narrows => {
                "Only a few of them can get at us in the narrows.".into()
            }
            _ if 2 * undecided > count
                && chosen.tasks.iter().any(|it| it.attacks_without_cue()) =>
            {
                "It will be a long fight, and I cannot see how it ends.".into()
            }
            _ if 2 * undecided > count => {
                "We lose less by waiting for them than by going to them.".into()
            }
            (_, Some(rout)) if 3 * wins > count => {
                format!(
                    "{}{}.",
                    self.why_it_should_win(chosen, rout),
                    self.what_he_changed(chosen).unwrap_or_default()
                )
            }
            _ if candidates[0].chance >= 0.5 => {
                "We should wear them down faster than they do us.".into()
            }
            _ if self.study.manoeuvres.len() == 1 => {
                "The odds are against us, but this is the plan that we came with.".into()
            }
            _ => {
                "The odds are against us, and this costs the enemy more than any other plan.".into()
            }
        }
    }
}
