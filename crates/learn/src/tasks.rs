//! The benchmark's tasks, each a way to draw battles for training and others for testing.

use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use warhive_lab::league::{Arms, DrawnBattle, Recipe, coarsest};
use warhive_scenario::{Scenario, ScenarioError, ScenarioSource, Side, choose};

/// One task. Whatever changes its battles, or the arrays, needs a new version in its name.
#[derive(Debug)]
pub struct Task {
    /// As `duel-v1`.
    pub name: &'static str,
    /// With none, its battles are the atlas's.
    recipe: Option<Recipe>,
    /// Whether a body is seen from no farther than one man is.
    is_misty: bool,
}

const OPEN_GROUND: Recipe = Recipe {
    men: (1_500.0, 6_000.0),
    arms: Arms::All,
    patches: 0..=0,
    has_barrier: false,
    gap: 900.0,
};

const fn drawn(name: &'static str, recipe: Recipe) -> Task {
    Task { name, recipe: Some(recipe), is_misty: false }
}

/// From the simplest.
pub static TASKS: [Task; 8] = [
    drawn("duel-v1", Recipe { men: (500.0, 2_000.0), arms: Arms::OneBody, ..OPEN_GROUND }),
    drawn("line-v1", Recipe { arms: Arms::Foot, ..OPEN_GROUND }),
    drawn("wings-v1", Recipe { arms: Arms::FootAndHorse, ..OPEN_GROUND }),
    drawn("arms-v1", OPEN_GROUND),
    drawn("hills-v1", Recipe { patches: 2..=4, ..OPEN_GROUND }),
    drawn("crossing-v1", Recipe { patches: 0..=2, has_barrier: true, ..OPEN_GROUND }),
    Task { is_misty: true, ..drawn("mist-v1", Recipe { patches: 1..=3, ..OPEN_GROUND }) },
    Task { name: "atlas-v1", recipe: None, is_misty: false },
];

/// A side that is not played keeps to one of these, by the seed. Half of the time it waits to be attacked.
const OPPONENTS: [&str; 4] = ["Stand", "FrontalAttack", "Stand", "ExtendLine"];
/// With the usual luck, the day's temper outweighs most orders between like armies.
const LUCK: f32 = 0.25;

const SPLITS: [&str; 2] = ["train", "test"];
/// For each split.
const ATLAS: [[&str; 9]; 2] = [
    [
        "marathon",
        "thermopylae",
        "gaugamela",
        "trasimene",
        "cannae",
        "carrhae",
        "hastings",
        "stirling-bridge",
        "agincourt",
    ],
    [
        "delium",
        "issus",
        "trebia",
        "zama",
        "cynoscephalae",
        "pharsalus",
        "adrianople",
        "bannockburn",
        "crecy",
    ],
];
/// Each body of an atlas battle has at least this share of its men.
const LEAST_MUSTER: f64 = 0.8;

/// The two dials of one side.
#[derive(Clone, Copy, Debug)]
pub struct Dials {
    /// The seconds that a message takes for each 100 m.
    pub delay: f32,
    /// The share of messages lost over each 100 m.
    pub loss: f32,
}

impl Default for Dials {
    /// About a rider's pace.
    fn default() -> Self {
        Self { delay: 15.0, loss: 0.01 }
    }
}

/// One set of a task's battles, by seed.
#[derive(Clone, Debug)]
pub struct TaskBattles {
    task: usize,
    split: usize,
    overrides: Vec<String>,
    /// Those of the atlas that it draws from, as they are written.
    originals: Arc<[Scenario]>,
}

impl TaskBattles {
    /// `overrides` go over the task's own settings. An error names what is wrong.
    pub fn new(
        task: &str,
        split: &str,
        played: &[Side],
        dials: [Dials; 2],
        overrides: &[String],
    ) -> Result<Self, String> {
        let task = choose(task, &TASKS.each_ref().map(|it| it.name), "task")?;
        let split = choose(split, &SPLITS, "split")?;
        let is_atlas = TASKS[task].recipe.is_none();
        // Every order and report goes the one way, so that the dials hold for all of them.
        let mut own = vec![
            format!("time_limit={}", if is_atlas { 14_400 } else { 10_800 }),
            format!("fight.luck={LUCK}"),
            format!("fight.far_sight={}", !TASKS[task].is_misty),
            "messages.couriers=false".into(),
            "command.guard=0".into(),
            "doctrines.Played=(budget: 0)".into(),
        ];
        for side in Side::BOTH {
            let (key, is_played) = (side.key(), played.contains(&side));
            let Dials { delay, loss } = dials[side as usize];
            own.extend([
                format!("{key}.command.doctrine={}", if is_played { "Played" } else { "Opponent" }),
                format!("{key}.command.opens_with=None"),
                format!("{key}.messages.delay={delay}"),
                format!("{key}.messages.loss={loss}"),
                // Or a slow first word would be taken for a death.
                format!("{key}.messages.silence={}", 600.0 + 20.0 * delay.clamp(0.0, 150.0)),
            ]);
        }
        let originals =
            ATLAS[split].iter().filter(|_| is_atlas).map(|it| ScenarioSource::built_in(it).load());
        let originals = originals.collect::<Result<_, _>>().map_err(|it| it.to_string())?;
        Ok(Self { task, split, overrides: [&own, overrides].concat(), originals })
    }

    /// The battle that a seed draws.
    pub fn source(&self, seed: u64) -> ScenarioSource {
        let (Task { name, recipe, .. }, stream) =
            (&TASKS[self.task], (1 + 2 * self.task + self.split) as u64);
        // In pairs, so that one who takes each side in turn meets each opponent from both.
        let manoeuvre = OPPONENTS[(seed / 2) as usize % OPPONENTS.len()];
        let opponent = format!(
            "doctrines.Opponent=(manoeuvres: [{manoeuvre}], searches: false, budget: 1, margin: 1, leaves_below: 0)"
        );
        let source = match recipe {
            Some(recipe) => {
                let text = DrawnBattle::of_recipe(recipe, stream, seed).text(["", ""], true, "");
                ScenarioSource::from_text(name, text).with([format!("name={name:?}")])
            }
            None => {
                let rng = &mut ChaCha8Rng::seed_from_u64(seed);
                rng.set_stream(stream);
                let battle = (seed % self.originals.len() as u64) as usize;
                ScenarioSource::built_in(ATLAS[self.split][battle])
                    .with(musters(&self.originals[battle], rng))
            }
        };
        source.with([opponent]).with(&self.overrides)
    }

    pub(super) fn scenario(&self, seed: u64) -> Result<Scenario, ScenarioError> {
        self.source(seed).load()
    }
}

/// Overrides that leave each group somewhat fewer men, so that it still fits its ground, and simulate them coarsely.
fn musters(original: &Scenario, rng: &mut ChaCha8Rng) -> Vec<String> {
    let fewest =
        Side::BOTH.map(|side| original.army_size(side)).into_iter().fold(u32::MAX, u32::min);
    let mut overrides = vec![format!("resolution={}", coarsest(LEAST_MUSTER * f64::from(fewest)))];
    for side in Side::BOTH {
        for (group, troops) in original.settings.army(side).groups.iter().enumerate() {
            let share = rng.random_range(LEAST_MUSTER..1.0);
            overrides.extend(troops.units.iter().enumerate().map(|(entry, kind)| {
                format!(
                    "{}.groups.{group}.units.{entry}.count={}",
                    side.key(),
                    (share * f64::from(kind.count)).ceil()
                )
            }));
        }
    }
    overrides
}
