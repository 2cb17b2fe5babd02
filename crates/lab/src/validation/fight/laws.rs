//! Each law of the fight, against the same battles with it switched off. Our line defends.

use warhive_scenario::{ScenarioSource, Side};
use warhive_sim::{Battle, EventKind};

use super::{
    drawn_battle::{EVEN, Ground, LINE, Line, Matchup, PIKES, STAY, SWORDS},
    fought::Fought,
    matchups::{DEEP, PIKES_AND_SWORDS, ROUGH, STANDING, VETERANS, against_ranks, outnumbering},
};
use crate::validation::{
    figure::Findings,
    mechanisms::measures::{DifferenceSign, Measure, WINS},
    runner::{Runner, SeedCounts},
};

fn minutes(battle: Battle) -> f64 {
    Fought::of(battle, Side::Defenders).decision.map_or(480.0, |it| it.minutes)
}

const LONGER: Measure =
    Measure { name: "longer to a decision", sense: DifferenceSign::More, of: minutes };
const SOONER: Measure =
    Measure { name: "sooner decided", sense: DifferenceSign::Less, of: minutes };
const LOSERS_LOSS: Measure = Measure {
    name: "more lost by the loser",
    sense: DifferenceSign::More,
    of: |battle| Fought::of(battle, Side::Defenders).decision.map_or(0.0, |it| it.losers_loss),
};

const DEFENDERS_LOSS: Measure = Measure {
    name: "more lost by the defenders",
    sense: DifferenceSign::More,
    of: |mut battle| {
        battle.finish();
        battle.side(Side::Defenders).tally.loss()
    },
};

const SIGHTED: Measure = Measure {
    name: "sooner seen",
    sense: DifferenceSign::Less,
    of: |mut battle| {
        let has_seen = |it: &Battle| {
            it.events().iter().any(|it| matches!(it.kind, EventKind::Sighting { .. }))
        };
        while battle.outcome().is_none() && !has_seen(&battle) {
            battle.step();
        }
        battle.seconds()
    },
};
/// How far out the General's count of the enemy is, as a share, after half a minute.
const MISCOUNT: Measure = Measure {
    name: "points more in the General's error",
    sense: DifferenceSign::Points,
    of: |mut battle| {
        while battle.seconds() < 30.0 {
            battle.step();
        }
        let known = battle.field_known_to(battle.commander(Side::Defenders));
        let count: f32 = known.iter().flat_map(|it| &it.enemies).map(|it| it.count).sum();
        (f64::from(count) / f64::from(battle.side(Side::Aggressors).tally.deployed) - 1.0).abs()
    },
};

const KNIGHTS: Line = Line { multiple: 0.25, ranks: 4, roles: &["Knight"], ..LINE };
const ARMOURED: Line = Line { roles: &["ManAtArms"], ..LINE };
const BOWS: Line = Line { roles: &["Longbowman"], plan: Some(STAY), ..LINE };
const BACKS_TO_WATER: Matchup = Matchup {
    ours: Line { quality: "Veteran", ..LINE },
    theirs: Line { plan: Some(STAY), ..LINE },
    ground: Ground::Belt("Water", 210.0, 1_000.0),
    ..EVEN
};
const AFAR: Matchup = Matchup { gap: 1_000.0, ..EVEN };

const fn behind(kind: &'static str, near: f32, far: f32) -> Matchup {
    Matchup { ground: Ground::Belt(kind, near, far), ..STANDING }
}

