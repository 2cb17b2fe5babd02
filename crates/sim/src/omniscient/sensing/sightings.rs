//! A look around: what a unit sees goes on its private blackboard.

use arrayvec::ArrayVec;
use bevy::prelude::*;
use warhive_scenario::{BUILDING_SIZE, Rank};

use super::vision::Vision;
use crate::{
    core::{Body, Clock, EventKind, FactorsInForce, Identity, Rules, ThinkSchedule, Units},
    knowledge::{Blackboard, Neighbour, Orders, Superior, Superiors, Surroundings, WatchedOfficer},
    omniscient::{
        messaging::{ATTENDED, Contact, Outbox, Outputs, SiteNote},
        world::{Economy, Site, TrueState},
    },
};

/// About how far a crowd shifts between two looks, in metres. It only guides the search.
const DRIFT: f32 = 0.5;
/// In a battle of bouts, an enemy who is farther than this many metres is only one of a body.
const SINGLED_OUT: f32 = 45.0;

impl Vision<'_> {
    fn look_for_enemies(&self, blackboard: &mut Blackboard, outputs: &mut Outputs) {
        let guess = match blackboard.enemies.get(ATTENDED - 1) {
            Some(last) if last.seen == blackboard.looked => {
                last.position.distance(self.position) + DRIFT
            }
            _ => self.sight,
        };
        let enemies = &self.truth.living[self.unit.side.enemy()];
        let (guess, range) = if self.rules.has_bouts {
            (0.0, self.sight.min(SINGLED_OUT))
        } else {
            (guess, self.sight)
        };
        let seen = enemies.nearest::<ATTENDED>(self.position, guess, range, |enemy| {
            self.sight <= self.clear_range || self.sees(enemy.position)
        });
        let mut contacts = ArrayVec::<_, ATTENDED>::new();
        let distance = |it: &Contact| it.position.distance_squared(self.position);
        for (_, enemy) in &seen {
            let appearance = self.truth.appearance(enemy.id);
            if appearance.fell.is_some() {
                continue;
            }
            let contact = Contact::of(enemy.id, &appearance, self.clock.now);
            let towards_us = appearance.facing.dot(self.position - appearance.position);
            let is_turned = towards_us < self.rules.front * distance(&contact).sqrt();
            contacts.push(Contact { is_turned, ..contact });
            // They may have changed places since the grid was made.
            let last = contacts.len() - 1;
            if distance(&contacts[last]) < distance(&contacts[0]) {
                contacts.swap(0, last);
            }
        }

        if let (Some(nearest), true) = (contacts.first(), blackboard.enemies.is_empty()) {
            let position = nearest.position;
            outputs.record(self.unit, EventKind::Sighting { position });
            blackboard.has_news = true;
        }
        for old in &blackboard.enemies {
            if contacts.is_full() {
                break;
            }
            let is_kept = self.clock.since(old.seen) <= self.rules.settings.senses.memory
                && contacts.iter().all(|contact| contact.id != old.id)
                && (self.find(old.id).is_none() || self.rules.has_bouts);
            if is_kept {
                contacts.push(*old);
                let wary = self.rules.kind(self.unit).wary;
                if old.seen == blackboard.looked && old.position.distance(self.position) <= wary {
                    blackboard.alarm = Some((old.position, self.clock.now));
                }
            }
        }
        blackboard.enemies = contacts;
    }

    /// Notes the nearest friends, and returns the nearest captain among them who is not in flight.
    fn look_at_neighbours(&self, blackboard: &mut Blackboard) -> Option<Superior> {
        let friends = &self.truth.living[self.unit.side];
        let range = self.rules.settings.senses.neighbourhood.min(self.sight);
        let farthest = blackboard.neighbours.get(ATTENDED - 1);
        let guess = farthest.map_or(range, |it| it.position.distance(self.position) + DRIFT);
        let near = friends.nearest::<ATTENDED>(self.position, guess, range, |friend| {
            friend.id != self.unit.id && (range <= self.near_range || self.sees(friend.position))
        });
        let near = near.iter().map(|(_, friend)| (friend.id, self.truth.appearance(friend.id)));
        let near = near.filter(|(_, appearance)| appearance.fell.is_none());
        blackboard.neighbours.clear();
        for (_, appearance) in near.clone() {
            blackboard.neighbours.push(Neighbour {
                push: appearance.push,
                position: appearance.position,
                velocity: appearance.velocity,
                radius: appearance.radius,
                off_place: appearance.off_place,
                is_injured: appearance.injured,
                is_fighting: appearance.is_fighting,
                is_fleeing: appearance.fleeing,
            });
        }
        self.truth.fallen.within(self.position, range, |fallen| {
            if self.sees(fallen.position) {
                blackboard.note_death(fallen.id);
            }
        });
        let mut captains =
            near.filter(|(_, appearance)| appearance.rank == Rank::Captain && !appearance.fleeing);
        captains.next().map(|(id, appearance)| Superior {
            id,
            position: appearance.position,
            heard: self.clock.now,
        })
    }

    fn look_for_superiors(&self, superiors: &mut Superiors, blackboard: &mut Blackboard) {
        let ids = [superiors.captain.map(|captain| captain.id), superiors.living_commander()];
        for id in ids.into_iter().flatten() {
            match self.find(id) {
                Some(appearance) if appearance.fell.is_some() => {
                    superiors.learn_of_death(id, self.clock, blackboard)
                }
                Some(appearance) => superiors.hear_from(id, appearance.position, self.clock),
                None => {}
            }
        }
    }

    fn look_for_watched_officer(&self, watched: &mut WatchedOfficer) {
        if let Some(appearance) = self.find(watched.id) {
            *watched = WatchedOfficer {
                position: appearance.position,
                known: self.clock.now,
                is_dead: appearance.fell.is_some(),
                ..*watched
            };
        }
    }

    /// The site that it knows, as it now looks, or else the nearest in sight with something in it.
    pub(super) fn site_among(
        &self,
        sites: &[Site],
        range: f32,
        known: Option<SiteNote>,
    ) -> Option<SiteNote> {
        let note = |(site, index): (&Site, u32)| {
            let is_seen = self.rules.terrain.land.is_visible(self.position, range, site.position);
            is_seen.then_some(SiteNote {
                site: index,
                position: site.position,
                amount: site.amount,
                seen: self.clock.now,
                threatened: known.and_then(|it| it.threatened),
            })
        };
        let distance = |note: &SiteNote| note.position.distance_squared(self.position);
        match known {
            Some(known) => note((&sites[known.site as usize], known.site)).or(Some(known)),
            None => (sites.iter().zip(0..))
                .filter(|(site, _)| site.amount > 0.0)
                .filter_map(note)
                .min_by(|a, b| distance(a).total_cmp(&distance(b))),
        }
    }

    /// A castle or a camp stands above the rocks, so only distance and the ground hide it.
    fn look_for_enemy_base(&self, blackboard: &mut Blackboard, outputs: &mut Outputs) {
        let base = self.rules.terrain.base(self.unit.side.enemy());
        let is_seen = base.building().distance(self.position) <= self.sight + BUILDING_SIZE / 2.0
            && !self.rules.terrain.land.is_in_dead_ground(self.position, base.building());
        if is_seen && blackboard.note_enemy_base(base.yard) {
            outputs.record(self.unit, EventKind::BaseFound);
        }
        blackboard.found_base_empty |=
            base.contains(self.position) && blackboard.enemies.is_empty();
    }
}

