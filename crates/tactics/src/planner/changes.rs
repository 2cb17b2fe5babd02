//! The changes that a General tries in a plan: a body's part, frontage, place, timing and route.

use bevy_math::prelude::*;
use warhive_scenario::{Arm, Manoeuvre, ManoeuvreStep};

use crate::{
    manoeuvres::{BattleGeometry, Part, Passage, Scheme},
    tactical_picture::KnownBody,
};

/// What one change multiplies or divides a frontage by.
const WIDER: f32 = 1.3;
/// What a line that is spread out from the first has its frontage multiplied by.
const SPREAD: f32 = 1.5;
/// It gains no more than this many metres: a wing that reaches further would come round too late.
const MOST_SPREAD: f32 = 400.0;
/// The metres by which it moves a place forward or back, and the seconds that it adds to a wait, in a miniature.
const STEP_BACK: f32 = 20.0;
const DELAY: f32 = 20.0;
/// It moves a whole part aside by this share of the army's width.
const ASIDE: f32 = 0.15;
/// An enemy holds a passage if he is within this many metres of its narrowest place.
const HOLDS: f32 = 30.0;

#[derive(Clone, Copy, Debug)]
enum What {
    Part(Option<usize>),
    Frontage(f32),
    Shift(Vec2),
    Wait(f32),
    Passage(usize),
}

#[derive(Clone, Debug)]
pub struct Change {
    /// By their places in the picture.
    bodies: Vec<usize>,
    what: What,
}

impl Change {
    pub fn applied_to(&self, scheme: &Scheme) -> Scheme {
        let mut scheme = scheme.clone();
        for &body in &self.bodies {
            let part = &mut scheme.parts[body];
            match self.what {
                What::Part(index) => {
                    *part = Part { index, frontage: part.frontage, ..Part::as_written(None) }
                }
                What::Frontage(multiple) => part.frontage *= multiple,
                What::Shift(metres) => part.shift += metres,
                What::Wait(seconds) => part.wait += seconds,
                What::Passage(passage) => part.passage = Some(passage),
            }
        }
        scheme
    }
}

fn foot_of(layout: &BattleGeometry) -> Vec<usize> {
    let is_free_foot = |it: &KnownBody| it.arm().is_foot() && !it.is_detached && !it.is_engaged;
    (0..layout.friends.len()).filter(|&it| is_free_foot(&layout.friends[it])).collect()
}

pub fn spread_out(layout: &BattleGeometry, scheme: &Scheme) -> Scheme {
    let bodies = foot_of(layout);
    let line: f32 = bodies.iter().map(|&it| layout.friends[it].frontage()).sum();
    let what = What::Frontage(SPREAD.min(1.0 + MOST_SPREAD / line));
    Change { bodies, what }.applied_to(scheme)
}

/// While the enemy holds a passage, each body that is to get round him takes the nearest that he does not.
pub fn round_the_held(
    layout: &BattleGeometry,
    manoeuvre: &Manoeuvre,
    mut scheme: Scheme,
) -> Scheme {
    let is_held = |Passage { throat, .. }: &Passage| {
        layout
            .enemies
            .iter()
            .any(|it| !it.is_guess && it.nearest_point(*throat).distance(*throat) < HOLDS)
    };
    if !layout.passages.iter().any(is_held) {
        return scheme;
    }
    for (part, body) in scheme.parts.iter_mut().zip(layout.friends) {
        if !body.is_engaged
            && part
                .index
                .is_some_and(|it| manoeuvre.parts[it].steps.contains(&ManoeuvreStep::Envelop))
        {
            let open = layout.passages.iter().enumerate().filter(|it| !is_held(it.1));
            part.passage =
                open.min_by_key(|it| it.1.ends[0].distance(body.centre) as u32).map(|it| it.0);
        }
    }
    scheme
}

