//! Equations 2 to 4: from the rewards of visits to the intelligence of agents, roles and sides.

use std::collections::BTreeMap;

use warhive_scenario::{State, UnitId};

use super::figures::{StateReward, rounded};

#[derive(Clone, Copy, Default)]
struct Mean {
    sum: f64,
    count: u64,
}

impl Mean {
    fn add(&mut self, value: f64) {
        self.sum += value;
        self.count += 1;
    }

    fn get(self) -> Option<f64> {
        (self.count > 0).then(|| self.sum / self.count as f64)
    }
}

/// Rewards are halves, so their sums are exact in any order.
#[derive(Default)]
pub struct Scores {
    agents: Vec<Mean>,
    states: BTreeMap<State, Mean>,
}

impl Scores {
    pub fn add(&mut self, id: UnitId, state: State, reward: f64) {
        self.agents.resize(self.agents.len().max(id.index() + 1), Mean::default());
        self.agents[id.index()].add(reward);
        self.states.entry(state).or_default().add(reward);
    }

    /// Equation 2: the mean over its visits.
    pub fn of_agent(&self, id: UnitId) -> Option<f64> {
        self.agents.get(id.index())?.get()
    }

    /// Equation 3: for each role, the mean over its agents.
    pub fn by_role<'a>(
        &self,
        agents: impl Iterator<Item = (UnitId, &'a str)>,
    ) -> BTreeMap<String, f64> {
        let mut roles = BTreeMap::<_, Mean>::new();
        for (value, role) in agents.filter_map(|(id, role)| Some((self.of_agent(id)?, role))) {
            roles.entry(role).or_default().add(value);
        }
        roles.into_iter().filter_map(|(role, mean)| Some((role.into(), mean.get()?))).collect()
    }

    pub fn by_state(&self) -> BTreeMap<String, StateReward> {
        let entry = |(state, mean): (&State, &Mean)| {
            Some((
                format!("{state:?}"),
                StateReward { visits: mean.count, reward: rounded(mean.get()?) },
            ))
        };
        self.states.iter().filter_map(entry).collect()
    }
}

/// Equation 4: the mean over roles, however many agents each has.
pub fn collective(roles: &BTreeMap<String, f64>) -> Option<f64> {
    Mean { sum: roles.values().sum(), count: roles.len() as u64 }.get()
}

#[cfg(test)]
mod tests {
    use super::{super::outcomes::reward, *};

    #[test]
    fn equations_1_to_4_agree_with_a_case_worked_by_hand() {
        // Each visit is its steps from the good outcome, and from the bad one.
        let visits = [
            (0, State::Search, (0, 2)), // 1/1 − 0 = 1
            (0, State::Attack, (1, 2)), // 1/2 − 0 = 0.5
            (0, State::Attack, (1, 1)), // 1/2 − 1/2 = 0
            (1, State::Attack, (0, 3)), // 1
            (1, State::Attack, (2, 0)), // 0 − 1/1 = −1
            (2, State::Search, (5, 1)), // 0 − 1/2 = −0.5
        ];
        let mut scores = Scores::default();
        for (id, state, (from_good, from_bad)) in visits {
            scores.add(UnitId(id), state, reward(from_good, from_bad));
        }
        // (1 + 0.5 + 0) / 3, (1 − 1) / 2 and −0.5 / 1.
        let agents = [0, 1, 2, 3].map(|id| scores.of_agent(UnitId(id)));
        assert_eq!(agents, [Some(0.5), Some(0.0), Some(-0.5), None]);
        // (0.5 + 0) / 2, and −0.5 / 1.
        let roles = scores.by_role((0..).map(UnitId).zip(["Militia", "Militia", "Harvester"]));
        assert_eq!((roles["Militia"], roles["Harvester"]), (0.25, -0.5));
        // (0.25 − 0.5) / 2. The mean over agents would be 0.
        assert_eq!(collective(&roles), Some(-0.125));
        assert_eq!(scores.by_state()["Attack"].reward, 0.125);
    }
}
