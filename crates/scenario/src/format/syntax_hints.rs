//! The mistakes that people make in typing RON, each with its place and its fix.

use std::ops::Range;

use super::tokens::{Token, TokenKind};

type SyntaxHint = (Range<usize>, String);

const CURLY_QUOTES: [char; 7] = ['“', '”', '„', '‘', '’', '«', '»'];
const STRAIGHT_QUOTES: &str =
    "this is a curly quote; text goes in straight double quotes, \"like this\"";

/// The first mistake in text that does not parse, if it is of a known kind.
pub fn first_hint(text: &str, tokens: &[Token]) -> Option<SyntaxHint> {
    if let [name, next, ..] = tokens[..]
        && name.kind == TokenKind::Word
        && matches!(next.text, ":" | "=")
    {
        return Some((name.bytes(), "fields go inside round brackets, as in (seed: 7)".into()));
    }
    let local = (0..tokens.len()).find_map(|at| local_hint(&tokens[..at], &tokens[at..]));
    match (local, bracket_hint(text, tokens)) {
        // What follows the last bracket is no item that lacks a comma.
        (Some(local), Some(bracket)) if bracket.0.end == local.0.start => Some(bracket),
        (local, bracket) => local.or(bracket).or_else(|| field_without_colon(tokens)),
    }
}

/// What to write for a number that was given as `45%`, `0,45` or `1,000`.
pub fn hint_for_number(written: &str) -> Option<String> {
    if let Some(percent) = written.strip_suffix('%') {
        let share = (percent.trim().replace(',', ".") + "e-2").parse::<f64>().ok()?;
        return Some(format!("a share runs from 0 to 1, with no % sign; write {share}"));
    }
    let (whole, rest) = written.split_once(',')?;
    whole.parse::<i64>().ok().zip(rest.parse::<u64>().ok())?;
    Some(match rest.len() {
        3 if !whole.starts_with('0') => {
            format!("a number has no comma in it; write {whole}{rest}, or {whole}.{rest}")
        }
        _ => format!("this is a decimal comma; write {whole}.{rest}"),
    })
}

/// A mistake at the first of `ahead`.
fn local_hint(behind: &[Token], ahead: &[Token]) -> Option<SyntaxHint> {
    let (token, next) = (ahead[0], ahead.get(1));
    let follows_colon = behind.last().is_some_and(|it| it.kind == TokenKind::Colon);
    let number_across = |count: usize| {
        let written: String = ahead[..count].iter().map(|it| it.text).collect();
        Some((token.start..ahead[count - 1].bytes().end, hint_for_number(&written)?))
    };
    match ahead {
        _ if token.kind == TokenKind::Stray => {
            Some((token.bytes(), stray(token.text, follows_colon)))
        }
        [_, sign, ..] if token.is_number() && sign.text == "%" => number_across(2),
        [_, comma, rest, after @ ..]
            if follows_colon && token.is_number() && comma.text == "," && rest.is_number() =>
        {
            number_across(3 + usize::from(after.first().is_some_and(|it| it.text == "%")))
        }
        _ if token.is_number() && !is_a_number(token.text) => {
            let message = "this is not a number. Lengths are metres and times are seconds, with no unit written";
            Some((token.bytes(), message.into()))
        }
        _ if token.kind == TokenKind::Word
            && !token.is_number()
            && token.text.contains(['.', '-']) =>
        {
            let message = "a name with `.` or `-` goes in double quotes, and a field within another goes in brackets";
            Some((token.bytes(), message.into()))
        }
        [_, colon, ..]
            if follows_colon && token.kind == TokenKind::Word && colon.kind == TokenKind::Colon =>
        {
            Some((token.bytes(), "a value is missing before this field, or a `(`".into()))
        }
        _ if token.kind == TokenKind::Text && runs_on(token, next) => Some(unclosed_text(token)),
        [_, next, after @ ..] => missing_separator(behind.last(), token, *next, after.first()),
        _ => None,
    }
}

fn is_a_number(text: &str) -> bool {
    ron::from_str::<f64>(text).is_ok() || ron::from_str::<u64>(text).is_ok()
}

fn stray(letter: &str, follows_colon: bool) -> String {
    match letter {
        _ if letter.starts_with(CURLY_QUOTES) => STRAIGHT_QUOTES.into(),
        "`" => {
            "this is a backtick; leave out any ``` lines that were copied with an example".into()
        }
        "'" => "text goes in double quotes, \"like this\"".into(),
        "#" if follows_colon => {
            "a colour goes in quotes, as in \"#3D96F5\", and a comment starts with //".into()
        }
        "#" => "a comment starts with //, and not with #".into(),
        "=" => "a field's name is followed by a colon, and not by =".into(),
        ";" => "values are separated by commas, and not by semicolons".into(),
        "−" | "–" | "—" => "this is a dash; a minus sign is a plain -".into(),
        _ if letter.trim().is_empty() => {
            format!("this is an unusual space ({}); type a plain one", letter.escape_unicode())
        }
        _ => format!("`{}` has no meaning here", letter.escape_debug()),
    }
}

/// Whether text that lacks its closing quote has run on to the next opening one, or to the end.
fn runs_on(text: Token, next: Option<&Token>) -> bool {
    let is_cut_short = |it: &Token| it.start == text.bytes().end && it.kind == TokenKind::Word;
    next.map_or(text.text.len() < 2 || !text.text.ends_with('"'), is_cut_short)
}

