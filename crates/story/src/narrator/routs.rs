//! The log's lines about morale. Units rout by the hundred, so it tells of the bodies that they
//! belong to: the first to run, the breaking of a group, and its rally.

use std::collections::BTreeMap;

use warhive_scenario::Side;
use warhive_sim::{Battle, Event, EventKind, Strain};

/// A body of troops has broken when this share of it has run, and rallied at half of that.
const BROKEN: f32 = 0.3;

/// In words that follow "because of".
#[warn(clippy::wildcard_enum_match_arm, reason = "to find a new variant")]
pub fn strain_in_words(strain: Strain) -> &'static str {
    match strain {
        Strain::Losses => "losses nearby",
        Strain::Wounds => "wounds",
        Strain::Flank => "blows from flank and rear",
        Strain::Flight => "others running",
        Strain::Fatigue => "fatigue",
        Strain::CaptainLost => "a captain's fall",
        Strain::GeneralLost => "the General's fall",
        Strain::Shaken => "having run before",
        Strain::Disorder => "thin or disordered ranks",
        Strain::GivingGround => "being driven back",
        Strain::Missiles => "missiles",
        Strain::Shock => "a shock",
        _ => unreachable!(),
    }
}

/// The commonest causes of some routs, as in "others running (31) and wounds (4)".
pub fn causes_in_words(ranked: &[(Strain, u32)]) -> String {
    let causes = ranked.iter().take(3);
    crate::wording::list(&Vec::from_iter(
        causes.map(|(cause, count)| format!("{} ({count})", strain_in_words(*cause))),
    ))
}

#[derive(Clone, Debug, Default)]
struct GroupRouts {
    size: u32,
    /// Routs, less rallies.
    gone: u32,
    /// Since it last rallied.
    causes: [u32; Strain::ALL.len()],
    is_broken: bool,
}

impl GroupRouts {
    /// For a body that wavers, breaks and rallies as one. The first of its units speaks for it.
    fn describe_as_one(&mut self, event: &Event, name: &str) -> Option<(String, bool)> {
        match event.kind {
            EventKind::Waver { cause } => {
                Some((format!("{name} wavers, because of {}", strain_in_words(cause)), false))
            }
            EventKind::Rout { cause } if !std::mem::replace(&mut self.is_broken, true) => {
                Some((format!("{name} breaks, because of {}", strain_in_words(cause)), true))
            }
            EventKind::Rallied if std::mem::take(&mut self.is_broken) => {
                Some((format!("{name} rallies"), true))
            }
            _ => None,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct RoutNarrator {
    /// By side and group.
    bodies: BTreeMap<(Side, Option<u8>), GroupRouts>,
    /// The kinds of event of which each side's first has been told.
    told: Vec<(Side, std::mem::Discriminant<EventKind>)>,
}

impl RoutNarrator {
    /// An event in words, and whether it is a turning point.
    pub fn describe(&mut self, battle: &Battle, event: &Event) -> Option<(String, bool)> {
        use EventKind::*;
        if !matches!(event.kind, Waver { .. } | Rout { .. } | Rallied | Capture { .. }) {
            return None;
        }
        let (side, unit) = (event.side?, battle.unit(event.unit?));
        let kind = (side, std::mem::discriminant(&event.kind));
        let is_first = !self.told.contains(&kind);
        self.told.extend(is_first.then_some(kind));

        let army = &battle.scenario().orders_of_battle[side];
        let group = army.deployed_unit(unit.id).and_then(|deployed_unit| deployed_unit.group);
        let body = self.bodies.entry((side, group)).or_insert_with(|| GroupRouts {
            size: army
                .units
                .iter()
                .filter(|deployed_unit| deployed_unit.group == group)
                .map(|it| it.men)
                .sum(),
            ..GroupRouts::default()
        });
        let (name, is_named) = (unit.name(), unit.given_name.is_some());
        let whole = unit.group.unwrap_or("the line");
        let of_group = unit.group.map_or(String::new(), |group| format!(" of {group}"));
        if battle.scenario().settings.has_bouts() {
            return body.describe_as_one(event, whole);
        }
        // One of a handful makes no news by running.
        let enough = (BROKEN * body.size as f32).max(3.0);
        match event.kind {
            Waver { cause } if is_first => Some((
                format!("{name}{of_group} is the first to waver: {}", strain_in_words(cause)),
                false,
            )),
            Rout { cause } => {
                body.gone += 1;
                body.causes[cause as usize] += 1;
                if !body.is_broken && body.gone as f32 >= enough {
                    body.is_broken = true;
                    let causes = causes_in_words(&Strain::ranked(body.causes));
                    let text = format!(
                        "panic in {whole}: {} of {} have run, because of {causes}",
                        body.gone,
                        body.size.max(body.gone)
                    );
                    return Some((text, true));
                }
                let runs = if is_first { "is the first to run" } else { "runs" };
                (is_first || is_named).then(|| {
                    (format!("{name}{of_group} {runs}: {}", strain_in_words(cause)), is_first)
                })
            }
            Rallied => {
                body.gone = body.gone.saturating_sub(1);
                if body.is_broken && body.gone as f32 <= enough / 2.0 {
                    (body.is_broken, body.causes) = Default::default();
                    return Some((format!("most of {whole} have rallied"), true));
                }
                let rallies = if is_first { "is the first to rally" } else { "rallies" };
                (is_first || is_named).then(|| (format!("{name}{of_group} {rallies}"), false))
            }
            Capture { .. } if is_named => Some((format!("{name} is taken prisoner"), true)),
            Capture { .. } if is_first => {
                Some((format!("{name} is the first to be taken prisoner"), false))
            }
            _ => None,
        }
    }
}
