//! The plans that an officer has weighed, and where his couriers ride.

use bevy::prelude::*;
use warhive_scenario::UnitId;
use warhive_tactics::KnownBody;

use crate::{core::Trigger, knowledge::Orders, omniscient::runtime::Battle};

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
    #[doc(hidden)]
    pub fn plans(&self, id: UnitId) -> bool {
        self.planning(id).is_some()
    }

    /// His last decision, and the one at which he took up the plan in hand.
    #[doc(hidden)]
    pub fn deliberations(&self, id: UnitId) -> [Option<Deliberation>; 2] {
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
    #[doc(hidden)]
    pub fn errand_of(&self, courier: UnitId) -> Option<(UnitId, UnitId, Vec2)> {
        self.own::<Orders>(courier).errand.as_ref().map(|it| (it.sender, it.to, it.place))
    }
}
