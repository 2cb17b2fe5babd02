//! A batch's folder. `runs.jsonl` is the record, and is only ever added to; `runs.csv` is made
//! from it.

use std::{
    collections::{BTreeMap, HashMap},
    fs::{self, File, TryLockError},
    io::{self, BufRead, BufReader, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use warhive_scenario::ScenarioSource;
use warhive_story::{RELEASE, RULES};

use super::{
    cell::{Cell, compare_cells},
    elevation_copies::ElevationCopies,
    requests::Requests,
    row::{Row, RunsCsv},
    spec::BatchSpec,
};
use crate::{
    batch_files::{BY_DESIGN, LOCK, MANIFEST, Manifest, RECORD, SCENARIO, TABLE},
    error::StudyError,
    files::{FileKind, replace, unlocked},
};

/// The version of the folder's layout.
const FORMAT: u32 = 1;

const DESIGN_ROW: &str = "design_row";

/// The names of the columns, and then each row.
pub type RunsTable = (Vec<String>, Vec<Vec<serde_json::Value>>);

impl Manifest {
    fn of(spec: &BatchSpec) -> Self {
        Self {
            format: FORMAT,
            release: RELEASE.into(),
            rules: Some(RULES.into()),
            scenario: spec.scenario.name().into(),
            scenario_hash: spec.scenario.hash_text(),
            swept: spec.cells[0].keys().cloned().collect(),
        }
    }

    pub fn read(folder: &Path) -> Result<Self, StudyError> {
        let (path, name) = (folder.join(MANIFEST), folder.display());
        let refuse = |why: String| StudyError::Refused(why);
        let text = fs::read(&path).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound if folder.is_dir() => {
                refuse(format!("{name} is not a batch's folder: it has no {MANIFEST}"))
            }
            _ => StudyError::reading(folder)(error),
        })?;
        let damaged = |error| refuse(format!("{} is damaged: {error}", path.display()));
        let fields: serde_json::Value = serde_json::from_slice(&text).map_err(damaged)?;
        if fields["format"].as_u64() > Some(FORMAT.into()) {
            return Err(refuse(format!(
                "{name} needs a newer Warhive; this one reads format {FORMAT}"
            )));
        }
        serde_json::from_value(fields).map_err(damaged)
    }

    /// Whether the folder's scenario is no longer the one that its runs were fought from. Another
    /// build may hash it another way, so only this one's can be judged.
    pub fn is_edited(&self, folder: &Path) -> bool {
        let kept = ScenarioSource::new(folder.join(SCENARIO));
        let is_the_same = || kept.load().is_ok_and(|it| it.hash_text() == self.scenario_hash);
        self.rules.as_deref() == Some(RULES) && kept.location().exists() && !is_the_same()
    }

    /// Refuses a folder that holds anything but this experiment.
    fn check(&self, folder: &Path, ground: &ElevationCopies) -> Result<(), StudyError> {
        let is_ours =
            |name: &str| name == LOCK || name == "batch.json.draft" || name.starts_with('.');
        let is_empty = match folder.read_dir() {
            Ok(entries) => {
                entries.flatten().all(|entry| is_ours(&entry.file_name().to_string_lossy()))
            }
            Err(error) => error.kind() == io::ErrorKind::NotFound,
        };
        if is_empty {
            return Ok(());
        }
        let held = Self::read(folder)?;
        let list = |paths: &[String]| {
            if paths.is_empty() { "nothing".into() } else { paths.join(" and ") }
        };
        let difference = if held.release != self.release {
            format!("release {} fought it, and this is {RELEASE}", held.release)
        } else if held.rules != self.rules {
            let theirs = held.rules.as_deref().unwrap_or("not recorded");
            format!("another build fought it, whose rules are {theirs}, and this one's are {RULES}")
        } else if let Some(name) = ground.changed_in(folder) {
            format!("its {} holds other ground", name.display())
        } else if held.scenario_hash != self.scenario_hash {
            format!("its scenario, \"{}\", has other settings", held.scenario)
        } else if held.swept != self.swept {
            format!(
                "it sweeps {}, and this command sweeps {}",
                list(&held.swept),
                list(&self.swept)
            )
        } else if self.is_edited(folder) {
            format!("its {SCENARIO} has been edited")
        } else {
            return Ok(());
        };
        let name = folder.display();
        Err(StudyError::Refused(format!(
            "{name} holds a different experiment: {difference}. Name another folder with --out"
        )))
    }

    /// Visits each run with where its line starts, and returns where the last whole line ends.
    /// A last line with no ending is being written, or was torn by a crash.
    pub fn each_row(
        &self,
        folder: &Path,
        mut visit: impl FnMut(Row, u64),
    ) -> Result<u64, StudyError> {
        let path = folder.join(RECORD);
        let mut lines = match File::open(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                let table = File::open(folder.join(TABLE)).map(BufReader::new);
                if table.is_ok_and(|table| table.split(b'\n').nth(1).is_some()) {
                    return Err(StudyError::Refused(format!(
                        "{} is missing. It is the record that {TABLE} is made from; put it back, or move {TABLE} away",
                        path.display()
                    )));
                }
                return Ok(0);
            }
            file => BufReader::new(file.map_err(StudyError::reading(&path))?),
        };
        let (mut line, mut end) = (Vec::new(), 0);
        for number in 1.. {
            line.clear();
            lines.read_until(b'\n', &mut line).map_err(StudyError::reading(&path))?;
            let refuse = |why: String| {
                let place = path.display();
                StudyError::Refused(format!("{place}:{number}: {why}. Delete that line to go on"))
            };
            match Row::parse(&line) {
                Ok(row)
                    if row.head.release != self.release
                        || row.head.rules != self.rules
                        || row.head.experiment != self.scenario_hash
                        || !row.head.sweep.keys().eq(&self.swept) =>
                {
                    return Err(refuse(
                        "this run is from another release, build or experiment".into(),
                    ));
                }
                Ok(row) => visit(row, end),
                Err(_) if !line.ends_with(b"\n") => break,
                Err(_) if line.trim_ascii().is_empty() => {}
                Err(error) => return Err(refuse(format!("this is not a run ({error})"))),
            }
            end += line.len() as u64;
        }
        Ok(end)
    }
}

