//! A scenario that has been read and checked.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use bevy_math::{Rect, Vec2};
use warhive_terrain::ElevationFile;

use crate::{
    elevation_paths,
    format::{
        Diagnostic, Diagnostics, Node, ScenarioError, Setting, choose, is_same_name, write_changes,
        write_resolved,
    },
    ground::Battlefield,
    inheritance,
    input::Input,
    library::{AddedWords, Library, Scope},
    merge::{self, ScenarioFile},
    order_of_battle::OrderOfBattle,
    ranks::UnitId,
    saved_battle::{self, PlayedBattle, SavedBattle},
    scale,
    settings::{Deed, MOST_REINFORCEMENTS, Opening, PerSide, Settings, Side},
    what_if,
};

/// An elevation file counts by what it holds, and not by where it is.
fn hash_of(mut tree: Node, elevation: Option<&ElevationFile>) -> u64 {
    elevation_paths::rewrite(&mut tree, &|_| PathBuf::new());
    let text = tree.to_string().to_lowercase().replace('"', "");
    xxhash_rust::xxh3::xxh3_64_with_seed(text.as_bytes(), elevation.map_or(0, |it| it.hash))
}

/// A checked scenario with every default filled in. Cloning it is cheap.
#[derive(Clone, Debug)]
pub struct Scenario {
    #[doc(hidden)]
    pub settings: Arc<Settings>,
    #[doc(hidden)]
    pub field: Arc<Battlefield>,
    #[doc(hidden)]
    pub orders_of_battle: Arc<PerSide<OrderOfBattle>>,
    #[doc(hidden)]
    pub library: Arc<Library>,
    hash: u64,
    /// The same, without the seed and the inputs that saving a battle adds.
    hash_before_saving: u64,
    /// The file and its overrides, as one file.
    pub text: Arc<str>,
    /// The one that its file is in.
    #[doc(hidden)]
    pub folder: Arc<Path>,
    /// The file as it was written, and every override. Only a saved battle needs them.
    written: Arc<(String, Vec<String>)>,
    #[doc(hidden)]
    pub saved: Option<Arc<SavedBattle>>,
}

impl Scenario {
    /// Reads a scenario from RON text. Errors call the text `name`, and each override is
    /// `PATH=VALUE`. An elevation file is looked for as if `name` were the text's path.
    pub fn parse(name: &str, text: &str, overrides: &[String]) -> Result<Self, ScenarioError> {
        Self::of_file(&ScenarioFile::parse(name, text)?, overrides, &AddedWords::default())
    }

    pub(crate) fn of_file(
        file: &ScenarioFile,
        overrides: &[String],
        words: &AddedWords,
    ) -> Result<Self, ScenarioError> {
        let scenario = Self::without_inputs(file, overrides, words)?;
        let (name, saved) = (&file.name, file.saved.clone());
        let all = saved.iter().flat_map(|it| &it.set).chain(overrides).cloned().collect();
        let written = Arc::new((saved_battle::scenario_part(&file.text).into(), all));
        let Some(saved) = saved else { return Ok(Self { written, ..scenario }) };
        let mut unsaved = file.clone();
        unsaved.saved.iter_mut().for_each(|it| it.set.retain(|it| !it.starts_with("seed=")));
        let hash_before_saving = Self::without_inputs(&unsaved, overrides, words)?.hash;
        let scenario = Self { hash_before_saving, ..scenario };
        // Its overrides are now part of the text, and its inputs are for its own seed alone.
        let own_seed = saved.set.iter().rev().find_map(|it| it.strip_prefix("seed=")?.parse().ok());
        if own_seed.is_some_and(|it: u64| it != scenario.seed()) {
            return Ok(Self { written, ..scenario });
        }
        saved
            .check(&scenario)
            .map_err(|why| ScenarioError::unreadable(format!("{name}: {why}")))?;
        // An override makes it another battle than the one that was recorded.
        let recording = saved.recording.filter(|_| overrides.is_empty());
        let saved = SavedBattle { set: Vec::new(), recording, ..saved };
        let alone = SavedBattle { branches: Vec::new(), ..saved.clone() };
        let inputs = format!("{:?}", saved.inputs);
        Ok(Self {
            hash: match saved.inputs.is_empty() {
                true => scenario.hash,
                false => xxhash_rust::xxh3::xxh3_64_with_seed(inputs.as_bytes(), scenario.hash),
            },
            text: (scenario.text.to_string() + &alone.to_text()).into(),
            saved: Some(Arc::new(saved)),
            written,
            ..scenario
        })
    }

