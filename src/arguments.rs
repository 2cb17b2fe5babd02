//! The commands and their flags. Doc comments here are the `--help` text.

use std::path::{Path, PathBuf};

use bevy_math::DVec2;
use clap::{
    Args, Parser, Subcommand,
    builder::{PossibleValuesParser, TypedValueParser},
};
use clap_complete::Shell;
use warhive_lab::{
    StudyError,
    batch::{Seeds, Shard, Sweep},
    files::{AtomicFile, FileKind, Output, Overwrite},
    validation::Check,
};
use warhive_maps::USUAL_PHASES;
use warhive_scenario::{LengthUnit, Scenario, ScenarioError, ScenarioSource};

use warhive_story::Recording;

use crate::{
    failure::Failure,
    loading::{load, only_recorded, superseded_recording},
    typed_point::point,
};

/// A battle between two armies of bee-like agents, in a window or headless.
///
/// With no command, opens the battle in a window.
#[derive(Parser)]
#[command(name = "warhive", version, args_conflicts_with_subcommands = true)]
#[command(after_help = "Examples:
  warhive                        watch the paper's raid
  warhive hastings --speed 2     `warhive list` names the others
  warhive edit mine.ron          draw a battle of your own
  warhive run mine.ron --seed 7  fight it with no window")]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub watch: WatchArguments,
}

#[derive(Subcommand)]
pub enum Command {
    /// Fight a battle without a window, and print an account of it
    #[command(after_help = "Examples:
  warhive run raid --seed 7
  warhive run pitched --set aggressors.units.0.count=75 --json
  warhive run hastings --what-if hold --events events.jsonl")]
    Run(RunArguments),
    /// Save a picture of a battle at one moment
    #[command(after_help = "Examples:
  warhive shot raid --at 160 --out clash.png
  warhive shot bridge --at 0 --grid --out map.png")]
    Shot(ShotArguments),
    /// Save a recording of a battle with its captions, as a GIF or an MP4
    #[command(after_help = "Examples:
  warhive record last-stand --out last-stand.gif
  warhive record cannae --out cannae.mp4")]
    Record(RecordArguments),
    /// Draw a battle as a page of an atlas, in SVG or PNG
    #[command(after_help = "Examples:
  warhive plate hastings --out hastings.svg
  warhive plate generals --seed 3 --phases 6 --out generals.png")]
    Plate(PlateArguments),
    /// Tell a battle as an animated lesson, in one HTML file that works offline
    #[command(after_help = "Examples:
  warhive story cannae --out cannae.html
  warhive story cannae --what-if equal_horse --out horse.html")]
    Story(StoryArguments),
    /// Fight many battles into a folder. The same command resumes or extends it
    #[command(after_help = "Examples:
  warhive batch raid --seeds 1..200 --out study
  warhive batch raid --seeds 1..50 --sweep messages.delay=0,2,4 --out delays
  warhive batch pitched --seeds 1..4 --design sobol.csv --out sobol")]
    Batch(BatchArguments),
    /// Sum up batch folders and survey answers, and write a page of charts
    #[command(after_help = "Examples:
  warhive report study
  warhive report delays --plot defenders_surrender --svg delay.svg")]
    Report(ReportArguments),
    /// Show a person ten battles, and ask how believable each side is
    #[command(after_help = "Examples:
  warhive survey raid --out answers.csv")]
    Survey(SurveyArguments),
    /// Hold the model against outside figures, and print each beside its reference
    #[command(after_help = "Examples:
  warhive validate --quick
  warhive validate --only losses,history --json")]
    Validate(ValidateArguments),
    /// Rate Generals against each other on drawn battles. The same command resumes or extends it
    #[command(after_help = "Examples:
  warhive league --entrants Balanced,Bold,Paper,ThinCharge --battles 20 --out league
  warhive league --entrants Balanced --exploit 400 --battles 40 --out exploit")]
    League(LeagueArguments),
    /// Fit the curve that gives a General his chance of winning, on fresh battles
    #[command(after_help = "Examples:
  warhive refit
  warhive refit --set fight.luck=0.5 --battles 200")]
    Refit(RefitArguments),
    /// Check a scenario without fighting it
    #[command(after_help = "Examples:
  warhive check mine.ron
  warhive check mine.ron --strict")]
    Check {
        /// A RON file, or the name of a built-in scenario
        scenario: PathBuf,
        #[command(flatten)]
        overrides: Overrides,
        /// Treat a warning, such as a setting that has no effect, as an error
        #[arg(long)]
        strict: bool,
    },
    /// List the built-in scenarios
    List,
    /// Write a commented scenario to start from
    #[command(after_help = "Examples:
  warhive new mine.ron
  warhive new senlac.ron --from hastings")]
    New(NewArguments),
    /// Draw a battle with the mouse
    #[command(after_help = "Examples:
  warhive edit mine.ron
  warhive edit hastings")]
    Edit {
        /// A RON file, which need not exist yet, or the name of a built-in scenario to copy
        file: PathBuf,
    },
    /// Print a script that lets a shell complete these commands
    #[command(after_help = "Examples:
  warhive completions bash >> ~/.bash_completion
  warhive completions fish > ~/.config/fish/completions/warhive.fish")]
    Completions {
        /// The shell to write it for
        shell: Shell,
    },
}

