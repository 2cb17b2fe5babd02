//! Adds what other programs' experts propose to what the paper's three have.

use bevy::prelude::*;

use super::experts::Proposals;
use crate::{
    agent::planning::{AddedBehaviour, CommonKnowledge, Planner, WithAddedComponents},
    core::Columns,
    omniscient::messaging::Outbox,
};

pub fn consult_added_experts(
    shared: CommonKnowledge,
    behaviour: Res<AddedBehaviour>,
    mut outbox: Outbox,
    mut units: WithAddedComponents,
) {
    let due = units.iter_mut().filter(|it| it.0.0.thinks && !it.0.0.is_carried);
    outbox.each_of(due.map(|it| (it.0.1.side, it)), |(it, mut state), outputs| {
        let added = Some((&*behaviour, state.reborrow()));
        let proposal =
            shared.actor(&mut Planner::plain(it), added, outputs).consult_added_experts();
        state.get_mut::<Proposals>().into_iter().for_each(|mut all| all.added = proposal);
    });
}
