//! Which charts a study and its cells have.

use warhive_scenario::{Side, choose};
use warhive_story::clock_time;

use super::{
    Study,
    chart::{Chart, MOST_SERIES, Series},
    metrics::{Metric, MetricScale, REWARD, SERVED, has_ended},
    setting_units::unit_of,
    summary::CellSummary,
};
use crate::{
    batch::{Cell, compare_values, values_of},
    error::StudyError,
    statistics::Estimate,
};

/// For the title, since a slice's line is named by its values alone.
fn by_paths(slice: &Cell) -> String {
    format!("by {}", slice.keys().cloned().collect::<Vec<_>>().join(", "))
}

fn without(cell: &Cell, path: &str) -> Cell {
    cell.clone().into_iter().filter(|(other, _)| other != path).collect()
}

impl Study {
    /// The distinct values of the other swept fields. They are never pooled.
    fn slices(&self, path: &str) -> Vec<Cell> {
        let mut slices: Vec<_> = self.cells.iter().map(|cell| without(&cell.sweep, path)).collect();
        slices.sort_by(crate::batch::compare_cells);
        slices.dedup();
        slices
    }

    /// Each series is its name, its outcome's key and its slice.
    fn curve(
        &self,
        title: String,
        path: &str,
        scale: MetricScale,
        series: &[(String, &str, &Cell)],
    ) -> Chart {
        let mut labels: Vec<_> = self.cells.iter().map(|cell| cell.sweep[path].clone()).collect();
        labels.sort_by(|a, b| compare_values(a, b));
        labels.dedup();
        let series = series.iter().map(|(name, key, slice)| {
            let estimate = |label: &String| {
                let is_meant = |cell: &&CellSummary| {
                    cell.sweep[path] == *label && without(&cell.sweep, path) == **slice
                };
                self.cells.iter().find(is_meant)?.outcome(key)
            };
            Series { name: name.clone(), estimates: labels.iter().map(estimate).collect() }
        });
        let series = series.collect();
        Chart {
            title,
            across: (path.into(), unit_of(path)),
            labels,
            scale,
            series,
            is_curve: true,
            is_count: false,
        }
    }

    /// One outcome against one swept field, with a line for each value of the others.
    pub fn plot(&self, outcome: &str, against: Option<&str>) -> Result<Chart, StudyError> {
        let outcomes = Metric::all();
        let keys: Vec<_> = outcomes.iter().map(|outcome| outcome.key.as_str()).collect();
        let unknown =
            |why| StudyError::Refused(format!("{why}\nThe outcomes are {}.", keys.join(", ")));
        let outcome = &outcomes[choose(outcome, &keys, "outcome").map_err(unknown)?];
        let swept: Vec<_> = self.swept.iter().map(String::as_str).collect();
        let path = match (against, &swept[..]) {
            (_, []) => Err("--plot needs a batch that was run with --sweep".into()),
            (Some(path), _) => choose(path, &swept, "swept field").map(|index| swept[index]),
            (None, &[path]) => Ok(path),
            (None, _) => {
                Err(format!("say with --against which field to plot against: {}", swept.join(", ")))
            }
        };
        let path = path.map_err(StudyError::Refused)?;
        let slices = self.slices(path);
        if slices.len() > MOST_SERIES {
            return Err(StudyError::Refused(format!(
                "against {path} this grid makes {} lines, and a plot can tell {MOST_SERIES} apart. --json has every cell's figures",
                slices.len()
            )));
        }
        let name =
            |slice: &Cell| if slice.is_empty() { outcome.key.clone() } else { values_of(slice) };
        let series: Vec<_> =
            slices.iter().map(|slice| (name(slice), outcome.key.as_str(), slice)).collect();
        let title = match slices.first().filter(|slice| !slice.is_empty()) {
            Some(slice) => format!("{}, {}", outcome.title, by_paths(slice)),
            None => format!("{}: {}", outcome.title, self.scenario),
        };
        Ok(self.curve(title, path, outcome.scale, &series))
    }

    /// The swept fields that have no curves, because the others make too many lines.
    pub(super) fn uncharted(&self) -> impl Iterator<Item = &String> {
        self.swept.iter().filter(|path| self.slices(path).len() > MOST_SERIES)
    }

