//! One unit's mind: its MDP, its plans, its experts, its blackboards and its pairs.

use std::sync::Arc;

use bevy::prelude::*;
use warhive_scenario::{Action, Exchange, Library, Phase, StepId, Stimulus, UnitId};
use warhive_tactics::{EnemyGuard, MdpState};

use crate::{
    agent::{Plan, Policies, Proposals},
    core::{Identity, Rules},
    knowledge::{Blackboard, SharedBlackboards, Superiors},
    omniscient::{
        combat::Exchanges,
        messaging::{Bulletin, Order, SiteNote},
        runtime::Battle,
    },
};

/// The MDP's state, and the chance of each action in it.
pub struct MdpChoice<'a> {
    pub phase: Phase,
    pub stimulus: Stimulus,
    pub enemy_guard: EnemyGuard,
    /// Each with whether it is the one under way.
    pub odds: Vec<(&'a str, f32, bool)>,
}

/// One line of a plan's tree. Only the branch that is running is opened.
pub struct PlanRow {
    pub depth: usize,
    pub label: Arc<str>,
    pub is_running: bool,
}

pub struct MindView<'a> {
    pub choice: Option<MdpChoice<'a>>,
    /// Its order's plan, and its state's or the MDP's.
    pub plans: [Vec<PlanRow>; 2],
    /// By expert: a velocity, and its share in the blend.
    pub proposals: [(&'static str, Option<(Vec2, f32)>); 4],
    /// The order in hand, and the standing order as it last heard it, each with what it says.
    pub orders: [Option<(&'a str, Order)>; 2],
    pub blackboard: &'a Blackboard,
    pub superiors: &'a Superiors,
    /// The shared blackboard.
    pub sites: &'a [SiteNote],
    pub bulletin: &'a Bulletin,
}

fn open(library: &Library, id: StepId, running: StepId, depth: usize, rows: &mut Vec<PlanRow>) {
    let step = library.step(id);
    let is_running = (id..step.end).contains(&running);
    let label = library.try_label(id);
    rows.extend(label.map(|label| PlanRow { depth, label: label.clone(), is_running }));
    let mut part = id.next();
    while part < step.end
        && (is_running || label.is_none())
        && !matches!(step.action, Action::Axiom(_))
    {
        open(library, part, running, depth + usize::from(label.is_some()), rows);
        part = library.step(part).end;
    }
}

impl Battle {
    #[doc(hidden)]
    pub fn thoughts(&self, id: UnitId) -> MindView<'_> {
        let rules = self.world.resource::<Rules>();
        let (unit, mind, orders) = (
            self.own::<Identity>(id),
            self.agent_part(id, |it| &it.mind),
            self.agent_part(id, |it| &it.orders),
        );
        let choice = mind.reaction.zip(mind.cause).filter(|_| mind.plan.is_some()).map(
            |(chosen, stimulus)| {
                let phase = rules.reactions[usize::from(chosen)].0.phase;
                let stamina = self.body_of(id).stamina;
                let state =
                    MdpState::of(rules.kind(unit), phase, stamina, stimulus, mind.enemy_guard);
                let weights = self.world.resource::<Policies>().of(unit).weights(state, stamina);
                let total: f32 = weights.clone().map(|(_, weight)| weight).sum();
                let name = |action: u8| {
                    rules.settings.mdp.actions.keys().nth(action.into()).map_or("", String::as_str)
                };
                MdpChoice {
                    phase,
                    stimulus,
                    enemy_guard: mind.enemy_guard,
                    odds: weights
                        .map(|(it, weight)| (name(it), weight / total, it == chosen))
                        .collect(),
                }
            },
        );
        let tree = |plan: Option<Plan>| {
            let mut rows = Vec::new();
            plan.inspect(|plan| open(&rules.scenario.library, plan.root, plan.at, 0, &mut rows));
            rows
        };
        let Proposals { pathfinder, attacker, flocker, .. } =
            *self.agent_part(id, |it| &it.proposals);
        let total: f32 =
            [pathfinder, attacker, flocker].iter().flatten().map(|it| it.confidence).sum();
        let [pathfinder, attacker, flocker] = [pathfinder, attacker, flocker]
            .map(|it| it.map(|it| (it.velocity, it.confidence / total)));
        let stick = self.agent_part(id, |it| &it.controller).stick * rules.kind(unit).run_speed;
        let board = &self.world.resource::<SharedBlackboards>()[unit.side];
        MindView {
            choice,
            plans: [mind.task.as_ref().map(|task| task.plan), mind.plan].map(tree),
            proposals: [
                ("Pathfinder", pathfinder),
                ("Attacker", attacker),
                ("Flocker", flocker),
                ("Unified", Some((stick, 1.0))),
            ],
            orders: [orders.held, orders.standing]
                .map(|order| order.map(|order| (&**order.label(rules), order))),
            blackboard: self.agent_part(id, |it| &it.blackboard),
            superiors: self.own(id),
            sites: board.sites(),
            bulletin: board.latest(),
        }
    }

    /// A unit's sync requests in the last tick: the action, the partner, the score, and whether it
    /// was paired.
    #[doc(hidden)]
    pub fn requests(&self, id: UnitId) -> Vec<(Exchange, UnitId, f32, bool)> {
        let exchanges = self.world.resource::<Exchanges>();
        let halves = || exchanges.pairs().iter().flat_map(|pair| [pair.first, pair.second]);
        let own = exchanges.last_requests().iter().filter(|request| request.unit == id);
        own.map(|it| {
            let is_paired = halves()
                .any(|half| (half.unit, half.action, half.partner) == (id, it.action, it.partner));
            (it.action, it.partner, it.score, is_paired)
        })
        .collect()
    }
}
