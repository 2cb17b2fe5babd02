//! `warhive batch`.

use std::io::Write;

use warhive_lab::{
    batch::{self, DesignSource, RunCounts},
    machine,
};
use warhive_story::clock_time;

use crate::{
    arguments::BatchArguments,
    failure::Failure,
    loading::warn_if_seed_is_set,
    output::{print_to_stderr, print_warnings, warn},
    progress::ProgressDisplay,
};

pub fn batch(arguments: &BatchArguments, out: &mut impl Write) -> Result<(), Failure> {
    let source = arguments.subject.source();
    let open = source.open()?;
    let design = arguments.design.clone().map(DesignSource::File);
    let batch::Batch { mut spec, warnings } =
        batch::Batch::of(&open, open.load()?, arguments.seeds.clone(), &arguments.sweep, design)?;
    spec.shard = arguments.shard.unwrap_or(spec.shard);
    print_warnings(&warnings);
    warn_if_seed_is_set(&source, Some("`--seeds`"));
    let threads = machine::battles_at_once(arguments.threads, spec.most_units, print_to_stderr);

    let mut progress = ProgressDisplay::start();
    let RunCounts { kept, fought, failed, .. } =
        batch::run(&spec, &arguments.out, threads, &false.into(), warn, |count| {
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
