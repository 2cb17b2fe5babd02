//! The links between the pages of the manual.

use std::path::PathBuf;

use crate::source_tree::{files, root};

/// Every page of the manual, and those at the top of the project.
pub fn pages() -> impl Iterator<Item = PathBuf> {
    let top = root().read_dir().unwrap().map(|entry| entry.unwrap().path());
    let all = files(&root().join("docs")).into_iter().chain(top);
    all.filter(|path| path.extension().is_some_and(|it| it == "md"))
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
