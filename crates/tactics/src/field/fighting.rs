//! Applies the laws of the melee to each place where enemies touch, and those of the pursuit to
//! each crowd of fugitives.

use bevy_math::FloatExt;

use super::{
    body::{BodyState, Engagement, Face, FieldBody, Flanker, Section},
    contact::{Contact, ContactEnd, REACH},
    state::{Field, FieldEvent, FieldRules},
};
use crate::{
    laws::{balks, cut_down, exchange, giving_up, impact, is_pierced, lull_kills, mingle},
    rng::RngPurpose,
};

/// The standard deviation of what one bout adds to a stretch's edge.
pub const BOUT_LUCK: f32 = 0.08;
/// Men with this much of an edge give the enemy no time to draw breath.
const UPPER_HAND: f32 = 0.9;
/// A charge strikes with at least this much impetus.
const LEAST_IMPETUS: f32 = 0.2;
/// The share of a bout's deaths that there are where horse have pulled up short.
pub const AT_BAY: f32 = 0.5;
/// An enemy of fewer ranks than this is less feared on a flank.
pub const MENACING: f32 = 6.0;
/// How crowded men are who are pressed on two opposite faces, on two neighbouring ones, and in a gap.
const BETWEEN: f32 = 0.7;
const CORNERED: f32 = 0.25;
pub const FUNNELLED: f32 = 0.4;
/// The seconds that a crush takes to build up or to ease.
const CRUSH_BUILDS: f32 = 60.0;
/// The seconds in which a stretch that is not in a bout makes good most of what it was driven.
pub const STEADIES: f32 = 400.0;
/// The share of a pierced stretch who are cut down. The rest are pushed in among their neighbours.
const CUT_THROUGH: f32 = 0.12;
/// Fugitives are caught from no farther than this, in metres.
const CATCHING: f32 = 50.0;
/// A body says that it has clashed only after it has been this many seconds out of a fight.
const APART: f32 = 120.0;
/// It says that it is outflanked after so many steps of that.
const NO_MERE_BRUSH: u32 = 10;

impl Section {
    /// The metres of one face.
    fn length_of(&self, face: Face) -> f32 {
        if matches!(face, Face::Left | Face::Right) {
            self.stretch.depth
        } else {
            self.stretch.width
        }
    }

    fn draw_breath(&mut self, rules: FieldRules, key: [u32; 3], seconds: f32) {
        let fight = &rules.settings.fight;
        let share = (self.engagement.in_bout / self.stretch.width).min(1.0);
        (self.exertion.fighting, self.exertion.is_in_contact) = (share, self.is_in_contact());
        self.wind = match self.is_in_bout() {
            _ if fight.lull == 0.0 => 1.0,
            true => {
                (self.wind - share.sqrt() * seconds / fight.bout * (1.0 + self.fatigue)).max(0.0)
            }
            false => (self.wind + seconds / fight.lull).min(1.0),
        };
        let was_willing = self.is_willing;
        self.is_willing = self.wind >= 1.0 || (was_willing && self.wind > 0.0);
        if self.is_willing && (!was_willing || (self.luck == 0.0 && self.is_in_contact())) {
            self.luck = fight.luck * BOUT_LUCK * rules.rng.deviate(RngPurpose::Field, key);
        }
        if !self.is_in_bout() {
            self.driven -= self.driven * seconds / STEADIES;
        }
    }

    /// Men turn to an enemy on their flank or behind them only if they have none in front.
    fn face_the_enemy(&mut self, seconds_to_turn: f32, seconds: f32) {
        let touching = self.engagement.touching;
        let faces = [Face::Front, Face::Left, Face::Right, Face::Rear];
        let wanted = match touching[self.guarded as usize] > 0.0 {
            true => self.guarded,
            false => {
                faces.into_iter().find(|&it| touching[it as usize] > 0.0).unwrap_or(Face::Front)
            }
        };
        self.beset = if wanted == self.guarded { 0.0 } else { self.beset + seconds };
        if self.beset >= seconds_to_turn {
            (self.guarded, self.beset) = (wanted, 0.0);
        }
        self.exertion.is_outflanked =
            faces.iter().any(|&it| it != self.guarded && touching[it as usize] > 0.0);
    }

    fn feel_the_crush(&mut self, rules: FieldRules, seconds: f32) {
        let [front, left, rear, right] = self.engagement.touching.map(|it| it > 0.0);
        let pressed = match () {
            _ if (front && rear) || (left && right) => BETWEEN,
            _ if (front || rear) && (left || right) => CORNERED,
            _ => 0.0,
        };
        let crush = (pressed + FUNNELLED * (1.0 - self.squeeze().recip())).min(1.0);
        let crush = rules.settings.fight.crowding * crush.max(f32::from(self.is_cut_off) * BETWEEN);
        self.crowding = self.crowding.lerp(crush, seconds / CRUSH_BUILDS);
    }
}

