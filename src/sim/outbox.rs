//! How a unit affects anything but itself: it leaves an output, and the tick's last system
//! carries all outputs out in an order that no thread count can change.

use bevy::{
    ecs::query::{IterQueryData, QueryItem},
    prelude::*,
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
    crew::Crew,
    events::Events,
    referee::Referee,
    rules::Rules,
    unit::{Body, Identity, Roster},
    world::crowd::Crowd,
};

#[expect(clippy::large_enum_variant, reason = "boxing would allocate for every report")]
enum Output {
    Letter(Hearers, Message),
    Dispatch(Box<Dispatch>),
    Event(EventKind),
    Dance(SiteNote),
}

/// Where units leave their outputs.
#[derive(Default)]
#[repr(align(128))] // Threads' trays lie side by side, and must not share a cache line.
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
    pub crew: Crew,
    /// For systems that visit units in an order of their own.
    pub tray: Tray,
    per_thread: Vec<Tray>,
}

impl Outbox {
    /// Runs `work` on each unit of a query that is `due`, which gives its id if so.
    pub fn each_unit<D: IterQueryData>(
        &mut self,
        units: &mut Query<D>,
        due: impl Fn(&QueryItem<D>) -> Option<UnitId>,
        work: impl Fn(QueryItem<D>, &mut Tray) + Sync,
    ) where
        for<'w, 's> QueryItem<'w, 's, D>: Send,
    {
        self.per_thread.resize_with(self.crew.size(), Tray::default);
        let units = units.iter_mut().filter_map(|unit| Some((due(&unit)?, unit)));
        match &mut self.per_thread[..] {
            [tray] => units.for_each(|(_, unit)| work(unit, tray)),
            trays => self.crew.share(units, trays, work),
        }
        let first = self.tray.0.len();
        self.per_thread.iter_mut().for_each(|tray| self.tray.0.append(&mut tray.0));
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
