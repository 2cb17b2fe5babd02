//! `warhive batch`.

use std::io::Write;

use indicatif::{ProgressBar, ProgressStyle};

use super::{Failure, arguments::Batch};
use crate::study::batch::{self, Plan, Progress};

pub fn batch(arguments: &Batch, out: &mut impl Write) -> Result<(), Failure> {
    let plan =
        Plan::new(arguments.subject.source().load()?, &arguments.sweep, arguments.seeds.clone())?;
    let threads = super::threads(arguments.threads);

    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} runs, {eta} left");
    let bar = ProgressBar::no_length().with_style(style.expect("the template is valid"));
    let ran = batch::run(&plan, &arguments.out, threads, |progress| {
        bar.set_length(progress.due);
        bar.set_position(progress.fought + progress.failed);
    });
    bar.finish_and_clear();

    let Progress { kept, fought, failed, .. } = ran?;
    let folder = arguments.out.display();
    let seconds = bar.elapsed().as_secs_f64();
    writeln!(out, "Runs fought: {fought}, in {seconds:.1} s. Already in {folder}: {kept}.")?;
    if failed > 0 {
        return Err(Failure::Other(format!(
            "runs that failed: {failed}. `warhive report {folder}` lists them in its page"
        )));
    }
    Ok(())
}