fn unclosed_text(token: Token) -> SyntaxHint {
    let first_line = token.text.lines().next().unwrap_or_default();
    match first_line.rmatch_indices(['“', '”']).next() {
        Some((at, quote)) => {
            (token.start + at..token.start + at + quote.len(), STRAIGHT_QUOTES.into())
        }
        None => (
            token.bytes(),
            "this text has no closing quote; write \\\" for a quote within it".into(),
        ),
    }
}

fn missing_separator(
    before: Option<&Token>,
    token: Token,
    next: Token,
    after: Option<&Token>,
) -> Option<SyntaxHint> {
    let is_name = token.kind == TokenKind::Word && !token.is_number();
    let ends_value = matches!(token.kind, TokenKind::Word | TokenKind::Text | TokenKind::Close);
    let starts_value = matches!(next.kind, TokenKind::Word | TokenKind::Text | TokenKind::Open);
    if !ends_value || !starts_value || (is_name && next.text == "(") {
        return None;
    }
    let starts_field = after.is_some_and(|it| it.kind == TokenKind::Colon);
    let follows_colon = before.is_some_and(|it| it.kind == TokenKind::Colon);
    let message = match next.kind {
        _ if starts_field => format!("a comma is missing here, before `{}`", next.text),
        TokenKind::Word if token.is_number() && follows_colon => {
            "a number is written with no space and no unit".into()
        }
        TokenKind::Word if is_name && follows_colon => {
            "a name with a space goes in double quotes".into()
        }
        _ if is_name && !follows_colon => "a colon or a comma is missing here".into(),
        _ => "a comma is missing here".into(),
    };
    let end = token.bytes().end;
    Some((end..end, message))
}

fn bracket_hint(text: &str, tokens: &[Token]) -> Option<SyntaxHint> {
    let line_of = |token: &Token| text[..token.start].matches('\n').count() + 1;
    // Each with the indent of its line.
    let mut open: Vec<(Token, usize)> = Vec::new();
    // The indents show which bracket was meant to close, where the count shows only that one was.
    let (mut suspect, mut indent, mut end) = (None, 0, 0);
    // And which closed too soon: the lines after it are still indented within its pair.
    let (mut last_closed, mut too_soon) = (None, None);
    for (at, &token) in tokens.iter().enumerate() {
        if let Some((_, spaces)) = text[end..token.start].rsplit_once('\n') {
            indent = spaces.len();
            let is_left = |&&(_, own): &&(Token, usize)| {
                own > 0 && (indent < own || (indent == own && token.kind != TokenKind::Close))
            };
            suspect = suspect.or(open.last().filter(is_left).map(|it| it.0));
            let closed = last_closed.take().filter(|&(_, own)| indent > own);
            too_soon = too_soon.or(closed.map(|(closer, _): (Token, usize)| closer));
        }
        end = token.bytes().end;
        match token.kind {
            TokenKind::Open => open.push((token, indent)),
            TokenKind::Close => {
                let closed = open.pop();
                let stranger =
                    closed.map(|it| it.0).filter(|&opener| closer_of(opener) != token.text);
                let ends_early = open.is_empty() && (closed.is_none() || at + 1 < tokens.len());
                let (blamed, message) = match (too_soon, stranger) {
                    (_, None) if !ends_early => {
                        let is_from_above =
                            |it: &(Token, _)| text[it.0.start..token.start].contains('\n');
                        last_closed = closed
                            .filter(is_from_above)
                            .map(|(_, own)| (token, own))
                            .or(last_closed);
                        continue;
                    }
                    (Some(closer), _) => {
                        (closer, "by the indents, this line has a bracket too many".into())
                    }
                    (_, Some(opener)) => (
                        token,
                        format!(
                            "this bracket does not match the `{}` on line {}; one is missing, or one too many",
                            opener.text,
                            line_of(&opener)
                        ),
                    ),
                    _ => (
                        token,
                        "this bracket ends it all, but more follows; is it one too many?".into(),
                    ),
                };
                return Some((blamed.bytes(), message));
            }
            _ => {}
        }
    }
    let unclosed = suspect.unwrap_or(open.last()?.0);
    let message = format!("this bracket is never closed; a `{}` is missing", closer_of(unclosed));
    (!open.is_empty()).then_some((unclosed.bytes(), message))
}

/// An item such as `size (3, 4)`, among others that are fields.
fn field_without_colon(tokens: &[Token]) -> Option<SyntaxHint> {
    // For each open bracket: whether it holds a field, and its first item that is none.
    let mut open: Vec<(bool, Option<Token>)> = Vec::new();
    tokens.windows(3).find_map(|three| {
        match three[0].kind {
            TokenKind::Open => open.push((false, None)),
            TokenKind::Close => _ = open.pop(),
            _ => {}
        }
        let starts_item = matches!(three[0].kind, TokenKind::Open | TokenKind::Comma)
            && three[1].kind == TokenKind::Word;
        let (has_field, other) = open.last_mut().filter(|_| starts_item)?;
        *has_field |= three[2].kind == TokenKind::Colon;
        *other = other.or((three[2].kind != TokenKind::Colon).then_some(three[1]));
        let bytes = other.filter(|_| *has_field)?.bytes();
        Some((bytes, "among fields, each item is a name, a colon and a value".into()))
    })
}

fn closer_of(opener: Token) -> &'static str {
    match opener.text {
        "(" => ")",
        "[" => "]",
        _ => "}",
    }
}