    fn without_inputs(
        file: &ScenarioFile,
        overrides: &[String],
        words: &AddedWords,
    ) -> Result<Self, ScenarioError> {
        let mut tree = file.merged(overrides)?;
        let folder = elevation_paths::folder_of(file.name.as_ref());
        elevation_paths::rewrite(&mut tree, &|path| elevation_paths::absolute(folder, path));
        scale::keep_in_the_text(file, &mut tree)?;
        let text = write_changes(&tree).into();
        what_if::apply(&mut tree)?;
        scale::apply(&mut tree);
        let scenario = Self::resolve(tree.clone(), text, words);
        scenario.map(|it| Self { folder: folder.into(), ..it }).map_err(|mut diagnostics| {
            // Bad settings stop the reading before the ground and the plans, which may be bad too.
            if merge::reset(&mut tree, &diagnostics) {
                let later = Self::resolve(tree, "".into(), words).err().unwrap_or_default();
                diagnostics.extend(later.into_iter().filter(Diagnostic::is_misspelt));
            }
            diagnostics.into()
        })
    }

    fn resolve(
        mut tree: Node,
        text: Arc<str>,
        words: &AddedWords,
    ) -> Result<Self, Vec<Diagnostic>> {
        let mut diagnostics = Diagnostics::default();
        let scenario = inheritance::inherit(&mut tree, &mut diagnostics)
            .and_then(|()| Self::read(&tree, text, words, &mut diagnostics));
        scenario.filter(|_| diagnostics.0.is_empty()).ok_or(diagnostics.0)
    }

    /// Each stage needs the one before: troops stand on the ground, and plans name both.
    fn read(
        tree: &Node,
        text: Arc<str>,
        words: &AddedWords,
        diagnostics: &mut Diagnostics,
    ) -> Option<Self> {
        let settings =
            Settings::read(tree, &(), diagnostics).filter(|_| diagnostics.0.is_empty())?;
        let field = Battlefield::read(&settings, tree, diagnostics)?;
        let defenders =
            OrderOfBattle::read(&settings, tree, &field, Side::Defenders, 0, diagnostics);
        let first_id = defenders.as_ref().map_or(0, |it| it.units.len() as u32);
        let aggressors =
            OrderOfBattle::read(&settings, tree, &field, Side::Aggressors, first_id, diagnostics);
        let (defenders, aggressors) = (defenders?, aggressors?);
        let orders_of_battle = PerSide::from([defenders, aggressors]);
        let scope =
            Scope::new(&settings, words, tree, field.land.size, &orders_of_battle, diagnostics);
        let library = Library::expand(scope, diagnostics);
        let hash = hash_of(tree.clone(), field.elevation.as_ref());
        Some(Self {
            settings: Arc::new(settings),
            field: Arc::new(field),
            orders_of_battle: Arc::new(orders_of_battle),
            library: Arc::new(library),
            hash,
            hash_before_saving: hash,
            text,
            folder: Path::new("").into(),
            written: Arc::default(),
            saved: None,
        })
    }

    /// A file for this scenario, overrides included. It has no comments, and names an elevation
    /// file by its full path.
    pub fn to_ron(&self) -> &str {
        &self.text
    }

    /// Its settings, before any what-if or inheritance.
    pub(crate) fn tree(&self) -> Result<Node, Diagnostic> {
        ScenarioFile::parse(self.name(), &self.text)?.merged(&[])
    }

    /// A file with every default written out, so that it does not depend on them. It names each
    /// elevation file as one that lies beside it.
    #[doc(hidden)]
    pub fn to_resolved_ron(&self) -> Result<String, ScenarioError> {
        let mut tree = self.tree()?;
        scale::write_out(&mut tree);
        self.library.shadowed.drop_defaults(&mut tree);
        for (what_if, _) in self.what_ifs() {
            let chosen = Self::parse(self.name(), &self.text, &[format!("what_if={what_if:?}")]);
            chosen.iter().for_each(|it| it.library.shadowed.drop_defaults(&mut tree));
        }
        elevation_paths::rewrite(&mut tree, &elevation_paths::file_name_only);
        Ok(write_resolved(&tree) + &self.text[saved_battle::scenario_part(&self.text).len()..])
    }

