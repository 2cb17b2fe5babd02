//! Draws an officer's picture: the men that he has word of, gathered into bodies.

use std::collections::BTreeMap;

use bevy::prelude::*;
use warhive_scenario::{Arm, Named, Side, UnitId};
use warhive_tactics::{
    KnownBody, KnownMan, RngPurpose, TacticalPicture, TroopQuality, men_in, miscount,
};
use warhive_terrain::centre_of;

use super::{
    hierarchy::current_holders,
    order_delivery::OrderSender,
    own_groups::may_move_group,
    reconnaissance::{Eyes, Reconnaissance, certain_sight},
};
use crate::{
    core::{Clock, Rules},
    knowledge::{SituationMap, Subordinates},
    omniscient::messaging::{Contact, Status},
};

/// Fewer men than this are no body.
const FEW: usize = 3;

/// Enemies in squares of this many spacings that touch are one body.
const TOGETHER: f32 = 3.0;

/// Arms stand apart if this share of the men are of the commonest arm in their square.
const SORTED: f32 = 0.82;

/// He keeps at most this many of the enemy's bodies in mind.
const MOST_ENEMIES: usize = 12;

/// A line is taken as several bodies if it is this many times as long as his own.
const PIECE_LENGTH_FACTOR: f32 = 1.2;

/// Each must be at least this many metres.
const SHORTEST_PIECE: f32 = 40.0;

/// Word of an enemy is fresh for this many seconds.
const FRESH_SECONDS: f32 = 6.0;

/// It is believed for this many, unless the place is in view and he is not there.
const BELIEVED_SECONDS: f32 = 60.0;

/// He carries a moving enemy forward by at most this many seconds.
const DEAD_RECKONING: f32 = 3.0;

/// Until he has seen this share of his own number, he supposes an army like his own out of sight.
const ACCOUNTED_FOR: f32 = 0.2;

/// For this many seconds after he first hears of the enemy, he supposes that more are behind.
const MORE_BEHIND_SECONDS: f32 = 20.0;

/// He does not once he has seen this share of his own number.
const MORE_BEHIND_SHARE: f32 = 0.65;

/// In blows he counts so many men exactly. More are miscounted as a body of a battle of bouts is
/// from this many metres when they are at hand, and from twice as far at the edge of sight.
const COUNTED_AT_A_GLANCE: f32 = 8.0;
const TRUE_SIGHT: f32 = 300.0;
/// He supposes that those who shoot from out of sight are this share of his own number.
const UNSEEN_BOWS: f32 = 0.3;

fn reported(
    rules: &Rules,
    clock: Clock,
    side: Side,
    people: &Subordinates,
    status: &Status,
) -> KnownMan {
    let deployed = &rules.scenario.orders_of_battle[side];
    KnownMan {
        position: status.position,
        velocity: Vec2::ZERO,
        facing: status.facing,
        kind: deployed.deployed_unit(status.id).map_or(0, |it| it.kind),
        is_injured: status.injured,
        is_fighting: status.is_fighting,
        age: clock.since(people.dated(status)),
    }
}

fn body_of(rules: &Rules, side: Side, men: &[KnownMan]) -> KnownBody {
    KnownBody::estimate(men, &rules.kinds[side], rules.spacing[side])
}

