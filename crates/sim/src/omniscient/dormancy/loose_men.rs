//! Men out of the ranks who flee, retreat or pursue. With a long way to go and no enemy near, each
//! keeps straight on for some seconds, and then wakes to choose his way again.

use bevy::prelude::*;
use warhive_scenario::{Side, State};
use warhive_tactics::Tick;

use super::{
    alertness::{WARNING, range_when_loose},
    full_agent::FullAgentItem,
};
use crate::{
    agent::{Intent, MoraleState},
    core::{Clock, DormantTroops, Rules},
    knowledge::SharedBlackboards,
    omniscient::world::top_speed,
};

/// The most seconds for which he keeps on without a thought, at a run and at a walk.
const RUNS_ON: f32 = 4.0;
const WALKS_ON: f32 = 12.0;
/// For fewer seconds than this it is not worth the trouble.
const SHORTEST_RUN: f32 = 1.0;
/// One who makes less than this share of his speed is in a crush, and must push his own way.
const HEADWAY: f32 = 0.7;

pub struct FreeRun {
    pub velocity: Vec2,
    pub until: Tick,
}

impl FullAgentItem<'_, '_> {
    fn has_only_to_run(&self, boards: &SharedBlackboards) -> bool {
        let (mind, latest) = (self.mind, boards[self.unit.side].latest().order.issued);
        let is_pursuit = || mind.state == State::Charge && self.member.sees.0 == 0;
        mind.state == State::Routed
            || ((mind.state == State::Retreating || is_pursuit())
                && mind.state == mind.duty
                && mind.morale_state == MoraleState::Steady
                && self.member.place.is_none()
                && self.orders.standing.is_some_and(|it| it.issued == latest))
    }

    /// How he can go on without a thought, if he can.
    pub(super) fn free_run(
        &self,
        rules: &Rules,
        clock: Clock,
        boards: &SharedBlackboards,
    ) -> Option<FreeRun> {
        let Intent::Walk { to, speed, is_last } = *self.intent else { return None };
        let (body, kind, land) = (self.body, rules.kind(self.unit), &rules.terrain.land);
        let way = (to - body.position).try_normalize().filter(|_| self.has_only_to_run(boards))?;
        let vigour =
            top_speed(&rules.settings.bodies, kind, body.stamina, body.health) / kind.run_speed;
        let speed = speed * vigour * land.speed_factor_along(body.position, way);
        let (velocity, is_routed) = (way * speed, self.mind.state == State::Routed);
        let longest = if speed <= kind.walk_speed && is_routed { WALKS_ON } else { RUNS_ON };
        // A man in flight is given some point close by to make for, and may as well run past it.
        let stops_there =
            is_last || !self.mind.state.is_flight() || !land.is_far_from_obstacles(to, kind.radius);
        let seconds = if stops_there {
            longest.min(to.distance(body.position) / speed - WARNING)
        } else {
            longest
        };
        let is_free = seconds >= SHORTEST_RUN
            && body.velocity.dot(way) >= HEADWAY * speed
            && land.is_clear(body.position, body.position + velocity * 2.0 * WARNING, kind.radius)
            && !self.is_concerned(range_when_loose(
                rules,
                self.unit,
                is_routed,
                body.ammunition > 0,
            ));
        is_free.then(|| FreeRun { velocity, until: clock.after(seconds) })
    }
}

/// Each must be awake to hear a new standing order when it reaches him.
pub fn wake_for_standing_orders(
    clock: Res<Clock>,
    boards: Res<SharedBlackboards>,
    mut dormant: ResMut<DormantTroops>,
) {
    for side in
        Side::BOTH.into_iter().filter(|&it| boards[it].latest().order.issued + 1 == clock.now)
    {
        let loose = dormant.lists.iter().filter(|it| it.are_loose && it.side == side);
        let heedful = loose.flat_map(|it| &it.men).filter(|it| it.posture.state != State::Routed);
        let ids: Vec<_> = heedful.map(|it| it.id).collect();
        dormant.wake_soon(ids);
    }
}
