//! The entries of a log that a story can be made of, in the same terms for blows and for bouts.

use warhive_scenario::{Rank, Side};
use warhive_sim::{BodyAim, EventKind, RetreatScope, Strain};

use crate::{
    armies::{Armies, BodyId},
    log_entry::LogEntry,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Act {
    Forages,
    FindsBase,
    Musters,
    Advances,
    Charges,
    Plans,
    Arrives,
    Shoots,
    GoesRound,
    Meets,
    Feigns,
    Strikes {
        from_behind: bool,
    },
    GivesGround,
    IsPierced,
    Breaks(Option<Strain>),
    Pursues,
    Rallies,
    LosesGeneral,
    Retreats,
    GivesUp,
    /// A surrender, a flight from the field or a drawing off.
    Ends,
}

#[derive(Clone, Copy)]
pub struct Incident<'a> {
    pub act: Act,
    pub body: BodyId,
    pub foe: Option<BodyId>,
    pub entry: &'a LogEntry,
}

impl Incident<'_> {
    pub fn tick(&self) -> u32 {
        self.entry.event.tick
    }

    pub fn seconds(&self) -> f64 {
        self.entry.line.seconds
    }

    pub fn side(&self) -> Side {
        self.body.0
    }
}

/// A battle of bouts has events of its own for a blow in the flank, a break and a pursuit.
fn act_of_aim(aim: BodyAim, has_bouts: bool) -> Option<Act> {
    Some(match aim {
        BodyAim::Shoots => Act::Shoots,
        BodyAim::GoesRound => Act::GoesRound,
        BodyAim::FeignsFlight => Act::Feigns,
        BodyAim::Fights => Act::Meets,
        _ if has_bouts => return None,
        BodyAim::StrikesFlank => Act::Strikes { from_behind: false },
        BodyAim::StrikesRear => Act::Strikes { from_behind: true },
        BodyAim::Pursues => Act::Pursues,
        BodyAim::Routs => Act::Breaks(None),
        _ => return None,
    })
}

fn incident<'a>(armies: &Armies, entry: &'a LogEntry) -> Option<Incident<'a>> {
    use EventKind::*;
    let (event, has_bouts) = (&entry.event, armies.scenario.settings.has_bouts());
    let side = event.side?;
    let body = match (&event.group, event.unit) {
        (Some(name), _) => armies.body_called(side, name),
        (None, unit) => unit.map_or((side, None), |it| armies.body_of(side, it)),
    };
    let act = match event.kind {
        Aim { body, foe, aim } => {
            let (act, foe) = (act_of_aim(aim, has_bouts)?, foe.map(|it| (side.enemy(), it)));
            // A weapon or two thrown while closing is no story.
            let counts =
                act != Act::Shoots || armies.body((side, body)).is_some_and(|it| it.shoots);
            return counts.then_some(Incident { act, body: (side, body), foe, entry });
        }
        Outflanked { ref by, from_behind } => {
            let (act, striker) =
                (Act::Strikes { from_behind }, armies.body_called(side.enemy(), by));
            return Some(Incident { act, body: striker, foe: Some(body), entry });
        }
        WaggleDance { amount, .. } if amount > 0.0 => Act::Forages,
        BaseFound if entry.line.is_key => Act::FindsBase,
        CallToArms => Act::Musters,
        Advance => Act::Advances,
        Charge => Act::Charges,
        Decision { level: 0, ref chosen, .. } if &**chosen != "LeaveTheField" => Act::Plans,
        NewOrders { .. } => Act::Plans,
        Arrived => Act::Arrives,
        GaveGround => Act::GivesGround,
        Pierced => Act::IsPierced,
        Rout { cause } if has_bouts => Act::Breaks(Some(cause)),
        Pursuit => Act::Pursues,
        Rallied if has_bouts => Act::Rallies,
        Death { .. } if event.rank == Some(Rank::General) => Act::LosesGeneral,
        Retreat { scope: RetreatScope::Troops, .. } => Act::Retreats,
        ref kind if kind.takes_the_side() => Act::GivesUp,
        ref kind if kind.is_giving_up() => Act::Ends,
        _ => return None,
    };
    Some(Incident { act, body, foe: None, entry })
}

/// Whether it only repeats an earlier one.
fn is_echo(new: &Incident, earlier: &[Incident]) -> bool {
    let plan = |it: &Incident| match &it.entry.event.kind {
        EventKind::Decision { chosen, .. } => Some(chosen.clone()),
        EventKind::NewOrders { reason } => Some(reason.clone()),
        _ => None,
    };
    let mut alike = earlier.iter().rev().filter(|it| it.act == new.act);
    match new.act {
        Act::Plans => {
            alike.find(|it| it.side() == new.side()).is_some_and(|it| plan(it) == plan(new))
        }
        Act::Forages => earlier.iter().any(|it| it.act == Act::Musters),
        Act::Meets => alike.any(|it| {
            it.body == new.body || (it.foe == Some(new.body) && new.foe == Some(it.body))
        }),
        Act::Retreats | Act::GivesUp | Act::Breaks(_) | Act::Rallies => false,
        _ => alike.any(|it| (it.body, it.foe) == (new.body, new.foe)),
    }
}

pub fn incidents<'a>(armies: &Armies, log: &'a [LogEntry]) -> Vec<Incident<'a>> {
    let mut all = Vec::new();
    for new in log.iter().filter_map(|it| incident(armies, it)) {
        if !is_echo(&new, &all) {
            all.push(new);
        }
    }
    all
}
