//! The staff map of one officer's beliefs.

use bevy::math::{Vec2, uvec2};
use bevy_egui::egui::{Color32, Mesh, Painter};
use warhive_maps::{BlockStyle, Label, Rgba, Sheet, side_rgba};
use warhive_scenario::Side;
use warhive_sim::{Battle, EventKind};
use warhive_story::{LogEntry, arm_in_words, body_name, title};
use warhive_tactics::KnownBody;

use crate::{
    fog::{Fog, LoneMan, is_block},
    session::Session,
};

const UNSEEN: Color32 = Color32::from_rgba_premultiplied(14, 16, 24, 105);

/// Word is fresh for this many seconds.
const FRESH_AGE: f32 = 5.0;

/// It is at its faintest after this many.
const FAINTEST_AGE: f32 = 40.0;

fn opacity(age: f32) -> f32 {
    1.0 - 0.75 * ((age - FRESH_AGE) / (FAINTEST_AGE - FRESH_AGE)).clamp(0.0, 1.0)
}

pub fn age_in_words(age: f32) -> String {
    if age < FRESH_AGE { String::new() } else { format!("word is {age:.0} s old") }
}

fn dim_unseen(painter: &Painter, sheet: &Sheet, size: Vec2, fog: &Fog) {
    let ((counts, in_sight), mut mesh) = (&fog.in_sight, Mesh::default());
    for (&is_seen, index) in in_sight.iter().zip(0..) {
        let node = uvec2(index % counts.x, index / counts.x);
        let at = sheet.at(node.as_vec2() / (counts - 1).as_vec2() * size);
        mesh.colored_vertex(
            at.to_array().into(),
            if is_seen { Color32::TRANSPARENT } else { UNSEEN },
        );
        if node.min_element() > 0 {
            mesh.add_triangle(index, index - 1, index - counts.x);
            mesh.add_triangle(index - 1, index - counts.x - 1, index - counts.x);
        }
    }
    painter.add(mesh);
}

fn block(sheet: &mut Sheet, battle: &Battle, side: Side, shape: &KnownBody) {
    if is_block(shape) {
        let style = BlockStyle {
            side,
            rgba: side_rgba(battle, side),
            arm: shape.arm(),
            cohesion: 1.0,
            opacity: opacity(shape.age),
        };
        sheet.block(sheet.footprint(shape), style);
    }
}

pub fn title_of(battle: &Battle, side: Side, shape: &KnownBody) -> String {
    let men = shape.count as u64 * u64::from(battle.scenario().men_per_unit());
    title(&name_of(battle, side, shape), &warhive_story::number(men), shape.arm())
}

fn men_in_words(battle: &Battle, shape: &KnownBody) -> String {
    format!(
        "{} {}",
        warhive_story::number(shape.count as u64 * u64::from(battle.scenario().men_per_unit())),
        arm_in_words(shape.arm())
    )
}

pub fn name_of(battle: &Battle, side: Side, shape: &KnownBody) -> String {
    shape.group.map_or("Your troops".into(), |_| body_name(battle.scenario(), side, shape.group))
}

/// Each of his couriers, where he would be by now if he rode straight. The officer cannot know more.
fn couriers(sheet: &mut Sheet, session: &Session, fog: &Fog) {
    let battle = &session.battle;
    let speed = battle.scenario().settings.army(fog.side).messages.courier_speed;
    let reach = battle.terrain().size().length();
    let ridden = |it: &LogEntry| speed * (battle.seconds() - it.line.seconds) as f32;
    for entry in session.known_log().rev().take_while(|it| ridden(it) < reach) {
        let EventKind::CourierSent { to, .. } = entry.event.kind else { continue };
        let group =
            battle.scenario().orders_of_battle[fog.side].deployed_unit(to).and_then(|it| it.group);
        let goal =
            fog.field.friends.iter().find(|it| it.shape.group == group).map(|it| it.shape.centre);
        if let Some(goal) = goal.filter(|it| ridden(entry) < it.distance(fog.position)) {
            let at = sheet.at(fog.position.move_towards(goal, ridden(entry)));
            sheet.line(vec![at, sheet.at(goal)], 1.2, Rgba::BLACK, true);
            sheet.courier(at, side_rgba(battle, fog.side));
        }
    }
}

pub fn draw(painter: &Painter, sheet: &mut Sheet, session: &Session, fog: &Fog) {
    let battle = &session.battle;
    let (side, [ours, theirs]) =
        (fog.side, [fog.side, fog.side.enemy()].map(|it| side_rgba(battle, it)));
    dim_unseen(painter, sheet, battle.terrain().size(), fog);
    [side]
        .into_iter()
        .chain(fog.knows_enemy_base.then_some(side.enemy()))
        .for_each(|it| sheet.base(battle, it));
    let at = sheet.at(fog.position);
    sheet.label(Label::at_point(
        (2, 0),
        at,
        8.0,
        ("You".into(), 12.5, Rgba::BLACK),
        (Rgba::WHITE.faded(0.7), Rgba::NONE),
    ));
    for &LoneMan { at, side, age } in &fog.men {
        sheet.dot(
            sheet.at(at),
            2.3,
            side_rgba(battle, side).faded(opacity(age)),
            Rgba::BLACK.faded(opacity(age)),
        );
    }
    for (friend, index) in fog.field.friends.iter().zip(0..) {
        let shape = &friend.shape;
        if let Some((route, is_held)) = &friend.order {
            sheet.route(shape, route, ours.towards(Rgba::BLACK, 0.25).faded(0.85), !is_held);
        }
        block(sheet, battle, side, shape);
        let news = [
            age_in_words(shape.age),
            if shape.is_engaged { "fighting".into() } else { String::new() },
        ];
        let news = news.into_iter().filter(|it| !it.is_empty()).collect::<Vec<_>>().join(", ");
        let lines = [title_of(battle, side, shape), news];
        sheet.label_block(
            (0, shape.group.map_or(1_000 + index, u32::from)),
            sheet.footprint(shape),
            ours,
            lines,
            shape.is_engaged,
        );
    }
    for (shape, index) in fog.field.enemies.iter().zip(0..).filter(|it| is_block(it.0)) {
        block(sheet, battle, side.enemy(), shape);
        let lines = [format!("About {}", men_in_words(battle, shape)), age_in_words(shape.age)];
        sheet.label_block((1, index), sheet.footprint(shape), theirs, lines, false);
    }
    couriers(sheet, session, fog);
    sheet.commander(at, ours);
}
