//! Morale. What a unit sees and suffers wears on it, until it wavers and then runs.

use bevy::{math::ops, prelude::*};
use serde::Serialize;

use super::{attention::ThinkSchedule, blackboard::Blackboard, director::Mind, sensing::Eyes};
use crate::{
    scenario::{Mode, MoraleSettings, Side},
    sim::{
        EventKind, Rank, UnitId,
        clock::Clock,
        command::chain::Superiors,
        dice::Purpose,
        outbox::Outbox,
        rules::Rules,
        unit::{Body, Identity, Sides},
        world::{crowd::TrueState, grid::Marks},
    },
};

/// The cosine of the angle from its facing beyond which a blow comes from behind a unit.
const REAR: f32 = -0.5;

/// A wavering unit steadies this far above where it began to, so that it does not dither.
const STEADYING: f32 = 0.05;

/// What wears a unit's morale down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Strain {
    /// Friends falling nearby.
    Losses,
    /// Its own wounds.
    Wounds,
    /// Blows from the flank and the rear.
    Flank,
    /// Friends running nearby.
    Flight,
    /// Spent stamina.
    Fatigue,
    /// The fall of its captain.
    CaptainLost,
    /// The belief that the General has fallen.
    GeneralLost,
    /// Having run before.
    Shaken,
}

impl Strain {
    pub(crate) const ALL: [Self; 8] = {
        use Strain::*;
        [Losses, Wounds, Flank, Flight, Fatigue, CaptainLost, GeneralLost, Shaken]
    };

    /// Those that have a count, with the greatest first.
    pub(crate) fn ranked(counts: [u32; Self::ALL.len()]) -> Vec<(Self, u32)> {
        let mut ranked: Vec<_> = Self::ALL.into_iter().zip(counts).filter(|it| it.1 > 0).collect();
        ranked.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        ranked
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub enum MoraleState {
    #[default]
    Steady,
    Wavering,
    Routed,
}

#[derive(Component, Clone, Debug, Default, Serialize)]
pub struct Morale {
    pub strains: [f32; Strain::ALL.len()],
    /// From officers close by, and from the enemy's flight.
    pub support: f32,
    /// Whom it followed at its last look.
    captain: Option<UnitId>,
}

/// A unit's own courage, which differs a little from its role's.
pub fn courage(rules: &Rules, unit: &Identity) -> f32 {
    let luck = 2.0 * rules.rng.share(Purpose::Courage, [unit.id.0, 0, 0]) - 1.0;
    rules.kind(unit).courage * (1.0 + rules.army(unit.side).morale.spread * luck)
}

/// What a unit makes of those around it at one look.
#[derive(Default)]
struct Surroundings {
    friends_fallen: f32,
    enemies_fallen: f32,
    /// As shares of those in range.
    friends_routed: f32,
    enemies_routed: f32,
    has_officer: bool,
    has_general: bool,
    has_lost_captain: bool,
    is_in_danger: bool,
}

impl Eyes<'_> {
    /// The share of a side's units in range that are routed, and whether one of the rest leads.
    fn survey(&self, side: Side, range: f32) -> (f32, bool) {
        let (mut all, mut routed, mut marks) = (0u32, 0u32, 0);
        self.truth.living[side].within(self.position, range, |other| {
            if other.id != self.unit.id && (self.has_clear_view || self.sees(other.position)) {
                all += 1;
                routed += u32::from(other.marks.stands & Marks::ROUTED != 0);
                marks |= other.marks.stands;
            }
        });
        (routed as f32 / all.max(1) as f32, marks & Marks::LEADS != 0)
    }

    fn surroundings(
        &self,
        settings: &MoraleSettings,
        morale: &Morale,
        blackboard: &Blackboard,
        superiors: &Superiors,
    ) -> Surroundings {
        let (side, range) = (self.unit.side, settings.range.min(self.sight));
        let is_within = |point: Vec2, range: f32| point.distance(self.position) <= range;
        let (friends_routed, has_officer) = self.survey(side, range);
        let is_close =
            blackboard.nearest_in_sight().is_some_and(|it| is_within(it.position, range));
        let commander = superiors.living_commander().and_then(|id| self.find(id));
        let mut surroundings = Surroundings {
            friends_routed,
            enemies_routed: if is_close { self.survey(side.enemy(), range).0 } else { 0.0 },
            has_officer: has_officer || self.unit.rank != Rank::Private,
            has_general: commander.is_some_and(|it| {
                it.rank == Rank::General
                    && !it.fleeing
                    && is_within(it.position, settings.general_range)
            }),
            has_lost_captain: (morale.captain.and_then(|id| self.find(id)))
                .is_some_and(|it| it.fell.is_some()),
            is_in_danger: blackboard.is_pressed(self.position, settings.danger_range),
            ..default()
        };
        let last_look = self.clock.now.saturating_sub(self.rules.think_period);
        self.truth.fallen.within(self.position, range, |fallen| {
            let appearance = self.truth.appearance(fallen.id);
            if appearance.fell >= Some(last_look) && self.sees(fallen.position) {
                *if appearance.side == side {
                    &mut surroundings.friends_fallen
                } else {
                    &mut surroundings.enemies_fallen
                } += 1.0;
            }
        });
        surroundings
    }
}

impl Morale {
    pub fn level(&self, courage: f32) -> f32 {
        courage + self.support - self.strains.iter().sum::<f32>()
    }

