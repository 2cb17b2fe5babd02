//! The checks of the model against outside figures, and against its own arbitrary choices.

mod arena;
mod checks;
mod figure;
mod musters;

use std::time::Instant;

use serde::Serialize;

use arena::Arena;
pub use arena::Progress;
pub use checks::Check;
pub use figure::{Figure, Verdict};

use super::result::RELEASE;
use crate::scenario::ScenarioError;

/// The version of the keys of a [`Validation`].
const FORMAT: u32 = 1;

#[derive(Serialize)]
pub struct Validation {
    format: u32,
    release: &'static str,
    pub quick: bool,
    pub battles: u64,
    pub wall_seconds: f64,
    pub misses: usize,
    pub figures: Vec<Figure>,
}

/// Runs the checks. A quick run fights too few battles to show any but a gross miss.
pub fn validate(
    checks: &[Check],
    quick: bool,
    threads: usize,
    tell: &mut dyn FnMut(Progress),
) -> Result<Validation, ScenarioError> {
    let started = Instant::now();
    let mut arena = Arena { threads, quick, battles: 0, tell };
    let mut figures = Vec::new();
    for &check in checks {
        figures.extend(check.run(&mut arena)?.into_iter().map(|it| it.judged(check, quick)));
    }
    Ok(Validation {
        format: FORMAT,
        release: RELEASE,
        quick,
        battles: arena.battles,
        wall_seconds: started.elapsed().as_secs_f64(),
        misses: figures.iter().filter(|it| it.verdict == Verdict::Miss).count(),
        figures,
    })
}
