//! Lays a file over the defaults, and `--set` over the file.

use std::sync::LazyLock;

use crate::{
    format::{
        Diagnostic, Field, MORE_ROLES, Node, Value, is_same_name, parse_file, parse_override,
    },
    saved_battle::{SavedBattle, scenario_part},
    settings::{FORMAT_VERSION, Side},
};

const DEFAULT_FILES: [(&str, &str); 8] = [
    ("assets/defaults.ron", include_str!("../../../assets/defaults.ron")),
    ("assets/roles.ron", include_str!("../../../assets/roles.ron")),
    (MORE_ROLES, include_str!("../../../assets/more-roles.ron")),
    ("assets/mdp.ron", include_str!("../../../assets/mdp.ron")),
    ("assets/states.ron", include_str!("../../../assets/states.ron")),
    ("assets/actions.ron", include_str!("../../../assets/actions.ron")),
    ("assets/tactics.ron", include_str!("../../../assets/tactics.ron")),
    ("assets/manoeuvres.ron", include_str!("../../../assets/manoeuvres.ron")),
];

pub static DEFAULTS: LazyLock<Node> = LazyLock::new(|| {
    let [mut defaults, others @ ..] = DEFAULT_FILES
        .map(|(name, text)| parse_file(name, text, true).expect("the embedded defaults parse"));
    others.into_iter().for_each(|file| defaults.overlay(file));
    defaults
});

/// With more than this, a user has enough to go on with.
const MOST_DIAGNOSTICS_RESET: usize = 100;

/// A scenario's text, parsed once for every battle that is made from it.
#[derive(Clone)]
pub struct ScenarioFile {
    pub name: String,
    pub text: String,
    pub saved: Option<SavedBattle>,
    /// The defaults, with the file over them.
    pub(crate) tree: Node,
}

impl ScenarioFile {
    pub fn parse(name: &str, text: &str) -> Result<Self, Diagnostic> {
        let mut file = parse_file(name, scenario_part(text), false)?;
        if !matches!(file.value, Value::Fields(_)) {
            return Err(file.error("a scenario is a set of fields in brackets, as in (seed: 7)"));
        }
        // Whatever else is wrong with such a file is probably only newer.
        let is_newer = |version: &&Node| match version.value {
            Value::Whole(version) => version > FORMAT_VERSION.into(),
            Value::Real(version) => version > FORMAT_VERSION.into(),
            _ => false,
        };
        if let Some(version) = file.get("version").filter(is_newer) {
            return Err(version.error(format!(
                "this file needs a newer Warhive; this one reads version {FORMAT_VERSION}"
            )));
        }
        let mut tree = DEFAULTS.clone();
        make_way_for_actions(&mut tree, &mut file);
        make_way_for_roles(&mut tree, &file);
        tree.overlay(file);
        make_way_for_groups(&mut tree);
        let mut saved = SavedBattle::read(name, text)?;
        saved.iter_mut().for_each(|it| it.keep_its_rules(&tree));
        Ok(Self { name: name.into(), text: text.into(), saved, tree })
    }

    /// Every setting, after a saved battle's overrides and then these.
    pub fn merged(&self, overrides: &[String]) -> Result<Node, Diagnostic> {
        let mut tree = self.tree.clone();
        for assignment in self.saved.iter().flat_map(|it| &it.set).chain(overrides) {
            let (path, value) = parse_override(assignment)?;
            tree.at_path(&path)?.overlay(value);
            make_way_for_groups(&mut tree);
        }
        Ok(tree)
    }
}

/// Someone who lists groups does not want the default army as well.
fn make_way_for_groups(tree: &mut Node) {
    for side in Side::BOTH {
        let Some(army) = tree.get_mut(side.key()) else { continue };
        let has_groups = army
            .get("groups")
            .is_some_and(|it| matches!(&it.value, Value::List(all) if !all.is_empty()));
        if let Some(units) = army.get_mut("units").filter(|units| has_groups && !units.is_changed())
        {
            units.value = Value::List(Vec::new());
        }
    }
}

