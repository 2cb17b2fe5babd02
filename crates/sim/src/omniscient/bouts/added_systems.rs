//! What other programs' systems do to the men in a body's ranks is done to the body, on average.

use bevy::prelude::*;

use warhive_tactics::{Strain, Troops};

use super::roll::{Rolls, TheField};
use crate::core::{
    Body, DormantTroops, Effects, Factors, Identity, Registry, Roster, Rules, Stage, ThinkSchedule,
};

/// Those of each body, as it was deployed.
#[derive(Resource, Clone)]
struct UnchangedTroops(Vec<Troops>);

fn scaled(mut troops: Troops, factors: Factors) -> Troops {
    troops.sight *= factors.sight;
    troops.courage *= factors.courage;
    troops.arms.strength *= factors.blows;
    troops.arms.health /= factors.damage_taken;
    troops.missiles.iter_mut().for_each(|it| it.damage *= factors.missiles);
    troops
}

/// It leaves only the factors, and any death that is meant for one very unit.
fn take_effects(
    rules: Res<Rules>,
    roster: Res<Roster>,
    rolls: Res<Rolls>,
    unchanged: Res<UnchangedTroops>,
    mut field: ResMut<TheField>,
    mut units: Query<(&Identity, &Body, &mut Effects)>,
) {
    for ((body, roll), &troops) in field.bodies.iter_mut().zip(rolls.iter()).zip(&unchanged.0) {
        // In double precision, so that the mean of many equal numbers is that number.
        let (mut sums, mut men) = ([0f64; 8], 0.0);
        let mut in_ranks = units.iter_many_mut(roll.units().map(|id| roster.entity(id)));
        while let Some((unit, man, mut effects)) = in_ranks.fetch_next() {
            let left =
                Effects { factors: effects.factors, is_fatal: effects.is_fatal, ..default() };
            let Effects { factors, shock, fatigue, damage, .. } =
                std::mem::replace(&mut *effects, left);
            let Factors { sight, blows, missiles, damage_taken, courage } = factors;
            let dead = (damage / rules.kind(unit).health).clamp(0.0, 1.0);
            let own = [sight, blows, missiles, damage_taken, courage, shock, fatigue, dead];
            sums.iter_mut()
                .zip(own)
                .for_each(|(sum, it)| *sum += f64::from(man.men) * f64::from(it));
            men += f64::from(man.men);
        }
        if men > 0.0 {
            let [sight, blows, missiles, damage_taken, courage, shock, fatigue, dead] =
                sums.map(|it| (it / men) as f32);
            body.troops = scaled(troops, Factors { sight, blows, missiles, damage_taken, courage });
            *body.strains.of(Strain::Shock) += shock;
            body.tire(fatigue);
            body.kill(dead * men as f32);
        }
    }
}

fn take_changes(
    rules: Res<Rules>,
    mut field: ResMut<TheField>,
    mut dormant: ResMut<DormantTroops>,
    mut units: Query<(&Identity, &mut Body), Without<ThinkSchedule>>,
) {
    // Whole numbers, so that the sums do not depend on how units are stored.
    const FINE: f32 = 65_536.0;
    let mut sums = vec![[0u64; 3]; field.bodies.len()];
    for (unit, mut body) in &mut units {
        let Some(((men, row), group)) = dormant.find_mut(unit.id).zip(unit.group) else { continue };
        let spent = (men.stamina(row) - body.stamina).max(0.0) / rules.kind(unit).stamina;
        men.set_stamina(row, body.stamina);
        let [count, speed, tiring] = &mut sums[field.index_of(unit.side, group)];
        *count += 1;
        *speed += (std::mem::replace(&mut body.speed_factor, 1.0) * FINE) as u64;
        *tiring += (spent * FINE * FINE) as u64;
    }
    for (body, [count, speed, tiring]) in field.bodies.iter_mut().zip(sums).filter(|it| it.1[0] > 0)
    {
        body.speed_factor = speed as f32 / FINE / count as f32;
        body.tire(tiring as f32 / (FINE * FINE) / count as f32);
    }
}

pub fn register_effects_on_bodies(registry: &mut Registry) {
    registry
        .unhashed(|start| UnchangedTroops(start.field.bodies.iter().map(|it| it.troops).collect()));
    registry.system_if(|rules| rules.has_bouts, Stage::Input, take_effects);
    registry.first_system_if(|rules| rules.has_bouts, Stage::Move, take_changes);
}
