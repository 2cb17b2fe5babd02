//! The defensive MDP: solved once for each role by value iteration, and sampled in a fight.

use std::sync::Arc;

use bevy::{math::ops, prelude::*};
use rand::Rng;
use warhive_scenario::{PerSide, PolicyKind, Settings, UnitKind};
use warhive_tactics::{ActionModel, MdpState, STATES, choices, pick};

use crate::core::Identity;

/// Iteration stops when no value moves by more than this.
const TOLERANCE: f64 = 1e-4;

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
        let model: Vec<_> = MdpState::all().map(|state| choices(settings, kind, state)).collect();
        let mut values = [0.0; STATES];
        // With no values to look ahead to, an action is worth only its own reward.
        let mut change = if kind.policy == PolicyKind::Solved { f64::INFINITY } else { 0.0 };
        while change > TOLERANCE {
            change = 0.0;
            for (state, choices) in model.iter().enumerate() {
                let affordable = choices.iter().filter(|choice| choice.is_affordable);
                let best = affordable.map(|choice| choice.value(&values)).reduce(f64::max);
                let best = best.unwrap_or(0.0);
                change = change.max((best - values[state]).abs());
                values[state] = best;
            }
        }
        let costs: Vec<_> = settings.mdp.actions.values().map(|action| action.cost).collect();
        let worth = |choice: &ActionModel| ActionValue {
            action: choice.action as u8,
            cost: costs[choice.action],
            value: choice.value(&values) as f32,
        };
        Self {
            worths: model.iter().map(|choices| choices.iter().map(worth).collect()).collect(),
            temperature: match kind.policy {
                PolicyKind::Random => f32::INFINITY,
                _ => settings.mdp.temperature,
            },
        }
    }

    /// The actions that a unit can afford, each with a softmax weight from its value.
    pub fn weights(
        &self,
        state: MdpState,
        stamina: f32,
    ) -> impl Iterator<Item = (u8, f32)> + Clone {
        let worths = self.worths[state.index()].iter();
        let affordable = worths.filter(move |worth| worth.cost <= stamina);
        let best = affordable.clone().map(|worth| worth.value).fold(f32::MIN, f32::max);
        affordable
            .map(move |worth| (worth.action, ops::exp((worth.value - best) / self.temperature)))
    }

    /// An action, by its place among the MDP's. There is none only when all is quiet.
    pub fn sample(&self, rng: &mut impl Rng, state: MdpState, stamina: f32) -> Option<u8> {
        pick(rng, self.weights(state, stamina))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::omniscient::tests::scenario;
    use warhive_scenario::{Phase, Stimulus};
    use warhive_tactics::EnemyGuard;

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
        chances_against(EnemyGuard::Up, text, kind, phase, stamina, stimulus)
    }

    fn chances_against(
        guard: EnemyGuard,
        text: &str,
        kind: usize,
        phase: Phase,
        stamina: f32,
        stimulus: Stimulus,
    ) -> impl Fn(&str) -> f32 {
        let settings = scenario(text).settings;
        let policy = Policy::solve(&settings, &settings.defenders.units[kind]);
        let state = MdpState::of(&settings.defenders.units[kind], phase, stamina, stimulus, guard);
        let weights: Vec<_> = policy.weights(state, stamina).collect();
        move |name| {
            let index = settings.mdp.actions.keys().position(|key| key == name).unwrap();
            let weight = weights.iter().find(|(action, _)| usize::from(*action) == index);
            weight.map_or(0.0, |(_, weight)| *weight)
                / weights.iter().map(|(_, weight)| weight).sum::<f32>()
        }
    }

    #[test]
    fn values_match_a_case_worked_by_hand() {
        // Only Jab pays, and contact never ends: V = 1 + V / 2 = 2, and Threaten = -2 + V / 2.
        let settings = scenario(
            "(mdp: (discount: 0.5, weariness: 0, wounds_dealt: 0, wounds_taken: 0,
                    stimuli: (Contact: (Sight: 0, Contact: 1, Battered: 0)),
                    actions: { Cut: (enabled: false), Smash: (enabled: false), Run: (enabled: false),
                               Jab: (reward: (Contact: 1)), Threaten: (reward: (Contact: -2)) }))",
        )
        .settings;
        let policy = Policy::solve(&settings, &settings.defenders.units[MILITIA]);
        let state = MdpState::of(
            &settings.defenders.units[MILITIA],
            Phase::Culminating,
            100.0,
            Stimulus::Contact,
            EnemyGuard::Up,
        );
        let values: Vec<_> = policy.worths[state.index()].iter().map(|worth| worth.value).collect();
        assert_eq!(values.len(), 2);
        assert!((values[0] - 2.0).abs() < 1e-3 && (values[1] + 1.0).abs() < 1e-3, "{values:?}");
    }

    #[test]
    fn every_action_leads_somewhere_with_odds_that_sum_to_one() {
        let settings = scenario("()").settings;
        let all = MdpState::all()
            .flat_map(|state| choices(&settings, &settings.defenders.units[MILITIA], state));
        let totals: Vec<f64> =
            all.map(|choice| choice.leads_to.iter().map(|(_, chance)| chance).sum()).collect();
        assert!(!totals.is_empty() && totals.iter().all(|total| (total - 1.0).abs() < 1e-5));
    }

    #[test]
    fn a_fighter_draws_the_parry_with_a_jab_and_then_strikes_hard() {
        let against = |guard, text| {
            chances_against(guard, text, MILITIA, Phase::Culminating, 100.0, Stimulus::Contact)
        };
        assert!(against(EnemyGuard::Up, "()")("Jab") > 0.7);
        assert!(against(EnemyGuard::Recovering, "()")("Smash") > 0.7);
        assert!(against(EnemyGuard::Away, "()")("Smash") > 0.7);
        // It follows the rules of combat, and needs its foresight.
        assert!(against(EnemyGuard::Up, "(unit: (parry: 0))")("Jab") < 0.3);
        assert!(against(EnemyGuard::Up, "(mdp: (discount: 0))")("Jab") < 0.3);
        let feeble = "(mdp: (actions: { Smash: (strike: (damage: 5)) }))";
        assert!(against(EnemyGuard::Recovering, feeble)("Smash") < 0.05);
    }

    #[test]
    fn a_spent_fighter_has_only_the_free_jab() {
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
