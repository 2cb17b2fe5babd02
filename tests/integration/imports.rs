//! The shape of the workspace: which module may use which, and what the library brings with it.

use std::{
    collections::{BTreeMap, BTreeSet},
    process::Command,
};

use proc_macro2::{TokenStream, TokenTree};
use syn::{Attribute, ImplItem, Item, ItemImpl, Type, Visibility};

use crate::source_tree::{Module, Names, SourceTree, files, has, root};

/// Each may use only those before it.
const SIM_FOLDERS: [&str; 15] = [
    "core",
    "world",
    "messaging",
    "knowledge",
    "sensing",
    "combat",
    "formation",
    "agent",
    "command",
    "baselines",
    "dormancy",
    "bouts",
    "runtime",
    "inspect",
    "mirror",
];

/// Each import that is part of a circle among the files and folders of one folder.
fn circles(tree: &SourceTree) -> Vec<String> {
    let mut uses: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for (from, to) in tree.imports() {
        let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
        // A folder's own file is one more of its members.
        let member = |path: &Names| {
            format!("{}/{}", path[..shared].join("/"), path.get(shared).map_or("mod", |it| it))
        };
        uses.entry(member(&from)).or_default().insert(member(&to));
    }
    let leads_to = |start: &String, goal: &String| {
        let (mut seen, mut open) = (BTreeSet::new(), vec![start]);
        while let Some(next) = open.pop() {
            open.extend(uses.get(next).into_iter().flatten().filter(|&it| seen.insert(it)));
        }
        seen.contains(goal)
    };
    let all = uses.iter().flat_map(|(from, used)| used.iter().map(move |to| (from, to)));
    all.filter(|(from, to)| leads_to(to, from))
        .map(|(from, to)| format!("{from} -> {to}"))
        .collect()
}

#[test]
fn no_folder_has_a_circle_of_imports() {
    let circles = circles(&SourceTree::of_workspace());
    assert!(circles.is_empty(), "{circles:#?}");
}

#[test]
fn a_circle_is_found_however_it_is_spelt() {
    let circles_with = |code| {
        let modules = [
            ("k", "mod a; mod b; pub use a::Deep; fn top() { b::f() }"),
            ("k/a", "mod deep; pub use deep::Deep;"),
            ("k/a/deep", "use crate::b::B; pub struct Deep(B);"),
            ("k/b", code),
        ];
        let parse = |(path, code): (&str, _)| {
            (path.split('/').map(Into::into).collect(), Module::parse(code))
        };
        circles(&SourceTree(modules.map(parse).into()))
    };
    for code in ["", "pub use crate::Deep;", "#[cfg(test)] mod tests { use crate::Deep; }"] {
        assert_eq!(circles_with(code), [""; 0], "{code}");
    }
    for code in [
        "use crate::Deep;",
        "use super::{a::{self as other}};",
        "use crate::a::*;",
        "pub use crate::Deep; fn f(_: Vec<Deep>) {}",
        "fn f() { vec![super::a::Deep::new()]; }",
    ] {
        assert_eq!(circles_with(code), ["k/a -> k/b", "k/b -> k/a"], "{code}");
    }
    assert_eq!(circles_with("fn f() { crate::top() }"), ["k/b -> k/mod", "k/mod -> k/b"]);
}

/// The place among [`SIM_FOLDERS`] of a module of `sim`.
fn sim_folder(module: &[String]) -> Option<usize> {
    let folder = module[1..].iter().find(|it| *it != "omniscient" && module[0] == "warhive_sim")?;
    let place = SIM_FOLDERS.iter().position(|it| it == folder);
    Some(place.unwrap_or_else(|| panic!("`{folder}` has no place in SIM_FOLDERS")))
}

#[test]
fn the_folders_of_sim_keep_their_order() {
    for (from, to) in SourceTree::of_workspace().imports() {
        assert!(sim_folder(&to) <= sim_folder(&from), "{from:?} uses {to:?}");
    }
}

/// Where the type is defined that an `impl` with no trait is for, and its name.
fn owner(tree: &SourceTree, module: &Names, block: &ItemImpl) -> Option<(Names, String)> {
    let (None, Type::Path(name)) = (&block.trait_, &*block.self_ty) else { return None };
    let path: Names = name.path.segments.iter().map(|it| it.ident.to_string()).collect();
    tree.resolve(module, &path).or(Some((module.clone(), path[0].clone())))
}

