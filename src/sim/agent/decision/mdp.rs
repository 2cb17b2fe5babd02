//! The defensive MDP: solved once for each role by value iteration, and sampled in a fight.

use std::sync::Arc;

use bevy::{math::ops, prelude::*};
use rand::Rng;

use crate::{
    scenario::{Mdp, MdpAction, Named, PerSide, Phase, Settings, Stimulus, UnitKind, is_same_name},
    sim::core::{Identity, pick},
};

const PHASES: usize = Phase::ALL.len();
const BANDS: usize = 3;
const STIMULI: usize = Stimulus::ALL.len();
const STATES: usize = PHASES * BANDS * STIMULI;

/// Iteration stops when no value moves by more than this.
const TOLERANCE: f64 = 1e-6;

/// How long the model takes any action but a strike to last, in seconds.
const ACTION_SECONDS: f32 = 1.0;

#[derive(Clone, Copy, Debug)]
struct MdpState {
    phase: Phase,
    /// Which third of its stamina the unit is in, from 0 for the lowest.
    band: usize,
    stimulus: Stimulus,
}

impl MdpState {
    fn all() -> impl Iterator<Item = Self> {
        (0..STATES).map(|index| Self {
            phase: Phase::ALL[index / (BANDS * STIMULI)],
            band: index / STIMULI % BANDS,
            stimulus: Stimulus::ALL[index % STIMULI],
        })
    }

    fn index(self) -> usize {
        (self.phase.index() * BANDS + self.band) * STIMULI + self.stimulus.index()
    }
}

/// The odds of each phase, after `last` and under a new stimulus. The solver and the director
/// both use this, so units live in the MDP that was solved.
pub fn phase_odds(mdp: &Mdp, last: Option<&MdpAction>, stimulus: Stimulus) -> [f32; PHASES] {
    // A bee cannot close on what it does not see, and must deal with what is upon it.
    let (lowest, highest) = match stimulus {
        Stimulus::Quiet | Stimulus::Alarm => (Phase::Alerting, Phase::Activating),
        Stimulus::Sight => (Phase::Alerting, Phase::Attracting),
        Stimulus::Contact | Stimulus::Battered => (Phase::Culminating, Phase::Culminating),
    };
    let absconds = stimulus == Stimulus::Battered && mdp.absconding.enabled;
    let flight = if absconds { mdp.absconding.chance } else { 0.0 };
    let mut odds = [0.0; PHASES];
    odds[Phase::Absconding.index()] = flight;
    match last.filter(|action| action.next.total() > 0.0) {
        None => odds[lowest.index()] = 1.0 - flight,
        Some(action) => {
            for (phase, weight) in action.next.iter() {
                odds[phase.clamp(lowest, highest).index()] +=
                    (1.0 - flight) * weight / action.next.total();
            }
        }
    }
    odds
}

/// One action in one state.
struct Choice {
    action: usize,
    reward: f64,
    /// Whether a unit in the middle of the state's band can pay for it.
    is_affordable: bool,
    /// The states that it can lead to, with their odds.
    leads_to: Vec<(usize, f64)>,
}

impl Choice {
    fn value(&self, discount: f64, values: &[f64]) -> f64 {
        let future: f64 = self.leads_to.iter().map(|&(state, odds)| odds * values[state]).sum();
        self.reward + discount * future
    }
}

