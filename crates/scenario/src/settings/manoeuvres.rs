//! Doctrines, and the manoeuvres that they choose among.

use bevy_math::Vec2;
use serde::Serialize;

use super::{names_and_titles::Title, roles::UnitKind};
use crate::{
    format::{Diagnostics, Named, Node, Setting, choose, name_in, settings},
    names,
};

/// The sources' General. No entry of `doctrines` describes him.
pub const PAPER: &str = "Paper";

/// That of a General whose scenario names none.
pub const USUAL: &str = "Balanced";

pub const MOST_MANOEUVRES: usize = 40;
pub const MOST_STEPS: usize = 8;
const MOST_PARTS: usize = 8;
pub const MOST_REPLIES: usize = 5;
pub const MOST_HORN_CALLS: usize = 6;

/// In metres, and in seconds.
const OFFSETS: std::ops::RangeInclusive<f32> = -2_000.0..=2_000.0;
const AMOUNTS: std::ops::RangeInclusive<f32> = 0.0..=3_600.0;

settings! {
    pub struct Doctrine {
        victory: f32 = 0.0..=100.0,
        losses: f32 = 0.0..=100.0,
        time: f32 = 0.0..=100.0,
        patience: f32 = 1.0..=86_400.0,
        margin: f32 = 0.0..=100.0,
        whim: f32 = 0.0..=100.0,
        rethink: f32 = 2.0..=3_600.0,
        leaves_below: f32 = 0.0..=1.0,
        restraint: f32 = 0.0..=1_000.0,
        budget: u32 = 0..=100_000,
        searches: bool,
        chance_curve: (f32, f32) = -10.0..=10.0,
        manoeuvres: Option<Vec<Node>>,
        shuns: Vec<Node>,
        expects: Vec<Node>,
    }
}

settings! {
    pub struct Manoeuvre checked by check {
        title: Title,
        when: Option<Vec<ManoeuvreCondition>>,
        horn: Option<bool>,
        parts: Vec<ManoeuvrePart>,
    }
}

settings! {
    pub struct ManoeuvrePart checked by check {
        purpose: TaskPurpose,
        troops: Vec<Arm>,
        takes: Option<BodyCount>,
        wing: Option<Wing>,
        frontage: Option<f32> = 0.2..=4.0,
        steps: Vec<ManoeuvreStep>,
    }
}

names! {
    pub enum ManoeuvreCondition as "condition" {
        Apart,
        Engaged,
        Weaker,
        Stronger,
    }
}

names! {
    /// Why a body is given its steps.
    pub enum TaskPurpose as "part" {
        Pin,
        Strike,
        Screen,
        Reserve,
    }
}

names! {
    pub enum Arm as "arm" {
        /// With swords, axes and the like.
        Foot,
        /// Foot with long weapons.
        Spears,
        /// Riders, and beasts.
        Horse,
        /// Foot who shoot.
        Bows,
    }
}

names! {
    pub enum BodyCount as "number of bodies" {
        One,
        /// Every body that suits, of which there must be one.
        All,
        /// The same, but there may be none.
        Any,
/// Every body that suits on the part's wing of the army, of which there must be one.
Wing,
    }
}

names! {
    /// A manoeuvre with a wing is weighed twice: with the left as its near wing, and with the right.
    pub enum Wing as "wing" {
        Near,
        Far,
    }
}

names! {
    pub enum Anchor as "place" {
        Here,
        Line,
        Abreast,
        Wing,
        Enemy,
        Flank,
        HighGround,
        Defile,
        Cover,
    }
}