/// His own bodies that are his to move, by group.
fn friends(
    rules: &Rules,
    clock: Clock,
    side: Side,
    commander: UnitId,
    situation: &SituationMap,
) -> Vec<KnownBody> {
    let (army, deployed) = (rules.army(side), &rules.scenario.orders_of_battle[side]);
    if rules.has_bouts {
        let friends = situation.bodies.friends(clock, army.messages.silence);
        return friends
            .map(|it| KnownBody { is_detached: !may_move_group(rules, side, it.group), ..it })
            .collect();
    }
    let mut groups: BTreeMap<u8, Vec<&Status>> = BTreeMap::new();
    let is_in_a_body = |it: &&Status| {
        !it.withdrawn && deployed.deployed_unit(it.id).is_none_or(|it| it.place.is_some())
    };
    for status in situation.troops(clock, army, commander).filter(is_in_a_body) {
        status.group.into_iter().for_each(|group| groups.entry(group).or_default().push(status));
    }
    let body = |(group, statuses): (u8, Vec<&Status>)| {
        let man = |status: &&Status| reported(rules, clock, side, &situation.subordinates, status);
        let mut body = body_of(rules, side, &statuses.iter().map(man).collect::<Vec<_>>());
        let left = statuses.iter().map(|it| f32::from(it.ammunition)).sum::<f32>() / 100.0;
        let share = left / (body.quality.shooters * body.count).max(1.0);
        body.quality.quiver *= if share < 0.1 { 0.0 } else { share };
        body.wear.lost =
            (1.0 - body.count / deployed.groups[usize::from(group)].block.count as f32).max(0.0);
        KnownBody {
            group: Some(group),
            is_detached: !may_move_group(rules, side, Some(group)),
            ..body
        }
    };
    groups.into_iter().filter(|it| it.1.len() >= FEW).map(body).collect()
}

/// Those who stand together.
fn clusters(rules: &Rules, side: Side, men: Vec<KnownMan>) -> Vec<Vec<KnownMan>> {
    let mut squares: BTreeMap<[i32; 2], Vec<KnownMan>> = BTreeMap::new();
    for man in men {
        let square = (man.position / (TOGETHER * rules.spacing[side])).floor().as_ivec2();
        squares.entry(square.to_array()).or_default().push(man);
    }
    let mut clusters = Vec::new();
    while let Some(first) = squares.pop_first() {
        let (mut cluster, mut frontier) = (Vec::new(), vec![first]);
        while let Some(([x, y], men)) = frontier.pop() {
            cluster.extend(men);
            let around = (0..9).map(|it| [x + it % 3 - 1, y + it / 3 - 1]);
            frontier.extend(around.filter_map(|key| squares.remove_entry(&key)));
        }
        clusters.extend(by_arm(rules, side, cluster));
    }
    clusters
}

/// Parts a cluster's arms from one another, unless they are mixed in its ranks.
fn by_arm(rules: &Rules, side: Side, men: Vec<KnownMan>) -> Vec<Vec<KnownMan>> {
    let arm = |man: &KnownMan| Arm::of(&rules.kinds[side][usize::from(man.kind)]);
    let side_of_square = TOGETHER * rules.spacing[side];
    let mut squares: BTreeMap<[i32; 2], [u32; 4]> = BTreeMap::new();
    for man in &men {
        squares
            .entry((man.position / side_of_square).floor().as_ivec2().to_array())
            .or_default()[arm(man) as usize] += 1;
    }
    let among_their_own: u32 = squares.values().filter_map(|it| it.iter().max()).sum();
    let of_arm = |wanted| men.iter().copied().filter(|it| arm(it) == wanted).collect::<Vec<_>>();
    let arms: Vec<_> = Arm::ALL.iter().map(|&it| of_arm(it)).filter(|it| !it.is_empty()).collect();
    match arms.len() > 1 && among_their_own as f32 >= SORTED * men.len() as f32 {
        true => arms.into_iter().flat_map(|men| clusters(rules, side, men)).collect(),
        false => vec![men],
    }
}

/// Cuts a cluster across its length into even pieces, none much longer than `longest`.
fn pieces(mut men: Vec<KnownMan>, longest: f32) -> Vec<Vec<KnownMan>> {
    let centre = centre_of(men.iter().map(|it| it.position)).unwrap_or_default();
    // Doubling each bearing makes opposite ends agree on the long axis.
    let doubled: Vec2 =
        men.iter().map(|it| (it.position - centre).rotate(it.position - centre)).sum();
    let along = Vec2::from_angle(doubled.to_angle() / 2.0);
    men.sort_by(|a, b| a.position.dot(along).total_cmp(&b.position.dot(along)));
    let length = (men[men.len() - 1].position - men[0].position).dot(along);
    men.chunks(men.len().div_ceil((length / longest).round().max(1.0) as usize))
        .map(Vec::from)
        .collect()
}

