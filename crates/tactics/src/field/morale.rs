//! A body wavers, breaks and rallies as one.

use bevy_math::FloatExt;
use warhive_scenario::Side;

use super::{
    body::{BodyOrder, BodyState, Face, FieldBody, Impulse, Section},
    state::{Field, FieldEvent, FieldRules},
};
use crate::laws::{Ordeal, Strain};

/// A wavering body steadies this far above where it began to, so that it does not dither.
const STEADYING: f32 = 0.1;
/// What a flank counts for that the men have turned to face, and what an enemy behind them does.
pub const FACED: f32 = 0.3;
pub const BEHIND: f32 = 1.3;
/// What a gap in its line counts for, against as much of it outflanked.
pub const PIERCED: f32 = 3.2;
/// Two stretches have lost all touch when they are this many metres clear of each other.
const TORN_APART: f32 = 40.0;
/// That counts for so many gaps.
const TORN: f32 = 1.5;
/// In a body of more ranks than this, many are too far from a flank to feel it.
pub const FEELS_A_FLANK: f32 = 8.0;
/// The seconds for which a body has no officer after one has fallen.
const LEADERLESS: f32 = 180.0;
/// It runs for at least this many seconds, and rallies within this many metres of friends who stand.
const RUNS_FOR: f32 = 90.0;
const BEHIND_FRIENDS: f32 = 400.0;

/// The order with which it rallies.
const RALLIED: f32 = 0.4;
/// Those within this many metres of an enemy who runs may go after him, for so many seconds.
const TEMPTED: f32 = 25.0;
pub const CHASE: f32 = 420.0;
/// One who has not broken must be this share of their number.
const WORTH_A_CHASE: f32 = 0.2;
/// The most order that they then have.
const OUT_OF_RANKS: f32 = 0.45;
/// Men who have been shot at past their patience charge for this many seconds.
pub const GOADED_FOR: f32 = 180.0;

impl Section {
    /// How far it is fought from where it does not want to be, from 0 to a little over 1.
    fn outflanking(&self, ranks: f32) -> f32 {
        let felt = |face: Face| {
            let share = self.engagement.pressed[face as usize]
                / if face == Face::Rear { self.stretch.width } else { self.stretch.depth };
            share.min(1.0)
                * if face == self.guarded { FACED } else { 1.0 }
                * if face == Face::Rear { BEHIND } else { 1.0 }
        };
        let worst = [Face::Left, Face::Rear, Face::Right].into_iter().map(felt).fold(0.0, f32::max);
        worst * (FEELS_A_FLANK / ranks).min(1.0).sqrt()
    }
}

impl FieldBody {
    /// The share of its line that has been driven clean out of touch with the stretch beside it.
    fn torn(&self) -> f32 {
        let tear = |pair: &[Section]| {
            let (a, b) = (&pair[0], &pair[1]);
            let apart =
                (a.ground_lost - b.ground_lost).abs() - a.stretch.depth.max(b.stretch.depth);
            f32::from(a.is_manned() && b.is_manned())
                * a.share
                * (apart / TORN_APART).clamp(0.0, 1.0)
        };
        self.sections.windows(2).map(tear).sum()
    }

    fn ordeal(&self, rules: FieldRules, is_in_danger: bool) -> Ordeal {
        let (toll, front) = (self.toll(), self.layout.spacing().y);
        let lasting = Ordeal {
            lost: (toll.dead + toll.captured) / self.mustered,
            fatigue: self.mean(|it| it.fatigue),
            mourns_general: self.mourns_general,
            hits: self.hits / (self.men() * self.troops.arms.health / 100.0).max(1.0),
            ..Default::default()
        };
        if self.state == BodyState::Broken {
            return lasting;
        }

        let gaps: f32 = self.sections.iter().filter(|it| !it.is_manned()).map(|it| it.share).sum();
        let struck_in_the_back = f32::from(self.is_turned_away && !self.troops.is_mounted())
            * self.mean(|it| it.is_in_contact().into());
        Ordeal {
            disorder: f32::from(is_in_danger) * (1.0 - self.mean(|it| it.order)),
            substance: self
                .troops
                .substance(&rules.settings.fight, self.mean(|it| it.ranks(front))),
            engaged: self.mean(|it| it.is_in_contact().into()),
            outflanked: match self.is_engaged() {
                true => {
                    self.mean(|it| it.outflanking(it.ranks(front))).max(struck_in_the_back)
                        + PIERCED * (gaps + TORN * self.torn())
                }
                false => 0.0,
            },
            flight: self.flight_seen[0],
            given: self.mean(|it| it.exertion.given),
            ..lasting
        }
    }