#[derive(Args, Clone)]
pub struct Overrides {
    /// Override one field, as in time_limit=60 or aggressors.units.0.count=40
    #[arg(long, value_name = "PATH=VALUE")]
    set: Vec<String>,
    /// Fight one of the what-ifs that the scenario offers. `warhive check` lists them
    #[arg(long, value_name = "NAME")]
    what_if: Option<String>,
}

impl Overrides {
    pub fn of(&self, scenario: &Path) -> ScenarioSource {
        let source = ScenarioSource::new(scenario).with(&self.set);
        self.what_if.iter().fold(source, |source, name| source.with_what_if(name))
    }
}

#[derive(Args, Clone)]
pub struct ScenarioChoice {
    #[command(flatten)]
    subject: Subject,
    /// The seed [default: the scenario's]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Fight a saved battle by this build's rules, even if it then goes otherwise than it was recorded
    #[arg(long)]
    pub anew: bool,
}

impl ScenarioChoice {
    pub fn source(&self) -> ScenarioSource {
        self.subject.source()
    }

    /// The scenario, and the seed to fight it with. Its warnings are printed.
    pub fn load_or_recording(&self) -> Result<(Scenario, u64), ScenarioError> {
        let scenario = load(&self.source(), self.seed.map(|_| "`--seed`"))?;
        let seed = self.seed.unwrap_or(scenario.seed());
        Ok((scenario, seed))
    }

    /// The recording to show in place of a fight, if there is one.
    pub fn recording(&self, scenario: &Scenario, seed: u64) -> Result<Option<Recording>, Failure> {
        if self.anew { Ok(None) } else { superseded_recording(scenario, seed) }
    }

    /// The same, for a command that must fight it.
    pub fn load(&self) -> Result<(Scenario, u64), Failure> {
        let (scenario, seed) = self.load_or_recording()?;
        self.recording(&scenario, seed)?.map_or(Ok((scenario, seed)), |it| Err(only_recorded(&it)))
    }
}

#[derive(Args, Clone, Copy, Default)]
pub struct Force {
    /// Replace whatever file is in an output's place, and not only an earlier output of its kind
    #[arg(long)]
    force: bool,
}

impl Force {
    pub fn overwrite(self) -> Overwrite {
        if self.force { Overwrite::Force } else { Overwrite::Refuse }
    }

    pub fn open(self, path: &Path, kind: FileKind) -> Result<AtomicFile, StudyError> {
        AtomicFile::of(path, Output { kind, overwrite: self.overwrite() })
    }
}

#[derive(Args)]
pub struct WatchArguments {
    #[command(flatten)]
    pub choice: ScenarioChoice,
    /// Simulated seconds for each real second, from 0.25 to 256 [default: the window paces itself]
    #[arg(long, value_name = "X", value_parser = speed, allow_negative_numbers = true)]
    pub speed: Option<f32>,
    /// Open paused
    #[arg(long)]
    pub paused: bool,
    /// Close the window when the battle ends, and print the result as `run --json` does
    #[arg(long)]
    pub exit_at_end: bool,
    /// Command an officer under fog, knowing only what he knows: his name, or his side's for its General
    #[arg(long = "command", value_name = "OFFICER")]
    pub officer: Option<String>,
    /// Time the drawing of the whole field at this moment, print the result as JSON, and exit
    #[arg(long, value_name = "SECONDS|end", value_parser = moment, conflicts_with_all = ["speed", "paused", "exit_at_end"])]
    pub time_frames: Option<f64>,
}