/// The name that a built-in action keeps when a scenario gives its own to another.
pub fn overload(name: &str, parameters: usize) -> String {
    format!("{name}/{parameters}")
}

/// A file's action replaces a built-in one whole. If it takes a different number of arguments the
/// built-in stays as well, for the other built-ins that call it.
fn make_way_for_actions(defaults: &mut Node, file: &mut Node) {
    let parameters = |action: &Node| match action.get("takes").map(|takes| &takes.value) {
        Some(Value::List(takes)) => takes.len(),
        _ => 0,
    };
    let Some(Node { value: Value::Fields(built_in), .. }) = defaults.get_mut("actions") else {
        return;
    };
    let Some(Node { value: Value::Fields(own), .. }) = file.get_mut("actions") else { return };
    built_in.retain_mut(|action| {
        let Some(own) = own.iter_mut().find(|own| is_same_name(&own.key, &action.key)) else {
            return true;
        };
        let overloaded = overload(&action.key, parameters(&action.node));
        own.key = std::mem::replace(&mut action.key, overloaded);
        parameters(&own.node) != parameters(&action.node)
    });
}

/// A file's own role shadows one of [`MORE_ROLES`].
fn make_way_for_roles(defaults: &mut Node, file: &Node) {
    let (Some(Node { value: Value::Fields(built_in), .. }), Some(own)) =
        (defaults.get_mut("roles"), file.get("roles"))
    else {
        return;
    };
    built_in.retain(|role| {
        role.key_origin.document.name != MORE_ROLES
            || own.fields().iter().all(|own| !is_same_name(&own.key, &role.key))
    });
}

/// Whether plans may use names from it, and so would seem wrong without it.
fn gives_names(field: &Field) -> bool {
    let keys = [
        "signals",
        "takes",
        "registers",
        "name",
        "general",
        "captains",
        "groups",
        "places",
        "actions",
    ];
    keys.iter().any(|key| is_same_name(key, &field.key))
        || ["map.places.", "actions."].iter().any(|under| field.key_origin.path.starts_with(under))
}

/// Puts each number or word that an error is about back to its default. Returns whether any was.
pub fn reset(tree: &mut Node, diagnostics: &[Diagnostic]) -> bool {
    fn is_plain(node: &Node) -> bool {
        match &node.value {
            Value::List(items) => items.iter().all(Node::is_number),
            Value::Fields(_) => false,
            _ => true,
        }
    }
    fn reset_within(node: &mut Node, default: Option<&Node>, diagnostics: &[Diagnostic]) -> bool {
        let Value::Fields(fields) = &mut node.value else {
            let items = node.children_mut().into_iter();
            return items
                .filter_map(|item| reset_within(item, None, diagnostics).then_some(()))
                .count()
                > 0;
        };
        let mut has_changed = false;
        fields.retain_mut(|field| {
            let default = default.and_then(|it| it.get(&field.key));
            let is_blamed = |node: &Node| diagnostics.iter().any(|it| it.is_at(&node.origin));
            let is_reset = is_plain(&field.node)
                && !gives_names(field)
                && (field.node.find(is_blamed).is_some()
                    || diagnostics.iter().any(|it| it.is_at(&field.key_origin)));
            has_changed |= is_reset || reset_within(&mut field.node, default, diagnostics);
            let role = DEFAULTS.nearest(&["unit"]).get(&field.key).filter(|_| field.key == "role");
            match default.or(role).filter(|_| is_reset) {
                Some(default) => field.node = default.clone(),
                None => return !is_reset,
            }
            true
        });
        has_changed
    }
    diagnostics.len() <= MOST_DIAGNOSTICS_RESET && reset_within(tree, Some(&DEFAULTS), diagnostics)
}
