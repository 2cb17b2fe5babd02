use std::{fs, path::Path};

use proptest::prelude::*;
use tempfile::TempDir;
use warhive_scenario::{Deed, Input, Side, UnitId};

use super::*;

const FIELD: &str = "(opening: Pitched, time_limit: 600, command: (doctrine: Paper), map: (size: (400, 200), line_gap: 250),
    defenders: (units: [(role: Militia, count: 6)]), aggressors: (units: [(role: Attacker, count: 6)]))\n";

/// A folder stands for the storage that a browser's tabs share.
fn storage() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("mine.ron"), FIELD).unwrap();
    folder
}

struct Tab {
    session: Session,
    playback: Playback,
    editing: Editing,
    screen: Screen,
    memory: TabMemory,
}

impl Tab {
    fn blank() -> Self {
        let source = ScenarioSource::from_text("blank.ron", FIELD);
        let session = Session::new(source.clone(), &source.load().unwrap(), 1);
        let (editing, screen, memory) = Default::default();
        Self { session, playback: Playback::new(None, true), editing, screen, memory }
    }

    fn on(file: &Path) -> Self {
        let mut tab = Self::blank();
        assert_eq!(tab.open(file), None);
        tab
    }

    fn open(&mut self, file: &Path) -> Option<Reply> {
        let name = file.to_string_lossy().into();
        self.ask(PageRequest::Open(BattleLink { name, paused: true, ..Default::default() }))
    }

    fn view(&mut self) -> BrowserTab<'_> {
        let Self { session, playback, editing, screen, memory } = self;
        BrowserTab { session, playback, editing, screen, memory }
    }

    fn frame(&mut self) {
        self.playback.play(&mut self.session, 0.0, || true);
        self.view().update();
        self.draft().check_for_outside_change();
    }

    fn ask(&mut self, request: PageRequest) -> Option<Reply> {
        let reply = self.view().carry_out(request);
        self.frame();
        reply
    }

    fn play(&mut self, request: PlaybackRequest) {
        self.playback.request = Some(request);
        self.frame();
    }

    fn draft(&mut self) -> &mut Draft {
        &mut self.editing.0.as_mut().unwrap().draft
    }

    fn text(&mut self) -> String {
        self.draft().text().into()
    }

    fn type_in(&mut self, mark: &str) {
        let text = format!("{}// {mark}\n", self.text());
        self.ask(PageRequest::Type(text));
    }

    /// As the editor changes the document.
    fn draw(&mut self, mark: &str) {
        if self.view().open_editor().is_none() {
            self.editing.0.as_mut().unwrap().is_open = true;
        }
        let text = format!("// {mark}\n{}", self.text());
        self.draft().change(&text);
        self.draft().end_undo_step();
    }

    fn fight(&mut self) {
        self.editing.0.as_mut().unwrap().is_open = false;
        let source = self.draft().source();
        self.play(PlaybackRequest::Open(source));
    }

    fn intervene(&mut self, unit: u32) -> (u32, Input) {
        let input = Input::Intervene(UnitId(unit), Deed::CutMessages);
        self.session.input(input).unwrap();
        (self.session.battle.tick(), input)
    }

    fn reload(&mut self) {
        let place = serde_json::from_str(self.view().state()["place"].as_str().unwrap()).unwrap();
        *self = Self::blank();
        self.ask(PageRequest::Resume(place));
    }

    fn inputs(&self) -> Vec<(u32, Input)> {
        self.session.as_branch().played.inputs
    }

    /// Each way that the battle has been played.
    fn lines(&self) -> Vec<Vec<(u32, Input)>> {
        self.session
            .branches
            .all()
            .iter()
            .map(|it| it.played.inputs.clone())
            .chain([self.inputs()])
            .collect()
    }
}

#[test]
fn typing_and_drawing_change_one_document_with_one_history() {
    let folder = storage();
    let mut tab = Tab::on(&folder.path().join("mine.ron"));
    tab.type_in("typed");
    tab.draw("drawn");
    tab.draft().save().unwrap();
    tab.type_in("more");
    assert_eq!(tab.ask(PageRequest::Apply), None);
    let whole = format!("// drawn\n{FIELD}// typed\n// more\n");
    assert_eq!(fs::read_to_string(folder.path().join("mine.ron")).unwrap(), whole);
    assert!(!tab.draft().has_conflict() && folder.path().read_dir().unwrap().count() == 1);
    (0..3).for_each(|_| _ = tab.ask(PageRequest::Undo));
    assert_eq!(tab.text(), FIELD);
}

