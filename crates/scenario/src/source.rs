//! Where a scenario comes from: a file, the name of a built-in, or text.

use std::{
    fmt,
    io::Read,
    path::{Path, PathBuf},
};

use crate::{
    built_ins,
    format::{LARGEST_FILE_BYTES, ScenarioError, ScenarioWarning, choose},
    library::AddedWords,
    merge::ScenarioFile,
    no_effect,
    saved_battle::{LARGEST_SAVED_BYTES, scenario_part},
    scenario::Scenario,
};

use warhive_disk as disk;

/// A scenario by path or built-in name, with overrides. Each [`load`](Self::load) reads it afresh.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct ScenarioSource {
    location: PathBuf,
    overrides: Vec<String>,
    ignores_files: bool,
    /// The scenario itself, if it is neither a file nor a built-in.
    text: Option<String>,
}

impl ScenarioSource {
    /// The built-in that is fought when none is named.
    #[doc(hidden)]
    pub const DEFAULT: &str = built_ins::INVENTED[0].0;

    /// A path, or the name of a built-in. A file of the same name as a built-in comes first.
    pub fn new(location: impl Into<PathBuf>) -> Self {
        Self { location: location.into(), overrides: Vec::new(), ignores_files: false, text: None }
    }

    /// A built-in scenario, even if there is a file of the same name.
    pub fn built_in(name: &str) -> Self {
        Self { ignores_files: true, ..Self::new(name) }
    }

    /// RON text that is already in memory. Errors call it `name`.
    pub fn from_text(name: &str, text: impl Into<String>) -> Self {
        Self { text: Some(text.into()), ..Self::built_in(name) }
    }

    /// Adds overrides, each `PATH=VALUE` as for `--set`.
    pub fn with(mut self, overrides: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.overrides.extend(overrides.into_iter().map(Into::into));
        self
    }

    /// Chooses one of the scenario's [what-ifs](Scenario::what_ifs).
    pub fn with_what_if(self, name: &str) -> Self {
        self.tuned(format!("what_if={name:?}"))
    }

    /// The names of the scenarios that are built into the program. The first is the default.
    pub fn built_in_names() -> Vec<&'static str> {
        built_ins::all().map(|(name, _)| name).collect()
    }

    /// The path or name that was given.
    pub fn location(&self) -> &Path {
        &self.location
    }

    /// The text of the built-in that this is, if it is one.
    #[doc(hidden)]
    pub fn built_in_text(&self) -> Option<&'static str> {
        let is_named = |(name, _): &(&str, _)| self.location.as_os_str().eq_ignore_ascii_case(name);
        let built_in = built_ins::all().find(is_named);
        built_in
            .filter(|_| self.ignores_files || !disk::is_file(&self.location))
            .map(|(_, text)| text)
    }

    /// The same, with one more override, in place of any earlier one for the same path.
    #[doc(hidden)]
    pub fn tuned(mut self, assignment: String) -> Self {
        self.overrides.retain(|other| other.split('=').next() != assignment.split('=').next());
        self.with([assignment])
    }

    /// The same, less the overrides of some paths.
    #[doc(hidden)]
    pub fn without(mut self, is_dropped: impl Fn(&str) -> bool) -> Self {
        self.overrides
            .retain(|it| !it.split('=').next().is_some_and(|path| is_dropped(path.trim())));
        self
    }

    /// The path, unless this can only be a built-in.
    #[doc(hidden)]
    pub fn file(&self) -> Option<&Path> {
        (!self.ignores_files).then_some(&self.location)
    }

    /// The file or the built-in, without the overrides.
    #[doc(hidden)]
    pub fn text(&self) -> Result<String, ScenarioError> {
        let name = self.location.to_string_lossy();
        if let Some(text) = self.text.as_deref().or(self.built_in_text()) {
            return Ok(text.into());
        }
        let text = match choose(&name, &Self::built_in_names(), "built-in scenario") {
            _ if disk::is_missing(&self.location)
                && disk::is_file(&self.location.with_added_extension("ron")) =>
            {
                Err(format!("there is no file `{name}`; did you mean `{name}.ron`?"))
            }
            Err(unknown) if self.ignores_files || disk::is_missing(&self.location) => {
                Err(format!("there is no file `{name}`, and it is an {unknown}"))
            }
            _ => read_text(&self.location).map_err(|cause| format!("{name}: {cause}")),
        };
        text.map_err(ScenarioError::unreadable)
    }

    /// The same, as it should be written in a copy at another path.
    #[doc(hidden)]
    pub fn text_for(&self, copy: &Path) -> Result<String, ScenarioError> {
        Ok(crate::elevation_paths::moved(self.text()?, &self.location, copy))
    }

    /// Reads and parses it once, for all that is then asked of it. A pipe cannot be read twice.
    #[doc(hidden)]
    pub fn open(&self) -> Result<OpenSource<'_>, ScenarioError> {
        let file = ScenarioFile::parse(&self.location.to_string_lossy(), &self.text()?)?;
        Ok(OpenSource { file, overrides: &self.overrides })
    }

    /// What the file or an override says that can have no effect, such as a role that no unit has,
    /// or a setting of morale when morale is off. A scenario that does not load has no warnings.
    pub fn warnings(&self) -> Vec<ScenarioWarning> {
        self.open().map_or(Vec::new(), |source| source.warnings())
    }

    /// Loads it and each of its what-ifs, and gathers the warnings of them all.
    #[doc(hidden)]
    pub fn check(&self) -> Result<(Scenario, Vec<ScenarioWarning>), ScenarioError> {
        let source = self.open()?;
        let scenario = source.load()?;
        let others = scenario.what_ifs().map(|(name, _)| {
            let overrides = self.clone().with_what_if(name).overrides;
            Scenario::of_file(&source.file, &overrides, &AddedWords::default())
        });
        let errors: Vec<_> = others.filter_map(Result::err).collect();
        if !errors.is_empty() {
            return Err(ScenarioError::joined(errors));
        }
        let mut warnings = source.warnings();
        let unchosen = scenario.what_ifs().filter(|&it| Some(it) != scenario.what_if());
        warnings.extend(
            unchosen.flat_map(|(name, _)| no_effect::warnings_of_what_if(&source.file, name)),
        );
        Ok((scenario, warnings))
    }

    #[doc(hidden)]
    pub fn is_built_in(&self) -> bool {
        self.text.is_none() && self.built_in_text().is_some()
    }

    /// Whether an override sets the seed.
    #[doc(hidden)]
    pub fn sets_the_seed(&self) -> bool {
        let mut paths = self.overrides.iter().filter_map(|it| it.split('=').next());
        paths.any(|path| path.trim().eq_ignore_ascii_case("seed"))
    }

    /// Reads and checks the scenario.
    pub fn load(&self) -> Result<Scenario, ScenarioError> {
        self.load_with(&AddedWords::default())
    }

    #[doc(hidden)]
    pub fn load_with(&self, words: &AddedWords) -> Result<Scenario, ScenarioError> {
        Scenario::of_file(&self.open()?.file, &self.overrides, words)
    }
}

