//! A compound action as written, and how its parameters are filled in.

use super::scope::Register;
use crate::format::{Diagnostics, Node, Setting, Value, settings};

const MOST_NAMES: usize = 32;

settings! {
    struct LongForm {
        takes: Option<Vec<String>>,
        registers: Option<Vec<String>>,
        possible: Option<Node>,
        complete: Option<Node>,
        steps: Vec<Node>,
    }
}

/// `(takes: […], registers: […], possible: …, complete: …, steps: […])`, or only the steps.
#[derive(Clone, Debug)]
pub struct Definition {
    pub(super) takes: Vec<String>,
    pub(super) registers: Vec<String>,
    pub(super) possible: Option<Node>,
    pub(super) complete: Option<Node>,
    pub(super) steps: Vec<Node>,
    pub(super) written: Node,
}

impl Setting for Definition {
    type Allowed = ();

    fn read(node: &Node, (): &(), diagnostics: &mut Diagnostics) -> Option<Self> {
        let only = |steps| LongForm {
            takes: None,
            registers: None,
            possible: None,
            complete: None,
            steps,
        };
        let LongForm { takes, registers, possible, complete, steps } = match &node.value {
            Value::List(steps) => only(steps.clone()),
            Value::Name(..) => only(vec![node.clone()]),
            _ => LongForm::read(node, &(), diagnostics)?,
        };
        let (takes, registers) = (takes.unwrap_or_default(), registers.unwrap_or_default());
        let mut names: Vec<_> = takes.iter().chain(&registers).collect();
        if names.len() > MOST_NAMES {
            let message =
                format!("an action may have at most {MOST_NAMES} parameters and registers");
            return diagnostics.add(node.error(message));
        }
        names.sort();
        if let Some(twice) = names.windows(2).find(|pair| pair[0] == pair[1]) {
            return diagnostics
                .add(node.error(format!("`{}` names two parameters or registers", twice[0])));
        }
        Some(Self { takes, registers, possible, complete, steps, written: node.clone() })
    }
}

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
