//! An officer whose decisions are a person's. His orders go the way that his own would: through his
//! staff if he plans, and otherwise as any order does.

use bevy::prelude::*;
use warhive_scenario::{Address, Gait, Input, Movement};
use warhive_tactics::{BodyCommand, Directive, TacticalPicture, Task};

use super::{own_groups::is_ordered_through_staff, tactical_picture::as_known_to};
use crate::{
    agent::Sender,
    core::{Body, Clock, Identity, Rules, ThinkSchedule, Units},
    knowledge::{Officer, Orders},
    omniscient::messaging::Outbox,
};

/// The wings that a captain is believed to hold.
fn wings_of<'a>(
    rules: &'a Rules,
    unit: &'a Identity,
    orders: &'a Orders,
) -> impl Iterator<Item = usize> + 'a {
    let chain = &rules.scenario.orders_of_battle[unit.side].chain;
    let holder = move |wing: usize| match &orders.picture {
        Some(picture) => picture.holders[wing].map(|it| it.id),
        None => Some(chain.commands[wing].officer),
    };
    (0..chain.commands.len()).filter(move |&it| chain.is_wing(it) && holder(it) == Some(unit.id))
}

/// Whether a group is an officer's to order. A captain with no group of his own has his troops.
pub fn commands(
    rules: &Rules,
    unit: &Identity,
    officer: &Officer,
    orders: &Orders,
    group: Option<u8>,
) -> bool {
    let deployed = &rules.scenario.orders_of_battle[unit.side];
    let Some(group) = group.filter(|_| officer.situation.is_none()) else { return true };
    let leads = orders.task.is_some() || deployed.groups[usize::from(group)].leader == unit.id;
    (leads && unit.group == Some(group))
        || wings_of(rules, unit, orders)
            .any(|wing| deployed.chain.groups_in(wing).any(|it| it == group))
}

/// Why an officer cannot order a body, by what he knows.
fn may_order(
    rules: &Rules,
    unit: &Identity,
    officer: &Officer,
    orders: &Orders,
    group: Option<u8>,
) -> Result<(), &'static str> {
    let is_known = |it: &TacticalPicture| it.friends.iter().any(|it| it.group == group);
    match () {
        _ if !commands(rules, unit, officer, orders, group) => {
            Err("that body is not under his command")
        }
        _ if orders.is_withdrawn() => Err("he is in retreat"),
        _ if group.is_some() && orders.picture.as_deref().is_some_and(|it| !is_known(it)) => {
            Err("he has no word of that body")
        }
        _ => Ok(()),
    }
}

/// Why he cannot send the order for one body that an input holds, if it holds one.
pub fn may_direct(
    rules: &Rules,
    unit: &Identity,
    officer: &Officer,
    orders: &Orders,
    input: Input,
) -> Result<(), &'static str> {
    let (group, fault) = match input {
        Input::Place { group, post, .. } => {
            (group, (!rules.terrain.land.is_open(post.at, 0.5)).then_some("nobody can stand there"))
        }
        Input::Task { group, .. } => {
            let has_no_staff = !is_ordered_through_staff(rules, unit, officer, group);
            (Some(group), has_no_staff.then_some("he has no staff to send that body a task"))
        }
        _ => return Ok(()),
    };
    may_order(rules, unit, officer, orders, group).and(fault.map_or(Ok(()), Err))
}

/// Sends what his staff have not, and forgets the rest.
#[warn(clippy::wildcard_enum_match_arm, reason = "to find a new variant")]
pub fn send_player_directives(
    rules: Res<Rules>,
    clock: Res<Clock>,
    mut outbox: Outbox,
    mut officers: Units<(
        &ThinkSchedule,
        &Identity,
        &Body,
        &mut Orders,
        &mut Officer,
        &super::staff::Staff,
    )>,
) {
    outbox.each_unit(
        &mut officers,
        |it| !it.4.directives.is_empty() && it.0.looks,
        |(_, unit, body, orders, officer, staff), outputs| {
            // His staff need the first reports before they can act, but his own body needs no staff.
            let has_a_task = unit.group.is_some() && orders.task.is_some();
            let is_for_his_own = |it: &Directive| {
                has_a_task && matches!(it, Directive::Place(group, _) if *group == unit.group)
            };
            if rules.doctrine(unit.side).is_some()
                && !officer.directives.iter().all(is_for_his_own)
                && orders.picture.is_none()
                && orders.is_called_to_arms()
            {
                return;
            }
            for directive in std::mem::take(&mut officer.directives) {
                let Directive::Place(group, post) = directive else { continue };
                if staff.planning.is_some()
                    && group.is_some_and(|it| is_ordered_through_staff(&rules, unit, officer, it))
                {
                    continue;
                }
                if is_for_his_own(&directive) {
                    orders.take_task(Task::from(post).issued_at(clock.now), *clock);
                    // He carries out a task by his General's picture, and cannot wait for that.
                    if orders.picture.is_some() {
                        continue;
                    }
                }
                let movement = match post.gait {
                    Gait::March => Movement::March,
                    Gait::Run => Movement::Run,
                    Gait::Attack => Movement::Charge,
                    _ => unreachable!(),
                };
                let call = BodyCommand {
                    movement,
                    place: post.at,
                    target: post.at + 200.0 * post.facing.normalize(),
                };
                let own = is_for_his_own(&directive).then(|| {
                    let [friends, _] = as_known_to(&rules, *clock, unit, officer, None);
                    friends.into_iter().find(|it| it.group == group)
                });
                let to = group.map_or(Address::Troops, Address::Group);
                let mut sender =
                    Sender { rules: &rules, clock: *clock, unit, body, officer, orders, outputs };
                match own.flatten() {
                    Some(own) => sender.call_to_body(call, &own, post.frontage),
                    None => sender.send_movement(to, call, post.frontage),
                }
            }
        },
    );
}
