//! The egui overlay: controls along the top, a timeline along the bottom, one panel of tabs on the
//! right, and notices over the field.

mod command_panel;
mod command_tree;
mod controls;
mod deliberation_panel;
mod editing;
mod editor;
mod files_panel;
mod fog_map;
mod gallery;
mod grid;
mod headline;
mod help;
mod inspector;
mod layers;
mod layout;
mod log;
mod marks;
mod minimap;
mod morale;
mod notices;
mod odds;
mod order_panel;
mod pan_zoom;
mod picker;
mod player;
mod plots;
mod post_placement;
mod profiler;
mod questionnaire;
mod recording_player;
mod retreat_panel;
mod sides;
mod staff_map;
mod summary;
mod tab;
mod theme;
mod timeline;
mod viewshed;
mod what_if_panel;
mod what_if_sliders;

use bevy::{asset::AssetEventSystems, prelude::*};
use bevy_egui::{
    EguiContexts, EguiGlobalSettings, EguiPlugin, EguiPostUpdateSet, EguiPrimaryContextPass, egui,
};
use warhive_scenario::UnitId;

pub use editing::Editing;
pub use editor::Editor;
use layout::{before_the_log, fit_the_width, side_panel};
pub use questionnaire::Questionnaire;
use tab::Tab;

use crate::{
    camera::{Framing, Viewport},
    playback::{Playback, PlaybackRequest},
    screen_requests::Screen,
    session::Session,
};

/// What the overlay remembers between frames.
#[derive(Resource)]
struct Overlay {
    gallery: gallery::Gallery,
    command_panel: command_panel::CommandPanel,
    staff_map: staff_map::StaffMap,
    /// Whether an officer was being played in the last frame.
    was_commanding: bool,
    player: player::Player,
    recording_player: recording_player::RecordingPlayer,
    tab: Tab,
    tree: command_tree::CommandTree,
    what_if_panel: what_if_panel::WhatIfPanel,
    layers: layers::Layers,
    /// The unit that was picked in the last frame.
    picked: Option<UnitId>,
    shows_help: bool,
    log: log::Log,
    is_styled: bool,
}

pub fn plugin(app: &mut App) {
    let gallery = gallery::Gallery::new(app.world().resource::<Session>().source.clone());
    app.add_plugins(EguiPlugin::default())
        .insert_resource(Overlay {
            gallery,
            command_panel: default(),
            staff_map: default(),
            was_commanding: false,
            player: default(),
            recording_player: default(),
            tab: default(),
            tree: default(),
            what_if_panel: default(),
            layers: default(),
            picked: None,
            shows_help: false,
            log: default(),
            is_styled: false,
        })
        .init_resource::<Editing>()
        .add_systems(Update, editing::close_if_confirmed)
        // Otherwise new letters, or a font texture that has grown, can reach the renderer a frame late.
        .configure_sets(PostUpdate, EguiPostUpdateSet::PostProcessOutput.before(AssetEventSystems))
        .add_systems(EguiPrimaryContextPass, show);
    app.world_mut().resource_mut::<EguiGlobalSettings>().auto_create_primary_context = false;
}

pub fn greet(app: &mut App) {
    let mut overlay = app.world_mut().resource_mut::<Overlay>();
    (overlay.tab, overlay.gallery.greets) = (Tab::Gallery, true);
}

