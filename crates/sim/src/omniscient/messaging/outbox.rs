//! How a deciding unit affects anything but itself: it leaves an output, and outputs are carried
//! out in an order that no number of threads can change.

use bevy::{ecs::system::SystemParam, prelude::*};
use warhive_scenario::{PerSide, Side, UnitId};

use super::{
    dispatch::Dispatch,
    message::{Hearers, Message},
    outgoing_message::OutgoingMessage,
    report::SiteNote,
};
use crate::core::{Columns, EventKind, Events, Identity, KEPT_ROOM, TickThreads, Units};

/// An output that takes effect at the end of the tick, and makes its events then.
pub enum Deferred {
    Dispatch(Box<Dispatch>),
    WaggleDance(SiteNote),
}

enum Output {
    Event(EventKind),
    Deferred(Deferred),
}

/// Where units leave their outputs.
#[derive(Default)]
#[repr(align(128))] // Threads' output buffers lie side by side, and must not share a cache line.
pub struct Outputs {
    items: Vec<(Identity, Output)>,
    /// They are large, so they stay here until they are posted.
    messages: PerSide<Vec<OutgoingMessage>>,
    /// Counts the parallel passes of this tick.
    pass: u32,
}

impl Outputs {
    pub fn send(&mut self, from: &Identity, to: UnitId, message: Message) {
        self.messages[from.side].push(OutgoingMessage::new(
            from.id,
            self.pass,
            Hearers::Unit(to),
            message,
        ));
    }

    /// Sends a message to the friends within earshot.
    pub fn shout(&mut self, from: &Identity, message: Message) {
        self.messages[from.side].push(OutgoingMessage::new(
            from.id,
            self.pass,
            Hearers::Earshot,
            message,
        ));
    }

    pub fn dispatch(&mut self, from: &Identity, dispatch: Dispatch) {
        self.items.push((*from, Output::Deferred(Deferred::Dispatch(Box::new(dispatch)))));
    }

    pub fn record(&mut self, unit: &Identity, event: EventKind) {
        self.items.push((*unit, Output::Event(event)));
    }

    /// Writes a site on the side's shared blackboard.
    pub fn dance(&mut self, unit: &Identity, note: SiteNote) {
        self.items.push((*unit, Output::Deferred(Deferred::WaggleDance(note))));
    }
}

/// The outputs of this tick so far. It is empty between ticks.
#[derive(Resource, Default)]
pub struct PendingOutputs {
    per_thread: Vec<Outputs>,
    /// Each with the number of events that came before it.
    pub deferred: Vec<(usize, Identity, Deferred)>,
}

impl PendingOutputs {
    /// Each side's letters, in a pile for each thread. The passes are counted afresh from here.
    pub(super) fn outgoing_messages(&mut self) -> [Vec<&mut Vec<OutgoingMessage>>; 2] {
        for outputs in &mut self.per_thread {
            outputs.pass = 0;
            outputs.items.shrink_to(KEPT_ROOM);
        }
        let piles = self.per_thread.iter_mut().map(|outputs| outputs.messages.each_mut().into());
        <(Vec<_>, Vec<_>)>::into(piles.unzip())
    }
}

/// Runs a system's work on many units at once, and gathers their outputs.
#[derive(SystemParam)]
pub struct Outbox<'w> {
    threads: Res<'w, TickThreads>,
    pending: ResMut<'w, PendingOutputs>,
    events: ResMut<'w, Events>,
}

impl Outbox<'_> {
    /// Lends `pass` a buffer for each thread, and then gathers their outputs.
    fn with_outputs(&mut self, pass: impl FnOnce(&TickThreads, &mut [Outputs])) {
        let PendingOutputs { per_thread, deferred } = &mut *self.pending;
        per_thread.resize_with(self.threads.size(), Outputs::default);
        per_thread.iter_mut().for_each(|outputs| outputs.pass += 1);
        pass(&self.threads, per_thread);

        let [all, others @ ..] = &mut per_thread[..] else { return };
        others.iter_mut().for_each(|outputs| all.items.append(&mut outputs.items));
        // The sort is stable, so one unit's outputs keep their order.
        all.items.sort_by_cached_key(|(unit, _)| unit.id);
        for (unit, output) in all.items.drain(..) {
            match output {
                Output::Event(event) => self.events.record(&unit, event),
                Output::Deferred(output) => deferred.push((self.events.list.len(), unit, output)),
            }
        }
    }

    /// Runs `work` on each unit that is `due`.
    pub fn each_unit<D: Columns>(
        &mut self,
        units: &mut Units<D>,
        due: impl Fn(&D::Row<'_>) -> bool + Sync,
        work: impl Fn(D::Row<'_>, &mut Outputs) + Sync,
    ) {
        self.with_outputs(|threads, outputs| threads.each_unit(units, outputs, due, work));
    }

    /// Runs `work` on each of some units, one to a job.
    pub fn each_of<J: Send>(
        &mut self,
        units: impl Iterator<Item = (Side, J)>,
        work: impl Fn(J, &mut Outputs) + Sync,
    ) {
        self.with_outputs(|threads, outputs| threads.share(units, outputs, work));
    }

    /// Runs a job for one unit, on this thread.
    pub fn one_unit(&mut self, work: impl FnOnce(&mut Outputs)) {
        self.with_outputs(|_, outputs| work(&mut outputs[0]));
    }
}