    /// What fights this battle again from a file at `path`, with the scenario's comments.
    #[doc(hidden)]
    pub fn as_played(
        &self,
        path: &Path,
        seed: u64,
        inputs: Vec<(u32, Input)>,
        tick: u32,
    ) -> PlayedBattle {
        let (text, overrides) = &*self.written;
        let text = elevation_paths::moved(text.clone(), &self.folder.join("scenario"), path);
        let moved = |file: &Path| {
            let file = elevation_paths::absolute(&self.folder, file);
            elevation_paths::relative_to(elevation_paths::folder_of(path), &file)
        };
        let changes = overrides.iter().filter_map(|it| it.split_once('='));
        let changes = changes.filter(|(key, _)| !is_same_name(key.trim(), "seed"));
        let set = changes.map(|(key, value)| {
            format!("{key}={}", elevation_paths::in_override(key, value, &moved))
        });
        PlayedBattle {
            tick,
            set: set.chain([format!("seed={seed}")]).collect(),
            inputs,
            changes: Vec::new(),
            scenario: text,
        }
    }

    /// What a person did in a saved battle, if this is its seed.
    #[doc(hidden)]
    pub fn saved_on(&self, seed: u64) -> Option<&SavedBattle> {
        self.saved.as_deref().filter(|_| seed == self.seed())
    }

    /// The scenario's title.
    pub fn name(&self) -> &str {
        &self.settings.name.0
    }

    /// A few sentences on what to watch for. It may be empty.
    pub fn briefing(&self) -> &str {
        &self.settings.briefing
    }

    /// Where its facts come from.
    pub fn sources(&self) -> &[String] {
        &self.settings.sources
    }

    /// The name and the title of each what-if that it offers.
    pub fn what_ifs(&self) -> impl ExactSizeIterator<Item = (&str, &str)> {
        self.settings.what_ifs.iter().map(|(name, it)| (name.as_str(), it.title.0.as_str()))
    }

    /// The name and the title of the what-if that is chosen, if one is.
    pub fn what_if(&self) -> Option<(&str, &str)> {
        self.what_ifs().find(|(name, _)| Some(*name) == self.settings.what_if.as_deref())
    }

    /// How many men a unit stands for. It changes how counts are shown, and nothing else.
    pub fn men_per_unit(&self) -> u32 {
        self.settings.men_per_unit
    }

    /// What a side is called after "the": `defenders`, say, or `Romans`.
    pub fn side_name(&self, side: Side) -> &str {
        &self.settings.army(side).name.text
    }

    /// The red, green and blue of a side, in sRGB.
    pub fn colour(&self, side: Side) -> [u8; 3] {
        let [_, rgb @ ..] = self.settings.army(side).colour.0.to_be_bytes();
        rgb
    }

    /// The seed to use when none is given.
    pub fn seed(&self) -> u64 {
        self.settings.seed
    }

    /// The most men whom one simulated unit stands for. Counts are in men whatever it is.
    pub fn resolution(&self) -> u32 {
        self.settings.resolution
    }

    /// How many men a side starts with.
    pub fn army_size(&self, side: Side) -> u32 {
        self.settings.army(side).size()
    }

    /// The names of a side's groups, in the order of [`Address::Group`]. Those that a General who
    /// plans has made of its `units` come last.
    pub fn groups(&self, side: Side) -> impl ExactSizeIterator<Item = &str> {
        self.orders_of_battle[side].groups.iter().map(|group| group.name.as_str())
    }

    /// An officer by his given name, or a General by his side's name.
    #[doc(hidden)]
    pub fn officer(&self, name: &str) -> Result<UnitId, String> {
        let known = Side::BOTH.into_iter().flat_map(|side| {
            let deployed = &self.orders_of_battle[side];
            let named = deployed.names.iter().map(|(&id, name)| (name.text.as_str(), id));
            named.chain([self.side_name(side), side.key()].map(|it| (it, deployed.id(0))))
        });
        let mut known: Vec<_> = known.collect();
        known.dedup();
        let names: Vec<_> = known.iter().map(|it| it.0).collect();
        Ok(known[choose(name, &names, "officer or side")?].1)
    }

    /// The named places and then the labels, each in the order of their names.
    pub fn places(&self) -> impl Iterator<Item = (&str, bevy_math::Vec2)> {
        self.settings.map.landmarks().map(|(name, &point)| (name.as_str(), point))
    }