/// The bodies that these contacts make, the largest first.
pub fn enemies<'a>(
    rules: &Rules,
    clock: Clock,
    side: Side,
    contacts: impl Iterator<Item = &'a Contact>,
) -> Vec<KnownBody> {
    let man = |contact: &Contact| {
        let age = clock.since(contact.seen);
        let velocity =
            if age > FRESH_SECONDS || contact.is_fighting { Vec2::ZERO } else { contact.velocity };
        KnownMan {
            position: contact.position + velocity * age.min(DEAD_RECKONING),
            velocity,
            facing: contact.facing(),
            kind: contact.kind,
            is_injured: contact.injured,
            is_fighting: contact.is_fighting,
            age,
        }
    };
    let standing = contacts.filter(|it| it.fights && !it.fleeing).map(man);
    let longest = (rules.army(side).line_size().y * PIECE_LENGTH_FACTOR).max(SHORTEST_PIECE);
    let pieces = clusters(rules, side.enemy(), standing.collect())
        .into_iter()
        .flat_map(|men| pieces(men, longest));
    let mut bodies: Vec<_> = pieces.map(|men| body_of(rules, side.enemy(), &men)).collect();
    bodies.sort_by(|a, b| b.count.total_cmp(&a.count));
    // A lone rider is no reason to move an army, while the enemy has a body anywhere.
    let least = bodies.first().map_or(0.0, |it| it.count.min(FEW as f32).max(0.05 * it.count));
    bodies.retain(|it| it.count >= least);
    bodies.truncate(MOST_ENEMIES);
    bodies
}

/// So many men like his own, just out of sight on the way to a place.
fn supposed_enemy(
    rules: &Rules,
    side: Side,
    friends: &[KnownBody],
    centre: Vec2,
    count: f32,
    place: Vec2,
) -> KnownBody {
    let (largest, army) =
        (friends.iter().max_by(|a, b| a.count.total_cmp(&b.count)), rules.army(side));
    let beyond_sight = if rules.has_bouts {
        rules.settings.map.line_gap
    } else {
        certain_sight(rules, side, 1.0) / 0.8 + 15.0
    };
    let (depth, width) = friends.iter().fold((0f32, 0.0), |(depth, width), it| {
        (depth.max(2.0 * it.half.x), width + it.frontage())
    });
    let near = centre.move_towards(place, depth + beyond_sight);
    let land = &rules.terrain.land;
    KnownBody {
        // What is supposed to be in a river or a rock must be beyond it.
        centre: if land.is_open(near, 1.0) { near } else { place },
        facing: (centre - place).normalize_or(Vec2::X),
        half: (vec2(depth, width * count / men_in(friends).max(1.0)) / 2.0).max(Vec2::ONE),
        count,
        quality: largest.map_or(TroopQuality::guessed(false), |it| it.quality),
        room: largest.map_or(Vec2::splat(army.spacing()), |it| it.room),
        is_guess: true,
        ..default()
    }
}

/// Those who must be shooting, if his men say that missiles are falling on them.
fn unseen_bows(
    rules: &Rules,
    clock: Clock,
    side: Side,
    commander: UnitId,
    situation: &SituationMap,
    friends: &[KnownBody],
) -> Option<KnownBody> {
    let troops = situation.troops(clock, rules.army(side), commander);
    let fresh = troops.filter(|it| clock.since(it.dated) <= FRESH_SECONDS && !it.is_fighting);
    let centre = centre_of(fresh.filter_map(|it| it.shot_from))?;

    let (count, ours) = (
        friends.iter().map(|it| it.count).sum::<f32>(),
        centre_of(friends.iter().map(|it| it.centre))?,
    );
    Some(KnownBody {
        centre,
        facing: (ours - centre).normalize_or(Vec2::X),
        half: rules.army(side).line_size() * UNSEEN_BOWS.sqrt() / 2.0,
        count: UNSEEN_BOWS * count,
        quality: TroopQuality::unseen_bows(ours.distance(centre)),
        room: Vec2::splat(rules.spacing[side]),
        ..default()
    })
}