#[test]
fn a_drawing_that_is_fought_and_reloaded_can_be_undone_and_redone() {
    let folder = storage();
    let mut tab = Tab::on(&folder.path().join("mine.ron"));
    tab.draw("first");
    tab.fight();
    tab.reload();
    tab.draw("second");
    tab.ask(PageRequest::Undo);
    assert_eq!(tab.text(), format!("// first\n{FIELD}"));
    tab.ask(PageRequest::Undo);
    tab.reload();
    tab.ask(PageRequest::Redo);
    assert_eq!(tab.text(), format!("// first\n{FIELD}"));
}

#[test]
fn sharing_from_the_editor_gives_the_battle_that_is_being_drawn() {
    let folder = storage();
    let mut tab = Tab::on(&folder.path().join("mine.ron"));
    tab.play(PlaybackRequest::Seed(99));
    tab.draw("drawn");
    let text = tab.text().replace("(opening", "(name: Drawn, seed: 5, opening");
    tab.ask(PageRequest::Type(text.clone()));
    let Some(Reply::Share(shared)) = tab.ask(PageRequest::Share) else { panic!("no link") };
    assert_eq!([&shared["title"], &shared["seed"], &shared["text"]], ["Drawn", "5", &text]);
}

#[test]
fn a_file_with_a_mistake_is_opened_to_be_mended() {
    let folder = storage();
    let (mut tab, broken) =
        (Tab::on(&folder.path().join("mine.ron")), folder.path().join("broken.ron"));
    fs::write(&broken, "(nmae: Mended)").unwrap();
    assert!(matches!(tab.open(&broken), Some(Reply::Mistake(_))));
    assert_eq!(tab.text(), "(nmae: Mended)");
    tab.ask(PageRequest::Type("(name: Mended)".into()));
    assert_eq!(tab.ask(PageRequest::Apply), None);
    assert_eq!(
        (tab.session.battle.scenario().name(), tab.session.source.location()),
        ("Mended", &*broken)
    );
}

#[test]
fn what_was_done_after_a_rewind_is_saved_and_reloaded_and_rerun_gives_the_original() {
    let folder = storage();
    let mut tab = Tab::on(&folder.path().join("mine.ron"));
    tab.play(PlaybackRequest::Seek(40));
    let done = vec![tab.intervene(2)];
    tab.play(PlaybackRequest::Seek(80));
    let hash = tab.session.battle.state_hash();
    tab.play(PlaybackRequest::Seek(10));
    let saved = folder.path().join("saved.ron");
    let text = tab.session.as_saved_battle(&saved).unwrap();
    fs::write(&saved, &text).unwrap();
    assert_eq!(Tab::on(&saved).inputs(), done);
    tab.reload();
    for tab in [&tab, &Tab::on(&saved)] {
        let reached = format!("reached: Some((80, \"{hash:016x}\"))");
        assert!(
            text.contains(&reached)
                && tab.session.as_saved_battle(&saved).unwrap().contains(&reached)
        );
    }
    tab.play(PlaybackRequest::Seek(80));
    assert_eq!(tab.session.battle.state_hash(), hash);
    tab.play(PlaybackRequest::Rerun);
    assert_eq!(tab.lines(), [done, Vec::new()]);
}

#[test]
fn handing_back_in_the_past_or_moving_a_slider_leaves_a_branch_that_a_saved_battle_keeps() {
    let folder = storage();
    let mut tab = Tab::on(&folder.path().join("mine.ron"));
    tab.session.take_command(tab.session.battle.commander(Side::Defenders)).unwrap();
    tab.play(PlaybackRequest::Seek(90));
    let hash = tab.session.battle.state_hash();
    tab.play(PlaybackRequest::Seek(30));
    tab.session.hand_back();
    let tuned = tab.session.source.clone().tuned("messages.delay=9".into());
    tab.play(PlaybackRequest::Tune(tuned));
    assert_eq!(tab.session.branches.all().len(), 2);

    let saved = folder.path().join("saved.ron");
    fs::write(&saved, tab.session.as_saved_battle(&saved).unwrap()).unwrap();
    for mut tab in [Tab::on(&saved), tab] {
        tab.play(PlaybackRequest::Branch(0));
        assert_eq!((tab.session.battle.state_hash(), tab.session.branches.all().len()), (hash, 2));
    }
}