fn choices(settings: &Settings, kind: &UnitKind, state: MdpState) -> Vec<Choice> {
    let mdp = &settings.mdp;
    let band_width = kind.stamina / BANDS as f32;
    let is_open = |action: &MdpAction| {
        action.enabled && action.phase == state.phase && (kind.fights || !action.for_fighters)
    };
    let actions = mdp.actions.iter().enumerate().filter(|(_, (_, action))| is_open(action));
    let choice = |(index, (name, action)): (usize, (&String, &MdpAction))| {
        let mut bonuses = kind.temperament.iter();
        let bonus = bonuses.find(|(key, _)| is_same_name(key, name));
        let bonus = bonus.map_or(0.0, |(_, bonus)| bonus.reward);
        let weariness = if state.band == 0 { mdp.weariness } else { 0.0 };

        let seconds = action.strike.as_ref().map_or(ACTION_SECONDS, |strike| strike.recovery);
        let drain = (action.cost - settings.bodies.stamina_recovery * seconds) / band_width;
        let other_band = state.band.saturating_add_signed(if drain > 0.0 { -1 } else { 1 });
        let shift = drain.abs().min(1.0);
        let bands = [(state.band, 1.0 - shift), (other_band.min(BANDS - 1), shift)];

        let mut leads_to = Vec::new();
        let row = action.stimuli.get(state.stimulus).or(mdp.stimuli.get(state.stimulus));
        for (stimulus, weight) in row.iter().flat_map(|row| row.iter()) {
            let stimulus_odds = weight / row.map_or(1.0, |row| row.total());
            for (&phase, phase_odds) in
                Phase::ALL.iter().zip(phase_odds(mdp, Some(action), stimulus))
            {
                for (band, band_odds) in bands {
                    let next = MdpState { phase, band, stimulus };
                    leads_to
                        .push((next.index(), f64::from(stimulus_odds * phase_odds * band_odds)));
                }
            }
        }
        leads_to.retain(|&(_, odds)| odds > 0.0);
        Choice {
            action: index,
            reward: f64::from(action.reward.or_zero(state.stimulus) + bonus - weariness),
            is_affordable: action.cost <= (state.band as f32 + 0.5) * band_width,
            leads_to,
        }
    };
    // Quiet ends the episode: the unit goes back to its duty, and earns nothing more here.
    actions.filter(|_| state.stimulus != Stimulus::Quiet).map(choice).collect()
}

/// One action's worth in one state.
#[derive(Clone, Copy, Debug)]
struct ActionValue {
    action: u8,
    cost: f32,
    value: f32,
}

/// The solved MDP of one role.
pub struct Policy {
    worths: Vec<Vec<ActionValue>>,
    full_stamina: f32,
    temperature: f32,
}

/// A solved MDP for each entry of each side's `units` lists.
#[derive(Resource, Clone)]
pub struct Policies(Arc<PerSide<Vec<Policy>>>);

impl Policies {
    pub fn solve(settings: &Settings) -> Self {
        let solve = |kind| Policy::solve(settings, kind);
        Self(Arc::new(PerSide::from_fn(|side| settings.army(side).kinds().map(solve).collect())))
    }

    pub fn of(&self, unit: &Identity) -> &Policy {
        &self.0[unit.side][usize::from(unit.kind)]
    }
}

impl Policy {
    pub fn solve(settings: &Settings, kind: &UnitKind) -> Self {
        let discount = f64::from(settings.mdp.discount);
        let model: Vec<_> = MdpState::all().map(|state| choices(settings, kind, state)).collect();
        let mut values = [0.0; STATES];
        let mut change = f64::INFINITY;
        while change > TOLERANCE {
            change = 0.0;
            for (state, choices) in model.iter().enumerate() {
                let affordable = choices.iter().filter(|choice| choice.is_affordable);
                let best =
                    affordable.map(|choice| choice.value(discount, &values)).reduce(f64::max);
                let best = best.unwrap_or(0.0);
                change = change.max((best - values[state]).abs());
                values[state] = best;
            }
        }
        let costs: Vec<_> = settings.mdp.actions.values().map(|action| action.cost).collect();
        let worth = |choice: &Choice| ActionValue {
            action: choice.action as u8,
            cost: costs[choice.action],
            value: choice.value(discount, &values) as f32,
        };
        Self {
            worths: model.iter().map(|choices| choices.iter().map(worth).collect()).collect(),
            full_stamina: kind.stamina,
            temperature: settings.mdp.temperature,
        }
    }

    /// The actions that a unit can afford, each with a softmax weight from its value.
    pub fn weights(
        &self,
        phase: Phase,
        stamina: f32,
        stimulus: Stimulus,
    ) -> impl Iterator<Item = (u8, f32)> + Clone {
        let band = ((stamina / self.full_stamina * BANDS as f32) as usize).min(BANDS - 1);
        let worths = self.worths[MdpState { phase, band, stimulus }.index()].iter();
        let affordable = worths.filter(move |worth| worth.cost <= stamina);
        let best = affordable.clone().map(|worth| worth.value).fold(f32::MIN, f32::max);
        affordable
            .map(move |worth| (worth.action, ops::exp((worth.value - best) / self.temperature)))
    }

