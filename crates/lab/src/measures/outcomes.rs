//! Each state's good and bad outcome, and equation 1. The table in docs/reference/measures.md says the same.

use warhive_scenario::State;
use warhive_sim::{Battle, BlowResult, EventKind, UnitSample};

/// A change in a distance counts from this many metres, and a long way from this many.
const STEP: f32 = 2.0;
const LONG_WAY: f32 = 10.0;

/// An enemy this far beyond reach is at hand, a place this near is kept, and prey this near is in
/// an ambush. All are metres.
const NEAR_DISTANCE: f32 = 1.0;
const IN_PLACE: f32 = 3.0;
const IN_THE_TRAP: f32 = 20.0;

/// Equation 1. The paper's f is 1 + the steps from an outcome, and a term is 0 beyond one step.
pub fn reward(steps_from_good: u32, steps_from_bad: u32) -> f64 {
    let term = |steps: u32| if steps <= 1 { 1.0 / f64::from(1 + steps) } else { 0.0 };
    term(steps_from_good) - term(steps_from_bad)
}

/// One stay in a state. Each swing of an attack is a visit of its own.
#[derive(Clone, Debug)]
pub struct Visit {
    first: UnitSample,
    enemy_at_first: Option<f32>,
    /// The first, the least and the latest distance to its place in a line.
    to_place: Option<[f32; 3]>,
    health: f32,
    was_wounded: bool,
    swing: Option<BlowResult>,
    has_parried: bool,
    has_found: bool,
    has_danced: bool,
    has_shouted: bool,
    has_shot: bool,
    has_hit: bool,
    has_salvaged: bool,
    has_healed: bool,
    plan_failed: bool,
}

fn is_about_the_enemy(state: State) -> bool {
    use State::*;
    matches!(state, Charge | Hunt | Defend | Flee | Withdraw | Routed | Ambush | Manoeuvre)
}

/// How much shorter a distance has become.
fn gain(first: Option<f32>, last: Option<f32>) -> f32 {
    first.zip(last).map_or(0.0, |(first, last)| first - last)
}

impl Visit {
    pub fn begin(first: UnitSample, battle: &Battle) -> Self {
        Self {
            first,
            enemy_at_first: is_about_the_enemy(first.state)
                .then(|| battle.beyond_reach(first.id))
                .flatten(),
            to_place: first.to_place.map(|metres| [metres; 3]),
            health: first.health,
            was_wounded: false,
            swing: None,
            has_parried: false,
            has_found: false,
            has_danced: false,
            has_shouted: false,
            has_shot: false,
            has_hit: false,
            has_salvaged: false,
            has_healed: false,
            plan_failed: false,
        }
    }

    pub fn state(&self) -> State {
        self.first.state
    }

    pub fn note(&mut self, event: &EventKind) {
        match *event {
            EventKind::Blow { result, .. } => self.swing = Some(result),
            EventKind::Sighting { .. } | EventKind::BaseFound => self.has_found = true,
            EventKind::WaggleDance { .. } => self.has_danced = true,
            EventKind::Alarm => self.has_shouted = true,
            EventKind::Shot { .. } => self.has_shot = true,
            EventKind::MissileHit { damage, .. } => self.has_hit |= damage > 0.0,
            EventKind::Salvage { .. } => self.has_salvaged = true,
            EventKind::Healed { .. } => self.has_healed = true,
            EventKind::PlanFailed { .. } | EventKind::PlanCutOff { .. } => self.plan_failed = true,
            _ => {}
        }
    }

    pub fn note_parry(&mut self) {
        self.has_parried = true;
    }

    /// Takes a tick's sample, and returns whether the visit lasts beyond it.
    pub fn update(&mut self, now: &UnitSample) -> bool {
        self.was_wounded |= now.health < std::mem::replace(&mut self.health, now.health);
        if let Some(metres) = now.to_place.filter(|_| now.state == self.state()) {
            let [first, least, _] = self.to_place.unwrap_or([metres; 3]);
            self.to_place = Some([first, least.min(metres), metres]);
        }
        now.state == self.state()
            && !(now.state == State::Attack && self.swing.is_some() && now.has_chosen)
    }

    pub fn reward(&self, last: &UnitSample, battle: &Battle) -> f64 {
        let needs_enemy = is_about_the_enemy(self.state()) || self.state() == State::Surrendered;
        self.reward_with(last, needs_enemy.then(|| battle.beyond_reach(last.id)).flatten())
    }

    fn reward_with(&self, last: &UnitSample, enemy: Option<f32>) -> f64 {
        let is_caught = self.state() == State::Surrendered
            && last.to_yard > 0.0
            && enemy.is_some_and(|enemy| enemy <= NEAR_DISTANCE);
        let steps = |is_near: bool| if is_near { 1 } else { 2 };
        match self.standing(last, enemy) {
            _ if last.state.has_fallen() || is_caught => reward(2, 0),
            [true, ..] => reward(0, 2),
            [false, is_near_good, has_lost_ground] => {
                reward(steps(is_near_good), steps(has_lost_ground || self.was_wounded))
            }
        }
    }