fn show(
    mut contexts: EguiContexts,
    mut overlay: ResMut<Overlay>,
    mut session: ResMut<Session>,
    mut playback: ResMut<Playback>,
    mut viewport: ResMut<Viewport>,
    mut screen: ResMut<Screen>,
    mut editing: ResMut<Editing>,
    questionnaire: Option<ResMut<Questionnaire>>,
    mut exit: MessageWriter<AppExit>,
) -> Result {
    let context = contexts.ctx_mut()?;
    if !std::mem::replace(&mut overlay.is_styled, true) {
        theme::apply(context);
    }
    fit_the_width(context, editing.is_open());
    let whole = egui::UiBuilder::new()
        .layer_id(egui::LayerId::background())
        .max_rect(context.viewport_rect());
    let root = &mut egui::Ui::new(context.clone(), "window".into(), whole);

    let (overlay, session, playback, viewport) =
        (&mut *overlay, &mut *session, &mut *playback, &mut *viewport);
    if let Some(mut questionnaire) = questionnaire {
        // Its questions are about soldiers.
        viewport.insists_on_map = Some(false);
        if questionnaire.show(root, session, playback, viewport) {
            exit.write(AppExit::Success);
        }
        return Ok(());
    }
    if editing.show(root, playback, &mut screen, &mut exit)
        || overlay.recording_player.show(root, session, playback)
    {
        overlay.what_if_panel.rest();
        return Ok(());
    }
    screen.is_awaiting |= overlay.what_if_panel.refresh(session) && overlay.tab == Tab::WhatIf;
    screen.odds = overlay.what_if_panel.odds.wins();
    screen.message = session.notice.take().map(|words| (words, 8.0)).or(screen.message.take());
    let (mut hover, mut wants_the_editor) = (None, false);
    if !screen.is_presenting {
        egui::Panel::top("controls").frame(theme::panel(10, 7)).show(root, |ui| {
            wants_the_editor = controls::show(
                ui,
                session,
                playback,
                viewport,
                &mut overlay.tab,
                &mut overlay.shows_help,
            );
        });
        overlay.follow_the_command(session);
        if !screen.is_embedded || overlay.tab != Tab::Battle {
            side_panel(root, "tabs").show(root, |ui| {
                overlay.tabs(ui, session, playback, viewport, &mut screen, &mut hover)
            });
        }
        egui::Panel::bottom("timeline")
            .frame(theme::panel(10, 3))
            .show(root, |ui| timeline::show(ui, session, playback));
    }
    let strip = egui::Panel::top("headline").resizable(false).exact_size(headline::height(root));
    strip.frame(theme::panel(10, 4)).show(root, |ui| headline::show(ui, session, playback));
    if context.text_edit_focused() {
        // What is typed into a box is no short cut.
        context.input_mut(|input| {
            input.events.retain(|event| !matches!(event, egui::Event::Key { .. }));
            input.keys_down.clear();
        });
    }
    controls::read_keys(context, session, playback, viewport, &mut screen);
    if wants_the_editor
        || context.input_mut(|it| it.consume_key(egui::Modifiers::NONE, egui::Key::B))
    {
        editing.edit(&session.source, &mut screen);
    }
    overlay.layers.read_keys(context);
    viewport.shows_contours = overlay.layers.is_on(layers::Layer::Contours);

    let field = root.available_rect_before_wrap();
    let is_commanding =
        session.command().is_some_and(|it| !it.has_fallen) && overlay.tab == Tab::Orders;
    let placing = &mut overlay.command_panel.placing;
    placing
        .selected
        .take_if(|_| !is_commanding || context.input(|it| it.key_pressed(egui::Key::Escape)));
    let pans = pan_zoom::Pans {
        by_keys: !overlay.player.is_driving(),
        by_dragging: !placing.has_the_pointer(),
    };
    // First, so that whatever is drawn over the field takes the pointer from it.
    let (pointer, click) =
        pan_zoom::steer_camera(root, field, viewport, session.battle.terrain().size(), pans);
    let order = session
        .command()
        .filter(|_| is_commanding)
        .and_then(|fog| placing.follow(&pointer, &session.battle, fog, viewport));
    overlay.command_panel.give(session, order);
    if session.fog().is_none() {
        overlay.layers.paint(root, field, session, playback.blend, viewport);
    }
    grid::show(root, field, &session.battle, viewport);
    let orders = |sheet: &mut _| overlay.command_panel.placing.draw(sheet, session);
    overlay.staff_map.show(root, field, session, playback.blend, viewport, hover, orders);
    notices::show(root, field, session, playback);
    overlay.player.show(
        root,
        field,
        click.filter(|_| !is_commanding && session.fog().is_none()),
        session,
        playback.blend,
        viewport,
    );
    if overlay.layers.is_on(layers::Layer::Minimap) {
        minimap::show(root, field, session, viewport);
    }
    notices::message(root, field, &screen);
    help::show(root, field, &session.battle, &mut overlay.shows_help);
    overlay.follow_the_user(session, playback, viewport);
    Ok(())
}

