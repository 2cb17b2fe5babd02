//! One unit's mind, from its blackboards to its virtual controller.

mod decision;
mod hit_reaction;
mod mind;
mod morale;
mod plan_state;
mod planning;
mod sender;
mod steering;

pub use decision::{Policies, judge_order};
use decision::{direct, direct_with_added_words};
use hit_reaction::notice_hits;
pub use mind::Mind;
use morale::update_morale;
pub use morale::{Morale, courage};
pub use plan_state::Plan;
use plan_state::Registers;
pub use planning::{AddedBehaviour, Agent, AxiomResult, Intent};
use planning::{run_plans, run_plans_with_added_words};
pub use sender::Sender;
pub use steering::Proposals;
use steering::{propose_steering, unify};

use crate::core::{Registry, Stage};

pub fn register(registry: &mut Registry, added: Option<AddedBehaviour>) {
    registry.unhashed(|start| Policies::solve(&start.rules.settings));
    registry.unit_state(|_, _| Some(<(Mind, Morale, Registers, Intent, Proposals)>::default()));

    registry.system_if(|rules| rules.settings.has_morale(), Stage::Sense, update_morale);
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
    registry.system(Stage::Advise, propose_steering);
    registry.system(Stage::Unify, unify);
    registry.system(Stage::Act, notice_hits);
}
