//! The workspace's modules, parsed, and where each name that they use is defined.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use proc_macro2::{TokenStream, TokenTree};
use syn::{Attribute, Item, UseTree, Visibility, visit::Visit};

/// A path of modules or to an item, such as `["warhive_sim", "agent", "Mind"]`.
pub type Names = Vec<String>;

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub fn files(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

/// Whether there is an attribute such as `#[cfg(test)]`.
pub fn has(attributes: &[Attribute], name: &str, argument: &str) -> bool {
    let mut lists = attributes.iter().filter_map(|it| it.meta.require_list().ok());
    lists.any(|it| it.path.is_ident(name) && it.tokens.to_string() == argument)
}

/// One file, without its `#[cfg(test)]` code.
#[derive(Default)]
pub struct Module {
    pub items: Vec<Item>,
    /// What each name that a `use` brings in stands for.
    pub bindings: BTreeMap<String, Names>,
    /// The paths in its code and in its private `use`s. A re-export is not an import.
    paths: Vec<Names>,
    children: Vec<String>,
    is_in_inline_module: bool,
}

impl Module {
    pub fn parse(code: &str) -> Self {
        let (file, mut module) = (syn::parse_file(code).unwrap(), Self::default());
        module.visit_file(&file);
        Self { items: file.items, ..module }
    }

    fn add_use(&mut self, tree: &UseTree, mut path: Names, is_import: bool) {
        let (last, alias) = match tree {
            UseTree::Path(it) => {
                let is_this_file =
                    self.is_in_inline_module && path.is_empty() && it.ident == "super";
                path.push(if is_this_file { "self".into() } else { it.ident.to_string() });
                return self.add_use(&it.tree, path, is_import);
            }
            UseTree::Group(group) => {
                return group.items.iter().for_each(|it| self.add_use(it, path.clone(), is_import));
            }
            UseTree::Glob(_) => ("*".into(), None),
            UseTree::Name(it) => (it.ident.to_string(), None),
            UseTree::Rename(it) => (it.ident.to_string(), Some(it.rename.to_string())),
        };
        path.extend(Some(last).filter(|it| it != "self"));
        self.paths.extend(is_import.then(|| path.clone()));
        self.bindings.insert(alias.unwrap_or(path[path.len() - 1].clone()), path);
    }

    /// A macro's input need not be Rust, so its paths are picked from the tokens.
    fn add_tokens(&mut self, tokens: TokenStream) {
        let mut colons = 0;
        for token in tokens {
            match (&token, self.paths.last_mut()) {
                (TokenTree::Ident(name), Some(path)) if colons == 2 => path.push(name.to_string()),
                (TokenTree::Ident(name), _) => self.paths.push(vec![name.to_string()]),
                (TokenTree::Group(group), _) => self.add_tokens(group.stream()),
                _ => {}
            }
            colons = if token.to_string() == ":" { colons + 1 } else { 0 };
        }
    }
}

impl Visit<'_> for Module {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        if !has(&item.attrs, "cfg", "test") {
            self.add_use(&item.tree, Vec::new(), matches!(item.vis, Visibility::Inherited));
        }
    }

    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        match &item.content {
            _ if has(&item.attrs, "cfg", "test") => {}
            None => self.children.push(item.ident.to_string()),
            Some((_, items)) => {
                let before = std::mem::replace(&mut self.is_in_inline_module, true);
                items.iter().for_each(|it| self.visit_item(it));
                self.is_in_inline_module = before;
            }
        }
    }

    fn visit_item_fn(&mut self, item: &syn::ItemFn) {
        if !has(&item.attrs, "cfg", "test") {
            syn::visit::visit_item_fn(self, item);
        }
    }

    fn visit_impl_item_fn(&mut self, item: &syn::ImplItemFn) {
        if !has(&item.attrs, "cfg", "test") {
            syn::visit::visit_impl_item_fn(self, item);
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.paths.push(path.segments.iter().map(|it| it.ident.to_string()).collect());
        syn::visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.visit_path(&call.path);
        self.add_tokens(call.tokens.clone());
    }

    fn visit_visibility(&mut self, _: &Visibility) {}
}

