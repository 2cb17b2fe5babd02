//! Lets a full agent who has nothing to decide become dormant, and wakes those whom an enemy reaches.

use bevy::prelude::*;
use warhive_scenario::{OrderKind, Side, State};

use super::{
    agent_parts::{MindsSetAside, WholeAgent},
    alertness::{
        WARNING, answers_generals_death, mourns_general, range_of_concern, within_arms_length,
    },
    body_minds::{BodyMind, BodyMinds},
    full_agent::{FullAgent, FullAgentItem, has_command, is_plain_soldier},
    loose_men::FreeRun,
};
use crate::{
    agent::{Intent, MoraleState},
    core::{Body, Clock, DormantTroops, Identity, Roster, Rules},
    formation::Formations,
    knowledge::{Officer, Orders, SharedBlackboards},
    omniscient::messaging::MessageQueue,
};

/// A smaller body has too few men inside it to be worth the trouble.
const FEWEST: u32 = 12;
/// A man in the ranks who is woken stays so for at least this many seconds.
const STAYS_AWAKE: f32 = 1.0;

/// The fallen keep their minds this many seconds, so that what they were doing is wound up.
const WOUND_UP: f32 = 1.0;

/// Whether a man is put on the field dormant. His body's leader never is, and has the plan for all.
pub fn starts_dormant(rules: &Rules, unit: &Identity) -> bool {
    let order = &rules.scenario.orders_of_battle[unit.side];
    let has_place = |id| {
        !order.plans.contains_key(&id)
            && order.deployed_unit(id).is_some_and(|it| it.stand.and(it.place).is_some())
    };
    let is_led = order.body(unit.group).is_some_and(|body| {
        body.block.count >= FEWEST && body.leader != unit.id && has_place(body.leader)
    });
    rules.has_dormancy[unit.side]
        && is_led
        && has_place(unit.id)
        && is_plain_soldier(rules.kind(unit))
        && !has_command(rules, unit)
}

impl FullAgentItem<'_, '_> {
    fn only_keeps_his_place(&self, rules: &Rules, clock: Clock, shared: &BodyMind) -> bool {
        let Self { unit, body, mind, orders, .. } = *self;
        let Some(place) = self.member.place.filter(|it| !it.is_lookout) else { return false };
        let (kind, land) = (rules.kind(unit), &rules.terrain.land);
        let range = range_of_concern(rules, unit, place.exposure, body.ammunition > 0);
        let is_at_arms_length = self.blackboard.nearest_in_sight().is_some_and(|enemy| {
            enemy.gap(body.position, kind.radius) <= within_arms_length(kind) + 0.3
        });
        let issued =
            |orders: &Orders| orders.held.map(|it| (it.issued, it.kind == OrderKind::Plan));
        let ahead = place.position(clock) + place.velocity * 2.0 * WARNING;
        let speaks =
            mind.task.as_ref().and_then(|it| it.registers.slot()).is_some_and(|it| it.leads);
        clock.since(self.schedule.woke) >= STAYS_AWAKE
            && mind.state == mind.duty
            && mind.morale_state == MoraleState::Steady
            && !is_at_arms_length
            && !(range > 0.0 && self.is_concerned(range))
            && !speaks
            && issued(orders) <= issued(&shared.parts.orders)
            && shared.unweighed.is_none()
            && (shared.reporter.is_some() || !rules.settings.has_officers(unit.side))
            && shared.reporter != Some(unit.id)
            && !(answers_generals_death(rules, unit)
                && mourns_general(rules, clock, unit, self.superiors))
            && land.is_open(ahead, kind.radius)
            && land.is_clear(body.position, ahead, kind.radius)
// He may have to keep on as he is going until his body next moves.
&& land.is_clear(body.position, body.position + body.velocity * WARNING, kind.radius)
    }
}

enum Change {
    JoinsRanks,
    RunsOn(FreeRun),
    HasFallen,
}

