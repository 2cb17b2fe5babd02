//! The list of idle settings, with the cause of each, as the mechanisms write it.

use std::collections::HashMap;

use crate::{
    format::{Node, is_same_name},
    scenario::Scenario,
    settings::Settings,
};

pub struct IdleSettings<'a> {
    pub(super) scenario: &'a Scenario,
    pub(super) settings: &'a Settings,
    /// With every template copied into its heirs.
    pub(super) tree: &'a Node,
    /// By the address of a value in the tree. A cause holds for all that lies within that value.
    causes: HashMap<*const Node, String>,
}

impl<'a> IdleSettings<'a> {
    pub(super) fn new(scenario: &'a Scenario, tree: &'a Node) -> Self {
        Self { scenario, settings: &scenario.settings, tree, causes: HashMap::new() }
    }

    pub fn cause(&self, node: &Node) -> Option<&str> {
        self.causes.get(&std::ptr::from_ref(node)).map(String::as_str)
    }

    /// If `is_so`, the fields of `parent` with these names are idle. The first cause given is kept.
    pub(super) fn when(&mut self, is_so: bool, parent: &Node, keys: &str, cause: &str) {
        let named = keys.split_whitespace().filter_map(|key| parent.get(key));
        named.filter(|_| is_so).for_each(|node| self.mark(node, cause));
    }

    /// The same for every field but these.
    pub(super) fn when_all_but(&mut self, is_so: bool, parent: &Node, keys: &str, cause: &str) {
        let is_spared = |name| keys.split_whitespace().any(|key| is_same_name(key, name));
        let others = parent.fields().iter().filter(|field| is_so && !is_spared(&field.key));
        others.for_each(|field| self.mark(&field.node, cause));
    }

    pub(super) fn mark(&mut self, node: &Node, cause: &str) {
        self.causes.entry(node).or_insert_with(|| cause.into());
    }

    pub(super) fn at(&self, path: &[&str]) -> &'a Node {
        self.tree.nearest(path)
    }
}
