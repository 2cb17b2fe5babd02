//! Who has each body and each wing now, as the commander believes. This is how each officer under
//! him gets a successor.

use bevy::prelude::*;
use warhive_scenario::{Rank, Side};
use warhive_tactics::{Holder, KnownBody};

use crate::{
    core::{Clock, Rules},
    knowledge::SituationMap,
    omniscient::messaging::Status,
};

/// An officer who has not reported for this many intervals loses his command.
const SILENCE_LIMIT: f32 = 4.0;

pub fn current_holders(
    rules: &Rules,
    clock: Clock,
    side: Side,
    situation: &SituationMap,
    friends: &[KnownBody],
) -> Vec<Option<Holder>> {
    let (messages, chain) =
        (&rules.army(side).messages, &rules.scenario.orders_of_battle[side].chain);
    let living = situation.subordinates.living(clock, messages.silence);
    let captains: Vec<_> = living.filter(|it| it.rank == Rank::Captain && !it.withdrawn).collect();
    let is_fresh = |it: &&&Status| clock.since(it.dated) <= SILENCE_LIMIT * messages.interval;
    let holder = |it: &&Status| Holder { id: it.id, position: it.position, task: it.task };

    let mut holders = vec![None; chain.commands.len()];
    for (group, body) in friends.iter().filter_map(|it| Some((it.group?, it))) {
        let own = captains.iter().filter(|it| it.group == Some(group));
        let in_charge = own.clone().filter(is_fresh).filter(|it| it.task.is_some());
        // He is succeeded by the captain who stands nearest to the middle of its rear.
        let post = body.centre - body.facing * body.half.x;
        let successor = || own.min_by_key(|it| (!is_fresh(it), it.position.distance(post) as u32));
        holders[usize::from(group)] =
            in_charge.max_by_key(|it| it.task).or_else(successor).map(holder);
    }
    for wing in (0..holders.len()).filter(|&it| chain.is_wing(it)) {
        let first =
            captains.iter().filter(is_fresh).find(|it| it.id == chain.commands[wing].officer);
        // He is succeeded by the officer of the first of his bodies that still has one.
        let successor = chain.groups_in(wing).find_map(|group| holders[usize::from(group)]);
        holders[wing] = first.map(holder).or(successor);
    }
    holders
}
