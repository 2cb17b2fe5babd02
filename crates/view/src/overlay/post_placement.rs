//! Giving a body of troops a place, a facing and a frontage with the pointer.

use bevy::math::{Vec2, vec2};
use bevy_egui::egui::{PointerButton, Response};
use warhive_maps::{Label, Rgba, Sheet, side_rgba};
use warhive_scenario::{Gait, Input, Post};
use warhive_sim::Battle;
use warhive_tactics::KnownBody;

use super::fog_map::name_of;
use crate::{camera::Viewport, fog::Fog, session::Session};

/// The pointer is on a block within this many logical pixels of it.
const REACH: f32 = 10.0;

/// A body that is sent against another marches to within this many metres of it.
const CLOSES_TO: f32 = 20.0;

/// A body this near to its post, in metres, needs no mark there.
const THERE: f32 = 6.0;

#[derive(Default)]
pub struct PostPlacement {
    pub selected: Option<Option<u8>>,
    pub gait: Gait,
    /// Where a drag began, and whether that was on the body itself.
    grip: Option<(Vec2, bool)>,
    /// What letting go would order.
    preview: Option<Post>,
}

fn block_at<'a>(
    blocks: impl Iterator<Item = &'a KnownBody>,
    ground: Vec2,
    zoom: f32,
) -> Option<&'a KnownBody> {
    let gap = |it: &&KnownBody| it.nearest_point(ground).distance(ground) * zoom;
    blocks.filter(|it| gap(it) <= REACH).min_by(|a, b| gap(a).total_cmp(&gap(b)))
}

fn commanded_body(fog: &Fog) -> impl Iterator<Item = &KnownBody> {
    fog.field.friends.iter().filter(|it| it.is_under_his_command).map(|it| &it.shape)
}

/// A front along a line, which faces the nearest known enemy, or else the way that the army does.
fn post_along(
    battle: &Battle,
    fog: &Fog,
    body: &KnownBody,
    [from, to]: [Vec2; 2],
    turns_about: bool,
) -> Post {
    let (middle, across) = (from.midpoint(to), (to - from).normalize_or(Vec2::Y).perp());
    let nearest = fog
        .field
        .enemies
        .iter()
        .map(|it| it.centre - middle)
        .min_by(|a, b| a.length().total_cmp(&b.length()));
    let towards = nearest.unwrap_or(battle.scenario().orders_of_battle[fog.side].facing);
    let facing = if (across.dot(towards) < 0.0) == turns_about { across } else { -across };
    let spacing = battle.scenario().settings.army(fog.side).spacing();
    // A body stands in whole ranks, so only some frontages can be had.
    let ranks = (body.count * spacing / from.distance(to).max(2.0 * spacing)).round().max(1.0);
    let frontage = ((body.count / ranks).ceil() * spacing).max(1.0);
    let mut post = Post::new(middle - facing * body.with_frontage(frontage).half.x, facing);
    post.frontage = Some(frontage);
    post
}

fn shape_at(body: &KnownBody, post: Post) -> KnownBody {
    KnownBody {
        centre: post.at,
        facing: post.facing,
        ..post.frontage.map_or(*body, |it| body.with_frontage(it))
    }
}

impl PostPlacement {
    /// Whether a drag over the field is an order, and so does not pan.
    pub fn has_the_pointer(&self) -> bool {
        self.selected.is_some()
    }

    /// Returns the order that has just been given, if one has.
    pub fn follow(
        &mut self,
        field: &Response,
        battle: &Battle,
        fog: &Fog,
        viewport: &Viewport,
    ) -> Option<Input> {
        // A finger is gone in the frame in which it lifts, and may have moved in the one in which it lands.
        let (pointer, pressed_at, turns_about) = field.ctx.input(|it| {
            let pointer = it.pointer.interact_pos();
            (
                pointer,
                it.pointer.press_origin().or(pointer).filter(|_| it.pointer.primary_pressed()),
                it.modifiers.shift,
            )
        });
        let ground = viewport.to_ground(pointer.map(|it| vec2(it.x, it.y))?);
        if let Some(at) = pressed_at.filter(|_| field.contains_pointer()) {
            let at = viewport.to_ground(vec2(at.x, at.y));
            let gripped = block_at(commanded_body(fog), at, viewport.zoom);
            self.selected = gripped.map(|it| it.group).or(self.selected);
            self.grip = Some((at, gripped.is_some()));
        }
        self.selected.take_if(|group| {
            field.secondary_clicked() || commanded_body(fog).all(|it| it.group != *group)
        });
        self.preview = None;
        let body = commanded_body(fog).find(|it| Some(it.group) == self.selected)?;
        let (from, is_on_it) = self.grip?;
        let is_let_go = field.drag_stopped_by(PointerButton::Primary);
        let post = match block_at(fog.field.enemies.iter(), ground, viewport.zoom) {
            _ if !(is_let_go
                || field.dragged_by(PointerButton::Primary)
                || (field.clicked() && !is_on_it)) =>
            {
                return None;
            }
            _ if !is_on_it && !field.clicked() => {
                post_along(battle, fog, body, [from, ground], turns_about).with_gait(self.gait)
            }
            Some(enemy) => {
                let way = enemy.nearest_point(body.centre) - body.centre;
                let at = body.centre
                    + way.normalize_or_zero() * (way.length() - body.half.x - CLOSES_TO).max(0.0);
                Post::new(at, way.normalize_or(body.facing)).with_gait(Gait::Attack)
            }
            None => Post::new(ground, body.facing).with_gait(self.gait),
        };
        if !is_let_go && !field.clicked() {
            self.preview = Some(post);
            return None;
        }
        (self.selected, self.grip) = (None, None);
        Some(Input::Place { officer: fog.officer, group: body.group, post })
    }