/// What is remembered of one run.
struct RunIndexEntry {
    /// Where its line starts.
    start: u64,
    state_hash: Option<u64>,
}

/// A folder that this process alone is writing.
pub struct Folder {
    path: PathBuf,
    record: File,
    table: RunsCsv,
    /// By cell and seed.
    index: HashMap<Cell, BTreeMap<u64, RunIndexEntry>>,
    /// The rows of all the designs that it has been given.
    design: Vec<Cell>,
    /// The system releases it however the process ends.
    _lock: File,
}

fn lock(folder: &Path, warn: impl FnOnce(String)) -> Result<File, StudyError> {
    let path = folder.join(LOCK);
    // Windows will not lock a file that is open only for appending.
    let file = File::options().read(true).write(true).create(true).truncate(false).open(&path);
    let file = file.map_err(StudyError::writing(&path))?;
    match file.try_lock() {
        Ok(()) => {}
        Err(TryLockError::WouldBlock) => {
            return Err(StudyError::Refused(format!(
                "another batch is writing {}. Give each its own folder; `warhive report` merges them",
                folder.display()
            )));
        }
        Err(TryLockError::Error(error)) => warn(unlocked(folder, &error)),
    }
    Ok(file)
}

impl Folder {
    pub fn open(
        path: &Path,
        spec: &BatchSpec,
        warn: impl FnOnce(String),
    ) -> Result<Self, StudyError> {
        let manifest = Manifest::of(spec);
        manifest.check(path, &spec.ground)?;
        fs::create_dir_all(path).map_err(StudyError::writing(path))?;
        let lock = lock(path, warn)?;
        // Another batch may have come and gone since the first check.
        manifest.check(path, &spec.ground)?;
        let mut index = HashMap::<_, BTreeMap<_, _>>::new();
        let end = manifest.each_row(path, |row, start| {
            let entry = RunIndexEntry { start, state_hash: row.state_hash() };
            index.entry(row.head.sweep).or_default().entry(row.head.seed).or_insert(entry);
        })?;
        let mut requests = Requests::read(path)?;
        FileKind::PartOfBatch.may_replace(&path.join(TABLE))?;

        if !path.join(MANIFEST).exists() {
            replace(&path.join(MANIFEST), FileKind::PartOfBatch, |file| {
                serde_json::to_writer_pretty(&mut *file, &manifest)?;
                writeln!(file)
            })?;
        }
        spec.ground.copy_to(path)?;
        if !path.join(SCENARIO).exists() {
            replace(&path.join(SCENARIO), FileKind::PartOfBatch, |file| {
                file.write_all(spec.resolved.as_bytes())
            })?;
        }
        requests.add(spec);
        requests.write(path)?;
        let record = open_record(&path.join(RECORD), end)
            .map_err(StudyError::writing(&path.join(RECORD)))?;
        let folder = Self {
            path: path.into(),
            record,
            table: RunsCsv::new(&manifest.swept),
            index,
            design: requests.design,
            _lock: lock,
        };
        folder.write_table()?;
        Ok(folder)
    }

    /// The seeds of a cell that have been run.
    pub fn seeds(&self, cell: &Cell) -> Vec<u64> {
        self.index.get(cell).into_iter().flat_map(BTreeMap::keys).copied().collect()
    }

