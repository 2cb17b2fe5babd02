//! What happened in a tick. The log, the scene and `--events` are all made from these.

use std::sync::Arc;

use bevy::prelude::*;
use serde::Serialize;

use super::{Beliefs, Ending, Rank, RetreatCondition, Strain, UnitId, unit::Identity};
use crate::scenario::{Deed, Side, State};

/// Something that happened. It serialises as one line of `--events`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Event {
    /// When it happened. The first tick is 1.
    pub tick: u32,
    /// What happened.
    #[serde(flatten)]
    pub kind: EventKind,
    /// The side that did it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub side: Option<Side>,
    /// The unit that did it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unit: Option<UnitId>,
    /// That unit's rank.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rank: Option<Rank>,
}

impl Event {
    pub(super) fn by_unit(tick: u32, unit: &Identity, kind: EventKind) -> Self {
        Self {
            unit: Some(unit.id),
            rank: Some(unit.rank),
            ..Self::by_side(tick, Some(unit.side), kind)
        }
    }

    pub(super) fn by_side(tick: u32, side: Option<Side>, kind: EventKind) -> Self {
        Self { tick, kind, side, unit: None, rank: None }
    }
}

/// The kinds of [`Event`](struct@Event).
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum EventKind {
    /// A unit that knew of no enemy sees one.
    Sighting {
        /// Where the nearest is.
        position: Vec2,
    },
    /// A unit that did not know where the enemy's base is sees it.
    BaseFound,
    /// A captain decides what to do about the sightings that he has.
    Response {
        /// What he decided.
        response: Response,
        /// How many enemies he knows of.
        enemies: u32,
    },
    /// A unit shouts a warning.
    Alarm,
    /// A gatherer tells the base about a resource site.
    WaggleDance {
        /// The site's place in [`Battle::sites`](crate::Battle::sites).
        site: u32,
        /// What it last saw there. At 0 the site is struck off.
        amount: f32,
        /// Whether this adds the site to the shared blackboard, or strikes it off.
        news: bool,
    },
    /// A unit is recruited.
    Recruit,
    /// The highest officer tells the side to form a line.
    CallToArms,
    /// The highest officer tells the line to march.
    Advance,
    /// The highest officer tells the line to charge.
    Charge,
    /// The highest officer sends the side back to work.
    StandDown,
    /// An officer sends an order or a signal.
    OrderSent {
        /// Which.
        #[serde(flatten)]
        order: OrderNote,
        /// Whom it is for, in words.
        to: Arc<str>,
        /// A signal has none.
        priority: Option<f32>,
        /// How many units it is for.
        receivers: u32,
    },
    /// An order or a signal does not reach a unit. A standing order may yet, with a later bulletin.
    OrderLost {
        /// Which.
        #[serde(flatten)]
        order: OrderNote,
        /// What became of it.
        why: Loss,
        /// The metres that it had to go.
        range: f32,
    },
    /// A unit refuses an order. It may obey a standing order later.
    OrderRefused {
        /// Which.
        #[serde(flatten)]
        order: OrderNote,
        /// What stood in its way.
        why: Refusal,
        /// Its priority, weighted by its sender's rank.
        weight: f32,
        /// What that had to beat.
        threshold: f32,
        /// What the unit was doing.
        state: State,
    },
    /// A unit obeys an order.
    OrderObeyed {
        /// Which.
        #[serde(flatten)]
        order: OrderNote,
        /// Its priority, weighted by its sender's rank.
        weight: f32,
        /// What that had to beat.
        threshold: f32,
        /// The metres that it came.
        range: f32,
        /// The metres by which its places are out.
        error: f32,
        /// The seconds since it was given.
        delay: f32,
    },
    /// A unit hears a signal.
    SignalHeard {
        /// Which.
        #[serde(flatten)]
        order: OrderNote,
    },
    /// A unit cannot carry out the plan that it was given.
    PlanFailed {
        /// The plan.
        action: Arc<str>,
        /// The step of it that failed.
        step: Arc<str>,
        /// The cause, in words.
        why: &'static str,
    },
    /// A unit's plan went round and round without waiting for anything, and was stopped.
    PlanCutOff {
        /// The plan.
        action: Arc<str>,
    },
    /// A unit strikes.
    Blow {
        /// Whom it struck at.
        target: UnitId,
        /// What came of it.
        result: BlowResult,
        /// The health that the target lost.
        damage: f32,
    },
    /// A unit shoots.
    Shot {
        /// Where the missile will come down.
        position: Vec2,
    },
    /// A unit's missile comes down on someone, of either side.
    MissileHit {
        /// On whom.
        target: UnitId,
        /// What came of it. A shield parries.
        result: BlowResult,
        /// The health that the target lost.
        damage: f32,
    },
    /// The battle's first blow that does damage.
    FirstBlood,
    /// A unit dies.
    Death {
        /// Who killed it, unless an intervention did.
        killer: Option<UnitId>,
    },
    /// A routed unit is taken prisoner.
    Capture {
        /// Who took it.
        captor: UnitId,
    },
    /// A nurse sends a unit back to its duty.
    Healed {
        /// Who tended it.
        nurse: UnitId,
    },
    /// A scavenger has all that it can carry from the dead, or all that there was.
    Salvage {
        /// The resources that it now carries.
        amount: f32,
    },
    /// A unit's morale is low, and it hangs back.
    Waver {
        /// What weighs on it most.
        cause: Strain,
    },
    /// A unit's morale is gone, and it runs.
    Rout {
        /// What weighs on it most.
        cause: Strain,
    },
    /// A routed unit goes back to its duty.
    Rallied,
    /// Something is done to a unit from outside the battle.
    Intervention {
        /// What.
        deed: Deed,
    },
    /// A unit runs from repeated blows.
    Abscond,
    /// A captain takes the place of a commander whom he believes dead.
    Succession,
    /// An officer orders a retreat.
    Retreat {
        /// The rule that fired.
        condition: RetreatCondition,
        /// Who retreats.
        scope: RetreatScope,
        /// The counts that the officer believed.
        #[serde(flatten)]
        beliefs: Beliefs,
    },
    /// An officer orders a retreat because his plan, or the person playing him, says so.
    Recall {
        /// Who retreats.
        scope: RetreatScope,
    },
    /// A side is in retreat because its last fighters have left the field.
    Withdrawal,
    /// A commander orders a full retreat because he believes his army broken.
    Collapse {
        /// The troops that he believes still in the field.
        troops: u32,
        /// All that he has had.
        mustered: u32,
    },
    /// An officer ends a retreat.
    Rally,
    /// A side gives up.
    Surrender,
    /// The battle is over.
    End {
        /// The side that won, if one did.
        winner: Option<Side>,
        /// How it ended.
        ending: Ending,
    },
}