#[derive(Args)]
pub struct RunArguments {
    #[command(flatten)]
    pub choice: ScenarioChoice,
    /// Print the result as one JSON object instead of an account
    #[arg(long)]
    pub json: bool,
    /// Take the paper's measures too, and add them to the JSON
    #[arg(long, requires = "json")]
    pub measures: bool,
    /// Write every event to this file, as JSON Lines
    #[arg(long, value_name = "FILE")]
    pub events: Option<PathBuf>,
    /// Write where each unit on the field is to this file, as CSV
    #[arg(long, value_name = "FILE.csv")]
    pub track: Option<PathBuf>,
    /// Simulated seconds between the track's rows [default: 1]
    #[arg(long, value_name = "SECONDS", requires = "track", value_parser = interval, allow_negative_numbers = true)]
    pub every: Option<f64>,
    /// Draw the ground and each body's track to this file, as SVG
    #[arg(long, value_name = "FILE.svg")]
    pub map: Option<PathBuf>,
    /// Stop after this many ticks
    #[arg(long, value_name = "N")]
    pub ticks: Option<u32>,
    /// Threads to use. The result is the same for any number [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    pub threads: Option<u16>,
    #[command(flatten)]
    pub force: Force,
}

#[derive(Args)]
pub struct ShotArguments {
    #[command(flatten)]
    pub choice: ScenarioChoice,
    /// The moment to picture: simulated seconds, or `end`
    #[arg(long, value_name = "SECONDS|end", value_parser = moment, allow_negative_numbers = true)]
    pub at: f64,
    /// Where to save the picture
    #[arg(long, value_name = "FILE.png")]
    pub out: PathBuf,
    /// Show the whole map, with a grid, a scale bar and place names
    #[arg(long)]
    pub grid: bool,
    /// Show the staff map, however near the camera is
    #[arg(long)]
    pub map: bool,
    /// Show only what an officer believes: his name, or his side's for its General
    #[arg(long, value_name = "OFFICER", conflicts_with = "grid")]
    pub fog: Option<String>,
    /// Pick an officer, to show what he has weighed
    #[arg(long, value_name = "OFFICER", conflicts_with = "fog")]
    pub pick: Option<String>,
    #[command(flatten)]
    pub force: Force,
}

#[derive(Args)]
pub struct PlateArguments {
    #[command(flatten)]
    pub choice: ScenarioChoice,
    /// Where to save the plate
    #[arg(long, value_name = "FILE.svg|FILE.png")]
    pub out: PathBuf,
    /// The most phases to show, the deployment among them, from 2 to 8
    #[arg(long, value_name = "N", default_value_t = USUAL_PHASES, value_parser = clap::value_parser!(u8).range(2..=8))]
    pub phases: u8,
    #[command(flatten)]
    pub force: Force,
}

#[derive(Args)]
pub struct StoryArguments {
    #[command(flatten)]
    pub choice: ScenarioChoice,
    /// Where to save the lesson
    #[arg(long, value_name = "FILE.html")]
    pub out: PathBuf,
    /// How many seeds to fight for the odds, from 0 to 1000 [default: 20 with a what-if, and otherwise 0]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(0..=1_000))]
    pub odds: Option<u32>,
    #[command(flatten)]
    pub force: Force,
}

#[derive(Args)]
pub struct RecordArguments {
    #[command(flatten)]
    pub choice: ScenarioChoice,
    /// Where to save the recording
    #[arg(long, value_name = "FILE.gif|FILE.mp4")]
    pub out: PathBuf,
    /// Simulated seconds for each second of the recording, from 0.25 to 256 [default: 8 for a GIF and 2 for an MP4, or paced for a battle of bouts]
    #[arg(long, value_name = "X", value_parser = speed, allow_negative_numbers = true)]
    pub speed: Option<f32>,
    #[command(flatten)]
    pub force: Force,
}