    /// What a side's officers can send, in the order of [`Input::Order`](crate::Input::Order).
    pub fn orders(&self, side: Side) -> impl ExactSizeIterator<Item = &str> {
        self.library.menus[side].iter().map(|item| &*item.label)
    }

    /// The names of its manoeuvres, in the order of [`Input::Manoeuvre`].
    pub fn manoeuvres(&self) -> impl ExactSizeIterator<Item = &str> {
        self.settings.manoeuvres.keys().map(String::as_str)
    }

    /// A hash of every setting, and of what an elevation file holds. Comments, spacing, case and the order of fields do not change it.
    pub fn hash(&self) -> u64 {
        self.hash
    }

    /// The hash as files give it.
    #[doc(hidden)]
    pub fn hash_text(&self) -> String {
        format!("{:016x}", self.hash)
    }

    /// The hash as a result gives it. A saved battle has that of the scenario that it was played in.
    #[doc(hidden)]
    pub fn hash_in_results(&self) -> String {
        format!("{:016x}", self.hash_before_saving)
    }
}

impl Input {
    /// Whether a unit of this side could be given it at any moment of a battle.
    #[doc(hidden)]
    pub fn check(&self, scenario: &Scenario, side: Side) -> Result<(), &'static str> {
        let require = |holds: bool, otherwise| if holds { Ok(()) } else { Err(otherwise) };
        let on_the_map = |place: Vec2| {
            let map = Rect::from_corners(Vec2::ZERO, scenario.field.land.size);
            require(map.contains(place), "that place is off the map")
        };
        let for_a_body = |group: Option<u8>, facing: Vec2, frontage: Option<f32>| {
            let is_known = |it: u8| usize::from(it) < scenario.groups(side).len();
            require(group.is_none_or(is_known), "there is no such body of troops")?;
            require(facing.try_normalize().is_some(), "it has no way to face")?;
            let fits = |it: f32| (1.0..=scenario.field.land.size.max_element()).contains(&it);
            require(frontage.is_none_or(fits), "a frontage runs from 1 m to the width of the map")
        };
        match *self {
            Self::Drive(_, pad) => require(pad.stick.is_finite(), "the stick is not a number"),
            Self::Intervene(_, Deed::Reinforce(count)) => require(
                (1..=MOST_REINFORCEMENTS).contains(&count),
                "reinforcements number from 1 to 1000",
            ),
            Self::Release(_) | Self::Intervene(..) | Self::TakeCommand(_) => Ok(()),
            Self::Order { order, priority, place, .. } => {
                require(order < scenario.orders(side).len(), "there is no such order")?;
                require((0.0..=1_000.0).contains(&priority), "a priority runs from 0 to 1000")?;
                place.map_or(Ok(()), on_the_map)
            }
            Self::Place { group, post, .. } => {
                for_a_body(group, post.facing, post.frontage)?;
                on_the_map(post.at)
            }
            Self::Task { group, task, .. } => for_a_body(Some(group), task.facing, task.frontage),
            Self::Manoeuvre { manoeuvre, .. } => {
                require(manoeuvre < scenario.manoeuvres().len(), "there is no such manoeuvre")?;
                require(
                    scenario.settings.doctrine(side).is_some(),
                    "this side has no staff to plan it",
                )
            }
        }
    }
}

impl SavedBattle {
    /// The first input that could never be given, and why.
    fn check(&self, scenario: &Scenario) -> Result<(), String> {
        let settings = &scenario.settings;
        let deeds = self.inputs.iter().filter_map(|&(_, input)| match input {
            Input::Intervene(_, deed) => Some(deed),
            _ => None,
        });
        let mut deeds = deeds.chain(settings.interventions.iter().map(|it| it.deed));
        let has_recruits =
            settings.opening == Opening::Forage || deeds.any(|it| matches!(it, Deed::Reinforce(_)));
        let mut last = 0;
        for (&(tick, input), number) in self.inputs.iter().zip(1..) {
            let is_his = |side: &Side| {
                scenario.orders_of_battle[*side].deployed_unit(input.unit()).is_some()
            };
            let verdict = match Side::BOTH.into_iter().find(is_his) {
                _ if tick < std::mem::replace(&mut last, tick) => {
                    Err("it is earlier than the one before it")
                }
                Some(side) => input.check(scenario, side),
                None if has_recruits => Ok(()),
                None => Err("there is no such unit"),
            };
            verdict.map_err(|why| {
                format!("input {number} of the saved battle, at tick {tick}: {why}")
            })?;
        }
        Ok(())
    }
}