    /// Whether it reached its good outcome, came within a step of that, and lost ground.
    #[warn(clippy::wildcard_enum_match_arm, reason = "to find a new variant")]
    fn standing(&self, last: &UnitSample, enemy: Option<f32>) -> [bool; 3] {
        use State::*;
        let first = &self.first;
        let moved = first.position.distance(last.position);
        let homewards = first.to_yard - last.to_yard;
        let (is_home, came_home) =
            (last.to_yard <= 0.0, last.to_yard <= 0.0 && first.to_yard > 0.0);
        let closed = gain(self.enemy_at_first, enemy);
        let is_at_hand = enemy.is_some_and(|enemy| enemy <= NEAR_DISTANCE);
        let was_in_place = self.to_place.is_some_and(|[_, least, _]| least <= IN_PLACE);
        let to_place = self.to_place.map_or(0.0, |[first, _, last]| first - last);
        let is_unhurt = !self.was_wounded;
        match self.state() {
            SetUp => [last.state != SetUp, false, false],
            Search => {
                let found_site = first.to_site.is_none() && last.to_site.is_some();
                [self.has_found || found_site, moved >= LONG_WAY, false]
            }
            Collect => {
                let gathered = last.load > first.load;
                let is_empty = first.to_site.is_some() && last.to_site.is_none();
                let neared = gain(first.to_site, last.to_site) >= STEP;
                [gathered && (last.is_laden || is_empty), gathered || neared, is_empty]
            }
            Return => [came_home, homewards >= STEP, homewards <= -STEP],
            Report => [
                last.load < first.load || self.has_danced,
                last.read_dances != first.read_dances,
                false,
            ],
            Rest => {
                let is_mending =
                    last.health > first.health || (first.is_injured && homewards >= STEP);
                [first.is_injured && !last.is_injured, is_mending, false]
            }
            Alert => [last.sees_enemy && is_unhurt, last.knows_threat, false],
            CallToArms => [self.has_shouted, last.sees_enemy, false],
            Flock => [was_in_place, to_place >= STEP, to_place <= -STEP],
            Charge | Hunt => [is_at_hand, closed >= STEP, closed <= -STEP],
            Attack => {
                let has_landed = matches!(
                    self.swing,
                    Some(BlowResult::Hit | BlowResult::Killed | BlowResult::Captured)
                );
                [has_landed, self.swing == Some(BlowResult::Parried), false]
            }
            Defend => [self.has_parried, is_at_hand && is_unhurt, false],
            Flee | Withdraw | Routed => {
                [came_home || closed <= -LONG_WAY, closed <= -STEP, closed >= STEP]
            }
            Manoeuvre => [
                first.has_plan && (was_in_place || is_at_hand),
                first.has_plan && moved >= STEP,
                self.plan_failed,
            ],
            Ambush => {
                let is_in_the_trap = enemy.is_some_and(|enemy| enemy <= IN_THE_TRAP);
                [is_in_the_trap && is_unhurt, last.sees_enemy && moved < STEP, false]
            }
            Shoot => [self.has_hit, self.has_shot, false],
            Scavenge => [self.has_salvaged && last.load == 0.0, self.has_salvaged, false],
            Tend => [self.has_healed, is_unhurt && moved >= STEP, false],
            Convalesce => [first.is_injured && !last.is_injured, last.health > first.health, false],
            Waver => {
                [is_unhurt && !matches!(last.state, Waver | Routed), false, last.state == Routed]
            }
            Retreating => [came_home, is_home || homewards >= STEP, !is_home && homewards <= -STEP],
            Surrendered => [is_home, last.to_yard <= LONG_WAY, false],
            Captured | Dead | Fled => [false; 3],
            _ => unreachable!(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use warhive_scenario::{Named, ScenarioSource};
    use warhive_sim::Sampler;

    /// The reward of a unit that begins 20 m from its yard, with the enemy 30 m beyond its reach.
    fn score(
        state: State,
        enemy_at_last: f32,
        happens: impl Fn(&mut Visit, &mut UnitSample),
    ) -> f64 {
        let battle = Battle::new(&ScenarioSource::built_in("pitched").load().unwrap(), 1);
        let any = Sampler::new(&battle).samples(&battle).next().unwrap();
        let mut now = UnitSample { state, to_yard: 20.0, ..any };
        let mut visit = Visit { enemy_at_first: Some(30.0), ..Visit::begin(now, &battle) };
        happens(&mut visit, &mut now);
        visit.update(&now);
        visit.reward_with(&now, Some(enemy_at_last))
    }

    #[test]
    fn in_every_state_nothing_scores_0_a_wound_minus_a_half_and_death_minus_1() {
        for &state in State::ALL.iter().filter(|&&state| !state.has_fallen()) {
            assert_eq!(score(state, 30.0, |_, _| {}), 0.0, "{state:?}");
            assert_eq!(score(state, 30.0, |_, now| now.health -= 1.0), -0.5, "{state:?}");
            assert_eq!(score(state, 30.0, |_, now| now.state = State::Dead), -1.0, "{state:?}");
        }
    }

    #[test]
    fn an_attacks_good_outcome_is_a_landed_blow() {
        use BlowResult::*;
        let swing = |result| score(State::Attack, 0.0, |visit, _| visit.swing = Some(result));
        assert_eq!([Killed, Hit, Parried, Missed].map(swing), [1.0, 1.0, 0.5, 0.0]);
    }

    #[test]
    fn going_the_wrong_way_costs_what_going_the_right_way_earns() {
        let chase = |state| [0.5, 25.0, 35.0, 45.0].map(|enemy| score(state, enemy, |_, _| {}));
        assert_eq!(chase(State::Hunt), [1.0, 0.5, -0.5, -0.5]);
        assert_eq!(chase(State::Flee), [-0.5, -0.5, 0.5, 1.0]);
        let walk = |to_yard| score(State::Return, 30.0, |_, now| now.to_yard = to_yard);
        assert_eq!([-1.0, 15.0, 25.0].map(walk), [1.0, 0.5, -0.5]);
    }
}
