//! What happened in a battle, and why: its log, its result, its phases, and a history to rewind.

mod aims;
mod causes;
mod history;
mod log_entry;
mod narrator;
mod phases;
mod record;
mod result;

pub use aims::{arm_in_words, body_name, title, weight};
pub use causes::why_it_broke;
pub use history::History;
pub use log_entry::Entry;
pub use narrator::{
    LARGE_BATTLE, Line, Narrator, afterword, capitalised, causes_in_words, clock_time, cut_off,
    has_strayed, note_of, result_in_words, result_in_words_for, side_title, strain_in_words,
};
pub use phases::{Phase, phases};
pub use record::{Frame, Plotted, StaffRecord};
pub use result::{FORMAT, GroupTally, RELEASE, RunResult};