    /// An action, by its place among the MDP's. There is none only when all is quiet.
    pub fn sample(
        &self,
        rng: &mut impl Rng,
        phase: Phase,
        stamina: f32,
        stimulus: Stimulus,
    ) -> Option<u8> {
        pick(rng, self.weights(phase, stamina, stimulus))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::tests::scenario;

    const MILITIA: usize = 0;
    const HARVESTER: usize = 1;

    /// The chance of each action for one of the default defenders.
    fn chances(
        text: &str,
        kind: usize,
        phase: Phase,
        stamina: f32,
        stimulus: Stimulus,
    ) -> impl Fn(&str) -> f32 {
        let settings = scenario(text).settings;
        let policy = Policy::solve(&settings, &settings.defenders.units[kind]);
        let weights: Vec<_> = policy.weights(phase, stamina, stimulus).collect();
        move |name| {
            let index = settings.mdp.actions.keys().position(|key| key == name).unwrap();
            let weight = weights.iter().find(|(action, _)| usize::from(*action) == index);
            weight.map_or(0.0, |(_, weight)| *weight)
                / weights.iter().map(|pair| pair.1).sum::<f32>()
        }
    }

    #[test]
    fn values_match_a_case_worked_by_hand() {
        // Only Jab pays, and contact never ends: V = 1 + V / 2 = 2, and Threaten = -2 + V / 2.
        let settings = scenario(
            "(mdp: (discount: 0.5, weariness: 0,
                    stimuli: (Contact: (Sight: 0, Contact: 1, Battered: 0)),
                    actions: { Cut: (enabled: false), Smash: (enabled: false), Run: (enabled: false),
                               Jab: (reward: (Contact: 1)), Threaten: (reward: (Contact: -2)) }))",
        )
        .settings;
        let policy = Policy::solve(&settings, &settings.defenders.units[MILITIA]);
        let state = MdpState { phase: Phase::Culminating, band: 2, stimulus: Stimulus::Contact };
        let values: Vec<_> = policy.worths[state.index()].iter().map(|worth| worth.value).collect();
        assert_eq!(values.len(), 2);
        assert!((values[0] - 2.0).abs() < 1e-4 && (values[1] + 1.0).abs() < 1e-4, "{values:?}");
    }

    #[test]
    fn every_action_leads_somewhere_with_odds_that_sum_to_one() {
        let settings = scenario("()").settings;
        let all = MdpState::all()
            .flat_map(|state| choices(&settings, &settings.defenders.units[MILITIA], state));
        let totals: Vec<f64> =
            all.map(|choice| choice.leads_to.iter().map(|next| next.1).sum()).collect();
        assert!(!totals.is_empty() && totals.iter().all(|total| (total - 1.0).abs() < 1e-5));
    }

    #[test]
    fn a_rested_fighter_strikes_and_a_spent_one_has_only_the_free_jab() {
        let rested = chances("()", MILITIA, Phase::Culminating, 100.0, Stimulus::Contact);
        assert!(rested("Jab") + rested("Cut") + rested("Smash") > 0.99);
        assert!(rested("Cut") + rested("Smash") > rested("Jab"));
        let spent = chances("()", MILITIA, Phase::Culminating, 0.0, Stimulus::Contact);
        assert_eq!((spent("Cut"), spent("Smash")), (0.0, 0.0));
        assert!(spent("Jab") > 0.9);
    }

    #[test]
    fn a_harvester_runs_and_never_strikes() {
        let chance = chances("()", HARVESTER, Phase::Culminating, 40.0, Stimulus::Contact);
        assert_eq!(chance("Jab"), 0.0);
        assert!(chance("Run") > 0.9);
    }

    #[test]
    fn a_later_reward_changes_an_earlier_choice() {
        let flees = |text| chances(text, MILITIA, Phase::Alerting, 100.0, Stimulus::Sight)("Flee");
        let dreaded =
            "(mdp: (actions: { Jab: (reward: (Contact: -9)), Cut: (reward: (Contact: -9)),
            Smash: (reward: (Contact: -9)), Threaten: (reward: (Contact: -9)) }))";
        assert!(flees("()") < 0.1);
        assert!(flees(dreaded) > flees("()") + 0.15, "{}", flees(dreaded));
    }
}