fn believed_enemies(
    rules: &Rules,
    clock: Clock,
    side: Side,
    situation: &SituationMap,
    friends: &[KnownBody],
) -> Vec<KnownBody> {
    if rules.has_bouts {
        let (eyes, stale) = (
            Eyes { rules, side, places: friends.iter().map(|it| it.centre).collect() },
            rules.settings.senses.memory,
        );
        let believed = situation
            .bodies
            .enemies(clock)
            .filter(|it| it.age <= stale || !eyes.would_see(it.centre, it.count));
        return believed.map(|it| KnownBody { is_guess: it.age > stale, ..it }).collect();
    }
    let sight = certain_sight(rules, side, 1.0);
    let is_believed = |contact: &&Contact| {
        let is_in_view = |body: &KnownBody| {
            rules.terrain.land.is_visible(
                body.nearest_point(contact.position),
                sight,
                contact.position,
            )
        };
        clock.since(contact.seen) <= FRESH_SECONDS || !friends.iter().any(is_in_view)
    };
    let mut bodies =
        enemies(rules, clock, side, situation.enemies(clock, BELIEVED_SECONDS).filter(is_believed));
    // Men in ranks hide one another, and are not counted exactly even where each can be seen.
    let error = rules.rng.deviate(RngPurpose::Miscount, [side as u32, u32::MAX, 0]);
    for body in bodies.iter_mut().filter(|it| it.count > COUNTED_AT_A_GLANCE) {
        let metres = friends.iter().map(|it| it.gap(body)).fold(sight, f32::min).max(0.0);
        body.count *= miscount(&rules.settings.fight, TRUE_SIGHT * (1.0 + metres / sight), error);
    }
    bodies
}

/// The friends and the enemies that any officer knows of, whether he plans or not. It has no guesses.
pub fn as_known_to(
    rules: &Rules,
    clock: Clock,
    unit: &crate::core::Identity,
    officer: &crate::knowledge::Officer,
    told: Option<&TacticalPicture>,
) -> [Vec<KnownBody>; 2] {
    let (side, army) = (unit.side, rules.army(unit.side));
    let people = officer.situation.as_ref().map_or(&officer.squad, |it| &it.subordinates);
    let in_no_group = |statuses: Vec<&Status>| {
        let men: Vec<_> =
            statuses.iter().map(|it| reported(rules, clock, side, people, it)).collect();
        (!men.is_empty()).then(|| body_of(rules, side, &men))
    };
    if let Some(situation) = &officer.situation {
        let mut friends = friends(rules, clock, side, unit.id, situation);
        let others =
            situation.troops(clock, army, unit.id).filter(|it| it.group.is_none() && !it.withdrawn);
        friends.extend(in_no_group(others.collect()).filter(|_| !rules.has_bouts));
        let enemies = believed_enemies(rules, clock, side, situation, &friends);
        return [friends, enemies];
    }
    if !officer.bodies_in_sight[side].is_empty() {
        return [side, side.enemy()].map(|it| officer.bodies_in_sight[it].clone());
    }
    let aged = |bodies: &[KnownBody], dated| -> Vec<_> {
        let real = bodies.iter().filter(|it| !it.is_guess);
        real.map(|it| KnownBody { age: it.age + clock.since(dated), ..*it }).collect()
    };
    let [mut friends, mut known] =
        told.map_or(default(), |it| [aged(&it.friends, it.dated), aged(&it.enemies, it.dated)]);
    let squad = in_no_group(officer.squad_troops(clock, army).collect());
    // Until he is told more, a body's officer takes it to be whole, and to stand where his squad does.
    let own = unit.group.filter(|_| told.is_none()).and_then(|group| {
        let deployed = &rules.scenario.orders_of_battle[side].groups[usize::from(group)];
        let (squad, count) =
            (squad.filter(|_| deployed.leader == unit.id)?, deployed.block.count as f32);
        let whole = KnownBody { group: Some(group), count, ..squad };
        Some(whole.with_frontage(deployed.block.files as f32 * rules.spacing[side]))
    });
    friends.extend(own.or(squad));
    let seen = enemies(
        rules,
        clock,
        side,
        officer.census.iter().chain(officer.tracked.iter().filter(|_| officer.census.is_empty())),
    );
    let is_new = |body: &KnownBody| known.iter().all(|it| it.gap(body) > 0.0);
    known.extend(seen.into_iter().filter(is_new).collect::<Vec<_>>());
    [friends, known]
}

