//! `warhive batch`.

use std::io::Write;

use super::{Failure, arguments::Batch, machine, progress::Progress};
use crate::study::{
    batch::{self, BatchSpec, Count, Design, assignments},
    clock_time,
};

pub fn batch(arguments: &Batch, out: &mut impl Write) -> Result<(), Failure> {
    let source = arguments.subject.source().read()?;
    let scenario = source.load()?;
    let design = arguments.design.as_ref().map(|it| Design::open(it, &scenario)).transpose()?;
    let spec =
        BatchSpec::new(scenario, design.as_ref(), &arguments.sweep, arguments.seeds.clone())?;
    super::tell_warnings(&source.warnings_when_swept(spec.cells.iter().map(assignments)));
    super::warn_if_seed_is_set(&source, Some("`--seeds`"));
    let threads = machine::battles_at_once(arguments.threads, spec.most_units);

    let mut progress = Progress::start();
    let Count { kept, fought, failed, .. } =
        batch::run(&spec, &arguments.out, threads, &false.into(), super::warn, |count| {
            let (done, due) = (count.fought + count.failed, count.due);
            let left = progress.elapsed().as_secs_f64() * (due - done) as f64 / done.max(1) as f64;
            progress.show(Some((done, due)), || {
                format!("{done} of {due} runs, {} left", clock_time(left))
            });
        })?;
    let seconds = progress.elapsed().as_secs_f64();
    drop(progress);

    let folder = arguments.out.display();
    writeln!(out, "Runs fought: {fought}, in {seconds:.1} s. Already in {folder}: {kept}.")?;
    if failed > 0 {
        return Err(Failure::Other(format!(
            "runs that failed: {failed}. `warhive report {folder}` lists them in its page"
        )));
    }
    Ok(())
}
