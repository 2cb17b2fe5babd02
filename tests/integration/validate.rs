//! What `warhive validate` prints. CI runs its checks.

use crate::support::{assert_mentions, result_of, stdout, warhive};

#[test]
fn it_gives_each_figure_beside_its_reference_on_any_number_of_threads() {
    let figures = ["1", "3"].map(|threads| {
        let arguments =
            ["validate", "--quick", "--json", "--only", "Messages", "--threads", threads];
        result_of(warhive(&arguments))["figures"].clone()
    });
    assert_eq!(figures[0], figures[1]);
    let delay = &figures[0][1];
    assert_eq!(
        [&delay["check"], &delay["name"], &delay["unit"]],
        ["messages", "50 m: delay", "seconds"]
    );
    assert_eq!([&delay["reference"]["least"], &delay["reference"]["most"]], [1.4, 1.6]);
    assert!(delay["value"].is_f64() && delay["tuned"] == false && delay["verdict"] == "met");
}

#[test]
fn its_table_says_which_figures_were_tuned_for() {
    let table = stdout(&warhive(&["validate", "--quick", "--only", "ground"]).assert().success());
    let line = |start: &str| table.lines().find(|line| line.trim().starts_with(start)).unwrap();
    assert_mentions(line("The reverse slope"), &["70 or more", "tuned for"]);
    assert!(!line("Morale, those above").contains("tuned for"), "{table}");
}