    /// The main outcomes against each swept field.
    pub(super) fn curves(&self) -> Vec<Chart> {
        let sides = |key: &str| {
            Side::BOTH.map(|side| (side.title(), format!("{}_{key}", side.key()))).to_vec()
        };
        let subjects = [
            ("Wins", MetricScale::Rate, sides("win")),
            ("Surrenders", MetricScale::Rate, sides("surrender")),
            ("Losses", SERVED, sides("loss")),
            (
                "Duration",
                MetricScale::Amount("simulated seconds"),
                vec![("Duration", "seconds".into())],
            ),
            ("Intelligence", REWARD, sides("intelligence")),
            (
                "Runs that hit the time limit",
                MetricScale::Rate,
                vec![("Time limit", "time_limit".into())],
            ),
        ];
        let mut charts = Vec::new();
        for path in &self.swept {
            let slices = self.slices(path);
            for (title, scale, lines) in &subjects {
                match &slices[..] {
                    [slice] => {
                        let series: Vec<_> = lines
                            .iter()
                            .map(|(name, key)| ((*name).into(), key.as_str(), slice))
                            .collect();
                        charts.push(self.curve((*title).into(), path, *scale, &series));
                    }
                    [first, ..] if slices.len() <= MOST_SERIES => {
                        charts.extend(lines.iter().map(|(name, key)| {
                            let line = |slice| (values_of(slice), key.as_str(), slice);
                            let series: Vec<_> = slices.iter().map(line).collect();
                            let whose = format!(" of the {}", name.to_lowercase());
                            let whose = if lines.len() > 1 { &whose } else { "" };
                            let title = format!("{title}{whose}, {}", by_paths(first));
                            self.curve(title, path, *scale, &series)
                        }))
                    }
                    _ => {}
                }
            }
        }
        charts
    }
}

fn bars(
    title: &str,
    across: &str,
    scale: MetricScale,
    labels: &[&str],
    series: Vec<Series>,
) -> Chart {
    let labels = labels.iter().map(|&label| label.into()).collect();
    Chart {
        title: title.into(),
        across: (across.into(), None),
        labels,
        scale,
        series,
        is_curve: false,
        is_count: false,
    }
}

impl CellSummary {
    fn by_side(&self, keys: &[&str]) -> Vec<Series> {
        let series = |side: Side| Series {
            name: side.title().into(),
            estimates: keys.iter().map(|key| self.of_side(side, key)).collect(),
        };
        Side::BOTH.map(series).into()
    }

    fn durations(&self) -> Option<Chart> {
        let ended = self.battles().filter(|run| has_ended(run)).map(|run| &run.result);
        let longest = ended.clone().map(|run| run.seconds).reduce(f64::max)?;
        let widths = [1.0, 2.0, 5.0, 10.0, 15.0, 30.0, 60.0, 120.0, 300.0, 600.0, 1_800.0, 3_600.0];
        let shortest = ended.clone().map(|run| run.seconds).fold(longest, f64::min);
        let width =
            widths.into_iter().find(|width| (longest - shortest) / width < 12.0).unwrap_or(7_200.0);
        let bins = (shortest / width) as u32..=(longest / width) as u32;
        let series = Side::BOTH.map(|side| {
            let wins = ended.clone().filter(|run| run.winner == Some(side));
            let count = |bin| {
                Estimate::of([
                    wins.clone().filter(|run| (run.seconds / width) as u32 == bin).count() as f64,
                ])
            };
            Series {
                name: format!("{} win", side.title()),
                estimates: bins.clone().map(count).collect(),
            }
        });
        Some(Chart {
            labels: bins.map(|bin| clock_time(f64::from(bin) * width)).collect(),
            is_count: true,
            ..bars(
                "Durations",
                "From this many minutes and seconds",
                MetricScale::Amount("runs"),
                &[],
                series.into(),
            )
        })
    }

    pub(super) fn charts(&self) -> Vec<Chart> {
        let causes = ["retreats_c1", "retreats_c2", "retreats_c3", "retreats_c4", "retreats_c5"];
        let conformance = self.by_side(&["general_conformance", "captains_conformance"]);
        let charts = [
            Some(bars(
                "Wins and surrenders",
                "",
                MetricScale::Rate,
                &["Wins", "Surrenders"],
                self.by_side(&["win", "surrender"]),
            )),
            self.durations(),
            Some(bars(
                "Causes of retreat",
                "",
                MetricScale::Amount("orders a run"),
                &["C1", "C2", "C3", "C4", "C5"],
                self.by_side(&causes),
            )),
            Some(bars(
                "Conformance",
                "",
                MetricScale::Share("state entries"),
                &["To the General", "To captains"],
                conformance,
            )),
        ];
        charts.into_iter().flatten().collect()
    }
}