impl Overlay {
    fn tabs(
        &mut self,
        ui: &mut egui::Ui,
        session: &mut Session,
        playback: &mut Playback,
        viewport: &mut Viewport,
        screen: &mut Screen,
        hover: &mut deliberation_panel::Hover,
    ) {
        let has_tabs = session.fog().is_none();
        has_tabs.then(|| {
            ui.horizontal(|ui| {
                (ui.spacing_mut().button_padding.x, ui.spacing_mut().item_spacing.x) = (4.0, 1.0);
                let tabs = [
                    (Tab::Battle, "Battle"),
                    (Tab::Unit, "Unit"),
                    (Tab::Command, "Chain"),
                    (Tab::Plots, "Plots"),
                    (Tab::WhatIf, "What if"),
                    (Tab::View, "View"),
                ];
                for (tab, title) in tabs {
                    ui.selectable_value(&mut self.tab, tab, title);
                }
            })
        });
        // Each tab keeps its own scrolling.
        let ui = &mut ui.new_child(egui::UiBuilder::new().id_salt(self.tab as u8));
        match self.tab {
            Tab::Battle => {
                let ui = &mut before_the_log(ui, |ui| {
                    sides::show(ui, session);
                    sides::briefing(ui, session);
                    summary::show(ui, session, playback);
                });
                let log = session.history.log();
                if let Some(entry) = self.log.show(ui, &session.battle, log) {
                    playback.request = Some(match retreat_panel::is_explained(&entry.event) {
                        true => PlaybackRequest::Explain(Box::new(
                            retreat_panel::decisive(log, entry).clone(),
                        )),
                        false => PlaybackRequest::Seek(entry.event.tick),
                    });
                }
            }
            Tab::Unit => {
                let done = match inspector::show(ui, session, playback, viewport, hover) {
                    // It takes a tick for a deed to show, even in a paused battle.
                    Some(inspector::InspectorRequest::Do(input)) => {
                        session.input(input).map(|()| {
                            playback.request = playback.is_paused.then_some(PlaybackRequest::Step)
                        })
                    }
                    Some(inspector::InspectorRequest::Command(id)) => session.take_command(id),
                    Some(inspector::InspectorRequest::Drive) => {
                        self.player.is_asked = true;
                        Ok(())
                    }
                    None => Ok(()),
                };
                done.unwrap_or_else(|why| screen.message = Some((format!("Not done: {why}"), 4.0)));
            }
            Tab::Command => {
                if let Some(id) = self.tree.show(ui, session).filter(|_| !self.player.is_driving())
                {
                    session.pick(Some(id));
                    (self.tab, viewport.framing) = (Tab::Unit, Framing::Unit(id));
                }
            }
            Tab::Gallery => {
                if let Some(request) = self.gallery.show(ui, &session.source) {
                    (playback.request, self.tab) = (Some(request), Tab::Battle);
                }
            }
            Tab::Orders => self.command_panel.show(ui, session, playback, hover),
            Tab::Plots => plots::show(ui, session),
            Tab::WhatIf => self.what_if_panel.show(ui, session, playback),
            Tab::View => {
                controls::classroom(ui, session, screen);
                egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                    ui.collapsing("Speed", |ui| profiler::show(ui, playback.meter.report.as_ref()));
                    self.layers.switches(ui);
                });
            }
        }
    }

    /// Under fog, no tab that has the truth can be open.
    fn follow_the_command(&mut self, session: &Session) {
        let is_commanding = session.command().is_some();
        let is_new = !std::mem::replace(&mut self.was_commanding, is_commanding);
        self.tab = match self.tab {
            Tab::Orders if !is_commanding => Tab::Battle,
            _ if is_commanding && is_new => Tab::Orders,
            tab if tab != Tab::Gallery && session.fog().is_some() => Tab::Orders,
            tab => tab,
        };
    }

    /// Turns to the inspector when a unit is picked, and back when it is let go.
    fn follow_the_user(&mut self, session: &Session, playback: &Playback, viewport: &mut Viewport) {
        if std::mem::replace(&mut self.picked, session.picked()) != self.picked {
            self.tab = match (self.picked, self.tab) {
                (Some(_), _) => Tab::Unit,
                (None, Tab::Unit) if playback.seeking.is_none() => Tab::Battle,
                (None, tab) => tab,
            };
        }
        if matches!(playback.request, Some(PlaybackRequest::Explain(_))) {
            (self.tab, viewport.framing) = (Tab::Unit, Framing::Action);
        }
    }
}