    fn break_up(&mut self, now: f32) {
        (self.state, self.since, self.is_turned_away) = (BodyState::Broken, now, true);
        (self.column, self.impulse, self.traffic, self.mark) =
            (None, None, Default::default(), None);
        for section in &mut self.sections {
            (section.order, section.engagement, section.is_cut_off) =
                (0.0, Default::default(), false);
        }
    }
}

impl FieldRules<'_> {
    fn restraint(&self, side: Side) -> f32 {
        self.settings.doctrine(side).map_or(1.0, |it| it.restraint)
    }
}

impl Field {
    fn may_rally(&self, rules: FieldRules, index: usize) -> bool {
        let (body, own) = (&self.bodies[index], &self.outlines[index]);
        let morale = &rules.settings.army(body.side).morale;
        let is_ready = self.seconds - body.since >= RUNS_FOR / body.troops.drill
            && body.nerve() > morale.rally_above
            && self.seconds >= body.leaderless_until
            && body.order != BodyOrder::Retire
            && body.toll().fled == 0.0;
        let standing_within = |side, metres| {
            let mut seen = body.seen.iter().map(|&it| &self.outlines[usize::from(it)]);
            seen.any(|it| it.side == side && it.state == BodyState::Formed && own.gap(it) <= metres)
        };
        is_ready
            && standing_within(body.side, BEHIND_FRIENDS)
            && !standing_within(body.side.enemy(), morale.danger_range)
    }

    /// Those who were fighting a body that has turned and run go after it, unless they can be held.
    fn tempt_to_pursue(&mut self, rules: FieldRules, running: usize) {
        let (runner, has_broken) =
            (&self.outlines[running], self.bodies[running].state == BodyState::Broken);
        for &index in &runner.near {
            let (body, own) =
                (&mut self.bodies[usize::from(index)], &self.outlines[usize::from(index)]);
            let others = body
                .manned()
                .filter(|it| it.engagement.foe.is_some_and(|foe| foe.0 != runner.friend.id));
            let fights_another = 4 * others.count() >= body.manned().count();
            let is_free = body.side != runner.side
                && body.state == BodyState::Formed
                && !fights_another
                && (runner.men >= WORTH_A_CHASE * own.men || has_broken)
                && body.impulse.is_none()
                && !body.is_retiring()
                && !body.can_shoot();
            if is_free
                && own.gap(runner) <= TEMPTED
                && rules.lot([index.into(), running as u32, self.steps])
                    > f32::from(self.seconds >= body.leaderless_until)
                        * body.troops.obedience(rules.restraint(body.side))
            {
                body.impulse = Some((Impulse::Pursue, self.seconds + CHASE));
                body.sections.iter_mut().for_each(|it| it.order = it.order.min(OUT_OF_RANKS));
                let is_news =
                    std::mem::replace(&mut body.last_pursued, self.seconds) + CHASE < self.seconds;
                self.events.extend(is_news.then_some((index, FieldEvent::Pursued)));
            }
        }
    }