impl FieldBody {
    /// Whether that has ever been news.
    pub(super) fn is_outflanked(&self) -> bool {
        self.outflanked_by.iter().any(|it| it.steps >= NO_MERE_BRUSH)
    }

    /// Counts each step in which an enemy is on its flank or rear. Returns whether that has just become news.
    fn note_flank(&mut self, (body, is_behind): (u16, bool), now: f32) -> bool {
        let is_he = |it: &Flanker| it.body == body && it.is_behind == is_behind;
        let known = self.outflanked_by.iter().position(is_he).unwrap_or_else(|| {
            self.outflanked_by.push(Flanker { body, is_behind, steps: 0, last: f32::MIN });
            self.outflanked_by.len() - 1
        });
        let Flanker { steps, last, .. } = &mut self.outflanked_by[known];
        let is_new = std::mem::replace(last, now) < now;
        *steps += u32::from(is_new);
        is_new && *steps == NO_MERE_BRUSH
    }

    /// Opens a gap where a stretch has been driven too far for its depth. Returns whether one has.
    fn give_way(&mut self, rules: FieldRules, cut_down: f32) -> bool {
        let front = self.layout.spacing().y;
        let is_through = |it: &Section| {
            it.is_manned()
                && it.is_in_bout()
                && is_pierced(&rules.settings.fight, &self.troops, it.ranks(front), it.driven)
        };
        let Some(gap) = self.sections.iter().position(is_through) else { return false };
        let others =
            (0..self.sections.len()).filter(|&it| it != gap && self.sections[it].is_manned());
        let Some(beside) = others.min_by_key(|it| it.abs_diff(gap)) else { return false };
        let section = &mut self.sections[gap];
        section.lose(cut_down * section.men, 0.0);
        section.engagement = Engagement::default();
        let (men, beside) = (std::mem::take(&mut section.men), &mut self.sections[beside]);
        beside.order *= beside.men / (beside.men + men);
        beside.men += men;
        true
    }
}

impl Field {
    fn section(&self, end: ContactEnd) -> &Section {
        &self.bodies[usize::from(end.body)].sections[usize::from(end.section)]
    }

    fn section_mut(&mut self, end: ContactEnd) -> &mut Section {
        &mut self.bodies[usize::from(end.body)].sections[usize::from(end.section)]
    }

    fn fight_out(&mut self, rules: FieldRules, Contact { ends, length }: Contact, seconds: f32) {
        let (fight, sections) = (&rules.settings.fight, ends.map(|it| self.section(it)));
        let bodies = ends.map(|it| &self.bodies[usize::from(it.body)]);
        // No more men can get at a face than it has room for.
        let room = |at: usize| {
            sections[at].length_of(ends[at].face)
                / sections[at].engagement.touching[ends[at].face as usize]
        };
        let length = length * room(0).min(room(1)).min(1.0);
        let centres = sections.map(|it| it.stretch.centre());
        let fighters = [0, 1].map(|at| {
            let slope = rules.land.height_damage_factor(centres[at], centres[1 - at]);
            crate::laws::Fighter { slope, ..bodies[at].fighter(sections[at], ends[at].face) }
        });
        let is_balked =
            [0, 1].map(|at| balks(fight, &fighters[at], &fighters[1 - at], bodies[1 - at].nerve()));
        let result = exchange(fight, &fighters[0], &fighters[1]);
        let edges = [result.edge, -result.edge];
        let presses = |at: usize| {
            let has_upper_hand = edges[at] > UPPER_HAND || fighters[1 - at].is_outflanked;
            sections[at].is_willing && (sections[1 - at].is_willing || has_upper_hand)
        };
        let is_bout =
            presses(0) || presses(1) || mingle(fight, fighters[0].troops, fighters[1].troops);
        let impacts = [0, 1].map(|at| {
            let strikes = ends[at].face == Face::Front
                && !is_balked[at]
                && sections[at].impetus >= LEAST_IMPETUS;
            strikes.then(|| impact(fight, &fighters[at], &fighters[1 - at], sections[at].impetus))
        });

        let menace = fighters.map(|it| (it.troops.substance(fight, it.ranks) / MENACING).min(1.0));
        let is_at_bay = is_balked.contains(&true);
        for (own, other) in [(0, 1), (1, 0)] {
            let rate = result.kills[other] * if is_at_bay { AT_BAY } else { 1.0 };
            let deaths = seconds * if is_bout { rate } else { lull_kills(rate) };
            let lethal = f32::from(!self.has_no_wounds) * length;
            let section = self.section_mut(ends[own]);
            let struck = (length / section.length_of(ends[own].face)).min(1.0);
            section.lose(
                (lethal * (deaths + impacts[other].map_or(0.0, |it| it.kills))).min(section.men),
                0.0,
            );
            section.order =
                (section.order - struck * impacts[other].map_or(0.0, |it| it.order_lost)).max(0.0);
            let engagement = &mut section.engagement;
            engagement.is_balked |= is_balked[own];
            engagement.pressed[ends[own].face as usize] += length * menace[other];
            if is_bout {
                engagement.in_bout += length;
                // Horse that have pulled up short drive nobody back.
                let edge =
                    if is_at_bay && !is_balked[own] { edges[own].max(0.0) } else { edges[own] };
                engagement.edge += f32::from(ends[own].face == Face::Front) * length * edge;
            }
            self.bodies[usize::from(ends[own].body)].killer = Some(ends[other].body);
        }
    }

