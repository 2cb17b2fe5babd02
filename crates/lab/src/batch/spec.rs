//! What a batch is to run: seeds, and a grid of swept values or the rows of a design.

use std::{collections::BTreeSet, path::Path, str::FromStr};

use warhive_scenario::{Scenario, ScenarioError, canonical_value, elevation_paths, is_same_name};

use super::{
    cell::{Cell, assignments, compare_cells},
    design::{Design, MOST_ROWS},
    elevation_copies::ElevationCopies,
    seeds::Seeds,
    shard::Shard,
};
use crate::{batch_files::SCENARIO, error::StudyError};

const MOST_CELLS: usize = 10_000;
const MOST_RUNS: u64 = 10_000_000;

#[derive(Clone, Debug, PartialEq)]
pub struct Sweep {
    path: String,
    values: Vec<String>,
}

/// Splits at the commas that are outside brackets and quotes.
fn split_values(text: &str) -> Vec<&str> {
    let (mut depth, mut is_quoted, mut is_escaped) = (0, false, false);
    let is_divider = |letter| {
        match letter {
            _ if std::mem::take(&mut is_escaped) => {}
            '\\' => is_escaped = is_quoted,
            '"' => is_quoted ^= true,
            '(' | '[' | '{' if !is_quoted => depth += 1,
            ')' | ']' | '}' if !is_quoted => depth -= 1,
            ',' => return depth <= 0 && !is_quoted,
            _ => {}
        }
        false
    };
    text.split(is_divider).map(str::trim).collect()
}

impl FromStr for Sweep {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (path, values) = text.split_once('=').unwrap_or_default();
        let (path, values) = (path.trim(), split_values(values.trim_end().trim_end_matches(',')));
        if path.is_empty() || values.contains(&"") {
            return Err("expected PATH=A,B,C, such as messages.delay=0,2,4");
        }
        if values.iter().collect::<BTreeSet<_>>().len() < values.len() {
            return Err("a value is given twice. Commas part the values, so write a half as 0.5");
        }
        if is_same_name(path, "seed") {
            return Err("seeds are given with --seeds");
        }
        Ok(Self { path: path.into(), values: values.into_iter().map(Into::into).collect() })
    }
}

pub struct BatchSpec {
    pub scenario: Scenario,
    /// The text of the folder's `scenario.ron`, which every run is read from.
    pub resolved: String,
    /// They name elevation files as the folder keeps them.
    pub cells: Vec<Cell>,
    /// With a design, each cell again in the order of its rows, which are numbered from 1.
    pub designed: Vec<(usize, Cell)>,
    /// Those rows, without the sweeps.
    pub design_rows: Vec<Cell>,
    pub ground: ElevationCopies,
    pub seeds: Seeds,
    /// The part of the runs that this process fights.
    pub shard: Shard,
    /// In any one of its battles.
    pub most_units: u64,
}

