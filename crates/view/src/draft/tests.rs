use std::fs;

use bevy::math::{Vec2, vec2};
use proptest::prelude::*;
use tempfile::TempDir;
use warhive_scenario::{Named, Side};

use super::*;
use crate::edit::{Cue, EditedScenario, MapItem, Outline, ShapeKind, Tactic, keys};

fn on_disk(text: impl AsRef<[u8]>) -> (TempDir, Draft) {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("mine.ron");
    fs::write(&file, text).unwrap();
    (folder, Draft::open(&ScenarioSource::new(file)).unwrap())
}

fn type_in(draft: &mut Draft, text: &str) {
    draft.change(text);
    draft.end_undo_step();
}

fn held(draft: &Draft) -> String {
    fs::read_to_string(draft.file()).unwrap()
}

fn built_in(name: &str) -> String {
    ScenarioSource::built_in(name).text().unwrap()
}

#[test]
fn a_built_in_is_saved_byte_for_byte_and_moving_a_group_changes_one_line() {
    let mut moved = 0;
    for name in ScenarioSource::built_in_names() {
        for text in [built_in(name), format!("\u{feff}{}", built_in(name).replace('\n', "\r\n"))] {
            let (folder, mut draft) = on_disk(&text);
            draft.save().unwrap();
            assert_eq!(held(&draft), text);

            let mut document =
                EditedScenario::read(draft.text(), &draft.source().load().unwrap()).unwrap();
            let Some(body) = document.bodies(Side::Defenders).next() else { continue };
            document.shift(&body, vec2(1.0, 0.0));
            type_in(&mut draft, document.text());
            draft.save().unwrap();
            let after = held(&draft);
            assert_eq!(after.split('\n').count(), text.split('\n').count());
            assert_eq!(
                after.split('\n').zip(text.split('\n')).filter(|(a, b)| a != b).count(),
                1,
                "{name}"
            );
            assert_eq!(folder.path().read_dir().unwrap().count(), 1);
            moved += 1;
        }
    }
    assert!(moved >= 12);

    let folder = tempfile::tempdir().unwrap();
    let mut draft = Draft::open(&ScenarioSource::built_in("hastings")).unwrap();
    draft.save_as(&folder.path().join("copy.ron")).unwrap();
    assert_eq!(held(&draft), built_in("hastings"));
}

/// Does one of all that the editor can do.
fn edit(document: &mut EditedScenario, (kind, pick, a, b): (usize, usize, Vec2, Vec2)) {
    let ([a, b], items) = ([a, b].map(|it| (it * document.size()).round()), document.map_items());
    let (item, side) = (&items[pick % items.len()], Side::BOTH[pick % 2]);
    let handle = document.handles(item).into_iter().cycle().nth(pick / 7);
    let bodies: Vec<_> = document.bodies(side).collect();
    let body = |turn: usize| bodies.iter().cycle().nth(pick / turn);
    match kind {
        0 => {
            let (ground, height) =
                [("Forest", None), ("Hollow", Some(2.0)), ("Marsh", None)][pick % 3];
            let outline =
                Outline::drawn(ShapeKind::ALL[pick % 5], &[a, vec2(a.x, b.y), b], 8.0, 1.0);
            outline.iter().for_each(|it| _ = document.add_shape(ground, it, height));
        }
        1 => _ = document.add_body(side, "Spearman", 12, [a, a.move_towards(b, 12.0)]),
        2 => _ = document.add_place(None, pick % 2 == 0, a),
        3 => document.shift(item, ((b - a) / 20.0).round()),
        4 => document.remove(item),
        5 => handle.iter().for_each(|it| document.drag(it, it.at.move_towards(a, 9.0))),
        6 => handle.iter().for_each(|it| document.remove_point(item, it)),
        7 => _ = document.copy(item).and_then(|it| document.paste(&it, a)),
        8 if let Some((body, mut plan)) =
            body(2).and_then(|it| Some((it, document.drawn_plan(it)?))) =>
        {
            plan.add(a);
            (plan.tactic, plan.cue) =
                (Tactic::ALL[pick % 7], Cue::ALL.get(pick % 3).map(|&it| (it, 15.0)));
            document.set_plan(body, &plan);
            assert_eq!(document.drawn_plan(body).map(|it| it.tactic), Some(plan.tactic));
        }
        9 if let [Some(one), Some(other)] = [2, 10].map(|it| document.name(body(it)?)) => {
            document.join(side, &one, &other)
        }
        10 => body(2).iter().for_each(|it| {
            document.set_name(&keys!(it.path(); ["name"]), &format!("The \"{pick}\" é"))
        }),
        11 if matches!(item, MapItem::Place { .. }) => {
            _ = document.rename_place(item, &format!("St. {pick}'s"))
        }
        _ => {}
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(40))]

    #[test]
    fn any_edits_undone_give_the_first_file_back_and_every_saved_file_loads(
        name in prop::sample::select(vec!["ambush", "generals", "bridge", "pitched"]),
        edits in prop::collection::vec(
            (0..12usize, 0..1000usize, (0.2f32..0.8, 0.2f32..0.8).prop_map(Vec2::from), (0f32..1.0, 0f32..1.0).prop_map(Vec2::from)),
            1..14,
        ),
    ) {
        let first = built_in(name);
        let (_folder, mut draft) = on_disk(&first);
        let mut document = EditedScenario::read(&first, &draft.source().load().unwrap()).unwrap();
        for it in edits {
            edit(&mut document, it);
            type_in(&mut draft, document.text());
            let loads = draft.source().load().is_ok();
            prop_assert_eq!(draft.save().is_ok(), loads);
            prop_assert_eq!(held(&draft) == draft.text(), loads);
            prop_assert!(ScenarioSource::new(draft.file()).load().is_ok());
        }
        while draft.steps()[0] {
            draft.undo();
        }
        draft.save().unwrap();
        prop_assert_eq!(held(&draft), first);
        while draft.steps()[1] {
            draft.redo();
        }
        prop_assert_eq!(draft.text(), document.text());
    }
}

