//! How large a scenario's text may be. It is measured as it is cut into tokens, so that
//! refusing it costs little.

use std::ops::Range;

use super::tokens::{Token, TokenKind, tokens};

pub const LARGEST_FILE_BYTES: usize = 1 << 20;
pub const DEEPEST: usize = 32;
const MOST_VALUES: usize = 50_000;
/// Within one pair of brackets.
const MOST_ITEMS: usize = 1_000;
pub const LONGEST_TEXT: usize = 5_000;
const LONGEST_WORD: usize = 100;

/// The text's tokens, or else where it first passes a limit, and which.
pub fn tokens_within_limits<'a>(text: &'a str) -> Result<Vec<Token<'a>>, (Range<usize>, String)> {
    let (mut commas, mut values) = (Vec::new(), 0);
    let check = |token: Token<'a>| {
        match token.kind {
            TokenKind::Open => commas.push(0),
            TokenKind::Close => _ = commas.pop(),
            _ => {}
        }
        let is_value = matches!(token.kind, TokenKind::Open | TokenKind::Text | TokenKind::Word);
        values += usize::from(is_value);
        let is_one_too_many = is_value && commas.iter().rev().take(2).any(|&it| it >= MOST_ITEMS);
        if let (TokenKind::Comma, Some(commas)) = (token.kind, commas.last_mut()) {
            *commas += 1;
        }
        let is_longer_than = |most| token.text.chars().count() > most;
        let limit = match token.kind {
            _ if commas.len() > DEEPEST => format!("brackets may be nested at most {DEEPEST} deep"),
            _ if values > MOST_VALUES => {
                format!("a scenario may hold at most {MOST_VALUES} names and values")
            }
            _ if is_one_too_many => format!("brackets may hold at most {MOST_ITEMS} items"),
            TokenKind::Text if is_longer_than(LONGEST_TEXT + 2) => format!(
                "text may be at most {LONGEST_TEXT} characters long; is its closing quote missing?"
            ),
            TokenKind::Word if is_longer_than(LONGEST_WORD) => {
                format!("a name or a number may be at most {LONGEST_WORD} characters long")
            }
            _ => return Ok(token),
        };
        Err((token.bytes(), limit))
    };
    tokens(text).map(check).collect()
}