#[test]
fn a_reload_while_commanding_keeps_the_fog_and_the_orders_given_at_that_moment() {
    let folder = storage();
    let mut tab = Tab::on(&folder.path().join("mine.ron"));
    tab.play(PlaybackRequest::Seek(20));
    let general = tab.session.battle.commander(Side::Aggressors);
    tab.session.take_command(general).unwrap();
    tab.reload();
    assert_eq!(tab.session.fog().map(|it| it.officer), Some(general));
    let second = tab.intervene(1);
    assert_eq!(tab.lines(), [[(20, Input::TakeCommand(general)), second]]);
}

#[derive(Clone, Copy, Debug)]
enum Action {
    Draw,
    Type,
    Apply,
    Undo,
    Save,
    Fight,
    Order,
    Rewind,
    Reload,
}

/// What one tab's user has done, and so must be able to get back.
#[derive(Default)]
struct Model {
    /// Each that he has not undone himself.
    marks: Vec<String>,
    lines: Vec<Vec<(u32, Input)>>,
}

/// The document's text, and each that Undo leads to.
fn reachable_texts(tab: &mut Tab) -> Vec<String> {
    let kept = serde_json::to_value(tab.draft().kept()).unwrap();
    let earlier = kept["work"]["earlier"].as_array().unwrap().iter();
    earlier.map(|it| it.as_str().unwrap().into()).chain([tab.text()]).collect()
}

fn act(tab: &mut Tab, model: &mut Model, action: Action, step: u32) {
    let (mark, before) = (format!("mark {step}."), reachable_texts(tab));
    let is_in_its_file =
        |tab: &mut Tab| fs::read_to_string(tab.draft().file()).unwrap() == tab.text();
    match action {
        Action::Draw => tab.draw(&mark),
        Action::Type => tab.type_in(&mark),
        Action::Apply => {
            assert_eq!(tab.ask(PageRequest::Apply), None);
            assert!(is_in_its_file(tab) && tab.text() == before[before.len() - 1]);
        }
        Action::Undo => {
            tab.view().carry_out(PageRequest::Undo);
            assert_eq!(tab.text(), before[before.len().saturating_sub(2)]);
            model
                .marks
                .retain(|mark| before[..before.len() - 1].iter().any(|it| it.contains(mark)));
        }
        Action::Save => match tab.draft().save() {
            Ok(()) => assert!(
                is_in_its_file(tab) && tab.draft().notice.take().unwrap().starts_with("Saved")
            ),
            Err(_) => {
                assert!(tab.draft().has_conflict());
                tab.draft().resolve(step.is_multiple_of(2));
            }
        },
        Action::Fight => tab.fight(),
        Action::Order => {
            tab.intervene(step % 12);
            model.lines.push(tab.inputs());
            tab.play(PlaybackRequest::Seek(tab.session.battle.tick() + step % 3));
        }
        Action::Rewind => tab.play(PlaybackRequest::Seek(tab.session.battle.tick() / 2)),
        Action::Reload => {
            let (lines, tick) = (tab.lines(), tab.session.battle.tick());
            tab.reload();
            assert_eq!(
                (reachable_texts(tab), tab.lines(), tab.session.battle.tick()),
                (before, lines, tick)
            );
        }
    }
    model.marks.extend(matches!(action, Action::Draw | Action::Type).then_some(mark));
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(12))]

    #[test]
    fn in_two_tabs_nothing_that_was_done_is_lost_and_saved_is_always_true(
        actions in prop::collection::vec(
            (0..2usize, prop::sample::select({
                use Action::*;
                vec![Draw, Type, Apply, Undo, Save, Fight, Order, Order, Rewind, Reload]
            })),
            20..40,
        ),
    ) {
        let folder = storage();
        let mut tabs = [0, 1].map(|_| (Tab::on(&folder.path().join("mine.ron")), Model::default()));
        for ((which, action), step) in actions.into_iter().zip(0..) {
            let (tab, model) = &mut tabs[which];
            act(tab, model, action, step);
            for (tab, model) in &mut tabs {
                tab.frame();
                let (texts, lines) = (reachable_texts(tab), tab.lines());
                for mark in &model.marks {
                    prop_assert!(texts.iter().any(|it| it.contains(mark)), "{mark} is lost at step {step}");
                }
                for line in &model.lines {
                    prop_assert!(lines.iter().any(|it| it.starts_with(line)), "{line:?} is lost at step {step}");
                }
                let held = fs::read_to_string(tab.draft().file()).unwrap();
                prop_assert!(tab.draft().is_unsaved() || held == tab.text());
            }
        }
    }
}
