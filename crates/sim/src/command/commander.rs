//! How a commander brings his side to battle: the call to arms, the advance and the charge.
//! All of it is read from his situation map.

use bevy::prelude::*;
use warhive_scenario::{Army, OrderKind, Rank};
use warhive_tactics::{
    General, LineOrder, LineReports, Order, Paper, Situation, StaffNotes, TacticalPicture,
};
use warhive_terrain::centre_of;

use crate::{
    core::{Clock, EventKind, Identity, RetreatScope, Rules},
    formation::draw_up_line,
    knowledge::SituationMap,
    omniscient::messaging::{BattleLine, Contact, Destination, StandingOrder, Status},
};

/// Enemy troops this near to their own centre, in metres, count as one host, however few we are.
const ENEMY_ARMY_RADIUS: f32 = 30.0;

/// The bearings that he tries, in degrees off the best, to find clear ground for a line.
const BEARINGS_TRIED: [f32; 7] = [0.0, 8.0, -8.0, 16.0, -16.0, 24.0, -24.0];

/// The share of the gap that a charge crosses in line. The enemy is expected to cross the rest.
const CHARGE_IN_LINE: f32 = 0.5;

/// A new standing order, and the event that announces it.
pub struct Decision {
    pub kind: OrderKind,
    pub line: Option<BattleLine>,
    pub event: EventKind,
}

/// The General, or the captain in his place, with what he knows.
#[derive(Clone, Copy)]
pub struct Commander<'a> {
    pub rules: &'a Rules,
    pub clock: Clock,
    pub unit: &'a Identity,
    pub army: &'a Army,
    pub situation: &'a SituationMap,
    pub standing: &'a StandingOrder,
    pub position: Vec2,
    pub enemy_base: Option<Vec2>,
}

