//! What each body of troops is doing, as an onlooker would put it.

use warhive_scenario::{Arm, Scenario, Side, State};
use warhive_sim::{BodyAim, BodyAssignment, BodyOfTroops};
use warhive_tactics::KnownBody;

use crate::narrator::side_title;

/// A body is moving above this many metres a second.
const MOVING_SPEED: f32 = 0.45;

/// It is running above this many.
const RUNNING_SPEED: f32 = 2.4;

/// An enemy within this many metres is the one that it fights.
const FIGHTING_RANGE: f32 = 8.0;

/// One within this many is the one that it chases or charges.
const CHASING_RANGE: f32 = 45.0;

/// Two bodies meet head on if the cosine between the ways that they face is below this.
const HEAD_ON: f32 = -0.75;

/// It is shooting if this share of its men are.
const SHOOTING: f32 = 0.25;

/// An aim, and the enemy's body that it concerns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Activity {
    pub aim: BodyAim,
    pub foe: Option<Option<u8>>,
}

fn is_running_away(body: &BodyOfTroops) -> bool {
    body.routed as f32 > body.shape.count
        || matches!(body.state, State::Withdraw | State::Retreating)
}

fn blow(own: &KnownBody, foe: &BodyOfTroops) -> BodyAim {
    let clearances = foe.shape.clearances(own);
    // Two lines that meet head on overlap at their ends, and that is no stroke.
    let is_head_on = own.facing.dot(foe.shape.facing) < HEAD_ON;
    match foe.is_compact && !is_head_on && !foe.shape.faces(own) && own.faces(&foe.shape) {
        true if clearances.x >= clearances.y => BodyAim::StrikesRear,
        true => BodyAim::StrikesFlank,
        false => BodyAim::Fights,
    }
}

pub fn infer_activity(body: &BodyOfTroops, all: &[BodyOfTroops]) -> Activity {
    use BodyAim::*;
    let own = &body.shape;
    let gap = |it: &&BodyOfTroops| own.gap(&it.shape);
    let enemies = all.iter().filter(|it| it.side != body.side);
    // Of several that are as near, the one before its middle.
    let claim = |it: &&BodyOfTroops| {
        (gap(it).max(0.0) + it.shape.nearest_point(own.centre).distance(own.centre)) as u32
    };
    let is_chased = |it: &&BodyOfTroops| {
        let way = (it.shape.centre - own.centre).normalize_or_zero();
        is_running_away(it)
            && gap(it) <= CHASING_RANGE
            && way.dot(own.velocity) > RUNNING_SPEED.max(0.7 * own.velocity.length())
    };
    let standing = enemies.clone().filter(|it| !is_running_away(it)).min_by_key(claim);
    let chased = enemies
        .clone()
        .filter(is_chased)
        .min_by_key(claim)
        .filter(|it| standing.is_none_or(|other| gap(&other) > gap(it).min(FIGHTING_RANGE)));
    let at_hand = standing.filter(|it| !own.is_engaged || gap(it) <= 2.0 * FIGHTING_RANGE);
    let touched = enemies.clone().find(|it| body.foe.is_some() && it.shape.group == body.foe);
    let foe = chased.or(touched).or(at_hand).or(enemies.min_by_key(claim));
    let is_near = foe.is_some_and(|it| gap(&it) <= CHASING_RANGE);
    let speed = own.velocity.length();
    let closing = foe.map_or(0.0, |it| {
        (it.shape.nearest_point(own.centre) - own.centre).normalize_or_zero().dot(own.velocity)
    });
    let is_closing = speed > MOVING_SPEED && closing > 0.5 * speed;
    let aim = match body.state {
        _ if body.routed as f32 > own.count => Routs,
        State::Surrendered => Surrendered,
        State::Retreating => Retreats,
        // Horse who draw off for another charge deceive nobody.
        State::Withdraw
            if body.arm() == Arm::Bows
                || body.part.is_some_and(|it| it != BodyAssignment::Feigning) =>
        {
            DrawsBack
        }
        State::Withdraw => FeignsFlight,
        State::Ambush => LiesInWait,
        State::SetUp if !body.is_compact => Forages,
        State::Search | State::Collect | State::Return | State::Report | State::Rest => Forages,
        _ if chased.is_some() && body.arm() != Arm::Bows => Pursues,
        _ if own.is_engaged => foe.map_or(Fights, |it| blow(own, it)),
        _ if body.shooting >= SHOOTING => Shoots,
        _ if body.part == Some(BodyAssignment::GoingRound) => GoesRound,
        State::Flock if !body.is_compact => Forms,
        _ if body.part == Some(BodyAssignment::WaitingToStrike)
            && !(is_closing && speed > RUNNING_SPEED) =>
        {
            WaitsToStrike
        }
        _ if is_closing && is_near && speed > RUNNING_SPEED => Charges,
        _ if is_closing => Advances,
        _ if speed > MOVING_SPEED && closing < -0.5 * speed => DrawsBack,
        _ if own.facing.dot(own.velocity) > MOVING_SPEED.max(0.8 * speed) => Advances,
        _ if speed > MOVING_SPEED => Shifts,
        _ if body.part == Some(BodyAssignment::Reserve) => InReserve,
        _ if !body.route.is_empty()
            && body.route[0].distance(own.centre) > FIGHTING_RANGE
            && body.arm() != Arm::Bows =>
        {
            Waits
        }
        _ => Stands,
    };
    let names_it = matches!(aim, Charges | Fights | StrikesFlank | StrikesRear | Pursues);
    Activity { aim, foe: foe.filter(|_| names_it).map(|it| it.shape.group) }
}

