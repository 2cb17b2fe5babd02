//! Progress on standard error: a bar in a terminal, and otherwise a line now and then.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use warhive_story::clock_time;

use crate::output::print_to_stderr;

/// Work that is quicker than this shows none.
const FIRST_SHOWN: Duration = Duration::from_secs(2);
const BETWEEN_BARS: Duration = Duration::from_millis(200);
const BETWEEN_LINES: Duration = Duration::from_secs(10);

pub struct ProgressDisplay {
    bar: ProgressBar,
    due: Instant,
}

impl ProgressDisplay {
    pub fn start() -> Self {
        Self { bar: ProgressBar::no_length(), due: Instant::now() + FIRST_SHOWN }
    }

    pub fn elapsed(&self) -> Duration {
        self.bar.elapsed()
    }

    /// `steps` is how many are done and how many there are, if that is known.
    pub fn show(&mut self, steps: Option<(u64, u64)>, words: impl FnOnce() -> String) {
        let now = Instant::now();
        if now < self.due {
            return;
        }
        let line = format!("[{}] {}", clock_time(self.elapsed().as_secs_f64()), words());
        if self.bar.is_hidden() {
            self.due = now + BETWEEN_LINES;
            return print_to_stderr(&line);
        }
        self.due = now + BETWEEN_BARS;
        let template = if steps.is_some() { "{msg} {wide_bar}" } else { "{wide_msg}" };
        self.bar.set_style(ProgressStyle::with_template(template).expect("the template is valid"));
        if let Some((done, all)) = steps {
            self.bar.set_length(all);
            self.bar.set_position(done);
        }
        self.bar.set_message(line);
    }

    /// Takes the bar away while something else is printed.
    pub fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        if self.bar.message().is_empty() { print() } else { self.bar.suspend(print) }
    }
}

impl Drop for ProgressDisplay {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
