//! A General's picture as numbers: some for the whole battle, and a slot for each body of each side.

use bevy_math::{Vec2, ops};
use warhive_tactics::{KnownBody, Situation, men_in};

use super::{
    actions::{BODY_ACTIONS, MANOEUVRES},
    memory::{MOST_BODIES, Memory, friend},
};
use crate::features::Features;

/// Distances are in this many metres, heights in this many, and speeds in this many metres a second.
const FAR: f32 = 500.0;
const HIGH: f32 = 10.0;
const SPEED: f32 = 3.0;
/// Depths are in this many ranks, ages in this many seconds, and the time in this many.
const RANKS: f32 = 16.0;
const AGE: f32 = 300.0;
const HOUR: f32 = 3_600.0;

/// The middle of his army, the way that it first faced, and the men that it began with.
#[derive(Clone, Copy, Default)]
struct ArmyFrame {
    middle: Vec2,
    forward: Vec2,
    men: f32,
}

impl ArmyFrame {
    fn way(self, on_map: Vec2) -> Vec2 {
        Vec2::new(self.forward.dot(on_map), self.forward.perp_dot(on_map))
    }

    fn body(self, features: &mut Features, body: &KnownBody) {
        features.vector("place", self.way(body.centre - self.middle) / FAR);
        features.vector("facing", self.way(body.facing));
        features.vector("velocity", self.way(body.velocity) / SPEED);
        features.number("frontage", body.frontage() / FAR);
        features.number("ranks", body.ranks() / RANKS);
        features.number("men", body.count / self.men);
        features.number("worth", body.worth() / self.men);
        features.number("engaged", body.is_engaged);
        features.number("shoots", body.shoots());
        features.number("disorder", body.wear.disorder);
        features.number("age", body.age / AGE);
        features.one_of("arm_", Some(body.arm()));
    }

    /// The metres across the army's way from one end of these bodies to the other.
    fn width(self, bodies: &[KnownBody]) -> f32 {
        let end = |out: Vec2| {
            bodies.iter().map(|it| it.centre.dot(out) + it.extent(out)).reduce(f32::max)
        };
        end(self.forward.perp())
            .zip(end(-self.forward.perp()))
            .map_or(0.0, |(left, right)| left + right)
    }
}

fn log_ratio(theirs: f32, ours: f32) -> f32 {
    ops::ln((theirs + 1.0) / (ours + 1.0))
}

/// How a body stands with the enemy who is nearest to it, and with the ground between them.
#[derive(Clone, Copy, Default)]
struct Confrontation {
    gap: f32,
    bearing: Vec2,
    is_faced: bool,
    odds: f32,
    overlap: f32,
    height: f32,
    going: f32,
    is_barred: bool,
}

impl Confrontation {
    fn of(situation: &Situation, own: &KnownBody) -> Option<Self> {
        let enemy = situation.enemies.iter().min_by(|a, b| own.gap(a).total_cmp(&own.gap(b)))?;
        let land = situation.notes.land;
        let [from, to] = [own, enemy].map(|it| land.nearest_open(it.centre, 0.0));
        Some(Self {
            gap: own.gap(enemy) / FAR,
            bearing: own.local(enemy.centre).normalize_or_zero(),
            is_faced: enemy.faces(own),
            odds: log_ratio(enemy.worth(), own.worth()),
            overlap: log_ratio(enemy.frontage(), own.frontage()),
            height: (land.height(to) - land.height(from)) / HIGH,
            going: log_ratio(land.level_effort(from, to), from.distance(to)),
            is_barred: !land.is_clear(from, to, 0.0),
        })
    }

    fn write(self, features: &mut Features) {
        features.number("foe_gap", self.gap);
        features.vector("foe_bearing", self.bearing);
        features.number("foe_faces_it", self.is_faced);
        features.number("foe_worth", self.odds);
        features.number("foe_frontage", self.overlap);
        features.number("foe_height", self.height);
        features.number("foe_going", self.going);
        features.number("foe_barred", self.is_barred);
    }
}

/// Whether a report shows that a body holds a task that was given since this second.
fn has_answered(situation: &Situation, slot: usize, given: f32) -> bool {
    let held = situation.notes.picture.holders.get(slot).and_then(|it| it.as_ref()?.task);
    held.is_some_and(|(issued, _)| {
        issued as f32 >= given * situation.notes.settings.tick_rate as f32
    })
}

impl Memory {
    /// With no picture, it is all zeros.
    pub(super) fn write_observation(
        &mut self,
        situation: Option<&Situation>,
        features: &mut Features,
    ) {
        let (friends, enemies) =
            situation.map_or((&[][..], &[][..]), |it| (it.friends, it.enemies));
        let army = situation.map(|it| it.notes.settings.army(it.side));
        let frame = ArmyFrame {
            middle: friends.iter().map(|it| it.centre * it.count).sum::<Vec2>()
                / men_in(friends).max(1.0),
            forward: situation.map_or(Vec2::X, |it| self.forward(it)),
            men: army.map_or(1.0, |it| it.size() as f32),
        };
        let (now, messages) = (situation.map_or(0.0, |it| it.seconds), army.map(|it| &it.messages));
        let worth = |bodies: &[KnownBody]| bodies.iter().map(KnownBody::worth).sum::<f32>();

        features.slot(("army", 0), situation.map(|_| ()), |features, ()| {
            features.number("time", now / HOUR);
            features.number(
                "time_left",
                situation.map_or(0.0, |it| it.notes.settings.time_limit - now) / HOUR,
            );
            features.number("size", ops::ln(frame.men / 3_000.0) / 2.0);
            features.number("standing", men_in(friends) / frame.men);
            features.number("width", frame.width(friends) / FAR / 2.0);
            features.number("enemy_worth", log_ratio(worth(enemies), worth(friends)));
            features.number("enemy_width", log_ratio(frame.width(enemies), frame.width(friends)));
            features.number("delay", messages.map_or(0.0, |it| log_ratio(it.delay, 15.0)));
            features.number("loss", messages.map_or(0.0, |it| it.loss));
            features.one_among("manoeuvre_", &MANOEUVRES, self.manoeuvre);
        });
        for (slot, last) in self.tasks.iter().enumerate() {
            let known = situation.and_then(|it| Some((it, friend(it, slot)?)));
            features.slot(("body", slot), known.map(|it| *it.1), |features, body| {
                frame.body(features, &body);
                features.number(
                    "wing",
                    2.0 * frame.way(body.centre - frame.middle).y / frame.width(friends).max(1.0),
                );
                features.number("lost", body.wear.lost);
                features.number("fatigue", body.wear.fatigue);
                features.number("strain", body.wear.strains.total());
                known
                    .and_then(|(it, own)| Confrontation::of(it, own))
                    .unwrap_or_default()
                    .write(features);
                features.one_among(
                    "task_",
                    &BODY_ACTIONS.map(|it| it.0),
                    Some(last.map_or(0, |it| it.0)),
                );
                features.number("task_age", last.map_or(0.0, |it| now - it.1) / AGE);
                let is_awaited =
                    situation.zip(*last).is_some_and(|(it, last)| !has_answered(it, slot, last.1));
                features.number("unanswered", is_awaited);
            });
        }
        let mut enemies = enemies.to_vec();
        let distance = |it: &KnownBody| it.centre.distance_squared(frame.middle);
        enemies.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        for slot in 0..MOST_BODIES {
            features.slot(("enemy", slot), enemies.get(slot).copied(), |features, enemy| {
                frame.body(features, &enemy);
                features.number("guess", enemy.is_guess);
            });
        }
    }
}
