//! Turns a person's buttons into a controller. The unit can still strike only an enemy that it sees.

use bevy::prelude::*;
use warhive_scenario::Pad;

use crate::{
    agent::planning::LUNGE,
    core::{Body, Controller, Guard, Identity, Push, Rules, Work},
    knowledge::Blackboard,
    omniscient::{combat::aim_ahead, world::Site},
};

/// The hardest strike that it has the stamina for, or the cheapest.
fn strike(rules: &Rules, body: &Body, is_hard: bool) -> Option<u8> {
    let actions = rules.reactions.iter().map(|(action, _)| action).zip(0..);
    let open = actions.filter(|(action, _)| action.enabled && action.cost <= body.stamina);
    let merits = open.filter_map(|(action, index)| {
        let damage = action.strike.as_ref()?.damage;
        Some((if is_hard { damage } else { -action.cost }, index))
    });
    merits.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, index)| index)
}

fn work_at_hand(body: &Body, blackboard: &Blackboard) -> Work {
    let jobs = [
        blackboard.patient().map(|it| (it.position, Work::Tend(it.id))),
        blackboard.remains().map(|it| (it.position, Work::Salvage(it.site))),
        blackboard.working_site().map(|it| (it.position, Work::Collect(it.site))),
    ];
    let near =
        jobs.into_iter().flatten().find(|(at, _)| at.distance(body.position) <= Site::RADIUS);
    near.map_or(if body.load > 0.0 { Work::Unload } else { Work::Recover }, |(_, work)| work)
}

pub fn player_controls(
    rules: &Rules,
    unit: &Identity,
    body: &Body,
    blackboard: &Blackboard,
    pad: Pad,
) -> Controller {
    let kind = rules.kind(unit);
    let is_striking = (pad.strike || pad.strike_hard) && !pad.guard && kind.fights;
    let enemy = blackboard.nearest_in_sight().filter(|_| is_striking || pad.guard);
    let is_in_reach =
        enemy.is_some_and(|it| it.gap(body.position, kind.radius) <= kind.reach + LUNGE);
    let mark = blackboard.missile_target().filter(|_| is_striking && !is_in_reach);
    let shoot = mark.map(|mark| aim_ahead(&kind.missile, body.position, &mark));
    let target = shoot.or(enemy.map(|it| it.position));
    Controller {
        ranks: None,
        slips: false,
        stick: if pad.guard || pad.work { Vec2::ZERO } else { pad.stick.clamp_length_max(1.0) },
        aim: target.and_then(|at| (at - body.position).try_normalize()),
        shoot,
        strike: enemy
            .filter(|_| is_striking)
            .and_then(|it| Some((it.id, strike(rules, body, pad.strike_hard)?))),
        guard: if pad.guard { Some(Guard::Braced) } else { is_striking.then_some(Guard::Ready) },
        work: pad.work.then(|| work_at_hand(body, blackboard)),
        off_place: None,
        push: pad.stick.try_normalize().map(|heading| Push { heading, is_yielding: false }),
        effort: 0.0,
    }
}
