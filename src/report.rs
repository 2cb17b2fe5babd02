//! `warhive report`.

use std::{
    io::Write,
    path::{Path, PathBuf},
};

use warhive_lab::{
    files::{AtomicFile, FileKind, Picture},
    is_a_batch,
    report::Report,
};

use crate::{
    arguments,
    failure::Failure,
    output::{print_json, print_to_stderr, warn},
};

pub fn report(arguments: &arguments::ReportArguments, out: &mut impl Write) -> Result<(), Failure> {
    let report = Report::gather(&arguments.inputs)?;
    report.warnings.iter().for_each(warn);

    // All are made and checked before any is written.
    let mut files: Vec<(PathBuf, FileKind, Vec<u8>)> = Vec::new();
    if let Some(path) = &arguments.csv {
        let mut table = Vec::new();
        report.only_study("--csv")?.write_runs(&mut table)?;
        files.push((ending_in(&["csv"], path)?, FileKind::Runs, table));
    }
    if let Some((outcome, path)) = arguments.plot.as_ref().zip(arguments.svg.as_ref()) {
        let chart = report.only_study("--plot")?.plot(outcome, arguments.against.as_deref())?;
        files.push((
            ending_in(&["svg"], path)?,
            FileKind::Picture(Picture::Plot),
            chart.to_svg().into(),
        ));
        files.push((path.with_extension("csv"), FileKind::PlotNumbers, chart.to_csv()));
    }
    if let Some(path) = &arguments.html {
        files.push((ending_in(&["html", "htm"], path)?, FileKind::Page, report.to_html().into()));
    }
    let mut opened = Vec::new();
    for (index, (path, kind, _)) in files.iter().enumerate() {
        if files[..index].iter().any(|(earlier, ..)| resolved(earlier) == resolved(path)) {
            return Err(refusal(path, "would be written twice"));
        }
        opened.push(arguments.force.open(path, *kind)?);
    }
    for (file, (path, _, content)) in opened.into_iter().zip(files) {
        file.finish_with(&content)?;
        print_to_stderr(&format!("Wrote {}", path.display()));
    }

    let first_folder = arguments.inputs.iter().find(|path| is_a_batch(path));
    let page = first_folder
        .filter(|_| arguments.html.is_none() && !arguments.json)
        .map(|it| it.join("report.html"));
    // Nobody asked for this page by name, so a folder that cannot be written is no failure.
    let news = page.map(|page| {
        match AtomicFile::of(&page, FileKind::Page)
            .and_then(|it| it.finish_with(report.to_html().as_bytes()))
        {
            Ok(()) => format!("Wrote {}", page.display()),
            Err(_) => {
                format!("warning: cannot write {}; name another file with --html", page.display())
            }
        }
    });
    if arguments.json {
        print_json(&report, out)?;
    } else if report.studies.is_empty() && report.surveys.is_empty() {
        writeln!(out, "There are no answers yet.")?;
    } else {
        write!(out, "{report}")?;
    }
    news.iter().for_each(|news| print_to_stderr(news));
    Ok(())
}

fn refusal(path: &Path, why: &str) -> Failure {
    Failure::BadInput(format!("error: {} {why}; name another file", path.display()))
}

/// Keeps a slip such as `--html raid.ron` from replacing a file of another kind.
fn ending_in(extensions: &[&str], path: &Path) -> Result<PathBuf, Failure> {
    let fits = |extension| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension));
    let is_stream = path.metadata().is_ok_and(|it| !it.is_file() && !it.is_dir());
    if is_stream || extensions.iter().any(fits) {
        return Ok(path.into());
    }
    Err(refusal(path, &format!("does not end in .{}", extensions[0])))
}

/// The same for each way of naming a file, even one that does not exist yet.
fn resolved(path: &Path) -> PathBuf {
    let folder = Path::new(".").join(path.parent().unwrap_or(path)).canonicalize();
    folder.ok().zip(path.file_name()).map_or(path.into(), |(folder, name)| folder.join(name))
}
