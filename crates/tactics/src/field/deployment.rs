//! Puts a scenario's bodies on the field.

use bevy_math::ops;
use warhive_scenario::{OrderOfBattle, Post, Scenario, Side};

use super::{
    body::{BodyOrder, BodyState, FieldBody, Progress, Section, Traffic},
    state::{Field, FieldRules},
};
use crate::{laws::Troops, rng::RngPurpose};

/// The standard deviations of the temper that a whole army shares, and of each body's own.
pub const ARMY_TEMPER: f32 = 0.12;
pub const BODY_TEMPER: f32 = 0.045;
/// An officer is this many times as likely to fall as one of his men.
const OFFICERS_RISK: f32 = 2.0;

impl FieldRules<'_> {
    /// The men that a body will have lost when its next officer falls, if it has lost so many now.
    pub(super) fn next_officer_falls(&self, body: &FieldBody, lost: f32) -> f32 {
        let lot = self.lot([body.side as u32, body.group.into(), body.officer_falls.to_bits()]);
        lost - ops::ln(1.0 - lot) * body.mustered / OFFICERS_RISK
    }
}

fn bodies_of(rules: FieldRules, side: Side, deployed: &OrderOfBattle) -> Vec<FieldBody> {
    let (fight, kinds) =
        (&rules.settings.fight, Vec::from_iter(rules.settings.army(side).kinds().cloned()));
    let mut counts = vec![vec![0; kinds.len()]; deployed.groups.len()];
    for unit in &deployed.units {
        unit.group
            .into_iter()
            .for_each(|it| counts[usize::from(it)][usize::from(unit.kind)] += unit.men);
    }
    let temper = |of: u32| fight.luck * rules.rng.deviate(RngPurpose::Temper, [side as u32, of, 0]);
    let bodies = deployed.groups.iter().zip(counts).zip(0..).map(|((group, counts), index)| {
        let (layout, men) =
            (group.layout.expect("it is a battle of bouts"), counts.iter().sum::<u32>() as f32);
        let troops = Troops::of(fight, &kinds, &counts, layout.room);
        let mut body = FieldBody {
            side,
            group: index,
            troops,
            mustered: men,
            state: match () {
                _ if men == 0.0 => BodyState::Gone,
                _ if group.arrives > 0.0 => BodyState::Awaited,
                _ => BodyState::Formed,
            },
            since: group.arrives,
            layout,
            centre: group.centre,
            facing: group.facing,
            files: layout.files,
            files_in_line: None,
            sections: [Section { men, wind: 1.0, ..Default::default() }].into_iter().collect(),
            formings: 0,
            earlier_toll: Default::default(),
            order: BodyOrder::Halt,
            progress: Progress::Underway,
            impulse: None,
            column: None,
            traffic: Traffic { settled: Some(0), ..Default::default() },
            turning_until: 0.0,
            at_grips: 0.0,
            last_fought: f32::MIN,
            last_pursued: f32::MIN,
            called_off: None,
            is_bent: false,
            is_turned_away: false,
            speed_factor: 1.0,
            temper: (ARMY_TEMPER * temper(u32::MAX) + BODY_TEMPER * temper(index.into())).max(-0.8),
            strains: Default::default(),
            support: 0.0,
            is_wavering: false,
            mourns_general: false,
            officer_falls: 0.0,
            leaderless_until: if rules.settings.has_officers(side) { 0.0 } else { f32::MAX },
            hits: 0.0,
            shot_from: None,
            killer: None,
            ammunition: troops.missiles.map_or(0.0, |it| it.ammunition),
            mark: None,
            seen: Vec::new(),
            has_seen: Vec::new(),
            nearest_enemy: None,
            flight_seen: [0.0; 2],
            seen_to_run: Vec::new(),
            outflanked_by: Vec::new(),
        };
        if men > 0.0 {
            body.form(layout.shape, layout.files, 1.0);
        }
        body.officer_falls = rules.next_officer_falls(&body, 0.0);
        body
    });
    bodies.collect()
}

impl Field {
    /// Has a body start from another place, or on another front. It is for before the first step.
    pub fn station(&mut self, index: usize, post: Post) {
        let body = &mut self.bodies[index];
        post.frontage.into_iter().for_each(|it| body.want_frontage(it));
        (body.centre, body.facing) = (post.at, post.facing.normalize());
        body.form(body.layout.shape, body.files, 1.0);
        self.take_outlines();
    }

    pub fn deploy(scenario: &Scenario, rules: FieldRules) -> Self {
        let sides = Side::BOTH.map(|side| bodies_of(rules, side, &scenario.orders_of_battle[side]));
        let mut field = Self { bodies: sides.concat(), ..Self::default() };
        field.take_outlines();
        field.look(rules);
        field
    }
}
