//! A saved battle: a scenario's text as it was written, and after it all that was done to it.

use std::{fmt::Write, sync::Arc};

use serde::{Deserialize, Serialize};

use crate::{
    format::{Diagnostic, Document, Origin},
    input::Input,
};

/// The line between the two parts.
const DIVIDER: &str = "=== saved battle ===";

const FORMAT: u32 = 1;
const RELEASE: &str = env!("CARGO_PKG_VERSION");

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
}

/// The scenario's part of a file.
pub fn scenario_part(text: &str) -> &str {
    let is_a_line = |&at: &usize| text[..at].ends_with('\n');
    text.rfind(DIVIDER).filter(is_a_line).map_or(text, |at| &text[..at])
}

impl SavedBattle {
    pub fn new(
        set: Vec<String>,
        reached: Option<(u32, String)>,
        inputs: Vec<(u32, Input)>,
    ) -> Self {
        Self { format: FORMAT, release: RELEASE.into(), set, reached, inputs }
    }

    /// `None` for a plain scenario.
    pub(super) fn read(name: &str, text: &str) -> Result<Option<Self>, Diagnostic> {
        #[derive(Deserialize)]
        struct Head {
            format: u32,
        }
        let Some(rest) = text[scenario_part(text).len()..].strip_prefix(DIVIDER) else {
            return Ok(None);
        };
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
        ron::from_str(rest).map(Some).map_err(damaged)
    }

    /// What follows the scenario in its file.
    pub fn to_text(&self) -> String {
        fn ron_of(value: &impl Serialize) -> String {
            let one_line = ron::ser::PrettyConfig::new().depth_limit(0);
            ron::ser::to_string_pretty(value, one_line).expect("it is plain data")
        }
        let Self { format, release, set, reached, inputs } = self;
        let [release, set, reached] = [ron_of(release), ron_of(set), ron_of(reached)];
        let mut text = format!(
            "{DIVIDER}\n(\n    format: {format},\n    release: {release},\n    set: {set},\n    reached: {reached},\n    inputs: [\n"
        );
        inputs.iter().for_each(|input| _ = writeln!(text, "        {},", ron_of(input)));
        text + "    ],\n)\n"
    }

    /// What to say if another release saved it.
    pub fn release_warning(&self) -> Option<String> {
        (self.release != RELEASE).then(|| {
            format!(
                "release {} saved this battle. This is {RELEASE}, so it may go differently",
                self.release.escape_debug()
            )
        })
    }
}
