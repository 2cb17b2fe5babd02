//! The shape of the project: which module may use which, and the manual's links.

use std::path::{Path, PathBuf};

use proc_macro2::{TokenStream, TokenTree};

/// Each may use only those before it.
const LAYERS: [&str; 6] = ["geometry", "scenario", "sim", "study", "view", "cli"];

/// The same, within `sim`.
const SIM_LAYERS: [&str; 11] = [
    "core",
    "world",
    "messaging",
    "knowledge",
    "combat",
    "formation",
    "agent",
    "command",
    "baselines",
    "runtime",
    "inspect",
];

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

/// A file's tokens, without its comments and its text.
fn tokens(code: &str) -> Vec<String> {
    fn flatten(stream: TokenStream) -> Vec<String> {
        let each = |token| match token {
            TokenTree::Group(group) => {
                [vec!["{".into()], flatten(group.stream()), vec!["}".into()]].concat()
            }
            TokenTree::Literal(_) => Vec::new(),
            other => vec![other.to_string()],
        };
        stream.into_iter().flat_map(each).collect()
    }
    flatten(code.parse().unwrap())
}

/// Every path that starts at `crate` or `super`, from the crate's root, with `{ }` multiplied out.
fn paths_in(module: &[String], tokens: &[String]) -> Vec<Vec<String>> {
    fn walk(mut path: Vec<String>, rest: &mut &[String], found: &mut Vec<Vec<String>>) {
        while let Some(token) = rest.split_off_first() {
            match token.as_str() {
                "{" => {
                    while rest[0] != "}" {
                        walk(path.clone(), rest, found);
                        let to_next = rest.iter().position(|it| it == "," || it == "}").unwrap();
                        *rest = &rest[to_next + usize::from(rest[to_next] == ",")..];
                    }
                    *rest = &rest[1..];
                    return;
                }
                "crate" => path.clear(),
                "super" => _ = path.pop(),
                name => path.push(name.into()),
            }
            match rest {
                [a, b, next, ..] if a == ":" && b == ":" && next != "<" => *rest = &rest[2..],
                _ => break,
            }
        }
        found.push(path);
    }
    let (mut rest, mut found, mut module) = (tokens, Vec::new(), module.to_vec());
    while let [first, second, ..] = rest {
        match (first.as_str(), second.as_str()) {
            ("crate" | "super", ":") => walk(module.clone(), &mut rest, &mut found),
            ("mod", "tests") if rest[2] == "{" => {
                module.push("tests".into());
                rest = &rest[2..];
            }
            _ => rest = &rest[1..],
        }
    }
    found
}

/// Each file under a folder of `src`, as its module's path and its tokens.
fn modules(folder: &str) -> impl Iterator<Item = (Vec<String>, Vec<String>)> {
    files(&root().join("src").join(folder)).into_iter().map(|file| {
        let path = file.strip_prefix(root().join("src")).unwrap().with_extension("");
        let parts = path.iter().map(|it| it.to_str().unwrap().to_owned()).filter(|it| it != "mod");
        (parts.collect(), tokens(&std::fs::read_to_string(file).unwrap()))
    })
}

/// The first path that a module may not use. Going by way of a re-export at the root of the crate
/// or of `sim` would hide an import's direction, so that is refused too.
fn import_from_above(module: &[String], tokens: &[String]) -> Option<String> {
    let place = |layers: &[&str], name: &str| layers.iter().position(|it| *it == name);
    let is_allowed = |path: &Vec<String>| {
        let path: Vec<_> = path.iter().filter(|it| *it != "omniscient").collect();
        let goes_down = |layers: &[&str], depth: usize| {
            place(layers, path[depth]).is_some_and(|it| Some(it) <= place(layers, &module[depth]))
        };
        match path.get(1).zip(module.get(1)).filter(|_| path[0] == "sim" && module[0] == "sim") {
            Some((to, from)) if *to == "tests" || *to == "sensing" || from == "tests" => true,
            Some(_) => goes_down(&SIM_LAYERS, 1),
            None => goes_down(&LAYERS, 0),
        }
    };
    paths_in(module, tokens).into_iter().find(|path| !is_allowed(path)).map(|path| path.join("::"))
}

#[test]
fn imports_run_one_way() {
    let mut faults = Vec::new();
    for (module, tokens) in LAYERS.into_iter().flat_map(modules) {
        let fault = import_from_above(&module, &tokens);
        faults.extend(fault.map(|path| format!("{} uses {path}", module.join("::"))));
    }
    assert!(faults.is_empty(), "{faults:#?}");

    let folders = root().join("src/sim").read_dir().unwrap().map(|it| it.unwrap().file_name());
    let is_known = |name: &str| SIM_LAYERS.contains(&name) || ["mod.rs", "tests"].contains(&name);
    assert_eq!(folders.into_iter().find(|name| !is_known(name.to_str().unwrap())), None);
}

#[test]
fn an_import_from_above_is_found_however_it_is_spelt() {
    let module = ["sim", "agent", "mind"].map(String::from);
    let fault = |code| import_from_above(&module, &tokens(code));
    assert_eq!(fault("use crate::{scenario::Side, sim::{core::{Body, Rules}, world}};"), None);
    for code in [
        "use crate::{scenario::Side, sim::{core::{Body, Rules}, command::status_of}};",
        "fn f() { super::super::command::status_of() }",
        "use crate::sim::omniscient::runtime as rt;",
        "use crate::sim::Battle;",
        "use crate::Battle;",
        "use crate::{study::*};",
    ] {
        assert!(fault(code).is_some(), "{code}");
    }
}

/// A method needs no import, so one that a later folder added to a type could be called from an
/// earlier folder unnoticed. Nothing comes before `Battle`'s views but `runtime`.
#[test]
fn a_folder_of_sim_gives_methods_only_to_its_own_types() {
    for layer in SIM_LAYERS {
        let tokens: Vec<_> = modules(&format!("sim/{layer}")).flat_map(|it| it.1).collect();
        let defines = |name: &String| {
            let mut pairs = tokens.windows(2);
            pairs.any(|pair| ["struct", "enum"].contains(&&*pair[0]) && pair[1] == *name)
        };
        let starts = tokens.windows(2).enumerate();
        for (at, _) in starts.filter(|(_, it)| it[1] == "impl" && ["}", ";"].contains(&&*it[0])) {
            let head: Vec<_> = tokens[at + 2..].iter().take_while(|it| *it != "{").collect();
            let is_allowed = |it: &&String| {
                defines(it) || *it == "for" || (*it == "Battle" && layer == "inspect")
            };
            assert!(head.iter().any(is_allowed), "{layer}: impl {head:?}");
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
