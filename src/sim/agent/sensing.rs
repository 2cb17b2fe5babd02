//! The senses: the only way from the true state of the world to a blackboard.

use arrayvec::ArrayVec;
use bevy::prelude::*;

use super::{
    attention::Attention,
    blackboard::{ATTENDED, Blackboard, Contact, Neighbour, SiteNote, Ward},
};
use crate::{
    scenario::BUILDING_SIZE,
    sim::{
        EventKind, Rank, UnitId,
        clock::Clock,
        command::{
            chain::{Chain, Superior},
            orders::Orders,
        },
        outbox::{Outbox, Tray},
        rules::Rules,
        unit::{Body, Identity, Sides},
        world::{
            crowd::{Crowd, Figure},
            economy::{Economy, Site},
        },
    },
};

/// About how far a crowd shifts between two looks, in metres. It only guides the search.
const DRIFT: f32 = 0.5;

/// What one unit can see from where it stands.
pub struct Eyes<'a> {
    pub rules: &'a Rules,
    pub crowd: &'a Crowd,
    pub clock: Clock,
    pub unit: &'a Identity,
    pub position: Vec2,
    pub sight: f32,
    /// Nothing but distance hides anything from here.
    pub has_clear_view: bool,
}

impl<'a> Eyes<'a> {
    pub fn of(
        rules: &'a Rules,
        crowd: &'a Crowd,
        clock: Clock,
        unit: &'a Identity,
        body: &Body,
    ) -> Self {
        let sight = rules.terrain.land.sight_from(body.position, rules.kind(unit).sight);
        let has_clear_view = rules.terrain.land.is_open_country(body.position, sight);
        Self { rules, crowd, clock, unit, position: body.position, sight, has_clear_view }
    }

    #[inline]
    pub fn sees(&self, point: Vec2) -> bool {
        match self.has_clear_view {
            true => self.position.distance_squared(point) <= self.sight * self.sight,
            false => self.rules.terrain.land.is_visible(self.position, self.sight, point),
        }
    }

