//! Sentences about what bodies of troops did, each with its cause.

use warhive_sim::{BodyAim, EventKind, Strain};

use super::{
    episodes::Episode,
    incidents::{Act, Incident},
    teller::Teller,
};
use crate::{armies::BodyId, wording::number};

fn face(from_behind: bool) -> &'static str {
    if from_behind { "from behind" } else { "in the flank" }
}

impl Teller<'_> {
    /// What put a body on its enemy's flank, as the words that open the sentence.
    fn how_it_came_there(&mut self) -> Option<String> {
        let Incident { body, foe, .. } = self.now;
        let is_beaten_by_it = |it: &&Incident| {
            matches!(it.act, Act::Breaks(_))
                && it.tick() < self.now.tick()
                && Some(it.body) != foe
                && self.at_grips(it.body, it.tick()).is_some_and(|it| it.0 == body)
        };
        let is_told = |beaten: &Incident| {
            let since = self
                .incidents
                .iter()
                .filter(|it| (beaten.tick()..self.now.tick()).contains(&it.tick()));
            since
                .into_iter()
                .any(|it| it.body == body && matches!(it.act, Act::Strikes { from_behind: true }))
        };
        if let Some(beaten) = self.incidents.iter().rfind(is_beaten_by_it).filter(|it| !is_told(it))
        {
            self.cite(beaten.entry);
            self.cite(self.at_grips(beaten.body, beaten.tick())?.1);
            return Some(format!("having driven off {}", self.names(&[beaten.body])));
        }
        let own = |act| move |it: &Incident| (it.act, it.body) == (act, body);
        if self.ever(own(Act::GoesRound)).is_some() {
            return Some("having gone round the end of the enemy's line".into());
        }
        if self.recent(own(Act::Arrives)).is_some() {
            return Some("coming fresh on to the field".into());
        }
        let waited = |it: &EventKind| matches!(it, EventKind::Aim { body: own, aim: BodyAim::LiesInWait, .. } if *own == body.1);
        self.entry(body.0, waited).map(|_| "rising from ambush".into())
    }

    /// What laid its enemy open, as the words that open it if there are no others.
    fn how_it_lay_open(&mut self, whom: &str) -> Option<String> {
        let (foe, own) = (self.now.foe?, self.now.body);
        if self.recent(|it| (it.act, it.body) == (Act::Pursues, foe)).is_some() {
            return Some(format!("once {whom} had left their place to pursue"));
        }
        let (other, entry) = self.at_grips(foe, self.now.tick()).filter(|it| it.0 != own)?;
        self.cite(entry);
        let has_pushed = self.recent(|it| (it.act, it.body) == (Act::GivesGround, other)).is_some();
        let verb = if has_pushed { "pushed forward against" } else { "fought" };
        Some(format!("while {whom} {verb} {}", self.names(&[other])))
    }

    fn strikes(&mut self, episode: &Episode, who: &str, from_behind: bool) -> String {
        let (whom, face) = (self.names(&episode.foes()), face(from_behind));
        if let Some(how) = self.how_it_came_there() {
            return format!("{how}, {who} struck {whom} {face}");
        }
        match (episode.foes().len() == 1).then(|| self.how_it_lay_open(&whom)).flatten() {
            Some(how) => format!("{how}, {who} struck them {face}"),
            None => format!("{who} struck {whom} {face}"),
        }
    }

    fn against(&mut self, episode: &Episode, words: &str, link: &str) -> String {
        self.opponents(&episode.incidents)
            .map_or(words.into(), |foes| format!("{words} {link} {foes}"))
    }

    fn why_it_ran(&mut self, episode: &Episode, cause: Option<Strain>) -> Option<String> {
        let side = episode.side();
        Some(match cause {
            Some(Strain::Losses | Strain::Wounds) => match self.opponents(&episode.incidents) {
                Some(foes) => format!("after heavy losses to {foes}"),
                None if self.ever(|it| it.act == Act::Shoots && it.side() != side).is_some() => {
                    "after heavy losses to the enemy's missiles".into()
                }
                None => "after heavy losses".into(),
            },
            Some(Strain::GivingGround) => self.against(episode, "after being driven back", "by"),
            Some(Strain::Disorder) => {
                self.against(episode, "their ranks too thin or ragged to stand", "against")
            }
            Some(Strain::Fatigue) => self.against(episode, "worn out", "by the fight with"),
            Some(Strain::Missiles) => "unable to bear being shot at any longer".into(),
            Some(Strain::Shock) => "after a shock".into(),
            Some(Strain::CaptainLost) => "after their officer had fallen".into(),
            Some(Strain::GeneralLost) => "believing their General dead".into(),
            Some(Strain::Shaken) => "still shaken from having run before".into(),
            Some(Strain::Flight) => match self.nearest_runner(episode) {
                Some(body) => format!("on seeing {} run", self.names(&[body])),
                None => "on seeing their friends run".into(),
            },
            Some(Strain::Flank) => match self.after_strokes(episode, f64::MAX) {
                Some(words) => words,
                None => self.against(episode, "their line torn open", "by"),
            },
            _ => match self.after_strokes(episode, self.lately()) {
                Some(words) => words,
                None => format!("beaten by {}", self.opponents(&episode.incidents)?),
            },
        })
    }

    /// Of the friends who have lately broken.
    fn nearest_runner(&mut self, episode: &Episode) -> Option<BodyId> {
        let (now, bodies) = (self.now, episode.bodies());
        let has_run = |it: &&Incident| {
            matches!(it.act, Act::Breaks(_))
                && it.side() == now.side()
                && !bodies.contains(&it.body)
                && (0.0..=self.lately()).contains(&(now.seconds() - it.seconds()))
        };
        let metres = |it: &&Incident| {
            Some(it.entry.event.position?.distance(now.entry.event.position?) as u32)
        };
        let nearest = self.incidents.iter().filter(has_run).min_by_key(metres)?;
        self.cite(nearest.entry);
        Some(nearest.body)
    }

    /// Everyone who has struck one of these bodies in flank or rear, within so many seconds.
    fn after_strokes(&mut self, episode: &Episode, within: f64) -> Option<String> {
        let struck = |it: &&Incident| {
            let broke = episode.incidents.iter().find(|broke| it.foe == Some(broke.body));
            matches!(it.act, Act::Strikes { .. })
                && broke
                    .is_some_and(|broke| (0.0..=within).contains(&(broke.seconds() - it.seconds())))
        };
        let strokes =
            Episode { incidents: self.incidents.iter().filter(struck).copied().collect() };
        let faces = [false, true].map(|from_behind| {
            strokes.incidents.iter().any(|it| it.act == Act::Strikes { from_behind })
        });
        let face = match faces {
            [false, false] => return None,
            [true, true] => "in flank and rear",
            [_, from_behind] => face(from_behind),
        };
        strokes.incidents.iter().for_each(|it| _ = self.cite(it.entry));
        Some(format!("having been struck {face} by {}", self.names(&strokes.bodies())))
    }

    fn pursues(&mut self, episode: &Episode, who: &str) -> String {
        let (foe, side) = (self.now.foe, self.now.side());
        let runs = |it: &Incident| {
            matches!(it.act, Act::Breaks(_) | Act::Feigns)
                && it.side() != side
                && foe.is_none_or(|foe| foe == it.body)
        };
        let runner = self.recent(runs);
        let whom = match (runner, foe) {
            (Some(it), _) if it.act == Act::Feigns => {
                self.names(&[it.body]) + ", whose flight was a trick"
            }
            (Some(Incident { body, .. }), _) | (None, Some(body)) => self.names(&[body]),
            (None, None) => self
                .opponents(&episode.incidents)
                .map_or("the enemy".into(), |it| it + ", who had drawn back"),
        };
        format!("{who} would not stay in their ranks, and left their place to chase {whom}")
    }

    /// As in ", on the orders of Hannibal".
    fn by_plan(&mut self) -> String {
        let side = self.now.side();
        let plan = self.ever(|it| (it.act, it.side()) == (Act::Plans, side));
        plan.map_or(String::new(), |it| {
            format!(", on the orders of {}", self.person(it.entry.event.unit))
        })
    }

    /// A title, and a sentence.
    pub fn of_troops(&mut self, episode: &Episode) -> (String, String) {
        let (bodies, foes) = (episode.bodies(), episode.foes());
        let (who, strength) = (self.names(&bodies), number(self.armies.men(&bodies)));
        // A title has room for one name.
        let largest =
            |all: &[_]| all.iter().copied().rev().max_by_key(|&it| self.armies.men(&[it]));
        let [chief, victim] = [&bodies, &foes]
            .map(|it| self.armies.without_tags().names(largest(it).as_slice(), true));
        match episode.act() {
            Act::Arrives => (
                format!("the arrival of {chief}"),
                format!("{who} came on to the field with {strength} men"),
            ),
            Act::Shoots => (
                "the shooting begins".into(),
                format!("{who} came within range, and began to shoot"),
            ),
            Act::GoesRound => (
                format!("the flank march of {chief}"),
                format!("{who} set off round the enemy's flank{}", self.by_plan()),
            ),
            Act::Meets => {
                ("the lines meet".into(), format!("{who} came to blows with {}", self.names(&foes)))
            }
            Act::Feigns => (
                "a feigned flight".into(),
                format!("{who} turned and ran as if beaten{}", self.by_plan()),
            ),
            Act::Strikes { from_behind } => (
                format!("a blow in the {} of {victim}", if from_behind { "rear" } else { "flank" }),
                self.strikes(episode, &who, from_behind),
            ),
            Act::GivesGround => {
                let before = self.opponents(&episode.incidents).unwrap_or("the enemy".into());
                (format!("{chief} driven back"), format!("{who} gave ground before {before}"))
            }
            Act::IsPierced => {
                let by = self.opponents(&episode.incidents).unwrap_or("the enemy".into());
                (format!("a gap in {chief}"), format!("{by} broke through the line of {who}"))
            }
            Act::Breaks(cause) => {
                let why =
                    self.why_it_ran(episode, cause).map_or(String::new(), |it| format!(", {it}"));
                (
                    format!("the rout of {chief}"),
                    format!("{who}, {strength} strong, broke and ran{why}"),
                )
            }
            Act::Pursues => (format!("{chief} in pursuit"), self.pursues(episode, &who)),
            _ => (
                format!("the rally of {chief}"),
                format!("{who} rallied, and formed their ranks again"),
            ),
        }
    }
}
