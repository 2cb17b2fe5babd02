//! Named what-ifs: changes that a scenario offers, of which one may be chosen.

use crate::{
    format::{Diagnostic, Diagnostics, Field, Node, Value, choose, path_parts, settings},
    settings::Title,
};

/// New values, by the paths that `--set` would use.
const CHANGES: [&str; 1] = ["set"];

settings! {
    pub struct WhatIf checked by check besides CHANGES {
        title: Title,
    }
}

impl WhatIf {
    fn check(&self, node: &Node, diagnostics: &mut Diagnostics) {
        let message = r#"a what-if needs changes, as in set: { "messages.delay": 9 }"#;
        diagnostics.require(!changes(node).is_empty(), node.nearest(&CHANGES), message);
    }
}

fn changes(what_if: &Node) -> &[Field] {
    what_if.get(CHANGES[0]).map_or(&[], Node::fields)
}

/// Lays the chosen what-if, if there is one, over everything else.
pub fn apply(tree: &mut Node) -> Result<(), Diagnostic> {
    let offered = tree.nearest(&["what_ifs"]).clone();
    let Some(choice) = tree.get_mut("what_if") else { return Ok(()) };
    let Some(word) = choice.word().filter(|_| !choice.is_none()) else { return Ok(()) };
    let names: Vec<_> = offered.fields().iter().map(|field| field.key.as_str()).collect();
    let index = choose(word, &names, "what-if").map_err(|message| choice.error(message))?;
    choice.value = Value::Text(names[index].into());

    for change in changes(&offered.fields()[index].node) {
        let parts = path_parts(&change.key)
            .take(64)
            .map(|part| (part.to_owned(), change.key_origin.clone()));
        let target = tree.at_path(&parts.collect::<Vec<_>>())?;
        if let Some(clash) = target.find(Node::is_override) {
            let name = names[index];
            return Err(
                clash.error(format!("the what-if `{name}` sets this too; use one or the other"))
            );
        }
        target.overlay(change.node.clone());
    }
    Ok(())
}
