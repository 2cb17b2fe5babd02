//! Named what-ifs, and the names and colours of sides.

use warhive::{Scenario, Side};

use crate::support::{assert_mentions, error, parse, result_of, stdout, warhive};

const OFFER: &str = r#"(
    opening: Pitched,
    defenders: (name: "Picts", groups: [(name: Van, units: [(role: Militia, count: 9)], at: (60, 60))]),
    map: (size: (200, 120)),
    what_ifs: { more: (title: "More come", set: { "defenders.groups.Van.units.0.count": 30 }) },
)"#;

#[test]
fn a_what_if_changes_nothing_until_it_is_chosen() {
    let chosen = Scenario::parse("test", OFFER, &["what_if=MORE".into()]).unwrap();
    assert_eq!([&parse(OFFER), &chosen].map(|it| it.army_size(Side::Defenders)), [9, 30]);
    assert_eq!((parse(OFFER).what_if(), chosen.what_if()), (None, Some(("more", "More come"))));
    assert_eq!(parse(chosen.to_ron()).hash(), chosen.hash());
}

#[test]
fn a_what_if_that_is_unknown_or_clashes_with_set_is_refused() {
    assert_mentions(&error(OFFER, &["what_if=mor"]), &["what-if", "more"]);
    let both = ["what_if=more", "defenders.groups.0.units.0.count=5"];
    assert_mentions(&error(OFFER, &both), &["the what-if `more` sets this too"]);
}

#[test]
fn check_finds_a_mistake_in_a_what_if_that_is_not_chosen() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, OFFER.replace(": 30", ": -1")).unwrap();
    warhive(&["check"]).arg(file.path()).assert().code(2);
}

#[test]
fn the_account_uses_the_sides_names_and_counts_in_men_but_the_keys_stay() {
    let arguments = ["run", "hastings", "--ticks", "1", "--what-if", "hold"];
    let account = stdout(&warhive(&arguments).assert().success());
    let parts = ["What if: The shield wall holds", "\nNormans ", "the Normans lose 0 of 8000"];
    assert_mentions(&account, &parts);
    let result = result_of(warhive(&[&arguments[..], &["--json"]].concat()));
    assert!(result["what_if"] == "hold" && result["aggressors"]["deployed"] == 400);
}

#[test]
fn a_colour_is_a_name_or_a_code() {
    parse(r##"(defenders: (colour: teal), aggressors: (colour: "#aa3311"))"##);
    assert_mentions(&error(r##"(defenders: (colour: "#12"))"##, &[]), &["defenders.colour"]);
}
