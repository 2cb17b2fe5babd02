//! One body of troops, and the stretches of its front.

use arrayvec::ArrayVec;
use bevy_math::Vec2;
use serde::Serialize;
use warhive_scenario::{Pace, Side};
use warhive_terrain::{Footprint, Layout, MOST_STRETCHES, Shape, Stretch};

use super::column::Column;
use crate::laws::{Exertion, Fighter, Strains, Troops};

/// A stretch with less of a man than this has none.
const NOBODY: f32 = 0.05;

/// Why a body has stopped short of its goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum HaltCause {
    /// Friends stand there, and it has formed beside or behind them.
    GoalTaken,
    /// Friends bar its way, and it has found none round them.
    FriendsInTheWay,
    /// Friends are using a bridge or a gap that it needs.
    CrossingTaken,
    /// It is fighting an enemy who stands in its way.
    Enemy,
    /// It has an enemy in range, in the direction that it is going.
    Shooting,
}

/// What a body's officer would have it do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub enum BodyOrder {
    #[default]
    Halt,
    /// It keeps its facing.
    March(Vec2, Pace),
    /// Towards a point.
    Face(Vec2),
    Form(Shape),
    /// With no speed, it walks.
    KeepLine {
        to: Vec2,
        facing: Vec2,
        speed: f32,
    },
    /// With where he believes the enemy to be.
    Attack(Option<Vec2>),
    /// The enemy at this place, whoever else may be nearer.
    Strike(Vec2),
    /// Turn and run to a place, as if beaten.
    Flee(Vec2),
    /// Leave the field.
    Retire,
}

/// How far a body has got with its order.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Progress {
    Underway,
    Done,
    NoWay,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum BodyState {
    /// It has yet to come on to the field.
    Awaited,
    Formed,
    Broken,
    /// None of it is left on the field.
    Gone,
}

/// What a body does of its own accord, whatever it is told.
#[derive(Clone, Copy, Debug, Serialize)]
pub enum Impulse {
    Pursue,
    /// It has been shot at until it will stand no more.
    Charge,
    /// Horse fall back to this place, to charge again.
    DrawOff(Vec2),
    /// Foot leave the fight to the line behind them, and rest at this place.
    FallBack(Vec2),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub enum Face {
    #[default]
    Front,
    Left,
    Rear,
    Right,
}

/// Men who have left a body's ranks.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Toll {
    pub dead: f32,
    pub captured: f32,
    /// Those who have gone off the map.
    pub fled: f32,
}

/// How a section stands with the enemy in one step.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Engagement {
    /// The metres along which each [`Face`] touches an enemy.
    pub touching: [f32; 4],
    /// The same, less where the enemy is too thin to be feared.
    pub pressed: [f32; 4],
    /// The metres of those that are in a bout.
    pub in_bout: f32,
    /// Its edge to the front, times the metres on which it has it.
    pub edge: f32,
    pub is_balked: bool,
    /// A body that it touches, and the section of that.
    pub foe: Option<(u16, u8)>,
}

/// An enemy body that has been on a body's flank or rear.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Flanker {
    pub body: u16,
    pub is_behind: bool,
    /// For how many steps, and the second of the last.
    pub steps: u32,
    pub last: f32,
}

/// A stretch of a body's front, with the men behind it. In a rout, it is a crowd of them.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Section {
    pub stretch: Stretch,
    /// Where it belongs in the body's own frame, and its share of the body's men.
    pub(super) home: Stretch,
    pub(super) share: f32,
    pub men: f32,
    pub velocity: Vec2,
    /// These four are from 0 to 1.
    pub order: f32,
    pub fatigue: f32,
    pub crowding: f32,
    pub(super) impetus: f32,
    /// The breath that its front rank has left for a bout, and whether they are ready for one.
    pub(super) wind: f32,
    pub(super) is_willing: bool,
    /// What this bout adds to its edge.
    pub(super) luck: f32,
    /// The metres that it has lately been driven back.
    pub(super) driven: f32,
    /// Those that it has given in the whole of this fight.
    pub(super) ground_lost: f32,
    /// The face that its men have turned to, and the seconds for which they have had cause to turn.
    pub(super) guarded: Face,
    pub(super) beset: f32,
    pub engagement: Engagement,
    /// All that it has lost.
    pub toll: Toll,
    /// In a rout: the end of its leg round an obstacle, and whether it has no way to go.
    pub(super) waypoint: Option<Vec2>,
    pub(super) is_cut_off: bool,
    #[serde(skip)]
    pub(super) exertion: Exertion,
}

