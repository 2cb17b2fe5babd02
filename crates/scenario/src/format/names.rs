//! Names: they match in any case, and one that does not is answered with the nearest that would.

use std::borrow::Cow;

/// A longer list would bury the rest of the message.
const MOST_CHOICES_LISTED: usize = 45;

pub fn is_same_name(a: &str, b: &str) -> bool {
    let lower = |name| str::chars(name).flat_map(char::to_lowercase);
    a.eq_ignore_ascii_case(b) || (!a.is_ascii() && lower(a).eq(lower(b)))
}

/// The `GoTo` of `GoTo(place, pace)`.
pub fn name_in(usage: &str) -> &str {
    usage.split('(').next().unwrap_or(usage)
}

/// Picks `word` from `choices` whatever its case, or says what the choices are.
pub fn choose(word: &str, choices: &[&str], noun: &str) -> Result<usize, String> {
    let exact = choices.iter().position(|choice| *choice == word);
    let any_case = || choices.iter().position(|choice| is_same_name(choice, word));
    exact.or_else(any_case).ok_or_else(|| unknown(word, choices, noun))
}

/// The choice that is most like `word`, if it is at least this alike, from 0 to 1.
pub fn near_miss<'a>(word: &str, choices: &[&'a str], least: f64) -> Option<&'a str> {
    let lower = shortened(word).to_lowercase();
    let likeness =
        |choice| strsim::normalized_damerau_levenshtein(&shortened(choice).to_lowercase(), &lower);
    let nearest =
        choices.iter().map(|&it| (it, likeness(it))).max_by(|(_, a), (_, b)| a.total_cmp(b));
    nearest.filter(|&(_, likeness)| likeness >= least).map(|(choice, _)| choice)
}

fn unknown(word: &str, choices: &[&str], noun: &str) -> String {
    let (hint, word) = (near_miss(word, choices, 0.5), shortened(word));
    let hint = hint.map_or(".".into(), |choice| format!("; did you mean `{choice}`?"));
    match choices.len() {
        0 => format!("unknown {noun} `{word}`; the scenario defines none"),
        1..=MOST_CHOICES_LISTED => {
            format!("unknown {noun} `{word}`{hint} Allowed: {}", choices.join(", "))
        }
        _ => format!("unknown {noun} `{word}`{hint}"),
    }
}

/// Enough of a user's words to know them by.
pub fn shortened(words: &str) -> Cow<'_, str> {
    words
        .char_indices()
        .nth(80)
        .map_or(words.into(), |(end, _)| format!("{}…", &words[..end]).into())
}
