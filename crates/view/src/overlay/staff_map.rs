//! The staff map over the field, and every label on it at any zoom.

use bevy::math::Vec2;
use bevy_egui::egui::{Order, Rect, Ui};
use warhive_maps::{Label, LabelPositions, Rgba, Sheet, legend, side_rgba};
use warhive_scenario::{Input, Side, UnitId};
use warhive_story::RecordedFrame;

use super::{
    deliberation_panel::{self, Hover},
    fog_map, marks,
};
use crate::{camera::Viewport, scene::banner_of, session::Session};

/// Nearer than this, in logical pixels a metre, a body is too large to be named.
const NAMED_BELOW: f32 = 14.0;

const LEGEND_HEIGHT: f32 = 24.0;

/// The place that an order names is marked for this many seconds.
const MARKED: u32 = 25;

#[derive(Default)]
pub struct StaffMap {
    label_positions: LabelPositions,
}

/// The named officers, and what anyone is calling out.
fn name_men(sheet: &mut Sheet, session: &Session, blend: f32, viewport: &Viewport) {
    let battle = &session.battle;
    let mut name = |kind, id, words: String, size| {
        let unit = battle.unit(id);
        let (rgba, at) =
            (side_rgba(battle, unit.side), sheet.at(unit.last_position.lerp(unit.position, blend)));
        let plate = (rgba.towards(Rgba::WHITE, 0.8), rgba.towards(Rgba::BLACK, 0.2));
        if unit.is_on_field() {
            sheet.label(Label::at_point(
                (kind, id.0),
                at,
                1.5 * viewport.zoom,
                (words, size, Rgba::BLACK),
                plate,
            ));
        }
    };
    for call in &session.calls {
        name(4, call.unit, format!("“{}”", call.words), 13.0);
    }
    let named = Side::BOTH.iter().flat_map(|&side| &battle.scenario().orders_of_battle[side].names);
    let is_named_already =
        |id| viewport.zoom < NAMED_BELOW && session.bodies.commanders.iter().any(|it| it.id == id);
    named
        .filter(|it| !is_named_already(*it.0))
        .for_each(|(&id, it)| name(5, id, it.text.clone(), 12.0));
}

/// Where a person who drives an officer has lately sent his troops.
fn mark_places(sheet: &mut Sheet, session: &Session) {
    let battle = &session.battle;
    let lately = session
        .history
        .inputs()
        .iter()
        .rev()
        .take_while(|it| battle.tick() - it.0 <= MARKED * battle.tick_rate());
    for (&(_, input), index) in lately.zip(0..) {
        if let Input::Order { officer, order, place: Some(place), .. } = input {
            let side = battle.unit(officer).side;
            let words = battle.scenario().orders(side).nth(order).unwrap_or_default().into();
            sheet.dot(sheet.at(place), 6.0, Rgba::WHITE, Rgba::BLACK);
            sheet.dot(sheet.at(place), 3.0, side_rgba(battle, side), Rgba::NONE);
            sheet.label(Label::at_point(
                (6, index),
                sheet.at(place),
                7.0,
                (words, 12.0, Rgba::BLACK),
                (Rgba::WHITE, Rgba::BLACK),
            ));
        }
    }
}

fn name_places(sheet: &mut Sheet, session: &Session) {
    for ((name, place), index) in session.battle.scenario().places().zip(0..) {
        let at = sheet.at(place);
        sheet.dot(at, 3.0, Rgba::WHITE, Rgba::BLACK);
        sheet.label(Label::at_point(
            (7, index),
            at,
            3.0,
            (name.into(), 12.0, Rgba::BLACK),
            (Rgba::WHITE.faded(0.8), Rgba::NONE),
        ));
    }
}

impl StaffMap {
    /// `orders` draws what the user is doing with the pointer.
    pub fn show(
        &mut self,
        ui: &Ui,
        field: Rect,
        session: &Session,
        blend: f32,
        viewport: &Viewport,
        hover: Hover,
        orders: impl FnOnce(&mut Sheet),
    ) {
        let (battle, now, painter): (_, &RecordedFrame, _) =
            (&session.battle, &session.bodies, ui.painter_at(field));
        let (mut sheet, mut fading) = (marks::sheet_over(field, viewport), painter.clone());
        fading.set_opacity(viewport.map);
        let key = field.with_min_y(field.bottom() - LEGEND_HEIGHT);
        let cards = ui.memory(|memory| {
            let layers = memory
                .areas()
                .visible_layer_ids()
                .into_iter()
                .filter(|it| it.order == Order::Middle);
            layers.filter_map(|it| memory.area_rect(it.id)).collect::<Vec<_>>()
        });
        cards.into_iter().chain([key]).for_each(|it| sheet.keep_clear(marks::from_egui(it)));
        match session.fog() {
            Some(fog) => fog_map::draw(&painter, &mut sheet, session, fog),
            None if viewport.map > 0.0 => {
                sheet.draw(battle, session.history.staff().up_to(battle.tick()), now);
                sheet.label_bodies(battle, now);
            }
            None => {
                sheet.keep_labels_off_troops(now);
                for banner in now
                    .commanders
                    .iter()
                    .filter_map(|it| banner_of(&battle.unit(it.id), viewport.zoom))
                {
                    sheet.keep_clear(bevy::math::Rect::from_corners(
                        sheet.at(banner.min),
                        sheet.at(banner.max),
                    ));
                }
                if viewport.zoom < NAMED_BELOW && now.bodies.iter().any(|it| it.troops.is_compact) {
                    sheet.label_bodies(battle, now);
                }
                name_men(&mut sheet, session, blend, viewport);
            }
        }
        marks::paint(&fading, std::mem::take(&mut sheet.marks));
        deliberation_panel::draw(&mut sheet, session, hover);
        orders(&mut sheet);
        mark_places(&mut sheet, session);
        match viewport.shows_grid {
            true => name_places(&mut sheet, session),
            false if viewport.map > 0.5 => sheet.label_ground(battle),
            false => {}
        }
        let width = |words: &str, size| marks::width_of(&painter, words, size);
        let labels = sheet.place_labels(&mut self.label_positions, &width);
        marks::paint(&painter, [sheet.marks, labels].concat());
        if viewport.map > 0.0 {
            fading.rect_filled(key, 0, marks::colour(Rgba::WHITE));
            marks::paint(&fading, legend(marks::from_egui(key), &width));
        }
    }
}

/// The officer of the block or the commander's mark that is at some ground.
pub fn officer_at(session: &Session, ground: Vec2, zoom: f32) -> Option<UnitId> {
    let commanders =
        session.bodies.commanders.iter().map(|it| (it.at.distance(ground) - 6.0 / zoom, it.id));
    let blocks = session.bodies.bodies.iter().map(|it| &it.troops).filter(|it| it.is_compact);
    let blocks = blocks.map(|it| (it.shape.nearest_point(ground).distance(ground), it.officer));
    commanders
        .chain(blocks)
        .filter(|it| it.0 * zoom <= 8.0)
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, officer)| officer)
}
