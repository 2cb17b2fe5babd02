//! The egui overlay: controls along the top, the sides and the log on the right, and notices
//! over the field.

mod chart;
mod controls;
mod desk;
mod field;
mod log;
mod notices;
mod picker;
mod player;
mod sides;
mod theme;

use bevy::prelude::*;
use bevy_egui::{EguiContexts, EguiGlobalSettings, EguiPlugin, EguiPrimaryContextPass, egui};

use super::{Playback, Session, camera::Lens};

const SIDE_PANEL_WIDTH: f32 = 290.0;

/// What the overlay remembers between frames.
#[derive(Resource)]
struct Overlay {
    picker: picker::Picker,
    player: player::Player,
    log_is_brief: bool,
    is_styled: bool,
}

pub fn plugin(app: &mut App) {
    let picker = picker::Picker::new(app.world().resource::<Session>().source.clone());
    app.add_plugins(EguiPlugin::default())
        .insert_resource(Overlay {
            picker,
            player: default(),
            log_is_brief: false,
            is_styled: false,
        })
        .add_systems(EguiPrimaryContextPass, show);
    app.world_mut().resource_mut::<EguiGlobalSettings>().auto_create_primary_context = false;
}

fn show(
    mut contexts: EguiContexts,
    mut overlay: ResMut<Overlay>,
    mut session: ResMut<Session>,
    mut playback: ResMut<Playback>,
    mut lens: ResMut<Lens>,
) -> Result {
    let context = contexts.ctx_mut()?;
    if !std::mem::replace(&mut overlay.is_styled, true) {
        theme::apply(context);
    }
    let whole = egui::UiBuilder::new()
        .layer_id(egui::LayerId::background())
        .max_rect(context.viewport_rect());
    let root = &mut egui::Ui::new(context.clone(), "window".into(), whole);

    controls::read_keys(context, &mut playback, &mut lens);
    egui::Panel::top("controls").frame(theme::panel(10, 7)).show(root, |ui| {
        controls::show(ui, &session, &mut playback, &mut lens, &mut overlay.picker);
    });
    let side_panel = egui::Panel::right("sides").resizable(false).exact_size(SIDE_PANEL_WIDTH);
    side_panel.frame(theme::panel(12, 10)).show(root, |ui| {
        sides::show(ui, &session.battle);
        log::show(ui, &session.log, &mut overlay.log_is_brief);
    });
    let field = root.available_rect_before_wrap();
    chart::show(root, field, &session.battle, playback.blend, &lens);
    notices::show(root, field, &mut session, &mut playback, &lens);
    let keys_pan = !overlay.player.is_driving();
    let click =
        field::steer_camera(root, field, &mut lens, session.battle.terrain().size(), keys_pan);
    overlay.player.show(root, field, click, &mut session, playback.blend, &mut lens);
    Ok(())
}
