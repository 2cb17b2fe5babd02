//! What is the same in every episode: what the agents see, and what they can do.

use warhive_scenario::{Scenario, ScenarioError, Side, choose};
use warhive_sim::{Battle, SenseReader};

use crate::{
    agents::{Control, PlayedUnit, agents},
    bodies::{self, Memory},
    features::{BOUND, Features},
    officers::Officers,
    state,
    tasks::TaskBattles,
    units,
};

/// What each seed is fought in.
#[derive(Clone)]
pub enum Battles {
    /// Always the same scenario.
    One(Scenario),
    /// One that the seed draws.
    Drawn(TaskBattles),
}

impl Battles {
    pub(super) fn scenario(&self, seed: u64) -> Result<Scenario, ScenarioError> {
        match self {
            Self::One(scenario) => Ok(scenario.clone()),
            Self::Drawn(battles) => battles.scenario(seed),
        }
    }
}

/// The side of this name, or with none, both.
pub fn played_sides(name: Option<&str>) -> Result<Vec<Side>, String> {
    match name {
        Some(name) => Ok(vec![Side::BOTH[choose(name, &Side::BOTH.map(Side::key), "side")?]]),
        None => Ok(Side::BOTH.into()),
    }
}

/// What a [`Game`] is made from.
#[derive(Clone)]
pub struct Setup {
    /// What is fought.
    pub battles: Battles,
    /// Whom the agents play.
    pub control: Control,
    /// Those that they play.
    pub sides: Vec<Side>,
    /// The simulated seconds of one step, or else the usual for the control.
    pub seconds: Option<f32>,
    /// The weight of harm done and suffered, beside the 1 of a victory.
    pub shaping: f32,
}

/// The rules of play.
pub struct Game {
    pub(super) setup: Setup,
    /// In the order of their ids.
    pub agents: Vec<PlayedUnit>,
    /// The name of each number in an observation.
    pub observation_names: Vec<String>,
    /// The name of each action, or of each number in a continuous one.
    pub action_names: Vec<String>,
    /// The name of each number in the true state.
    pub state_names: Vec<String>,
    /// How many each part of an action has to choose from. Their names follow one another.
    pub choices: Vec<usize>,
    /// Those of one step.
    pub seconds: f32,
    pub(super) officers: Officers,
}

/// An officer decides this often, in seconds, unless told otherwise.
const OFFICERS_STEP: f32 = 5.0;

impl Game {
    /// No number in an observation or a state is larger than this either way.
    pub const BOUND: f32 = BOUND;

    /// An error says what is wrong with the setup.
    pub fn new(setup: Setup) -> Result<Self, String> {
        let (scenario, sides) =
            (&setup.battles.scenario(0).map_err(|it| it.to_string())?, &setup.sides);
        if setup.control == Control::Bodies {
            sides.iter().try_for_each(|&side| bodies::check(scenario, side))?;
        } else if matches!(setup.battles, Battles::Drawn(_)) {
            return Err(
                "a task needs control=\"bodies\", since its armies differ from battle to battle"
                    .into(),
            );
        }
        let seconds = setup.seconds.unwrap_or(match setup.control {
            Control::Officers { .. } => OFFICERS_STEP,
            Control::Bodies => bodies::STEP,
            Control::Units { .. } => 1.0 / scenario.settings.tick_rate as f32,
        });
        if !(seconds > 0.0 && seconds <= 3_600.0) {
            return Err(format!(
                "a step lasts more than 0 and at most 3600 seconds, not {seconds}"
            ));
        }
        if !setup.shaping.is_finite() {
            return Err("shaping is not a number".into());
        }
        let battle = Battle::new(scenario, scenario.seed());
        let agents: Vec<_> =
            sides.iter().flat_map(|&side| agents(&battle, side, setup.control)).collect();
        if let Some(side) = sides.iter().find(|&&side| agents.iter().all(|it| it.side != side)) {
            return Err(format!("the {} have no officer to play", side.key()));
        }
        let (officers, rate) = (Officers::of(scenario, sides), battle.tick_rate() as f32);
        let action_names = match setup.control {
            Control::Officers { .. } => officers.action_names(scenario),
            Control::Bodies => bodies::action_names(),
            Control::Units { is_continuous } => units::action_names(is_continuous),
        };
        let mut game = Self {
            choices: if setup.control == Control::Bodies {
                bodies::choices()
            } else {
                vec![action_names.len()]
            },
            action_names,
            observation_names: Vec::new(),
            state_names: Features::names_of(|it| state::write(&battle, setup.control, it)),
            seconds: (seconds * rate).round().max(1.0) / rate,
            agents,
            officers,
            setup,
        };
        game.observation_names = Features::names_of(|it| {
            game.observe(
                &battle,
                &SenseReader::new(&battle),
                &game.agents[..1],
                &mut Default::default(),
                it,
                &mut Vec::new(),
            )
        });
        Ok(game)
    }

    /// The sides that are played.
    pub fn sides(&self) -> &[Side] {
        &self.setup.sides
    }

    /// The same rules of play in other battles.
    pub fn with_battles(&self, battles: Battles) -> Result<Self, String> {
        let other = Self::new(Setup { battles, ..self.setup.clone() })?;
        self.check_same_shape(&other)?;
        Ok(other)
    }

    /// An error names what keeps the two from sharing one set of arrays.
    pub(super) fn check_same_shape(&self, other: &Self) -> Result<(), String> {
        let names = |it: &Self| Vec::from_iter(it.agents.iter().map(|it| it.name.clone()));
        let parts = [
            ("agents", &names(self), &names(other)),
            ("observations", &self.observation_names, &other.observation_names),
            ("actions", &self.action_names, &other.action_names),
            ("states", &self.state_names, &other.state_names),
        ];
        match parts.into_iter().find(|(_, own, others)| own != others) {
            Some((part, own, others)) => Err(format!(
                "that battle has other {part} than this environment ({} against {}), so it needs one of its own",
                others.len(),
                own.len()
            )),
            None => Ok(()),
        }
    }

    /// Whether an action is a row of numbers, and not the number of one in a list.
    pub fn is_continuous(&self) -> bool {
        self.setup.control == Control::Units { is_continuous: true }
    }

    /// Adds each agent's observation to `features`, and whether each action is open to him to `masks`.
    pub(super) fn observe(
        &self,
        battle: &Battle,
        senses: &SenseReader,
        agents: &[PlayedUnit],
        memories: &mut [Memory; 2],
        features: &mut Features,
        masks: &mut Vec<i8>,
    ) {
        match self.setup.control {
            Control::Officers { .. } => {
                agents.iter().for_each(|it| self.officers.observe(battle, it, features, masks))
            }
            Control::Bodies => agents.iter().for_each(|it| {
                bodies::observe(battle, it.side, &mut memories[it.side as usize], features, masks)
            }),
            Control::Units { is_continuous } => {
                units::observe(battle, senses, agents, is_continuous, features, masks)
            }
        }
    }
}
