//! Puts units on the field: both armies at the start, and recruits later.

use std::f32::consts::PI;

use bevy::prelude::*;
use serde::Serialize;

use super::{
    EventKind, Rank, Snapshot, UnitId,
    agent::{attention::Attention, blackboard::Blackboard},
    clock::Clock,
    command::{
        board::{Board, Boards, StandingOrder},
        chain::{Chain, Superior},
        line::Line,
        officer::{Ledger, Officer},
        reports::status_of,
    },
    dice::{Purpose, in_disc},
    outbox::Outbox,
    referee::Referee,
    rules::Rules,
    snapshot::{Shared, UnitRecord},
    unit::{Body, Identity, Roster, UnitBundle},
    world::economy::Economy,
};
use crate::scenario::{Army, Layout, Opening, OrderKind, PerSide, Side};

/// How many units of each entry of its `units` each side has fielded.
#[derive(Resource, Clone, Serialize)]
pub struct Musters(PerSide<Vec<u32>>);

impl Musters {
    /// The next unit's number and kind. Kinds are dealt out in proportion, so that they mix
    /// evenly, and officers' places go to fighters while there are any.
    fn next(&mut self, side: Side, army: &Army) -> (u32, u8) {
        let fielded = &mut self.0[side];
        let number = fielded.iter().sum::<u32>() + 1;
        let is_deployment = number <= army.size();
        let left = |kind: usize| army.units[kind].count.saturating_sub(fielded[kind]);
        let kinds = (0..army.units.len())
            .filter(|&kind| army.units[kind].count > 0 && (!is_deployment || left(kind) > 0));

        let fighters_left: u32 =
            kinds.clone().filter(|&kind| army.units[kind].fights).map(left).sum();
        let per_captain = Rank::UNITS_PER_CAPTAIN;
        let captains_left = (army.size() / per_captain).saturating_sub(number / per_captain);
        let is_officer = Rank::of(number) != Rank::Private;
        let is_ill_suited = |kind: usize| match army.units[kind].fights {
            true => !is_officer && is_deployment && fighters_left <= captains_left,
            false => is_officer,
        };
        let progress = |kind: usize| (fielded[kind] as f32 + 0.5) / army.units[kind].count as f32;
        let best = kinds.min_by(|&a, &b| {
            (is_ill_suited(a).cmp(&is_ill_suited(b))).then(progress(a).total_cmp(&progress(b)))
        });
        let kind = best.expect("an army has at least one unit");
        fielded[kind] += 1;
        (number, kind as u8)
    }

    fn enlist(&mut self, rules: &Rules, side: Side, id: UnitId) -> Identity {
        let army = rules.army(side);
        let (number, kind) = self.next(side, army);
        // A sunflower's spiral fills the yard evenly. Recruits start again from its centre.
        let base = rules.terrain.base(side);
        let outwards = (((number - 1) % army.size()) as f32 + 0.5) / army.size().max(12) as f32;
        let turn = Vec2::from_angle(number as f32 * PI * (3.0 - 5f32.sqrt()));
        let offset = turn.rotate(Layout::forward(side)) * outwards.sqrt() * 0.85 * base.radius;
        Identity { id, side, rank: Rank::of(number), kind, number, bunk: base.yard + offset }
    }
}

/// The state before the first tick.
pub fn opening(rules: Rules, sites: &[Vec2]) -> Snapshot {
    let clock = Clock { now: 0, rate: rules.settings.tick_rate };
    let mut musters = Musters(PerSide::from_fn(|side| vec![0; rules.army(side).units.len()]));
    let mut units: Vec<UnitRecord> = Vec::new();
    let boards = PerSide::from_fn(|side| {
        let ids = (units.len() as u32..).take(rules.army(side).size() as usize);
        let army: Vec<_> = ids.map(|id| musters.enlist(&rules, side, UnitId(id))).collect();
        let (board, records) = deploy_side(&rules, clock, &army);
        units.extend(records);
        board
    });
    Snapshot {
        events: default(),
        shared: Shared {
            clock,
            boards: Boards(boards),
            post: default(),
            economy: Economy::new(&rules.settings, sites),
            musters,
            exchanges: default(),
            referee: Referee::new(&rules),
        },
        units,
        rules,
    }
}

