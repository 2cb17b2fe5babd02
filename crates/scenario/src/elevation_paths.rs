//! The paths of elevation files in a scenario's text: its own, and those of its what-ifs.

use std::path::{Path, PathBuf};

use crate::{
    format::{Node, Value, is_same_name, parse_file, parse_override, path_parts},
    saved_battle::scenario_part,
};

fn is_path(node: &Node) -> bool {
    let parts: Vec<_> = path_parts(node.origin.path.trim_end_matches('"')).collect();
    matches!(parts[..], [.., group, key]
        if is_same_name(group.trim_matches('"'), "elevation") && is_same_name(key, "file"))
}

fn is_a_tracing(node: &Node) -> bool {
    is_same_name(&node.origin.path, "map.tracing.file")
}

/// Rewrites each of them.
pub fn rewrite(node: &mut Node, new: &impl Fn(&Path) -> PathBuf) {
    match node.word() {
        Some(path) if is_path(node) => {
            node.value = Value::Text(new(path.as_ref()).to_string_lossy().into())
        }
        _ => node.children_mut().into_iter().for_each(|child| rewrite(child, new)),
    }
}

/// A path that was written in a file in `folder`, as it can be used from anywhere.
pub fn absolute(folder: &Path, path: &Path) -> PathBuf {
    let path = folder.join(path);
    std::path::absolute(&path).unwrap_or(path)
}

/// A path as it should be written in a file in `folder`.
pub fn relative_to(folder: &Path, path: &Path) -> PathBuf {
    // Where a link leads decides what `..` means after it.
    let real = |folder: &Path| absolute(folder, ".".as_ref()).canonicalize().ok();
    let relative = || {
        Some(pathdiff::diff_paths(real(path.parent()?)?, real(folder)?)?.join(path.file_name()?))
    };
    relative().unwrap_or_else(|| absolute("".as_ref(), path))
}

/// A path as it is written beside a copy of its file.
pub fn file_name_only(path: &Path) -> PathBuf {
    path.file_name().unwrap_or_default().into()
}

pub fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or("".as_ref())
}

/// The value of an override, with each of them rewritten.
pub fn in_override(path: &str, value: &str, new: &impl Fn(&Path) -> PathBuf) -> String {
    match parse_override(&format!("{path}={value}")) {
        Ok((_, mut node)) if node.find(is_path).is_some() => {
            rewrite(&mut node, new);
            node.to_string()
        }
        _ => value.into(),
    }
}

/// The text of the file at `from`, with nothing changed but what lets it find its ground from `to`.
pub fn moved(text: String, from: &Path, to: &Path) -> String {
    in_text(text, |path| relative_to(folder_of(to), &absolute(folder_of(from), path)))
}

/// A scenario's text, with each of them rewritten, and the path of a tracing too.
pub fn in_text(text: String, mut new: impl FnMut(&Path) -> PathBuf) -> String {
    let (scenario, saved) = text.split_at(scenario_part(&text).len());
    let Ok(tree) = parse_file("", scenario, false) else { return text };
    let mut written = Vec::new();
    tree.visit(&mut |node| {
        written.extend(
            node.word().filter(|_| is_path(node) || is_a_tracing(node)).map(|it| (node, it)),
        )
    });
    // Places are counted in the text as it was parsed, which has plain line endings.
    let mut text =
        if written.is_empty() { text } else { tree.origin.document.text.clone() + saved };
    for (node, path) in written.into_iter().rev() {
        let path = new(path.as_ref());
        text.replace_range(node.origin.bytes.clone(), &format!("{:?}", path.to_string_lossy()));
    }
    text
}
