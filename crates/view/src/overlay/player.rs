//! Playing: pick a unit, take it over, and drive it.

use bevy::math::{Vec2, vec2};
use bevy_egui::egui::{self, Align2, Area, Key, Label, Rect, RichText, Stroke, Ui};
use warhive_scenario::{Input, Pad, Rank, UnitId};
use warhive_sim::Unit;
use warhive_story::capitalised;

use super::{order_panel::OrderPanel, staff_map::officer_at, theme};
use crate::{
    camera::{Framing, Viewport},
    scene::banner_of,
    session::Session,
};

/// A click this near to a unit, in logical pixels, picks it even if it is drawn smaller.
const PICKING_RANGE: f32 = 16.0;

/// How far the stick is tilted with Shift held.
const WALK: f32 = 0.5;

const WIDTH: f32 = 262.0;

const KEYS: &str = "WASD or the arrows run, and with Shift walk. J strikes or shoots, K strikes hard, L guards. \
    E gathers, unloads and heals.";

#[derive(Default)]
pub struct Player {
    unit: Option<UnitId>,
    /// What the battle was last told, if the picked unit is being driven.
    pad: Option<Pad>,
    order_panel: OrderPanel,
    /// Whether the inspector's button has just been pressed.
    pub is_asked: bool,
    /// The battle that all this is about.
    battle: u32,
}

impl Player {
    pub fn is_driving(&self) -> bool {
        self.pad.is_some()
    }

    /// `click` is the ground that was clicked in this frame, if any was.
    pub fn show(
        &mut self,
        ui: &Ui,
        field: Rect,
        click: Option<Vec2>,
        session: &mut Session,
        blend: f32,
        viewport: &mut Viewport,
    ) {
        if self.battle != session.number {
            *self = Self { battle: session.number, ..Self::default() };
        }
        let is_pressed = |key| ui.input(|input| input.key_pressed(key) && !input.modifiers.command);
        if is_pressed(Key::Escape) && !self.order_panel.cancel() && !self.is_driving() {
            session.pick(None);
        }
        if let Some(click) = click.filter(|_| !self.is_driving()) {
            let block =
                (viewport.map > 0.5).then(|| officer_at(session, click, viewport.zoom)).flatten();
            session.pick(block.or_else(|| unit_at(session, click, viewport.zoom)));
            self.order_panel = OrderPanel::default();
        }
        // Once the battle has been taken back, what is driven is what was driven then.
        let is_replay = session.battle.tick() < session.history.furthest().0;
        if std::mem::replace(&mut self.unit, session.picked()) != session.picked() || is_replay {
            self.pad = None;
        }
        let Some(id) = self.unit else { return };
        session.briefing_seconds_left = 0.0;

        let unit = session.battle.unit(id);
        let can_drive = unit.is_on_field() && session.battle.outcome().is_none();
        let centre = viewport.to_screen(unit.last_position.lerp(unit.position, blend));
        let ring = (1.7 * unit.radius * viewport.zoom).max(10.0);
        ui.painter_at(field).circle_stroke(
            centre.to_array().into(),
            ring,
            Stroke::new(2.0, theme::ACCENT),
        );

        let corner = field.left_bottom() + egui::vec2(12.0, -30.0);
        let card =
            Area::new("player".into()).pivot(Align2::LEFT_BOTTOM).fixed_pos(corner).fade_in(false);
        let card = self.is_driving().then(|| {
            card.constrain_to(field).show(ui.ctx(), |ui| {
                let battle = &session.battle;
                theme::card(theme::colour_of(battle, Some(battle.unit(id).side))).show(ui, |ui| {
                    ui.set_width(WIDTH);
                    self.card(ui, id, can_drive, click, session)
                })
            })
        });
        let toggles = card.is_some_and(|it| it.inner.inner)
            || std::mem::take(&mut self.is_asked)
            || (can_drive && is_pressed(Key::T));
        let pad = (can_drive && self.is_driving() != toggles).then(|| ui.input(read_pad));
        if pad.is_some() != self.is_driving() {
            // An officer must keep the battle in view.
            let is_followed = pad.is_some() && session.battle.unit(id).rank == Rank::Private;
            viewport.framing = if is_followed { Framing::Unit(id) } else { Framing::Action };
        }
        if std::mem::replace(&mut self.pad, pad) != pad {
            // It fails only for the dead, who need no releasing.
            let _ = session.input(pad.map_or(Input::Release(id), |pad| Input::Drive(id, pad)));
        }
    }

    /// Returns whether its button was pressed.
    fn card(
        &mut self,
        ui: &mut Ui,
        id: UnitId,
        can_drive: bool,
        click: Option<Vec2>,
        session: &mut Session,
    ) -> bool {
        let unit = session.battle.unit(id);
        let name = capitalised(unit.name());
        let title = Label::new(
            RichText::new(name)
                .size(17.0)
                .color(theme::colour_of(&session.battle, Some(unit.side))),
        );
        let button = egui::Button::new("Hand back");
        let (_, button) = egui::Sides::new().shrink_left().truncate().show(
            ui,
            |ui| ui.add(title),
            |ui| ui.add_enabled(can_drive, button).on_hover_text("T"),
        );
        ui.label(format!(
            "Health {:.0}%, stamina {:.0}%",
            100.0 * unit.health,
            100.0 * unit.stamina
        ));
        ui.add(Label::new(RichText::new(KEYS).small().color(theme::QUIET)).wrap());
        if unit.rank != Rank::Private {
            ui.separator();
            self.order_panel.show(ui, id, click, session);
        }

        // Otherwise the button would keep the focus, and Space would press it again.
        button.surrender_focus();
        button.clicked()
    }
}

/// Of two under the pointer, an officer is the likelier to be meant. His banner flies over everyone.
fn unit_at(session: &Session, ground: Vec2, zoom: f32) -> Option<UnitId> {
    let distance = |unit: &Unit| match banner_of(unit, zoom) {
        Some(banner) if banner.contains(ground) => 0.0,
        _ => unit.position.distance(ground) * if unit.rank == Rank::Private { 1.0 } else { 0.7 },
    };
    let living = session.battle.units().filter(|unit| unit.is_on_field());
    let near =
        living.filter(|unit| distance(unit) <= (1.5 * unit.radius).max(PICKING_RANGE / zoom));
    near.min_by(|a, b| distance(a).total_cmp(&distance(b))).map(|unit| unit.id)
}

fn read_pad(input: &egui::InputState) -> Pad {
    let is_down = |key| input.key_down(key) || input.key_pressed(key);
    let either = |keys: [Key; 2]| f32::from(u8::from(keys.into_iter().any(is_down)));
    let stick = vec2(
        either([Key::D, Key::ArrowRight]) - either([Key::A, Key::ArrowLeft]),
        either([Key::W, Key::ArrowUp]) - either([Key::S, Key::ArrowDown]),
    );
    let mut pad =
        Pad::steering(stick.normalize_or_zero() * if input.modifiers.shift { WALK } else { 1.0 });
    pad.strike = is_down(Key::J);
    pad.strike_hard = is_down(Key::K);
    pad.guard = is_down(Key::L);
    pad.work = is_down(Key::E);
    pad
}
