//! Fills in the parameters of a compound action.

use super::place::Register;
use crate::format::{Node, Value};

/// A copy of `node` with each bound name replaced, or `None` if that is more than `budget` nodes.
/// An argument keeps its place in the file, so that a mistake in it is reported where it was made.
pub(super) fn fill_in(node: &Node, bindings: &[(&str, Node)], budget: &mut usize) -> Option<Node> {
    *budget = budget.checked_sub(1)?;
    let mut fill_all = |nodes: &[Node]| -> Option<Vec<Node>> {
        nodes.iter().map(|node| fill_in(node, bindings, budget)).collect()
    };
    let value = match &node.value {
        Value::Name(name, arguments) => match bindings.iter().find(|(bound, _)| bound == name) {
            Some((_, value)) if arguments.is_empty() && Register::of(value).is_some() => {
                value.value.clone()
            }
            Some((_, value)) if arguments.is_empty() => return fill_in(value, &[], budget),
            _ => Value::Name(name.clone(), fill_all(arguments)?),
        },
        Value::List(items) => Value::List(fill_all(items)?),
        other => {
            *budget = budget.checked_sub(node.weight() - 1)?;
            other.clone()
        }
    };
    Some(Node { value, origin: node.origin.clone() })
}