fn deploy_side(rules: &Rules, clock: Clock, army: &[Identity]) -> (Board, Vec<UnitRecord>) {
    let general = &army[0];
    let side = general.side;
    let is_pitched = rules.settings.opening == Opening::Pitched;
    let line = is_pitched.then(|| opening_line(rules, army));
    let position_of = |unit: &Identity| match &line {
        Some(line) if rules.kind(unit).fights => {
            // Without this unevenness, every seed of a pitched battle would begin alike.
            let mut rng = rules.dice.stream(Purpose::Deploy, unit.id, 0);
            line.course_of(unit.id).from + in_disc(&mut rng, 0.15)
        }
        _ => unit.bunk,
    };
    let order = StandingOrder {
        kind: if is_pitched { OrderKind::Muster } else { OrderKind::Forage },
        issued: 0,
        line: line.clone(),
    };
    let enemy_base = is_pitched.then(|| rules.terrain.base(side.enemy()).yard);
    let captains = army.iter().filter(|unit| unit.rank == Rank::Captain);
    let heirs = captains.map(|captain| captain.id);
    let board = Board::new(general, position_of(general), order, enemy_base, heirs);

    let mut records: Vec<_> = (army.iter())
        .map(|unit| new_unit(rules, clock, *unit, position_of(unit), &board))
        .collect();
    let mut ledger = Ledger::new(clock);
    for index in 0..records.len() {
        let captain = captain_index(index, records.len());
        records[index].unit.chain.captain = captain.map(|captain| Superior {
            id: army[captain].id,
            position: position_of(&army[captain]),
            heard: 0,
        });
        let UnitBundle { identity, body, chain, orders, .. } = &records[index].unit;
        let status = status_of(rules, clock, identity, body, chain, orders);
        ledger.roll.note(status, clock.now);
        if let Some(officer) = captain.and_then(|captain| records[captain].officer.as_mut()) {
            officer.squad.note(status, clock.now);
        }
    }
    records[0].officer.get_or_insert_default().ledger = Some(Box::new(ledger));
    (board, records)
}

/// Privates start under the next captain to be deployed, or else the last.
fn captain_index(index: usize, army_size: usize) -> Option<usize> {
    let number = index as u32 + 1;
    let last_captain = army_size as u32 / Rank::UNITS_PER_CAPTAIN * Rank::UNITS_PER_CAPTAIN;
    let captain = number.next_multiple_of(Rank::UNITS_PER_CAPTAIN).min(last_captain);
    (Rank::of(number) == Rank::Private && captain > 0).then(|| captain as usize - 1)
}

fn opening_line(rules: &Rules, army: &[Identity]) -> Line {
    let side = army[0].side;
    let facing = Layout::forward(side);
    let front = rules.terrain.size() / 2.0 - facing * rules.settings.map.line_gap / 2.0;
    let fighters = army.iter().filter(|unit| rules.kind(unit).fights);
    let fighters: Vec<_> = fighters.map(|unit| unit.id).collect();
    Line::new(rules.army(side), front, facing, fighters, Some(army[0].id))
}

fn new_unit(
    rules: &Rules,
    clock: Clock,
    identity: Identity,
    position: Vec2,
    board: &Board,
) -> UnitRecord {
    let kind = rules.kind(&identity);
    let position = rules.terrain.nearest_open(position, kind.radius);
    let mut unit = UnitBundle {
        identity,
        body: Body {
            position,
            last_position: position,
            velocity: Vec2::ZERO,
            facing: Layout::forward(identity.side),
            last_facing: Layout::forward(identity.side),
            health: kind.health,
            stamina: kind.stamina,
            load: 0.0,
            strike_ready: 0,
            parry_ready: 0,
            last_strike: None,
            wounds: default(),
            died: None,
        },
        attention: Attention::new(rules, identity.id),
        blackboard: Blackboard::default(),
        chain: Chain::new(rules, clock, &identity, board),
        orders: default(),
        mind: default(),
        registers: default(),
        intent: default(),
        proposals: default(),
        controller: default(),
    };
    unit.orders.hear_standing(rules, &identity, board.latest(), Vec2::ZERO);
    unit.blackboard.enemy_base = board.latest().enemy_base;
    UnitRecord { unit, officer: (identity.rank != Rank::Private).then(Officer::default) }
}

/// Raises one recruit for each side that can pay for one.
pub fn recruit(world: &mut World) {
    let rules = world.resource::<Rules>().clone();
    for side in Side::BOTH {
        let recruited = world.resource::<Referee>().records[side].tally.recruited;
        let may_recruit = recruited < rules.army(side).max_recruits
            && world.resource::<Boards>()[side].retreat_ordered().is_none();
        let cost = rules.settings.economy.recruit_cost;
        if !may_recruit || !world.resource_mut::<Economy>().stores[side].buy_recruit(cost) {
            continue;
        }
        let id = UnitId(world.resource::<Roster>().0.len() as u32);
        let identity = world.resource_mut::<Musters>().enlist(&rules, side, id);
        let clock = *world.resource::<Clock>();
        let mut rng = rules.dice.stream(Purpose::Deploy, id, clock.now);
        let gate = rules.terrain.base(side).gate() + Layout::forward(side) * 2.0;
        let board = &world.resource::<Boards>()[side];
        new_unit(&rules, clock, identity, gate + in_disc(&mut rng, 1.0), board).spawn(world);
        world.resource_mut::<Outbox>().tray.record(&identity, EventKind::Recruit);
    }
}
