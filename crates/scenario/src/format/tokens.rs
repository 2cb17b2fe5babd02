//! RON text as tokens, for the limits, the parser, its hints and the editor.

use std::ops::Range;

/// What a name starts with if it would not otherwise be one.
pub const RAW: &str = "r#";

/// White space to RON, besides ASCII's.
const SPACES: [char; 6] = ['\x0B', '\u{85}', '\u{200E}', '\u{200F}', '\u{2028}', '\u{2029}'];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TokenKind {
    Open,
    Close,
    Comma,
    Colon,
    /// In double quotes. The last may have no end.
    Text,
    /// A name or a number.
    Word,
    /// A character that has no place in a scenario.
    Stray,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    pub start: usize,
}

impl Token<'_> {
    pub fn bytes(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    pub fn is_number(&self) -> bool {
        self.kind == TokenKind::Word && !self.text.starts_with(is_name_start)
    }
}

pub fn is_name_start(letter: char) -> bool {
    unicode_ident::is_xid_start(letter) || letter == '_'
}

pub fn is_name_part(letter: char) -> bool {
    unicode_ident::is_xid_continue(letter)
}

/// Of a name or a number.
pub fn is_word_part(letter: char) -> bool {
    is_name_part(letter) || matches!(letter, '.' | '-' | '+')
}

pub fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let (mut start, mut is_first) = (0, true);
    std::iter::from_fn(move || {
        while let Some(length) = skipped(&text[start..], is_first) {
            start += length;
        }
        let (kind, length) = first(&text[start..])?;
        (start, is_first) = (start + length, false);
        Some(Token { kind, text: &text[start - length..start], start: start - length })
    })
}

/// Whether text opens as a scenario does. It may still be full of mistakes.
pub fn looks_like_a_scenario(text: &str) -> bool {
    let start: Vec<_> = tokens(text).take(3).map(|token| (token.kind, token.text)).collect();
    matches!(start[..], [(_, "("), ..] | [(TokenKind::Word, _), (_, "("), _])
}

/// The length of the space, comment or attribute that the text starts with.
fn skipped(text: &str, allows_attribute: bool) -> Option<usize> {
    let up_to = |end: char| text.find(end).map_or(text.len(), |at| at + 1);
    match text.as_bytes() {
        [b'/', b'/', ..] => Some(up_to('\n')),
        [b'/', b'*', ..] => Some(block_comment(text.as_bytes())),
        [b'#', ..]
            if allows_attribute
                && text.chars().filter(|it| !it.is_whitespace()).take(3).eq("#![".chars()) =>
        {
            Some(up_to(']'))
        }
        _ => {
            let is_space = |it: &char| it.is_ascii_whitespace() || SPACES.contains(it);
            text.chars().next().filter(is_space).map(char::len_utf8)
        }
    }
}

/// They nest.
fn block_comment(text: &[u8]) -> usize {
    let (mut depth, mut at) = (1, 2);
    while depth > 0 && at < text.len() {
        (depth, at) = match text[at..] {
            [b'/', b'*', ..] => (depth + 1, at + 2),
            [b'*', b'/', ..] => (depth - 1, at + 2),
            _ => (depth, at + 1),
        };
    }
    at
}

fn first(text: &str) -> Option<(TokenKind, usize)> {
    let word = |text: &str| text.find(|it| !is_word_part(it)).unwrap_or(text.len());
    Some(match text.chars().next()? {
        '(' | '[' | '{' => (TokenKind::Open, 1),
        ')' | ']' | '}' => (TokenKind::Close, 1),
        ',' => (TokenKind::Comma, 1),
        ':' => (TokenKind::Colon, 1),
        '"' => (TokenKind::Text, quoted(text)),
        'r' if let Some(length) = raw(text) => (TokenKind::Text, length),
        'r' if let Some(name) = text.strip_prefix(RAW) => (TokenKind::Word, RAW.len() + word(name)),
        letter if is_word_part(letter) => (TokenKind::Word, word(text)),
        letter => (TokenKind::Stray, letter.len_utf8()),
    })
}

fn quoted(text: &str) -> usize {
    let mut is_escaped = false;
    let end = text.bytes().skip(1).position(|byte| {
        let is_end = byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        is_end
    });
    end.map_or(text.len(), |end| end + 2)
}

/// Text such as `r#"a "b""#`.
fn raw(text: &str) -> Option<usize> {
    let hashes = &text[1..text.len() - text[1..].trim_start_matches('#').len()];
    let body = text[1 + hashes.len()..].strip_prefix('"')?;
    let end = format!("\"{hashes}");
    Some(text.len() - body.len() + body.find(&end).map_or(body.len(), |at| at + end.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn brackets_in_comments_and_text_are_not_tokens() {
        let text = "#![enable(x)] (é: \"a\\\"(\", // (\n /* /* [ */ é */ r#\"\"(\"#, -1.5e+3 % r)";
        let found: Vec<_> = tokens(text).map(|token| token.text).collect();
        assert_eq!(found.join(" "), "( é : \"a\\\"(\" , r#\"\"(\"# , -1.5e+3 % r )");
    }
}