#[cfg(feature = "window")]
impl EventKind {
    /// Whether this sends a whole side home.
    pub(crate) fn takes_the_side(&self) -> bool {
        match self {
            Self::Retreat { scope, .. } | Self::Recall { scope } => *scope == RetreatScope::Side,
            Self::Withdrawal | Self::Collapse { .. } => true,
            _ => false,
        }
    }
}

/// Which order an event is about.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct OrderNote {
    /// Who gave it.
    pub sender: UnitId,
    /// Its place among that officer's orders, from 1.
    pub number: u32,
    /// What it says: `Charge`, `Assault(Bridge)`, or a signal's name.
    pub action: Arc<str>,
    /// Whether it is from a plan or a person, and no built-in order.
    pub scripted: bool,
}

/// Why an order did not arrive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Loss {
    /// It went astray.
    OnTheWay,
    /// The unit was dead when it came.
    Dead,
    /// An intervention had cut off the sender or the unit.
    CutOff,
}

/// Why an order was not obeyed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Refusal {
    /// It did not beat the threshold of the unit's state.
    Busy,
    /// The order in hand outweighs it.
    HoldsWeightierOrder,
    /// A person is driving the unit.
    Driven,
}

/// What a captain does about a sighting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Response {
    /// Sends the troops after it.
    Engage,
    /// Draws the troops near him into a line, and attacks it.
    Gather,
    /// Passes it to the General.
    Pass,
    /// Only keeps track of it.
    Track,
}

/// What came of a blow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum BlowResult {
    /// The target turned it aside.
    Parried,
    /// It went wide.
    Missed,
    /// It wounded.
    Hit,
    /// It killed.
    Killed,
    /// The target was running, and gave itself up.
    Captured,
}

/// Whom a retreat takes home.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum RetreatScope {
    /// A captain's troops, before the call to arms. They heal and come back.
    Skirmish,
    /// A captain's troops, from the battle.
    Troops,
    /// The whole side.
    Side,
}

/// The events of the last tick.
#[derive(Resource, Clone, Default)]
pub struct Events(pub Vec<Event>);
