//! Names and titles. They are printed as they are, so they hold no control characters.

use crate::scenario::format::{Flaws, Node, Setting};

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

    fn read(node: &Node, (): &(), flaws: &mut Flaws) -> Option<Self> {
        let text = String::read(node, &(), flaws)?;
        let fits = text.chars().count() <= Self::LONGEST && !text.contains(char::is_control);
        if text.trim().is_empty() || !fits {
            return flaws.expected(node, &format!("a name of 1 to {} letters", Self::LONGEST));
        }
        Some(Self { text, written: node.clone() })
    }
}

#[derive(Clone, Debug)]
pub struct Title(pub String);

impl Setting for Title {
    type Allowed = ();

    fn read(node: &Node, (): &(), flaws: &mut Flaws) -> Option<Self> {
        match String::read(node, &(), flaws)? {
            text if text.contains(|it: char| it.is_control() && !it.is_whitespace()) => {
                flaws.expected(node, "text with no control characters")
            }
            text => Some(Self(text)),
        }
    }
}
