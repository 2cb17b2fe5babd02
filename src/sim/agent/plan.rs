//! Runs a plan from the action library: depth first, left to right, down to one axiom.

use bevy::prelude::*;
use serde::Serialize;

use super::{
    attention::Attention, axioms::Actor, blackboard::Blackboard, director::Mind, intent::Intent,
    route::Route, search::Trail,
};
use crate::{
    scenario::{Action, Axiom, Condition, Library, StepId},
    sim::{
        UnitId,
        clock::{Clock, Tick},
        command::{board::Boards, orders::Orders},
        outbox::Outbox,
        rules::Rules,
        unit::{Body, Identity},
        world::economy::Economy,
    },
};

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Plan {
    root: StepId,
    at: StepId,
    began: Tick,
    /// When the axiom `at` first ran, if it has.
    axiom_began: Option<Tick>,
}

/// What a plan's axioms hand to one another.
#[derive(Component, Clone, Debug, Default, Serialize)]
pub struct Registers {
    /// The `Spot`, with the way to it if a search chose one.
    pub spot: Trail,
    pub enemy: Option<UnitId>,
    pub route: Route,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Progress {
    Running,
    Done,
    Failed,
}

/// Whoever carries a plan out.
pub trait Performer {
    fn holds(&self, condition: &Condition) -> bool;

    /// Tests whether the axiom is complete, then whether it is possible, and then executes it.
    fn perform(&mut self, axiom: Axiom, began: Tick) -> Progress;
}

impl Plan {
    pub fn new(action: StepId, clock: Clock) -> Self {
        Self { root: action, at: action, began: clock.now, axiom_began: None }
    }

    /// Steps only ever move forward, so this cannot loop.
    fn advance(
        &mut self,
        library: &Library,
        clock: Clock,
        performer: &mut impl Performer,
    ) -> Progress {
        // The compounds around a running axiom are tested afresh, and the outermost verdict wins.
        let parents =
            std::iter::successors(library.step(self.at).parent, |&id| library.step(id).parent);
        match parents.filter_map(|id| Some((id, verdict(library, id, performer)?))).last() {
            Some((_, Progress::Failed)) => return Progress::Failed,
            Some((id, _)) => self.go_to(library.step(id).end),
            None => {}
        }
        while self.at < library.step(self.root).end {
            let step = library.step(self.at);
            let progress = match step.action {
                Action::Axiom(axiom) => {
                    Some(performer.perform(axiom, *self.axiom_began.get_or_insert(clock.now)))
                }
                Action::Compound { .. } => verdict(library, self.at, performer),
            };
            match progress {
                None => self.go_to(self.at.next()),
                Some(Progress::Done) => self.go_to(step.end),
                Some(unfinished) => return unfinished,
            }
        }
        Progress::Done
    }

