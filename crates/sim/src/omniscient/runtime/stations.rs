//! Lets each General of a battle of bouts draw up the bodies that the file leaves to him.

use std::collections::BTreeMap;

use warhive_scenario::{PerSide, Post, Side};
use warhive_tactics::{
    AnyGeneral, BodyState, Field, General, KnownBody, Situation, StaffNotes, TacticalPicture,
};

use crate::{
    command::may_move_group,
    core::{FirstThoughts, Generals, Mechanism, Rules},
};

/// The posts that can be taken, if together they leave no body standing in another.
fn workable(
    situation: &Situation,
    posts: Vec<(u8, Post)>,
    refusals: &mut Vec<String>,
) -> Vec<(u8, Post)> {
    let mut bodies: BTreeMap<_, _> =
        situation.friends.iter().filter_map(|it| Some((it.group?, *it))).collect();
    let refusal = |group, why| format!("the post for body {group} was not taken: {why}");
    let is_possible = |&(group, post): &(u8, Post)| match situation.deployed_at(group, post) {
        Ok(body) => bodies.insert(group, body).is_some(),
        Err(why) => {
            refusals.push(refusal(group, why));
            false
        }
    };
    let posts: Vec<_> = posts.into_iter().filter(is_possible).collect();
    let is_in_another =
        |own: &u8| bodies.iter().any(|(other, it)| other != own && it.gap(&bodies[own]) < -1.0);
    if let Some(&(group, _)) = posts.iter().find(|it| is_in_another(&it.0)) {
        refusals.push(refusal(
            group,
            "it would stand in another, so the army stays as it was drawn up",
        ));
        return Vec::new();
    }
    posts
}

fn deploy(rules: &Rules, side: Side, field: &mut Field, thoughts: &mut FirstThoughts) {
    let first = field.bodies.partition_point(|it| it.side < side);
    let standing = field
        .bodies
        .iter()
        .zip(0..)
        .filter(|it| it.0.side == side && it.0.state == BodyState::Formed);
    let known = |index| {
        let body = field.as_known(index);
        KnownBody { is_detached: !may_move_group(rules, side, body.group), ..body }
    };
    let picture =
        TacticalPicture { friends: standing.map(|it| known(it.1)).collect(), ..Default::default() };
    let (messages, tasks) = (&rules.army(side).messages, BTreeMap::new());
    let post =
        rules.scenario.orders_of_battle[side].units[0].stand.map_or(Default::default(), |it| it.0);
    let seconds_to_tell = |body: &KnownBody, _| {
        messages.interval + messages.slowness * body.centre.distance(post) / messages.courier_speed
    };
    let notes = StaffNotes {
        seconds_to_tell: &seconds_to_tell,
        ..rules.staff_notes(side, &picture, &tasks)
    };
    let situation = Situation::new(side, 0.0, &[], notes);
    if !picture.friends.iter().filter_map(|it| it.group).any(|it| situation.may_deploy(it)) {
        return;
    }
    let posts = match &mut thoughts.own {
        Some(general) => general.ask(|it| it.deploy(&situation)),
        None => Ok(thoughts.planner.deploy(&situation)),
    };
    match posts {
        Ok(posts) => {
            let posts = workable(&situation, posts, &mut thoughts.refusals);
            posts
                .into_iter()
                .for_each(|(group, post)| field.station(first + usize::from(group), post));
        }
        Err(why) => thoughts.failure = Some(why),
    }
}

/// The field has no bodies in a battle of blows.
pub fn draw_up(rules: &Rules, own: &PerSide<Option<AnyGeneral>>) -> (Field, Generals) {
    let mut thoughts =
        PerSide::from_fn(|side| FirstThoughts { own: own[side].clone(), ..Default::default() });
    if !rules.has_bouts {
        return (Field::default(), Generals(thoughts));
    }
    let mut field = Field::deploy(&rules.scenario, rules.for_the_field());
    (field.has_no_strain, field.has_no_wounds) =
        (!rules.has(Mechanism::Morale), !rules.has(Mechanism::Wounds));
    for side in Side::BOTH.into_iter().filter(|&it| rules.doctrine(it).is_some()) {
        deploy(rules, side, &mut field, &mut thoughts[side]);
    }
    (field, Generals(thoughts))
}
