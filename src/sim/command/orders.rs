//! The orders that a unit holds, and whether it obeys a new one.

use bevy::prelude::*;
use serde::Serialize;

use super::{board::Bulletin, line::Course, roll::Status};
use crate::{
    scenario::{CommandSettings, OrderKind, State, StepId},
    sim::{
        Rank, UnitId,
        agent::blackboard::Blackboard,
        clock::{Clock, Tick},
        rules::Rules,
        unit::{Body, Identity},
    },
};

/// Until the objective is this near, in metres ahead, a charging unit goes straight on.
/// Otherwise a wide line would funnel into one point.
const TURN_IN: f32 = 8.0;

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Order {
    pub kind: OrderKind,
    pub action: StepId,
    pub priority: f32,
    pub sender: UnitId,
    /// A captain who commands the side speaks with a General's rank.
    pub rank: Rank,
    pub issued: Tick,
    /// Where it sends the unit.
    pub course: Option<Course>,
}

impl Order {
    pub fn new(rules: &Rules, sender: &Identity, kind: OrderKind, issued: Tick) -> Self {
        let (action, priority) = rules.order(sender.side, kind);
        Self { kind, action, priority, sender: sender.id, rank: sender.rank, issued, course: None }
    }

    /// A captain does not send a harvester, or the injured, into a fight.
    pub fn is_for(&self, status: &Status) -> bool {
        self.kind != OrderKind::Engage || (status.fights && !status.injured)
    }

    fn weight(&self, settings: &CommandSettings) -> f32 {
        self.priority
            * if self.rank == Rank::General {
                settings.general_weight
            } else {
                settings.captain_weight
            }
    }
}

#[derive(Component, Clone, Debug, Default, Serialize)]
pub struct Orders {
    /// The order that it is carrying out.
    pub held: Option<Order>,
    /// The last standing order that it heard. If refused, it is weighed again at each thought.
    standing: Option<Order>,
    standing_is_obeyed: bool,
    /// A captain's order, not yet weighed.
    offered: Option<Order>,
    /// The last captain's order that it took, so that a repeat is not obeyed twice.
    taken: Option<(UnitId, Tick)>,
    /// Where the commander last said that the enemy is, and when it heard.
    objective: Option<(Vec2, Tick)>,
    /// A General who stays out of the fight, and where he follows a charge from.
    pub keeps_back: bool,
    pub command_post: Option<Course>,
}

impl Orders {
    pub fn hear_standing(
        &mut self,
        rules: &Rules,
        unit: &Identity,
        bulletin: &Bulletin,
        blur: Vec2,
    ) {
        self.objective = bulletin.objective.map(|objective| (objective + blur, bulletin.sent));
        let order = &bulletin.order;
        if self.standing.is_none_or(|known| known.issued != order.issued) {
            self.standing_is_obeyed = false;
            self.standing = Some(Order {
                sender: bulletin.sender,
                rank: Rank::General,
                // A line is dressed by eye, so a place in it is not blurred.
                course: order.line.as_ref().map(|line| line.course_of(unit.id)),
                ..Order::new(rules, unit, order.kind, order.issued)
            });
        }
    }

    pub fn offer(&mut self, order: Order) {
        if self.taken != Some((order.sender, order.issued)) {
            self.offered = Some(order);
        }
    }

    pub fn has_one_to_weigh(&self) -> bool {
        self.offered.is_some() || !self.standing_is_obeyed
    }

    /// Returns the order that the unit now obeys, if it takes a new one.
    pub fn weigh(
        &mut self,
        settings: &CommandSettings,
        state: State,
        duty: State,
    ) -> Option<Order> {
        if !self.has_one_to_weigh() {
            return None;
        }
        let threshold = settings.thresholds.or_zero(state).max(settings.thresholds.or_zero(duty));
        let is_obeyed = |order: &Order| {
            // "Forage" only releases the side, and leaves its captains free to act.
            let from_above =
                self.held.filter(|held| held.rank > order.rank && held.kind != OrderKind::Forage);
            order.weight(settings)
                > from_above.map_or(threshold, |held| held.weight(settings).max(threshold))
        };
        let standing = self.standing.filter(|order| !self.standing_is_obeyed && is_obeyed(order));
        let order = match standing {
            Some(order) => {
                self.standing_is_obeyed = true;
                order
            }
            None => {
                let offered = self.offered.filter(is_obeyed);
                self.offered = None;
                self.taken = Some((offered?.sender, offered?.issued));
                offered?
            }
        };
        self.held = Some(order);
        self.held
    }

    /// Drops the order in hand, and goes back to the standing order.
    pub fn resume(&mut self) {
        let was_standing = self.held.take().is_none_or(|held| held.rank == Rank::General);
        self.standing_is_obeyed &= was_standing;
    }

    pub fn is_called_to_arms(&self) -> bool {
        self.standing.is_some_and(|order| order.kind != OrderKind::Forage)
    }

    pub fn is_foraging(&self) -> bool {
        !self.is_called_to_arms() && self.held.is_none_or(|order| order.kind == OrderKind::Forage)
    }

    /// Whether it has been ordered out of the battle for good.
    pub fn is_withdrawn(&self) -> bool {
        self.held.is_some_and(|order| order.kind == OrderKind::Retreat)
    }

    pub fn course(&self) -> Option<Course> {
        self.command_post.or(self.held?.course)
    }

    /// Where a charging unit should make for.
    pub fn objective(
        &self,
        rules: &Rules,
        clock: Clock,
        unit: &Identity,
        body: &Body,
        blackboard: &Blackboard,
    ) -> Option<Vec2> {
        // Those who stand come before those who run.
        let enemy = blackboard.enemies.iter().min_by_key(|enemy| enemy.fleeing);
        let silence = rules.army(unit.side).messages.silence;
        let told = self.objective.filter(|(_, sent)| clock.since(*sent) <= silence).map(
            |(objective, _)| {
                let facing = self.course().map_or(Vec2::ZERO, |course| course.facing);
                let ahead = (objective - body.position).dot(facing);
                if ahead > TURN_IN { body.position + facing * ahead } else { objective }
            },
        );
        enemy.map(|enemy| enemy.position).or(told).or(blackboard.enemy_base)
    }
}
