//! One decision in the making. It is worked on a little at each look, so that none stalls the window.

use bevy_math::Vec2;
use warhive_scenario::Doctrine;

use super::{
    draws::{Draw, Unknowns},
    outlook::Outlook,
};
use crate::{
    general::{Situation, StaffNotes, Trigger},
    manoeuvres::{BattleGeometry, KeyTerrain, Passages, Scheme, in_reserve},
    rehearsal::{Cast, RehearsalOutcome, RehearsalRules, rehearse},
    tactical_picture::{KnownBody, TacticalPicture},
    task::BodyTask,
};

/// Each block heeds every other, so with more than these a step takes longer, and fewer fit in a turn.
const FEW_BLOCKS: f32 = 32.0;

/// All that the decision goes by, as it was when he began.
#[derive(Clone)]
pub struct Study {
    pub trigger: Trigger,
    /// How many he has made before.
    pub number: u32,
    pub picture: TacticalPicture,
    pub outlook: Outlook,
    pub passages: Passages,
    pub ground: KeyTerrain,
    /// The manoeuvres to weigh, and a scheme that he has worked out already.
    pub manoeuvres: Vec<usize>,
    pub prepared: Option<Scheme>,
    /// The manoeuvre in hand, and each friend's task, if he has a plan.
    pub in_hand: Option<(Option<usize>, Vec<BodyTask>)>,
    /// Whether each friend has yet to be deployed.
    pub open: Vec<bool>,
    /// The steps that he may spend, and what the plan in hand has in its favour.
    pub allowance: u32,
    pub margin: f32,
    pub searches: bool,
    /// Whether a person chooses, who may have any manoeuvre that applies.
    pub is_for_a_person: bool,
    /// Every rehearsal so far, in order. Each turn goes through his reasoning from the start, and takes these as read.
    pub rehearsed: Vec<RehearsalOutcome>,
}

/// A task for each friend, and how it has gone in rehearsal.
#[derive(Clone)]
pub struct Plan {
    pub manoeuvre: Option<usize>,
    /// The plan in hand has none.
    pub scheme: Option<Scheme>,
    pub is_in_hand: bool,
    /// Only then can a call on the horn stand for it.
    pub is_as_written: bool,
    /// Where they would be deployed for it.
    pub stations: Option<Vec<KnownBody>>,
    pub tasks: Vec<BodyTask>,
    /// One for each of the first so many draws.
    pub outcomes: Vec<RehearsalOutcome>,
}

/// One turn's work on a study. Whatever needs a rehearsal gives `None` once the turn is used up.
pub struct Turn<'a> {
    pub study: &'a Study,
    pub situation: Situation<'a>,
    pub doctrine: &'a Doctrine,
    pub layout: BattleGeometry<'a>,
    pub rehearsed: &'a mut Vec<RehearsalOutcome>,
    /// How many of those he has come to in this turn, and what they cost.
    pub reached: usize,
    pub spent: u32,
    /// The steps left in this turn.
    pub left: u32,
}

impl Study {
    /// Takes a turn of so many steps, and returns what `reason` comes to if he gets to its end.
    pub fn work<T>(
        &mut self,
        now: &Situation,
        doctrine: &Doctrine,
        steps: u32,
        reason: impl FnOnce(&mut Turn) -> Option<T>,
    ) -> Option<T> {
        let (mut rehearsed, frontages) = (std::mem::take(&mut self.rehearsed), now.frontages());
        let situation = Situation::new(
            now.side,
            now.seconds,
            &[],
            StaffNotes { picture: &self.picture, ..now.notes },
        );
        let layout = BattleGeometry::of(situation.friends, situation.enemies)?;
        let layout = BattleGeometry {
            ground: self.ground,
            passages: &self.passages.all,
            ..layout.on(now.notes.land, &frontages)
        };
        let result = reason(&mut Turn {
            study: self,
            situation,
            doctrine,
            layout,
            rehearsed: &mut rehearsed,
            reached: 0,
            spent: 0,
            left: steps,
        });
        self.rehearsed = rehearsed;
        result
    }
}

