//! Puts units on the field: both armies at the start, and recruits later.

use std::f32::consts::PI;

use bevy::prelude::*;
use serde::Serialize;

use super::{
    EventKind, Rank, Snapshot, UnitId,
    agent::{
        attention::ThinkSchedule, blackboard::Blackboard, prospects::WorkTargets,
        registers::OrderDetails,
    },
    clock::Clock,
    command::{
        board::{SharedBlackboard, SharedBlackboards, StandingOrder},
        chain::{Superior, Superiors},
        line::BattleLine,
        officer::{Officer, SituationMap},
        order::{IncomingOrder, Order},
        reports::status_of,
        station::FormationSlot,
    },
    dice::{Purpose, in_disc},
    outbox::Outbox,
    referee::Referee,
    rules::Rules,
    snapshot::{Shared, UnitRecord},
    unit::{Body, Identity, Roster, UnitBundle},
    world::economy::Economy,
};
use crate::scenario::{Mode, Opening, OrderKind, PerSide, Side, StepId, deal};

#[derive(Resource, Clone, Serialize)]
pub struct Recruitment {
    /// How many units of each of its kinds each side has fielded.
    fielded: PerSide<Vec<u32>>,
    /// The kinds of the reinforcements that are still to come.
    promised: PerSide<Vec<u8>>,
}

impl Recruitment {
    pub fn promise(&mut self, like: &Identity, count: u32) {
        self.promised[like.side].extend((0..count).map(|_| like.kind));
    }

    /// Recruits keep the army's kinds in proportion, and belong to no group.
    fn enlist(&mut self, rules: &Rules, side: Side, id: UnitId) -> Identity {
        let number = self.fielded[side].iter().sum::<u32>() + 1;
        let is_captain = rules.mode(side) != Mode::Leaderless
            && number.is_multiple_of(rules.army(side).command.troops_per_captain + 1);
        let fielded = &mut self.fielded[side];
        let kind = match self.promised[side].pop().map(usize::from) {
            Some(kind) => {
                fielded[kind] += 1;
                kind
            }
            None => {
                deal(&rules.kinds[side], fielded, |_, _| true, |kind| kind.fights || !is_captain)
            }
        };
        let rank = if is_captain { Rank::Captain } else { Rank::Private };
        Identity {
            id,
            side,
            rank,
            kind: kind as u8,
            group: None,
            number,
            home_spot: home_spot(rules, side, number),
        }
    }
}

/// A sunflower's spiral fills the yard evenly. Recruits start again from its centre.
fn home_spot(rules: &Rules, side: Side, number: u32) -> Vec2 {
    let base = rules.terrain.base(side);
    let size = rules.scenario.orders_of_battle[side].units.len() as u32;
    let outwards = (((number - 1) % size) as f32 + 0.5) / size.max(12) as f32;
    let turn = Vec2::from_angle(number as f32 * PI * (3.0 - 5f32.sqrt()));
    base.yard + turn.rotate(base.forward) * outwards.sqrt() * 0.85 * base.radius
}

/// The state before the first tick.
pub fn opening(rules: Rules, sites: &[(Vec2, f32)]) -> Snapshot {
    let clock = Clock { now: 0, rate: rules.settings.tick_rate };
    let mut units: Vec<UnitRecord> = Vec::new();
    let boards = PerSide::from_fn(|side| {
        let (board, records) = deploy_side(&rules, clock, side);
        units.extend(records);
        board
    });
    Snapshot {
        events: default(),
        shared: Shared {
            clock,
            boards: SharedBlackboards(boards),
            message_queue: default(),
            economy: Economy::new(&rules.settings, sites),
            recruitment: Recruitment {
                fielded: PerSide::from_fn(|side| {
                    rules.kinds[side].iter().map(|it| it.count).collect()
                }),
                promised: default(),
            },
            exchanges: default(),
            missiles: default(),
            referee: Referee::new(&rules),
            inputs: default(),
        },
        units,
        rules,
    }
}

