//! The shape of the project: which module may use which, and the manual's links.

use std::path::{Path, PathBuf};

/// Each may use only those before it.
const LAYERS: [&str; 6] = ["geometry", "scenario", "sim", "study", "view", "cli"];

fn files(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Every page of the manual, and those at the top of the project.
pub fn pages() -> impl Iterator<Item = PathBuf> {
    let top = root().read_dir().unwrap().map(|entry| entry.unwrap().path());
    let all = files(&root().join("docs")).into_iter().chain(top);
    all.filter(|path| path.extension().is_some_and(|it| it == "md"))
}

#[test]
fn imports_run_one_way() {
    for (index, layer) in LAYERS.iter().enumerate() {
        for path in files(&root().join("src").join(layer)) {
            let text = std::fs::read_to_string(&path).unwrap();
            let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
            let mut words = code.flat_map(|line| {
                line.split(|it: char| !it.is_alphanumeric() && it != ':' && it != '_')
            });
            let is_above = |word: &&str| {
                let word = word.trim_start_matches("crate::");
                LAYERS[index + 1..].iter().any(|above| word.starts_with(&format!("{above}::")))
            };
            assert_eq!(words.find(is_above), None, "{}", path.display());
        }
    }
}

#[test]
fn every_link_in_the_manual_leads_somewhere() {
    let anchor = |heading: &str| -> String {
        let kept = heading.chars().filter(|it| it.is_alphanumeric() || " -".contains(*it));
        kept.collect::<String>().trim().to_lowercase().replace(' ', "-")
    };
    for page in pages() {
        let text = std::fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.starts_with("http")) {
            let (file, section) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_section = || {
                let text = std::fs::read_to_string(&target).unwrap();
                text.lines().any(|line| line.starts_with('#') && anchor(line) == section)
            };
            assert!(
                target.exists() && (section.is_empty() || has_section()),
                "{}: {link}",
                page.display()
            );
        }
    }
}