#[test]
fn a_change_made_elsewhere_is_taken_in_unless_both_have_changed() {
    let (_folder, mut draft) = on_disk("(seed: 1)");
    fs::write(draft.file(), "(seed: 2)").unwrap();
    draft.check_for_outside_change();
    assert_eq!((draft.text(), draft.is_unsaved()), ("(seed: 2)", false));

    for (takes_the_file, chosen, other) in
        [(true, "(seed: 4)", "(seed: 3)"), (false, "(seed: 3)", "(seed: 4)")]
    {
        let (_folder, mut draft) = on_disk("(seed: 1)");
        type_in(&mut draft, "(seed: 3)");
        fs::write(draft.file(), "(seed: 4)").unwrap();
        assert!(draft.save().is_err() && draft.has_conflict() && held(&draft) == "(seed: 4)");
        draft.resolve(takes_the_file);
        draft.save().unwrap();
        draft.undo();
        assert_eq!((&*held(&draft), draft.text()), (chosen, other));
    }
}

#[test]
fn a_file_that_does_not_load_is_never_overwritten() {
    for broken in ["(seed: 1", "(sede: 1)", "(version: 9)", ""] {
        let (folder, mut draft) = on_disk(broken);
        type_in(&mut draft, "(seed: 1)");
        assert!(draft.save().unwrap_err().contains("does not load"));
        assert!(
            draft.save_as(&folder.path().join("mine.ron")).unwrap_err().contains("already exists")
        );
        assert_eq!(held(&draft), broken);
        draft.save_as(&folder.path().join("mended.ron")).unwrap();
        assert_eq!(folder.path().read_dir().unwrap().count(), 2);
    }
}

#[test]
fn unsaved_work_survives_a_crash() {
    let (_folder, mut draft) = on_disk("(seed: 1)");
    let (source, copy) =
        (ScenarioSource::new(draft.file()), draft.file().with_added_extension("unsaved"));
    type_in(&mut draft, "(seed: 2)");
    assert_eq!(Draft::open(&source).unwrap().text(), "(seed: 2)");
    // As the first release wrote it.
    fs::write(&copy, r#"{"version":1,"base":"(seed: 1)","text":"(seed: 2)"}"#).unwrap();
    let again = Draft::open(&source).unwrap();
    assert_eq!(
        (again.text(), again.is_unsaved(), again.has_conflict()),
        ("(seed: 2)", true, false)
    );

    fs::write(source.location(), "(seed: 3)").unwrap();
    assert!(Draft::open(&source).unwrap().has_conflict());

    fs::write(&copy, r#"{"version":2}"#).unwrap();
    let mut draft = Draft::open(&source).unwrap();
    type_in(&mut draft, "(seed: 4)");
    draft.save().unwrap();
    assert_eq!(fs::read_to_string(&copy).unwrap(), r#"{"version":2}"#);
}

#[test]
fn a_name_that_lacks_its_ending_is_not_taken_for_a_new_file() {
    let (folder, _) = on_disk("()");
    let error = Draft::open(&ScenarioSource::new(folder.path().join("mine"))).err().unwrap();
    assert!(error.to_string().contains("did you mean"));
    assert_eq!(
        Draft::open(&ScenarioSource::new(folder.path().join("new.ron"))).unwrap().text(),
        EMPTY_FIELD
    );
}

#[test]
fn what_was_undone_survives_a_crash_too() {
    let (_folder, mut draft) = on_disk("(seed: 1)");
    type_in(&mut draft, "(seed: 2)");
    let source = ScenarioSource::new(draft.file());
    Draft::open(&source).unwrap().undo();
    let mut again = Draft::open(&source).unwrap();
    again.redo();
    assert_eq!(again.text(), "(seed: 2)");
}

#[test]
fn two_windows_on_one_file_each_keep_their_own_unsaved_work() {
    let (_folder, mut one) = on_disk("(seed: 1)");
    let source = ScenarioSource::new(one.file());
    let mut other = Draft::open(&source).unwrap();
    type_in(&mut one, "(seed: 2)");
    type_in(&mut other, "(seed: 3)");
    // A third finds their work, and gives it up.
    (0..2).for_each(|_| Draft::open(&source).unwrap().remove_recovery_copy());
    other.check_for_outside_change();
    one.save().unwrap();
    let after_a_crash = Draft::open(&source).unwrap();
    assert_eq!((after_a_crash.text(), after_a_crash.has_conflict()), ("(seed: 3)", true));
}

#[test]
fn a_file_that_has_been_deleted_is_not_saved_and_a_new_name_gets_its_ending() {
    let (folder, mut draft) = on_disk("(seed: 1)");
    fs::remove_file(draft.file()).unwrap();
    draft.check_for_outside_change();
    assert!(draft.is_unsaved());
    draft.save_as(&folder.path().join("other")).unwrap();
    assert!(draft.file().ends_with("other.ron") && !draft.is_unsaved());
}

#[test]
fn the_unsaved_work_of_release_bf6b555_comes_back() {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/fixtures/bf6b555/skirmish.ron");
    let draft = Draft::open(&ScenarioSource::new(file)).unwrap();
    assert!(
        draft.text().contains("Forest(Oval((141, 178), (23, 23)))")
            && draft.source().load().is_ok()
    );
    assert_eq!(
        (draft.is_unsaved(), draft.has_conflict(), draft.steps()),
        (true, false, [true, false])
    );
}
