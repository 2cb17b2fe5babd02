//! Morale. What a unit sees and suffers wears on it, until it wavers and then runs.

use bevy::{math::ops, prelude::*};
use serde::Serialize;
use warhive_scenario::{Mode, MoraleSettings, PerSide, Side, UnitKind};
use warhive_tactics::{RngPurpose, Strains};

use super::mind::{Mind, MoraleState};
use crate::{
    core::{
        Body, Clock, EventKind, FactorsInForce, Identity, Mechanism, Rules, Strain, ThinkSchedule,
        Units,
    },
    formation::Member,
    knowledge::{Superiors, Surroundings},
    omniscient::messaging::Outbox,
};

/// The cosine of the angle from its facing beyond which a blow comes from behind a unit.
const REAR: f32 = -0.5;

/// A wavering unit steadies this far above where it began to, so that it does not dither.
const STEADYING: f32 = 0.05;

#[derive(Component, Clone, Debug, Default, Serialize)]
pub struct Morale {
    pub strains: [f32; Strain::ALL.len()],
    /// From officers close by, from the ranks behind, and from the enemy's flight.
    pub support: f32,
}

/// Between two looks: the share of a shock that is kept, and of a new feeling that sinks in.
#[derive(Clone, Copy)]
pub struct MoraleRates {
    kept: f32,
    sinks_in: f32,
}

impl MoraleRates {
    pub fn over(settings: &MoraleSettings, seconds: f32) -> Self {
        let kept = ops::exp2(-seconds / settings.half_life);
        Self { kept, sinks_in: 1.0 - ops::exp(-seconds / settings.reaction) }
    }
}

/// A unit's own courage, which differs a little from its role's.
pub fn courage(rules: &Rules, factors: &FactorsInForce, unit: &Identity) -> f32 {
    let luck = 2.0 * rules.rng.share(RngPurpose::Courage, [unit.id.0, 0, 0]) - 1.0;
    rules.kind(unit).courage
        * (1.0 + rules.army(unit.side).morale.spread * luck)
        * factors.of(unit.id).courage
}

impl Morale {
    pub fn level(&self, courage: f32) -> f32 {
        courage + self.support - self.strains.iter().sum::<f32>()
    }

    /// What he goes by. With the battle's own morale switched off, he forgets all but shocks first.
    pub fn review(&mut self, rules: &Rules, factors: &FactorsInForce, unit: &Identity) -> f32 {
        if !rules.has(Mechanism::Morale) {
            let mut strains = Strains(self.strains);
            strains.keep_only_shocks();
            *self = Self { strains: strains.0, support: 0.0 };
        }
        self.level(courage(rules, factors, unit))
    }

    pub fn feel_shock(&mut self, amount: f32) {
        *self.of(Strain::Shock) += amount;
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
        if rules.has_own_morale(side) && bearing < rules.front {
            *self.of(Strain::Flank) +=
                if bearing < REAR { settings.rear_blow } else { settings.flank_blow };
        }
    }

    pub fn feel_deaths(&mut self, settings: &MoraleSettings, friends: f32, enemies: f32) {
        let balance = friends * settings.death - enemies * settings.enemy_death;
        *self.of(Strain::Losses) = (*self.of(Strain::Losses) + balance).max(0.0);
    }

    /// The strains that follow from how things stand, and need no memory.
    pub fn feel_condition(
        &mut self,
        settings: &MoraleSettings,
        kind: &UnitKind,
        health: f32,
        stamina: f32,
        mourns_general: bool,
    ) {
        *self.of(Strain::Wounds) = settings.wounds * (1.0 - health / kind.health);
        *self.of(Strain::Fatigue) = settings.fatigue * (1.0 - stamina / kind.stamina);
        *self.of(Strain::GeneralLost) = f32::from(mourns_general) * settings.general_death;
    }

    pub fn apply_surroundings(
        &mut self,
        settings: &MoraleSettings,
        surroundings: &Surroundings,
        morale_state: MoraleState,
        depth: f32,
        MoraleRates { kept, sinks_in }: MoraleRates,
    ) {
        for shock in [Strain::Losses, Strain::Flank, Strain::CaptainLost, Strain::Shock] {
            *self.of(shock) *= kept;
        }
        self.feel_deaths(settings, surroundings.friends_fallen, surroundings.enemies_fallen);
        *self.of(Strain::CaptainLost) +=
            f32::from(surroundings.has_lost_captain) * settings.captain_death;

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
            + depth * settings.ranks_behind
            + surroundings.enemies_routed * settings.enemy_flight;
        self.support = self.support.lerp(support, sinks_in);
    }
}

impl MoraleState {
    pub fn next(self, settings: &MoraleSettings, level: f32, surroundings: &Surroundings) -> Self {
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

pub fn update_morale(
    rules: Res<Rules>,
    clock: Res<Clock>,
    factors: Res<FactorsInForce>,
    mut outbox: Outbox,
    mut units: Units<(
        &ThinkSchedule,
        &Identity,
        &Body,
        &Surroundings,
        &Superiors,
        &Member,
        &mut Morale,
        &mut Mind,
    )>,
) {
    let seconds = rules.think_period as f32 * clock.step();
    let rates = PerSide::from_fn(|side| MoraleRates::over(&rules.army(side).morale, seconds));
    outbox.each_unit(
        &mut units,
        |it| it.0.looks && rules.army(it.1.side).morale.enabled,
        |(_, unit, body, surroundings, superiors, member, morale, mind), outputs| {
            let (army, kind) = (rules.army(unit.side), rules.kind(unit));
            let (settings, has_ranks) = (&army.morale, army.command.mode != Mode::Leaderless);
            let depth = member.place.map_or(0.0, |place| place.ranks.depth);
            morale.apply_surroundings(
                settings,
                surroundings,
                mind.morale_state,
                depth,
                rates[unit.side],
            );

            let mourns =
                has_ranks && superiors.believes_general_dead(*clock, army.messages.silence);
            morale.feel_condition(settings, kind, body.health, body.stamina, mourns);

            // A commander does not run. He orders a retreat.
            let is_exempt = mind.pad.is_some() || (has_ranks && superiors.commander.id == unit.id);
            let level = morale.review(&rules, &factors, unit);
            let morale_state = if is_exempt {
                MoraleState::Steady
            } else {
                mind.morale_state.next(settings, level, surroundings)
            };
            if morale_state == mind.morale_state {
                return;
            }
            mind.routed = (morale_state == MoraleState::Routed).then_some(clock.now);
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
