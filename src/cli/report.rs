//! `warhive report`.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use super::{Failure, arguments, tell};
use crate::study::{batch, files::replace, report::Report};

pub fn report(arguments: &arguments::Report, out: &mut impl Write) -> Result<(), Failure> {
    let report = Report::gather(&arguments.inputs)?;
    report.warnings.iter().for_each(|warning| tell(&format!("warning: {warning}")));

    // All are made and checked before any is written.
    let mut files: Vec<(PathBuf, Vec<u8>)> = Vec::new();
    if let Some(path) = &arguments.csv {
        let mut table = Vec::new();
        report.only_study("--csv")?.write_runs(&mut table)?;
        files.push((path.clone(), table));
    }
    if let Some((outcome, path)) = arguments.plot.as_ref().zip(arguments.svg.as_ref()) {
        let chart = report.only_study("--plot")?.plot(outcome, arguments.against.as_deref())?;
        files.push((path.clone(), chart.to_svg().into()));
        files.push((path.with_extension("csv"), chart.to_csv()));
    }
    files.extend(arguments.html.clone().map(|path| (path, report.to_html().into())));
    for (index, (path, _)) in files.iter().enumerate() {
        let is_twice = files[..index].iter().any(|(earlier, _)| earlier == path);
        if is_twice || holds_results(path, &arguments.inputs) {
            let why = if is_twice { "would be written twice" } else { "holds results" };
            return Err(Failure::BadInput(format!(
                "error: {} {why}; name another file",
                path.display()
            )));
        }
    }
    for (path, content) in files {
        replace(&path, |file| file.write_all(&content))?;
        tell(&format!("Wrote {}", path.display()));
    }

    let first_folder = arguments.inputs.iter().find(|path| path.is_dir());
    let page = first_folder
        .filter(|_| arguments.html.is_none() && !arguments.json)
        .map(|it| it.join("report.html"));
    // Nobody asked for this page by name, so a folder that cannot be written is no failure.
    let news =
        page.map(|page| match replace(&page, |file| file.write_all(report.to_html().as_bytes())) {
            Ok(()) => format!("Wrote {}", page.display()),
            Err(_) => {
                format!("warning: cannot write {}; name another file with --html", page.display())
            }
        });
    if arguments.json {
        serde_json::to_writer(&mut *out, &report).map_err(io::Error::from)?;
        writeln!(out)?;
    } else if report.studies.is_empty() && report.surveys.is_empty() {
        writeln!(out, "There are no answers yet.")?;
    } else {
        write!(out, "{report}")?;
    }
    news.iter().for_each(|news| tell(news));
    Ok(())
}

fn holds_results(path: &Path, inputs: &[PathBuf]) -> bool {
    let Ok(path) = path.canonicalize() else { return false };
    let is_a_batchs = batch::FILES.iter().any(|name| path.ends_with(name))
        && path.parent().is_some_and(|folder| batch::Manifest::read(folder).is_ok());
    is_a_batchs || inputs.iter().any(|input| input.canonicalize().is_ok_and(|input| input == path))
}
