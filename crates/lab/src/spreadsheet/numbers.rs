//! Numbers as a spreadsheet writes them: with a decimal comma, in thousands, or as percentages.

/// Which decimal marks a table's cells leave no doubt of.
#[derive(Clone, Copy, Default)]
pub struct DecimalMarks {
    has_commas: bool,
    has_points: bool,
    /// What parts its cells. A spreadsheet takes semicolons where commas are decimal, and tabs anywhere.
    /// A single column has none.
    separator: Option<u8>,
}

/// Without spaces between thousands, and with a plain minus. `None` if it is no number.
fn bare(cell: &str) -> Option<(String, bool)> {
    let (digits, is_percent) = cell.strip_suffix('%').map_or((cell, false), |it| (it, true));
    let is_space = |it: char| it.is_whitespace() || it == '\'';
    let text = digits.trim().replace('\u{2212}', "-");
    let is_in_threes = text
        .split(is_space)
        .skip(1)
        .all(|it| it.bytes().take_while(u8::is_ascii_digit).count() == 3);
    let text = text.replace(is_space, "");
    let is_number = text.replace([',', '.'], "").parse::<f64>().is_ok()
        && text.contains(|it: char| it.is_ascii_digit());
    (is_number && is_in_threes).then_some((text, is_percent))
}

/// Whether this mark could stand between thousands wherever it is found.
fn may_group(text: &str, mark: char) -> bool {
    let other = if mark == ',' { '.' } else { ',' };
    let (whole, fraction) = text.split_once(other).unwrap_or((text, ""));
    let mut groups = whole.trim_start_matches(['-', '+']).split(mark);
    let first = groups.next().unwrap_or_default();
    let is_digits = |it: &str| it.bytes().all(|it| it.is_ascii_digit());
    (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && !fraction.contains(mark)
        && groups.all(|it| it.len() == 3 && is_digits(it))
}

impl DecimalMarks {
    pub fn of<'a>(cells: impl Iterator<Item = &'a str>, separator: Option<u8>) -> Self {
        cells.filter_map(bare).fold(Self { separator, ..Self::default() }, |known, (text, _)| {
            let is_decimal = |mark| text.contains(mark) && !may_group(&text, mark);
            Self {
                has_commas: known.has_commas || is_decimal(','),
                has_points: known.has_points || is_decimal('.'),
                separator,
            }
        })
    }

    /// The number as a scenario would have it, or `None` if the cell is no number. An error says
    /// why it could be either of two.
    pub fn read(self, cell: &str) -> Option<Result<String, String>> {
        let (text, is_percent) = bare(cell)?;
        let groups = |mark| text.contains(mark) && may_group(&text, mark);
        let is_alone = text.matches([',', '.']).count() == 1;
        let is_open = match (self.has_commas, self.has_points) {
            (false, false) => match self.separator {
                Some(b';') => groups('.'),
                None | Some(b'\t' | b'|') => groups(',') || groups('.'),
                _ => groups(','),
            },
            (true, true) => groups(',') || groups('.'),
            _ => false,
        };
        if is_open && is_alone {
            let (whole, decimal) = (text.replace([',', '.'], ""), text.replace(',', "."));
            // With three decimals it would be in doubt again.
            let decimal = match decimal.strip_suffix('0') {
                Some(shorter) => shorter.trim_end_matches('0').trim_end_matches('.').into(),
                None => decimal + "0",
            };
            return Some(Err(format!(
                "`{cell}` could be {whole} or {decimal}; write one of those"
            )));
        }
        let drops_points = groups('.') && (!is_alone || self.has_commas);
        let drops_commas = groups(',') && (!is_alone || self.has_points);
        let text =
            text.replace(|it| (it == '.' && drops_points) || (it == ',' && drops_commas), "");
        let text = text.replace(',', ".");
        // Shifting the point in the text keeps 7% from becoming 0.07000000000000001.
        let number: f64 = match is_percent {
            true => format!("{text}e-2").parse().ok()?,
            false => text.parse().ok()?,
        };
        Some(Ok(number.to_string()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(cell: &str, beside: &str) -> Option<Result<String, String>> {
        DecimalMarks::of([cell, beside].into_iter(), Some(b',')).read(cell)
    }

    #[test]
    fn a_number_is_read_by_the_marks_of_its_table() {
        let cases = [
            ("5.200000000000000000e+01", "", "52"),
            ("0,5", "", "0.5"),
            ("0,125", "", "0.125"),
            ("7%", "", "0.07"),
            ("12,5 %", "", "0.125"),
            ("\u{2212}3", "", "-3"),
            ("1.500", "", "1.5"),
            ("1.500", "0,5", "1500"),
            ("1,500", "0,5", "1.5"),
            ("1,500", "0.5", "1500"),
            ("1,500.25", "", "1500.25"),
            ("1.500,25", "", "1500.25"),
            ("1,000,000", "", "1000000"),
            ("1\u{a0}500", "", "1500"),
        ];
        for (cell, beside, wanted) in cases {
            assert_eq!(read(cell, beside), Some(Ok(wanted.into())), "{cell} beside {beside}");
        }
    }

    #[test]
    fn what_could_be_two_numbers_is_refused_and_what_is_none_is_left() {
        assert_eq!(
            read("1,500", "2"),
            Some(Err("`1,500` could be 1500 or 1.5; write one of those".into()))
        );
        for cell in ["Bold", "NaN", "inf", "(300, 200)", "1 2", "1.2.3", "."] {
            assert_eq!(read(cell, ""), None, "{cell}");
        }
    }
}
