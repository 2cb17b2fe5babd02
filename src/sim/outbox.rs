//! How a unit affects anything but itself: it leaves an output, and the tick's last system
//! carries all outputs out in an order that no thread count can change.

use bevy::{
    ecs::{batching::BatchingStrategy, query::{IterQueryData, QueryItem}},
    prelude::*,
 tasks::ComputeTaskPool,
    utils::Parallel,
};

use super::{
    Event, EventKind, UnitId,
    agent::blackboard::SiteNote,
    clock::Clock,
    command::{
        board::Boards,
        chain::Chain,
        dispatch::Dispatch,
        post::{Hearers, Message, Post},
    },
    events::Events,
    referee::Referee,
    rules::Rules,
    unit::{Body, Identity, Roster},
    world::crowd::Crowd,
};

/// With fewer units than this, waking other threads costs more than it saves.
const FEWEST_UNITS_TO_SHARE: usize = 512;

const BATCHES_EACH: usize = 16;

#[expect(clippy::large_enum_variant, reason = "boxing would allocate for every report")]
enum Output {
    Letter(Hearers, Message),
    Dispatch(Box<Dispatch>),
    Event(EventKind),
    Dance(SiteNote),
}

/// Where units leave their outputs.
#[derive(Default)]
pub struct Tray(Vec<(Identity, Output)>);

impl Tray {
    pub fn send(&mut self, from: &Identity, to: UnitId, message: Message) {
        self.0.push((*from, Output::Letter(Hearers::Unit(to), message)));
    }

    /// Sends a message to the friends within earshot.
    pub fn shout(&mut self, from: &Identity, message: Message) {
        self.0.push((*from, Output::Letter(Hearers::Earshot, message)));
    }

    pub fn dispatch(&mut self, from: &Identity, dispatch: Dispatch) {
        self.0.push((*from, Output::Dispatch(Box::new(dispatch))));
    }

    pub fn record(&mut self, unit: &Identity, event: EventKind) {
        self.0.push((*unit, Output::Event(event)));
    }

    /// Writes a site on the side's shared blackboard.
    pub fn dance(&mut self, unit: &Identity, note: SiteNote) {
        self.0.push((*unit, Output::Dance(note)));
    }
}

/// Empty between ticks.
#[derive(Resource, Default)]
pub struct Outbox {
    pub uses_threads: bool,
    /// For systems that visit units in an order of their own.
    pub tray: Tray,
    per_thread: Parallel<Tray>,
}

impl Outbox {
    /// Runs `work` on every unit of a query, on several threads if that is worth it.
    pub fn each_unit<D: IterQueryData>(
        &mut self,
        units: &mut Query<D>,
        work: impl Fn(QueryItem<D>, &mut Tray) + Send + Sync,
    ) {
        let first = self.tray.0.len();
        if self.uses_threads && units.count() >= FEWEST_UNITS_TO_SHARE {
            // Those whose turn it is lie together, so each thread needs many batches to get its share.
            let batch = units.count() / (BATCHES_EACH * ComputeTaskPool::get().thread_num());
            let (per_thread, batch) = (&self.per_thread, batch.max(64));
            units
                .par_iter_mut()
.batching_strategy(BatchingStrategy::fixed(batch))
                .for_each_init(|| per_thread.borrow_local_mut(), |tray, unit| work(unit, tray));
            for tray in self.per_thread.iter_mut() {
                self.tray.0.append(&mut tray.0);
            }
        } else {
            units.iter_mut().for_each(|unit| work(unit, &mut self.tray));
        }
        // The sort is stable, so one unit's outputs keep their order.
        self.tray.0[first..].sort_by_cached_key(|(unit, _)| unit.id);
    }
}

pub fn dispatch(
    rules: Res<Rules>,
    clock: Res<Clock>,
    crowd: Res<Crowd>,
    mut outbox: ResMut<Outbox>,
    mut post: ResMut<Post>,
    mut boards: ResMut<Boards>,
    mut events: ResMut<Events>,
    mut referee: ResMut<Referee>,
    roster: Res<Roster>,
    units: Query<(&Identity, &Body, &Chain)>,
) {
    events.0.clear();
    for (serial, (unit, output)) in outbox.tray.0.drain(..).enumerate() {
        let event = match output {
            Output::Letter(address, message) => {
                post.send(&rules, *clock, &crowd, &unit, address, message, serial as u32);
                continue;
            }
            Output::Dispatch(dispatch) => {
                let find = |id: UnitId| units.get(*roster.0.get(id.index())?).ok();
                dispatch.carry(&rules, *clock, &unit, find, &mut post, &mut events.0);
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