pub fn build_tactical_picture(
    OrderSender { rules, clock, unit, position, .. }: OrderSender,
    situation: &SituationMap,
    reconnaissance: &mut Reconnaissance,
    enemy_base: Option<Vec2>,
) -> TacticalPicture {
    let (side, army) = (unit.side, rules.army(unit.side));
    let friends = friends(rules, clock, side, unit.id, situation);
    let mut eyes = Eyes { rules, side, places: friends.iter().map(|it| it.centre).collect() };
    if friends.is_empty() {
        let troops = situation.troops(clock, army, unit.id).filter(|it| !it.withdrawn);
        eyes.places = troops.map(|it| it.position).chain([position]).take(MOST_ENEMIES).collect();
    }
    let (gone, knows_of_fugitives) = match rules.has_bouts {
        true => (
            situation.bodies.enemies_gone(),
            situation.bodies.knows_of_fugitives(clock, rules.settings.senses.memory),
        ),
        false => (
            situation.enemies_gone() as f32,
            situation.enemy_troops(clock, FRESH_SECONDS).any(|it| it.fleeing),
        ),
    };
    let mut enemies = reconnaissance.remember(
        &eyes,
        believed_enemies(rules, clock, side, situation, &friends),
        gone,
    );
    if !enemies.iter().any(|it| it.shoots() && !it.is_guess) {
        enemies.extend(unseen_bows(rules, clock, side, unit.id, situation, &friends));
    }
    let (own, seen) = (men_in(&friends), men_in(&enemies));
    let is_near = |enemy: &KnownBody| {
        enemy.count >= FEW as f32
            && friends.iter().any(|it| it.gap(enemy) < certain_sight(rules, side, 1.0))
    };
    let misses_an_army = !reconnaissance.has_looked_ahead
        && seen + gone < ACCOUNTED_FOR * own
        && !enemies.iter().any(is_near);
    let is_early = situation.opened == 0
        && situation.first_contact.is_some_and(|it| clock.since(it) < MORE_BEHIND_SECONDS);
    let facing = friends
        .iter()
        .map(|it| it.facing * it.count)
        .sum::<Vec2>()
        .normalize_or(rules.terrain.base(side).forward);
    let mut supposed = |count: f32| {
        let place = reconnaissance.whereabouts(&eyes, clock, facing, enemy_base)?;
        Some(supposed_enemy(
            rules,
            side,
            &friends,
            centre_of(eyes.places.iter().copied())?,
            count.max(FEW as f32),
            place,
        ))
    };
    if misses_an_army {
        enemies = supposed(own - gone).map_or(enemies, |it| vec![it]);
    } else if enemies.is_empty() && !knows_of_fugitives {
        enemies.extend(supposed(ACCOUNTED_FOR * own));
    } else if is_early && seen > 0.0 && seen + gone < MORE_BEHIND_SHARE * own {
        let pace = enemies[0].velocity.clamp_length_max(army.formation.charge_speed);
        enemies.extend(supposed(own - seen - gone).map(|it| KnownBody { velocity: pace, ..it }));
    }

    let holders = current_holders(rules, clock, side, situation, &friends);
    TacticalPicture { dated: clock.now, friends, enemies, enemies_gone: gone as u32, holders }
}