    /// The selected body, and where each has been sent since the last manoeuvre.
    pub fn draw(&self, sheet: &mut Sheet, session: &Session) {
        let Some(fog) = session.command() else { return };
        let (battle, rgba) =
            (&session.battle, side_rgba(&session.battle, fog.side).towards(Rgba::BLACK, 0.35));
        let inputs =
            session.history.inputs().iter().rev().filter(|(_, input)| input.unit() == fog.officer);
        let inputs = inputs
            .take_while(|(_, input)| !matches!(input, Input::Manoeuvre { .. } | Input::Release(_)));
        for (body, index) in commanded_body(fog).zip(0..) {
            let sent = inputs.clone().find_map(|&(tick, input)| match input {
                Input::Place { group, post, .. } if group == body.group => {
                    Some((post, tick == battle.tick()))
                }
                _ => None,
            });
            let is_selected = Some(body.group) == self.selected;
            if is_selected {
                let mut block = sheet.footprint(body);
                block.half += 4.0;
                sheet.outline(block, 3.0, Rgba::BLACK, false);
            }
            let shown = self.preview.filter(|_| is_selected).map(|post| (post, true)).or(sent);
            let is_wanted = |&(post, is_new): &(Post, bool)| {
                is_new || (post.gait != Gait::Attack && post.at.distance(body.centre) > THERE)
            };
            let Some((post, is_new)) = shown.filter(is_wanted) else { continue };
            let block = sheet.footprint(&shape_at(body, post));
            sheet.outline(block, 2.0, rgba, true);
            sheet.arrow(
                vec![block.centre, block.centre + block.facing * (block.half.x + 18.0)],
                2.5,
                rgba,
                false,
            );
            if is_new {
                sheet.route(body, &[post.at], rgba, true);
                let words = format!("{}: {:?}", name_of(battle, fog.side, body), post.gait);
                sheet.keep_labels_off(block);
                sheet.label(Label::at_point(
                    (11, index),
                    block.centre,
                    block.half.x,
                    (words, 12.0, Rgba::BLACK),
                    (Rgba::WHITE, rgba),
                ));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use bevy_egui::egui::{self, Event, Sense};
    use warhive_scenario::{ScenarioSource, Side};

    use super::*;

    #[test]
    fn a_finger_that_drags_a_body_and_lifts_sends_the_order() {
        let source = ScenarioSource::built_in("generals");
        let mut session = Session::new(source.clone(), &source.load().unwrap(), 3);
        (0..40).for_each(|_| _ = session.step());
        session.take_command(session.battle.commander(Side::Defenders)).unwrap();
        let (fog, mut viewport) = (session.fog().unwrap(), Viewport::default());
        let body = commanded_body(fog).next().unwrap();
        viewport.look_at(body.centre);
        let goal = body.centre - body.facing * 100.0;
        let [from, to] =
            [body.centre, goal].map(|it| egui::Pos2::from(viewport.to_screen(it).to_array()));
        let button = |pos, pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Default::default(),
        };
        let frames = [
            vec![],
            vec![Event::PointerMoved(from), button(from, true)],
            vec![Event::PointerMoved(to)],
            vec![button(to, false), Event::PointerGone],
        ];
        let (context, mut placing, mut order) =
            (egui::Context::default(), PostPlacement::default(), None);
        for events in frames {
            let mut output =
                context.run_ui(egui::RawInput { events, ..Default::default() }, |ui| {
                    let field =
                        ui.interact(ui.max_rect(), "field".into(), Sense::CLICK | Sense::DRAG);
                    order = order.or(placing.follow(&field, &session.battle, fog, &viewport));
                });
            output.textures_delta.clear();
        }
        let Some(Input::Place { group, post, .. }) = order else { panic!("no order was sent") };
        assert!(group == body.group && post.at.distance(goal) < 1.0);
    }
}
