//! How a side looks. None of it has any effect on the battle.

use crate::{
    format::{Diagnostics, Node, Setting, choose},
    names,
};

const NAMED: [(&str, u32); 8] = [
    ("Blue", 0x3D96F5),
    ("Orange", 0xFF9A1F),
    ("Red", 0xF2504B),
    ("Yellow", 0xF5D23C),
    ("Purple", 0xB07CF2),
    ("Teal", 0x2FD0C5),
    ("Pink", 0xF58CC4),
    ("Green", 0x8BE04E),
];

/// As `0xRRGGBB`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Colour(pub u32);

impl Setting for Colour {
    type Allowed = ();

    fn read(node: &Node, (): &(), diagnostics: &mut Diagnostics) -> Option<Self> {
        let names = NAMED.map(|(name, _)| name);
        let read = |word: &str| match word.strip_prefix('#') {
            Some(hex) if hex.len() == 6 && hex.bytes().all(|digit| digit.is_ascii_hexdigit()) => {
                u32::from_str_radix(hex, 16).ok()
            }
            _ => choose(word, &names, "").ok().map(|index| NAMED[index].1),
        };
        node.word().and_then(read).map(Self).or_else(|| {
            diagnostics.expected(
                node,
                &format!("a colour, as in \"#3D96F5\", or one of {}", names.join(", ")),
            )
        })
    }
}

names! {
    pub enum Building as "building" {
        Castle,
        Camp,
    }
}
