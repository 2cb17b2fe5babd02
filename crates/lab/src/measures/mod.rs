//! The paper's measures of one battle. docs/reference/measures.md defines them.

mod assessor;
mod conformance;
mod figures;
mod intelligence;
mod outcomes;

use warhive_scenario::{PerSide, Side};
use warhive_sim::{Battle, BlowResult, Event, EventKind, RetreatScope, Sampler, UnitSample};

use assessor::Assessor;
use figures::rounded;
pub use figures::{Assessment, Measures, RankMeasures, SideMeasures};
use intelligence::Scores;
use outcomes::Visit;

/// Watches one battle, from its opening.
pub struct Measurer {
    probe: Sampler,
    /// By id. The dead and the surrendered have none.
    visits: Vec<Option<Visit>>,
    scores: Scores,
    assessor: Assessor,
    sides: PerSide<SideMeasures>,
}

impl Measurer {
    pub fn new(battle: &Battle) -> Self {
        let mut observer = Self {
            probe: Sampler::new(battle),
            visits: Vec::new(),
            scores: Scores::default(),
            assessor: Assessor::new(battle.tick_rate()),
            sides: PerSide::default(),
        };
        observer.watch(battle);
        observer
    }

    /// To be called after every tick.
    pub fn watch(&mut self, battle: &Battle) {
        let known = self.visits.len();
        self.visits.resize(battle.units().len(), None);
        // Within a tick a unit looks, then changes state, and then acts.
        let is_seen =
            |kind: &EventKind| matches!(kind, EventKind::Sighting { .. } | EventKind::BaseFound);
        let (sights, deeds) = (battle.events().iter(), battle.events().iter());
        sights.filter(|event| is_seen(&event.kind)).for_each(|event| self.note(event, battle));
        for now in self.probe.samples(battle) {
            let slot = &mut self.visits[now.id.index()];
            if slot.as_mut().is_some_and(|visit| visit.update(&now)) {
                continue;
            }
            let is_entry = match slot {
                Some(visit) => {
                    self.scores.add(now.id, visit.state(), visit.reward(&now, battle));
                    visit.state() != now.state
                }
                None if now.id.index() < known => continue,
                None => false,
            };
            *slot = (!now.state.has_fallen()).then(|| Visit::begin(now, battle));
            if is_entry {
                conformance::judge(battle, &now, &mut self.sides[now.side]);
            }
        }
        deeds.filter(|event| !is_seen(&event.kind)).for_each(|event| self.note(event, battle));
        self.assessor.watch(battle.tick(), self.probe.retreat_checks(battle), &mut self.sides);
    }

    fn note(&mut self, event: &Event, battle: &Battle) {
        let doer = match event.kind {
            EventKind::Healed { nurse } => Some(nurse),
            _ => event.unit,
        };
        if let Some(visit) = doer.and_then(|id| self.visits[id.index()].as_mut()) {
            visit.note(&event.kind);
        }
        let Some(side) = event.side.map(|side| &mut self.sides[side]) else { return };
        let broke_by = match event.kind {
            EventKind::Blow { target, result: BlowResult::Parried, .. } => {
                self.visits[target.index()].iter_mut().for_each(Visit::note_parry);
                None
            }
            EventKind::Retreat { condition, scope, .. } => {
                side.retreat_causes[condition as usize] += 1;
                if let (Some(id), Some(rank)) = (event.unit, event.rank) {
                    let tally = &mut side.rank_mut(rank).assessment;
                    self.assessor.note_order(event.tick, id, battle.believes_in_retreat(id), tally);
                }
                (scope == RetreatScope::Side).then(|| format!("{condition:?}"))
            }
            EventKind::Recall { scope: RetreatScope::Side } => Some("recall".into()),
            EventKind::Withdrawal => Some("withdrawal".into()),
            EventKind::Collapse { .. } => Some("collapse".into()),
            _ => None,
        };
        side.broke_by = side.broke_by.take().or(broke_by);
    }

    /// Visits that are still under way are scored as they stand.
    pub fn finish(mut self, battle: &Battle) -> Measures {
        let samples: Vec<UnitSample> = self.probe.samples(battle).collect();
        for now in samples {
            if let Some(visit) = &self.visits[now.id.index()] {
                self.scores.add(now.id, visit.state(), visit.reward(&now, battle));
            }
        }
        let [defenders, aggressors] = Side::BOTH.map(|side| {
            let members = battle.units().filter(|unit| unit.side == side);
            let roles = self.scores.by_role(members.map(|unit| (unit.id, unit.role)));
            SideMeasures {
                intelligence: intelligence::collective(&roles).map(rounded),
                roles: roles.into_iter().map(|(role, value)| (role, rounded(value))).collect(),
                ..std::mem::take(&mut self.sides[side])
            }
        });
        let agents = battle.units().map(|unit| self.scores.of_agent(unit.id).map(rounded));
        Measures { states: self.scores.by_state(), defenders, aggressors, agents: agents.collect() }
    }
}
