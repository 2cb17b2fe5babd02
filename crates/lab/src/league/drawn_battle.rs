//! The armies and the ground of a league's battles and of the benchmark's, drawn by lot.

use std::ops::RangeInclusive;

use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

const FOOT: &[&str] = &[
    "Hoplite",
    "Legionary",
    "Warrior",
    "Infantry",
    "Billman",
    "ManAtArms",
    "Phalangite",
    "Pikeman",
    "Spearman",
];
const HORSE: &[&str] = &["Cavalry", "Knight", "Cataphract"];
const BOWS: &[&str] = &["Archer", "Longbowman", "Slinger", "Peltast", "Crossbowman"];
/// Odd armies may be made of these too, and of any one role alone.
const ODD: &[&str] = &["HorseArcher", "LightHorse", "Skirmisher"];
const QUALITIES: &[&str] = &["Levy", "Regular", "Regular", "Veteran"];
/// The fewest and the most men a side.
const MEN: (f64, f64) = (300.0, 40_000.0);
/// Each army is simulated as about this many units.
const UNITS: u32 = 40;

/// How the second army is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Armies {
    /// As the first, with so many times its men.
    Alike(f64),
    /// By itself, with its own quality and two thirds to one and a half times the men.
    Unlike,
    /// The same, but either may be of one arm alone or a tenth of the other, and the ground may be a maze.
    Odd,
}

/// Which troops an army has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arms {
    OneBody,
    Foot,
    FootAndHorse,
    All,
}

/// What to draw a battle between two like armies from.
#[derive(Clone, Debug)]
pub struct Recipe {
    /// The fewest and the most a side.
    pub men: (f64, f64),
    pub arms: Arms,
    /// How many hills, woods and patches of bad ground there are.
    pub patches: RangeInclusive<u32>,
    /// Whether a river or a line of rocks lies between the armies.
    pub has_barrier: bool,
    /// The metres between the lines.
    pub gap: f64,
}

/// A battle with no Generals yet.
#[derive(Clone, Debug)]
pub struct DrawnBattle {
    /// Of the first army.
    pub men: u32,
    pub resolution: u32,
    map: String,
    /// The field that lists each army's troops.
    troops: [String; 2],
}