impl Commander<'_> {
    pub(super) fn troops_in_field(&self) -> impl Iterator<Item = &Status> + Clone {
        self.situation
            .troops(self.clock, self.army, self.unit.id)
            .filter(|status| !status.withdrawn)
    }

    /// Those of them that are under no plan of their own.
    fn troops_in_line(&self) -> impl Iterator<Item = &Status> + Clone {
        self.troops_in_field().filter(|status| !status.detached)
    }

    fn has_only_detached_troops(&self) -> bool {
        self.troops_in_line().next().is_none() && self.troops_in_field().next().is_some()
    }

    fn enemy_troops(&self) -> impl Iterator<Item = &Contact> + Clone {
        self.situation.enemy_troops(self.clock, self.rules.settings.senses.memory)
    }

    fn yard(&self) -> Vec2 {
        self.rules.terrain.base(self.unit.side).yard
    }

    /// Where the enemy has been met, or else the middle of the far side of the map.
    fn guess_at_base(&self) -> Vec2 {
        let met = self.situation.enemies(self.clock, f32::INFINITY).map(|enemy| enemy.position);
        let to_middle = self.rules.terrain.size() / 2.0 - self.yard();
        centre_of(met).unwrap_or(self.yard() + to_middle + to_middle.project_onto(self.forward()))
    }

    fn assaults(&self) -> bool {
        self.rules.assaults(self.unit.side)
    }

    fn is_enemy_army(&self, enemies: usize) -> bool {
        let ours = self.troops_in_field().count() + 1;
        // In a battle of bouts, each enemy that he has word of stands for a body.
        enemies > 0
            && (self.rules.has_bouts
                || enemies as f32 >= self.army.command.host_share * ours as f32)
    }

    /// The centre of the enemy's troops, if enough of them are together to be an army.
    fn enemy_army_centre(&self) -> Option<Vec2> {
        let positions = self.enemy_troops().map(|enemy| enemy.position);
        let centre = centre_of(positions.clone())?;
        let radius = ENEMY_ARMY_RADIUS.max(self.army.line_size().y);
        let together = positions.filter(|position| position.distance(centre) <= radius);
        centre_of(together.clone()).filter(|_| self.is_enemy_army(together.count()))
    }

    /// Where the missiles come from that fall on his line.
    fn shooters(&self) -> Option<Vec2> {
        centre_of(self.troops_in_line().filter_map(|status| status.shot_from))
    }

    /// What the sources' General orders, drawn up as a line.
    pub fn next_order(&self) -> Option<Decision> {
        if self.has_only_detached_troops() {
            return None;
        }
        let (picture, tasks) = default();
        let notes = StaffNotes {
            line: Some(self),
            ..self.rules.staff_notes(self.unit.side, &picture, &tasks)
        };
        let situation = Situation::new(self.unit.side, self.clock.since(0), &[], notes);
        let Order::Line(order) = Paper.command(&situation).orders.pop()? else { return None };
        Some(match order {
            LineOrder::StandDown => Self::stand_down(),
            LineOrder::Muster(towards) => self.muster(towards),
            LineOrder::Advance(target) => self.march_on(self.standing.line.as_ref()?, target),
            LineOrder::Charge(gap) => self.charge(self.standing.line.as_ref()?, gap),
        })
    }

    /// Whether he has a body to send after an enemy who has run. One who guards his ground supposes that
    /// more are to come, until he has seen off an army that was a match for his own.
    pub fn may_let_loose(&self, picture: &TacticalPicture) -> bool {
        let has_seen_them_off = picture.enemies_gone as f32
            >= warhive_tactics::A_MATCH * warhive_tactics::men_in(&picture.friends);
        !picture.friends.is_empty()
            && (self.assaults() || has_seen_them_off || !picture.enemies.is_empty())
    }

    /// A General who can no longer plan sends those whom he has left to find the enemy.
    pub fn release_bodies(&self, picture: &TacticalPicture) -> Option<Decision> {
        let mut tasks = picture.holders.iter().filter_map(|it| it.as_ref()?.task);
        let is_due = self.standing.kind != OrderKind::Charge
            || tasks.any(|(issued, _)| issued > self.standing.issued);
        (is_due && !self.has_only_detached_troops())
            .then(|| self.as_requested(OrderKind::Charge, None))?
    }

    /// The order that his plan, or a person, asks for, if it is one that he can give now.
    pub fn as_requested(&self, kind: OrderKind, place: Option<Vec2>) -> Option<Decision> {
        if self.standing.kind == OrderKind::Retreat {
            return (kind == OrderKind::Rally).then(|| self.rally());
        }
        let line = || {
            self.standing
                .line
                .clone()
                .unwrap_or_else(|| self.line_towards(self.likely_enemy_position(), None, false))
        };
        Some(match (kind, place) {
            (OrderKind::Forage, _) => Self::stand_down(),
            (OrderKind::Muster, None) => {
                self.muster(self.target().unwrap_or(self.likely_enemy_position()))
            }
            (OrderKind::Muster, Some(front)) => {
                let facing = (self.likely_enemy_position() - front).normalize_or(self.forward());
                Decision {
                    kind,
                    line: Some(self.line_at(front, facing, false)),
                    event: EventKind::CallToArms,
                }
            }
            (OrderKind::Advance, Some(place)) => {
                let line = line();
                let way = place - line.front.position(self.clock);
                self.march(&line, vec2(way.dot(line.facing), line.facing.perp_dot(way)))
            }
            (OrderKind::Advance, None) => {
                self.march_on(&line(), self.target().unwrap_or(self.likely_enemy_position()))
            }
            (OrderKind::Charge, _) => {
                let line = line();
                self.charge(
                    &line,
                    self.enemy_army_centre().map_or(0.0, |host| line.distance(self.clock, host)),
                )
            }
            (OrderKind::Retreat, _) => Decision {
                kind,
                line: None,
                event: EventKind::Recall { scope: RetreatScope::Side },
            },
            _ => return None,
        })
    }

    fn forward(&self) -> Vec2 {
        self.rules.terrain.base(self.unit.side).forward
    }

    /// His best guess at where the enemy is.
    fn likely_enemy_position(&self) -> Vec2 {
        let ahead = self.yard() + self.forward() * self.rules.terrain.size().max_element() / 2.0;
        self.enemy_army_centre().or(self.enemy_base).unwrap_or(ahead)
    }

    fn stand_down() -> Decision {
        Decision { kind: OrderKind::Forage, line: None, event: EventKind::StandDown }
    }

    fn charge(&self, line: &BattleLine, gap: f32) -> Decision {
        // It slants towards the enemy's middle, or the two lines would only clip each other.
        let to_host = self.enemy_army_centre().map(|host| host - line.front.position(self.clock));
        let aside = to_host.map_or(0.0, |offset| line.facing.perp_dot(offset));
        let metres = CHARGE_IN_LINE * vec2(gap, aside.clamp(-gap, gap));
        let line = line.moving(self.clock, metres, self.army.formation.charge_speed);
        Decision { kind: OrderKind::Charge, line: Some(line), event: EventKind::Charge }
    }

    fn march(&self, line: &BattleLine, metres: Vec2) -> Decision {
        let line = line.moving(self.clock, metres, self.army.formation.march_speed);
        Decision { kind: OrderKind::Advance, line: Some(line), event: EventKind::Advance }
    }

    /// Straight ahead, to within a charge of the target.
    fn march_on(&self, line: &BattleLine, target: Vec2) -> Decision {
        let ahead = (target - line.front.position(self.clock)).dot(line.facing);
        self.march(line, Vec2::X * (ahead - self.army.command.charge_range).max(0.0))
    }

    pub fn rally(&self) -> Decision {
        let line = self.line_towards(self.likely_enemy_position(), None, true);
        Decision { kind: OrderKind::Rally, line: Some(line), event: EventKind::Rally }
    }

    fn muster(&self, towards: Vec2) -> Decision {
        let line = self.line_towards(towards, self.target(), false);
        Decision { kind: OrderKind::Muster, line: Some(line), event: EventKind::CallToArms }
    }

    /// The front and facing of a line short of the `target`, or with none, one that guards the base.
    fn ground_for_line(&self, towards: Vec2, target: Option<Vec2>) -> (Vec2, Vec2) {
        let terrain = &self.rules.terrain;
        let settings = &self.army.command;
        let base = terrain.base(self.unit.side);
        let size = self.army.line_size();
        let guard_distance = base.radius + settings.guard_distance.max(size.x);
        let best_facing = (towards - base.yard).normalize_or(base.forward);
        let ground = |degrees: f32| {
            let facing = Vec2::from_angle(degrees.to_radians()).rotate(best_facing);
            let front = match target {
                Some(target) => {
                    let room = (target.distance(base.yard) - guard_distance).max(0.0);
                    target - facing * settings.muster_distance.min(room)
                }
                None => base.yard + facing * guard_distance,
            };
            (front, facing)
        };
        let is_clear = |&(front, facing): &(Vec2, Vec2)| {
            let wing = facing.perp() * size.y / 2.0;
            [front, front - facing * size.x / 2.0, front - facing * size.x].iter().all(|&rank| {
                let (left, right) = (rank + wing, rank - wing);
                let land = &terrain.land;
                land.is_open(left, 1.0)
                    && land.is_open(right, 1.0)
                    && land.is_clear(left, right, 2.0)
            })
        };
        BEARINGS_TRIED.into_iter().map(ground).find(is_clear).unwrap_or(ground(0.0))
    }

    fn line_towards(
        &self,
        towards: Vec2,
        target: Option<Vec2>,
        recalls_withdrawn: bool,
    ) -> BattleLine {
        let (front, facing) = self.ground_for_line(towards, target);
        self.line_at(front, facing, recalls_withdrawn)
    }

    fn line_at(&self, front: Vec2, facing: Vec2, recalls_withdrawn: bool) -> BattleLine {
        if let Some(line) = self.standing.line.as_ref().filter(|_| self.rules.has_bouts) {
            return line.moved_to(front, facing);
        }
        // Each squad stands together, on the wing that its captain is already nearest to.
        let living = self.situation.subordinates.living(self.clock, self.army.messages.silence);
        let deployed = &self.rules.scenario.orders_of_battle[self.unit.side];
        let mut fighters: Vec<_> = (living.filter(|status| {
            status.fights && !status.detached && (recalls_withdrawn || !status.withdrawn)
        }))
        .map(|status| {
            let leader =
                status.captain.and_then(|id| self.situation.subordinates.get(id)).unwrap_or(status);
            let leftness = |status: &Status| status.position.dot(facing.perp());
            // The bodies of a General who plans stand apart, in the order that he gave them.
            let body = deployed
                .body(status.group)
                .filter(|_| self.rules.doctrine(self.unit.side).is_some());
            let wing = body.map_or(leftness(leader), |it| deployed.facing.perp_dot(it.centre));
            (wing, leader.id, leftness(status), status.id, status.group)
        })
        .collect();
        fighters.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)).then(a.2.total_cmp(&b.2)));
        let fighters = fighters.into_iter().map(|(.., id, group)| (id, group)).collect();
        draw_up_line(
            self.army,
            front,
            facing,
            fighters,
            (self.unit.rank == Rank::General).then_some(self.unit.id),
        )
    }

    /// The known enemy nearest to his troops, preferring one that stands to one that runs.
    pub fn objective(&self) -> Option<Vec2> {
        let centre = centre_of(self.troops_in_field().map(|status| status.position))
            .unwrap_or(self.position);
        let distance = |enemy: &Contact| enemy.position.distance_squared(centre);
        let enemies = self.situation.enemies(self.clock, self.rules.settings.senses.memory);
        let nearest = (enemies.clone())
            .min_by(|a, b| a.fleeing.cmp(&b.fleeing).then(distance(a).total_cmp(&distance(b))));
        // A runaway or two must not lead the army away from a base that it has yet to reach.
        let range = self.army.command.charge_range;
        let is_distraction = nearest.is_some_and(|enemy| enemy.fleeing)
            && self.enemy_base.is_some_and(|base| base.distance(centre) > range)
            && !self.is_enemy_army(enemies.count());
        nearest.filter(|_| !is_distraction).map(|enemy| enemy.position).or_else(|| self.shooters())
    }

    /// In blows, he does only until he has nobody left but his guard.
    pub fn keeps_back(&self) -> bool {
        let guard = &self.rules.scenario.orders_of_battle[self.unit.side].guard;
        self.unit.rank == Rank::General
            && !self.army.command.general_leads
            && (self.rules.has_bouts || self.troops_in_field().any(|it| !guard.contains(&it.id)))
    }

    /// Where a General follows his troops from, when the line gives him no place: behind their
    /// charge, or well behind the group that he came with while everyone is under a plan.
    pub fn command_post(&self, is_charging: bool) -> Option<Destination> {
        let line = self.standing.line.as_ref()?;
        let behind = line.depth() / 2.0 + self.army.command.general_behind;
        let (centre, behind) = match centre_of(self.troops_in_line().map(|status| status.position))
        {
            Some(centre) => is_charging.then_some((centre, behind))?,
            None if self.army.general.fields.at.is_some() => return None,
            None => {
                let first = self.troops_in_field().next()?.group;
                let group = self.troops_in_field().filter(|status| status.group == first);
                (centre_of(group.map(|status| status.position))?, 2.0 * behind)
            }
        };
        Some(Destination::post(centre - line.facing * behind, line.facing))
    }
}

