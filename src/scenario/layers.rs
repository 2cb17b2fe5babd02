//! Resolves a scenario in layers: the defaults, the file and `--set`; then each side inherits
//! the shared settings, each unit its role, and each MDP action the blank one.

use std::sync::LazyLock;

use super::{
    Side,
    format::{Field, Flaw, Flaws, Node, Setting, Value, choose, parse_file, parse_override},
    settings::{CommandSettings, Formation, MdpAction, Messages, Morale, Retreat, UnitKind},
};

const DEFAULT_FILES: [(&str, &str); 5] = [
    ("assets/defaults.ron", include_str!("../../assets/defaults.ron")),
    ("assets/roles.ron", include_str!("../../assets/roles.ron")),
    ("assets/mdp.ron", include_str!("../../assets/mdp.ron")),
    ("assets/actions.ron", include_str!("../../assets/actions.ron")),
    ("assets/tactics.ron", include_str!("../../assets/tactics.ron")),
];

static DEFAULTS: LazyLock<Node> = LazyLock::new(|| {
    let [mut defaults, others @ ..] = DEFAULT_FILES
        .map(|(name, text)| parse_file(name, text, true).expect("the embedded defaults parse"));
    others.into_iter().for_each(|file| defaults.overlay(file));
    defaults
});

/// The top-level fields that exist only to be inherited.
pub const TEMPLATES: [&str; 8] =
    ["formation", "command", "messages", "retreat", "morale", "unit", "roles", "mdp_action"];

/// Lays a file and its overrides over the defaults.
pub fn merge(name: &str, text: &str, overrides: &[String]) -> Result<Node, Flaw> {
    let file = parse_file(name, text, false)?;
    if !matches!(file.value, Value::Fields(_)) {
        return Err(file.flaw("a scenario is a set of fields in brackets, as in (seed: 7)"));
    }
    let mut tree = DEFAULTS.clone();
    make_way_for_actions(&mut tree, &file);
    tree.overlay(file);
    for assignment in overrides {
        let (path, value) = parse_override(assignment)?;
        tree.at_path(&path)?.overlay(value);
    }
    for side in Side::BOTH {
        let Some(army) = tree.get_mut(side.key()) else { continue };
        // Someone who lists groups does not want the default army as well.
        let has_groups = army
            .get("groups")
            .is_some_and(|it| matches!(&it.value, Value::List(all) if !all.is_empty()));
        if let Some(units) = army.get_mut("units").filter(|units| has_groups && units.is_built_in())
        {
            units.value = Value::List(Vec::new());
        }
    }
    Ok(tree)
}

/// The name that a built-in action keeps when a scenario gives its own to another.
pub fn overload(name: &str, parameters: usize) -> String {
    format!("{name}/{parameters}")
}

/// A file's action replaces a built-in one whole. If it takes a different number of arguments the
/// built-in stays as well, for the other built-ins that call it.
fn make_way_for_actions(defaults: &mut Node, file: &Node) {
    let parameters = |action: &Node| match action.get("takes").map(|takes| &takes.value) {
        Some(Value::List(takes)) => takes.len(),
        _ => 0,
    };
    let Some(Node { value: Value::Fields(built_in), .. }) = defaults.get_mut("actions") else {
        return;
    };
    built_in.retain_mut(|action| {
        let Some(own) = file.get("actions").and_then(|own| own.get(&action.key)) else {
            return true;
        };
        action.key = overload(&action.key, parameters(&action.node));
        parameters(own) != parameters(&action.node)
    });
}

/// Copies each template into its heirs. Templates are checked here too, so that a mistake in
/// one is found even when no heir uses the value.
pub fn inherit(tree: &mut Node, flaws: &mut Flaws) {
    share::<Formation>(tree, "formation", flaws);
    share::<CommandSettings>(tree, "command", flaws);
    share::<Messages>(tree, "messages", flaws);
    share::<Retreat>(tree, "retreat", flaws);
    share::<Morale>(tree, "morale", flaws);

    let unit = template::<UnitKind>(tree, "unit", flaws);
    let mut roles = tree.nearest(&["roles"]).clone();
    if !matches!(roles.value, Value::Fields(_)) {
        flaws.expected::<()>(&roles, "named roles, as in { Pikeman: (reach: 2) }");
    }
    for index in 0..roles.fields().len() {
        // A role may start from one before it, so there can be no circle.
        let earlier = roles.fields()[..index].to_vec();
        let role = roles.children_mut().swap_remove(index);
        if role.get("role").is_some() {
            inherit_role(role, &earlier, flaws);
        }
        role.inherit(&unit);
        UnitKind::read(role, &(), flaws);
    }
    for side in Side::BOTH {
        let Some(army) = tree.get_mut(side.key()) else { continue };
        let mut fill_in = |body: &mut Node| {
            for entry in body.get_mut("units").map_or_else(Vec::new, Node::children_mut) {
                inherit_role(entry, roles.fields(), flaws);
                entry.inherit(&unit);
            }
        };
        fill_in(army);
        army.get_mut("groups")
            .map_or_else(Vec::new, Node::children_mut)
            .into_iter()
            .for_each(fill_in);
    }

    let blank_action = template::<MdpAction>(tree, "mdp_action", flaws);
    let actions = tree.get_mut("mdp").and_then(|mdp| mdp.get_mut("actions"));
    for action in actions.map_or_else(Vec::new, Node::children_mut) {
        action.inherit(&blank_action);
    }
}

fn template<T: Setting<Allowed = ()>>(tree: &Node, key: &str, flaws: &mut Flaws) -> Node {
    let node = tree.nearest(&[key]);
    T::read(node, &(), flaws);
    node.clone()
}

fn share<T: Setting<Allowed = ()>>(tree: &mut Node, key: &str, flaws: &mut Flaws) {
    let shared = template::<T>(tree, key, flaws);
    for side in Side::BOTH {
        if let Some(own) = tree.get_mut(side.key()).and_then(|army| army.get_mut(key)) {
            own.inherit(&shared);
        }
    }
}

fn inherit_role(entry: &mut Node, roles: &[Field], flaws: &mut Flaws) {
    if !matches!(entry.value, Value::Fields(_)) {
        return;
    }
    let names: Vec<_> = roles.iter().map(|role| role.key.as_str()).collect();
    let Some(written) = entry.get_mut("role") else {
        let message = format!("the field `role` is missing. Roles: {}", names.join(", "));
        return flaws.0.push(entry.flaw(message));
    };
    let Some(word) = written.word() else { return };
    match choose(word, &names, "role") {
        Ok(index) => {
            written.value = Value::Name(names[index].into(), Vec::new());
            entry.inherit(&roles[index].node);
        }
        Err(message) => flaws.0.push(written.flaw(message)),
    }
}