impl BatchSpec {
    /// Loads every cell, so that a mistake in any is found before the first run.
    /// Each row of a design is crossed with the sweeps.
    pub fn new(
        scenario: Scenario,
        design: Option<&Design>,
        sweeps: &[Sweep],
        seeds: Seeds,
    ) -> Result<Self, StudyError> {
        let rows = design.map_or(1, |it| it.rows.len());
        let grid =
            sweeps.iter().fold(1, |size: usize, sweep| size.saturating_mul(sweep.values.len()));
        let (size, most) = (grid.saturating_mul(rows), design.map_or(MOST_CELLS, |_| MOST_ROWS));
        if size > most {
            return Err(StudyError::Refused(format!(
                "these sweeps make {size} cells, and a batch may have {most}"
            )));
        }
        if seeds.count().saturating_mul(size as u64) > MOST_RUNS {
            return Err(StudyError::Refused(format!(
                "these seeds and sweeps make more than the {MOST_RUNS} runs that a batch may have"
            )));
        }
        let mut cells = design
            .map_or(vec![Cell::new()], |it| it.rows.iter().map(|it| it.cell.clone()).collect());
        for Sweep { path, values } in sweeps {
            if cells[0].keys().any(|other| is_same_name(other, path)) {
                return Err(StudyError::Refused(format!(
                    "`{path}` is swept twice; give all its values in one --sweep"
                )));
            }
            let canonical = |value: &String| canonical_value(path, value);
            let values = values
                .iter()
                .map(canonical)
                .collect::<Result<Vec<_>, _>>()
                .map_err(|error| error.of_sweep())?;
            let with = |cell: &Cell, value: &String| {
                cell.clone().into_iter().chain([(path.clone(), value.clone())]).collect()
            };
            cells = cells
                .iter()
                .flat_map(|cell| values.iter().map(|value| with(cell, value)))
                .collect();
        }
        let (mut ground, mut most_units) = (ElevationCopies::default(), 0);
        ground.add(&scenario)?;
        let beside = scenario.folder.join(SCENARIO);
        for (place, cell) in cells.iter_mut().enumerate() {
            let loaded =
                Scenario::parse(&beside.to_string_lossy(), scenario.to_ron(), &assignments(cell));
            let loaded = loaded.map_err(|error| match design {
                Some(design) => design.locate_error(design.rows[place / grid].line, &error),
                None => in_cell(error, cell),
            })?;
            most_units = most_units.max(loaded.settings.most_units());
            ground.add(&loaded)?;
            for (path, value) in cell {
                *value =
                    elevation_paths::in_override(path, value, &elevation_paths::file_name_only);
            }
        }
        let numbered = cells.iter().enumerate().map(|(place, it)| (place / grid + 1, it.clone()));
        let designed = design.map_or(Vec::new(), |_| numbered.collect());
        let without_sweeps = |mut cell: Cell| {
            cell.retain(|path, _| sweeps.iter().all(|it| it.path != *path));
            cell
        };
        let design_rows = designed
            .iter()
            .step_by(grid)
            .map(|(_, it): &(_, Cell)| without_sweeps(it.clone()))
            .collect();
        cells.sort_by(compare_cells);
        cells.dedup();
        Ok(Self {
            resolved: scenario.to_resolved_ron()?,
            scenario,
            cells,
            designed,
            design_rows,
            shard: Shard::WHOLE,
            ground,
            seeds,
            most_units,
        })
    }

    /// A cell's scenario, on the ground that the batch's folder keeps.
    pub fn load(&self, folder: &Path, cell: &Cell) -> Result<Scenario, StudyError> {
        let name = folder.join(SCENARIO);
        Scenario::parse(&name.to_string_lossy(), &self.resolved, &assignments(cell))
            .map_err(|error| in_cell(error, cell))
    }
}

fn in_cell(error: ScenarioError, cell: &Cell) -> StudyError {
    error.of_sweep().in_cell(&assignments(cell).join(" ")).into()
}

#[cfg(test)]
mod tests {
    use super::super::cell::compare_values;
    use super::*;
    use warhive_scenario::ScenarioSource;

    #[test]
    fn sweeps_make_a_grid_in_order_with_each_value_once() {
        let sweeps =
            ["map.size=(300,200), (260, 160)", "messages.delay=10,2,2.0", "name=\"a,\\\"b\""];
        let sweeps = sweeps.map(|sweep| sweep.parse().unwrap());
        let raid = ScenarioSource::built_in("raid").load().unwrap();
        let spec = BatchSpec::new(raid, None, &sweeps, "1".parse().unwrap()).unwrap();
        let cells = spec
            .cells
            .iter()
            .map(|cell| format!("{} {}", cell["map.size"], cell["messages.delay"]));
        assert_eq!(
            cells.collect::<Vec<_>>(),
            ["(260, 160) 2", "(260, 160) 10", "(300, 200) 2", "(300, 200) 10"]
        );
        assert_eq!(spec.load("".as_ref(), &spec.cells[0]).unwrap().name(), "a,\"b");
    }

    #[test]
    fn a_name_has_one_spelling_and_pairs_sort_by_their_numbers() {
        let sweep = "command.mode=chain,Chain,LEADERLESS".parse().unwrap();
        let raid = ScenarioSource::built_in("raid").load().unwrap();
        let spec = BatchSpec::new(raid, None, &[sweep], "1".parse().unwrap()).unwrap();
        let modes: Vec<_> = spec.cells.iter().map(|cell| &cell["command.mode"]).collect();
        assert_eq!(modes, ["Chain", "Leaderless"]);
        assert!(compare_values("(300, 200)", "(1000, 50)").is_lt());
    }

    #[test]
    fn the_resolved_text_is_the_same_scenario() {
        for name in ScenarioSource::built_in_names() {
            let scenario = ScenarioSource::built_in(name).load().unwrap();
            let spec = BatchSpec::new(scenario.clone(), None, &[], "1".parse().unwrap()).unwrap();
            assert!(spec.resolved.contains("parry_recovery"));
            assert_eq!(
                spec.load("".as_ref(), &Cell::new()).unwrap().hash(),
                scenario.hash(),
                "{name}"
            );
        }
    }
}