/// Those that could be made, with the largest first. A body that is `open` has yet to be deployed.
pub fn changes(
    layout: &BattleGeometry,
    manoeuvre: &Manoeuvre,
    scheme: &Scheme,
    open: &[bool],
    scale: f32,
) -> Vec<Change> {
    let friends = layout.friends;
    let free = (0..friends.len()).filter(|&it| !friends[it].is_detached && !friends[it].is_engaged);
    let mut parts: Vec<Vec<_>> = (0..manoeuvre.parts.len())
        .map(|index| free.clone().filter(|&it| scheme.parts[it].index == Some(index)).collect())
        .collect();
    parts.retain(|it| !it.is_empty());
    parts.sort_by_key(|bodies| {
        std::cmp::Reverse(bodies.iter().map(|&it| friends[it].count as u32).sum::<u32>())
    });
    // The wings are where a battle is most often changed.
    let mut singles: Vec<_> = free.clone().collect();
    singles.sort_by_key(|&it| std::cmp::Reverse(layout.leftness(&friends[it]).abs() as u32));
    let shapes = [What::Frontage(WIDER), What::Frontage(WIDER.recip())];
    let moves = |aside: f32| {
        let shifts = [
            Vec2::Y * aside,
            Vec2::NEG_Y * aside,
            Vec2::NEG_X * STEP_BACK * scale,
            Vec2::X * STEP_BACK * scale,
        ];
        shifts.map(What::Shift).into_iter().chain([What::Wait(DELAY * scale)])
    };
    let routes =
        (0..layout.passages.len()).filter(|_| layout.passages.len() > 1).map(What::Passage);
    let mut all = Vec::new();
    let mut add = |bodies: &[usize], whats: &mut dyn Iterator<Item = What>| {
        all.extend(whats.map(|what| Change { bodies: bodies.into(), what }));
    };
    for bodies in &parts {
        add(bodies, &mut routes.clone());
    }
    let foot = foot_of(layout);
    let outness = |it: &usize| layout.leftness(&friends[*it]).abs();
    let widest = foot.iter().map(outness).fold(0.0, f32::max);
    let (wings, centre): (Vec<_>, Vec<_>) = foot.iter().partition(|it| outness(it) > 0.5 * widest);
    let horse: Vec<_> = free.clone().filter(|&it| friends[it].arm() == Arm::Horse).collect();
    for bodies in [&foot, &centre, &wings, &horse].into_iter().filter(|it| !it.is_empty()) {
        add(bodies, &mut shapes.into_iter());
    }
    for bodies in [&horse, &centre].into_iter().filter(|it| !it.is_empty()) {
        add(
            bodies,
            &mut [
                What::Part(None),
                What::Wait(DELAY * scale),
                What::Shift(Vec2::NEG_X * STEP_BACK * scale),
            ]
            .into_iter(),
        );
    }
    for &body in &singles {
        let suits = |&index: &usize| {
            manoeuvre.parts[index].troops.contains(&layout.arm_of(&friends[body]))
                && (open[body] || layout.can_reach_part(manoeuvre, scheme, body, index))
        };
        let others = (0..manoeuvre.parts.len()).filter(suits).map(Some).chain([None]);
        add(
            &[body],
            &mut routes
                .clone()
                .chain(others.filter(|&it| it != scheme.parts[body].index).map(What::Part)),
        );
    }
    for bodies in &parts {
        add(bodies, &mut moves(ASIDE * layout.width));
    }
    let is_alone = |&&body: &&usize| parts.iter().any(|it| *it == [body]);
    for &body in singles.iter().filter(|it| !is_alone(it)) {
        add(&[body], &mut shapes.into_iter().chain(moves(friends[body].half.y)));
    }
    all
}

#[cfg(test)]
mod tests {
    use warhive_scenario::Scenario;

    use super::*;

    #[test]
    fn a_short_line_spreads_by_half_and_a_long_one_by_no_more_than_its_wings_can_use() {
        let settings = Scenario::parse("a test", "(opening: Pitched)", &[]).unwrap().settings;
        let gained = |frontage: f32| {
            let [own, enemy] = [1.0, -1.0].map(|way| {
                [KnownBody {
                    group: Some(0),
                    centre: Vec2::NEG_X * way * 200.0,
                    facing: Vec2::X * way,
                    half: vec2(4.0, frontage / 2.0),
                    count: 8.0 * frontage,
                    ..Default::default()
                }]
            });
            let layout = BattleGeometry::of(&own, &enemy).unwrap();
            let scheme = layout.cast((0, &settings.manoeuvres["FrontalAttack"]), 1.0).unwrap();
            ((spread_out(&layout, &scheme).parts[0].frontage - 1.0) * frontage).round()
        };
        assert_eq!([200.0, 4_000.0].map(gained), [100.0, 400.0]);
    }
}
