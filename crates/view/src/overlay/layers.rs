//! What can be drawn over the field, with the switches for it, which are also its legend.

use bevy::math::Vec2;
use bevy_egui::egui::{self, Color32, Painter, Pos2, Rect, Stroke, Ui};
use warhive_scenario::{Named, Phase, Rank, Side};
use warhive_sim::{Aim, Observation, Unit};

use super::{theme, viewshed};
use crate::{camera::Viewport, session::Session};

/// A layer draws for at most this many units or messages, so that it stays readable and quick.
pub const MOST_DRAWN: usize = 1_200;
const MOST_SIGHT_RANGES: usize = 40;

/// A pair is one tick long, and is drawn for this many simulated seconds.
const PAIR_SECONDS: f32 = 0.5;

#[derive(Clone, Copy, PartialEq)]
pub enum Layer {
    Beliefs,
    Sight,
    Routes,
    Links,
    Messages,
    Places,
    Pairs,
    Minimap,
    Phases,
    Contours,
    DeadGround,
}

const LEGEND: [(Layer, &str, &str); 11] = [
    (
        Layer::Beliefs,
        "Beliefs",
        "Where the picked unit thinks others are. A ring fades with age, and a thread ties it to the truth. A cross: he does not know that one is dead.",
    ),
    (
        Layer::Sight,
        "Sight ranges",
        "Of officers, and of the picked unit. Rocks, woods and rises hide more.",
    ),
    (Layer::Routes, "Routes", "From each unit to its next waypoint."),
    (Layer::Links, "Command links", "From each unit to the officer that it reports to."),
    (
        Layer::Messages,
        "Messages in flight",
        "Small dots are reports, and gold ones orders. A ring is the commander's bulletin.",
    ),
    (Layer::Places, "Formation places", "Where each unit is trying to stand."),
    (Layer::Pairs, "Combat pairs", "From each striker to his target."),
    (Layer::Minimap, "Minimap", "Click it to look there."),
    (Layer::Phases, "Phases of defence", "A ring for each unit that an enemy has disturbed."),
    (
        Layer::Contours,
        "Contours",
        "Lines of equal height, with every fifth darker. The grid (G) gives the metres between them.",
    ),
    (
        Layer::DeadGround,
        "Dead ground",
        "What the picked officer cannot see: violet where something hides it, and dim beyond his sight.",
    ),
];

/// The key that switches each layer.
const KEYS: [egui::Key; LEGEND.len()] = {
    use egui::Key::*;
    [Num1, Num2, Num3, Num4, Num5, Num6, Num7, Num8, Num9, C, V]
};

/// In the order of [`Phase`].
const PHASE_COLOURS: [Color32; 5] = [
    Color32::from_rgb(255, 235, 90),
    Color32::from_rgb(90, 235, 235),
    Color32::from_rgb(255, 255, 255),
    Color32::from_rgb(255, 70, 70),
    Color32::from_rgb(215, 120, 255),
];

pub struct Layers([bool; LEGEND.len()]);

impl Default for Layers {
    fn default() -> Self {
        Self(LEGEND.map(|(layer, ..)| {
            matches!(layer, Layer::Beliefs | Layer::Contours | Layer::DeadGround)
        }))
    }
}

impl Layers {
    pub fn is_on(&self, layer: Layer) -> bool {
        self.0[layer as usize]
    }

    pub fn read_keys(&mut self, context: &egui::Context) {
        for (is_on, key) in self.0.iter_mut().zip(KEYS) {
            *is_on ^= context.input(|input| input.key_pressed(key) && !input.modifiers.command);
        }
    }

    pub fn switches(&mut self, ui: &mut Ui) {
        for ((is_on, (_, title, meaning)), key) in self.0.iter_mut().zip(LEGEND).zip(KEYS) {
            ui.checkbox(is_on, format!("{title} ({})", key.name()));
            theme::note(ui, meaning);
        }
        ui.horizontal_wrapped(|ui| {
            for (name, colour) in Phase::NAMES.iter().zip(PHASE_COLOURS) {
                ui.label(egui::RichText::new(*name).small().color(colour));
            }
        });
    }