    fn go_to(&mut self, step: StepId) {
        self.at = step;
        self.axiom_began = None;
    }
}

/// Whether a compound is already complete, or impossible. `None` means: resolve it.
fn verdict(library: &Library, id: StepId, performer: &impl Performer) -> Option<Progress> {
    let Action::Compound { possible, complete } = &library.step(id).action else {
        return None;
    };
    if complete.as_ref().is_some_and(|condition| performer.holds(condition)) {
        return Some(Progress::Done);
    }
    let is_impossible = possible.as_ref().is_some_and(|condition| !performer.holds(condition));
    is_impossible.then_some(Progress::Failed)
}

pub fn run_plans(
    rules: Res<Rules>,
    clock: Res<Clock>,
    boards: Res<Boards>,
    economy: Res<Economy>,
    mut outbox: ResMut<Outbox>,
    mut units: Query<(
        &mut Attention,
        &Identity,
        &Body,
        &mut Blackboard,
        &mut Orders,
        &mut Mind,
        &mut Registers,
        &mut Intent,
    )>,
) {
    outbox.each_unit(
        &mut units,
        |(mut attention, unit, body, blackboard, orders, mind, registers, mut intent), tray| {
            if !attention.thinks {
                return;
            }
            let Some(mut plan) = mind.plan else {
                *intent = Intent::Idle;
                return;
            };
            // The dances and the stock can be read only by someone who is there.
            let is_home = rules.terrain.base(unit.side).contains(body.position);
            let mut actor = Actor {
                rules: &rules,
                clock: *clock,
                unit,
                body,
                dances: is_home.then(|| boards[unit.side].sites()),
                stock: is_home.then(|| economy.stores[unit.side].stock),
                blackboard: blackboard.into_inner(),
                orders: orders.into_inner(),
                mind: mind.into_inner(),
                registers: registers.into_inner(),
                intent: &mut intent,
                tray,
            };
            let state_before = actor.mind.state;
            let progress = plan.advance(&rules.settings.actions, *clock, &mut actor);
            actor.mind.plan = (progress == Progress::Running).then_some(plan);
            if progress != Progress::Running {
                // The director takes over on the next tick, so that there is no pause between plans.
                // One that ended as soon as it began waits for the next look, lest it spin.
                attention.thinks_next_tick =
                    plan.began < clock.now || actor.mind.state != state_before;
                if !attention.thinks_next_tick {
                    *intent = Intent::Idle;
                }
            }
        },
    );
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::testing::scenario;

    /// Notes each `Wait`, and finishes all but `Wait(9)` at once.
    #[derive(Default)]
    struct Script {
        true_now: Vec<Condition>,
        waits: Vec<f32>,
    }

    impl Performer for Script {
        fn holds(&self, condition: &Condition) -> bool {
            self.true_now.contains(condition)
        }

        fn perform(&mut self, axiom: Axiom, _: Tick) -> Progress {
            let Axiom::Wait(seconds) = axiom else {
                return Progress::Failed;
            };
            self.waits.push(seconds);
            if seconds == 9.0 { Progress::Running } else { Progress::Done }
        }
    }

    /// Advances the action `Top` once for each set of true conditions.
    fn run(actions: &str, thinks: &[&[Condition]]) -> (Vec<f32>, Progress) {
        let settings = scenario(&format!("(actions: {{ {actions} }})")).settings;
        let clock = Clock { now: 1, rate: 20 };
        let mut plan = Plan::new(settings.actions.find("Top").unwrap(), clock);
        let mut script = Script::default();
        let mut progress = Progress::Running;
        for true_now in thinks {
            script.true_now = true_now.to_vec();
            progress = plan.advance(&settings.actions, clock, &mut script);
        }
        (script.waits, progress)
    }

    #[test]
    fn resolution_is_depth_first_and_left_to_right() {
        let actions = "Top: [A, Wait(4), B], A: [Wait(1), B, Wait(3)], B: [Wait(2)]";
        assert_eq!(run(actions, &[&[]]), (vec![1.0, 2.0, 3.0, 4.0, 2.0], Progress::Done));
    }

    #[test]
    fn a_complete_action_is_skipped_and_an_impossible_one_fails_the_plan() {
        let actions = "Top: [A, Wait(2), B, Wait(4)],
            A: (complete: Laden, steps: [Wait(1)]), B: (possible: AtHome, steps: [Wait(3)])";
        assert_eq!(run(actions, &[&[Condition::Laden]]), (vec![2.0], Progress::Failed));
        assert_eq!(
            run(actions, &[&[Condition::AtHome]]),
            (vec![1.0, 2.0, 3.0, 4.0], Progress::Done)
        );
    }

    #[test]
    fn a_compound_that_becomes_complete_cuts_its_running_axiom_short() {
        let actions = "Top: [A, Wait(2)], A: (complete: Laden, steps: [Wait(9), Wait(1)])";
        assert_eq!(run(actions, &[&[], &[]]), (vec![9.0, 9.0], Progress::Running));
        assert_eq!(run(actions, &[&[], &[Condition::Laden]]), (vec![9.0, 2.0], Progress::Done));
    }
}
