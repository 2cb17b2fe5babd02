//! An officer's counts beside the true ones, and where his came from.

use std::collections::BTreeMap;

use warhive_scenario::{Rank, UnitId};

use crate::{
    core::{Beliefs, Body, Identity, Rules},
    knowledge::{Officer, Superiors},
    omniscient::{inspect::retreat_check::Headcount, runtime::Battle},
};

/// What an officer has from one sender, or from his own eyes.
#[derive(Clone, Copy, Debug, Default)]
pub struct BeliefSource {
    pub ours: u32,
    pub theirs: u32,
    /// The ages of the freshest and the stalest of it, in seconds.
    pub freshest: f32,
    pub stalest: f32,
}

#[derive(Clone, Debug)]
pub struct RetreatJudgement {
    pub believed: Beliefs,
    /// The same counts, made by someone who sees everything.
    pub truth: Beliefs,
    /// By sender. `None` is the officer's own eyes.
    pub sources: BTreeMap<Option<UnitId>, BeliefSource>,
    /// Seconds since he last saw or heard from the commander, and whether he has word of his death.
    pub commander_heard: (f32, bool),
}

impl Battle {
    /// `None` for a private.
    #[doc(hidden)]
    pub fn judgement(&self, id: UnitId) -> Option<RetreatJudgement> {
        let (officer, clock, rules) =
            (self.entity(id).get::<Officer>()?, self.clock(), self.world.resource::<Rules>());
        let (unit, body, superiors) =
            (self.own::<Identity>(id), &*self.body_of(id), self.own::<Superiors>(id));
        let army = rules.army(unit.side);
        let situation = officer.situation.as_deref().filter(|_| unit.rank == Rank::General);

        let mut sources = BTreeMap::<_, BeliefSource>::new();
        let mut note = |sender: Option<UnitId>, dated, is_ours: bool| {
            let age = clock.since(dated);
            let source = sources.entry(sender.filter(|&it| it != id)).or_insert(BeliefSource {
                freshest: age,
                stalest: age,
                ..BeliefSource::default()
            });
            source.freshest = source.freshest.min(age);
            source.stalest = source.stalest.max(age);
            *(if is_ours { &mut source.ours } else { &mut source.theirs }) += 1;
        };
        let people = situation
            .map_or(&officer.squad, |situation| &situation.subordinates)
            .sources(clock, army.messages.silence);
        people
            .filter(|it| it.0.fights && it.0.id != id)
            .for_each(|(_, sender, dated)| note(sender, dated, true));
        match situation {
            Some(situation) => {
                let enemies = situation.enemy_sources(clock, rules.settings.senses.memory);
                enemies
                    .filter(|it| it.0.fights)
                    .for_each(|(enemy, sender)| note(sender, enemy.seen, false));
            }
            None => {
                (0..officer.conflict.enemy_troops).for_each(|_| {
                    note(None, self.agent_part(id, |it| &it.blackboard).looked, false)
                });
            }
        }
        let commander_heard =
            (clock.since(superiors.commander.heard), superiors.living_commander().is_none());
        Some(RetreatJudgement {
            believed: officer.beliefs(rules, clock, (unit, body, superiors)),
            truth: self.true_counts(unit, body),
            sources,
            commander_heard,
        })
    }

    fn true_counts(&self, officer: &Identity, body: &Body) -> Beliefs {
        let mut headcount = Headcount::new(&self.world);
        for id in (0..self.units().len() as u32).map(UnitId) {
            headcount.add(self.own(id), self.own(id), self.own(id));
        }
        headcount.counts_for(officer, body)
    }
}

#[cfg(test)]
mod tests {
    use crate::omniscient::tests::battle;
    use warhive_scenario::Side;

    #[test]
    fn a_generals_belief_lags_the_truth_and_its_sources_add_up_to_it() {
        let mut battle =
            battle("(map: (size: (1500, 200), rocks: 0), economy: (recruit_cost: 100000))");
        battle.run_for(60.0);
        let general = battle.id(Side::Defenders, 1);
        let home = battle.unit(general).position;
        let far = battle.ids(|unit| {
            unit.side == Side::Defenders && unit.fights && unit.position.distance(home) > 50.0
        });
        battle.kill(far[0]);

        let judgement = battle.judgement(general).unwrap();
        assert_eq!((judgement.believed.troops, judgement.truth.troops), (33, 32));
        assert_eq!((judgement.believed.enemy_troops, judgement.truth.enemy_troops), (0, 40));
        assert_eq!(judgement.sources.values().map(|source| source.ours).sum::<u32>(), 32);
        assert!(
            judgement
                .sources
                .iter()
                .any(|(sender, source)| sender.is_some() && source.stalest > 1.0)
        );
        assert!(battle.observe(general).unwrap().subordinates.iter().any(|it| it.id == far[0]));
        assert!(battle.judgement(battle.id(Side::Defenders, 2)).is_none());
    }

    #[test]
    fn the_truth_beside_a_generals_belief_is_in_men_whatever_a_unit_stands_for() {
        let army = "(units: [(role: Hoplite, count: 800)])";
        let battle = battle(&format!(
            "(opening: Pitched, resolution: 16, defenders: {army}, aggressors: {army})"
        ));
        let truth = battle.judgement(battle.id(Side::Defenders, 1)).unwrap().truth;
        assert_eq!((truth.troops, truth.enemy_troops), (800, 800));
    }
}