    pub fn paint(&self, ui: &Ui, field: Rect, session: &Session, blend: f32, viewport: &Viewport) {
        let (painter, battle) = (ui.painter_at(field), &session.battle);
        let screen = |ground: Vec2| Pos2::from(viewport.to_screen(ground).to_array());
        let at = |unit: &Unit| screen(unit.last_position.lerp(unit.position, blend));
        let pale =
            |side: Side| theme::colour_of(battle, Some(side)).lerp_to_gamma(Color32::WHITE, 0.35);
        let every = |layer| {
            let shown = self.is_on(layer).then(|| battle.units_in(viewport.view(), MOST_DRAWN));
            shown.into_iter().flatten().filter(|unit| unit.is_on_field())
        };
        let body = (0.7 * viewport.zoom).max(3.5);

        let officers =
            every(Layer::Sight).filter(|unit| unit.rank != Rank::Private).take(MOST_SIGHT_RANGES);
        let picked = session.picked().map(|id| battle.unit(id)).filter(|unit| unit.is_on_field());
        if let Some(officer) =
            picked.filter(|it| it.rank != Rank::Private && self.is_on(Layer::DeadGround))
        {
            viewshed::paint(&painter, battle, officer.id, viewport);
        }
        for unit in officers.chain(picked.filter(|_| self.is_on(Layer::Sight))) {
            painter.circle_stroke(
                at(&unit),
                battle.sight_of(unit.id) * viewport.zoom,
                Stroke::new(1.0, pale(unit.side).gamma_multiply(0.7)),
            );
        }
        for unit in every(Layer::Phases) {
            if let Some(phase) = unit.phase {
                painter.circle_stroke(
                    at(&unit),
                    1.5 * body,
                    Stroke::new(2.0, PHASE_COLOURS[phase.index()]),
                );
            }
        }
        for unit in every(Layer::Links) {
            let width = if unit.rank == Rank::Private { 1.0 } else { 1.8 };
            if let Some(superior) = battle.superior_of(unit.id) {
                painter.line_segment(
                    [at(&unit), at(&battle.unit(superior))],
                    Stroke::new(width, pale(unit.side)),
                );
            }
        }
        for unit in every(Layer::Routes) {
            if let Some(Aim::Waypoint(to)) = battle.aim_of(unit.id) {
                painter.line_segment(
                    [at(&unit), screen(to)],
                    Stroke::new(1.0, theme::TEXT.gamma_multiply(0.7)),
                );
                painter.circle_filled(screen(to), 2.0, theme::TEXT);
            }
        }
        for unit in every(Layer::Places) {
            if let Some(Aim::Place(place)) = battle.aim_of(unit.id) {
                let square = Rect::from_center_size(screen(place), egui::Vec2::splat(2.0 * body));
                painter.rect_stroke(
                    square,
                    1,
                    Stroke::new(1.0, pale(unit.side)),
                    egui::StrokeKind::Middle,
                );
            }
        }
        let is_fresh =
            |tick: u32| (battle.tick() - tick) as f32 <= PAIR_SECONDS * battle.tick_rate() as f32;
        for &(_, striker, target) in
            session.pairs.iter().filter(|it| self.is_on(Layer::Pairs) && is_fresh(it.0))
        {
            let (from, to) = (at(&battle.unit(striker)), at(&battle.unit(target)));
            painter.arrow(from, to - from, Stroke::new(2.5, Color32::WHITE));
        }
        if self.is_on(Layer::Messages) {
            for (from, to, along, is_order) in battle.messages().take(MOST_DRAWN) {
                let (from, to) = (battle.unit(from), battle.unit(to));
                let (radius, colour) =
                    if is_order { (4.5, theme::ACCENT) } else { (2.5, pale(from.side)) };
                painter.circle(
                    at(&from).lerp(at(&to), along),
                    radius,
                    colour,
                    Stroke::new(1.0, theme::PANEL),
                );
            }
            for side in Side::BOTH {
                for (origin, metres) in battle
                    .bulletins(side)
                    .filter(|&(_, metres)| metres < battle.terrain().size().length())
                {
                    painter.circle_stroke(
                        screen(origin),
                        metres * viewport.zoom,
                        Stroke::new(1.0, pale(side).gamma_multiply(0.5)),
                    );
                }
            }
        }
        let believed = picked
            .filter(|_| self.is_on(Layer::Beliefs) && viewport.map < 0.5)
            .and_then(|it| battle.observe(it.id));
        let Some(Observation { side, enemies, subordinates, .. }) = believed else { return };
        let settings = &battle.scenario().settings;
        // Each with the seconds for which such knowledge is kept.
        let ghosts: Vec<_> = (enemies.iter().map(|it| (it, settings.senses.memory)))
            .chain(subordinates.iter().map(|it| (it, settings.army(side).messages.silence)))
            .collect();
        for (ghost, kept) in ghosts.iter().step_by(ghosts.len().div_ceil(MOST_DRAWN).max(1)) {
            let real = battle.unit(ghost.id);
            let colour = pale(real.side).gamma_multiply(1.0 - 0.8 * (ghost.age / kept).min(1.0));
            draw_ghost(
                &painter,
                screen(ghost.position),
                real.is_on_field().then(|| at(&real)),
                body,
                colour,
            );
        }
    }
}

fn draw_ghost(painter: &Painter, ghost: Pos2, real: Option<Pos2>, radius: f32, colour: Color32) {
    let stroke = Stroke::new(1.5, colour);
    painter.circle(ghost, radius, colour.gamma_multiply(0.15), stroke);
    match real {
        Some(real) => {
            painter.line_segment([ghost, real], Stroke::new(1.0, colour));
        }
        None => {
            for arm in [egui::vec2(0.7, 0.7), egui::vec2(0.7, -0.7)] {
                painter.line_segment([ghost - arm * radius, ghost + arm * radius], stroke);
            }
        }
    }
}