fn deploy_side(rules: &Rules, clock: Clock, side: Side) -> (SharedBlackboard, Vec<UnitRecord>) {
    let deployed = &rules.scenario.orders_of_battle[side];
    let has_ranks = rules.mode(side) != Mode::Leaderless;
    let units = deployed.units.iter().zip(1..);
    let army: Vec<_> = units
        .map(|(deployed_unit, number)| Identity {
            id: deployed.id(number as usize - 1),
            side,
            rank: if has_ranks { deployed_unit.rank } else { Rank::Private },
            kind: deployed_unit.kind,
            group: deployed_unit.group,
            number,
            home_spot: home_spot(rules, side, number),
        })
        .collect();
    let index_of = |id: UnitId| (id.0 - deployed.first_id) as usize;
    let stand_of = |unit: &Identity| match deployed.units[index_of(unit.id)].stand {
        Some((position, facing)) => {
            // Without this unevenness, every seed of a pitched battle would begin alike.
            let mut rng = rules.rng.stream(Purpose::Deploy, unit.id, 0);
            (position + in_disc(&mut rng, 0.15), facing)
        }
        None => (unit.home_spot, rules.terrain.base(side).forward),
    };
    let plans = plans(rules, side);

    let is_pitched = rules.settings.opening == Opening::Pitched;
    let order = StandingOrder {
        kind: if is_pitched { OrderKind::Muster } else { OrderKind::Forage },
        issued: 0,
        number: 0,
        line: is_pitched.then(|| opening_line(rules, &army, &plans)),
    };
    let enemy_base = is_pitched.then(|| rules.terrain.base(side.enemy()).yard);
    let heirs = army.iter().filter(|unit| unit.rank == Rank::Captain).map(|captain| captain.id);
    let board = SharedBlackboard::new(&army[0], stand_of(&army[0]).0, order, enemy_base, heirs);

    let mut records: Vec<_> =
        army.iter().map(|unit| new_unit(rules, clock, *unit, stand_of(unit), &board)).collect();
    let mut situation = SituationMap::new(clock);
    for (index, deployed_unit) in deployed.units.iter().enumerate() {
        let UnitBundle { identity, body, superiors, orders, mind, .. } = &mut records[index].unit;
        superiors.captain = deployed_unit.captain.filter(|_| has_ranks).map(|id| Superior {
            id,
            position: stand_of(&army[index_of(id)]).0,
            heard: 0,
        });
        if let Some((action, slot)) = plans[index] {
            let order = Order { action, ..Order::new(rules, &army[0], OrderKind::Plan, 0, 0) };
            orders.held = Some(order);
            mind.take_on(
                IncomingOrder {
                    order,
                    details: Some(Box::new(OrderDetails { slot, ..default() })),
                },
                clock,
            );
        }
        let status = status_of(rules, clock, identity, body, superiors, orders, mind);
        situation.subordinates.note(status, None, clock.now);
        if let Some(officer) =
            deployed_unit.captain.and_then(|id| records[index_of(id)].officer.as_mut())
        {
            officer.squad.note(status, None, clock.now);
        }
    }
    if let Some(general) = &mut records[0].officer {
        general.situation = Some(Box::new(situation));
    }
    (board, records)
}

/// The plan that each unit was given before the battle: its own, or else its group's.
fn plans(rules: &Rules, side: Side) -> Vec<Option<(StepId, Option<FormationSlot>)>> {
    let deployed = &rules.scenario.orders_of_battle[side];
    let action = |plan| rules.scenario.library.plan(Some(side), plan);
    let groups: Vec<_> =
        rules.army(side).groups.iter().map(|group| group.plan.as_ref().map(action)).collect();
    let plan_of = |index| {
        let id = deployed.id(index);
        match deployed.plans.get(&id) {
            Some(own) => Some((action(own), None)),
            None => Some((
                groups[usize::from(deployed.units[index].group?)]?,
                FormationSlot::as_deployed(deployed, id),
            )),
        }
    };
    (0..deployed.units.len()).map(plan_of).collect()
}