impl Section {
    /// A gap in the line has no men.
    pub fn is_manned(&self) -> bool {
        self.men > 0.0
    }

    pub fn is_in_contact(&self) -> bool {
        self.engagement.foe.is_some()
    }

    pub fn is_in_bout(&self) -> bool {
        self.engagement.in_bout > 0.0
    }

    pub(super) fn is_held_in_front(&self) -> bool {
        self.engagement.touching[Face::Front as usize] > 0.0
    }

    /// The way that its men face.
    pub fn guard(&self) -> Vec2 {
        [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y][self.guarded as usize]
            .rotate(self.stretch.facing)
    }

    /// How many stand behind each other, if each takes so many metres of front.
    pub(super) fn ranks(&self, front: f32) -> f32 {
        self.men * front / self.stretch.width
    }

    /// How far it has been narrowed to pass a gap. It is 1 if it has not.
    pub fn squeeze(&self) -> f32 {
        (self.home.width / self.stretch.width).max(1.0)
    }

    /// Takes so many men out of it, of whom a share are taken alive. Returns how many it had to lose.
    pub(super) fn lose(&mut self, men: f32, spared: f32) -> f32 {
        let lost = if self.men - men < NOBODY && men > 0.0 { self.men } else { men };
        self.exertion.lost += lost / self.men.max(1.0);
        self.men -= lost;
        self.toll.dead += lost * (1.0 - spared);
        self.toll.captured += lost * spared;
        lost
    }
}

/// What a body remembers of its dealings with friends.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Traffic {
    /// The step at which it came to rest, if it means to stay.
    pub settled: Option<u32>,
    /// The seconds for which friends have barred its way.
    pub waited: f32,
    pub let_through_until: f32,
    /// The end of a leg round friends, and when it will think again.
    pub detour: Option<(Vec2, f32)>,
    /// A goal that friends hold, and where it stands instead.
    pub substitute: Option<(Vec2, Vec2)>,
    /// A goal to which the ground is clear.
    pub clear_to: Option<Vec2>,
    pub said: Option<HaltCause>,
}

#[derive(Clone, Debug, Serialize)]
pub struct FieldBody {
    pub side: Side,
    pub group: u8,
    pub troops: Troops,
    pub mustered: f32,
    pub state: BodyState,
    /// When it broke, or when it is to arrive.
    pub(super) since: f32,
    /// As it last formed, round this centre and with this facing.
    pub layout: Layout,
    pub centre: Vec2,
    pub facing: Vec2,
    /// The files that it stands in where there is room.
    pub(super) files: f32,
    /// Those of the line that it left to form a column.
    pub(super) files_in_line: Option<f32>,
    /// From the right wing to the left.
    pub sections: ArrayVec<Section, MOST_STRETCHES>,
    /// How often it has formed anew, so that its men have taken other places.
    pub formings: u32,
    /// What those of earlier formings lost.
    pub(super) earlier_toll: Toll,

