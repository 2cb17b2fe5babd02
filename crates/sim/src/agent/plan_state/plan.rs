//! Runs a plan from the action library: depth first, left to right, down to one axiom.

use serde::Serialize;
use warhive_scenario::{Action, AddedWordCall, Axiom, COUNTERS, Condition, Library, StepId};
use warhive_tactics::Tick;

use crate::core::Clock;

/// A plan that takes this many steps in one thought, without waiting for anything, is cut off.
const MOST_STEPS: u32 = 2_000;

/// A message counts as this many steps, so that a spinning plan cannot flood the message queue.
const MESSAGE_STEPS: u32 = 30;

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Plan {
    pub root: StepId,
    pub began: Tick,
    /// Where its last failure began.
    pub failed_at: StepId,
    pub at: StepId,
    /// When the axiom `at` first ran, if it has.
    axiom_began: Option<Tick>,
    /// For each enclosing `For` its deadline, and for each counted `Repeat` its turns so far.
    counters: [u32; COUNTERS],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Progress {
    Running,
    Done,
    Failed,
    CutOff,
}

/// Whoever carries a plan out.
pub trait PlanExecutor {
    fn holds(&mut self, condition: &Condition) -> bool;

    /// Tests whether the axiom is complete, then whether it is possible, and then executes it.
    fn perform(&mut self, axiom: Axiom, began: Tick) -> Progress;

    /// The same, for an axiom that another program has added.
    fn perform_added(&mut self, call: &AddedWordCall, began: Tick) -> Progress;
}

impl Plan {
    pub fn new(action: StepId, clock: Clock) -> Self {
        Self {
            root: action,
            at: action,
            failed_at: action,
            began: clock.now,
            axiom_began: None,
            counters: [0; COUNTERS],
        }
    }

    pub fn advance(
        &mut self,
        library: &Library,
        clock: Clock,
        performer: &mut impl PlanExecutor,
    ) -> Progress {
        let mut ended = self.interruption(library, clock, performer);
        let (mut steps, mut was_failing) = (0, false);
        while steps < MOST_STEPS {
            let failure = ended.filter(|(_, progress)| *progress == Progress::Failed);
            if let Some((id, _)) = failure.filter(|_| !was_failing) {
                self.failed_at = id;
            }
            was_failing = failure.is_some();
            steps += match library.step(self.at).action {
                Action::Axiom(Axiom::Order { .. } | Axiom::Signal(..) | Axiom::RaiseAlarm)
                    if ended.is_none() =>
                {
                    MESSAGE_STEPS
                }
                _ => 1,
            };
            ended = match ended {
                None => self.enter(library, clock, performer).map(|progress| (self.at, progress)),
                Some((_, Progress::Running)) => return Progress::Running,
                Some((id, progress)) => match library.step(id).parent {
                    Some(parent) => self.leave(library, clock, performer, id, parent, progress),
                    None => return progress,
                },
            };
        }
        Progress::CutOff
    }

    /// The steps around the present one are tested afresh, and the outermost verdict wins.
    fn interruption(
        &self,
        library: &Library,
        clock: Clock,
        performer: &mut impl PlanExecutor,
    ) -> Option<(StepId, Progress)> {
        let parents =
            std::iter::successors(library.step(self.at).parent, |&id| library.step(id).parent);
        parents.filter_map(|id| Some((id, self.verdict(library, clock, performer, id)?))).last()
    }

    /// Whether a step is already complete, or impossible. `None` means: resolve it.
    fn verdict(
        &self,
        library: &Library,
        clock: Clock,
        performer: &mut impl PlanExecutor,
        id: StepId,
    ) -> Option<Progress> {
        match &library.step(id).action {
            Action::Compound { complete: Some(complete), .. } if performer.holds(complete) => {
                Some(Progress::Done)
            }
            Action::Compound { possible: Some(possible), .. } if !performer.holds(possible) => {
                Some(Progress::Failed)
            }
            &Action::For(_, counter) if clock.now >= self.counters[usize::from(counter)] => {
                Some(Progress::Done)
            }
            _ => None,
        }
    }

    /// Starts the present step. With no outcome yet, it has moved on to one of its parts.
    fn enter(
        &mut self,
        library: &Library,
        clock: Clock,
        performer: &mut impl PlanExecutor,
    ) -> Option<Progress> {
        let step = library.step(self.at);
        let mut part = self.at.next();
        match &step.action {
            &Action::Axiom(axiom) => {
                return Some(performer.perform(axiom, *self.axiom_began.get_or_insert(clock.now)));
            }
            Action::Added(call) => {
                return Some(
                    performer.perform_added(call, *self.axiom_began.get_or_insert(clock.now)),
                );
            }
            Action::Either if part == step.end => return Some(Progress::Failed),
            Action::If(condition) if !performer.holds(condition) => part = library.step(part).end,
            &Action::For(seconds, counter) => {
                self.counters[usize::from(counter)] = clock.after(seconds)
            }
            &Action::Repeat(Some((_, counter))) => self.counters[usize::from(counter)] = 0,
            _ => {}
        }
        let verdict = self.verdict(library, clock, performer, self.at);
        let outcome = verdict.or((part == step.end).then_some(Progress::Done));
        if outcome.is_none() {
            self.go_to(part);
        }
        outcome
    }

    /// Hands a part's outcome to the step that holds it, which either goes on or ends too.
    fn leave(
        &mut self,
        library: &Library,
        clock: Clock,
        performer: &mut impl PlanExecutor,
        part: StepId,
        parent: StepId,
        progress: Progress,
    ) -> Option<(StepId, Progress)> {
        let (next, holder) = (library.step(part).end, library.step(parent));
        match holder.action {
            Action::Try => Some((parent, Progress::Done)),
            Action::Compound { .. } if progress == Progress::Done && next < holder.end => {
                self.go_to(next);
                None
            }
            Action::Either | Action::Repair
                if progress == Progress::Failed && next < holder.end =>
            {
                self.go_to(next);
                None
            }
            Action::Repair if progress == Progress::Done && next == holder.end => {
                self.go_to(parent.next());
                self.interruption(library, clock, performer)
            }
            Action::Repeat(count) if progress == Progress::Done => {
                if let Some((times, counter)) = count {
                    let turns = &mut self.counters[usize::from(counter)];
                    *turns += 1;
                    if *turns == times {
                        return Some((parent, Progress::Done));
                    }
                }
                self.go_to(part);
                self.interruption(library, clock, performer)
            }
            _ => Some((parent, progress)),
        }
    }

    fn go_to(&mut self, step: StepId) {
        self.at = step;
        self.axiom_began = None;
    }
}

#[cfg(test)]
mod tests {
    use super::{Progress::*, *};
    use crate::omniscient::tests::scenario;
    use warhive_scenario::{Condition::*, State};

    /// Notes each `Wait`, finishes all but `Wait(9)` at once, and fails anything else.
    #[derive(Default)]
    struct Script {
        true_now: Vec<Condition>,
        waits: Vec<u32>,
    }

    impl PlanExecutor for Script {
        fn holds(&mut self, condition: &Condition) -> bool {
            self.true_now.contains(condition)
        }

        fn perform(&mut self, axiom: Axiom, _: Tick) -> Progress {
            let Axiom::Wait(seconds) = axiom else {
                return Failed;
            };
            self.waits.push(seconds as u32);
            if seconds == 9.0 { Running } else { Done }
        }

        fn perform_added(&mut self, _: &AddedWordCall, _: Tick) -> Progress {
            Failed
        }
    }

    /// Advances the action `Top` once a second, for each set of true conditions.
    fn run(actions: &str, thinks: &[&[Condition]]) -> (Vec<u32>, Progress) {
        let scenario = scenario(&format!("(behaviours: (Search: Top), actions: {{ {actions} }})"));
        let top =
            scenario.library.plan(None, scenario.settings.behaviours.get(State::Search).unwrap());
        let mut plan = Plan::new(top, Clock { now: 0, rate: 1 });
        let mut script = Script::default();
        let mut progress = Running;
        for (true_now, now) in thinks.iter().zip(0..) {
            script.true_now = true_now.to_vec();
            progress = plan.advance(&scenario.library, Clock { now, rate: 1 }, &mut script);
        }
        (script.waits, progress)
    }

    #[test]
    fn resolution_is_depth_first_and_left_to_right() {
        let actions = "Top: [A, Wait(4), B], A: [Wait(1), B, Wait(3)], B: [Wait(2)]";
        assert_eq!(run(actions, &[&[]]), (vec![1, 2, 3, 4, 2], Done));
    }

    #[test]
    fn a_complete_action_is_skipped_and_an_impossible_one_fails_the_plan() {
        let actions = "Top: [A, Wait(2), B, Wait(4)],
            A: (complete: Laden, steps: [Wait(1)]), B: (possible: AtHome, steps: [Wait(3)])";
        assert_eq!(run(actions, &[&[Laden]]), (vec![2], Failed));
        assert_eq!(run(actions, &[&[AtHome]]), (vec![1, 2, 3, 4], Done));
    }

    #[test]
    fn a_compound_that_becomes_complete_cuts_its_running_axiom_short() {
        let actions = "Top: [Until(Laden, [Wait(9), Wait(1)]), Wait(2)]";
        assert_eq!(run(actions, &[&[], &[]]), (vec![9, 9], Running));
        assert_eq!(run(actions, &[&[], &[Laden]]), (vec![9, 2], Done));
    }

    #[test]
    fn a_plan_chooses_once_and_keeps_to_its_choice() {
        let actions =
            "Top: [If(Laden, Wait(1)), If(Laden, [Wait(2), Wait(9)], [Wait(3), []]), Wait(4)]";
        assert_eq!(run(actions, &[&[]]), (vec![3, 4], Done));
        assert_eq!(run(actions, &[&[Laden], &[]]), (vec![1, 2, 9, 9], Running));
    }

    #[test]
    fn repeats_count_their_own_turns_and_a_time_limit_ends_a_wait() {
        let nested = "Top: Repeat(2, [Wait(1), Repeat(3, Wait(2))])";
        assert_eq!(run(nested, &[&[]]), (vec![1, 2, 2, 2, 1, 2, 2, 2], Done));
        let timed = "Top: Repeat([For(2, Wait(9)), Wait(1)])";
        assert_eq!(run(timed, &[&[][..]; 5]), (vec![9, 9, 1, 9, 9, 1, 9], Running));
    }

    #[test]
    fn try_goes_on_after_a_failure() {
        assert_eq!(
            run("Top: [Try([Strike, Wait(1)]), Wait(2), Strike]", &[&[]]),
            (vec![2], Failed)
        );
    }

    #[test]
    fn parameters_stand_for_numbers_conditions_and_actions() {
        let actions = "Top: [When(Laden, Twice(Other), 3)], Other: [Twice(Wait(1))],
            When: (takes: [it, deed, n], steps: [If(it, deed), Wait(n)]),
            Twice: (takes: [deed], steps: [deed, deed])";
        assert_eq!(run(actions, &[&[Laden]]), (vec![1, 1, 1, 1, 3], Done));
    }

    #[test]
    fn a_plan_that_never_yields_is_cut_off() {
        for spin in ["Repeat([])", "Repeat(Wait(0))", "Try(Repeat(Try(Strike)))"] {
            assert_eq!(run(&format!("Top: {spin}"), &[&[]]).1, CutOff, "{spin}");
        }
    }
}
