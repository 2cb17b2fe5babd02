//! The field as one officer believes it to be. Nothing here reads the true state of anyone else.

use bevy::prelude::*;
use warhive_scenario::{OrderKind, TaskPurpose, UnitId};
use warhive_tactics::{BodyTask, KnownBody, NearbyBodies, Situation, TacticalPicture};

use crate::{
    command::{as_known_to, commands},
    core::Identity,
    knowledge::Officer,
    omniscient::runtime::Battle,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ScoredManoeuvre {
    pub manoeuvre: usize,
    pub score: f32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct KnownFriend {
    pub shape: KnownBody,
    /// Whether he can give it orders.
    pub is_under_his_command: bool,
    /// Where his last order for it leads, and whether a report has acknowledged that.
    pub order: Option<(Vec<Vec2>, bool)>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct KnownField {
    pub friends: Vec<KnownFriend>,
    pub enemies: Vec<KnownBody>,
}

/// What an officer has been told to do, and what his staff advise.
#[derive(Default)]
pub struct Briefing {
    pub is_played: bool,
    /// The last order to the whole side that has reached him.
    pub standing: Option<OrderKind>,
    /// The seconds since his superior's last order to him arrived.
    pub order_age: Option<f32>,
    /// That order: for a body its part, and for a wing the manoeuvre.
    pub part: Option<TaskPurpose>,
    pub told: Option<usize>,
    pub in_hand: Option<usize>,
    /// Each manoeuvre that he could begin, at his last decision, and the score that it had.
    pub options: Vec<ScoredManoeuvre>,
}

impl Battle {
    pub(super) fn route_of(
        &self,
        task: &BodyTask,
        own: &KnownBody,
        picture: &TacticalPicture,
    ) -> Vec<Vec2> {
        let TacticalPicture { friends, enemies, .. } = picture;
        NearbyBodies {
            land: &self.terrain().land,
            own,
            friends,
            enemies,
            is_true_scale: self.rules().has_bouts,
        }
        .route(task)
    }

    #[doc(hidden)]
    pub fn field_known_to(&self, id: UnitId) -> Option<KnownField> {
        let (unit, orders) = (self.own::<Identity>(id), self.agent_part(id, |it| &it.orders));
        let (rules, officer) = (self.rules(), self.entity(id).get::<Officer>()?);
        let picture = orders.picture.as_deref();
        let [friends, enemies] = as_known_to(rules, self.clock(), unit, officer, picture);
        let order = |shape: &KnownBody| {
            let (group, picture) = (shape.group?, picture?);
            let own = orders.task.as_ref().filter(|_| unit.group == Some(group)).map(|it| &it.task);
            let task = own.or_else(|| self.planning(id)?.tasks.get(&group))?;
            let held = picture.holders[usize::from(group)].and_then(|it| it.task);
            Some((
                self.route_of(task, shape, picture),
                own.is_some() || held.is_some_and(|it| it.0 >= task.issued),
            ))
        };
        let friend = |shape: KnownBody| KnownFriend {
            is_under_his_command: commands(rules, unit, officer, orders, shape.group),
            order: order(&shape),
            shape,
        };
        let mut friends: Vec<_> = friends.into_iter().map(friend).collect();
        // The squad of a body's own officer goes with the body.
        let has_a_body =
            friends.iter().any(|it| it.is_under_his_command && it.shape.group.is_some());
        friends.retain(|it| it.shape.group.is_some() || officer.situation.is_some() || !has_a_body);
        Some(KnownField { friends, enemies })
    }

    /// Shows what a General of another program's would be given in this commander's place, if he has a picture.
    #[doc(hidden)]
    pub fn with_situation<T>(&self, id: UnitId, read: impl FnOnce(Option<&Situation>) -> T) -> T {
        let (side, tasks) = (self.own::<Identity>(id).side, default());
        let orders = self.agent_part(id, |it| &it.orders);
        let is_there = self.body_of(id).fell.is_none() && !orders.is_withdrawn();
        let notes = orders
            .picture
            .as_deref()
            .filter(|_| is_there)
            .map(|it| self.rules().staff_notes(side, it, &tasks));
        read(notes.map(|it| Situation::new(side, self.clock().since(0), &[], it)).as_ref())
    }

    #[doc(hidden)]
    pub fn briefing(&self, id: UnitId) -> Briefing {
        let (orders, planning) = (self.agent_part(id, |it| &it.orders), self.planning(id));
        let (task, told) = (orders.task.as_deref(), planning.and_then(|it| it.told));
        let candidates =
            planning.iter().flat_map(|it| &it.latest).flat_map(|it| &it.weighing.candidates);
        let fresh = candidates.filter(|it| !it.is_in_hand);
        Briefing {
            is_played: self.entity(id).get::<Officer>().is_some_and(|it| it.is_played),
            standing: orders.standing.map(|it| it.kind),
            order_age: task
                .map(|it| it.received)
                .max(told.map(|(_, when)| when))
                .map(|it| self.clock().since(it)),
            part: task.map(|it| it.task.purpose),
            told: told.and_then(|(manoeuvre, _)| manoeuvre),
            in_hand: planning.and_then(|it| it.manoeuvre),
            options: fresh
                .filter_map(|it| {
                    Some(ScoredManoeuvre { manoeuvre: it.choice.manoeuvre()?, score: it.score })
                })
                .collect(),
        }
    }
}