#[derive(Args, Clone)]
pub struct Subject {
    /// A RON file, or the name of a built-in scenario
    #[arg(default_value = ScenarioSource::DEFAULT)]
    scenario: PathBuf,
    #[command(flatten)]
    overrides: Overrides,
}

impl Subject {
    pub fn source(&self) -> ScenarioSource {
        self.overrides.of(&self.scenario)
    }
}

#[derive(Args)]
pub struct BatchArguments {
    #[command(flatten)]
    pub subject: Subject,
    /// The seeds, as in 1..200 or 1..50,77. A range includes both ends
    #[arg(long, value_name = "A..B")]
    pub seeds: Seeds,
    /// The folder for the results
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// Fight every seed with each of these values of a field. Several sweeps make a grid
    #[arg(long, value_name = "PATH=A,B,C")]
    pub sweep: Vec<Sweep>,
    /// Fight every seed with each row of this table, which has a --set path at the head of each column
    #[arg(long, value_name = "FILE.csv")]
    pub design: Option<PathBuf>,
    /// Fight only this part of the runs, such as the second of four. A report then knows if a part is missing
    #[arg(long, value_name = "N/OF")]
    pub shard: Option<Shard>,
    /// Battles to fight at once, if memory allows. The rows are the same for any number [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    pub threads: Option<u16>,
}

#[derive(Args)]
pub struct LeagueArguments {
    /// Doctrines, manoeuvres and scripts, by name [default: all that are built in]
    #[arg(long, value_name = "A,B,…", value_delimiter = ',')]
    pub entrants: Vec<String>,
    /// The battles of each pair. Half are fought from each side
    #[arg(long, value_name = "N", default_value_t = 10)]
    pub battles: u64,
    /// The folder for the games and the page
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// First spend so many battles on a search for the script that best beats the first entrant, and enter it
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub exploit: Option<u64>,
    /// Fight only this part of the battles, such as the second of four
    #[arg(long, value_name = "N/OF")]
    pub shard: Option<Shard>,
    /// Other leagues' folders, whose games are copied in and not fought again
    #[arg(long, value_name = "DIR", num_args = 1..)]
    pub merge: Vec<PathBuf>,
    /// Print one JSON object instead of a table
    #[arg(long)]
    pub json: bool,
    /// Battles to fight at once. The games are the same for any number [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    pub threads: Option<u16>,
}

#[derive(Args)]
pub struct RefitArguments {
    /// How many to fight
    #[arg(long, value_name = "N", default_value_t = 600, value_parser = clap::value_parser!(u64).range(2..=100_000))]
    pub battles: u64,
    /// Fit it on small battles of blows, and not on battles of bouts
    #[arg(long)]
    pub blows: bool,
    /// Change a rule in every battle, as in fight.luck=0.5
    #[arg(long, value_name = "PATH=VALUE")]
    pub set: Vec<String>,
    /// Battles to fight at once. The curve is the same for any number [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    pub threads: Option<u16>,
}

#[derive(Args)]
pub struct ReportArguments {
    /// Batch folders, which are merged, and files of survey answers
    #[arg(required = true, value_name = "DIR")]
    pub inputs: Vec<PathBuf>,
    /// Print one JSON object instead of tables, and write no page unless --html is given
    #[arg(long)]
    pub json: bool,
    /// Where to write the page [default: report.html, in the first folder]
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Write the merged runs to this file, as a batch's runs.csv
    #[arg(long, value_name = "FILE")]
    pub csv: Option<PathBuf>,
    /// Plot an outcome, such as defenders_surrender, against a swept field
    #[arg(long, value_name = "OUTCOME", requires = "svg")]
    pub plot: Option<String>,
    /// The swept field to plot against, if there are several
    #[arg(long, value_name = "PATH", requires = "plot")]
    pub against: Option<String>,
    /// Where to write the plot. Its numbers go beside it, as FILE.csv
    #[arg(long, value_name = "FILE.svg", requires = "plot")]
    pub svg: Option<PathBuf>,
    #[command(flatten)]
    pub force: Force,
}

