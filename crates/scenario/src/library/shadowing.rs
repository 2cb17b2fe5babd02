//! The built-in words to which a scenario gives a meaning of its own. Such a word means one thing
//! where the scenario wrote it, and another where the defaults did.

use crate::format::{Diagnostics, Field, Node, Value, is_same_name};

#[derive(Clone, Debug, Default)]
pub struct ShadowedWords(pub Vec<String>);

impl ShadowedWords {
    pub fn contains(&self, word: &str) -> bool {
        self.0.iter().any(|name| is_same_name(name, word))
    }

    /// Whether this is one of them, with its built-in meaning.
    pub fn is_built_in_use(&self, node: &Node) -> bool {
        node.is_built_in() && node.call().is_some_and(|(word, _)| self.contains(word))
    }

    /// A text that is the same for two plans or conditions only if they mean the same.
    pub fn meaning_of(&self, plan: &Node) -> String {
        let (mut text, mut place) = (plan.to_string(), 0);
        plan.visit(&mut |part| {
            place += 1;
            if self.is_built_in_use(part) {
                text += &format!(" {place}");
            }
        });
        text
    }

    /// Takes out the defaults that use them. Written into a file, they would take on its meaning.
    pub fn drop_defaults(&self, tree: &mut Node) {
        let Value::Fields(fields) = &mut tree.value else { return };
        fields.retain_mut(|Field { node, .. }| {
            self.drop_defaults(node);
            node.is_changed() || node.find(|part| self.is_built_in_use(part)).is_none()
        });
    }

    /// Refuses an override of one part of a built-in plan that uses them. A file holds a plan whole,
    /// so none could say what this one means.
    pub fn refuse_mixed_plans(&self, node: &Node, diagnostics: &mut Diagnostics) {
        let is_action = node.origin.path.starts_with("actions.");
        let holds_fields = node.find(|part| matches!(part.value, Value::Fields(_))).is_some();
        if holds_fields && !is_action {
            let parts = node.fields().iter().map(|field| &field.node).chain(node.items());
            return parts.for_each(|part| self.refuse_mixed_plans(part, diagnostics));
        }
        let word = node.find(|part| self.is_built_in_use(part)).and_then(Node::call);
        if let (Some((word, _)), Some(change)) = (word, node.find(|part| !part.is_built_in())) {
            diagnostics.0.push(change.error(format!(
                "this changes part of a built-in plan that uses `{word}`, which the scenario gives \
                 a meaning of its own. Give the whole plan, or choose another name than `{word}`"
            )));
        }
    }
}
