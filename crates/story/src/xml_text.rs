//! Text that an SVG file can hold.

/// With a space for each character that XML has no way to write, even escaped.
pub fn xml_text(text: &str) -> String {
    text.replace(|it: char| it.is_control() || matches!(it, '\u{fffe}' | '\u{ffff}'), " ")
}
