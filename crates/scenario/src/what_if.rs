//! Lays the chosen what-if over a scenario.

use crate::{
    format::{Diagnostic, Node, Value, choose, path_parts},
    settings::what_if_changes,
};

/// Lays the chosen what-if, if there is one, over everything else.
pub fn apply(tree: &mut Node) -> Result<(), Diagnostic> {
    let offered = tree.nearest(&["what_ifs"]).clone();
    let Some(choice) = tree.get_mut("what_if") else { return Ok(()) };
    let Some(word) = choice.word().filter(|_| !choice.is_none()) else { return Ok(()) };
    let names: Vec<_> = offered.fields().iter().map(|field| field.key.as_str()).collect();
    let index = choose(word, &names, "what-if").map_err(|message| choice.error(message))?;
    choice.value = Value::Text(names[index].into());

    for change in what_if_changes(&offered.fields()[index].node) {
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
