//! Every kind of event, with its fields.

use std::sync::Arc;

use bevy::prelude::*;
use serde::Serialize;
use warhive_scenario::{Deed, Phase, Side, State, UnitId};
use warhive_tactics::{HaltCause, Strain, Trigger};

use super::details::{
    Beliefs, BlowResult, BodyAim, Ending, Loss, Mishap, OrderNote, Refusal, Response,
    RetreatCondition, RetreatScope, WeighedOption,
};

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
    /// A unit sends an order or a signal.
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
    /// A body of troops stops short of its goal. The unit is its leader.
    Halted {
        /// What stops it.
        why: HaltCause,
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
    /// A routed unit runs off the map.
    Fled,
    /// Something is done to a unit from outside the battle.
    Intervention {
        /// What.
        deed: Deed,
    },
    /// A disturbed unit moves on to another phase of its defence.
    Phase {
        /// Which.
        phase: Phase,
    },
    /// A unit enters a state from `states`.
    StateEntered {
        /// The state's name.
        state: Arc<str>,
    },
    /// A unit leaves a state from `states`.
    StateLeft {
        /// The state's name.
        state: Arc<str>,
    },
    /// A gatherer takes up another task, for what the dances say of the colony's need.
    TaskChanged {
        /// `Gather`, `Scout` or `Guard`.
        task: &'static str,
    },
    /// A unit runs from repeated blows.
    Abscond,
    /// An officer weighs the manoeuvres open to him, and chooses one.
    Decision {
        /// How far down the chain of command he stands. The commander is at 0.
        level: u8,
        /// The manoeuvre's name. It is `HoldGround` if none applies, and `LeaveTheField` for a retreat.
        chosen: Arc<str>,
        /// All that he weighed, the chosen one first.
        options: Arc<[WeighedOption]>,
        /// What made him think.
        trigger: Trigger,
        /// The chance of winning that he expects from it.
        chance: f32,
        /// Whether he gives new orders by it.
        is_new: bool,
        /// Why, in one sentence.
        reason: Arc<str>,
        /// The enemy's men that he has word of.
        enemies: u32,
    },
    /// Another program's General gives new orders.
    NewOrders {
        /// Why, in his own words.
        reason: Arc<str>,
    },
    /// One of his orders cannot be given. The battle goes on.
    OrderImpossible {
        /// Which, and what is wrong with it.
        why: Arc<str>,
    },
    /// He has panicked or resigned, and his army will leave the field.
    Forfeit {
        /// What he said.
        why: Arc<str>,
    },
    /// A manoeuvre that a person or another program's General has asked for does not suit the troops, the ground or the moment.
    ManoeuvreDeclined {
        /// Its name.
        manoeuvre: Arc<str>,
    },
    /// A body of troops has begun to do something else. The battle never reports this: it is an
    /// onlooker's word, and is only in the window's log.
    #[doc(hidden)]
    Aim {
        /// The body, and the enemy's that it concerns, by their groups.
        body: Option<u8>,
        foe: Option<Option<u8>>,
        aim: BodyAim,
    },
    /// An officer sounds an agreed call on the horn.
    Horn {
        /// The manoeuvre that it stands for.
        manoeuvre: Arc<str>,
    },
    /// A courier sets off with an order.
    CourierSent {
        /// Whose order it is.
        sender: UnitId,
        /// Whom he is to find.
        to: UnitId,
    },
    /// A courier gives his order.
    CourierArrived {
        /// Whose order it is.
        sender: UnitId,
        /// Whom he found.
        to: UnitId,
        /// The seconds that he took.
        delay: f32,
    },
    /// A courier will never give his order.
    CourierLost {
        /// Whose order it was.
        sender: UnitId,
        /// Whom he was to find.
        to: UnitId,
        /// What stopped him.
        why: Mishap,
    },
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
    /// A side gives up the fight, and draws off in order.
    Repulse,
    /// A side has fled the field.
    ArmyRouted,
    /// A body comes on to the field.
    Arrived,
    /// A body comes to blows, after a time out of the fight. These five are of a battle of bouts.
    Clash,
    /// A body's line is pierced.
    Pierced,
    /// A body has been driven back 10 m in one fight.
    GaveGround,
    /// An enemy body comes upon a body's flank or rear for the first time.
    Outflanked {
        /// The enemy's group.
        by: Arc<str>,
        /// Whether it is the rear.
        from_behind: bool,
    },
    /// A body goes after a beaten enemy, whatever its orders.
    Pursuit,
    /// What a system that was added to the battle has [recorded](crate::EventLog).
    Custom {
        /// What it calls this kind of event.
        name: Arc<str>,
        /// Its line of the log.
        text: Arc<str>,
    },
    /// The battle is over.
    End {
        /// The side that won, if one did.
        winner: Option<Side>,
        /// How it ended.
        ending: Ending,
    },
}

impl EventKind {
    #[doc(hidden)]
    pub fn is_giving_up(&self) -> bool {
        matches!(self, Self::Surrender | Self::Repulse | Self::ArmyRouted)
    }

    /// Whether this sends a whole side home.
    #[doc(hidden)]
    pub fn takes_the_side(&self) -> bool {
        match self {
            Self::Retreat { scope, .. } | Self::Recall { scope } => *scope == RetreatScope::Side,
            Self::Withdrawal | Self::Collapse { .. } => true,
            _ => false,
        }
    }
}
