//! Numbers, spans of time and lists, as a book prints them.

/// As in "13,750".
pub fn number(count: u64) -> String {
    match count {
        ..1_000 => count.to_string(),
        _ => format!("{},{:03}", number(count / 1_000), count % 1_000),
    }
}

/// To two figures, for what someone only believes.
pub fn roughly(count: u64) -> u64 {
    let unit = 10u64.pow(count.max(1).ilog10().saturating_sub(1));
    (count + unit / 2) / unit * unit
}

pub fn counted(count: u64, one: &str, many: &str) -> String {
    format!("{} {}", number(count), if count == 1 { one } else { many })
}

pub fn men(count: u64) -> String {
    counted(count, "man", "men")
}

/// As in "40 seconds", "12 minutes" or "2 hours and 5 minutes". It is rounded down.
pub fn span(seconds: f64) -> String {
    let minutes = |count| counted(count, "minute", "minutes");
    match seconds as u64 {
        seconds @ ..120 => counted(seconds, "second", "seconds"),
        seconds @ ..7_200 => minutes(seconds / 60),
        seconds if seconds % 3_600 < 60 => format!("{} hours", seconds / 3_600),
        seconds => format!("{} hours and {}", seconds / 3_600, minutes(seconds / 60 % 60)),
    }
}

/// As in "A, B and C".
pub fn list(items: &[String]) -> String {
    match items {
        [earlier @ .., last] if !earlier.is_empty() => format!("{} and {last}", earlier.join(", ")),
        _ => items.concat(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_and_spans_read_as_in_a_book() {
        assert_eq!([0, 37, 125, 49_764].map(roughly), [0, 37, 130, 50_000]);
        assert_eq!([0, 999, 1_000, 1_020_003].map(number), ["0", "999", "1,000", "1,020,003"]);
        assert_eq!(
            [1.9, 119.0, 120.0, 7_230.0, 7_260.0].map(span),
            ["1 second", "119 seconds", "2 minutes", "2 hours", "2 hours and 1 minute"]
        );
    }
}