    /// A unit, living or dead, if it is in sight.
    pub fn find(&self, id: UnitId) -> Option<&'a Figure> {
        Some(self.crowd.figure(id)).filter(|figure| self.sees(figure.position))
    }

    fn look_for_enemies(&self, blackboard: &mut Blackboard, tray: &mut Tray) {
        let guess = match blackboard.enemies.get(ATTENDED - 1) {
            Some(last) if last.seen == blackboard.looked => {
                last.position.distance(self.position) + DRIFT
            }
            _ => self.sight,
        };
        let enemies = &self.crowd.living[self.unit.side.enemy()];
        let seen = enemies.nearest::<ATTENDED>(self.position, guess, self.sight, |enemy| {
            self.has_clear_view || self.sees(enemy.position)
        });
        let mut contacts = ArrayVec::<_, ATTENDED>::new();
        for (_, enemy) in &seen {
            contacts.push(Contact::of(enemy.id, self.crowd.figure(enemy.id), self.clock.now));
        }

        if let (Some(nearest), true) = (contacts.first(), blackboard.enemies.is_empty()) {
            let position = nearest.position;
            tray.record(self.unit, EventKind::Sighting { position });
            blackboard.has_news = true;
        }
        for old in &blackboard.enemies {
            if contacts.is_full() {
                break;
            }
            let is_kept = self.clock.since(old.seen) <= self.rules.settings.senses.memory
                && contacts.iter().all(|contact| contact.id != old.id)
                && self.find(old.id).is_none();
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
        let friends = &self.crowd.living[self.unit.side];
        let range = self.rules.settings.senses.neighbourhood.min(self.sight);
        let farthest = blackboard.neighbours.get(ATTENDED - 1);
        let guess = farthest.map_or(range, |it| it.position.distance(self.position) + DRIFT);
        let near = friends.nearest::<ATTENDED>(self.position, guess, range, |friend| {
            friend.id != self.unit.id && (self.has_clear_view || self.sees(friend.position))
        });
        let near = near.iter().map(|(_, friend)| (friend.id, self.crowd.figure(friend.id)));
        blackboard.neighbours.clear();
        blackboard.neighbours.extend(near.clone().map(|(_, figure)| Neighbour {
            press: figure.press,
            position: figure.position,
            velocity: figure.velocity,
            radius: figure.radius,
        }));
        self.crowd.fallen.within(self.position, range, |fallen| {
            if self.sees(fallen.position) {
                blackboard.note_death(fallen.id);
            }
        });
        let mut captains =
            near.filter(|(_, figure)| figure.rank == Rank::Captain && !figure.fleeing);
        captains.next().map(|(id, figure)| Superior {
            id,
            position: figure.position,
            heard: self.clock.now,
        })
    }

    fn look_for_superiors(&self, chain: &mut Chain, blackboard: &mut Blackboard) {
        let superiors = [chain.captain.map(|captain| captain.id), chain.living_commander()];
        for id in superiors.into_iter().flatten() {
            match self.find(id) {
                Some(figure) if figure.fell.is_some() => {
                    chain.learn_of_death(id, self.clock, blackboard)
                }
                Some(figure) => chain.hear_from(id, figure.position, self.clock),
                None => {}
            }
        }
    }

    fn look_for_ward(&self, ward: &mut Ward) {
        if let Some(figure) = self.find(ward.id) {
            *ward = Ward {
                position: figure.position,
                known: self.clock.now,
                is_dead: figure.fell.is_some(),
                ..*ward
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

    /// A castle or a camp stands above the rocks, so only distance hides it.
    fn look_for_enemy_base(&self, blackboard: &mut Blackboard, tray: &mut Tray) {
        let base = self.rules.terrain.base(self.unit.side.enemy());
        let is_seen = base.building().distance(self.position) <= self.sight + BUILDING_SIZE / 2.0;
        if is_seen && blackboard.note_enemy_base(base.yard) {
            tray.record(self.unit, EventKind::BaseFound);
        }
        blackboard.found_base_empty |=
            base.contains(self.position) && blackboard.enemies.is_empty();
    }
}

pub fn look(
    rules: Res<Rules>,
    clock: Res<Clock>,
    crowd: Res<Crowd>,
    economy: Res<Economy>,
    mut outbox: ResMut<Outbox>,
    mut units: Sides<(&Attention, &Identity, &Body, &Orders, &mut Blackboard, &mut Chain)>,
) {
    outbox.each_unit(
        &mut units,
        |it| it.0.looks,
        |(_, unit, body, orders, mut blackboard, mut chain), tray| {
            let eyes = Eyes::of(&rules, &crowd, *clock, unit, body);
            eyes.look_for_enemies(&mut blackboard, tray);
            let met = eyes.look_at_neighbours(&mut blackboard);
            eyes.look_for_superiors(&mut chain, &mut blackboard);
            blackboard.ward.iter_mut().for_each(|ward| eyes.look_for_ward(ward));
            eyes.look_for_enemy_base(&mut blackboard, tray);
            if rules.kind(unit).gathers && !orders.is_called_to_arms() {
                let range = rules.settings.senses.site_sight.max(Site::RADIUS);
                blackboard.site = eyes.site_among(&economy.sites, range, blackboard.site);
            }
            if let Some(prospects) = &mut blackboard.prospects {
                eyes.look_for_prospects(prospects, body, &economy.remains);
            }
            let is_foraging = orders.is_foraging() && blackboard.enemies.is_empty();
            chain.review_captain(&rules, *clock, unit, body.position, met, is_foraging, tray);

            blackboard.looked = clock.now;
            blackboard
                .alarm
                .take_if(|(_, heard)| clock.since(*heard) > rules.settings.senses.memory / 2.0);
        },
    );
}
