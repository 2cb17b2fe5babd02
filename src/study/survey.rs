//! The paper's believability study: which battles are shown, and the file of answers.

use std::{
    fs::File,
    hash::{BuildHasher, RandomState},
    io::{self, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use rand::{SeedableRng, seq::SliceRandom};

use super::{StudyError, files::csv_line, result::RELEASE};
use crate::{
    scenario::{Scenario, Side},
    sim::Battle,
};

/// The version of the file's columns.
const FORMAT: u32 = 1;

const WINS_EACH: usize = 5;
const MOST_SEEDS_TRIED: u64 = 200;

/// The eight dimensions of Gomes and others (2013), as the paper lists them, in our own words.
pub const QUESTIONS: [(&str, &str); 8] = [
    ("awareness", "They notice what goes on around them."),
    ("understandability", "I can tell why they do what they do."),
    ("personality", "They have a character of their own."),
    ("visual_impact", "What they do holds my eye."),
    ("predictability", "I can foresee what they will do."),
    ("coherence", "What they do hangs together."),
    ("change_with_experience", "They change their ways with experience."),
    ("social", "They deal with one another."),
];

const CONTEXT: [&str; 9] = [
    "format",
    "release",
    "participant",
    "position",
    "scenario",
    "scenario_hash",
    "seed",
    "winner",
    "side",
];

/// From 1 to 5, for each side and question.
pub type Ratings = [[u8; QUESTIONS.len()]; 2];

/// One row of the file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Answer {
    pub release: String,
    pub scenario_hash: String,
    pub scenario: String,
    pub participant: String,
    /// The battle's place in the sitting, and its seed.
    showing: [String; 2],
    pub side: Side,
    pub ratings: [u8; QUESTIONS.len()],
}

impl Answer {
    pub fn is_of_same_showing(&self, other: &Self) -> bool {
        Self { ratings: other.ratings, ..self.clone() } == *other
    }
}

fn columns() -> impl Iterator<Item = &'static str> {
    CONTEXT.into_iter().chain(QUESTIONS.map(|(key, _)| key))
}

/// Takes the file as a spreadsheet may have saved it, or as several files joined end to end.
pub fn read_answers(path: &Path) -> Result<Vec<Answer>, StudyError> {
    let bytes = std::fs::read(path).map_err(StudyError::reading(path))?;
    let refuse = |byte: usize, why: String| {
        let skipped = bytes[byte..].iter().take_while(|it| b"\r\n".contains(it)).count();
        let line = 1 + bytes[..byte + skipped].iter().filter(|&&it| it == b'\n').count();
        StudyError::Refused(format!("{}:{line}: {why}", path.display()))
    };
    let text = str::from_utf8(&bytes).map_err(|error| {
        refuse(error.valid_up_to(), "this is not UTF-8 text; save it as \"CSV UTF-8\"".into())
    })?;
    let is_header = |record: &csv::StringRecord| {
        record.iter().map(|name| name.trim_start_matches('\u{feff}')).eq(columns())
    };
    let mut reader = csv::ReaderBuilder::new().flexible(true).from_reader(text.as_bytes());
    if !reader.headers().is_ok_and(|header| header.is_empty() || is_header(header)) {
        let wanted = columns().collect::<Vec<_>>().join(",");
        return Err(refuse(
            0,
            format!(
                "these are not a survey's columns, which are these alone, with commas between: {wanted}"
            ),
        ));
    }
    let answer = |record: csv::StringRecord| {
        let refuse = |why| refuse(record.position().map_or(0, |it| it.byte() as usize), why);
        if record.len() != columns().count() {
            return Err(refuse(format!(
                "expected {} columns, found {}",
                columns().count(),
                record.len()
            )));
        }
        let [format, release, participant, position, scenario, scenario_hash, seed, _, side] =
            std::array::from_fn(|index| record[index].to_owned());
        if format != FORMAT.to_string() {
            return Err(refuse(format!(
                "the format is `{format}`, and this Warhive reads {FORMAT}"
            )));
        }
        let known = Side::BOTH.into_iter().find(|known| known.key() == side);
        let side = known.ok_or_else(|| {
            refuse(format!("expected `defenders` or `aggressors`, found `{side}`"))
        })?;
        let mut ratings = [0; QUESTIONS.len()];
        for ((rating, (key, _)), text) in
            ratings.iter_mut().zip(QUESTIONS).zip(record.iter().skip(CONTEXT.len()))
        {
            let value = text.trim().parse().ok().filter(|value| (1..=5).contains(value));
            *rating =
                value.ok_or_else(|| refuse(format!("{key}: expected 1 to 5, found `{text}`")))?;
        }
        Ok(Answer {
            release,
            scenario_hash,
            scenario,
            participant,
            showing: [position, seed],
            side,
            ratings,
        })
    };
    // Flexible reading of valid text from memory cannot fail.
    let rows = reader.records().flatten();
    rows.filter(|row| !is_header(row) && !row.as_slice().trim().is_empty()).map(answer).collect()
}