/// A [`ScenarioSource`] whose text has been parsed.
pub struct OpenSource<'a> {
    file: ScenarioFile,
    overrides: &'a [String],
}

impl OpenSource<'_> {
    pub fn load(&self) -> Result<Scenario, ScenarioError> {
        Scenario::of_file(&self.file, self.overrides, &AddedWords::default())
    }

    pub fn warnings(&self) -> Vec<ScenarioWarning> {
        self.warnings_when_swept([Vec::new()])
    }

    /// Those that hold in every one of a batch's cells, each of which is a list of overrides.
    pub fn warnings_when_swept(
        &self,
        cells: impl IntoIterator<Item = Vec<String>>,
    ) -> Vec<ScenarioWarning> {
        no_effect::warnings(&self.file, self.overrides, cells.into_iter())
    }
}

/// As it would be typed on the command line.
impl fmt::Display for ScenarioSource {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", self.location.display())?;
        self.overrides.iter().try_for_each(|assignment| write!(out, " --set {assignment}"))
    }
}

fn read_text(path: &Path) -> Result<String, String> {
    if path.is_dir() {
        return Err("this is a folder; name a scenario file".into());
    }
    let mut bytes = Vec::new();
    disk::open(path)
        .and_then(|file| file.take(LARGEST_SAVED_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| format!("cannot read it: {error}"))?;
    let text = decode(&bytes);
    let scenario = text.as_ref().map_or(bytes.len(), |it| scenario_part(it).len());
    if bytes.len() > LARGEST_SAVED_BYTES
        || (bytes.len() > LARGEST_FILE_BYTES && scenario > LARGEST_FILE_BYTES)
    {
        return Err("a scenario file may be at most 1 MiB, and a saved battle 16 MiB".into());
    }
    text.map_err(|(line, encoding)| {
        format!("line {line} is not {encoding} text; save the file as UTF-8")
    })
}

/// A file's text, or else the first line that is not text and the encoding that it was read in.
pub fn decode(bytes: &[u8]) -> Result<String, (usize, &'static str)> {
    // A byte order mark, such as Notepad writes before UTF-16, overrules this.
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    let fault = text
        .find(|letter| letter == '\0' || (is_malformed && letter == char::REPLACEMENT_CHARACTER));
    match fault {
        Some(at) => Err((text[..at].matches('\n').count() + 1, encoding.name())),
        None => Ok(text.into_owned()),
    }
}