    pub(super) fn fight(&mut self, rules: FieldRules, seconds: f32) {
        for section in self.bodies.iter_mut().flat_map(|it| &mut it.sections) {
            section.engagement = Engagement::default();
        }
        let contacts = std::mem::take(&mut self.contacts);
        for &Contact { ends, length } in &contacts {
            for (own, other) in [(ends[0], ends[1]), (ends[1], ends[0])] {
                let engagement = &mut self.section_mut(own).engagement;
                engagement.touching[own.face as usize] += length;
                engagement.foe = Some((other.body, other.section));
                let is_struck = own.face != Face::Front
                    && length >= (self.section(own).length_of(own.face) / 2.0).min(2.0 * REACH);
                let blow = (other.body, own.face == Face::Rear);
                if is_struck && self.bodies[usize::from(own.body)].note_flank(blow, self.seconds) {
                    self.events.push((own.body, FieldEvent::Outflanked(blow.0, blow.1)));
                }
            }
        }
        contacts.iter().for_each(|&contact| self.fight_out(rules, contact, seconds));
        self.contacts = contacts;

        for (body, index) in
            self.bodies.iter_mut().zip(0u16..).filter(|it| it.0.state == BodyState::Formed)
        {
            if body.is_engaged() && body.last_fought + APART < self.seconds - seconds {
                self.events.push((index, FieldEvent::Clashed));
                body.sections.iter_mut().for_each(|it| it.ground_lost = 0.0);
            }
            if body.is_engaged() {
                body.last_fought = self.seconds;
            }
            let to_turn =
                2.0 * rules.settings.army(body.side).formation.about_turn / body.troops.drill;
            for (section, number) in body.sections.iter_mut().zip(0..).filter(|it| it.0.is_manned())
            {
                section.draw_breath(rules, [index.into(), number, self.steps], seconds);
                section.face_the_enemy(to_turn, seconds);
                section.feel_the_crush(rules, seconds);
                if section.is_in_contact() {
                    section.impetus = 0.0;
                }
            }
            if body.give_way(rules, f32::from(!self.has_no_wounds) * CUT_THROUGH) {
                self.events.push((index, FieldEvent::Pierced));
            }
        }
    }

    /// Each stretch that has nobody to fight catches those of the nearest crowd before it.
    pub(super) fn catch_fugitives(&mut self, rules: FieldRules, seconds: f32) {
        let Self { bodies, outlines, .. } = self;
        for own in outlines.iter().filter(|it| it.state == BodyState::Formed && !it.is_turned_away)
        {
            let near = own.near.iter().map(|&it| &outlines[usize::from(it)]);
            let beaten = near.filter(|it| it.side != own.side && it.is_open_to_pursuit);
            let crowds =
                beaten.flat_map(|body| body.sections.iter().map(move |it| (body.friend.id, it)));
            for chaser in &own.sections {
                let front = chaser.ground.centre + chaser.ground.facing * chaser.ground.half.x;
                let gaps = crowds
                    .clone()
                    .map(|(body, it)| (it.ground.nearest_point(front).distance(front), body, it));
                let Some((gap, body, crowd)) = gaps.min_by(|a, b| a.0.total_cmp(&b.0)) else {
                    break;
                };
                let [hunter, prey] = bodies
                    .get_disjoint_mut([own.friend.id, body].map(usize::from))
                    .expect("they are enemies");
                let chasing = &hunter.sections[usize::from(chaser.index)];
                if gap > CATCHING
                    || chasing.engagement.foe.is_some_and(|it| it.0 != body)
                    || !rules.land.is_passable(front, crowd.ground.nearest_point(front), CATCHING)
                {
                    continue;
                }
                let (morale, running) = (
                    &rules.settings.army(own.side).morale,
                    &mut prey.sections[usize::from(crowd.index)],
                );
                let caught = cut_down(
                    &rules.settings.fight,
                    (&hunter.troops, chasing.men),
                    (&prey.troops, running.men),
                    gap,
                    self.seconds
                        - if prey.state == BodyState::Broken {
                            prey.since
                        } else {
                            prey.last_fought
                        },
                );
                running.lose(
                    (morale.pursuit_damage * caught * seconds).min(running.men),
                    morale.quarter,
                );
                if running.is_cut_off {
                    running.lose(
                        (giving_up(running.men) * seconds).min(running.men),
                        f32::from(morale.quarter > 0.0),
                    );
                }
                prey.killer = Some(own.friend.id);
            }
        }
    }
}
