//! The field as one officer believes it to be, and the plans that he has weighed on it. Nothing here
//! reads the true state of anyone else.

use bevy::prelude::*;

use crate::{
    scenario::UnitId,
    sim::{
        command::{Surroundings, as_known_to, commands},
        core::{Identity, Trigger},
        knowledge::{Officer, Orders},
        messaging::{BodyTask, KnownBody, Picture},
        runtime::Battle,
    },
};

#[derive(Clone, Debug, PartialEq)]
pub struct KnownFriend {
    pub shape: KnownBody,
    /// Whether he can give it orders.
    pub is_his: bool,
    /// Where his last order for it leads, and whether a report has acknowledged that.
    pub order: Option<(Vec<Vec2>, bool)>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct KnownField {
    pub friends: Vec<KnownFriend>,
    pub enemies: Vec<KnownBody>,
}

/// A manoeuvre as he rehearsed it.
#[derive(Clone, Debug)]
pub struct Sketch {
    pub manoeuvre: Option<usize>,
    pub score: f32,
    pub chance: f32,
    /// The men that he expected to lose and to kill, and the seconds that it would take.
    pub dead: [f32; 2],
    pub seconds: f32,
    /// For each body, where it stands and then where it would go.
    pub routes: Vec<Vec<Vec2>>,
}

#[derive(Clone, Debug)]
pub struct Deliberation {
    pub tick: u32,
    pub trigger: Trigger,
    pub enemies: Vec<KnownBody>,
    /// The best of each manoeuvre, the chosen one first.
    pub sketches: Vec<Sketch>,
}

impl Battle {
    fn route_of(&self, task: &BodyTask, own: &KnownBody, picture: &Picture) -> Vec<Vec2> {
        let Picture { friends, enemies, .. } = picture;
        Surroundings { land: &self.terrain().land, own, friends, enemies }.route(task)
    }

    pub(crate) fn field_known_to(&self, id: UnitId) -> Option<KnownField> {
        let (unit, orders) = (self.own::<Identity>(id), self.own::<Orders>(id));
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
            is_his: commands(rules, unit, officer, orders, shape.group),
            order: order(&shape),
            shape,
        };
        let mut friends: Vec<_> = friends.into_iter().map(friend).collect();
        // The squad of a body's own officer goes with the body.
        let has_a_body = friends.iter().any(|it| it.is_his && it.shape.group.is_some());
        friends.retain(|it| it.shape.group.is_some() || officer.situation.is_some() || !has_a_body);
        Some(KnownField { friends, enemies })
    }

    pub(crate) fn plans(&self, id: UnitId) -> bool {
        self.planning(id).is_some()
    }

    /// His last decision, and the one at which he took up the plan in hand.
    pub(crate) fn deliberations(&self, id: UnitId) -> [Option<Deliberation>; 2] {
        let Some(planning) = self.planning(id) else { return [None, None] };
        [&planning.latest, &planning.adopted].map(|weighing| {
            let (weighing, mut sketches) = (weighing.as_ref()?, Vec::<Sketch>::new());
            for it in &weighing.candidates {
                let route = |(body, task): (&KnownBody, _)| {
                    [vec![body.centre], self.route_of(task, body, &weighing.picture)].concat()
                };
                if sketches.iter().all(|known| known.manoeuvre != it.manoeuvre) {
                    sketches.push(Sketch {
                        manoeuvre: it.manoeuvre,
                        score: it.score,
                        chance: it.chance,
                        dead: it.dead,
                        seconds: it.seconds,
                        routes: weighing.picture.friends.iter().zip(&it.tasks).map(route).collect(),
                    });
                }
            }
            let enemies = weighing.picture.enemies.clone();
            Some(Deliberation { tick: weighing.tick, trigger: weighing.trigger, enemies, sketches })
        })
    }

    /// Who sent a courier, whom he seeks, and where he believes that officer to be.
    pub(crate) fn errand_of(&self, courier: UnitId) -> Option<(UnitId, UnitId, Vec2)> {
        self.own::<Orders>(courier).errand.as_ref().map(|it| (it.sender, it.to, it.place))
    }
}
