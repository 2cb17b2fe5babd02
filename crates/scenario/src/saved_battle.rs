//! A saved battle: a scenario's text as it was written, after it all that was done to it, and last a
//! recording of how it went.

use std::{fmt::Write, sync::Arc};

use serde::{Deserialize, Serialize};

use crate::{
    format::{Diagnostic, Document, Node, Origin, is_same_name},
    input::Input,
};

/// The lines between the parts.
const DIVIDER: &str = "=== saved battle ===";
const BEFORE_THE_RECORDING: &str = "=== recording ===";

/// Format 1 has no branches and no recording. Formats 1 and 2 were fought blow by blow, and had no
/// morale unless they asked for it.
const FORMAT: u32 = 3;
const RELEASE: &str = env!("CARGO_PKG_VERSION");

/// With all its parts.
pub const LARGEST_SAVED_BYTES: usize = 16 << 20;

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SavedBattle {
    pub format: u32,
    pub release: String,
    /// Overrides, as for `--set`. The seed is among them.
    pub set: Vec<String>,
    /// A tick, and the state hash that the battle had there.
    pub reached: Option<(u32, String)>,
    /// Each with the tick that it was given after.
    pub inputs: Vec<(u32, Input)>,
    #[serde(default)]
    pub changes: Vec<StateChange>,
    /// The other ways that it was played.
    #[serde(default)]
    pub branches: Vec<PlayedBattle>,
    /// As `warhive_story` packed it.
    #[serde(skip)]
    pub recording: Option<Arc<str>>,
}

/// A new value that another program gave to some state of its own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StateChange {
    /// The one that it was given after.
    pub tick: u32,
    pub name: String,
    /// In RON.
    pub value: String,
}

/// One way that a battle was played.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PlayedBattle {
    /// How far it went.
    pub tick: u32,
    pub set: Vec<String>,
    pub inputs: Vec<(u32, Input)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub changes: Vec<StateChange>,
    /// The scenario's text. In a file, it is left out where it is the file's own.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub scenario: String,
}

/// The text before the last line that starts so, and from there on.
fn split_at_line<'a>(text: &'a str, line: &str) -> (&'a str, &'a str) {
    let start = text.rmatch_indices(line).map(|(at, _)| at).find(|&at| text[..at].ends_with('\n'));
    text.split_at(start.unwrap_or(text.len()))
}

/// The scenario's part of a file.
pub fn scenario_part(text: &str) -> &str {
    split_at_line(text, DIVIDER).0
}

impl PlayedBattle {
    /// Whether both are the same battle, however far each went.
    pub fn is_the_same(&self, other: &Self) -> bool {
        (&self.set, &self.inputs, self.scenario.trim_end())
            == (&other.set, &other.inputs, other.scenario.trim_end())
    }

    /// The text of a saved battle.
    pub fn to_file(
        &self,
        reached: Option<(u32, String)>,
        mut branches: Vec<Self>,
        recording: Option<String>,
    ) -> String {
        let scenario = self.scenario.trim_end();
        branches
            .iter_mut()
            .filter(|it| it.scenario.trim_end() == scenario)
            .for_each(|it| it.scenario.clear());
        let (set, inputs) = (self.set.clone(), self.inputs.clone());
        let saved = SavedBattle {
            format: FORMAT,
            release: RELEASE.into(),
            set,
            reached,
            inputs,
            changes: self.changes.clone(),
            branches,
            recording: None,
        };
        let recording =
            recording.map_or(String::new(), |it| format!("\n{BEFORE_THE_RECORDING}\n{it}"));
        format!("{scenario}\n\n{}{recording}", saved.to_text())
    }
}

impl SavedBattle {
    /// `None` for a plain scenario.
    pub(super) fn read(name: &str, text: &str) -> Result<Option<Self>, Diagnostic> {
        #[derive(Deserialize)]
        struct Head {
            format: u32,
        }
        let Some(rest) = text[scenario_part(text).len()..].strip_prefix(DIVIDER) else {
            return Ok(None);
        };
        let (rest, recording) = split_at_line(rest, BEFORE_THE_RECORDING);
        let first_line = scenario_part(text).matches('\n').count();
        let fault = |line: usize, message: String| {
            let document = Arc::new(Document::new(name, text.into()));
            let lengths = text.split_inclusive('\n').map(str::len);
            let last = text.trim_end().matches('\n').count();
            let start = lengths.take((first_line + line).min(last)).sum();
            let bytes = start..start + text[start..].lines().next().map_or(0, str::len);
            Diagnostic::new(&Origin { document, bytes, path: "".into() }, message)
        };
        if ron::from_str(rest).is_ok_and(|head: Head| head.format > FORMAT) {
            let why =
                format!("this saved battle needs a newer Warhive; this one reads format {FORMAT}");
            return Err(fault(0, why));
        }
        let damaged = |error: ron::error::SpannedError| {
            fault(error.span.start.line - 1, format!("the saved battle is damaged: {}", error.code))
        };
        let mut saved: Self = ron::from_str(rest).map_err(damaged)?;
        let own = saved.branches.iter_mut().filter(|it| it.scenario.is_empty());
        own.for_each(|it| it.scenario = scenario_part(text).into());
        Ok(Some(Self {
            recording: recording.strip_prefix(BEFORE_THE_RECORDING).map(Into::into),
            ..saved
        }))
    }

    /// Says what an earlier format left to the defaults, since its inputs are for that battle alone.
    pub(super) fn keep_its_rules(&mut self, tree: &Node) {
        if self.format == FORMAT
            || !tree.nearest(&["opening"]).word().is_some_and(|it| is_same_name(it, "Pitched"))
        {
            return;
        }
        let usual =
            [(&["combat"][..], "combat=Blows"), (&["morale", "enabled"], "morale.enabled=false")];
        for (path, change) in usual {
            let written = path.iter().try_fold(tree, |node, key| node.get(key));
            if written.is_none_or(Node::is_built_in) {
                let sets = self.branches.iter_mut().map(|it| &mut it.set).chain([&mut self.set]);
                sets.for_each(|set| set.insert(0, change.into()));
            }
        }
    }

    /// What follows the scenario in its file, up to the recording.
    pub fn to_text(&self) -> String {
        fn ron_of(value: &impl Serialize) -> String {
            let one_line = ron::ser::PrettyConfig::new().depth_limit(0);
            ron::ser::to_string_pretty(value, one_line).expect("it is plain data")
        }
        let Self { format, release, set, reached, inputs, changes, branches, .. } = self;
        let [release, set, reached] = [ron_of(release), ron_of(set), ron_of(reached)];
        let mut text = format!(
            "{DIVIDER}\n(\n    format: {format},\n    release: {release},\n    set: {set},\n    reached: {reached},\n    inputs: [\n"
        );
        inputs.iter().for_each(|input| _ = writeln!(text, "        {},", ron_of(input)));
        if !changes.is_empty() {
            text += "    ],\n    changes: [\n";
            changes.iter().for_each(|change| _ = writeln!(text, "        {},", ron_of(change)));
        }
        if !branches.is_empty() {
            text += "    ],\n    branches: [\n";
            branches.iter().for_each(|branch| _ = writeln!(text, "        {},", ron_of(branch)));
        }
        text + "    ],\n)\n"
    }
}
