//! The paths of overrides, where they are read from a table.

use crate::{
    format::{Named, Node, ScenarioError, choose, is_same_name, path_parts},
    merge,
    scenario::Scenario,
    settings::{Building, Look, Mode, Opening, PolicyKind},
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
    #[doc(hidden)]
    pub fn canonical_path(&self, path: &str) -> String {
        let tree = self.tree().ok();
        let mut node = tree.as_ref();
        let spell = |part: &str| {
            let (fields, items) = node.map_or((&[][..], &[][..]), |it| (it.fields(), it.items()));
            let named = items.iter().filter_map(|it| Some((it.get("name")?.word()?, it)));
            let mut known = fields.iter().map(|it| (it.key.as_str(), &it.node)).chain(named);
            let found: Option<(&str, &Node)> = known.find(|it| is_same_name(it.0, part));
            node = found
                .map(|(_, node)| node)
                .or(part.parse().ok().and_then(|it: usize| items.get(it)));
            found.map_or_else(|| part.to_lowercase(), |it| it.0.into())
        };
        path_parts(path).map(spell).collect::<Vec<_>>().join(".")
    }
}

/// The one spelling of an override's value, so that `1` and `1.0` are known to be the same, and
/// `chain` and `Chain`.
pub fn canonical_value(path: &str, value: &str) -> Result<String, ScenarioError> {
    let node = crate::format::parse_override(&format!("{path}={value}"))?.1;
    let names = match path.to_lowercase().rsplit('.').next() {
        Some("mode") => Mode::NAMES,
        Some("opening") => Opening::NAMES,
        Some("policy") => PolicyKind::NAMES,
        Some("look") => Look::NAMES,
        Some("building") => Building::NAMES,
        Some("formation") => warhive_terrain::Shape::NAMES,
        _ => &[],
    };
    let known = node.word().and_then(|word| choose(word, names, "").ok());
    Ok(known.map_or_else(|| node.to_string(), |index| names[index].into()))
}