    pub(super) order: BodyOrder,
    pub progress: Progress,
    pub(super) impulse: Option<(Impulse, f32)>,
    pub(super) column: Option<Box<Column>>,
    pub(super) traffic: Traffic,
    pub(super) turning_until: f32,
    /// The seconds for which it has been at grips with an enemy, or abreast of one.
    pub(super) at_grips: f32,
    pub(super) last_fought: f32,
    pub(super) last_pursued: f32,
    /// When it was first told to leave the field.
    pub(super) called_off: Option<f32>,
    /// Its stretches are going their own ways.
    pub(super) is_bent: bool,
    /// Its men have turned their backs.
    pub is_turned_away: bool,
    /// What its speed is multiplied by from outside.
    pub speed_factor: f32,

    /// The day's luck, which nobody knows. It is added to its edge and to its courage.
    pub(super) temper: f32,
    pub strains: Strains,
    pub support: f32,
    pub is_wavering: bool,
    pub mourns_general: bool,
    /// The men that it will have lost when its officer falls, and until when it then has none.
    pub(super) officer_falls: f32,
    pub(super) leaderless_until: f32,
    /// The missiles that have struck it in this step, and where the last came from.
    pub(super) hits: f32,
    pub shot_from: Option<(Vec2, f32)>,
    /// The body that last killed any of it.
    pub killer: Option<u16>,

    /// The missiles that each shooter has left, and the body that they are aimed at.
    pub ammunition: f32,
    pub mark: Option<u16>,
    /// The other bodies that it sees, of both sides.
    pub seen: Vec<u16>,
    /// Each of the enemy's that it has ever seen.
    pub(super) has_seen: Vec<u16>,
    /// Metres to the nearest of the enemy's.
    pub nearest_enemy: Option<f32>,
    /// How much flight it sees among its friends, and among the enemy.
    pub(super) flight_seen: [f32; 2],
    /// Each friendly body that was running when it last saw it.
    pub(super) seen_to_run: Vec<u16>,
    /// Each body that has been on its flank or its rear.
    pub(super) outflanked_by: Vec<Flanker>,
}

impl FieldBody {
    pub fn is_on_field(&self) -> bool {
        matches!(self.state, BodyState::Formed | BodyState::Broken)
    }

    pub fn men(&self) -> f32 {
        self.sections.iter().map(|it| it.men).sum()
    }

    pub fn manned(&self) -> impl Iterator<Item = &Section> + Clone {
        self.sections.iter().filter(|it| it.is_manned())
    }

    /// Over all of its men.
    pub fn mean(&self, of: impl Fn(&Section) -> f32) -> f32 {
        self.sections.iter().map(|it| it.men * of(it)).sum::<f32>() / self.men().max(1e-3)
    }

    pub fn velocity(&self) -> Vec2 {
        self.sections.iter().map(|it| it.velocity * it.men).sum::<Vec2>() / self.men().max(1e-3)
    }

    pub fn is_engaged(&self) -> bool {
        self.sections.iter().any(Section::is_in_contact)
    }

    pub fn is_filing(&self) -> bool {
        self.column.as_ref().is_some_and(|it| it.has_begun)
    }

    pub fn is_at_rest(&self) -> bool {
        self.traffic.settled.is_some()
    }

    pub(super) fn is_attacking(&self) -> bool {
        matches!(self.order, BodyOrder::Attack(_) | BodyOrder::Strike(_))
    }

    /// Whether it is light troops with missiles left.
    pub(super) fn can_shoot(&self) -> bool {
        self.troops.is_light() && self.ammunition > 0.0
    }

    pub(super) fn is_falling_back(&self) -> bool {
        self.is_turned_away && matches!(self.impulse, Some((Impulse::FallBack(_), _)))
    }

    pub fn is_retiring(&self) -> bool {
        self.order == BodyOrder::Retire
    }

    /// A goal that friends hold, and where it stands instead.
    pub fn substitute(&self) -> Option<(Vec2, Vec2)> {
        self.traffic.substitute
    }

    /// All that it has lost.
    pub fn toll(&self) -> Toll {
        self.sections.iter().fold(self.earlier_toll, |all, Section { toll, .. }| Toll {
            dead: all.dead + toll.dead,
            captured: all.captured + toll.captured,
            fled: all.fled + toll.fled,
        })
    }