#[rustfmt::skip]
const LAWS: [(&str, Matchup, &str, Measure); 22] = [
    ("Lulls", EVEN, "fight.lull=0", LONGER),
    ("Depth", DEEP, "fight.depth=0", WINS),
    ("Giving ground", against_ranks(2), "fight.giving_ground=0", SOONER),
    ("Wheeling in", against_ranks(48), "fight.wheel_in=86400", WINS),
    ("Flanks", outnumbering(1.0, 0.5), "fight.flank=0", SOONER),
    ("Crowding", BACKS_TO_WATER, "fight.crowding=0", SOONER),
    ("Fatigue", Matchup { ours: Line { plan: Some(STAY), ..ARMOURED }, theirs: ARMOURED, ..behind("Mud", 15.0, 190.0) }, "fight.fatigue=0", WINS),
    ("Quality", VETERANS, "fight.quality=0", WINS),
    ("The day's luck", outnumbering(1.0, 1.1), "fight.luck=0", WINS),
    ("A neighbour's flight", EVEN, "morale.flight=0", SOONER),
    ("Pursuit", EVEN, "fight.pursuit=0", LOSERS_LOSS),
    ("Horse balk at steady foot", Matchup { theirs: KNIGHTS, ..STANDING }, "fight.balking=false", LONGER),
    ("The shock of horse", Matchup { ours: KNIGHTS, theirs: Line { multiple: 0.25, ranks: 2, ..LINE }, ..EVEN }, "fight.shock=0", SOONER),
    ("Horse mingle with horse", Matchup { ours: KNIGHTS, theirs: KNIGHTS, ..EVEN }, "fight.mingling=1", SOONER),
    ("Pikes", PIKES_AND_SWORDS, "fight.pikes=0", WINS),
    ("Missiles wear down nerve", Matchup { ours: BOWS, ..EVEN }, "fight.harassment=0", WINS),
    ("Far sight", AFAR, "fight.far_sight=false", SIGHTED),
    ("Guesswork", AFAR, "fight.guesswork=0", MISCOUNT),
    ("Mud", behind("Mud", 15.0, 190.0), "ground.mud_fatigue=0", WINS),
    ("Rough ground", Matchup { ours: Line { roles: SWORDS, ..LINE }, theirs: Line { roles: PIKES, ..LINE }, ground: ROUGH, ..EVEN }, "ground.rough_disorder=0", WINS),
    ("A ditch", Matchup { ours: Line { plan: Some(STAY), ..LINE }, ..behind("Ditch", 1.0, 8.0) }, "ground.ditch_disorder=0", WINS),
    ("Stakes", Matchup { ours: Line { multiple: 0.25, ranks: 4, ..BOWS }, theirs: KNIGHTS, ..behind("Stakes", 1.0, 9.0) }, "ground.stakes_horse_speed=1", WINS),
];

/// These need more than two plain lines, so each is tried in a real battle that turned on it.
#[rustfmt::skip]
const IN_THE_ATLAS: [(&str, &str, &str, Measure); 4] = [
    ("Surprise", "trasimene", "fight.surprise=0", SOONER),
    ("A second line relieves the first", "hastings", "fight.relief=86400", DEFENDERS_LOSS),
    ("Restraint", "hastings", "doctrines.Stubborn.restraint=1000", DEFENDERS_LOSS),
    ("Spare missiles", "carrhae", "aggressors.spare_missiles=0", DEFENDERS_LOSS),
];

pub fn check(runner: &mut Runner) -> Findings {
    let mut findings = Vec::new();
    for (name, matchup, off, measure) in &LAWS {
        findings.extend(runner.until_clear(|runner| {
            // A share of wins needs more battles than an amount does.
            let full = if measure.name == WINS.name { 100 } else { 40 };
            let values =
                runner.for_each_seed(name, 2, SeedCounts { full, quick: 3 }, |variant, number| {
                    (measure.of)(Battle::new(
                        &matchup.scenario(number, Side::Defenders, &[*off][..variant]),
                        number,
                    ))
                });
            Ok(vec![measure.effect(name, &values, None)])
        })?);
    }
    for (name, battle, off, measure) in &IN_THE_ATLAS {
        let source = ScenarioSource::built_in(battle);
        let scenarios = [source.load()?, source.with([*off]).load()?];
        findings.extend(runner.until_clear(|runner| {
            let values =
                runner.measure(name, &scenarios, SeedCounts { full: 40, quick: 2 }, measure.of);
            Ok(vec![measure.effect(name, &values, None)])
        })?);
    }
    Ok(findings)
}