    pub(super) fn weigh_morale(&mut self, rules: FieldRules, seconds: f32) {
        let (fight, now) = (&rules.settings.fight, self.seconds);
        for index in 0..self.bodies.len() {
            let (body, own) = (&mut self.bodies[index], &self.outlines[index]);
            if !body.is_on_field() {
                continue;
            }
            let morale = &rules.settings.army(body.side).morale;
            let is_in_danger =
                body.seen.iter().map(|&it| &self.outlines[usize::from(it)]).any(|it| {
                    it.side != own.side
                        && it.state == BodyState::Formed
                        && !it.is_turned_away
                        && own.friend.is_within(morale.danger_range, &it.friend)
                });
            let ordeal = body.ordeal(rules, is_in_danger);
            let mut record = |event| self.events.push((index as u16, event));
            body.hits = 0.0;
            if ordeal.lost * body.mustered >= body.officer_falls
                && rules.settings.has_officers(body.side)
            {
                body.officer_falls = rules.next_officer_falls(body, ordeal.lost * body.mustered);
                body.lose_officer(
                    morale.captain_death * f32::from(morale.enabled),
                    now + LEADERLESS,
                );
                record(FieldEvent::OfficerFell);
            }
            let is_feigning = (matches!(body.order, BodyOrder::Flee(_)) || body.is_falling_back())
                && body.is_turned_away
                && !own.is_turned_away;
            if morale.enabled {
                body.strains.endure(fight, morale, &ordeal, seconds);
                let has_general = self.generals[body.side].is_some_and(|it| {
                    own.friend.footprint.nearest_point(it).distance(it) <= morale.general_range
                });
                let support = f32::from(has_general) * morale.general_near
                    + morale.enemy_flight * body.flight_seen[1];
                body.support = body.support.lerp(support, seconds / (seconds + morale.reaction));
            }
            if self.has_no_strain {
                body.strains.keep_only_shocks();
                body.support = 0.0;
            }

            let (nerve, cause) = (body.nerve(), body.strains.worst());
            // However worn they are, men do not run with nothing to run from.
            let has_cause = is_in_danger
                || body.is_engaged()
                || ordeal.hits > 0.0
                || body.flight_seen[0] > body.flight_seen[1];
            let breaks =
                morale.enabled && body.state == BodyState::Formed && nerve <= 0.0 && has_cause;
            if breaks {
                body.break_up(now);
                *body.strains.of(Strain::Shaken) += morale.shaken;
                record(FieldEvent::Broke(cause));
            } else if body.state == BodyState::Formed {
                let was_wavering = body.is_wavering;
                body.is_wavering = morale.enabled
                    && has_cause
                    && nerve < morale.waver_below + STEADYING * f32::from(was_wavering);
                if body.is_wavering && !was_wavering {
                    record(FieldEvent::Wavered(cause));
                }

                let patience = body.troops.patience(rules.restraint(body.side));
                if *body.strains.of(Strain::Missiles) > patience
                    && !body.can_shoot()
                    && !body.is_wavering
                    && !body.is_turned_away
                {
                    body.impulse.get_or_insert((Impulse::Charge, now + GOADED_FOR));
                }
            } else if self.may_rally(rules, index) {
                let (body, ground) =
                    (&mut self.bodies[index], self.outlines[index].friend.footprint);
                (body.state, body.is_turned_away, body.centre) =
                    (BodyState::Formed, false, rules.land.nearest_open(ground.centre, 1.0));
                body.form(body.layout.shape, body.files * body.men() / body.mustered, RALLIED);
                body.turning_until = now + RUNS_FOR / body.troops.drill;
                self.events.push((index as u16, FieldEvent::Rallied));
            }
            if breaks || is_feigning {
                self.tempt_to_pursue(rules, index);
            }
        }
    }
}

impl FieldBody {
    /// `strain` is what that does to its nerve. It has no other until this second.
    pub fn lose_officer(&mut self, strain: f32, until: f32) {
        *self.strains.of(Strain::CaptainLost) += strain;
        self.leaderless_until = self.leaderless_until.max(until);
    }
}

#[cfg(test)]
mod tests {
    use warhive_scenario::Scenario;

    use super::*;
    use crate::rng::RandomStreams;

    #[test]
    fn a_line_is_torn_only_where_a_stretch_is_driven_clear_of_its_neighbours() {
        let army = "(units: [(role: Hoplite, count: 9000)])";
        let text = format!("(opening: Pitched, defenders: {army}, aggressors: {army})");
        let scenario = Scenario::parse("a test", &text, &[]).unwrap();
        let (settings, land, rng) =
            (&*scenario.settings, &scenario.field.land, RandomStreams { seed: 1 });
        let rules = FieldRules { settings, land, rng, homes: Default::default() };
        let mut body = Field::deploy(&scenario, rules).bodies.remove(0);
        body.sections.iter_mut().for_each(|it| it.ground_lost = 100.0);
        assert_eq!(body.torn(), 0.0);
        body.sections[1].ground_lost += body.sections[1].stretch.depth - 1.0;
        assert_eq!(body.torn(), 0.0);
        body.sections[1].ground_lost += 100.0;
        assert_eq!(body.torn(), body.sections[0].share + body.sections[1].share);
    }
}