impl<'a> Turn<'a> {
    pub fn unknowns(&self) -> Unknowns<'a> {
        Unknowns {
            situation: self.situation,
            doctrine: self.doctrine,
            outlook: &self.study.outlook,
            decision: self.study.number,
        }
    }

    /// The share of his allowance that has gone.
    pub fn share_spent(&self) -> f32 {
        self.spent as f32 / self.study.allowance as f32
    }

    /// The plan that a scheme comes to, if there is room for it.
    pub fn plan(&self, scheme: Scheme) -> Option<Plan> {
        let (land, open) = (self.situation.notes.land, &self.study.open);
        let manoeuvre = self.situation.notes.settings.manoeuvres.values().nth(scheme.manoeuvre)?;
        let (mut tasks, stations) = match open.contains(&true) {
            true => {
                let stations = self.layout.stations(land, manoeuvre, &scheme, open)?;
                let line = BattleGeometry::of(&stations, self.layout.enemies)?;
                let layout = BattleGeometry {
                    friends: &stations,
                    line: line.line,
                    width: line.width,
                    room_to_widen: self.layout.room_to_widen * self.layout.width / line.width,
                    ..self.layout
                };
                (layout.tasks(manoeuvre, &scheme.once_formed())?, Some(stations))
            }
            false => (self.layout.tasks(manoeuvre, &scheme)?, None),
        };
        tasks.iter_mut().for_each(|it| it.keep_to_open_ground(land));
        let is_as_written =
            self.layout.cast((scheme.manoeuvre, manoeuvre), scheme.near).as_ref() == Some(&scheme);
        Some(Plan {
            manoeuvre: Some(scheme.manoeuvre),
            is_as_written,
            scheme: Some(scheme),
            is_in_hand: false,
            stations,
            tasks,
            outcomes: Vec::new(),
        })
    }

    pub fn rehearse(&mut self, plan: &Plan, draw: &Draw) -> Option<RehearsalOutcome> {
        if self.reached == self.rehearsed.len() {
            if self.left == 0 {
                return None;
            }
            let outcome = self.play(plan, draw);
            let crowding = ((plan.tasks.len() + draw.enemies.len()) as f32 / FEW_BLOCKS).max(1.0);
            self.left = self.left.saturating_sub((outcome.work as f32 * crowding) as u32);
            self.rehearsed.push(outcome);
        }
        let outcome = self.rehearsed[self.reached];
        (self.reached, self.spent) = (self.reached + 1, self.spent + outcome.work);
        Some(outcome)
    }

    fn play(&self, plan: &Plan, draw: &Draw) -> RehearsalOutcome {
        let Self { study, situation, .. } = *self;
        let (notes, bodies) =
            (situation.notes, plan.stations.as_deref().unwrap_or(situation.friends));
        let rules = RehearsalRules {
            settings: notes.settings,
            army: situation.army(),
            land: notes.land,
            passages: &study.passages,
            has_bouts: notes.settings.has_bouts(),
            restraint: self.doctrine.restraint,
        };
        let waiting: Vec<_> =
            bodies.iter().map(|it| in_reserve(it.facing.normalize_or(Vec2::X))).collect();
        let delayed = |(body, task)| {
            ((notes.seconds_to_tell)(body, plan.manoeuvre.filter(|_| plan.is_as_written)), task)
        };
        let orders: Vec<_> =
            bodies.iter().zip(&plan.tasks).filter(|_| !plan.is_in_hand).map(delayed).collect();
        let ours = Cast {
            bodies,
            tasks: study.in_hand.as_ref().map_or(&waiting, |it| &it.1),
            tempers: &draw.tempers[0],
            mustered: study.outlook.mustered[0],
        };
        let theirs = Cast {
            bodies: &draw.enemies,
            tasks: &draw.reply,
            tempers: &draw.tempers[1],
            mustered: draw.mustered,
        };
        rehearse(rules, [ours, theirs], &orders)
    }

    /// Sees that a plan has been rehearsed on each of these draws.
    pub fn rehearse_on(&mut self, plan: &mut Plan, draws: &[Draw]) -> Option<()> {
        for draw in draws.iter().skip(plan.outcomes.len()) {
            let outcome = self.rehearse(plan, draw)?;
            plan.outcomes.push(outcome);
        }
        Some(())
    }
}
