//! Names and titles. They are printed as they are, so they hold no control characters.

use crate::format::{Diagnostics, Node, Setting};

/// A name that plans can use, with where it was given.
#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub written: Node,
}

impl Name {
    const LONGEST: usize = 60;
}

impl Setting for Name {
    type Allowed = ();

    fn read(node: &Node, (): &(), diagnostics: &mut Diagnostics) -> Option<Self> {
        let text = String::read(node, &(), diagnostics)?;
        let fits = text.chars().count() <= Self::LONGEST && !text.contains(char::is_control);
        if text.trim().is_empty() || !fits {
            return diagnostics
                .expected(node, &format!("a name of 1 to {} letters", Self::LONGEST));
        }
        Some(Self { text, written: node.clone() })
    }
}

#[derive(Clone, Debug)]
pub struct Title(pub String);

impl Setting for Title {
    type Allowed = ();

    fn read(node: &Node, (): &(), diagnostics: &mut Diagnostics) -> Option<Self> {
        match String::read(node, &(), diagnostics)? {
            text if text.contains(|it: char| it.is_control() && !it.is_whitespace()) => {
                diagnostics.expected(node, "text with no control characters")
            }
            text => Some(Self(text)),
        }
    }
}
