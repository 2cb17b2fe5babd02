//! Writes a merged tree back out as a scenario file.

use super::tree::{Field, Node, Value};

/// The file of built-in roles that a scenario's own shadow.
pub const MORE_ROLES: &str = "assets/more-roles.ron";

const LINE: usize = 90;

/// Only what differs from the defaults.
pub fn write_changes(tree: &Node) -> String {
    write(tree, 0, false) + "\n"
}

/// Every setting, defaults included. Only the built-in actions are left out.
pub fn write_resolved(tree: &Node) -> String {
    let line = |field: &Field| {
        format!("    {}: {},\n", field.key, write(&field.node, 1, field.key != "actions"))
    };
    format!("(\n{})\n", tree.fields().iter().map(line).collect::<String>())
}

/// Lists, actions and the roles of [`MORE_ROLES`] replace their defaults whole, so they are written `whole`.
fn write(node: &Node, depth: usize, whole: bool) -> String {
    let is_name = |key: &str| {
        key.starts_with(|c: char| c.is_ascii_alphabetic())
            && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    let (open, parts, close): (_, Vec<_>, _) = match &node.value {
        Value::Fields(fields) => {
            let is_map = !fields
                .iter()
                .all(|field| is_name(&field.key) || !(whole || field.node.is_changed()));
            let parts =
                fields.iter().filter(|field| whole || field.node.is_changed()).map(|field| {
                    let origin = &field.key_origin;
                    let is_whole = origin.path.starts_with("actions.")
                        || (origin.document.name == MORE_ROLES
                            && origin.path.starts_with("roles."));
                    let value = write(&field.node, depth + 1, whole || is_whole);
                    if is_map {
                        format!("{:?}: {value}", field.key)
                    } else {
                        format!("{}: {value}", field.key)
                    }
                });
            if is_map { ('{', parts.collect(), '}') } else { ('(', parts.collect(), ')') }
        }
        Value::List(items) if !node.is_pair() => {
            ('[', items.iter().map(|item| write(item, depth + 1, true)).collect(), ']')
        }
        _ => return node.to_string(),
    };
    let flat = parts.join(", ");
    if depth > 0 && flat.len() + 4 * depth <= LINE && !flat.contains('\n') {
        return format!("{open}{flat}{close}");
    }
    let indent = "    ".repeat(depth);
    let lines: Vec<_> = parts.iter().map(|part| format!("{indent}    {part},\n")).collect();
    format!("{open}\n{}{indent}{close}", lines.concat())
}
