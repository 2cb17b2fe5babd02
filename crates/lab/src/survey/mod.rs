//! The paper's believability study.

mod answers;
mod session;

pub use answers::{Answer, holds_answers, not_answers, read_answers};
pub use session::SurveySession;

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

/// From 1 to 5, for each side and question.
pub type Ratings = [[u8; QUESTIONS.len()]; 2];