    /// Its courage on this day.
    pub fn courage(&self) -> f32 {
        self.troops.courage * (1.0 + self.temper)
    }

    /// At 0 it breaks.
    pub fn nerve(&self) -> f32 {
        self.courage() + self.support - self.strains.total()
    }

    /// The least box with its facing that holds its men.
    pub fn footprint(&self) -> Footprint {
        let ends = |Section { stretch, .. }: &Section| {
            let (part, centre) = (stretch.footprint(), stretch.centre());
            let corner = self.facing * part.extent(self.facing)
                + self.facing.perp() * part.extent(self.facing.perp());
            [centre - corner, centre + corner]
        };
        match self.manned().next() {
            Some(_) => Footprint::round(self.manned().flat_map(ends), self.facing),
            None => Footprint { centre: self.centre, facing: self.facing, half: Vec2::ZERO },
        }
    }

    /// One of its sections as the laws take it, with the enemy on this face.
    pub(super) fn fighter<'a>(&'a self, section: &Section, face: Face) -> Fighter<'a> {
        let front = self.layout.spacing().y;
        Fighter {
            troops: &self.troops,
            ranks: section.ranks(front),
            files_a_metre: front.recip(),
            order: section.order,
            fatigue: section.fatigue,
            crowding: section.crowding,
            luck: self.temper + section.luck,
            is_outflanked: face != section.guarded || self.is_turned_away,
            slope: 1.0,
        }
    }

    pub fn give(&mut self, order: BodyOrder) {
        if std::mem::replace(&mut self.order, order) != order {
            self.progress = Progress::Underway;
        }
    }

    /// Asks for another frontage, which it takes when it has the time and the room.
    pub fn want_frontage(&mut self, metres: f32) {
        self.files = (metres / self.layout.spacing().y).max(1.0);
    }

    /// Adds men who have fallen in near a point, or takes away those who have left the ranks there.
    pub fn change_strength(&mut self, at: Vec2, men: f32) {
        self.mustered = (self.mustered + men).max(1.0);
        let mut nearest: ArrayVec<_, MOST_STRETCHES> = self.sections.iter_mut().collect();
        let distance = |it: &Section| (!it.is_manned(), it.stretch.centre().distance(at) as u32);
        nearest.sort_by_key(|it| distance(it));
        nearest.into_iter().fold(men, |left, section| {
            let change = left.max(-section.men);
            section.men = Some(section.men + change).filter(|&it| it >= NOBODY).unwrap_or(0.0);
            left - change
        });
    }

    /// Kills so many of its men, evenly along its front.
    pub fn kill(&mut self, men: f32) {
        let share = (men / self.men().max(1e-3)).min(1.0);
        self.sections.iter_mut().for_each(|it| _ = it.lose(share * it.men, 0.0));
    }

    /// Tires all of its men by this share of their strength, or rests them if it is negative.
    pub fn tire(&mut self, share: f32) {
        self.sections.iter_mut().for_each(|it| it.fatigue = (it.fatigue + share).clamp(0.0, 1.0));
    }

    /// Gives its men new places, round its centre and with its facing. Each new stretch sets out from
    /// its place, and its men from theirs.
    pub(super) fn form(&mut self, shape: Shape, files: f32, order: f32) {
        let (fatigue, wind) = (self.mean(|it| it.fatigue), self.mean(|it| it.wind));
        self.layout = Layout { shape, files, men: self.men(), ..self.layout };
        self.earlier_toll = self.toll();
        let section = |(home, men): (Stretch, f32)| Section {
            stretch: home.placed(self.centre, self.facing),
            home,
            share: men / self.layout.men,
            men,
            order,
            fatigue,
            wind,
            is_willing: true,
            ..Default::default()
        };
        self.sections = self.layout.stretches().into_iter().map(section).collect();
        (self.formings, self.is_bent, self.traffic.clear_to) = (self.formings + 1, false, None);
    }
}
