//! One person's sitting: which battles are shown, and in what order.

use std::{
    hash::{BuildHasher, RandomState},
    path::{Path, PathBuf},
};

use rand::{SeedableRng, seq::SliceRandom};
use warhive_scenario::{Scenario, Side};
use warhive_sim::Battle;
use warhive_story::RELEASE;

use super::{
    Ratings,
    answers::{Answer, append},
};
use crate::error::StudyError;

const WINS_EACH: usize = 5;
const MOST_SEEDS_TRIED: u64 = 200;

/// One person's sitting.
pub struct SurveySession {
    path: PathBuf,
    scenario: Scenario,
    participant: String,
    /// Each battle's seed and winner, in the order shown.
    battles: Vec<(u64, Side)>,
    pub answered: usize,
    /// Why the file cannot be locked, if it cannot.
    pub warning: Option<String>,
}

/// The first five seeds that each side wins, so that everyone sees the same ten.
fn choose_battles(scenario: &Scenario) -> Result<Vec<(u64, Side)>, StudyError> {
    let mut battles = Vec::new();
    for seed in 1..=MOST_SEEDS_TRIED {
        let winner = Battle::new(scenario, seed).finish().winner;
        let is_wanted =
            |side: &Side| battles.iter().filter(|(_, won)| won == side).count() < WINS_EACH;
        let winner = winner.filter(is_wanted);
        battles.extend(winner.map(|side| (seed, side)));
        if battles.len() == 2 * WINS_EACH {
            return Ok(battles);
        }
    }
    Err(StudyError::Refused(format!(
        "a survey needs five wins for each side, and {MOST_SEEDS_TRIED} seeds of \"{}\" do not give them",
        scenario.name()
    )))
}

impl SurveySession {
    /// Checks the file first, so that nobody watches a battle for nothing.
    pub fn new(
        scenario: &Scenario,
        path: &Path,
        participant: Option<String>,
    ) -> Result<Self, StudyError> {
        if path.exists() {
            append(path, &[])?;
        }
        let mut battles = choose_battles(scenario)?;
        let warning = append(path, &[])?;
        let lot = RandomState::new().hash_one(std::process::id());
        battles.shuffle(&mut rand_chacha::ChaCha8Rng::seed_from_u64(lot));
        let participant = participant.unwrap_or_else(|| format!("p{:08x}", lot as u32));
        Ok(Self {
            path: path.into(),
            scenario: scenario.clone(),
            participant,
            battles,
            answered: 0,
            warning,
        })
    }

    /// The seed of the battle to show, until all are answered.
    pub fn seed(&self) -> Option<u64> {
        self.battles.get(self.answered).map(|&(seed, _)| seed)
    }

    pub fn length(&self) -> usize {
        self.battles.len()
    }

    /// Appends both sides' ratings of the battle on show, and moves on to the next.
    pub fn answer(&mut self, ratings: &Ratings) -> Result<(), StudyError> {
        let (seed, winner) = self.battles[self.answered];
        let answer = |side: Side| Answer {
            release: RELEASE.into(),
            scenario_hash: self.scenario.hash_text(),
            scenario: self.scenario.name().into(),
            participant: self.participant.clone(),
            showing: [(self.answered + 1).to_string(), seed.to_string()],
            side,
            ratings: ratings[side as usize],
        };
        append(&self.path, &Side::BOTH.map(|side| (answer(side), winner)))?;
        self.answered += 1;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::survey_columns::COLUMNS;
    use crate::{report::Report, spreadsheet::csv_line};

    const DUEL: &str = "(name: \"=Duel\", opening: Pitched,
        defenders: (units: [(role: Militia, count: 3)]), aggressors: (units: [(role: Attacker, count: 3)]))";

