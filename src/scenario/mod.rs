//! The scenario file format: parsing, defaults, overrides and validation.

mod format;
mod layers;
mod layout;
mod library;
mod settings;
mod source;

use std::sync::Arc;

pub(crate) use format::Named;
pub use format::ScenarioError;
use format::{Flaws, Setting};
pub(crate) use layout::{BUILDING_SIZE, Layout};
pub(crate) use library::{Action, Axiom, Condition, Library, Pace, Place, StepId};
pub(crate) use settings::*;
pub use settings::{Look, OrderKind, Side, State};
pub use source::ScenarioSource;

/// The longest side of a map, in metres.
const LARGEST_MAP: f32 = 20_000.0;

/// A checked scenario with every default filled in. Cloning it is cheap.
#[derive(Clone, Debug)]
pub struct Scenario {
    pub(crate) settings: Arc<Settings>,
    hash: u64,
}

impl Scenario {
    /// Reads a scenario from RON text. Errors call the text `name`, and each override is
    /// `PATH=VALUE`.
    pub fn parse(name: &str, text: &str, overrides: &[String]) -> Result<Self, ScenarioError> {
        let mut tree = layers::merge(name, text, overrides)?;
        let mut flaws = Flaws::default();
        layers::inherit(&mut tree, &mut flaws);
        let settings = match Settings::read(&tree, &(), &mut flaws) {
            Some(settings) if flaws.0.is_empty() => settings,
            _ => return Err(flaws.0.into()),
        };

        let layout = Layout::of(&settings);
        let Layout { size, least_size, .. } = layout;
        if size.cmplt(least_size).any() || size.max_element() > LARGEST_MAP {
            let message = format!(
                "these armies need a map of at least ({}, {}) metres, and no side of a map may \
                 be longer than {LARGEST_MAP}",
                least_size.x, least_size.y
            );
            let size = tree.nearest(&["map"]).get("size");
            return Err(size.unwrap_or(&tree).flaw(message).into());
        }
        Ok(Self {
            settings: Arc::new(settings),
            hash: xxhash_rust::xxh3::xxh3_64(tree.to_string().as_bytes()),
        })
    }

    /// The scenario's title.
    pub fn name(&self) -> &str {
        &self.settings.name
    }

    /// A few sentences on what to watch for. It may be empty.
    pub fn briefing(&self) -> &str {
        &self.settings.briefing
    }

    /// The seed to use when none is given.
    pub fn seed(&self) -> u64 {
        self.settings.seed
    }

    /// How many units a side starts with.
    pub fn army_size(&self, side: Side) -> u32 {
        self.settings.army(side).size()
    }

    /// A hash of every setting. Comments, spacing and the order of fields do not change it.
    pub fn hash(&self) -> u64 {
        self.hash
    }
}
