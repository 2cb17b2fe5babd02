//! Morale. What a unit sees and suffers wears on it, until it wavers and then runs.

use bevy::{math::ops, prelude::*};
use serde::Serialize;

use super::{attention::Attention, blackboard::Blackboard, director::Mind, sensing::Eyes};
use crate::{
    scenario::{Mode, Morale, Side},
    sim::{
        EventKind, Rank, UnitId,
        clock::Clock,
        command::chain::Chain,
        dice::Purpose,
        outbox::Outbox,
        rules::Rules,
        unit::{Body, Identity, Sides},
        world::{crowd::Crowd, grid::Marks},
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
pub enum Spirit {
    #[default]
    Steady,
    Wavering,
    Routed,
}

#[derive(Component, Clone, Debug, Default, Serialize)]
pub struct Nerve {
    pub strains: [f32; Strain::ALL.len()],
    /// From officers close by, and from the enemy's flight.
    pub support: f32,
    /// Whom it followed at its last look.
    captain: Option<UnitId>,
}

/// A unit's own courage, which differs a little from its role's.
pub fn courage(rules: &Rules, unit: &Identity) -> f32 {
    let luck = 2.0 * rules.dice.share(Purpose::Courage, [unit.id.0, 0, 0]) - 1.0;
    rules.kind(unit).courage * (1.0 + rules.army(unit.side).morale.spread * luck)
}

/// What a unit makes of those around it at one look.
#[derive(Default)]
struct Scene {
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
        self.crowd.living[side].within(self.position, range, |other| {
            if other.id != self.unit.id && (self.has_clear_view || self.sees(other.position)) {
                all += 1;
                routed += u32::from(other.marks.stands & Marks::ROUTED != 0);
                marks |= other.marks.stands;
            }
        });
        (routed as f32 / all.max(1) as f32, marks & Marks::LEADS != 0)
    }

    fn scene(
        &self,
        morale: &Morale,
        nerve: &Nerve,
        blackboard: &Blackboard,
        chain: &Chain,
    ) -> Scene {
        let (side, range) = (self.unit.side, morale.range.min(self.sight));
        let is_within = |point: Vec2, range: f32| point.distance(self.position) <= range;
        let (friends_routed, has_officer) = self.survey(side, range);
        let is_close =
            blackboard.nearest_in_sight().is_some_and(|it| is_within(it.position, range));
        let commander = chain.living_commander().and_then(|id| self.find(id));
        let mut scene = Scene {
            friends_routed,
            enemies_routed: if is_close { self.survey(side.enemy(), range).0 } else { 0.0 },
            has_officer: has_officer || self.unit.rank != Rank::Private,
            has_general: commander.is_some_and(|it| {
                it.rank == Rank::General
                    && !it.fleeing
                    && is_within(it.position, morale.general_range)
            }),
            has_lost_captain: (nerve.captain.and_then(|id| self.find(id)))
                .is_some_and(|it| it.fell.is_some()),
            is_in_danger: blackboard.is_pressed(self.position, morale.danger_range),
            ..default()
        };
        let last_look = self.clock.now.saturating_sub(self.rules.think_period);
        self.crowd.fallen.within(self.position, range, |fallen| {
            let figure = self.crowd.figure(fallen.id);
            if figure.fell >= Some(last_look) && self.sees(fallen.position) {
                *if figure.side == side {
                    &mut scene.friends_fallen
                } else {
                    &mut scene.enemies_fallen
                } += 1.0;
            }
        });
        scene
    }
}

impl Nerve {
    pub fn morale(&self, courage: f32) -> f32 {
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
        let morale = &rules.army(side).morale;
        if morale.enabled && bearing < rules.front {
            *self.of(Strain::Flank) +=
                if bearing < REAR { morale.rear_blow } else { morale.flank_blow };
        }
    }

    fn take_in(&mut self, morale: &Morale, scene: &Scene, spirit: Spirit, seconds: f32) {
        let kept = ops::exp2(-seconds / morale.half_life);
        for shock in [Strain::Losses, Strain::Flank, Strain::CaptainLost] {
            *self.of(shock) *= kept;
        }
        let balance =
            scene.friends_fallen * morale.death - scene.enemies_fallen * morale.enemy_death;
        *self.of(Strain::Losses) = (*self.of(Strain::Losses) + balance).max(0.0);
        *self.of(Strain::CaptainLost) += f32::from(scene.has_lost_captain) * morale.captain_death;

        let sinks_in = 1.0 - ops::exp(-seconds / morale.reaction);
        let felt = match spirit {
            _ if scene.is_in_danger => 1.0,
            // Otherwise a crowd of fugitives would keep one another running for ever.
            Spirit::Routed => 0.0,
            _ => morale.distant_flight,
        };
        let flight = felt * morale.flight * scene.friends_routed;
        *self.of(Strain::Flight) = self.of(Strain::Flight).lerp(flight, sinks_in);
        let support = f32::from(scene.has_officer) * morale.officer_near
            + f32::from(scene.has_general) * morale.general_near
            + scene.enemies_routed * morale.enemy_flight;
        self.support = self.support.lerp(support, sinks_in);
    }
}

impl Spirit {
    fn next(self, settings: &Morale, morale: f32, scene: &Scene) -> Self {
        match self {
            Self::Routed => {
                let rallies =
                    morale > settings.rally_above && scene.has_officer && !scene.is_in_danger;
                if rallies { Self::Steady } else { Self::Routed }
            }
            _ if morale <= 0.0 => Self::Routed,
            _ if morale < settings.waver_below => Self::Wavering,
            Self::Wavering if morale < settings.waver_below + STEADYING => Self::Wavering,
            _ => Self::Steady,
        }
    }
}

pub fn feel(
    rules: Res<Rules>,
    clock: Res<Clock>,
    crowd: Res<Crowd>,
    mut outbox: ResMut<Outbox>,
    mut units: Sides<(&Attention, &Identity, &Body, &Blackboard, &Chain, &mut Nerve, &mut Mind)>,
) {
    if !Side::BOTH.iter().any(|&side| rules.army(side).morale.enabled) {
        return;
    }
    let seconds = rules.think_period as f32 * clock.step();
    outbox.each_unit(
        &mut units,
        |it| it.0.looks && rules.army(it.1.side).morale.enabled,
        |(_, unit, body, blackboard, chain, mut nerve, mut mind), tray| {
            let (army, kind) = (rules.army(unit.side), rules.kind(unit));
            let (settings, has_ranks) = (&army.morale, army.command.mode != Mode::Leaderless);
            let scene = Eyes::of(&rules, &crowd, *clock, unit, body)
                .scene(settings, &nerve, blackboard, chain);
            nerve.take_in(settings, &scene, mind.spirit, seconds);
            nerve.captain = chain.captain.map(|captain| captain.id);
            *nerve.of(Strain::Wounds) = settings.wounds * (1.0 - body.health / kind.health);
            *nerve.of(Strain::Fatigue) = settings.fatigue * (1.0 - body.stamina / kind.stamina);
            let mourns = has_ranks && chain.believes_general_dead(*clock, army.messages.silence);
            *nerve.of(Strain::GeneralLost) = f32::from(mourns) * settings.general_death;

            // A commander does not run. He orders a retreat.
            let is_exempt = mind.pad.is_some() || (has_ranks && chain.commander.id == unit.id);
            let morale = nerve.morale(courage(&rules, unit));
            let spirit =
                if is_exempt { Spirit::Steady } else { mind.spirit.next(settings, morale, &scene) };
            if spirit == mind.spirit {
                return;
            }
            match (std::mem::replace(&mut mind.spirit, spirit), spirit) {
                (_, Spirit::Routed) => {
                    tray.record(unit, EventKind::Rout { cause: nerve.worst() });
                    *nerve.of(Strain::Shaken) += settings.shaken;
                }
                (_, Spirit::Wavering) => {
                    tray.record(unit, EventKind::Waver { cause: nerve.worst() })
                }
                (Spirit::Routed, Spirit::Steady) => tray.record(unit, EventKind::Rallied),
                _ => {}
            }
        },
    );
}
