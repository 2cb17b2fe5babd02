//! Refuses an added axiom or condition whose name is malformed or taken.

use crate::{
    format::{is_same_name, name_in},
    library::{AddedWords, MOST_ARGUMENTS, action_words, condition_words},
    scenario::Scenario,
};

impl AddedWords {
    /// Refuses a word that a plan could not spell, or whose name is taken.
    pub fn check(&self) -> Result<(), String> {
        let defaults = Scenario::parse("defaults", "()", &[]).map_err(|it| it.to_string())?;
        let built_in = |noun, name| (name, format!("a built-in {noun}"));
        let mut taken: Vec<(&str, String)> = (action_words().map(|it| built_in("axiom", it)))
            .chain(condition_words().map(|it| built_in("condition", it)))
            .chain(defaults.settings.actions.keys().map(|it| built_in("action", it)))
            .collect();
        for (noun, usages) in [("axiom", &self.axioms), ("condition", &self.conditions)] {
            for usage in usages {
                let name = name_in(usage);
                if !is_well_formed(usage) {
                    return Err(format!(
                        "the {noun} `{usage}` must be a name, or a name with 1 to {MOST_ARGUMENTS} \
                         parameters in brackets, such as `Drink(litres)`"
                    ));
                }
                if let Some((other, holder)) = taken.iter().find(|it| is_same_name(it.0, name)) {
                    return Err(format!(
                        "the {noun} `{name}` needs another name: `{other}` is already {holder}"
                    ));
                }
                taken.push((name, format!("an added {noun}")));
            }
        }
        Ok(())
    }
}

fn is_well_formed(usage: &str) -> bool {
    let is_name = |name: &str| {
        name.starts_with(unicode_ident::is_xid_start)
            && name.chars().all(unicode_ident::is_xid_continue)
    };
    // RON reads these as values.
    let is_reserved = |name| ["true", "false", "inf", "NaN", "Some", "None"].contains(&name);
    match usage.strip_suffix(')').and_then(|it| it.split_once('(')) {
        None => is_name(usage) && !is_reserved(usage),
        Some((name, inside)) => {
            is_well_formed(name)
                && inside.split(',').count() <= MOST_ARGUMENTS
                && inside.split(',').all(|parameter| is_name(parameter.trim()))
        }
    }
}
