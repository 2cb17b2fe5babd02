//! One unit's mind, from its blackboards to its virtual controller.

mod decision;
mod hit_reaction;
mod mind;
mod morale;
mod plan_state;
mod planning;
mod sender;
mod steering;

pub use decision::{Policies, judge_order, order_event};
use decision::{direct, direct_with_added_words};
use hit_reaction::notice_hits;
pub use mind::{Mind, MoraleState};
use morale::update_morale;
pub use morale::{Morale, MoraleRates, courage};
pub use plan_state::Plan;
pub use plan_state::Registers;
pub use planning::{AddedBehaviour, Agent, AxiomResult, Intent, LUNGE, Proposal};
use planning::{run_plans, run_plans_with_added_words};
pub use sender::Sender;
pub use steering::Proposals;
use steering::{consult_added_experts, propose_steering, steer_dormant_ranks, unify};

use crate::core::{Mechanism, Registry, Stage};

pub fn register(registry: &mut Registry, added: Option<AddedBehaviour>) {
    registry.unhashed(|start| Policies::solve(&start.rules.settings));
    registry.unit_state(|_, _| Some((Morale::default(),)));
    registry.agent_state(|_, _| <(Mind, Registers, Intent, Proposals)>::default());

    registry.system_if(
        |rules| rules.settings.has_morale() && !rules.has_bouts,
        Stage::Sense,
        update_morale,
    );
    let has_experts = added.as_ref().is_some_and(|it| !it.experts.is_empty());
    match added {
        None => {
            registry.system(Stage::Direct, direct);
            registry.system(Stage::Plan, run_plans);
        }
        Some(behaviour) => {
            registry.unhashed(move |_| behaviour.clone());
            registry.system(Stage::Direct, direct_with_added_words);
            registry.system(Stage::Plan, run_plans_with_added_words);
        }
    }
    registry.system_if(|rules| rules.has(Mechanism::Steering), Stage::Advise, propose_steering);
    if has_experts {
        registry.system(Stage::Advise, consult_added_experts);
    }
    registry.system(Stage::Unify, unify);
    registry.system_if(|rules| rules.any_dormancy(), Stage::Unify, steer_dormant_ranks);
    registry.system(Stage::Act, notice_hits);
}