#[derive(Args)]
pub struct SurveyArguments {
    #[command(flatten)]
    pub subject: Subject,
    /// The file that the answers are added to
    #[arg(long, value_name = "FILE.csv")]
    pub out: PathBuf,
    /// What to call this person in the file [default: a random code]
    #[arg(long, value_name = "NAME")]
    pub participant: Option<String>,
}

#[derive(Args)]
pub struct NewArguments {
    /// Where to write it. A file that exists is left alone
    pub file: PathBuf,
    /// Copy this file or built-in scenario instead, comments included
    #[arg(long, value_name = "SCENARIO")]
    pub from: Option<PathBuf>,
    /// Set the battle on real ground: a GeoTIFF, an SRTM .hgt tile, an ESRI ASCII grid or a
    /// greyscale PNG
    #[arg(long, value_name = "DEM", conflicts_with = "from")]
    pub elevation: Option<PathBuf>,
    #[command(flatten)]
    pub ground: GroundArguments,
}

#[derive(Args)]
#[group(multiple = true, requires = "elevation")]
pub struct GroundArguments {
    /// The middle of the map: longitude and latitude, as in -71.55,44.48 or "44.48N 71.55W", or
    /// the file's own coordinates. Left out, a field is chosen for you
    #[arg(long, alias = "center", value_name = "EAST,NORTH", value_parser = point, allow_hyphen_values = true)]
    pub centre: Option<DVec2>,
    /// The file's coordinate system, where it does not say or is wrong: a code such as
    /// EPSG:32619, or Metres, Feet or Degrees
    #[arg(long, value_name = "SYSTEM")]
    pub crs: Option<String>,
    /// The unit of the file's heights, where it does not say or is wrong: Metres or Feet
    #[arg(long, value_name = "UNIT", value_parser = length_unit)]
    pub height_unit: Option<LengthUnit>,
    /// The metres between the file's samples, where it does not say or is wrong
    #[arg(long, value_name = "METRES")]
    pub cell_size: Option<f32>,
    /// The share of the map that may be voids, and so made-up ground [default: 0.5]
    #[arg(long, value_name = "SHARE")]
    pub most_voids: Option<f32>,
}

fn length_unit(text: &str) -> Result<LengthUnit, &'static str> {
    match text.to_lowercase().as_str() {
        "metres" | "meters" | "m" => Ok(LengthUnit::Metres),
        "feet" | "ft" => Ok(LengthUnit::Feet),
        _ => Err("expected Metres or Feet"),
    }
}

#[derive(Args)]
pub struct ValidateArguments {
    /// Fight a few seeds of each check, which shows gross misses and dead mechanisms
    #[arg(long)]
    pub quick: bool,
    /// Run only these checks
    #[arg(long, value_name = "CHECK", value_delimiter = ',', ignore_case = true, value_parser = check())]
    pub only: Vec<Check>,
    /// Exit with status 1 if any figure misses its reference
    #[arg(long)]
    pub strict: bool,
    /// Print one JSON object instead of a table
    #[arg(long)]
    pub json: bool,
    /// Battles to fight at once. The figures are the same for any number [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    pub threads: Option<u16>,
}

fn check() -> impl TypedValueParser<Value = Check> {
    PossibleValuesParser::new(Check::ALL.map(Check::name)).try_map(|name| {
        let mut checks = Check::ALL.into_iter();
        checks
            .find(|check| check.name().eq_ignore_ascii_case(&name))
            .ok_or("there is no such check")
    })
}

fn speed(text: &str) -> Result<f32, &'static str> {
    let speed = text.trim_end_matches(['x', '×']).parse().ok();
    speed.filter(|speed| (0.25..=256.0).contains(speed)).ok_or("expected a number from 0.25 to 256")
}

fn moment(text: &str) -> Result<f64, &'static str> {
    if text.eq_ignore_ascii_case("end") {
        return Ok(f64::INFINITY);
    }
    let seconds = text.parse().ok().filter(|seconds: &f64| seconds.is_finite() && *seconds >= 0.0);
    seconds.ok_or("expected a number of seconds from 0 up, or `end`")
}

fn interval(text: &str) -> Result<f64, &'static str> {
    let seconds = text.parse().ok().filter(|seconds: &f64| seconds.is_finite() && *seconds > 0.0);
    seconds.ok_or("expected a number of seconds above 0")
}
