//! A survey's answers give the same report however a spreadsheet has saved them, or say what is wrong.

use crate::sandbox::Sandbox;

const CLEAN: &str = include_str!("../fixtures/v1/answers.csv");

fn each_row(change: impl Fn(usize, Vec<&str>) -> String) -> String {
    CLEAN
        .lines()
        .enumerate()
        .map(|(row, line)| change(row, line.split(',').collect()) + "\n")
        .collect()
}

#[test]
fn each_ordinary_way_of_saving_gives_the_clean_files_report() {
    let sandbox = Sandbox::new();
    let report = |content: &[u8]| {
        std::fs::write(sandbox.0.path().join("a.csv"), content).unwrap();
        sandbox.report("a.csv")
    };
    let clean = report(CLEAN.as_bytes());
    assert_eq!(clean["surveys"][0]["defenders"]["personality"]["mean"], 3.0);

    let (header, rows) = CLEAN.split_once('\n').unwrap();
    let reversed = each_row(|_, cells| cells.into_iter().rev().collect::<Vec<_>>().join(","));
    let variants = [
        CLEAN.replace(',', ";"),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', " | "),
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', "\n\n,,,\n"),
        CLEAN.replace("defenders", "Defenders"),
        CLEAN.replacen("The raid", "The\u{a0}raid", 1),
        CLEAN.replace(",3", ",3E+00"),
        format!("{}\n{rows}", header.to_uppercase().replace('_', " ")),
        format!("sep=;\nSurvey, class 4b;;\n\n{}", CLEAN.replace(',', ";")),
        each_row(|_, cells| format!("\"{}\"", cells.join("\",\""))),
        each_row(|row, cells| {
            format!(",{},{}", cells.join(","), ["Date", "3 May 2026", "03/05/26"][row])
        }),
        each_row(|row, cells| cells.join(";") + if row > 0 { ",0" } else { "" }),
        format!("{CLEAN}{reversed}"),
        reversed,
    ];
    for variant in variants {
        assert_eq!(report(variant.as_bytes()), clean, "{variant}");
    }
    let utf_16: Vec<_> =
        format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(report(&utf_16), clean);
}

#[test]
fn a_file_that_could_be_misread_is_refused_at_its_line() {
    let sandbox = Sandbox::new();
    sandbox.run("batch s.ron --seeds 1 --out shard");
    let with_notes =
        |note: &'static str| each_row(|row, cells| cells.join(",") + [",notes", note, ","][row]);
    for (content, cause) in [
        (CLEAN.replace("social", "sociable"), ":1: the column `social` is missing"),
        (CLEAN.replace("winner", "winner,Side"), ":1: there is more than one column `side`"),
        (CLEAN.replace("The raid", "Raid, the"), ":2: expected 17 columns, found 18"),
        (CLEAN.replace(",3\n", "\n"), ":2: expected 17 columns, found 16"),
        (CLEAN.replace(",3\n", ",3.5\n"), ":2: social: expected 1 to 5, found `3.5`"),
        (CLEAN.replace(",3\n", ",3.000\n"), ":2: social: expected 1 to 5"),
        (format!("Title\r\r{}Mean,3", CLEAN.replace('\n', "\r")), ":6: expected 17 columns"),
        (with_notes(",\"left early"), ":2: a quotation mark is never closed"),
    ] {
        sandbox.write("a.csv", &content);
        // Among other inputs too: damaged answers are no stray file.
        sandbox.refuses("report shard a.csv", &format!("a.csv{cause}"));
    }
}
