//! What is the same in every episode: what the agents see, and what they can do.

use warhive_scenario::{Scenario, Side, choose};
use warhive_sim::{Battle, SenseReader};

use crate::{
    agents::{Control, PlayedUnit, agents},
    features::{BOUND, Features},
    officers::Officers,
    state, units,
};

/// What a [`Game`] is made from.
#[derive(Clone)]
pub struct Setup {
    /// The battle.
    pub scenario: Scenario,
    /// Whom the agents play.
    pub control: Control,
    /// The name of the only side that they play, unless they play both.
    pub side: Option<String>,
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
    /// In one step.
    pub(super) ticks: u32,
    pub(super) officers: Officers,
}

/// An officer decides this often, in seconds, unless told otherwise.
const OFFICERS_STEP: f32 = 5.0;

impl Game {
    /// No number in an observation or a state is larger than this either way.
    pub const BOUND: f32 = BOUND;

    /// An error says what is wrong with the setup.
    pub fn new(setup: Setup) -> Result<Self, String> {
        let scenario = &setup.scenario;
        let sides = match &setup.side {
            Some(name) => vec![Side::BOTH[choose(name, &Side::BOTH.map(Side::key), "side")?]],
            None => Side::BOTH.into(),
        };
        let seconds = setup.seconds.unwrap_or(match setup.control {
            Control::Officers { .. } => OFFICERS_STEP,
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
        let officers = Officers::of(scenario, &sides);
        let mut game = Self {
            action_names: match setup.control {
                Control::Officers { .. } => officers.action_names(scenario),
                Control::Units { is_continuous } => units::action_names(is_continuous),
            },
            observation_names: Vec::new(),
            state_names: Features::names_of(|it| state::write(&battle, setup.control, it)),
            ticks: ((seconds * battle.tick_rate() as f32).round() as u32).max(1),
            agents,
            officers,
            setup,
        };
        game.observation_names = Features::names_of(|it| {
            game.observe(
                &battle,
                &SenseReader::new(&battle),
                &game.agents[..1],
                it,
                &mut Vec::new(),
            )
        });
        Ok(game)
    }

    /// The same rules of play in another battle.
    pub fn with_scenario(&self, scenario: Scenario) -> Result<Self, String> {
        let other = Self::new(Setup { scenario, ..self.setup.clone() })?;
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

    /// The simulated seconds of one step.
    pub fn seconds(&self) -> f32 {
        self.ticks as f32 / self.setup.scenario.settings.tick_rate as f32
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
        features: &mut Features,
        masks: &mut Vec<i8>,
    ) {
        match self.setup.control {
            Control::Officers { .. } => {
                agents.iter().for_each(|it| self.officers.observe(battle, it, features, masks))
            }
            Control::Units { is_continuous } => {
                units::observe(battle, senses, agents, is_continuous, features, masks)
            }
        }
    }
}
