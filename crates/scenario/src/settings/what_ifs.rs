//! A named what-if: changes that a scenario offers.

use super::names_and_titles::Title;
use crate::format::{Diagnostics, Field, Node, settings};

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
        diagnostics.require(!what_if_changes(node).is_empty(), node.nearest(&CHANGES), message);
    }
}

pub fn what_if_changes(what_if: &Node) -> &[Field] {
    what_if.get(CHANGES[0]).map_or(&[], Node::fields)
}