fn opening_line<T>(rules: &Rules, army: &[Identity], plans: &[Option<T>]) -> BattleLine {
    let deployed = &rules.scenario.orders_of_battle[army[0].side];
    let stand_of = |index: usize| {
        deployed.units[index].stand.unwrap_or((army[index].home_spot, deployed.facing))
    };
    let stands: Vec<_> = (0..army.len())
        .map(|index| (army[index].id, stand_of(index).0, stand_of(index).1))
        .collect();
    // Its front is that of the fighters who wait for the General's orders, if there are any.
    let claim = |index: usize| {
        (
            deployed.units[index].place.is_some(),
            rules.kind(&army[index]).fights,
            plans[index].is_none(),
        )
    };
    let best = (0..army.len()).map(claim).max();
    let in_front =
        (0..army.len()).filter(|&index| Some(claim(index)) == best).map(|index| stand_of(index).0);
    BattleLine::as_drawn_up(rules.army(army[0].side), deployed.facing, &stands, in_front)
}

fn new_unit(
    rules: &Rules,
    clock: Clock,
    identity: Identity,
    (position, facing): (Vec2, Vec2),
    board: &SharedBlackboard,
) -> UnitRecord {
    let kind = rules.kind(&identity);
    let position = rules.terrain.land.nearest_open(position, kind.radius);
    let mut unit = UnitBundle {
        identity,
        body: Body {
            position,
            last_position: position,
            velocity: Vec2::ZERO,
            facing,
            last_facing: facing,
            health: kind.health,
            stamina: kind.stamina,
            load: 0.0,
            ammunition: kind.missile.ammunition,
            impetus: 0.0,
            strike_ready: 0,
            parry_ready: 0,
            last_strike: None,
            wounds: default(),
            fell: None,
        },
        schedule: ThinkSchedule::new(rules, identity.id),
        blackboard: Blackboard { work_targets: WorkTargets::of(kind), ..default() },
        superiors: Superiors::new(rules, clock, &identity, board),
        orders: default(),
        mind: default(),
        morale: default(),
        registers: default(),
        intent: default(),
        proposals: default(),
        controller: default(),
    };
    unit.orders.hear_standing(rules, &identity, board.latest(), 0.0, Vec2::ZERO);
    unit.blackboard.enemy_base = board.latest().enemy_base;
    UnitRecord { unit, officer: (identity.rank != Rank::Private).then(Box::<Officer>::default) }
}

/// Raises one recruit for each side that can pay for one, or has been promised one.
pub fn recruit(world: &mut World) {
    let rules = world.resource::<Rules>().clone();
    for side in Side::BOTH {
        let recruited = world.resource::<Referee>().records[side].tally.recruited;
        let may_recruit = recruited < rules.army(side).max_recruits
            && world.resource::<SharedBlackboards>()[side].retreat_ordered().is_none();
        let cost = rules.settings.economy.recruit_cost;
        let is_promised = !world.resource::<Recruitment>().promised[side].is_empty();
        if !(is_promised
            || (may_recruit && world.resource_mut::<Economy>().stores[side].buy_recruit(cost)))
        {
            continue;
        }
        let id = UnitId(world.resource::<Roster>().0.len() as u32);
        let identity = world.resource_mut::<Recruitment>().enlist(&rules, side, id);
        let clock = *world.resource::<Clock>();
        let mut rng = rules.rng.stream(Purpose::Deploy, id, clock.now);
        let base = rules.terrain.base(side);
        // Reinforcements come too fast for one gate.
        let spot = if is_promised { identity.home_spot } else { base.gate() + base.forward * 2.0 };
        let stand = (spot + in_disc(&mut rng, 1.0), base.forward);
        let board = &world.resource::<SharedBlackboards>()[side];
        new_unit(&rules, clock, identity, stand, board).spawn(world);
        world.resource_mut::<Outbox>().outputs.record(&identity, EventKind::Recruit);
    }
}