/// A guarding line turns to face an army that is more than this many degrees off its front.
const REFACE_DEGREES: f32 = 12.0;

/// It must have stood for this many seconds, and have time left to form again.
const REFACE_SECONDS: f32 = 8.0;

/// The share of a forming line that must be in place for it to charge an enemy in range.
const FORMED_TO_CHARGE: f32 = 0.7;

/// The same, for an enemy that is already upon it.
const FORMED_TO_COUNTERCHARGE: f32 = 0.3;

/// He forms his line again if his target is this many times `muster_distance` from it.
const FAR_OUT: f32 = 1.5;

impl LineReports for Commander<'_> {
    fn line_order(&self) -> Option<(OrderKind, f32)> {
        self.standing
            .line
            .is_some()
            .then(|| (self.standing.kind, self.clock.since(self.standing.issued)))
    }

    fn seconds_since_contact(&self) -> f32 {
        self.clock.since(self.situation.last_contact)
    }

    /// He has none until he knows where it is, or is tired of the search.
    fn target(&self) -> Option<Vec2> {
        let is_tired = self.clock.since(0) >= self.army.command.search_time;
        self.assaults()
            .then(|| self.enemy_base.or_else(|| is_tired.then(|| self.guess_at_base())))?
    }

    fn threat(&self) -> Option<Vec2> {
        let base = self.rules.terrain.base(self.unit.side);
        let is_near_home = |position: &Vec2| {
            position.distance(base.yard) <= base.radius + self.army.command.alarm_range
        };
        if self.assaults() {
            // Raiders expect to come upon the enemy. Only an army at the gate stops their search.
            return self.enemy_army_centre().filter(is_near_home);
        }
        self.enemy_army_centre()
            .or_else(|| self.enemy_troops().map(|enemy| enemy.position).find(is_near_home))
    }

    fn better_target(&self) -> Option<Vec2> {
        let is_open_to_change = self.rules.settings.opening == warhive_scenario::Opening::Forage
            && matches!(self.standing.kind, OrderKind::Muster | OrderKind::Charge)
            && self.clock.since(self.standing.issued) >= REFACE_SECONDS;
        let too_far =
            FAR_OUT * self.army.command.muster_distance.max(self.army.command.charge_range);
        let (target, line) =
            (is_open_to_change.then(|| self.target())??, self.standing.line.as_ref()?);
        (line.distance(self.clock, target) > too_far && self.enemy_army_centre().is_none())
            .then_some(target)
    }

    fn gap_to_shooters(&self) -> Option<f32> {
        Some(self.standing.line.as_ref()?.distance(self.clock, self.shooters()?))
    }

    fn gap_to_charge(&self, is_forming: bool) -> Option<f32> {
        let (range, line) = (self.army.command.charge_range, self.standing.line.as_ref()?);
        let distances = self.enemy_troops().map(|enemy| line.distance(self.clock, enemy.position));
        let nearest = distances.clone().reduce(f32::min).filter(|&nearest| nearest <= range)?;
        let behind_it =
            distances.filter(|&distance| distance <= nearest + line.depth().max(range / 2.0));
        let is_upon_us = nearest <= self.rules.settings.flocking.break_range;
        let least_in_place = if is_upon_us { FORMED_TO_COUNTERCHARGE } else { FORMED_TO_CHARGE };
        // A guard leaves its ground only for twice the host that called it out.
        let hosts = if self.assaults() || is_upon_us { 1 } else { 2 };
        let is_ready = !is_forming || self.share_in_place() >= least_in_place;
        (is_ready && self.is_enemy_army(behind_it.count() / hosts)).then_some(nearest)
    }

    fn has_arrived(&self) -> bool {
        self.standing.line.as_ref().is_some_and(|it| it.front.has_arrived(self.clock))
    }

    /// It is longer for a line that is far from home.
    fn longest_muster(&self) -> f32 {
        let (longest, speed) = (self.army.command.muster_time.1, self.army.formation.charge_speed);
        self.standing
            .line
            .iter()
            .fold(longest, |longest, it| longest.max(it.front.from.distance(self.yard()) / speed))
    }

    /// By those who have reported from their places since his last order.
    fn share_in_place(&self) -> f32 {
        let troops = self.troops_in_line();
        let is_in_place = |status: &&Status| status.in_place && status.dated > self.standing.issued;
        let absent = troops.clone().filter(|status| !is_in_place(status)).count();
        1.0 - absent as f32 / troops.count().max(1) as f32
    }

    fn army_to_face(&self) -> Option<Vec2> {
        // He does not redraw a line that the scenario drew up.
        let is_due =
            self.clock.since(self.standing.issued) >= REFACE_SECONDS && self.standing.number > 0;
        let (host, line) =
            (self.enemy_army_centre().filter(|_| is_due)?, self.standing.line.as_ref()?);
        // Rocks may have turned the line aside, and would do so again.
        let (_, facing) = self.ground_for_line(host, None);
        let is_askew = facing.dot(line.facing) < bevy::math::ops::cos(REFACE_DEGREES.to_radians());
        let has_time = line.distance(self.clock, host) > 1.2 * self.army.command.charge_range;
        (is_askew && has_time).then_some(host)
    }
}
