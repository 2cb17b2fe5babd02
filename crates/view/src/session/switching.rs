//! Puts another battle on the field: a file, a rerun, a new seed or a branch. What was played is kept.

use std::path::Path;

use warhive_scenario::{Scenario, ScenarioSource, UnitId};
use warhive_story::{Recording, capitalised};

use super::Session;
use crate::branches::{Branch, Commanded};

impl Session {
    /// Shows a saved battle as it was, if this build might not fight it the same way.
    pub fn watch_recording(&mut self) {
        match Recording::under_other_rules(self.battle.scenario(), self.battle.seed()) {
            Some(Ok(recording)) => self.recording = Some(recording),
            Some(Err(why)) => {
                self.notice = Some(capitalised(format!("{why}, so it is being fought anew")))
            }
            None => {}
        }
    }

    /// The battle on the field, with all that has been done in it.
    pub fn as_branch(&self) -> Branch {
        let played = self.history.as_played(&self.battle, self.source.location());
        Branch {
            source: self.source.clone(),
            title: self.battle.scenario().name().into(),
            seconds: f64::from(played.tick) / f64::from(self.battle.tick_rate()),
            played,
            commanded: self
                .fog
                .as_ref()
                .map(|it| Commanded { officer: it.officer, is_fog_lifted: it.is_lifted }),
        }
    }

    pub fn as_saved_battle(&self, path: &Path) -> Result<String, String> {
        self.history.as_saved_battle(&self.battle, path, self.branches.to_save(&self.source, path))
    }

    /// Puts another battle on the field. If anything was done in this one, it is kept as a branch.
    pub fn begin(&mut self, source: ScenarioSource, scenario: &Scenario, seed: u64) {
        let (last, mut branches) = (self.as_branch(), std::mem::take(&mut self.branches));
        branches.add_saved(&source, scenario);
        if !last.played.inputs.is_empty() {
            branches.keep(last);
        }
        *self = Self { number: self.number + 1, branches, ..Self::new(source, scenario, seed) };
        self.branches.forget(&self.as_branch());
    }

    /// The same, for a scenario that has just been read.
    pub fn begin_loaded(&mut self, source: ScenarioSource, scenario: &Scenario, seed: u64) {
        self.begin(source, scenario, seed);
        self.warnings = self.source.warnings();
        self.watch_recording();
    }

    /// Puts a branch on the field, at its opening. Returns whether it could.
    pub fn take_up(&mut self, branch: &Branch) -> bool {
        let scenario = match branch.scenario() {
            Ok(scenario) => scenario,
            Err(error) => {
                self.error = Some((branch.source.clone(), error));
                return false;
            }
        };
        self.begin(branch.source.clone(), &scenario, scenario.seed());
        self.seed_in_file = branch.source.load().map_or(scenario.seed(), |it| it.seed());
        self.history.note_played_to(branch.played.tick);
        self.briefing_seconds_left = 0.0;
        // An officer who was recruited later is not there yet to look through.
        if let Some(it) =
            branch.commanded.filter(|it| it.officer.index() < self.battle.units().len())
        {
            self.look_as(it.officer);
            self.lift_fog(it.is_fog_lifted);
        }
        true
    }

    /// Exchanges the battle on the field for a branch, and returns how far that had gone.
    pub fn switch_to(&mut self, branch: usize) -> Option<u32> {
        let (last, branch) = (self.as_branch(), self.branches.all().get(branch)?.clone());
        self.take_up(&branch).then(|| {
            self.branches.keep(last);
            branch.played.tick
        })
    }

    /// Reads `source` afresh and starts it. If it does not load, the present battle goes on.
    fn start(&mut self, source: ScenarioSource, seed: impl FnOnce(&Scenario) -> u64) {
        match source.load() {
            Ok(scenario) => self.begin_loaded(source, &scenario, seed(&scenario)),
            Err(error) => self.error = Some((source, error)),
        }
    }

    pub fn open(&mut self, source: ScenarioSource) {
        self.start(source, Scenario::seed);
    }

    /// Keeps the seed, unless the file's own has been edited.
    pub fn rerun(&mut self) {
        let officer = self.fog.as_ref().map(|it| it.officer);
        self.restart(self.source.clone());
        self.command_again(officer);
    }

    fn command_again(&mut self, officer: Option<UnitId>) {
        // The scenario may have been edited, and no longer have him.
        officer.into_iter().for_each(|officer| _ = self.take_command(officer));
    }

    pub fn restart(&mut self, source: ScenarioSource) {
        let (seed, seed_in_file) = (self.battle.seed(), self.seed_in_file);
        self.start(source, |new| if new.seed() == seed_in_file { seed } else { new.seed() });
    }

    /// Restarts after an edit: to the file, or to its overrides.
    pub fn reload(&mut self, tuning: Option<ScenarioSource>) {
        let (before, is_file) = (self.number, tuning.is_none());
        let last = self.as_branch();
        self.restart(tuning.unwrap_or(self.source.clone()));
        if self.number != before {
            // A file is the user's own record of what it was. A slider has no other.
            if !is_file {
                self.branches.keep(last);
            }
            (self.is_reload, self.briefing_seconds_left) = (true, 0.0);
            let words = || {
                format!(
                    "{} was saved, so the battle starts again",
                    self.source.location().display()
                )
            };
            self.notice = self.notice.take().or_else(|| is_file.then(words));
        }
    }

    pub fn replay(&mut self, seed: u64) {
        let (scenario, seed_in_file) = (self.battle.scenario().clone(), self.seed_in_file);
        self.begin(self.source.clone(), &scenario, seed);
        self.seed_in_file = seed_in_file;
    }

    pub fn next_seed(&mut self) {
        let seed = self.battle.seed().wrapping_add(1);
        let officer = self.fog.as_ref().map(|it| it.officer);
        self.start(self.source.clone(), |_| seed);
        self.command_again(officer);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rerun_rereads_the_file_and_a_broken_file_leaves_the_battle_running() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let save = |text| std::fs::write(file.path(), text).unwrap();
        save("(name: \"First\")");
        let source = ScenarioSource::new(file.path());
        let mut session = Session::new(source.clone(), &source.load().unwrap(), 7);
        session.step();

        save("(name: \"Second\", tick_rat: 20)");
        session.rerun();
        assert!(session.error.as_ref().unwrap().1.to_string().contains("tick_rate"));
        assert_eq!((session.battle.scenario().name(), session.battle.tick()), ("First", 1));

        save("(name: \"Second\")");
        session.rerun();
        assert!(session.error.is_none());
        let battle = &session.battle;
        assert_eq!((battle.scenario().name(), battle.tick(), battle.seed()), ("Second", 0, 7));

        assert!(session.warnings.is_empty());

        save("(seed: 30, morale: (death: 1))");
        session.rerun();
        assert!(session.warnings[0].to_string().contains("morale is off"));
        assert_eq!(session.battle.seed(), 30);
        session.next_seed();
        assert_eq!(session.battle.seed(), 31);
    }
}
