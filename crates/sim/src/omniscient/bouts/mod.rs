//! A battle of bouts. The field, in `tactics`, moves and fights the bodies. This folder stands
//! their units on it, gives it each leader's wishes, and tells officers what their bodies see.
//!
//! Nothing that becomes of a unit here changes how its body fares, unless a person or another
//! program has taken a hand. So the answer does not depend on how many units there are.

mod added_systems;
mod body_sight;
mod front_rank;
mod leaders;
mod losses;
mod membership;
mod places;
mod roll;
mod strays;
mod turn;

pub use added_systems::register_effects_on_bodies;
pub(super) use membership::starts_in_the_ranks;
pub(super) use roll::{Roll, Rolls, TheField};

use self::{
    body_sight::see_bodies,
    front_rank::{FrontRankExchanges, exchange_blows},
    leaders::{hear_leaders, tell_leaders},
    losses::take_losses,
    membership::{muster, review_members},
    places::{carry_agents, hand_out_places, walk_to_places},
    strays::{face_the_ranks, seek_the_ranks, shorten_strides},
    turn::{is_step_due, step_field},
};
use crate::core::{Mechanism, Registry, Rules, Stage};

pub fn register(registry: &mut Registry) {
    let is_needed = |rules: &Rules| rules.has_bouts;
    registry.shared_state(|start| TheField(start.field.clone()));
    registry.shared_state(|_| Rolls::default());
    registry.shared_state(|start| FrontRankExchanges::new(&start.rules));
    registry.before_first_tick(muster);

    registry.system_if(is_needed, Stage::Input, review_members);
    registry.system_if(is_needed, Stage::Sense, see_bodies);
    registry.system_if(is_needed, Stage::Sense, seek_the_ranks);
    registry.system_when(is_needed, is_step_due, Stage::Drill, hear_leaders);
    registry.system_when(is_needed, is_step_due, Stage::Drill, step_field);
    registry.system_when(is_needed, is_step_due, Stage::Drill, tell_leaders);
    registry.system_if(is_needed, Stage::Unify, shorten_strides);
    registry.system_if(is_needed, Stage::Sync, exchange_blows);
    registry.system_when(is_needed, is_step_due, Stage::Sync, take_losses);
    let has_wounds = |rules: &Rules| rules.has_bouts && rules.has(Mechanism::Wounds);
    registry.system_when(has_wounds, is_step_due, Stage::Sync, face_the_ranks);
    registry.system_when(is_needed, is_step_due, Stage::Move, hand_out_places);
    registry.system_if(is_needed, Stage::Move, walk_to_places);
    registry.system_if(is_needed, Stage::Move, carry_agents);
}
