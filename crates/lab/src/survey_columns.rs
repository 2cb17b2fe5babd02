//! A survey's questions, and the columns by which its file of answers is recognised.

use crate::spreadsheet::RequiredColumns;

/// The eight dimensions of Gomes and others (2013), as the paper lists them, in our own words.
pub const QUESTIONS: [(&str, &str); 8] = [
    ("awareness", "They notice what goes on around them."),
    ("understandability", "I can tell why they do what they do."),
    ("personality", "They have a character of their own."),
    ("visual_impact", "What they do holds my eye."),
    ("predictability", "I can foresee what they will do."),
    ("coherence", "What they do hangs together."),
    ("change_with_experience", "They change their ways with experience."),
    ("social", "They deal with one another."),
];

pub const COLUMNS: [&str; 17] = [
    "format",
    "release",
    "participant",
    "position",
    "scenario",
    "scenario_hash",
    "seed",
    "winner",
    "side",
    QUESTIONS[0].0,
    QUESTIONS[1].0,
    QUESTIONS[2].0,
    QUESTIONS[3].0,
    QUESTIONS[4].0,
    QUESTIONS[5].0,
    QUESTIONS[6].0,
    QUESTIONS[7].0,
];

/// Whether text has a survey's header.
pub fn holds_answers(text: &str) -> bool {
    RequiredColumns(&COLUMNS).separator_in(text).is_some()
}
