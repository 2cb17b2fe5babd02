//! Each body that has missiles and a mark looses them.

use super::{
    body::{BodyState, Face},
    state::{Field, FieldEvent, FieldRules},
};
use crate::laws::{vigour, volley};

/// A rank can shoot over those before it for each this many metres of its weapon's range.
const OVERHEAD: f32 = 8.0;
/// The share of them who dare to, with the enemy a few paces off.
const IN_A_LULL: f32 = 0.2;
/// The order that one missile for each man costs.
pub const FLINCHING: f32 = 0.2;
/// The cosine of the widest angle from which a shield still covers a man.
const SHIELDED: f32 = 0.3;

/// The missiles that can be brought up from the baggage for each shooter in a second.
const BROUGHT_UP: f32 = 0.025;

impl Field {
    pub(super) fn resupply(&mut self, rules: FieldRules, seconds: f32) {
        for body in self.bodies.iter_mut().filter(|it| it.state == BodyState::Formed) {
            let spare = rules.settings.army(body.side).spare_missiles.unwrap_or(0) as f32
                - self.handed_out[body.side];
            let Some(missiles) = body
                .troops
                .missiles
                .filter(|_| spare > 0.0 && body.troops.is_light() && !body.is_engaged())
            else {
                continue;
            };
            let each = (BROUGHT_UP * seconds).min(missiles.ammunition - body.ammunition);
            self.handed_out[body.side] += each * missiles.share * body.men();
            body.ammunition += each;
        }
    }

    pub(super) fn shoot(&mut self, rules: FieldRules, seconds: f32) {
        let Self { bodies, outlines, events, has_no_wounds, .. } = self;
        for own in outlines.iter().filter(|it| it.state == BodyState::Formed) {
            let Some(mark) = bodies[usize::from(own.friend.id)].mark else { continue };
            let [body, target] = bodies
                .get_disjoint_mut([own.friend.id, mark].map(usize::from))
                .expect("they are enemies");
            let Some(missiles) =
                body.troops.missiles.filter(|_| body.ammunition > 0.0 && target.is_on_field())
            else {
                continue;
            };
            // Riders can shoot as they go, even behind them.
            let is_busy = (body.is_turned_away && !body.troops.is_mounted()) || body.is_filing();
            let (aimed_at, mut loosed) = (&outlines[usize::from(mark)], 0.0);
            for section in body.manned().filter(|it| !it.is_in_bout() && !is_busy) {
                let from = section.stretch.centre();
                let distance = |it: &&super::outline::SectionOutline| {
                    it.ground.nearest_point(from).distance(from)
                };
                let Some(nearest) =
                    aimed_at.sections.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))
                else {
                    break;
                };
                let range = rules.land.missile_range(from, nearest.ground.centre, missiles.range);
                if distance(&nearest) > range {
                    continue;
                }
                let able =
                    (missiles.range / OVERHEAD / section.ranks(body.layout.spacing().y)).min(1.0);
                let able = able * if section.is_in_contact() { IN_A_LULL } else { 1.0 };
                let each = (able * vigour(section.fatigue) * seconds / missiles.reload)
                    .min(body.ammunition);
                let shots = each * missiles.share * section.men;
                loosed += shots;

                // They fall along all of the enemy's front that is in range.
                let in_range = aimed_at.sections.iter().filter(|it| distance(it) <= range);
                let share = (in_range.clone().count() as f32).recip();
                for it in in_range {
                    let struck = &target.sections[usize::from(it.index)];
                    let is_faced =
                        struck.guard().dot((from - it.ground.centre).normalize_or_zero())
                            > SHIELDED;
                    let mut fighter = target.fighter(struck, Face::Front);
                    fighter.is_outflanked = !is_faced || target.is_turned_away;
                    let result = volley(&missiles, shots * share, distance(&it) / range, &fighter);
                    let struck = &mut target.sections[usize::from(it.index)];
                    let flinch = rules.settings.fight.harassment * FLINCHING * result.hits
                        / (struck.men * target.troops.arms.health / 100.0).max(1.0);
                    struck.order = (struck.order - flinch).max(0.0);
                    struck.lose(f32::from(!*has_no_wounds) * result.kills.min(struck.men), 0.0);
                    target.hits += result.hits;
                }
            }
            if loosed > 0.0 {
                body.ammunition =
                    (body.ammunition - loosed / (missiles.share * body.men())).max(0.0);
                body.ammunition *= f32::from(body.ammunition > 0.01);
                (target.shot_from, target.killer) =
                    (Some((own.friend.footprint.centre, self.seconds)), Some(own.friend.id));
                events.push((own.friend.id, FieldEvent::Shot(mark, loosed)));
            }
        }
    }
}