pub fn look(
    rules: Res<Rules>,
    factors: Res<FactorsInForce>,
    clock: Res<Clock>,
    truth: Res<TrueState>,
    economy: Res<Economy>,
    mut outbox: Outbox,
    mut units: Units<(
        &ThinkSchedule,
        &Identity,
        &Body,
        &Orders,
        &mut Blackboard,
        &mut Superiors,
        &mut Surroundings,
    )>,
) {
    outbox.each_unit(
        &mut units,
        |it| it.0.looks,
        |(schedule, unit, body, orders, blackboard, superiors, surroundings), outputs| {
            let vision = Vision::of(&rules, &factors, &truth, *clock, unit, body.position);
            // His body sees the enemy for him.
            let met = (!schedule.is_carried)
                .then(|| {
                    vision.look_for_enemies(blackboard, outputs);
                    vision.look_at_neighbours(blackboard).filter(|_| !rules.has_bouts)
                })
                .flatten();
            vision.look_for_superiors(superiors, blackboard);
            blackboard
                .watched
                .iter_mut()
                .for_each(|watched| vision.look_for_watched_officer(watched));
            vision.look_for_enemy_base(blackboard, outputs);
            if rules.kind(unit).gathers && !orders.is_called_to_arms() {
                let range = rules.settings.senses.site_sight.max(Site::RADIUS);
                let site =
                    vision.site_among(&economy.sites, range, blackboard.site.take().map(|it| *it));
                blackboard.site = site.map(Box::new);
                if site.is_some_and(|it| it.amount <= 0.0) {
                    let other = vision.site_among(&economy.sites, range, None).map(Box::new);
                    blackboard.spare_site = other.or(blackboard.spare_site.take());
                }
            }
            if let Some(work_targets) =
                blackboard.work_targets.as_mut().filter(|_| !schedule.is_carried)
            {
                vision.look_for_work_targets(work_targets, body, &economy.remains);
            }
            let is_foraging = orders.is_foraging() && blackboard.enemies.is_empty();
            superiors.review_captain(
                &rules,
                *clock,
                unit,
                body.position,
                met.filter(|_| orders.guard.is_none()),
                is_foraging,
                outputs,
            );

            blackboard.looked = clock.now;
            if blackboard.nearest_in_sight().is_some() {
                superiors.last_contact = Some(clock.now);
            }
            if blackboard.site.as_ref().is_some_and(|it| it.seen == clock.now)
                && blackboard.in_sight().any(|it| it.fights)
            {
                blackboard.site.iter_mut().for_each(|site| site.threatened = Some(clock.now));
            }
            blackboard
                .alarm
                .take_if(|(_, heard)| clock.since(*heard) > rules.settings.senses.memory / 2.0);
            let morale = &rules.army(unit.side).morale;
            if rules.has_own_morale(unit.side) {
                *surroundings =
                    vision.surroundings(morale, surroundings, blackboard, superiors, schedule.woke);
            }
        },
    );
}