/// How much it matters to the story of a battle, from 0 to 5.
pub fn importance(aim: BodyAim) -> u8 {
    use BodyAim::*;
    match aim {
        Routs => 5,
        StrikesFlank | StrikesRear | FeignsFlight => 4,
        GoesRound | Pursues => 3,
        Charges | Fights | LiesInWait | Shoots => 2,
        Advances | DrawsBack | WaitsToStrike => 1,
        _ => 0,
    }
}

/// The troops who are in no group go by their side's name.
pub fn body_name(scenario: &Scenario, side: Side, group: Option<u8>) -> String {
    let name = group.and_then(|it| scenario.groups(side).nth(it.into()));
    name.map_or_else(|| side_title(scenario, side), String::from)
}

pub fn arm_in_words(arm: Arm) -> &'static str {
    match arm {
        Arm::Foot => "foot",
        Arm::Spears => "spears",
        Arm::Horse => "horse",
        Arm::Bows => "missile troops",
    }
}

/// As in "Centre, 64 spears". The arm is left out if the name says it, or it takes more than a word.
pub fn title(name: &str, strength: &str, arm: Arm) -> String {
    let arm = arm_in_words(arm);
    if arm.contains(' ') || name.to_lowercase().contains(arm) {
        format!("{name}, {strength} men")
    } else {
        format!("{name}, {strength} {arm}")
    }
}

/// As in "striking their Centre in the flank".
#[warn(clippy::wildcard_enum_match_arm, reason = "to find a new variant")]
pub fn aim_in_words(scenario: &Scenario, side: Side, Activity { aim, foe }: Activity) -> String {
    use BodyAim::*;
    let foe = match foe.flatten() {
        Some(group) => format!("their {}", body_name(scenario, side.enemy(), Some(group))),
        None => "the enemy".into(),
    };
    match aim {
        Stands => "holding its ground".into(),
        Waits => "waiting to go forward".into(),
        Forages => "foraging and scouting".into(),
        Forms => "forming a line".into(),
        InReserve => "waiting in reserve".into(),
        WaitsToStrike => "waiting to strike".into(),
        LiesInWait => "lying in wait".into(),
        Advances => "advancing".into(),
        Shifts => "moving sideways".into(),
        DrawsBack => "drawing back".into(),
        GoesRound => "going round their flank".into(),
        Shoots => "shooting".into(),
        Charges => format!("charging {foe}"),
        Fights => format!("fighting {foe}"),
        StrikesFlank => format!("striking {foe} in the flank"),
        StrikesRear => format!("striking {foe} from behind"),
        Pursues => format!("pursuing {foe}"),
        FeignsFlight => "running back as if beaten".into(),
        Retreats => "retreating".into(),
        Routs => "broken, and running".into(),
        Surrendered => "surrendered".into(),
        _ => unreachable!(),
    }
}
