//! A compound action, as it is written in `actions`.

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
    pub(crate) takes: Vec<String>,
    pub(crate) registers: Vec<String>,
    pub(crate) possible: Option<Node>,
    pub(crate) complete: Option<Node>,
    pub(crate) steps: Vec<Node>,
    pub(crate) written: Node,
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