    fn worst(&self) -> Strain {
        let size = |strain: &Strain| self.strains[*strain as usize];
        Strain::ALL
            .into_iter()
            .rev()
            .max_by(|a, b| size(a).total_cmp(&size(b)))
            .unwrap_or(Strain::Losses)
    }

    fn of(&mut self, strain: Strain) -> &mut f32 {
        &mut self.strains[strain as usize]
    }

    /// `bearing` is the cosine of the angle between its facing and where the blow comes from.
    pub fn feel_blow(&mut self, rules: &Rules, side: Side, bearing: f32) {
        let settings = &rules.army(side).morale;
        if settings.enabled && bearing < rules.front {
            *self.of(Strain::Flank) +=
                if bearing < REAR { settings.rear_blow } else { settings.flank_blow };
        }
    }

    fn take_in(
        &mut self,
        settings: &MoraleSettings,
        surroundings: &Surroundings,
        morale_state: MoraleState,
        seconds: f32,
    ) {
        let kept = ops::exp2(-seconds / settings.half_life);
        for shock in [Strain::Losses, Strain::Flank, Strain::CaptainLost] {
            *self.of(shock) *= kept;
        }
        let balance = surroundings.friends_fallen * settings.death
            - surroundings.enemies_fallen * settings.enemy_death;
        *self.of(Strain::Losses) = (*self.of(Strain::Losses) + balance).max(0.0);
        *self.of(Strain::CaptainLost) +=
            f32::from(surroundings.has_lost_captain) * settings.captain_death;

        let sinks_in = 1.0 - ops::exp(-seconds / settings.reaction);
        let felt = match morale_state {
            _ if surroundings.is_in_danger => 1.0,
            // Otherwise a crowd of fugitives would keep one another running for ever.
            MoraleState::Routed => 0.0,
            _ => settings.distant_flight,
        };
        let flight = felt * settings.flight * surroundings.friends_routed;
        *self.of(Strain::Flight) = self.of(Strain::Flight).lerp(flight, sinks_in);
        let support = f32::from(surroundings.has_officer) * settings.officer_near
            + f32::from(surroundings.has_general) * settings.general_near
            + surroundings.enemies_routed * settings.enemy_flight;
        self.support = self.support.lerp(support, sinks_in);
    }
}

impl MoraleState {
    fn next(self, settings: &MoraleSettings, level: f32, surroundings: &Surroundings) -> Self {
        match self {
            Self::Routed => {
                let rallies = level > settings.rally_above
                    && surroundings.has_officer
                    && !surroundings.is_in_danger;
                if rallies { Self::Steady } else { Self::Routed }
            }
            _ if level <= 0.0 => Self::Routed,
            _ if level < settings.waver_below => Self::Wavering,
            Self::Wavering if level < settings.waver_below + STEADYING => Self::Wavering,
            _ => Self::Steady,
        }
    }
}

pub fn feel(
    rules: Res<Rules>,
    clock: Res<Clock>,
    truth: Res<TrueState>,
    mut outbox: ResMut<Outbox>,
    mut units: Sides<(
        &ThinkSchedule,
        &Identity,
        &Body,
        &Blackboard,
        &Superiors,
        &mut Morale,
        &mut Mind,
    )>,
) {
    if !Side::BOTH.iter().any(|&side| rules.army(side).morale.enabled) {
        return;
    }
    let seconds = rules.think_period as f32 * clock.step();
    outbox.each_unit(
        &mut units,
        |it| it.0.looks && rules.army(it.1.side).morale.enabled,
        |(_, unit, body, blackboard, superiors, mut morale, mut mind), outputs| {
            let (army, kind) = (rules.army(unit.side), rules.kind(unit));
            let (settings, has_ranks) = (&army.morale, army.command.mode != Mode::Leaderless);
            let surroundings = Eyes::of(&rules, &truth, *clock, unit, body)
                .surroundings(settings, &morale, blackboard, superiors);
            morale.take_in(settings, &surroundings, mind.morale_state, seconds);
            morale.captain = superiors.captain.map(|captain| captain.id);
            *morale.of(Strain::Wounds) = settings.wounds * (1.0 - body.health / kind.health);
            *morale.of(Strain::Fatigue) = settings.fatigue * (1.0 - body.stamina / kind.stamina);
            let mourns =
                has_ranks && superiors.believes_general_dead(*clock, army.messages.silence);
            *morale.of(Strain::GeneralLost) = f32::from(mourns) * settings.general_death;

            // A commander does not run. He orders a retreat.
            let is_exempt = mind.pad.is_some() || (has_ranks && superiors.commander.id == unit.id);
            let level = morale.level(courage(&rules, unit));
            let morale_state = if is_exempt {
                MoraleState::Steady
            } else {
                mind.morale_state.next(settings, level, &surroundings)
            };
            if morale_state == mind.morale_state {
                return;
            }
            match (std::mem::replace(&mut mind.morale_state, morale_state), morale_state) {
                (_, MoraleState::Routed) => {
                    outputs.record(unit, EventKind::Rout { cause: morale.worst() });
                    *morale.of(Strain::Shaken) += settings.shaken;
                }
                (_, MoraleState::Wavering) => {
                    outputs.record(unit, EventKind::Waver { cause: morale.worst() })
                }
                (MoraleState::Routed, MoraleState::Steady) => {
                    outputs.record(unit, EventKind::Rallied)
                }
                _ => {}
            }
        },
    );
}
