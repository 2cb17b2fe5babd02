//! Whether battles make sense to watch: the worst of each fault in raids and in pitched battles.

use bevy_math::Vec2;
use warhive_scenario::{ScenarioSource, Side, State};
use warhive_sim::{Battle, EventKind, Unit};

use super::{
    figure::{FigureUnit, Finding, Findings, Measurement, Reference},
    runner::{Runner, SeedCounts},
};

const WHY_MEN_WALK_TO_AND_FRO: &str =
    "Men jostle in a melee, and a body may turn about and back within a second.";

/// For how many ticks each unit has been in some plight without a break, and the most there has been.
#[derive(Clone, Default)]
struct Streaks {
    running: Vec<u32>,
    longest: u32,
}

impl Streaks {
    fn note(&mut self, unit: &Unit, is_in_plight: bool) {
        self.running.resize(self.running.len().max(unit.id.index() + 1), 0);
        let spell = &mut self.running[unit.id.index()];
        *spell = if is_in_plight { *spell + 1 } else { 0 };
        self.longest = self.longest.max(*spell);
    }
}

/// Where a unit was as this second began, and the metres that it has walked since.
#[derive(Clone, Copy)]
struct Walk {
    start: Vec2,
    metres: f32,
}

/// The faults of one battle.
#[derive(Clone, Default)]
struct Faults {
    idle: Streaks,
    stuck: Streaks,
    deepest_overlap: f32,
    walks: Vec<Walk>,
    /// The seconds that units have lived, and those in which one covered ground and got nowhere.
    unit_seconds: u32,
    jittery_seconds: u32,
    charged_in_line: [bool; 2],
}

fn gap(a: &Unit, b: &Unit) -> f32 {
    a.position.distance(b.position) - a.radius - b.radius
}

fn ignores_an_enemy(battle: &Battle, unit: &Unit, living: &[Unit]) -> bool {
    let is_leaving = matches!(unit.state, State::Retreating | State::Flee | State::Surrendered);
    unit.fights
        && unit.stamina > 0.5
        && !is_leaving
        && unit.last_strike != Some(battle.tick())
        && living.iter().any(|other| other.side != unit.side && gap(unit, other) <= unit.reach)
}

fn is_stuck(battle: &Battle, unit: &Unit) -> bool {
    matches!(unit.state, State::Search | State::Collect | State::Return | State::Retreating)
        && unit.position.distance(unit.last_position) < 0.5 / battle.tick_rate() as f32
        && !battle.terrain().base(unit.side).contains(unit.position)
        && battle.terrain().clearance(unit.position) < unit.radius + 0.5
}

/// Whether two thirds of a side's fighters stand within 6 m of one line.
fn is_in_line(side: Side, living: &[Unit]) -> bool {
    let fighters = living.iter().filter(|unit| unit.side == side && unit.fights);
    let facing = fighters.clone().map(|unit| unit.facing).sum::<Vec2>().normalize();
    let mut depths: Vec<_> = fighters.map(|unit| unit.position.dot(facing)).collect();
    depths.sort_by(f32::total_cmp);
    let most = (depths.len() * 2 / 3).max(1);
    depths.windows(most).any(|run| run[most - 1] - run[0] < 6.0)
}

impl Faults {
    fn of(mut battle: Battle) -> Self {
        let mut faults = Self::default();
        while battle.outcome().is_none() {
            battle.step();
            let living: Vec<_> = battle.units().filter(|unit| unit.fell.is_none()).collect();
            for unit in &living {
                faults.idle.note(unit, ignores_an_enemy(&battle, unit, &living));
                faults.stuck.note(unit, is_stuck(&battle, unit));
            }
            faults.note_overlaps(&battle, &living);
            faults.note_jitter(&battle);
            let charges = battle.events().iter().filter(|event| event.kind == EventKind::Charge);
            for side in charges.filter_map(|event| event.side) {
                faults.charged_in_line[side as usize] = is_in_line(side, &living);
            }
        }
        faults
    }

    fn note_overlaps(&mut self, battle: &Battle, living: &[Unit]) {
        // A recruit may step out of the gate onto someone's toes.
        let scenario = battle.scenario();
        let deployed = living.iter().filter(|unit| unit.number <= scenario.army_size(unit.side));
        for (index, unit) in deployed.clone().enumerate() {
            // Drilled troops turn sideways to let their friends through.
            let is_drilled = scenario.settings.is_drilled(unit.side);
            let solid =
                deployed.clone().take(index).filter(|it| it.side != unit.side || !is_drilled);
            self.deepest_overlap =
                solid.map(|it| -gap(unit, it)).fold(self.deepest_overlap, f32::max);
        }
    }

    fn note_jitter(&mut self, battle: &Battle) {
        for unit in battle.units() {
            let fresh = Walk { start: unit.position, metres: 0.0 };
            self.walks.resize(self.walks.len().max(unit.id.index() + 1), fresh);
            let walk = &mut self.walks[unit.id.index()];
            walk.metres += unit.position.distance(unit.last_position);
            if battle.tick().is_multiple_of(battle.tick_rate()) && unit.fell.is_none() {
                let Walk { start, metres } = std::mem::replace(walk, fresh);
                self.unit_seconds += 1;
                self.jittery_seconds +=
                    u32::from(metres > 0.3 && start.distance(unit.position) < metres / 3.0);
            }
        }
    }
}

pub fn check(runner: &mut Runner) -> Findings {
    let [raid, pitched] = ["raid", "pitched"].map(|name| ScenarioSource::built_in(name).load());
    let (raid, pitched) = (raid?, pitched?);
    let tick = 1.0 / f64::from(raid.settings.tick_rate);
    let raids = runner.measure("raid", &[raid], SeedCounts { full: 40, quick: 8 }, Faults::of);
    let battles =
        runner.measure("pitched", &[pitched], SeedCounts { full: 20, quick: 4 }, Faults::of);
    let worst = |name: &str, most, unit, of: &dyn Fn(&Faults) -> f64| {
        let values: Vec<_> = raids.iter().chain(&battles).map(of).collect();
        let reference = match unit {
            FigureUnit::Share => Reference::between(0.0, most),
            _ => Reference::amounts(0.0, most),
        };
        Finding::new(name, Measurement::greatest(&values), reference).in_unit(unit)
    };
    let to_and_fro = worst("Time spent walking to and fro", 0.02, FigureUnit::Share, &|it| {
        f64::from(it.jittery_seconds) / f64::from(it.unit_seconds)
    });
    let mut findings = vec![
        // The slowest strike takes 1.6 s, and a battered unit may brace for a moment or two.
        worst("A rested fighter ignores an enemy in reach", 5.0, FigureUnit::Seconds, &|it| {
            f64::from(it.idle.longest) * tick
        }),
        worst("A traveller is stuck on a rock", 3.0, FigureUnit::Seconds, &|it| {
            f64::from(it.stuck.longest) * tick
        }),
        worst("Two bodies overlap", 0.4, FigureUnit::Metres, &|it| it.deepest_overlap.into()),
        Finding { cause: Some(WHY_MEN_WALK_TO_AND_FRO), ..to_and_fro },
    ];
    findings.extend(Side::BOTH.map(|side| {
        let in_line = Measurement::share(&raids, |it| it.charged_in_line[side as usize]);
        let name = format!("In a raid, the {} charge in line", side.key());
        Finding::new(name, in_line, Reference::at_least(0.85))
    }));
    Ok(findings)
}
