//! The figures of one sweep cell, and of one survey.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use serde::{Serialize, Serializer};
use warhive_scenario::Side;

use super::metrics::{Metric, has_ended, loss};
use crate::{
    batch::{Cell, Row, RunOutput, assignments},
    measures::Assessment,
    statistics::Estimate,
    survey::Answer,
    survey_columns::QUESTIONS,
};

pub struct Run {
    pub row: Row,
    /// What opens it in the window.
    pub command: String,
}

impl Run {
    pub fn new(mut row: Row, folder: &Path) -> Self {
        // The one part of a row that grows with the armies, and no report uses it.
        row.fought.iter_mut().for_each(|fought| fought.measures.agents = Vec::new());
        Self { command: row.command(folder), row }
    }

    pub fn state_hash(&self) -> Option<&str> {
        self.row.fought.as_ref().map(|fought| fought.result.state_hash.as_str())
    }
}

impl Serialize for Run {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let result = self.row.fought.as_ref().map(|fought| &fought.result);
        let brief = serde_json::json!({
            "seed": self.row.head.seed,
            "winner": result.map(|it| it.winner),
            "ending": result.map(|it| it.ending),
            "seconds": result.map(|it| it.seconds),
            "state_hash": self.state_hash(),
            "error": self.row.head.error,
            "command": self.command,
        });
        brief.serialize(out)
    }
}

#[derive(Serialize)]
pub struct CellSummary {
    pub sweep: Cell,
    pub fought: usize,
    pub failed: usize,
    /// How many of those fought hit the time limit.
    pub at_time_limit: usize,
    /// By the outcome's key. One that no run has a value for is left out.
    pub outcomes: BTreeMap<String, Estimate>,
    pub defenders: SideSummary,
    pub aggressors: SideSummary,
    pub runs: Vec<Run>,
}

#[derive(Serialize)]
pub struct SideSummary {
    /// Each role's intelligence.
    pub roles: BTreeMap<String, Estimate>,
    /// Summed over the runs, as are the next three.
    pub retreat_causes: [u64; 5],
    pub broke_by: BTreeMap<String, u64>,
    pub general: Assessment,
    pub captains: Assessment,
    pub loss_at_time_limit: Option<Estimate>,
}

impl SideSummary {
    fn of(runs: &[&RunOutput], side: Side) -> Self {
        let mut roles = BTreeMap::<_, Vec<_>>::new();
        let mut summary = Self {
            roles: BTreeMap::new(),
            retreat_causes: [0; 5],
            broke_by: BTreeMap::new(),
            general: Assessment::default(),
            captains: Assessment::default(),
            loss_at_time_limit: Estimate::of(
                runs.iter().filter(|run| !has_ended(run)).map(|run| loss(run, side)),
            )
            .map(|it| it.within(0.0, 1.0)),
        };
        for measures in runs.iter().map(|run| run.measures.side(side)) {
            measures
                .roles
                .iter()
                .for_each(|(role, &value)| roles.entry(role).or_default().push(value));
            for (sum, count) in summary.retreat_causes.iter_mut().zip(measures.retreat_causes) {
                *sum += u64::from(count);
            }
            measures
                .broke_by
                .iter()
                .for_each(|cause| *summary.broke_by.entry(cause.clone()).or_default() += 1);
            summary.general.absorb(&measures.general.assessment);
            summary.captains.absorb(&measures.captains.assessment);
        }
        let estimate = |(role, values): (&String, _)| {
            Some((role.clone(), Estimate::of(values)?.within(-1.0, 1.0)))
        };
        Self { roles: roles.into_iter().filter_map(estimate).collect(), ..summary }
    }
}

impl CellSummary {
    pub fn of(sweep: Cell, runs: Vec<Run>, outcomes: &[Metric]) -> Self {
        let fought: Vec<_> = runs.iter().filter_map(|run| run.row.fought.as_ref()).collect();
        let estimate = |outcome: &Metric| {
            Some((outcome.key.clone(), outcome.estimate(fought.iter().copied())?))
        };
        Self {
            sweep,
            fought: fought.len(),
            failed: runs.len() - fought.len(),
            at_time_limit: fought.iter().filter(|run| !has_ended(run)).count(),
            outcomes: outcomes.iter().filter_map(estimate).collect(),
            defenders: SideSummary::of(&fought, Side::Defenders),
            aggressors: SideSummary::of(&fought, Side::Aggressors),
            runs,
        }
    }

    pub fn name(&self) -> String {
        assignments(&self.sweep).join(", ")
    }

    pub fn battles(&self) -> impl Iterator<Item = &RunOutput> + Clone {
        self.runs.iter().filter_map(|run| run.row.fought.as_ref())
    }

    pub fn outcome(&self, key: &str) -> Option<Estimate> {
        self.outcomes.get(key).copied()
    }

    pub fn of_side(&self, side: Side, key: &str) -> Option<Estimate> {
        self.outcome(&format!("{}_{key}", side.key()))
    }

    pub fn side(&self, side: Side) -> &SideSummary {
        match side {
            Side::Defenders => &self.defenders,
            Side::Aggressors => &self.aggressors,
        }
    }
}

/// One person's ratings are not independent, so each estimate is over people's own means.
#[derive(Serialize)]
pub struct SurveySummary {
    pub release: String,
    pub scenario: String,
    pub scenario_hash: String,
    pub participants: usize,
    pub battles_rated: usize,
    /// By the question's key.
    pub defenders: BTreeMap<&'static str, Estimate>,
    pub aggressors: BTreeMap<&'static str, Estimate>,
}

impl SurveySummary {
    /// The answers must be in order.
    pub fn of(answers: &[Answer]) -> Vec<Self> {
        let surveys = answers
            .chunk_by(|a, b| (&a.release, &a.scenario_hash) == (&b.release, &b.scenario_hash));
        let summary = |answers: &[Answer]| {
            let [defenders, aggressors] = Side::BOTH.map(|side| {
                let estimate = |(index, (key, _))| {
                    let own_mean = |own: &[Answer]| {
                        let ratings =
                            own.iter().filter(|it| it.side == side).map(|it| it.ratings[index]);
                        Estimate::of(ratings.map(|rating: u8| rating.into())).map(|it| it.mean)
                    };
                    let people = answers.chunk_by(|a, b| a.participant == b.participant);
                    Some((key, Estimate::of(people.filter_map(own_mean))?.within(1.0, 5.0)))
                };
                QUESTIONS.into_iter().enumerate().filter_map(estimate).collect()
            });
            let Answer { release, scenario, scenario_hash, .. } = answers[0].clone();
            Self {
                release,
                scenario,
                scenario_hash,
                participants: answers
                    .iter()
                    .map(|it| &it.participant)
                    .collect::<BTreeSet<_>>()
                    .len(),
                battles_rated: answers.len().div_ceil(2),
                defenders,
                aggressors,
            }
        };
        surveys.map(summary).collect()
    }
}