    /// A warning for each swept path whose values have all given the same battles.
    pub fn idle_sweeps(&self) -> Vec<String> {
        super::idle_sweeps::idle_sweeps(&self.index, |entry| entry.state_hash)
    }

    pub fn add(&mut self, row: &Row) -> Result<(), StudyError> {
        let written = self.record.seek(SeekFrom::End(0)).and_then(|start| {
            self.record.write_all(&row.to_json())?;
            Ok(start)
        });
        let start = written.map_err(StudyError::writing(&self.path.join(RECORD)))?;
        let entry = RunIndexEntry { start, state_hash: row.state_hash() };
        self.index.entry(row.head.sweep.clone()).or_default().insert(row.head.seed, entry);
        let path = self.path.join(TABLE);
        let table = File::options().append(true).open(&path);
        table
            .and_then(|mut file| file.write_all(&self.table.line(row)))
            .map_err(StudyError::writing(&path))
    }

    fn row(&self, entry: &RunIndexEntry) -> io::Result<Row> {
        let (mut record, mut line) = (BufReader::new(&self.record), Vec::new());
        record.seek(SeekFrom::Start(entry.start))?;
        record.read_until(b'\n', &mut line)?;
        Ok(Row::parse(&line)?)
    }

    /// Makes `runs.csv` afresh, in the order of cells and seeds.
    pub fn write_table(&self) -> Result<(), StudyError> {
        let mut cells: Vec<_> = self.index.iter().collect();
        cells.sort_by(|a, b| compare_cells(a.0, b.0));
        replace(&self.path.join(TABLE), FileKind::PartOfBatch, |file| {
            file.write_all(&self.table.header())?;
            let mut entries = cells.into_iter().flat_map(|(_, seeds)| seeds.values());
            entries.try_for_each(|entry| file.write_all(&self.table.line(&self.row(entry)?)))
        })
    }

    /// The runs that a batch asks for, in the order of its design's rows, each with that row's number.
    fn requested<'a>(
        &'a self,
        spec: &'a BatchSpec,
    ) -> impl Iterator<Item = (Option<usize>, io::Result<Row>)> + 'a {
        let designed = spec.designed.iter().map(|(row, cell)| (Some(*row), cell));
        let swept = spec.cells.iter().filter(|_| spec.designed.is_empty()).map(|cell| (None, cell));
        designed.chain(swept).flat_map(move |(row, cell)| {
            let entries = spec.seeds.iter().filter_map(|seed| self.index.get(cell)?.get(&seed));
            entries.map(move |entry| (row, self.row(entry)))
        })
    }

    /// Writes the table again in the order of the design, which is what a sensitivity analysis needs.
    pub fn write_by_design(&self) -> Result<(), StudyError> {
        let Some(first) = self.design.first() else { return Ok(()) };
        let mut cells: Vec<_> = self.index.keys().collect();
        cells.sort_by(|a, b| compare_cells(a, b));
        let mut by_row = HashMap::<_, Vec<_>>::new();
        for cell in cells {
            let mut row = cell.clone();
            row.retain(|path, _| first.contains_key(path));
            by_row.entry(row).or_default().extend(self.index[cell].values());
        }
        replace(&self.path.join(BY_DESIGN), FileKind::PartOfBatch, |file| {
            write!(file, "{DESIGN_ROW},")?;
            file.write_all(&self.table.header())?;
            for (number, row) in (1..).zip(&self.design) {
                for entry in by_row.get(row).into_iter().flatten() {
                    write!(file, "{number},")?;
                    file.write_all(&self.table.line(&self.row(entry)?))?;
                }
            }
            Ok(())
        })
    }

    /// The runs that a batch asks for, with numbers as numbers.
    pub fn values(&self, spec: &BatchSpec) -> Result<RunsTable, StudyError> {
        let first = (!spec.designed.is_empty()).then_some(DESIGN_ROW);
        let names = first.into_iter().chain(self.table.names()).map(String::from).collect();
        let rows = self.requested(spec).map(|(number, row)| {
            Ok(number.map(Into::into).into_iter().chain(self.table.values(&row?)).collect())
        });
        let rows = rows.collect::<io::Result<_>>();
        Ok((names, rows.map_err(StudyError::reading(&self.path.join(RECORD)))?))
    }
}

/// Cuts off whatever follows the last whole run, and makes sure that a line ending follows that.
fn open_record(path: &Path, end: u64) -> io::Result<File> {
    let mut file =
        File::options().read(true).write(true).create(true).truncate(false).open(path)?;
    file.set_len(end)?;
    let mut last = *b"\n";
    if end > 0 {
        file.seek(SeekFrom::End(-1))?;
        io::Read::read_exact(&mut file, &mut last)?;
    }
    if last != *b"\n" {
        file.write_all(b"\n")?;
    }
    Ok(file)
}
