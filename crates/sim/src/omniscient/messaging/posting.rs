//! Puts a tick's messages in the message queue. Whom each reaches, and how garbled, is worked out
//! by every thread. Only their sorting and their filing go a side at a time.

use bevy::prelude::*;
use warhive_scenario::{Side, UnitId};
use warhive_tactics::RngPurpose;

use super::{
    channel::Channel, message::Hearers, message_queue::MessageQueue, outbox::PendingOutputs,
    outgoing_message::OutgoingMessage,
};
use crate::{
    core::{Clock, RUN, Rules, TickThreads},
    omniscient::world::TrueState,
};

/// How many friends a shout can reach.
const MOST_HEARERS: usize = 8;

/// A copy of a letter that is not lost on the way.
struct Delivery<'a> {
    /// The letter's place in its run.
    sent: usize,
    to: UnitId,
    channel: Channel<'a>,
    blur: Vec2,
}

/// `first_serial` is the place of these letters among all of their side and tick.
fn deliveries<'a>(
    rules: &'a Rules,
    clock: Clock,
    truth: &TrueState,
    outgoing: &[&mut OutgoingMessage],
    first_serial: usize,
) -> Vec<Delivery<'a>> {
    let mut deliveries = Vec::with_capacity(outgoing.len());
    for (sent, OutgoingMessage { sender, hearers, .. }) in
        outgoing.iter().map(|it| &**it).enumerate()
    {
        let (origin, side) = (truth.appearance(*sender).position, truth.appearance(*sender).side);
        let serial = (first_serial + sent) as u32;
        let mut send_to = |to: UnitId, copy: u32| {
            let channel =
                Channel::new(&rules.army(side).messages, origin, truth.appearance(to).position);
            let key = [clock.now, (2 * serial + side as u32) * MOST_HEARERS as u32 + copy];
            if let Some(blur) = channel.transmit(rules.rng, RngPurpose::MessageLoss, key) {
                deliveries.push(Delivery { sent, to, channel, blur });
            }
        };
        match *hearers {
            Hearers::Unit(to) => send_to(to, 0),
            Hearers::Earshot => {
                let (friends, earshot) = (&truth.living[side], rules.settings.senses.shout);
                let near =
                    friends.nearest::<MOST_HEARERS>(origin, 0.0, earshot, |it| it.id != *sender);
                near.into_iter().zip(0..).for_each(|((_, hearer), copy)| send_to(hearer.id, copy));
            }
        }
    }
    deliveries
}

pub fn post_messages(
    rules: Res<Rules>,
    clock: Res<Clock>,
    truth: Res<TrueState>,
    threads: Res<TickThreads>,
    mut pending: ResMut<PendingOutputs>,
    mut message_queue: ResMut<MessageQueue>,
) {
    let mut piles = pending.outgoing_messages();
    let mut sorted = piles
        .each_mut()
        .map(|piles| Vec::from_iter(piles.iter_mut().flat_map(|pile| pile.iter_mut())));
    threads.each(Side::BOTH.into_iter().zip(&mut sorted), |outgoing| {
        outgoing.sort_by_cached_key(|it| (it.pass, it.sender));
    });

    let mut runs = sorted
        .each_mut()
        .map(|outgoing| Vec::from_iter(outgoing.chunks_mut(RUN).map(|run| (run, Vec::new()))));
    let jobs = Side::BOTH.into_iter().zip(&mut runs);
    let jobs = jobs.flat_map(|(side, runs)| runs.iter_mut().enumerate().map(move |it| (side, it)));
    threads.each(jobs, |(number, (outgoing, found))| {
        *found = deliveries(&rules, *clock, &truth, outgoing, number * RUN);
    });

    let jobs = runs.into_iter().zip(message_queue.sides.each_mut());
    threads.each(Side::BOTH.into_iter().zip(jobs), |(runs, queue)| {
        for (outgoing, deliveries) in runs {
            for Delivery { sent, to, channel, blur } in deliveries {
                let OutgoingMessage { sender, hearers, message, .. } = &mut *outgoing[sent];
                let copy = match hearers {
                    Hearers::Unit(_) => message.take(),
                    Hearers::Earshot => message.clone(),
                };
                if let Some(message) = copy {
                    queue.put(*clock, &channel, *sender, to, blur, message);
                }
            }
        }
    });
    piles.into_iter().flatten().for_each(Vec::clear);
}
