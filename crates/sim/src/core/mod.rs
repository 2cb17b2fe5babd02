//! What every other folder builds on: the clock, random streams, rules, events, a unit's plain
//! components, and the registry through which a mechanism joins the battle.

mod acting_units;
mod battle_info;
mod clock;
mod columns;
mod controller;
mod dormant_men;
mod dormant_troops;
mod effects;
mod events;
mod four_vectors;
mod generals;
mod late_helpers;
mod lazy_list;
mod mechanism;
mod parallel;
mod registry;
mod rules;
mod saved_state;
mod stage;
mod terrain;
mod think_schedule;
mod thread_pool;
mod unit;
mod unit_query;

use warhive_scenario::Side;

pub use acting_units::ActingUnits;
use acting_units::list_acting_units;
pub use battle_info::BattleInfo;
pub use clock::Clock;
use clock::advance_clock;
pub use columns::{Columns, Units, runs};
pub use controller::{Controller, DRESSING_RANGE, Guard, Push, RankSupport, Work};
pub use dormant_men::{DormantMan, DormantMen, Exposure, FourMen};
pub use dormant_troops::{DormantRows, DormantTroops};
pub use effects::{Effects, Factors, FactorsInForce, UnitStatus};
pub use events::{
    Beliefs, BlowResult, BodyAim, CustomEvents, Ending, Event, EventKind, EventLog, Events,
    HaltCause, KEPT_ROOM, Loss, Mishap, OrderNote, Refusal, Response, RetreatCondition,
    RetreatScope, Strain, Trigger, WeighedOption, count_men, list_custom_events,
};
use events::{forget_events, place_events};
pub use four_vectors::least;
pub use generals::{FirstThoughts, Generals};
pub use lazy_list::LazyList;
pub use mechanism::Mechanism;
pub use parallel::{RUN, TickThreads};
pub use registry::{BattleStart, Registry, SettableEntry};
pub use rules::Rules;
pub use saved_state::{Encoded, SavedColumn, SavedResource};
pub use stage::Stage;
pub use terrain::Terrain;
pub use think_schedule::ThinkSchedule;
use think_schedule::take_turns;
pub use thread_pool::LazyPool;
use unit::Aggressor;
pub use unit::{Body, Identity, NewUnit, Posture, Roster, remember, turned};
pub use unit_query::UnitQuery;

pub fn register(registry: &mut Registry) {
    registry.unhashed(|start| start.rules.clone());
    registry.unhashed(|_| Events::default());
    registry.unhashed(|_| FactorsInForce::default());
    registry.shared_state(|start| Clock { now: 0, rate: start.rules.settings.tick_rate });
    registry.scratch::<Roster>();
    registry.scratch::<ActingUnits>();
    registry.scratch::<TickThreads>();
    registry.unit_state(|&NewUnit { identity, position, facing, men, .. }, world| {
        let rules = world.resource::<Rules>();
        let kind = rules.kind(&identity);
        Some((
            identity,
            Body {
                men,
                ..Body::new(kind, rules.terrain.land.nearest_open(position, kind.radius), facing)
            },
            Posture::AT_THE_START,
        ))
    });
    registry.agent_state(|unit, world| {
        (ThinkSchedule::new(world.resource(), unit.identity.id), Controller::default())
    });
    registry.shared_state(|start| DormantTroops::new(&start.rules));
    registry.unit_state(|unit, _| (unit.identity.side == Side::Aggressors).then_some((Aggressor,)));

    registry.system(Stage::Input, advance_clock);
    registry.system(Stage::Input, forget_events);
    registry.system(Stage::Input, take_turns);
    registry.system(Stage::Sync, list_acting_units);
    registry.system(Stage::Conclude, place_events);
}
