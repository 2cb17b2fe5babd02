//! Each unit's situation, read once a tick for the paper's measures.

use std::borrow::Cow;

use bevy::prelude::*;
use warhive_scenario::{OrderKind, Rank, Side, State, UnitId};

use super::retreat_check::{Headcount, RetreatCheck};
use crate::{
    agent::{Intent, Mind},
    command::retreat_condition,
    core::{Beliefs, Body, Identity, Rules},
    knowledge::{Blackboard, Officer, Orders, SharedBlackboards, Superiors},
    omniscient::{
        dormancy::{AgentParts, stand_in_parts},
        runtime::Battle,
        world::TrueState,
    },
};

/// One unit at the end of a tick. Distances are in metres.
#[derive(Clone, Copy, Debug)]
pub struct UnitSample {
    pub id: UnitId,
    pub side: Side,
    pub state: State,
    pub position: Vec2,
    pub health: f32,
    pub is_injured: bool,
    pub load: f32,
    pub is_laden: bool,
    /// From the edge of its yard. Inside, it is negative.
    pub to_yard: f32,
    /// To the resource site that it believes has something in it.
    pub to_site: Option<f32>,
    /// To its place, if an order has given it one.
    pub to_place: Option<f32>,
    pub read_dances: Option<u32>,
    pub sees_enemy: bool,
    pub knows_threat: bool,
    pub has_plan: bool,
    /// It chose an action in this tick.
    pub has_chosen: bool,
}

type UnitComponents<'a> =
    (&'a Identity, &'a Body, Option<(&'a Mind, &'a Blackboard, &'a Orders, &'a Intent)>);
type OfficerComponents<'a> = (&'a Identity, &'a Body, &'a Orders, &'a Mind, &'a Officer);

/// Reads the one battle that it was made for.
pub struct Sampler {
    units: QueryState<UnitComponents<'static>>,
    heads: QueryState<(&'static Identity, &'static Body, &'static Superiors)>,
    /// A battle between two leaderless sides has none.
    officers: Option<QueryState<OfficerComponents<'static>>>,
}

impl Sampler {
    pub fn new(battle: &Battle) -> Self {
        let world = &battle.world;
        let has_units = "every battle has units";
        Self {
            units: world.try_query().expect(has_units),
            heads: world.try_query().expect(has_units),
            officers: world.try_query(),
        }
    }

    /// Every unit but those who fell over a second ago, in no particular order.
    pub fn samples(&mut self, battle: &Battle) -> impl Iterator<Item = UnitSample> {
        let (rules, now) = (battle.world.resource::<Rules>(), battle.tick());
        let lately = now.saturating_sub(battle.tick_rate());
        let units = self.units.iter(&battle.world);
        let units = units.filter(move |(_, body, _)| body.fell.is_none_or(|fell| fell >= lately));
        units.map(move |(unit, body, agent)| {
            let id = unit.id;
            let (body, state, (mind, blackboard, orders, intent)) = match agent {
                Some(agent) => (Cow::Borrowed(body), agent.0.state, agent),
                None => {
                    let AgentParts { mind, blackboard, orders, intent, .. } =
                        stand_in_parts(&battle.world, id);
                    (battle.body_of(id), battle.state_of(id), (mind, blackboard, orders, intent))
                }
            };
            let place = match intent {
                Intent::KeepPlace { place, .. } => Some(*place),
                _ if agent.is_none() => battle.place_of(id).map(|(_, place)| place),
                _ => None,
            };
            let base = rules.terrain.base(unit.side);
            let has_place = orders.destination().is_some() || mind.task.is_some();
            UnitSample {
                id,
                side: unit.side,
                state,
                position: body.position,
                health: body.health,
                is_injured: rules.is_injured(unit, body.health),
                load: body.load,
                is_laden: body.load >= rules.settings.economy.load,
                to_yard: base.yard.distance(body.position) - base.radius,
                to_site: blackboard
                    .working_site()
                    .map(|site| site.position.distance(body.position)),
                to_place: place.filter(|_| has_place).map(|place| place.distance(body.position)),
                read_dances: blackboard.read_dances,
                sees_enemy: blackboard.nearest_in_sight().is_some(),
                knows_threat: blackboard.threat().is_some(),
                has_plan: mind.task.is_some(),
                has_chosen: mind.plan.is_some_and(|plan| plan.began == now),
            }
        })
    }

