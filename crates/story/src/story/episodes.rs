//! Incidents that belong in one sentence, and how much each such episode matters.

use warhive_scenario::Side;
use warhive_sim::Strain;

use super::incidents::{Act, Incident};
use crate::armies::{Armies, BodyId};

/// Like incidents within this many seconds are one episode: in blows, and in bouts.
const TOGETHER: [f64; 2] = [8.0, 150.0];
/// The flight of those who shoot counts for this much of that of others.
const LIGHT: f32 = 0.35;

#[derive(Clone)]
pub struct Episode<'a> {
    /// There is at least one. All are of one act and one side.
    pub incidents: Vec<Incident<'a>>,
}

fn distinct(bodies: impl Iterator<Item = BodyId>) -> Vec<BodyId> {
    let mut all = Vec::new();
    for body in bodies {
        if !all.contains(&body) {
            all.push(body);
        }
    }
    all
}

impl<'a> Episode<'a> {
    pub fn first(&self) -> &Incident<'a> {
        &self.incidents[0]
    }

    pub fn last(&self) -> &Incident<'a> {
        &self.incidents[self.incidents.len() - 1]
    }

    pub fn act(&self) -> Act {
        self.first().act
    }

    pub fn side(&self) -> Side {
        self.first().side()
    }

    pub fn bodies(&self) -> Vec<BodyId> {
        distinct(self.incidents.iter().map(|it| it.body))
    }

    pub fn foes(&self) -> Vec<BodyId> {
        distinct(self.incidents.iter().filter_map(|it| it.foe))
    }

    /// Whether some body has a part in both.
    pub fn touches(&self, other: &Self) -> bool {
        let theirs = [other.bodies(), other.foes()].concat();
        self.bodies().iter().chain(&self.foes()).any(|it| theirs.contains(it))
    }

    pub fn is_like(&self, other: &Self) -> bool {
        std::mem::discriminant(&self.act()) == std::mem::discriminant(&other.act())
    }

    fn takes_in(&self, new: &Incident, seconds: f64) -> bool {
        let first = self.first();
        (first.act, first.side()) == (new.act, new.side())
            && match new.act {
                Act::Forages => true,
                Act::Plans | Act::GivesUp => false,
                Act::Pursues if first.foe != new.foe => false,
                Act::Strikes { .. } if first.body != new.body => false,
                Act::Retreats => new.seconds() - first.seconds() <= 5.0 * seconds,
                _ => new.seconds() - first.seconds() <= seconds,
            }
    }

    /// How much it seems to matter as it happens. About 1 is a turning point.
    pub fn weight(&self, armies: &Armies) -> f32 {
        let (bodies, foes) = (self.bodies(), self.foes());
        let size = |bodies: &[BodyId]| {
            let share = |&id: &BodyId| {
                let is_light = armies.body(id).is_some_and(|it| it.shoots);
                armies.share(&[id]) * if is_light { LIGHT } else { 1.0 }
            };
            bodies.iter().map(share).sum::<f32>().sqrt()
        };
        match self.act() {
            Act::GivesUp | Act::Ends => 3.0,
            Act::LosesGeneral => 1.5,
            // They only follow others.
            Act::Breaks(Some(Strain::Flight)) => 1.5 * size(&bodies),
            Act::Breaks(_) => 0.5 + 3.0 * size(&bodies),
            Act::Arrives | Act::Feigns => 0.4 + 2.5 * size(&bodies),
            Act::Strikes { from_behind } => {
                let force =
                    (4.0 * armies.men(&bodies) as f32 / armies.men(&foes).max(1) as f32).min(1.0);
                force.sqrt() * size(&foes) * if from_behind { 2.6 } else { 2.3 }
            }
            Act::Pursues | Act::GoesRound | Act::IsPierced | Act::GivesGround => {
                2.0 * size(&bodies)
            }
            Act::Meets | Act::Rallies => size(&bodies).min(0.85),
            Act::Shoots => 1.2 * armies.share(&bodies).sqrt(),
            Act::Musters => 1.5,
            Act::Retreats => (0.9 + 0.15 * self.incidents.len() as f32).min(1.6),
            Act::Forages | Act::Plans => 1.1,
            Act::Charges => 1.0,
            Act::FindsBase | Act::Advances => 0.8,
        }
    }

    /// What its weight is multiplied by, once it is known what came of it.
    pub fn hindsight(&self, all: &[Incident], loser: Option<Side>) -> f32 {
        let (bodies, foes, is_losers) = (self.bodies(), self.foes(), loser == Some(self.side()));
        let later = || all.iter().filter(|it| it.tick() >= self.first().tick());
        let is_stroke = |it: &&Incident| matches!(it.act, Act::Strikes { .. });
        let breaks = |it: &Incident, strain| matches!(it.act, Act::Breaks(cause) if cause.is_none_or(|it| it == strain));
        let has_told = match self.act() {
            Act::Strikes { .. } => {
                later().any(|it| foes.contains(&it.body) && breaks(it, Strain::Flank))
            }
            Act::Shoots => later().any(|it| {
                it.side() != self.side() && it.act == Act::Breaks(Some(Strain::Missiles))
            }),
            Act::GoesRound | Act::Arrives => {
                later().filter(is_stroke).any(|it| bodies.contains(&it.body))
            }
            Act::Pursues => {
                later().any(|it| bodies.contains(&it.body) && matches!(it.act, Act::Breaks(_)))
            }
            Act::Feigns => later().any(|it| it.side() != self.side() && it.act == Act::Pursues),
            Act::LosesGeneral => later().any(|it| it.act == Act::Breaks(Some(Strain::GeneralLost))),
            // The first to go opens the way for the rest.
            Act::Breaks(_) => !all.iter().any(|it| {
                it.tick() < self.first().tick()
                    && it.side() == self.side()
                    && matches!(it.act, Act::Breaks(_))
            }),
            _ => false,
        };
        let is_a_setback = matches!(
            self.act(),
            Act::Breaks(_) | Act::IsPierced | Act::Retreats | Act::Pursues | Act::LosesGeneral
        );
        let helps_the_loser = match self.act() {
            Act::Strikes { .. } | Act::GoesRound | Act::Rallies => is_losers,
            _ => is_a_setback && loser.is_some() && !is_losers,
        };
        (if has_told { 1.5 } else { 1.0 }) * if helps_the_loser { 0.55 } else { 1.0 }
    }
}

/// In the order in which they begin.
pub fn episodes<'a>(incidents: &[Incident<'a>], has_bouts: bool) -> Vec<Episode<'a>> {
    let mut all: Vec<Episode> = Vec::new();
    for &new in incidents {
        match all.iter_mut().rev().find(|it| it.takes_in(&new, TOGETHER[usize::from(has_bouts)])) {
            Some(episode) => episode.incidents.push(new),
            None => all.push(Episode { incidents: vec![new] }),
        }
    }
    all
}
