//! How a unit affects anything but itself: it leaves an output, and the tick's last system
//! carries all outputs out in an order that no thread count can change.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use bevy::{
    ecs::query::{IterQueryData, QueryFilter, QueryItem},
    prelude::*,
};

use super::{
    Event, EventKind, UnitId,
    agent::blackboard::SiteNote,
    clock::Clock,
    command::{
        board::SharedBlackboards,
        chain::Superiors,
        dispatch::Dispatch,
        post::{Hearers, Message, MessageQueue, SideQueue},
    },
    crew::{Lane, TickThreads},
    events::Events,
    referee::Referee,
    rules::Rules,
    unit::{Body, Identity, Roster, Sides},
    world::crowd::TrueState,
};
use crate::scenario::PerSide;

enum Output {
    Dispatch(Box<Dispatch>),
    Event(EventKind),
    Dance(SiteNote),
}

/// Where units leave their outputs.
#[derive(Default)]
#[repr(align(128))] // Threads' output buffers lie side by side, and must not share a cache line.
pub struct Outputs {
    items: Vec<(Identity, Output)>,
    /// Each with its sender and pass. They are large, so they stay here until they are posted.
    letters: PerSide<Vec<(UnitId, u32, Option<(Hearers, Message)>)>>,
    /// Counts the parallel passes of this tick.
    pass: u32,
}

impl Outputs {
    pub fn send(&mut self, from: &Identity, to: UnitId, message: Message) {
        self.letters[from.side].push((from.id, self.pass, Some((Hearers::Unit(to), message))));
    }

    /// Sends a message to the friends within earshot.
    pub fn shout(&mut self, from: &Identity, message: Message) {
        self.letters[from.side].push((from.id, self.pass, Some((Hearers::Earshot, message))));
    }

    pub fn dispatch(&mut self, from: &Identity, dispatch: Dispatch) {
        self.items.push((*from, Output::Dispatch(Box::new(dispatch))));
    }

    pub fn record(&mut self, unit: &Identity, event: EventKind) {
        self.items.push((*unit, Output::Event(event)));
    }

    /// Writes a site on the side's shared blackboard.
    pub fn dance(&mut self, unit: &Identity, note: SiteNote) {
        self.items.push((*unit, Output::Dance(note)));
    }
}

/// Empty between ticks.
#[derive(Resource, Default)]
pub struct Outbox {
    pub pool: TickThreads,
    /// For systems that visit units in an order of their own.
    pub outputs: Outputs,
    per_thread: Vec<Outputs>,
}

/// Works through one side's units that are due until the flag is raised, and returns the rest.
fn start_on<'w, 's, D: IterQueryData, F: QueryFilter>(
    units: &'w mut Query<'_, 's, D, F>,
    due: impl Fn(&QueryItem<'w, 's, D>) -> bool,
    work: impl Fn(QueryItem<'w, 's, D>, &mut Outputs),
) -> impl FnMut(&mut Outputs, &AtomicBool) -> Vec<QueryItem<'w, 's, D>> {
    let mut units = Some(units);
    move |outputs, is_wanted| {
        let mut left = Vec::new();
        units.take().into_iter().flatten().filter(&due).for_each(|unit| {
            if is_wanted.load(Relaxed) { left.push(unit) } else { work(unit, outputs) }
        });
        left
    }
}

impl Outbox {
    /// Lends `pass` an output buffer for each thread, and at least two, and then gathers their outputs.
    fn with_outputs(&mut self, pass: impl FnOnce(&TickThreads, &mut [Outputs])) {
        self.per_thread.resize_with(self.pool.size().max(2), Outputs::default);
        self.per_thread.iter_mut().for_each(|outputs| outputs.pass += 1);
        pass(&self.pool, &mut self.per_thread);
        let first = self.outputs.items.len();
        self.per_thread
            .iter_mut()
            .for_each(|outputs| self.outputs.items.append(&mut outputs.items));
        // The sort is stable, so one unit's outputs keep their order.
        self.outputs.items[first..].sort_by_cached_key(|(unit, _)| unit.id);
    }

    /// Runs `work` on each unit that is `due`.
    pub fn each_unit<D: IterQueryData>(
        &mut self,
        units: &mut Sides<D>,
        due: impl Fn(&QueryItem<D>) -> bool + Sync,
        work: impl Fn(QueryItem<D>, &mut Outputs) + Sync,
    ) where
        for<'w, 's> QueryItem<'w, 's, D>: Send,
    {
        let mut defenders = start_on(&mut units.0, &due, &work);
        let mut aggressors = start_on(&mut units.1, &due, &work);
        let lanes = [Lane::new(&mut defenders), Lane::new(&mut aggressors)];
        self.with_outputs(|pool, all_outputs| pool.share(&lanes, all_outputs, &work));
    }

    /// Runs a job for each side, which may speak only for that side's units.
    pub fn each_side(
        &mut self,
        defenders: impl FnOnce(&mut Outputs),
        aggressors: impl FnOnce(&mut Outputs) + Send,
    ) {
        self.with_outputs(|pool, all_outputs| {
            let [first, second, ..] = all_outputs else { return };
            pool.both(|| defenders(first), || aggressors(second));
        });
    }

    fn post_letters(
        &mut self,
        rules: &Rules,
        clock: Clock,
        truth: &TrueState,
        message_queue: &mut MessageQueue,
    ) {
        let all_outputs = self.per_thread.iter_mut().chain([&mut self.outputs]);
        let (defenders, aggressors): (Vec<_>, Vec<_>) =
            all_outputs.map(|outputs| outputs.letters.each_mut().into()).unzip();
        let send = |mut piles: Vec<&mut Vec<(UnitId, u32, Option<_>)>>, queue: &mut SideQueue| {
            let mut letters: Vec<_> = piles.iter_mut().flat_map(|pile| pile.iter_mut()).collect();
            letters.sort_by_key(|(sender, pass, _)| (*pass, *sender));
            for ((sender, _, letter), serial) in letters.into_iter().zip(0..) {
                let Some((hearers, message)) = letter.take() else { continue };
                queue.send(rules, clock, truth, *sender, hearers, message, serial);
            }
            piles.into_iter().for_each(Vec::clear);
        };
        let [first, second] = message_queue.sides.each_mut();
        self.pool.both(|| send(defenders, first), || send(aggressors, second));
        self.per_thread.iter_mut().for_each(|outputs| outputs.pass = 0);
    }
}

pub fn dispatch(
    rules: Res<Rules>,
    clock: Res<Clock>,
    truth: Res<TrueState>,
    mut outbox: ResMut<Outbox>,
    mut message_queue: ResMut<MessageQueue>,
    mut boards: ResMut<SharedBlackboards>,
    mut events: ResMut<Events>,
    mut referee: ResMut<Referee>,
    roster: Res<Roster>,
    units: Query<(&Identity, &Body, &Superiors)>,
) {
    events.0.clear();
    outbox.post_letters(&rules, *clock, &truth, &mut message_queue);
    for (unit, output) in outbox.outputs.items.drain(..) {
        let event = match output {
            Output::Dispatch(dispatch) => {
                let find = |id: UnitId| units.get(*roster.0.get(id.index())?).ok();
                dispatch.carry(&rules, *clock, &unit, find, &mut message_queue, &mut events.0);
                continue;
            }
            Output::Event(event) => event,
            Output::Dance(note) => EventKind::WaggleDance {
                site: note.site,
                amount: note.amount,
                news: boards[unit.side].note_site(note),
            },
        };
        referee.count(unit.side, &event);
        events.0.push(Event::by_unit(clock.now, &unit, event));
    }
}