names! {
    /// What an officer can call on his body to do.
    pub enum Movement as "movement" {
        Hold,
        March,
        Run,
        Charge,
        Flee,
        /// A courier's.
        Ride,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct AnchoredPoint {
    pub anchor: Anchor,
    /// Metres towards the enemy, and outwards.
    pub offset: Vec2,
}

/// A hold ends at the first of these.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Cues {
    pub pinned: bool,
    pub spent: bool,
    pub enemy_within: Option<f32>,
    pub line_within: Option<f32>,
    pub after: Option<f32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum ManoeuvreStep {
    Go(Movement, AnchoredPoint),
    Hold(Cues),
    /// It keeps beside the line.
    Escort(Cues),
    Attack,
    /// It attacks at a run, and waits for nobody.
    Rush,
    /// It gets behind an enemy who is fighting, strikes him, and goes on to the next.
    Envelop,
    /// It keeps within range of the nearest enemy, whenever it has anything to shoot.
    Shoot,
}

impl Arm {
    /// Foot who fight hand to hand, and so make the line.
    pub fn is_foot(self) -> bool {
        matches!(self, Self::Foot | Self::Spears)
    }

    /// From a mass in bodies, a reach in metres, and the share who shoot.
    pub fn with(mass: f32, reach: f32, shooters: f32) -> Self {
        match () {
            _ if shooters > 0.5 => Self::Bows,
            _ if mass > 2.0 => Self::Horse,
            _ if reach > 2.0 => Self::Spears,
            _ => Self::Foot,
        }
    }

    #[doc(hidden)]
    pub fn of(kind: &UnitKind) -> Self {
        Self::with(kind.mass, kind.reach, f32::from(kind.is_shooter()))
    }
}

/// The index of the usage that a call follows, and its arguments.
pub(super) fn call_of<'a>(
    node: &'a Node,
    usages: &[&str],
    noun: &str,
    diagnostics: &mut Diagnostics,
) -> Option<(usize, &'a [Node])> {
    let Some((word, arguments)) = node.call() else {
        return diagnostics.expected(node, &format!("one of {}", usages.join(", ")));
    };
    let names: Vec<_> = usages.iter().map(|usage| name_in(usage)).collect();
    match choose(word, &names, noun) {
        Ok(index) if arguments.len() == usages[index].matches(['(', ',']).count() => {
            Some((index, arguments))
        }
        Ok(index) => diagnostics.expected(node, &format!("`{}`", usages[index])),
        Err(message) => diagnostics.add(node.error(message)),
    }
}

impl Setting for AnchoredPoint {
    type Allowed = ();

    fn read(node: &Node, (): &(), diagnostics: &mut Diagnostics) -> Option<Self> {
        let (word, offset) = match node.call() {
            Some((word, [])) => (word, Vec2::ZERO),
            Some((word, [ahead, out])) => {
                let [ahead, out] = [ahead, out].map(|it| f32::read(it, &OFFSETS, diagnostics));
                (word, Vec2::new(ahead?, out?))
            }
            _ => return diagnostics.expected(node, "a place, as in Line or Flank(0, 12)"),
        };
        match choose(word, Anchor::NAMES, Anchor::NOUN) {
            Ok(index) => Some(Self { anchor: Anchor::ALL[index], offset }),
            Err(message) => diagnostics.add(node.error(message)),
        }
    }
}

impl Setting for Cues {
    type Allowed = ();

    fn read(node: &Node, (): &(), diagnostics: &mut Diagnostics) -> Option<Self> {
        const CUES: [&str; 5] =
            ["Pinned", "Spent", "EnemyWithin(metres)", "LineWithin(metres)", "After(seconds)"];
        let mut cues = Self::default();
        for cue in Vec::<Node>::read(node, &(), diagnostics)? {
            match call_of(&cue, &CUES, "cue", diagnostics)? {
                (0, _) => cues.pinned = true,
                (1, _) => cues.spent = true,
                (2, metres) => {
                    cues.enemy_within = Some(f32::read(&metres[0], &AMOUNTS, diagnostics)?)
                }
                (3, metres) => {
                    cues.line_within = Some(f32::read(&metres[0], &AMOUNTS, diagnostics)?)
                }
                (_, seconds) => cues.after = Some(f32::read(&seconds[0], &AMOUNTS, diagnostics)?),
            }
        }
        Some(cues)
    }
}

impl Setting for ManoeuvreStep {
    type Allowed = ();

    fn read(node: &Node, (): &(), diagnostics: &mut Diagnostics) -> Option<Self> {
        const STEPS: [&str; 9] = [
            "March(place)",
            "Run(place)",
            "Flee(place)",
            "Hold([cues])",
            "Escort([cues])",
            "Attack",
            "Rush",
            "Envelop",
            "Shoot",
        ];
        Some(match call_of(node, &STEPS, "step", diagnostics)? {
            (index @ 0..=2, place) => {
                let movement = [Movement::March, Movement::Run, Movement::Flee][index];
                Self::Go(movement, AnchoredPoint::read(&place[0], &(), diagnostics)?)
            }
            (3, cues) => Self::Hold(Cues::read(&cues[0], &(), diagnostics)?),
            (4, cues) => Self::Escort(Cues::read(&cues[0], &(), diagnostics)?),
            (5, _) => Self::Attack,
            (6, _) => Self::Rush,
            (7, _) => Self::Envelop,
            _ => Self::Shoot,
        })
    }
}

impl ManoeuvrePart {
    fn check(&self, node: &Node, diagnostics: &mut Diagnostics) {
        let message = "no body could take this part, so the manoeuvre can never apply; name an arm";
        diagnostics.require(!self.troops.is_empty(), node.nearest(&["troops"]), message);
        let (steps, message) =
            (node.nearest(&["steps"]), format!("a part has 1 to {MOST_STEPS} steps"));
        diagnostics.require((1..=MOST_STEPS).contains(&self.steps.len()), steps, &message);
        let is_endless = |step: &ManoeuvreStep| {
            [
                ManoeuvreStep::Attack,
                ManoeuvreStep::Rush,
                ManoeuvreStep::Envelop,
                ManoeuvreStep::Shoot,
                ManoeuvreStep::Hold(Cues::default()),
                ManoeuvreStep::Escort(Cues::default()),
            ]
            .contains(step)
        };
        if let Some(next) =
            self.steps.iter().position(is_endless).and_then(|it| steps.items().get(it + 1))
        {
            diagnostics.0.push(
                next.error("this step is never reached, because the one before it never ends"),
            );
        }
    }
}

impl Manoeuvre {
    pub fn has_wings(&self) -> bool {
        self.parts.iter().any(|part| part.wing.is_some())
    }

    fn check(&self, node: &Node, diagnostics: &mut Diagnostics) {
        let (parts, message) =
            (node.nearest(&["parts"]), format!("a manoeuvre has 1 to {MOST_PARTS} parts"));
        diagnostics.require((1..=MOST_PARTS).contains(&self.parts.len()), parts, &message);
        let when = self.when.as_deref().unwrap_or_default();
        for [a, b] in [
            [ManoeuvreCondition::Apart, ManoeuvreCondition::Engaged],
            [ManoeuvreCondition::Weaker, ManoeuvreCondition::Stronger],
        ] {
            let message =
                format!("this manoeuvre can never apply: an army is not both {a:?} and {b:?}");
            diagnostics.require(
                !(when.contains(&a) && when.contains(&b)),
                node.nearest(&["when"]),
                &message,
            );
        }
        let mut taken = Vec::new();
        for (part, written) in self.parts.iter().zip(parts.items()) {
            let is_starved =
                !part.troops.is_empty() && part.troops.iter().all(|arm| taken.contains(arm));
            let message =
                "this part can never apply: earlier parts take every body that would suit it";
            diagnostics.require(!is_starved, written, message);
            taken.extend(
                part.troops
                    .iter()
                    .copied()
                    .filter(|_| matches!(part.takes, Some(BodyCount::All | BodyCount::Any))),
            );
        }
    }
}
