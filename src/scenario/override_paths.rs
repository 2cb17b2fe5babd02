//! The paths of overrides, where they are read from a table.

use super::{
    Scenario,
    format::{Node, is_same_name, path_parts},
    merge,
};

/// Whether some words begin with a field of a scenario.
pub fn is_a_path(words: &str) -> bool {
    path_parts(words).next().is_some_and(|it| merge::DEFAULTS.get(it).is_some())
}

/// Whether one path is the other, or leads into it.
pub fn paths_overlap(one: &str, other: &str) -> bool {
    !one.is_empty() && path_parts(one).zip(path_parts(other)).all(|(a, b)| is_same_name(a, b))
}

impl Scenario {
    /// A path with each name as the scenario spells it, so that one typed in another case is
    /// known to be the same.
    pub(crate) fn spelling_of(&self, path: &str) -> String {
        let tree = merge::merge(self.name(), &self.text, &[]).ok();
        let mut node = tree.as_ref();
        let spell = |part: &str| {
            let (fields, items) = node.map_or((&[][..], &[][..]), |it| (it.fields(), it.items()));
            let named = items.iter().filter_map(|it| Some((it.get("name")?.word()?, it)));
            let mut known = fields.iter().map(|it| (it.key.as_str(), &it.node)).chain(named);
            let found: Option<(&str, &Node)> = known.find(|it| is_same_name(it.0, part));
            node = found.map(|it| it.1).or(part.parse().ok().and_then(|it: usize| items.get(it)));
            found.map_or_else(|| part.to_lowercase(), |it| it.0.into())
        };
        path_parts(path).map(spell).collect::<Vec<_>>().join(".")
    }
}