pub fn settle_agents(world: &mut World, agents: &mut QueryState<FullAgent>) {
    let (rules, clock) = (world.resource::<Rules>().clone(), *world.resource::<Clock>());
    if !clock.now.is_multiple_of(rules.think_period) {
        return;
    }
    let (minds, formations) = (world.resource::<BodyMinds>(), world.resource::<Formations>());
    let (dormant, boards) =
        (world.resource::<DormantTroops>(), world.resource::<SharedBlackboards>());
    let cut_off = &world.resource::<MessageQueue>().cut_off;
    let heirs = Side::BOTH.map(|side| &boards[side].latest().heirs);
    let mut to_wake: Vec<_> = heirs.into_iter().flatten().copied().collect();
    let mut changes = Vec::new();
    for it in agents.iter(world) {
        let (unit, body) = (it.unit, it.body);
        if let Some(fell) = body.fell {
            let is_done =
                clock.since(fell) > WOUND_UP && !it.is_in_charge() && rules.has_dormancy[unit.side];
            changes.extend(is_done.then_some((unit.id, Change::HasFallen)));
            continue;
        }
        // Whoever stands this near to him cannot but notice him.
        for enemy in it.blackboard.in_sight() {
            let kind = &rules.kinds[unit.side.enemy()][usize::from(enemy.kind)];
            let reach = within_arms_length(kind).max(within_arms_length(rules.kind(unit)));
            if enemy.gap(body.position, rules.kind(unit).radius) > reach {
                break;
            }
            to_wake.extend(Some(enemy.id).filter(|&id| dormant.contains(id)));
        }

        let shared = || minds.get(&(unit.side, unit.group));
        let change = match *it.intent {
            Intent::KeepPlace { .. } => {
                let leads = || formations.of(it.member).is_none_or(|it| it.leader == Some(unit.id));
                shared()
                    .filter(|shared| it.only_keeps_his_place(&rules, clock, shared) && !leads())
                    .map(|_| Change::JoinsRanks)
            }
            _ => shared().and_then(|_| it.free_run(&rules, clock, boards)).map(Change::RunsOn),
        };
        let is_free = |_: &Change| {
            it.is_idle(&rules, clock)
                && !heirs[unit.side as usize].contains(&unit.id)
                && !cut_off.contains(&unit.id)
        };
        changes.extend(change.filter(is_free).map(|change| (unit.id, change)));
    }

    changes.sort_unstable_by_key(|(id, _)| *id);
    world.resource_scope(|world, mut dormant: Mut<DormantTroops>| {
        dormant.wake_soon(to_wake);
        for (id, change) in changes {
            let mut entity = world.entity_mut(world.resource::<Roster>().entity(id));
            let (_, parts) = entity.take::<WholeAgent>().expect("he was a full agent");
            let (unit, body) = entity.components::<(&Identity, &Body)>();
            if matches!(change, Change::HasFallen) {
                entity.get_mut::<Officer>().into_iter().for_each(|mut it| *it = default());
                continue;
            }
            let is_loose = matches!(change, Change::RunsOn(_));
            let (men, row) = dormant.add(&rules, clock.previous(), unit, body, is_loose);
            let man = &mut men.men[row];
            (man.index, man.orders_given) = (parts.member.index, parts.orders.given);
            if let Change::RunsOn(FreeRun { velocity, until }) = change {
                (man.wakes, man.posture) = (until, parts.mind.posture(&parts.orders));
                man.routed = parts.mind.routed.unwrap_or(clock.now);
                men.motion[row / 4].wanted.set(row % 4, velocity);
                if parts.mind.state != State::Routed {
                    world.resource_mut::<MindsSetAside>().insert(id, Box::new(parts));
                }
            } else if let Some(place) = parts.member.place {
                (man.front, man.depth, man.exposure) =
                    (place.ranks.front, place.ranks.depth, place.exposure);
                men.set_place(row, place.position, place.velocity);
            }
        }
    });
}