fn one_of(rng: &mut ChaCha8Rng, names: &[&'static str]) -> &'static str {
    names.choose(rng).expect("no list is empty")
}

/// Each role with its share of the men.
fn mixture(rng: &mut ChaCha8Rng, is_odd: bool) -> Vec<(&'static str, f64)> {
    if is_odd && rng.random_bool(0.5) {
        let roles = [FOOT, HORSE, BOWS, ODD].concat();
        return (0..rng.random_range(1..=2)).map(|_| (one_of(rng, &roles), 1.0)).collect();
    }
    let mut some = |roles, odds, most| {
        (one_of(rng, roles), f64::from(rng.random_bool(odds)) * rng.random_range(0.06..most))
    };
    let (horse, bows, more_foot) =
        (some(HORSE, 0.75, 0.25), some(BOWS, 0.65, 0.25), some(FOOT, 0.4, 0.4));
    vec![(one_of(rng, FOOT), 1.0 - horse.1 - bows.1 - more_foot.1), more_foot, horse, bows]
}

fn units(mixture: &[(&str, f64)], men: f64, quality: &str) -> String {
    let whole: f64 = mixture.iter().map(|it| it.1).sum();
    let entries = mixture.iter().filter(|it| it.1 > 0.0).map(|(role, share)| {
        format!("(role: {role}, count: {}, quality: {quality})", (men * share / whole).ceil())
    });
    format!("units: [{}]", entries.collect::<Vec<_>>().join(", "))
}

/// The resolution that leaves an army of so many men about ten units.
pub fn coarsest(men: f64) -> u32 {
    (men as u32 / 10).clamp(1, 256)
}

/// A number of men, evenly over the logarithm of a range, and about the metres of their front.
fn strength(rng: &mut ChaCha8Rng, (fewest, most): (f64, f64)) -> (f64, f64) {
    let men = (fewest * (most / fewest).powf(rng.random())).round();
    (men, (men / 7.0 * (20_000.0 / men).sqrt().min(1.0)).round())
}

/// The armies stand either side of the middle, on a front of about this many metres.
fn patches(
    rng: &mut ChaCha8Rng,
    (length, breadth): (f64, f64),
    front: f64,
    count: RangeInclusive<u32>,
) -> Vec<String> {
    let (x, y, mut features) = (length / 2.0, breadth / 2.0, Vec::new());
    for _ in 0..rng.random_range(count) {
        let kind = one_of(rng, &["Hill", "Hill", "Forest", "Mud", "Rough"]);
        let at = (
            x + rng.random_range(-350.0..350.0),
            y + rng.random_range(-1.0..1.0) * (0.7 * front + 100.0),
        );
        let size = (rng.random_range(50.0..200.0), rng.random_range(0.2..0.6) * (front + 200.0));
        features.push(format!(
            "{kind}(Oval(({:.0}, {:.0}), ({:.0}, {:.0})))",
            at.0, at.1, size.0, size.1
        ));
    }
    features
}

/// Of so many `lots`, the first is a river, the second a pass, and in odd battles the third a wall. Whatever bars
/// the way lies between the lines, which are at least 100 m apart.
fn barrier(
    rng: &mut ChaCha8Rng,
    (length, breadth): (f64, f64),
    front: f64,
    lots: u32,
    is_odd: bool,
) -> Vec<String> {
    let (x, y, mut features) = (length / 2.0, breadth / 2.0, Vec::new());
    let (x, across) = (x + rng.random_range(-15.0..15.0), |rng: &mut ChaCha8Rng| {
        y + rng.random_range(-0.35..0.35) * breadth
    });
    let strip = |kind: &str, from: (f64, f64), to: (f64, f64), width: f64| {
        format!(
            "{kind}(Strip([({:.0}, {:.0}), ({:.0}, {:.0})], {width:.0}))",
            from.0, from.1, to.0, to.1
        )
    };
    match rng.random_range(0..lots) {
        0 => {
            features.push(strip("Water", (x, -20.0), (x, breadth + 20.0), 16.0));
            for _ in 0..rng.random_range(if is_odd { 1 } else { 2 }..=3) {
                let (at, is_ford) = (across(rng), rng.random_bool(0.6));
                let (kind, width) = if is_ford {
                    ("Ford", rng.random_range(0.2..0.5) * front + 20.0)
                } else {
                    ("Bridge", 14.0)
                };
                features.push(strip(kind, (x - 14.0, at), (x + 14.0, at), width));
            }
        }
        1 => {
            let (at, half) = (
                y + rng.random_range(-0.2..0.2) * front,
                rng.random_range(0.12..0.3) * front + 10.0,
            );
            features.push(strip("Rock", (x, -20.0), (x, at - half), 20.0));
            features.push(strip("Rock", (x, at + half), (x, breadth + 20.0), 20.0));
        }
        2 if is_odd => {
            let end = across(rng);
            features.push(strip("Wall", (x, -20.0), (x, end), 3.0));
        }
        _ => {}
    }
    features
}

impl DrawnBattle {
    /// The same number always gives the same ground and first army.
    pub fn new(number: u64, armies: Armies) -> Self {
        let (rng, is_odd) = (&mut ChaCha8Rng::seed_from_u64(number), armies == Armies::Odd);
        let (men, front) = strength(rng, MEN);
        let size = (1_700.0, 3.0 * front + 500.0);
        let (first, mut features) = (mixture(rng, is_odd), patches(rng, size, front, 0..=3));
        features.extend(barrier(rng, size, front, if is_odd { 6 } else { 12 }, is_odd));
        let (second, multiple, qualities) = match armies {
            Armies::Alike(multiple) => (first.clone(), multiple, ["Regular"; 2]),
            Armies::Unlike | Armies::Odd => {
                let multiple = if is_odd && rng.random_bool(0.1) {
                    0.1
                } else {
                    1.5f64.powf(rng.random_range(-1.0..1.0))
                };
                (mixture(rng, is_odd), multiple, [(); 2].map(|()| one_of(rng, QUALITIES)))
            }
        };
        Self {
            men: men as u32,
            resolution: ((men * multiple.min(1.0)) as u32 / UNITS).clamp(1, 256),
            map: format!("(size: ({}, {}), terrain: [{}])", size.0, size.1, features.join(", ")),
            troops: [
                units(&first, men, qualities[0]),
                units(&second, men * multiple, qualities[1]),
            ],
        }
    }

    /// Each stream is another set of battles. They are simulated as coarsely as may be.
    pub fn of_recipe(recipe: &Recipe, stream: u64, number: u64) -> Self {
        let rng = &mut ChaCha8Rng::seed_from_u64(number);
        rng.set_stream(stream);
        let (men, front) = strength(rng, recipe.men);
        let size = (800.0 + recipe.gap, 3.0 * front + 500.0);
        let mut some = |roles, has_them: bool| {
            (one_of(rng, roles), f64::from(has_them) * rng.random_range(0.1..0.25))
        };
        let horse = some(HORSE, matches!(recipe.arms, Arms::FootAndHorse | Arms::All));
        let bows = some(BOWS, recipe.arms == Arms::All);
        let army =
            units(&[(one_of(rng, FOOT), 1.0 - horse.1 - bows.1), horse, bows], men, "Regular");
        let mut features = patches(rng, size, front, recipe.patches.clone());
        if recipe.has_barrier {
            features.extend(barrier(rng, size, front, 2, false));
        }
        let troops = [(-1.0, "East"), (1.0, "West")].map(|(end, facing)| match recipe.arms {
            Arms::OneBody => {
                let (x, y) = ((size.0 + recipe.gap * end) / 2.0, size.1 / 2.0);
                format!("groups: [(name: {facing}ward, {army}, at: ({x}, {y}), facing: {facing})]")
            }
            _ => army.clone(),
        });
        let gap = if recipe.arms == Arms::OneBody {
            String::new()
        } else {
            format!("line_gap: {}, ", recipe.gap)
        };
        let map =
            format!("(size: ({}, {}), {gap}terrain: [{}])", size.0, size.1, features.join(", "));
        Self { men: men as u32, resolution: coarsest(men), map, troops }
    }

    /// As a scenario file. Each army has some more fields, and `first_defends` says which is which side.
    pub fn text(&self, fields: [&str; 2], first_defends: bool, doctrines: &str) -> String {
        let [defenders, aggressors] = [!first_defends, first_defends]
            .map(usize::from)
            .map(|it| format!("({}, {})", self.troops[it], fields[it]));
        format!(
            "(\n    opening: Pitched,\n    combat: Bouts,\n    resolution: {},\n    map: {},\n    doctrines: {{ {doctrines} }},\n    \
             defenders: {defenders},\n    aggressors: {aggressors},\n)\n",
            self.resolution, self.map
        )
    }
}
