//! The captain who holds a body's task. He goes by his General's last picture and his own eyes,
//! and calls each movement to his men.

use bevy::prelude::*;
use warhive_scenario::{Movement, OrderKind, State};
use warhive_tactics::{BodyCommand, KnownBody, NearbyBodies, TacticalPicture, next_call};

use super::tactical_picture;
use crate::{
    agent::{Mind, Sender},
    core::{Body, Clock, Identity, Rules, ThinkSchedule, Units},
    formation::{Formation, Formations, Member},
    knowledge::{Officer, Orders},
    omniscient::messaging::Outbox,
};

/// He thinks of his task this often, in seconds.
const THINK_INTERVAL: f32 = 0.8;

/// A picture older than this many seconds says less of the enemy than his own men do.
const STALE: f32 = 10.0;

/// An enemy whom he is told of is one that he sees, if they are within this many metres.
const SAME_BODY: f32 = 40.0;
/// He carries a moving enemy forward by at most this many seconds.
const DEAD_RECKONING: f32 = 3.0;

/// With the enemy this near, in metres, he changes a charge for nothing but flight.
const COMMITTED: f32 = 9.0;

/// A call is another if its place has moved by this many metres, and by [`CHANGED_SHARE`].
const CHANGED_DISTANCE: f32 = 5.0;

/// A share of the way to the place.
const CHANGED_SHARE: f32 = 0.25;

/// It is also another if the cosine between the ways that they face is less than this.
const CHANGED_COSINE: f32 = 0.94;

/// He calls again after this many seconds, for any who did not hear.
const REPEATED: f32 = 12.0;

fn is_news(call: BodyCommand, last: BodyCommand, own: &KnownBody) -> bool {
    let facing = |it: BodyCommand| (it.target - it.place).normalize_or_zero();
    let has_moved = call.place.distance(last.place)
        > CHANGED_DISTANCE.max(CHANGED_SHARE * call.place.distance(own.centre));
    call.movement != last.movement
        || facing(call).dot(facing(last)) < CHANGED_COSINE
        || (has_moved && call.movement != Movement::Hold)
}

/// His own body as he has it at first hand, where it is in its ranks.
fn own_body(reported: &KnownBody, formation: Option<&Formation>) -> KnownBody {
    formation.map_or(*reported, |it| KnownBody {
        centre: it.post,
        facing: it.facing(),
        is_engaged: it.is_engaged,
        ..*reported
    })
}

fn enemies(
    rules: &Rules,
    clock: Clock,
    unit: &Identity,
    picture: &TacticalPicture,
    officer: &Officer,
) -> Vec<KnownBody> {
    let in_sight = &officer.bodies_in_sight[unit.side.enemy()];
    if !in_sight.is_empty() {
        let age = clock.since(officer.surveyed);
        let seen =
            in_sight.iter().map(|it| KnownBody { centre: it.centre + it.velocity * age, ..*it });
        // Those behind a crest may be nearer than any that he sees.
        let is_hidden = |told: &&KnownBody| {
            !told.is_guess && in_sight.iter().all(|it| it.gap(told) > SAME_BODY)
        };
        let hidden =
            picture.enemies.iter().filter(is_hidden).map(|it| KnownBody { is_guess: true, ..*it });
        return seen.chain(hidden).collect();
    }
    let age = clock.since(picture.dated);
    if age > STALE && !officer.tracked.is_empty() {
        return tactical_picture::enemies(rules, clock, unit.side, officer.tracked.iter());
    }
    let moved_on = |it: &KnownBody| KnownBody {
        centre: it.centre + it.velocity * age.min(DEAD_RECKONING),
        ..*it
    };
    picture.enemies.iter().map(moved_on).collect()
}

pub fn lead_bodies(
    rules: Res<Rules>,
    clock: Res<Clock>,
    formations: Res<Formations>,
    mut outbox: Outbox,
    mut officers: Units<(
        &ThinkSchedule,
        &Identity,
        &Body,
        &Mind,
        &Member,
        &mut Orders,
        &mut Officer,
    )>,
) {
    let (clock, scale) = (*clock, rules.scale());
    outbox.each_unit(
        &mut officers,
        |it| {
            it.0.looks
                && it
                    .5
                    .task
                    .as_ref()
                    .is_some_and(|held| clock.since(held.thought) >= scale * THINK_INTERVAL)
        },
        |(_, unit, body, mind, member, orders, officer), outputs| {
            let Some(mut held) = orders.task.take() else { return };
            let is_replaced = orders.held.is_some_and(|it| {
                it.kind == OrderKind::Plan && it.sender != unit.id && it.issued > held.received
            });
            let is_overruled =
                orders.standing.is_some_and(|it| it.number > 0 && it.issued > held.task.issued);
            if mind.state == State::Routed || orders.is_withdrawn() || is_replaced || is_overruled {
                return;
            }
            let seconds = clock.since(std::mem::replace(&mut held.thought, clock.now));
            let picture = orders.picture.clone().filter(|_| mind.pad.is_none());
            let in_sight = Some(&officer.bodies_in_sight[unit.side]).filter(|it| !it.is_empty());
            let friends =
                in_sight.or(picture.as_ref().map(|it| &it.friends)).map_or(&[][..], Vec::as_slice);
            let reported = friends.iter().find(|it| it.group == unit.group);
            if let Some((picture, reported)) = picture.as_ref().zip(reported) {
                let formation = formations.of(member);
                let (own, enemies) =
                    (own_body(reported, formation), enemies(&rules, clock, unit, picture, officer));
                let around = NearbyBodies {
                    land: &rules.terrain.land,
                    own: &own,
                    friends,
                    enemies: &enemies,
                    is_true_scale: rules.has_bouts,
                };
                let call = next_call(&mut held.task, seconds, &around);
                let is_close = own.is_engaged
                    || formation
                        .and_then(|it| it.nearest_enemy)
                        .is_some_and(|it| it <= scale * COMMITTED);
                let is_due = held.called.is_none_or(|(last, then)| match last.movement {
                    Movement::Charge if is_close => {
                        // A body that is to keep its ground does not follow an enemy who has left it.
                        let keeps_its_ground =
                            rules.has_bouts && !own.is_engaged && held.task.is_standing();
                        call.movement == Movement::Flee
                            || (call.movement == Movement::Hold && keeps_its_ground)
                    }
                    _ => {
                        is_news(call, last, &own)
                            || (clock.since(then) > REPEATED && !is_close && !rules.has_bouts)
                    }
                });
                if is_due {
                    held.called = Some((call, clock.now));
                    Sender { rules: &rules, clock, unit, body, officer, orders, outputs }
                        .call_to_body(call, &own, held.task.frontage);
                }
            }
            orders.task = Some(held);
        },
    );
}
