//! What one officer knows. While it is on, the window draws this and nothing of the true battle.

use bevy::math::{UVec2, Vec2, uvec2};
use warhive_scenario::{Side, UnitId};
use warhive_sim::{Battle, EventKind, KnownField};
use warhive_story::LogEntry;
use warhive_tactics::KnownBody;

/// The ground in sight is sampled at this many points along the map's longer side.
const SAMPLES: f32 = 72.0;

/// At most so many single men are shown, of each side.
const MOST_MEN: usize = 400;

/// Someone who is in no body.
pub struct LoneMan {
    pub at: Vec2,
    pub side: Side,
    /// That of the word of him, in seconds.
    pub age: f32,
}

pub struct Fog {
    pub officer: UnitId,
    pub side: Side,
    /// The user has asked for the truth.
    pub is_lifted: bool,
    /// What he knew then is all that stays on show.
    pub has_fallen: bool,
    pub position: Vec2,
    pub field: KnownField,
    pub men: Vec<LoneMan>,
    pub knows_enemy_base: bool,
    /// Row by row from the south-west, whether he or one of his bodies has it in sight.
    pub in_sight: (UVec2, Vec<bool>),
    /// The groups that he has commanded, and of which he has had no word since some second.
    pub lost: Vec<(u8, u32)>,
    /// The seconds in which his word was last taken, and in which it was last drawn up.
    followed: Option<u32>,
    dated: Option<u32>,
}

impl Fog {
    pub fn of(battle: &Battle, officer: UnitId) -> Self {
        let own = battle.unit(officer);
        let mut fog = Self {
            officer,
            side: own.side,
            is_lifted: false,
            has_fallen: false,
            position: own.position,
            field: KnownField::default(),
            men: Vec::new(),
            knows_enemy_base: false,
            in_sight: (UVec2::splat(2), vec![false; 4]),
            lost: Vec::new(),
            followed: None,
            dated: None,
        };
        fog.refresh(battle);
        fog
    }

    /// What he knows that would make him look up: the enemy's bodies, his own, and those of them that are fighting.
    fn counts(&self) -> [usize; 3] {
        let own = self.field.friends.iter().filter(|it| it.is_under_his_command);
        let enemies = self.field.enemies.iter().filter(|it| is_block(it) && !it.is_guess);
        [enemies.count().min(1), own.clone().count(), own.filter(|it| it.shape.is_engaged).count()]
    }

    /// Takes in his latest word. Returns whether there is news in it.
    pub fn follow(&mut self, battle: &Battle) -> bool {
        let second = battle.tick() / battle.tick_rate();
        let is_later = self.followed < Some(second);
        let is_due = battle.unit(self.officer).is_on_field()
            && self.followed.replace(second) != Some(second);
        let Some(field) = is_due.then(|| battle.field_known_to(self.officer)).flatten() else {
            return false;
        };
        let (before, own) =
            (self.counts(), self.field.friends.iter().filter(|it| it.is_under_his_command));
        self.lost.extend(own.filter(|_| is_later).filter_map(|it| Some((it.shape.group?, second))));
        self.lost.retain(|&(group, since)| {
            since <= second && field.friends.iter().all(|it| it.shape.group != Some(group))
        });
        self.field = field;
        let now = self.counts();
        now[0] > before[0] || now[1] != before[1] || now[2] > before[2]
    }

    pub fn refresh(&mut self, battle: &Battle) {
        let (own, second) = (battle.unit(self.officer), battle.tick() / battle.tick_rate());
        (self.has_fallen, self.position) = (!own.is_on_field(), own.position);
        self.follow(battle);
        if self.has_fallen || self.dated.replace(second) == Some(second) {
            return;
        }
        let (Some(seen), field) = (battle.observe(self.officer), &self.field) else { return };
        let friends: Vec<_> = field.friends.iter().map(|it| it.shape).collect();
        self.men.clear();
        for (units, bodies, side) in [
            (&seen.subordinates, &friends, own.side),
            (&seen.enemies, &field.enemies, own.side.enemy()),
        ] {
            let is_in = |at: Vec2, body: &KnownBody| {
                is_block(body) && body.nearest_point(at).distance(at) < 6.0
            };
            let sample = units.iter().step_by(units.len().div_ceil(MOST_MEN).max(1));
            let apart = sample.filter(|it| !bodies.iter().any(|body| is_in(it.position, body)));
            self.men.extend(apart.map(|it| LoneMan { at: it.position, side, age: it.age }));
        }
        let (land, sight) =
            (&battle.terrain().land, battle.scenario().settings.army(own.side).kinds());
        let sight = sight.map(|it| it.sight).fold(f32::MAX, f32::min);
        let counts =
            (land.size / land.size.max_element() * SAMPLES).as_uvec2().max(UVec2::splat(2));
        let own_sight = battle.sight_of(self.officer);
        let is_seen = |index: u32| {
            let point = uvec2(index % counts.x, index / counts.x).as_vec2()
                / (counts - 1).as_vec2()
                * land.size;
            let eyes =
                friends.iter().filter(|it| is_block(it)).map(|it| (it.nearest_point(point), sight));
            let mut eyes = [(own.position, own_sight)].into_iter().chain(eyes);
            eyes.any(|(eye, sight)| {
                eye.distance(point) <= sight && land.is_visible(eye, sight, point)
            })
        };
        self.in_sight = (counts, (0..counts.element_product()).map(is_seen).collect());
        self.knows_enemy_base = seen.enemy_base.is_some();
    }

    /// Only his own doings are in his log.
    pub fn knows(&self, entry: &LogEntry) -> bool {
        use EventKind::*;
        match entry.event.kind {
            CourierSent { sender, .. } => sender == self.officer,
            Decision { .. }
            | ManoeuvreDeclined { .. }
            | NewOrders { .. }
            | OrderImpossible { .. }
            | Forfeit { .. }
            | Horn { .. }
            | CallToArms
            | Advance
            | Charge
            | Rally
            | Recall { .. }
            | Retreat { .. }
            | Collapse { .. }
            | Succession => entry.event.unit == Some(self.officer),
            _ => false,
        }
    }

    /// The men of his own that he believes to stand, and the enemies that he has word of.
    pub fn strengths(&self) -> [u32; 2] {
        let friends = self.field.friends.iter().map(|it| it.shape.count).sum::<f32>();
        [friends, self.field.enemies.iter().map(|it| it.count).sum()].map(|it| it as u32)
    }
}

/// Whether its men are believed to stand near enough together to be drawn as one.
pub fn is_block(body: &KnownBody) -> bool {
    body.count >= 3.0 && 4.0 * body.half.element_product() < 30.0 * body.count
}
