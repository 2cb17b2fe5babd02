//! A formation's living members at one moment, and what they make of the enemy between them.

use bevy::{math::FloatPow, prelude::*};
use warhive_scenario::{FormationSettings, Rank, Side, UnitId, UnitKind};
use warhive_terrain::{Land, TrimmedBox, centre_of};

use super::member::Member;
use crate::core::{Clock, Rules};

/// A foe this little beyond reach, in metres, is being fought.
const ENGAGED: f32 = 1.0;

/// A roll whose ids span more than this many for each man is searched, and not indexed.
const SPARSE: usize = 16;
const ABSENT: u32 = u32::MAX;

pub struct LivingMember<'a> {
    pub id: UnitId,
    pub position: Vec2,
    pub rank: Rank,
    pub kind: &'a UnitKind,
    pub member: &'a mut Member,
}

impl LivingMember<'_> {
    pub fn is_engaged(&self) -> bool {
        self.member.foe.is_some_and(|foe| foe.beyond_reach <= ENGAGED)
    }

    /// From him to his foe.
    pub fn to_foe(&self) -> Option<Vec2> {
        self.member.foe.map(|foe| foe.position - self.position)
    }

    /// Whether something keeps him where he is.
    pub fn is_held(&self) -> bool {
        self.is_engaged() || self.member.is_shooting || self.member.is_wavering
    }
}

pub struct LivingMembers<'a, 'b> {
    pub rules: &'a Rules,
    pub clock: Clock,
    pub side: Side,
    /// In the order of their ids.
    pub men: Vec<LivingMember<'b>>,
    /// For each id from the first man's on, his place among them. It is empty if their ids are far apart.
    places: Vec<u32>,
    first_id: u32,
    radius: f32,
}

/// What those in the ranks see of the enemy. Word of it passes along them at once.
#[derive(Clone, Copy, Default)]
pub struct EnemySighting {
    /// Metres from any of them to the nearest foe.
    pub nearest: f32,
    /// The middle of the foes that they face.
    pub middle: Option<Vec2>,
    /// The way to the foe, for those who are nearest to him.
    pub bearing: Vec2,
    /// The most standing enemies that any one of them attends to.
    pub standing: u8,
    /// More than a runaway or two are in sight.
    pub sees_flight: bool,
    pub engaged: usize,
}

impl<'a, 'b> LivingMembers<'a, 'b> {
    /// `men` may be in any order.
    pub fn collect(
        rules: &'a Rules,
        clock: Clock,
        side: Side,
        mut men: Vec<LivingMember<'b>>,
    ) -> Self {
        let ids = men.iter().map(|man| man.id.0);
        let (first_id, last_id) = (ids.clone().min().unwrap_or(0), ids.max().unwrap_or(0));
        let (span, mut places) = ((last_id - first_id) as usize + 1, Vec::new());
        if span > SPARSE * men.len() {
            men.sort_unstable_by_key(|man| man.id);
        } else {
            places.resize(span, ABSENT);
            men.iter().zip(0..).for_each(|(man, at)| places[(man.id.0 - first_id) as usize] = at);
            let mut unsorted: Vec<_> = men.drain(..).map(Some).collect();
            for place in places.iter_mut().filter(|it| **it != ABSENT) {
                let from = std::mem::replace(place, men.len() as u32);
                men.extend(unsorted[from as usize].take());
            }
        }
        let radius = men.iter().map(|man| man.kind.radius).fold(0.0, f32::max);
        Self { rules, clock, side, men, places, first_id, radius }
    }

    pub fn settings(&self) -> &'a FormationSettings {
        &self.rules.army(self.side).formation
    }

    pub fn land(&self) -> &'a Land {
        &self.rules.terrain.land
    }

    pub fn spacing(&self) -> f32 {
        self.rules.spacing[self.side]
    }

    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// Between one move of a formation and the next.
    pub fn seconds(&self) -> f32 {
        self.rules.think_period as f32 * self.clock.step()
    }

    #[inline]
    pub fn index(&self, id: UnitId) -> Option<usize> {
        match self.places.get(id.0.wrapping_sub(self.first_id) as usize) {
            Some(&place) => (place != ABSENT).then_some(place as usize),
            None => self.men.binary_search_by_key(&id, |man| man.id).ok(),
        }
    }

    /// One who is known to be on the roll.
    pub fn man(&self, id: UnitId) -> &LivingMember<'b> {
        &self.men[self.index(id).expect("those who left were struck off the ranks")]
    }

    pub fn member_mut(&mut self, id: UnitId) -> &mut Member {
        let index = self.index(id).expect("those who left were struck off the ranks");
        self.men[index].member
    }

    pub fn present(&self) -> impl Iterator<Item = &LivingMember<'b>> + Clone {
        self.men.iter().filter(|man| !man.member.is_away)
    }

    pub fn in_ranks(&self) -> impl Iterator<Item = &LivingMember<'b>> + Clone {
        self.men.iter().filter(|man| man.member.place.is_some())
    }
}

impl EnemySighting {
    pub fn of<'a, 'b: 'a>(men: impl Iterator<Item = &'a LivingMember<'b>> + Clone) -> Self {
        let foes = men.clone().filter_map(|man| man.member.foe);
        let mut sighting = Self {
            nearest: f32::INFINITY,
            middle: centre_of(foes.map(|foe| foe.position)),
            ..default()
        };
        for man in men {
            sighting.standing = sighting.standing.max(man.member.sees.0);
            sighting.sees_flight |= usize::from(man.member.sees.1) >= FEW;
            sighting.engaged += usize::from(man.is_engaged());
            if let Some(way) = man.to_foe() {
                sighting.nearest = sighting.nearest.min(way.length());
                sighting.bearing += way / way.length_squared().max(1.0).squared();
            }
        }
        Self { bearing: sighting.bearing.normalize_or_zero(), ..sighting }
    }
}

/// The middle of some men, along a facing and across it, leaving out the farthest few.
pub fn middle_of(positions: impl Iterator<Item = Vec2> + Clone, facing: Vec2) -> Vec2 {
    TrimmedBox::of(positions, facing, 0.15..0.85).centre
}

/// Fewer men than this are no body, on either side.
pub const FEW: usize = 3;

/// With a foe this near, in metres, it is too late to form again.
pub const ABOUT_TO_BE_STRUCK: f32 = 12.0;