    #[test]
    fn each_sitting_shows_five_wins_a_side_in_its_own_order_and_appends_its_answers() {
        let (folder, scenario) =
            (tempfile::tempdir().unwrap(), Scenario::parse("test", DUEL, &[]).unwrap());
        let path = folder.path().join("answers.csv");
        let mut orders = [2, 3, 4].map(|rating| {
            let mut sitting = SurveySession::new(&scenario, &path, None).unwrap();
            while sitting.seed().is_some() {
                sitting.answer(&[[rating; 8], [5; 8]]).unwrap();
            }
            sitting.battles
        });
        assert!(orders[0] != orders[1] || orders[1] != orders[2]);
        orders.iter_mut().for_each(|battles| battles.sort());
        assert!(orders[0] == orders[1] && orders[0].len() == 10);
        assert_eq!(orders[0].iter().filter(|(_, winner)| *winner == Side::Defenders).count(), 5);

        let survey = Report::gather(&[path.clone(), path.clone()]).unwrap().surveys.remove(0);
        let awareness = survey.defenders["awareness"];
        assert_eq!((survey.participants, survey.battles_rated), (3, 30));
        assert_eq!((awareness.n, awareness.mean, awareness.deviation), (3, 3.0, Some(1.0)));
        assert!(std::fs::read_to_string(path).unwrap().contains(",'=Duel,"));
    }

    #[test]
    fn answers_are_added_in_the_form_that_the_file_was_saved_in() {
        let (file, scenario) =
            (tempfile::NamedTempFile::new().unwrap(), Scenario::parse("test", DUEL, &[]).unwrap());
        let names = COLUMNS.iter().rev().map(|name| name.to_uppercase());
        let saved = format!("Class 4b\r\nNotes;{}", names.collect::<Vec<_>>().join(";"));
        std::fs::write(file.path(), &saved).unwrap();
        let mut sitting = SurveySession::new(&scenario, file.path(), Some("a;b".into())).unwrap();
        sitting.answer(&[[1, 2, 3, 4, 5, 1, 2, 3], [5; 8]]).unwrap();

        let text = std::fs::read_to_string(file.path()).unwrap();
        assert!(text.starts_with(&format!("{saved}\n;3;2;1;5;4;3;2;1;defenders;")), "{text}");
        let survey = Report::gather(&[file.path().into()]).unwrap().surveys.remove(0);
        assert_eq!((survey.participants, survey.defenders["personality"].mean), (1, 3.0));

        let utf_16: Vec<_> =
            format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        std::fs::write(file.path(), &utf_16).unwrap();
        let refusal = SurveySession::new(&scenario, file.path(), None).err().unwrap();
        assert!(refusal.to_string().contains("CSV UTF-8"));
        assert_eq!(std::fs::read(file.path()).unwrap(), utf_16);
    }

    #[test]
    fn another_file_is_refused_and_a_bad_rating_is_pointed_at() {
        let (file, scenario) =
            (tempfile::NamedTempFile::new().unwrap(), Scenario::parse("test", DUEL, &[]).unwrap());
        let refusal = |text: &[u8]| {
            std::fs::write(file.path(), text).unwrap();
            let error = SurveySession::new(&scenario, file.path(), None).err().unwrap();
            assert_eq!(std::fs::read(file.path()).unwrap(), text);
            format!("{error:?}")
        };
        assert!(refusal(b"name,mark\n").contains(":1: these are not a survey's columns"));
        let row = b"1,0.1.0,p,1,Duel,0,1,defenders,defenders,1,2,3,4,5,6,1,1\n";
        assert!(
            refusal(&[&csv_line(COLUMNS)[..], row].concat())
                .contains(":2: coherence: expected 1 to 5")
        );
        let windows = String::from_utf8([&csv_line(COLUMNS)[..], b"\n", row].concat()).unwrap();
        assert!(refusal(windows.replace('\n', "\r\n").as_bytes()).contains(":3: coherence"));
        assert!(
            refusal(&[&csv_line(COLUMNS)[..], b"1,Ren\xe9"].concat())
                .contains(":2: this is not UTF-8")
        );
    }

    #[test]
    fn files_that_were_saved_again_and_joined_are_read_and_clashing_answers_are_pointed_out() {
        let (file, header) = (tempfile::NamedTempFile::new().unwrap(), csv_line(COLUMNS));
        let saved = |rating| {
            let row = format!(
                "1,0.1.0,p,1,Duel,0,1,defenders,defenders,{rating},2,3,4,5,1,1,1\r\n,,,\r\n"
            );
            ["\u{feff}".as_bytes(), &header, row.as_bytes()].concat()
        };
        std::fs::write(file.path(), [saved(1), saved(4)].concat()).unwrap();
        let report = Report::gather(&[file.path().into()]).unwrap();
        assert_eq!(report.surveys[0].defenders["awareness"].mean, 2.5);
        assert!(report.warnings[0].contains("`p` rated one showing twice"));
    }
}
