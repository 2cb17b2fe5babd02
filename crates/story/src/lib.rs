//! What happened in a battle, and why: its log, its result, its story, and a history to rewind.

mod armies;
mod body_activity;
mod defeat_causes;
mod history;
mod log_entry;
mod losses;
mod narrator;
mod pace;

mod recording;
mod result;
mod staff_record;
mod story;
mod turning_points;
mod wording;
mod xml_text;

pub use armies::{Armies, BodyId, ListedBody, in_plain_words};
pub use body_activity::{arm_in_words, body_name, importance, title};
pub use defeat_causes::why_it_broke;
pub use history::{History, saved_battle};
pub use log_entry::LogEntry;
pub use losses::{Losses, standing};
pub use narrator::{
    LARGE_BATTLE, Line, Narrator, capitalised, causes_in_words, clock_time, closing_notes, note_of,
    plan_cut_off_in_words, replay_mismatch_warning, result_in_words, result_in_words_for,
    side_title, strain_in_words,
};
pub use pace::Pace;

pub use recording::{
    Recording, UnitCondition, fought_anew_warning, goes_as_it_was_saved, recording_ignored_warning,
};
pub use result::{FORMAT, GroupTally, RELEASE, RULES, RunResult};
pub use staff_record::{RecordedBody, RecordedFrame, StaffRecord, UnitMarker};
pub use story::{Chapter, Sentence, Story};
pub use turning_points::TurningPoints;
pub use wording::{list, men, number, span};
pub use xml_text::xml_text;
