//! The paper's believability study.

mod answers;
mod session;

pub use answers::{Answer, not_answers, read_answers};
pub use session::SurveySession;

use crate::survey_columns::QUESTIONS;

/// From 1 to 5, for each side and question.
pub type Ratings = [[u8; QUESTIONS.len()]; 2];