/// A method needs no import, so one that a later folder added to a type could be called from an
/// earlier folder unnoticed. Nothing comes before `Battle`'s views but `runtime`.
#[test]
fn a_folder_of_sim_gives_methods_only_to_its_own_types() {
    let tree = SourceTree::of_workspace();
    for (path, module) in &tree.0 {
        let Some(folder) = sim_folder(path) else { continue };
        for item in &module.items {
            let Item::Impl(block) = item else { continue };
            let Some((home, name)) = owner(&tree, path, block) else { continue };
            let is_a_view = name == "Battle" && SIM_FOLDERS[folder] == "inspect";
            assert!(sim_folder(&home) == Some(folder) || is_a_view, "{path:?}: impl {name}");
        }
    }
}

#[test]
fn modules_are_where_their_names_say_and_nothing_below_the_view_asks_for_a_window() {
    let (command, crates) = (files(&root().join("src")), files(&root().join("crates")));
    for file in command.iter().chain(&crates).filter(|it| it.extension() == Some("rs".as_ref())) {
        let code = std::fs::read_to_string(file).unwrap();
        assert!(!code.contains("#[path"), "{file:?}");
        let may_ask = command.contains(file) || file.starts_with(root().join("crates/view"));
        assert!(may_ask || !code.contains("feature = \"window\""), "{file:?}");
    }
}

#[test]
fn the_library_alone_brings_no_command_line_or_graphics() {
    let arguments =
        "tree --package warhive --no-default-features --edges normal --offline --prefix none";
    let output = Command::new(env!("CARGO"))
        .args(arguments.split(' '))
        .current_dir(root())
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let tree = String::from_utf8(output.stdout).unwrap();
    assert!(tree.contains("warhive-sim "), "{tree}");
    for name in ["clap", "resvg", "plotters", "wgpu"] {
        assert_eq!(tree.lines().find(|line| line.starts_with(name)), None);
    }
}

/// The enum that `names! { pub enum Side as "side" { … } }` declares.
fn named_enum(item: &Item) -> Option<Item> {
    let Item::Macro(call) = item else { return None };
    let is_rust = |it: &TokenTree| !matches!(it, TokenTree::Literal(_)) && it.to_string() != "as";
    syn::parse2(call.mac.tokens.clone().into_iter().filter(is_rust).collect::<TokenStream>()).ok()
}

/// `missing_docs` would ask this of all that the inner crates show only to one another.
#[test]
fn every_member_of_a_public_type_is_documented_or_hidden() {
    let (tree, library) = (SourceTree::of_workspace(), vec!["warhive".to_owned()]);
    let exports = tree.0[&library].bindings.values();
    let public: BTreeSet<_> = exports.filter_map(|it| tree.resolve(&library, it)).collect();
    assert!(public.iter().any(|it| it.1 == "Battle"));
    let is_pub = |it: &Visibility| matches!(it, Visibility::Public(_));
    let mut missing = Vec::new();
    for (path, module) in &tree.0 {
        let named: Vec<_> = module.items.iter().filter_map(named_enum).collect();
        for item in module.items.iter().chain(&named) {
            let here = |name: &syn::Ident| Some((path.clone(), name.to_string()));
            let (owner, members): (_, Vec<(&syn::Ident, &[Attribute])>) = match item {
                Item::Struct(it) => {
                    let fields = it.fields.iter().filter(|it| is_pub(&it.vis));
                    (
                        here(&it.ident),
                        fields.filter_map(|it| Some((it.ident.as_ref()?, &*it.attrs))).collect(),
                    )
                }
                Item::Enum(it) => (
                    here(&it.ident),
                    it.variants.iter().map(|it| (&it.ident, &*it.attrs)).collect(),
                ),
                Item::Impl(block) if !has(&block.attrs, "doc", "hidden") => {
                    let members = block.items.iter().filter_map(|member| match member {
                        ImplItem::Fn(it) if is_pub(&it.vis) => Some((&it.sig.ident, &*it.attrs)),
                        ImplItem::Const(it) if is_pub(&it.vis) => Some((&it.ident, &*it.attrs)),
                        _ => None,
                    });
                    (owner(&tree, path, block), members.collect())
                }
                _ => continue,
            };
            let Some((_, owner)) = owner.filter(|it| public.contains(it)) else { continue };
            // A doc comment and `#[doc(hidden)]` are both the attribute `doc`.
            let bare = members.iter().filter(|it| !it.1.iter().any(|it| it.path().is_ident("doc")));
            missing.extend(bare.map(|(name, _)| format!("{owner}::{name}")));
        }
    }
    assert!(missing.is_empty(), "{missing:#?}");
}