    /// Every living officer, in no particular order.
    pub fn retreat_checks(&mut self, battle: &Battle) -> impl Iterator<Item = RetreatCheck> {
        let (world, mut headcount) = (&battle.world, Headcount::new(&battle.world));
        self.heads
            .iter(world)
            .for_each(|(unit, body, superiors)| headcount.add(unit, body, superiors));
        let officers = self.officers.iter_mut().flat_map(|officers| officers.iter(world));
        officers.filter(|it| it.1.fell.is_none()).map(move |it| headcount.retreat_check(it))
    }
}

impl Battle {
    fn parts(
        &self,
        id: UnitId,
    ) -> (&Identity, Cow<'_, Body>, &Superiors, &Orders, Option<&Officer>) {
        let (unit, superiors, officer) =
            self.entity(id).components::<(&Identity, &Superiors, Option<&Officer>)>();
        (unit, self.body_of(id), superiors, self.agent_part(id, |it| &it.orders), officer)
    }

    /// How far beyond its reach a unit's nearest living enemy truly is, in metres.
    #[doc(hidden)]
    pub fn beyond_reach(&self, id: UnitId) -> Option<f32> {
        let (rules, truth) = (self.world.resource::<Rules>(), self.world.resource::<TrueState>());
        let (unit, body, ..) = self.parts(id);
        let (kind, limit) = (rules.kind(unit), rules.terrain.size().length());
        let nearest =
            truth.living[unit.side.enemy()].nearest::<1>(body.position, 0.0, limit, |_| true);
        let enemy = truth.appearance(nearest.first()?.1.id);
        Some(enemy.position.distance(body.position) - enemy.radius - kind.radius - kind.reach)
    }

    /// Whether an officer's blackboard shows a cause to retreat. A captain who has come into the
    /// command after leaving the battle still has the one that he left for.
    #[doc(hidden)]
    pub fn believes_in_retreat(&self, id: UnitId) -> bool {
        let (rules, (unit, body, superiors, _, officer)) =
            (self.world.resource::<Rules>(), self.parts(id));
        let holds = |beliefs: Beliefs| {
            retreat_condition(&beliefs, &rules.army(unit.side).retreat).is_some()
        };
        officer.is_some_and(|officer| {
            holds(officer.beliefs(rules, *self.world.resource(), (unit, &body, superiors)))
                || (officer.situation.is_some()
                    && officer.cause.is_some_and(|(_, beliefs)| holds(beliefs)))
        })
    }

    /// The orders that bind a unit, heard or not: its commander's, and its captain's. One that is
    /// under a scenario's plan is bound by neither.
    #[doc(hidden)]
    pub fn orders_in_force(&self, id: UnitId) -> [Option<OrderKind>; 2] {
        let (rules, (unit, body, superiors, orders, _)) =
            (self.world.resource::<Rules>(), self.parts(id));
        if orders.follows_a_script() || !rules.settings.has_officers(unit.side) {
            return [None; 2];
        }
        let board = &self.world.resource::<SharedBlackboards>()[unit.side];
        let is_fit = rules.kind(unit).fights && !rules.is_injured(unit, body.health);
        let captains = superiors.captain.and_then(|captain| {
            let (_, body, _, orders, _) = self.parts(captain.id);
            orders.held.filter(|order| {
                (order.sender, order.rank, body.fell) == (captain.id, Rank::Captain, None)
                    && (is_fit || !order.is_to_engage())
            })
        });
        // A task from a General who plans takes the place of his last order to everyone.
        let standing = board.standing_order();
        let is_tasked = orders.held.is_some_and(|it| it.is_call && it.issued >= standing.issued);
        [
            (board.commander != id).then_some(if is_tasked {
                OrderKind::Plan
            } else {
                standing.kind
            }),
            captains.map(|order| order.kind),
        ]
    }

    /// Whether a unit's role fights, and whether it hunts.
    #[doc(hidden)]
    pub fn fights_and_hunts(&self, id: UnitId) -> (bool, bool) {
        let kind = self.world.resource::<Rules>().kind(self.parts(id).0);
        (kind.fights, kind.hunts)
    }
}