/// One person's sitting.
#[cfg_attr(not(feature = "window"), allow(dead_code, reason = "only the window asks"))]
pub struct SurveySession {
    path: PathBuf,
    scenario: Scenario,
    participant: String,
    /// Each battle's seed and winner, in the order shown.
    battles: Vec<(u64, Side)>,
    pub answered: usize,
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

#[cfg_attr(not(feature = "window"), allow(dead_code, reason = "only the window asks"))]
impl SurveySession {
    /// Checks the file first, so that nobody watches a battle for nothing.
    pub fn new(
        scenario: &Scenario,
        path: &Path,
        participant: Option<String>,
    ) -> Result<Self, StudyError> {
        if path.exists() {
            read_answers(path)?;
        }
        let mut battles = choose_battles(scenario)?;
        append(path, &[])?;
        let lot = RandomState::new().hash_one(std::process::id());
        battles.shuffle(&mut rand_chacha::ChaCha8Rng::seed_from_u64(lot));
        let participant = participant.unwrap_or_else(|| format!("p{:08x}", lot as u32));
        Ok(Self {
            path: path.into(),
            scenario: scenario.clone(),
            participant,
            battles,
            answered: 0,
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
        let line = |side: Side| {
            let context = [
                FORMAT.to_string(),
                RELEASE.into(),
                self.participant.clone(),
                (self.answered + 1).to_string(),
                self.scenario.name().into(),
                self.scenario.hash_text(),
                seed.to_string(),
                winner.key().into(),
                side.key().into(),
            ];
            csv_line(context.into_iter().chain(ratings[side as usize].map(|it| it.to_string())))
        };
        append(&self.path, &Side::BOTH.map(line).concat())?;
        self.answered += 1;
        Ok(())
    }
}

/// Adds all of the lines or none. Several people may be sitting at once.
fn append(path: &Path, lines: &[u8]) -> Result<(), StudyError> {
    let write = || -> io::Result<()> {
        let mut file =
            File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        file.lock()?;
        let (length, mut last) = (file.metadata()?.len(), [0]);
        let lead = match length {
            0 => csv_line(columns()),
            _ => {
                file.seek(SeekFrom::End(-1))?;
                file.read_exact(&mut last)?;
                if last == *b"\n" { Vec::new() } else { b"\n".into() }
            }
        };
        file.write_all(&[&lead, lines].concat()).inspect_err(|_| drop(file.set_len(length)))
    };
    write().map_err(StudyError::writing(path))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::study::report::Report;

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
            refusal(&[&csv_line(columns())[..], row].concat())
                .contains(":2: coherence: expected 1 to 5")
        );
        let windows = String::from_utf8([&csv_line(columns())[..], b"\n", row].concat()).unwrap();
        assert!(refusal(windows.replace('\n', "\r\n").as_bytes()).contains(":3: coherence"));
        assert!(
            refusal(&[&csv_line(columns())[..], b"1,Ren\xe9"].concat())
                .contains(":2: this is not UTF-8")
        );
    }

    #[test]
    fn files_that_were_saved_again_and_joined_are_read_and_clashing_answers_are_pointed_out() {
        let (file, header) = (tempfile::NamedTempFile::new().unwrap(), csv_line(columns()));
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