#[derive(Default)]
pub struct SourceTree(pub BTreeMap<Names, Module>);

impl SourceTree {
    pub fn of_workspace() -> Self {
        let mut tree = Self::default();
        for (name, file) in [
            ("warhive", "src/lib.rs"),
            ("cli", "src/main.rs"),
            ("python", "python/src/lib.rs"),
            ("web", "web/src/lib.rs"),
        ] {
            tree.add(vec![name.into()], &root().join(file));
        }
        for entry in root().join("crates").read_dir().unwrap().map(Result::unwrap) {
            let name = format!("warhive_{}", entry.file_name().display());
            tree.add(vec![name], &entry.path().join("src/lib.rs"));
        }
        tree
    }

    fn add(&mut self, path: Names, file: &Path) {
        let module = Module::parse(&std::fs::read_to_string(file).unwrap());
        for child in &module.children {
            let base = file.with_file_name(child);
            let file = if base.is_dir() { base.join("mod.rs") } else { base.with_extension("rs") };
            self.add([&path[..], std::slice::from_ref(child)].concat(), &file);
        }
        self.0.insert(path, module);
    }

    /// The module that defines what a path in `from` names, and its name there, which is empty if it
    /// is the module. `None` for a local name, or one from outside the workspace.
    pub fn resolve(&self, from: &[String], path: &[String]) -> Option<(Names, String)> {
        let (module, first) = (&self.0[from], path.first()?);
        let is_child = path.len() > 1 && module.children.contains(first);
        let (mut at, rest) = match module.bindings.get(first) {
            Some(bound)
                if !is_child && (bound[0] != *first || path.len() == 1 && bound.len() > 1) =>
            {
                return self.resolve(from, &[&bound[..], &path[1..]].concat());
            }
            _ if is_child || first == "super" => (from.to_vec(), path),
            _ if path.len() == 1 => return None,
            _ if first == "self" => (from.to_vec(), &path[1..]),
            _ if first == "crate" => (from[..1].to_vec(), &path[1..]),
            _ => (self.0.get_key_value(&path[..1])?.0.clone(), &path[1..]),
        };
        for (index, name) in rest.iter().enumerate() {
            let (module, later) = (&self.0[&at], &rest[index + 1..]);
            let bound = module.bindings.get(name).filter(|it| it.len() > 1 && name != "*");
            match bound {
                _ if name == "super" => _ = at.pop(),
                _ if module.children.contains(name) && (bound.is_none() || !later.is_empty()) => {
                    at.push(name.clone())
                }
                Some(bound) => return self.resolve(&at, &[bound, later].concat()),
                None => return Some((at, name.clone())),
            }
        }
        Some((at, String::new()))
    }

    /// Each module with each other one of its crate that it uses. `omniscient` only limits what the
    /// folders in it show to the rest, so it is left out of their paths.
    pub fn imports(&self) -> impl Iterator<Item = (Names, Names)> {
        let flat = |path: &Names| path.iter().filter(|it| *it != "omniscient").cloned().collect();
        self.0.iter().flat_map(move |(from, module)| {
            let used = module.paths.iter().filter_map(|path| self.resolve(from, path));
            let others = used.filter(move |(to, _)| to[0] == from[0] && to != from);
            others.map(move |(to, _)| (flat(from), flat(&to)))
        })
    }
}

#[test]
fn the_workflows_name_no_runner_that_github_has_set_a_date_to_retire() {
    let workflow = include_str!("../../.github/workflows/publish.yml");
    assert!(
        ["ubuntu-20.04", "ubuntu-22.04", "macos-13", "windows-2019"]
            .iter()
            .all(|it| !workflow.contains(it))
    );
}
