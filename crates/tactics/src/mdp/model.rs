//! The MDP's states, and the reward and the transitions of each action in each.
//!
//! Actions differ in length, so rewards, odds and the discount are all reckoned by the second.

use bevy_math::ops;
use warhive_scenario::{Mdp, MdpAction, Named, Phase, Settings, Stimulus, UnitKind, is_same_name};

use super::exchange::{EnemyGuard, ExpectedExchange, seconds_of};

const PHASES: usize = Phase::ALL.len();
const BANDS: usize = 3;
const STIMULI: usize = Stimulus::ALL.len();
const GUARDS: usize = EnemyGuard::ALL.len();
pub const STATES: usize = PHASES * BANDS * STIMULI * GUARDS;

#[derive(Clone, Copy, Debug)]
pub struct MdpState {
    phase: Phase,
    /// Which third of its stamina the unit is in, from 0 for the lowest.
    band: usize,
    stimulus: Stimulus,
    guard: EnemyGuard,
}

impl MdpState {
    pub fn of(
        kind: &UnitKind,
        phase: Phase,
        stamina: f32,
        stimulus: Stimulus,
        guard: EnemyGuard,
    ) -> Self {
        let band = ((stamina / kind.stamina * BANDS as f32) as usize).min(BANDS - 1);
        Self { phase, band, stimulus, guard }
    }

    pub fn all() -> impl Iterator<Item = Self> {
        (0..STATES).map(|index| Self {
            phase: Phase::ALL[index / (BANDS * STIMULI * GUARDS)],
            band: index / (STIMULI * GUARDS) % BANDS,
            stimulus: Stimulus::ALL[index / GUARDS % STIMULI],
            guard: EnemyGuard::ALL[index % GUARDS],
        })
    }

    pub fn index(self) -> usize {
        ((self.phase.index() * BANDS + self.band) * STIMULI + self.stimulus.index()) * GUARDS
            + self.guard as usize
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
pub struct ActionModel {
    pub action: usize,
    reward: f64,
    /// What a reward is worth at its end, as a share of the same at its start.
    discount: f64,
    /// Whether a unit in the middle of the state's band can pay for it.
    pub is_affordable: bool,
    /// The states that it can lead to, with their odds.
    pub leads_to: Vec<(usize, f64)>,
}

impl ActionModel {
    pub fn value(&self, values: &[f64]) -> f64 {
        let future: f64 = self.leads_to.iter().map(|&(state, odds)| odds * values[state]).sum();
        self.reward + self.discount * future
    }
}

/// The odds of each stimulus after an action. The scenario's are for one second.
fn stimulus_odds(mdp: &Mdp, action: &MdpAction, now: Stimulus) -> Vec<(Stimulus, f32)> {
    let Some(row) = action.stimuli.get(now).or(mdp.stimuli.get(now)) else { return Vec::new() };
    let changing = row.total() - row.or_zero(now);
    let stays = ops::powf(row.or_zero(now) / row.total(), seconds_of(action));
    let others = row.iter().filter(|&(next, &weight)| next != now && weight > 0.0);
    others
        .map(|(next, weight)| (next, (1.0 - stays) * weight / changing))
        .chain([(now, stays)])
        .collect()
}

pub fn choices(settings: &Settings, kind: &UnitKind, state: MdpState) -> Vec<ActionModel> {
    let (mdp, bodies) = (&settings.mdp, &settings.bodies);
    let band_width = kind.stamina / BANDS as f32;
    let is_open = |action: &MdpAction| {
        action.enabled && action.phase == state.phase && (kind.fights || !action.for_fighters)
    };
    let actions = mdp.actions.iter().enumerate().filter(|(_, (_, action))| is_open(action));
    let choice = |(index, (name, action)): (usize, (&String, &MdpAction))| {
        let (seconds, is_weary) = (seconds_of(action), state.band == 0);
        let is_spent =
            if is_weary { ((action.cost + bodies.parry_cost) / band_width).min(1.0) } else { 0.0 };
        let exchange = match state.stimulus >= Stimulus::Contact {
            true => ExpectedExchange::expected(settings, kind, action, state.guard, is_spent),
            false => ExpectedExchange::NONE,
        };

        let drain =
            (action.cost + exchange.parrying - bodies.stamina_recovery * seconds) / band_width;
        let other_band = state.band.saturating_add_signed(if drain > 0.0 { -1 } else { 1 });
        let shift = drain.abs().min(1.0);
        let bands = [(state.band, 1.0 - shift), (other_band.min(BANDS - 1), shift)];
        let mut leads_to = Vec::new();
        for (stimulus, stimulus_odds) in stimulus_odds(mdp, action, state.stimulus) {
            for (&phase, phase_odds) in
                Phase::ALL.iter().zip(phase_odds(mdp, Some(action), stimulus))
            {
                for (band, band_odds) in bands {
                    for (guard, guard_odds) in EnemyGuard::ALL.into_iter().zip(exchange.guards) {
                        let odds = stimulus_odds * phase_odds * band_odds * guard_odds;
                        let next = MdpState { phase, band, stimulus, guard };
                        leads_to.extend((odds > 0.0).then(|| (next.index(), f64::from(odds))));
                    }
                }
            }
        }

        let bonus = kind.temperament.iter().find(|(key, _)| is_same_name(key, name));
        let liking =
            action.reward.or_zero(state.stimulus) + bonus.map_or(0.0, |(_, bonus)| bonus.reward);
        let discount = ops::powf(mdp.discount, seconds);
        // The action's seconds, of which the later count for less.
        let span = (1.0 - discount) / (1.0 - mdp.discount);
        let steady = liking
            - f32::from(is_weary) * mdp.weariness
            - mdp.wounds_taken * exchange.taken / seconds;
        ActionModel {
            action: index,
            reward: f64::from(steady * span + mdp.wounds_dealt * exchange.dealt),
            discount: f64::from(discount),
            is_affordable: action.cost <= (state.band as f32 + 0.5) * band_width,
            leads_to,
        }
    };
    // No unit is ever in the other states. Under Quiet it goes back to its duty, and earns no more.
    actions.filter(|_| state.phase.answers(state.stimulus)).map(choice).collect()
}
